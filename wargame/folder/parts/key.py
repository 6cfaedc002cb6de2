"""The map's key: the tables of terrain and of regions."""

from collections.abc import Mapping

from wargame.folder import cells
from wargame.folder.faults import quoted
from wargame.folder.lookup import Names
from wargame.folder.manifest import ValueColumns
from wargame.folder.settings import name_from
from wargame.folder.stack import Stack
from wargame.folder.tables.records import Record
from wargame.places import Region
from wargame.terrain import PROHIBITED, Cost, Terrain


def read_terrain(stack: Stack, values: ValueColumns) -> dict[str, Terrain]:
    return {id_: _terrain(id_, row, values) for id_, row in stack.by_id("terrain", values.terrain)}


def read_regions(stack: Stack) -> dict[str, Region]:
    return {id_: _region(id_, row) for id_, row in stack.by_id("regions")}


class TerrainNames(Names):
    """Terrain of the kinds that a column takes."""

    def __init__(self, stack: Stack, chart: Mapping[str, Terrain], *kinds: str) -> None:
        known = {id_: None for id_, terrain in chart.items() if terrain.kind in kinds}
        what = "terrain" if len(kinds) > 1 else f"{kinds[0]} terrain"
        super().__init__(what, known, checked="terrain" not in stack.unreadable)
        self.chart, self.kinds = chart, kinds

    def __call__(self, text: str) -> str:
        if text in self.known:
            return text
        if text in self.chart:
            raise ValueError(
                f"The terrain table gives {quoted(text)} the kind {self.chart[text].kind}, "
                f"and this column takes {' or '.join(self.kinds)}."
            )
        return super().__call__(text)


def _cost(text: str) -> Cost:
    if text.casefold() in ("p", PROHIBITED):
        return PROHIBITED
    try:
        cost = cells.number(text)
    except cells.Ambiguous:
        raise
    except ValueError:
        cost = -1
    if cost < 0:
        raise ValueError(f"{quoted(text)} is not a cost. Write a number like 2 or 1/2, or P for prohibited.")
    return cost


def _terrain(id_: str, row: Record, values: ValueColumns) -> Terrain:
    columns = [column for column in sorted(row.cells) if column.partition(" ")[0] == "cost"]
    return Terrain(
        id=id_,
        name=row["name"] or name_from(id_),
        kind=row.choice("kind", "ground", "feature", "hexside", "route"),
        style=row["style"].lower(),
        costs={column.partition(" ")[2]: row.read(column, _cost, 1) for column in columns},
        shift=row.read("shift", cells.whole, 0),
        modifier=row.read("modifier", cells.whole, 0),
        multiplier=row.read("multiplier", lambda text: cells.number(text.strip("x×X ")), 1),
        note=row["note"],
        values=row.values(values.terrain),
        **row.row,
    )


def _region(id_: str, row: Record) -> Region:
    kind, colour = row.choice("kind", "country", "zone"), row.read("colour", cells.colour, "")
    return Region(id=id_, name=row["name"] or name_from(id_), kind=kind, colour=colour, **row.row)
