"""Proposing each hex's ground.

A hex is seen as a few dozen small patches, each with its colour and texture. So ten examples teach hundreds of
patches, and a road, a town or a name that crosses a hex is outvoted by the rest of it.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from builder.editor.proposals.scan import Floats, Scan, batches, distances, perceived, spread_out

_STEP = 0.13
_REACH = 0.4
"""Of patches' centres from the hex's. Nearer its sides lie the grid, rivers and the neighbours' ground."""
_SIDE = 10
"""Samples across a patch, a 64th of a hex apart."""
_KINDS = 400
_RIDGE = 0.05


def describe_hexes(scan: Scan) -> Floats:
    """For each hex, how much of it is like each of the map's typical patches."""
    steps = np.arange(-3, 4) * _STEP
    spots = np.array([(x, y) for x in steps for y in steps if np.hypot(x, y) <= _REACH + 0.02], np.float32)
    patch = (np.indices((_SIDE, _SIDE)).transpose(1, 2, 0) - (_SIDE - 1) / 2) / 64
    offsets = (spots[:, None, None] + patch).astype(np.float32)
    patches = np.concatenate(
        [_look(scan.sample(some[:, None, None, None] + offsets)) for some in batches(scan.centres)]
    )
    typical, width = _typical(patches.reshape(-1, patches.shape[-1]))
    found = []
    for some in batches(patches):
        far = distances(some.reshape(-1, some.shape[-1]), typical)
        near = np.exp((far.min(axis=1, keepdims=True) - far) / width)
        found.append((near / near.sum(axis=1, keepdims=True)).reshape(len(some), len(spots), -1).mean(axis=1))
    return np.asarray(np.sqrt(np.concatenate(found)))


def _look(rgb: NDArray[np.uint8]) -> Floats:
    """A patch's colours, from its darkest to its lightest, and how sharply they change."""
    colour = perceived(rgb)
    flat = np.sort(np.moveaxis(colour, -1, 2).reshape(*colour.shape[:2], 3, -1), axis=-1)
    low, middle, high = (flat[..., round(share * (_SIDE**2 - 1))] for share in (0.12, 0.5, 0.88))
    light = colour[..., 0]
    changes = [
        np.abs(part).mean(axis=(2, 3))
        for gap in (1, 3)
        for part in (light[:, :, gap:] - light[:, :, :-gap], light[..., gap:] - light[..., :-gap])
    ]
    texture = np.log1p(np.concatenate((middle - low, high - middle, np.stack(changes, axis=-1)), axis=-1) / 2)
    return np.concatenate((middle, 8 * texture), axis=-1)


def _typical(patches: Floats) -> tuple[Floats, float]:
    random = np.random.default_rng(0)
    typical, apart = spread_out(patches[random.permutation(len(patches))[:20_000]], _KINDS, random, 0.5)
    return typical, max(apart, 25)


def propose_ground(hexes: Floats, examples: Mapping[int, str]) -> list[tuple[str, float]]:
    """Each hex's likeliest ground, and how sure that is, from 0 to 1. Examples are given by index."""
    kinds = sorted(set(examples.values()))
    known = hexes[list(examples)]
    wanted = np.array([[kind == other for other in kinds] for kind in examples.values()], np.float32)
    # Ridge regression, in which each terrain counts alike however many examples it has.
    weighted = known.T * (wanted @ (10 / wanted.sum(axis=0).clip(10)))
    scores = hexes @ np.linalg.solve(weighted @ known + _RIDGE * np.eye(_KINDS), weighted @ wanted)
    ranked = np.sort(scores, axis=1)
    leads = (ranked[:, -1] - ranked[:, -2]).clip(0, 1)
    return [(kinds[best], float(lead)) for best, lead in zip(scores.argmax(axis=1), leads, strict=True)]
