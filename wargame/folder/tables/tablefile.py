"""Whole tables, for the commands that write a game's tables and read them again."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path

from wargame.errors import InputError
from wargame.folder.layer import read_sheet
from wargame.folder.tables.columns import TABLES, Columns
from wargame.folder.tables.damage import damage, tidied
from wargame.folder.tables.guard import guarded, unguarded
from wargame.folder.tables.headings import Headings
from wargame.folder.tables.sheets import Rows, is_blank, regularity

HEX_COLUMNS = ("hex", "neighbour", "neighbours", "hexes", "where")
"""Here 0203 needs no guard, since 203 is read as the same hex."""


def read_table(path: Path, encoding: str = "") -> tuple[list[str], Rows]:
    """The headings, and rows as long as they are. A game's own table gets its headings properly spelt."""
    headings = Headings(path.stem.lower(), TABLES.get(path.stem.lower(), Columns(())))
    known = bool(headings.columns.required)
    sheet = read_sheet(path, encoding, headings.score if known else regularity)
    start = headings.find(sheet) if known else 0
    rows = [[unguarded(cell) for cell in row] for row in sheet.rows[start:] if not is_blank(row)]
    if not rows:
        raise InputError(f"{path}: the file is empty.")
    head = [headings.name(heading) or heading for heading in rows[0]]
    for number, row in enumerate(sheet.rows[start:], start + 1):
        if any(row[len(head) :]) and not is_blank(row):
            raise InputError(f"{path}, row {number}: the row has more cells than there are headings.")
        if fault := next(filter(None, (damage(cell, prose=True) for cell in row)), ""):
            raise InputError(f"{path}, row {number}: {fault}")
    return head, [(row + [""] * len(head))[: len(head)] for row in rows[1:]]


def cell_text(column: str | None, cell: object) -> str:
    text = tidied("" if cell is None else str(cell))
    return text if column in HEX_COLUMNS and text.isdecimal() else guarded(text)


def table_bytes(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """CSV that a spreadsheet neither runs nor changes. Each cell becomes one trimmed line, and reads back unchanged."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for row in (headings, *rows):
        writer.writerow(cell_text(*pair) for pair in zip_longest(headings[: len(row)], row))
    text = out.getvalue()
    # Without the byte-order mark, Excel reads Łódź in the computer's own code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
