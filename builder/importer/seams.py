"""Where a map's boards meet, so that units can cross from one to the next."""

import math
from collections.abc import Iterable, Sequence
from itertools import product

from builder.importer.boards import Field
from vassal_io.maps import Atlas, Map

Pixel = tuple[int, int]


def seams_of(fields: Sequence[Field], atlases: Iterable[Atlas]) -> dict[str, list[str]]:
    """Each hex's neighbours on other boards, as the first game that lays several side by side has them."""
    seams: dict[str, list[str]] = {}
    waiting = {field.map.id: field.map for field in fields}
    for atlas in atlases:
        for map_ in list(waiting.values()):
            hexes = _laid_out(fields, atlas, map_)
            if len({field.id for field, _, _ in hexes}) > 1:
                seams |= _joined(hexes)
                del waiting[map_.id]
    return seams


def _laid_out(fields: Sequence[Field], atlas: Atlas, map_: Map) -> list[tuple[Field, str, Pixel]]:
    laid = {one.board: one for one in atlas.boards(map_)}
    here = [field for field in fields if field.board in laid]
    hexes = []
    for field in here if len(here) > 1 else ():
        place, (width, height) = laid[field.board], field.board.size
        for cell, name in field.names.items():
            x, y = field.theirs.centre(*cell)
            x, y = (width - x, height - y) if place.reversed else (x, y)
            hexes.append((field, name, (place.left + x, place.top + y)))
    return hexes


def _joined(hexes: Sequence[tuple[Field, str, Pixel]]) -> dict[str, list[str]]:
    reach = 1.25 * min(field.theirs.dy for field, _, _ in hexes)
    squares: dict[Pixel, list[tuple[Field, str, Pixel]]] = {}
    seams: dict[str, list[str]] = {}
    for field, name, pixel in hexes:
        column, row = int(pixel[0] // reach), int(pixel[1] // reach)
        for square in product(range(column - 1, column + 2), range(row - 1, row + 2)):
            for other, neighbour, centre in squares.get(square, ()):
                if other is not field and math.dist(pixel, centre) < reach:
                    seams.setdefault(name, []).append(neighbour)
        squares.setdefault((column, row), []).append((field, name, pixel))
    return seams
