"""A large, plain picture as boxes of colour with small drawings on them.

Typst paints its own boxes straight onto the page, in half the time that it takes over an SVG of that size.
"""

import math
from hashlib import sha256
from typing import NamedTuple

from builder.art.drawing import Drawing
from builder.art.lettering import Type

Box = tuple[float, float, float, float, str, float, str, float]
"""Its left, top, width and height; its colour, its corners' radius, and its edge's colour and width."""
Patch = tuple[int, int, int, int, str]
"""Its left, top, width and height, and its SVG."""


class Collage(NamedTuple):
    """All of it is plain data, in pixels. The patches lie over the boxes."""

    width: int
    height: int
    boxes: list[Box]
    patches: list[Patch]

    @property
    def digest(self) -> bytes:
        return sha256(repr(self).encode(errors="replace")).digest()


def box(
    x: float,
    y: float,
    width: float,
    height: float,
    fill: str,
    corner: float = 0,
    edge: str = "",
    line: float = 0,
) -> Box:
    return x, y, width, height, fill, corner, edge or fill, line


def lettered(style: Type, lines: list[str], x: float, y: float, leading: float = 1.15) -> list[Patch]:
    """Lines of text, the first on the baseline `y`, with room round them for accents and tails."""
    if not any(lines):
        return []
    left, top = math.floor(x - style.size / 2), math.floor(y - style.size * 1.4)
    width = math.ceil(max(map(style.width, lines)) + style.size + 1)
    # Typst works the size out from the ratio of the sides, and loses a row of pixels unless that is exact.
    height = 1 << math.floor(style.size * (2.1 + leading * (len(lines) - 1))).bit_length()
    text = style.lines(lines, x - left, y - top, leading=leading)
    return [(left, top, width, height, Drawing(width, height, {"Text": text}).svg())]
