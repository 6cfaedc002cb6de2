"""Reads an orders file into plays."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from adjudicator.filenames import legible
from adjudicator.orders import face_down
from adjudicator.orders import opening as first_part
from adjudicator.orders.lines import Line, read_lines
from adjudicator.orders.verbs import steps_of
from adjudicator.table import events as ev
from adjudicator.table.play import Play, Step
from adjudicator.table.position import Position
from wargame.errors import InputError
from wargame.game import Game
from wargame.text import read_text


@dataclass(frozen=True)
class Orders:
    plays: tuple[Play, ...]
    """One for each stretch between `log` lines. A step's number is its line's."""
    options: dict[str, str]
    end: Position
    secrets: frozenset[str] = frozenset()
    """The pieces that the logs before these orders left face down."""


def read_orders(path: Path, game: Game | None = None, after: Orders | None = None) -> Orders:
    return parse_orders(read_text(path), str(path), game, after)


def parse_orders(
    text: str, file: str = "orders", game: Game | None = None, after: Orders | None = None
) -> Orders:
    """A file that gives no position of its own goes on from the end of `after`."""
    return from_lines(read_lines(text, file), file, game, after)


def from_lines(
    every: Iterable[Line], file: str, game: Game | None = None, after: Orders | None = None
) -> Orders:
    lines = list(every)
    if not lines:
        raise InputError(f"{file}: the file is empty")
    cut = next((index for index, line in enumerate(lines) if line.verb not in first_part.VERBS), len(lines))
    secrets = after.secrets if after else frozenset()
    if after and all(line.verb == "game" for line in lines[:cut]):
        last = after.plays[-1]
        opening = first_part.Opening(after.end.copy(), last.scenario, after.options, last.whole)
    elif secrets:
        raise next(line for line in lines if line.verb != "game").error(
            "the logs leave pieces face down, so orders that follow them cannot have a position of their own. "
            "Delete this line, or check the file without the logs"
        )
    else:
        opening = first_part.read_opening(lines[:cut], file, game)
    position, name = opening.position.copy(), legible(Path(file).name)
    seen, secret = face_down.in_sight(position, secrets), [position[id_] for id_ in secrets]
    logs: list[tuple[Position, list[Step]]] = [(opening.position, [])]
    player = ""
    for line in lines[cut:]:
        if line.verb in first_part.VERBS:
            raise line.error(
                f"`{line.verb}` describes the opening position, so it must come before the first order"
            )
        if line.verb == "log":
            logs.append((position.copy(), []))
            player = ""
            continue
        if line.verb == "player" and line.rest:
            player = line.rest
            continue
        draw = face_down.drawn(line, position, secrets)
        scenario = position.game.scenarios[opening.scenario]
        for events in [(draw,)] if draw else steps_of(line, seen, scenario, bool(secrets)):
            for event in events:
                face_down.refuse_a_probe(line, event, position, secret)
                position.apply(event)
                if not (draw and draw.piece in secrets):
                    seen.apply(event)
            logs[-1][1].append(Step(line.number, tuple(ev.signed(event, player) for event in events)))
    plays = (
        Play(
            f"{name} ({n})" if len(logs) > 1 else name,
            opening.scenario,
            start,
            tuple(steps),
            whole=opening.whole,
            player=_only_player(steps),
        )
        for n, (start, steps) in enumerate(logs, 1)
    )
    return Orders(tuple(plays), opening.options, position, secrets)


def _only_player(steps: list[Step]) -> str:
    names = {ev.signer(event) for step in steps for event in step.events} - {""}
    return names.pop() if len(names) == 1 else ""
