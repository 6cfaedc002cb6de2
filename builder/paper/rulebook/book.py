"""Sets the rulebook typesetting."""

import json
from functools import partial
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from builder.art import font, tables
from builder.art.boards import Boards
from builder.art.colour import BLACK, ink_on, lighter
from builder.art.drawing import Drawing
from builder.art.workshop import Order, finished, key
from builder.paper.pages import Area, Page, Paper, Run
from builder.paper.rulebook.figures import Figures
from builder.paper.rulebook.outline import Outline, read_outline
from builder.paper.typesetting import compile_files
from wargame.errors import InputError
from wargame.game import Game
from wargame.text import read_text

MARGIN = 15
GUTTER = 6
NARROWEST_COLUMN = 58
LONG = 1000
"""Words in a book that needs contents and a cover."""


class Rulebook(NamedTuple):
    pdf: Order
    long: bool
    warnings: list[str]

    def run(self, paper: Paper) -> Run:
        """It waits for the typesetter, which alone knows how many pages there are."""
        from pikepdf import Pdf

        with Pdf.open(BytesIO(self.pdf.result())) as book:
            return Run([Page(Drawing(paper.width, paper.height))] * len(book.pages), self.pdf)


def read_rulebook(game: Game, file: Path, paper: Paper, style: tables.Tables) -> tuple[Outline, Figures]:
    """The outline's warnings include the figures'."""
    margin = max(paper.margin + 5, min(MARGIN, paper.width / 14))
    body = Area(0, 0, paper.width, paper.height).grown(-margin)
    half = (body.width - GUTTER) / 2
    figures = Figures(
        game, style._replace(width=half if half >= NARROWEST_COLUMN else body.width, size=2.9), body
    )
    outline = read_outline(read_text(file), figures)
    outline.warnings = sorted(outline.warnings + figures.warnings)
    return outline, figures


def start_rulebook(boards: Boards, file: Path, paper: Paper, style: tables.Tables) -> Rulebook | None:
    """None if the file is empty."""
    game = boards.game
    outline, figures = read_rulebook(game, file, paper, style)
    if not outline.blocks:
        return None
    maps = {}
    for index, board in enumerate(figures.boards):
        sheet = boards.as_laid_out(board)
        maps[board] = {"file": f"map-{index}.pdf", "size": [sheet.width, sheet.height]}
        figures.files[f"map-{index}.pdf"] = sheet.files["pdf"]
    long = outline.words >= LONG or len(outline.contents) >= 12
    book = {
        "title": outline.title or game.title,
        "subtitle": game.subtitle,
        "footer": f"{game.title} · edition {game.edition}",
        "page": {"width": paper.width, "height": paper.height, "margin": figures.body.x},
        "columns": 1 if figures.tables.width == figures.body.width else 2,
        "maps": maps,
        "gutter": GUTTER,
        "font": _families(style.font),
        "title_font": _families(style.title_font),
        "colours": {
            "ink": BLACK,
            "quiet": tables.QUIET,
            "bar": style.bar,
            "on_bar": ink_on(style.bar),
            "accent": boards.theme.sheet.accent,
            "tint": lighter(boards.theme.sheet.stripe, 0.45),
            "headings": style.colours.headings,
            "stripe": style.colours.stripe,
            "rule": style.colours.rule,
        },
        "contents": outline.contents if long else [],
        "blocks": outline.blocks,
    }
    texts = {
        "main.typ": files(__package__).joinpath("rulebook.typ").read_bytes(),
        "book.json": json.dumps(book).encode(),
    }
    sources = figures.files | {name: finished(key(data), data) for name, data in texts.items()}
    name = key(
        "rulebook", repr((style.font, style.title_font)), *(source.name for source in sources.values())
    )
    warnings = [f"{file.name}, line {n}: {text}" for n, text in outline.warnings]
    return Rulebook(
        boards.workshop.later(name, partial(_typeset, file, sources, boards.theme.fonts.folders)),
        long,
        warnings,
    )


def _families(chain: font.Font) -> list[str]:
    """Typst knows our own font as a narrow Fira Sans."""
    return ["Fira Sans" if family == font.NAME else family for family in chain.families]


def _typeset(file: Path, sources: dict[str, Order], fonts: tuple[str, ...]) -> bytes:
    from typst import TypstError

    try:
        return compile_files({name: source.result() for name, source in sources.items()}, "pdf", fonts=fonts)[
            0
        ]
    except TypstError as error:
        raise InputError(f"{file}: cannot be typeset: {error.message}") from error


def preview(pdf: Order, page: int) -> bytes:
    main = f'#page(width: auto, height: auto, margin: 0pt, image("book.pdf", page: {page}))'
    return compile_files({"main.typ": main.encode(), "book.pdf": pdf.result()}, "png", ppi=64)[0]
