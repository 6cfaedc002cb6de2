"""4.5, 4.7 and 5.5 to 5.7: the Administrative Phase, the chits that each side owes in it, and victory."""

from collections.abc import Iterator
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, illegal, legal, listed, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Objective
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.chores import DragonChore
from adjudicator.games.red_dragon_falling.forces import cities, dam_holder
from adjudicator.games.red_dragon_falling.hooks import DragonRule
from adjudicator.games.red_dragon_falling.land import BANKS, Geography, land, named
from adjudicator.games.red_dragon_falling.ledger import (
    ACCOUNTS,
    MOST_MHP,
    Account,
    TallyDue,
    account,
    enter,
    lose_track,
    marker,
    pay,
)
from adjudicator.games.red_dragon_falling.terms import ACTIONS, ADMINISTRATION, SIDES, Who, enemy, who
from wargame.sequence import Moment
from wargame.wording import counted

REGIONAL_PENALTY = 2
MEAN_CHIT = 3.5


class Chit(NamedTuple):
    id: str
    side: str
    """Empty for one that lies about."""
    value: int = 0
    """Once it is turned over."""


CHITS = Fact[tuple[Chit, ...]]((), secret=True)
"""Those that are drawn and not yet paid, in the order of drawing."""
PUT_BACK = Fact[frozenset[str]](frozenset())
"""The sides that have returned a chit to the cup face down, when it was due to be paid, and are still short."""


def chits_wanted(state: State, side: str) -> int:
    own = account(state, side)
    return own.owed + (own.due.penalty + own.due.held if own.due else 0)


def chits_held(state: State, side: str) -> list[Chit]:
    """If a side is short of chits, those that lie about are taken to be its own."""
    chits = state[CHITS]
    short = max(0, chits_wanted(state, side) - sum(chit.side == side for chit in chits))
    stray = [chit for chit in chits if not chit.side][:short]
    return [chit for chit in chits if chit.side == side or chit in stray]


def _is_on_both_banks(state: State, side: str) -> bool:
    return set(map(land(state).banks.get, cities(state, side))).issuperset(BANKS)


def _assess(state: State, side: str) -> TallyDue:
    penalty = 0 if _is_on_both_banks(state, side) else REGIONAL_PENALTY
    revenue, owed = len(cities(state, side)) + (dam_holder(state) == side), account(state, side).owed
    return TallyDue(state.moment.turn, penalty, revenue, owed, min(owed, len(chits_held(state, side))))


def _sources(state: State, side: str) -> str:
    standing = land(state).cities
    gone = [
        named(state, city)
        for city in state.book[Geography].land(frozenset(), False).cities
        if city not in standing
    ]
    held = counted(len(cities(state, side)), "city", "cities") + (
        " and the dam" if dam_holder(state) == side else ""
    )
    return f"{held}; nothing for the ruins of {listed(gone)}" if gone else held


def _values(state: State, side: str, due: TallyDue) -> tuple[list[int], list[int]] | None:
    """Those of the regional penalty, and those held from the turn. None until all are face up."""
    values = [chit.value for chit in chits_held(state, side) if chit.value][: due.penalty + due.held]
    if len(values) < due.penalty + due.held:
        return None
    end = due.drawn + due.penalty
    return values[due.drawn : end], values[: due.drawn] + values[end:]


def tally_now(state: State, side: str) -> int | None:
    """What a side would have if the turn ended now, once its chits show that."""
    due = _assess(state, side)
    if (values := _values(state, side, due)) is None:
        return None
    return max(0, min(MOST_MHP, account(state, side).balance - sum(values[0]) + due.revenue) - sum(values[1]))


def chits_to_show(due: TallyDue, shown: int = 0) -> str:
    if shown:
        owed = due.penalty + due.held
        more = counted(owed - shown, "more deduction chit")
        return f"turn over {more} from turn {due.turn} ({owed} were owed, and they showed {shown})"
    penalty = [f"draw and turn over {due.penalty} chits for lacking a city on each bank of the Yangtze"]
    held = [f"turn over {counted(due.held, 'deduction chit')} from turn {due.turn}"]
    return listed((penalty if due.penalty else []) + (held if due.held else []))


def _write_off(state: State, side: str) -> None:
    state[CHITS] = tuple(chit for chit in state[CHITS] if chit.side != side)
    state[ACCOUNTS[side]] = account(state, side)._replace(due=None, deferred=())
    state[PUT_BACK] -= {side}
    lose_track(state, side)


def _unpaid(state: State, side: str) -> Finding:
    message = f"{Who(side)} end another turn before the last one's chits are turned over."
    if side in state[PUT_BACK] and account(state, side).exact:
        return illegal("chit.unpaid", f"{message} One went back in the cup face down.", rule="5.7")
    return unchecked("chit.unpaid", message, rule="5.7")


class ChitsDue(DragonChore):
    def is_done(self, state: State, id_: str, shown: Piece | None) -> bool:
        return not account(state, self.side).due

    def is_taken_up_by(self, state: State, id_: str, sign: Action) -> bool:
        return sign.form is Form.REVEAL and sign.piece.startswith("chit-")

    def give_up(self, state: State, shown: Piece | None) -> None:
        _write_off(state, self.side)


def ask_for_chits(state: State, side: str) -> None:
    own = account(state, side)
    if due := own.due:
        code, rule = ("chit.penalty-unpaid", "4.5") if due.penalty else ("chit.unpaid", "5.7")
        what = chits_to_show(due, sum(bool(chit.value) for chit in chits_held(state, side)))
        doubt = "" if own.exact else "But I have not seen everything that bears on it."
        state.chores[f"{side}-chits"] = ChitsDue(
            side,
            what,
            code,
            Moment(due.turn, ADMINISTRATION),
            rule,
            waits_for_email=False,
            doubt=doubt,
            grace=0,
        )


class Administration(DragonRule):
    faults = ("chit.penalty-unpaid", "chit.unpaid")

    def join(self, state: State) -> None:
        for side in SIDES:
            shown, box = marker(state, side), state.position.at(state.world.places[f"{side}-chits"])
            balance = MOST_MHP if shown is None or not state.moment.turn else shown
            sure = state.known or not state.moment.turn
            held = [Chit(chit.id, side) for chit in box if chit.counter.kind == "chit" and chit.hidden]
            # A later log may open on any part of the Administrative Phase.
            held = held if sure or state.moment.phase == ACTIONS else []
            state[CHITS] = (*state[CHITS], *held)
            state[ACCOUNTS[side]] = Account(balance, (balance,), owed=len(held), is_in_step=sure, exact=sure)

    def begin_phase(self, state: State) -> None:
        if state.moment.phase != ADMINISTRATION or state.moment == state.joined or state.result:
            return
        for side in SIDES:
            if account(state, side).due:
                state.say(_unpaid(state, side))
                _write_off(state, side)
            due = _assess(state, side)._replace(sources=_sources(state, side))
            state[ACCOUNTS[side]] = account(state, side)._replace(due=due, owed=0)
            ask_for_chits(state, side)
        self.settle(state)

    def objectives(self, state: State) -> Iterator[Objective]:
        """A city is worth its revenue for the rest of the game."""
        worth = (self.book.last_turn - state.moment.turn + 1) / MOST_MHP / 2
        for side in SIDES:
            yield from (Objective(city, enemy(side), worth) for city in cities(state, side))

    def prospects(self, state: State, side: str) -> float:
        """The MHP that it can expect after this turn's tally. Its last few count for far more."""
        own, due = account(state, side), _assess(state, side)
        left = own.balance - MEAN_CHIT * due.penalty
        expected = min(MOST_MHP, left + due.revenue) - MEAN_CHIT * due.held
        return (expected + own.balance / 20 + 3 * min(0, left - 8)) / MOST_MHP

    def settle(self, state: State) -> None:
        """Work out each side's phase as soon as its chits are face up."""
        settled = 0
        for side in SIDES:
            if (due := account(state, side).due) and (values := _values(state, side, due)):
                self._tally(state, side, due, *values)
                settled = due.turn
        if settled and not any(account(state, side).due for side in SIDES):
            self._judge_victory(state, settled)
        for side in SIDES:
            if (own := account(state, side)).deferred and not own.due:
                state[ACCOUNTS[side]] = own._replace(deferred=())
                for cost, what in own.deferred:
                    pay(state, side, cost, what)

    def _tally(self, state: State, side: str, due: TallyDue, penalty: list[int], held: list[int]) -> None:
        sums = [f"{account(state, side).balance} MHP"]
        if penalty:
            enter(state, side, -sum(penalty), "the regional penalty", due.turn)
            sums.append(f"less {' + '.join(map(str, penalty))} for lacking a city on each bank")
        if balance := account(state, side).balance:
            capped = f" (capped at {MOST_MHP})" if balance + due.revenue > MOST_MHP else ""
            enter(state, side, due.revenue, f"revenue of {due.revenue}{capped} ({due.sources})", due.turn)
            sums.append(f"plus {due.revenue} revenue{capped}")
            if held:
                enter(state, side, -sum(held), counted(len(held), "deduction chit"), due.turn)
                sums.append(f"less {' + '.join(map(str, held))} in chits")
        paid, own = [chit for chit in chits_held(state, side) if chit.value], account(state, side)
        state[CHITS] = tuple(chit for chit in state[CHITS] if chit not in paid)
        state[ACCOUNTS[side]] = own._replace(due=None, is_in_step=own.is_in_step and own.exact)
        message = f"{Who(side)} end turn {due.turn} with {own.balance}: {', '.join(sums)}."
        if own.is_in_step:
            state.say(legal("mhp.tally", message, rule="5.6"))
        else:
            state.say(unchecked("mhp.tally", f"{message} The starting figure is not certain.", rule="5.6"))

    def _judge_victory(self, state: State, turn: int) -> None:
        points = {side: account(state, side).balance for side in SIDES}
        leader = max(SIDES, key=points.__getitem__)
        most, least = points[leader], points[enemy(leader)]
        if not most:
            rule, result = "5.7", "Both sides fall to 0 MHP in one Administrative Phase: a draw."
        elif not least:
            rule, result = "4.6", f"{Who(enemy(leader))} fall to 0 MHP, so {who(leader)} win."
        elif turn < self.book.last_turn:
            return
        elif 2 * most < 3 * least:
            rule, result = "4.7", f"A draw: {most} MHP to {least} is less than half as many again."
        elif not _is_on_both_banks(state, leader):
            rule = "4.7"
            result = f"A draw: {who(leader)} lead by {most} MHP to {least}, but lack a city on each bank."
        else:
            rule = "4.7"
            result = f"{Who(leader)} win, by {most} MHP to {least} and with cities on both banks."
        if all(account(state, side).is_in_step for side in SIDES):
            state.finish(result, rule, "" if "draw" in result else leader)
        else:
            message = f"Not every MHP is accounted for in these logs. By the figures that are: {result}"
            state.say(unchecked("victory.unknown", message, rule=rule))
