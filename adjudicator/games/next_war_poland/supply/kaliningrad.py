"""What it costs to supply units from Kaliningrad [11.1.2]."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from adjudicator.engine.actions import END_PHASE, Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, illegal, legal
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import has_had_its_move
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.supply.lines import STOCKS, Communications, is_marked
from adjudicator.games.next_war_poland.supply.status import Logistics
from adjudicator.games.next_war_poland.territory.railway import KALININGRAD, Railway, Status
from wargame.sequence import Moment
from wargame.wording import counted

BY_PARTIAL_RAIL, PER_SUPPLY_POINT = 6, 2
"""Units."""
MARKERS = ("stockpile", "non-allied-supply")


class Bill(NamedTuple):
    """A box of the stockpile, or `points` if the railway allows."""

    words: str
    units: tuple[Piece, ...]
    stocks: tuple[int, int]
    points: int


BILL = Fact[Bill | None](None)


class KaliningradSupply(WarVerb):
    """Its verb pays, by moving a marker."""

    id = "pay-for-supply"
    faults = ("supply.unpaid",)

    def _stocks(self, state: State) -> tuple[int, int]:
        boxes, points = (self.reading(state, marker) or 0 for marker in MARKERS)
        return boxes, points

    def join(self, state: State) -> None:
        if self.terms.advanced:
            state[STOCKS] = self._stocks(state)

    def end_phase(self, state: State) -> None:
        if has_had_its_move(state, NON_ALLIED):
            state[BILL] = None
        if "supply" in state.phase.does:
            if self.terms.advanced and self.book[Logistics].is_checked(state):
                self._charge(state)
        elif "weather" not in state.phase.does:
            self.join(state)

    def _charge(self, state: State) -> None:
        lines = self.book[Communications]
        drawing = lines.drawing(state, lines.network(state, NON_ALLIED))[1] if lines.can_feed(state) else {}
        units = tuple(state[id_] for id_ in drawing if not is_marked(state, state[id_]))
        rail = self.book[Railway].status(state, KALININGRAD)
        by_rail = rail is Status.PARTIALLY
        points = math.ceil(max(len(units) - BY_PARTIAL_RAIL, 0) / PER_SUPPLY_POINT) if by_rail else 0
        if not units or (by_rail and not points):
            return
        prices = [counted(points, "Supply Point")] if by_rail else []
        if state[STOCKS][0]:
            prices.append("one box of the stockpile")
        words = f"Kaliningrad feeds {counted(len(units), 'unit')} with the railway {rail!s}"
        state[BILL] = Bill(f"{words}, for {' or '.join(prices)}", units, state[STOCKS], points)

    def after(self, state: State, action: Action) -> None:
        if not (bill := state[BILL]):
            return
        boxes, points = (before - now for before, now in zip(bill.stocks, self._stocks(state), strict=True))
        # The rulebook's example moves the marker up, and its rule down.
        if boxes or 0 < bill.points <= points:
            state.say(
                legal("supply.paid", f"{bill.words}.", rule="11.1.2", places=(self.theatre[KALININGRAD],))
            )
            state[BILL] = None
            if not boxes:
                self.book[Tracks].change(state, MARKERS[1], -bill.points, "Kaliningrad's supply", firm=False)

    def unfinished(self, state: State) -> Iterator[Finding]:
        if (bill := state[BILL]) and has_had_its_move(state, NON_ALLIED):
            yield illegal(
                "supply.unpaid",
                f"{bill.words}. That was not paid.",
                pieces=bill.units,
                places=(self.theatre[KALININGRAD],),
                reconstructed=True,
                cause=Cause((END_PHASE,), moment=Moment(state.moment.turn, "supply")),
            )

    def owed(self, state: State) -> Iterator[Owed]:
        if bill := state[BILL]:
            yield Owed(
                NON_ALLIED, f"pay for supply: {bill.words}", (), (self.id,) if any(self.offers(state)) else ()
            )

    def offers(self, state: State) -> Iterator[Action]:
        if bill := state[BILL]:
            for marker, stock, price in zip(MARKERS, self._stocks(state), (1, bill.points), strict=True):
                if 0 < price <= stock and (space := state.world.places.get(f"records.{stock - price}")):
                    yield Action(self.id, Form.DRAG, (marker,), space)

    def side_of(self, state: State, action: Action) -> str:
        return NON_ALLIED

    def words(self, state: State, action: Action) -> str:
        return f"pay for Kaliningrad's supply from the {state[action.piece].name}"
