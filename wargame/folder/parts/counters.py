"""The table of counters."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, get_args

from wargame import limits
from wargame.counters import Counter, CounterKind, Face, Nation
from wargame.folder import cells
from wargame.folder.faults import FaultyGame
from wargame.folder.settings import name_from
from wargame.folder.stack import Stack
from wargame.folder.tables.columns import FACE
from wargame.folder.tables.records import Record

BLANK = "(blank)"
"""In a `back` column: the back lacks what the front has."""


def read_counters(
    stack: Stack, nations: Mapping[str, Nation], values: tuple[str, ...], allowance: str
) -> Iterator[tuple[Counter, Record]]:
    faces = Faces(stack, nations, values)
    backs = {f"back {column}" for column in (*FACE, *values)}
    total = 0
    for id_, row in stack.by_id("counters", (*values, *backs)):
        front = faces.read(row)
        back_is = row.choice("back is", "reduced", "used", "other-side", "untried", "other")
        back = None if backs.isdisjoint(row.cells) else faces.read(row, front)
        counter = Counter(
            id=id_,
            name=row["name"] or row["label"] or name_from(id_),
            kind=_kind(row),
            front=front,
            back=faces.read(row, _untried(front, allowance)) if back_is == "untried" else back,
            back_is=back_is,
            echelon=row["echelon"],
            formation=row["formation"],
            movement_class="-".join(row["class"].lower().replace("_", " ").split()),
            tags=row.each("tags"),
            count=row.read("count", cells.count, 1),
            unlimited=row.read("unlimited", cells.flag, False),
            worn_by=row["worn by"],
            options=_options(row["options"]),
            key=row["key"].upper(),
            **row.row,
        )
        if counter.kind == "choice" and len(counter.options) < 2:
            row.complain("options", "A choice needs two options or more.")
        total += counter.count
        if total > limits.COUNTERS:
            row.complain("count", f"That makes {total:,} counters, and the limit is {limits.COUNTERS:,}.")
            raise FaultyGame(stack.faults[-1:])
        yield counter, row


def _untried(front: Face, allowance: str) -> Face:
    """It shows what kind of unit it is, and how far it moves."""
    values = {name: value if name == allowance else "?" for name, value in front.values.items()}
    return replace(front, label="", image="", values=values)


def _kind(row: Record) -> Any:
    if row["kind"].lower() in ("leader", "general", "commander"):
        row.complain("kind", f"Make it the kind support, and put {row['kind'].lower()} in its tags.")
        return "support"
    return row.choice("kind", *get_args(CounterKind))


def _options(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split("," if "," in text else None))))


class Faces:
    """Reads a counter's front, or its back, which is the front but for what its own columns say."""

    def __init__(self, stack: Stack, nations: Mapping[str, Nation], values: tuple[str, ...]) -> None:
        self.values = values
        self.parsers: dict[str, Callable[[str], str]] = dict.fromkeys(FACE, str) | {
            "nation": stack.names("nation", nations, "nations"),
            "symbol": str.lower,
            "colour": cells.colour,
            "image": stack.attachments,
        }

    def read(self, row: Record, front: Face | None = None) -> Face:
        side = "back " if front else ""
        given = {column: getattr(front, column) for column in FACE} if front else {}
        for column, parse in self.parsers.items():
            if text := row.cells.get(side + column):
                given[column] = "" if text == BLANK else row.read(side + column, parse, "")
        figures = {**(front.values if front else {}), **row.values(self.values, side)}
        return Face(
            **given, values={name: figures[name] for name in self.values if figures.get(name, BLANK) != BLANK}
        )
