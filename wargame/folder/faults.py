"""What is wrong with a game folder, and where."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from wargame.errors import InputError
from wargame.text import straightened
from wargame.values import Source

Severity = Literal["error", "design", "warning"]
"""An error stops the game from loading. A fault of design loads but plays wrongly. A warning may be meant."""

LISTED = 12
SHOWN_IN_ERROR = 10
ROWS_SHOWN = 5


class Fault(NamedTuple):
    source: Source
    column: str
    """A table's column, or a setting's dotted name."""
    message: str
    severity: Severity = "error"
    subject: str = ""
    """The row's own name, if the message starts with it. The rest is what rows with the same slip share."""

    @staticmethod
    def of(error: Exception) -> "Fault":
        """From a message in the form `file, line 3: cause`."""
        found = re.fullmatch(r"(.+?)(?:, (?:line|row) (\d+))?: (.*)", str(error), re.DOTALL)
        if not found:
            return Fault(Source(), "", str(error))
        return Fault(Source(found[1], int(found[2] or 0)), "", found[3])

    def __str__(self) -> str:
        settings = self.source.file.lower().endswith((".toml", ".md"))
        where = [self.source.file]
        if self.source.row:
            where.append(f"{'line' if settings else 'row'} {self.source.row}")
        if self.column:
            where.append(self.column if settings else f"column {self.column}")
        return f"{', '.join(filter(None, where))}: {self.message}" if any(where) else self.message


def each_once(faults: Iterable[Fault]) -> list[Fault]:
    """A slip that many rows of a column repeat is told at the first, with the others' numbers."""
    slips: dict[tuple[str, ...], dict[int, Fault]] = {}
    for fault in faults:
        slip = fault.source.file, fault.column, fault.severity, fault.message.removeprefix(fault.subject)
        slips.setdefault(slip, {}).setdefault(fault.source.row, fault)
    told = []
    for first, *rest in (rows.values() for rows in slips.values()):
        if rest:
            stop = "" if first.message.endswith((".", "?")) else "."
            first = first._replace(message=f"{first.message}{stop} The same in {more_rows(rest)}")
        told.append(first)
    return told


def more_rows(faults: Sequence[Fault]) -> str:
    """`71 more rows: 6, 7, 8, 9, 10...`"""
    rows = sorted({fault.source.row for fault in faults})
    shown = ", ".join(map(str, rows[:ROWS_SHOWN])) + ("..." if rows[ROWS_SHOWN:] else ".")
    return f"{len(rows):,} more row{'s' * (len(rows) > 1)}: {shown}"


class FaultyGame(InputError):
    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        told = each_once(self.faults)
        lines = [str(fault) for fault in told[:SHOWN_IN_ERROR]]
        if untold := told[SHOWN_IN_ERROR:]:
            lines.append(f"... and {len(untold):,} more. `hexwright check` lists them.")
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
        return f'Did you mean "{near}"?{apostrophes(word, near)}'
    return f"Choose from: {', '.join(names)}." if 0 < len(names) <= LISTED else ""


def apostrophes(typed: str, meant: str) -> str:
    """A sentence to add where two names differ in a way that is hard to see."""
    typed, meant = typed.casefold(), meant.casefold()
    if typed == meant or straightened(typed) != straightened(meant):
        return ""
    return " One has a curly apostrophe or quotation mark (’), and the other a straight one (')."


def quoted(text: object) -> str:
    spelt = str(text)
    return f'"{spelt[:57]}..."' if len(spelt) > 60 else f'"{spelt}"'
