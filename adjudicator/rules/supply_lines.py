"""Tracing supply lines from units to their sources."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from adjudicator.referee.chapter import Chapter
from adjudicator.referee.referee import Referee
from adjudicator.rules.ground import Ground
from adjudicator.rules.search import POINT, Spread, fine, flood
from adjudicator.rules.zoc import Zones
from adjudicator.table.position import Piece
from wargame import rules, select
from wargame.places import Place

Line = tuple[Place, ...]


class SupplyLines(Chapter):
    """The part of `Supply` that reads the map. Rulesets change its sources, or its lines."""

    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        self.rules = self.game.rules.supply or rules.Supply(sources={})
        self.captured: set[Place] = set()
        self._reentered: set[Place] = set()
        """Captured sources that their side is back in, by moves that are not yet ruled on."""
        self._homes = {
            side: frozenset(select.places(self.world, where)) for side, where in self.rules.sources.items()
        }
        self._blocked = frozenset(select.places(self.world, self.rules.blocked))
        self._grounds: dict[str, Ground] = {}
        self._links: dict[tuple[str, Place], tuple[tuple[Place, int], ...]] = {}
        self._entrances = cache(
            lambda place: frozenset(other for other, _ in self._into(place, self.rules.movement_class))
        )

    def sources(self, side: str) -> frozenset[Place]:
        """Those that the enemy has captured included."""
        return self._homes.get(side, frozenset())

    def doubtful_sources(self, side: str) -> frozenset[Place]:
        """Those that may or may not serve, because the game's past is not known."""
        return frozenset()

    def lines(self, units: Iterable[Piece], doubtful: bool = False) -> dict[str, Line | None]:
        """Each unit's line, from its hex to a source, as the table stands."""
        spreads: dict[tuple[str, str], tuple[Spread[Place], Spread[Place]]] = {}
        found: dict[str, Line | None] = {}
        units = list(units)
        wanted = {unit.place for unit in units if unit.place}
        for unit in units:
            own_class = unit.counter.movement_class if self.rules.cost is not None else ""
            key = self.position.side(unit), self.rules.movement_class or own_class
            if key not in spreads:
                spreads[key] = self._spread(*key, doubtful, wanted)
            roads, overland = spreads[key]
            tail = overland.route(unit.place) if unit.place and unit.place in overland else None
            found[unit.id] = (roads.route(tail[0])[:-1] + tail)[::-1] if tail else None
        return found

    def without_line(self, units: Sequence[Piece], doubtful: bool = False) -> list[Piece]:
        if self.rules.cost is not None or self.rules.roads or type(self).lines is not SupplyLines.lines:
            lines = self.lines(units, doubtful)
            return [unit for unit in units if not lines[unit.id]]
        # Where lines are only counted in hexes, it is far quicker not to draw them.
        reached = {}
        for side in {self.position.side(unit) for unit in units}:
            sources, closed = self._ends(side, doubtful)
            hexes = {unit.place for unit in units if unit.place and self.position.side(unit) == side}
            reached[side] = flood(sources, self._entrances, closed, self.rules.length, hexes)
        return [unit for unit in units if unit.place not in reached[self.position.side(unit)]]

    def _ends(self, side: str, doubtful: bool) -> tuple[frozenset[Place], frozenset[Place]]:
        """The sources that serve now, and the hexes that no line passes through."""
        zones = self.referee.chapter(Zones)
        front = zones.front(side)
        closed = front.enemies | (zones.binding(front, "supply") if self.rules.zoc_blocks else frozenset())
        sources = self.sources(side) | (self.doubtful_sources(side) if doubtful else set())
        return sources - (self.captured - self._reentered) - front.enemies, closed

    def _spread(
        self, side: str, movement_class: str, doubtful: bool, wanted: set[Place]
    ) -> tuple[Spread[Place], Spread[Place]]:
        settings, (sources, closed) = self.rules, self._ends(side, doubtful)

        def back_from(place: Place) -> Iterable[tuple[Place, int]]:
            # A unit's own hex never blocks its line, so closed hexes are reached but lead nowhere.
            return () if place in closed else self._into(place, movement_class)

        def along_roads(place: Place) -> Iterator[tuple[Place, int]]:
            for other, price in back_from(place) if settings.roads else ():
                if any(way.id in settings.roads for way in self.world.routes_between(other, place)):
                    yield other, price

        roads = Spread(dict.fromkeys(sorted(sources), 0), along_roads)
        reach = settings.cost if settings.cost is not None else settings.length
        return roads, Spread(
            dict.fromkeys(roads.price, 0), back_from, None if reach is None else fine(reach), wanted
        )

    def _into(self, place: Place, movement_class: str) -> tuple[tuple[Place, int], ...]:
        """The neighbours from which a line can enter a place."""
        if (movement_class, place) not in self._links:
            if movement_class not in self._grounds:
                summed = self.game.rules.movement.terrain == "sum"
                self._grounds[movement_class] = Ground(self.world, movement_class, summed)
            ground = self._grounds[movement_class]
            toll = ground.by_route if place in self._blocked else ground.toll
            tolls = ((other, toll(other, place)) for other in self.world.neighbours(place))
            self._links[movement_class, place] = tuple(
                (other, POINT if self.rules.cost is None else fine(paid.cost))
                for other, paid in tolls
                if paid
            )
        return self._links[movement_class, place]
