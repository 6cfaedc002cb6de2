"""A board on one sheet for a print shop, and in tiles for a home printer."""

from collections.abc import Iterator

from builder.art.boards import Rendered
from builder.art.colour import WHITE
from builder.art.drawing import Drawing
from builder.art.lettering import Type
from builder.art.svg import Markup, group, joined, moved, number, path, rect, stroke
from builder.art.tables import SLATE, Tables
from builder.art.themes import theme_of
from builder.paper.pages import SLUG, Area, Page, Paper, Underlay, check_size, crop_marks, line
from builder.paper.tiling import Tile, tile
from wargame.game import Game
from wargame.places import Board

MAP_BLEED = 3
ASSEMBLY = (
    "Print at 100%, never fitted to the page. Glue the tiles down in order: A1, A2 and so on, then B1. "
    "Trim each along the top and left edges of its picture, and lay those edges on the dashed lines of the "
    "tiles already down, so that the hexes run on. Every mark is then covered."
)


def whole(game: Game, board: Board, sheet: Rendered) -> Page:
    trim = Area(SLUG, SLUG, sheet.width, sheet.height)
    page = trim.grown(SLUG)
    check_size(board, sheet.width, sheet.height)
    slug = f"{game.title} · {board.name} · edition {game.edition} · trim to {sheet.width:.0f} × {sheet.height:.0f} mm"
    marks = crop_marks(trim, MAP_BLEED + 1, 5) + theme_of(game).sheet.type(2.6).fitted(
        slug, trim.width - 8
    ).text(slug, SLUG + 4, 5)
    bleed = trim.grown(MAP_BLEED)
    ring = "".join(
        f"M{number(a.x)} {number(a.y)}H{number(a.right)}V{number(a.bottom)}H{number(a.x)}Z"
        for a in (bleed, trim.grown(-0.2))
    )
    layers = {"Bleed": path(ring, sheet.edge, fill_rule="evenodd"), "Marks": marks}
    return Page(
        Drawing(page.width, page.height, layers),
        trim,
        MAP_BLEED,
        Underlay(sheet.files["pdf"], SLUG, SLUG, 1, trim),
    )


def tiled(game: Game, board: Board, sheet: Rendered, paper: Paper, tables: Tables) -> list[Page]:
    """An assembly diagram, if there is anything to assemble, then the tiles."""
    tiles = tile(sheet.width, sheet.height, paper, game.printing.overlap)
    pages = [_tile_page(game, board, sheet, tiles, index) for index in range(len(tiles))]
    return [_diagram(game, board, sheet, tiles, paper, tables), *pages] if len(tiles) > 1 else pages


def _tile_page(game: Game, board: Board, sheet: Rendered, tiles: list[Tile], index: int) -> Page:
    name, area, paper = tiles[index]
    body = paper.body
    window = Area(
        body.x + (body.width - area.width) / 2,
        body.y + (body.height - area.height) / 2,
        area.width,
        area.height,
    )
    x, y = window.x - area.x, window.y - area.y
    guides = joined(_guides(area, tiles[index + 1 :], game.printing.overlap))
    caption = f"{board.name} · tile {name} ({index + 1} of {len(tiles)})" if len(tiles) > 1 else board.name
    layers = {
        "Alignment": moved(guides, x, y),
        "Marks": crop_marks(window, 0.4, 1.6) + paper.footer(game, caption),
    }
    return Page(
        Drawing(paper.width, paper.height, layers), window, 0, Underlay(sheet.files["pdf"], x, y, 1, window)
    )


def _guides(area: Area, later: list[Tile], overlap: float) -> Iterator[Markup]:
    """Where each later tile's edge goes, marked just inside what that tile will cover."""
    for other in later:
        left, top = max(area.x, other.area.x), max(area.y, other.area.y)
        width, height = min(area.right, other.area.right) - left, min(area.bottom, other.area.bottom) - top
        if min(width, height) < 3 or max(width, height) < overlap + 25:
            continue
        # Drawn for a tile that comes below; turned over the diagonal for one that comes beside.
        beside = height > width
        reach = max(width, height)
        dashes = line(0, 0.2, reach, 0.2)
        arrows = "".join(f"M{number(at)} .1l1.4 2.6h-2.8Z" for at in (reach * 0.15, reach * 0.85))
        markup = path(dashes, **stroke(WHITE, 0.3)) + path(
            dashes, stroke_dasharray="2 1.5", **stroke("#000", 0.3)
        )
        markup += path(arrows, "#000", **stroke(WHITE, 0.15))
        yield group(markup, transform=f"matrix({'0 1 1 0' if beside else '1 0 0 1'} {left:.3f} {top:.3f})")
        if overlap >= 5:
            style, text = Type(2.8, "bold", halo=WHITE, halo_width=0.5), f"{other.name} goes here"
            if beside:
                yield style.text(text, left + 3.6, top + height / 2, "middle", -90)
            else:
                yield style.text(text, left + width / 2, top + 3.6, "middle")


def _diagram(
    game: Game, board: Board, sheet: Rendered, tiles: list[Tile], paper: Paper, tables: Tables
) -> Page:
    paper = paper.turned if sheet.width > sheet.height * 1.1 else paper
    body = paper.body
    tables = tables._replace(width=body.width)
    size = f"{len(tiles)} pages · {sheet.width:.0f} × {sheet.height:.0f} mm"
    heading, advice = tables.heading(f"{board.name}: assembly", size), tables.note(ASSEMBLY, 1)
    top = body.y + heading.height + advice.height + 3
    scale = min(body.width / sheet.width, (body.bottom - top - 2) / sheet.height)
    left = body.x + (body.width - sheet.width * scale) / 2
    words = moved(heading.drawn() + moved(advice.drawn(), 0, heading.height), body.x, body.y)
    outlines: Markup = ()
    names: Markup = ()
    for name, area, _ in tiles:
        x, y, width, height = (
            left + area.x * scale,
            top + area.y * scale,
            area.width * scale,
            area.height * scale,
        )
        outlines += rect(x, y, width, height, WHITE, fill_opacity=0.25, **stroke(SLATE, 0.3))
        style = Type(min(9, width / 3, height / 3), "bold", SLATE, halo=WHITE)
        names += style.text(name, x + width / 2, y + (height + style.cap_height) / 2, "middle")
    layers = {"Tiles": outlines + names, "Notes": words + paper.footer(game, f"{board.name} · assembly")}
    window = Area(left, top, sheet.width * scale, sheet.height * scale)
    return Page(
        Drawing(paper.width, paper.height, layers),
        under=Underlay(sheet.files["pdf"], left, top, scale, window),
    )
