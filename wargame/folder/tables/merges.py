"""Merged cells: the value fills the range, but for cells that were merged only to make room."""

from collections.abc import Sequence
from itertools import product

from wargame.folder.tables.markup import Merge
from wargame.folder.tables.sheets import Rows


def fill(rows: Rows, merges: Sequence[Merge]) -> frozenset[tuple[int, int]]:
    """Fill the ranges in place. Returns the cells that repeat their neighbour to the left."""
    width = len(rows[0]) if rows else 0
    origins: dict[tuple[int, int], tuple[int, int]] = {}
    for down, across in merges:
        top_left = down.start, across.start
        for cell in product(down[: max(len(rows) - down.start, 0)], across[: max(width - across.start, 0)]):
            if cell != top_left:
                origins[cell] = top_left
                # A spreadsheet may keep what the merge hides.
                rows[cell[0]][cell[1]] = ""
    if not origins:
        return frozenset()
    # A row or a column with nothing of its own only makes its neighbour taller or wider.
    own = [sum(map(bool, row)) for row in rows]
    used = {column for row in rows for column, text in enumerate(row) if text}
    beside = {row for (row, _), (top, left) in origins.items() if top < row and rows[top][left]}
    spread = set()
    for (row, column), (top, left) in origins.items():
        is_banner = top == row and own[row] == 1 and row not in beside
        if own[row] and column in used and not is_banner and rows[top][left]:
            rows[row][column] = rows[top][left]
            if column > left:
                spread.add((row, column))
    return frozenset(spread)
