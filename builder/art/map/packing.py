"""Fitting the key, the charts and the credits into whatever room the map and its boxes leave."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from operator import lt
from typing import NamedTuple, Protocol

from builder.art.map.plan import Box
from builder.art.svg import Markup, moved

GAP = 30.0
_SMALLEST = (260, 110)
_ZOOMS = (1.4, 1.25, 1.12, 1.0, 0.94, 0.88)
_MOST_STRETCH = 1.9


Row = tuple[float, dict[tuple[int, ...], float]]
"""Its height, and the width of each pile of cards in it."""


class Size(NamedTuple):
    width: float
    height: float


class Card(Protocol):
    name: str

    def sizes(self) -> list[Size]:
        """The shapes that it can take, the narrowest first."""

    def draw(self, box: Box) -> Markup:
        """Fill a box that is at least as large as one of those shapes."""


class Placed(NamedTuple):
    card: Card
    box: Box
    zoom: float

    def markup(self) -> Markup:
        box, zoom = self.box, self.zoom
        inside = self.card.draw(Box(0, 0, box.width / zoom, box.height / zoom))
        return moved(inside, box.left, box.top, zoom)


def bays(bounds: Box, taken: Sequence[Box]) -> list[Box]:
    """Free rectangles that do not meet, each the largest that is left."""
    free = [bounds]
    for box in taken:
        free = _without(free, box.grown(GAP))
    found = []
    while free := [box for box in free if box.width >= _SMALLEST[0] and box.height >= _SMALLEST[1]]:
        found.append(max(free, key=lambda box: box.width * box.height))
        free = _without(free, found[-1].grown(GAP))
    return found


def _without(free: list[Box], hole: Box) -> list[Box]:
    kept, cut = [], []
    for box in free:
        if not box.meets(hole):
            kept.append(box)
            continue
        beside = (box._replace(right=hole.left), box._replace(left=hole.right))
        parts = (*beside, box._replace(bottom=hole.top), box._replace(top=hole.bottom))
        cut += [part for part in parts if part.width >= _SMALLEST[0] and part.height >= _SMALLEST[1]]
    for box in sorted(cut, key=lambda box: -box.width * box.height):
        if not any(
            a <= box.left and b <= box.top and c >= box.right and d >= box.bottom for a, b, c, d in kept
        ):
            kept.append(box)
    return kept


class Packer:
    """Cards keep their order. A bay holds rows; a row holds piles; everything is stretched to fill it."""

    def __init__(self, cards: Sequence[Card], zooms: Sequence[float] = _ZOOMS) -> None:
        self.cards, self._zooms = list(cards), zooms
        self._sizes = [card.sizes() for card in cards]
        self._areas = [min(size.width * size.height for size in sizes) for sizes in self._sizes]
        self._pile = cache(self._pile_sizes)
        self._rows = cache(self._best_rows)
        self._row = cache(self._best_row)

    def left_out(self, cards: Sequence[Card], room: list[Box]) -> list[Card]:
        return self._stowed(cards, room)[1]

    def spread(self, needed: Sequence[Card], optional: Sequence[Card], room: list[Box]) -> list[Placed]:
        """The needed cards and any others that fit, shared out so as to leave the least room empty."""
        held = self._stowed([*needed, *optional], room)[0]
        for _ in range(2):
            for index in reversed(range(len(self.cards))):
                if not any(index in cards for cards in held):
                    continue
                without = [tuple(other for other in cards if other != index) for cards in held]
                moves = [
                    [*without[:to], _with(cards, index), *without[to + 1 :]]
                    for to, cards in enumerate(without)
                ]
                held = max(held, *moves, key=lambda move: sum(map(self._use, room, move)))
        filled = [(bay, cards) for bay, cards in zip(room, held, strict=True) if cards]
        return [
            placed for bay, cards in filled for placed in self._filled(bay, cards, self._zoom(bay, cards))
        ]

    def _stowed(self, cards: Sequence[Card], room: list[Box]) -> tuple[list[tuple[int, ...]], list[Card]]:
        """Each card in the first bay that it fits, and those that fit in none."""
        held: list[tuple[int, ...]] = [() for _ in room]
        left = []
        for index in map(self.cards.index, cards):
            for at, bay in enumerate(room):
                if self._fits(bay, _with(held[at], index), self._zooms[-1]):
                    held[at] = _with(held[at], index)
                    break
            else:
                left.append(self.cards[index])
        return held, left

    def _fits(self, bay: Box, cards: tuple[int, ...], zoom: float) -> bool:
        roomy = self._area(cards) * zoom**2 <= bay.width * bay.height
        return roomy and self._rows(cards, bay.width, zoom)[0] <= bay.height + GAP

    def _zoom(self, bay: Box, cards: tuple[int, ...]) -> float:
        """The largest that fits, or 0."""
        return next((zoom for zoom in self._zooms if self._fits(bay, cards, zoom)), 0)

    def _area(self, cards: tuple[int, ...]) -> float:
        return sum(self._areas[index] for index in cards)

    def _use(self, bay: Box, cards: tuple[int, ...]) -> float:
        """How well a bay is used. The first card in it counts for the most."""
        zoom = self._zoom(bay, cards)
        return math.sqrt(self._area(cards) * bay.width * bay.height) * zoom if zoom else -math.inf

    def _pile_sizes(self, pile: tuple[int, ...], zoom: float) -> list[Size]:
        """With a gap to the east and south."""
        least = max(min(size.width for size in self._sizes[index]) for index in pile) - 0.01
        widths = sorted({size.width for index in pile for size in self._sizes[index] if size.width >= least})
        return [
            Size(width * zoom + GAP, sum(self._height(index, width) * zoom + GAP for index in pile))
            for width in widths
        ]

    def _height(self, index: int, width: float) -> float:
        return min(
            (size.height for size in self._sizes[index] if size.width <= width + 0.01), default=math.inf
        )

    def _best_rows(self, cards: tuple[int, ...], width: float, zoom: float) -> tuple[float, tuple[Row, ...]]:
        """The least height, and the rows that give it."""
        if not cards:
            return 0, ()
        choices: list[tuple[float, tuple[Row, ...]]] = []
        for count in range(1, min(len(cards), 7) + 1):
            row = self._row(cards[:count], width, zoom)
            if row[0] == math.inf and choices:
                break
            below, rest = self._rows(cards[count:], width, zoom)
            choices.append((row[0] + below, (row, *rest)))
        return min(choices, key=lambda choice: choice[0])

    def _best_row(self, cards: tuple[int, ...], width: float, zoom: float) -> Row:
        best: Row = math.inf, {}
        for piles in self._splits(cards, width + GAP + 1e-6, zoom):
            shapes = [self._pile(pile, zoom) for pile in piles]
            least = max(sizes[-1].height for sizes in shapes)
            for height in sorted(
                {s.height for sizes in shapes for s in sizes if least <= s.height < best[0]}
            ):
                widths = [next(s.width for s in sizes if s.height <= height) for sizes in shapes]
                if sum(widths) <= width + GAP:
                    best = height, dict(zip(piles, widths, strict=True))
                    break
        return best

    def _splits(
        self, cards: tuple[int, ...], room: float, zoom: float
    ) -> Iterator[tuple[tuple[int, ...], ...]]:
        """Each way to part cards into piles of one or two that can stand side by side in this room."""
        if not cards:
            yield ()
        for count in range(1, min(2, len(cards)) + 1):
            if (left := room - self._pile(cards[:count], zoom)[0].width) >= 0:
                for rest in self._splits(cards[count:], left, zoom):
                    yield (cards[:count], *rest)

    def _filled(self, bay: Box, cards: tuple[int, ...], zoom: float) -> Iterator[Placed]:
        total, rows = self._rows(cards, bay.width, zoom)
        top = bay.top
        widths: list[float] = []
        for natural, piles in rows:
            height = natural * min(_MOST_STRETCH, (bay.height + GAP) / total)
            left = bay.left
            # A row keeps the columns of the one above, if it fits them.
            if len(widths) != len(piles) or any(map(lt, widths, piles.values())):
                widths = [share * (bay.width + GAP) / sum(piles.values()) for share in piles.values()]
            for pile, width in zip(piles, widths, strict=True):
                needs = [self._height(index, (width - GAP) / zoom) for index in pile]
                y = top
                for index, need in zip(pile, needs, strict=True):
                    tall = need * (height - GAP * len(pile)) / sum(needs)
                    yield Placed(self.cards[index], Box(left, y, left + width - GAP, y + tall), zoom)
                    y += tall + GAP
                left += width
            top += height


def _with(cards: tuple[int, ...], card: int) -> tuple[int, ...]:
    return tuple(sorted((*cards, card)))
