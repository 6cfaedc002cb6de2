"""The faces on one side of a counter sheet, block by block, with their bleed."""

from builder.art.counters.faces import CounterArt
from builder.art.counters.painted import SIDE, Painted
from builder.art.drawing import Drawing
from builder.art.svg import Markup, moved, rect
from builder.paper.imposition import Block, Sheet


def side_of_sheet(art: CounterArt, sheet: Sheet, page_width: float, back: bool, bleed: float) -> Markup:
    """Every face of one side. Backs are mirrored about the page's upright centre line."""
    size = art.game.printing.counter_size
    markup: Markup = ()
    for block in (block for strip in sheet for block in strip):
        left = page_width - block.x - block.columns * size if back else block.x
        faces = [
            [_painted(art, block, row, column, back) for column in range(block.columns)][:: -1 if back else 1]
            for row in range(block.rows)
        ]
        markup += _block(faces, bleed * SIDE / size).placed(left, block.y, size / SIDE)
    return markup


def _block(faces: list[list[Painted]], bleed: float) -> Drawing:
    """Each colour is laid to the block's far edge and the next over it, so that no seam shows between them."""
    width, height = len(faces[0]) * SIDE, len(faces) * SIDE
    laid = ""
    grounds: Markup = ()
    contents: Markup = ()
    for column, pair in enumerate(zip(*faces, strict=True)):
        before, after = bleed * (column == 0), bleed * (column == len(faces[0]) - 1)
        if pair[0].background != laid:
            laid, x = pair[0].background, column * SIDE - before
            grounds += rect(x, -bleed, width + bleed - x, height + 2 * bleed, laid)
        for row, painted in enumerate(pair):
            shown = painted.stripe_across(before, after) + painted.content
            contents += moved(shown, column * SIDE, row * SIDE)
    return Drawing(width, height, {"": grounds + contents})


def _painted(art: CounterArt, block: Block, row: int, column: int, back: bool) -> Painted:
    if counter := block.counters[row * block.columns + column]:
        return art.paint(counter, back)
    above = next(each for each in block.counters[column :: block.columns] if each)
    return Painted(art.paint(above, back).background, "", ())
