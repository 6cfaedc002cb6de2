"""The page's calls for a turn that is not yet sent: `hexjudge reach`, `supply` and `odds`, asked by clicks."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from adjudicator.advice.answer import Answer
from adjudicator.advice.odds import by_units
from adjudicator.advice.reach import reach
from adjudicator.advice.supply import supply_lines
from adjudicator.browser.desk import Desk
from adjudicator.checking.judgement import judge
from adjudicator.engine.state import State
from adjudicator.orders.reader import Orders, parse_orders
from adjudicator.report.scene import marks_of, still_of
from adjudicator.rules.attacks import Attack
from wargame.errors import InputError

AHEAD = "a look ahead"


def position(desk: Desk, ahead: int = 0) -> dict[str, object] | None:
    """The match's end or the dropped save, so many phases on. Later questions are put to it."""
    if not desk.planned:
        return None
    del desk.planned[ahead + 1 :]
    if len(desk.planned) <= ahead:
        inputs = desk.planned[0].inputs
        after = Orders(tuple(inputs.plays), {}, inputs.plays[-1].end())
        orders = parse_orders("next\n" * ahead, AHEAD, desk.game, after)
        desk.planned.append(judge(replace(inputs, plays=[*inputs.plays, *orders.plays])))
    state = _state(desk)
    return {
        "scene": still_of(desk.planned[-1], "").data(),
        "log": desk.planned[0].plays[-1].name,
        "known": state.known,
        "over": state.is_over,
    }


def unit(desk: Desk, piece: str) -> dict[str, object]:
    """Where it can go, and its supply line."""
    state = _state(desk)
    with _as_clicked():
        answer = reach(state, piece)
    lines, side = [], state.position.side(state[piece])
    traced = supply_lines(state, side)
    if line := traced.get(piece):
        source = state.world.site(line[-1]).name or state.world.title(line[-1])
        lines.append(f"It can trace supply to {source}.")
    elif piece in traced:
        lines.append("It is cut off: it can trace no supply line.")
    place = state[piece].place
    cut_off = [place] if place and piece in traced and not line else []
    answer = replace(answer, arrows=[line] if line else [], ringed=cut_off)
    return _data(answer) | {"supply": lines}


def odds(desk: Desk, target: str, attackers: list[str]) -> dict[str, object]:
    """With the units that are placed to join the attack."""
    state = _state(desk)
    with _as_clicked():
        answer = by_units(state, [target], attackers, 0, "")
    attack, place = state.book.find(Attack), state.world.places[target]
    near = [
        each.id
        for each in state.position.units(state.position.side(state[attackers[0]]))
        if not each.hidden
        and (attack.reaches(state, each, place) if attack else each.place in state.world.neighbours(place))
    ]
    return _data(answer) | {"near": sorted(near)}


def _state(desk: Desk) -> State:
    return desk.planned[-1].referee.state


def _data(answer: Answer) -> dict[str, object]:
    return {"title": answer.title, "lines": answer.lines, "marks": marks_of(answer), "data": answer.data}


@contextmanager
def _as_clicked() -> Iterator[None]:
    """A refusal names a flag, and here there was none."""
    try:
        yield
    except InputError as error:
        cause = re.sub(r"^--\w+: ", "", str(error))
        raise InputError(cause[:1].upper() + cause[1:]) from error
