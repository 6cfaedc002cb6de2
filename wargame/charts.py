"""Printed tables: combat results, replacements, weather."""

from collections.abc import Mapping
from dataclasses import field

from wargame.record import record
from wargame.values import Row, Source

BLANK = ("", "-", "–", "—")
"""A cell with nothing in it."""


@record
class DieModifier:
    id: str
    name: str
    add: int
    each: bool = False
    """Whether it counts once for each of something, and not just once."""


@record
class ChartResult:
    name: str
    effects: str = ""
    """Words for the rules to act on, each perhaps with a number: `lose 1, abort`."""


@record
class Chart(Row):
    id: str
    name: str
    corner: str
    """The heading of the row labels: `Die`, `Turn`."""
    columns: tuple[str, ...]
    rows: tuple[str, ...]
    cells: tuple[tuple[str, ...], ...]
    rule: str = ""
    note: str = ""
    modifiers: Mapping[str, DieModifier] = field(default_factory=dict)
    results: Mapping[str, ChartResult] = field(default_factory=dict)
    columns_from: str = ""
    """Another chart, whose cells name this one's columns."""
    sources: Mapping[tuple[str, str], Source] = field(default_factory=dict, compare=False, repr=False)
    """Where each cell came from, by row and column."""

    def cell(self, row: str, column: str) -> str:
        return self.cells[self.rows.index(row)][self.columns.index(column)]
