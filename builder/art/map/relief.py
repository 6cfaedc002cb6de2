"""Shaded relief: high ground is worn into ridges and valleys, and lit from the north-west."""

import numpy as np
from numpy.typing import NDArray

from builder.art.drawing import path
from builder.art.map.lattice import Field, Lattice
from builder.art.map.plan import Box
from builder.art.themes import Style

_STEPS = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
_RUNS = np.hypot(*np.array(_STEPS).T).astype(np.float32)
_ROUNDS = 6
# For each tone, the slopes at which another wash is laid, and its strength.
_SHADOWS = {"peaks": ((0.1, 0.35, 0.62), 0.15), "hills": ((0.14, 0.42), 0.1)}
_LIGHTS = {"peaks": ((0.15, 0.5), 0.3), "hills": ((0.25,), 0.3)}


def relief(lattice: Lattice, land: Field, style: Style) -> str:
    """Washes of light and shadow wherever `land` is above a half."""
    rows, columns = (np.flatnonzero((land > 0.5).any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        return ""
    stride = 1 if style.shape == "peaks" else 2
    land = np.pad(land[rows[0] : rows[-1] + 1 : stride, columns[0] : columns[-1] + 1 : stride], 2)
    step = lattice.step * stride
    left, top = lattice.origin + np.array([columns[0], rows[0]]) * lattice.step - 2 * step
    part = Lattice(Box(left, top, left, top), step)
    part.shape = (land.shape[0], land.shape[1])

    inside = land > 0.5
    dome = part.blurred(inside.astype(np.float32), 40) * 10 + part.noise(2, step * 9) * 0.04
    height = _eroded(inside, dome, 9 if style.shape == "peaks" else 4)
    south, east = np.gradient(part.blurred(height, step * 0.6))
    slope = (south + east) * np.clip((land - 0.5) * 5, 0, 1)
    washes = ""
    for ink, sign, (levels, strength) in (
        (style.ink, -1, _SHADOWS[style.shape]),
        (style.light, 1, _LIGHTS[style.shape]),
    ):
        for level in levels if ink else ():
            data = part.outline(slope * sign, level, least=7)
            washes += path(data, ink, f'fill-opacity="{strength}" fill-rule="evenodd"') if data else ""
    return washes


def _eroded(inside: NDArray[np.bool_], start: Field, spur: float) -> Field:
    """Heights at which each slope is as gentle as the water that it carries makes it.

    `spur` is how many samples drain together before they cut a valley.
    """
    cells = np.flatnonzero(inside)
    count = len(cells)
    index = np.full(inside.size, count, np.int32)
    index[cells] = np.arange(count)
    around = index[cells[:, None] + [down * inside.shape[1] + across for down, across in _STEPS]]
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
