"""One folder: its settings and its tables. A game is a folder laid over those that it extends."""

from pathlib import Path

from wargame.folder.columns import EVERY_TABLE, Columns, squeezed
from wargame.folder.document import Document
from wargame.folder.faults import Fault
from wargame.folder.locate import SETTINGS
from wargame.folder.records import Record
from wargame.folder.sheets import Rows, read_csv
from wargame.values import Source


class Layer:
    def __init__(self, folder: Path, faults: list[Fault]) -> None:
        self.folder, self.faults = folder, faults
        self.document = Document(folder / SETTINGS)

    def chart(self, id_: str) -> tuple[str, Rows] | None:
        path = self.folder / "charts" / f"{id_}.csv"
        return (str(path), read_csv(path, "", len)) if path.is_file() else None

    def records(self, table: str, columns: Columns) -> list[Record]:
        path = self.folder / f"{table}.csv"
        if not path.is_file():
            return []
        head, *rows = read_csv(path, "", len)
        known = {squeezed(name): name for name in (*columns.required, *columns.optional, *EVERY_TABLE)}
        names = [known.get(squeezed(name), name) for name in head]
        file = str(path)
        return [
            Record({name: cell for name, cell in zip(names, row) if cell}, Source(file, number), self.faults)
            for number, row in enumerate(rows, 2)
            if any(row)
        ]
