"""An Excel workbook that is changed cell by cell. Its formatting, comments, charts and other sheets are copied."""

import io
import re
import zipfile
from pathlib import Path

from lxml import etree

from wargame.errors import InputError
from wargame.folder.tables.damage import damage, tidied
from wargame.folder.tables.guard import guarded

Element = etree._Element

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,10})(\.\d{0,8}[1-9])?")
_PLAIN_FORMATS = ("0", "1", "2", "3", "4")
"""Of numbers. In another, such as a date's, a number would be read as something else."""


class WouldLose(InputError):
    """A workbook cannot be changed without loss."""

    def __init__(self, path: Path, why: str) -> None:
        super().__init__(f"{path.name} cannot be changed here without loss: {why}.")
        self.path = path


class WorkbookFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        if path.suffix.lower() == ".ods":
            raise WouldLose(path, "the editor does not write OpenDocument files")
        self._archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
        self._sheets: dict[str, WorkbookSheet] = {}
        for name in self._archive.namelist():
            if name.startswith("_xmlsignatures/"):
                raise WouldLose(path, "it is signed")
            if name.startswith("xl/worksheets/") and re.search(rb"<(\w+:)?f[ />]", self._archive.read(name)):
                raise WouldLose(path, "it has formulas, which only a spreadsheet can work out again")

    def sheet(self, title: str) -> "WorkbookSheet":
        listed = next(
            one for one in self.part("xl/workbook.xml").iterfind(".//{*}sheet") if one.get("name") == title
        )
        id_ = next(value for key, value in listed.items() if str(key).endswith("}id"))
        target = next(
            link.get("Target", "")
            for link in self.part("xl/_rels/workbook.xml.rels")
            if link.get("Id") == id_
        )
        name = target[1:] if target.startswith("/") else f"xl/{target}"
        if name not in self._sheets:
            self._sheets[name] = WorkbookSheet(self, self.part(name))
        return self._sheets[name]

    def part(self, name: str) -> Element:
        return etree.fromstring(self._archive.read(name), etree.XMLParser(resolve_entities=False))

    def shows_numbers(self, style: str | None) -> bool:
        if style is None or "xl/styles.xml" not in self._archive.namelist():
            return True
        styles = self.part("xl/styles.xml")
        general = [
            one.get("numFmtId")
            for one in styles.iterfind(".//{*}numFmt")
            if one.get("formatCode") == "General"
        ]
        return styles.findall("{*}cellXfs/{*}xf")[int(style)].get("numFmtId", "0") in (
            *_PLAIN_FORMATS,
            *general,
        )

    def content(self) -> bytes:
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as copy:
            for entry in self._archive.infolist():
                sheet = self._sheets.get(entry.filename)
                fresh = zipfile.ZipInfo(entry.filename, entry.date_time)
                copy.writestr(fresh, sheet.xml() if sheet else self._archive.read(entry), entry.compress_type)
        return out.getvalue()


class WorkbookSheet:
    """A deleted row is emptied and a new one goes last, so that whatever points at a cell still does."""

    def __init__(self, book: WorkbookFile, root: Element) -> None:
        self.path, self._book, self._root = book.path, book, root
        self._space = f"{{{etree.QName(root).namespace}}}"
        (self._data,) = root.findall("{*}sheetData")
        if any("r" not in part.attrib for part in self._data.iter("{*}row", "{*}c")):
            raise WouldLose(self.path, "its cells are not numbered as Excel numbers them")
        self._rows = {int(row.get("r", "")) - 1: row for row in self._data}
        self._merged = [
            [_place(corner) for corner in merged.get("ref", "").split(":")]
            for merged in root.iterfind(".//{*}mergeCell")
        ]
        self._last = max((row for row in self._rows if self.filled(row)), default=0)
        self._last = max([self._last, *(corners[-1][0] for corners in self._merged)])

    def append(self) -> int:
        self._last += 1
        return self._last

    def set(self, row: int, index: int, column: str, text: str) -> None:
        for corners in self._merged:
            (top, left), (bottom, right) = corners[0], corners[-1]
            if top <= row <= bottom and left <= index <= right:
                raise WouldLose(self.path, f"cell {_address(row, index)} is merged with others")
        cell, text = self._cell(row, index), tidied(text)
        cell[:] = []
        for name in set(cell.attrib) - {"r", "s"}:
            del cell.attrib[name]
        if _NUMBER.fullmatch(text) and self._book.shows_numbers(cell.get("s")):
            etree.SubElement(cell, f"{self._space}v").text = text
        elif text:
            cell.set("t", "inlineStr")
            shown = guarded(text) if damage(text) or text.startswith(("#", "'", "`")) else text
            etree.SubElement(etree.SubElement(cell, f"{self._space}is"), f"{self._space}t").text = shown

    def delete(self, row: int) -> None:
        merged_in = {left for (top, left), *rest in self._merged if rest and top <= row <= rest[0][0]}
        for index in self.filled(row) | merged_in:
            self.set(row, index, "", "")

    def filled(self, row: int) -> frozenset[int]:
        return frozenset(_place(cell.get("r", ""))[1] for cell in self._rows.get(row, ()) if len(cell))

    def content(self) -> bytes:
        return self._book.content()

    def xml(self) -> bytes:
        # Optional, and some readers would stop at the sheet's old extent.
        for extent in self._root.findall("{*}dimension"):
            self._root.remove(extent)
        return etree.tostring(self._root, xml_declaration=True, encoding="UTF-8", standalone=True)

    def _cell(self, row: int, index: int) -> Element:
        if row not in self._rows:
            self._rows[row] = etree.Element(f"{self._space}row", r=str(row + 1))
            self._data.insert(sum(other < row for other in self._rows), self._rows[row])
        cells = self._rows[row]
        cells.attrib.pop("spans", "")
        indexes = [_place(cell.get("r", ""))[1] for cell in cells]
        at = sum(other < index for other in indexes)
        if index not in indexes:
            cells.insert(at, etree.Element(f"{self._space}c", r=_address(row, index)))
        return cells[at]


def _place(address: str) -> tuple[int, int]:
    """Row and column, from nought."""
    letters = address.rstrip("0123456789")
    column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return int(address[len(letters) :]) - 1, column - 1


def _address(row: int, index: int) -> str:
    letters = ""
    while index >= 0:
        letters, index = chr(65 + index % 26) + letters, index // 26 - 1
    return f"{letters}{row + 1}"
