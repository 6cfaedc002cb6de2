"""Printed tables: combat results, replacements, weather."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from wargame.values import Row, Source


@dataclass(frozen=True, kw_only=True)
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
    sources: Mapping[tuple[str, str], Source] = field(default_factory=dict, compare=False, repr=False)
    """Where each cell came from, by row and column."""

    def cell(self, row: str, column: str) -> str:
        return self.cells[self.rows.index(row)][self.columns.index(column)]
