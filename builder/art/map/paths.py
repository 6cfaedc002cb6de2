"""Lines as arrays of points, and as compact SVG path data."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from wargame.grid import Point

Array = NDArray[np.float64]
Node = TypeVar("Node", bound=Hashable)

HEX = 120.0
"""Drawing units to a hex width. Themes give sizes in these."""
_BUT_AN_END = slice(-1), slice(1, None)


def polyline(points: Array | Sequence[Point], closed: bool = False) -> str:
    tenths = np.rint(np.asarray(points) * 10)
    return f"M{_numbers(tenths[0])}l{_numbers(tenths[1:] - tenths[:-1])}{'z' * closed}"


def polygons(rings: Iterable[Array | Sequence[Point]]) -> str:
    return "".join(polyline(ring, closed=True) for ring in rings)


def loops(rings: Sequence[Array]) -> str:
    """A smooth closed curve inside each ring, whose last point repeats its first."""
    if not rings:
        return ""
    corners, onward = (
        np.rint(np.concatenate([ring[part] for ring in rings]) * 5) * 2 for part in _BUT_AN_END
    )
    ends = np.cumsum([len(ring) - 1 for ring in rings])
    starts = np.append(0, ends[:-1])
    middles = (corners + onward) / 2
    before = np.roll(middles, 1, axis=0)
    before[starts] = middles[ends - 1]
    steps, firsts = _spelt(np.hstack((corners - before, middles - before))), _spelt(before[starts])
    curves = [
        f"M{firsts[2 * at]} {firsts[2 * at + 1]}q{' '.join(steps[4 * start : 4 * end])}z"
        for at, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True))
    ]
    return "".join(curves).replace(" -", "-")


def wedges(bases: Array, reaches: Array, widths: Array) -> str:
    """Thin triangles, each from the middle of its base to a tip that lies `reaches` away."""
    across = reaches[:, ::-1] * (1, -1) * (widths / np.maximum(np.hypot(*reaches.T), 1e-9))[:, None]
    tenths = np.rint(np.hstack((bases - across / 2, across, reaches - across / 2)) * 10).astype(np.int64)
    return ("M%s %sl%s %s %s %sz" * len(tenths)) % tuple(map(_SPELT.__getitem__, tenths.ravel().tolist()))


def _numbers(tenths: Array) -> str:
    return " ".join(_spelt(tenths)).replace(" -", "-")


def _spelt(tenths: Array) -> list[str]:
    return list(map(_SPELT.__getitem__, tenths.astype(np.int64).ravel().tolist()))


class _Spellings(dict[int, str]):
    def __missing__(self, tenths: int) -> str:
        text = f"{tenths / 10:.1f}".removesuffix(".0")
        if abs(tenths) < 2000:
            self[tenths] = text
        return text


_SPELT = _Spellings()


def rounded(points: Array, times: int = 1, cut: float = 0.25) -> Array:
    """Cut the corners of an open line, keeping its ends."""
    for _ in range(times):
        step = (points[1:] - points[:-1]) * cut
        cuts = np.stack((points[:-1] + step, points[1:] - step), axis=1).reshape(-1, 2)
        points = np.concatenate((points[:1], cuts[1:-1], points[-1:]))
    return points


def normals(points: Array) -> Array:
    """Unit vectors at right angles to a line, one for each point."""
    padded = np.concatenate((points[:1], points, points[-1:]))
    along = padded[2:] - padded[:-2]
    length = np.maximum(np.hypot(along[:, 0], along[:, 1]), 1e-9)
    return np.stack((along[:, 1] / length, -along[:, 0] / length), axis=1)


def distances(points: Array) -> Array:
    """How far along a line each of its points is."""
    steps = points[1:] - points[:-1]
    return np.concatenate(([0.0], np.cumsum(np.hypot(steps[:, 0], steps[:, 1]))))


def spaced(points: Array, gap: float) -> Array:
    """Points at even distances along a line, from end to end."""
    run = distances(points)
    stops = np.linspace(0, run[-1], max(2, round(run[-1] / gap) + 1))
    return np.stack((np.interp(stops, run, points[:, 0]), np.interp(stops, run, points[:, 1])), axis=1)


def stretches(points: Array, wanted: NDArray[np.bool_]) -> list[Array]:
    """The runs of a line's points that are wanted, where there are two or more together."""
    edges = np.flatnonzero(np.diff(wanted, prepend=False, append=False)).reshape(-1, 2).tolist()
    return [points[start:end] for start, end in edges if end - start > 1]


def chains(links: Iterable[tuple[Node, Node]]) -> list[list[Node]]:
    """A network as runs from one end or junction to the next. A ring ends where it starts."""
    joins: dict[Node, dict[Node, None]] = {}
    for one, other in links:
        joins.setdefault(one, {})[other] = None
        joins.setdefault(other, {})[one] = None
    stops = {node: None for node, others in joins.items() if len(others) != 2}
    found = []
    for start in (*stops, *joins):
        while joins[start]:
            chain = [start]
            while joins[chain[-1]] and (len(chain) == 1 or chain[-1] not in stops):
                following = next(iter(joins[chain[-1]]))
                del joins[chain[-1]][following], joins[following][chain[-1]]
                chain.append(following)
            found.append(chain)
    return found


def chance(*seeds: float) -> float:
    """A number from -1 to 1 that depends on the seeds alone, so that an edit moves nothing far from it."""
    mixed = 0x9E3779B9
    for seed in seeds:
        mixed = ((mixed ^ round(seed)) * 0x85EBCA6B) & 0xFFFFFFFF
        mixed = ((mixed ^ mixed >> 15) * 0xC2B2AE35) & 0xFFFFFFFF
        mixed ^= mixed >> 13
    return mixed / 0x7FFFFFFF - 1
