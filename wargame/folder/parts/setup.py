"""The set-up table: where each counter starts, or when it arrives."""

from dataclasses import replace

from wargame.counters import Counter
from wargame.folder import cells
from wargame.folder.references import References
from wargame.folder.stack import Stack
from wargame.folder.tables.records import Record
from wargame.game import Game
from wargame.scenarios import Placement, Scenario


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
    faces = ("back", "front") if counter.back_is == "untried" else ("front", "back")
    back = row.choice("face", *faces) == "back"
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
