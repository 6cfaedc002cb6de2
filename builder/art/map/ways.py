"""How roads, railways and bridges are inked."""

import numpy as np

from builder.art.map import paths
from builder.art.map.paths import Array
from builder.art.map.strokes import dashes
from builder.art.svg import Markup, Value, group, joined, path, stroke
from builder.art.themes import Style


def bridge(x: float, y: float, angle: float, span: float, road: float, style: Style) -> Markup:
    long, wide = span / 2 + 5, road / 2 + 3.8
    walls = "".join(
        f"M{-long - 3.5:.1f} {side * (wide + 3.5):.1f}l3.5 {-side * 3.5}h{2 * long:.1f}l3.5 {side * 3.5}"
        for side in (-1, 1)
    )
    deck = path(f"M{-long:.1f} {-wide:.1f}h{2 * long:.1f}v{2 * wide:.1f}h{-2 * long:.1f}z", style.fill)
    rails = path(walls, "none", **stroke(style.ink or style.fill, 1.8))
    return group(deck + rails, transform=f"translate({x:.1f} {y:.1f}) rotate({angle:.0f})")


def ways(lines: dict[Style, list[Array]], bridges: Markup = ()) -> Markup:
    """Every casing before any surface, so that roads run into one another."""
    bands: Markup = ()
    casings: Markup = ()
    surfaces: Markup = ()
    for style, found in lines.items():
        data = [paths.polyline(line) for line in found]
        if style.shape == "band":
            bands += _stroked(data, style.fill, style.width, stroke_opacity=0.25, stroke_linecap="round")
            bands += _stroked(data, style.edge, style.width / 4 + 2.4, stroke_linecap="round")
            bands += _stroked(
                data, style.fill, style.width / 4, **(dashes(style) or {"stroke_linecap": "round"})
            )
        elif style.shape == "rail":
            casings += _stroked(data, style.fill, style.width, **dashes(style))
            casings += _stroked(data, style.fill, style.width + 6.5, stroke_dasharray="1.6 11")
        else:
            if style.shape == "sunken":
                casings += joined(_banks(line, style) for line in found)
            casings += _stroked(data, style.edge, style.width + 2.6, stroke_linecap="round")
            surfaces += _stroked(
                data, style.fill, style.width, **(dashes(style) or {"stroke_linecap": "round"})
            )
            surfaces += _stroked(data, style.light, 1)
    return bands + bridges + casings + surfaces


def _banks(line: Array, style: Style) -> Markup:
    """Hachures that fall to the road from both sides."""
    line = paths.spaced(line, 4.4)
    across, widths = paths.normals(line), np.full(len(line), 2.4)
    wedges = (
        paths.wedges(line + side * (style.width / 2 + 8), side * -7, widths) for side in (across, -across)
    )
    return path("".join(wedges), style.edge or style.fill)


def _stroked(data: list[str], ink: str, width: float, **more: Value) -> Markup:
    if not ink:
        return ()
    runs = joined(path(run, None) for run in data)
    return group(runs, fill="none", stroke_linejoin="bevel", **stroke(ink, width), **more)
