"""How one unit can move over the ground, on both maps [S8.2, S8.4, S8.5.1, 6.2, 6.7, 14.3.4.2]."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

from adjudicator.games.next_war_poland.setting.theatre import Theatre, on_foot
from adjudicator.rules.ground import Toll
from adjudicator.rules.mover import Mover, Start, Way, Ways
from adjudicator.rules.search import Spread, as_price
from wargame.places import Place
from wargame.values import spell

NUCLEAR_COST = 4
GERMANY = "germany-area"
Places = frozenset[Place]


class _Searches(NamedTuple):
    """What has been worked out for one way of marching."""

    steps: dict[tuple[Place, bool], tuple[tuple[Place, int], ...]]
    ways: dict[Hashable, Way | None]


@lru_cache(maxsize=512)
def _searches_of(*key: Hashable) -> _Searches:
    return _Searches({}, {})


@dataclass(frozen=True, kw_only=True)
class March(Mover):
    theatre: Theatre
    closed: Places = frozenset()
    """Places that its side may not enter."""
    hostile: Places = frozenset()
    """Built-up hexes that its side has yet to clear."""
    crowded: Places = frozenset()
    """Overstacked hexes, where roads are no use."""
    nuked: Places = frozenset()
    gassed: Places = frozenset()
    interdicted: Mapping[Place, int] = field(default_factory=dict)
    """What each costs on top of its terrain. Its roads are no use."""
    crawls: bool = False
    """Whether it moves only one hex."""
    slips: Places = frozenset()
    """Enemy zones that light infantry ignores while it keeps off the roads."""
    enemy_ground: Places = frozenset()
    """Edge hexes and islands that cannot be walked into from a Land Area."""
    from_area: bool = False
    """Whether it set out from a Land Area, and so may not cross the map to another [6.7.3]."""
    clearing: bool = False
    """Whether it starts under a Clearing marker."""
    goal: Place | None = None
    """The one zone that light infantry may enter by road, since it must then stop."""

    def without_zoc(self) -> Self:
        return replace(self, zoc=frozenset(), dear_zoc=frozenset(), slips=frozenset())

    def _ending_in(self, goal: Place) -> Self:
        """A hostile hex, or a zone that light infantry ignores, costs more to a unit that goes on through it."""
        if goal in self.hostile or goal in self.slips:
            return replace(self, hostile=self.hostile - {goal}, goal=goal)
        return self

    @cached_property
    def _searches(self) -> _Searches:
        """The readings of a log, and units of a kind, mostly face the same map."""
        return _searches_of(
            (self.ground, self.allowance, on_foot(self.unit), self.crawls, self.clearing, self.goal),
            (self.enemies, self.zoc, self.dear_zoc, self.closed, self.hostile, self.crowded, self.nuked),
            (self.gassed, frozenset(self.interdicted.items()), self.slips, self.enemy_ground, self.from_area),
        )

    def way(self, starts: Sequence[Start], goal: Place, limit: int | None = None) -> Way | None:
        known, key = self._searches.ways, (tuple(starts), goal, limit)
        if key not in known:
            known[key] = Mover.way(self._ending_in(goal), starts, goal, limit)
        return known[key]

    def reach(self, starts: Sequence[Start]) -> Ways:
        limit = as_price(self.allowance)
        spread = self.spread(starts, limit=limit)
        ways = Ways(spread)
        for place, step in self.single_steps(starts).items():
            if place not in ways:
                ways[place] = step
        for place in sorted((self.hostile | self.slips) - self._barred):
            near = [other for other in self.ground.world.neighbours(place) if other in ways]
            if any(place in self.hostile or self.ground.by_route(other, place) for other in near):
                way = min(self._last_steps(spread, starts, place), key=lambda way: way.price, default=None)
                if way and way.price <= min(limit, spread.price.get(place, limit)):
                    ways[place] = way
        return ways

    def _last_steps(self, spread: Spread[Place], starts: Sequence[Start], goal: Place) -> Iterator[Way]:
        """Into a place that costs less to end in than to go through."""
        march = self._ending_in(goal)
        fresh = {start.place for start in starts if not start.walked_in}
        halted = {start.place for start in starts if start.stops}
        for other in self._exits(goal):
            if other in spread and other not in halted and march._may_leave(other, other in fresh):
                toll = march.toll(other, goal, other in fresh) if goal in self._exits(other) else None
                if toll:
                    yield Way((*spread.route(other), goal), spread.price[other] + as_price(toll.cost))

    def _may_leave(self, place: Place, first: bool) -> bool:
        return first or not (place in self.zoc or not place.hex or self._halts(place))

    def steps(self, place: Place, first: bool) -> Iterable[tuple[Place, int]]:
        eventful = self._eventful
        is_plain = place.hex and place not in eventful and not (self.crawls or (self.clearing and first))
        if is_plain and eventful.isdisjoint(self.ground.exits(place)):
            # Most steps cost what the ground costs, and the ground remembers those.
            return self.ground.steps(place)
        known = self._searches.steps
        if (place, first) not in known:
            known[place, first] = tuple(self._steps(place, first, bool(is_plain)))
        return known[place, first]

    def _steps(self, place: Place, first: bool, is_plain: bool) -> Iterator[tuple[Place, int]]:
        if not self._may_leave(place, first):
            return
        if is_plain:
            steps = self.ground.steps(place)
            yield from (step for step in steps if step[0] not in self._eventful)
            ends = [end for end, _ in steps if end in self._eventful]
        else:
            ends = self._exits(place)
        for end in ends:
            if end not in self._barred and (toll := self.toll(place, end, first)):
                yield end, as_price(toll.cost)

    @cached_property
    def _barred(self) -> Places:
        return self.enemies | self.closed

    @cached_property
    def _eventful(self) -> Places:
        return self._barred.union(
            self.zoc,
            self.slips,
            self.hostile,
            self.crowded,
            self.nuked,
            self.gassed,
            self.interdicted,
            self.theatre.beyond,
        )

    def _halts(self, place: Place) -> bool:
        return place in self.hostile and self.theatre.has(place, {"urban"})

    def _exits(self, place: Place) -> list[Place]:
        near = self.ground.world.neighbours(place)
        if place.hex:
            return [*near, *filter(None, [self.theatre.beyond.get(place)])]
        if not self.theatre.is_land_area(place):
            return []
        return [*filter(self.theatre.is_land_area, near), *self.theatre.edge_of(place)]

    def toll(self, start: Place, end: Place, first: bool) -> Toll | None:
        toll = self._between_hexes(start, end) if start.hex and end.hex else self._off_the_grid(start, end)
        if toll is None or (self.clearing and first and end in self.zoc):
            return None
        takes_all = (
            (self.clearing and first)
            or self.crawls
            or (start in self.zoc and end in self.zoc)
            or (end in self.nuked and on_foot(self.unit))
            or not (start.hex or end.hex)
            or GERMANY in (start.id, end.id)
        )
        if takes_all:
            return Toll(max(self.allowance, 1), "its whole move")
        cost, words = toll
        if zones := self.extra(start, end):
            cost, words = cost + zones, f"{words}+{spell(zones)} zone of control"
        # A unit that passes through pays once.
        if craters := self.interdicted.get(end, 0) + first * self.interdicted.get(start, 0):
            cost, words = cost + craters, f"{words}+{craters} interdiction"
        if gas := (start in self.gassed) + (end in self.gassed):
            cost, words = cost + gas, f"{words}+{gas} chemical weapons"
        if end in self.nuked:
            cost, words = cost + NUCLEAR_COST, f"{words}+{NUCLEAR_COST} nuclear"
        return Toll(cost, words)

    def _between_hexes(self, start: Place, end: Place) -> Toll | None:
        bypassing = end in self.hostile and not self._halts(end)
        if bypassing or start in self.crowded or end in self.crowded or end in self.interdicted:
            return self.ground.overland(start, end)
        if start not in self.slips and end not in self.slips:
            return self.ground.toll(start, end)
        return min(filter(None, (self.ground.overland(start, end), self._heeding(start, end))), default=None)

    def _heeding(self, start: Place, end: Place) -> Toll | None:
        """On a road, light infantry heeds a zone like any other unit [S8.2.4]."""
        road = self.ground.by_route(start, end)
        if road is None or (end in self.slips and end != self.goal):
            return None
        if all(place in self.slips or place in self.zoc for place in (start, end)):
            return Toll(max(self.allowance, 1), "its whole move")
        return Toll(road.cost + 1, f"{road.words}+1 zone of control")

    def _off_the_grid(self, start: Place, end: Place) -> Toll | None:
        if self.from_area if start.hex else end in self.enemy_ground:
            return None
        return self.ground.overland(None, end) if end.hex else Toll(1, "1")

    def arithmetic(self, route: Sequence[Place]) -> str:
        march, title = self._ending_in(route[-1]), self.ground.world.title
        tolls = (
            (end, march.toll(start, end, index == 0)) for index, (start, end) in enumerate(pairwise(route))
        )
        return ", ".join(f"{toll.words if toll else 'prohibited'} into {title(end)}" for end, toll in tolls)
