"""The commands that saves and logs are made of. None of them shows a password.

Where the engine writes one, `player` is a number that is the same for the same password
within one run of the program, and means nothing outside it.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

_TYPED = re.compile(r"(?:&lt;(.{0,200}?)&gt;|<(.{0,200}?)>) - ")


class Private(str):
    """Words with a password in them. They compare and search as themselves, and print as `(withheld)`.

    A part that is cut from them is plain text again, so quote them whole or not at all.
    """

    __slots__ = ()

    def __str__(self) -> str:
        return "(withheld)"

    def __repr__(self) -> str:
        return str(self)

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)


class AddPiece(NamedTuple):
    id: str
    kinds: tuple[str, ...]
    types: tuple[str, ...]
    states: tuple[str, ...]


class ChangePiece(NamedTuple):
    id: str
    new: tuple[str, ...]
    old: tuple[str, ...] | None


class StackState(NamedTuple):
    map: str | None
    x: int
    y: int
    members: tuple[str, ...]
    face_down: bool = False


class AddStack(NamedTuple):
    id: str
    state: StackState
    deck: str | None = None
    """Its name, if it is a deck."""


class ChangeStack(NamedTuple):
    id: str
    new: StackState
    old: StackState | None


class Remove(NamedTuple):
    id: str


class Move(NamedTuple):
    """A piece or a stack is put down at `map`, `x`, `y`, on top of `under`."""

    id: str
    map: str | None
    x: int
    y: int
    under: str | None
    origin: tuple[str | None, int, int]
    player: int | None


class Chat(NamedTuple):
    text: str

    @property
    def typed(self) -> tuple[str, str] | None:
        """The speaker and the words, if a player typed this and the module did not report it."""
        found = _TYPED.match(self.text)
        return (found[1] or found[2] or "", self._part(self.text[found.end() :])) if found else None

    @property
    def quotes_typed(self) -> bool:
        """Whether it is a report, such as an undo's, that repeats a typed line."""
        return self.text.startswith("* ") and bool(_TYPED.search(self.text[:500]))

    @property
    def words(self) -> str:
        """Without the speaker, or the stars before a report."""
        return self.typed[1] if self.typed else self._part(self.text.lstrip("* "))

    def _part(self, text: str) -> str:
        return Private(text) if isinstance(self.text, Private) else text


class SetProperty(NamedTuple):
    """A global property is set, or one that a dice button keeps, such as `<name>_result`."""

    name: str
    value: str
    old: str | None
    """Only the engine's own properties, the dice among them, record this."""
    container: str = ""
    """The map or zone that it belongs to; empty for the module."""

    @property
    def of_dice(self) -> bool:
        return self.old is not None and self.name.endswith(("_result", "_total", "_keep", "_summary"))

    @property
    def key(self) -> str:
        return f"{self.container}/{self.name}" if self.container else self.name


class SetTurn(NamedTuple):
    tracker: str
    state: str


class ShowFaces(NamedTuple):
    """Symbolic dice were rolled. Faces count from 0."""

    button: str
    faces: tuple[int, ...]


class Join(NamedTuple):
    player: int
    name: str
    side: str


class Leave(NamedTuple):
    player: int


class PlacedBoard(NamedTuple):
    name: str
    column: int = 0
    row: int = 0
    reversed: bool = False


class SetBoards(NamedTuple):
    map: str
    boards: tuple[PlacedBoard, ...]


class UseExtension(NamedTuple):
    """An extension that was loaded when the file was written, by its file's name without the suffix."""

    name: str


class Undo(NamedTuple):
    """The mark before and after the inverse commands of an undone step."""

    begins: bool


class Other(NamedTuple):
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
    | UseExtension
    | Undo
    | Other
)


def is_undo(commands: Iterable[Command]) -> bool:
    """Old logs have no mark, only a report; there, an undo that reports nothing reads as a move."""
    for command in commands:
        if isinstance(command, Undo) or (isinstance(command, Chat) and command.text.startswith("* UNDO: ")):
            return True
    return False
