"""What players do at the table. Logs and orders files both come down to these."""

from dataclasses import dataclass

from wargame.places import Place
from wargame.sequence import Moment

COMBAT = "combat"
"""The purpose of the roll that resolves an attack."""


@dataclass(frozen=True, slots=True)
class Moved:
    piece: str
    to: Place | None
    """None if it was left in no place: on the margin, or between boxes. Elimination is a move to a dead pile."""


@dataclass(frozen=True, slots=True)
class Flipped:
    piece: str
    back: bool


@dataclass(frozen=True, slots=True)
class Marked:
    """A marker is shown on, or taken off, a piece by its menu."""

    piece: str
    mark: str
    on: bool


@dataclass(frozen=True, slots=True)
class Added:
    """A new piece comes from the palette. Its name is `<counter>@<anything unique>`."""

    piece: str
    counter: str
    to: Place | None
    back: bool = False


@dataclass(frozen=True, slots=True)
class Removed:
    piece: str


@dataclass(frozen=True, slots=True)
class Hidden:
    """A chit or a choice is turned face down, or revealed."""

    piece: str
    hidden: bool


@dataclass(frozen=True, slots=True)
class Chose:
    piece: str
    option: str


@dataclass(frozen=True, slots=True)
class Attacked:
    """An attack is declared. Declaring the same target again replaces the plan."""

    target: Place
    attackers: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Cancelled:
    target: Place


@dataclass(frozen=True, slots=True)
class Rolled:
    dice: tuple[int, ...]
    purpose: str = ""
    """An action's id, COMBAT, or empty for the plain dice buttons."""
    piece: str = ""
    """The piece whose menu was used: for COMBAT, any piece in the attack."""
    outside: bool = False
    """Typed in from a dice server, so the log is no witness to it."""

    @property
    def total(self) -> int:
        return sum(self.dice)


@dataclass(frozen=True, slots=True)
class Declared:
    """One of the game's actions that rolls no dice."""

    action: str
    piece: str = ""
    amount: int | None = None


@dataclass(frozen=True, slots=True)
class Phased:
    moment: Moment


@dataclass(frozen=True, slots=True)
class Correcting:
    """Correction mode is turned on or off."""

    on: bool


@dataclass(frozen=True, slots=True)
class Said:
    text: str


PieceEvent = Moved | Flipped | Marked | Added | Removed | Hidden | Chose
Event = PieceEvent | Attacked | Cancelled | Rolled | Declared | Phased | Correcting | Said
