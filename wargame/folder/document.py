"""One `game.toml`: its settings, and the line that each stands on."""

import re
import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any

from wargame.errors import InputError
from wargame.game import FORMAT
from wargame.text import read_text

Key = tuple[str, ...]

_PART = r"""(?:[\w-]+|"[^"]*"|'[^']*')"""
_DOTTED = rf"{_PART}(?:\s*\.\s*{_PART})*"


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = read_text(path)
        try:
            self.settings: dict[str, Any] = tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(explain(path, self.text, str(error))) from None
        except (RecursionError, ValueError):
            raise InputError(f"{path}: a setting is nested too deeply or is too long.") from None
        version = self.settings.get("format")
        if type(version) is not int or version < 1:
            raise InputError(
                f"{path}: it must say which format it is in. Make `format = {FORMAT}` its first line."
            )
        if version > FORMAT:
            raise InputError(
                f"{path}: this game is in format {version}, and this Hexwright reads up to format {FORMAT}. "
                "Install a newer Hexwright."
            )

    def has(self, key: Key) -> bool:
        node: Any = self.settings
        for part in key:
            if isinstance(node, list):
                return True
            if not isinstance(node, dict) or part not in node:
                return False
            node = node[part]
        return True

    def line(self, key: Key) -> int:
        """Of the setting, or failing that of the table that holds it."""
        return next((self._lines[key[:end]] for end in range(len(key), 0, -1) if key[:end] in self._lines), 0)

    @cached_property
    def _lines(self) -> dict[Key, int]:
        # tomllib keeps no positions, so keys are found again in the text.
        lines: dict[Key, int] = {}
        table: Key = ()
        for number, line in enumerate(self.text.split("\n"), 1):
            if found := re.match(rf"\s*\[(\[?)\s*({_DOTTED})\s*\]", line):
                table = _parts(found[2])
                if found[1]:
                    table += (next(str(n) for n in range(1, number + 1) if (*table, str(n)) not in lines),)
                key = table
            elif found := re.match(rf"\s*({_DOTTED})\s*=", line):
                key = table + _parts(found[1])
            else:
                continue
            for end in range(1, len(key) + 1):
                lines.setdefault(key[:end], number)
        return lines


def explain(path: Path, text: str, error: str) -> str:
    """A TOML syntax error, with its line and its likely cause."""
    found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", error, re.DOTALL)
    lines = text.split("\n")
    cause, number = (found[1], int(found[2])) if found else (error.partition(" (at")[0], len(lines))
    line = lines[number - 1].strip()
    if re.search("[“”„‘’]", re.sub(r'"[^"]*"|#.*', "", line)):
        hint = ' Use straight quotes ("), not curly ones.'
    elif "\u00a0" in re.sub(r'"[^"]*"|#.*', "", lines[number - 1]):
        hint = " The line has a no-break space, as text pasted from a page does. Type its spaces again."
    elif not re.sub(r'"[^"]*"|[=#].*', "", line).isascii():
        hint = ' A key with letters other than a to z goes in quotes: [sides."żółci"].'
    elif line.startswith("```"):
        hint = " Delete the lines of backticks that were pasted with the settings."
    elif re.search(r"=\s*'[^']*'\w", line):
        hint = ' Text with an apostrophe in it goes in double quotes (").'
    elif "\\" in line:
        hint = " Write / in file names, or put the text in single quotes."
    elif cause.startswith(("Invalid value", "Expected newline")) and "=" in line:
        hint = ' Text and fractions go in quotes, like "1/2"; yes and no are true and false.'
    elif cause.startswith(("Cannot overwrite", "Cannot declare")):
        hint = " It is given twice."
    else:
        hint = ""
    return f"{path}, line {number}: {cause}.{hint}" + (f"\n    {line[:120]}" if line else "")


def _parts(dotted: str) -> Key:
    return tuple(part.strip("\"'") for part in re.findall(_PART, dotted))
