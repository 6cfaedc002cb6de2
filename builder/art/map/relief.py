"""Shaded relief: high ground is worn into ridges and valleys, and lit from the north-west."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from builder.art.map.lattice import Field, Lattice, noise_tile, uniform
from builder.art.svg import Markup, joined, path
from builder.art.themes import Style

_STEPS = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
_RUNS = np.hypot(*np.array(_STEPS).T).astype(np.float32)
_ROUNDS = 7
_STEP = 4
_MOST_SAMPLES = 150_000
"""Past this, mountains are modelled more coarsely, to keep the files small."""
HILLS_TILE = 400
_HILL_STEP = 5

# The slopes at which another wash is laid: of shadow, then of light.
_PEAK_LEVELS = ((0.06, 0.25, 0.48, 0.75), (0.15, 0.42, 0.75))
_HILL_LEVELS = ((0.05, 0.22, 0.44), (0.14, 0.4))


def mountains(lattice: Lattice, land: Field, style: Style) -> Markup:
    """Ranges that fill the shapes where `land` is above a half."""
    rows, columns = (np.flatnonzero((land > 0.5).any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        return ()
    step = max(_STEP, lattice.step * math.sqrt(np.count_nonzero(land > 0.5) / _MOST_SAMPLES))
    top, left = max(0, rows[0] - 1), max(0, columns[0] - 1)
    land = np.pad(_resampled(land[top : rows[-1] + 2, left : columns[-1] + 2], step / lattice.step), 2)
    part = Lattice(lattice.origin + np.array([left, top]) * lattice.step - 2 * step, step, land.shape)
    inside = land > 0.5
    dome = (part.blurred(inside.astype(np.float32), 11 * step) - 0.3) * 20 + part.noise(2, 24 * step)
    height = _eroded(inside, np.maximum(dome, 0.1), max(8, 110 / step))
    slope = _slopes(part, height) * np.clip((land - 0.5) * 6, 0, 1)
    return _washes(_traced(part, slope, _PEAK_LEVELS), style, 0.125, 0.23)


def hills(style: Style, _spread: float, side: int = HILLS_TILE) -> Markup:
    """A seamless tile of low, worn, stony hills; or with a smaller `side`, a corner of it."""
    spots = (2 + uniform(5, (520, 2)) * (HILLS_TILE - 6)).tolist()
    stones = "".join(f"M{x:.0f} {y:.0f}l1.2-1.4 1.2 1.4-1.2 1z" for x, y in spots if max(x, y) < side)
    return _washes(_hill_shapes(side), style, 0.075, 0.19) + path(stones, style.ink, fill_opacity=0.4)


@cache
def _hill_shapes(side: int) -> list[list[str]]:
    samples = side // _HILL_STEP + 5
    slope = _hill_slopes()[:samples, :samples]
    return _traced(Lattice(np.full(2, -2.0 * _HILL_STEP), _HILL_STEP, slope.shape), slope, _HILL_LEVELS)


@cache
def _hill_slopes() -> Field:
    """From two samples before the tile."""
    overlap = 16
    swell = noise_tile(3, 19, 0.35, HILLS_TILE // _HILL_STEP)
    height = np.pad(_eroded(swell > -1.25, swell + 1.3, 8), overlap, "wrap")
    return _slopes(Lattice(np.zeros(2), _HILL_STEP, height.shape), height)[overlap - 2 :, overlap - 2 :]


def _resampled(field: Field, gap: float) -> Field:
    """Every `gap` samples, which need not be a whole number."""
    for _ in range(2):
        part, whole = np.modf(np.arange(0, len(field) - 1.001, gap, dtype=np.float32))
        row = whole.astype(int)
        field = (field[row] * (1 - part[:, None]) + field[row + 1] * part[:, None]).T
    return field


def _slopes(lattice: Lattice, height: Field) -> Field:
    """Positive where they face the light. As on a Swiss map, contrast is sharpest on the crests."""
    height = lattice.blurred(height, lattice.step * 0.4)
    prominence = np.clip(height / (lattice.blurred(height, 5.5 * lattice.step) + 0.5), 0, 2)
    south, east = np.gradient(height)
    return np.asarray((south + east) * prominence**1.5 * 0.62)


def _traced(lattice: Lattice, slope: Field, levels: tuple[tuple[float, ...], ...]) -> list[list[str]]:
    return [
        [lattice.outline(facing, level) for level in each]
        for facing, each in zip((-slope, slope), levels, strict=True)
    ]


def _washes(shapes: list[list[str]], style: Style, shadow: float, light: float) -> Markup:
    return joined(
        path(data, ink, fill_opacity=strength, fill_rule="evenodd")
        for each, ink, strength in zip(shapes, (style.ink, style.light), (shadow, light), strict=True)
        for data in each
        if data and ink
    )


def _eroded(inside: NDArray[np.bool_], start: Field, spur: float) -> Field:
    """Heights at which each slope is as gentle as the water that it carries makes it.

    `spur` is how many samples drain together before they cut a valley.
    """
    cells = np.flatnonzero(inside)
    count = len(cells)
    index = np.full(inside.size, count, np.int32)
    index[cells] = np.arange(count)
    around = np.stack([np.roll(index.reshape(inside.shape), step, (0, 1))[inside] for step in _STEPS], axis=1)
    whims = (0.6 + 0.8 * uniform(1, around.shape)) / _RUNS
    every = np.arange(count)
    # One more cell, at height 0, stands for all the low ground.
    height = np.append(start.ravel()[cells], np.float32(0))
    for _ in range(_ROUNDS):
        drops = (height[:count, None] - height[around]) * whims
        way = drops.argmax(axis=1)
        below = np.append(np.where(drops[every, way] > 0, around[every, way], count), count)
        water, hops = np.ones(count + 1), []
        while (below < count).any():
            hops.append(below)
            water += np.bincount(below, water, count + 1)
            below = below[below]
        height = np.append(_RUNS[way] * np.minimum(1, spur / water[:count]), 0).astype(np.float32)
        for hop in hops:
            height += height[hop]
    heights = np.zeros(inside.size, np.float32)
    heights[cells] = height[:count]
    return heights.reshape(inside.shape)
