"""Paper sizes, pages, and what is printed on every page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from builder.art import render
from builder.art.drawing import Drawing
from builder.art.sizes import LARGEST_PAGE, PAPERS, sheet_size
from builder.art.svg import Markup, number, path, stroke
from builder.art.tables import QUIET
from builder.art.themes import theme_of
from builder.art.workshop import Order, Workshop, key
from wargame.errors import InputError
from wargame.game import Game
from wargame.places import Board

INCH = 25.4
PRESS_BLEED = INCH / 8
"""Enough for shops that ask for 3 mm, and what print-on-demand services ask for."""
SMALLEST_PAPER = 90
SLUG = 10
"""Round a map, for its crop marks."""
FOOTER = 5
HAIRLINE = 0.15
MARK = stroke("#000", HAIRLINE)


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def outline(self) -> str:
        """As path data."""
        return (
            f"M{number(self.x)} {number(self.y)}H{number(self.right)}V{number(self.bottom)}H{number(self.x)}Z"
        )

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x <= self.right and self.y <= y <= self.bottom

    def grown(self, by: float) -> "Area":
        return Area(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)


class Paper(NamedTuple):
    name: str
    width: float
    height: float
    margin: float

    @property
    def turned(self) -> "Paper":
        return self._replace(width=self.height, height=self.width)

    @property
    def body(self) -> Area:
        """What a printer can reach, less the footer."""
        return Area(
            self.margin, self.margin, self.width - 2 * self.margin, self.height - 2 * self.margin - FOOTER
        )

    def footer(self, game: Game, caption: str) -> Markup:
        body, y = self.body, self.height - self.margin - 0.6
        sheet = theme_of(game).sheet
        what = sheet.type(2.6, "semibold").fitted(caption, body.width * 0.62)
        whose = f"{game.title} · edition {game.edition}"
        quiet = sheet.type(2.6, fill=QUIET).fitted(whose, body.width - what.width(caption) - 4)
        return quiet.text(whose, body.x, y) + what.text(caption, body.right, y, "end")


def home_paper(game: Game) -> Paper:
    """The paper that the kit is laid out for, upright."""
    name, margin = game.printing.paper.strip().lower(), game.printing.margin
    width, height = sorted(sheet_size(name))
    paper = Paper(name.capitalize() if name in PAPERS else name, width, height, margin)
    if paper.body.width < game.printing.counter_size + 2 * game.printing.bleed:
        size = f"{game.printing.counter_size:g} mm"
        raise InputError(
            f"{paper.name} paper with {margin:g} mm margins is too small for a counter of {size}"
        )
    if paper.body.width < SMALLEST_PAPER:
        raise InputError(
            f"{paper.name} paper with {margin:g} mm margins is too small for the kit; "
            f"it needs {SMALLEST_PAPER} mm between the margins"
        )
    return paper


def check_size(board: Board, width: float, height: float) -> None:
    if max(width, height) + 2 * SLUG > LARGEST_PAGE:
        size = f"{width:,.0f} by {height:,.0f} mm"
        raise InputError(
            f"{board.name} would be {size}; a PDF ends at {LARGEST_PAGE:,} mm. Use a smaller hex_size"
        )


class Underlay(NamedTuple):
    """A board's PDF beneath a page's own drawing."""

    pdf: Order
    x: float
    y: float
    scale: float
    window: Area
    angle: float = 0
    """Clockwise, about (x, y)."""


@dataclass(frozen=True)
class Page:
    drawing: Drawing
    trim: Area | None = None
    bleed: float = 0
    under: Underlay | None = None

    @property
    def trimmed(self) -> Area:
        return self.trim or Area(0, 0, self.drawing.width, self.drawing.height)

    @property
    def extent(self) -> Area:
        """The drawing, and any bleed that lies beyond it."""
        bled = self.trimmed.grown(self.bleed)
        left, top = min(0, bled.x), min(0, bled.y)
        right, bottom = max(self.drawing.width, bled.right), max(self.drawing.height, bled.bottom)
        return Area(left, top, right - left, bottom - top)


class Run(NamedTuple):
    """Pages that are typeset, and cached, together."""

    pages: Sequence[Page]
    pdf: Order


def typeset(workshop: Workshop, pages: Sequence[Page]) -> Run:
    drawings = [page.drawing for page in pages]
    name = key("pdf", *(drawing.digest for drawing in drawings))
    return Run(pages, workshop.later(name, lambda: render.pdf(drawings)))


@dataclass(frozen=True)
class Section:
    """Pages that are printed in one go."""

    title: str
    advice: str
    runs: Sequence[Run]

    @property
    def pages(self) -> list[Page]:
        return [page for run in self.runs for page in run.pages]


def line(x1: float, y1: float, x2: float, y2: float) -> str:
    return f"M{number(x1)} {number(y1)}L{number(x2)} {number(y2)}"


def crop_marks(trim: Area, clear: float, reach: float) -> Markup:
    """Two marks at each corner, that start `clear` of it."""
    data = ""
    for x, across in ((trim.x, -1), (trim.right, 1)):
        for y, down in ((trim.y, -1), (trim.bottom, 1)):
            data += line(x + across * clear, y, x + across * (clear + reach), y)
            data += line(x, y + down * clear, x, y + down * (clear + reach))
    return path(data, **MARK)
