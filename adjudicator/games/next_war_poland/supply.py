"""Who is out of supply or isolated, and what Kaliningrad's supply costs [S13.1, S19, 10.0, 11.0]."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.initiative import Initiative
from adjudicator.games.next_war_poland.lines import URBAN, Line, Network
from adjudicator.games.next_war_poland.railway import KALININGRAD, Railway, Status
from adjudicator.games.next_war_poland.terms import NON_ALLIED
from adjudicator.games.next_war_poland.terrain import Going
from adjudicator.games.next_war_poland.theatre import is_a
from adjudicator.games.next_war_poland.weather import Weather
from adjudicator.referee.findings import Awaited, When, illegal, legal, names, note, unchecked
from adjudicator.rules.supply import Supply
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.values import Number
from wargame.wording import counted

BY_PARTIAL_RAIL, PER_SUPPLY_POINT = 6, 2
"""Units."""


class Bill(NamedTuple):
    """What Kaliningrad's supply costs this turn: a box of the stockpile, or `points` if the railway allows."""

    words: str
    units: tuple[Piece, ...]
    stocks: tuple[int, int]
    points: int
    when: When


class Logistics(Supply, WarChapter):
    """Supply is settled in the Supply Phase. In the Advanced Game's second one, I go by the markers."""

    faults = ("supply.unpaid",)

    def join(self) -> None:
        super().join()
        self.isolated = {
            unit.id for unit in self.position.units() if self.position.is_marked(unit, "isolated")
        }
        if not self.is_played:
            self.out, self.isolated = set(), set()
        self._stocks = self._read_stocks()
        self._bill: Bill | None = None

    @property
    def is_played(self) -> bool:
        return self.terms.advanced or self.uses("supply")

    def network(self, side: str) -> Network:
        storm = self.referee.chapter(Weather).now == "storm"
        return Network(self, side, self.campaign.country(Going("motorised", storm)))

    def regains_at_once(self) -> bool:
        return False

    def is_out(self, unit: Piece) -> bool:
        if self.terms.advanced and unit.id in self.out:
            dropped = self.position.is_marked(unit, "emergency-supply")
            if dropped or (not self.is_marked(unit) and self.lines([unit])[unit.id]):
                self.out.discard(unit.id)
                self.isolated.discard(unit.id)
        return unit.id in self.out

    def is_disputed(self, unit: Piece) -> bool:
        """Whether its markers claim what I do not find, as strikes and the later checks of a turn may cause."""
        if not self.terms.advanced:
            return False
        is_out = self.is_out(unit)
        cut_off = self.position.is_marked(unit, "isolated")
        return self.is_marked(unit) and (not is_out or cut_off != (unit.id in self.isolated))

    def is_marked(self, unit: Piece) -> bool:
        return super().is_marked(unit) or self.position.is_marked(unit, "isolated")

    def halved(self, unit: Piece, value: str) -> tuple[Number, str]:
        """A factor after supply, and why if it is not the printed one."""
        printed = unit.number(value)
        if not printed:
            return printed, ""
        out = self.is_out(unit)
        if unit.id in self.isolated:
            return max(printed // 2, 1), "isolated"
        return (
            (math.ceil(Fraction(printed, 2)), "out of supply")
            if out and value != "defense"
            else (printed, "")
        )

    def lines(self, units: Iterable[Piece], doubtful: bool = False) -> dict[str, Line | None]:
        units = list(units)
        found: dict[str, Line | None] = {}
        for side in {self.position.side(unit) for unit in units}:
            found |= self._lines(side, [unit for unit in units if self.position.side(unit) == side])
        return found

    def _lines(self, side: str, units: list[Piece]) -> dict[str, Line | None]:
        network = self.network(side)
        ashore = (unit for unit in units if not self.theatre.is_afloat(unit))
        hexes = {unit.id: unit.place for unit in ashore if unit.place and unit.place.hex}
        if not self.terms.advanced:
            by_hex = network.standard(hexes.values()) if hexes else {}
            lines = {id_: by_hex.get(place) for id_, place in hexes.items()}
        else:
            lines = dict.fromkeys(hexes) | (self._advanced(network) if hexes else {})
        areas = network.areas() if len(hexes) < len(units) else None
        for unit in units:
            place = unit.place
            if not place or unit.id in hexes or not areas:
                continue
            dropped = is_a(unit, "airborne", "air-assault") and self.position.has_marker(
                place, "airborne-supply"
            )
            dropped |= self.position.is_marked(unit, "emergency-supply")
            if place.id == "germany-area" and side == NON_ALLIED:
                lines[unit.id] = (place,) if network.reaches_germany() else None
            elif dropped or not self.theatre.is_land_area(place):
                lines[unit.id] = (place,)
            else:
                lines[unit.id] = areas.route(place)[::-1] if place in areas else None
        return {unit.id: lines.get(unit.id) for unit in units}

    # Kaliningrad [11.1.2].

    def _advanced(self, network: Network) -> dict[str, Line]:
        lines, drawing = self._drawing(network)
        # A unit that its owner marks out of supply has gone without, to spare the stockpile.
        fed = {id_: line for id_, line in drawing.items() if not self.is_marked(self.position[id_])}
        return lines | (fed if self._can_feed() else {})

    def _drawing(self, network: Network) -> tuple[dict[str, Line], dict[str, Line]]:
        """The lines that cost nothing, and those that draw on Kaliningrad."""
        city = self.theatre[KALININGRAD]
        if network.side != NON_ALLIED or not network.owns(city) or self._rail() is Status.FULLY:
            return network.advanced(network.ranges()), {}
        free, drawing = network.advanced(network.ranges(without={city})), network.advanced({city: URBAN})
        needy = (id_ for id_ in drawing if id_ not in free and not is_a(self.position[id_], "logistics"))
        return free, {id_: drawing[id_] for id_ in needy}

    def _rail(self) -> Status:
        return self.referee.chapter(Railway).status(KALININGRAD)

    def _can_feed(self) -> bool:
        return self._rail() is Status.PARTIALLY or self._stocks[0] > 0

    def _read_stocks(self) -> tuple[int, int]:
        return self.reading("stockpile") or 0, self.reading("non-allied-supply") or 0

    def _charge_kaliningrad(self) -> None:
        drawing = self._drawing(self.network(NON_ALLIED))[1] if self._can_feed() else {}
        units = tuple(unit for id_ in drawing if not self.is_marked(unit := self.position[id_]))
        rail = self._rail()
        by_rail = rail is Status.PARTIALLY
        owed = math.ceil(max(len(units) - BY_PARTIAL_RAIL, 0) / PER_SUPPLY_POINT)
        if not units or (by_rail and not owed):
            return
        prices = [counted(owed, "Supply Point")] * by_rail + ["one box of the stockpile"] * (
            self._stocks[0] > 0
        )
        bill = f"Kaliningrad feeds {counted(len(units), 'unit')} with the railway {rail!s}, for {' or '.join(prices)}"
        self._bill = Bill(bill, units, self._stocks, owed if by_rail else 0, self.referee.now)
        self._collect()

    def _collect(self, overdue: bool = False) -> None:
        if not (bill := self._bill):
            return
        boxes, points = (before - now for before, now in zip(bill.stocks, self._read_stocks(), strict=True))
        city = (self.theatre[KALININGRAD],)
        # The rulebook's example moves the marker up, and its rule down.
        if boxes or 0 < bill.points <= points:
            self.referee.rule(legal("supply.paid", f"{bill.words}.", rule="11.1.2", places=city))
        elif overdue:
            message = f"{bill.words}. That was not paid."
            finding = illegal("supply.unpaid", message, pieces=bill.units, places=city, reconstructed=True)
            self.referee.rule(finding, bill.when)
        else:
            return
        self._bill = None

    # Following the game. Either player may press on through the Supply Phase, so each has until it has moved.

    def _is_overdue(self, side: str) -> bool:
        return self.acts("movement", side) and self.referee.moment.phase != "elite-reaction"

    def _demand_markers(self) -> None:
        sides = {id_: self.position.side(self.position[id_]) for id_ in self._unmarked}
        later = {id_: self._unmarked.pop(id_) for id_, side in sides.items() if not self._is_overdue(side)}
        # A depot built, or supplies dropped, after the button was pressed still count.
        self._unmarked = {
            id_: when for id_, when in self._unmarked.items() if self.is_out(self.position[id_])
        }
        super()._demand_markers()
        self._unmarked = later

    def watch(self, event: ev.Event) -> None:
        super().watch(event)
        self._collect()
        if self.terms.advanced and self.turn and (marked := self._newly_marked(event)):
            self.out.update(id_ for id_, line in self.lines(marked).items() if not line)
        # A marker comes off for the line that there is now, whatever the enemy does next.
        for id_ in sorted(self.out) if isinstance(event, ev.Marked | ev.Removed) else ():
            if id_ not in self._unmarked:
                self.is_out(self.position[id_])

    def _newly_marked(self, event: ev.Event) -> list[Piece]:
        if isinstance(event, ev.Marked) and event.mark == self.rules.marker:
            units = [self.position[event.piece]]
        elif isinstance(event, ev.Added) and event.counter == self.rules.marker and event.to:
            units = self.position.units_at(event.to)
        else:
            return []
        return [unit for unit in units if unit.on_map and self.is_marked(unit) and unit.id not in self.out]

    def awaited(self) -> Iterator[Awaited]:
        yield from super().awaited()
        if self._bill:
            yield Awaited(NON_ALLIED, f"pay for supply: {self._bill.words}")

    def end_phase(self) -> None:
        self._collect(overdue=self._is_overdue(NON_ALLIED))
        super().end_phase()
        if self.terms.advanced and self.referee.moment.phase == "reaction-combat":
            self._second_phase()
        if "supply" not in self.referee.phase.does and "weather" not in self.referee.phase.does:
            self._stocks = self._read_stocks()

    def _second_phase(self) -> None:
        units = [u for u in self.position.units() if not (self.is_marked(u) or is_a(u, "logistics"))]
        if cut_off := self.without_line(units):
            message = (
                f"In the Second Supply Phase I find no line for {names(cut_off)}, and go by the markers."
            )
            self.referee.rule(unchecked("supply.unknown", message, rule="S19.0", pieces=tuple(cut_off)))

    def check(self, side: str) -> None:
        # The Advanced Game has no First Supply Phase on turn 1.
        if not self.is_played or (self.terms.advanced and self.turn == 1):
            return
        if self.terms.advanced and side == NON_ALLIED:
            self._charge_kaliningrad()
        super().check(side)
        if self.terms.advanced:
            self.isolated -= {unit.id for unit in self.position.units(side)}
            if cut_off := self.cut_off([unit for unit in self.position.units(side) if unit.id in self.out]):
                self.isolated.update(unit.id for unit in cut_off)
                message = f"Isolated, and at half strength: {names(cut_off)}."
                self.referee.rule(note("supply.isolated", message, rule="10.1", pieces=tuple(cut_off)))

    def cut_off(self, units: list[Piece]) -> list[Piece]:
        """Those of one side's units that are isolated as the table stands."""
        if not units:
            return []
        network = self.network(self.position.side(units[0]))
        hexes, areas = network.not_isolated(), network.areas(loosely=True)
        air_bridge = self.referee.chapter(Initiative).has_air_superiority(network.side)

        def is_joined(unit: Piece) -> bool:
            if unit.place is None or unit.place in hexes or unit.place in areas:
                return True
            return (
                air_bridge
                and self.theatre.lies_in(unit.place, "island")
                and is_a(unit, "airborne", "air-assault")
            )

        return [unit for unit in units if not is_joined(unit)]
