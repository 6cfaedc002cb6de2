"""Finding a table's headings, and turning the rows under them into records."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from wargame import limits
from wargame.errors import InputError
from wargame.folder.faults import Fault, Severity, closest, quoted
from wargame.folder.tables.columns import EVERY_TABLE, SYNONYMS, Columns, squeezed
from wargame.folder.tables.damage import damage, is_set_aside
from wargame.folder.tables.guard import unguarded
from wargame.folder.tables.records import Record
from wargame.folder.tables.sheets import TOP, WORKBOOKS, Rows, Sheet, is_blank
from wargame.values import Source

PROSE = ("name", "note", "text")
MOST_ROWS = {"hexes": limits.HEXES, "counters": limits.COUNTERS}
_POINT_NOUGHT = re.compile(r"-?\d+\.0")
_EXPONENT = re.compile(r"-?\d(\.\d+)?[eE]\+0\d")


class Headings:
    def __init__(self, table: str, columns: Columns) -> None:
        self.table, self.columns = table, columns
        self.all = (*columns.required, *columns.optional, *EVERY_TABLE)
        exact = {squeezed(name): name for name in self.all}
        plurals = {(key[:-1] if key.endswith("s") else key + "s"): name for key, name in exact.items()}
        self._names = plurals | exact

    def name(self, heading: str) -> str:
        """The column that a heading means, or nothing."""
        if heading.startswith("#"):
            return ""
        if known := self._names.get(squeezed(heading)):
            return known
        words = re.findall(r"[^\W_]+", heading.lower()) if "cost" in self.all else []
        return f"cost {'-'.join(words[1:])}" if words[:1] == ["cost"] else ""

    def names(self, row: list[str]) -> list[str]:
        names = [self.name(heading) for heading in row]
        for index, heading in enumerate(row if self.table in SYNONYMS else ()):
            meant = SYNONYMS[self.table].get(heading.lower(), "")
            if not names[index] and meant not in names:
                names[index] = meant
        return names

    def score(self, rows: Rows) -> tuple[int, ...]:
        return max(self._fits(rows), default=(0, 0))

    def _fits(self, rows: Rows) -> Iterator[tuple[int, int]]:
        """Of each row, down to one that is surely the headings."""
        for row in rows[:TOP]:
            yield (fit := self._fit(row))
            if fit > (True, 1):
                return

    def _fit(self, row: list[str]) -> tuple[int, int]:
        found = set() if is_blank(row) else set(self.names(row)) - {""}
        return found.issuperset(self.columns.required), len(found)

    def find(self, sheet: Sheet) -> int:
        """The index of the row of headings."""
        fits = list(self._fits(sheet.rows))
        best = fits.index(max(fits)) if fits else 0
        if fits and fits[best][0]:
            return best
        if all(map(is_blank, sheet.rows)):
            raise InputError(f"{sheet.file}: the table is empty: it has not even its headings.")
        row = sheet.rows[best]
        missing = next(name for name in self.columns.required if name not in self.names(row))
        near = closest(missing, (heading for heading in row if not self.name(heading)))
        hint = f"Is it {quoted(near)}?" if near else f"Its columns are: {', '.join(self.all[:8])}..."
        raise InputError(
            f'{sheet.file}, row {best + 1}: the {self.table} table needs a column headed "{missing}". {hint}'
        )

    def records(self, sheet: Sheet, faults: list[Fault]) -> Iterator[Record]:
        start = self.find(sheet)
        head = sheet.rows[start]
        names = self._columns(head, Source(sheet.file, start + 1), faults)
        rows = [
            (number, row)
            for number, row in enumerate(sheet.rows[start + 1 :], start + 2)
            if not is_blank(row)
        ]
        if len(rows) > (most := MOST_ROWS.get(self.table, limits.ROWS)):
            raise InputError(
                f"{sheet.file}: the table has {len(rows):,} {self.table}, and the limit is {most:,}."
            )
        for index in (index for index, heading in enumerate(head) if not heading):
            if filled := next((number for number, row in rows if any(row[index : index + 1])), 0):
                message = f"Column {index + 1} has no heading, so it is not read. Head it # to say so."
                faults.append(Fault(Source(sheet.file, filled), "", message, "warning"))
        widths = Counter(len(row) for _, row in rows)
        usual = max(len(head), widths.most_common(1)[0][0]) if len(rows) > 2 else len(head)
        clean: set[str] = set()
        width, last = len(head), rows[-1][1] if rows else None
        for number, row in rows:
            if row == head:
                continue
            record = Record({}, Source(sheet.file, number), faults)
            if len(row) > width and (len(row) > usual or any(row[width:])):
                record.complain("", _too_long(sheet, len(row), width))
            for name, text in zip(names, row, strict=False):
                if text and name:
                    plain = text in clean or text.isalnum()
                    record.cells[name] = text if plain else _cell(record, name, text, clean)
            if row is last and _is_total(row):
                record.complain("", 'This looks like a row of totals. Delete it, or begin it with "# ".')
            elif record.cells:
                yield record

    def _columns(self, head: list[str], source: Source, faults: list[Fault]) -> list[str]:
        names = self.names(head)
        absent = [name for name in self.all if name not in names]
        for index, (heading, name) in enumerate(zip(head, names, strict=True)):
            severity: Severity = "error"
            if name and name in names[:index]:
                message = "Two columns have this heading."
            elif name or not heading or is_set_aside(heading):
                continue
            elif heading.startswith(("#", "=")) and damage(heading):
                message = damage(heading)
            elif near := slip_for(heading, absent):
                message = f'There is no such column. Did you mean "{near}"? If not, begin its heading with #.'
            else:
                message, severity = "This column is not read. Begin its heading with # to say so", "warning"
                valued = self.table in ("counters", "terrain", "hexes", "places", "areas")
                message += ", or list it under [values] in game.toml." if valued else "."
            faults.append(Fault(source, heading, message, severity))
        return names


def slip_for(word: str, known: Iterable[str]) -> str | None:
    """The name that a word is surely a slip for, as against another word altogether."""
    names = {squeezed(name): name for name in known}
    typed = squeezed(word)
    if not names:
        return None
    for key, name in names.items():
        wrong = sum(one != other for one, other in zip(key, typed, strict=False))
        if len(key) == len(typed) > 3 and (wrong == 1 or (wrong == 2 and sorted(key) == sorted(typed))):
            return name
    near = closest(typed, names, cutoff=0.85)
    return names[near] if near else None


def whole_number_plain(text: str) -> str:
    """`3`, which some programs save as `3.0` or `3.00E+00`."""
    if "." not in text and "+" not in text:
        return text
    if _EXPONENT.fullmatch(text) and float(text).is_integer():
        return str(int(float(text)))
    return text[:-2] if _POINT_NOUGHT.fullmatch(text) else text


def _cell(record: Record, column: str, text: str, clean: set[str]) -> str:
    if fault := damage(text, prose=column == "note"):
        record.complain(column, fault)
        record.damaged += (column,)
        if text.startswith("="):
            return ""
    plain = whole_number_plain(text)
    if not fault and column != "note" and plain == text == unguarded(text):
        clean.add(text)
    return unguarded(text if column in PROSE else plain)


def _too_long(sheet: Sheet, cells: int, headings: int) -> str:
    in_workbook = sheet.file.lower().endswith((*WORKBOOKS, "]"))
    hint = "" if in_workbook else ' Put a cell with a comma in quotation marks, like "1,5".'
    return f"The row has {cells} cells and there are {headings} headings.{hint}"


def _is_total(row: list[str]) -> bool:
    return next(filter(None, row)).casefold().rstrip(":") in ("total", "totals", "sum", "grand total")
