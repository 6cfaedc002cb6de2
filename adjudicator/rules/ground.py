"""What the ground costs to cross, whoever else is on it."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

from adjudicator.rules.search import as_price
from wargame.places import Place
from wargame.terrain import PROHIBITED, Terrain
from wargame.values import Number, spell
from wargame.world import World, pair

Value = TypeVar("Value")


class Toll(NamedTuple):
    """The cost of one step, and the arithmetic behind it: `2+1 river`."""

    cost: Number
    words: str


class _Remembered(dict[Place, Value]):
    """Quicker to ask than `functools.cache`, and a route search asks at every hex."""

    def __init__(self, work_out: Callable[[Place], Value]) -> None:
        self._work_out = work_out

    def __missing__(self, place: Place) -> Value:
        return self.setdefault(place, self._work_out(place))


class Ground:
    """Terrain costs for one way of moving. Subclass it for weather and the like, and keep each one: it remembers."""

    def __init__(
        self, world: World, movement_class: str = "", summed: bool = False, flat: bool = False
    ) -> None:
        self.world, self.movement_class = world, movement_class
        self.summed = summed
        self.flat = flat
        """Whether every step that is allowed at all costs 1."""
        self._tolls: dict[tuple[tuple[str, ...], tuple[str, ...]], Toll | None] = {}
        self.steps = _Remembered(self._steps).__getitem__
        """From a place: each place that it can go to next, with the price."""
        self.step_into = _Remembered(self._step_into).__getitem__
        """A place and its price, from one that `is_even`. None if it is prohibited."""
        self.exits = _Remembered(lambda start: frozenset(dict(self.steps(start)))).__getitem__
        self._roads: dict[str, Toll | None] = {}

    def cost_of(self, terrain: Terrain) -> Number | str | None:
        return terrain.cost(self.movement_class)

    def toll(self, start: Place, end: Place) -> Toll | None:
        """None if the step is prohibited."""
        road, toll = self.by_route(start, end), self.overland(start, end)
        if road and (toll is None or road.cost <= toll.cost):
            toll = road
        return Toll(1, "1") if toll and self.flat else toll

    def by_route(self, start: Place, end: Place) -> Toll | None:
        ways = self.world.routes_between(start, end)
        if not ways:
            return None
        return min(filter(None, map(self.along, ways)), default=None)

    def along(self, way: Terrain) -> Toll | None:
        if way.id not in self._roads:
            cost = self.cost_of(way)
            priced = None if isinstance(cost, str | None) else Toll(cost, f"{spell(cost)} {way.name.lower()}")
            self._roads[way.id] = priced
        return self._roads[way.id]

    def overland(self, start: Place | None, end: Place) -> Toll | None:
        """Off the roads; with no start, from beyond the map's edge."""
        hexside = self.world.hexsides.get(pair(start, end)) if start else None
        key = self.world.sites[end.id].terrain, hexside.terrain if hexside else ()
        if key not in self._tolls:
            self._tolls[key] = self._overland(*([self.world.terrain[id_] for id_ in ids] for ids in key))
        return self._tolls[key]

    def _overland(self, ground: list[Terrain], hexsides: list[Terrain]) -> Toll | None:
        costs = [self.cost_of(terrain) for terrain in ground]
        if PROHIBITED in costs:
            return None
        numbers = [cost for cost in costs if not isinstance(cost, str | None)] or [1]
        total = sum(numbers) if self.summed else max(numbers)
        words = spell(total)
        for hexside in hexsides:
            extra = self.cost_of(hexside)
            if isinstance(extra, str):
                return None
            if extra:
                total, words = total + extra, f"{words}+{spell(extra)} {hexside.name.lower()}"
        return Toll(total, words)

    def ends(self, start: Place) -> Iterable[Place]:
        return self.world.neighbours(start)

    def is_even(self, place: Place) -> bool:
        """Whether every step to or from it costs just the terrain that is entered, as most do on a large map."""
        return type(self) is Ground and place.id not in self._uneven

    @cached_property
    def _uneven(self) -> set[str]:
        on_routes = (place.id for route in self.world.routes for place in route.places)
        return {*on_routes, *chain.from_iterable(self.world.hexsides)}

    def _step_into(self, end: Place) -> tuple[Place, int] | None:
        toll = self.overland(None, end)
        return (end, as_price(1 if self.flat else toll.cost)) if toll else None

    def _steps(self, start: Place) -> tuple[tuple[Place, int], ...]:
        if self.is_even(start):
            return tuple(filter(None, map(self.step_into, self.ends(start))))
        return tuple(
            [(end, as_price(toll.cost)) for end in self.ends(start) if (toll := self.toll(start, end))]
        )

    def is_reconstructed(self, route: tuple[Place, ...]) -> bool:
        """Whether the cost of a route rests on stand-in data."""
        hexsides = (self.world.hexsides.get(key) for key in map(pair, route, route[1:]))
        return any(hexside and hexside.reconstructed for hexside in hexsides) or any(
            row.reconstructed
            for place in route
            for row in (self.world.site(place), *self.world.terrain_in(place))
        )
