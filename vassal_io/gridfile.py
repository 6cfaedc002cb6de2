"""A board's grid, from its elements in a build file."""

import math
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from vassal_io import grids
from vassal_io.buildfile import children, descendants, flag, kind, number
from vassal_io.traits import whole_number

_OBLIQUE = "VASSAL.build.module.map.boardPicker.board.mapgrid.ObliqueHexGridNumbering"
_HEX_HEIGHT = 64.0
_HEX_WIDTH = math.sqrt(3) / 2 * _HEX_HEIGHT


def grid_in(holder: Element, size: tuple[int, int]) -> grids.Grid | None:
    """The grid of a board, a zone or a zoned grid's background."""
    found = list(children(holder, "HexGrid", "SquareGrid", "RegionGrid", "ZonedGrid"))
    if not found:
        return None
    element = found[-1]
    match kind(element):
        case "HexGrid":
            dy, dx = _spacing(element, "dy", _HEX_HEIGHT), _spacing(element, "dx", _HEX_WIDTH)
            # The engine takes the default width for one that was never set.
            dx = math.sqrt(3) / 2 * dy if dx == _HEX_WIDTH else dx
            x0, y0 = number(element, "x0"), number(element, "y0", 32)
            numbering = _numbering(element)
            own = "" if numbering else next((one.tag for one in element if "umbering" in one.tag), "")
            return grids.HexGrid(x0, y0, dx, dy, flag(element, "sideways"), numbering, size, own)
        case "SquareGrid":
            dx, dy = _spacing(element, "dx", 48.0), _spacing(element, "dy", 48.0)
            x0, y0 = number(element, "x0", 24), number(element, "y0", 24)
            return grids.SquareGrid(x0, y0, dx, dy, _numbering(element), size)
        case "RegionGrid":
            regions = descendants(element, "Region")
            points = {(number(r, "originx"), number(r, "originy")): r.get("name", "") for r in regions}
            return grids.RegionGrid(points)
    background = grid_in(element, size)
    return grids.ZonedGrid(tuple(_zone(zone, background) for zone in _zones(element)), background)


def _zones(holder: Element) -> Iterator[Element]:
    for child in holder:
        if kind(child) == "Zone":
            yield child
        elif kind(child).endswith("Folder"):
            yield from _zones(child)


def _zone(element: Element, background: grids.Grid | None) -> grids.Zone:
    corners = (corner.partition(",") for corner in element.get("path", "").split(";") if corner)
    outline = tuple((whole_number(x), whole_number(y)) for x, _, y in corners)
    left, top, right, bottom = grids.bounds_of(outline)
    grid = background if flag(element, "useParentGrid") else grid_in(element, (right - left, bottom - top))
    return grids.Zone(element.get("name", ""), outline, element.get("locationFormat", "$name$"), grid)


def _numbering(grid: Element) -> grids.Numbering | None:
    # Modules have oblique classes of their own under the same short name, each counting in its own way.
    oblique = (child for child in grid if child.tag == _OBLIQUE and "direction" not in child.attrib)
    element = next(children(grid, "HexGridNumbering", "SquareGridNumbering"), next(oblique, None))
    if element is None:
        return None
    columns, rows = (
        grids.Axis(
            letters=element.get(f"{axis}Type", "N").startswith("A"),
            leading=number(element, f"{axis}Leading", 1),
            offset=number(element, f"{axis}Off", 1),
            descending=flag(element, f"{axis}Descend"),
        )
        for axis in "hv"
    )
    return grids.Numbering(
        columns,
        rows,
        column_first=element.get("first", "H").startswith("H"),
        separator=element.get("sep", ""),
        stagger=flag(element, "stagger", True),
        format=element.get("locationFormat", "$gridLocation$"),
        oblique=element.tag == _OBLIQUE,
    )


def _spacing(element: Element, name: str, default: float) -> float:
    try:
        spacing = float(element.get(name, ""))
    except ValueError:
        return default
    return spacing if 0.01 < spacing < 1e6 else default
