"""The names by which saves and logs hold a game's cards, piles and hands."""

from builder.conventions.windows import stable_name
from wargame.cards import Card
from wargame.game import Game

CARD = "HexwrightCard"
"""The property that holds a card's id. A card has no `Counter`, so the referee passes it by."""
TABLE = "Card table"
REMOVED = "Removed cards"


def pieces(card: Card) -> list[str]:
    """The name of each copy. No counter's id has a space."""
    return [f"card {card.id}.{copy}" for copy in range(1, card.count + 1)]


def hand(side: str) -> str:
    return f"{stable_name(side)} hand"


def draw_pile(deck: str) -> str:
    return f"{stable_name(deck)} deck"


def discard_pile(deck: str) -> str:
    return f"{stable_name(deck)} discards"


def windows(game: Game) -> list[str]:
    return [TABLE, *map(hand, game.sides)] if game.cards else []


def piles(game: Game) -> list[str]:
    own = [name(deck) for deck in game.decks for name in (draw_pile, discard_pile)]
    return [*own, REMOVED] if game.cards else []
