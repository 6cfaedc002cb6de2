"""Each card as a piece.

In a deck or a hand a card is masked, so the engine names it to nobody but its holder. No report of a secret step
has a name in it at all.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import count

from builder.art.pictures import Pictures
from builder.art.playingcards import card_art, rounded
from builder.conventions import cards, names
from builder.module import controls, icons
from builder.module.cardtable import CardTable
from builder.module.designs import LAYERS, Design
from builder.module.menus import DROPPED
from builder.module.pieces import KIND, LAYER, spare
from vassal_io.write import commands, traits
from vassal_io.write.commands import Spot
from vassal_io.write.keys import Key, named
from vassal_io.write.text import INDENT, expression, label, literal, quoted
from vassal_io.write.traits import Trait
from wargame.cards import Card, Deck
from wargame.game import Game

FACE_DOWN = "A face-down card"
_LAYER = "Markers"
_HOLDER = "Holder"
_MASK, _DEAL, _SHOW, _HIDE = map(named, ("mask", "deal", "show", "hide"))


class Cards:
    def __init__(self, game: Game, pictures: Pictures) -> None:
        self.game, self.pictures, self.art = game, pictures, card_art(game)
        self.table = CardTable(game, pictures)

    @cached_property
    def designs(self) -> dict[str, Design]:
        gpids = names.gpids([*self.game.counters, "", *(f"card {id_}" for id_ in self.game.cards)])
        shared = {id_: tuple(self._menu(deck)) for id_, deck in self.game.decks.items()}
        return {
            id_: Design(
                label(card.name), gpids[f"card {id_}"], shared[card.deck], tuple(self._own(card)), _LAYER
            )
            for id_, card in self.game.cards.items()
        }

    def opening(self) -> Iterator[str]:
        """The commands that lay the cards out. Their ids are counted, so that none tells a card's name."""
        ids = map(str, count(names.PIECE_ID_LIMIT))
        lying: dict[str, list[str]] = {}
        for card in self.game.cards.values():
            design = self.designs[card.id]
            where = cards.hand(card.hand) if card.hand else cards.draw_pile(card.deck)
            owner = label(self.game.sides[card.hand].name) if card.hand else ""
            states = {names.MASK: traits.masked_by(owner) if owner else traits.MASKED}
            for piece in cards.pieces(card):
                kept = {names.PIECE: piece}
                state = design.state(states, traits.basic_state(*self.table.spots[where], design.gpid, kept))
                lying.setdefault(where, []).append(id_ := next(ids))
                yield commands.add(id_, design.type, state)
        for name, pile in self.table.piles.items():
            yield commands.add_deck(next(ids), self.table.spots[name], lying.pop(name, []), pile)
        for name, members in lying.items():
            yield commands.add_stack(next(ids), self.table.spots[name], members, LAYERS.index(_LAYER))
        yield from (commands.choose_board(window, window) for window in cards.windows(self.game))

    def _menu(self, deck: Deck) -> Iterator[Trait]:
        """Outside the mask, so that it works on a card that is face down."""
        in_deck, in_discards = (
            f"DeckName=={quoted(pile(deck.id))}" for pile in (cards.draw_pile, cards.discard_pile)
        )
        yield from _step(controls.PLAY, "plays $newPieceName$", _SHOW, named("to table"))
        yield from _step(controls.DISCARD, "", named("to discards"))
        yield from _step(controls.TURN_OVER, "turns over $newPieceName$", _MASK)
        yield from _step(controls.LAY_DOWN, "lays a card face down", named("to table"), _HIDE)
        yield traits.separator()
        for id_, side in self.game.sides.items():
            to_hand = named(f"to hand {id_}")
            control = controls.to_hand(side)
            yield traits.restrict([control.key], expression(f"CurrentMap=={quoted(cards.hand(id_))}"))
            yield from _step(control, f"puts a card in the {literal(side.name)} hand", to_hand)
            drawn = f"draws from {literal(deck.name)} to the {literal(side.name)} hand"
            yield from _step(controls.draw(side), drawn, to_hand)
            yield _send(to_hand, self.table.spots[cards.hand(id_)])
        yield from _step(controls.TO_DECK, f"shuffles a card into {literal(deck.name)}", named("to deck"))
        yield from _step(controls.TO_REMOVED, "", named("to removed"))
        for key, pile in (
            ("to deck", cards.draw_pile(deck.id)),
            ("to discards", cards.discard_pile(deck.id)),
            ("to removed", cards.REMOVED),
        ):
            yield traits.return_to_deck("", named(key), pile)
        yield self._to_table()
        # These follow a drag and a menu entry alike.
        for arrived, words in (
            (in_discards, "is discarded"),
            (f"DeckName=={quoted(cards.REMOVED)}", "is removed"),
        ):
            yield traits.trigger([DROPPED], [_SHOW, named(words)], expression(arrived))
            yield traits.report([named(words)], f"{INDENT}$newPieceName$ {words}.")
        yield traits.trigger([DROPPED], [_HIDE], expression(in_deck))
        yield traits.trigger([DROPPED], [_SHOW, _DEAL], expression(f'{_HOLDER}!=""'))
        yield traits.trigger([_SHOW], [_MASK], expression("ObscuredToOthers==true"))
        yield traits.trigger([_HIDE], [_MASK], expression("ObscuredToOthers!=true"))
        yield traits.restrict([controls.REMOVE.key], expression(f'{names.PIECE}!=""&&!{names.CORRECTING}'))
        yield traits.delete(*controls.REMOVE)

    def _to_table(self) -> Trait:
        """To the row of the hand that it leaves, or else of the player."""
        rows = self.table.rows
        (window, x, first), *_ = rows.values()
        tests = [(f"CurrentMap=={quoted(cards.hand(id_))}", y) for id_, (_, _, y) in rows.items()]
        tests += [
            (f"PlayerSide=={quoted(label(self.game.sides[id_].name))}", y) for id_, (_, _, y) in rows.items()
        ]
        row = "".join(f"{test}?{y}:" for test, y in tests)
        return traits.send_to("", named("to table"), window, x, expression(f"{row}{first}"))

    def _own(self, card: Card) -> Iterator[Trait]:
        back = self.pictures.add(f"deck-{card.deck}", rounded(self.art.back(card.deck), self.table.scale))
        front = self.pictures.add(f"card-{card.id}", rounded(self.art.front(card), self.table.scale))
        holders = "".join(
            f"CurrentMap=={quoted(cards.hand(id_))}?{quoted(label(side.name))}:"
            for id_, side in self.game.sides.items()
        )
        holder = expression(f"PlayerSide=={quoted(controls.SOLITAIRE)}?PlayerSide:{_HOLDER}")
        lock = icons.card_lock(self.pictures, front.width, front.height)
        yield from spare(front.name, _MASK)
        yield traits.side_mask(names.MASK, _MASK, back.name, FACE_DOWN, lock, _DEAL, holder)
        yield traits.calculated(_HOLDER, expression(f'{holders}""'))
        yield traits.markers({cards.CARD: card.id, KIND: "card", LAYER: _LAYER})
        yield traits.basic(front.name, label(card.name))


def _step(control: controls.Control, words: str, *keys: Key) -> Iterator[Trait]:
    if words:
        yield traits.report([control.key], f"{INDENT}$PlayerSide$ {words}.")
    yield traits.trigger([], keys, menu=control)


def _send(key: Key, spot: Spot) -> Trait:
    return traits.send_to("", key, literal(spot[0]), *spot[1:])
