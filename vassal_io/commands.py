"""The commands that saves and logs are made of. None of them holds a password.

Where the engine writes one, `player` is a number that is the same for the same password
within one run of the program, and means nothing outside it.
"""

import re
from dataclasses import dataclass

_TYPED = re.compile(r"(?:&lt;(.{0,200}?)&gt;|<(.{0,200}?)>) - ")


@dataclass(frozen=True, slots=True)
class AddPiece:
    id: str
    kinds: tuple[str, ...]
    types: tuple[str, ...]
    states: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ChangePiece:
    id: str
    new: tuple[str, ...]
    old: tuple[str, ...] | None


@dataclass(frozen=True, slots=True)
class StackState:
    map: str | None
    x: int
    y: int
    members: tuple[str, ...]
    face_down: bool = False


@dataclass(frozen=True, slots=True)
class AddStack:
    id: str
    state: StackState
    deck: str | None = None
    """Its name, if it is a deck."""


@dataclass(frozen=True, slots=True)
class ChangeStack:
    id: str
    new: StackState
    old: StackState | None


@dataclass(frozen=True, slots=True)
class Remove:
    id: str


@dataclass(frozen=True, slots=True)
class Move:
    """A piece or a stack is put down at `map`, `x`, `y`, on top of `under`."""

    id: str
    map: str | None
    x: int
    y: int
    under: str | None
    origin: tuple[str | None, int, int]
    player: int | None


@dataclass(frozen=True, slots=True)
class Chat:
    text: str

    @property
    def typed(self) -> tuple[str, str] | None:
        """The speaker and the words, if a player typed this and the module did not report it."""
        found = _TYPED.match(self.text)
        return (found[1] or found[2] or "", self.text[found.end() :]) if found else None


@dataclass(frozen=True, slots=True)
class SetProperty:
    """A global property is set, or one that a dice button keeps, such as `<name>_result`."""

    name: str
    value: str
    old: str | None
    """Only the engine's own properties, the dice among them, record this."""
    container: str = ""
    """The map or zone that it belongs to; empty for the module."""

    @property
    def key(self) -> str:
        return f"{self.container}/{self.name}" if self.container else self.name


@dataclass(frozen=True, slots=True)
class SetTurn:
    tracker: str
    state: str


@dataclass(frozen=True, slots=True)
class ShowFaces:
    """Symbolic dice were rolled. Faces count from 0."""

    button: str
    faces: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Join:
    player: int
    name: str
    side: str


@dataclass(frozen=True, slots=True)
class Leave:
    player: int


@dataclass(frozen=True, slots=True)
class PlacedBoard:
    name: str
    column: int = 0
    row: int = 0
    reversed: bool = False


@dataclass(frozen=True, slots=True)
class SetBoards:
    map: str
    boards: tuple[PlacedBoard, ...]


@dataclass(frozen=True, slots=True)
class Undo:
    """The mark before and after the inverse commands of an undone step."""

    begins: bool


@dataclass(frozen=True, slots=True)
class Other:
    """A command that has no bearing on the position. Its text is dropped, as it may be secret."""

    kind: str
    """The engine's prefix for it, or empty if it is not one of the engine's."""


Command = (
    AddPiece
    | ChangePiece
    | AddStack
    | ChangeStack
    | Remove
    | Move
    | Chat
    | SetProperty
    | SetTurn
    | ShowFaces
    | Join
    | Leave
    | SetBoards
    | Undo
    | Other
)
