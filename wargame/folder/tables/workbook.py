"""Excel and OpenDocument workbooks as rows of text."""

import datetime
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook

from wargame import limits
from wargame.errors import InputError
from wargame.folder.tables.damage import tidied
from wargame.folder.tables.sheets import Rows, Sheet, sheet_of
from wargame.text import read_bytes

LARGEST_UNPACKED = 300_000_000
MOST_CELLS = 5_000_000

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_LOCKED = "the workbook has a password. Save it without one."
# Calamine reads the old format, but gives a cell that shows an error as empty, and there we cannot look again.
_OLD = (
    "old .xls workbooks are not read, since a broken formula in one would pass for an empty cell. "
    "Open it, choose Save As and the type .xlsx, and take the old file out of the folder."
)
_OR_SET_ASIDE = "If it holds none of the game's tables, begin its name with #."
_RUNS_ON = "runs on too far. Delete stray cells outside the table."


class Workbook:
    def __init__(self, path: Path) -> None:
        self.path, self._data = path, read_bytes(path)
        self._sheets: dict[str, Sheet] = {}
        if self._data.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{path}: {_LOCKED if _ENCRYPTED in self._data else _OLD} {_OR_SET_ASIDE}")
        with self._reading():
            self._archive = zipfile.ZipFile(io.BytesIO(self._data))
            if sum(entry.file_size for entry in self._archive.infolist()) > LARGEST_UNPACKED:
                raise InputError(f"{path}: the workbook is too large to be a game's tables.")
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(self._data))
        self.names: list[str] = self._book.sheet_names

    def label(self, name: str) -> str:
        return f"{self.path} [{name}]"

    def sheet(self, name: str) -> Sheet:
        if name not in self._sheets:
            with self._reading():
                self._sheets[name] = sheet_of(self.label(name), self._rows(name))
        return self._sheets[name]

    def _rows(self, name: str) -> Rows:
        sheet = self._book.get_sheet_by_name(name)
        if sheet.end and (sheet.end[0] >= limits.ROWS or sheet.end[0] * sheet.end[1] > MOST_CELLS):
            raise InputError(f"{self.label(name)}: the sheet {_RUNS_ON}")
        rows = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
        # Calamine passes off a cell that shows an error, such as #REF!, as empty.
        errors = _ods_errors if "content.xml" in self._archive.namelist() else _xlsx_errors
        for row, column, shown in errors(self._archive, name):
            if row < len(rows) and column < len(rows[row]):
                rows[row][column] = shown
        return rows

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # Zip, XML and spreadsheet readers each have errors of their own.
            if "limit exceeded" in str(error):
                raise InputError(f"{self.path}: a sheet {_RUNS_ON}") from None
            cause = f" ({error})" if isinstance(error, CalamineError) else ""
            raise InputError(
                f"{self.path}: this cannot be read as a workbook{cause}. "
                "It may be damaged, or a text file under another name."
            ) from None


def _xlsx_errors(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[int, int, str]]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    target = targets[_attribute(next(sheet for sheet in sheets if sheet.get("name") == name), "id")]
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    for cell in ElementTree.fromstring(xml).iterfind(".//{*}c[@t='e']") if b't="e"' in xml else ():
        if found := re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", "")):
            column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(found[1])))
            yield int(found[2]) - 1, column - 1, cell.findtext("{*}v") or "#N/A"


def _ods_errors(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[int, int, str]]:
    xml = archive.read("content.xml")
    if b'value-type="error"' not in xml:
        return
    tables = ElementTree.fromstring(xml).iterfind(".//{*}table")
    down = 0
    for row in next(table for table in tables if _attribute(table, "name") == name).iterfind(
        ".//{*}table-row"
    ):
        across = 0
        for cell in row:
            if any(key.endswith("}value-type") and value == "error" for key, value in cell.items()):
                yield down, across, cell.findtext("{*}p") or "#N/A"
            across += int(_attribute(cell, "number-columns-repeated") or 1)
        down += int(_attribute(row, "number-rows-repeated") or 1)


def _attribute(element: ElementTree.Element, name: str) -> str:
    """In whatever namespace."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return tidied(unicodedata.normalize("NFC", cell))
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.date):
        return f"{cell.year}-{cell.month:02}-{cell.day:02}"
    if isinstance(cell, datetime.time):
        return f"{cell.hour:02}:{cell.minute:02}:00"
    if isinstance(cell, datetime.timedelta):
        hours, minutes = divmod(round(cell.total_seconds() / 60), 60)
        return f"{hours:02}:{minutes:02}:00"
    return str(cell)
