"""One folder: its settings, and which file or sheet holds each table."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wargame.errors import InputError
from wargame.files import typed
from wargame.folder.document import Document
from wargame.folder.faults import Fault
from wargame.folder.locate import SETTINGS
from wargame.folder.tables.columns import TABLES, squeezed
from wargame.folder.tables.sheets import TEXT, WORKBOOKS, Score, Sheet, read_delimited

if TYPE_CHECKING:
    from wargame.folder.tables.workbook import Workbook


class Holder(NamedTuple):
    """A file or a sheet that may hold a table."""

    name: str
    path: Path
    book: "Workbook | None" = None
    sheet: str = ""

    @property
    def title(self) -> str:
        return self.sheet or self.path.stem

    def __str__(self) -> str:
        return self.book.label(self.sheet) if self.book else str(self.path)


class Layer:
    def __init__(self, folder: Path, faults: list[Fault]) -> None:
        self.folder, self.faults = folder, faults
        self.document = Document(folder / SETTINGS)
        self.used: set[Holder] = set()
        self.sound = True
        """False if a workbook, which might hold any table, cannot be opened."""

    def listed(self, setting: str) -> list[str]:
        given = self.document.settings.get(setting, [])
        return [str(item) for item in (given if isinstance(given, list) else [given])]

    def table(self, name: str, score: Score) -> Sheet | None:
        return self._only([holder for holder in self.holders if holder.name == name], score)

    def chart(self, id_: str, score: Score) -> Sheet | None:
        """`charts/<id>.csv`, or a sheet called `<id>` or `chart <id>`."""
        names = {f"chart{squeezed(id_)}", f"charts{squeezed(id_)}", squeezed(id_)} - set(TABLES)
        return self._only([holder for holder in self.holders if holder.name in names], score)

    def unread(self) -> list[Holder]:
        return [holder for holder in self.holders if holder not in self.used]

    def _only(self, found: list[Holder], score: Score) -> Sheet | None:
        self.used.update(found)
        if len(found) > 1:
            raise InputError(f"{found[0]}: the same table is also in {found[1]}. Keep one of the two.")
        if not found:
            return None
        _, path, book, sheet = found[0]
        if book:
            return book.sheet(sheet)
        return read_sheet(path, str(self.document.settings.get("encoding", "")), score)

    @cached_property
    def holders(self) -> list[Holder]:
        found = []
        for path in _files(self.folder):
            if path.name.lower() == "charts" and path.is_dir():
                found += [Holder(f"chart{_named(file)}", file) for file in _files(path) if _is_table(file)]
            elif _is_table(path) and (path.suffix.lower() in TEXT or _named(path) in TABLES):
                found.append(Holder(_named(path), path))
            elif _is_table(path):
                found += self._sheets(path)
        return found

    def _sheets(self, path: Path) -> list[Holder]:
        from wargame.folder.tables.workbook import Workbook

        try:
            book = Workbook(path)
        except InputError as error:
            self.faults.append(Fault.of(error))
            self.sound = False
            return []
        return [Holder(squeezed(name), path, book, name) for name in book.names if not name.startswith("#")]


def read_sheet(path: Path, encoding: str, score: Score) -> Sheet:
    """The one table in a file. Of a workbook's sheets, the one named like the file, or else the likeliest."""
    if path.suffix.lower() not in WORKBOOKS:
        return read_delimited(path, encoding, score)
    from wargame.folder.tables.workbook import Workbook

    book = Workbook(path)
    names = [name for name in book.names if squeezed(name) == _named(path)] or book.names
    sheets = sorted(map(book.sheet, names), key=lambda sheet: score(sheet.rows), reverse=True)
    if not sheets:
        raise InputError(f"{path}: the workbook has no sheets.")
    if sheets[1:] and score(sheets[0].rows) == score(sheets[1].rows) and score(sheets[0].rows)[0]:
        raise InputError(f'{path}: more than one sheet could be the table. Name the right one "{path.stem}".')
    return sheets[0]


def _files(folder: Path) -> list[Path]:
    """All but hidden files, those set aside with #, and a spreadsheet's lock on an open file."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~", "#")))


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in TEXT + WORKBOOKS and path.is_file()


def _named(path: Path) -> str:
    """Google Sheets saves a sheet as `My game - counters.csv`."""
    return squeezed(typed(path.stem).rpartition(" - ")[2])
