"""8.5 to 8.15 and 15.2: where a force can go, and at what cost."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from adjudicator.games.red_dragon_falling.state import enemy
from adjudicator.games.red_dragon_falling.war import War
from adjudicator.rules.search import POINT, Spread
from adjudicator.table.position import Piece
from wargame.places import Place


class Spot(NamedTuple):
    place: Place
    riding: bool = False
    """On the corridor, with the 1 MF paid."""


class Leg(NamedTuple):
    to: Spot
    cost: int
    how: str = ""


class Force:
    """Units that move together from one hex."""

    def __init__(self, war: War, units: Sequence[Piece], *, ignoring: Collection[str] = ()) -> None:
        self.war, self.land, self.units = war, war.land, units
        self.side = war.side(units[0])
        self.flies = all(war.is_a("parachute", unit) for unit in units)
        self.sails = all(war.is_a("amphibious", unit) for unit in units)
        self.stays_at_sea = all(war.is_a("seaborne", unit) for unit in units)
        self.hugs_coast = any(war.is_a("seaborne", unit) for unit in units)
        enemies = [unit for unit in war.truth.units(enemy(self.side)) if unit.id not in ignoring]
        self.enemies = {unit.place for unit in enemies}
        self.flak = {unit.place for unit in enemies if war.is_a("air-defense", unit)}

    @property
    def dice(self) -> int:
        return min(dice_of(unit) for unit in self.units)

    def may_stop(self, place: Place) -> bool:
        return place not in self.enemies and (place not in self.land.sea or self.stays_at_sea)

    def legs(self, spot: Spot) -> Iterator[Leg]:
        land, here = self.land, spot.place
        overland = dict(land.ground.steps(here))
        for there in land.world.neighbours(here):
            if self.hugs_coast and there not in land.coast and there not in land.sea:
                continue
            monsoon = land.in_monsoon(there)
            if self.flies and there not in self.flak:
                yield Leg(Spot(there), 1 + monsoon, "by air" + " in the monsoon" * monsoon)
            if (
                self.sails
                and land.some_sea(here, there)
                and not (there in self.enemies and there in land.sea)
            ):
                yield Leg(Spot(there), 1, "by sea")
            if here in self.enemies or there in self.enemies or here in land.sea:
                continue
            if land.along_corridor(here, there):
                yield Leg(Spot(there, riding=True), int(not spot.riding), "corridor")
            if there in overland:
                yield Leg(Spot(there), overland[there] // POINT + monsoon, "in the monsoon" * monsoon)

    def _steps(self, spot: Spot) -> Iterator[tuple[Spot, int]]:
        if spot.riding:
            yield Spot(spot.place), 0
        yield from ((leg.to, leg.cost) for leg in self.legs(spot))

    def spread(self, start: Place, allowance: int) -> Spread[Spot]:
        return Spread({Spot(start): 0}, self._steps, allowance)

    def reach(self, start: Place, allowance: int) -> dict[Place, int]:
        prices = self.spread(start, allowance).price
        return {
            spot.place: cost for spot, cost in prices.items() if not spot.riding and self.may_stop(spot.place)
        }

    def route(self, start: Place, end: Place) -> list[Leg] | None:
        """The cheapest way, if there is any."""
        spread = Spread({Spot(start): 0}, self._steps, goals=[Spot(end)])
        if Spot(end) not in spread:
            return None
        return [
            min((leg for leg in self.legs(one) if leg.to == other), key=lambda leg: leg.cost)
            for one, other in pairwise(spread.route(Spot(end)))
            if one.place != other.place
        ]


def dice_of(unit: Piece) -> int:
    """`d3` is three dice."""
    return int(str(unit.face.values.get("movement", "d1")).removeprefix("d"))


def cost(legs: Sequence[Leg]) -> int:
    return sum(leg.cost for leg in legs)


def arithmetic(legs: Sequence[Leg]) -> str:
    """`2112 1, 2113 1, corridor to 2512 1`."""
    parts: list[str] = []
    for leg in legs:
        if leg.to.riding:
            parts[len(parts) - (not leg.cost) :] = [f"corridor to {leg.to.place.id} 1"]
        else:
            parts.append(f"{leg.to.place.id} {leg.cost} {leg.how}".rstrip())
    return ", ".join(parts)
