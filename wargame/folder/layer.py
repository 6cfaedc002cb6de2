"""One folder: its settings, and which file or sheet holds each table."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from wargame.errors import InputError
from wargame.files import find
from wargame.folder.document import Document
from wargame.folder.faults import Fault
from wargame.folder.holders import PLAIN_TEXT, Holder, files_in, table_name
from wargame.folder.locate import SETTINGS
from wargame.folder.tables.columns import TABLES, squeezed
from wargame.folder.tables.headings import Headings
from wargame.folder.tables.sheets import WORKBOOKS, Score, Sheet, read_delimited, regularity
from wargame.values import Source


class Layer:
    def __init__(self, folder: Path, faults: list[Fault]) -> None:
        self.folder, self.faults = folder, faults
        self.document = Document(find(folder, SETTINGS))
        self.used: set[Holder] = set()
        self._missing: set[str] = set()
        self.sound = True
        """False if a workbook, which might hold any table, cannot be opened."""

    def listed(self, setting: str) -> list[str]:
        given = self.document.settings.get(setting, [])
        return [str(item) for item in (given if isinstance(given, list) else [given])]

    def table(self, name: str, score: Score) -> Sheet | None:
        return self._only({name}, score)

    def chart(self, id_: str, score: Score) -> Sheet | None:
        """`charts/<id>.csv`, or a sheet called `<id>` or `chart <id>`."""
        taken = set(TABLES) - (set() if "decks" in self.document.settings else {"cards"})
        names = {f"chart{squeezed(id_)}", f"charts{squeezed(id_)}", squeezed(id_)} - taken
        return self._only(names, score)

    def unread(self) -> Iterator[Fault]:
        """A warning for each file or sheet that looks meant as a table, and was not read."""
        for holder in self.holders:
            if holder not in self.used and self._looks_meant(holder):
                twin = next((other for other in self.used if other.name == holder.name), None)
                message = f"This is not read: the table is in {twin}." if twin else holder.why_unread()
                yield Fault(Source(str(holder)), "", message, "warning")

    def _looks_meant(self, holder: Holder) -> bool:
        if holder.form in ("table", "spreadsheet"):
            return True
        return holder.name in self._missing or (holder.form == "spare" and self._is_table(holder))

    def _only(self, names: set[str], score: Score) -> Sheet | None:
        named = [holder for holder in self.holders if holder.name in names]
        found = [holder for holder in named if holder.form == "table"]
        found = found or [holder for holder in named if holder.form == "spare" and self._is_table(holder)]
        found = found or [holder for holder in named if holder.form == "spreadsheet"][:1]
        self.used.update(found)
        if len(found) > 1:
            raise InputError(f"{found[0]}: the same table is also in {found[1]}. Keep one of the two.")
        if not found:
            self._missing |= names
            return None
        holder = found[0]
        if holder.form == "spreadsheet":
            raise InputError(f"{holder}: {holder.why_unread()}")
        return (
            holder.book.sheet(holder.sheet) if holder.book else read_sheet(holder.path, self.encoding, score)
        )

    def _is_table(self, spare: Holder) -> bool:
        """As against notes: it has a table's headings, or rows of three cells or more that are all as long."""
        if spare.path.suffix.lower() not in PLAIN_TEXT or spare.path.suffixes[-2:-1] in ([".csv"], [".tsv"]):
            return True
        with suppress(InputError):
            # The headings are ASCII, so any code page serves to tell.
            rows = [row for row in read_delimited(spare.path, "latin-1", regularity).rows if any(row)]
            times, width = regularity(rows)
            fits = (Headings(name, columns).score(rows) for name, columns in TABLES.items())
            in_charts = spare.path.parent != self.folder
            return max(fits) > (True, 1) or (width > 2 - in_charts and times >= max(2, len(rows) * 3 / 4))
        return spare.name in TABLES and spare.path.suffix != ""

    @property
    def encoding(self) -> str:
        return str(self.document.settings.get("encoding", ""))

    @cached_property
    def holders(self) -> list[Holder]:
        found = []
        for holder in files_in(self.folder):
            is_book = holder.form == "table" and holder.path.suffix.lower() in WORKBOOKS
            of_several = is_book and holder.path.parent == self.folder and holder.name not in TABLES
            found += self._sheets(holder.path) if of_several else [holder]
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
    names = [name for name in book.names if squeezed(name) == table_name(path)] or book.names
    sheets = sorted(map(book.sheet, names), key=lambda sheet: score(sheet.rows), reverse=True)
    if not sheets:
        raise InputError(f"{path}: the workbook has no sheets.")
    if sheets[1:] and score(sheets[0].rows) == score(sheets[1].rows) and score(sheets[0].rows)[0]:
        raise InputError(f'{path}: more than one sheet could be the table. Name the right one "{path.stem}".')
    return sheets[0]
