"""What is already taken on a map, so that the next label can keep clear of it."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from builder.art.map.paths import Array
from builder.art.map.plan import Box

_CELL = 3
ROAD_PRICE = 12
"""For each cell of a road that lettering hides. A border's is 2."""


class Mark(NamedTuple):
    """Something that was placed, and the boxes that hold it."""

    kind: str
    text: str
    boxes: tuple[Box, ...]


class Space:
    """Lettering and symbols never share ground. Lines may be crossed, at a price."""

    def __init__(self, window: list[Array], bounds: Box, lines: Iterable[tuple[Array, float, int]]) -> None:
        size = (math.ceil(bounds.right / _CELL) + 1, math.ceil(bounds.bottom / _CELL) + 1)
        taken, busy = Image.new("L", size, 1), Image.new("L", size)
        # The largest ring is an outer edge; any ring that starts on open ground is a hole in it.
        for ring in sorted(window, key=lambda ring: -np.ptp(ring, axis=0).prod()):
            hole = not taken.getpixel([int(side / _CELL) for side in ring[0]])
            ImageDraw.Draw(taken).polygon((ring / _CELL).ravel().tolist(), int(hole))
        pen = ImageDraw.Draw(busy)
        for line, width, price in lines:
            pen.line((line / _CELL).ravel().tolist(), price, math.ceil(width / _CELL))
        self._taken, self._busy = np.array(taken), np.array(busy)
        self.marks: list[Mark] = []

    def price(self, boxes: Iterable[Box]) -> float:
        """What it costs to put something here: infinite if it would touch anything or leave the map."""
        total = 0
        for box in boxes:
            cells = _cells(box)
            taken = self._taken[cells]
            if box.left < 0 or box.top < 0 or not taken.size or np.count_nonzero(taken):
                return math.inf
            busy = self._busy[cells]
            total += int(busy.sum()) if np.count_nonzero(busy) else 0
        return total

    def take(self, kind: str, text: str, boxes: Iterable[Box]) -> None:
        self.marks.append(mark := Mark(kind, text, tuple(boxes)))
        for box in mark.boxes:
            self._taken[_cells(box)] = 1

    def discourage(self, box: Box, price: int) -> None:
        self._busy[_cells(box)] += price

    def release(self, box: Box, price: int) -> None:
        self._busy[_cells(box)] -= price


def _cells(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = box
    return (
        slice(max(0, int(top / _CELL)), int(bottom / _CELL) + 1),
        slice(max(0, int(left / _CELL)), int(right / _CELL) + 1),
    )
