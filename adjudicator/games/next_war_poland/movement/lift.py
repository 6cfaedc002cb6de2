"""Whether a unit can get somewhere by air or by sea [S8.5.2 to S8.5.8, 3.3, 5.5, 6.2, 6.7]."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.naval.beaches import STANDING, beachhead_in
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.theatre import (
    AIRFIELDS,
    HIGH_GROUND,
    ISLAND_MAPS,
    OPERATIONAL_MAP,
    hexes_apart,
    is_a,
    on_foot,
)
from adjudicator.games.next_war_poland.strikes.damage import harm, site_harm
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.mover import Mover, Start
from adjudicator.rules.zoc import Front
from wargame.places import Place

PARADROP, AIRMOBILE, AIR_TRANSPORT, SEA_TRANSPORT = MODES = (
    "paradrop",
    "airmobile",
    "air-transport",
    "sea-transport",
)
HELICOPTER_RANGE, BETWEEN_MAPS = 24, 7
"""In hexes."""
PORT_CAPACITY = 2


def can_use(unit: Piece, mode: str) -> bool:
    if mode == PARADROP:
        return is_a(unit, "paratroops")
    if mode == AIRMOBILE:
        return unit.counter.movement_class == "light" or is_a(unit, "vdv")
    return mode == SEA_TRANSPORT or on_foot(unit) or is_a(unit, "vdv")


class Lift:
    """One side's airfields, ports and landing grounds at one instant. Each question's answer is why not."""

    def __init__(self, rule: WarRule, state: State, side: str, front: Front) -> None:
        self.state, self.side, self.front = state, side, front
        self.theatre, self.world = rule.theatre, state.world
        self.campaign, self.control = rule.campaign, rule.book[Control]
        self._fetch = cache(self._from_base)
        self._has_runway = cache(partial(self.serves, facilities=AIRFIELDS))
        self._ashore: dict[tuple[str, bool], set[Place]] = {}

    def can_start(self, mode: str, start: Place) -> bool:
        return (
            self.serves(start, {"port"})
            if mode == SEA_TRANSPORT
            else mode == AIRMOBILE or self._has_runway(start)
        )

    def candidates(self, mode: str, mover: Mover, start: Place) -> frozenset[Place]:
        """Every place with no `objection`, and some more."""
        if mode in (PARADROP, AIRMOBILE):
            return self.theatre.where("hex !sea, area")
        facilities = AIRFIELDS if mode == AIR_TRANSPORT else {"port"}
        served = self.theatre.where(", ".join(("area", *sorted(facilities))))
        return served.union(self.state[STANDING], self._inland(facilities, mover, start))

    def objection(self, mode: str, mover: Mover, start: Place, end: Place) -> str:
        if not can_use(mover.unit, mode):
            return "it is not that kind of unit"
        if mode in (AIR_TRANSPORT, SEA_TRANSPORT):
            return self._scheduled(AIRFIELDS if mode == AIR_TRANSPORT else {"port"}, mover, start, end)
        fly = self.drop if mode == PARADROP else self.by_helicopter
        reasons = [fly(start, place) for place in self._landings(end)]
        return reasons[0] if all(reasons) else ""

    def _landings(self, end: Place) -> Iterator[Place]:
        """A unit that lands clear of the enemy may go on into a neighbouring hex that needs clearing."""
        yield end
        if self.control.must_clear(self.state, self.side, end) and end not in self.front.enemies:
            yield from (place for place in self.world.neighbours(end) if place not in self.front.zoc)

    def is_beachhead(self, place: Place) -> bool:
        """One serves from the segment after it is set up."""
        return place in self.state[STANDING] and bool(beachhead_in(self.state, place, self.side))

    def capacity(self, port: Place) -> int:
        """In stacking points a turn."""
        beachhead = beachhead_in(self.state, port, self.side)
        return PORT_CAPACITY - (
            harm(self.state, beachhead[0]) if beachhead else site_harm(self.state, port, "port")
        )

    def serves(self, place: Place, facilities: set[str]) -> bool:
        """Whether it is a friendly airfield or port, clear of enemy zones. Every Land Area has an airbase."""
        if "port" in facilities and self.is_beachhead(place):
            return place not in self.front.enemies
        has = self.theatre.has(place, facilities) or (
            "airbase" in facilities and self.theatre.is_land_area(place)
        )
        site = "port" if "port" in facilities else "airfield"
        return (
            has
            and (self.theatre.is_rear(place) or site_harm(self.state, place, site) < 2)
            and self.control.holder(self.state, place) == self.side
            and not (place in self.front.zoc or place in self.front.enemies)
        )

    def _scheduled(self, facilities: set[str], mover: Mover, start: Place, end: Place) -> str:
        kind = "port" if "port" in facilities else "airfield"
        if not self.serves(start, facilities):
            return f"it did not start at a friendly {kind} clear of enemy zones"
        by_beach = any(self.is_beachhead(p) and not self.theatre.has(p, {"port"}) for p in (start, end))
        if kind == "port" and by_beach and not (on_foot(mover.unit) or is_a(mover.unit, "marine")):
            return "only marines and units on foot use a beachhead"
        if self.serves(end, facilities) or (
            end.id == "saaremaa" and kind == "port" and self.control.is_contested(self.state, end)
        ):
            return ""
        where = "port on the same sea" if kind == "port" else kind
        is_near = end in self._inland(facilities, mover, start)
        return "" if is_near else f"no friendly {where} is within half a move of there"

    def _inland(self, facilities: set[str], mover: Mover, start: Place) -> set[Place]:
        """Where it can march to after landing. Only a voyage within one sea leaves time for that [S8.5.7.1]."""
        by_sea = "port" in facilities
        if (key := (mover.unit.id, by_sea)) not in self._ashore:
            landings, seas = self._serving(facilities), set(self.theatre.seas(start))
            landings = [p for p in landings if not by_sea or seas.intersection(self.theatre.seas(p))]
            self._ashore[key] = self._walks(mover, landings)
        return self._ashore[key]

    def _serving(self, facilities: set[str]) -> list[Place]:
        places = sorted(self.theatre.where(", ".join(facilities)))
        return [place for place in places if place.hex and self.serves(place, facilities)]

    def _walks(self, mover: Mover, landings: list[Place]) -> set[Place]:
        """Where half a move takes it."""
        halved = replace(mover, allowance=math.ceil(Fraction(mover.allowance, 2)))
        return set(halved.reach([Start(place, walked_in=True) for place in landings]))

    def ports_for(self, mover: Mover, end: Place) -> list[Place]:
        """Those by which a unit can have come to a place. A Holding Box's has no limit, and is not listed."""
        if not end.hex or self.is_beachhead(end):
            return [] if self.theatre.is_rear(end) else [end]
        return [port for port in self._serving({"port"}) if end in self._walks(mover, [port])]

    def _ground(self, end: Place) -> str:
        if self.theatre.is_sea(end) or end in self.front.enemies:
            return "that is sea, or the enemy holds it"
        barred = self.campaign.barred(self.side, end)
        return barred[0] if barred else ""

    def drop(self, start: Place, end: Place) -> str:
        # Only editions of the series rules later than Poland's ask for an airbase.
        if not self._has_runway(start):
            return "it did not start at a friendly airfield clear of enemy zones"
        abroad = self.theatre.home(end) != self.side and self.control.installations(self.state, end)
        if end.hex and (abroad or self.theatre.has(end, {"urban", "city", *HIGH_GROUND})):
            return "paratroops cannot land in that terrain"
        return self._ground(end)

    def landing(self, end: Place) -> str:
        """For helicopters."""
        if self.control.must_clear(self.state, self.side, end):
            return "helicopters cannot land in a built-up hex that the enemy controls"
        if self.theatre.has(end, HIGH_GROUND) and not self.theatre.roads(end):
            return "helicopters cannot land in highland without a road"
        return self._ground(end)

    def by_helicopter(self, start: Place, end: Place) -> str:
        hexes = self.flight(start, end)
        if hexes is None:
            return "helicopters cross only one Land Area or sea on the way"
        if start.board == OPERATIONAL_MAP:
            hexes += self._fetch(start)
        if hexes > HELICOPTER_RANGE:
            return f"that is {hexes} hexes from a friendly airfield by way of the unit, and they fly {HELICOPTER_RANGE}"
        return self.landing(end)

    def _from_base(self, start: Place) -> int:
        bases = self.theatre.where("airbase, airfield").union(self.theatre.beyond.values())
        flights = (self.flight(b, start) for b in bases if self.control.holder(self.state, b) == self.side)
        return min((hexes for hexes in flights if hexes is not None), default=HELICOPTER_RANGE)

    def flight(self, start: Place, end: Place) -> int | None:
        """How many hexes a helicopter flies; none between Land Areas. None if it cannot get there."""
        if (hexes := hexes_apart(start, end)) is not None:
            return hexes
        start, end = (self.theatre[ISLAND_MAPS.get(place.board, place.id)] for place in (start, end))
        if not (start.hex or end.hex):
            return 0 if self._is_a_hop(start, end) else None
        hex_, area = (start, end) if start.hex else (end, start)
        if area.kind == "box" and self.theatre.is_sea(area):
            return None
        if edge := self.theatre.edge_of(area):
            return BETWEEN_MAPS + min(hexes_apart(hex_, place) or 0 for place in edge)
        # Over the Southern Baltic, from near the north edge [6.7.1].
        coast = min(
            hexes_apart(hex_, place) or 0 for place in self.theatre.where(f"{OPERATIONAL_MAP} edge:north")
        )
        over_sea = area in self.world.neighbours(self.theatre["southern-baltic"])
        return 0 if over_sea and coast <= BETWEEN_MAPS else None

    def _is_a_hop(self, start: Place, end: Place) -> bool:
        near = self.world.neighbours(start)
        # The Poland Land Area is crossed hex by hex, where the hex map is in play [6.7.1].
        ways = (p for p in near if p.id != "poland-area" or self.campaign.terms.areas_only)
        return start == end or end in near or any(end in self.world.neighbours(between) for between in ways)
