"""The file that holds one of the folder's own tables, written by column name."""

from collections.abc import Collection
from pathlib import Path

from builder.editor.tables.delimited import DelimitedFile
from builder.editor.tables.xlsx import WorkbookFile, WorkbookSheet
from wargame.folder.layer import Layer
from wargame.folder.tables.headings import Headings
from wargame.folder.tables.sheets import WORKBOOKS
from wargame.folder.tables.tablefile import table_bytes


class TableWriter:
    def __init__(self, layer: Layer, headings: Headings, books: dict[Path, WorkbookFile]) -> None:
        """`books` are the open workbooks, since one may hold several tables."""
        self.file: DelimitedFile | WorkbookSheet
        sheet = layer.table(headings.table, headings.score)
        if sheet is None:
            self._top, self._columns = 0, [*headings.columns.required]
            path = layer.folder / f"{headings.table}.csv"
            self.file = DelimitedFile(path, table_bytes(self._columns, ()), "", 0, len(self._columns))
            return
        path = next(holder.path for holder in layer.used if holder.name == headings.table)
        self._top = headings.find(sheet)
        self._columns = headings.names(sheet.rows[self._top])
        if path.suffix.lower() in WORKBOOKS:
            books[path] = books.get(path) or WorkbookFile(path)
            self.file = books[path].sheet(sheet.file.removeprefix(f"{path} [")[:-1])
        else:
            self.file = DelimitedFile(path, path.read_bytes(), layer.encoding, self._top, len(self._columns))

    def set(self, row: int, column: str, text: str) -> None:
        if column not in self._columns:
            if not text:
                return
            self._columns.append(column)
            self.file.set(self._top, len(self._columns) - 1, "", column)
        self.file.set(row, self._columns.index(column), column, text)

    def has_only(self, row: int, columns: Collection[str]) -> bool:
        """Whether the rest of a row is empty, the designer's own columns included."""
        return all(
            index < len(self._columns) and self._columns[index] in columns for index in self.file.filled(row)
        )
