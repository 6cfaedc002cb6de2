"""Splits an orders file into lines of words, however it was typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wargame.errors import InputError

MOST_LINES = 200_000

_QUOTES = str.maketrans({"“": '"', "”": '"', "„": '"', "\u00a0": " ", "\u200b": "", "\ufeff": ""})
_WORD = re.compile(r'"((?:[^"]|"")*)"|(#.*)|([^\s,;+"#]+)|(")')


@dataclass(frozen=True, slots=True)
class Line:
    file: str
    number: int
    words: tuple[str, ...]
    rest: str = ""
    """All but its first word and its comment, with the commas kept."""

    @property
    def verb(self) -> str:
        return self.words[0].lower().removesuffix(":")

    def error(self, cause: str) -> InputError:
        return InputError(
            f"{self.file}, line {self.number}: {cause}" if self.number else f"{self.file}: {cause}"
        )


def read_lines(text: str, file: str) -> Iterator[Line]:
    """Spaces, commas and plus signs part words, quotes keep them together, and # starts a comment."""
    rows = text.translate(_QUOTES).split("\n")
    if len(rows) > MOST_LINES:
        raise InputError(f"{file}: an orders file may have {MOST_LINES:,} lines, and this has {len(rows):,}")
    for number, row in enumerate(rows, 1):
        found = [each for each in _WORD.finditer(row) if each[2] is None]
        if any(each[4] for each in found):
            raise Line(file, number, ()).error("a quotation mark is not closed")
        if found:
            rest = _WORD.sub(_word, row[found[1].start() : found[-1].end()]) if found[1:] else ""
            yield Line(file, number, tuple(map(_word, found)), rest)


def _word(found: re.Match[str]) -> str:
    return found[3] or found[1].replace('""', '"')
