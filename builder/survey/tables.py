"""The map tables in a game folder, and the record of what the last survey wrote in them."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from builder.survey.merge import Row
from wargame.errors import InputError
from wargame.folder import cells
from wargame.folder.layer import Layer
from wargame.folder.lookup import Names
from wargame.folder.tables.damage import tidied
from wargame.folder.tables.tablefile import read_table, table_bytes

LOCK = "survey.lock"
COLUMNS = {
    "hexes": ("hex", "terrain", "name", "regions"),
    "hexsides": ("hex", "neighbour", "terrain"),
    "routes": ("route", "name", "hexes"),
    "labels": ("text", "style", "hex", "angle"),
    "areas": ("id", "name", "kind", "board", "terrain", "regions", "neighbours", "at", "outline"),
}
Tables = dict[str, list[Row]]


@dataclass
class Table:
    name: str
    path: Path
    headings: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    has_comments: bool = False
    """Whether the file has lines that are not written back: comments, or a title."""

    def spelt(self, rows: list[Row]) -> bytes:
        """The file for some rows, with the designer's columns in the designer's order."""
        used = {column for row in rows for column in row}
        more = [column for column in COLUMNS[self.name] if column in used or not self.headings]
        headings = list(dict.fromkeys([*self.headings, *more]))
        shown = [heading.partition("\n")[0] for heading in headings]
        return table_bytes(shown, ([row.get(heading, "") for heading in headings] for row in rows))


def tidy(row: Row) -> Row:
    """A row as it reads back from a file."""
    return {column: tidied(cell) for column, cell in row.items() if tidied(cell)}


def read_map_table(folder: Path, name: str, hexes: Collection[str]) -> Table:
    """Whatever a spreadsheet has done to the file, it reads as it was meant."""
    layer = Layer(folder, [])
    holders = [holder for holder in layer.holders if holder.name == name]
    if not holders:
        return Table(name, folder / f"{name}.csv")
    path = holders[0].path
    if len(holders) > 1:
        raise InputError(f"{holders[0]}: the same table is also in {holders[1]}. Keep one of the two.")
    if path.suffix.lower() != ".csv" or path.stem.lower() != name:
        raise InputError(
            f"{holders[0]}: a survey can rewrite this table only as {name}.csv. Save it so instead."
        )
    headings, rows = read_table(path, str(layer.document.settings.get("encoding", "")))
    # Columns with no heading, or with the same one, are told apart so that no cell is lost.
    headings = [f"{one}\n{index}" if one in headings[:index] else one for index, one in enumerate(headings)]
    names = Names("hex", hexes)
    table = Table(name, path, headings, [tidy(dict(zip(headings, row, strict=True))) for row in rows])
    lines = sum(bool(line.strip(b' \t\0,;"')) for line in path.read_bytes().splitlines())
    table.has_comments = lines > len(rows) + 1
    for row in table.rows:
        for column in row.keys() & {"hex", "neighbour"}:
            row[column] = names.find(row[column]) or row[column]
        if name == "routes" and "hexes" in row:
            row["hexes"] = " ".join(names.find(word) or word for word in cells.words(row["hexes"]))
    return table


def read_lock(folder: Path) -> dict[str, Tables]:
    """By board."""
    path = folder / LOCK
    if not path.is_file():
        return {}
    try:
        document = json.loads(path.read_bytes())
        if document["format"] != 1:
            raise InputError(f"{path}: a newer Hexwright wrote this. Install one.")
        return {
            board: {
                name: [tidy(dict(zip(COLUMNS[name], row, strict=True))) for row in rows]
                for name, rows in tables.items()
            }
            for board, tables in document["boards"].items()
        }
    except (AttributeError, LookupError, TypeError, ValueError):
        raise InputError(
            f"{path}: the file is damaged, so corrections cannot be told from the last survey. "
            "Restore it, or pass --replace to start afresh."
        ) from None


def lock_bytes(boards: dict[str, Tables]) -> bytes:
    """JSON with a row to a line, so that its changes read well in version control."""

    def listed(name: str, rows: list[Row]) -> str:
        lines = (
            json.dumps([row.get(column, "") for column in COLUMNS[name]], ensure_ascii=False) for row in rows
        )
        return f'"{name}": [\n' + ",\n".join(lines) + "\n]"

    parts = (
        f"{json.dumps(board)}: {{\n" + ",\n".join(listed(*table) for table in tables.items()) + "\n}"
        for board, tables in boards.items()
    )
    note = "What the last survey found. Keep this file: it tells your corrections from the survey's own rows."
    return (f'{{"format": 1, "note": "{note}", "boards": {{\n' + ",\n".join(parts) + "\n}}\n").encode()
