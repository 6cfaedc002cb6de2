"""5.3 and 7.1: whose action it is, and what every action has in common."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import ClassVar, NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import BY_BUTTON, Action
from adjudicator.engine.findings import Finding, illegal, note, places_of, unchecked
from adjudicator.engine.pieces import is_on_map
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.hooks import DragonRule, DragonVerb, rules_with
from adjudicator.games.red_dragon_falling.ledger import lose_track, overspending, pay
from adjudicator.games.red_dragon_falling.terms import ACTIONS, SIDES, Who, enemy, who
from wargame.places import Place


class Order(NamedTuple):
    started: bool = False
    next: str = ""
    why: str = ""
    passed: frozenset[str] = frozenset()
    presumed: frozenset[str] = frozenset()
    """Those of them that are only taken to have passed."""
    guessed: frozenset[str] = frozenset()
    """Those for which that rests on loose words, or on a log with nothing in it."""
    unseen: frozenset[str] = frozenset()
    """Sides that may have passed in a log that was not given."""
    acted: frozenset[str] = frozenset()
    broke_turn: str = ""
    """The side that is not held to alternation until the other acts again, so that one fault is one ruling."""
    bids: Mapping[str, int] = {}
    declined: frozenset[str] = frozenset()
    """Sides that will bid no more."""
    rolls: Mapping[str, int] = {}
    rolled_for_other: bool = False
    """Whether the last roll to go first was made by the other side's player."""
    untouched: bool = False
    """Whether nothing at all has been done since the turn was seen to begin."""


class Failure(NamedTuple):
    """An attack or a subversion that has just failed, in whole or in part."""

    place: Place | None
    code: str
    """Of the fault, if the players act as though it had not."""
    rule: str
    why: str


ORDER = Fact[Order](Order())
LAST_FAILURE = Fact[Failure | None](None)
AT_ONE_TABLE = Fact[bool](False, "turn")
"""Whether a side has begun an action by a button or a drag in what passes for the other's log."""


def to_act(state: State) -> str:
    """The side whose action it is, if that is settled."""
    order = state[ORDER]
    left = [side for side in SIDES if side not in order.passed]
    return left[0] if len(left) == 1 else order.next if left else ""


def may_act(state: State, side: str) -> bool:
    order = state[ORDER]
    free = order.next != enemy(side) or enemy(side) in order.passed | order.unseen or order.broke_turn == side
    return free and side not in order.passed and state.moment.phase == ACTIONS


def likeliest_first(state: State, *sides: str) -> list[str]:
    return sorted(dict.fromkeys(filter(None, sides)), key=lambda side: not may_act(state, side))


def acting_sides(state: State) -> list[str]:
    """Those that strict play offers an action to."""
    return [side for side in SIDES if may_act(state, side)]


def out_of_order(state: State, side: str, what: str) -> Iterator[Finding]:
    order, other, (turn, phase) = state[ORDER], enemy(side), state.moment
    if turn > state.book.last_turn or (turn == state.book.last_turn and phase != ACTIONS):
        yield illegal("sequence.game-over", f"{Who(side)} go on with {what} after the last turn.", rule="5.1")
    elif phase != ACTIONS:
        message = f"{Who(side)} begin {what} in {state.phase.name}."
        yield illegal("move.wrong-phase", message, rule="5.1", unlikely=slips.NEVER)
    elif side in order.presumed:
        message = f"{Who(side)} were taken to have passed, and go on with {what}."
        yield unchecked(
            "action.after-pass",
            f"{message} If they had not, {who(other)} may have acted out of turn.",
            rule="5.3",
            # One of the two is at fault then, and likelier the side that acted twice.
            unlikely=slips.RULED_OUT * (side in order.guessed),
        )
    elif side in order.passed:
        message = f"{Who(side)} have passed this turn, and cannot go on with {what}."
        yield illegal("action.after-pass", message, rule="5.3", unlikely=slips.COMMON)
    elif order.next == other and other not in order.passed and order.broke_turn != side:
        message = f"{Who(side)} begin {what}, but it is {who(other)}' action, as {order.why}."
        rule = "7.1" if order.started else "5.2"
        if other in order.unseen:
            yield unchecked(
                "action.out-of-turn",
                f"{message} They may have passed in a log that was not given.",
                rule=rule,
            )
        else:
            yield illegal("action.out-of-turn", message, rule=rule)


def begin_action(state: State, side: str, what: str, cost: int) -> None:
    for rule in rules_with(state, DragonRule.action_begins):
        rule.action_begins(state, side)
    order, other = state[ORDER], enemy(side)
    if not (order.started or order.unseen or order.rolls or order.bids or order.acted):
        message = f"{Who(side)} act first with no bid and no roll to go first."
        state.say(note("action.no-first-roll", message, rule="5.2"))
    broke_turn = side if order.broke_turn == side else ""
    if side in order.passed - order.presumed:
        broke_turn = other
    elif order.next == other and other in order.unseen:
        order = order._replace(passed=order.passed | {other}, presumed=order.presumed | {other})
    elif order.next == other and other not in order.passed:
        broke_turn = side
    state[ORDER] = order._replace(
        started=True,
        next=other,
        why=f"{who(side)} took the last one",
        passed=order.passed - {side},
        presumed=order.presumed - {side},
        unseen=order.unseen - {side},
        acted=order.acted | {side},
        broke_turn=broke_turn,
        declined=frozenset(),
        untouched=False,
    )
    state[LAST_FAILURE] = None
    pay(state, side, cost, what)
    if cost and broke_turn == side != order.broke_turn:
        lose_track(state, side)  # Its player may take the two actions for one, and pay for one.


def forget_whose_action(state: State) -> None:
    state[ORDER] = state[ORDER]._replace(next="")


def side_numbered(action: Action) -> str:
    """For an action that either side could make with the same piece: its `amount` is the side's place in SIDES."""
    return "" if action.amount is None else SIDES[action.amount]


class Act(DragonVerb):
    """A verb that may begin one of the nine actions. `actor` says whether it does."""

    is_free: ClassVar[bool] = False

    def called(self, state: State, action: Action) -> str:
        """`a move from 2003`."""
        raise NotImplementedError

    def cost(self, state: State, action: Action) -> int:
        return 0 if self.is_free else 1

    def faults_in(self, state: State, action: Action) -> Iterable[Finding]:
        """Beyond those of turn and price."""
        return ()

    def carry_out(self, state: State, action: Action, side: str) -> None:
        """`side` is empty if no action has begun."""

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if side := self.actor(state, action):
            what, pieces = (
                self.called(state, action),
                [state[p] for p in action.pieces if p in state.position],
            )
            places = (action.place,) if is_on_map(action.place) else places_of(pieces)
            found = (
                *out_of_order(state, side, what),
                *overspending(state, side, self.cost(state, action), what),
            )
            yield from (replace(each, pieces=tuple(pieces), places=places) for each in found)
        yield from self.faults_in(state, action)

    def perform(self, state: State, action: Action) -> None:
        if side := self.actor(state, action):
            state[AT_ONE_TABLE] |= (
                action.by == enemy(side) and action.form in BY_BUTTON and bool(action.option)
            )
            begin_action(state, side, self.called(state, action), self.cost(state, action))
        self.carry_out(state, action, side)

    def side_of(self, state: State, action: Action) -> str:
        return self.actor(state, action) or super().side_of(state, action)
