"""What calamine leaves out of a sheet, read from the workbook's own XML: errors, bare formulas and merged cells."""

import re
import zipfile
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from wargame.folder.tables.damage import uncalculated


class Merge(NamedTuple):
    rows: range
    columns: range


class Markup(NamedTuple):
    lost: dict[tuple[int, int], str]
    """By row and column: the text that stands for a cell that has no value."""
    merges: list[Merge]


def markup_of(archive: zipfile.ZipFile, sheet: str) -> Markup:
    return (_ods if "content.xml" in archive.namelist() else _xlsx)(archive, sheet)


def _xlsx(archive: zipfile.ZipFile, name: str) -> Markup:
    book = fromstring(archive.read("xl/workbook.xml"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheet = next(sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == name)
    target = targets[_attribute(sheet, "id")]
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    found = Markup({}, [])
    if not re.search(rb"""t=["']e["']|[<:]f[ >/]|mergeCell""", xml):
        return found
    # Programs that cannot calculate store 0 for each formula, and ask the spreadsheet to do it on opening.
    zero_is_stale = any(one.get("fullCalcOnLoad") in ("1", "true") for one in book.iterfind("{*}calcPr"))
    root, down = fromstring(xml), -1
    for row in root.iterfind("{*}sheetData/{*}row"):
        down, across = int(row.get("r") or down + 2) - 1, -1
        for cell in row.iterfind("{*}c"):
            across = _place(cell.attrib["r"])[1] if "r" in cell.attrib else across + 1
            value = cell.findtext("{*}v")
            if cell.get("t") == "e":
                found.lost[down, across] = value or "#N/A"
            elif cell.find("{*}f") is not None and cell.find("{*}is") is None:
                stored = value or (value == "" and cell.get("t") == "str")
                if not stored or (zero_is_stale and value == "0"):
                    found.lost[down, across] = uncalculated(_address(down, across))
    for merge in root.iterfind("{*}mergeCells/{*}mergeCell"):
        corners = merge.attrib["ref"].split(":")
        (top, left), (bottom, right) = _place(corners[0]), _place(corners[-1])
        found.merges.append(Merge(range(top, bottom + 1), range(left, right + 1)))
    return found


def _ods(archive: zipfile.ZipFile, name: str) -> Markup:
    xml = archive.read("content.xml")
    found = Markup({}, [])
    if not re.search(rb'value-type="error"|:formula=|-spanned=', xml):
        return found
    tables = fromstring(xml).iterfind(".//{*}table")
    table = next(table for table in tables if _attribute(table, "name") == name)
    down = 0
    for row in table.iterfind(".//{*}table-row"):
        across = 0
        for cell in row:
            types = [value for key, value in cell.items() if key.endswith("}value-type")]
            if "error" in types:
                found.lost[down, across] = cell.findtext("{*}p") or "#N/A"
            elif _attribute(cell, "formula") and not types and cell.find("{*}p") is None:
                found.lost[down, across] = uncalculated(_address(down, across))
            tall, wide = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
            if tall * wide > 1:
                found.merges.append(Merge(range(down, down + tall), range(across, across + wide)))
            across += _count(cell, "number-columns-repeated")
        down += _count(row, "number-rows-repeated")
    return found


def _place(address: str) -> tuple[int, int]:
    """The row and column of `L3`, from 0."""
    letters = address.rstrip("0123456789")
    column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters.upper())))
    return int(address[len(letters) :]) - 1, column - 1


def _address(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters, column = chr(65 + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"


def _count(element: Element, name: str) -> int:
    return int(_attribute(element, name) or 1)


def _attribute(element: Element, name: str) -> str:
    """In whatever namespace."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
