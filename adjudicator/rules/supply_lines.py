"""Tracing supply lines from units to their sources."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial

from adjudicator.engine.findings import places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Passage, Rule
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import holds
from adjudicator.rules.going import KEPT_GROUNDS, ChangedGround, Going, barred_steps
from adjudicator.rules.ground import Ground
from adjudicator.rules.modifiers import modified, most_of, radius_of
from adjudicator.rules.scene import Scene
from adjudicator.rules.search import POINT, Network, Spread, as_price, flood
from adjudicator.rules.zoc import Zones
from wargame import rules, select
from wargame.places import Place
from wargame.values import Number

Line = tuple[Place, ...]
KEPT_FLOODS = 8

CAPTURED = Fact[frozenset[Place]](frozenset())
"""Sources that give nothing until their side is back in them."""


class SupplyLines(Rule):
    """Games change its lines."""

    def prepare(self) -> None:
        world = self.game.world
        self.rules = self.game.rules.supply or rules.Supply(sources={})
        self._homes = {
            side: frozenset(select.places(world, where)) for side, where in self.rules.sources.items()
        }
        more = (select.place_set(world, each.places) for each in self.rules.more_sources.values())
        self._any_source = frozenset[Place]().union(*self._homes.values(), *more)
        self._blocked = frozenset(select.places(world, self.rules.blocked))
        self._links: dict[tuple[int, str, Going], _Links] = {}

    def sources(self, state: State, side: str) -> frozenset[Place]:
        """Those that the enemy has captured included."""
        homes = self._homes.get(side, frozenset())
        if not self.rules.more_sources:
            return homes
        return state.remember(("sources", side), lambda: homes.union(*self._more(state, side, True)))

    def doubtful_sources(self, state: State, side: str) -> frozenset[Place]:
        """Those that may or may not serve, because the game's past is not known."""
        return frozenset[Place]().union(*self._more(state, side, None))

    def _more(self, state: State, side: str, truth: bool | None) -> Iterator[frozenset[Place]]:
        scene = Scene(side, as_last_checked=True)
        for each in self.rules.more_sources.values():
            if each.side == side and holds(state, each.when, scene) is truth:
                yield select.place_set(self.game.world, each.places)

    def _own(self, state: State, side: str, selector: str) -> list[Piece]:
        position = state.position
        return (
            [p for p in position.select(selector) if p.on_map and position.side(p) == side]
            if selector
            else []
        )

    def reach_of(self, state: State, side: str) -> Number | None:
        """How long a line may be, in hexes or in movement points."""
        base = self.rules.cost if self.rules.cost is not None else self.rules.length
        return (
            None
            if base is None
            else most_of(modified(state, base, "supply", Scene(side, as_last_checked=True)))
        )

    def lines(self, state: State, units: Iterable[Piece], doubtful: bool = False) -> dict[str, Line | None]:
        """Each unit's line, from its hex to a source."""
        tracers: dict[tuple[str, str], Callable[[Piece], Line | None]] = {}
        found: dict[str, Line | None] = {}
        units = list(units)
        wanted = {unit.place for unit in units if unit.place}
        for unit in units:
            own_class = unit.counter.movement_class if self.rules.cost is not None else ""
            key = state.position.side(unit), self.rules.movement_class or own_class
            if key not in tracers:
                tracers[key] = self._tracer(state, *key, doubtful, wanted)
            found[unit.id] = tracers[key](unit)
        return found

    def _tracer(
        self, state: State, side: str, movement_class: str, doubtful: bool, wanted: set[Place]
    ) -> Callable[[Piece], Line | None]:
        settings, relays = self.rules, self._own(state, side, self.rules.relays)
        roads, overland = self._spread(state, side, movement_class, doubtful, wanted.union(places_of(relays)))

        def direct(piece: Piece) -> Line | None:
            tail = overland.route(piece.place) if piece.place and piece.place in overland else None
            return (roads.route(tail[0])[:-1] + tail)[::-1] if tail else None

        if not settings.relays:
            return direct
        fed = {relay.id: line for relay in relays if (line := direct(relay))}
        reaches: list[tuple[Piece, Spread[Place]]] = []
        waiting, closed = [relay for relay in relays if relay.id in fed], self._ends(state, side, doubtful)[1]
        while waiting:
            relay = waiting.pop(0)
            assert relay.place
            steps = partial(self._links_for(state, side, movement_class).back_from, closed - {relay.place})
            spread = Spread({relay.place: 0}, steps, as_price(radius_of(state, relay, settings.radius)))
            reaches.append((relay, spread))
            for other in relays if settings.chain else ():
                if other.id not in fed and other.place and other.place in spread:
                    fed[other.id] = spread.route(other.place)[::-1] + fed[relay.id][1:]
                    waiting.append(other)

        def trace(unit: Piece) -> Line | None:
            if unit in relays or unit.place is None:
                return fed.get(unit.id)
            # Even where units must go by a relay, one that stands on a source needs none.
            if (line := direct(unit)) and (settings.direct or len(line) == 1):
                return line
            for relay, spread in reaches:
                formation = relay.counter.formation if settings.own_formation else ""
                if unit.place in spread and formation in ("", unit.counter.formation):
                    return spread.route(unit.place)[::-1] + fed[relay.id][1:]
            return None

        return trace

    def without_line(self, state: State, units: Sequence[Piece], doubtful: bool = False) -> list[Piece]:
        settings = self.rules
        if settings.cost is not None or settings.relays or type(self).lines is not SupplyLines.lines:
            lines = self.lines(state, units, doubtful)
            return [unit for unit in units if not lines[unit.id]]
        # Where lines are only counted in hexes, it is far quicker not to draw them.
        reached, side_of = {}, state.position.side
        for side in {side_of(unit) for unit in units}:
            sources, closed = self._ends(state, side, doubtful)
            hexes = {unit.place for unit in units if unit.place and side_of(unit) == side}
            length = None if (reach := self.reach_of(state, side)) is None else int(reach)
            links = self._links_for(state, side, settings.movement_class)
            if settings.roads:
                sources = frozenset(self._roads(state, links, sources, closed).price)
            reached[side] = links.flood(sources, closed, length, frozenset(hexes))
        return [unit for unit in units if unit.place not in reached[side_of(unit)]]

    def would_take(self, state: State, unit: Piece, place: Place) -> bool:
        if self.rules.captured != "until-retaken":
            return False
        side, captured = state.position.side(unit), place in state[CAPTURED]
        if place in self._homes.get(side, ()) or place in self.sources(state, side):
            return captured
        return not captured and any(
            place in self.sources(state, other) for other in self.game.sides if other != side
        )

    def passed(self, state: State, passage: Passage) -> None:
        if self.rules.captured != "until-retaken":
            return
        for place in self._any_source.intersection(passage.places):
            if self.would_take(state, passage.unit, place) and passage.enters({place}):
                state[CAPTURED] ^= {place}

    def _ends(self, state: State, side: str, doubtful: bool) -> tuple[frozenset[Place], frozenset[Place]]:
        """The sources that serve now, and the hexes that no line passes through."""
        zones = self.book[Zones]
        front = zones.front(state, side)
        closed = front.enemies | (zones.binding(front, "supply") if self.rules.zoc_blocks else frozenset())
        sources = self.sources(state, side) | (self.doubtful_sources(state, side) if doubtful else set())
        depots = places_of(self._own(state, side, self.rules.depots))
        return (sources - state[CAPTURED]).union(depots) - front.enemies, closed

    def _spread(
        self, state: State, side: str, movement_class: str, doubtful: bool, wanted: set[Place]
    ) -> tuple[Spread[Place], Spread[Place]]:
        sources, closed = self._ends(state, side, doubtful)
        links, reach = self._links_for(state, side, movement_class), self.reach_of(state, side)
        roads, limit = self._roads(state, links, sources, closed), None if reach is None else as_price(reach)
        return roads, Spread(dict.fromkeys(roads.price, 0), partial(links.back_from, closed), limit, wanted)

    def _roads(
        self, state: State, links: "_Links", sources: frozenset[Place], closed: frozenset[Place]
    ) -> Spread[Place]:
        """The sources, and the hexes that a road joins to one."""
        roads, between = self.rules.roads, state.world.routes_between

        def along_roads(place: Place) -> Iterator[tuple[Place, int]]:
            for other, price in links.back_from(closed, place) if roads else ():
                if (ways := between(other, place)) and any(way.id in roads for way in ways):
                    yield other, price

        return Spread(dict.fromkeys(sorted(sources), 0), along_roads)

    def _links_for(self, state: State, side: str, movement_class: str) -> "_Links":
        going = Going(barred=barred_steps(state, "supply-line", Scene(side, as_last_checked=True)))
        key = id(state.world), movement_class, going
        if key not in self._links:
            if len(self._links) > KEPT_GROUNDS:
                self._links.clear()
            how = state.world, movement_class, self.game.rules.movement.terrain == "sum", False
            ground = ChangedGround(*how, going) if going.barred else Ground(*how)
            self._links[key] = _Links(ground, self._blocked, in_hexes=self.rules.cost is None)
        return self._links[key]


class _Links:
    """The steps that a line may take on one ground, each worked out once."""

    def __init__(self, ground: Ground, by_route_only: frozenset[Place], in_hexes: bool) -> None:
        self._ground, self._by_route_only, self._in_hexes = ground, by_route_only, in_hexes
        self.into = cache(self._into)
        self.entrances = cache(self._entrances)
        self.flood = lru_cache(KEPT_FLOODS)(self._flood)

    def back_from(self, closed: frozenset[Place], place: Place) -> Iterable[tuple[Place, int]]:
        # A unit's own hex never blocks its line, so closed hexes are reached but lead nowhere.
        return () if place in closed else self.into(place)

    def _flood(
        self, sources: frozenset[Place], closed: frozenset[Place], length: int | None, goals: frozenset[Place]
    ) -> set[Place]:
        if length is None:
            return self._network.flood(sources, closed, goals)
        return flood(sources, self.entrances, closed, length, goals)

    @cached_property
    def _network(self) -> Network[Place]:
        return Network(self._ground.world.numbers, self._entrances)

    def _entrances(self, place: Place) -> Collection[Place]:
        ground = self._ground
        if ground.is_even(place):
            is_open = place not in self._by_route_only and ground.step_into(place)
            return ground.world.neighbours(place) if is_open else ()
        return [other for other, _ in self.into(place)]

    def _into(self, place: Place) -> tuple[tuple[Place, int], ...]:
        """The neighbours from which a line can enter a place."""
        toll = self._ground.by_route if place in self._by_route_only else self._ground.toll
        tolls = ((other, toll(other, place)) for other in self._ground.world.neighbours(place))
        return tuple(
            (other, POINT if self._in_hexes else as_price(paid.cost)) for other, paid in tolls if paid
        )
