"""Excel and OpenDocument workbooks as rows of text."""

import datetime
import io
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from wargame import limits
from wargame.errors import InputError
from wargame.folder.tables import merges
from wargame.folder.tables.damage import tidied
from wargame.folder.tables.markup import markup_of
from wargame.folder.tables.sheets import Sheet, sheet_of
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
                self._sheets[name] = self._read(name)
        return self._sheets[name]

    def _read(self, name: str) -> Sheet:
        # `markup_of` finds the merged cells, in OpenDocument too.
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        lost, merged = markup_of(self._archive, name)
        height, width = (1 + max(ends) for ends in zip(sheet.end or (-1, -1), *lost, strict=True))
        covered = sum(min(len(down), height) * min(len(across), width) for down, across in merged)
        if height > limits.ROWS or max((height - 1) * (width - 1), covered) > MOST_CELLS:
            raise InputError(f"{self.label(name)}: the sheet {_RUNS_ON}")
        rows = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
        rows = [row + [""] * (width - len(row)) for row in rows + [[]] * (height - len(rows))]
        for (row, column), text in lost.items():
            rows[row][column] = text
        spread = merges.fill(rows, merged)
        return sheet_of(self.label(name), rows)._replace(spread=spread)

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
