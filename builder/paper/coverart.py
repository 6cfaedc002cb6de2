"""The picture on the rulebook's cover and on the box: the designer's own, or the set-up seen close to."""

import math
from itertools import product

from builder.art.boards import Boards
from builder.art.counters.faces import counter_art
from builder.art.drawing import Drawing, image
from builder.art.svg import Markup, clipped, group, joined, rect
from builder.paper.pages import Area, Page, Paper, Underlay
from builder.paper.tabletop import Tabletop, lying
from wargame.game import Game
from wargame.grid import Point
from wargame.scenarios import Placement

TILT = -9
HEXES_ACROSS = 6.2
MOST_COMPARED = 150
"""Of each side's units, in looking for the front."""


def cover_page(boards: Boards, paper: Paper, bleed: float = 0) -> Page:
    """With bleed it runs off the page; without, it keeps to a home printer's margins."""
    page = Area(0, 0, paper.width + 2 * bleed, paper.height + 2 * bleed)
    panel = page.grown(-(bleed or paper.margin))
    markup, under = front(boards, panel, panel.grown(bleed), "Rules of play")
    return Page(Drawing(page.width, page.height, {"Cover": markup}), panel if bleed else None, bleed, under)


def front(boards: Boards, panel: Area, bled: Area, caption: str) -> tuple[Markup, Underlay | None]:
    """The lettering keeps well inside `panel`, and the colour fills `bled`."""
    game, inks = boards.game, boards.theme.sheet
    if game.printing.cover and not game.printing.cover_title:
        return picture(boards, bled)
    unit = min(panel.width, panel.height * 0.8) / 100
    middle, room = panel.x + panel.width / 2, panel.width - 14 * unit
    largest = inks.title_type(15 * unit, "black", inks.title, spacing=0.3 * unit)
    title, lines = largest.boxed(game.title.upper(), room, 27 * unit, 1)
    y = panel.y + 8 * unit + title.cap_height
    words = title.lines(lines, middle, y, "middle", 1)
    y += (len(lines) - 1) * title.size
    if game.subtitle:
        style = inks.type(4.2 * unit, fill=inks.accent, italic=True)
        # A little smaller is better than one word on a second line.
        height = 9 * unit if style.width(game.subtitle) > room * 1.3 else style.cap_height
        style, lines = style.boxed(game.subtitle, room, height)
        words += style.lines(lines, middle, y + 7 * unit, "middle")
        y += 7 * unit + (len(lines) - 1) * style.size * 1.15
    top, bottom = y + 6 * unit, panel.bottom - 13 * unit
    foot = inks.type(3.8 * unit, "bold", inks.title, spacing=0.7 * unit).fitted(caption.upper(), room)
    words += foot.text(caption.upper(), middle, bottom + 7.5 * unit, "middle")
    markup, under = picture(boards, Area(bled.x, top, bled.width, bottom - top))
    markup += rect(bled.x, bled.y, bled.width, top - bled.y, inks.surround)
    markup += rect(bled.x, bottom, bled.width, bled.bottom - bottom, inks.surround)
    markup += joined(
        rect(bled.x, edge - 0.4 * unit, bled.width, 0.8 * unit, inks.accent) for edge in (top, bottom)
    )
    return markup + words, under


def picture(boards: Boards, window: Area) -> tuple[Markup, Underlay | None]:
    game = boards.game
    if game.printing.cover:
        return clipped(image(game.file(game.printing.cover), *window, "xMidYMid slice"), window.outline), None
    table, art = Tabletop(game, next(iter(game.world.boards))), counter_art(game)
    placed = [
        (table.centre(place), line)
        for line in next(iter(game.scenarios.values())).placements
        if (place := game.starting_place(line)).board == table.board and place.kind in ("hex", "area")
    ]
    cos, sin = math.cos(math.radians(TILT)), math.sin(math.radians(TILT))
    # What the tilted window covers of the map must lie on its hexes.
    wide, tall = window.width * cos + window.height * abs(sin), window.height * cos + window.width * abs(sin)
    inner, close = table.inner, window.width / HEXES_ACROSS / game.printing.hex_size
    zoom = max(close, wide / inner.width, tall / inner.height)
    x, y = _front_line(game, placed) or (inner.x + inner.width / 2, inner.y + inner.height / 2)
    x = min(max(x, table.field.x + wide / zoom / 2), table.field.right - wide / zoom / 2)
    y = min(max(y, table.field.y + tall / zoom / 2), table.field.bottom - tall / zoom / 2)
    left = window.x + window.width / 2 - (x * cos - y * sin) * zoom
    top = window.y + window.height / 2 - (x * sin + y * cos) * zoom
    counters: Markup = ()
    stacked: dict[Point, int] = {}
    for spot, line in placed:
        counter = game.counters[line.counter]
        if abs(spot[0] - x) * zoom < wide and abs(spot[1] - y) * zoom < tall and counter.kind != "choice":
            stacked[spot] = stacked.get(spot, -1) + 1
            shift = min(stacked[spot], 3) * table.counter * 0.09
            face = art.paint(counter, line.back or counter.kind == "chit")
            counters += lying(face, spot[0] + shift, spot[1] - shift, table.counter)
    turned = group(counters, transform=f"translate({left:.3f} {top:.3f}) rotate({TILT}) scale({zoom:.5f})")
    sheet = boards.backdrop(table.board).files["pdf"]
    return clipped(turned, window.outline), Underlay(sheet, left, top, zoom, window, TILT)


def _front_line(game: Game, placed: list[tuple[Point, Placement]]) -> Point | None:
    """Midway between two enemies who are close, where the most units are near."""
    sides: dict[str, list[Point]] = {}
    for spot, line in placed:
        if (counter := game.counters[line.counter]).kind == "unit":
            sides.setdefault(game.side_of(counter.face(line.back)), []).append(spot)
    if not sides:
        return None
    ours, theirs = (spots[:: 1 + len(spots) // MOST_COMPARED] for spots in ([*sides.values()] * 2)[:2])
    closest = sorted(product(ours, theirs), key=lambda pair: math.dist(*pair))[:40]
    middles = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in closest]
    reach = game.printing.hex_size * HEXES_ACROSS / 2

    def crowd(middle: Point) -> int:
        return math.prod(
            1 + sum(math.dist(middle, spot) < reach for spot in set(side)) for side in (ours, theirs)
        )

    return max(middles, key=crowd)
