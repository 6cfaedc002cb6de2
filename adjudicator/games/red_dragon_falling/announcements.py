"""What the players have announced for the coming action. The rulebook has them say it, and many use no button."""

from collections.abc import Mapping
from itertools import pairwise

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.chat import ATTACK, ChatReader, Remark, Role
from adjudicator.games.red_dragon_falling.forces import air, held_by, units_at
from adjudicator.games.red_dragon_falling.hooks import DragonVerb
from adjudicator.games.red_dragon_falling.odds import ATTACKS
from adjudicator.games.red_dragon_falling.terms import enemy, updated
from wargame.places import Place

MOST_REMARKS = 16
IN_OTHERS_LOG = 20
"""How unlikely it is that a player carries out an action of the other's which nobody has announced."""

CALLED_OFF = (
    r"oops|whoops|ignore|disregard|mis ?click\w*|by mistake|wrong \w+|never mind|(?:scratch|forget|cancel) (?:that|it)"
    r"|second thoughts?|changed my mind|instead|no wait"
)

SAID = Fact[tuple[Remark, ...]]((), "phase")
"""Since the last action began."""
SAID_BEFORE = Fact[Mapping[str, tuple[Remark, ...]]]({}, "phase")
"""What led up to each side's last action."""


def remarks_in(state: State, line: Action) -> tuple[Remark, ...]:
    return state.book[Chat].reader.remarks(line.option)


def said_by(state: State, side: str) -> list[Remark]:
    return [remark for remark in state[SAID] if remark.by in ("", side)]


def names_hex(state: State, remark: Remark, place: Place) -> bool:
    """By its name or number, or by the number of a unit in it."""
    return place in remark.places or any(
        remark.names(unit.id, by_number=True) for unit in units_at(state, place)
    )


def has_announced(state: State, side: str) -> bool:
    """Whether a side has plainly said that it attacks, or spends MHP on rolls, and has yet to begin."""
    said = [remark for remark in state[SAID] if remark.by == side and not remark.is_tentative]
    held = held_by(state, enemy(side)) if side and said else ()
    for remark in reversed(said):
        if remark.has(CALLED_OFF):
            return False
        is_aimed = any(names_hex(state, remark, place) for place in held)
        sends_air = remark.air and remark.air[0] and remark.air[1] is Role.JOINS
        if is_aimed and (remark.has(ATTACK) or sends_air or max(remark.prices(2), default=0) > 1):
            return True
    return False


def _talk_about(state: State, target: Place) -> tuple[Remark, ...]:
    attack = state[ATTACKS].get(target)
    return (*(state[SAID_BEFORE].get(attack.side, ()) if attack else ()), *state[SAID])


def said_for(state: State, side: str, target: Place) -> list[Remark]:
    """What a side has said that may bear on an attack, which may have begun."""
    return [remark for remark in _talk_about(state, target) if remark.by in ("", side)]


def has_answered(state: State, defender: str, target: Place) -> bool:
    """Whether the defender has spoken since the attacker did."""
    speakers = [remark.by for remark in _talk_about(state, target)]
    return (enemy(defender), defender) in pairwise(speakers)


def declaration(state: State, side: str, target: Place) -> list[Remark]:
    """The part of that which is plainly meant, and is plainly about this attack."""
    found: list[Remark] = []
    for remark in (each for each in said_for(state, side, target) if not each.is_tentative):
        if names_hex(state, remark, target):
            found.append(remark)
        elif found and not remark.places:
            # `22nd is next` sends nobody, but `22nd attacks too` does.
            kept = tuple(
                each for each in remark.mentions if each.role is not Role.LEADS or remark.has(ATTACK)
            )
            found.append(remark._replace(mentions=kept))
    return found


def declared_air(state: State, side: str, target: Place) -> int:
    """How many air corps an attacker has plainly said that it sends. Its last word counts."""
    said = [remark for remark in said_for(state, side, target) if remark.air]
    if not (said and said[-1].air and said[-1].by):
        return 0
    number, role = said[-1].air
    is_declared = role is Role.JOINS and any(
        said[-1].text == r.text for r in declaration(state, side, target)
    )
    return number if is_declared and number and number <= len(air(state, side)) else 0


class Chat(DragonVerb):
    """A line that is no bid and no pass. It binds nobody until dice or pieces follow it."""

    id = "chat"
    forms = (Form.SAY,)
    provisional = 0.0
    routine = True
    opens_phase = False

    def prepare(self) -> None:
        self.reader = ChatReader(self.game)

    def fits(self, state: State, seen: Action) -> bool:
        others = (verb for verb in self.book.showing_as(seen) if verb is not self)
        return not any(list(verb.meanings(state, seen)) for verb in others)

    def after(self, state: State, action: Action) -> None:
        if action.form is Form.SAY and state.moment.turn:
            # While an attack is under way, that is what the talk is about.
            targets = tuple(target for target, attack in state[ATTACKS].items() if not attack.is_over)
            heard = (r._replace(by=action.by, places=r.places or targets) for r in remarks_in(state, action))
            state[SAID] = (*state[SAID], *heard)[-MOST_REMARKS:]

    def action_begins(self, state: State, side: str) -> None:
        state[SAID_BEFORE], state[SAID] = updated(state[SAID_BEFORE], side, state[SAID]), ()
