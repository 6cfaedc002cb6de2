"""Plain dice that are rolled ahead of what they are for. They wait here until an action claims them."""

from collections.abc import Collection, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import END_PHASE, Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, note, silent, unchecked
from adjudicator.engine.rules import Otherwise, only_with
from adjudicator.engine.speech import Remark
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.alternation import ORDER
from adjudicator.games.red_dragon_falling.announcements import SAID, has_announced
from adjudicator.games.red_dragon_falling.attacks import open_attacks
from adjudicator.games.red_dragon_falling.hooks import DragonRule, DragonVerb, actor_of, passer_of, rules_with
from adjudicator.games.red_dragon_falling.ledger import account, marker
from adjudicator.games.red_dragon_falling.odds import ATTACKS
from adjudicator.games.red_dragon_falling.terms import ACTIONS, SIDES, TALLY
from adjudicator.games.red_dragon_falling.vocabulary import buys_rolls


class LastRoll(NamedTuple):
    by: str
    is_announced: bool
    """Whether it came straight after an attack or a subversion was announced."""
    said: tuple[Remark, ...]
    """By then."""
    is_latest: bool = True
    """Whether nothing else has been rolled for since."""


PlainRolls = tuple[tuple[int, ...], ...]
SPARE_DICE = Fact[PlainRolls](())
LAST_ROLL = Fact[LastRoll | None](None, "phase")
"""The latest of those, if it was made since the last action began."""
UNRECYCLED = Fact[Mapping[str, int]]({})
"""Lost units that are owed a roll, each with the turn in which it fell."""
AIR_OWED = Fact[Mapping[str, int]]({})
"""Air losses that were only dialled, so that their owner says which corps they are."""


def keep_for_later(state: State, roll: Action) -> None:
    state[SPARE_DICE] = (*state[SPARE_DICE][-20:], roll.dice)
    state[LAST_ROLL] = LastRoll(roll.by, has_announced(state, roll.by), state[SAID])


def latest_dice(state: State, rolls: int) -> tuple[int, ...]:
    return tuple(die for roll in state[SPARE_DICE][-rolls:] for die in roll) if rolls else ()


def claim_latest(state: State, rolls: int) -> None:
    state[SPARE_DICE] = state[SPARE_DICE][: len(state[SPARE_DICE]) - rolls]


def rolled_ahead(state: State, side: str, most: int) -> Iterator[int]:
    """How many of the latest rolls may be for what a side now declares, which takes at most so many dice."""
    if (last := state[LAST_ROLL]) and last.is_latest and last.by in ("", side):
        counts = range(min(most, len(state[SPARE_DICE])), 0, -1)
        yield from (rolls for rolls in counts if len(latest_dice(state, rolls)) <= most)


def claim_die(state: State, wanted: Collection[int]) -> int:
    """Takes one die that fits, as players often roll for several units at once. 0 if there is none."""
    rolls = state[SPARE_DICE]
    for index, roll in enumerate(rolls):
        for at, die in enumerate(roll):
            if die in wanted:
                rest = ((other,) for other in roll[:at] + roll[at + 1 :])
                state[SPARE_DICE] = (*rolls[:index], *rest, *rolls[index + 1 :])
                state[LAST_ROLL] = state[LAST_ROLL] if state[SPARE_DICE] else None
                return die
    return 0


def price_of_unused_die(state: State) -> float:
    """How unlikely it is that a die which follows an announcement was for nothing. More than a fault."""
    last = state[LAST_ROLL]
    return slips.VERY_RARE if last and last.is_announced and not _is_disowned(state) else 0


def _is_disowned(state: State) -> bool:
    return any(remark.calls_off for remark in state[SAID])


def _is_announced_since(state: State, side: str) -> bool:
    """Whether a side said nothing until after the last roll, and has now announced what it does."""
    last = state[LAST_ROLL]
    was_silent = (
        last and not last.is_announced and not any(_heralds(r) for r in last.said if r.by in ("", side))
    )
    return bool(was_silent) and has_announced(state, side)


def _heralds(remark: Remark) -> bool:
    return not remark.is_tentative and (remark.speaks_of_attack or buys_rolls(remark))


def _beyond_losses(state: State, rolls: PlainRolls) -> PlainRolls:
    """The oldest, where there are more dice than units to be recycled."""
    kept = sum(dice <= len(state[UNRECYCLED]) for dice in accumulate(map(len, reversed(rolls))))
    return rolls[: len(rolls) - kept]


def _wasted(state: State, rolls: PlainRolls) -> Iterator[Finding]:
    # Before the first action, dice that count for nothing would hide who won the roll to go first.
    singles = sum(len(roll) == 1 for roll in state[SPARE_DICE]) + len(state[ORDER].rolls)
    price: float = slips.RARE if state[ORDER].started else slips.VERY_RARE if singles > 1 else slips.SELDOM
    price += price_of_unused_die(state) + slips.OCCASIONAL * any(
        account(state, side).paid_ahead for side in SIDES
    )
    for roll in rolls:
        message = f"A plain roll of {' + '.join(map(str, roll))} goes with no action, and does not count."
        yield note("dice.no-purpose", message, cause=Cause((PlainDice.id,)), unlikely=price)


def rolled_again(state: State, rolls: int, needed: int) -> Iterator[Finding]:
    """A move takes the last of the plain rolls, and the one before, of as many dice, would have fallen short."""
    unused = _beyond_losses(state, state[SPARE_DICE][:-1]) if rolls == 1 and not _is_disowned(state) else ()
    if unused and len(unused[-1]) == len(state[SPARE_DICE][-1]) and sum(unused[-1]) < needed:
        message = (
            f"The move needs {needed} MF, and a roll of {' + '.join(map(str, unused[-1]))} came just before"
        )
        yield unchecked(
            "dice.passed-over", f"{message} its own. A force is rolled for only once.", rule="8.4"
        )


class PlainDice(DragonVerb):
    id = "plain-dice"
    forms = (Form.ROLL,)
    dice = 0

    def keeps_dice(self, state: State) -> bool:
        """Once an attack is declared, a die that comes before its turn is only one of its steps out of order."""
        return not open_attacks(state)

    def readings(self, state: State, seen: Action) -> list[Action]:
        # A single die that an action is waiting for is not put by, unless losses are waiting too.
        awaited = any(rule.awaits_die(state, seen.by) for rule in rules_with(state, DragonRule.holds_up_turn))
        is_taken = awaited and len(seen.dice) == 1 and not state[UNRECYCLED]
        return [seen] if 0 < len(seen.dice) <= max(self.game.die.counts) and not is_taken else []

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if state[UNRECYCLED] or state[AIR_OWED]:
            if has_announced(state, action.by):
                yield silent("An attack has just been announced.", unlikely=slips.OCCASIONAL)
        elif len(action.dice) == 1:
            said = (remark for remark in state[SAID] if action.by in ("", remark.by))
            if has_announced(state, action.by) or any(map(_heralds, said)):
                yield silent("An attack or a price has just been announced.", unlikely=slips.SELDOM)

    def perform(self, state: State, action: Action) -> None:
        keep_for_later(state, action)

    def after(self, state: State, action: Action) -> None:
        if action.dice and action.verb not in (self.id, Otherwise.id) and (last := state[LAST_ROLL]):
            state[LAST_ROLL] = last._replace(is_latest=False)

    @only_with(SPARE_DICE)
    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        verb, rolls = self.book.verbs[action.verb], state[SPARE_DICE]
        passer = passer_of(state, action)
        ends_play = (
            passer or action.option == TALLY or (action.verb == END_PHASE and state.moment.phase == ACTIONS)
        )
        if ends_play and _beyond_losses(state, rolls):
            is_paid = any(account(state, side).paid_ahead for side in ([passer] if passer else SIDES))
            if price := slips.RARE * is_paid + price_of_unused_die(state):
                yield silent("The marker or the chat shows that the dice were an action.", unlikely=price)
        if rolls and isinstance(verb, DragonVerb) and (side := actor_of(state, action)):
            rolls = _beyond_losses(state, rolls[: len(rolls) - verb.plain_rolls(action)])
            yield from _wasted(state, rolls)
            is_guessed = action.guessed or any(attack.guessed for attack in state[ATTACKS].values())
            if is_guessed and rolls and len(rolls[-1]) == 1:
                message = (
                    f"The {rolls[-1][0]} that was rolled just before may have been this action's first die."
                )
                # Dearer than a fault, unless a word sets the die apart.
                is_apart = _is_disowned(state) or _is_announced_since(state, side)
                yield unchecked("dice.passed-over", message, unlikely=0 if is_apart else slips.VERY_RARE)

    def action_begins(self, state: State, side: str) -> None:
        state[SPARE_DICE] = state[SPARE_DICE][len(_beyond_losses(state, state[SPARE_DICE])) :]
        state[LAST_ROLL] = None

    def end_phase(self, state: State) -> None:
        if state.moment.phase == ACTIONS and not state[UNRECYCLED]:
            for finding in _wasted(state, state[SPARE_DICE]):
                state.say(finding)
            state[SPARE_DICE] = ()

    def left_open(self, state: State) -> Iterator[Finding]:
        if state[SPARE_DICE] and any(marker(state, side) == 0 for side in SIDES) and not state.result:
            yield silent("The last point is paid, so those dice were an action.", unlikely=slips.RARE)
        if state[SPARE_DICE] and (price := price_of_unused_die(state)):
            yield silent("What was announced is left undone.", unlikely=price)

    @only_with(SPARE_DICE)
    def owed(self, state: State) -> Iterator[Owed]:
        for roll in state[SPARE_DICE] if state.moment.turn else ():
            what = f"use the plain roll of {' + '.join(map(str, roll))}, or let it go"
            yield Owed(state.side, what, verbs=tuple(self.book.verbs))
