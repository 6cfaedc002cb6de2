"""A module's zones, decks and other windows, as a game's regions, tracks and boxes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from builder.importer.boards import Field
from builder.importer.words import Ids, printable, slug
from vassal_io import grids
from vassal_io.buildfile import descendants
from vassal_io.maps import DEAD_PILE
from vassal_io.module import Module

_LONGEST_TRACK = 100


@dataclass
class Zones:
    regions: dict[str, str] = field(default_factory=dict)
    """The id of each zone that lies over hexes, by its name."""
    rows: list[dict[str, str]] = field(default_factory=list)
    """Of the places table."""
    places: dict[str, str] = field(default_factory=dict)
    """The id of each box and space, by the module's name for it."""
    windows: dict[str, str] = field(default_factory=dict)
    """The name of the window that shows each box and space, by its id."""
    dead: list[str] = field(default_factory=list)


def zones_of(module: Module, fields: Sequence[Field], ids: Ids) -> Zones:
    found = Zones()
    for name in dict.fromkeys(zone.name for one in fields for zone in one.zones.values()):
        found.regions[name] = ids.new(name, "zone")
    with_hexes = {one.map.id for one in fields}
    sheets = {spot.sheet.name for one in fields for spot in one.spots.values() if spot.sheet}
    for map_ in module.maps:
        for board in map_.boards.values():
            zoned = board.grid if isinstance(board.grid, grids.ZonedGrid) else grids.ZonedGrid((), board.grid)
            for zone in zoned.zones:
                if isinstance(zone.grid, grids.HexGrid) or zone.name in (*found.regions, *sheets):
                    continue
                if not _add_track(found, zone, ids):
                    _add_box(found, zone.name, ids)
            if isinstance(zoned.background, grids.RegionGrid) and map_.id in with_hexes:
                for name in zoned.background.regions.values():
                    _add_box(found, name, ids)
        for deck in descendants(map_.element, "DrawPile"):
            _add_box(found, deck.get("name", ""), ids)
        if map_.id not in with_hexes:
            _add_box(found, map_.name, ids)
        found.windows = dict.fromkeys(found.places.values(), map_.name) | found.windows
    return found


def _add_box(found: Zones, name: str, ids: Ids) -> None:
    if not name.strip() or name in found.places or name in found.dead:
        return
    if DEAD_PILE.search(name):
        found.dead.append(name)
    else:
        found.places[name] = ids.new(name, "box")
        found.rows.append({"id": found.places[name], "name": printable(name), "kind": "box"})


def _add_track(found: Zones, zone: grids.Zone, ids: Ids) -> bool:
    """A zone whose own grid names its parts is a track."""
    names = list(dict.fromkeys(zone.location(*point) for point in _points(zone) if zone.contains(*point)))
    labels = [_label(name, names) for name in names]
    if not 1 < len(names) == len(set(labels)) <= _LONGEST_TRACK or not found.places.keys().isdisjoint(names):
        return False
    id_ = ids.new(zone.name, "track")
    ordered = list(zip(labels, names, strict=True))
    if all(map(str.isdecimal, labels)):
        ordered.sort(key=lambda space: int(space[0]))
    found.places.update((name, f"{id_}.{label}") for label, name in ordered)
    listed = ", ".join(label for label, _ in ordered)
    found.rows.append({"id": id_, "name": printable(zone.name), "kind": "track", "spaces": listed})
    return True


def _label(name: str, names: Sequence[str]) -> str:
    """A space's name without the words that all the track's spaces share."""
    own = [word for word in name.split() if not all(word in other.split() for other in names)]
    label = slug(" ".join(own), "space")
    return str(int(label)) if label.isdecimal() else label


def _points(zone: grids.Zone) -> list[tuple[int, int]]:
    grid = zone.grid
    if isinstance(grid, grids.RegionGrid):
        return list(grid.regions)[: _LONGEST_TRACK + 1]
    if not isinstance(grid, grids.SquareGrid):
        return []
    left, top, right, bottom = zone.bounds
    columns = range(int((left - grid.x0) // grid.dx), int((right - grid.x0) // grid.dx) + 1)
    rows = range(int((top - grid.y0) // grid.dy), int((bottom - grid.y0) // grid.dy) + 1)
    if len(columns) * len(rows) > 4 * _LONGEST_TRACK:
        return []
    return [
        (round(grid.x0 + column * grid.dx), round(grid.y0 + row * grid.dy))
        for row in rows
        for column in columns
    ]
