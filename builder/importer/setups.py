"""A module's set-ups: its predefined games, and what it lays out at the start of a new one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from builder.importer.boards import Field
from builder.importer.zones import Zones
from vassal_io.buildfile import descendants, flag
from vassal_io.errors import FormatError
from vassal_io.grids import hex_grid_at
from vassal_io.log import parse_log
from vassal_io.maps import Atlas
from vassal_io.module import Module
from vassal_io.palette import Palette
from vassal_io.pieces import Piece
from vassal_io.replay import replay

_MOST_SETUPS = 200


@dataclass(frozen=True)
class Setup:
    name: str
    atlas: Atlas
    pieces: list[tuple[Piece, str]]
    """Each with the location that places it, where its pixels do not."""


def setups_of(module: Module, palette: Palette, warn: Callable[[str], None]) -> Iterator[Setup]:
    files: dict[str, str] = {}
    for element in descendants(module.root, "PredefinedSetup"):
        if flag(element, "useFile", True) and not flag(element, "isMenu"):
            files.setdefault(element.get("file", ""), element.get("name", ""))
    if len(files) > _MOST_SETUPS:
        raise FormatError(f"{module.path}: has more than the limit of {_MOST_SETUPS} set-ups")
    for file, name in files.items():
        try:
            with module.archive() as archive:
                position = replay(parse_log(archive.read(file), f"{module.path}: {file}")).opening
        except FormatError as error:
            warn(f"The set-up {name} is left out. {error}")
            continue
        placed = [(piece, "") for _, piece in sorted(position.pieces.items()) if piece.map is not None]
        yield Setup(name, module.atlas(position), placed)
    if at_start := palette.at_start():
        yield Setup("New game", Atlas(module.maps, {}), at_start)


def where(setup: Setup, piece: Piece, location: str, fields: Sequence[Field], zones: Zones) -> str:
    """The id of the hex, box or space where a piece starts; empty if it is in none."""
    map_ = setup.atlas.map(piece.map)
    if map_ is None:
        return ""
    here = [field for field in fields if field.map is map_]
    if location:
        number = location.split()[-1] if location.strip() else ""
        named = (
            field.grid.prefix + number for field in here if field.grid.prefix + number in field.names.values()
        )
        return zones.places.get(location) or next(named, "")
    names = [piece.deck, setup.atlas.location(*piece.spot)]
    if found := setup.atlas.board_at(map_, piece.x, piece.y):
        board, x, y = found
        grid, zone = hex_grid_at(board.grid, x, y)
        for field in here:
            if grid is field.theirs and not piece.deck and field.theirs.cell(x, y) in field.names:
                return field.names[field.theirs.cell(x, y)]
        names.append(zone.name if zone else None)
    return next((zones.places[name] for name in (*names, map_.name) if name in zones.places and name), "")
