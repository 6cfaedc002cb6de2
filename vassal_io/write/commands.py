"""The text of the commands in saves and logs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vassal_io.savedgame import BEGIN, END
from vassal_io.sequence import join

Spot = tuple[str, int, int]
"""A map's name and a pixel on it."""
_SEPARATOR = "\x1b"
DECKS_ARE_LAID = "SETUP_STACK\t"
"""Without this the engine lays a new, empty deck over each of those in a save."""


class Pile(NamedTuple):
    """A deck. Face down it is shuffled for every draw; face up it keeps its order, and may be searched."""

    name: str
    width: int
    height: int
    face_up: bool = False
    draws_face_up: bool = False
    draws_several: bool = False


def add(id_: str, type_: str, state: str) -> str:
    return "+/" + join([id_, type_, state], "/")


def remove(id_: str) -> str:
    return f"-/{id_}"


def change(id_: str, new: str, old: str) -> str:
    return "D/" + join([id_, new, old], "/")


def move(id_: str, to: Spot, origin: Spot) -> str:
    """The engine finds the stack or deck to join. The last field, a password, is left blank."""
    return "M/" + join([id_, *to, "null", *origin, "null", ""], "/")


def add_stack(id_: str, spot: Spot, members: Iterable[str], layer: int) -> str:
    return add(id_, "stack", join([*spot, *members, f"@@{layer}"], ";"))


def add_deck(id_: str, spot: Spot, members: Sequence[str], pile: Pile) -> str:
    """As `components.deck` describes it."""
    hidden = "Never" if pile.face_up else "Always"
    rules = (hidden, hidden, pile.draws_several, pile.face_up, False, "", "", "")
    type_ = join(
        ["deck", False, "0,0,0", pile.width, pile.height, *rules, pile.name, "", "", "", pile.draws_face_up],
        ";",
    )
    return add(id_, type_, join([*spot, not pile.face_up, *([join(members, ",")] if members else [])], ";"))


def choose_board(map_: str, board: str) -> str:
    return join([f"{map_}BoardPicker", join([board], "/"), 0, 0], "\t")


def set_global(name: str, value: str) -> str:
    return join(["GlobalProperty\t", name, value, "Module"], ";")


def dice_result(button: str, dice: str, before: str) -> str:
    return join(["MutableProperty", f"{button}_result", before, dice, "Module"], "\t")


def set_turn(turn: int, phase: int, active: Iterable[bool]) -> str:
    """For a module's only tracker: a counter of turns that holds a list of phases."""
    phases = join([phase, 0, 0, join(active, ",")], ";")
    return join(["TURNTurnTracker0", join([0, join([turn, 0, False, -1, phases], ";")], "|")], "\t")


def chat(text: str) -> str:
    return f"CHAT{text}"


def scenario_note(text: str) -> str:
    return f"NOTES\t{text}"


def saved_game(opening: Iterable[str], steps: Iterable[Sequence[str]] = ()) -> str:
    """A save, or with steps a log."""
    logged = (join([f"LOG\t{command}" for command in step], _SEPARATOR) for step in steps)
    return join([BEGIN, *opening, END, *logged], _SEPARATOR)
