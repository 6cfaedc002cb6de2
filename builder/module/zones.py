"""A board's places as the engine's zones and grids."""

import math
from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element

from builder.conventions.layout import BoardLayout, Rect
from vassal_io.write.components import component
from vassal_io.write.text import literal
from wargame.grid import PITCH, Grid, Numbering, Point, Section
from wargame.hexes import Hex

HEX_ZONE = "Hexes"
"""Begins the name of each zone of hexes. The other zones bear their place's id."""
_GRIDS = "module.map.boardPicker.board"

Ring = Sequence[tuple[int, int]]


def zoned_grid(zones: Iterable[Element]) -> Element:
    return component(f"{_GRIDS}.ZonedGrid", *zones)


def box_zone(name: str, title: str, rect: Rect, snap: tuple[int, int] | None = None) -> Element:
    """Pieces lie where they are dropped, unless they `snap` to one spot."""
    x, y, width, height = rect
    grids = []
    if snap:
        spot = component(f"{_GRIDS}.Region", name=name, originx=snap[0], originy=snap[1])
        grids.append(component(f"{_GRIDS}.RegionGrid", spot, snapto=True, visible=False))
    ring = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
    return _zone(name, literal(title), [ring], *grids)


def board_zones(layout: BoardLayout) -> Iterator[Element]:
    """In the order in which `BoardLayout.place_at` tries them."""
    world = layout.world
    for place, rect in layout.cells.items():
        snap = None if place.kind == "box" else layout.centre(place)
        yield box_zone(place.id, world.title(place), rect, snap)
    for place, rings in layout.outlines.items():
        yield _zone(place.id, literal(world.title(place)), [_whole(ring) for ring in rings])
    if (grid := layout.board.grid) and grid.numbering != "offset":
        yield from _zone_for_each_number(layout, grid)
    elif grid:
        blocks: dict[Numbering, list[Hex]] = {numbering: [] for numbering in (*grid.sections, grid)}
        for place in world.places.values():
            if place.hex and place.board == layout.board.id:
                blocks[_numbering_of(grid, place.hex)].append(place.hex)
        for index, (numbering, hexes) in enumerate(blocks.items(), 1):
            if hexes:
                outline = [_whole(map(layout.pixel, ring)) for ring in _outline(grid, hexes)]
                name = HEX_ZONE if numbering is grid else f"{HEX_ZONE} {index}"
                location = literal(numbering.prefix) + "$gridLocation$"
                yield _zone(name, location, outline, _hex_grid(layout, grid, numbering, outline))


def _zone_for_each_number(layout: BoardLayout, grid: Grid) -> Iterator[Element]:
    """VASSAL 3.7 counts only the straight lines of an oblique or doubled grid, so a zone spells the other part."""
    straight = int((grid.orientation == "flat") != (grid.order == "column-row"))
    lines: dict[str, list[Hex]] = {}
    for place in layout.world.places.values():
        if place.hex and place.board == layout.board.id:
            lines.setdefault(grid.parts(*grid.numbers(place.hex))[1 - straight], []).append(place.hex)
    for label, hexes in lines.items():
        before, after = (label + grid.separator, "") if straight else ("", grid.separator + label)
        location = f"{literal(grid.prefix + before)}$gridLocation${literal(after)}"
        outline = [_whole(map(layout.pixel, ring)) for ring in _outline(grid, hexes)]
        yield _zone(f"{HEX_ZONE} {label}", location, outline, _hex_grid(layout, grid, grid, outline))


def _whole(ring: Iterable[Point]) -> Ring:
    return [(round(x), round(y)) for x, y in ring]


def _zone(name: str, location: str, rings: Sequence[Ring], *grids: Element) -> Element:
    # A zone is one polygon. Going out to each ring and back along the same line encloses nothing.
    points = [point for ring in rings for point in (*ring, ring[0], rings[0][0])][:-2]
    points += rings[-1][:1] if len(rings) > 1 else []
    path = ";".join(f"{x},{y}" for x, y in points)
    return component(
        f"{_GRIDS}.mapgrid.Zone", *grids, name=name, path=path, locationFormat=location, useParentGrid=False
    )


def _numbering_of(grid: Grid, hex_: Hex) -> Numbering:
    column, row = grid.numbers(hex_)
    return next((section for section in grid.sections if section.holds(column, row)), grid)


def _way(ends: tuple[int, int]) -> int:
    return 1 if ends[1] >= ends[0] else -1


def _outline(grid: Grid, hexes: Sequence[Hex]) -> Iterator[list[Point]]:
    """The rings of hexsides that bound these hexes."""
    inside = set(hexes)
    sides = {
        (hex_, side): None
        for hex_ in hexes
        for side, neighbour in enumerate(hex_.neighbours())
        if neighbour not in inside
    }
    while sides:
        hex_, side = next(iter(sides))
        ring = []
        while (hex_, side) in sides:
            del sides[hex_, side]
            ring.append(grid.corners(hex_)[side])
            ahead = hex_.neighbours()[(side + 1) % 6]
            hex_, side = (ahead, (side - 1) % 6) if ahead in inside else (hex_, (side + 1) % 6)
        yield ring


def _hex_grid(layout: BoardLayout, grid: Grid, numbering: Numbering, outline: Sequence[Ring]) -> Element:
    """The engine knows only flat-topped hexes, odd columns lower; `sideways` swaps x and y for the rest."""
    sideways = grid.orientation == "pointy"
    pitch, size = PITCH * layout.scale, layout.scale
    # An unshifted line must be the engine's line 0, so it may lie just off the map.
    before = -grid.first_shifted
    x, y = layout.pixel(grid.centre(grid.hex_at(0, before) if sideways else grid.hex_at(before, 0)))

    # Falling numbers count down from a figure that the engine takes from the zone's size.
    xs, ys = zip(*(point for ring in outline for point in ring), strict=True)
    tops = math.floor((max(xs) - min(xs)) / size + 0.5), math.floor((max(ys) - min(ys)) / pitch + 0.5)
    raw_first = (0, -before) if sideways else (-before, 0)
    styles = (numbering.column_style, numbering.row_style)
    firsts, falls = _first_numbers(grid, numbering)
    offsets = [
        first - (style == "letters") - (top - raw if falling else raw)
        for first, style, top, raw, falling in zip(firsts, styles, tops, raw_first, falls, strict=True)
    ]
    h, v = (1, 0) if sideways else (0, 1)
    numbers = component(
        f"{_GRIDS}.mapgrid.HexGridNumbering",
        first="H" if (numbering.order == "column-row") != sideways else "V",
        sep=numbering.separator,
        hType="A" if styles[h] == "letters" else "N",
        vType="A" if styles[v] == "letters" else "N",
        hLeading=max(numbering.digits - 1, 0),
        vLeading=max(numbering.digits - 1, 0),
        hOff=offsets[h],
        vOff=offsets[v],
        hDescend=falls[0],
        vDescend=falls[1],
        stagger=False,
        visible=False,
        locationFormat="$gridLocation$" if grid.numbering == "offset" else "$column$",
    )
    x0, y0 = (round(y), round(x)) if sideways else (round(x), round(y))
    return component(
        f"{_GRIDS}.HexGrid", numbers, dx=pitch, dy=float(size), x0=x0, y0=y0, sideways=sideways, snapTo=True
    )


def _first_numbers(grid: Grid, numbering: Numbering) -> tuple[tuple[int, int], tuple[bool, bool]]:
    """The numbers that the grid's west column and north row would bear, and whether each falls from there."""
    if not isinstance(numbering, Section):
        return (grid.columns[0], grid.rows[0]), (_way(grid.columns) < 0, _way(grid.rows) < 0)
    column = numbering.first_column - (numbering.columns[0] - grid.columns[0]) * _way(grid.columns)
    row = numbering.first_row - (numbering.rows[0] - grid.rows[0]) * _way(grid.rows)
    return (column, row), (False, False)
