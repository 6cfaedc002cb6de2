"""Running blocks down the pages of a card."""

from collections.abc import Callable, Sequence

from builder.art.drawing import Drawing
from builder.art.tables import Block, Tables, stacked
from builder.paper.pages import Paper
from wargame.game import Game

SPACE = 4.5
"""Between one table and the next."""
SMALLER = 0.88
"""How far a card may shrink to save a page."""

Card = Sequence[Sequence[Block]]
"""Its tables."""


def fitted(
    game: Game, lay_out: Callable[[Tables], Card], paper: Paper, tables: Tables, title: str
) -> list[Drawing]:
    """A card at full size, or a little smaller if that saves a page."""
    room = paper.body.height - 1
    pages, scale = paged(lay_out(tables), room), 1.0
    # It gains both width and height.
    if sum(map(_height, pages)) * SMALLER**2 < room * (len(pages) - 1):
        fewer = paged(lay_out(tables._replace(width=tables.width / SMALLER)), room / SMALLER)
        if len(fewer) < len(pages):
            pages, scale = fewer, SMALLER
    captions = [f"{title} · {index} of {len(pages)}" for index in range(1, len(pages) + 1)]
    return [
        _page(game, blocks, paper, caption if len(pages) > 1 else title, scale)
        for blocks, caption in zip(pages, captions, strict=True)
    ]


def paged(tables: Card, room: float) -> list[list[Block]]:
    """A table that fits on one page is never split, and goes on the first page that has room for it."""
    pages: list[list[Block]] = []
    for table in filter(None, tables):
        if _height(table) <= room:
            page = next((page for page in pages if _height(page) + SPACE + _height(table) <= room), None)
            if page:
                page += [Block(SPACE), *table]
            else:
                pages.append(list(table))
            continue
        for index, group in enumerate(_groups(table)):
            space = [Block(SPACE)] * (index == 0)
            if pages and _height([*pages[-1], *space, *group]) <= room:
                pages[-1] += [*space, *group]
            else:
                pages.append([group[0].under, *group] if group[0].under else group)
    return pages


def _height(blocks: Sequence[Block]) -> float:
    return sum(block.height for block in blocks)


def _groups(blocks: Sequence[Block]) -> list[list[Block]]:
    groups: list[list[Block]] = []
    for block in blocks:
        if groups and groups[-1][-1].keep:
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _page(game: Game, blocks: Sequence[Block], paper: Paper, caption: str, scale: float) -> Drawing:
    body = paper.body
    content = stacked(blocks, body.width / scale)
    placed = content.placed(body.x, body.y, min(scale, body.height / max(content.height, 1)))
    layers = {"Card": placed, "Notes": paper.footer(game, caption)}
    return Drawing(paper.width, paper.height, layers, caption)
