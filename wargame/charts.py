"""Printed tables: combat results, replacements, weather."""

from dataclasses import dataclass

from wargame.values import Row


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

    def cell(self, row: str, column: str) -> str:
        return self.cells[self.rows.index(row)][self.columns.index(column)]
