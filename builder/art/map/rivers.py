"""Rivers, canals and straits: how they wind along their hexsides, and their banks."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from builder.art.map import paths, strokes
from builder.art.map.hexsides import Corner, points, sides
from builder.art.map.paths import HEX, Array
from builder.art.map.plan import Plan
from builder.art.svg import Markup, path
from builder.art.themes import Style
from wargame.grid import RADIUS

_SAMPLES = 8


class Course(NamedTuple):
    """A river from one source, fork or mouth to the next."""

    points: Array
    widths: Array
    """At each point, as a share of its style's width."""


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


def inked(found: dict[Style, list[Course]]) -> Markup:
    """All the banks and then all the water, so that rivers run into one another."""
    markup: Markup = ()
    for edges in (True, False):
        for style, each in found.items():
            if style.shape == "strait" or (edges and not style.edge):
                continue
            ink, more = (style.edge, 2.2) if edges else (style.fill, 0)
            for course in each:
                if style.shape == "canal":
                    markup += strokes.line(course.points, ink, style.width + 1.6 * more)
                else:
                    markup += path(paths.polyline(banks(course, style.width, more), closed=True), ink)
    return markup


def banks(course: Course, width: float, more: float = 0) -> Array:
    """Down one bank and up the other."""
    middle = course.points
    reach = paths.normals(middle) * (course.widths[:, None] * width + more) / 2
    mouth, source = middle[-1] + reach[-1][::-1] * (-1, 1), middle[0] + reach[0][::-1] * (1, -1)
    return np.vstack((middle + reach, mouth, (middle - reach)[::-1], source))
