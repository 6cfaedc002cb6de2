"""Where a module's board has hexes, and what the module calls each."""

import math
import re
from typing import NamedTuple

from vassal_io import grids
from vassal_io.maps import Board

_TOWN = 7
"""A zone that covers more hexes than this is a sheet of the map or, if it has no grid, a box that hides them."""
_SAME_CENTRE = 0.2
"""In hex widths."""
_NAME = re.compile(r"(?:\w{1,3} )?[\w./:-]{2,16}")


class Spot(NamedTuple):
    """What the module has at a hex's centre."""

    grid: grids.HexGrid
    sheet: grids.Zone | None
    """The zone whose format names it."""
    zone: grids.Zone | None
    """The topmost zone, which may be a town on the sheet."""
    pixel: tuple[int, int]

    @property
    def number(self) -> str:
        grid = self.grid
        return grid.numbering.number(*grid.numbered(*grid.cell(*self.pixel))) if grid.numbering else ""

    @property
    def seen(self) -> str:
        """The name that players see, if it will do as one: `W0503` or `W 0503`, but not `Hex near Caen, 0503`."""
        plain = self.grid.location(*self.pixel)
        if plain is None:
            return ""
        names = [self.sheet.location(*self.pixel)] if self.sheet else []
        names = [name for name in (*names, plain) if _NAME.fullmatch(name) and plain in name]
        return next(
            (name.replace(" ", "") for name in names if not name.lower().startswith("hex")), self.number
        )


Lattice = list[tuple[grids.Zone | None, grids.HexGrid]]
"""Grids whose hexes line up, each with the zone that owns it."""


def zoned_grid(board: Board) -> grids.ZonedGrid:
    return board.grid if isinstance(board.grid, grids.ZonedGrid) else grids.ZonedGrid((), board.grid)


def lattices_of(board: Board) -> list[Lattice]:
    zoned = zoned_grid(board)
    owned = [(zone, zone.grid) for zone in zoned.zones if zone.grid is not zoned.background]
    lattices: list[Lattice] = []
    for zone, grid in ((None, zoned.background), *owned):
        if isinstance(grid, grids.HexGrid):
            bounds = zone.bounds if zone else (0, 0, *board.size)
            if alike := next((one for one in lattices if _lines_up(one[0][1], grid, bounds)), None):
                alike.append((zone, grid))
            else:
                lattices.append([(zone, grid)])
    return lattices


def _lines_up(first: grids.HexGrid, other: grids.HexGrid, bounds: tuple[int, int, int, int]) -> bool:
    centres = (other.centre(*other.cell(x, y)) for x in bounds[::2] for y in bounds[1::2])
    return (
        first.sideways == other.sideways
        and math.isclose(first.dx, other.dx, rel_tol=0.02)
        and math.isclose(first.dy, other.dy, rel_tol=0.02)
        and all(math.dist(one, first.centre(*first.cell(*one))) < _SAME_CENTRE * first.dy for one in centres)
    )


def extent_of(grid: grids.HexGrid, bounds: tuple[int, int, int, int]) -> tuple[range, range]:
    (first_column, first_row), (last_column, last_row) = grid.cell(*bounds[:2]), grid.cell(*bounds[2:])
    return range(first_column, last_column + 1), range(first_row - 1, last_row + 2)


def spot_at(board: Board, pixel: tuple[int, int]) -> Spot | None:
    """None where there is no hex: off the board, under a box or a track, or in the margin."""
    if not (0 <= pixel[0] < board.size[0] and 0 <= pixel[1] < board.size[1]):
        return None
    zoned = zoned_grid(board)
    zones = [zone for zone in zoned.zones if zone.contains(*pixel)]
    grid = next((zone.grid for zone in zones if zone.grid), zoned.background)
    if not isinstance(grid, grids.HexGrid) or not _is_numbered(grid, pixel):
        return None
    if zones and zones[0].grid is None and _is_large(zones[0], grid):
        return None
    sheets = (z for z in zones if z.grid is grid and (grid is not zoned.background or _is_large(z, grid)))
    return Spot(grid, next(sheets, None), zones[0] if zones else None, pixel)


def _is_large(zone: grids.Zone, grid: grids.HexGrid) -> bool:
    left, top, right, bottom = zone.bounds
    return (right - left) * (bottom - top) > _TOWN * grid.dx * grid.dy


def _is_numbered(grid: grids.HexGrid, pixel: tuple[int, int]) -> bool:
    """Hexes with negative numbers lie in a map's margin."""
    if grid.numbering is None:
        return True
    column, row = grid.numbered(*grid.cell(*pixel))
    return (
        0 <= column + grid.numbering.columns.offset < 10**6 and 0 <= row + grid.numbering.rows.offset < 10**6
    )
