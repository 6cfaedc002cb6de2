"""The tables of counters and of where they start."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from wargame import limits
from wargame.counters import Counter, Face, Nation
from wargame.folder import cells
from wargame.folder.columns import FACE
from wargame.folder.faults import FaultyGame
from wargame.folder.records import Record
from wargame.folder.references import References, file_name
from wargame.folder.settings import name_from
from wargame.folder.stack import Stack
from wargame.game import Game
from wargame.scenarios import Placement, Scenario

BLANK = "(blank)"
"""In a `back` column: the back lacks what the front has."""


def read_counters(
    stack: Stack, nations: Mapping[str, Nation], values: tuple[str, ...]
) -> Iterator[tuple[Counter, Record]]:
    faces = Faces(stack, nations, values)
    backs = {f"back {column}" for column in (*FACE, *values)}
    total = 0
    for id_, row in stack.by_id("counters", (*values, *backs)):
        front = faces.read(row)
        counter = Counter(
            id=id_,
            name=row["name"] or row["label"] or name_from(id_),
            kind=_kind(row),
            front=front,
            back=None if backs.isdisjoint(row.cells) else faces.read(row, front),
            back_is=row.choice("back is", "reduced", "used", "other-side", "other"),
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


def _kind(row: Record) -> Any:
    if row["kind"].lower() in ("leader", "general", "commander"):
        row.complain("kind", f"Make it the kind support, and put {row['kind'].lower()} in its tags.")
        return "support"
    return row.choice("kind", "unit", "support", "marker", "chit", "choice")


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
            "image": partial(file_name, stack),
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


def read_setup(stack: Stack, game: Game, references: References) -> dict[str, Scenario]:
    counters, scenarios = references.names("counter"), stack.names("scenario", game.scenarios, "scenarios")
    counter_gone, scenario_gone = stack.gone(counters, "counters"), stack.gone(scenarios, "scenarios")

    def key(row: Record) -> tuple[str, frozenset[str]] | None:
        if counter_gone(row["counter"]):
            return None
        counter = row.need("counter", counters)
        named = frozenset(
            row.each("scenario", lambda text: "" if scenario_gone(text) else scenarios(text))
        ) - {""}
        if not counter and row["where"]:
            row.read("where", references.places, "")
        return (counter, named) if counter and (named or not row["scenario"]) else None

    musters = {id_: Muster() for id_ in game.scenarios}
    for (id_, named), row in stack.table("setup", key, repeats=True):
        counter, copies = game.counters[id_], row.read("copies", cells.count, 1)
        line = _placement(row, counter, references)
        chosen = (name for name in game.scenarios if name in named or not named)
        if short := [name for name in chosen if not musters[name].take(counter, line, copies, bool(named))]:
            row.complain(
                "copies" if row["copies"] else "counter",
                f"Scenario {short[0]} sets up more of {id_} than the {counter.count} that there "
                f"{'is' if counter.count == 1 else 'are'}. Drop a row, or raise the counter's count.",
            )
    return {
        id_: replace(scenario, placements=tuple(musters[id_].lines.values()))
        for id_, scenario in game.scenarios.items()
    }


class Muster:
    """One scenario's pieces. Rows take a counter's copies in turn.

    When the copies run out, a row that names the scenario comes before one that serves them all.
    """

    def __init__(self) -> None:
        self.lines: dict[str, Placement] = {}
        self._unused: dict[str, list[str]] = {}
        self._common: dict[str, list[str]] = {}
        self._asked: dict[tuple[str, bool], int] = {}

    def take(self, counter: Counter, line: Placement, copies: int, named: bool) -> bool:
        """Whether there were enough."""
        if counter.id not in self._unused:
            self._unused[counter.id], self._common[counter.id] = list(reversed(counter.pieces)), []
        unused, common = self._unused[counter.id], self._common[counter.id]
        for _ in range(min(copies, len(unused) + len(common) * named)):
            piece = (unused or common).pop()
            self.lines[piece] = line if piece == line.piece else replace(line, piece=piece)
            if not named:
                common.append(piece)
        asked = self._asked[counter.id, named] = self._asked.get((counter.id, named), 0) + copies
        return asked <= counter.count


def _placement(row: Record, counter: Counter, references: References) -> Placement:
    back = row.choice("face", "front", "back") == "back"
    if back and not counter.back:
        row.complain("face", f"{counter.id} has no back.")
    return Placement(
        piece=counter.pieces[0],
        counter=counter.id,
        where=row.read("where", references.places, ""),
        turn=row.read("turn", cells.whole, None),
        event=row["event"],
        waits=row.read("waits", references.place, ""),
        back=back,
        marks=row.each("marks", references.names("counter")),
        note=row["note"],
        **row.row,
    )
