"""A battlefield's hills: as tinted contours, or in an engraver's hachures."""

import numpy as np

from builder.art.colour import mix
from builder.art.map import paths
from builder.art.map.lattice import Field, Lattice
from builder.art.map.paths import Array
from builder.art.svg import Markup, path, stroke
from builder.art.themes import Style

FOOT = 0.44
"""The height of a hill's edge, where the middle of a broad one is 1."""
_FORM_LINES = (0.6, 0.76, 0.92, 1.06)
_HACHURE_STEP = 0.15
_HACHURE_GAP = 4.2


def hill(lattice: Lattice, height: Field, style: Style, below: str) -> Markup:
    """One level of high ground, standing on ground of the colour `below`."""
    south, east = map(np.asarray, np.gradient(lattice.blurred(height, lattice.step), lattice.step))
    skirt, foot = (lattice.outline(height, level, least=14) for level in (FOOT - 0.15, FOOT))
    markup = path(skirt, style.fill, fill_rule="evenodd", fill_opacity=0.35)
    markup += path(foot, style.fill, fill_rule="evenodd")
    rises = [lattice.outline(height, level, least=14) for level in _FORM_LINES]
    for index, rise in enumerate(rises[:3] if style.light else (), 1):
        markup += path(rise, mix(style.fill, style.light, index / 3), fill_rule="evenodd")
    ink = style.ink or style.fill
    # The light is from the north-west.
    shadow = -(south + east) * (height > FOOT - 0.2)
    for level in (0.002, 0.005, 0.008, 0.011):
        markup += path(lattice.outline(shadow, level, least=12), ink, fill_rule="evenodd", fill_opacity=0.045)
    if style.shape == "hachures":
        return markup + _hachures(lattice, height, (east, south), ink)
    markup += path(skirt + "".join(rises), stroke_opacity=0.5, **stroke(mix(ink, below, 0.15), 0.8))
    return markup + path(foot, **stroke(style.edge or ink, 1.6))


def _hachures(lattice: Lattice, height: Field, rise: tuple[Field, Field], ink: str) -> Markup:
    """Rows of strokes down the fall of the ground. The steeper and the more shaded, the heavier."""
    data = ""
    for level in np.arange(FOOT + 0.08, 1.2, _HACHURE_STEP).tolist():
        for ring in lattice.rings(height, level, least=12):
            tops = paths.spaced(
                ring, _HACHURE_GAP * lattice.step / 7.5 if lattice.step > 8 else _HACHURE_GAP
            )[1:]
            down = -np.stack([lattice.sampled(part, tops) for part in rise], axis=1)
            steep = np.maximum(np.hypot(*down.T), 1e-6)
            down /= steep[:, None]
            whim = _whims(tops)
            lengths = np.minimum(_HACHURE_STEP / steep, 15) * (0.92 + 0.14 * whim)
            widths = np.clip(steep * 135, 0.5, 1.5) * (1 + 0.3 * down.sum(axis=1))
            tops += down * whim[:, None] * 0.7
            shown = steep > 0.0022
            data += paths.wedges(tops[shown], (down * lengths[:, None])[shown], widths[shown])
    return path(data, ink, fill_opacity=0.8)


def _whims(points: Array) -> Array:
    """From -1 to 1, as uneven as a hand."""
    return np.asarray(np.sin(points[:, 0] * 12.9898 + points[:, 1] * 78.233))
