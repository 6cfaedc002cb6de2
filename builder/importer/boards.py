"""A module's hex grids as a game's boards."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from builder.importer.words import Ids, printable
from vassal_io import grids
from vassal_io.maps import Board, Map
from vassal_io.module import Module
from wargame import limits
from wargame.errors import InputError
from wargame.grid import Grid

Cell = tuple[int, int]
_TOWN = 7
"""A zone with no grid that covers more hexes than this is taken for a box that hides them."""
_PLAIN = grids.Numbering(grids.Axis(), grids.Axis())


@dataclass
class Field:
    """One hex grid of a module."""

    id: str
    map: Map
    board: Board
    zone: str
    """The zone whose own grid this is, if it is one's."""
    theirs: grids.HexGrid
    grid: Grid
    names: dict[Cell, str] = field(default_factory=dict)
    """The game's name for each of the engine's cells that is on the map."""
    zones: dict[Cell, grids.Zone] = field(default_factory=dict)
    """The zone that each lies in, unless that is the whole field."""

    @property
    def named_alike(self) -> bool:
        """Whether the module numbers every hex as the game does."""
        numbering = self.theirs.numbering
        return numbering is not None and all(
            self.grid.prefix + numbering.number(*self.theirs.numbered(*cell)) == name
            for cell, name in self.names.items()
        )

    def anchors(self) -> dict[str, list[int]]:
        """The pixels of the hexes nearest the four corners."""
        centres = {name: self.theirs.centre(*cell) for cell, name in self.names.items()}
        corners = ((1, 1), (-1, 1), (1, -1), (-1, -1))
        chosen = (
            min(centres, key=lambda n: across * centres[n][0] + down * centres[n][1])
            for across, down in corners
        )
        return {name: list(centres[name]) for name in chosen}


def fields_of(module: Module, ids: Ids) -> list[Field]:
    fields: list[Field] = []
    taken: set[str] = set()
    room = 4 * limits.HEXES
    for map_ in module.maps:
        for board in map_.boards.values():
            for zone, theirs in _hex_grids(board):
                columns, rows = _extent(theirs, zone.bounds if zone else (0, 0, *board.size))
                room -= len(columns) * len(rows)
                if room < 0 or len(taken) > limits.HEXES:
                    raise InputError(f"{module.path}: has more hexes than the limit of {limits.HEXES:,}.")
                covered = dict(_cells(board, theirs, columns, rows))
                if len({cell[0] for cell in covered}) < 2 or len({cell[1] for cell in covered}) < 2:
                    continue
                id_ = ids.new(board.name if not fields or not zone else f"{board.name} {zone.name}", "board")
                grid, names = _grid(theirs, list(covered))
                if not taken.isdisjoint(grid.named):
                    grid = replace(grid, prefix=f"{id_}-")
                    names = {cell: grid.prefix + name for cell, name in names.items()}
                taken.update(grid.named)
                zones = {cell: one for cell, one in covered.items() if one and one is not zone}
                fields.append(Field(id_, map_, board, zone.name if zone else "", theirs, grid, names, zones))
    return fields


def _hex_grids(board: Board) -> Iterator[tuple[grids.Zone | None, grids.HexGrid]]:
    zoned = board.grid if isinstance(board.grid, grids.ZonedGrid) else grids.ZonedGrid((), board.grid)
    if isinstance(zoned.background, grids.HexGrid):
        yield None, zoned.background
    for zone in zoned.zones:
        if isinstance(zone.grid, grids.HexGrid) and zone.grid is not zoned.background:
            yield zone, zone.grid


def _extent(grid: grids.HexGrid, bounds: tuple[int, int, int, int]) -> tuple[range, range]:
    (first_column, first_row), (last_column, last_row) = grid.cell(*bounds[:2]), grid.cell(*bounds[2:])
    return range(first_column, last_column + 1), range(first_row - 1, last_row + 2)


def _cells(
    board: Board, grid: grids.HexGrid, columns: range, rows: range
) -> Iterator[tuple[Cell, grids.Zone | None]]:
    """The cells whose centres this grid names, each with its zone."""
    for cell in ((column, row) for column in columns for row in rows):
        x, y = grid.centre(*cell)
        found, zone = grids.hex_grid_at(board.grid, x, y)
        on_board = 0 <= x < board.size[0] and 0 <= y < board.size[1]
        if (
            found is grid
            and on_board
            and not (zone and _hides_hexes(zone, grid))
            and _is_numbered(grid, cell)
        ):
            yield cell, zone


def _hides_hexes(zone: grids.Zone, grid: grids.HexGrid) -> bool:
    left, top, right, bottom = zone.bounds
    return zone.grid is None and (right - left) * (bottom - top) > _TOWN * grid.dx * grid.dy


def _is_numbered(grid: grids.HexGrid, cell: Cell) -> bool:
    """Hexes with negative numbers lie in a map's margin."""
    numbering = grid.numbering
    if numbering is None:
        return True
    column, row = grid.numbered(*cell)
    return 0 <= column + numbering.columns.offset < 10**6 and 0 <= row + numbering.rows.offset < 10**6


def _grid(theirs: grids.HexGrid, cells: list[Cell]) -> tuple[Grid, dict[Cell, str]]:
    """The engine's columns are the straight lines of hexes, which are a pointy grid's rows."""
    numbering = theirs.numbering or _PLAIN
    stagger = theirs.numbering is not None and numbering.stagger
    ranks = {cell: (cell[0], cell[1] + stagger * (cell[0] % 2)) for cell in cells}
    lowest = [min(rank[axis] for rank in ranks.values()) for axis in (0, 1)]
    axes = numbering.columns, numbering.rows
    ends = []
    for axis in (0, 1):
        extremes = (pick(cells, key=lambda cell: ranks[cell][axis]) for pick in (min, max))
        start = axes[axis].offset + axes[axis].letters if theirs.numbering else 1 - lowest[axis]
        first, last = (theirs.numbered(*cell)[axis] + start for cell in extremes)
        ends.append((first, last))
    # Odd lines sit half a hex further on, unless staggered numbering pulls them a whole hex back.
    first_is_shifted = (lowest[0] % 2 == 1) != stagger
    turn = -1 if theirs.sideways else 1
    (columns, rows), (across, down) = ends[::turn], axes[::turn]
    widths = [axis.leading + 1 for axis in axes if not axis.letters]
    grid = Grid(
        columns=columns,
        rows=rows,
        orientation="pointy" if theirs.sideways else "flat",
        shifted="odd" if first_is_shifted == (ends[0][0] % 2 == 1) else "even",
        order="column-row" if numbering.column_first != theirs.sideways else "row-column",
        column_style="letters" if across.letters else "numbers",
        row_style="letters" if down.letters else "numbers",
        digits=min(max([1, *widths]), 6),
        separator="".join(letter for letter in printable(numbering.separator)[:2] if letter in "-._/:"),
    )
    if len(grid.named) < grid.width * grid.height:
        digits = math.ceil(math.log10(max(*columns, *rows) + 1))
        grid = replace(grid, digits=digits, separator="-" * (across.letters and down.letters))
    offsets = {cell: (rank[0] - lowest[0], rank[1] - lowest[1])[::turn] for cell, rank in ranks.items()}
    return grid, {cell: grid.name(grid.hex_at(*offset)) for cell, offset in offsets.items()}
