"""Covering a map with the fewest pages."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from builder.paper.pages import Area, Paper
from wargame.errors import InputError
from wargame.grid import letters


class Tile(NamedTuple):
    name: str
    area: Area
    """The part of the map that it shows."""
    paper: Paper


def tile(width: float, height: float, paper: Paper, overlap: float) -> list[Tile]:
    """Tiles in the order that they are glued down, each over those above it and to its left.

    They lie in rows or in columns, and each of those has its pages upright or on their side.
    """
    if overlap > min(paper.turned.body.height, paper.body.width) / 2:
        raise InputError(f"an overlap of {overlap:g} mm is too much for {paper.name} paper")
    plans = [*_plans(width, height, paper, overlap, False), *_plans(height, width, paper, overlap, True)]
    # Of plans with as few pages, the one with all pages one way round is the easiest to assemble.
    return min(plans, key=lambda tiles: (len(tiles), len({each.paper for each in tiles})))


def _plans(
    along: float, across: float, paper: Paper, overlap: float, in_columns: bool
) -> Iterator[list[Tile]]:
    def room(page: Paper) -> tuple[float, float]:
        size = page.body.width, page.body.height
        return size[::-1] if in_columns else size

    first, second = (room(page)[1] - overlap for page in (paper, paper.turned))
    for upright in range(_needed(across - overlap, first) + 1):
        rest = across - overlap - upright * first
        bands = [paper] * upright + [paper.turned] * (
            _needed(rest, second) if rest > 1e-6 or not upright else 0
        )
        tiles = []
        spans = _spans(across, [room(page)[1] for page in bands], overlap)
        for band, (page, (top, depth)) in enumerate(zip(bands, spans, strict=True), 1):
            count = _needed(along - overlap, room(page)[0] - overlap)
            for step, (left, reach) in enumerate(_spans(along, [room(page)[0]] * count, overlap), 1):
                area = Area(top, left, depth, reach) if in_columns else Area(left, top, reach, depth)
                tiles.append(Tile(f"{letters(band)}{step}", area, page))
        yield tiles


def _needed(length: float, step: float) -> int:
    return max(1, math.ceil(length / step - 1e-9))


def _spans(length: float, rooms: list[float], overlap: float) -> Iterator[tuple[float, float]]:
    """The slack is shared out, so that no page holds a sliver."""
    share = (length - overlap) / sum(room - overlap for room in rooms)
    start = 0.0
    for room in rooms:
        step = (room - overlap) * share
        yield start, step + overlap
        start += step
