"""8.5 to 8.15 and 15.2: where a force can go, and at what cost."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from adjudicator.engine.findings import listed, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.forces import hex_of, is_a, side_of
from adjudicator.games.red_dragon_falling.land import FLOODED, RUINS, Geography, Land, land, named
from adjudicator.rules.search import POINT, Spread
from wargame.places import Place

BY_AIR, BY_SEA, CORRIDOR = "by air", "by sea", "corridor"


class Spot(NamedTuple):
    place: Place
    riding: bool = False
    """On the corridor, with the 1 MF paid."""


class Leg(NamedTuple):
    to: Spot
    cost: int
    how: str = ""
    wet: bool = False


class Mobility(NamedTuple):
    """How a force gets about."""

    flies: bool
    sails: bool
    stays_at_sea: bool
    hugs_coast: bool
    monsoon: bool


@lru_cache(20_000)
def _legs(ground: Land, mobility: Mobility, spot: Spot) -> tuple[Leg, ...]:
    """With no enemy about."""
    here, legs = spot.place, []
    overland = dict(ground.ground.steps(here))
    for there in ground.world.neighbours(here):
        if mobility.hugs_coast and there not in ground.coast and there not in ground.sea:
            continue
        wet = mobility.monsoon and there in ground.wet
        if mobility.flies:
            legs.append(Leg(Spot(there), 1 + wet, BY_AIR, wet))
        if mobility.sails and ground.some_sea(here, there):
            legs.append(Leg(Spot(there), 1, BY_SEA))
        if ground.along_corridor(here, there):
            legs.append(Leg(Spot(there, riding=True), int(not spot.riding), CORRIDOR))
        if there in overland and here not in ground.sea:
            legs.append(Leg(Spot(there), overland[there] // POINT + wet, "", wet))
    return tuple(legs)


def _as_steps(spot: Spot, legs: Iterable[Leg]) -> list[tuple[Spot, int]]:
    steps = [leg[:2] for leg in legs]
    return [(Spot(spot.place), 0), *steps] if spot.riding else steps


@lru_cache(20_000)
def _free_steps(ground: Land, mobility: Mobility, spot: Spot) -> list[tuple[Spot, int]]:
    return _as_steps(spot, _legs(ground, mobility, spot))


class Ways:
    """The map as one kind of force finds it."""

    def __init__(
        self, ground: Land, mobility: Mobility, enemies: frozenset[Place], air_defense: frozenset[Place]
    ) -> None:
        self.land, self.mobility, self.enemies, self.air_defense = ground, mobility, enemies, air_defense
        self._routes: dict[tuple[Place, Place], tuple[Leg, ...] | None] = {}

    def may_stop(self, place: Place) -> bool:
        return place not in self.enemies and (place not in self.land.sea or self.mobility.stays_at_sea)

    def _open(self, spot: Spot) -> Iterator[Leg]:
        blocked = spot.place in self.enemies
        for leg in _legs(self.land, self.mobility, spot):
            there = leg.to.place
            if leg.how == BY_AIR:
                barred = there in self.air_defense
            elif leg.how == BY_SEA:
                barred = there in self.enemies and there in self.land.sea
            else:
                barred = blocked or there in self.enemies
            if not barred:
                yield leg

    def _steps(self, spot: Spot) -> list[tuple[Spot, int]]:
        if spot.place in self.enemies or not self.enemies.isdisjoint(self.land.world.neighbours(spot.place)):
            return _as_steps(spot, self._open(spot))
        return _free_steps(self.land, self.mobility, spot)

    def _route(self, spread: Spread[Spot], end: Place) -> tuple[Leg, ...]:
        return tuple(
            min((leg for leg in self._open(one) if leg.to == other), key=lambda leg: leg.cost)
            for one, other in pairwise(spread.route(Spot(end)))
            if one.place != other.place
        )

    def reach(self, start: Place, allowance: int) -> dict[Place, tuple[Leg, ...]]:
        spread = Spread({Spot(start): 0}, self._steps, allowance)
        ends = (spot.place for spot in spread.price if not spot.riding and spot.place != start)
        found = {end: self._route(spread, end) for end in ends if self.may_stop(end)}
        self._routes.update(((start, end), legs) for end, legs in found.items())
        return found

    def route(self, start: Place, end: Place) -> tuple[Leg, ...] | None:
        """The cheapest, if there is any."""
        if (start, end) not in self._routes and self.may_stop(end):
            spread = Spread({Spot(start): 0}, self._steps, goals=[Spot(end)])
            self._routes[start, end] = self._route(spread, end) if Spot(end) in spread else None
        return self._routes.get((start, end))


_ways = lru_cache(64)(Ways)


def ways(state: State, force: Sequence[Piece], monsoon: bool, ignoring: Collection[str] = ()) -> Ways:
    every = (
        all(is_a(state, kind, unit) for unit in force) for kind in ("parachute", "amphibious", "seaborne")
    )
    flies, sails, stays_at_sea = every
    mobility = Mobility(
        flies, sails, stays_at_sea, any(is_a(state, "seaborne", unit) for unit in force), monsoon
    )
    enemies = [unit for unit in state.position.enemies(side_of(state, force[0])) if unit.id not in ignoring]
    air_defense = [unit for unit in enemies if flies and is_a(state, "air-defense", unit)]
    held = frozenset(filter(None, (hex_of(state, unit) for unit in enemies)))
    return _ways(land(state), mobility, held, frozenset(places_of(air_defense)))


def why_no_shorter(state: State, own: Ways, start: Place, end: Place, allowance: int) -> str:
    """What spoils the way that a player most likely had in mind; empty if nothing does."""
    unspoilt = _ways(state.book[Geography].land(state[RUINS], False), own.mobility, frozenset(), frozenset())
    legs = unspoilt.route(start, end) or ()
    blocked = [leg.to for leg in legs if leg.to.place in own.enemies]
    if state[FLOODED] and any(leg.to.riding for leg in legs):
        return "The corridor is no help, since the flood has made it rough (8.13)."
    if not blocked or cost(legs) > allowance:
        return ""
    way = "corridor (8.11)" if any(spot.riding for spot in blocked) else "shorter way (8.7)"
    return f"The enemy in {listed(named(state, spot.place) for spot in blocked)} blocks the {way}."


def dice_of(*force: Piece) -> int:
    """`d3` is three dice, and a force rolls for its slowest unit."""
    return min(int(str(unit.face.values.get("movement", "d1")).removeprefix("d")) for unit in force)


def cost(legs: Sequence[Leg]) -> int:
    return sum(leg.cost for leg in legs)


def arithmetic(legs: Sequence[Leg]) -> str:
    """`1 for 2112, 2 for 2113 in the monsoon, 1 for the corridor to 2512`."""
    parts: list[str] = []
    for leg in legs:
        if leg.to.riding:
            parts[len(parts) - (not leg.cost) :] = [f"1 for the corridor to {leg.to.place.id}"]
        else:
            words = (f"{leg.cost} for {leg.to.place.id}", leg.how, "in the monsoon" if leg.wet else "")
            parts.append(" ".join(filter(None, words)))
    return ", ".join(parts)
