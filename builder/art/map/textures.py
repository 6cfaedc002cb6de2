"""Seamless patterns of trees, reeds and houses."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from random import Random

from builder.art.map.relief import HILLS_TILE, hills
from builder.art.svg import ROUND, Element, Markup, path, pattern, stroke
from builder.art.themes import Style

TILE = 256
_SWATCH = 110


def cover(data: str, style: Style, sparse: bool = False, swatch: bool = False) -> Markup:
    """A shape in a ground style. Sparse ground lets what it stands on show through."""
    markup = path(data, style.fill, fill_rule="evenodd", fill_opacity=0.24 if sparse else None)
    edge = stroke(style.edge, 1) if style.edge and not sparse else {}
    tile = marks(style, sparse, swatch)
    return markup + (path(data, tile or "none", fill_rule="evenodd", **edge) if edge or tile else ())


@cache
def marks(style: Style, sparse: bool = False, swatch: bool = False) -> Element | None:
    """The pattern of a ground style that has one. A `swatch` lies about the origin, and shows little of it."""
    if style.shape not in _MARKS or not style.ink:
        return None
    if swatch and style.shape == "hills":
        return pattern(hills(style, 1, _SWATCH), _SWATCH, x=-_SWATCH / 2, y=-_SWATCH / 2)
    drawn = _MARKS[style.shape](style, 1.4 if sparse else 1)
    turn = "rotate(18)" if style.shape == "blocks" else None
    return pattern(drawn, HILLS_TILE if style.shape == "hills" else TILE, patternTransform=turn)


def _scatter(gap: float, loose: float = 0.3, seed: int = 1, reach: float = 14) -> Iterator[tuple[str, float]]:
    """Evenly strewn spots, each as a move there and a number from 0 to 1. Those at an edge come twice."""
    dice = Random(seed)
    across, down = round(TILE / gap), 2 * round(TILE / gap / math.sqrt(3))
    for row in range(down):
        for column in range(across):
            x = (column + row % 2 / 2 + (2 * dice.random() - 1) * loose) * TILE / across
            y = (row + (2 * dice.random() - 1) * loose) * TILE / down
            size = dice.random()
            for east in (x - TILE, x, x + TILE):
                for south in (y - TILE, y, y + TILE):
                    if -reach < east < TILE + reach and -reach < south < TILE + reach:
                        yield f"M{east:.1f} {south:.1f}", size


def _disc(radius: float, x: float = 0, y: float = 0) -> str:
    arc = f"a{radius:.1f} {radius:.1f} 0 0 0"
    return f"m{x - radius:.1f} {y:.1f}{arc} {2 * round(radius, 1):.1f} 0{arc} {-2 * round(radius, 1):.1f} 0"


def _lines(data: str, ink: str, width: float) -> Markup:
    return path(data, "none", **stroke(ink, width), **ROUND) if ink else ()


def _trees(style: Style, spread: float) -> Markup:
    markup: Markup = ()
    for seed, gap, least in ((1, 17, 3.6), (2, 23, 4.6)):
        spots = [(move, least + 2.6 * size) for move, size in _scatter(gap * spread**1.1, 0.42, seed)]
        markup += path("".join(move + _disc(size + 0.5, 1.3, 1.6) for move, size in spots), style.ink)
        crown = style.light if seed == 2 and style.light and spread == 1 else style.fill
        markup += path("".join(move + _disc(size) for move, size in spots), crown)
    return markup


def _groves(style: Style, spread: float) -> Markup:
    """An engraver's trees: lobed crowns, shaded on the side away from the light."""
    markup: Markup = ()
    crown = (
        "m-5.5 2.5a3 3 0 0 1-.6-5a3.6 3.6 0 0 1 5.6-3a3.4 3.4 0 0 1 5.6 2.8a3 3 0 0 1-.2 5.2q-5 2.4-10.4 0z"
    )
    small = "m-3.8 2a2.5 2.5 0 0 1 0-4.4a3 3 0 0 1 6-.6a2.7 2.7 0 0 1 1 5q-3.5 1.6-7 0z"
    for seed, gap, shape in ((3, 23, small), (1, 26, crown)):
        spots = [move for move, _ in _scatter(gap * spread**1.1, 0.4, seed)]
        crowns = "".join(move + shape for move in spots)
        markup += path(crowns, style.ink, fill_opacity=0.4, transform="translate(1.5 1.4)")
        markup += path(crowns, style.light or style.fill, **stroke(style.ink, 0.7), **ROUND)
    return markup + _lines("".join(f"{move}m0 3.6v3h4" for move in spots), style.ink, 0.8)


def _conifers(style: Style, spread: float) -> Markup:
    """A survey's signs for mixed forest."""
    fir, oak = "m-3.4 4l3.4-9 3.4 9h3.4", _disc(3.1) + "m3.1 3.1h6"
    signs = "".join(move + (fir if size > 0.45 else oak) for move, size in _scatter(23 * spread, 0.33))
    return _lines(signs, style.ink, 1)


def _rings(style: Style, spread: float) -> Markup:
    rings = "".join(move + _disc(3.4 + 1.8 * size) for move, size in _scatter(23 * spread))
    return _lines(rings, style.ink, 1.1)


def _reeds(style: Style, spread: float) -> Markup:
    pools = "".join(f"{move}m-8 0h{7 + 12 * size:.0f}" for move, size in _scatter(19 * spread, 0.4, 2))
    tuft = "m-7 0h14m-7-2v-8m-2.5 8l-2.5-6.5m7.5 6.5l2.5-6.5"
    tufts = "".join(move + tuft for move, _ in _scatter(36 * spread, 0.25))
    return _lines(pools, style.light, 1.6) + _lines(tufts, style.ink, 1.2)


def _scrub(style: Style, spread: float) -> Markup:
    bushes = "".join(move + _disc(1.8 + 1.6 * size) for move, size in _scatter(21 * spread, 0.45, 4))
    tufts = "".join(f"{move}v-4.5m-2 4.5l-1.6-3.4m5.6 3.4l1.6-3.4" for move, _ in _scatter(27 * spread, 0.4))
    return path(bushes, style.light or "none", **stroke(style.ink, 0.7)) + _lines(tufts, style.ink, 0.8)


def _dunes(style: Style, spread: float) -> Markup:
    crests = "".join(f"{move}m-10 0q6-6 11-2t10 0" for move, _ in _scatter(42 * spread))
    return _lines(crests, style.ink, 1.2) + _stipple(style, 1.3)


def _stipple(style: Style, spread: float) -> Markup:
    return path("".join(move + _disc(0.8 + 0.7 * s) for move, s in _scatter(13 * spread, 0.4)), style.ink)


def _specks(style: Style, spread: float) -> Markup:
    houses = (
        f"{move}h{2.6 + 2.4 * size:.1f}v3.2h-{2.6 + 2.4 * size:.1f}z"
        for move, size in _scatter(15 * spread, 0.42)
    )
    return path("".join(houses), style.ink)


def _blocks(style: Style, _spread: float) -> Markup:
    dice = Random(3)
    blocks = ["", ""]
    side = TILE / 24
    for row in range(24):
        for column in range(24):
            # Avenues every fourth street, and here and there a square.
            wide, deep = (side - (3.2 if index % 4 == 0 else 1.6) for index in (column, row))
            lot = f"M{column * side:.1f} {row * side:.1f}h{wide:.1f}v{deep:.1f}h{-wide:.1f}z"
            blocks[dice.random() < 0.45] += lot * (dice.random() > 0.06)
    return path(blocks[0], style.ink) + path(blocks[1], style.light or style.ink)


def _hatch(style: Style, _spread: float) -> Markup:
    return _lines("".join(f"M{x} -8l-272 272" for x in range(0, 2 * TILE + 32, 16)), style.ink, 1)


def _carets(style: Style, spread: float) -> Markup:
    peaks = "".join(f"{move}m-10 6l10-14 10 14m-10-14l2 9" for move, _ in _scatter(32 * spread, 0.15))
    return _lines(peaks, style.ink, 1.4)


def _ripples(style: Style, _spread: float) -> Markup:
    return _lines(
        "".join(f"{move}m-10 0q2.5-3 5 0t5 0 5 0 5 0" for move, _ in _scatter(51, 0.15)), style.ink, 1
    )


_MARKS: dict[str, Callable[[Style, float], Markup]] = {
    "hills": hills,
    "trees": _trees,
    "groves": _groves,
    "conifers": _conifers,
    "rings": _rings,
    "reeds": _reeds,
    "scrub": _scrub,
    "dunes": _dunes,
    "stipple": _stipple,
    "specks": _specks,
    "blocks": _blocks,
    "hatch": _hatch,
    "carets": _carets,
    "ripples": _ripples,
}
