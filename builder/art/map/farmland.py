"""Fields and orchards, as a patchwork of plots."""

import cmath
import math
from collections.abc import Iterable
from itertools import compress, product

import numpy as np

from builder.art.colour import mix
from builder.art.map import paths
from builder.art.map.paths import HEX, Array, chance
from builder.art.svg import ROUND, Markup, clipped, path, stroke
from builder.art.themes import Style
from wargame.grid import Point

Plot = tuple[int, int]
"""Its column and row."""

_WIDTH, _DEPTH = 36, 26
_TURN = cmath.rect(1, math.radians(-14))


def farmland(rims: list[Array], centres: Iterable[Point], style: Style) -> Markup:
    """The land inside some closed lines, which lie within the hexes that have these centres."""
    boundary = paths.polygons(rims)
    corners = {plot: [_post(post) for post in _posts(plot)] for plot in _plots(centres)}
    hedge = path(boundary, **ROUND, **stroke(style.edge, 1.2)) if style.edge else ()
    if style.shape == "orchard":
        ground = path(boundary, style.light or style.fill, fill_rule="evenodd")
        return ground + hedge + _fruit_trees(corners.values(), rims, style)
    return clipped(_fields(corners, style), boundary) + hedge


def fence(rim: Array) -> Array:
    """Straight from a post on each hexside of a rim to one on the next."""
    along = np.array([0.5 + 0.2 * chance(x, y) for x, y in (rim[1:] + rim[:-1]).tolist()])
    return np.asarray(rim[:-1] + np.diff(rim, axis=0) * along[:, None])


def _plots(centres: Iterable[Point]) -> list[Plot]:
    near: set[Plot] = set()
    for x, y in centres:
        at = complex(x, y) / _TURN
        columns, rows = (
            range(math.floor((middle - 0.62 * HEX) / size), math.ceil((middle + 0.62 * HEX) / size))
            for middle, size in ((at.real, _WIDTH), (at.imag, _DEPTH))
        )
        near.update(product(columns, rows))
    return sorted(near)


def _fields(corners: dict[Plot, list[complex]], style: Style) -> Markup:
    light = style.light or style.fill
    tones = {
        style.fill: "",
        light: "",
        mix(style.fill, light, 0.5): "",
        mix(style.fill, style.ink or light, 0.22): "",
    }
    furrows = ""
    for (column, row), (a, b, c, d) in corners.items():
        # Neighbours often grow the same crop, which makes strips of several lengths.
        holding = (
            ((column + row // 2 % 2) // 2, row)
            if chance(column // 2, row // 2, 5) > -0.3
            else (column, row // 2)
        )
        tones[list(tones)[int((chance(*holding, 6) + 1) / 2.001 * len(tones))]] += _line(a, b, c, d) + "z"
        a, b, c, d, count = (a, b, c, d, 6) if holding[1] == row else (b, c, d, a, 8)
        for share in ((step + 0.5) / count for step in range(count)):
            furrows += _line(a + (d - a) * share, b + (c - b) * share)
    markup: Markup = ()
    for tone, data in tones.items():
        markup += path(data, tone, **stroke(tone, 0.4))
    if style.ink:
        markup += path(furrows, stroke_opacity=0.55, **stroke(style.ink, 0.6))
    return markup


def _posts(plot: Plot) -> list[Plot]:
    column, row = plot
    return [(column, row), (column + 1, row), (column + 1, row + 1), (column, row + 1)]


def _post(post: Plot) -> complex:
    column, row = post
    x = column * _WIDTH + 4 * chance(column, 1) + 1.6 * chance(*post, 2)
    return complex(x, row * _DEPTH + 2.5 * chance(row, 3) + 1.4 * chance(*post, 4)) * _TURN


def _line(*points: complex) -> str:
    return "M" + " ".join(f"{point.real:.1f} {point.imag:.1f}" for point in points)


def _fruit_trees(corners: Iterable[list[complex]], rims: list[Array], style: Style) -> Markup:
    """Each is a stroke of no length with round ends."""
    trees = [
        (a + (b - a) * across) * (1 - down) + (d + (c - d) * across) * down
        for a, b, c, d in corners
        for across, down in product((1 / 6, 0.5, 5 / 6), (0.25, 0.75))
    ]
    import shapely

    land = shapely.build_area(shapely.MultiLineString([np.vstack((rim, rim[:1])) for rim in rims])).buffer(-4)
    trees = list(compress(trees, shapely.contains_xy(land, np.real(trees), np.imag(trees))))
    ink = style.ink or style.fill
    markup: Markup = ()
    for shift, tone, size in (
        (1 + 1.2j, ink, 7.4),
        (0, ink, 7.6),
        (0, style.fill, 6.2),
        (-0.9 - 1j, mix(style.fill, "#ffffff", 0.3), 2.6),
    ):
        markup += path("".join(_line(tree + shift) + "h.01" for tree in trees), **ROUND, **stroke(tone, size))
    return markup
