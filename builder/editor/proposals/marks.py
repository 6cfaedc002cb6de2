"""Finding more of a river, a road or a town, from a few examples of it.

Nobody marks where there is none. But there is none in most places, so the examples are told from all the rest, and then
again a few times, with the surest finds as examples too.
"""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from builder.editor.proposals.scan import COLOURS, Floats, Scan, batches, distances, shares
from builder.editor.proposals.shapes import SHAPES, Points, Shapes

LIKE = 0.5
"""The score above which a thing is proposed."""
_SAME_INK = 10
"""How far apart two colours may be and still count towards each other, as on a scan."""
_SURE = 0.75
_RIDGE = 0.0005
_FEW = 1.0
"""More of a ridge for a small board and few examples, which are too easily fitted."""
_ROUNDS = 4
_COMPONENTS = 200
_GOES_ON = 0.4


def describe_hexsides(scan: Scan, pairs: NDArray[np.intp]) -> Floats:
    """What runs along the side between each pair of hexes. Pairs are of indexes.

    By colour alone, since a border or a name beside a river changes its shape.
    """
    return _condensed(_strip_colours(scan, pairs, along=1j, length=0.24, width=0.14))


def describe_links(scan: Scan, pairs: NDArray[np.intp]) -> Floats:
    """What runs across it, from one hex into the other."""
    length, width = 0.2, 0.25
    return _condensed(_strip_colours(scan, pairs, 1, length, width), _link_shapes(scan, pairs, length, width))


def _link_shapes(scan: Scan, pairs: NDArray[np.intp], length: float, width: float) -> Floats:
    """How far each shape runs in both halves of a strip, and how much there is of it."""
    one, other = _points(scan.centres[pairs]).T
    offsets = (np.linspace(-length, length, 12)[:, None] + 1j * np.arange(-width, width, 0.02)).astype(
        np.complex64
    )
    steps, across = offsets.shape
    shapes = Shapes(scan, (one + other) / 2, other - one, offsets.ravel(), np.ones(1, np.complex64))
    found = []
    for some in shapes:
        cuts = (shares(some.reshape(-1, across), SHAPES) @ shapes.alike).reshape(
            len(some), 2, steps // 2, SHAPES
        )
        running = (cuts * across).clip(0, 1).mean(axis=2).min(axis=1)
        found.append(np.hstack((running, np.sqrt(cuts.mean(axis=(1, 2))))))
    return np.concatenate(found)


def _strip_colours(
    scan: Scan, pairs: NDArray[np.intp], along: complex, length: float, width: float
) -> Floats:
    """How much of a strip's length each colour runs, how broad it is, and whether it is also beside the strip."""
    steps, reach = np.linspace(-length, length, 16), np.arange(-width - 0.1, width + 0.1, 1 / 80)
    inner = np.abs(reach) <= width
    offsets = along * (steps[:, None] + 1j * reach)
    alike = np.exp(-distances(scan.palette, scan.palette) / (2 * _SAME_INK**2))
    found = []
    for ends in batches(scan.centres[pairs]):
        one, other = _points(ends).T[..., None, None]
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
    return _condensed(_centre_colours(scan), _centre_shapes(scan))


def _centre_colours(scan: Scan) -> Floats:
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


def _centre_shapes(scan: Scan) -> Floats:
    """The shapes at a hex's middle, and in two rings round it."""
    across, down = (np.indices((24, 24)).reshape(2, -1) - 11.5) / 32
    offsets = (across + 1j * down).astype(np.complex64)
    offsets = offsets[np.abs(offsets) < 0.36]
    rings, middles = np.digitize(np.abs(offsets), (0.1, 0.2)), _points(scan.centres)
    shapes = Shapes(scan, middles, np.ones_like(middles), offsets, offsets / np.abs(offsets))
    found = (
        np.hstack([shares(some[:, rings == ring], SHAPES) @ shapes.alike for ring in range(3)])
        for some in shapes
    )
    return np.asarray(np.sqrt(np.concatenate([*found])))


def _points(centres: Floats) -> Points:
    return np.asarray(centres @ np.array((1, 1j), np.complex64))


def _condensed(*looks: Floats) -> Floats:
    """By principal components, and with a constant as the last."""
    whole = np.hstack(looks).astype(np.float32)
    whole -= whole.mean(axis=0)
    whole /= np.sqrt(whole.var(axis=0).sum()) + 1e-6
    axes = np.linalg.eigh(whole.T @ whole).eigenvectors[:, -_COMPONENTS:]
    return np.hstack((whole @ axes, np.ones((len(whole), 1), np.float32)))


def find_like(
    looks: Floats,
    examples: Collection[int],
    ruled_out: Collection[int] = (),
    links: NDArray[np.intp] | None = None,
) -> Floats:
    """How like the examples each thing is: about 0 for none, and 1 for the same. `links` are a route's pairs."""
    yes, no, sure = np.zeros((3, len(looks)), bool)
    yes[list(examples)], no[list(ruled_out)] = True, True
    # Ridge regression, in which the constant is all but free.
    ridge = np.diag([*[_RIDGE + _FEW / len(looks) / yes.sum()] * (looks.shape[1] - 1), 1e-6])
    rest, everything = ~yes, looks.T @ looks
    for _ in range(_ROUNDS):
        told = yes | no | sure
        weights = (yes | no) / yes.sum() + sure / max(sure.sum(), yes.sum())
        weighted = looks[told].T * weights[told]
        background = 2 * (everything - looks[~rest].T @ looks[~rest]) / max(rest.sum(), 1)
        inverse = np.linalg.inv(weighted @ looks[told] + background + ridge)
        scores: Floats = looks @ (inverse @ weighted @ (yes | sure)[told]).astype(np.float32)
        # An example flatters itself, so the scale is what each would score if it were left out.
        own = (looks[yes] @ inverse * looks[yes]).sum(axis=1) / yes.sum()
        scores /= max(np.median((scores[yes] - own) / (1 - own)), np.median(scores[yes]) / 3)
        if links is not None:
            scores += _GOES_ON * (_onward(links, np.where(yes | no, yes, scores.clip(0, 1))) - 0.6)
        rest, sure = ~yes & (scores < LIKE), ~yes & ~no & (scores > _SURE)
    return scores


def _onward(links: NDArray[np.intp], scores: Floats) -> Floats:
    """For each link, how well a route goes on from its two ends: a road seldom stops in a field."""
    ends, both = links.ravel(), np.repeat(scores, 2)
    order = np.lexsort((-both, ends))
    is_best = np.zeros(len(ends), bool)
    is_best[order[np.unique(ends[order], return_index=True)[1]]] = True
    best, second = np.zeros((2, ends.max() + 1), np.float32)
    best[ends[is_best]] = both[is_best]
    np.maximum.at(second, ends[~is_best], both[~is_best])
    return np.asarray(np.where(is_best, second[ends], best[ends]).reshape(-1, 2).mean(axis=1))
