"""Roads and railways from hex to hex, without breaks."""

import math
from collections.abc import Iterator
from itertools import combinations, pairwise

import shapely

from builder.survey.geography import SettingError
from builder.survey.graphs import cheapest, runs
from builder.survey.hexsides import WET, lines_of
from builder.survey.settings import Routes
from builder.survey.sheet import Sheet, Side, side
from wargame.hexes import Hex

NOT_ROADS = {"railway", "corridor"}


def lay_routes(sheet: Sheet, rule: Routes) -> None:
    sheet.key.require(rule.terrain, "route")
    builder = _Builder(sheet, rule)
    for stops in rule.through:
        builder.build_through([stop.strip() for stop in stops.split(",")])
    if rule.join:
        builder.join(sheet.chosen(rule.join))
    if not (rule.through or rule.join):
        if not rule.layer:
            raise SettingError("a route needs `through`, `join` or a `layer` to trace.")
        for line in lines_of(builder.lines):
            builder.trace(line)


def build_bridges(sheet: Sheet) -> None:
    """Where the game has bridges, one stands wherever a route crosses water."""
    bridge = sheet.key.styled("hexside", "bridge")
    for _, _, way in sheet.routes if bridge else ():
        for pair in map(side, way, way[1:]):
            terrains = sheet.hexsides.get(pair, [])
            wet = any(sheet.key.style(one) & WET for one in terrains)
            if wet and bridge not in terrains:
                terrains.append(bridge)


class _Builder:
    def __init__(self, sheet: Sheet, rule: Routes) -> None:
        self.sheet, self.rule = sheet, rule
        self.lines = [shape for _, shape in sheet.shapes(rule)]
        self.tree = shapely.STRtree(self.lines)
        self.open = set(filter(sheet.is_land, sheet.chosen(rule.within)))
        self.costs: dict[Side, float] = {}
        # Roads of all grades are one network, and the first laid on a stretch keeps it.
        family = sheet.key.style(rule.terrain) & NOT_ROADS
        ways = [way for terrain, _, way in sheet.routes if sheet.key.style(terrain) & NOT_ROADS == family]
        self.built = {side(*pair) for way in ways for pair in pairwise(way)}

    def build_through(self, stops: list[str]) -> None:
        hexes = [self.sheet.spot(stop) for stop in stops]
        if len(hexes) < 2:
            raise SettingError(f"'{stops[0]}' is one stop; a route needs two or more, parted by commas.")
        way = hexes[:1]
        for index, goal in enumerate(hexes[1:]):
            leg = self._way(way[-1], goal, {*way, *hexes} - {goal})
            if not leg:
                raise SettingError(f"there is no way by land from {stops[index]} to {stops[index + 1]}.")
            way += leg[1:]
        self._build(way)

    def join(self, towns: list[Hex]) -> None:
        """Link near towns first, and farther ones only where the network makes a long way round."""
        centres = {town: self.sheet.grid.centre(town) for town in towns}
        pairs = sorted((round(math.dist(centres[a], centres[b]), 4), a, b) for a, b in combinations(towns, 2))
        for length, one, other in pairs:
            middle = (centres[one][0] + centres[other][0]) / 2, (centres[one][1] + centres[other][1]) / 2
            if any(math.dist(middle, centre) < length / 2 - 0.01 for centre in centres.values()):
                continue
            limit = self.rule.detour * one.distance(other) + 1
            if not cheapest(one, other.__eq__, self._built_steps, limit):
                way = self._way(one, other, set())
                if len(way) <= limit + 2 or not cheapest(one, other.__eq__, self._built_steps):
                    self._build(way)

    def trace(self, line: shapely.LineString) -> None:
        """Follow a line hex by hex, stepping round a bay but not over a sea."""
        way: list[Hex] = []
        for x, y in shapely.segmentize(line, 0.1).coords:
            hex_ = self.sheet.grid.hex_under((x, y))
            if hex_ not in self.open:
                continue
            if hex_ in way:
                del way[way.index(hex_) + 1 :]
            elif not way or way[-1].distance(hex_) == 1:
                while len(way) > 1 and way[-2].distance(hex_) == 1:
                    way.pop()
                way.append(hex_)
            elif 0 < len(leg := self._way(way[-1], hex_, set(way))) <= 5:
                way += leg[1:]
            else:
                self._build(way, tidy=True)
                way = [hex_]
        self._build(way, tidy=True)

    def _build(self, way: list[Hex], tidy: bool = False) -> None:
        def is_new(one: Hex, other: Hex) -> bool:
            # A traced line that would be a triangle's third side adds nothing that can be played.
            if side(one, other) in self.built or (tidy and cheapest(one, other.__eq__, self._built_steps, 2)):
                return False
            self.built.add(side(one, other))
            return True

        self.sheet.routes += [(self.rule.terrain, self.rule.name, run) for run in runs(way, is_new)]

    def _built_steps(self, hex_: Hex) -> list[tuple[Hex, float]]:
        return [(other, 1) for other in hex_.neighbours() if side(hex_, other) in self.built]

    def _way(self, start: Hex, goal: Hex, barred: set[Hex]) -> list[Hex]:
        def steps(hex_: Hex) -> Iterator[tuple[Hex, float]]:
            for other in hex_.neighbours():
                if other not in barred and (other in self.open or other == goal):
                    pair = side(hex_, other)
                    yield other, 0.9 if pair in self.built else self._cost(pair)

        return cheapest(start, goal.__eq__, steps)

    def _cost(self, pair: Side) -> float:
        """Least along the real road, and more for each river to be bridged."""
        if pair not in self.costs:
            cost = 1.2
            if self.lines:
                (x, y), (far_x, far_y) = map(self.sheet.grid.centre, pair)
                middle = shapely.Point((x + far_x) / 2, (y + far_y) / 2)
                cost += 1.5 * min(self.lines[self.tree.nearest(middle)].distance(middle), 1)
            for terrain in self.sheet.hexsides.get(pair, ()):
                cost += 20 if "water" in self.sheet.key.style(terrain) else 0.4
            self.costs[pair] = cost
        return self.costs[pair]
