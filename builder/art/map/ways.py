"""How roads, railways and bridges are inked."""

from builder.art.drawing import path, stroke
from builder.art.map import paths
from builder.art.map.paths import Array
from builder.art.map.strokes import dashes
from builder.art.themes import Style


def bridge(x: float, y: float, angle: float, span: float, road: float, style: Style) -> str:
    long, wide = span / 2 + 5, road / 2 + 3.8
    walls = "".join(
        f"M{-long - 3.5:.1f} {side * (wide + 3.5):.1f}l3.5 {-side * 3.5}h{2 * long:.1f}l3.5 {side * 3.5}"
        for side in (-1, 1)
    )
    deck = path(f"M{-long:.1f} {-wide:.1f}h{2 * long:.1f}v{2 * wide:.1f}h{-2 * long:.1f}z", style.fill)
    rails = path(walls, "none", stroke(style.ink or style.fill, 1.8))
    return f'<g transform="translate({x:.1f} {y:.1f}) rotate({angle:.0f})">{deck}{rails}</g>'


def ways(lines: dict[Style, list[Array]], bridges: str = "") -> str:
    """Every casing before any surface, so that roads run into one another."""
    bands = casings = surfaces = ""
    for style, found in lines.items():
        data = [paths.polyline(line) for line in found]
        if style.shape == "band":
            bands += _stroked(data, style.fill, style.width, 'stroke-opacity=".25" stroke-linecap="round"')
            bands += _stroked(data, style.edge, style.width / 4 + 2.4, 'stroke-linecap="round"')
            bands += _stroked(data, style.fill, style.width / 4, dashes(style) or 'stroke-linecap="round"')
        elif style.shape == "rail":
            casings += _stroked(data, style.fill, style.width, dashes(style))
            casings += _stroked(data, style.fill, style.width + 6.5, 'stroke-dasharray="1.6 11"')
        else:
            casings += _stroked(data, style.edge, style.width + 2.6, 'stroke-linecap="round"')
            surfaces += _stroked(data, style.fill, style.width, dashes(style) or 'stroke-linecap="round"')
            surfaces += _stroked(data, style.light, 1)
    return bands + bridges + casings + surfaces


def _stroked(data: list[str], ink: str, width: float, more: str = "") -> str:
    runs = "".join(f'<path d="{run}"/>' for run in data)
    return f'<g fill="none" {stroke(ink, width)} stroke-linejoin="bevel" {more}>{runs}</g>' if ink else ""
