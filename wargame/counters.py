"""Sides, nations and their counters."""

from dataclasses import field
from typing import Literal

from wargame.names import Colour, SideId
from wargame.record import record
from wargame.values import Row, Values

CounterKind = Literal["unit", "support", "marker", "chit", "choice"]


@record
class Side:
    id: str
    name: str
    """As in "the Russian player"."""
    colour: Colour = ""


@record
class Nation:
    id: str
    name: str
    side: SideId = ""
    colour: Colour = "#d9d4c7"
    """The counter's background."""
    ink: Colour = ""
    """The lettering; black or white, whichever reads better, if not given."""
    symbol_colour: Colour = ""
    """The inside of the unit symbol."""


@record
class Face:
    nation: str = ""
    """Gives the face its colours, and the piece its side while this face is up."""
    label: str = ""
    """The printed designation, or a marker's words."""
    symbol: str = ""
    """Words that combine: `mechanised infantry`, `airborne infantry`, `fighter`."""
    values: Values = field(default_factory=dict)
    colour: str = ""
    """A background in place of the nation's."""
    layout: str = ""
    image: str = ""
    """A designer's picture of the whole face, relative to the game's folder."""


@record
class Counter(Row):
    id: str
    name: str
    kind: CounterKind = "unit"
    """Units hold ground. Support (aircraft, ships) does not. A chit is drawn and kept face down.
    A choice is a secret dial that exists only in the module."""
    front: Face
    back: Face | None = None
    back_is: Literal["reduced", "used", "other-side", "untried", "other"] = "reduced"
    echelon: str = ""
    formation: str = ""
    movement_class: str = ""
    tags: tuple[str, ...] = ()
    count: int = 1
    """Copies on the counter sheet."""
    unlimited: bool = False
    """Whether players take as many as they need from the module's palette."""
    worn_by: str = ""
    """Pieces whose menu can show this marker on the piece itself."""
    options: tuple[str, ...] = ()
    """What a choice can be set to."""
    key: str = ""
    """The letter of a worn marker's menu shortcut."""

    def face(self, back: bool) -> Face:
        return self.back if back and self.back else self.front

    @property
    def untried_name(self) -> str:
        """What an untried unit is called until it is turned up. Empty for any other."""
        return f"Untried {self.face(True).symbol or 'unit'}" if self.back_is == "untried" else ""

    @property
    def pieces(self) -> tuple[str, ...]:
        """The name of each copy in play: `ru-cas.1`, `ru-cas.2`, or the id alone if there is one."""
        if self.count == 1:
            return (self.id,)
        return tuple(f"{self.id}.{copy}" for copy in range(1, self.count + 1))
