"""5.2 and 7.3: who takes a turn's first action."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import (
    Absence,
    Cause,
    Finding,
    Owed,
    illegal,
    legal,
    note,
    silent,
    unchecked,
)
from adjudicator.engine.hints import Hints
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.alternation import ORDER, forget_whose_action
from adjudicator.games.red_dragon_falling.announcements import has_announced
from adjudicator.games.red_dragon_falling.hooks import DragonVerb, actor_of, is_plain
from adjudicator.games.red_dragon_falling.ledger import account, lose_track, overspending, paid, pay
from adjudicator.games.red_dragon_falling.odds import ATTACKS
from adjudicator.games.red_dragon_falling.setup import Setup
from adjudicator.games.red_dragon_falling.spare_dice import SPARE_DICE
from adjudicator.games.red_dragon_falling.terms import (
    ACTIONS,
    ADMINISTRATION,
    SIDES,
    Who,
    enemy,
    updated,
    who,
)
from adjudicator.games.red_dragon_falling.unknowns import as_unchecked

MOST_GUESSED = 12
BIDS = (
    r"(?:out)?bid\w* (?:(?:is|of|you|just|a|only) )*#|open\w* (?:\w+ ){0,2}(?:with|at) #"
    r"|# (?:mhps? |points? )?(?:to go|to start|for (?:the )?(?:first|initiative))"
)
RAISES = (
    r"(?:make it|raise\w*(?: you)?(?: to)?|(?:go|up)(?: to)?|say|see you) #"
    r"|^(?:ok |then )?#(?= from me| then| and| it is|$)"
)
NO_BID = r"no|not|nor|dont|wont|cant|your?|yours|pay\w*|paid|die|dice|roll\w*|cities|chits?|turn \d|dam|rich|revenue"
PLAIN = 0
"""The `amount` of a roll to go first that is made with a plain die."""


def _is_opening(state: State) -> bool:
    return state.moment.phase == ACTIONS and not state[ORDER].started


def bidder(state: State) -> str:
    """The side that is to bid or decline."""
    order = state[ORDER]
    if not _is_opening(state) or order.rolls or order.unseen:
        return ""
    if any(order.bids.values()):
        lower = min(SIDES, key=lambda side: order.bids.get(side, 0))
        return "" if lower in order.declined else lower
    richest_first = sorted(SIDES, key=lambda side: -account(state, side).balance)
    return next((side for side in richest_first if side not in order.declined), "")


def _too_soon(state: State) -> Iterator[Finding]:
    """One that is sent ahead, while the set-up waits for the other player, stands."""
    if state.moment.phase == ADMINISTRATION or (
        not state.moment.turn and state.book[Setup].is_complete(state)
    ):
        yield silent("The turn has not begun.", unlikely=slips.NEVER)


class Bid(DragonVerb):
    """A line of chat with no `amount` is one that sounded like a bid, and was none."""

    id = "bid"
    forms = (Form.PRESS, Form.SAY)
    buttons = tuple(f"{side}-bid" for side in SIDES)
    faults = ("bid.late",)
    unseen = Leeway(
        "bid.inferred",
        "No bid was made in the module. From the marker, I take it to be: {}.",
    )

    def _bid(self, side: str, amount: int | None) -> Action:
        return Action(self.id, Form.PRESS, amount=amount, option=f"{side}-bid")

    def offers(self, state: State) -> Iterator[Action]:
        if side := bidder(state):
            yield Action(self.id)
            if self.choices(state, offer := self._bid(side, None)):
                yield offer

    def choices(self, state: State, action: Action) -> list[Action] | None:
        if action.amount is not None or action.form is Form.NONE:
            return None
        side, bids = self.side_of(state, action), state[ORDER].bids
        most = account(state, side).balance + bids.get(side, 0)
        return [self._bid(side, amount) for amount in range(bids.get(enemy(side), 0) + 1, most + 1)]

    def may_be_shown_by(self, state: State, sign: Action) -> bool:
        return _is_opening(state) and any(account(state, side).paid_ahead for side in SIDES)

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        for side in SIDES:
            figures = paid(state, side, hints)[:2]
            if side in state[ORDER].bids or not account(state, side).paid_ahead:
                continue
            # The marker may pay for the first action as well.
            shown = [amount - action for amount in figures for action in (0, 1) if amount > action]
            named = [amount for amount in range(1, MOST_GUESSED + 1) if hints.names_amount(amount)]
            amounts = [amount for amount in shown if amount in named][:1] or dict.fromkeys((*shown, *named))
            yield from (self._bid(side, amount) for amount in amounts)

    def readings(self, state: State, seen: Action) -> list[Action]:
        if seen.form is Form.PRESS:
            return [seen._replace(amount=max(0, seen.amount or 0))]
        amount, is_plain = self._spoken(state, seen)
        if not (amount and (is_plain or _is_opening(state))):
            return []
        sides = () if state[ORDER].started else [seen.by] if seen.by else SIDES
        return [*(seen._replace(by=side, amount=amount) for side in sides), seen]

    def _spoken(self, state: State, line: Action) -> tuple[int, bool]:
        """The figure in a line that may be a bid, and whether it plainly is one."""
        bids, found = state[ORDER].bids if _is_opening(state) else {}, (0, False)
        for remark in line.remarks:
            is_denied = remark.has(
                r"(?:not|dont|wont|cant|never|you|your) (?:\w+ )?(?:\w*bid\w*|go\w*|pay\w*)"
            )
            plain = [] if is_denied else remark.numbers(f"{BIDS}|{RAISES}" if any(bids.values()) else BIDS)
            loose = [] if remark.has(NO_BID) or remark.places or remark.mentions else remark.numbers("#")
            for amount in plain or [each for each in loose if each <= MOST_GUESSED]:
                if amount > max(bids.values(), default=0) and (plain or not found[1]):
                    found = amount, bool(plain) and not remark.is_tentative
        return found

    def _as_talk(self, state: State, line: Action) -> Iterator[Finding]:
        is_plain = self._spoken(state, line)[1]
        if line.amount and not is_plain:
            yield silent("The figure may be no bid.", unlikely=slips.LESS_COMMON)
        elif is_plain and not line.amount:
            is_binding = line.by and _is_opening(state)
            yield silent(
                "That was said to be a bid.", unlikely=slips.RULED_OUT if is_binding else slips.SELDOM
            )

    def side_of(self, state: State, action: Action) -> str:
        return action.by if action.form is Form.SAY else action.option.removesuffix("-bid") or bidder(state)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        side, order, amount = self.side_of(state, action), state[ORDER], action.amount or 0
        if action.form is Form.SAY:
            yield from self._as_talk(state, action)
        if action.amount is None:
            return
        yield from _too_soon(state)
        if order.started and state.moment.phase == ACTIONS:
            message = f"{Who(side)} bid {amount} after the turn's actions have begun."
            fault = illegal("bid.late", message, rule="7.3")
            if side in {*order.bids, *order.rolls, *order.acted, *order.passed}:
                yield fault
            else:
                # In a log of their own, it may be the first chance that they have had.
                doubt = as_unchecked(fault, "The log shows no earlier chance for them to bid.")
                yield replace(doubt, absence=Absence(side, Cause(), fault))
            return
        if amount and len(set(order.rolls.values())) == len(SIDES) and not any(order.bids.values()):
            message = f"{Who(side)} bid after both sides have rolled to go first, which needs consent."
            yield note("bid.after-roll", message, rule="5.2")
        yield from overspending(state, side, amount - order.bids.get(side, 0), "a bid")

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        if _is_opening(state) and (side := actor_of(state, action)):
            other = account(state, enemy(side))
            if other.exact and other.paid_ahead:
                yield unchecked("", "The other side has paid for something.", unlikely=slips.UNUSUAL)

    def perform(self, state: State, action: Action) -> None:
        side, order = self.side_of(state, action), state[ORDER]
        if action.form is Form.NONE:
            state[ORDER] = order._replace(declined=order.declined | {side})
            return
        if action.form is Form.SAY:
            if not action.amount:
                return
            state.say(note("bid.inferred", f"{Who(side)} bid {action.amount} MHP in the chat.", rule="5.2"))
        if order.started:
            lose_track(state, side)
            forget_whose_action(state)
            return
        before, other = order.bids.get(side, 0), order.bids.get(enemy(side), 0)
        own = max(before, action.amount or 0)
        order = order._replace(bids=updated(order.bids, side, own), unseen=frozenset(), untouched=False)
        if own or other:
            winner = "" if own == other else side if own > other else enemy(side)
            why = f"they won the bidding, {max(own, other)} to {min(own, other)}"
            order = order._replace(next=winner, why=why, declined=frozenset())
        state[ORDER] = order if own else order._replace(declined=order.declined | {side})
        state.say(legal("bid.legal", f"{Who(side)} bid {own} MHP, and pay it win or lose.", rule="5.2"))
        pay(state, side, own - before, "a bid")

    def owed(self, state: State) -> Iterator[Owed]:
        if side := bidder(state):
            what = "outbid the other side" if state[ORDER].next else "bid for the first action"
            yield Owed(side, f"{what}, or decline to", verbs=(self.id,), optional=True)

    def words(self, state: State, action: Action) -> str:
        if action.form is Form.NONE:
            return "bid no more"
        amount = "" if action.amount is None else f" {action.amount} MHP"
        return f"bid{amount} for {who(self.side_of(state, action))}"


class FirstRoll(DragonVerb):
    id = "roll-to-go-first"
    forms = (Form.ROLL,)
    buttons = tuple(f"{side}-first" for side in SIDES)

    def _rolls(self, state: State) -> Mapping[str, int]:
        """A tie is rolled again."""
        rolls = state[ORDER].rolls
        return {} if len(rolls) == len(SIDES) and len(set(rolls.values())) == 1 else rolls

    def _to_roll(self, state: State) -> list[str]:
        order = state[ORDER]
        return (
            []
            if order.started or any(order.bids.values())
            else [s for s in SIDES if s not in self._rolls(state)]
        )

    def offers(self, state: State) -> list[Action]:
        sides = self._to_roll(state)[:1] if _is_opening(state) and not bidder(state) else []
        return [Action(self.id, Form.ROLL, option=f"{side}-first") for side in sides]

    def readings(self, state: State, seen: Action) -> list[Action]:
        if not is_plain(seen):
            return [seen]
        sides = self._to_roll(state) if _is_opening(state) and len(seen.dice) == 1 else []
        return [seen._replace(option=f"{side}-first", amount=PLAIN) for side in sides]

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        side = self.side_of(state, action)
        yield from _too_soon(state)
        if action.amount == PLAIN:
            yield silent("The die may be for something else.", unlikely=slips.LESS_COMMON)
            if action.by == enemy(side):
                # One player may roll for both, but the two do not swap dice.
                is_swap = state[ORDER].rolled_for_other and bool(self._rolls(state))
                yield silent(
                    "The other player rolled it.", unlikely=slips.RULED_OUT if is_swap else slips.EVERYDAY
                )
        if side not in self._to_roll(state):
            yield note(
                "action.needless-roll",
                f"{Who(side)} roll to go first, to no effect.",
                rule="5.2",
                unlikely=slips.OCCASIONAL,
            )

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        if len(state[ORDER].rolls) == 1 and not state[ORDER].started and actor_of(state, action):
            # A plain die that nothing announces is far likelier to be the other side's answer.
            is_guessed = any(attack.guessed for attack in state[ATTACKS].values())
            is_one_die = len(action.dice) == 1 and (is_guessed or is_plain(action))
            is_answer = (is_one_die or action.guessed) and not has_announced(state, actor_of(state, action))
            price = slips.FAR_FETCHED if is_answer else slips.RARE if state[SPARE_DICE] else slips.OCCASIONAL
            yield silent("Only one side has rolled to go first.", unlikely=price)

    def perform(self, state: State, action: Action) -> None:
        side, die, rolls = self.side_of(state, action), action.total, self._rolls(state)
        if side not in self._to_roll(state):
            return
        order = state[ORDER]._replace(rolls=updated(rolls, side, die), unseen=frozenset(), untouched=False)
        order = order._replace(rolled_for_other=action.amount == PLAIN and action.by == enemy(side))
        if (other := rolls.get(enemy(side), die)) != die:
            why = f"they won the roll, {max(die, other)} to {min(die, other)}"
            order = order._replace(next=side if die > other else enemy(side), why=why)
        state[ORDER] = order

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in self.offers(state) if not state[ORDER].unseen else ():
            what = f"roll for the first action of turn {state.moment.turn}"
            yield Owed(self.side_of(state, offer), what, verbs=(self.id,), optional=True)
