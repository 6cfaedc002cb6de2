"""Finding more of a river, a road or a town, from a few examples of it.

Nobody marks where there is none. But there is none in most places, so the examples are told from all the rest, and then
again from the rest without what was found.
"""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from builder.editor.proposals.scan import COLOURS, Floats, Scan, batches, distances, shares

LIKE = 0.5
"""The score above which a thing is proposed."""
_SAME_INK = 10
"""How far apart two colours may be and still count towards each other, as on a scan."""
_RIDGE = 0.3


def describe_hexsides(scan: Scan, pairs: NDArray[np.intp]) -> Floats:
    """What runs along the side between each pair of hexes. Pairs are of indexes."""
    return _describe_strips(scan, pairs, along=1j, length=0.24, width=0.14)


def describe_links(scan: Scan, pairs: NDArray[np.intp]) -> Floats:
    """What runs across it, from one hex into the other."""
    return _describe_strips(scan, pairs, along=1, length=0.2, width=0.25)


def _describe_strips(
    scan: Scan, pairs: NDArray[np.intp], along: complex, length: float, width: float
) -> Floats:
    """How much of a strip's length each colour runs, how broad it is, and whether it is also beside the strip."""
    steps, reach = np.linspace(-length, length, 16), np.arange(-width - 0.1, width + 0.1, 1 / 80)
    inner = np.abs(reach) <= width
    offsets = along * (steps[:, None] + 1j * reach)
    alike = np.exp(-distances(scan.palette, scan.palette) / (2 * _SAME_INK**2))
    found = []
    for ends in batches(scan.centres[pairs]):
        one, other = (ends @ np.array((1, 1j), np.complex64)).T[..., None, None]
        points = (one + other) / 2 + (other - one) * offsets
        colours = scan.colours_at(np.stack((points.real, points.imag), axis=-1))
        cuts = shares(colours[..., inner].reshape(-1, inner.sum())).reshape(len(ends), len(steps), COLOURS)
        present = ((cuts * inner.sum()) @ alike).clip(0, 1)
        halves = present.reshape(len(ends), 2, -1, COLOURS).mean(axis=2)
        beside = [shares(colours[..., side]) for side in (reach < -width, reach > width)]
        parts = (
            halves.min(axis=1),
            present.mean(axis=1) ** 3,
            np.sqrt(cuts.mean(axis=1) @ alike),
            np.sqrt(np.maximum(*beside) @ alike),
        )
        found.append(np.hstack(parts))
    return np.concatenate(found).astype(np.float32)


def describe_centres(scan: Scan) -> Floats:
    """The colours in each hex, and at its middle, where a town's symbol stands."""
    points = (np.indices((56, 56)).reshape(2, -1).T - 27.5).astype(np.float32) / 64
    points = points[np.hypot(*points.T) < 0.44]
    middle = np.hypot(*points.T) < 0.16
    found = []
    for some in batches(scan.centres):
        colours = scan.colours_at(some[:, None] + points)
        whole = shares(colours)
        found.append(
            np.hstack((np.sqrt(whole), np.sqrt(shares(colours[:, middle])), (whole * 60).clip(0, 1)))
        )
    return np.concatenate(found)


def find_like(looks: Floats, examples: Collection[int], ruled_out: Collection[int] = ()) -> Floats:
    """How like the examples each thing is: about 0 for none, and 1 for the same."""
    yes, no = np.zeros((2, len(looks)), bool)
    yes[list(examples)], no[list(ruled_out)] = True, True
    looks = np.hstack((looks - looks.mean(axis=0), np.ones((len(looks), 1), np.float32)))
    # Ridge regression. The last column is the constant, which is all but free.
    ridge = np.diag([*[_RIDGE * looks.var(axis=0).mean()] * (looks.shape[1] - 1), 0]) + 1e-6 * np.eye(
        looks.shape[1]
    )
    rest = ~yes
    for _ in range(2):
        weights = (yes | no) / yes.sum() + 2 * rest / max(rest.sum(), 1)
        weighted = looks.T * weights.astype(np.float32)
        scores: Floats = looks @ np.linalg.solve(weighted @ looks + ridge, weighted @ yes)
        scores /= np.median(scores[yes])
        rest = ~yes & (scores < LIKE)
    return scores
