"""The signs for towns, ports, industry and the like, each drawn about its own centre."""

import math
from functools import cache

from builder.art.colour import luminance, mix
from builder.art.map import buildings
from builder.art.map.paths import chance, polygons
from builder.art.svg import Markup, Value, circle, group, moved, path, rect, stroke
from builder.art.themes import Style, Theme
from builder.art.themes.theme import BUILDINGS

_RADII = {"capital": 32.0, "city": 25.0, "town": 8.0}
_BADGE = 14.0
_SQUARE = ("factory", "works", "dam", "fort", "bunker")
_SIGNS = {
    "anchor": "M0-10.5a3 3 0 0 1 1.1 5.8v1h3.4v2H1.1v8.2c2.3-.3 4-1.4 4.9-3.1l-1.8-.8L8.6-.5l.4 5.3"
    "-1.3-.6C6.2 7.3 3 8.6 0 10.2-3 8.6-6.2 7.3-7.7 4.2L-9 4.8l.4-5.3 4.4 3.1-1.8.8c.9 1.7 2.6 2.8 4.9 3.1"
    "v-8.2h-3.4v-2h3.4v-1A3 3 0 0 1 0-10.5zm0 1.8a1.2 1.2 0 0 0 0 2.4 1.2 1.2 0 0 0 0-2.4z",
    "factory": "M-9.5 8.5V-1l5-3.5v3.5l5-3.5v3.5h3l.7-9h3.6l.7 9h1v9.5zM-7 2v3h3V2zm5.5 0v3h3V2zM4 2v3h3V2z",
    "jet": "M0-11l1.8 5 .4 2.5L9.5 3.5v2.2L2.2 3.8v2.4L5 8.6V10L0 9l-5 1V8.6l2.8-2.4V3.8L-9.5 5.7V3.5l7.3-7 .4-2.5z",
    "plane": "M0-10q1.7 0 1.7 3v3.5L10 .5V3L1.7 1l-.4 5L4 8v1.7L0 8.7l-4 1V8l2.7-2-.4-5L-10 3V.5l8.3-4V-7q0-3 1.7-3z",
    "works": "M0-9.5L9.5 0 0 9.5-9.5 0zm0 6a3.5 3.5 0 0 0 0 7 3.5 3.5 0 0 0 0-7z",
    "dam": "M-1-9h4l6.5 17.5H-1zM-9.5-5q1.7-2 3.5 0t3.5 0v2.5q-1.7 2-3.5 0t-3.5 0zm0 5q1.7-2 3.5 0t3.5 0v2.5"
    "q-1.7 2-3.5 0t-3.5 0zm0 5q1.7-2 3.5 0t3.5 0v2.5q-1.7 2-3.5 0t-3.5 0z",
    "bunker": "M-10 7.5V5h2V-1q0-6.5 8-6.5T8-1v6h2v2.5zM-5-1.5v3H5v-3z",
    "fort": "M-8.5-8.5h4v3h2.5v-3h4v3h2.5v-3h4v6l-2 2v9H2.5V4a2.5 2.5 0 0 0-5 0v4.5h-4v-9l-2-2z",
}


def radius(style: Style) -> float:
    return _RADII.get(style.shape, _BADGE)


def symbol(style: Style, theme: Theme, x: float, y: float, scale: float = 1) -> Markup:
    """Cities differ one from another, by where they are."""
    if style.shape in BUILDINGS:
        garden, walls, _, reach = buildings.built(style, theme, (0, 0), [])
        return moved(garden + walls, x, y, scale * (_BADGE - 1) / reach)
    variety = round(3 * chance(x, y)) if style.shape in ("city", "capital") else 0
    return moved(_drawn(style, variety), x, y, scale)


def disc(size: float, fill: str, /, **more: Value) -> Markup:
    return circle(0, 0, size, fill, **more)


def _star(size: float) -> str:
    turns = ((size * (0.42 if point % 2 else 1), point * math.pi / 5) for point in range(10))
    return polygons([[(reach * math.sin(turn), -reach * math.cos(turn)) for reach, turn in turns]])


@cache
def _drawn(style: Style, variety: int) -> Markup:
    ink = style.ink or style.fill
    if style.shape == "town":
        return disc(6.6, style.fill, **stroke(ink, 2.2)) + disc(2.2, ink)
    if style.shape == "city":
        return _built_up(style, 20, variety)
    if style.shape == "capital":
        seal = disc(12.5, "#ffffff", **stroke(ink, 1.6)) + path(_star(11), style.light or ink)
        return _built_up(style, 26, variety) + seal
    rim = stroke(style.edge or ink, 1.5)
    plate = disc(_BADGE - 1, style.fill, **rim)
    if style.shape in _SQUARE:
        plate = rect(-12.5, -12.5, 25, 25, style.fill, rx=4, **rim)
    return plate + path(_SIGNS.get(style.shape) or _star(10), ink, fill_rule="evenodd")


def _built_up(style: Style, size: float, variety: int) -> Markup:
    """A ragged cluster of blocks, with streets between them."""
    pitch = 7.6
    lots = [
        (column * pitch, row * pitch)
        for column in range(-3, 4)
        for row in range(-3, 4)
        if math.hypot(column, row) * pitch < size - 3.4 + 2.6 * chance(column, row, variety, size)
    ]
    ink = style.ink or style.fill

    def squares(spots: list[tuple[float, float]], side: float) -> str:
        return "".join(f"M{x - side / 2:.1f} {y - side / 2:.1f}h{side}v{side}h-{side}z" for x, y in spots)

    older = [lot for lot in lots if chance(*lot, variety) > 0.35]
    shade = mix(style.fill, ink, 0.25 if luminance(style.fill) < 0.9 else 0.4)
    blocks = path(squares(lots, 10.2), ink) + path(squares(lots, 6.3), style.fill)
    return group(blocks + path(squares(older, 6.3), shade), transform=f"rotate({variety * 13 + 7})")
