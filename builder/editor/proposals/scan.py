"""A map's picture, laid straight on its grid and reduced to a palette of its own colours."""

from collections.abc import Iterator
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Floats = NDArray[np.float32]
Matrix = tuple[float, float, float, float, float, float]
"""Takes a picture's pixels to hex widths, in the order of SVG's `matrix`."""

_Number = TypeVar("_Number", bound=np.generic)

COLOURS = 48
BLURS = ((0, 1), (1.2, 1), (2.5, 1), (5, 2))
"""Each one's radius in pixels, and how many pixels across are kept as one."""
_FINEST = 64
"""Pixels to a hex width."""
_MOST_PIXELS = 40_000_000
_LEVELS = 32
_AT_ONCE = 400


class Scan:
    def __init__(self, picture: Image.Image, matrix: Matrix, centres: Floats) -> None:
        """`centres` are those of the board's hexes, in hex widths."""
        self.centres = centres
        self._corner = centres.min(axis=0) - 1
        extent = centres.max(axis=0) + 1 - self._corner
        self.scale = min(_FINEST, float(np.sqrt(_MOST_PIXELS / extent.prod())))
        forward = np.array([matrix[0::2], matrix[1::2], (0, 0, 1)], float)
        forward[:2, 2] -= self._corner
        forward[:2] *= self.scale
        # Averaged down first, or thin lines would fall between the samples.
        shrink = min(1.0, float(np.sqrt(abs(np.linalg.det(forward)))))
        size = max(1, round(picture.width * shrink)), max(1, round(picture.height * shrink))
        small = _on_white(picture).resize(size, Image.Resampling.BOX)
        back = np.diag((size[0] / picture.width, size[1] / picture.height, 1)) @ np.linalg.inv(forward)
        width, height = (extent * self.scale).astype(int)
        straight = small.transform(
            (width, height), Image.Transform.AFFINE, tuple(back[:2].ravel()), Image.Resampling.BILINEAR
        )
        self._blurred = {0: np.asarray(straight)}

    def sample(self, points: Floats, blur: int = 0) -> NDArray[np.uint8]:
        """The colours at these points, which are in hex widths. `blur` is an index to `BLURS`."""
        radius, step = BLURS[blur]
        if blur not in self._blurred:
            small = Image.fromarray(self._blurred[0]).reduce(step)
            self._blurred[blur] = np.asarray(small.filter(ImageFilter.GaussianBlur(radius / step)))
        at = ((points - self._corner) * (self.scale / step)).astype(np.intp)
        height, width, _ = self._blurred[blur].shape
        index = at[..., 1].clip(0, height - 1) * width + at[..., 0].clip(0, width - 1)
        return np.asarray(self._blurred[blur].reshape(-1, 3).take(index, axis=0))

    def colours_at(self, points: Floats) -> NDArray[np.uint8]:
        """The nearest of the palette's colours."""
        return self._palette[1][_bin(self.sample(points))]

    @property
    def palette(self) -> Floats:
        return self._palette[0]

    @cached_property
    def _palette(self) -> tuple[Floats, NDArray[np.uint8]]:
        """By k-means, in which a colour counts for the root of its area, so that thin lines keep theirs."""
        random = np.random.default_rng(0)
        points = self.centres[random.integers(len(self.centres), size=400_000)]
        points += random.uniform(-0.5, 0.5, points.shape).astype(np.float32)
        counts = np.bincount(_bin(self.sample(points)), minlength=_LEVELS**3)
        every = perceived((np.indices((_LEVELS,) * 3).reshape(3, -1).T + 0.5) * (256 / _LEVELS))
        seen, weights = every[counts > 0], np.sqrt(counts[counts > 0])
        palette = seen[[weights.argmax()]]
        while len(palette) < COLOURS:
            palette = np.vstack((palette, seen[(distances(seen, palette).min(axis=1) * weights).argmax()]))
        for _ in range(8):
            share = (distances(seen, palette).argmin(axis=1) == np.arange(COLOURS)[:, None]) * weights
            used = share.any(axis=1)
            palette[used] = share[used] @ seen / share[used].sum(axis=1, keepdims=True)
        return palette, distances(every, palette).argmin(axis=1).astype(np.uint8)


def perceived(rgb: NDArray[np.generic]) -> Floats:
    """Lightness, green to red and blue to yellow. Hue counts double, since shading changes only lightness."""
    return rgb.astype(np.float32) @ np.array([(0.3, 1, 0.5), (0.6, -1, 0.5), (0.1, 0, -1)], np.float32)


def distances(some: Floats, others: Floats) -> Floats:
    """Squared, from each of some to each of the others."""
    squared: Floats = (some**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * some @ others.T
    return squared.clip(0)


def shares(kinds: NDArray[np.generic], count: int = COLOURS) -> Floats:
    """For each row, the share of it that is of each kind."""
    rows = kinds.reshape(len(kinds), -1).astype(np.intp)
    found = np.bincount((rows + count * np.arange(len(rows))[:, None]).ravel(), minlength=count * len(rows))
    return (found.reshape(-1, count) / rows.shape[1]).astype(np.float32)


def spread_out(rows: Floats, count: int, random: np.random.Generator, power: float) -> tuple[Floats, float]:
    """Rows picked so that rare kinds have some too (as k-means++ does), and how far the rest are from them."""
    chosen, far = [0], distances(rows, rows[:1])[:, 0]
    while len(chosen) < count:
        odds = far.astype(float) ** power + 1e-9
        chosen.append(int(random.choice(len(rows), p=odds / odds.sum())))
        far = np.minimum(far, distances(rows, rows[chosen[-1:]])[:, 0])
    return rows[chosen], float(far.mean())


def batches(rows: NDArray[_Number]) -> Iterator[NDArray[_Number]]:
    """A few at a time, to bound the memory that a large map takes."""
    return (rows[start : start + _AT_ONCE] for start in range(0, len(rows), _AT_ONCE))


def _bin(rgb: NDArray[np.uint8]) -> NDArray[np.intp]:
    red, green, blue = np.moveaxis(rgb // (256 // _LEVELS), -1, 0).astype(np.intp)
    return np.asarray((red * _LEVELS + green) * _LEVELS + blue)


def _on_white(picture: Image.Image) -> Image.Image:
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")).convert(
        "RGB"
    )
