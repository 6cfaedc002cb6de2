"""How much may go by air and by sea, and land at a port [5.3, 5.4, S8.5.4.1, S8.5.7]."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from adjudicator.engine.findings import Finding, illegal, legal, listed, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.movement.lift import (
    AIR_TRANSPORT,
    AIRMOBILE,
    PARADROP,
    PORT_CAPACITY,
    SEA_TRANSPORT,
    Lift,
)
from adjudicator.games.next_war_poland.setting.campaign import OPENING_PHASES, WarRule
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import is_a, on_foot
from adjudicator.games.next_war_poland.setting.tracks import UNEXPLAINED
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.supply.status import Logistics
from wargame.places import Place
from wargame.values import Number, spell

LIMITS = {
    AIR_TRANSPORT: {ALLIED: 6, NON_ALLIED: 4},
    SEA_TRANSPORT: {ALLIED: 4, NON_ALLIED: 3},
    PARADROP: {ALLIED: 6, NON_ALLIED: 3},
}
RULES = {AIR_TRANSPORT: "5.3.1", SEA_TRANSPORT: "5.3.2", PARADROP: "5.4", AIRMOBILE: "S8.5.4"}
WORDS = {AIR_TRANSPORT: "air transport", SEA_TRANSPORT: "sea", PARADROP: "paradrop", AIRMOBILE: "helicopter"}
HEAVY_DROPS = 2


class Trip(NamedTuple):
    """A drag does not say how a unit travelled, so a trip keeps every means that it may have used."""

    unit: str
    side: str
    phase: str
    weights: Mapping[str, Number]
    """By means. Empty if the trip was a fault."""
    ports: tuple[Place, ...] = ()
    """If it can only have come by sea, those where it may have landed."""


LOST_POINTS = Fact[tuple[tuple[str, int], ...]](())
"""Airmobile Points: each one's side, and the first turn without it."""
Loads = frozenset[tuple[Hashable, Number]]


def is_heavy_drop(unit: Piece) -> bool:
    return is_a(unit, "vdv") and not (on_foot(unit) or is_a(unit, "hq"))


def lose_airmobile_point(rule: WarRule, state: State, side: str) -> None:
    """One that is lost in mid-turn has been used already."""
    state[LOST_POINTS] += ((side, state.moment.turn + (state.moment.phase not in OPENING_PHASES)),)


def sharings(loads: Iterable[Mapping[Any, Number]], room: Callable[[Any], Number]) -> set[Loads]:
    """Every way to put each load in one of the holds that it may use, with none overfull."""
    ways: set[Loads] = {frozenset()}
    for options in loads:
        ways = {
            frozenset((dict(way) | {hold: total}).items())
            for way in ways
            for hold, weight in options.items()
            if (total := dict(way).get(hold, 0) + weight) <= room(hold)
        }
    return ways


class Capacity(WarRule):
    def limit(self, state: State, mode: str, side: str) -> int:
        if mode != AIRMOBILE:
            return LIMITS[mode][side]
        lost = sum(whose == side and turn <= state.moment.turn for whose, turn in state[LOST_POINTS])
        points = max(self.terms.airmobile.get(side, 0) - lost, 0)
        return math.ceil(points / 2) if self.book[Weather].now(state) == "overcast" else points

    def weight(self, state: State, unit: Piece, mode: str) -> Number:
        if mode == AIRMOBILE and is_a(unit, "airmobile") and not self.book[Logistics].is_out(state, unit):
            return 0
        if is_a(unit, "vdv") and mode == PARADROP and (is_a(unit, "hq") or not on_foot(unit)):
            # Two motorised regiments and a headquarters fill the aircraft [3.3.3].
            return 0 if is_a(unit, "hq") else Fraction(LIMITS[PARADROP][NON_ALLIED], 2)
        return (
            2
            if is_a(unit, "vdv") and not on_foot(unit) and mode != SEA_TRANSPORT
            else unit.number("stacking")
        )

    def ways_to_load(self, state: State, side: str, trips: Iterable[Trip]) -> set[Loads]:
        """Airmobile points last a turn, and the other limits a segment."""
        loads = tuple(
            tuple(
                ((mode, "" if mode == AIRMOBILE else trip.phase), weight)
                for mode, weight in trip.weights.items()
            )
            for trip in trips
            if trip.side == side and trip.weights
        )
        return state.remember(
            ("loads", side, loads),
            lambda: sharings(map(dict, loads), lambda hold: self.limit(state, hold[0], side)),
        )

    def used(self, state: State, side: str, trips: Iterable[Trip], mode: str) -> Number:
        """The least that can have gone by one means."""
        hold = mode, "" if mode == AIRMOBILE else state.moment.phase
        return min((dict(way).get(hold, 0) for way in self.ways_to_load(state, side, trips)), default=0)

    def load(
        self, state: State, unit: Piece, trip: Trip, others: list[Trip], words: str, declared: str
    ) -> Finding:
        side = trip.side
        heavy = [t for t in (*others, trip) if list(t.weights) == [PARADROP] and is_heavy_drop(state[t.unit])]
        if trip in heavy[HEAVY_DROPS:]:
            message = (
                f"{words}, makes {len(heavy)} motorised regiments dropped this turn; {HEAVY_DROPS} may be."
            )
            return illegal("transport.over-limit", message, rule="3.3.3")
        totals = {
            mode: self.used(state, side, others, mode) + weight for mode, weight in trip.weights.items()
        }
        if roomy := [mode for mode, total in totals.items() if total <= self.limit(state, mode, side)]:
            message = f"{words}, by {listed((WORDS[mode] for mode in roomy), 'or')}."
            if roomy == [AIRMOBILE] and not trip.weights[AIRMOBILE]:
                message = f"{words}, by helicopters of its own, which need no Airmobile Points."
            if roomy == [PARADROP] and not declared:
                return unchecked(
                    "transport.unknown", f"{message} I saw no paradrop roll.", rule=RULES[PARADROP]
                )
            return legal("transport.legal", message, rule=RULES[roomy[0]])
        mode, total = next(iter(totals.items()))
        load = f"{spell(total)} stacking points by {WORDS[mode]} in this {'turn' if mode == AIRMOBILE else 'segment'}"
        message = f"{words}, makes {load}, and the limit is {self.limit(state, mode, side)}."
        if f"{side}-supply" in state[UNEXPLAINED] and totals.get(
            AIRMOBILE, math.inf
        ) <= self.terms.airmobile.get(side, 0):
            message += (
                " Supply Points that I could not account for may have bought back those that were lost."
            )
            return unchecked("transport.unknown", message, rule="S27.9.3.3")
        if side == ALLIED and self._has_had_letters(state) and list(totals) != [PARADROP]:
            message += " Reinforcements raise it, by a schedule that I lack."
            return unchecked("transport.unknown", message, rule=RULES[mode])
        return illegal(
            "transport.over-limit", message, rule=RULES[mode], reconstructed=unit.counter.reconstructed
        )

    def _has_had_letters(self, state: State) -> bool:
        """Whether any of the US schedule can have come. Three campaigns start with some of it."""
        lettered = (line for line in self.book.scenario.placements if line.note.startswith("Letter"))
        return self.terms.campaign and (state.moment.turn > 1 or any(line.at_start for line in lettered))

    def unload(self, state: State, lift: Lift, trip: Trip, others: list[Trip], words: str) -> Finding | None:
        """A drag does not show the port, so there need only be some way to share the turn's landings among them."""
        landings = (dict.fromkeys(t.ports, t.weights[SEA_TRANSPORT]) for t in (*others, trip) if t.ports)
        if not trip.ports or sharings(landings, lift.capacity):
            return None
        full = f"has no room to land in {listed(map(self.at, trip.ports), 'or')}"
        message = f"{words}, {full}: a port or beachhead takes {PORT_CAPACITY} stacking points a turn, less its damage."
        return illegal("transport.port-full", message, rule="S8.5.7", reconstructed=True)
