"""The files and sheets of a folder that hold a table, or look meant to."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from wargame.errors import InputError
from wargame.files import typed
from wargame.folder.locate import SETTINGS
from wargame.folder.tables.columns import TABLES, squeezed
from wargame.folder.tables.sheets import TEXT, WORKBOOKS

if TYPE_CHECKING:
    from wargame.folder.tables.workbook import Workbook

PLAIN_TEXT = (".txt", ".tab", "")
OTHER_SPREADSHEETS = (
    *(".numbers", ".gsheet", ".gnumeric", ".fods", ".ots", ".sxc", ".et", ".xlr"),
    *(".xlsb", ".xlt", ".xltx", ".xltm", ".dbf", ".dif", ".slk", ".prn"),
)
DOCUMENTS = (".rtf", ".doc", ".docx", ".odt", ".pages", ".htm", ".html", ".xml", ".json", ".md", ".zip")

Form = Literal["table", "spare", "spreadsheet", "document", "astray"]
"""A table is read. A spare may be a copy or notes: it is read if it has the headings and nothing else holds
its table. The others cannot be read: another program's spreadsheet, a document, or a table in a subfolder."""


class Holder(NamedTuple):
    """A file or a sheet that may hold a table."""

    name: str
    path: Path
    book: "Workbook | None" = None
    sheet: str = ""
    form: Form = "table"

    @property
    def title(self) -> str:
        return self.sheet or self.path.stem

    def __str__(self) -> str:
        return self.book.label(self.sheet) if self.book else str(self.path)

    def why_unread(self) -> str:
        if self.form == "astray":
            return f"A table in another folder is not read. Move it beside {SETTINGS}."
        if self.form == "table" and self.name == "cards":
            return f"Cards are read only if {SETTINGS} has a deck for them, such as [decks.events]."
        if self.form == "spare" and self.name in TABLES:
            return f"This lacks the headings of the {self.name} table, so it is not read."
        if self.form in ("spreadsheet", "document"):
            suffix = self.path.suffix.lower()
            return f"A {suffix} file is not read. Export it as .xlsx or .csv, or begin its name with #."
        return "This is not one of the game's tables or [charts], so it is not read."


def files_in(folder: Path) -> Iterator[Holder]:
    """Each file, whole. A workbook that is not named for a table has its sheets to be listed yet."""
    for path in _listed(folder):
        if path.name.lower() == "charts" and path.is_dir():
            found = filter(None, map(_holder, _listed(path)))
            yield from (holder._replace(name=f"chart{holder.name}") for holder in found)
        elif holder := _holder(path):
            yield holder
        elif path.is_dir() and not (path / SETTINGS).exists():
            inside = filter(None, map(_holder, _listed(path, or_nothing=True)))
            yield from (holder._replace(form="astray") for holder in inside if holder.form == "table")


def table_name(path: Path) -> str:
    """Google Sheets saves a sheet as `My game - counters.csv`."""
    return squeezed(typed(path.stem).rpartition(" - ")[2])


def _holder(path: Path) -> Holder | None:
    suffix = path.suffix.lower()
    # Editors add a suffix of their own, and Numbers adds the name of the table on the sheet.
    stem = re.sub(r"(?i)(\.(csv|tsv|txt|xlsx|ods))+$|-Table 1$", "", path.stem)
    name = table_name(path.with_name(f"{stem}.csv"))
    if suffix in OTHER_SPREADSHEETS:
        return Holder(name, path, form="spreadsheet")
    if not path.is_file():
        return None
    if suffix in TEXT + WORKBOOKS and (stem == path.stem or (suffix in WORKBOOKS and name not in TABLES)):
        return Holder(table_name(path), path)
    if suffix in TEXT + WORKBOOKS + PLAIN_TEXT:
        return Holder(name, path, form="spare")
    if suffix in DOCUMENTS:
        return Holder(name, path, form="document" if stem == path.stem else "spreadsheet")
    return None


def _listed(folder: Path, or_nothing: bool = False) -> list[Path]:
    """All but hidden files, those set aside with #, and a spreadsheet's lock on an open file."""
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~", "#")))
    except OSError as error:
        if or_nothing:
            return []
        raise InputError(f"{folder}: {error.strerror}.") from None
