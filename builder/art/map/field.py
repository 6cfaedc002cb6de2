"""The map itself, layer by layer."""

from builder.art.map import barriers, hexsides, rivers
from builder.art.map.borders import Borders
from builder.art.map.ground import Land, Waters
from builder.art.map.labels import Names
from builder.art.map.lattice import Ground
from builder.art.map.paths import Array
from builder.art.map.plan import Plan
from builder.art.map.routes import Routes
from builder.art.map.sites import Sites
from builder.art.map.space import ROAD_PRICE, Space
from builder.art.map.window import Window
from builder.art.svg import Markup, joined

_LAYERS = (
    "Plain",
    "Mottle",
    "Ground",
    "Relief",
    "Cover",
    "Countries",
    "Water",
    "Areas",
    "Grid",
    "Borders",
    "Routes",
)


class FieldArt:
    def __init__(self, plan: Plan, window: Window) -> None:
        self.plan = plan
        self.layers: dict[str, Markup] = dict.fromkeys(_LAYERS, ())
        self.borders = Borders(plan)
        self.routes = Routes(plan)
        self.courses = rivers.courses(plan)
        streams = [course.points for found in self.courses.values() for course in found]
        self._barriers = list(barriers.on_the_map(plan))
        lines = [(line, 9.0, 2) for line in self.borders.lines] + [
            (line, width, 4) for line, width, _ in self._barriers
        ]
        lines += [
            (course.points, style.width + 2, 4) for style, each in self.courses.items() for course in each
        ]
        lines += [
            (line, min(style.width + 3, 12), ROAD_PRICE)
            for style, each in self.routes.lines.items()
            for line in each
        ]
        if plan.hexes:
            lines += [(coast, 3, 3) for coast in self._hex_ground(streams)]
        areas = None
        if plan.areas:
            from builder.art.map.areas import Areas

            areas = Areas(plan)
            self.layers["Plain"] = self.layers["Plain"] or areas.backdrop()
            self.layers["Areas"] = areas.seas() + areas.lands()
            self.borders.frontiers |= areas.frontiers
            lines += [(line, 4, 2) for line in areas.lines]
        self.layers["Routes"] = self.routes.markup

        self.space = Space(window.rings, plan.field.grown(10), lines)
        for rect in (*plan.layout.cells.values(), *plan.layout.frames.values()):
            if plan.box(rect).meets(plan.field):
                self.space.take("box", "", [plan.box(rect)])
        for box in self.routes.bridges:
            self.space.discourage(box, 12)
        waterways = [
            line for style, each in self.routes.lines.items() if style.shape == "band" for line in each
        ]
        sites, names = Sites(plan, self.space), Names(plan, self.space, streams + waterways)
        self.values = sites.values
        roads = [line for style, each in self.routes.lines.items() if style.shape != "band" for line in each]
        gardens, self.layers["Symbols"] = sites.symbols(roads)
        self.layers["Cover"] += gardens
        sites.name(names)
        if areas:
            areas.name(names)
        for label, lettering in sorted(plan.labels, key=lambda both: both[0].style == "river"):
            if label.place in plan.centres:
                names.spread(label, lettering)
        self.layers["Hex numbers"] = sites.numbers()
        self.layers["Names"] = joined(names.markup)
        self.warnings = names.warnings

    def _hex_ground(self, streams: list[Array]) -> list[Array]:
        """Draw it, and give its coasts."""
        plan, lattice = self.plan, Ground(self.plan)
        land = Land(plan, lattice, streams, self.routes.lines)
        straits = [
            rivers.banks(course, s.width)
            for s, each in self.courses.items()
            if s.shape == "strait"
            for course in each
        ]
        waters = Waters(plan, lattice, straits)
        self.layers |= {
            "Plain": land.plain,
            "Mottle": land.mottle,
            "Ground": land.hills,
            "Relief": land.relief,
            "Cover": land.cover,
            "Countries": self.borders.ribbons,
            "Water": waters.shore + rivers.inked(self.courses) + waters.water,
            "Grid": hexsides.grid(plan, plan.theme.sheet.grid, 0.42),
            "Borders": joined(drawn for _, _, drawn in self._barriers) + self.borders.marks,
        }
        return waters.coasts
