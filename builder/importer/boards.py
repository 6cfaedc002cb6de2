"""A module's hex grids as a game's boards."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter

from builder.importer import numbering
from builder.importer.lattices import Lattice, Spot, extent_of, lattices_of, spot_at, zoned_grid
from builder.importer.numbering import Cell, Fit
from builder.importer.words import Ids
from vassal_io import grids
from vassal_io.maps import Board, Map
from vassal_io.module import Module
from wargame import limits
from wargame.errors import InputError
from wargame.grid import Grid


@dataclass
class Field:
    """The hexes of one of a module's boards that lie on one lattice, and go by one set of names."""

    id: str
    map: Map
    board: Board
    zone: str
    """The zone whose own grid this is, if it is one's."""
    theirs: grids.HexGrid
    spots: dict[Cell, Spot]
    grid: Grid
    names: dict[Cell, str] = field(default_factory=dict)
    """The game's name for each of the engine's cells that is on the map."""

    @cached_property
    def zones(self) -> dict[Cell, grids.Zone]:
        """The zone that each hex lies in, unless that is the whole field or has a grid of its own."""
        return {
            cell: zone
            for cell, spot in self.spots.items()
            if (zone := spot.zone) and (zone.grid is None or zone.grid is zoned_grid(self.board).background)
        }

    @cached_property
    def by_location(self) -> dict[str, str]:
        """The game's name for a hex, by the module's name or bare number for it."""
        location = zoned_grid(self.board).location
        numbers = {spot.number: self.names[cell] for cell, spot in self.spots.items()}
        return numbers | {location(*spot.pixel) or "": self.names[cell] for cell, spot in self.spots.items()}

    @property
    def named_alike(self) -> bool:
        """Whether the referee can tell every hex by the module's name or number for it."""

        def found(spot: Spot) -> str:
            names = (zoned_grid(self.board).location(*spot.pixel) or "", spot.number)
            spelt = (prefix + name.strip() for name in names for prefix in ("", self.grid.prefix))
            return next((name for name in spelt if name in self.grid.named), "")

        return all(found(self.spots[cell]) == name for cell, name in self.names.items())

    def anchors(self) -> dict[str, list[int]]:
        """The pixels of the hexes nearest the four corners."""
        centres = {name: self.theirs.centre(*cell) for cell, name in self.names.items()}
        corners = ((1, 1), (-1, 1), (1, -1), (-1, -1))
        chosen = (
            min(centres, key=lambda n: across * centres[n][0] + down * centres[n][1])
            for across, down in corners
        )
        return {name: list(centres[name]) for name in chosen}

    def take(self, fit: Fit, prefix: str = "") -> None:
        grid, names = fit
        sections = tuple(replace(section, prefix=prefix + section.prefix) for section in grid.sections)
        self.grid = replace(grid, prefix=prefix + grid.prefix, sections=sections)
        self.names = {cell: prefix + name for cell, name in names.items()}


def fields_of(
    module: Module, ids: Ids, printed: Mapping[str, str], warn: Callable[[str], None]
) -> list[Field]:
    """`printed` has the true names of a few hexes, by the names that an import without it gives them."""
    fields: list[Field] = []
    room = 4 * limits.HEXES
    for map_ in module.maps:
        for board in map_.boards.values():
            for lattice in lattices_of(board):
                bounds = [zone.bounds if zone else (0, 0, *board.size) for zone, _ in lattice]
                extents = [extent_of(lattice[0][1], one) for one in bounds]
                room -= sum(len(columns) * len(rows) for columns, rows in extents)
                if room < 0 or sum(len(one.names) for one in fields) > limits.HEXES:
                    raise InputError(f"{module.path}: has more hexes than the limit of {limits.HEXES:,}.")
                cells = {(column, row) for columns, rows in extents for column in columns for row in rows}
                for zone, spots, fit in _named(board, lattice, sorted(cells)):
                    id_ = ids.new(f"{board.name} {zone}" if fields else board.name, "board")
                    fields.append(Field(id_, map_, board, zone, lattice[0][1], spots, *fit))
    _keep_apart(fields)
    renamed = _rename(fields, printed)
    _keep_apart(fields)
    for one in fields:
        if one.id not in renamed and (remark := _unlike(one)):
            warn(remark)
    return fields


def _keep_apart(fields: Sequence[Field]) -> None:
    """Of boards that share numbers, the largest keeps them."""
    taken: set[str] = set()
    for one in sorted(fields, key=lambda one: -len(one.names)):
        if not taken.isdisjoint(one.grid.named):
            one.take((one.grid, one.names), f"{one.id}-")
        taken.update(one.grid.named)


def _rename(fields: Sequence[Field], printed: Mapping[str, str]) -> set[str]:
    renamed, left = set(), dict(printed)
    for one in fields:
        if known := {cell: left.pop(name) for cell, name in one.names.items() if name in left}:
            found = list(numbering.fits(one.names, one.theirs.sideways, known))
            if not found:
                raise InputError(
                    f"--hex: no numbering gives those names on {one.board.name}. Check each one."
                )
            if unsure := [c for c in one.names if any(names[c] != found[0][1][c] for _, names in found)]:
                raise InputError(
                    f"--hex: those names fit more than one numbering. Name {one.names[unsure[-1]]} too."
                )
            one.take(found[0])
            renamed.add(one.id)
    if left:
        raise InputError(f"--hex: without --hex, the import has no hex {next(iter(left))}.")
    return renamed


def _unlike(one: Field) -> str:
    """Why the names are not those that players see, or nothing."""
    cell = next((cell for cell, name in one.names.items() if one.spots[cell].seen != name), None)
    spot = one.spots[cell or next(iter(one.names))]
    formats = [part.format for part in (spot.grid.numbering, spot.sheet) if part]
    if spot.grid.unread_numbering:
        why = f"is numbered by the module's own Java ({spot.grid.unread_numbering})"
    elif not spot.grid.numbering:
        why = "has no hex numbers in the module"
    elif any(text.startswith("{") for text in formats):
        why = "names its hexes by an expression, which is not run"
    elif cell is not None:
        shared = one.names[cell].endswith(f"-{spot.seen}")
        why = (
            "shares its hex numbers with another board"
            if shared
            else "is numbered in a way that a game folder cannot describe"
        )
        return f"{one.board.name} {why}, so its {spot.seen} is called {one.names[cell]}."
    else:
        return ""
    return (
        f"{one.board.name} {why}, so the names in hexes.csv are made up: {next(iter(one.anchors()))} is at its top "
        "left. For the printed ones, import again with --hex MADE-UP=PRINTED for three hexes far apart."
    )


def _named(board: Board, lattice: Lattice, cells: list[Cell]) -> Iterator[tuple[str, dict[Cell, Spot], Fit]]:
    """The whole lattice as one board if one grid can name it, and otherwise a board for each of its grids."""
    theirs, own = lattice[0][1], {id(grid) for _, grid in lattice}
    found = ((cell, spot_at(board, theirs.centre(*cell))) for cell in cells)
    spots = {cell: spot for cell, spot in found if spot and id(spot.grid) in own}
    if len(lattice) > 1 and _is_field(spots) and (fit := _as_seen(spots, theirs.sideways)):
        yield "", spots, fit
        return
    for zone, grid in lattice:
        part = {cell: spot for cell, spot in spots.items() if spot.grid is grid}
        if _is_field(part):
            fit = (
                _as_seen(part, theirs.sideways)
                or _padded(part, grid)
                or numbering.counted(part, grid.sideways)
            )
            yield zone.name if zone else "", part, fit


def _is_field(spots: Mapping[Cell, Spot]) -> bool:
    return len({cell[0] for cell in spots}) > 1 and len({cell[1] for cell in spots}) > 1


def _as_seen(spots: Mapping[Cell, Spot], sideways: bool) -> Fit | None:
    """By the names that players see or, failing that, by the bare numbers."""
    for name_of in (attrgetter("seen"), attrgetter("number")):
        sheets: dict[tuple[int, int], dict[Cell, str]] = {}
        for cell, spot in spots.items():
            sheets.setdefault((id(spot.grid), id(spot.sheet)), {})[cell] = name_of(spot)
        names = {cell: name for sheet in sheets.values() for cell, name in sheet.items()}
        if len(set(names.values()) - {""}) == len(names):
            fit = next(numbering.fits(names, sideways, names), None)
            if fit := fit or numbering.fit_sheets(sheets.values(), sideways):
                return fit
    return None


def _padded(spots: Mapping[Cell, Spot], grid: grids.HexGrid) -> Fit | None:
    """The module's numbers with zeros and a hyphen enough to keep every name apart."""
    if not (theirs := grid.numbering):
        return None
    numbers = {cell: grid.numbered(*grid.cell(*spot.pixel)) for cell, spot in spots.items()}
    for leading in (1, 2, 3):
        columns, rows = (replace(axis, leading=leading) for axis in (theirs.columns, theirs.rows))
        padded = replace(
            theirs, columns=columns, rows=rows, separator="-" * (columns.letters and rows.letters)
        )
        names = {cell: padded.number(*number) for cell, number in numbers.items()}
        if fit := next(numbering.fits(names, grid.sideways, names), None):
            return fit
    return None
