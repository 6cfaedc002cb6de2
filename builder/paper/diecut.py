"""Counter sheets for a press, and the die line that cuts them."""

from collections.abc import Sequence
from itertools import product

from builder.art.counters.faces import CounterArt
from builder.art.drawing import Drawing
from builder.art.font import HOUSE, Font
from builder.art.lettering import Type
from builder.art.svg import Markup, group, number, path, rect, stroke
from builder.paper.blocks import side_of_sheet
from builder.paper.dies import Die
from builder.paper.imposition import for_die
from builder.paper.pages import PRESS_BLEED, Area, Page, crop_marks, line
from wargame.counters import Counter

DIE_SLUG = 12
DIE_LINE = "#ec008c"


def die_sheets(art: CounterArt, counters: Sequence[Counter], die: Die) -> list[list[Page]]:
    """Sheets for a press, turned side to side. They carry no mark inside the trim."""
    game = art.game
    sheets = for_die(art, counters, die, DIE_SLUG)
    bleed = min(PRESS_BLEED, die.gutter / 2 or PRESS_BLEED)
    width = die.width + 2 * DIE_SLUG
    return [
        [
            _die_page(
                die,
                {f"{side.capitalize()}s": side_of_sheet(art, sheet, width, side == "back", bleed)},
                f"{game.title} · edition {game.edition} · sheet {index} of {len(sheets)} · {side}",
                art.theme.sheet.font,
            )
            for side in ("front", "back")
        ]
        for index, sheet in enumerate(sheets, 1)
    ]


def die_line(die: Die, size: float) -> Page:
    cuts: Markup = ()
    for x, y in die.corners(size):
        x, y = x + DIE_SLUG, y + DIE_SLUG
        if die.corner:
            for column, row in product(range(die.columns), range(die.rows)):
                cuts += rect(x + column * size, y + row * size, size, size, rx=number(die.corner))
            continue
        across = (
            line(x, y + row * size, x + die.columns * size, y + row * size) for row in range(die.rows + 1)
        )
        down = (
            line(x + step * size, y, x + step * size, y + die.rows * size) for step in range(die.columns + 1)
        )
        cuts += path("".join((*across, *down)))
    layers = {"Die line": group(cuts, **stroke(DIE_LINE, 0.1))}
    return _die_page(die, layers, f"Die line · {die.name} · seen from the front · not to be printed")


def _die_page(die: Die, layers: dict[str, Markup], caption: str, font: Font = HOUSE) -> Page:
    trim = Area(DIE_SLUG, DIE_SLUG, die.width, die.height)
    slug = (
        Type(2.6, font=font)
        .fitted(caption, die.width - 8)
        .text(caption, DIE_SLUG + 4, DIE_SLUG - PRESS_BLEED - 2)
    )
    page = trim.grown(DIE_SLUG)
    marks = {"Crop marks": crop_marks(trim, PRESS_BLEED + 1, 5), "Notes": slug}
    return Page(Drawing(page.width, page.height, layers | marks, title=caption), trim, PRESS_BLEED)
