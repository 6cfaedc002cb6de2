"""A CSV file that is changed cell by cell. Every other byte stays: encoding, separator, quotes and line ends."""

import codecs
import csv
import re
from pathlib import Path

from wargame.errors import InputError
from wargame.folder.tables.damage import tidied
from wargame.folder.tables.guard import NO_WIDTH
from wargame.folder.tables.tablefile import cell_text
from wargame.text import unicode_form

_LINE_END = r"\r\r\n|\r\n|\r|\n"


class DelimitedFile:
    def __init__(self, path: Path, data: bytes, encoding: str, headings_row: int, headings: int) -> None:
        """The game's reader found so many headings in that row, which tells the separator."""
        self.path, self._declared = path, encoding
        self._codec = unicode_form(data).removesuffix("-sig")
        if self._codec in ("utf-16", "utf-32"):
            # Named with its byte order, a codec keeps the mark as a character.
            self._codec += "-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be"
        try:
            text = data.decode(self._codec)
        except UnicodeError:
            self._codec = encoding
            text = data.decode(encoding)
        self._was_ascii = data.isascii() and self._codec == "utf-8"
        body = text.lstrip("\ufeff").rstrip("\x1a")
        self._before, _, self._after = text.partition(body)
        self._end = found[0] if (found := re.search(_LINE_END, body)) else "\n"
        told = re.match(r'"?sep=(.)', body)
        for self._separator in told[1] if told else ",;\t|":
            self._lines = _lines(body, self._separator)
            if len(self._lines) > headings_row and len(self._cells(headings_row)) == headings:
                break
        else:
            raise InputError(f"{path}: cannot be changed safely. Save it again from a spreadsheet, as CSV.")
        self._width = headings

    def append(self) -> int:
        last = next(index for index in reversed(range(len(self._lines))) if self._lines[index])
        if not self._lines[last].endswith(("\n", "\r")):
            self._lines[last] += self._end
        self._lines.append(self._separator * (self._width - 1) + self._end)
        return len(self._lines) - 1

    def set(self, row: int, index: int, column: str, text: str) -> None:
        cells, line = self._cells(row), self._lines[row]
        self._width = max(self._width, index + 1)
        cells += [""] * (index + 1 - len(cells))
        text = cell_text(column, text)
        if self._codec == self._declared:
            text = text.removeprefix(NO_WIDTH)  # No code page has it.
        quoted = self._separator in text or '"' in text or cells[index].startswith('"')
        cells[index] = '"' + text.replace('"', '""') + '"' if quoted else text
        self._lines[row] = self._separator.join(cells) + line[len(line.rstrip("\r\n")) :]

    def delete(self, row: int) -> None:
        self._lines[row] = ""

    def filled(self, row: int) -> frozenset[int]:
        cells = next(csv.reader([self._lines[row]], delimiter=self._separator, skipinitialspace=True), [])
        return frozenset(index for index, cell in enumerate(cells) if tidied(cell))

    def content(self) -> bytes:
        text = self._before + "".join(self._lines) + self._after
        # Without the byte-order mark, Excel reads Łódź in the computer's own code page.
        codec = "utf-8-sig" if self._was_ascii and not text.isascii() else self._codec
        try:
            return text.encode(codec)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise InputError(
                f'{self.path}: its code page, {self._declared}, has no "{letter}". Save the file as UTF-8 first.'
            ) from None

    def _cells(self, row: int) -> list[str]:
        """As they are written, quotes and all."""
        separator, line = self._separator, self._lines[row].rstrip("\r\n")
        return re.findall(f"({_cell(separator)}){re.escape(separator)}", line + separator)


def _cell(separator: str) -> str:
    return rf'(?: *"(?:[^"]|"")*+")?[^{re.escape(separator)}\r\n]*+'


def _lines(text: str, separator: str) -> list[str]:
    """One for each row, with its line end. A quoted cell may hold line ends of its own."""
    cell = _cell(separator)
    return [
        line
        for line in re.findall(rf"{cell}(?:{re.escape(separator)}{cell})*+(?:{_LINE_END}|\Z)", text)
        if line
    ]
