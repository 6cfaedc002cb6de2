"""Whole tables, for the commands that write a game's tables and read them again."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from wargame.errors import InputError
from wargame.folder.layer import read_sheet
from wargame.folder.tables.columns import TABLES, Columns
from wargame.folder.tables.damage import guarded, tidied, unguarded
from wargame.folder.tables.headings import Headings
from wargame.folder.tables.sheets import Rows, is_blank, regularity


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
    return head, [(row + [""] * len(head))[: len(head)] for row in rows[1:]]


def table_bytes(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """CSV in which no cell is a formula. Each cell becomes one trimmed line, and reads back unchanged."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for row in (headings, *rows):
        writer.writerow(guarded(tidied("" if cell is None else str(cell))) for cell in row)
    text = out.getvalue()
    # Without the byte-order mark, Excel reads Łódź in the computer's own code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
