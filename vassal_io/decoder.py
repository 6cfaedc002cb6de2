"""From the text of one command to its meaning."""

import re
from collections.abc import Callable
from functools import lru_cache

from vassal_io import commands as c
from vassal_io import limits
from vassal_io.sequence import split
from vassal_io.traits import Design, whole_number

_PASSED_OVER = (
    *("AUDIO", "CHECK", "CLOCK", "DECK", "EXT", "FLARE", "LOCKSPOTAB", "LOS", "NOTES"),
    *("PLAY", "PLUGIN", "PNOTE", "SEMAIL", "SETUP_STACK", "SGKC", "SNOTE", "UNMASK"),
)
_EMPTY_STACK = re.compile(r"\x1b\+/(\d+)/stack/[^;/\x1b]*;-?\d+;-?\d+(?:;@@-?\d+)?\\*(?=\x1b)")
# Every log of a game repeats the type of every piece.
_design = lru_cache(maxsize=20_000)(Design)


class Decoder:
    """Reads one file's commands in order, since a change of state is read by its piece's traits.

    A command that is malformed raises ValueError or IndexError.
    """

    def __init__(self) -> None:
        self.passwords = passwords = set[str]()
        # A change repeats the state that the piece had.
        self._states = lru_cache(maxsize=1000)(lambda design, text: design.states(text, passwords))
        self.module_version = ""
        """From the version check, which is all that an old file says of its module."""
        self.empty_stacks: set[str] = set()
        self.refilled: list[c.AddStack] = []
        """The empty stacks that a later command changes, which belong in the opening position after all."""
        self._readers: dict[str, Design | Callable[[str], c.StackState]] = {}

    def without_empty_stacks(self, text: str) -> str:
        """Old saves hold tens of thousands of these, so they are set aside in bulk and not decoded."""
        parts = _EMPTY_STACK.split(text)
        self.empty_stacks.update(parts[1::2])
        return "".join(parts[::2])

    def decode(self, text: str) -> c.Command:
        match text[:2]:
            case "+/":
                return self._add(split(text[2:], "/"))
            case "-/":
                return c.Remove(text[2:])
            case "D/":
                return self._change(split(text[2:], "/"))
            case "M/":
                return self._move(split(text[2:], "/"))
        if text.startswith("CHAT"):
            return c.Chat(text[4:])
        if text.startswith("GlobalProperty\t"):
            _, name, value, container = [*split(text, ";"), "", ""][:4]
            return c.SetProperty(name, value, None, _container(container))
        return self._tabbed(split(text, "\t"))

    def _tabbed(self, fields: list[str]) -> c.Command:
        match fields:
            case ["MutableProperty", name, old, new, *rest]:
                return c.SetProperty(name, new, old, _container(rest[0] if rest else ""))
            case ["SHOW_RESULTS", button, *faces]:
                return c.ShowFaces(button, tuple(map(_number, faces)))
            case ["EXT", name, *_]:
                return c.UseExtension(name)
            case ["UNDO", begins]:
                return c.Undo(begins == "true")
            case ["PLAYER", password, name, side, *_]:
                return c.Join(self._player(password), name, side)
            case ["PYREMOVE", password, *_]:
                return c.Leave(self._player(password))
            case [head, *boards] if head.endswith("BoardPicker"):
                return c.SetBoards(head.removesuffix("BoardPicker"), _boards(boards))
            case [head, state] if head.startswith("TURN"):
                return c.SetTurn(head[4:], state)
            case ["CHECK", condition, *_] if condition.startswith("version<"):
                self.module_version = condition.removeprefix("version<")
            case ["UNMASK", *passwords]:
                self.passwords.update(passwords)
        return c.Other(next((kind for kind in _PASSED_OVER if fields[0].startswith(kind)), ""))

    def _add(self, fields: list[str]) -> c.Command:
        id_, type_, state = fields[:3]
        if type_ == "stack":
            self._readers[id_] = _stack
            return c.AddStack(id_, _stack(state))
        if type_.startswith("deck;"):
            self._readers[id_] = _deck
            return c.AddStack(id_, _deck(state), "".join(split(type_, ";")[13:14]))
        design = self._readers[id_] = _design(type_)
        return c.AddPiece(id_, design.kinds, design.types, self._states(design, state))

    def _change(self, fields: list[str]) -> c.Command:
        id_, new, old = fields[0], fields[1], fields[2] if len(fields) > 2 else None
        if id_ not in self._readers and id_ in self.empty_stacks:
            self._readers[id_] = _stack
            self.refilled.append(c.AddStack(id_, c.StackState(None, 0, 0, ())))
        reader = self._readers.get(id_)
        if reader is None:
            # The engine, too, passes over a change to a piece that is not there.
            return c.Other("D")
        if isinstance(reader, Design):
            was = None if old is None else self._states(reader, old)
            return c.ChangePiece(id_, self._states(reader, new), was)
        return c.ChangeStack(id_, reader(new), None if old is None else reader(old))

    def _move(self, fields: list[str]) -> c.Move:
        id_, map_, x, y, under, old_map, old_x, old_y, _ = fields[:9]
        origin = _or_none(old_map), _number(old_x), _number(old_y)
        player = self._player(fields[9]) if len(fields) > 9 else None
        return c.Move(id_, _or_none(map_), _number(x), _number(y), _or_none(under), origin, player)

    def _player(self, password: str) -> int:
        self.passwords.add(password)
        return hash(password)


def _stack(state: str) -> c.StackState:
    map_, x, y, *members = [*split(state, ";"), "", ""]
    ids = tuple(member for member in members if member and not member.startswith("@@"))
    if map_ == "null":
        return c.StackState(None, 0, 0, ids)
    return c.StackState(map_, whole_number(x), whole_number(y), ids)


def _deck(state: str) -> c.StackState:
    map_, x, y, face_down, members = [*split(state, ";"), ""][:5]
    ids = tuple(member for member in split(members, ",") if member)
    return c.StackState(_or_none(map_), whole_number(x), whole_number(y), ids, face_down == "true")


def _boards(fields: list[str]) -> tuple[c.PlacedBoard, ...]:
    if len(fields) > 3 * limits.BOARDS:
        raise ValueError("too many boards")
    boards = []
    for board, column, row in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        name, *flags = split(board, "/")
        boards.append(c.PlacedBoard(name, whole_number(column), whole_number(row), flags[:1] == ["rev"]))
    return tuple(boards)


def _number(text: str) -> int:
    number = int(text[:12])
    if not -(2**31) <= number < 2**31:
        raise ValueError("not a Java int")
    return number


def _or_none(text: str) -> str | None:
    return None if text == "null" else text


def _container(name: str) -> str:
    return "" if name == "Module" else name
