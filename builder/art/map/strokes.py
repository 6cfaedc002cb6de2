"""How a plain line and a border are inked."""

from builder.art.map import paths
from builder.art.map.paths import Array
from builder.art.svg import Attributes, Markup, Value, number, path, stroke
from builder.art.themes import Style

JOINED = {"stroke_linejoin": "round"}


def line(through: Array, ink: str, width: float, **more: Value) -> Markup:
    return path(paths.polyline(through), **stroke(ink, width), **JOINED, **more)


def dashes(style: Style) -> Attributes:
    return {"stroke_dasharray": " ".join(map(number, style.dash))} if style.dash else {}


def ribbon(through: Array, style: Style) -> Markup:
    return line(through, style.fill, 17, stroke_opacity=0.3)


def dashed(through: Array, style: Style) -> Markup:
    return line(through, style.ink or style.fill, style.width, **dashes(style))
