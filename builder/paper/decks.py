"""A deck of cards on paper: in sheets for a home printer, and a card to a page for a press."""

import math
from collections.abc import Sequence
from itertools import product

from builder.art.drawing import Drawing
from builder.art.playingcards import CardFace, bled, card_art
from builder.art.svg import Markup, group, joined, moved, path, rect
from builder.paper.pages import MARK, PRESS_BLEED, Area, Page, Paper, line
from builder.paper.sheets import Sides, both_sides, room_for_fronts
from wargame.cards import Card, Deck
from wargame.errors import InputError
from wargame.game import Game

BLEED = 1.0
MARKS = (1.3, 2.7)
"""Where a cut mark starts and ends, from the cards."""


def cards_of(game: Game, deck: Deck) -> list[Card]:
    return [card for card in game.cards.values() if card.deck == deck.id]


def deck_sheets(game: Game, deck: Deck, paper: Paper) -> list[list[Page]]:
    """The cards share their cuts, and lie on their sides if more fit so."""
    art = card_art(game)
    paper, room = room_for_fronts(game, paper)
    room = room.grown(-MARKS[1])

    def grid(size: Sequence[float]) -> tuple[int, int]:
        return int(room.width / size[0] + 1e-6), int(room.height / size[1] + 1e-6)

    turned = math.prod(grid(art.size[::-1])) > math.prod(grid(art.size))
    width, height = art.size[::-1] if turned else art.size
    across, down = grid((width, height))
    if min(across, down) < 1:
        raise InputError(f"{paper.name} paper is too small for a card of {width:g} by {height:g} mm")
    left, top = room.x + (room.width - across * width) / 2, room.y
    spots = [
        (left + column * width, top + row * height) for row, column in product(range(down), range(across))
    ]
    faces = [art.front(card) for card in cards_of(game, deck) for _ in range(card.count)]
    sheets: list[list[Page]] = []
    for first in range(0, len(faces), len(spots)):
        fronts = [
            (face, Area(*spot, width, height)) for face, spot in zip(faces[first:], spots, strict=False)
        ]
        backs = [(art.back(deck.id), area._replace(x=paper.width - area.right)) for _, area in fronts]
        trim = Area(left, top, min(len(fronts), across) * width, math.ceil(len(fronts) / across) * height)
        marks = _cut_marks(trim, width, height)
        sides = Sides(_laid(fronts, 90 * turned), _laid(backs, -90 * turned), marks, trim, BLEED)
        caption = f"{deck.name} · sheet {len(sheets) + 1} of {math.ceil(len(faces) / len(spots))}"
        sheets.append(both_sides(game, paper, sides, caption, "cut from mark to mark"))
    return sheets


def press_page(face: CardFace) -> Page:
    trim = Area(PRESS_BLEED, PRESS_BLEED, face.drawing.width, face.drawing.height)
    page, card = trim.grown(PRESS_BLEED), moved(bled(face, PRESS_BLEED + 1), PRESS_BLEED, PRESS_BLEED)
    return Page(Drawing(page.width, page.height, {"Card": card}), trim, PRESS_BLEED)


def _laid(cards: Sequence[tuple[CardFace, Area]], angle: int) -> Markup:
    """All the bleeds go first, so that none lies over a neighbour."""
    markup = joined(rect(*area.grown(BLEED), face.edge) for face, area in cards)
    if len({face.edge for face, _ in cards}) > 1:
        markup += joined(rect(*area, face.edge) for face, area in cards)
    for face, area in cards:
        centred = face.drawing.placed(-face.drawing.width / 2, -face.drawing.height / 2)
        x, y = area.x + area.width / 2, area.y + area.height / 2
        markup += group(centred, transform=f"translate({x:.3f} {y:.3f}) rotate({angle})")
    return markup


def _cut_marks(trim: Area, width: float, height: float) -> Markup:
    near, far = (trim.grown(reach) for reach in MARKS)
    xs = (trim.x + step * width for step in range(round(trim.width / width) + 1))
    ys = (trim.y + step * height for step in range(round(trim.height / height) + 1))
    upright = (line(x, far.y, x, near.y) + line(x, near.bottom, x, far.bottom) for x in xs)
    level = (line(far.x, y, near.x, y) + line(near.right, y, far.right, y) for y in ys)
    return path("".join((*upright, *level)), **MARK)
