"""A table's file as rows of text, whatever parts its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wargame import limits
from wargame.errors import InputError
from wargame.folder.tables.damage import tidied
from wargame.text import decode_text, read_bytes

Rows = list[list[str]]
Score = Callable[[Rows], tuple[int, ...]]
"""How much the first rows of a file look like the table that is wanted."""

TEXT = (".csv", ".tsv")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TOP = 40
"""The headings are among the first so many rows."""

csv.field_size_limit(max(csv.field_size_limit(), 2_000_000))


class Sheet(NamedTuple):
    file: str
    """With the sheet's name, for a workbook: `game.xlsx [counters]`."""
    rows: Rows
    spread: frozenset[tuple[int, int]] = frozenset()
    """The row and column of each cell that is merged with the one to its left."""


def sheet_of(file: str, rows: Rows) -> Sheet:
    for number, row in enumerate(rows, 1) if max(map(len, rows), default=0) > limits.COLUMNS else ():
        if len(row) - row.count("") > limits.COLUMNS:
            raise InputError(
                f"{file}, row {number}: the table has more columns than the limit of {limits.COLUMNS:,}."
            )
    return Sheet(file, rows)


def is_blank(row: list[str]) -> bool:
    """Empty, or a comment."""
    return next(filter(None, row), "# ").startswith(("# ", "```"))


def regularity(rows: Rows) -> tuple[int, ...]:
    """For a table whose headings could be anything."""
    widths = Counter(len(row) for row in rows if len(row) > 1 and not is_blank(row))
    return max(((times, width) for width, times in widths.items()), default=(0, 0))


def read_delimited(path: Path, encoding: str, score: Score) -> Sheet:
    data = read_bytes(path)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(
            f"{path}: this is a workbook under a text file's name. Open it, and save it as .xlsx or .csv."
        )
    advice = 'declare the code page at the top of game.toml, like encoding = "windows-1250"'
    text = decode_text(data, str(path), encoding, advice)
    if text.count("\n") > limits.ROWS:
        raise InputError(f"{path}: the table has more rows than the limit of {limits.ROWS:,}.")
    if told := re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', text):
        return sheet_of(str(path), _split(path, text[told.end() :], told[1]))
    top = text[:20_000]

    def scored(delimiter: str) -> tuple[int, ...]:
        return score([[cell.strip() for cell in row] for row in islice(_reader(top, delimiter), TOP)])

    present = [delimiter for delimiter in "\t;,|" if delimiter in top] or [","]
    return sheet_of(str(path), _split(path, text, max(present, key=scored) if present[1:] else present[0]))


def _reader(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _split(path: Path, text: str, delimiter: str) -> Rows:
    rows: Rows = []
    # The second try forgives spaces after a closing quote.
    for attempt in (text, None):
        rows = []
        lines = (
            re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', text, flags=re.M) if attempt is None else attempt
        )
        try:
            for row in _reader(lines, delimiter, strict=True):
                rows.append(list(map(str.strip if "".join(row).isprintable() else tidied, row)))
        except csv.Error:
            continue
        return rows
    raise InputError(
        f"{path}, row {len(rows) + 1}: a cell opens with a quotation mark and does not close with one. "
        'Put the whole cell in quotation marks and double those inside it: """Iron"" Brigade".'
    )
