"""Area maps: land and sea areas, their boundaries, their names and the joins between them."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from builder.art.colour import darker, mix
from builder.art.map import paths, strokes, swatches, textures
from builder.art.map.ground import EVEN_ODD, grounds
from builder.art.map.labels import Names, Spot, dislike_of, extent, settings
from builder.art.map.lattice import Lattice
from builder.art.map.paths import Array
from builder.art.map.plan import Plan
from builder.art.map.relief import mountains
from builder.art.svg import Markup, joined, path, rect, stroke
from wargame.places import Place, Region

_NEAR = 3.0
"""Outlines this close count as touching."""


class Areas:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.shapes: dict[Place, BaseGeometry] = {
            place: shapely.union_all([shapely.Polygon(ring).buffer(0) for ring in rings if len(ring) > 2])
            for place, rings in plan.areas.items()
        }
        self.frontiers = False
        self.land = [place for place in plan.areas if place not in plan.wet]
        self.lines = [np.vstack((ring, ring[:1])) for rings in plan.areas.values() for ring in rings]

    def backdrop(self) -> Markup:
        """What no area covers is the board's `fill`, or else neutral."""
        plan, box = self.plan, self.plan.field
        size = (box.left, box.top, box.width, box.height)
        if plan.board.fill:
            style = plan.styles[plan.board.fill][0]
            return textures.cover(paths.polygons([box.corners]), style)
        return rect(*size, mix(plan.theme.sheet.stripe, plan.theme.sheet.muted, 0.22 * plan.theme.sheet.tint))

    def seas(self) -> Markup:
        plan = self.plan
        markup: Markup = ()
        wet = [place for place in plan.areas if place in plan.wet]
        for index, place in enumerate(wet):
            style = grounds(plan, place)[-1][0]
            data = paths.polygons(plan.areas[place])
            markup += path(data, mix(style.fill, style.light or style.fill, index % 3 * 0.2))
            markup += path(data, textures.marks(style) or "none")
        for line in _strands(
            shapely.union_all([self.shapes[place].boundary for place in wet], grid_size=0.1)
        ):
            markup += strokes.line(
                line, plan.theme.styles["sea"].edge or plan.theme.sheet.ink, 4, stroke_dasharray="14 8"
            )
        return markup

    def lands(self) -> Markup:
        plan, sheet = self.plan, self.plan.theme.sheet
        clear, sea = plan.theme.styles["clear"], plan.theme.styles["sea"]
        fills = self._country_colours()
        markup = self._shallows() if sea.light and plan.wet else ()
        for place in self.land:
            country, data = plan.countries.get(place), paths.polygons(plan.areas[place])
            fill = fills[country] if country and (plan.common_ground or country.colour) else clear.fill
            styles = [] if plan.common_ground else grounds(plan, place)
            markup += path(data, darker(fill, 0.11 * sheet.tint))
            for depth, shade in ((7, 0.05), (18, 0)) if not styles else ():
                inner = self.shapes[place].simplify(1.5).buffer(-depth, quad_segs=3)
                markup += path(
                    paths.polygons(_strands(inner.boundary)), darker(fill, shade * sheet.tint), **EVEN_ODD
                )
            markup += joined(textures.cover(data, style, sparse) for style, sparse in styles)
        lattice = Lattice.over(plan.field, 6)
        for style in plan.theme.styles.values() if not plan.common_ground else ():
            high = [ring for place in self.land if style in plan.looks[place] for ring in plan.areas[place]]
            if high and style.shape == "peaks":
                markup += mountains(lattice, lattice.blurred(lattice.painted(high), 8) - 0.15, style)
        line = stroke(mix(sheet.grid, clear.fill, 0.2), 2.4) | strokes.JOINED
        markup += joined(path(paths.polygons(plan.areas[place]), "none", **line) for place in self.land)
        return markup + self._boundaries() + self._joins()

    def _country_colours(self) -> dict[Region, str]:
        """Each country's own, or the theme's least used one that no country beside it has."""
        plan, palette = self.plan, self.plan.theme.sheet.countries
        beside: dict[Region | None, set[Region | None]] = {}
        for one, other in self._touching:
            beside.setdefault(plan.countries.get(one), set()).add(plan.countries.get(other))
        fills: dict[Region, str] = {}
        for country in dict.fromkeys(plan.countries.values()):
            near = [fills.get(other) for other in beside.get(country, ()) if other]
            free = min(palette, key=lambda fill: (fill in near, list(fills.values()).count(fill)))
            own = country.colour and plan.tinted(country.colour, plan.theme.styles["clear"].fill, 0.45)
            fills[country] = own or free
        return fills

    @cached_property
    def _touching(self) -> list[tuple[Place, Place]]:
        """Land areas that meet, both ways round."""
        shapes = [self.shapes[place] for place in self.land]
        pairs = shapely.STRtree(shapes).query(shapes, "dwithin", _NEAR).T.tolist() if shapes else []
        return [(self.land[one], self.land[other]) for one, other in sorted(pairs) if one != other]

    def _shallows(self) -> Markup:
        sea = self.plan.theme.styles["sea"]
        land = shapely.union_all([self.shapes[place].simplify(3) for place in self.land])
        water = shapely.union_all([self.shapes[place] for place in self.shapes if place in self.plan.wet])
        markup: Markup = ()
        for reach in (34, 21, 10):
            shelf = land.buffer(reach, quad_segs=4).intersection(water)
            markup += path(paths.polygons(_strands(shelf.boundary)), sea.light, fill_opacity=0.35, **EVEN_ODD)
        return markup

    def _shared(self, one: Place, other: Place) -> list[Array]:
        common = self.shapes[one].boundary.intersection(self.shapes[other].buffer(_NEAR, quad_segs=2))
        return [line for line in _strands(common) if paths.distances(line)[-1] > 4 * _NEAR]

    def _boundaries(self) -> Markup:
        plan = self.plan
        markup: Markup = ()
        border = plan.theme.styles["border"]
        for one, other in self._touching:
            if one.id < other.id and plan.countries.get(one) != plan.countries.get(other):
                for line in self._shared(one, other):
                    self.frontiers = True
                    markup += swatches.hexside(line, border, plan.theme)
        for style, pairs in plan.hexsides.items():
            lines = [
                line for a, b in pairs if a in self.shapes and b in self.shapes for line in self._shared(a, b)
            ]
            markup += joined(
                swatches.hexside(line, style, plan.theme) for line in lines if style.shape != "bridge"
            )
        return markup

    def _joins(self) -> Markup:
        """A dotted line between areas that are neighbours yet do not touch."""
        seen = set()
        markup: Markup = ()
        for place, shape in self.shapes.items():
            seen.add(place)
            for other in self.plan.world.neighbours(place):
                if other in self.shapes and other not in seen and shape.distance(self.shapes[other]) > _NEAR:
                    line = shapely.get_coordinates(shapely.shortest_line(shape, self.shapes[other]))
                    markup += strokes.line(
                        line, self.plan.theme.sheet.ink, 4.5, stroke_dasharray="0.1 9", stroke_linecap="round"
                    )
        return markup

    def name(self, names: Names) -> None:
        for place in sorted(self.shapes, key=lambda place: self.shapes[place].area):
            self._name(place, names)

    def _name(self, place: Place, names: Names) -> None:
        """Inside the area if it fits, and just clear of where pieces stand."""
        plan, shape = self.plan, self.shapes[place]
        lettering = plan.theme.lettering["area"]
        style = lettering.type(plan.theme.sheet.halo)
        if place in plan.wet:
            sea = plan.theme.lettering["sea"]
            style = lettering.type()._replace(fill=darker(sea.fill, 0.25), italic=True, weight="semibold")
        name = plan.world.title(place)
        x, y = plan.centres[place]
        spots = [
            Spot(
                lines,
                style.scaled(scale),
                x + a,
                y + b,
                0,
                900 * (1 - scale) + 40 * len(lines) + math.hypot(a, b + 65),
            )
            for scale in (1, 0.8, 0.62)
            for lines in settings(lettering.spell(name))
            for a in range(-120, 121, 40)
            for b in range(-125, 126, 30)
        ]
        shapely.prepare(shape)

        def outside(spot: Spot) -> float:
            across = np.linspace(-0.5, 0.5, 5) * extent(spot.lines, spot.type)[0]
            return float(
                np.dot(~shapely.contains_xy(shape, spot.x + across, spot.y), (150, 300, 900, 300, 150))
            )

        names.put(name, sorted(spots, key=dislike_of), outside)


def _strands(lines: BaseGeometry) -> Iterator[Array]:
    parts = [
        part
        for part in shapely.get_parts(lines)
        if part.geom_type in ("LineString", "LinearRing") and part.length
    ]
    for part in shapely.get_parts(shapely.line_merge(shapely.MultiLineString(parts))):
        yield shapely.get_coordinates(part)
