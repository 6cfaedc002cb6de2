"""What the players have announced for the coming action. The rulebook has them say it, and many use no button."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, ids, silent
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.speech import YOURS, Mention, Mood, Remark, Role
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.alternation import AT_ONE_TABLE
from adjudicator.games.red_dragon_falling.attacks import LAST_TARGET
from adjudicator.games.red_dragon_falling.forces import air, held_by, holder, is_in_play, side_of, units_at
from adjudicator.games.red_dragon_falling.hooks import DragonVerb
from adjudicator.games.red_dragon_falling.odds import ATTACKS
from adjudicator.games.red_dragon_falling.terms import REBEL, SIDES, enemy, updated
from adjudicator.games.red_dragon_falling.vocabulary import (
    AIR_OR_FLYING,
    APPEALING,
    BARE_FIGURE,
    BRIBERY,
    DEFENDING,
    LIKEWISE,
    REPORTED_REFUSAL,
    STANDING,
    VOCABULARY,
    buys_rolls,
    own_air,
    prices,
    refuses_air,
)
from wargame.places import Place

MOST_REMARKS = 16

SAID = Fact[tuple[Remark, ...]]((), "phase")
"""Since the last action began."""
SAID_BEFORE = Fact[Mapping[str, tuple[Remark, ...]]]({}, "phase")
"""What led up to each side's last action."""
NO_AIR = Fact[Mapping[str, int]]({})
"""The last turn for which a side has said that it flies nothing in defense."""


def in_others_log(state: State, action: Action, side: str) -> Iterator[Finding]:
    if action.by == enemy(side) and not state[AT_ONE_TABLE]:
        yield silent("It is done in the other player's log.", unlikely=slips.IN_OTHERS_LOG)


def said_by(state: State, side: str) -> list[Remark]:
    return [remark for remark in state[SAID] if remark.by in ("", side)]


def heard(hints: Hints, side: str, is_spoken: bool) -> Hints:
    """The referee's hints for one side, with nothing named yet: what counts is what that side has said of late."""
    is_others_roll = hints.sign.by == enemy(side) and not is_spoken
    return hints._replace(
        side=side,
        spoken=is_spoken,
        names_piece=lambda _: False,
        names_place=lambda _: False,
        names_amount=lambda _: False,
        picked=frozenset(),
        lists=(),
        is_others_roll=lambda _: is_others_roll,
    )


def names_hex(state: State, remark: Remark, place: Place) -> bool:
    """By its name or number, or by a unit in it."""
    if not remark.mentions:
        return place in remark.places
    units = units_at(state, place)
    numbers = (each for each in remark.mentions if each.by_number and not each.is_refused)
    # Where both sides have a 54th, the one that goes in is the speaker's.
    if place in remark.places or any(
        each.role is Role.OTHER or len(_sides_of(state, [each])) == 1
        for each in numbers
        if not each.counters.isdisjoint(ids(units))
    ):
        return True
    objects = (each for each in remark.mentions if each.role is Role.OTHER or each.whose == YOURS)
    return not remark.places and any(
        _hexes_meant(state, remark, each, side_of(state, unit)) == {place}
        for each in objects
        for unit in units
        if unit.id in each.counters and not each.by_number
    )


def _hexes_meant(state: State, remark: Remark, kind: Mention, side: str) -> set[Place | None]:
    """`38th hits the paras` means those next to the 38th, if there are any."""
    held = {unit.place for unit in state.position.units(side) if unit.id in kind.counters}
    attackers = [unit for unit in state.position.units(enemy(side)) if remark.names(unit.id, by_number=True)]
    near = held.intersection(
        p for unit in attackers if unit.place for p in state.world.neighbours(unit.place)
    )
    return near or held


def has_announced(state: State, side: str) -> bool:
    """Whether a side has plainly said that it attacks, or spends MHP on rolls, and has yet to begin.

    With no side, whether either has.
    """
    sides = ([side] if side else SIDES) if state[SAID] else ()
    return any(state.remember(("announced", each), partial(_has_announced, state, each)) for each in sides)


def _has_announced(state: State, side: str) -> bool:
    said = [remark for remark in state[SAID] if remark.by == side and not remark.is_tentative]
    # Talk of an attack that has begun, or is just over, announces nothing.
    begun = {state[LAST_TARGET], *(target for target, attack in state[ATTACKS].items() if attack.side)}
    held = set(held_by(state, enemy(side))) - begun if said else ()
    for remark in reversed(said):
        if remark.calls_off:
            return False
        if side == REBEL and remark.has(APPEALING) and prices(remark, 1):
            return True
        aims = [place for place in held if names_hex(state, remark, place)]
        # A unit that stands next to an enemy's hex is not said to move there.
        beside = (
            unit for aim in aims for near in state.world.neighbours(aim) for unit in units_at(state, near)
        )
        is_set_on = any(side_of(state, u) == side and r.names(u.id, True) for u in beside for r in said)
        sends_air = (corps := own_air(remark)) and corps.amount and corps.role is Role.JOINS
        if aims and (
            remark.speaks_of_attack or is_set_on or sends_air or buys_rolls(remark) or remark.has(BRIBERY)
        ):
            return True
    return False


def speaks_of_dice(state: State, side: str) -> bool:
    """Whether it may have announced anything but a move that takes dice, wherever that is aimed."""
    said = (remark for remark in said_by(state, side) if not remark.is_tentative)
    return any(r.speaks_of_attack or buys_rolls(r) or r.has(f"{BRIBERY}|{APPEALING}") for r in said)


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
    """Whether a defender has said that he sends none, now or for good, or has at least replied when asked."""
    talk, attacker = _talk_about(state, target), enemy(defender)
    raised = next((at for at, r in enumerate(talk) if r.by != defender and r.has(AIR_OR_FLYING)), len(talk))
    is_answered = any(
        ask.by != defender and ask.is_tentative and reply.by != attacker
        for ask, reply in pairwise(talk[raised:])
    )
    is_reported = any(remark.has(REPORTED_REFUSAL) for remark in said_for(state, attacker, target))
    says_none = any(map(refuses_air, said_for(state, defender, target)))
    return says_none or is_answered or is_reported or state[NO_AIR].get(defender, 0) >= state.moment.turn


def _note_standing_refusals(state: State, side: str, remarks: Sequence[Remark]) -> None:
    """To save emails, a player says once that he will fly nothing in defense."""
    if any(map(refuses_air, remarks)) and any(remark.has(STANDING) for remark in remarks):
        is_for_turn = any(remark.has("this turn|the turn") for remark in remarks)
        until = max(state.moment.turn, 1) if is_for_turn else state.book.last_turn
        for each in [side] if side else SIDES:
            state[NO_AIR] = updated(state[NO_AIR], each, max(until, state[NO_AIR].get(each, 0)))
    elif side and enemy(side) in state[NO_AIR] and any(remark.has(LIKEWISE) for remark in remarks):
        state[NO_AIR] = {side: state[NO_AIR][enemy(side)], **state[NO_AIR]}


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


def named_with(state: State, side: str, target: Place, attackers: Sequence[Piece]) -> list[Piece]:
    """The other units that are listed in one sentence with some of these."""
    said = (r for r in said_for(state, side, target) if any(r.names(unit.id, True) for unit in attackers))
    listed = (m for r in said for m in r.mentions if m.by_number and m.role in (Role.LEADS, Role.JOINS))
    others = [each.counters for each in listed if each.counters.isdisjoint(ids(attackers))]
    return [unit for unit in state.position.units(side) if any(unit.id in each for each in others)]


def declared_air(state: State, side: str, target: Place) -> int:
    """How many air corps a side has plainly said that it sends. Its last word counts."""
    if not _talk_about(state, target):
        return 0
    number = (_air_in_defense if holder(state, target) == side else _air_in_attack)(state, side, target)
    return number if number <= len(air(state, side)) else 0


def _air_in_attack(state: State, side: str, target: Place) -> int:
    said = [remark for remark in said_for(state, side, target) if own_air(remark)]
    if not (said and (corps := own_air(said[-1])) and said[-1].by):
        return 0
    is_sent = corps.role is Role.JOINS or (corps.role is Role.LEADS and names_hex(state, said[-1], target))
    is_declared = any(said[-1].text == remark.text for remark in declaration(state, side, target))
    return (corps.amount or 0) if is_sent and is_declared else 0


def _air_in_defense(state: State, side: str, target: Place) -> int:
    """By his answer to the declaration. Asked how many, he may give only the figure."""
    number, is_declared, is_asked = 0, False, False
    for remark in _talk_about(state, target):
        if remark.by == enemy(side):
            is_declared |= names_hex(state, remark, target) and not remark.is_tentative
            is_asked = remark.mood is Mood.ASKED and remark.has(AIR_OR_FLYING)
            is_declared |= is_asked and target in remark.places
        elif remark.by != side or set(remark.places) - {target} or not is_declared:
            continue
        elif (corps := own_air(remark)) or remark.calls_off or remark.amends or refuses_air(remark):
            is_sent = (
                corps and corps.mood is Mood.PLAIN and (corps.role is Role.JOINS or remark.has(DEFENDING))
            )
            number = (corps.amount or 0) if corps and is_sent and not remark.is_tentative else 0
        elif is_asked and not remark.is_tentative:
            number = next(iter(remark.numbers(BARE_FIGURE)), number)
    return number


def _speaker(state: State, line: Action) -> str:
    """What a line sets out to do tells more than whose log it is in, as one log may hold the words of both."""
    remarks = [each for each in line.remarks if not each.is_tentative]
    if any(remark.has(r"you|your|is|are") for remark in remarks):
        return line.by
    defenders = {holder(state, place) for remark in remarks for place in remark.places} - {""}
    numbered = [each for remark in remarks for each in remark.mentions if each.by_number]
    if any(remark.has(BRIBERY) for remark in remarks):
        defenders = defenders or _sides_of(state, numbered)
        return enemy(*defenders) if len(defenders) == 1 else line.by
    senders = _sides_of(state, [each for each in numbered if each.role in (Role.LEADS, Role.JOINS)])
    if len(defenders) == 1 and senders == {enemy(*defenders)}:
        return senders.pop()
    if defenders == {line.by} and (enemy(line.by) in senders or any(map(buys_rolls, remarks))):
        return ""  # Nobody attacks or buys a place of his own, so the words may be the other's.
    if any(remark.has(APPEALING) and prices(remark, 1) and not remark.speaks_of_attack for remark in remarks):
        return REBEL
    if line.by:
        return line.by
    # With nothing else to go by, a player attacks or buys what is the other's.
    defenders = defenders or _sides_of(state, [each for each in numbered if each.role is Role.OTHER])
    is_aimed = any(remark.speaks_of_attack or buys_rolls(remark) for remark in remarks)
    return enemy(*defenders) if len(defenders) == 1 and (is_aimed or enemy(*defenders) in senders) else ""


def _sides_of(state: State, mentions: list[Mention]) -> set[str]:
    """A number that both sides have, such as `1st`, counts only if no other tells."""
    meant = ([state[id_] for id_ in each.counters if id_ in state.position] for each in mentions)
    sides = [{side_of(state, piece) for piece in pieces if is_in_play(state, piece)} for pieces in meant]
    return set[str]().union(*([each for each in sides if len(each) == 1] or sides))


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
        if action.form is Form.SAY:
            _note_standing_refusals(state, action.by, action.remarks)
        if action.form is Form.SAY and state.moment.turn:
            # While an attack is under way, that is what the talk is about.
            targets = tuple(target for target, attack in state[ATTACKS].items() if not attack.is_over)
            by = _speaker(state, action)
            heard = (r._replace(by=by, places=r.places or targets) for r in action.remarks)
            state[SAID] = (*state[SAID], *heard)[-MOST_REMARKS:]

    def action_begins(self, state: State, side: str) -> None:
        state[SAID_BEFORE], state[SAID] = updated(state[SAID_BEFORE], side, state[SAID]), ()
