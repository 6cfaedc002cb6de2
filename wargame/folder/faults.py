"""What is wrong with a game folder, and where."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from wargame.errors import InputError
from wargame.values import Source

Severity = Literal["error", "design", "warning"]
"""An error stops the game from loading. A fault of design loads but plays wrongly. A warning may be meant."""

LISTED = 12
SHOWN_IN_ERROR = 10


class Fault(NamedTuple):
    source: Source
    column: str
    """A table's column, or a setting's dotted name."""
    message: str
    severity: Severity = "error"

    @staticmethod
    def of(error: Exception) -> "Fault":
        """From a message in the form `file, line 3: cause`."""
        found = re.fullmatch(r"(.+?)(?:, (?:line|row) (\d+))?: (.*)", str(error), re.DOTALL)
        if not found:
            return Fault(Source(), "", str(error))
        return Fault(Source(found[1], int(found[2] or 0)), "", found[3])

    def __str__(self) -> str:
        settings = self.source.file.endswith(".toml")
        where = [self.source.file]
        if self.source.row:
            where.append(f"{'line' if settings else 'row'} {self.source.row}")
        if self.column:
            where.append(self.column if settings else f"column {self.column}")
        return f"{', '.join(filter(None, where))}: {self.message}"


class FaultyGame(InputError):
    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        lines = [str(fault) for fault in self.faults[:SHOWN_IN_ERROR]]
        if len(self.faults) > SHOWN_IN_ERROR:
            lines.append(
                f"... and {len(self.faults) - SHOWN_IN_ERROR} more. `hexwright check` lists them all."
            )
        super().__init__("\n".join(lines))


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    folded = {name.casefold(): name for name in known}
    found = get_close_matches(word.casefold()[:80], folded, n=1, cutoff=cutoff)
    return folded[found[0]] if found else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest name, or all of them if they are few."""
    names = [name for name in known if name]
    if near := closest(word, names):
        return f'Did you mean "{near}"?'
    return f"Choose from: {', '.join(names)}." if 0 < len(names) <= LISTED else ""


def quoted(text: object) -> str:
    spelt = str(text)
    return f'"{spelt[:57]}..."' if len(spelt) > 60 else f'"{spelt}"'
