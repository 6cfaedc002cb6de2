"""Telling a dot from a letter, and a railway from a road of the same ink, by the shape of things round a point."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from builder.editor.proposals.scan import BLURS, Floats, Scan, batches, distances, perceived, spread_out

SHAPES = 200
_SAMPLES = 40_000
Points = NDArray[np.complex64]
"""Across and down as one number, so that multiplying turns them."""


class Shapes:
    """The map's own typical shapes, at the same offsets from each of many middles."""

    def __init__(self, scan: Scan, middles: Points, ways: Points, offsets: Points, facing: Points) -> None:
        """Offsets are turned by each middle's way. Shapes are measured along and across `facing`, turned likewise."""
        self._scan, self._offsets, self._facing = scan, offsets, facing
        self._frames = np.stack((middles, ways), axis=1)
        random = np.random.default_rng(0)
        some = self._frames[random.permutation(len(middles))[:2000]]
        looks = np.concatenate([self._looks(batch) for batch in batches(some)])
        self._typical, _ = spread_out(looks[random.integers(len(looks), size=_SAMPLES)], SHAPES, random, 1)
        apart = distances(self._typical, self._typical)
        self.alike: Floats = np.exp(-apart / (np.median(np.sort(apart, axis=1)[:, 1]) + 1))

    def __iter__(self) -> Iterator[NDArray[np.intp]]:
        """A batch of middles at a time, with the nearest typical shape at each offset."""
        for frames in batches(self._frames):
            yield distances(self._looks(frames), self._typical).argmin(axis=1).reshape(len(frames), -1)

    def _looks(self, frames: Points) -> Floats:
        """Colour, how it stands out at three sizes, and how lightness bends and slopes each way."""
        middle, way = frames.T[..., None]
        points = middle + way * self._offsets

        def seen(blur: int, step: complex = 0) -> Floats:
            at = points + way * self._facing * step
            return perceived(self._scan.sample(np.stack((at.real, at.imag), axis=-1), blur))

        sharp, fine, coarse, broad = map(seen, range(len(BLURS)))
        standing_out = (sharp - fine, fine - coarse, coarse - broad)
        parts = [fine / 2, (fine - broad)[..., 1:], *(2 * each[..., :1] for each in standing_out)]
        for blur, here, reach in ((1, fine, 0.04), (2, coarse, 0.08)):
            for step in (reach, reach * 1j):
                ahead, behind = seen(blur, step)[..., :1], seen(blur, -step)[..., :1]
                parts += [(ahead + behind) / 2 - here[..., :1], np.abs(ahead - behind) / 2]
        return np.concatenate(parts, axis=-1).reshape(points.size, -1)
