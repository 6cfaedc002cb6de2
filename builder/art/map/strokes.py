"""How a plain line, a border and a ridge are inked."""

import numpy as np

from builder.art.map import paths
from builder.art.map.paths import Array
from builder.art.svg import Attributes, Markup, Value, number, path, stroke
from builder.art.themes import Style

JOINED = {"stroke_linejoin": "round"}


def line(through: Array, ink: str, width: float, **more: Value) -> Markup:
    return path(paths.polyline(through), **stroke(ink, width), **JOINED, **more)


def dashes(style: Style) -> Attributes:
    return {"stroke_dasharray": " ".join(map(number, style.dash))} if style.dash else {}


def ridge(through: Array, style: Style) -> Markup:
    crest = paths.spaced(paths.rounded(through, 2, 0.15), 7)
    reach = paths.normals(crest) * style.width * (1.6 + 0.7 * (np.arange(len(crest)) % 2))[:, None]
    ticks = "".join(paths.polyline((a, b)) for a, b in zip(crest - reach, crest + reach, strict=True))
    return path(ticks, "none", **stroke(style.fill, 1.6)) + line(crest, style.fill, style.width)


def ribbon(through: Array, style: Style) -> Markup:
    return line(through, style.fill, 17, stroke_opacity=0.3)


def dashed(through: Array, style: Style) -> Markup:
    return line(through, style.ink or style.fill, style.width, **dashes(style))
