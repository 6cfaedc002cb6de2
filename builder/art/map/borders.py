"""Frontiers between countries, and the outlines of zones that have a colour."""

import numpy as np

from builder.art.colour import colour, darker
from builder.art.map import hexsides, paths, strokes
from builder.art.map.paths import Array
from builder.art.map.plan import Plan
from builder.art.svg import Markup
from wargame.hexes import Hex
from wargame.places import Region


def zone_line(line: Array, zone: Region) -> Markup:
    return strokes.line(
        line, darker(colour(zone.colour), 0.15), 4.5, stroke_dasharray="0.1 8", stroke_linecap="round"
    )


def _run_off(plan: Plan, line: Array) -> Array:
    """A frontier that reaches the last hexes goes on to the neat line."""
    before, after = 2.3 * line[0] - 1.3 * line[1], 2.3 * line[-1] - 1.3 * line[-2]
    first, last = ([] if plan.hex_under(*point) else [point] for point in (before, after))
    return np.array([*first, *line, *last])


class Borders:
    """`ribbons` go under the rivers, and `marks` over them."""

    def __init__(self, plan: Plan) -> None:
        self.ribbons: Markup = ()
        self.marks: Markup = ()
        self.zones: list[Region] = []
        border = plan.theme.styles["border"]
        found = {s: hexsides.sides(pairs) for s, pairs in plan.hexsides.items() if s.shape == "border"}
        land = {
            hex_: plan.countries.get(place) for hex_, place in plan.hexes.items() if place not in plan.wet
        }
        frontiers = [
            hexsides.side(hex_, index)
            for hex_, country in land.items()
            for index, other in enumerate(hex_.neighbours()[:3])
            if land.get(other, country) is not country
        ]
        self.frontiers = bool(frontiers) and not found
        """Whether the key must explain a line that no terrain does."""
        found[border] = found.get(border, []) + frontiers
        self.lines: list[Array] = []
        for style, sides in found.items():
            for line in hexsides.lines(plan, sides):
                line = paths.rounded(_run_off(plan, line), 2, 0.13)
                self.lines.append(line)
                self.ribbons += strokes.ribbon(line, style)
                self.marks += strokes.dashed(line, style)

        members: dict[Region, list[Hex]] = {}
        for hex_, place in plan.hexes.items():
            for region in plan.regions(place):
                if region.colour and (region.kind == "zone" or hex_ in land):
                    members.setdefault(region, []).append(hex_)
        for region, hexes in members.items():
            self.zones += [region] * (region.kind == "zone")
            for ring in hexsides.rim(plan, hexes):
                self._inside(plan, region, set(hexes), ring)

    def _inside(self, plan: Plan, region: Region, hexes: set[Hex], ring: Array) -> None:
        """A line just inside a region. A country's stops at the coast and at the map's edge."""
        middles, across = (ring[1:] + ring[:-1]) / 2, paths.normals(ring[:2])[0]
        first = plan.hex_under(*(middles[0] + across * 20))
        if first is None or first.hex not in hexes:
            ring, middles = ring[::-1], middles[::-1]
        closed = ring[[-2, *range(len(ring)), 1]]
        inner = ring + paths.normals(closed)[1:-1] * 11
        if region.kind == "zone":
            self.marks += zone_line(paths.rounded(inner, 2, 0.13), region)
            return
        outside = [plan.hex_under(*point) for point in 3 * middles - (inner[1:] + inner[:-1])]
        inland = [(i, i + 1) for i, place in enumerate(outside) if place and place not in plan.wet]
        ink = plan.tinted(region.colour, plan.theme.sheet.halo)
        for run in paths.chains(inland):
            self.ribbons += strokes.line(paths.rounded(inner[run], 2, 0.13), ink, 19, stroke_opacity=0.38)
