"""A table as the game reads it. Changing a row that the folder inherits writes a correction to it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from builder.editor.tables.writer import TableWriter
from wargame.errors import InputError
from wargame.folder import cells as cell_readers
from wargame.folder.tables.records import CLEARED, Record
from wargame.values import Source

Cells = Mapping[str, str]

_KEY_COLUMNS = {
    "hexes": ("hex",),
    "hexsides": ("hex", "neighbour"),
    "routes": ("route", "hexes"),
    "setup": ("counter", "scenario"),
}
_FLAGS = ("reconstructed", "remove")


@dataclass(eq=False)
class Row:
    key: Hashable
    inherited: Record | None = None
    line: int | None = None
    """Its index in the folder's own file, if it is there."""
    own: dict[str, str] = field(default_factory=dict)
    reconstructed: bool = False

    def __getitem__(self, column: str) -> str:
        text = self.own.get(column) or (self.inherited[column] if self.inherited else "")
        return "" if text == CLEARED else text

    @property
    def cells(self) -> dict[str, str]:
        columns = (*(self.inherited.cells if self.inherited else ()), *self.own)
        return {column: self[column] for column in columns if column not in _FLAGS}

    @property
    def removed(self) -> bool:
        return _flag(self.own.get("remove", ""), False)


class Table:
    def __init__(
        self,
        name: str,
        key: Callable[[Record], Hashable],
        inherited: Iterable[tuple[Hashable, Record]],
        own: Iterable[tuple[Hashable, int, Cells]],
        stand_in: bool,
        open_writer: Callable[[], TableWriter],
    ) -> None:
        """`key` is the game reader's. `stand_in` says whether game.toml marks the whole table reconstructed."""
        self.name, self._key, self._stand_in, self._open_writer = name, key, stand_in, open_writer
        self._key_columns = _KEY_COLUMNS.get(name, ("id",))
        self.changed = False
        self._rows: dict[Hashable, list[Row]] = {}
        for found, record in inherited:
            self._rows.setdefault(found, []).append(Row(found, record, reconstructed=record.reconstructed))
        for found, line, cells in own:
            same = self._rows.setdefault(found, [])
            row = next((row for row in same if row.line is None), None)
            if row is None:
                same.append(row := Row(found))
            row.line, row.own = line, dict(cells)
            row.reconstructed = _flag(cells.get("reconstructed", ""), stand_in)

    @cached_property
    def writer(self) -> TableWriter:
        return self._open_writer()

    def __iter__(self) -> Iterator[Row]:
        """Safe against changes on the way."""
        return iter([row for same in self._rows.values() for row in same if not row.removed])

    def find(self, **cells: str) -> list[Row]:
        return [row for row in self._rows.get(self._key_of(cells), ()) if not row.removed]

    def add(self, cells: Cells, reconstructed: bool = False) -> Row:
        key = self._key_of(cells)
        same = self._rows.setdefault(key, [])
        if row := next((row for row in same if row.removed), None):
            self._write(row, "remove", "")
            cells = dict.fromkeys(row.cells, "") | dict(cells)
        else:
            same.append(row := Row(key))
        self._change(row, cells, reconstructed)
        return row

    def append(self, cells: Cells, reconstructed: bool) -> None:
        """A row that names something too new for this reading to know, and so has no key yet."""
        row = Row(None, line=self.writer.file.append())
        for column, text in cells.items():
            self._write(row, column, text)
        self._mark(row, reconstructed)

    def update(self, row: Row, cells: Cells, reconstructed: bool | None = None) -> None:
        """A row stays as reconstructed as it was, unless told."""
        reconstructed = row.reconstructed if reconstructed is None else reconstructed
        cells = {column: text for column, text in cells.items() if row[column] != text}
        if not cells and reconstructed == row.reconstructed:
            return
        whole = row.cells | cells
        key = row.key if cells.keys().isdisjoint(self._key_columns) else self._key_of(whole)
        if key != row.key:
            if row.inherited or any(other.inherited for other in self._rows.get(key, ())):
                self.remove(row)
                self.add(whole, reconstructed)
                return
            self._rows[row.key].remove(row)
            self._rows.setdefault(key, []).append(row)
            row.key = key
        self._change(row, cells, reconstructed)

    def remove(self, row: Row) -> None:
        if row.inherited:
            self._make_own(row)
            self._write(row, "remove", "yes")
        else:
            self._delete_line(row)
            self._rows[row.key].remove(row)

    def _key_of(self, cells: Cells) -> Hashable:
        record = Record({column: text for column, text in cells.items() if text}, Source(), [])
        if key := self._key(record):
            return key
        raise InputError(
            record.faults[0].message if record.faults else f"The {self.name} table has no such row."
        )

    def _change(self, row: Row, cells: Cells, reconstructed: bool) -> None:
        self._make_own(row)
        for column, text in cells.items():
            old = row.inherited[column] if row.inherited else ""
            if text == old and column not in self._key_columns:
                self._write(row, column, "")
            else:
                self._write(row, column, text or (CLEARED if old else ""))
        self._mark(row, reconstructed)
        self._drop_idle_corrections(row.key)

    def _mark(self, row: Row, reconstructed: bool) -> None:
        row.reconstructed = reconstructed
        if _flag(row.own.get("reconstructed", ""), self._stand_in) != reconstructed:
            text = "yes" if reconstructed else "no"
            self._write(row, "reconstructed", "" if reconstructed == self._stand_in else text)

    def _make_own(self, row: Row) -> None:
        """The nth row with a key corrects the nth inherited, so those before it need rows too."""
        same = self._rows[row.key]
        for other in same[: same.index(row) + 1]:
            if other.line is None:
                other.line = self.writer.file.append()
                if other.inherited:
                    for column in self._key_columns:
                        self._write(other, column, other.inherited[column])
                    self._mark(other, other.reconstructed)

    def _drop_idle_corrections(self, key: Hashable) -> None:
        for row in reversed(self._rows[key]):
            if row.line is None:
                continue
            same = row.inherited and all(row[column] == row.inherited[column] for column in self._key_columns)
            if not (same and row.inherited and row.reconstructed == row.inherited.reconstructed):
                return
            if not self.writer.has_only(row.line, (*self._key_columns, "reconstructed")):
                return
            self._delete_line(row)

    def _delete_line(self, row: Row) -> None:
        assert row.line is not None
        self.writer.file.delete(row.line)
        row.line, row.own, self.changed = None, {}, True

    def _write(self, row: Row, column: str, text: str) -> None:
        assert row.line is not None
        if row.own.get(column, "") != text:
            self.writer.set(row.line, column, text)
            row.own[column], self.changed = text, True


def _flag(text: str, blank: bool) -> bool:
    with suppress(ValueError):
        return cell_readers.flag(text) if text else blank
    return blank
