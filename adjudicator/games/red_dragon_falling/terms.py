"""The game's names, and a few small helpers."""

from collections.abc import Mapping
from typing import TypeVar

from wargame.places import Place

COMMUNIST, REBEL = SIDES = ("communist", "rebel")
ACTIONS, ADMINISTRATION = "actions", "administration"
DAM, DETONATION = "three-gorges", "detonation"
BEST_ROLL = 6
TALLY = "tally"
"""The `option` of an action that also shows that its side has passed."""

Key = TypeVar("Key")
Value = TypeVar("Value")


def enemy(side: str) -> str:
    return REBEL if side == COMMUNIST else COMMUNIST


def who(side: str) -> str:
    return f"the {side.title()}s"


def Who(side: str) -> str:
    """To begin a sentence."""
    return f"The {side.title()}s"


def space(place: Place | None, track: str) -> int | None:
    """The number on a space of that track."""
    name, _, number = place.id.partition(".") if place and place.kind == "space" else ("", "", "")
    return int(number) if name == track else None


def updated(mapping: Mapping[Key, Value], key: Key, value: Value) -> dict[Key, Value]:
    return {**mapping, key: value}


def without(mapping: Mapping[Key, Value], key: Key) -> dict[Key, Value]:
    return {each: value for each, value in mapping.items() if each != key}
