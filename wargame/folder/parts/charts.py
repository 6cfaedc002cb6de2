"""The charts: a table each, with headings along the top and labels down the side."""

from itertools import dropwhile

from wargame import limits
from wargame.charts import Chart
from wargame.errors import InputError
from wargame.folder.faults import Fault, quoted
from wargame.folder.manifest import ChartSettings
from wargame.folder.stack import Stack
from wargame.folder.tables.damage import damage, is_set_aside
from wargame.folder.tables.guard import unguarded
from wargame.folder.tables.headings import whole_number_plain
from wargame.folder.tables.sheets import Sheet, is_blank, regularity
from wargame.values import Source


class Cells:
    """A chart being read. Each folder's table is laid over the last, cell by cell."""

    def __init__(self, faults: list[Fault]) -> None:
        self.faults = faults
        self.corner = ""
        self.heading = Source()
        self.columns: dict[str, None] = {}
        self.rows: dict[str, Source] = {}
        self.texts: dict[tuple[str, str], str] = {}
        self.sources: dict[tuple[str, str], Source] = {}
        self.stand_ins: set[tuple[str, str]] = set()

    def lay(self, sheet: Sheet, stand_in: bool) -> None:
        (number, head), *body = _table(sheet)
        self.heading = Source(sheet.file, number)
        corner, *columns = (self._text(self.heading, "", text) for text in head)
        self.corner = corner or self.corner
        for index, column in enumerate(columns):
            if not column or column in columns[:index]:
                message = (
                    f"Two columns are headed {quoted(column)}." if column else "A column has no heading."
                )
                self.faults.append(Fault(self.heading, column, message))
        self.columns |= dict.fromkeys(filter(None, columns))
        seen = set()
        for number, row in body:
            source = Source(sheet.file, number)
            label = self._text(source, corner, row[0])
            if not label or label in seen:
                message = f"Two rows are labelled {quoted(label)}." if label else "The row has no label."
                self.faults.append(Fault(source, corner, message))
                continue
            seen.add(label)
            self.rows[label] = source
            for column, text in zip(columns, row[1:], strict=True):
                if text:
                    self.texts[label, column] = self._text(source, column, text)
                    self.sources[label, column] = source
                    (self.stand_ins.add if stand_in else self.stand_ins.discard)((label, column))

    def _text(self, source: Source, column: str, text: str) -> str:
        if fault := damage(text):
            self.faults.append(Fault(source, column, fault))
        return unguarded(whole_number_plain(text))

    def chart(self, settings: ChartSettings) -> Chart:
        return Chart(
            id=settings.id,
            name=settings.name,
            corner=self.corner,
            columns=tuple(self.columns),
            rows=tuple(self.rows),
            cells=tuple(
                tuple(self.texts.get((row, column), "") for column in self.columns) for row in self.rows
            ),
            rule=settings.rule,
            note=settings.note,
            modifiers=settings.modifiers,
            results=settings.results,
            columns_from=settings.columns_from,
            reconstructed=bool(self.stand_ins),
            source=self.heading,
            sources={
                (row, column): self.sources.get((row, column), source)
                for row, source in self.rows.items()
                for column in self.columns
            },
        )


def read_chart(stack: Stack, settings: ChartSettings) -> Chart | None:
    id_ = settings.id
    cells = Cells(stack.faults)
    for layer in stack.layers:
        if {f"charts/{id_}", f"charts.{id_}"} & set(layer.listed("remove")):
            cells = Cells(stack.faults)
        says = layer.document.has(("charts", id_, "reconstructed"))
        marked = says and layer.document.settings["charts"][id_]["reconstructed"] not in (False, "no")
        if says:
            cells.stand_ins = set(cells.texts) if marked else set()
        try:
            if sheet := layer.chart(id_, regularity):
                cells.lay(sheet, marked or f"charts/{id_}" in layer.listed("reconstructed"))
        except InputError as error:
            stack.faults.append(Fault.of(error))
            return None
    if cells.rows:
        return cells.chart(settings)
    if all(layer.sound for layer in stack.layers):
        stack.complain(
            ("charts", id_), f"The chart has no table. Add charts/{id_}.csv, or a sheet called {id_}."
        )
    return None


def _table(sheet: Sheet) -> list[tuple[int, list[str]]]:
    """The numbered rows from the headings down, cut to the table's own columns."""
    rows = [(number, row) for number, row in enumerate(sheet.rows, 1) if not is_blank(row)]
    width = max((sum(map(bool, row)) for _, row in rows), default=0)
    # A title or an exporter's details fill a cell or two; headings fill all but the corner.
    titles = max(1, min(2, width - 2), (width - 1) // 2)

    def is_title(number: int, row: list[str]) -> bool:
        filled = sum(bool(text) and (number - 1, at) not in sheet.spread for at, text in enumerate(row))
        if filled == 1 and width == 2:
            return bool(row[0])
        return filled <= titles

    rows = list(dropwhile(lambda numbered: is_title(*numbered), rows))
    if len(rows) < 2 or width < 2:
        raise InputError(
            f"{sheet.file}: a chart needs a row of headings, and rows that each begin with a label."
        )
    used = sorted({index for _, row in rows for index, text in enumerate(row) if text})
    if len(rows) * len(used) > limits.CHART_CELLS:
        raise InputError(f"{sheet.file}: the chart has more cells than the limit of {limits.CHART_CELLS:,}.")
    head = rows[0][1]
    used = [index for index in used if index == used[0] or not is_set_aside("".join(head[index : index + 1]))]
    return [(number, [row[index] if index < len(row) else "" for index in used]) for number, row in rows]
