"""Drawing areas, and saying which places they border."""

from collections.abc import Mapping, Sequence

from shapely import Point, Polygon

from builder.editor.edits import lines
from builder.editor.edits.rows import new_id, taken_ids, typed
from builder.editor.edits.setups import line_of
from builder.editor.reading import Reading, spelt
from builder.editor.tables.table import Row, Table
from wargame.errors import InputError

Rings = Sequence[Sequence[tuple[float, float]]]
_SHARED_BORDER = 0.05
"""In hex widths. Areas that meet only at a corner are not neighbours."""


def add(reading: Reading, *, board: str, rings: Rings, name: str, terrain: str = "") -> str:
    """It borders each area with which it shares an edge."""
    world, name = reading.game.world, typed(name)
    if not name:
        raise InputError("Give it a name.")
    id_, outline = new_id(name, taken_ids(reading)), _outline(rings)
    edge = Polygon(rings[0]).boundary
    touched = (
        place.id
        for place in world.places.values()
        if place.board == board
        and any(
            edge.intersection(Polygon(ring).boundary.buffer(0.005)).length > _SHARED_BORDER
            for ring in world.site(place).outline
        )
    )
    cells = {"id": id_, "name": name, "terrain": terrain, "neighbours": " ".join(touched), "outline": outline}
    reading.table("areas").add(cells | {"board": board if len(world.boards) > 1 else ""})
    return id_


def reshape(reading: Reading, *, outlines: Mapping[str, Rings]) -> None:
    for id_, rings in outlines.items():
        table, row = _row_of(reading, id_)
        cells, at = {"outline": _outline(rings)}, reading.game.world.sites[id_].at
        if at and not any(Polygon(ring).contains(Point(at)) for ring in rings):
            cells["at"] = ""
        table.update(row, cells)


def rename(reading: Reading, *, area: str, name: str) -> None:
    table, row = _row_of(reading, area)
    table.update(row, {"name": typed(name)})


def join(reading: Reading, *, area: str, other: str, on: bool) -> None:
    """A join runs both ways, and either row may hold it."""
    table, row = _row_of(reading, area)
    if other == area or other not in reading.game.world.places:
        raise InputError("An area can only border another place on the map.")
    if not on:
        _unjoin(reading, area, other)
        _unjoin(reading, other, area)
        lines.clear_between(reading, area, other)
    elif other not in spelt(reading.places, row["neighbours"]):
        table.update(row, {"neighbours": f"{row['neighbours']} {other}".strip()})


def remove(reading: Reading, *, area: str) -> None:
    table, row = _row_of(reading, area)
    for line in reading.table("setup"):
        if line_of(reading, line)["where"] == area:
            raise InputError(f"{line['counter']} is set up there. Move it first, under Set-up.")
    for other in reading.game.world.neighbours(reading.game.world.places[area]):
        _unjoin(reading, other.id, area)
    lines.clear_around(reading, {area})
    table.remove(row)


def _unjoin(reading: Reading, one: str, other: str) -> None:
    table, row = _row_of(reading, one, needed=False)
    joined = spelt(reading.places, row["neighbours"])
    if other in joined:
        table.update(row, {"neighbours": " ".join(id_ for id_ in joined if id_ != other)})


def _row_of(reading: Reading, id_: str, *, needed: bool = True) -> tuple[Table, Row]:
    for table in map(reading.table, ("areas", "places", "hexes")):
        if row := next((row for row in table if row.key == id_), None):
            return table, row
    if needed:
        raise InputError(f'There is no area "{id_}" any more.')
    return table, Row(id_)


def _outline(rings: Rings) -> str:
    if not rings or any(len(ring) < 3 for ring in rings):
        raise InputError("An outline needs three corners or more.")
    return "; ".join(" ".join(f"{round(part, 3):g}" for corner in ring for part in corner) for ring in rings)
