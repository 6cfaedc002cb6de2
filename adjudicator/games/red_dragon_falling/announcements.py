"""What the players have announced for the coming action. The rulebook has them say it, and many use no button."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, silent
from adjudicator.engine.speech import Mention, Remark, Role
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.attacks import LAST_TARGET
from adjudicator.games.red_dragon_falling.forces import air, held_by, holder, is_in_play, side_of, units_at
from adjudicator.games.red_dragon_falling.hooks import DragonVerb
from adjudicator.games.red_dragon_falling.odds import ATTACKS
from adjudicator.games.red_dragon_falling.terms import enemy, updated
from adjudicator.games.red_dragon_falling.vocabulary import BRIBERY, VOCABULARY, buys_rolls, own_air
from wargame.places import Place

MOST_REMARKS = 16
IN_OTHERS_LOG = 20
"""How unlikely it is that a player carries out an action of the other's which nobody has announced."""

SAID = Fact[tuple[Remark, ...]]((), "phase")
"""Since the last action began."""
SAID_BEFORE = Fact[Mapping[str, tuple[Remark, ...]]]({}, "phase")
"""What led up to each side's last action."""


def in_others_log(action: Action, side: str) -> Iterator[Finding]:
    if action.by == enemy(side):
        yield silent("It is done in the other player's log.", unlikely=IN_OTHERS_LOG)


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
    # Talk of an attack that has begun, or is just over, announces nothing.
    begun = {state[LAST_TARGET], *(target for target, attack in state[ATTACKS].items() if attack.side)}
    held = set(held_by(state, enemy(side))) - begun if side and said else ()
    for remark in reversed(said):
        if remark.calls_off:
            return False
        is_aimed = any(names_hex(state, remark, place) for place in held)
        sends_air = (corps := own_air(remark)) and corps.amount and corps.role is Role.JOINS
        if is_aimed and (remark.speaks_of_attack or sends_air or buys_rolls(remark)):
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


def declines_air(state: State, defender: str, target: Place) -> bool:
    """Whether a defender has said that he sends none, or has at least replied when asked."""
    is_asked = any(
        own_air(remark) and remark.is_tentative for remark in said_for(state, enemy(defender), target)
    )
    says_none = any(
        (corps := own_air(remark)) and corps.amount == 0 for remark in said_for(state, defender, target)
    )
    return says_none or (is_asked and has_answered(state, defender, target))


def declaration(state: State, side: str, target: Place) -> list[Remark]:
    """The part of that which is plainly meant, and is plainly about this attack."""
    found: list[Remark] = []
    for remark in (each for each in said_for(state, side, target) if not each.is_tentative):
        if names_hex(state, remark, target):
            found.append(remark)
        elif found and not remark.places:
            # `22nd is next` sends nobody, but `22nd attacks too` does.
            kept = tuple(
                each for each in remark.mentions if each.role is not Role.LEADS or remark.speaks_of_attack
            )
            found.append(remark._replace(mentions=kept))
    return found


def declared_air(state: State, side: str, target: Place) -> int:
    """How many air corps an attacker has plainly said that it sends. Its last word counts."""
    said = [remark for remark in said_for(state, side, target) if own_air(remark)]
    if not (said and (corps := own_air(said[-1])) and said[-1].by):
        return 0
    number, role = corps.amount, corps.role
    is_declared = role is Role.JOINS and any(
        said[-1].text == r.text for r in declaration(state, side, target)
    )
    return number if is_declared and number and number <= len(air(state, side)) else 0


def _speaker(state: State, line: Action) -> str:
    """What a line sets out to do tells more than whose log it is in, as one log may hold the words of both."""
    remarks = [each for each in line.remarks if not each.is_tentative]
    if any(remark.has(r"you|your|is|are") for remark in remarks):
        return line.by
    defenders = {holder(state, place) for remark in remarks for place in remark.places} - {""}
    numbered = [each for remark in remarks for each in remark.mentions if each.by_number]
    if any(remark.has(BRIBERY) for remark in remarks):
        defenders |= _sides_of(state, numbered) if not defenders else set()
        return enemy(*defenders) if len(defenders) == 1 else line.by
    senders = _sides_of(state, [each for each in numbered if each.role in (Role.LEADS, Role.JOINS)])
    is_attack = len(defenders) == 1 and senders == {enemy(*defenders)}
    return senders.pop() if is_attack else line.by


def _sides_of(state: State, mentions: list[Mention]) -> set[str]:
    pieces = (state[id_] for each in mentions for id_ in each.counters if id_ in state.position)
    return {side_of(state, piece) for piece in pieces if is_in_play(state, piece)}


class Chat(DragonVerb):
    """A line that is no bid and no pass. It binds nobody until dice or pieces follow it."""

    id = "chat"
    forms = (Form.SAY,)
    provisional = 0.0
    routine = True
    opens_phase = False
    vocabulary = VOCABULARY

    def fits(self, state: State, seen: Action) -> bool:
        others = (verb for verb in self.book.showing_as(seen) if verb is not self)
        return not any(list(verb.meanings(state, seen)) for verb in others)

    def after(self, state: State, action: Action) -> None:
        if action.form is Form.SAY and state.moment.turn:
            # While an attack is under way, that is what the talk is about.
            targets = tuple(target for target, attack in state[ATTACKS].items() if not attack.is_over)
            by = _speaker(state, action)
            heard = (r._replace(by=by, places=r.places or targets) for r in action.remarks)
            state[SAID] = (*state[SAID], *heard)[-MOST_REMARKS:]

    def action_begins(self, state: State, side: str) -> None:
        state[SAID_BEFORE], state[SAID] = updated(state[SAID_BEFORE], side, state[SAID]), ()
