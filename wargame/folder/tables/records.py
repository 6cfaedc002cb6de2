"""One row of a table, and how its cells are read."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from wargame.folder import cells
from wargame.folder.faults import Fault, Severity, did_you_mean, quoted
from wargame.values import Source, Value

T = TypeVar("T")
Blank = TypeVar("Blank")
CLEARED = "(none)"


class Record:
    """A faulty cell is reported and reads as blank, so that one run finds every fault."""

    __slots__ = ("cells", "damaged", "faults", "inherited", "reconstructed", "source")

    def __init__(self, cells: dict[str, str], source: Source, faults: list[Fault]) -> None:
        self.cells, self.source, self.faults = cells, source, faults
        self.reconstructed = False
        self.damaged: tuple[str, ...] = ()
        """Columns that have been blamed already."""
        self.inherited: dict[str, Source] = {}
        """Where the cells that a correction left alone came from."""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def row(self) -> dict[str, Any]:
        """The fields of `wargame.values.Row`."""
        return {"reconstructed": self.reconstructed, "source": self.source}

    def complain(self, column: str, message: str, severity: Severity = "error") -> None:
        if message and column not in self.damaged:
            self.faults.append(Fault(self.inherited.get(column, self.source), column, message, severity))

    def read(self, column: str, parse: Callable[[str], T], blank: Blank) -> T | Blank:
        text = self.cells.get(column)
        if not text:
            return blank
        try:
            return parse(text)
        except ValueError as error:
            self.complain(column, str(error))
            return blank

    def need(self, column: str, parse: Callable[[str], str] = str) -> str:
        if column not in self.cells:
            self.complain(column, "This cell is empty and must be filled.")
        return self.read(column, parse, "")

    def each(self, column: str, parse: Callable[[str], str] = str) -> tuple[str, ...]:
        if not (text := self.cells.get(column)):
            return ()
        found = []
        for word in cells.words(text):
            try:
                found.append(parse(word))
            except ValueError as error:
                self.complain(column, str(error))
        return tuple(found)

    def choice(self, column: str, *choices: str) -> Any:
        """The first choice is what a blank means."""
        if not (text := self.cells.get(column)):
            return choices[0]
        word = "-".join(text.casefold().split())
        if word and word not in choices:
            hint = did_you_mean(word, choices)
            self.complain(column, f"{quoted(text)} is not one of the choices. {hint}")
        return word if word in choices else choices[0]

    def values(self, names: Iterable[str], prefix: str = "") -> dict[str, Value]:
        return {
            name: self.read(prefix + name, cells.value, "") for name in names if prefix + name in self.cells
        }

    def corrects(self, old: "Record") -> None:
        """Take every cell that this row leaves blank from the row that it corrects."""
        kept = old.cells.keys() - self.cells.keys()
        self.inherited = {column: old.inherited.get(column, old.source) for column in kept}
        self.cells = old.cells | self.cells
