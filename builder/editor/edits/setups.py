"""Setting up a scenario, one piece at a time. No other scenario changes."""

from collections import Counter as Tally
from collections.abc import Sequence

from builder.editor.reading import Reading, spelt
from builder.editor.tables.table import Cells, Row
from wargame.counters import Counter
from wargame.errors import InputError
from wargame.folder import cells as cell_readers
from wargame.folder.lookup import Names
from wargame.folder.parts.setup import Muster
from wargame.scenarios import Placement
from wargame.values import Source

LINE = ("where", "turn", "face")
"""The cells that the page knows a piece's line by, and can change."""


def rows_by_counter(reading: Reading) -> dict[str, list[Row]]:
    names, found = Names("counter", reading.game.counters), dict[str, list[Row]]()
    for row in reading.table("setup"):
        found.setdefault(names.find(row["counter"]) or "", []).append(row)
    return found


def pieces_of(reading: Reading, counter: Counter, rows: Sequence[Row], scenario: str) -> Tally[Row]:
    """How many of a counter's copies each of its rows puts in a scenario."""
    muster = Muster()
    for index, row in enumerate(rows):
        if scenario in scenarios_of(reading, row):
            line = Placement(piece="", counter=counter.id, source=Source(row=index))
            muster.take(counter, line, _copies(row), bool(row["scenario"]))
    return Tally(rows[line.source.row] for line in muster.lines.values())


def line_of(reading: Reading, row: Row) -> dict[str, str]:
    where = reading.places.find(row["where"]) or row["where"]
    return {"where": where, "turn": row["turn"], "face": "back" if row["face"].lower() == "back" else ""}


def place(
    reading: Reading, *, scenario: str, moves: Sequence[tuple[str, Cells | None, Cells | None]]
) -> None:
    """Each move is a counter, the line that it has and the line that it gets. None is out of the scenario."""
    for id_, old, new in moves:
        counter = reading.game.counters.get(id_)
        if not counter or scenario not in reading.game.scenarios:
            raise InputError("That counter or scenario is not in the game any more.")
        if new and new["face"] and not counter.back:
            raise InputError(f"{counter.name} has no back.")
        if new and new["turn"] and not new["turn"].isdecimal():
            raise InputError(f'"{new["turn"]}" is not the number of a turn.')
        if new and new["where"] != (old or {}).get("where") and new["where"] not in reading.game.world.places:
            raise InputError(reading.places.unknown(new["where"]))
        _move(reading, counter, scenario, old, new and {column: new[column] for column in LINE})


def _move(reading: Reading, counter: Counter, scenario: str, old: Cells | None, new: Cells | None) -> None:
    table = reading.table("setup")
    if old is None:
        if _pieces(reading, counter, scenario).total() >= counter.count:
            raise InputError(f"Every {counter.name} is set up already. Raise its count under Counters.")
        name = scenario if len(reading.game.scenarios) > 1 else ""
        table.add({"scenario": name, "counter": counter.id, **(new or {})})
        return
    row = _row_with(reading, counter, scenario, old)
    if len(scenarios_of(reading, row)) > 1 or (new is None and _hides_a_row(reading, counter, scenario)):
        _unshare(reading, counter, scenario)
        row = _row_with(reading, counter, scenario, old)
    changed = {column: text for column, text in (new or {}).items() if text != old[column]}
    if changed.get("where") and not (new or {})["turn"] and not row["event"]:
        changed["waits"] = ""
    confirmed = False if "where" in changed else None
    if _copies(row) > 1:
        table.update(row, {"copies": str(_copies(row) - 1)})
        if new:
            table.add(row.cells | changed | {"copies": ""}, row.reconstructed and confirmed is None)
    elif new:
        table.update(row, changed, confirmed)
    else:
        table.remove(row)


def _pieces(reading: Reading, counter: Counter, scenario: str) -> Tally[Row]:
    return pieces_of(reading, counter, rows_by_counter(reading).get(counter.id, []), scenario)


def _row_with(reading: Reading, counter: Counter, scenario: str, line: Cells) -> Row:
    for row in _pieces(reading, counter, scenario):
        if line_of(reading, row) == {column: line[column] for column in LINE}:
            return row
    raise InputError(f"{counter.name} is no longer there: the set-up was changed elsewhere.")


def _hides_a_row(reading: Reading, counter: Counter, scenario: str) -> bool:
    """Whether a row that names the scenario has taken a copy from one that serves them all."""
    rows = rows_by_counter(reading)[counter.id]
    return sum(_copies(row) for row in rows if scenario in scenarios_of(reading, row)) > counter.count


def _unshare(reading: Reading, counter: Counter, scenario: str) -> None:
    """Give a scenario rows of its own for a counter, and leave every scenario with the pieces that it had."""
    table, rows = reading.table("setup"), rows_by_counter(reading)[counter.id]
    given = {id_: pieces_of(reading, counter, rows, id_) for id_ in reading.game.scenarios}
    for row in rows:
        served = scenarios_of(reading, row)
        if scenario not in served or (len(served) == 1 and row["scenario"]):
            continue
        groups: dict[tuple[bool, int], list[str]] = {}
        for id_ in served:
            if given[id_][row]:
                groups.setdefault((id_ == scenario, given[id_][row]), []).append(id_)
        cells, reconstructed = row.cells, row.reconstructed
        parts = [
            {"scenario": " ".join(ids), "copies": row["copies"] if copies == _copies(row) else str(copies)}
            for (_, copies), ids in sorted(groups.items())
        ]
        if parts:
            table.update(row, parts[0])
        else:
            table.remove(row)
        for part in parts[1:]:
            table.add(cells | part, reconstructed)


def scenarios_of(reading: Reading, row: Row) -> list[str]:
    every = reading.game.scenarios
    named = spelt(Names("scenario", every), row["scenario"])
    return [id_ for id_ in every if id_ in named or not named]


def _copies(row: Row) -> int:
    try:
        return cell_readers.count(row["copies"] or "1")
    except ValueError:
        return 1
