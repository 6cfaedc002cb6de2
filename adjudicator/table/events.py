"""What players do at the table. Logs and orders files both come down to these."""

from collections.abc import Iterator
from dataclasses import field, replace

from adjudicator.engine.actions import COMBAT as COMBAT
from adjudicator.engine.pieces import Piece
from adjudicator.engine.records import record
from wargame.places import Place
from wargame.sequence import Moment


@record
class Moved:
    piece: str
    to: Place | None
    """None if it was left in no place: on the margin, or between boxes. Elimination is a move to a dead pile."""


@record
class Flipped:
    piece: str
    back: bool


@record
class Marked:
    """A marker is shown on, or taken off, a piece by its menu."""

    piece: str
    mark: str
    on: bool


@record
class Added:
    """A new piece comes from the palette. Its name is `<counter>@<anything unique>`."""

    piece: str
    counter: str
    to: Place | None
    back: bool = False


@record
class Removed:
    piece: str


@record
class Hidden:
    """A chit or a choice is turned face down, or revealed."""

    piece: str
    hidden: bool


@record
class Chose:
    piece: str
    option: str


@record
class Attacked:
    """An attack is declared. Declaring the same target again replaces the plan."""

    target: Place
    attackers: tuple[str, ...]


@record
class Picked:
    """A piece is still chosen as an attacker, with no target, as a die is rolled."""

    piece: str


@record
class Cancelled:
    target: Place


@record
class Rolled:
    dice: tuple[int, ...]
    purpose: str = ""
    """An action's id, COMBAT, or empty for the plain dice buttons."""
    piece: str = ""
    """The piece whose menu was used: for COMBAT, any piece in the attack."""
    outside: bool = False
    """Typed in from a dice server, so the log is no witness to it."""
    player: str = field(default="", compare=False)
    """The name that it is signed with, if any."""

    @property
    def total(self) -> int:
        return sum(self.dice)


@record
class Declared:
    """One of the game's actions that rolls no dice."""

    action: str
    piece: str = ""
    amount: int | None = None


@record
class Phased:
    moment: Moment


@record
class Correcting:
    """Correction mode is turned on or off."""

    on: bool


@record
class Said:
    text: str
    player: str = field(default="", compare=False)


PieceEvent = Moved | Flipped | Marked | Added | Removed | Hidden | Chose
Event = PieceEvent | Attacked | Picked | Cancelled | Rolled | Declared | Phased | Correcting | Said


def signed(event: Event, player: str) -> Event:
    """VASSAL puts a player's name to his chat and his rolls, and to nothing else."""
    return replace(event, player=player) if player and isinstance(event, Said | Rolled) else event


def signer(event: Event) -> str:
    return event.player if isinstance(event, Said | Rolled) else ""


def changes(before: Piece | None, after: Piece | None, chosen: bool = False) -> Iterator[PieceEvent]:
    """The events that make one state of a piece into another. `chosen` says that a choice was made, even the same."""
    if after is None:
        if before:
            yield Removed(before.id)
        return
    if before is None:
        yield Added(after.id, after.counter.id, after.place, after.back)
        before = Piece(after.id, after.counter, after.place, after.back)
    if before.place != after.place:
        yield Moved(after.id, after.place)
    if before.back != after.back:
        yield Flipped(after.id, after.back)
    for mark in sorted(before.marks ^ after.marks):
        yield Marked(after.id, mark, mark in after.marks)
    if before.option != after.option or chosen:
        yield Chose(after.id, after.option)
    if before.hidden != after.hidden:
        yield Hidden(after.id, after.hidden)
