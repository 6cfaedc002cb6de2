"""Rivers, water and borders along hexsides."""

import math
from collections.abc import Iterator
from itertools import combinations, pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from builder.survey.geography import SettingError, read_degrees
from builder.survey.graphs import cheapest, clumps
from builder.survey.settings import Hexsides
from builder.survey.sheet import Sheet, Side, side
from wargame.grid import Point
from wargame.hexes import Hex

Corner = tuple[Hex, ...]
"""The three hexes that meet there, in order."""

RIVERS = {"river", "major-river", "canal"}
WET = RIVERS | {"water"}
GAP = 3
"""The most hexsides that are added to bring a river's end to the sea, the edge or another river."""


def lay_hexsides(sheet: Sheet, rule: Hexsides) -> None:
    sheet.key.require(rule.terrain, "hexside")
    if rule.between:
        sides = [_listed_side(sheet, text) for text in rule.between]
    elif rule.follow == "lines":
        _lay_rivers(sheet, rule)
        return
    elif rule.follow == "borders":
        sides = [pair for pair in _land_sides(sheet) if len({sheet.plots[hex_].country for hex_ in pair}) > 1]
    elif rule.follow == "water":
        sides = _water_sides(sheet, rule)
    else:
        raise SettingError(f"follow must be lines, water or borders, not '{rule.follow}'.")
    for pair in sides:
        if rule.terrain not in sheet.hexsides.setdefault(pair, []):
            sheet.hexsides[pair].append(rule.terrain)


def lines_of(shapes: list[BaseGeometry]) -> list[shapely.LineString]:
    """Lines joined end to end where they can be, longest first."""
    parts = shapely.get_parts(shapely.get_parts(shapes))
    lines = [part for part in parts if isinstance(part, shapely.LineString) and not part.is_empty]
    merged = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(lines)))
    return sorted(merged, key=lambda line: -round(line.length, 4))


def _listed_side(sheet: Sheet, text: str) -> Side:
    hexes = sheet.listed(text)
    if len(hexes) != 2 or hexes[0].distance(hexes[1]) != 1:
        raise SettingError(f"'{text}' is not two hexes that touch.")
    return side(*hexes)


def _land_sides(sheet: Sheet) -> list[Side]:
    land = [hex_ for hex_ in sheet.plots if sheet.is_land(hex_)]
    return [
        (one, other) for one in land for other in one.neighbours() if one < other and sheet.is_land(other)
    ]


def _water_sides(sheet: Sheet, rule: Hexsides) -> list[Side]:
    """Hexsides that lie wholly in the picked lakes, or with no layer, in the sea."""
    shape = shapely.union_all([shape for _, shape in sheet.shapes(rule, "land")])
    shapely.prepare(shape)
    sides = []
    for pair in _land_sides(sheet):
        edge = shapely.LineString([_position(sheet, corner) for corner in _ends(pair)])
        share = shape.intersection(edge).length / edge.length if shape.intersects(edge) else 0
        if (share if rule.layer else 1 - share) > 0.85:
            sides.append(pair)
    return sides


def _lay_rivers(sheet: Sheet, rule: Hexsides) -> None:
    if rule.course:
        points = read_degrees(rule.course)
        if len(points) < 2:
            raise SettingError("a course needs at least two points, parted by commas.")
        shapes = [sheet.warp.shape(shapely.LineString(points))]
    else:
        shapes = [shape for _, shape in sheet.shapes(rule, "rivers")]
    wet = WET if sheet.key.style(rule.terrain) & RIVERS else sheet.key.style(rule.terrain)
    net: dict[Corner, set[Corner]] = {}
    for pair, terrains in sheet.hexsides.items():
        if any(sheet.key.style(terrain) & wet for terrain in terrains):
            _link(net, *_ends(pair))
    before = {corner: set(others) for corner, others in net.items()}
    ends = []
    for line in lines_of(shapes):
        way = _traced(sheet, net, line)
        ends += [(way[0], line, 0), (way[-1], line, -1)]
        sheet.streams.append(line)
        _add_without_loops(sheet, net, way)
    for corner, line, end in ends:
        tip = shapely.Point(line.coords[end])
        joins = any(other is not line and other.distance(tip) < 0.3 for other in sheet.streams)
        _close_gap(sheet, net, corner, (tip.x, tip.y), joins)
    _trim_spurs(sheet, net, before)
    for clump in clumps(net, net.__getitem__):
        if len(clump) > rule.shortest:
            for one in clump:
                for other in net[one] - before.get(one, set()):
                    if one < other:
                        sheet.hexsides.setdefault(_between(one, other), []).append(rule.terrain)


def _traced(sheet: Sheet, net: dict[Corner, set[Corner]], line: shapely.LineString) -> list[Corner]:
    """The run of hexsides that keeps closest to a line, and clear of other rivers where it can."""

    def steps(corner: Corner) -> Iterator[tuple[Corner, float]]:
        for other in _next_to(corner):
            (x, y), (far_x, far_y) = _position(sheet, corner), _position(sheet, other)
            off = line.distance(shapely.Point((x + far_x) / 2, (y + far_y) / 2))
            if off < 2:
                yield other, 0.1 + off * off + 0.4 * (other in net and corner not in net)

    start, end = (_nearest(sheet, (x, y)) for x, y in (line.coords[0], line.coords[-1]))
    return cheapest(start, end.__eq__, steps)


def _add_without_loops(sheet: Sheet, net: dict[Corner, set[Corner]], way: list[Corner]) -> None:
    """Two rivers that touch twice in a short way would fence a hex in; the later gives way."""
    fresh: list[Corner] = []
    for one, other in pairwise(way):
        if other in net.get(one, ()) or not all(map(sheet.is_land, _between(one, other))):
            fresh = []
            continue
        fresh = [*(fresh or [one]), other]
        if other in net and _flows(net, one, other):
            for pair in pairwise(fresh[:-1]):
                _unlink(net, *pair)
            fresh = []
        else:
            _link(net, one, other)


def _flows(net: dict[Corner, set[Corner]], one: Corner, other: Corner) -> bool:
    return bool(cheapest(one, other.__eq__, lambda at: ((near, 1) for near in net.get(at, ())), 14))


def _close_gap(
    sheet: Sheet, net: dict[Corner, set[Corner]], corner: Corner, point: Point, joins: bool
) -> None:
    """Carry a loose end on to the shore, or if the real river `joins` another, to that."""
    if len(net.get(corner, ())) != 1 or _is_shore(sheet, corner):
        return

    def arrived(at: Corner) -> bool:
        near = math.dist(_position(sheet, at), point) < 0.9
        return near and (_is_shore(sheet, at) or (joins and at in net and not _flows(net, corner, at)))

    def steps(at: Corner) -> list[tuple[Corner, float]]:
        return [(other, 1) for other in _next_to(at) if other not in net or arrived(other)]

    for pair in pairwise(cheapest(corner, arrived, steps, GAP)):
        _link(net, *pair)


def _trim_spurs(sheet: Sheet, net: dict[Corner, set[Corner]], before: dict[Corner, set[Corner]]) -> None:
    """A branch of one hexside is a meander or an island, not a river."""
    for corner in sorted(net):
        if len(net.get(corner, ())) == 1 and corner not in before and not _is_shore(sheet, corner):
            (fork,) = net[corner]
            if len(net[fork]) == 3:
                _unlink(net, corner, fork)


def _is_shore(sheet: Sheet, corner: Corner) -> bool:
    return not all(map(sheet.is_land, corner))


def _link(net: dict[Corner, set[Corner]], one: Corner, other: Corner) -> None:
    net.setdefault(one, set()).add(other)
    net.setdefault(other, set()).add(one)


def _unlink(net: dict[Corner, set[Corner]], one: Corner, other: Corner) -> None:
    for corner, far in ((one, other), (other, one)):
        net[corner].remove(far)
        if not net[corner]:
            del net[corner]


def _corner(*hexes: Hex) -> Corner:
    return tuple(sorted(hexes))


def _ends(pair: Side) -> list[Corner]:
    return [_corner(*pair, third) for third in pair[0].neighbours() if third.distance(pair[1]) == 1]


def _next_to(corner: Corner) -> Iterator[Corner]:
    for one, other in combinations(corner, 2):
        (third,) = set(corner) - {one, other}
        yield _corner(one, other, Hex(one.q + other.q - third.q, one.r + other.r - third.r))


def _between(one: Corner, other: Corner) -> Side:
    return side(*set(one).intersection(other))


def _position(sheet: Sheet, corner: Corner) -> Point:
    xs, ys = zip(*map(sheet.grid.centre, corner), strict=True)
    return sum(xs) / 3, sum(ys) / 3


def _nearest(sheet: Sheet, point: Point) -> Corner:
    hex_ = sheet.grid.hex_under(point)
    around = hex_.neighbours()
    corners = (_corner(hex_, around[index - 1], around[index]) for index in range(6))
    return min(corners, key=lambda corner: round(math.dist(_position(sheet, corner), point), 4))
