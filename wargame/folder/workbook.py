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
from wargame.folder.damage import tidied
from wargame.folder.sheets import Rows, Sheet
from wargame.text import read_bytes

LARGEST_UNPACKED = 300_000_000
MOST_CELLS = 5_000_000


class Workbook:
    def __init__(self, path: Path) -> None:
        self.path, self._data = path, read_bytes(path)
        self._sheets: dict[str, Sheet] = {}
        with self._reading():
            if self._data.startswith(b"PK"):
                with zipfile.ZipFile(io.BytesIO(self._data)) as archive:
                    if sum(entry.file_size for entry in archive.infolist()) > LARGEST_UNPACKED:
                        raise InputError(f"{path}: the workbook is too large to be a game's tables.")
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(self._data))
        self.names: list[str] = self._book.sheet_names

    def label(self, name: str) -> str:
        return f"{self.path} [{name}]"

    def sheet(self, name: str) -> Sheet:
        if name not in self._sheets:
            with self._reading():
                self._sheets[name] = Sheet(self.label(name), self._rows(name))
        return self._sheets[name]

    def _rows(self, name: str) -> Rows:
        xml = self._excel_sheet(name)
        last_row = re.findall(rb'<(?:\w+:)?row [^>]*?\br="(\d+)"[^>]*>(?=\s*<(?:\w+:)?c [^>]*[^/]>)', xml)[
            -1:
        ]
        self._limit(name, int(last_row[0]) if last_row else 0, 1)
        sheet = self._book.get_sheet_by_name(name)
        if sheet.end:
            self._limit(name, sheet.end[0] + 1, sheet.end[1] + 1)
        rows = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
        for row, column, shown in _errors(xml):
            if row < len(rows) and column < len(rows[row]):
                rows[row][column] = shown
        return rows

    def _limit(self, name: str, rows: int, columns: int) -> None:
        if rows > limits.ROWS or rows * columns > MOST_CELLS:
            raise InputError(
                f"{self.label(name)}: the sheet runs on too far. Delete stray cells outside the table."
            )

    def _excel_sheet(self, name: str) -> bytes:
        """A sheet's own XML, if this is an xlsx file."""
        if not self._data.startswith(b"PK"):
            return b""
        with zipfile.ZipFile(io.BytesIO(self._data)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                return b""
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            targets = {link.get("Id"): link.get("Target", "") for link in links}
            for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
                if sheet.get("name") == name:
                    target = next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
                    return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        return b""

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # Zip, XML and spreadsheet readers each have errors of their own.
            cause = f" ({error})" if isinstance(error, CalamineError) else ""
            raise InputError(
                f"{self.path}: this cannot be read as a workbook{cause}. "
                "It may be damaged, locked with a password, or a text file under another name."
            ) from None


def _errors(xml: bytes) -> Iterator[tuple[int, int, str]]:
    """Cells that show an error such as #REF!, which calamine would pass off as empty."""
    if b't="e"' not in xml:
        return
    for cell in ElementTree.fromstring(xml).iterfind(".//{*}c[@t='e']"):
        if found := re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", "")):
            column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(found[1])))
            yield int(found[2]) - 1, column - 1, cell.findtext("{*}v") or "#N/A"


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
