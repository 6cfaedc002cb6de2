"""The windows beside the boards: trays of pieces yet to come, and dead piles."""

import marshal
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from builder.art.boards import Boards
from builder.art.collage import Box, Collage, Patch, box, lettered
from builder.art.colour import colour, ink_on, lighter
from builder.art.themes import theme_of
from builder.art.wording import arrival, in_words
from builder.art.workshop import key
from wargame.game import Game
from wargame.places import Place
from wargame.scenarios import Placement

PAPER, INK, RULE = "#f3efe4", "#33383f", "#cfc8b6"
ACROSS = 12
MOST_ROWS = 8
"""A group with more counters than this holds stacks them."""
MOST_CARDS = 150

Pixel = tuple[int, int]


@dataclass
class Card:
    """Counters that lie together, over a caption."""

    caption: str
    slots: dict[str, list[str]] = field(default_factory=dict)
    """What lies in each stack."""


class Display(NamedTuple):
    picture: Collage
    spots: dict[str, Pixel]
    """Where each piece or counter lies."""
    free: Pixel
    """Room for what has no slot."""


class _Rows:
    """Cards in rows, under headings."""

    def __init__(self, game: Game, place: Place, size: int, sections: Mapping[str, Sequence[Card]]) -> None:
        title, tint, self._sheet = game.world.title(place), _tint(game, place), theme_of(game).sheet
        self.spots: dict[str, Pixel] = {}
        self._pitch, self._gap, self._size = round(size * 1.16), round(size * 0.16), size
        self._caption = self._sheet.type(size * 0.22, fill=INK)
        self._boxes: list[Box] = []
        self._patches: list[Patch] = []
        self.width = ACROSS * self._pitch + 5 * self._gap
        band = round(size * 0.62)
        self._x, self._top, self._bottom = self._gap, band + self._gap, band
        for heading, cards in sections.items():
            self._section(heading, cards)
        self.height = self._bottom + self._pitch + self._gap
        name = self._sheet.type(size * 0.36, "bold", ink_on(tint)).fitted(title, self.width - 2 * self._gap)
        ground = [box(0, 0, self.width, self.height, PAPER), box(0, 0, self.width, band, tint)]
        self._patches += lettered(name, [title], self._gap + 2, band * 0.7)
        picture = Collage(self.width, self.height, ground + self._boxes, self._patches)
        self.display = Display(picture, self.spots, (self.width // 2, self.height - self._pitch * 2 // 3))

    def _section(self, heading: str, cards: Sequence[Card]) -> None:
        """Short sections share a row."""
        gap, above = self._gap, round(self._size * 0.44)
        style = self._sheet.type(self._size * 0.3, "bold", INK).fitted(heading, self.width - 4 * gap)
        spans = [self._across(card) for card in cards]
        widths = [across * self._pitch + 2 * gap for across in spans]
        width = max(sum(widths), round(style.width(heading)) + gap)
        if self._x > gap and self._x + width > self.width:
            self._x, self._top = gap, self._bottom + 2 * gap
        self._patches += lettered(style, [heading], self._x + 2, self._top + self._size * 0.3)
        x, y = self._x, self._top + above
        for card, across, wide in zip(cards, spans, widths, strict=True):
            if x + wide > self.width:
                x, y = gap, self._bottom + gap
            self._bottom = max(self._bottom, y + self._card(card, x, y, across))
            x += wide
        self._x += width + gap

    def _across(self, card: Card) -> int:
        """Wide enough for its counters, and for its caption in about three lines."""
        for_caption = math.ceil(self._caption.width(card.caption) / 2.4 / self._pitch)
        return min(max(len(card.slots), min(for_caption, 5), 1), ACROSS)

    def _card(self, card: Card, x: int, y: int, across: int) -> int:
        rows = min(math.ceil(len(card.slots) / across), MOST_ROWS)
        width, depth = across * self._pitch + self._gap, rows * self._pitch + self._gap
        style = self._caption.fitted(max(card.caption.split() or [""], key=len), width - 2 * self._gap)
        lines = style.wrap(card.caption, width - 2 * self._gap)
        height = depth + round(len(lines) * style.size * 1.15 + self._gap * 0.6 * bool(lines))
        self._boxes.append(box(x, y, width, height, lighter(PAPER, 0.7), 6, RULE, 1.5))
        self._patches += lettered(style, lines, x + self._gap, y + depth + style.cap_height)
        for index, members in enumerate(card.slots.values()):
            down, along = divmod(index % (rows * across), across)
            left, top = x + self._gap + along * self._pitch, y + self._gap + down * self._pitch
            if index < rows * across:
                self._boxes.append(box(left + 1, top + 1, self._size - 2, self._size - 2, PAPER, 5))
            self.spots |= dict.fromkeys(members, (left + self._size // 2, top + self._size // 2))
        return height


def display(game: Game, place: Place, scenario: str, size: int, boards: Boards | None) -> Display:
    """A tray or a dead pile. A build's `boards` keep it in their cache."""

    def drawn() -> Display:
        dead = game.world.site(place).role == "dead"
        return dead_pile(game, place, size) if dead else tray(game, place, scenario, size)

    def stored() -> bytes:
        picture, spots, free = drawn()
        return marshal.dumps((tuple(picture), spots, free))

    if not boards:
        return drawn()
    name = key("display", boards.set_ups[scenario or next(iter(game.scenarios))], place.id, size)
    picture, spots, free = marshal.loads(boards.workshop.now(name, stored))
    return Display(Collage(*picture), spots, free)


def tray(game: Game, place: Place, scenario: str, size: int) -> Display:
    """A slot for each piece that waits here, by when it comes, with where it enters."""
    lines = [line for line in game.scenarios[scenario].placements if game.starting_place(line) == place]
    lines.sort(key=lambda line: (bool(line.event), line.turn or 0, not line.where and line.at_start))
    detailed = len({(_when(game, line), line.where, line.note) for line in lines}) <= MOST_CARDS
    sections: dict[str, dict[str, Card]] = {}
    for line in lines:
        caption = ". ".join(filter(None, (in_words(game, line.where), line.note))) if detailed else ""
        card = sections.setdefault(_when(game, line), {}).setdefault(caption, Card(caption))
        card.slots.setdefault(line.counter, []).append(line.piece)
    cards = {heading: list(found.values()) for heading, found in sections.items()}
    return _Rows(game, place, size, cards).display


def dead_pile(game: Game, place: Place, size: int) -> Display:
    """A slot for each counter that can be on this side, by nation."""
    side = game.world.site(place).side
    cards: dict[str, Card] = {}
    for counter in game.counters.values():
        face = next((f for f in (counter.front, counter.back) if f and game.side_of(f) == side), None)
        if face and face.nation and counter.kind in ("unit", "support"):
            card = cards.setdefault(face.nation, Card(game.nations[face.nation].name))
            card.slots[counter.id] = [counter.id]
    return _Rows(game, place, size, {"Eliminated": list(cards.values())}).display


def _tint(game: Game, place: Place) -> str:
    side = game.sides.get(game.world.site(place).side)
    return colour(side.colour) if side and side.colour else INK


def _when(game: Game, line: Placement) -> str:
    if line.at_start:
        return "Set up" if line.where else "Not yet in play"
    return ", ".join(arrival(game, line))
