"""A game folder as it was last read, with its tables ready to be changed."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from builder.editor.proposals.notes import Notes
from builder.editor.tables.settings import SettingsFile
from builder.editor.tables.table import Cells, Table
from builder.editor.tables.writer import TableWriter
from builder.editor.tables.xlsx import WorkbookFile
from wargame.errors import InputError
from wargame.folder import cells
from wargame.folder.attachments import Attachments
from wargame.folder.examine import in_order
from wargame.folder.load import read
from wargame.folder.lookup import Names
from wargame.folder.review import design
from wargame.folder.settings import Converter
from wargame.folder.stack import Stack
from wargame.folder.tables.columns import TABLES, Columns
from wargame.folder.tables.headings import Headings
from wargame.folder.tables.records import Record

PRIVATE = ".hexwright-edit"


@dataclass
class _Seen:
    key: Callable[[Record], Hashable]
    columns: Columns
    written: list[tuple[Hashable, Record, Cells]] = field(default_factory=list)
    """Every folder's rows, each with its cells before they were laid over another's."""
    merged: list[tuple[Any, Record]] = field(default_factory=list)


class _KnownAttachments(Attachments):
    """Looking for thousands of pictures is half the work of reading a large game."""

    def __init__(self, folders: Sequence[Path], found: dict[str, str]) -> None:
        super().__init__(folders)
        self._found = found

    def __call__(self, text: str) -> str:
        if text not in self._found:
            self._found[text] = super().__call__(text)
        return self._found[text]


class _RecordingStack(Stack):
    """Keeps the rows and keys that the game's own reader sees, so that the editor cannot read them otherwise."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.seen: dict[str, _Seen] = {}

    def table(
        self, name: str, key: Callable[[Record], Hashable], more: Iterable[str] = (), *, repeats: bool = False
    ) -> list[tuple[Any, Record]]:
        more = tuple(more)
        seen = self.seen[name] = _Seen(key, Columns(TABLES[name].required, (*TABLES[name].optional, *more)))

        def recorded(record: Record) -> Hashable:
            if found := key(record):
                seen.written.append((found, record, dict(record.cells)))
            return found

        seen.merged = super().table(name, recorded, more, repeats=repeats)
        return seen.merged


class Reading:
    def __init__(self, folder: Path, attached: dict[str, str]) -> None:
        """`attached` gathers the pictures that were found, for the next reading of the same files."""
        self.stack = _RecordingStack(folder)
        self.stack.attachments = _KnownAttachments(
            [layer.folder for layer in self.stack.layers[::-1]], attached
        )
        self.layer = self.stack.layers[-1]
        converter = Converter(self.stack.complain)
        self.game = read(self.stack, converter)
        design.review(self.stack, self.game, converter.references)
        self.faults = in_order(self.stack.faults)
        self.places = Names("place", self.game.world.places)
        self.terrain = Names("terrain", self.game.world.terrain)
        self.regions = Names("region", self.game.world.regions)
        self.notes = Notes(folder / PRIVATE / "proposals.json")
        self._tables: dict[str, Table] = {}
        self._books: dict[Path, WorkbookFile] = {}

    def table(self, name: str) -> Table:
        if name not in self._tables:
            seen = self.stack.seen[name]
            files = tuple(str(holder.path) for holder in self.layer.used if holder.name == name)
            own = [
                (key, record.source.row - 1, written)
                for key, record, written in seen.written
                if record.source.file.startswith(files)
            ]
            inherited = (
                self._base.seen[name].merged if self._base and name not in self.layer.listed("remove") else ()
            )
            stand_in = name in self.layer.listed("reconstructed")
            self._tables[name] = Table(name, seen.key, inherited, own, stand_in, partial(self._writer, name))
        return self._tables[name]

    @cached_property
    def settings(self) -> SettingsFile:
        return SettingsFile(self.layer.document.path)

    def columns(self, name: str) -> tuple[str, ...]:
        return self.stack.seen[name].columns.optional

    def changes(self) -> dict[Path, bytes | None]:
        """The files that have been changed since this was last asked."""
        files: dict[Path, bytes | None] = {}
        for table in self._tables.values():
            if table.changed:
                files[table.writer.file.path], table.changed = table.writer.file.content(), False
        if "settings" in vars(self):
            files |= self.settings.changes()
        return files | self.notes.changes()

    def _writer(self, name: str) -> TableWriter:
        if name in self.stack.unreadable:
            raise InputError(
                f"The {name} table cannot be read, so it cannot be changed. See the list of problems."
            )
        return TableWriter(self.layer, Headings(name, self.stack.seen[name].columns), self._books)

    @cached_property
    def _base(self) -> _RecordingStack | None:
        if len(self.stack.layers) == 1:
            return None
        base = _RecordingStack(self.stack.layers[-2].folder)
        read(base, Converter(base.complain))
        return base


def spelt(names: Names, text: str) -> list[str]:
    """The words of a cell, each by its proper id. One that is unknown stays as it is."""
    return [names.find(word) or word for word in cells.words(text)]
