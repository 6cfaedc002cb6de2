"""Where hexsides run: as lines from corner to corner, as the rim of some hexes, and as the grid."""

from collections.abc import Iterable

import numpy as np

from builder.art.map import paths
from builder.art.map.paths import Array
from builder.art.map.plan import Plan
from builder.art.svg import Markup, group, joined, number, path, stroke
from wargame.hexes import DIRECTIONS, Hex
from wargame.places import Place

Corner = tuple[int, int]
"""The sum of the three hexes that meet there."""
Side = tuple[Corner, Corner]

_CORNERS = [
    (a[0] + b[0], a[1] + b[1]) for a, b in zip(DIRECTIONS[-1:] + DIRECTIONS, DIRECTIONS, strict=False)
]
_TOWARDS = {step: index for index, step in enumerate(DIRECTIONS)}


def side(hex_: Hex, index: int) -> Side:
    (a, b), (c, d) = _CORNERS[index], _CORNERS[(index + 1) % 6]
    q, r = 3 * hex_.q, 3 * hex_.r
    return (q + a, r + b), (q + c, r + d)


def sides(pairs: Iterable[tuple[Place, Place]]) -> list[Side]:
    steps = ((a.hex, (b.hex.q - a.hex.q, b.hex.r - a.hex.r)) for a, b in pairs if a.hex and b.hex)
    return [side(hex_, _TOWARDS[step]) for hex_, step in steps if step in _TOWARDS]


def points(plan: Plan, corners: list[Corner]) -> Array:
    zero, along_q, along_r = (np.array(plan.centre(Hex(*step))) for step in ((0, 0), (1, 0), (0, 1)))
    return np.asarray(np.array(corners) @ np.array([along_q - zero, along_r - zero]) / 3 + zero)


def lines(plan: Plan, found: Iterable[Side]) -> list[Array]:
    return [points(plan, chain) for chain in paths.chains(found)]


def rim(plan: Plan, hexes: Iterable[Hex]) -> list[Array]:
    """The rings round a set of hexes."""
    inside = dict.fromkeys(hexes)
    return lines(
        plan,
        (
            side(hex_, index)
            for hex_ in inside
            for index, (q, r) in enumerate(DIRECTIONS)
            if (hex_.q + q, hex_.r + r) not in inside
        ),
    )


def grid(plan: Plan, ink: str, opacity: float, *, whole: bool = False) -> Markup:
    """Each hexside once. A river stands in for the hexsides that it runs along."""
    wet = {
        frozenset((one.hex, other.hex))
        for style, pairs in plan.hexsides.items()
        if style.shape in ("river", "canal") and not whole
        for one, other in pairs
    }
    corners = plan.corners.tolist()
    steps = [f"l{number(x)} {number(y)}" for x, y in np.roll(plan.corners, -1, axis=0) - plan.corners]
    parts = []
    for hex_, place in plan.hexes.items():
        x, y = plan.centres[place]
        data, drawing = "", False
        for index, (q, r) in enumerate(DIRECTIONS):
            other = (hex_.q + q, hex_.r + r)
            wanted = frozenset((hex_, other)) not in wet if index < 3 else other not in plan.hexes
            if wanted:
                data += "" if drawing else f"M{x + corners[index][0]:.1f} {y + corners[index][1]:.1f}"
                data += steps[index]
            drawing = wanted
        parts.append(data)
    runs = joined(path("".join(parts[at : at + 100]), None) for at in range(0, len(parts), 100))
    return group(runs, fill="none", stroke_opacity=opacity, **stroke(ink, 1.2))
