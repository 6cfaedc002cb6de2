"""Ids, cells and TOML from a stranger's text."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping

Setting = str | int | float | bool | list["Setting"] | Mapping[str, "Setting"]


def slug(text: str, default: str) -> str:
    """Letters, digits and hyphens: safe as an id, and as a file name on any system."""
    letters = unicodedata.normalize("NFKD", text[:200]).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", letters.lower())[:48].strip("-") or default


class Ids:
    """Gives out ids, each once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._uses = dict.fromkeys(taken, 1)

    def new(self, text: str, default: str) -> str:
        id_ = base = slug(text, default)
        # A spreadsheet would make a number or a date of an id that is only digits.
        if not re.search("[a-z]", base):
            id_ = base = f"{default}-{base}"
        while id_ in self._uses:
            self._uses[base] += 1
            id_ = f"{base}-v{self._uses[base]}"
        self._uses[id_] = 1
        return id_


def printable(text: str) -> str:
    return "".join(
        letter if letter.isprintable() and letter != "\ufffd" else " " for letter in text[:200]
    ).strip()


def toml_table(name: str, settings: Mapping[str, Setting], comment: str = "") -> str:
    lines = [f"# {line}" for line in comment.splitlines()] + [f"[{name}]"] * bool(name)
    return "\n".join([*lines, *(f"{_key(key)} = {_value(value)}" for key, value in settings.items())]) + "\n"


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: Setting) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{_key(key)} = {_value(inner)}' for key, inner in value.items())} }}"
    # JSON's strings and numbers are TOML's, but for the delete character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
