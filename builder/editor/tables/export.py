"""Moving a workbook's tables into CSV files, for a workbook that cannot be changed without loss."""

import csv
import io
from pathlib import Path

from wargame.errors import InputError
from wargame.folder.layer import Layer
from wargame.folder.tables.columns import TABLES, squeezed
from wargame.folder.tables.guard import guarded, unguarded
from wargame.folder.tables.headings import Headings
from wargame.folder.tables.sheets import Rows


def as_csv(layer: Layer, book: Path, charts: tuple[str, ...]) -> dict[Path, bytes | None]:
    """The files to write, and the one to delete. The workbook stays whole under a name that is not read."""
    files: dict[Path, bytes | None] = {}
    for holder in (holder for holder in layer.used if holder.path == book):
        if holder.name in TABLES:
            name, sheet = (
                holder.name,
                layer.table(holder.name, Headings(holder.name, TABLES[holder.name]).score),
            )
        else:
            id_ = next(
                id_
                for id_ in charts
                if holder.name in (f"{lead}{squeezed(id_)}" for lead in ("", "chart", "charts"))
            )
            name, sheet = f"charts/{id_}", holder.book.sheet(holder.sheet) if holder.book else None
        if sheet:
            files[layer.folder / f"{name}.csv"] = _csv(sheet.rows)
    if not files:
        raise InputError(f"{book.name} holds none of the game's tables.")
    files[book.with_name(f"#{book.name}")] = book.read_bytes()
    if taken := next((path for path in files if path.exists()), None):
        raise InputError(f"{taken.name} is already there. Move it away first.")
    return files | {book: None}


def _csv(rows: Rows) -> bytes:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [cell if cell.isdecimal() or cell.startswith("#") else guarded(unguarded(cell)) for cell in row]
        for row in rows
    )
    return out.getvalue().encode("utf-8-sig")
