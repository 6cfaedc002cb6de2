"""A board's grid, and the name that the engine gives each of its pixels."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

_FIELD = re.compile(r"\$([^$]{1,80})\$")
_LONGEST_NAME = 200


def fill(template: str, values: Mapping[str, str], default: str) -> str:
    """A `$name$` format filled in. An expression in braces is never run: `default` stands for it."""
    if template.startswith("{") and template.endswith("}"):
        return default
    return _FIELD.sub(lambda field: values.get(field[1], field[1]), template[:1000])[:1000]


@dataclass(frozen=True, slots=True)
class Axis:
    """How columns, or rows, are numbered."""

    letters: bool = False
    leading: int = 1
    """How many zeros lead a number of one digit."""
    offset: int = 1
    descending: bool = False

    def label(self, index: int) -> str:
        number = index + self.offset
        sign, size = "-" * (number < 0), abs(number)
        if self.letters:
            return sign + chr(ord("A") + size % 26) * min(size // 26 + 1, _LONGEST_NAME)
        return sign + str(size).zfill(min(self.leading + 1, _LONGEST_NAME))


@dataclass(frozen=True, slots=True)
class Numbering:
    columns: Axis
    rows: Axis
    column_first: bool = True
    separator: str = ""
    stagger: bool = True
    format: str = "$gridLocation$"
    oblique: bool = False
    """VASSAL 3.8's kind, where `stagger` also says which way the rows slant."""

    def number(self, column: int, row: int) -> str:
        """The bare number, before `format` dresses it."""
        across, down = self.columns.label(column), self.rows.label(row)
        return self.separator.join((across, down) if self.column_first else (down, across))

    def name(self, column: int, row: int) -> str:
        across, down, plain = self.columns.label(column), self.rows.label(row), self.number(column, row)
        return fill(self.format, {"gridLocation": plain, "column": across, "row": down}, plain)


@dataclass(frozen=True, slots=True)
class HexGrid:
    """Flat-topped, unless `sideways`, which swaps x and y. The engine's columns then run across."""

    x0: int
    y0: int
    dx: float
    dy: float
    sideways: bool
    numbering: Numbering | None
    size: tuple[int, int]
    """Of the board or zone that holds it: descending numbers count back from there."""
    unread_numbering: str = ""
    """The class that numbers it, if that is the module's own Java."""

    def cell(self, x: int, y: int) -> tuple[int, int]:
        """The engine's raw column and row. Odd columns lie half a hex further on."""
        if self.sideways:
            x, y = y, x
        column = math.floor((x - self.x0) / self.dx + 0.5)
        return column, math.floor((y - self.y0 - self.dy / 2 * (column % 2)) / self.dy + 0.5)

    def centre(self, column: int, row: int) -> tuple[int, int]:
        x = self.x0 + round(column * self.dx)
        y = self.y0 + round((row + column % 2 / 2) * self.dy)
        return (y, x) if self.sideways else (x, y)

    def numbered(self, column: int, row: int) -> tuple[int, int]:
        """A raw cell as the numbering counts it, before its offsets."""
        if self.numbering is None:
            return column, row
        # The engine measures both limits as if the grid were sideways, whether it is or not.
        by_width = (self.numbering.columns.descending, math.floor(self.size[0] / self.dy + 0.5))
        by_height = (self.numbering.rows.descending, math.floor(self.size[1] / self.dx + 0.5))
        (columns_descend, last_column), (rows_descend, last_row) = (
            (by_height, by_width) if self.sideways else (by_width, by_height)
        )
        row += self.numbering.stagger * (column % 2)
        column, row = (
            last_column - column if columns_descend else column,
            last_row - row if rows_descend else row,
        )
        if self.numbering.oblique:
            # Java halves towards zero.
            row += int(column / 2) if self.numbering.stagger else 1 - int(column / 2)
        return column, row

    def location(self, x: int, y: int) -> str | None:
        return self.numbering.name(*self.numbered(*self.cell(x, y))) if self.numbering else None


@dataclass(frozen=True, slots=True)
class SquareGrid:
    x0: int
    y0: int
    dx: float
    dy: float
    numbering: Numbering | None
    size: tuple[int, int]

    def location(self, x: int, y: int) -> str | None:
        if self.numbering is None:
            return None
        column = math.floor((x - self.x0) / self.dx + 0.5)
        # The engine rounds rows towards zero, and columns down.
        row = int((y - self.y0) / self.dy + 0.5)
        if self.numbering.columns.descending:
            column = int(self.size[0] / self.dx + 0.5) - column
        if self.numbering.rows.descending:
            row = int(self.size[1] / self.dy + 0.5) - row
        return self.numbering.name(column, row)


@dataclass(frozen=True, slots=True)
class RegionGrid:
    """Named points; a pixel takes the name of the nearest."""

    regions: Mapping[tuple[int, int], str]

    def location(self, x: int, y: int) -> str | None:
        if not self.regions:
            return None
        return self.regions[min(self.regions, key=lambda point: (point[0] - x) ** 2 + (point[1] - y) ** 2)]


@dataclass(frozen=True)
class Zone:
    name: str
    outline: tuple[tuple[int, int], ...]
    format: str
    grid: "Grid | None"

    @cached_property
    def bounds(self) -> tuple[int, int, int, int]:
        return bounds_of(self.outline)

    def contains(self, x: int, y: int) -> bool:
        """As Java has it: the left and top edges are inside, the right and bottom are not."""
        left, top, right, bottom = self.bounds
        if not (left <= x < right and top <= y < bottom):
            return False
        edges = zip(self.outline, (*self.outline[1:], self.outline[0]), strict=True)
        crossed = sum(
            (y1 <= y) != (y2 <= y) and ((x - x1) * (y2 - y1) - (y - y1) * (x2 - x1)) * (y2 - y1) < 0
            for (x1, y1), (x2, y2) in edges
        )
        return crossed % 2 == 1

    def location(self, x: int, y: int) -> str:
        cell = (self.grid.location(x, y) if self.grid else None) or ""
        return fill(self.format, {"name": self.name, "gridLocation": cell}, f"{self.name} {cell}".strip())


@dataclass(frozen=True, slots=True)
class ZonedGrid:
    zones: tuple[Zone, ...]
    background: "Grid | None"

    def zone_at(self, x: int, y: int) -> Zone | None:
        return next((zone for zone in self.zones if zone.contains(x, y)), None)

    def sheet_at(self, x: int, y: int) -> Zone | None:
        """The topmost zone that has a grid. A town's zone often lies over it."""
        return next((zone for zone in self.zones if zone.grid and zone.contains(x, y)), None)

    def location(self, x: int, y: int) -> str | None:
        named = self.zone_at(x, y) or self.background
        return named.location(x, y) if named else None


Grid = HexGrid | SquareGrid | RegionGrid | ZonedGrid


def bounds_of(outline: tuple[tuple[int, int], ...]) -> tuple[int, int, int, int]:
    """Left, top, right and bottom."""
    xs, ys = zip(*(outline or [(0, 0)]), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def hex_grid_at(grid: Grid | None, x: int, y: int) -> tuple[HexGrid | None, Zone | None]:
    """The hex grid under a pixel, even beneath a zone that has no grid, and the zone that holds the pixel."""
    zone = grid.zone_at(x, y) if isinstance(grid, ZonedGrid) else None
    if isinstance(grid, ZonedGrid):
        sheet = zone if not zone or zone.grid else grid.sheet_at(x, y)
        grid = sheet.grid if sheet else grid.background
    return grid if isinstance(grid, HexGrid) else None, zone
