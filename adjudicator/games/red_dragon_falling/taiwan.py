"""7.4, 10.14 and 13.6: bringing Taiwan into the war."""

from collections.abc import Iterable, Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, illegal, legal, names, note, places_of, silent, unchecked
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.alternation import may_act
from adjudicator.games.red_dragon_falling.announcements import SAID_BEFORE, said_by
from adjudicator.games.red_dragon_falling.attempts import Attempt, Attempts, Rolls
from adjudicator.games.red_dragon_falling.forces import TAIWAN_IN, is_a
from adjudicator.games.red_dragon_falling.land import land
from adjudicator.games.red_dragon_falling.ledger import note_guess, paid
from adjudicator.games.red_dragon_falling.terms import COMMUNIST, REBEL
from adjudicator.games.red_dragon_falling.unknowns import TURN_UNKNOWN
from adjudicator.games.red_dragon_falling.vocabulary import APPEALING, prices
from wargame.places import Place

HIGHEST_NEEDED = 5
TAIWAN = rf"{APPEALING}|island\w*|straits?|taiwanese|roc|kmt"

LAST_APPEAL = Fact[str]("")
"""Its dice, in words."""
ONLY_GUESSED = Fact[bool](False)
"""Whether nothing but plain dice shows the last appeal."""


def _was_announced(state: State) -> bool:
    return any(remark.has(APPEALING) for remark in state[SAID_BEFORE].get(REBEL, ()))


class Appeal(Attempts):
    id = "taiwan"
    buttons = ("taiwan",)
    faults = ("taiwan.already-in", "taiwan.extra-roll", "taiwan.neutral")
    price, rule = 1, "7.4"
    unseen = Leeway(
        "taiwan.inferred",
        "The appeal was not declared in the module. From the chat and the play, it is: {}.",
        price=slips.OCCASIONAL,
        may_be_fault=True,
    )
    unseen_before = ("taiwan-roll",)

    def attempter(self, state: State, action: Action) -> str:
        return REBEL

    def called(self, state: State, action: Action) -> str:
        return "an appeal to Taiwan"

    def openings(self, state: State) -> list[Action]:
        return [self.action()] if may_act(state, REBEL) and not state[TAIWAN_IN] else []

    def is_spoken_of(self, state: State, side: str, hints: Hints) -> bool | None:
        if side != REBEL:
            return None
        said, is_open = said_by(state, side), bool(self.openings(state))
        is_priced = any(prices(remark, self.price) for remark in said)
        is_named = any(remark.has(TAIWAN) and not remark.speaks_of_attack for remark in said)
        if (is_open and (hints.sign.option or is_named)) or (is_named and is_priced):
            return True
        return False if is_open and not any(remark.speaks_of_attack for remark in said) else None

    def suspects(self, state: State, hints: Hints) -> list[Action]:
        return [self.action()]

    def doubts(self, state: State, guess: Action, hints: Hints) -> Iterator[Finding]:
        yield from super().doubts(state, guess, hints)
        is_paid = any(amount > 0 for amount in paid(state, REBEL, hints)[:2])
        if not (hints.spoken or is_paid or any(prices(r, self.price) for r in said_by(state, REBEL))):
            yield silent("nobody speaks of it", unlikely=slips.UNUSUAL)

    def bars(self, state: State, action: Action) -> Iterator[Finding]:
        if state[TAIWAN_IN] and not state[ONLY_GUESSED]:
            yield illegal(
                "taiwan.already-in", "The Rebels appeal to Taiwan, which is already in the war.", rule="5.4"
            )

    def carry_out(self, state: State, action: Action, side: str) -> None:
        if action.guessed and not _was_announced(state):
            note_guess(state, side, self.called(state, action), action.amount or 0)

    def needs(self, state: State) -> int:
        return min(state.moment.turn, HIGHEST_NEEDED)

    def resolve(self, state: State, attempt: Attempt) -> None:
        if attempt.faulted:
            return
        state[ONLY_GUESSED] = attempt.guessed and not _was_announced(state)
        near_miss = state[TURN_UNKNOWN] and min(attempt.dice) <= HIGHEST_NEEDED
        state[TAIWAN_IN] = attempt.succeeded or (None if near_miss else False)
        fate = "joins the Rebels" if attempt.succeeded else "stays neutral"
        state[LAST_APPEAL] = f"rolled {attempt.rolled}, needing {self.needs(state)} or less"
        message = f"Taiwan {fate}: {state[LAST_APPEAL]}."
        state.say(
            (note if state.at_fault else legal)(
                "taiwan.resolved", message, rule="7.4", subject=attempt.subject
            )
        )

    def words(self, state: State, action: Action) -> str:
        return "appeal to Taiwan" + (f" with {action.amount} MHP" if action.amount else "")


class AppealRoll(Rolls):
    id = "taiwan-roll"
    buttons = ("taiwan-roll",)
    kind = Appeal


def neutrality(state: State, units: Iterable[Piece]) -> Iterator[Finding]:
    """Taiwanese corps neither move nor attack while their country is neutral."""
    corps = tuple(unit for unit in units if is_a(state, "taiwanese", unit))
    if corps and state[TAIWAN_IN] is None:
        message = f"{names(corps)} is used, and whether Taiwan had joined the war is not in these logs."
        yield unchecked("taiwan.neutral", message, rule="7.4", pieces=corps, places=places_of(corps))
    elif corps and not state[TAIWAN_IN]:
        why = f" The last appeal failed: {state[LAST_APPEAL]}." if state[LAST_APPEAL] else ""
        message = f"{names(corps)} is used while Taiwan is neutral.{why}"
        yield illegal("taiwan.neutral", message, rule="7.4", pieces=corps, places=places_of(corps))


def join_if_used(state: State, units: Iterable[Piece]) -> None:
    """One fault is one ruling."""
    if any(is_a(state, "taiwanese", unit) for unit in units):
        state[TAIWAN_IN], state[ONLY_GUESSED] = True, False


def bring_in_if_attacked(state: State, side: str, target: Place, rule: str) -> None:
    if side == COMMUNIST and target in land(state).taiwan:
        if state[TAIWAN_IN] is False:
            message = f"The attack on {target.id} brings Taiwan into the war."
            state.say(note("taiwan.provoked", message, rule=rule, places=(target,)))
        state[TAIWAN_IN] = True
