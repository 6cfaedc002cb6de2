"""Counter sheets: fronts, mirrored backs, cut marks and die lines."""

from collections.abc import Sequence
from itertools import pairwise, product

from builder.art.counters.faces import SIDE, CounterArt, Painted
from builder.art.drawing import Drawing, path, rect, stroke
from builder.art.lettering import Type, number
from builder.art.tables import QUIET
from builder.paper.dies import Die
from builder.paper.imposition import CLEAR, MARK_LENGTH, Block, Sheet, for_cutting, for_die, in_order
from builder.paper.pages import MARK, Area, Page, Paper, crop_marks, line
from wargame.counters import Counter
from wargame.errors import InputError

DIE_SLUG = 12
DIE_BLEED = 3
FOLD_GUTTER = 1.5
DIE_LINE = "#ec008c"
ADVICE = {
    "long-edge": "Two-sided, flipped on the long edge, on card",
    "short-edge": "Two-sided, flipped on the short edge, on card",
    "fold": "One-sided; fold on the dashed line and glue",
}


def home_sheets(art: CounterArt, counters: Sequence[Counter], paper: Paper, title: str) -> list[list[Page]]:
    """For each sheet its front and back, or the one page that folds over."""
    game, printing = art.game, art.game.printing
    folded = printing.duplex == "fold"
    if max(map(abs, printing.back_offset)) > paper.margin + CLEAR + MARK_LENGTH:
        raise InputError(
            "that back_offset would push the backs off the page; use a smaller one, or a wider margin"
        )
    paper = paper.turned if folded else paper
    room = paper.body
    if folded:
        room = room._replace(width=room.width / 2 - FOLD_GUTTER)
    elif printing.duplex == "short-edge":
        # The back is upside down, so its footer needs room at our head.
        room = room._replace(y=paper.height - room.bottom, height=2 * room.bottom - paper.height)
    sheets = for_cutting(in_order(art, counters), room, printing.counter_size, printing.bleed)
    printed = []
    for index, sheet in enumerate(sheets, 1):
        caption = f"{title} · sheet {index} of {len(sheets)}"
        front, back = (_side(art, sheet, paper.width, back, printing.bleed) for back in (False, True))
        marks = _cut_marks(sheet, printing.counter_size, printing.bleed)
        trim = _extent(sheet, printing.counter_size)
        if folded:
            notes = _fold_line(paper) + paper.footer(game, f"{caption} · fold, glue, then cut")
            layers = {"Fronts": front, "Backs": back, "Cut marks": marks, "Notes": notes}
            trim = trim._replace(width=paper.width - 2 * trim.x)
            printed.append(
                [Page(Drawing(paper.width, paper.height, layers, title=caption), trim, printing.bleed)]
            )
            continue
        turned = printing.duplex == "short-edge"
        fronts = {
            "Fronts": front,
            "Cut marks": marks,
            "Notes": paper.footer(game, f"{caption} · front: cut the dotted lines first"),
        }
        backs = {
            "Backs": _moved(back, paper.width, paper.height, turned, printing.back_offset),
            "Notes": paper.footer(game, f"{caption} · back: flip on the {printing.duplex.replace('-', ' ')}"),
        }
        behind = _behind(trim, paper.width, paper.height, turned, printing.back_offset)
        printed.append(
            [
                Page(
                    Drawing(paper.width, paper.height, fronts, title=f"{caption} · front"),
                    trim,
                    printing.bleed,
                ),
                Page(
                    Drawing(paper.width, paper.height, backs, title=f"{caption} · back"),
                    behind,
                    printing.bleed,
                ),
            ]
        )
    return printed


def die_sheets(art: CounterArt, counters: Sequence[Counter], die: Die) -> list[list[Page]]:
    """Sheets for a press, turned side to side. They carry no mark inside the trim."""
    game = art.game
    sheets = for_die(in_order(art, counters), die, game.printing.counter_size, DIE_SLUG)
    bleed = min(game.printing.bleed, die.gutter / 2)
    width = die.width + 2 * DIE_SLUG
    return [
        [
            _die_page(
                die,
                {f"{side.capitalize()}s": _side(art, sheet, width, side == "back", bleed)},
                f"{game.title} · edition {game.edition} · sheet {index} of {len(sheets)} · {side}",
            )
            for side in ("front", "back")
        ]
        for index, sheet in enumerate(sheets, 1)
    ]


def die_line(die: Die, size: float) -> Page:
    cuts = ""
    for x, y in die.corners(size):
        x, y = x + DIE_SLUG, y + DIE_SLUG
        if die.corner:
            for column, row in product(range(die.columns), range(die.rows)):
                cuts += rect(x + column * size, y + row * size, size, size, more=f'rx="{number(die.corner)}"')
            continue
        across = (
            line(x, y + row * size, x + die.columns * size, y + row * size) for row in range(die.rows + 1)
        )
        down = (
            line(x + step * size, y, x + step * size, y + die.rows * size) for step in range(die.columns + 1)
        )
        cuts += path("".join((*across, *down)))
    layers = {"Die line": f"<g {stroke(DIE_LINE, 0.1)}>{cuts}</g>"}
    return _die_page(die, layers, f"Die line · {die.name} · seen from the front · not to be printed")


def _die_page(die: Die, layers: dict[str, str], caption: str) -> Page:
    trim = Area(DIE_SLUG, DIE_SLUG, die.width, die.height)
    slug = Type(2.6).fitted(caption, die.width - 8).text(caption, DIE_SLUG + 4, DIE_SLUG - DIE_BLEED - 2)
    page = trim.grown(DIE_SLUG)
    marks = {"Crop marks": crop_marks(trim, DIE_BLEED + 1, 5), "Notes": slug}
    return Page(Drawing(page.width, page.height, layers | marks, title=caption), trim, DIE_BLEED)


def _side(art: CounterArt, sheet: Sheet, page_width: float, back: bool, bleed: float) -> str:
    """Every face of one side. Backs are mirrored about the page's upright centre line."""
    size = art.game.printing.counter_size
    markup = ""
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
    grounds = contents = laid = ""
    for column, pair in enumerate(zip(*faces, strict=True)):
        before, after = bleed * (column == 0), bleed * (column == len(faces[0]) - 1)
        if pair[0].background != laid:
            laid, x = pair[0].background, column * SIDE - before
            grounds += rect(x, -bleed, width + bleed - x, height + 2 * bleed, laid)
        for row, painted in enumerate(pair):
            shown = painted.stripe_across(before, after) + painted.content
            contents += f'<g transform="translate({column * SIDE} {row * SIDE})">{shown}</g>'
    return Drawing(width, height, {"": grounds + contents})


def _painted(art: CounterArt, block: Block, row: int, column: int, back: bool) -> Painted:
    if counter := block.counters[row * block.columns + column]:
        return art.paint(counter, back)
    above = next(each for each in block.counters[column :: block.columns] if each)
    return Painted(art.paint(above, back).background, "", "")


def _cut_marks(sheet: Sheet, size: float, bleed: float) -> str:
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
    dotted = f'{stroke("#8a8f96", 0.12)} stroke-dasharray=".4 .8"'
    return path(data, more=MARK) + (path(partings, more=dotted) if partings else "")


def _extent(sheet: Sheet, size: float) -> Area:
    first, last = sheet[0][0], sheet[-1][0]
    right = max(strip[-1].x + strip[-1].columns * size for strip in sheet)
    return Area(first.x, first.y, right - first.x, last.y + last.rows * size - first.y)


def _moved(markup: str, width: float, height: float, turned: bool, offset: tuple[float, float]) -> str:
    turn = f" rotate(180 {width / 2:.3f} {height / 2:.3f})" * turned
    return f'<g transform="translate({offset[0]:.3f} {offset[1]:.3f}){turn}">{markup}</g>'


def _behind(area: Area, width: float, height: float, turned: bool, offset: tuple[float, float]) -> Area:
    x, y = (area.x, height - area.bottom) if turned else (width - area.right, area.y)
    return area._replace(x=x + offset[0], y=y + offset[1])


def _fold_line(paper: Paper) -> str:
    middle, body = paper.width / 2, paper.body
    dashes = path(line(middle, body.y, middle, body.bottom - 7), more=f'{MARK} stroke-dasharray="2 1.5"')
    return dashes + Type(2.6, fill=QUIET).text("Fold", middle + 0.9, body.bottom - 1, "start", -90)
