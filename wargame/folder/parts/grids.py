"""The hexes that the grids in game.toml name."""

from collections.abc import Iterable

from wargame import limits
from wargame.folder.faults import FaultyGame
from wargame.folder.stack import Stack
from wargame.grid import Grid, Numbering
from wargame.places import Board

MOST_DIGITS = 9
LAST_LETTERED = 1000
"""Letters are doubled from 27, trebled from 53 and so on."""


def hex_boards(stack: Stack, boards: Iterable[Board]) -> dict[str, str]:
    """The board of every hex of every grid, whether or not it is on the map."""
    found: dict[str, str] = {}
    total = 0
    for board in boards:
        if not (grid := board.grid):
            continue
        key = ("boards", board.id, "grid")
        total += grid.width * grid.height
        if refusal := _past_limits(grid, total):
            stack.complain(key, refusal)
            raise FaultyGame(stack.faults[-1:])
        if grid.sections and grid.numbering != "offset":
            stack.complain(
                (*key, "sections"), "Sections need the offset numbering. Make each a board of its own."
            )
        if len(grid.named) < grid.width * grid.height:
            stack.complain(key, "Two hexes get the same name. Raise `digits`, or set a `separator`.")
        found |= {name: board.id for name in grid.named if name not in found}
    return found


def _past_limits(grid: Grid, hexes: int) -> str:
    if hexes > limits.HEXES:
        return f"That makes {hexes:,} hexes, and the limit is {limits.HEXES:,}."
    blocks: list[tuple[Numbering, int, int]] = [(grid, max(grid.columns), max(grid.rows))]
    blocks += [(section, section.first_column, section.first_row) for section in grid.sections]
    for numbering, column, row in blocks:
        if numbering.digits > MOST_DIGITS:
            return f"`digits` can be {MOST_DIGITS} at most."
        for style, number in ((numbering.column_style, column), (numbering.row_style, row)):
            if style == "letters" and number > LAST_LETTERED:
                return f"Letters can count to {LAST_LETTERED:,} at most."
    return ""
