"""Lines that follow hexsides: the grid, the map's edge, rivers, borders and ridges."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from builder.art.drawing import path, stroke
from builder.art.lettering import number
from builder.art.map import paths
from builder.art.map.paths import HEX, Array
from builder.art.map.plan import Plan
from builder.art.themes import Style, Theme
from wargame.grid import RADIUS
from wargame.hexes import DIRECTIONS, Hex
from wargame.places import Place

Corner = tuple[int, int]
"""The sum of the three hexes that meet there."""
Side = tuple[Corner, Corner]

_CORNERS = [
    (a[0] + b[0], a[1] + b[1]) for a, b in zip(DIRECTIONS[-1:] + DIRECTIONS, DIRECTIONS, strict=False)
]
_TOWARDS = {step: index for index, step in enumerate(DIRECTIONS)}
_SAMPLES = 8
JOINED = 'stroke-linejoin="round"'


class Course(NamedTuple):
    """A river from one source, fork or mouth to the next."""

    points: Array
    widths: Array
    """At each point, as a share of its style's width."""


def side(hex_: Hex, index: int) -> Side:
    (a, b), (c, d) = _CORNERS[index], _CORNERS[(index + 1) % 6]
    q, r = 3 * hex_.q, 3 * hex_.r
    return (q + a, r + b), (q + c, r + d)


def sides(pairs: Iterable[tuple[Place, Place]]) -> list[Side]:
    steps = ((a.hex, (b.hex.q - a.hex.q, b.hex.r - a.hex.r)) for a, b in pairs if a.hex and b.hex)
    return [side(hex_, _TOWARDS[step]) for hex_, step in steps if step in _TOWARDS]


def points(plan: Plan, corners: list[Corner]) -> Array:
    zero, along_q, along_r = (np.array(plan.centre(Hex(*step))) for step in ((0, 0), (1, 0), (0, 1)))
    return np.asarray(np.array(corners) @ np.array([along_q - zero, along_r - zero]) / 3 + zero)


def lines(plan: Plan, found: Iterable[Side]) -> list[Array]:
    return [points(plan, chain) for chain in paths.chains(found)]


def rim(plan: Plan, hexes: Iterable[Hex]) -> list[Array]:
    """The rings round a set of hexes."""
    inside = dict.fromkeys(hexes)
    return lines(
        plan,
        (
            side(hex_, index)
            for hex_ in inside
            for index, (q, r) in enumerate(DIRECTIONS)
            if (hex_.q + q, hex_.r + r) not in inside
        ),
    )


def grid(plan: Plan, ink: str, opacity: float, *, whole: bool = False) -> str:
    """Each hexside once. A river stands in for the hexsides that it runs along."""
    wet = {
        frozenset((one.hex, other.hex))
        for style, pairs in plan.hexsides.items()
        if style.shape in ("river", "canal") and not whole
        for one, other in pairs
    }
    corners = plan.corners.tolist()
    steps = [f"l{number(x)} {number(y)}" for x, y in np.roll(plan.corners, -1, axis=0) - plan.corners]
    parts = []
    for hex_, place in plan.hexes.items():
        x, y = plan.centres[place]
        data, drawing = "", False
        for index, (q, r) in enumerate(DIRECTIONS):
            other = (hex_.q + q, hex_.r + r)
            wanted = frozenset((hex_, other)) not in wet if index < 3 else other not in plan.hexes
            if wanted:
                data += "" if drawing else f"M{x + corners[index][0]:.1f} {y + corners[index][1]:.1f}"
                data += steps[index]
            drawing = wanted
        parts.append(data)
    runs = "".join(f'<path d="{"".join(parts[at : at + 100])}"/>' for at in range(0, len(parts), 100))
    return f'<g fill="none" {stroke(ink, 1.2)} stroke-opacity="{opacity}">{runs}</g>'


def courses(plan: Plan) -> dict[Style, list[Course]]:
    flowing = {
        s: sides(pairs) for s, pairs in plan.hexsides.items() if s.shape in ("river", "canal", "strait")
    }
    meeting = Counter(corner for found in flowing.values() for ends in found for corner in ends)
    return {
        style: [_course(plan, style, chain, meeting) for chain in paths.chains(found)]
        for style, found in flowing.items()
    }


def _course(plan: Plan, style: Style, chain: list[Corner], meeting: Counter[Corner]) -> Course:
    line = points(plan, chain)
    sources = []
    for end, before in ((0, 1), (-1, -2)):
        onward = (line[end] - line[before]) / (RADIUS * HEX)
        ahead = plan.hex_under(*(line[end] + onward * HEX / 2))
        mouth = ahead is None or ahead in plan.wet
        sources.append(not mouth and meeting[chain[end]] == 1)
        if mouth and meeting[chain[end]] == 1:
            beyond = line[end] + onward * RADIUS * HEX * (1.3 if ahead is None else 0.7)
            line = np.vstack((beyond, line) if end == 0 else (line, beyond))
    if style.shape == "canal":
        return Course(line, np.ones(len(line)))
    line = winding(line, style.width)
    # A monster map is drawn too small to show the corners.
    line = paths.rounded(line, int(plan.zoom >= 1))
    run = paths.distances(line)
    widths = 1 + 0.1 * np.sin(line[:, 0] / 23) * np.cos(line[:, 1] / 19)
    for source, far in zip(sources, (run, run[-1] - run), strict=True):
        if source:
            widths *= np.minimum(1, 0.4 + far / 90)
    return Course(line, widths)


def winding(corners: Array, width: float) -> Array:
    """A line that meanders, yet passes through the middle of each hexside and ends on its corners."""
    count = len(corners) - 1
    along = np.arange(count * _SAMPLES + 1) / _SAMPLES
    line = np.stack([np.interp(along, np.arange(count + 1), axis) for axis in corners.T], axis=1)
    for _ in range(3):
        line[1:-1] = (line[:-2] + 2 * line[1:-1] + line[2:]) / 4
    middles = ((corners[1:] + corners[:-1]) / 2).tolist()
    sway, ripple = (
        np.interp(along, np.arange(count) + 0.5, [paths.chance(x, y, seed) for x, y in middles])
        for seed in (1, 2)
    )
    swing = (np.sin(2 * np.pi * along) * sway * 8 + np.sin(4 * np.pi * along) * ripple * 3.5) * min(
        1, 7 / width
    )
    return np.asarray(line + paths.normals(line) * swing[:, None])


def rivers(found: dict[Style, list[Course]]) -> str:
    """All the banks and then all the water, so that rivers run into one another."""
    markup = ""
    for edges in (True, False):
        for style, each in found.items():
            if style.shape == "strait" or (edges and not style.edge):
                continue
            ink, more = (style.edge, 2.2) if edges else (style.fill, 0)
            for course in each:
                if style.shape == "canal":
                    markup += line(course.points, ink, style.width + 1.6 * more)
                else:
                    markup += path(paths.polyline(banks(course, style.width, more), closed=True), ink)
    return markup


def banks(course: Course, width: float, more: float = 0) -> Array:
    """Down one bank and up the other."""
    middle = course.points
    reach = paths.normals(middle) * (course.widths[:, None] * width + more) / 2
    mouth, source = middle[-1] + reach[-1][::-1] * (-1, 1), middle[0] + reach[0][::-1] * (1, -1)
    return np.vstack((middle + reach, mouth, (middle - reach)[::-1], source))


def line(through: Array, ink: str, width: float, more: str = "") -> str:
    return path(paths.polyline(through), "none", f"{stroke(ink, width)} {JOINED} {more}".rstrip())


def dashes(style: Style) -> str:
    return f'stroke-dasharray="{" ".join(map(number, style.dash))}"' if style.dash else ""


def ridge(through: Array, style: Style) -> str:
    crest = paths.spaced(paths.rounded(through, 2, 0.15), 7)
    reach = paths.normals(crest) * style.width * (1.6 + 0.7 * (np.arange(len(crest)) % 2))[:, None]
    ticks = "".join(paths.polyline((a, b)) for a, b in zip(crest - reach, crest + reach, strict=True))
    return path(ticks, "none", stroke(style.fill, 1.6)) + line(crest, style.fill, style.width)


def sample(through: Array, style: Style, theme: Theme) -> str:
    """Any hexside style along any line."""
    if style.shape == "border":
        return ribbon(through, style) + dashed(through, style)
    if style.shape == "ridge":
        return ridge(through, style)
    if style.shape == "strait":
        sea = theme.styles["sea"]
        return line(through, sea.edge or sea.fill, style.width + 3) + line(
            through, sea.light or sea.fill, style.width
        )
    return rivers({style: [Course(through, np.ones(len(through)))]})


def ribbon(through: Array, style: Style) -> str:
    return line(through, style.fill, 17, 'stroke-opacity=".3"')


def dashed(through: Array, style: Style) -> str:
    return line(through, style.ink or style.fill, style.width, dashes(style))
