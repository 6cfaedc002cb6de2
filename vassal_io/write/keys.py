"""Key commands, as traits and components store them."""

from collections.abc import Iterable
from typing import NewType

from vassal_io.sequence import join

Key = NewType("Key", str)
NO_KEY = Key("")

# Java's masks; each holds the old bit and the new.
_CTRL, _SHIFT = 130, 65
# The engine gives a named key a code of its own, whatever stands here.
_NAMED = 57344
_CODES = {"=": 61, "-": 45}


def ctrl(character: str, shift: bool = False) -> Key:
    """Ctrl, which is Cmd on a Mac, with a letter, a digit, `=` or `-`."""
    return Key(f"{_CODES.get(character) or ord(character.upper())},{_CTRL + _SHIFT * shift}")


def function_key(number: int) -> Key:
    return Key(f"{111 + number},0")


def named(name: str) -> Key:
    """A command that has no keystroke. Its name may hold no comma."""
    return Key(f"{_NAMED},0,{name}")


def key_list(keys: Iterable[Key]) -> str:
    return join(keys, ",")


def spell(key: Key) -> str:
    """A key as a player reads it; empty for a named one."""
    code, _, modifiers = key.partition(",")
    if not key or int(code) == _NAMED:
        return ""
    if modifiers == "0":
        return f"F{int(code) - 111}"
    return f"Ctrl+{'Shift+' * (int(modifiers) != _CTRL)}{chr(int(code))}"
