"""Finding the grid that gives hexes the names that a module gives them."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import fields, replace
from itertools import product
from typing import Any

from wargame.folder.parts.grids import LAST_LETTERED
from wargame.grid import Grid, Numbering, Section

Cell = tuple[int, int]
"""The engine's column and row. Its columns are the straight lines of hexes, and the odd ones lie further on."""

_PART = r"\d{1,6}|([A-Z])\1*"
_SEPARATORS = ("", *"-._/:")
_NUMBERINGS = ("offset", "oblique-down", "oblique-up", "doubled")


class Frame:
    """The rectangle round some cells. `stagger` counts a hex in an odd line with the row after its own."""

    def __init__(self, cells: Collection[Cell], sideways: bool, stagger: bool) -> None:
        self.sideways, self.stagger = sideways, stagger
        lines, rows = zip(*map(self._rank, cells), strict=True)
        self._corner = min(lines), min(rows)
        self._size = max(lines) - min(lines) + 1, max(rows) - min(rows) + 1

    def _rank(self, cell: Cell) -> Cell:
        return cell[0], cell[1] + self.stagger * (cell[0] % 2)

    def offset(self, cell: Cell) -> tuple[int, int]:
        """How many columns from the west edge, and rows from the north."""
        line, row = (rank - corner for rank, corner in zip(self._rank(cell), self._corner, strict=True))
        return (row, line) if self.sideways else (line, row)

    def grid(self, first: tuple[int, int] = (1, 1), ways: tuple[int, int] = (1, 1), **settings: Any) -> Grid:
        """`first` numbers its north-west corner, and `ways` says whether numbers rise or fall from there."""
        steps = Grid(columns=(1, 1), rows=(1, 1), orientation=self._orientation, **settings).steps
        sizes = self._size[:: -1 if self.sideways else 1]
        columns, rows = (
            (a, a + w * (s * n - 1)) for a, w, s, n in zip(first, ways, steps, sizes, strict=True)
        )
        first_is_shifted = (self._corner[0] % 2 == 1) != self.stagger
        shifted: Any = "odd" if first_is_shifted == (first[self.sideways] % 2 == 1) else "even"
        return Grid(columns=columns, rows=rows, orientation=self._orientation, shifted=shifted, **settings)

    @property
    def _orientation(self) -> Any:
        return "pointy" if self.sideways else "flat"

    def name(self, grid: Grid, cell: Cell) -> str:
        return grid.name(grid.hex_at(*self.offset(cell)))


Fit = tuple[Grid, dict[Cell, str]]
"""A grid, and its name for each cell."""


def counted(cells: Collection[Cell], sideways: bool) -> Fit:
    """Names of our own: the column and the row, from the north-west."""
    frame = Frame(cells, sideways, stagger=False)
    grid = frame.grid()
    grid = replace(grid, digits=max(2, len(str(max(grid.width, grid.height)))))
    return grid, {cell: frame.name(grid, cell) for cell in cells}


def fits(cells: Collection[Cell], sideways: bool, known: Mapping[Cell, str]) -> Iterator[Fit]:
    """Each grid over the cells that gives the known ones their names, the plainest first."""
    for stagger, grid in _grids(cells, sideways, known, _NUMBERINGS, (False, True)):
        if _is_sound(grid):
            frame = Frame(cells, sideways, stagger)
            yield grid, {cell: frame.name(grid, cell) for cell in cells}


def fit_sheets(sheets: Collection[Mapping[Cell, str]], sideways: bool) -> Fit | None:
    """One grid for sheets that are numbered each in its own way: the largest, with the others as sections."""
    names = {cell: name for sheet in sheets for cell, name in sheet.items()}
    largest, *others = sorted(sheets, key=len, reverse=True)
    for stagger, grid in _grids(names, sideways, largest, ("offset",), (False, True)):
        frame = Frame(names, sideways, stagger)
        unlike = (one for one in others if any(frame.name(grid, cell) != one[cell] for cell in one))
        sections = [_section(frame, grid, sheet) for sheet in unlike]
        grid = replace(grid, sections=tuple(filter(None, sections)))
        if all(frame.name(grid, cell) == name for cell, name in names.items()) and _is_sound(grid):
            return grid, names
    return None


def _section(frame: Frame, grid: Grid, sheet: Mapping[Cell, str]) -> Section | None:
    for _, own in _grids(sheet, frame.sideways, sheet, ("offset",), (frame.stagger,)):
        if own.columns[0] <= own.columns[1] and own.rows[0] <= own.rows[1]:
            across, down = zip(*map(frame.offset, sheet), strict=True)
            corners = (grid.numbers(grid.hex_at(end(across), end(down))) for end in (min, max))
            columns, rows = zip(*corners, strict=True)
            spelling = {field.name: getattr(own, field.name) for field in fields(Numbering)}
            return Section(
                columns=columns, rows=rows, first_column=own.columns[0], first_row=own.rows[0], **spelling
            )
    return None


def _grids(
    cells: Collection[Cell],
    sideways: bool,
    known: Mapping[Cell, str],
    numberings: tuple[str, ...],
    staggers: tuple[bool, ...],
) -> Iterator[tuple[bool, Grid]]:
    frames = [Frame(cells, sideways, stagger) for stagger in staggers]
    seed, name = min(known.items(), key=lambda item: len(item[1]))
    readings = list(_readings(name))
    for numbering, (spelling, numbers), frame, ways in product(
        numberings, readings, frames, ((1, 1), (1, -1), (-1, 1), (-1, -1))
    ):
        probe = frame.grid((0, 0), ways, numbering=numbering)
        column, row = probe.numbers(probe.hex_at(*frame.offset(seed)))
        grid = frame.grid((numbers[0] - column, numbers[1] - row), ways, numbering=numbering, **spelling)
        if all(frame.name(grid, cell) == name for cell, name in known.items()):
            yield frame.stagger, grid


def _readings(name: str) -> Iterator[tuple[dict[str, Any], tuple[int, int]]]:
    """Each way to take a name apart: how it is spelt, and its column and row. Even halves come first."""
    cuts = product(range(len(name)), range(1, len(name)), _SEPARATORS)
    splits = [
        (name[:start], name[start:cut], separator, name[cut + len(separator) :])
        for start, cut, separator in cuts
        if name.startswith(separator, cut)
        and re.fullmatch(_PART, name[start:cut])
        and re.fullmatch(_PART, name[cut + len(separator) :])
    ]
    splits.sort(key=lambda split: (len(split[0]), abs(len(split[1]) - len(split[3]))))
    for (prefix, first, separator, second), order in product(splits, ("column-row", "row-column")):
        parts = (first, second) if order == "column-row" else (second, first)
        column, row = (int(p) if p.isdecimal() else 26 * (len(p) - 1) + ord(p[0]) - 64 for p in parts)
        styles = ["numbers" if part.isdecimal() else "letters" for part in parts]
        spelling = {"order": order, "column_style": styles[0], "row_style": styles[1], "separator": separator}
        for digits in range(min((len(part) for part in parts if part.isdecimal()), default=1), 0, -1):
            yield spelling | {"prefix": prefix, "digits": digits}, (column, row)


def _is_sound(grid: Grid) -> bool:
    for ends, style in ((grid.columns, grid.column_style), (grid.rows, grid.row_style)):
        if style == "letters" and max(ends) > LAST_LETTERED:
            return False
    return len(grid.named) == grid.width * grid.height
