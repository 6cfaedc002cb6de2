"""The outline that a map is seen through."""

from itertools import groupby

import numpy as np

from builder.art.map import hexsides
from builder.art.map.paths import HEX, Array
from builder.art.map.plan import Box, Plan
from wargame.grid import RADIUS

_MOST_CORNERS = 20
_BLEED = 6


class Window:
    """A neat line with square corners if a few of them will do, or else the hexes' own ragged edge."""

    def __init__(self, plan: Plan) -> None:
        self.rings: list[Array] = []
        self.blocks: list[Box] = []
        """Rectangles that cover it."""
        if plan.areas or (plan.grid and len(plan.hexes) == plan.grid.width * plan.grid.height):
            self.blocks = [plan.field.grown(_BLEED if plan.hexes else 0)]
            self.rings = [np.array(self.blocks[0].corners)]
        elif plan.hexes:
            import shapely

            self.blocks = _blocks(plan)
            whole = shapely.union_all([shapely.box(*block) for block in self.blocks]).simplify(0.5)
            self.rings = [
                shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(whole))
            ]
            if sum(map(len, self.rings)) > _MOST_CORNERS + 1 or not _all_show(plan):
                self.rings = hexsides.rim(plan, plan.hexes)


def _blocks(plan: Plan) -> list[Box]:
    """One for each unbroken run of hexes in a column, with room for either stagger."""
    assert plan.grid
    grid = plan.grid
    first = plan.field
    pitch = 1.5 * RADIUS * HEX
    across, down = (pitch, HEX) if grid.orientation == "flat" else (HEX, pitch)
    width, height = first.width - (grid.width - 1) * across, first.height - (grid.height - 1) * down
    blocks = []
    cells = sorted(map(grid.offset, plan.hexes))
    for (column, _), run in groupby(enumerate(cells), lambda item: (item[1][0], item[1][1] - item[0])):
        rows = [row for _, (_, row) in run]
        left, top = first.left + column * across, first.top + rows[0] * down
        blocks.append(Box(left, top, left + width, first.top + rows[-1] * down + height).grown(_BLEED))
    return blocks


def _all_show(plan: Plan) -> bool:
    """Whether each missing hex is part of a gap wide enough for a neat line to show it."""
    assert plan.grid
    missing = (hex_ for hex_ in plan.grid.hexes() if hex_ not in plan.hexes)
    return all(sum(other in plan.hexes for other in hex_.neighbours()) < 5 for hex_ in missing)
