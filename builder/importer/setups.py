"""A module's set-ups: its predefined games, and what it lays out at the start of a new one."""

import re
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
_TURN = re.compile(r"\b(?:turn|gt) ?0?([1-9]\d?)\b", re.IGNORECASE)
_TIME = re.compile(r"turn|entry|arriv|calendar|time|move", re.IGNORECASE)
_TRAY = re.compile(r"tray|deploy|set[- ]?up|at[- ]start|initial|starting", re.IGNORECASE)
_LATER = re.compile(r"reinforce|replace|reserve|pool|schedule|aircraft", re.IGNORECASE)


@dataclass(frozen=True)
class Setup:
    name: str
    atlas: Atlas
    pieces: list[tuple[Piece, str]]
    """Each with the location that places it, where its pixels do not."""


def setups_of(
    module: Module, palette: Palette, warn: Callable[[str], None], progress: Callable[[str], None]
) -> Iterator[Setup]:
    files: dict[str, str] = {}
    for element in descendants(module.root, "PredefinedSetup"):
        if flag(element, "useFile", True) and not flag(element, "isMenu"):
            files.setdefault(element.get("file", ""), element.get("name", ""))
    if len(files) > _MOST_SETUPS:
        raise FormatError(f"{module.path}: has more than the limit of {_MOST_SETUPS} set-ups")
    for index, (file, name) in enumerate(files.items(), 1):
        progress(f"Reading set-up {index} of {len(files)}: {name}")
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
        named = (field.by_location.get(text) for text in (location, *location.split()[-1:]) for field in here)
        return zones.places.get(location) or next(filter(None, named), "")
    names = [piece.deck, setup.atlas.location(*piece.spot)]
    if found := setup.atlas.board_at(map_, piece.x, piece.y):
        board, x, y = found
        grid, zone = hex_grid_at(board.grid, x, y)
        for field in here if not piece.deck and (grid or not (zone and zone.grid)) else ():
            if field.board is board and (cell := field.theirs.cell(x, y)) in field.names:
                return field.names[cell]
        names.append(zone.name if zone else None)
    return next((zones.places[name] for name in (*names, map_.name) if name in zones.places and name), "")


def is_tally(place: str, zones: Zones) -> bool:
    """Whether it is a space on a track that counts something, as against one where units wait their turn."""
    name = f"{place} {zones.windows.get(place)}"
    is_space = "." in place and place in zones.windows
    return is_space and not any(sign.search(name) for sign in (_TRAY, _LATER, _TIME))


def entry(place: str, zones: Zones) -> dict[str, str]:
    """How a unit that starts in a box comes into play, as far as the box's name tells: its set-up cells.

    A module does not say where it may be put, so that is left as any hex.
    """
    names = (name for name, id_ in zones.places.items() if id_ == place)
    name = " ".join((*names, zones.windows.get(place, ""))) if place in zones.windows else ""
    if turn := _TURN.search(name):
        return {"where": "hex", "turn": turn[1], "waits": place, "reconstructed": "yes"}
    if _TRAY.search(name) and not _LATER.search(name):
        return {"where": "hex", "waits": place, "reconstructed": "yes"}
    return {"where": place}
