"""A two-sided page that measures how far a printer's backs miss its fronts."""

from builder.art.drawing import Drawing
from builder.art.lettering import Type
from builder.art.svg import Markup, path, stroke
from builder.art.tables import Tables, stacked
from builder.paper.pages import MARK, Page, Paper, line
from wargame.game import Game

REACH = 5
"""The largest error that the scales show."""
APART = 22

FRONT = (
    "Print this page and the next on the two sides of one sheet, at 100%, just as you will print the counters. "
    "Then hold the sheet up to a light with the other side towards you."
)
BACK = (
    "The cross on the other side shows through. Read where its upright line meets the scale marked Across, "
    "and where its level line meets the scale marked Down. If both are 0, print the counters as they are. "
    "If they read 1 and −0.5, say, build the kit again with --back-offset 1mm,-0.5mm."
)


def calibration(game: Game, paper: Paper, tables: Tables) -> list[Page]:
    x, y = paper.width / 2, paper.height / 2
    arm = APART + 12
    cross = path(line(x - arm, y, x + arm, y) + line(x, y - arm, x, y + arm), **stroke("#000", 0.3))
    return [
        _page(game, paper, tables, "front", FRONT, cross),
        _page(game, paper, tables, "back", BACK, _scales(x, y)),
    ]


def _scales(x: float, y: float) -> Markup:
    ticks = ""
    figures: Markup = ()
    small, large = Type(1.7, "medium"), Type(3.4, "bold")
    for half in range(-2 * REACH, 2 * REACH + 1):
        at, tall = half / 2, 5 if half == 0 else 3.5 if half % 4 == 0 else 2.5 if half % 2 == 0 else 1.3
        ticks += line(x + at, y - APART, x + at, y - APART - tall) + line(
            x + APART, y + at, x + APART + tall, y + at
        )
        if half % 4 == 0:
            text = f"{at:g}".replace("-", "−")
            figures += small.text(text, x + at - 0.4 * (at < 0), y - APART + 2.2, "middle")
            figures += small.text(text, x + APART - 0.8, y + at + small.cap_height / 2, "end")
    names = large.text("Across", x, y - APART - 7, "middle") + large.text("Down", x + APART + 7, y + 1.2)
    return path(ticks, **MARK) + figures + names


def _page(game: Game, paper: Paper, tables: Tables, side: str, advice: str, marks: Markup) -> Page:
    body = paper.body
    words = stacked([tables.heading("Two-sided calibration", side), tables.note(advice, 1.15)], body.width)
    layers = {
        "Notes": words.placed(body.x, body.y) + paper.footer(game, f"Calibration · {side}"),
        "Scales": marks,
    }
    return Page(Drawing(paper.width, paper.height, layers))
