"""The map as the war has left it: bombs (13.5), the flood (8.13) and the monsoon (15.0) all change it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from adjudicator.rules.ground import Ground
from wargame import select
from wargame.game import Game
from wargame.places import Place

BANKS = ("north", "south")


class Land:
    def __init__(self, game: Game) -> None:
        self.world = world = game.world
        self.sea = self._find("sea")
        self.coast = self._find("coast")
        self.taiwan = self._find("taiwan")
        self.river = frozenset(
            place for route in world.routes if route.terrain == "corridor" for place in route.places
        )
        self.downriver = self._find("downriver city")
        self.dam = select.places(world, "dam")[0]
        self.ruins: set[Place] = set()
        """Hexes that an atomic attack has hit."""
        self.flooded = False
        self.monsoon = False
        """Whether it is blowing this turn."""
        self.cities = select.places(world, "city")
        self.ground = Ground(world)
        self._wet = self._find("south") - self.river

    def _find(self, selector: str) -> frozenset[Place]:
        return frozenset(select.places(self.world, selector))

    def bomb(self, place: Place) -> None:
        self.ruins.add(place)
        self._redraw()

    def flood(self) -> None:
        self.flooded = True
        self._redraw()

    def _redraw(self) -> None:
        gone = self.ruins | ({self.dam, *self.downriver} if self.flooded else set())
        sites = dict(self.world.sites)
        for place in (gone | (self.river if self.flooded else set())) - self.sea:
            site = sites[place.id]
            sites[place.id] = replace(site, terrain=("rough", *(() if place in gone else site.terrain[1:])))
        routes = tuple(way for way in self.world.routes if not (self.flooded and way.terrain == "corridor"))
        self.world = replace(self.world, sites=sites, routes=routes)
        self.ground = Ground(self.world)
        self.cities = tuple(city for city in self.cities if city not in gone)

    def bank(self, place: Place) -> str:
        return next((bank for bank in BANKS if bank in self.world.site(place).regions), "")

    def in_monsoon(self, place: Place) -> bool:
        return self.monsoon and place in self._wet

    @contextmanager
    def other_weather(self) -> Iterator[str]:
        """Suppose for a moment that the monsoon is not as it seems. Gives the supposition in words."""
        self.monsoon = not self.monsoon
        try:
            yield "in the monsoon" if self.monsoon else "with no monsoon"
        finally:
            self.monsoon = not self.monsoon

    def along_corridor(self, one: Place, other: Place) -> bool:
        return one in self.river and bool(self.world.routes_between(one, other))

    def all_sea(self, one: Place, other: Place) -> bool:
        """Whether the hexside between two neighbours has no land in it."""
        water = any(kind.id == "all-sea" for kind in self.world.terrain_between(one, other))
        return water or one in self.sea or other in self.sea

    def some_sea(self, one: Place, other: Place) -> bool:
        """Whether the hexside between two neighbours is all sea, or ends at the shore."""
        if self.all_sea(one, other):
            return True
        if one not in self.coast or other not in self.coast:
            return False
        ends = set(self.world.neighbours(one)) & set(self.world.neighbours(other))
        return any(self.all_sea(one, end) and self.all_sea(other, end) for end in ends)

    def name(self, place: Place | None) -> str:
        """`Beijing (2405)`, `2219`, `Turn 3`."""
        if place is None:
            return "no place on the table"
        name = self.world.site(place).name
        return f"{name} ({place.id})" if name and place.hex else self.world.title(place)
