"""The first page of the book: the title, the contents, a ruler, the credits and the edition."""

from collections.abc import Sequence
from itertools import zip_longest

from builder.art.boards import Rendered
from builder.art.colour import colour, ink_on, mix
from builder.art.counters.faces import CounterArt
from builder.art.drawing import Drawing
from builder.art.lettering import Type
from builder.art.svg import Markup, joined, path, rect, stroke
from builder.art.tables import Block, Cell, Tables, stacked
from builder.paper.pages import INCH, Area, Page, Paper, Underlay, line
from builder.paper.tabletop import Tabletop, lying
from wargame.counters import Counter
from wargame.game import Game

BANNER = 34
LEAST_PICTURE = 45
PARADE = 9
"""The most counters that stand on the picture."""

Entry = tuple[str, str, int]
"""A section's title, how to print it, and how many pages it has."""


def cover(art: CounterArt, paper: Paper, tables: Tables, board: Rendered, entries: Sequence[Entry]) -> Page:
    game, body = art.game, paper.body
    words = _small_print(game, paper, tables, entries)
    while words.height > body.height - BANNER - 4 and tables.size > 0.5:
        # Scaling it all would falsify the ruler, so a long list is set in smaller type.
        tables = tables._replace(size=tables.size * 0.9)
        words = _small_print(game, paper, tables, entries)
    top = body.bottom - words.height
    window = Area(body.x, body.y + BANNER, body.width, top - 4 - body.y - BANNER)
    layers = {
        "Title": _banner(game, body, tables),
        "Contents": words.placed(body.x, top) + paper.footer(game, "Print and play"),
    }
    if window.height < LEAST_PICTURE:
        return Page(Drawing(paper.width, paper.height, layers))
    field = Tabletop(game, next(iter(game.world.boards))).inner
    zoom = max(0.6, window.width / field.width, window.height / field.height)
    x = window.x + window.width / 2 - (field.x + field.width / 2) * zoom
    y = window.y + window.height / 2 - (field.y + field.height / 2) * zoom
    layers["Counters"] = parade(art, Area(window.x, window.bottom - 22, window.width, 17))
    return Page(
        Drawing(paper.width, paper.height, layers), under=Underlay(board.files["pdf"], x, y, zoom, window)
    )


def _small_print(game: Game, paper: Paper, tables: Tables, entries: Sequence[Entry]) -> Drawing:
    heading = tables.heading("Contents", f"{paper.name} paper · print at 100%")
    stamp = f"Edition {game.edition} · data {game.fingerprint} · made with Hexwright · colours are RGB"
    notes = tables.note(" ".join(game.credits)), tables.note(stamp)
    return stacked([heading, *_contents(tables, entries), _ruler(tables), *notes], tables.width)


def _banner(game: Game, body: Area, tables: Tables) -> Markup:
    room, ink = body.width - 14, ink_on(tables.bar)
    title = Type(17, "black", ink, spacing=0.5, font=tables.title_font).fitted(game.title.upper(), room)
    subtitle = tables.type(5, "regular", mix(ink, tables.bar, 0.18), italic=True).fitted(game.subtitle, room)
    markup = rect(body.x, body.y, body.width, BANNER, tables.bar)
    markup += title.text(game.title.upper(), body.x + 7, body.y + (18.5 if game.subtitle else 22))
    markup += subtitle.text(game.subtitle, body.x + 7, body.y + 26.5)
    shades = [colour(side.colour) for side in game.sides.values() if side.colour]
    for index, shade in enumerate(shades):
        width = body.width / len(shades)
        markup += rect(body.x + index * width, body.y + BANNER - 2, width, 2, shade)
    return markup


def _contents(tables: Tables, entries: Sequence[Entry]) -> list[Block]:
    rows, first = [], 2
    for title, advice, count in entries:
        pages = f"{first}–{first + count - 1}" if count > 1 else str(first)
        rows.append(
            [Cell(title, "semibold", "start"), Cell(advice, anchor="start"), Cell(pages, "semibold", "end")]
        )
        first += count
    headings = [
        Cell("Part", anchor="start"),
        Cell("How to print it", anchor="start"),
        Cell("Pages", anchor="end"),
    ]
    return tables.table(headings, rows, stretch=1)


def _ruler(tables: Tables) -> Block:
    centimetres = min(15, int((tables.width - 4) / 10))
    left, y, small = (tables.width - centimetres * 10) / 2, 10, tables.type(2.3, "medium")
    ticks = line(left, y, left + centimetres * 10, y)
    figures: Markup = ()
    for step in range(centimetres * 10 + 1):
        ticks += line(left + step, y, left + step, y - (3 if step % 10 == 0 else 2 if step % 5 == 0 else 1.2))
        if step % 10 == 0:
            figures += small.text(f"{step // 10 or '0 cm'}", left + step, y - 3.8, "middle")
    for step in range(int(centimetres * 10 / INCH * 8) + 1):
        x = left + step * INCH / 8
        ticks += line(x, y, x, y + (3 if step % 8 == 0 else 2 if step % 4 == 0 else 1.2))
        if step % 8 == 0:
            figures += small.text(f"{step // 8 or '0 in'}", x, y + 5.4, "middle")
    advice = "Lay a real ruler here. If the two differ, turn off Fit to page and print again."
    figures += (
        tables.type(2.6, italic=True)
        .fitted(advice, tables.width)
        .text(advice, tables.width / 2, y + 9.5, "middle")
    )
    return Block(22, path(ticks, **stroke("#000", 0.15)) + figures)


def parade(art: CounterArt, row: Area) -> Markup:
    """Units of different nations and arms, from each side in turn."""
    game = art.game
    sides: dict[str, dict[tuple[str, str], Counter]] = {}
    for counter in game.counters.values():
        if counter.kind in ("unit", "support"):
            sides.setdefault(game.side_of(counter.front), {}).setdefault(
                (counter.front.nation, counter.front.symbol), counter
            )
    size, pitch = row.height, row.height * 1.18
    count = min(PARADE, int(row.width / pitch))
    picks = [list(kinds.values())[:: max(1, len(kinds) * len(sides) // count)] for kinds in sides.values()]
    chosen = [counter for group in zip_longest(*picks) for counter in group if counter][:count]
    chosen.sort(key=lambda counter: list(sides).index(game.side_of(counter.front)))
    x, y = row.x + (row.width - (len(chosen) - 1) * pitch) / 2, row.y + size / 2
    return joined(
        lying(art.paint(counter), x + index * pitch, y, size) for index, counter in enumerate(chosen)
    )
