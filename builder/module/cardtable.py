"""The windows for cards: a table with the piles and a row for each side, and each side's hand."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from builder.art.colour import colour, ink_on, mix
from builder.art.drawing import Drawing
from builder.art.pictures import Pictures
from builder.art.svg import Markup, rect, stroke
from builder.art.themes import theme_of
from builder.conventions import cards
from builder.conventions.layout import Rect
from builder.module import controls
from builder.module.icons import icon
from builder.module.maps import CardLook, window
from builder.module.trays import INK, PAPER
from builder.module.zones import box_zone, zoned_grid
from vassal_io.sequence import join
from vassal_io.write import components as parts
from vassal_io.write.commands import Pile, Spot
from vassal_io.write.components import component
from vassal_io.write.text import INDENT, label, literal
from wargame.counters import Side
from wargame.game import Game

CARD_PIXELS = 254
"""Across a card's shorter side, whatever its size on paper."""
GAP, HEADING = 16, 44
ACROSS = 7


class CardTable:
    def __init__(self, game: Game, pictures: Pictures) -> None:
        self.game, self.pictures, self.inks = game, pictures, theme_of(game).sheet
        self.scale = CARD_PIXELS / min(game.printing.card_size)
        self.card = width, height = tuple(round(side * self.scale) for side in game.printing.card_size)
        self.pitch, self.row = width + GAP, HEADING + height + 2 * GAP
        self.width = ACROSS * self.pitch + GAP
        self.piles: dict[str, Pile] = {}
        self._captions = {cards.REMOVED: cards.REMOVED}
        for deck in game.decks.values():
            drawn, discards = cards.draw_pile(deck.id), cards.discard_pile(deck.id)
            self.piles[drawn] = Pile(drawn, width, height, draws_several=True)
            self.piles[discards] = Pile(discards, width, height, face_up=True)
            self._captions |= {drawn: deck.name, discards: "Discards"}
        self.piles[cards.REMOVED] = Pile(cards.REMOVED, width, height, face_up=True)
        # An even number, so that a deck stays beside its discards.
        across = ACROSS if len(self.piles) <= ACROSS else ACROSS - 1
        self.spots: dict[str, Spot] = {
            name: (cards.TABLE, *self._slot(*divmod(index, across))) for index, name in enumerate(self.piles)
        }
        """Where each pile and each hand lies."""
        self._first_row = (len(self.piles) - 1) // across + 1
        self.rows: dict[str, Spot] = {
            side: (cards.TABLE, *self._slot(row, 0)) for row, side in enumerate(game.sides, self._first_row)
        }
        """Where each side's played cards lie."""
        self.spots |= {cards.hand(side): (cards.hand(side), *self._slot(0, 0)) for side in game.sides}

    def _slot(self, row: int, column: int) -> tuple[int, int]:
        return GAP + column * self.pitch + self.card[0] // 2, row * self.row + HEADING + GAP + self.card[
            1
        ] // 2

    def windows(self) -> Iterator[Element]:
        look = CardLook(self.pitch, "module.Map")
        decks = [parts.deck(pile, *self.spots[name][1:]) for name, pile in self.piles.items()]
        yield window(
            self.pictures,
            cards.TABLE,
            cards.TABLE,
            [self._table()],
            [*decks, *self._shuffle_buttons()],
            cards=look,
        )
        titles = {id_: f"{side.name} hand" for id_, side in self.game.sides.items()}
        for id_, side in self.game.sides.items():
            name, owners = cards.hand(id_), join([label(side.name), controls.SOLITAIRE], ",")
            board = self._board(name, self.row, self._band(side, titles[id_], 0))
            buttons = list(self._draw_buttons(side))
            hand = window(
                self.pictures,
                name,
                titles[id_],
                [board],
                buttons,
                cards=look._replace(kind="module.PlayerHand"),
            )
            # The others may count a hand's cards, and see only their backs.
            hand.attrib |= {"side": owners, "visible": "true"}
            yield hand
        entries = [cards.TABLE, *map(label, titles.values())]
        yield parts.toolbar_menu("Cards", icon(self.pictures, "cards"), "The decks and the hands", entries)

    def _draw_buttons(self, side: Side) -> Iterator[Element]:
        picture, key = icon(self.pictures, "cards"), controls.draw(side).key
        for deck in self.game.decks.values():
            if deck.side in ("", side.id):
                yield parts.deck_button(
                    f"Draw from {label(deck.name)}", picture, cards.draw_pile(deck.id), key, 1
                )

    def _shuffle_buttons(self) -> Iterator[Element]:
        for deck in self.game.decks.values():
            text, discards = f"Reshuffle {label(deck.name)}", cards.discard_pile(deck.id)
            said = f"{INDENT}$PlayerSide$ shuffles the discards into {literal(deck.name)}."
            yield parts.deck_button(
                text, icon(self.pictures, "cards"), discards, controls.TO_DECK.key, -1, said
            )

    def _table(self) -> Element:
        markup: Markup = ()
        for name in self.piles:
            _, x, y = self.spots[name]
            left, top, caption = x - self.card[0] / 2, y - self.card[1] / 2, self._captions[name]
            markup += rect(
                left + 2,
                top + 2,
                self.card[0] - 4,
                self.card[1] - 4,
                rx=12,
                **stroke(mix(PAPER, INK, 0.3), 2),
            )
            markup += (
                self.inks.type(26, "bold", INK)
                .fitted(caption, self.card[0])
                .text(caption, x, top - 16, "middle")
            )
        for row, side in enumerate(self.game.sides.values(), self._first_row):
            markup += self._band(side, f"{side.name}: in play", row * self.row)
        return self._board(cards.TABLE, (self._first_row + len(self.rows)) * self.row, markup)

    def _band(self, side: Side, title: str, y: int) -> Markup:
        tint = colour(side.colour) if side.colour else INK
        style = self.inks.type(26, "bold", ink_on(tint)).fitted(title, self.width - 2 * GAP)
        return rect(0, y, self.width, HEADING, tint) + style.text(title, GAP, y + 31)

    def _board(self, name: str, height: int, markup: Markup) -> Element:
        drawing = Drawing(self.width, height, {"Board": rect(0, 0, self.width, height, PAPER) + markup})
        image = self.pictures.add(f"cards-{name.lower().replace(' ', '-')}", drawing).name
        zone = box_zone(name, name, Rect(0, 0, self.width, height))
        return component("module.map.boardPicker.Board", zoned_grid([zone]), name=name, image=image)
