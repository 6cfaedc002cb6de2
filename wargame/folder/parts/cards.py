"""The table of cards."""

from collections.abc import Iterator, Mapping

from wargame import limits
from wargame.cards import Card, Deck
from wargame.counters import Side
from wargame.folder import cells
from wargame.folder.faults import FaultyGame, quoted
from wargame.folder.settings import name_from
from wargame.folder.stack import Stack


def read_cards(stack: Stack, decks: Mapping[str, Deck], sides: Mapping[str, Side]) -> Iterator[Card]:
    """Without a deck the table is not read, since a folder may keep notes of its own under that name."""
    if not decks:
        return
    deck_named, side_named = stack.names("deck", decks, "decks"), stack.names("side", sides, "sides")
    empty, total = dict(decks), 0
    for id_, row in stack.by_id("cards"):
        deck = row.need("deck", deck_named) if len(decks) > 1 or row["deck"] else next(iter(decks))
        count = row.read("count", cells.count, 1)
        total += count
        if total > limits.CARDS:
            row.complain("count", f"That makes {total:,} cards, and the limit is {limits.CARDS:,}.")
            raise FaultyGame(stack.faults[-1:])
        card = Card(
            id=id_,
            name=row["name"] or name_from(id_),
            deck=deck,
            count=count,
            value=row["value"],
            type=row["type"],
            text=row["text"],
            flavour=row["flavour"],
            symbol=row["symbol"].lower(),
            image=row.read("image", stack.attachments, ""),
            colour=row.read("colour", cells.colour, ""),
            hand=row.read("hand", side_named, ""),
            **row.row,
        )
        empty.pop(deck, None)
        if deck:
            yield card
    for id_ in empty if "cards" not in stack.unreadable else ():
        stack.complain(("decks", id_), f"No row of the table cards is in the deck {quoted(id_)}.")
