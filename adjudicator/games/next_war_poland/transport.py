"""Moves by air and sea, against their limits [5.3, 5.4, S8.5.4.1]."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from adjudicator.games.next_war_poland.attrition import Attrition
from adjudicator.games.next_war_poland.campaign import WarChapter, stacking_points
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.lift import (
    AIR_TRANSPORT,
    AIRMOBILE,
    MODES,
    PARADROP,
    SEA_TRANSPORT,
    Lift,
    can_use,
)
from adjudicator.games.next_war_poland.supply import Logistics
from adjudicator.games.next_war_poland.terms import ALLIED, NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.theatre import BEACHHEADS, is_a, is_combat_unit, on_foot
from adjudicator.games.next_war_poland.weather import Weather
from adjudicator.games.next_war_poland.zones import EXERTS
from adjudicator.referee.findings import Finding, illegal, legal, listed, unchecked
from adjudicator.rules.mover import Mover
from adjudicator.rules.zoc import Zones
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.sequence import Moment
from wargame.values import Number, spell

LIMITS = {
    AIR_TRANSPORT: {ALLIED: 6, NON_ALLIED: 4},
    SEA_TRANSPORT: {ALLIED: 4, NON_ALLIED: 3},
    PARADROP: {ALLIED: 6, NON_ALLIED: 3},
}
PORT_CAPACITY = 2
RULES = {AIR_TRANSPORT: "5.3.1", SEA_TRANSPORT: "5.3.2", PARADROP: "5.4", AIRMOBILE: "S8.5.4"}
WORDS = {AIR_TRANSPORT: "air transport", SEA_TRANSPORT: "sea", PARADROP: "paradrop", AIRMOBILE: "helicopter"}


class Allowance(NamedTuple):
    """One limit: airmobile points last a turn, the others a segment."""

    mode: str
    side: str
    phase: str


Loads = frozenset[tuple[Allowance, Number]]


class Transport(WarChapter):
    """A drag does not say how a unit travelled. Undeclared, it went by whatever means has room for it."""

    faults = ("transport.not-allowed", "transport.over-limit", "transport.port-full")

    def join(self) -> None:
        self._declared: dict[tuple[Moment, str], str] = {}
        self._readings: dict[int, set[Loads]] = {}
        """For each turn, every way to share its trips among the means of transport."""
        self._quays: dict[int, set[frozenset[tuple[Place, Number]]]] = {}

    def declared(self, unit: Piece) -> str:
        return self._declared.get((self.referee.moment, unit.id), "")

    def lift(self, side: str) -> Lift:
        return Lift(self, side, self.referee.chapter(Zones).front(side))

    def limit(self, mode: str, side: str) -> int:
        if mode != AIRMOBILE:
            return LIMITS[mode][side]
        points = self.terms.airmobile.get(side, 0)
        return math.ceil(points / 2) if self.referee.chapter(Weather).now == "overcast" else points

    def weight(self, unit: Piece, mode: str) -> Number:
        if mode == AIRMOBILE and is_a(unit, "airmobile") and not self.referee.chapter(Logistics).is_out(unit):
            return 0
        if is_a(unit, "vdv") and mode == PARADROP and (is_a(unit, "hq") or not on_foot(unit)):
            # Two motorised regiments and a headquarters fill the aircraft [3.3.3].
            return 0 if is_a(unit, "hq") else Fraction(LIMITS[PARADROP][NON_ALLIED], 2)
        return (
            2
            if is_a(unit, "vdv") and not on_foot(unit) and mode != SEA_TRANSPORT
            else unit.number("stacking")
        )

    def grounded(self, mode: str) -> str:
        if self.referee.chapter(Weather).now == "storm":
            return "nothing flies or sails in a storm"
        if self.referee.moment.phase == "elite-reaction":
            return "elite reaction is by ground only"
        allowed = {AIR_TRANSPORT: self.terms.air_transport, SEA_TRANSPORT: self.terms.sea_transport}
        return "" if allowed.get(mode, True) else "this scenario does not allow it"

    def carry(self, mover: Mover, start: Place, end: Place) -> Finding | None:
        """The ruling on a trip by air or sea; None if it was not declared and could not have been one."""
        unit, declared = mover.unit, self.declared(mover.unit)
        side = self.position.side(unit)
        lift, trip = self.lift(side), f"{unit.name}, {self.at(start)} to {self.at(end)}"
        modes = [declared] if declared else [m for m in MODES if can_use(unit, m) and self._exists(unit, m)]
        reasons = {mode: self.grounded(mode) or lift.objection(mode, mover, start, end) for mode in modes}
        possible = [mode for mode in modes if not reasons[mode]]
        if possible:
            self.referee.chapter(Control).landed.update([unit.id] * (possible[-1] in (PARADROP, AIRMOBILE)))
            finding = self._load(unit, possible, trip, bool(declared))
            if possible == [SEA_TRANSPORT] and finding.verdict != "illegal":
                finding = self._unload(mover, lift, end, trip) or finding
        elif declared:
            message = f"{trip}, may not go by {WORDS[declared]}: {reasons[declared]}."
            stand_in = not self.grounded(declared) and any(
                place.hex and self.world.site(place).reconstructed for place in (start, end)
            )
            finding = illegal("transport.not-allowed", message, rule=RULES[declared], reconstructed=stand_in)
        else:
            return None
        return replace(finding, pieces=(unit,), places=(end,), route=(start, end))

    def _unload(self, mover: Mover, lift: Lift, end: Place, trip: str) -> Finding | None:
        """A drag does not show the port, so there need only be some way to share the turn's landings among them."""
        ports = lift.ports_for(mover, end) if end.hex else []
        if not ports or self.marked_hexes(BEACHHEADS[lift.side]):
            return None
        weight, ways = mover.unit.number("stacking"), self._quays.get(self.turn, {frozenset()})
        roomy = {
            frozenset((dict(way) | {port: load}).items())
            for way in ways
            for port in ports
            if (load := dict(way).get(port, 0) + weight) <= PORT_CAPACITY
        }
        if roomy:
            self._quays[self.turn] = roomy
            return None
        full = f"has no room to land in {listed(map(self.at, ports), 'or')}"
        message = f"{trip}, {full}: a port takes {PORT_CAPACITY} stacking points a turn."
        return illegal("transport.port-full", message, rule="S8.5.7", reconstructed=True)

    def _exists(self, unit: Piece, mode: str) -> bool:
        return self.limit(mode, self.position.side(unit)) > 0 or not self.weight(unit, mode)

    def _load(self, unit: Piece, modes: list[str], trip: str, declared: bool) -> Finding:
        side = self.position.side(unit)
        readings = self._readings.setdefault(self.turn, {frozenset()})
        fits = {mode: set(self._with(readings, unit, mode)) for mode in modes}
        roomy, mode = [mode for mode in modes if fits[mode]], modes[0]
        if roomy:
            self._readings[self.turn] = {loads for mode in roomy for loads in fits[mode]}
            message = f"{trip}, by {listed((WORDS[mode] for mode in roomy), 'or')}."
            if roomy == [PARADROP] and not declared:
                return unchecked(
                    "transport.unknown", f"{message} I saw no paradrop roll.", rule=RULES[PARADROP]
                )
            return legal("transport.legal", message, rule=RULES[roomy[0]])
        used = min(dict(loads).get(self._allowance(mode, side), 0) for loads in readings)
        total = f"{spell(used + self.weight(unit, mode))} stacking points by {WORDS[mode]}"
        span = "turn" if mode == AIRMOBILE else "segment"
        message = f"{trip}, makes {total} in this {span}, and the limit is {self.limit(mode, side)}."
        if self.terms.campaign and side == ALLIED and self.turn > 1 and modes != [PARADROP]:
            message += " Reinforcements raise it, by a schedule that I lack."
            return unchecked("transport.unknown", message, rule=RULES[mode])
        return illegal(
            "transport.over-limit", message, rule=RULES[mode], reconstructed=unit.counter.reconstructed
        )

    def _allowance(self, mode: str, side: str) -> Allowance:
        return Allowance(mode, side, "" if mode == AIRMOBILE else self.referee.moment.phase)

    def _with(self, readings: set[Loads], unit: Piece, mode: str) -> Iterator[Loads]:
        key = self._allowance(mode, self.position.side(unit))
        for reading in readings:
            loads = {old: load for old, load in reading if old.phase in ("", self.referee.moment.phase)}
            loads[key] = loads.get(key, 0) + self.weight(unit, mode)
            if loads[key] <= self.limit(mode, key.side):
                yield frozenset(loads.items())

    # Declarations and paradrop rolls.

    def declare(self, unit: Piece, mode: str) -> None:
        self._declared[self.referee.moment, unit.id] = mode

    def roll_for_drop(self, unit: Piece, roll: int, has_landed: bool) -> None:
        self.declare(unit, PARADROP)
        drags = (e.to for e in self.referee.upcoming() if isinstance(e, ev.Moved) and e.piece == unit.id)
        zone = unit.place if has_landed else next(drags, unit.place)
        chart, ground = self.game.charts["paradrop"], self.world.terrain_in(zone) if zone else ()
        if not (zone and ground and ground[0].name in chart.rows):
            message = f"{unit.name} rolls {roll} for a paradrop, and I cannot tell where it landed."
            self.referee.rule(unchecked("transport.unknown", message, pieces=(unit,)))
            return
        if self.terms.advanced:
            message = f"{unit.name} rolls {roll} for a paradrop. The Advanced Game's results are not checked."
            self.referee.rule(unchecked("transport.unknown", message, rule="S25.1.1", pieces=(unit,)))
            return
        under_fire = self.is_under_fire(unit, zone)
        hurt = roll + under_fire >= int(chart.cell(ground[0].name, chart.columns[0]))
        sums = f"{roll}{', +1 for an enemy zone of control,' * under_fire} in {ground[0].name}"
        fate = "it loses a step" if hurt else "no loss"
        message = f"{unit.name} drops on {self.at(zone)} with a roll of {sums}: {fate}."
        self.referee.rule(legal("paradrop.rolled", message, rule="S8.5.3", pieces=(unit,), places=(zone,)))
        if hurt:
            self.referee.chapter(Attrition).owe(unit, "its paradrop", "S8.5.3")

    def is_under_fire(self, unit: Piece, zone: Place) -> bool:
        side = self.position.side(unit)
        if zone.hex or not self.theatre.lies_in(zone, "island"):
            return zone in self.referee.chapter(Zones).front(side).zoc
        return stacking_points(filter(is_combat_unit, self.stack(zone, enemy_of(side)))) >= EXERTS
