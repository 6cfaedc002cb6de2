"""How a plain line, a border and a ridge are inked."""

import numpy as np

from builder.art.drawing import path, stroke
from builder.art.lettering import number
from builder.art.map import paths
from builder.art.map.paths import Array
from builder.art.themes import Style

JOINED = 'stroke-linejoin="round"'


def line(through: Array, ink: str, width: float, more: str = "") -> str:
    return path(paths.polyline(through), "none", f"{stroke(ink, width)} {JOINED} {more}".rstrip())


def dashes(style: Style) -> str:
    return f'stroke-dasharray="{" ".join(map(number, style.dash))}"' if style.dash else ""


def ridge(through: Array, style: Style) -> str:
    crest = paths.spaced(paths.rounded(through, 2, 0.15), 7)
    reach = paths.normals(crest) * style.width * (1.6 + 0.7 * (np.arange(len(crest)) % 2))[:, None]
    ticks = "".join(paths.polyline((a, b)) for a, b in zip(crest - reach, crest + reach, strict=True))
    return path(ticks, "none", stroke(style.fill, 1.6)) + line(crest, style.fill, style.width)


def ribbon(through: Array, style: Style) -> str:
    return line(through, style.fill, 17, 'stroke-opacity=".3"')


def dashed(through: Array, style: Style) -> str:
    return line(through, style.ink or style.fill, style.width, dashes(style))
