"""Surveying every board of a game folder, and writing its map tables."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from builder.survey.board import Surveyor
from builder.survey.geography import Geography
from builder.survey.merge import Row, cut, merged
from builder.survey.plan import Plan, read_plan
from builder.survey.resize import with_grid
from builder.survey.tables import COLUMNS, LOCK, Table, Tables, lock_bytes, read_lock, read_map_table, tidy
from wargame.errors import InputError
from wargame.folder.locate import SETTINGS
from wargame.places import Board
from wargame.saving import save
from wargame.text import read_text


@dataclass
class Outcome:
    results: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    files: dict[Path, bytes] = field(default_factory=dict)


def survey(folder: Path, layers: Path, *, replace: bool = False) -> Outcome:
    """Nothing is written until every board has been surveyed."""
    plan, outcome = read_plan(folder), Outcome()
    geography = Geography(layers)
    surveyors = [Surveyor(plan, plan.boards[board], geography) for board in plan.settings]
    boards = plan.boards | {surveyor.board.id: surveyor.board for surveyor in surveyors}
    names = _hex_names([*plan.boards.values(), *boards.values()])
    tables = [read_map_table(folder, name, names) for name in COLUMNS]
    homes = _homes(plan, tables[0])
    last = _last_survey(folder, plan, tables, homes, replace)
    fresh = dict(last)
    for surveyor in surveyors:
        board, found = surveyor.board, surveyor.survey()
        fresh[board.id] = {name: list(map(tidy, rows)) for name, rows in found.tables.items()}
        outcome.warnings += found.warnings
        _note_grid(folder / SETTINGS, plan.boards[board.id], board, found.hex_km, outcome)
    gone: set[str] = set()
    unused = dict.fromkeys(plan.key.terrain)
    for table in tables:
        old, new = (_of(table.name, each.values()) for each in (last, fresh))
        if not table.path.is_file():
            old = []  # A table that was thrown away is wanted afresh, not empty.
        elif replace:
            old = [row for row in table.rows if _board_of(row, plan, homes) in plan.settings]
            new = _of(table.name, (fresh[board] for board in plan.settings))
        rows, kept = merged(table.name, old, table.rows, _clear_of(gone, new))
        if table.name == "hexes":
            gone = _hex_names(board for board in boards.values() if not board.fill)
            gone -= {row.get("hex", "") for row in rows}
        for word in (word for row in rows for word in row.get("terrain", row.get("route", "")).split()):
            unused.pop(word, None)
        _note_table(table, rows, kept, replace, outcome)
    if unused:
        outcome.warnings.append(f"Terrain that is nowhere on the map: {', '.join(unused)}.")
    # The lock goes with them, or newer tables would pass for corrections.
    save(outcome.files | {folder / LOCK: lock_bytes(fresh)})
    return outcome


def _note_grid(path: Path, before: Board, board: Board, hex_km: float, outcome: Outcome) -> None:
    if not (grid := board.grid):
        return
    outcome.results.append(f"{board.name}: {grid.width} by {grid.height} hexes, about {hex_km:.3g} km across")
    if board != before:
        text = outcome.files[path].decode() if path in outcome.files else _exact_text(path)
        outcome.files[path] = with_grid(path, text, board.id, grid).encode()
        outcome.results.append(f"{SETTINGS}: the grid of {board.id} is now that size")
        if board.scale and board.scale.replace(" ", "") != f"{hex_km:.3g}km":
            outcome.warnings.append(f'{SETTINGS} gives the scale as "{board.scale}". Is that still true?')


def _note_table(table: Table, rows: list[Row], kept: int, replace: bool, outcome: Outcome) -> None:
    path = table.path
    result = f"{path.name}: {len(rows):,} row{'s' * (len(rows) != 1)}"
    result += f", {kept} of your corrections kept" * bool(kept and not replace)
    if sorted(map(_sorted, rows)) == sorted(map(_sorted, table.rows)):
        outcome.results += [f"{result} (unchanged)"] if rows else []
        return
    is_lost = table.has_comments or (replace and table.rows)
    if is_lost or (kept and table.rows):
        spare = _backup_path(path) if is_lost else path.with_name(f"{path.name}.bak")
        outcome.files[spare] = path.read_bytes()
        result += f"; the old table is in {spare.name}"
    outcome.files[path] = table.spelt(rows)
    outcome.results.append(result)


def _last_survey(
    folder: Path, plan: Plan, tables: list[Table], homes: dict[str, str], replace: bool
) -> dict[str, Tables]:
    try:
        last = read_lock(folder)
    except InputError:
        if replace:
            return {}
        raise
    unsurveyed = set() if replace else plan.settings.keys() - last.keys()
    for table in tables:
        boards = (_board_of(row, plan, homes) for row in table.rows)
        if board := next((id_ for id_ in boards if id_ in unsurveyed), None):
            raise InputError(
                f"{table.path}: the map on board '{board}' was not made by a survey. "
                "Pass --replace to survey over it; the old tables are kept as .bak files."
            )
    return last


def _homes(plan: Plan, hexes: Table) -> dict[str, str]:
    """Each hex's board. One on no grid is left from before the surveyed grid was cut down or renumbered."""
    grids = {id_: board.grid for id_, board in plan.boards.items() if board.grid}
    first = next((id_ for id_ in grids if id_ in plan.settings), "")
    listed = {row["hex"]: row.get("board", first) for row in hexes.rows if "hex" in row}
    return listed | {name: id_ for id_, grid in grids.items() for name in grid.named}


def _board_of(row: Row, plan: Plan, homes: dict[str, str]) -> str:
    """The board of a row that a survey might have written."""
    if "id" in row:
        board = row.get("board", next(iter(plan.boards)))
        return board if board in plan.settings and plan.settings[board].areas else ""
    return homes.get(row.get("hex") or row.get("hexes", "").partition(" ")[0], "")


def _clear_of(gone: set[str], rows: list[Row]) -> list[Row]:
    """No river, road or label is put in a hex that the designer has taken off the map."""
    kept = (row for row in rows if gone.isdisjoint((row.get("hex"), row.get("neighbour"))))
    return [part for row in kept for part in cut(row, lambda link: gone.isdisjoint(link[1]))]


def _of(name: str, boards: Iterable[Tables]) -> list[Row]:
    return [row for tables in boards for row in tables.get(name, [])]


def _hex_names(boards: Iterable[Board]) -> set[str]:
    return {name for board in boards if board.grid for name in board.grid.named}


def _sorted(row: Row) -> list[tuple[str, str]]:
    return sorted(row.items())


def _exact_text(path: Path) -> str:
    """With its own line ends."""
    text = read_text(path)
    return text.replace("\n", "\r\n") if b"\r\n" in path.read_bytes() else text


def _backup_path(path: Path) -> Path:
    """Never over an earlier one: what is replaced exists nowhere else."""
    spares = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    return next(spare for spare in spares if not spare.exists())
