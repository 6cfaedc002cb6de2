"""Typing into cells: of counters, terrain, regions and hexes."""

import re
from collections.abc import Collection, Mapping

from builder.editor.reading import Reading
from builder.editor.tables.table import Cells
from wargame.errors import InputError
from wargame.folder.tables.columns import TABLES
from wargame.folder.tables.damage import tidied

_TYPED_IN = ("counters", "terrain", "regions", "hexes")


def counter_values(reading: Reading) -> list[str]:
    """The columns of a counter's own figures."""
    extra = (name for name in reading.columns("counters") if name not in TABLES["counters"].optional)
    return [name for name in extra if not name.startswith("back ")]


def set_cells(reading: Reading, *, table: str, rows: Mapping[str, Cells]) -> None:
    """A counter whose figures a person has typed is no longer a stand-in."""
    figures = {f"{side}{name}" for name in counter_values(reading) for side in ("", "back ")}
    key = "hex" if table == "hexes" else "id"
    for id_, given in rows.items():
        cells = _checked(reading, table, given)
        reconstructed = False if table == "counters" and figures & cells.keys() else None
        if "reconstructed" in cells:
            reconstructed = cells.pop("reconstructed").lower() not in ("", "no", "n")
        if found := reading.table(table).find(**{key: id_}):
            reading.table(table).update(found[0], cells, reconstructed)
        elif table == "hexes" and id_ in reading.game.world.places:
            reading.table(table).add({key: id_, **cells})
        else:
            raise InputError(f'The {table} table has no "{id_}" any more.')


def add_row(reading: Reading, *, table: str, cells: Cells) -> str:
    """Its id is made from its name."""
    cells = _checked(reading, table, cells)
    if not cells.get("name"):
        raise InputError("Give it a name.")
    id_ = new_id(cells["name"], taken_ids(reading))
    reading.table(table).add({"id": id_, **cells})
    return id_


def _checked(reading: Reading, table: str, cells: Cells) -> dict[str, str]:
    if table not in _TYPED_IN or not {*reading.columns(table), "reconstructed"}.issuperset(cells):
        raise InputError(f"The {table} table has no such column.")
    return {column: typed(text) for column, text in cells.items()}


def typed(text: str) -> str:
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "", tidied(text))


def taken_ids(reading: Reading) -> set[str]:
    world = reading.game.world
    return {*world.places, *world.terrain, *world.regions, *world.boards, *reading.game.counters}


def new_id(name: str, taken: Collection[str]) -> str:
    stem = re.sub(r"[\W_]+", "-", name.lower())[:40].strip("-") or "new"
    return next(id_ for id_ in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 3))) if id_ not in taken)
