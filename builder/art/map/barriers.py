"""What stands along a hexside and is not water: slopes, ridges, walls, hedges and trenches."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from builder.art.colour import mix
from builder.art.map import hexsides, paths, strokes
from builder.art.map.paths import Array
from builder.art.map.plan import Plan
from builder.art.svg import ROUND, Markup, path, stroke
from builder.art.themes import Style
from builder.art.themes.theme import BARRIERS
from wargame.heights import height
from wargame.places import Place
from wargame.world import pair


def on_the_map(plan: Plan) -> Iterator[tuple[Array, float, Markup]]:
    """Each run of them, how wide a strip it may cover, and how it is drawn."""
    for style, pairs in plan.hexsides.items():
        if style.shape not in BARRIERS:
            continue
        falls = {
            frozenset(side): _fall(plan, style, *ends) for ends in pairs for side in hexsides.sides([ends])
        }
        for chain in paths.chains(hexsides.sides(pairs)):
            line = hexsides.points(plan, chain)
            across = np.diff(line, axis=0)[:, ::-1] * (1, -1)
            down = np.array([falls[frozenset(side)] for side in pairwise(chain)])
            yield (
                line,
                style.width * (11 if style.shape in ("ridge", "slope") else 2),
                barrier(line, style, np.sign((across * down).sum(axis=1))),
            )


def _fall(plan: Plan, style: Style, one: Place, other: Place) -> Array:
    """From the higher hex to the lower. Between equals a ridge falls both ways, and a slope as its row is written."""
    value = plan.game.rules.movement.height
    high, low = (height(plan.world, place, value) if value else plan.height(place) for place in (one, other))
    drop = float(high - low)
    if not drop and style.shape == "slope":
        drop = -1 if plan.world.hexsides[pair(one, other)].written_first == other.id else 1
    return np.asarray(np.subtract(plan.centres[other], plan.centres[one]) * drop)


def barrier(corners: Array, style: Style, falls: Array | None = None) -> Markup:
    """`falls` is 1 or -1 for each stretch that drops to one side, and 0 for one that drops to both."""
    ink = style.ink or style.fill
    if style.shape == "wall":
        markup = _shadow(corners, ink, style.width + 1.8) + strokes.line(corners, ink, style.width + 1.8)
        return markup + strokes.line(corners, style.fill, style.width, stroke_dasharray="6 1 4 1 7.5 1")
    if style.shape == "hedge":
        return _hedge(corners, style)
    if style.shape == "trench":
        line = paths.spaced(corners, 7.7)
        line += paths.normals(line) * np.resize((3.2, 3.2, -3.2, -3.2), len(line))[:, None]
        return strokes.line(line, ink, style.width + 2) + strokes.line(line, style.fill, style.width)
    return _hachured(corners, style, np.full(1, float(style.shape == "slope")) if falls is None else falls)


def _shadow(corners: Array, ink: str, width: float) -> Markup:
    return strokes.line(np.add(corners, (1.3, 1.5)), ink, width, stroke_opacity=0.25)


def _hedge(corners: Array, style: Style) -> Markup:
    line = paths.spaced(paths.rounded(corners, 1, 0.08), style.width * 0.62)
    bushes = ["", ""]
    for x, y in line.tolist():
        bushes[paths.chance(x, y, 1) > 0] += (
            f"M{x + 1.2 * paths.chance(x, y, 2):.1f} {y + 1.2 * paths.chance(x, y, 3):.1f}h.01"
        )
    markup: Markup = ()
    for tone, more in ((style.ink or style.fill, 1.8), (style.fill, 0)):
        for data, size in zip(bushes, (0.75, 1.1), strict=True):
            markup += path(data, **ROUND, **stroke(tone, style.width * size + more))
    lit = stroke(mix(style.fill, "#ffffff", 0.3), style.width * 0.4)
    return markup + path(bushes[1], transform="translate(-.8 -.9)", **ROUND, **lit)


def _hachured(corners: Array, style: Style, falls: Array) -> Markup:
    """Strokes that taper downhill from the crest, and die away at its ends."""
    crest = paths.spaced(paths.rounded(corners, 3, 0.22), 4.4)
    count = len(crest)
    fall = falls[np.arange(count) * len(falls) // count]
    ends = np.minimum(np.arange(count), np.arange(count)[::-1])
    fade = np.ones(count) if np.allclose(corners[0], corners[-1]) else np.minimum(1, 0.4 + ends / 6)
    lengths = style.width * np.resize((5.4, 3.4), count) * fade * np.where(fall, 1, 0.8)
    across = paths.normals(crest)
    wedges, wash = "", ""
    for side in (1, -1):
        shown = fall * side >= 0
        down = across * side
        tops = crest + down * np.where(fall, 0, 2.4)[:, None]
        wedges += paths.wedges(tops[shown], (down * lengths[:, None])[shown], np.full(count, 2.7)[shown])
        if shown.any():
            foot = crest + down * (style.width * 3.6 * fade * shown * np.where(fall, 1, 0.8))[:, None]
            wash += paths.polyline(np.vstack((crest, foot[::-1])), closed=True)
    return path(wash, style.fill, fill_opacity=0.16) + path(wedges, style.fill)
