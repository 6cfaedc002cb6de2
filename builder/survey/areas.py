"""The outlines of an area map."""

from collections.abc import Sequence

import shapely
from shapely.affinity import scale, translate
from shapely.geometry.base import BaseGeometry
from shapely.ops import polylabel

from builder.survey.cover import drawn
from builder.survey.geography import Geography, SettingError, read_degrees
from builder.survey.settings import Area
from builder.survey.warp import Warp
from wargame.grid import Point

DETAIL = 0.03
"""In hex widths: wrinkles that are finer do not print."""
POND = 0.25
"""In square hex widths: a smaller hole or islet is not drawn."""


class AreaMap:
    """Areas in the order given, each taking what the earlier ones have left of its shape."""

    def __init__(self, board: str, size: Point, geography: Geography, warp: Warp) -> None:
        self.board, self.geography, self.warp = board, geography, warp
        self.whole = shapely.box(0, 0, *size)
        self.free: BaseGeometry = self.whole
        self.found: list[tuple[Area, BaseGeometry, Point | None]] = []

    def add(self, area: Area) -> None:
        if not (area.layer or area.outline):
            raise SettingError("an area needs a `layer` or an `outline`.")
        if min(area.enlarge) <= 0:
            raise SettingError("both figures of `enlarge` must be above 0.")
        shape: BaseGeometry = self.whole
        if area.layer:
            features = self.geography.features(area.layer, area.where)
            shape = shape.intersection(shapely.union_all(self.warp.shapes([one.shape for one in features])))
        if area.outline:
            shape = shape.intersection(self.warp.shape(drawn(area.outline)))
        at = self.warp.point(read_degrees(area.at)[0]) if area.at else None
        if area.enlarge != (1, 1) and _parts(shape):
            shape = scale(shapely.MultiPolygon(_parts(shape, area.smallest)), *area.enlarge)
            if at:
                shape = translate(shape, at[0] - shape.centroid.x, at[1] - shape.centroid.y)
        shape = shape.intersection(self.free)
        shape = shapely.set_precision(shapely.MultiPolygon(_parts(shape, area.smallest)), 0.01)
        # Lakes, and islands that are nobody's, are filled in.
        shape = shapely.union_all([shapely.Polygon(part.exterior) for part in _parts(shape)], grid_size=0.01)
        if shape.is_empty:
            raise SettingError(f"nothing of {area.id} is left on the board.")
        shape = shapely.MultiPolygon(_parts(shape.intersection(self.free, grid_size=0.01), 0))
        self.free = shapely.MultiPolygon(_parts(self.free.difference(shape, grid_size=0.01), 0))
        self.found.append((area, shape, at))

    def rows(self) -> list[dict[str, str]]:
        shapes = [shapely.MultiPolygon(_parts(shape)) for _, shape, _ in self.found]
        rows = []
        for (area, shape, at), plain in zip(self.found, _simplified(shapes), strict=True):
            parts = _parts(plain, 0)
            if at is None:
                middle = polylabel(parts[0], 0.02)
                at = (middle.x, middle.y)
            rings = (
                " ".join(map(_spelt, part.exterior.coords[:-1]))
                for whole in parts
                for part in _unholed(whole)
            )
            rows.append(
                {
                    "id": area.id,
                    "name": area.name,
                    "kind": "area",
                    "board": self.board,
                    "terrain": area.terrain,
                    "regions": area.regions,
                    "neighbours": self._touching(area, shape) if area.neighbours is None else area.neighbours,
                    "at": _spelt(at),
                    "outline": "; ".join(rings),
                }
            )
        return rows

    def _touching(self, area: Area, shape: BaseGeometry) -> str:
        """Areas that share a stretch of border, and not just a point."""
        rim = shape.buffer(DETAIL)
        others = ((other, far) for other, far, _ in self.found if other is not area)
        return " ".join(other.id for other, far in others if rim.intersection(far).area > 4 * DETAIL**2)


def _simplified(shapes: list[shapely.MultiPolygon]) -> list[BaseGeometry]:
    """Both sides of a border are simplified alike, so that no gap opens."""
    edges = shapely.union_all([shape.boundary for shape in shapes], grid_size=0.01)
    tiles = shapely.get_parts(shapely.polygonize(shapely.get_parts(edges)))
    owned = [[tile for tile in tiles if shape.contains(tile.point_on_surface())] for shape in shapes]
    return list(shapely.coverage_simplify([shapely.coverage_union_all(own) for own in owned], 2 * DETAIL))


def _unholed(part: shapely.Polygon) -> list[shapely.Polygon]:
    """An outline has no inner rings, so an area that surrounds another is cut in two through it."""
    part = shapely.Polygon(
        part.exterior, [ring for ring in part.interiors if shapely.Polygon(ring).area > POND]
    )
    if not part.interiors:
        return [part]
    west, north, east, south = part.bounds
    cut = shapely.Polygon(part.interiors[0]).point_on_surface().x
    halves = (
        part.intersection(shapely.box(left, north, right, south))
        for left, right in ((west, cut), (cut, east))
    )
    return [piece for half in halves for whole in _parts(half, 0) for piece in _unholed(whole)]


def _parts(shape: BaseGeometry, smallest: float = POND) -> list[shapely.Polygon]:
    """Largest first. The largest is kept however small it is."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    polygons = sorted(
        (one for one in parts if isinstance(one, shapely.Polygon) and one.area), key=lambda one: -one.area
    )
    return polygons[:1] + [one for one in polygons[1:] if one.area >= smallest]


def _spelt(point: Sequence[float]) -> str:
    return f"{round(point[0], 2) + 0:g} {round(point[1], 2) + 0:g}"
