"""Villages, farms and landmarks, seen from above and set along the roads that pass them."""

import cmath
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from builder.art.colour import darker, mix
from builder.art.map import paths
from builder.art.map.paths import Array, chance
from builder.art.svg import ROUND, Markup, circle, group, joined, moved, path, rect, stroke
from builder.art.themes import Style, Theme
from wargame.grid import Point

Line = NDArray[np.complexfloating[Any, Any]]
"""Points as complex numbers, which turn by multiplying."""

_VERGE = 5.0
"""From the middle of a road to the nearest wall."""
_PARISH = 30
"""The least reach of a village with a church."""
_LARGER = 1.2
"""A landmark is drawn larger than a house."""
_CHURCH = "M-10-3.6H0V-8H6V-3.6H9A3.6 3.6 0 0 1 9 3.6H6V8H0V3.6H-10Z"


class House(NamedTuple):
    at: complex
    heading: complex
    """Along its ridge."""
    length: float
    depth: float

    def corners(self, side: float = -1) -> list[complex]:
        """Of the whole roof, or with a `side` of 0 of its half to the south-east."""
        along = self.heading * self.length / 2
        across = self.heading * 1j * self.depth / 2
        across *= 1 if across.real + across.imag > 0 else -1
        return [self.at + a * along + b * across for a, b in ((-1, side), (1, side), (1, 1), (-1, 1))]

    def meets(self, other: "House") -> bool:
        apart = (other.at - self.at) / self.heading
        turn = other.heading / self.heading
        length = abs(turn.real) * other.length + abs(turn.imag) * other.depth
        depth = abs(turn.imag) * other.length + abs(turn.real) * other.depth
        return 2 * abs(apart.real) < self.length + length + 2 and 2 * abs(apart.imag) < self.depth + depth + 2


class Built(NamedTuple):
    grounds: Markup
    """Gardens and lanes, which go under the roads."""
    walls: Markup
    centre: Point
    reach: float


def built(style: Style, theme: Theme, centre: Point, roads: Sequence[Array]) -> Built:
    """`roads` are the stretches of them that are near."""
    here = complex(*centre)
    ways = [paths.spaced(road, 2) @ (1, 1j) for road in roads]
    if style.shape == "houses":
        return _village(style, theme, here, ways)
    draw, reach = _LANDMARKS[style.shape]
    reach = round(reach * _LARGER)
    spot, heading = _roadside(here, ways, reach * 0.72 + _VERGE)
    larger = (
        f"matrix({_LARGER} 0 0 {_LARGER} {spot.real * (1 - _LARGER):.1f} {spot.imag * (1 - _LARGER):.1f})"
    )
    grounds, walls = (group(part, transform=larger) for part in draw(style, theme, spot, heading))
    return Built(grounds, walls, (spot.real, spot.imag), reach)


def _village(style: Style, theme: Theme, centre: complex, ways: list[Line]) -> Built:
    reach, seed = style.width, (centre.real, centre.imag)
    lanes = list(_lanes(centre, ways, reach))
    paved = np.concatenate([*ways, *lanes])
    houses: list[House] = []

    def fits(house: House) -> bool:
        near = (other for other in houses if abs(other.at - house.at) < 26)
        if any(house.meets(other) and other.meets(house) for other in near):
            return False
        off = (paved - house.at) / house.heading
        clear = _VERGE - 1.5
        return not (
            (abs(off.real) < house.length / 2 + clear) & (abs(off.imag) < house.depth / 2 + clear)
        ).any()

    def frontages(back: float, length: float = 0, depth: float = 0) -> list[House]:
        found = []
        for way in (way.tolist() for way in (*ways, *lanes)):
            for before, at, after in zip(way[::2], way[1::2], way[2::2], strict=False):
                heading = (after - before) / (abs(after - before) or 1) or 1
                for side in (1, -1):
                    luck = math.sin(at.real * 12.9898 + at.imag * 78.233 + side + back)
                    long, deep = length or 11.5 + 3 * luck, depth or 7.6 + 0.8 * math.sin(99 * luck)
                    spot = at + heading * 1j * side * (back + deep / 2 + abs(luck))
                    if abs(spot - centre) < (reach - 1.5 if back == _VERGE else reach * 0.9):
                        found.append(House(spot, heading, long, deep))
        return sorted(found, key=lambda house: abs(house.at - centre))

    church = next(filter(fits, frontages(_VERGE, 23, 16)), None) if reach >= _PARISH else None
    houses += [church] if church else []
    for back in (_VERGE, _VERGE + 12) if reach >= _PARISH else (_VERGE,):
        for house in frontages(back):
            if fits(house):
                houses.append(house)
    turns = np.linspace(0, 2 * np.pi, 13)
    radii = np.array([reach + 8 + 5 * chance(*seed, step % 12) for step in range(13)])
    ring = centre + radii * np.exp(1j * turns)
    gardens = path(paths.loops([_points(ring)]), style.edge) if style.edge else ()
    road = theme.styles["road"]
    streets = "".join(paths.polyline(_points(lane[[0, -1]])) for lane in lanes)
    gardens += path(
        streets,
        **ROUND,
        **stroke(mix(style.ink or style.fill, theme.sheet.halo, 0.5), road.width * 0.7 + 1.2),
    )
    gardens += path(streets, **ROUND, **stroke(theme.sheet.halo, road.width * 0.7))
    spots = [
        centre + cmath.rect(reach * (0.75 + 0.25 * chance(*seed, n, 1)), n * 2.4)
        for n in range(int(reach / 1.6))
    ]
    trees = [
        spot
        for spot in spots
        if abs(paved - spot).min() > 7 and all(abs(each.at - spot) > 10.5 for each in houses)
    ]
    walls = _roofs(houses[bool(church) :], style)
    if church:
        walls += _at(_church(style), church.at, church.heading)
    return Built(gardens + _trees(trees, theme), walls, seed, reach + 1)


def _lanes(centre: complex, ways: list[Line], reach: float) -> Iterator[Line]:
    """Streets of its own, in the widest gaps between the roads that leave it."""
    ends = (end - centre for way in ways for end in (way[0], way[-1]))
    bearings = [cmath.phase(end) for end in ends if abs(end) > 20]
    while len(bearings) < (3 if reach < _PARISH else 4):
        bearings.sort()
        gaps = [
            ((b - a) % math.tau or math.tau, a)
            for a, b in zip(bearings, bearings[1:] + bearings[:1], strict=True)
        ]
        gap, start = max(gaps, default=(0, 3 * chance(centre.real, centre.imag)))
        bearings.append(math.remainder(start + gap * (0.5 + 0.06 * chance(centre.real, len(gaps))), math.tau))
        yield centre + np.arange(0, reach, 2) * cmath.rect(1, bearings[-1])


def _roadside(centre: complex, ways: list[Line], clear: float) -> tuple[complex, complex]:
    """The spot nearest the centre that is so far from every road, and the heading of the nearest one."""
    if not ways:
        return centre, cmath.rect(1, 0.5 * chance(centre.real, centre.imag))
    paved = np.concatenate(ways)
    headings = np.concatenate([np.gradient(way) for way in ways])
    spots = [
        centre + cmath.rect(far, math.pi - turn * math.pi / 8)
        for far in range(0, 33, 2)
        for turn in range(16)
    ]
    spot = max(spots, key=lambda spot: min(float(abs(paved - spot).min()), clear))
    heading = complex(headings[abs(paved - spot).argmin()])
    return spot, heading / abs(heading) if heading else 1


def _farm(style: Style, theme: Theme, at: complex, heading: complex) -> tuple[Markup, Markup]:
    """Buildings round a yard, inside a wall."""
    ink = style.ink or style.fill
    yard = rect(-22, -17, 44, 34, theme.sheet.halo) + rect(6, 0, 16, 17, style.edge or theme.sheet.halo)
    wall = path("M-4 17H-22V-17H22V17H3", stroke_linejoin="round", **stroke(ink, 1.9))
    plan = ((-4 - 12.5j, 1, 34, 9), (-17.5 + 4.5j, 1j, 23, 9), (17.5 - 9j, 1j, 15, 8))
    houses = [House(at + spot * heading, heading * turn, length, depth) for spot, turn, length, depth in plan]
    trees = _trees([at + spot * heading for spot in (11 + 5j, 17 + 11j, 10 + 12j)], theme, 0.8)
    return _at(yard, at, heading), _at(wall, at, heading) + trees + _roofs(houses, style)


def _parish(style: Style, theme: Theme, at: complex, heading: complex) -> tuple[Markup, Markup]:
    """A church in its yard."""
    yard = rect(
        -20, -15, 42, 30, style.edge or theme.sheet.halo, rx=3, **stroke(style.ink or style.fill, 0.9)
    )
    return _at(yard, at, heading), _at(moved(_church(style), 0, 0, 1.35), at, heading)


def _windmill(style: Style, theme: Theme, at: complex, _heading: complex) -> tuple[Markup, Markup]:
    """Upright, as old maps draw it."""
    ink = stroke(style.ink or style.fill, 1.1)
    tower = path("M-7 17L-4.5-4Q0-12 4.5-4L7 17Z", style.fill, **ink) + path(
        "M-1.8 17v-5h3.6v5z", style.ink or style.fill
    )
    sail = path("M0 0V-19H5.5V-5H0M0-14.3H5.5M0-9.6H5.5", theme.sheet.halo, **ink)
    sails = joined(group(sail, transform=f"translate(0 -4) rotate({turn})") for turn in (38, 128, 218, 308))
    return (), moved(path("M-13 17H13", **ink) + tower + sails, at.real, at.imag)


def _redoubt(style: Style, theme: Theme, at: complex, heading: complex) -> tuple[Markup, Markup]:
    """An earthwork with five bastions."""
    bastion = ((15, -0.36), (19.5, -0.4), (27, 0), (19.5, 0.4), (15, 0.36))
    trace = np.array(
        [cmath.rect(far, turn + side * math.tau / 5) for side in range(5) for far, turn in bastion]
    )
    ink = stroke(style.ink or style.fill, 1.2)
    rampart, court = (paths.polygons([_points(trace * size)]) for size in (1, 0.66))
    return (), _at(
        path(rampart, style.fill, **ink) + path(court, style.light or theme.sheet.halo, **ink), at, heading
    )


_LANDMARKS = {
    "farm": (_farm, 25),
    "church": (_parish, 22),
    "windmill": (_windmill, 20),
    "redoubt": (_redoubt, 27),
}


def _church(style: Style) -> Markup:
    cross = path("M-8 0H10M3-6V6", **stroke("#ffffff", 1.1))
    return path(_CHURCH, darker(style.ink or style.fill, 0.1), **stroke(style.ink or style.fill, 0.9)) + cross


def _roofs(houses: list[House], style: Style) -> Markup:
    whole, shaded = (
        paths.polygons(_points(np.array(house.corners(side))) for house in houses) for side in (-1, 0)
    )
    ink = style.ink or style.fill
    markup = path(whole, ink, fill_opacity=0.3, transform="translate(1.4 1.6)") if style.light else ()
    markup += path(whole, style.light or style.fill) + path(shaded, style.fill)
    return markup + path(whole, stroke_linejoin="round", **stroke(ink, 0.9))


def _trees(spots: list[complex], theme: Theme, size: float = 1) -> Markup:
    fruit = theme.styles.get("orchard", theme.styles["clear"])
    edge = stroke(fruit.ink or fruit.fill, 0.8)
    return joined(circle(spot.real, spot.imag, 3.3 * size, fruit.fill, **edge) for spot in spots)


def _at(markup: Markup, at: complex, heading: complex) -> Markup:
    return group(
        markup,
        transform=f"translate({at.real:.1f} {at.imag:.1f}) rotate({math.degrees(cmath.phase(heading)):.1f})",
    )


def _points(line: Line) -> Array:
    return np.stack((line.real, line.imag), axis=1)
