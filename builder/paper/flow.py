"""Running blocks down the pages of a card."""

from collections.abc import Sequence

from builder.art.drawing import Drawing
from builder.art.tables import Block, stacked
from builder.paper.pages import Page, Paper
from wargame.game import Game

SPACE = 4.5
"""Between one table and the next."""


def flowed(game: Game, tables: Sequence[Sequence[Block]], paper: Paper, title: str) -> list[Page]:
    """A table that fits on one page is never split."""
    room = paper.body.height - 1
    pages: list[list[Block]] = [[]]
    used = 0.0
    for table in filter(None, tables):
        whole = sum(block.height for block in table) <= room
        for group in [list(table)] if whole else _groups(table):
            height = sum(block.height for block in group)
            if used and used + height > room:
                pages.append([])
                used = 0
            pages[-1] += group
            used += height
        pages[-1].append(Block(SPACE))
        used += SPACE
    return [
        _page(
            game,
            blocks[:-1] if not blocks[-1].markup else blocks,
            paper,
            f"{title} · {index} of {len(pages)}" if len(pages) > 1 else title,
        )
        for index, blocks in enumerate(filter(None, pages), 1)
    ]


def _groups(blocks: Sequence[Block]) -> list[list[Block]]:
    groups: list[list[Block]] = []
    for block in blocks:
        if groups and groups[-1][-1].keep:
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _page(game: Game, blocks: Sequence[Block], paper: Paper, caption: str) -> Page:
    body = paper.body
    content = stacked(blocks, body.width)
    placed = content.placed(body.x, body.y, min(1, body.height / max(content.height, 1)))
    layers = {"Card": placed, "Notes": paper.footer(game, caption)}
    return Page(Drawing(paper.width, paper.height, layers, content.defs, caption))
