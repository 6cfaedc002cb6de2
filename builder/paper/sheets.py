"""Counter sheets for a home printer: fronts, mirrored backs and cut marks."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from builder.art.counters.faces import CounterArt
from builder.art.drawing import Drawing
from builder.art.lettering import Type
from builder.art.svg import Markup, group, path, stroke
from builder.art.tables import QUIET
from builder.paper.blocks import side_of_sheet
from builder.paper.imposition import CLEAR, MARK_LENGTH, Sheet, for_cutting, in_order
from builder.paper.pages import MARK, Area, Page, Paper, line
from wargame.counters import Counter
from wargame.errors import InputError
from wargame.game import Game

FOLD_GUTTER = 1.5
ADVICE = {
    "long-edge": "Two-sided, flipped on the long edge, on card",
    "short-edge": "Two-sided, flipped on the short edge, on card",
    "fold": "One-sided; fold on the dashed line and glue",
}


class Sides(NamedTuple):
    """What is printed on the two sides of a sheet. The back is mirrored about the page's upright centre line."""

    front: Markup
    back: Markup
    marks: Markup
    trim: Area
    bleed: float


def home_sheets(art: CounterArt, counters: Sequence[Counter], paper: Paper, title: str) -> list[list[Page]]:
    game, size, bleed = art.game, art.game.printing.counter_size, art.game.printing.bleed
    paper, room = room_for_fronts(game, paper)
    sheets = for_cutting(in_order(art, counters), room, size, bleed)
    printed = []
    for index, sheet in enumerate(sheets, 1):
        front, back = (side_of_sheet(art, sheet, paper.width, back, bleed) for back in (False, True))
        sides = Sides(front, back, _cut_marks(sheet, size, bleed), _extent(sheet, size), bleed)
        caption = f"{title} · sheet {index} of {len(sheets)}"
        printed.append(both_sides(game, paper, sides, caption, "cut the dotted lines first"))
    return printed


def room_for_fronts(game: Game, paper: Paper) -> tuple[Paper, Area]:
    """The paper, the way round that it is printed, and the part of it that fronts may take."""
    printing = game.printing
    if max(map(abs, printing.back_offset)) > paper.margin + CLEAR + MARK_LENGTH:
        raise InputError(
            "that back_offset would push the backs off the page; use a smaller one, or a wider margin"
        )
    if printing.duplex == "fold":
        return paper.turned, paper.turned.body._replace(width=paper.turned.body.width / 2 - FOLD_GUTTER)
    room = paper.body
    if printing.duplex == "short-edge":
        # The back is upside down, so its footer needs room at our head.
        room = room._replace(y=paper.height - room.bottom, height=2 * room.bottom - paper.height)
    return paper, room


def both_sides(game: Game, paper: Paper, sides: Sides, caption: str, advice: str) -> list[Page]:
    """A sheet's front and back, or the one page that folds over."""
    printing, (front, back, marks, trim, bleed) = game.printing, sides

    def page(layers: dict[str, Markup], side: str, trim: Area) -> Page:
        return Page(Drawing(paper.width, paper.height, layers, title=caption + side), trim, bleed)

    if printing.duplex == "fold":
        notes = _fold_line(paper) + paper.footer(game, f"{caption} · fold, glue, then cut")
        layers = {"Fronts": front, "Backs": back, "Cut marks": marks, "Notes": notes}
        return [page(layers, "", trim._replace(width=paper.width - 2 * trim.x))]
    turned = printing.duplex == "short-edge"
    fronts = {
        "Fronts": front,
        "Cut marks": marks,
        "Notes": paper.footer(game, f"{caption} · front: {advice}"),
    }
    backs = {
        "Backs": _moved(back, paper.width, paper.height, turned, printing.back_offset),
        "Notes": paper.footer(game, f"{caption} · back: flip on the {printing.duplex.replace('-', ' ')}"),
    }
    behind = _behind(trim, paper.width, paper.height, turned, printing.back_offset)
    return [page(fronts, " · front", trim), page(backs, " · back", behind)]


def _cut_marks(sheet: Sheet, size: float, bleed: float) -> Markup:
    """Each strip has its own mark at both ends of every cut, so none is lost with another strip."""
    near, far = bleed + CLEAR, bleed + CLEAR + MARK_LENGTH
    data = ""
    for strip in sheet:
        area = _extent([strip], size)
        for y in (area.y + row * size for row in range(strip[0].rows + 1)):
            data += line(area.x - far, y, area.x - near, y) + line(area.right + near, y, area.right + far, y)
        for x in (block.x + column * size for block in strip for column in range(block.columns + 1)):
            data += line(x, area.y - far, x, area.y - near) + line(
                x, area.bottom + near, x, area.bottom + far
            )
    whole = _extent(sheet, size).grown(far)
    gaps = ((upper[0].y + upper[0].rows * size + lower[0].y) / 2 for upper, lower in pairwise(sheet))
    partings = "".join(line(whole.x, y, whole.right, y) for y in gaps)
    dotted = path(partings, stroke_dasharray=".4 .8", **stroke("#8a8f96", 0.12))
    return path(data, **MARK) + dotted


def _extent(sheet: Sheet, size: float) -> Area:
    first, last = sheet[0][0], sheet[-1][0]
    right = max(strip[-1].x + strip[-1].columns * size for strip in sheet)
    return Area(first.x, first.y, right - first.x, last.y + last.rows * size - first.y)


def _moved(markup: Markup, width: float, height: float, turned: bool, offset: tuple[float, float]) -> Markup:
    turn = f" rotate(180 {width / 2:.3f} {height / 2:.3f})" * turned
    return group(markup, transform=f"translate({offset[0]:.3f} {offset[1]:.3f}){turn}")


def _behind(area: Area, width: float, height: float, turned: bool, offset: tuple[float, float]) -> Area:
    x, y = (area.x, height - area.bottom) if turned else (width - area.right, area.y)
    return area._replace(x=x + offset[0], y=y + offset[1])


def _fold_line(paper: Paper) -> Markup:
    middle, body = paper.width / 2, paper.body
    dashes = path(line(middle, body.y, middle, body.bottom - 7), stroke_dasharray="2 1.5", **MARK)
    return dashes + Type(2.6, fill=QUIET).text("Fold", middle + 0.9, body.bottom - 1, "start", -90)
