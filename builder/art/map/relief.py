"""Shaded relief: high ground is worn into ridges and valleys, and lit from the north-west."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from builder.art.drawing import path
from builder.art.map.lattice import Field, Lattice, noise_tile
from builder.art.themes import Style

_STEPS = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
_RUNS = np.hypot(*np.array(_STEPS).T).astype(np.float32)
_ROUNDS = 6
_MOST_SAMPLES = 120_000
"""Past this, mountains are modelled more coarsely, to keep the files small."""
HILLS_TILE = 400
_HILLS_STEP = 5

Washes = tuple[tuple[float, ...], float]
"""The slopes at which another wash is laid, and how strong each is."""


def mountains(lattice: Lattice, land: Field, style: Style) -> str:
    """Ranges that fill the shapes where `land` is above a half."""
    rows, columns = (np.flatnonzero((land > 0.5).any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        return ""
    stride = 1 + (np.count_nonzero(land > 0.5) > _MOST_SAMPLES)
    land = np.pad(land[rows[0] : rows[-1] + 1 : stride, columns[0] : columns[-1] + 1 : stride], 2)
    step = lattice.step * stride
    part = Lattice(
        lattice.origin + np.array([columns[0], rows[0]]) * lattice.step - 2 * step, step, land.shape
    )
    inside = land > 0.5
    dome = part.blurred(inside.astype(np.float32), 40) * 10 + part.noise(2, step * 9) * 0.06
    height = part.blurred(_eroded(inside, dome, 7), step * 0.55)
    south, east = np.gradient(height)
    slope = (south + east) * np.clip((land - 0.5) * 6, 0, 1)
    summits = ""
    for level in (8, 12.5) if style.light else ():
        summits += _wash(part.outline(height + slope * 1.5, level), style.light, 0.28)
    return summits + _lit(part, slope, style, ((0.05, 0.3, 0.55, 0.8), 0.125), ((0.2, 0.62), 0.24))


def hills(style: Style, _spread: float) -> str:
    """A seamless tile of low, worn hills."""
    part, slope = _hill_slopes()
    return _lit(part, slope, style, ((0.04, 0.26, 0.5), 0.062), ((0.18, 0.46), 0.16))


@cache
def _hill_slopes() -> tuple[Lattice, Field]:
    side = HILLS_TILE // _HILLS_STEP
    swell = noise_tile(3, 19, 0.35, side)
    height = np.pad(_eroded(swell > -1.25, swell + 1.3, 3.5), 4, "wrap")
    part = Lattice(np.array([-4.0, -4.0]) * _HILLS_STEP, _HILLS_STEP, height.shape)
    south, east = np.gradient(part.blurred(height, _HILLS_STEP * 0.7))
    return part, np.asarray(south + east)


def _lit(lattice: Lattice, slope: Field, style: Style, shadows: Washes, lights: Washes) -> str:
    markup = ""
    for ink, facing, (levels, strength) in ((style.ink, -slope, shadows), (style.light, slope, lights)):
        for level in levels if ink else ():
            markup += _wash(lattice.outline(facing, level), ink, strength)
    return markup


def _wash(data: str, ink: str, strength: float) -> str:
    return path(data, ink, f'fill-opacity="{strength}" fill-rule="evenodd"') if data else ""


def _eroded(inside: NDArray[np.bool_], start: Field, spur: float) -> Field:
    """Heights at which each slope is as gentle as the water that it carries makes it.

    `spur` is how many samples drain together before they cut a valley.
    """
    cells = np.flatnonzero(inside)
    count = len(cells)
    index = np.full(inside.size, count, np.int32)
    index[cells] = np.arange(count)
    around = np.stack([np.roll(index.reshape(inside.shape), step, (0, 1))[inside] for step in _STEPS], axis=1)
    whims = np.random.RandomState(1).uniform(0.6, 1.4, around.shape).astype(np.float32) / _RUNS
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
