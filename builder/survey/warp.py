"""Lays the globe on a board: flat inside a box, or bent so that anchors fall where they are told."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from builder.survey.geography import Degrees, SettingError
from wargame.grid import Point

Points = NDArray[np.float64]
EARTH_KM = 6371.0
BATCH = 5000
"""Points bent at a time; each is measured against every anchor."""


def flattened(degrees: Points, centre: Degrees) -> Points:
    """Kilometres east and south of a centre, in the stereographic projection, which keeps shapes."""
    east, north = np.radians(degrees[:, 0] - centre[0]), np.radians(degrees[:, 1])
    sine, cosine = np.sin(np.radians(centre[1])), np.cos(np.radians(centre[1]))
    scale = 2 * EARTH_KM / np.maximum(1 + sine * np.sin(north) + cosine * np.cos(north) * np.cos(east), 1e-6)
    up = cosine * np.sin(north) - sine * np.cos(north) * np.cos(east)
    return np.column_stack([scale * np.cos(north) * np.sin(east), -scale * up])


def extent_km(bounds: Sequence[float]) -> Point:
    """A box's width and height, measured through its middle."""
    if len(bounds) != 4 or not (bounds[0] < bounds[2] and -90 <= bounds[1] < bounds[3] <= 90):
        raise SettingError("bounds must be [west, south, east, north] in degrees, like [14, 49, 24, 55].")
    west, south, east, north = bounds
    x, y = (west + east) / 2, (south + north) / 2
    ends = flattened(np.array([(west, y), (east, y), (x, north), (x, south)]), (x, y))
    return float(ends[1, 0] - ends[0, 0]), float(ends[3, 1] - ends[2, 1])


class Warp:
    """A thin-plate spline: of all the sheets that meet the anchors, the one that bends least."""

    def __init__(self, anchors: Sequence[tuple[Degrees, Point]], size: Point, stiffness: float = 0) -> None:
        degrees = np.array([anchor[0] for anchor in anchors], dtype=float)
        spots = np.array([anchor[1] for anchor in anchors], dtype=float)
        if len(np.unique(degrees, axis=0)) < len(degrees) or len(np.unique(spots, axis=0)) < 2:
            raise SettingError("anchors must be at least two different places, in different hexes.")
        self._centre = (float(degrees[:, 0].mean()), float(degrees[:, 1].mean()))
        flat = flattened(degrees, self._centre)
        # Shifting, turning and scaling come first, so two anchors, or several in a line, are enough.
        source, target = flat @ [1, 1j], spots @ [1, 1j]
        self._turn, self._shift = np.linalg.lstsq(np.column_stack([source, np.ones(len(flat))]), target)[0]
        self._knots = self._placed(degrees)
        self._weights = self._solved(spots - self._knots, stiffness)
        self.hex_km = float(1 / abs(self._turn))
        self._frame = shapely.box(-2, -2, size[0] + 2, size[1] + 2)
        reach = 1.5 * float(np.hypot(*size)) * self.hex_km / 111
        across = reach / max(np.cos(np.radians(min(abs(self._centre[1]) + reach, 89))), 0.1)
        x, y = self._centre
        across, reach = min(across, 120), min(reach, 80)
        self._window = shapely.box(x - across, y - reach, x + across, y + reach)

    @classmethod
    def boxed(cls, bounds: Sequence[float], size: Point, hex_km: float = 0) -> "Warp":
        """North up, with the box in the middle of the board."""
        width, height = extent_km(bounds)
        half = height / (hex_km or max(width / size[0], height / size[1])) / 2
        west, south, east, north = bounds
        x, y = size[0] / 2, size[1] / 2
        return cls(
            [(((west + east) / 2, north), (x, y - half)), (((west + east) / 2, south), (x, y + half))], size
        )

    def points(self, degrees: Points) -> Points:
        placed = self._placed(degrees)
        batches = np.array_split(placed, len(placed) // BATCH + 1)
        bent: Points = np.vstack([batch + self._terms(batch) @ self._weights for batch in batches])
        return bent.round(6)

    def point(self, degrees: Degrees) -> Point:
        x, y = self.points(np.array([degrees], dtype=float))[0]
        return float(x), float(y)

    def shapes(self, shapes: Sequence[BaseGeometry]) -> list[BaseGeometry]:
        """Each shape on the board, cut off a little beyond its edges; empty if it misses the board."""
        near = _cut(shapely.force_2d(np.array(shapes, dtype=object)), self._window)
        bent = shapely.transform(shapely.segmentize(near, self.hex_km / 222), self.points)
        return list(_cut(bent, self._frame))

    def shape(self, shape: BaseGeometry) -> BaseGeometry:
        return self.shapes([shape])[0]

    def _placed(self, degrees: Points) -> Points:
        placed = flattened(degrees, self._centre) @ [1, 1j] * self._turn + self._shift
        return np.column_stack([placed.real, placed.imag])

    def _terms(self, points: Points) -> Points:
        squares = ((points[:, None, :] - self._knots[None, :, :]) ** 2).sum(axis=2)
        bends = squares * np.log(np.maximum(squares, 1e-12)) / 2
        return np.column_stack([bends, np.ones(len(points)), points - self._knots.mean(axis=0)])

    def _solved(self, misses: Points, stiffness: float) -> Points:
        count = len(misses)
        terms = self._terms(self._knots)
        terms[:, :count] += stiffness * np.eye(count)
        system = np.vstack([terms, np.column_stack([terms[:, count:].T, np.zeros((3, 3))])])
        return np.asarray(
            np.linalg.lstsq(system, np.vstack([misses, np.zeros((3, 2))]), 1e-11)[0], dtype=float
        )


def _cut(shapes: NDArray[np.object_], frame: shapely.Polygon) -> NDArray[np.object_]:
    """What lies inside a frame, with any polygon that crosses itself mended."""
    shapes = np.where(
        shapely.intersects(shapely.envelope(shapes), frame), shapes, np.array(shapely.Polygon())
    )
    broken = ~shapely.is_valid(shapes)
    shapes[broken] = shapely.make_valid(shapes[broken], method="structure", keep_collapsed=False)
    crossing = ~shapely.covers(frame, shapely.envelope(shapes))
    shapes[crossing] = shapely.intersection(shapes[crossing], frame)
    return shapes
