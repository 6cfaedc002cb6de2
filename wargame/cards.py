"""Decks of cards. They are printed and handled in the module; no rule of the referee's reads them."""

from wargame.names import Colour, FileName, SideId
from wargame.record import record
from wargame.values import Row


@record
class Deck:
    id: str
    name: str
    side: SideId = ""
    """The side whose deck it is, if it is not shared."""
    colour: Colour = ""
    symbol: str = ""
    """On the back."""
    image: FileName = ""
    """A designer's picture of the whole back."""


@record
class Card(Row):
    id: str
    name: str
    deck: str
    count: int = 1
    value: str = ""
    """Printed in the corner, such as its operations points."""
    type: str = ""
    text: str = ""
    flavour: str = ""
    symbol: str = ""
    image: str = ""
    """The illustration; or the whole front, if the card has no words but its name."""
    colour: str = ""
    hand: str = ""
    """The side that starts with it, if it does not start in the deck."""
