"""Running blocks down the pages of a card."""

from collections.abc import Sequence

from builder.art.drawing import Drawing
from builder.art.tables import Block, stacked
from builder.paper.pages import Paper
from wargame.game import Game

SPACE = 4.5
"""Between one table and the next."""


def flowed(game: Game, tables: Sequence[Sequence[Block]], paper: Paper, title: str) -> list[Drawing]:
    """A table that fits on one page is never split, and goes on the first page that has room for it."""
    room = paper.body.height - 1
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
    captions = [f"{title} · {index} of {len(pages)}" for index in range(1, len(pages) + 1)]
    return [
        _page(game, blocks, paper, caption if len(pages) > 1 else title)
        for blocks, caption in zip(pages, captions, strict=True)
    ]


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


def _page(game: Game, blocks: Sequence[Block], paper: Paper, caption: str) -> Drawing:
    body = paper.body
    content = stacked(blocks, body.width)
    placed = content.placed(body.x, body.y, min(1, body.height / max(content.height, 1)))
    layers = {"Card": placed, "Notes": paper.footer(game, caption)}
    return Drawing(paper.width, paper.height, layers, content.defs, caption)
