"""The map of one board while it is being surveyed."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from builder.survey.geography import Feature, Geography, SettingError, hint, is_degrees, read_degrees
from builder.survey.settings import Pick
from builder.survey.warp import Warp
from wargame.grid import Grid, Point
from wargame.hexes import Hex
from wargame.places import Region
from wargame.terrain import Terrain

Side = tuple[Hex, Hex]
WATER = {"sea", "lake"}


def side(one: Hex, other: Hex) -> Side:
    return (one, other) if one < other else (other, one)


@dataclass(frozen=True)
class Key:
    """The terrain and the regions that a game has."""

    terrain: Mapping[str, Terrain]
    regions: Mapping[str, Region]

    def style(self, terrain: str) -> set[str]:
        return set((self.terrain[terrain].style or terrain).split())

    def styled(self, kind: str, *styles: str) -> str:
        """The first terrain that is drawn in one of the styles, earlier styles first; or nothing."""
        ids = [id_ for id_, terrain in self.terrain.items() if terrain.kind == kind]
        return next((id_ for style in styles for id_ in ids if self.style(id_) == set(style.split())), "")

    def require(self, terrain: str, *kinds: str) -> None:
        known = [id_ for id_, row in self.terrain.items() if row.kind in kinds]
        if terrain not in known:
            kind = " or ".join(kinds)
            raise SettingError(f"the terrain table has no {kind} '{terrain}'.{hint(terrain, known)}")


@dataclass
class Plot:
    """What has been found in one hex."""

    ground: str = ""
    features: list[str] = field(default_factory=list)
    name: str = ""
    country: str = ""
    zones: list[str] = field(default_factory=list)


class Sheet:
    def __init__(self, grid: Grid, key: Key, geography: Geography, warp: Warp) -> None:
        self.grid, self.key, self.geography, self.warp = grid, key, geography, warp
        self.plots = {hex_: Plot() for hex_ in grid.hexes()}
        self.towns: dict[str, Hex] = {}
        self.foreign: dict[str, BaseGeometry] = {}
        """The geography's countries that are none of the game's."""
        self.streams: list[shapely.LineString] = []
        """The real courses of the rivers laid so far."""
        self.hexsides: dict[Side, list[str]] = {}
        self.routes: list[tuple[str, str, list[Hex]]] = []
        """Terrain, name and hexes."""
        self.labels: list[tuple[str, str, Hex, int]] = []
        """Text, style, hex and angle."""
        self.warnings: list[str] = []

    @cached_property
    def outlines(self) -> dict[Hex, shapely.Polygon]:
        return {hex_: shapely.Polygon(self.grid.corners(hex_)) for hex_ in self.grid.hexes()}

    def shapes(self, pick: Pick, layer: str = "") -> list[tuple[Feature, BaseGeometry]]:
        """The picked features that reach the board, each with its shape there."""
        features = self.geography.features(pick.layer or layer, pick.where)
        if pick.where and not features:
            self.warnings.append(f"Nothing in the layer {pick.layer or layer} passes where = {pick.where}.")
        placed = zip(features, self.warp.shapes([feature.shape for feature in features]), strict=True)
        return [(feature, shape) for feature, shape in placed if not shape.is_empty]

    def cover(self, shapes: Iterable[BaseGeometry]) -> dict[Hex, float]:
        """The share of each hex that lies under some polygons."""
        parts = shapely.get_parts(shapely.union_all(list(shapes)))
        hexes, outlines = list(self.outlines), np.array(list(self.outlines.values()))
        cover = dict.fromkeys(hexes, 0.0)
        shapely.prepare(parts)
        touching, touched = shapely.STRtree(outlines).query(parts, "intersects")
        # Only hexes on a polygon's rim need cutting.
        rim = ~shapely.covers(parts[touching], outlines[touched])
        shares = np.ones(len(touched))
        cuts = shapely.intersection(parts[touching[rim]], outlines[touched[rim]])
        shares[rim] = shapely.area(cuts) / outlines[0].area
        for index, share in zip(touched, shares, strict=True):
            cover[hexes[index]] += float(share)
        return {hex_: round(share, 4) for hex_, share in cover.items()}

    def is_land(self, hex_: Hex) -> bool:
        plot = self.plots.get(hex_)
        return plot is not None and not (plot.ground and self.key.style(plot.ground) & WATER)

    def around(self, hex_: Hex) -> list[Hex]:
        return [other for other in hex_.neighbours() if other in self.plots]

    def distance(self, hex_: Hex, point: Point) -> float:
        return round(math.dist(self.grid.centre(hex_), point), 4)

    def spot(self, text: str) -> Hex:
        """A hex by its name, or by a town that the survey has put there, or by a town in the geography."""
        text = text.strip()
        hex_ = self.grid.named.get(text) or self.towns.get(text)
        if hex_ is None and text.isdigit():
            raise SettingError(f"the grid has no hex {text}.")
        hex_ = hex_ or self.grid.hex_under(self.locate(text))
        if hex_ not in self.plots:
            raise SettingError(f"{text} is off the map.")
        return hex_

    def locate(self, town: str) -> Point:
        """Of several towns with one name, the largest that is on the map."""
        degrees = read_degrees(town) if is_degrees(town) else self.geography.namesakes(town)
        points = [self.warp.point(one) for one in degrees]
        return next((point for point in points if self.grid.hex_under(point) in self.plots), points[0])

    def listed(self, text: str) -> list[Hex]:
        """Hexes written as `2017 2018`, where `1010:1212` is the block between two corners."""
        found = []
        for word in text.split():
            for name in word.split(":"):
                if name not in self.grid.named:
                    raise SettingError(f"the grid has no hex {name}.")
            xs, ys = zip(*(self.grid.offset(self.grid.named[name]) for name in word.split(":")), strict=True)
            across, down = range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1)
            found += [self.grid.hex_at(x, y) for x in across for y in down]
        return [hex_ for hex_ in found if hex_ in self.plots]

    def chosen(self, words: str) -> list[Hex]:
        """Hexes picked by terrain and region: `poland !sea, lithuania`. No words pick all."""
        known = ["land", *self.key.terrain, *self.key.regions]
        for word in words.replace(",", " ").replace("!", " ").split():
            if word not in known:
                raise SettingError(f"'{word}' is not a terrain or a region.{hint(word, known)}")
        marks = {hex_: {p.ground, p.country, *p.features, *p.zones} for hex_, p in self.plots.items()}
        for hex_ in filter(self.is_land, marks):
            marks[hex_].add("land")
        for terrain, _, way in self.routes:
            for hex_ in way:
                marks[hex_].add(terrain)
        for pair, terrains in self.hexsides.items():
            for hex_ in pair:
                marks[hex_].update(terrains)
        options = [option.split() for option in words.split(",")]
        return [
            hex_
            for hex_, has in marks.items()
            if any(all((word.lstrip("!") in has) != (word[0] == "!") for word in one) for one in options)
        ]
