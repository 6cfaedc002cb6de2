"""4.1 to 4.3 and 4.6: each side's Mandate of Heaven Points, and the ledger."""

from collections.abc import Iterator
from typing import NamedTuple

from adjudicator.engine.findings import Finding, Tally, illegal, silent, unchecked
from adjudicator.engine.hints import Hints
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.forces import marker_at
from adjudicator.games.red_dragon_falling.terms import SIDES, Who, enemy, space, who

MOST_MHP = 51
MOST_DRAGS = 6
"""In which a marker is walked down for one payment."""
HEADINGS = ("Turn", "Side", "Entry", "MHP", "Balance")


class TallyDue(NamedTuple):
    """One side's Administrative Phase, fixed as the phase begins."""

    turn: int
    penalty: int
    """In chits, as `held` is."""
    revenue: int
    held: int
    drawn: int
    """How many of the held chits had been drawn."""
    sources: str = ""
    """Of the revenue, in words."""


class Shortfall(NamedTuple):
    """The marker was moved, and not far enough down."""

    shown: int
    balance: int
    entries: tuple[str, ...]
    actions: int = 0
    """How many its side has begun since."""


class Account(NamedTuple):
    balance: int = MOST_MHP
    stages: tuple[int, ...] = (MOST_MHP,)
    """The figures since the marker was last right: where it may honestly lag."""
    unmarked: tuple[str, ...] = ()
    """The entries since then."""
    short: Shortfall | None = None
    owed: int = 0
    """Chits to be paid for this turn."""
    due: TallyDue | None = None
    """A tally that waits for its chits."""
    deferred: tuple[tuple[int, str], ...] = ()
    """Prices, and what for, that wait for that tally."""
    is_in_step: bool = True
    """False while the marker may be catching up with something that was not seen."""
    exact: bool = True
    """False if something may have been paid for or earned that was not seen."""
    gap: int = 0
    """How far under the balance the marker was, when its side last played on."""
    paid_ahead: bool = False
    """Whether the marker has been put under the balance since the last entry."""
    guessed: tuple[tuple[int, str], ...] = ()
    """For each MHP that is charged on a mere guess: its turn, and what for."""

    def marked(self) -> "Account":
        """With a marker that shows the balance."""
        return self._replace(stages=(self.balance,), unmarked=(), short=None, gap=0)


ACCOUNTS = {side: Fact[Account](Account()) for side in SIDES}


def account(state: State, side: str) -> Account:
    return state[ACCOUNTS[side]]


def marker(state: State, side: str) -> int | None:
    return space(marker_at(state, f"{side}-mhp"), "mhp")


def paid(state: State, side: str, hints: Hints) -> list[int]:
    """How far under the balance the marker is, and each place that it is put next."""
    ahead = [space(sign.place, "mhp") for sign in hints.next_signs if sign.piece == f"{side}-mhp"]
    return [
        account(state, side).balance - shown
        for shown in (marker(state, side), *ahead[:MOST_DRAGS])
        if shown is not None
    ]


def enter(state: State, side: str, change: int, what: str, turn: int = 0) -> None:
    old = account(state, side)
    balance = max(0, min(MOST_MHP, old.balance + change))
    new = old._replace(balance=balance, stages=(*old.stages, balance), paid_ahead=False)
    new = new._replace(unmarked=(*old.unmarked, f"{balance - old.balance:+} for {what}"))
    state[ACCOUNTS[side]] = new.marked() if marker(state, side) == balance else new
    row = str(turn or state.moment.turn or 1), side.title(), what, f"{balance - old.balance:+}", str(balance)
    state.say(silent(ledger=Tally("MHP ledger", (row,), HEADINGS)))


def overspending(state: State, side: str, cost: int, what: str) -> Iterator[Finding]:
    own = account(state, side)
    if cost > own.balance and not own.due:
        ruling = illegal if own.is_in_step and own.exact else unchecked
        message = f"{Who(side)} spend {cost} MHP on {what}, but have only {own.balance}."
        yield ruling("mhp.overspent", message, rule="4.3")


def pay(state: State, side: str, cost: int, what: str) -> None:
    own = account(state, side)
    if not cost or state.result:
        return
    if own.due:
        state[ACCOUNTS[side]] = own._replace(deferred=(*own.deferred, (cost, what)))
    elif cost > own.balance:
        lose_track(state, side)
    else:
        enter(state, side, -cost, what)
        if cost == own.balance and own.exact:
            if f"{side}-mhp" in state.position:
                state.put(state[f"{side}-mhp"].moved(state.world.places["mhp.0"]))
            state.finish(f"{Who(side)} spend their last MHP, so {who(enemy(side))} win.", "4.6", enemy(side))


def note_guess(state: State, side: str, what: str, cost: int = 1) -> None:
    own = account(state, side)
    state[ACCOUNTS[side]] = own._replace(guessed=(*own.guessed, *[(state.moment.turn, what)] * cost))


def charge_chits(state: State, side: str, chits: int) -> None:
    own = account(state, side)
    state[ACCOUNTS[side]] = own._replace(owed=own.owed + chits)


def lose_track(state: State, side: str) -> None:
    """The marker is believed, until that side plays on."""
    state[ACCOUNTS[side]] = account(state, side)._replace(is_in_step=False, exact=False)


def follow_marker(state: State, side: str, why: str) -> None:
    shown = marker(state, side)
    if shown is not None and shown != account(state, side).balance:
        enter(state, side, shown - account(state, side).balance, why)
    state[ACCOUNTS[side]] = account(state, side).marked()
