"""The faces on one side of a counter sheet, block by block, with their bleed."""

from collections.abc import Sequence
from itertools import pairwise

from builder.art.counters.faces import CounterArt
from builder.art.counters.painted import SIDE, Painted
from builder.art.drawing import Drawing
from builder.art.svg import Markup, moved, rect
from builder.paper.imposition import Sheet
from wargame.counters import Counter


def side_of_sheet(art: CounterArt, sheet: Sheet, page_width: float, back: bool, bleed: float) -> Markup:
    """Every face of one side. Backs are mirrored about the page's upright centre line."""
    size = art.game.printing.counter_size
    markup: Markup = ()
    for block in (block for strip in sheet for block in strip):
        left = page_width - block.x - block.columns * size if back else block.x
        columns = [block.counters[first :: block.columns] for first in range(block.columns)]
        faces = [_column(art, counters, back) for counters in columns][:: -1 if back else 1]
        markup += _block(faces, block.rows, bleed * SIDE / size).placed(left, block.y, size / SIDE)
    return markup


def _block(columns: list[list[Painted]], rows: int, bleed: float) -> Drawing:
    """Each colour is laid to the block's far edge and the next over it, so that no seam shows between them.

    Two colours meet halfway across the spare column between them.
    """
    width, height = len(columns) * SIDE, rows * SIDE
    used = [index for index, faces in enumerate(columns) if faces]
    edges = [-bleed, *((left + 1 + right) * SIDE / 2 for left, right in pairwise(used)), width + bleed]
    laid = ""
    grounds: Markup = ()
    contents: Markup = ()
    for index, (start, end) in zip(used, pairwise(edges), strict=True):
        x = index * SIDE
        if columns[index][0].background != laid:
            laid = columns[index][0].background
            grounds += rect(start, -bleed, width + bleed - start, height + 2 * bleed, laid)
        for row, painted in enumerate(columns[index]):
            shown = painted.stripe_across(x - start, end - x - SIDE) + painted.content
            contents += moved(shown, x, row * SIDE)
    return Drawing(width, height, {"": grounds + contents})


def _column(art: CounterArt, counters: Sequence[Counter | None], back: bool) -> list[Painted]:
    """Empty for a spare column. A spare under a counter has its colours."""
    if not counters[0]:
        return []
    top = art.paint(counters[0], back)
    return [art.paint(each, back) if each else Painted(top.background, top.stripe, ()) for each in counters]
