"""The board sampled on a fine lattice, where sets of hexes become natural shapes in linear time."""

import math
from collections.abc import Iterable
from functools import cache
from hashlib import shake_128
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from numpy.typing import NDArray

from builder.art.map.paths import HEX, Array, loops
from builder.art.map.plan import Box, Plan
from builder.imports import put_off
from wargame.hexes import DIRECTIONS, Hex
from wargame.places import Place

# Its names for a camera's tags are half of the time that it takes to load.
with put_off("PIL.ExifTags"):
    from PIL import Image, ImageDraw

Field = NDArray[np.floating[Any]]

_TILE = 144
_RIM = 2


class Lattice:
    def __init__(self, origin: Array, step: float, shape: tuple[int, ...]) -> None:
        self.origin, self.step, self.shape = origin, step, (shape[0], shape[1])

    @staticmethod
    def over(box: Box, step: float) -> "Lattice":
        return Lattice(np.array(box[:2]), step, (int(box.height / step) + 2, int(box.width / step) + 2))

    def blurred(self, field: Field, reach: float) -> Field:
        """Softened as by a Gaussian whose deviation is `reach` drawing units."""
        variance, field = (reach / self.step) ** 2, field.astype(np.float32)
        # Each pass is a three-tap filter, its taps as far apart as those before it allow.
        gap = 1
        while variance > 0.05:
            weight = np.float32(min(1 / 3, variance / (2 * gap**2)))
            for _ in range(2):
                beside = np.empty_like(field)
                beside[gap:], beside[:gap] = field[:-gap], field[:1]
                beside[:-gap] += field[gap:]
                beside[-gap:] += field[-1:]
                beside *= weight
                field *= 1 - 2 * weight
                field += beside
                field = field.T
            variance -= 2 * float(weight) * gap**2
            gap += 1
        return field

    def noise(self, seed: int, wavelength: float, octaves: float = 0.6) -> Field:
        """Smooth noise from about -2 to 2."""
        tile = noise_tile(seed % 4, wavelength / self.step, octaves)
        tile = np.roll(tile, seed * 37, axis=(0, 1))
        rows, columns = self.shape
        return np.tile(tile, (rows // _TILE + 1, columns // _TILE + 1))[:rows, :columns]

    def painted(self, lines: Iterable[Array], width: float = 0) -> Field:
        """1 along these lines, or inside them if they have no width."""
        picture = Image.new("L", self.shape[::-1])
        pen = ImageDraw.Draw(picture)
        for line in lines:
            points = ((line - self.origin) / self.step + 0.5).ravel().tolist()
            if width:
                pen.line(points, 1, max(1, round(width / self.step)))
            else:
                pen.polygon(points, 1)
        return np.asarray(picture, dtype=np.float32)

    def sampled(self, field: Field, points: Array) -> Array:
        """Its value at each point, between the samples."""
        last = np.array(field.shape[::-1]) - 1.001
        (east, south), (x, y) = (
            part.T for part in np.modf(np.clip((points - self.origin) / self.step, 0, last))
        )
        x, y = x.astype(int), y.astype(int)
        upper, lower = (field[row, x] * (1 - east) + field[row, x + 1] * east for row in (y, y + 1))
        return np.asarray(upper * (1 - south) + lower * south)

    def rings(self, field: Field, level: float, stride: int = 1, least: int = 7) -> list[Array]:
        """Round where the field is above a level. Specks of fewer than `least` points are dropped."""
        sampled = field[::stride, ::stride]
        above = sampled > level
        rows, columns = np.flatnonzero(above.any(axis=1)), np.flatnonzero(above.any(axis=0))
        if not len(rows):
            return []
        top, left = max(rows[0] - 1, 0), max(columns[0] - 1, 0)
        padded = np.pad(sampled[top : rows[-1] + 2, left : columns[-1] + 2], 1, constant_values=level - 1)
        step = self.step * stride
        origin = self.origin + np.array([left - 1, top - 1]) * step
        return [ring * step + origin for ring in _contours(padded, level) if len(ring) >= least]

    def outline(self, field: Field, level: float, stride: int = 1, least: int = 7) -> str:
        """The same as path data, to be filled even-odd."""
        return loops(self.rings(field, level, stride, least))


class Ground(Lattice):
    """A lattice that knows which hex each sample is in."""

    def __init__(self, plan: Plan) -> None:
        whole = Lattice.over(plan.field.grown(20), 7.5 if plan.zoom >= 1 else 12)
        super().__init__(whole.origin, whole.step, whole.shape)
        self.plan = plan
        if plan.hexes:
            axial = np.array(list(plan.hexes))
            self._first = axial.min(axis=0) - _RIM
            self._on_map = np.zeros(axial.max(axis=0) - self._first + _RIM + 1, np.float32)
            self._on_map[tuple((axial - self._first).T)] = 1
            self._owner = self._owners()

    def mask(self, places: Iterable[Place]) -> Field:
        """1 in these hexes, and in those just off the map that lie mostly beside them."""
        table = np.zeros_like(self._on_map)
        table[tuple((np.array([place.hex for place in places]) - self._first).T)] = 1
        known = self._on_map
        for _ in range(_RIM):
            beside, neighbours = (
                sum(np.roll(layer, step, axis=(0, 1)) for step in DIRECTIONS) for layer in (table, known)
            )
            table = np.where(known, table, 2 * beside > neighbours).astype(np.float32)
            known = np.maximum(known, neighbours > 0)
        return table.take(self._owner)

    def softened(self, places: Iterable[Place]) -> Field:
        """These hexes with their corners worn away: above a half inside."""
        return self.blurred(self.mask(places), 0.17 * HEX)

    def wander(self, seed: int) -> Field:
        """Added to a softened shape, this makes its edge natural, yet keeps the middle of each hex its own."""
        return np.asarray(np.clip(self.noise(seed, 0.55 * HEX, 0.8) * 0.125, -0.26, 0.26))

    def _owners(self) -> NDArray[np.int32]:
        zero = np.array(self.plan.centre(Hex(0, 0)))
        axes = np.array([self.plan.centre(Hex(1, 0)), self.plan.centre(Hex(0, 1))]) - zero
        y, x = (
            (np.arange(count) * self.step + start).astype(np.float32)
            for count, start in zip(self.shape, (self.origin - zero)[::-1], strict=True)
        )
        q, r = (x * float(a) + y[:, None] * float(b) for a, b in np.linalg.inv(axes).T)
        # The nearest hex, by the three families of lines that hexsides lie on.
        one, two, three = np.ceil(2 * q + r), np.ceil(r - q), np.ceil(-q - 2 * r)
        whole = (np.rint((one - two) / 3), np.rint((two - three) / 3))
        column, row = (
            np.clip(part.astype(np.int32) - int(first), 0, size - 1)
            for part, first, size in zip(whole, self._first, self._on_map.shape, strict=True)
        )
        return np.asarray(column * self._on_map.shape[1] + row, np.int32)


def _contours(field: Field, level: float) -> list[Array]:
    """As `contourpy.contour_generator` finds them, which would load numpy's masked arrays for nothing."""
    rows, columns = field.shape
    x, y = np.meshgrid(np.arange(columns, dtype=float), np.arange(rows, dtype=float))
    no_mask: Any = None
    tracer = SerialContourGenerator(
        x,
        y,
        field.astype(float),
        no_mask,
        corner_mask=False,
        line_type=LineType.Separate,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    return list(map(np.asarray, tracer.lines(level)))


def uniform(seed: int, shape: tuple[int, ...]) -> Field:
    """Numbers from 0 to 1 that no release of any library will change."""
    words = np.frombuffer(shake_128(bytes([seed])).digest(2 * math.prod(shape)), "<u2")
    return (words.astype(np.float32) / 65536).reshape(shape)


@cache
def noise_tile(seed: int, wavelength: float, octaves: float, side: int = _TILE) -> Field:
    frequency = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side)) + 1e-9
    phases = np.exp(2j * np.pi * uniform(seed, frequency.shape))
    tile = np.fft.irfft2(phases * np.exp(-((np.log(frequency * wavelength) / octaves) ** 2) / 2) / frequency)
    return np.asarray(tile / tile.std(), np.float32)
