"""A board's hex grid: its shape, its printed names, and where each hex lies."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import product, starmap
from typing import Literal

from wargame.hexes import Hex, nearest
from wargame.record import record

Point = tuple[float, float]
"""East and south of a board's top left corner, in hex widths (side to opposite side)."""

Style = Literal["numbers", "letters"]
PITCH = math.sqrt(3) / 2
RADIUS = 1 / math.sqrt(3)


def letters(number: int) -> str:
    """1 is A, 26 is Z, 27 is AA, 28 is BB, as wargame maps and VASSAL count."""
    if number < 1:
        return f"-{letters(2 - number)}"
    times, letter = divmod(number - 1, 26)
    return chr(ord("A") + letter) * (times + 1)


@record
class Numbering:
    """How a column and a row become a printed name."""

    order: Literal["column-row", "row-column"] = "column-row"
    column_style: Style = "numbers"
    row_style: Style = "numbers"
    digits: int = 2
    separator: str = ""
    prefix: str = ""

    def spell(self, column: int, row: int) -> str:
        return self.prefix + self.separator.join(self.parts(column, row))

    def parts(self, column: int, row: int) -> tuple[str, str]:
        """In the order that they are printed."""
        across = letters(column) if self.column_style == "letters" else str(column).zfill(self.digits)
        down = letters(row) if self.row_style == "letters" else str(row).zfill(self.digits)
        return (across, down) if self.order == "column-row" else (down, across)


@record
class Section(Numbering):
    """A block of the grid that is numbered in its own way, such as a map extension."""

    columns: tuple[int, int]
    """The block's west and east columns, in the grid's own numbers."""
    rows: tuple[int, int]
    first_column: int = 1
    """The number printed in the block's west column; it grows eastward."""
    first_row: int = 1
    """The number printed in the block's north row; it grows southward."""

    def holds(self, column: int, row: int) -> bool:
        return min(self.columns) <= column <= max(self.columns) and min(self.rows) <= row <= max(self.rows)


@record
class Grid(Numbering):
    columns: tuple[int, int]
    """The numbers of the west and the east column; the first may be the larger."""
    rows: tuple[int, int]
    """The numbers of the north and the south row."""
    orientation: Literal["flat", "pointy"] = "flat"
    """Flat-topped hexes stand in straight columns; pointy-topped ones lie in straight rows."""
    shifted: Literal["even", "odd"] = "even"
    """Which numbered columns sit half a hex lower (flat), or which rows half a hex further east (pointy)."""
    numbering: Literal["offset", "oblique-down", "oblique-up", "doubled"] = "offset"
    """How the rows of flat hexes run: in a zigzag, slanting down or up from the west column, or counted in half
    hexes. For pointy hexes it is the columns, which slant east (down) or west (up) from the north row."""
    sections: tuple[Section, ...] = ()

    @property
    def steps(self) -> tuple[int, int]:
        """What a column's number, and a row's, changes by from one hex to the next."""
        if self.numbering != "doubled":
            return 1, 1
        return (1, 2) if self.orientation == "flat" else (2, 1)

    @property
    def width(self) -> int:
        return abs(self.columns[1] - self.columns[0]) // self.steps[0] + 1

    @property
    def height(self) -> int:
        return abs(self.rows[1] - self.rows[0]) // self.steps[1] + 1

    @cached_property
    def first_shifted(self) -> bool:
        """Whether the west column (flat) or the north row (pointy) is one of the shifted ones."""
        first = self.columns[0] if self.orientation == "flat" else self.rows[0]
        return first % 2 == (self.shifted == "odd")

    def hex_at(self, across: int, down: int) -> Hex:
        """The hex so many columns from the west edge and rows from the north edge."""
        if self.orientation == "flat":
            return Hex(across, down - (across + self.first_shifted) // 2)
        return Hex(across - (down + self.first_shifted) // 2, down)

    def offset(self, hex_: Hex) -> tuple[int, int]:
        """The inverse of `hex_at`."""
        if self.orientation == "flat":
            return hex_.q, hex_.r + (hex_.q + self.first_shifted) // 2
        return hex_.q + (hex_.r + self.first_shifted) // 2, hex_.r

    def hexes(self) -> Iterator[Hex]:
        return starmap(self.hex_at, product(range(self.width), range(self.height)))

    def __contains__(self, hex_: Hex) -> bool:
        across, down = self.offset(hex_)
        return 0 <= across < self.width and 0 <= down < self.height

    def numbers(self, hex_: Hex) -> tuple[int, int]:
        """A hex's column and row, in the grid's own numbers."""
        flat = self.orientation == "flat"
        line, along = self.offset(hex_)[:: 1 if flat else -1]
        if self.numbering == "doubled":
            along = 2 * along + (line + self.first_shifted) % 2
        elif self.numbering != "offset":
            along += line * (self.numbering == "oblique-up") - (line + self.first_shifted) // 2
        across, down = (line, along) if flat else (along, line)
        return _counted(self.columns, across), _counted(self.rows, down)

    def name(self, hex_: Hex) -> str:
        return self._name(*self.numbers(hex_))

    def _name(self, column: int, row: int) -> str:
        for section in self.sections:
            if section.holds(column, row):
                return section.spell(
                    section.first_column + abs(column - section.columns[0]),
                    section.first_row + abs(row - section.rows[0]),
                )
        return self.spell(column, row)

    @cached_property
    def named(self) -> dict[str, Hex]:
        if self.numbering != "offset":
            return {self.name(hex_): hex_ for hex_ in self.hexes()}
        columns = [_counted(self.columns, across) for across in range(self.width)]
        rows = [_counted(self.rows, down) for down in range(self.height)]
        return dict(zip(starmap(self._name, product(columns, rows)), self.hexes(), strict=True))

    @property
    def size(self) -> Point:
        """The rectangle that just holds every hex."""
        if self.orientation == "flat":
            return (self.width - 1) * PITCH + 2 * RADIUS, self.height + 0.5
        return self.width + 0.5, (self.height - 1) * PITCH + 2 * RADIUS

    def centre(self, hex_: Hex) -> Point:
        start = 0.5 + self.first_shifted / 2
        if self.orientation == "flat":
            return RADIUS + hex_.q * PITCH, start + hex_.r + hex_.q / 2
        return start + hex_.q + hex_.r / 2, RADIUS + hex_.r * PITCH

    def hex_under(self, point: Point) -> Hex:
        """The hex that holds a point, which may be off the grid."""
        start = 0.5 + self.first_shifted / 2
        if self.orientation == "flat":
            q = (point[0] - RADIUS) / PITCH
            return nearest(q, point[1] - start - q / 2)
        r = (point[1] - RADIUS) / PITCH
        return nearest(point[0] - start - r / 2, r)

    def corners(self, hex_: Hex) -> tuple[Point, ...]:
        """Clockwise; the side from corner i to corner i + 1 faces `hex_.neighbours()[i]`."""
        x, y = self.centre(hex_)
        first = 0 if self.orientation == "flat" else -30
        angles = (math.radians(first + 60 * corner) for corner in range(6))
        return tuple((x + RADIUS * math.cos(angle), y + RADIUS * math.sin(angle)) for angle in angles)


def _counted(ends: tuple[int, int], index: int) -> int:
    return ends[0] + (index if ends[1] >= ends[0] else -index)
