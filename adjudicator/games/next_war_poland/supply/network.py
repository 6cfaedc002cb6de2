"""Lines of communication, on both maps [S13.1, S19.2, 10.1, 11.1, 11.4, 14.3.4.3]."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.naval.beaches import Beaches, beachhead_in
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.formations import commands
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import (
    BEACHHEADS,
    MAIN_ROADS,
    OPERATIONAL_MAP,
    Theatre,
    is_a,
    is_marine,
)
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, harm, site_harm
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.ground import Ground
from adjudicator.rules.search import Spread, as_price
from adjudicator.rules.supply_lines import Line
from adjudicator.rules.zoc import Zones
from wargame.places import Place

DEPOT, URBAN, SHORT = 8, 6, 4
"""Ranges in motorised movement points. The short one is a headquarters', a supply unit's or a beachhead's."""
TO_A_ROAD = 2
"""In hexes."""
HOME_AREAS = {ALLIED: ("germany-area",), NON_ALLIED: ("russia-area", "belarus-area")}
BALTIC_SEAS = ("bornholm-basin", "southern-baltic", "northern-baltic")

RESUPPLIED = Fact[frozenset[str]](frozenset(), "turn")
"""By a roll for emergency supply."""


@lru_cache(maxsize=256)
def _within(
    theatre: Theatre,
    ground: Ground,
    closed: frozenset[Place],
    hostile: frozenset[Place],
    ranges: tuple[tuple[Place, int], ...],
) -> dict[Place, Line]:
    """Kept, as the readings of a log mostly share one front."""

    def into(place: Place) -> Iterator[tuple[Place, int]]:
        for other in () if place in closed else ground.world.neighbours(place):
            toll = (ground.overland if place in hostile else ground.toll)(other, place)
            if toll and not theatre.is_sea(other):
                yield other, as_price(toll.cost)

    spread = Spread({place: as_price(DEPOT - reach) for place, reach in ranges}, into, as_price(DEPOT))
    lines: dict[Place, Line] = {near: (near, source) for source, _ in ranges for near, _ in into(source)}
    return lines | {place: spread.route(place)[::-1] for place in spread.price}


@lru_cache(maxsize=32)
def _joined_to(ground: Ground, held: frozenset[Place], places: tuple[Place, ...]) -> Spread[Place]:
    def onward(place: Place) -> Iterator[tuple[Place, int]]:
        return ((other, 1) for other, _ in (() if place in held else ground.steps(place)))

    return Spread(dict.fromkeys(places, 0), onward)


class Network:
    """One side's ways to the rear, as the table stands."""

    def __init__(self, rule: WarRule, state: State, side: str, motorised: Ground) -> None:
        self.rule, self.state, self.side, self.ground = rule, state, side, motorised
        self.theatre, self.world = rule.theatre, state.world
        self.control = rule.book[Control]
        self.held = rule.book[Zones].front(state, side).held
        self.hostile = self.control.hostile(state, side)
        self.closed = (
            self.held | rule.marked_hexes(state, "nuclear") | (self.hostile & self.theatre.where("urban"))
        )

    def owns(self, place: Place) -> bool:
        return self.control.holder(self.state, place) == self.side

    # Sources.

    def at_home(self, selector: str) -> list[Place]:
        places = sorted(self.theatre.where(selector))
        return [place for place in places if self.theatre.home(place) == self.side and self.owns(place)]

    def edges(self, roads: Collection[str] = ()) -> list[Place]:
        """Friendly edge hexes that one of these roads, or any road, leaves by."""
        ends = [place for place, area in self.theatre.beyond.items() if self.owns(area)]
        ends += sorted(self.theatre.where("south-edge")) if self.side == ALLIED else []
        return [p for p in ends if any(not roads or road in roads for road in self.theatre.roads(p))]

    def ports(self) -> list[Place]:
        """Those with a friendly Inshore Box and an open sea lane [11.1.1]."""
        ports = (place for place in sorted(self.theatre.where("port hex")) if self.owns(place))
        ports = (place for place in ports if site_harm(self.state, place, "port") < DESTROYED)
        return [p for p in ports if p not in self.held and self._is_served(self.theatre[self._coast(p)])]

    def _coast(self, port: Place) -> str:
        if port.board != OPERATIONAL_MAP:
            return port.board.removesuffix("-map")
        if self.theatre.lies_in(port, "lithuania"):
            return "zemaitija"
        return "kaliningrad-area" if self.theatre.lies_in(port, "kaliningrad") else "poland-area"

    def _is_served(self, area: Place) -> bool:
        boxes = (box for box in self.world.neighbours(area) if box.kind == "box" and self.owns(box))
        return any(sea in self._sea_lanes for box in boxes for sea in self.world.neighbours(box))

    @cached_property
    def _sea_lanes(self) -> Spread[Place]:
        def onward(place: Place) -> Iterator[tuple[Place, int]]:
            for sea in filter(self.theatre.is_sea, self.world.neighbours(place)):
                if sea.kind == "area" and self.control.holder(self.state, sea) != enemy_of(self.side):
                    yield sea, 1

        return Spread({self.theatre[HOME_AREAS[self.side][0]]: 0}, onward)

    # Lines on the hex map. Each is spread outward from its sources; a unit's own hex never blocks it.

    def within(self, ranges: Mapping[Place, int]) -> dict[Place, Line]:
        """The hexes within range of a source, and next to one whatever that costs."""
        return _within(self.theatre, self.ground, self.closed, self.hostile, tuple(ranges.items()))

    def by_road(self, sources: Iterable[Place], roads: Collection[str] = ()) -> Spread[Place]:
        def along(place: Place) -> Iterator[tuple[Place, int]]:
            for other in (
                () if place in self.closed or place in self.hostile else self.world.neighbours(place)
            ):
                if any(not roads or way.id in roads for way in self.world.routes_between(place, other)):
                    yield other, 1

        return Spread(dict.fromkeys(sources, 0), along)

    def standard(self, places: Iterable[Place]) -> dict[Place, Line]:
        """Two hexes to a road, and along roads to a source."""
        sources = [*self.at_home("urban, city, port hex"), *self.edges(MAIN_ROADS), *self.beachheads()]
        roads = self.by_road(sources)
        ends = {place for place in roads.price if place not in self.closed and place not in self.hostile}

        def overland(place: Place) -> Iterator[tuple[Place, int]]:
            # A road next door serves whatever lies between.
            for other in self.world.neighbours(place):
                if other in ends or (other not in self.closed and self.ground.toll(place, other)):
                    yield other, 1

        lines: dict[Place, Line] = {}
        for place in places:
            near = Spread({place: 0}, overland, TO_A_ROAD)
            if road := next((other for other in near.price if other in ends), None):
                lines[place] = near.route(road)[:-1] + roads.route(road)[::-1]
        return lines

    def beachheads(self) -> list[Place]:
        marked = sorted(self.rule.marked_hexes(self.state, BEACHHEADS[self.side]))
        standing = (place for place in marked if beachhead_in(self.state, place, self.side))
        return [place for place in standing if self.rule.book[Beaches].feeds(self.state, place, self.side)]

    def ranges(self, without: Collection[Place] = ()) -> dict[Place, int]:
        """The Advanced Game's sources. Urban hexes in `without` do not count as such."""
        cities = [place for place in self.at_home("urban") if place not in without]
        return {
            **dict.fromkeys((*self.beachheads(), *self._places_of("depot")), SHORT),
            **dict.fromkeys((*cities, *self.edges(MAIN_ROADS), *self.ports()), URBAN),
            **dict.fromkeys(self._places_of("depot", most_harm=1), DEPOT),
        }

    def _places_of(self, kind: str, most_harm: int = 2) -> list[Place]:
        units = (unit for unit in self.state.position.units(self.side) if harm(self.state, unit) <= most_harm)
        return [unit.place for unit in units if is_a(unit, kind) and unit.place and unit.place.hex]

    def _relayed(self, direct: dict[Place, Line], selector: str) -> dict[Place, Line]:
        """With the lines that those supply units extend."""
        position = self.state.position
        units = (u for u in position.select(selector) if position.side(u) == self.side)
        relays = {unit.place: SHORT for unit in units if unit.place and unit.place in direct}
        return {place: line[:-1] + direct[line[-1]] for place, line in self.within(relays).items()} | direct

    def advanced(self, ranges: Mapping[Place, int]) -> dict[str, Line]:
        """Each supplied unit's line: straight to a source, or by way of one supply unit and its headquarters."""
        position = self.state.position
        direct = self.within(ranges)
        reached, for_marines = (self._relayed(direct, kind) for kind in ("msu !usmc", "msu usmc"))
        airheads = self.within(
            dict.fromkeys(sorted(self.rule.marked_hexes(self.state, "airborne-supply")), SHORT)
        )
        units = {
            unit.id: (unit, unit.place) for unit in position.units(self.side) if unit.place and unit.place.hex
        }
        lines: dict[str, Line] = {}
        for id_, (unit, place) in units.items():
            by_air = airheads.get(place) if is_a(unit, "airborne", "air-assault") else None
            dropped = (
                (place,)
                if id_ in self.state[RESUPPLIED] or position.is_marked(unit, "emergency-supply")
                else None
            )
            by_sea = for_marines.get(place) if is_marine(unit) else None
            if line := reached.get(place) or by_sea or by_air or dropped:
                lines[id_] = line
        posts = [units[id_] for id_ in lines if is_a(units[id_][0], "hq")]
        for hq, post in posts:
            near = self.within({post: SHORT})
            for id_, (unit, place) in units.items():
                if id_ not in lines and place in near and commands(hq, unit):
                    lines[id_] = near[place][:-1] + lines[hq.id]
                    # One that draws on its superior feeds its own units in turn.
                    posts += [(unit, place)] if is_a(unit, "hq") else []
        return lines

    def joined_to(self, places: Iterable[Place]) -> Spread[Place]:
        """By land, however far."""
        return _joined_to(self.ground, self.held, tuple(places))

    def not_isolated(self) -> Spread[Place]:
        refuges = (*self._places_of("msu"), *self._places_of("supreme"))
        return self.joined_to((*self.ranges(), *self.edges(), *refuges))

    # Lines on the Strategic Display.

    def areas(self, loosely: bool = False) -> Spread[Place]:
        """The Land Areas in supply [11.4]; or, loosely, those that are not isolated [10.1.2]."""
        theatre, foe = self.theatre, enemy_of(self.side)
        sources = [theatre[id_] for id_ in HOME_AREAS[self.side]]
        if self.side == ALLIED:
            sources += self.at_home("flagged") + self._through_poland()
        depots = (unit.place for unit in self.state.position.units(self.side) if is_a(unit, "depot"))
        sources += [place for place in depots if place and not place.hex]
        harbours = [p for p in sorted(theatre.where("port area")) if self.owns(p) and self._is_served(p)]

        def passes(place: Place) -> bool:
            if theatre.is_sea(place):
                return self.owns(place) or (loosely and not self.control.holder(self.state, place))
            empty = loosely and not self.rule.stack(self.state, place, foe)
            return (
                place in sources or self.owns(place) or self.control.is_contested(self.state, place) or empty
            )

        def onward(place: Place) -> Iterator[tuple[Place, int]]:
            return ((other, 1) for other in (self.world.neighbours(place) if passes(place) else ()))

        return Spread(dict.fromkeys((*sources, *harbours), 0), onward)

    def _through_poland(self) -> list[Place]:
        """The areas whose map edge has a line to a Polish city."""
        if self.rule.terms.areas_only:
            return [self.theatre["poland-area"]]
        joined = self.joined_to(self.at_home("poland urban"))
        areas = {area for place, area in self.theatre.beyond.items() if place in joined}
        return sorted(area for area in areas if self.theatre.lies_in(area, "lithuania"))

    def reaches_germany(self) -> bool:
        """Whether Non-Allied units there are in supply [11.4.2.1]."""
        edge = self.theatre.where("west-edge")
        by_land = any(place in edge and self.theatre.roads(place) for place in self._places_of("depot"))
        return by_land or all(self.owns(self.theatre[sea]) for sea in BALTIC_SEAS)
