"""Ids, cells and TOML from a stranger's text."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping

Setting = str | int | float | bool | list["Setting"] | Mapping[str, "Setting"]


_PLAIN = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ß": "ss", "ı": "i", "ħ": "h"}
)
"""Latin letters that are not a plainer one with an accent."""


def slug(text: str, default: str, longest: int = 48) -> str:
    """Letters, digits and hyphens. Latin letters lose their accents, and other scripts are kept as they are."""
    apart = unicodedata.normalize("NFKD", text[: 4 * longest]).lower().translate(_PLAIN)
    letters = unicodedata.normalize("NFC", re.sub(r"(?<=[a-z0-9])[\u0300-\u036f]+", "", apart))
    kept = "".join(c if c.isalnum() or unicodedata.category(c) in ("Mn", "Mc") else " " for c in letters)
    id_ = "-".join(kept.split())[:longest].strip("-")
    return id_ if id_[:1].isalnum() else default


def words_in(text: str) -> list[str]:
    """`GerInf_2.png` has ger, inf, 2 and png, and `Side1` is one word."""
    return slug(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text), "", longest=1000).replace("-", " ").split()


class Ids:
    """Gives out ids, each once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._uses = dict.fromkeys(taken, 1)

    def new(self, text: str, default: str) -> str:
        id_ = base = slug(text, default)
        # A spreadsheet would make a number or a date of an id that is only digits.
        if not any(map(str.isalpha, base)):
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
    lines = [f"# {line}" for line in comment.splitlines()] + [
        f"[{'.'.join(map(_key, name.split('.')))}]"
    ] * bool(name)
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
