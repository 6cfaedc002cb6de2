"""7.4, 10.14 and 13.6: bringing Taiwan into the war."""

from collections.abc import Iterable, Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, illegal, legal, names, note, places_of, unchecked
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.alternation import may_act
from adjudicator.games.red_dragon_falling.announcements import SAID_BEFORE, said_by
from adjudicator.games.red_dragon_falling.attempts import Attempt, Attempts, Rolls
from adjudicator.games.red_dragon_falling.forces import TAIWAN_IN, is_a
from adjudicator.games.red_dragon_falling.land import land
from adjudicator.games.red_dragon_falling.ledger import paid
from adjudicator.games.red_dragon_falling.terms import COMMUNIST, REBEL
from adjudicator.games.red_dragon_falling.unknowns import TURN_UNKNOWN
from adjudicator.games.red_dragon_falling.vocabulary import APPEALING, prices
from wargame.places import Place

HIGHEST_NEEDED = 5

LAST_APPEAL = Fact[str]("")
"""Its dice, in words."""
ONLY_GUESSED = Fact[bool](False)
"""Whether nothing but plain dice shows the last appeal."""


class Appeal(Attempts):
    id = "taiwan"
    buttons = ("taiwan",)
    faults = ("taiwan.already-in", "taiwan.extra-roll", "taiwan.neutral")
    price, rule = 1, "7.4"
    unseen = Leeway(
        "taiwan.inferred",
        "The appeal was not declared in the module. From the chat and the play, it is: {}.",
    )
    unseen_before = ("taiwan-roll",)

    def attempter(self, state: State, action: Action) -> str:
        return REBEL

    def called(self, state: State, action: Action) -> str:
        return "an appeal to Taiwan"

    def openings(self, state: State) -> list[Action]:
        return [self.action()] if may_act(state, REBEL) and not state[TAIWAN_IN] else []

    def suspects(self, state: State, hints: Hints) -> Iterator[tuple[Action, float]]:
        said, is_open = said_by(state, REBEL), bool(self.openings(state))
        is_priced = any(prices(remark, self.price) for remark in said)
        words = rf"{APPEALING}|island\w*|straits?|taiwanese|roc|kmt"
        is_spoken = any(remark.has(words) and not remark.speaks_of_attack for remark in said)
        if hints.sign.option or (is_spoken and (is_priced or is_open)):
            yield self.action(), slips.EVERYDAY if is_priced or hints.sign.option else slips.LESS_COMMON
        elif is_open and not any(remark.speaks_of_attack for remark in said):
            is_paid = any(amount > 0 for amount in paid(state, REBEL, hints)[:2])
            yield self.action(), slips.OCCASIONAL if is_priced else slips.SELDOM if is_paid else slips.RARE

    def bars(self, state: State, action: Action) -> Iterator[Finding]:
        if state[TAIWAN_IN] and not state[ONLY_GUESSED]:
            yield illegal(
                "taiwan.already-in", "The Rebels appeal to Taiwan, which is already in the war.", rule="5.4"
            )

    def needs(self, state: State) -> int:
        return min(state.moment.turn, HIGHEST_NEEDED)

    def resolve(self, state: State, attempt: Attempt) -> None:
        if attempt.faulted:
            return
        is_spoken = any(remark.has(APPEALING) for remark in state[SAID_BEFORE].get(REBEL, ()))
        state[ONLY_GUESSED] = attempt.guessed and not is_spoken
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


def use(state: State, units: Iterable[Piece]) -> None:
    """One fault is one ruling."""
    if any(is_a(state, "taiwanese", unit) for unit in units):
        state[TAIWAN_IN], state[ONLY_GUESSED] = True, False


def bring_in_if_attacked(state: State, side: str, target: Place, rule: str) -> None:
    if side == COMMUNIST and target in land(state).taiwan:
        if state[TAIWAN_IN] is False:
            message = f"The attack on {target.id} brings Taiwan into the war."
            state.say(note("taiwan.provoked", message, rule=rule, places=(target,)))
        state[TAIWAN_IN] = True
