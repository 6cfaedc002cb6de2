"""The ground of a hex map: plains, hills, woods and seas as merged, natural shapes."""

import numpy as np

from builder.art.colour import mix
from builder.art.map import farmland, hexsides, hills, paths, strokes, textures
from builder.art.map.lattice import Field, Ground
from builder.art.map.paths import HEX, Array, loops
from builder.art.map.plan import Plan
from builder.art.map.relief import mountains
from builder.art.svg import Markup, path, rect, stroke
from builder.art.themes import Style
from builder.art.themes.theme import FARMLAND, HILLS, RELIEF, WATER
from wargame.places import Place

EVEN_ODD = {"fill_rule": "evenodd"}
_OVERGROWN = ("trees", "groves", "conifers", "rings", "orchard", "scrub")
_WATER_LINES = (0.56, 0.64, 0.73, 0.83, 0.92)
_SHALLOWS = (0.6, 0.73, 0.85, 0.95)


def grounds(plan: Plan, place: Place) -> list[tuple[Style, bool]]:
    return layered(plan.looks[place], plan.theme.styles["clear"])


def layered(styles: tuple[Style, ...], clear: Style) -> list[tuple[Style, bool]]:
    """Ground styles, lowest first, each with whether it must let another show through."""
    found = sorted((s for s in styles if s.kind == "ground" and s != clear), key=lambda style: style.order)
    # Woods on a battlefield's hill hide it, as its contours show all round them.
    lowest = next((style for style in found if style.shape not in HILLS), None)
    return [(style, style != lowest and style.shape not in (*RELIEF, *HILLS, *WATER)) for style in found]


class Land:
    def __init__(
        self, plan: Plan, lattice: Ground, rivers: list[Array], roads: dict[Style, list[Array]]
    ) -> None:
        self.mottle: Markup = ()
        self.hills: Markup = ()
        self.relief: Markup = ()
        self.cover: Markup = ()
        clear = plan.theme.styles["clear"]
        box = plan.field.grown(20)
        self.plain = rect(box.left, box.top, box.width, box.height, clear.fill)
        mottle = lattice.noise(1, 3 * HEX, 1.1)
        for ink, field in ((clear.ink, mottle), (clear.light, -mottle)):
            if ink:
                self.mottle += path(lattice.outline(field, 0.55, stride=3), ink, **EVEN_ODD)

        patches: dict[tuple[Style, bool], list[Place]] = {}
        for place in plan.hexes.values():
            for style, sparse in grounds(plan, place):
                if style.shape not in WATER:
                    patches.setdefault((style, sparse), []).append(place)
                    for under in plan.theme.beneath(style):
                        patches.setdefault((under, False), []).append(place)

        valleys = 1 - lattice.painted(rivers, 2 * lattice.step)
        wet = [place for place in plan.hexes.values() if place in plan.wet]
        hidden = lattice.softened(wet) if wet else np.zeros(lattice.shape, np.float32)
        wander = lattice.wander(3)
        for style, sparse in sorted(patches, key=lambda patch: (-patch[0].order, -patch[1])):
            if style.shape in HILLS:
                self.hills = _hill(plan, lattice, style, patches[style, sparse]) + self.hills
                continue
            if style.shape in FARMLAND:
                self.cover = _farmland(plan, style, patches[style, sparse]) + self.cover
                continue
            own = lattice.softened(patches[style, sparse])
            # Ground runs on under the sea and under later ground, so that no sliver of plain shows between.
            field = (
                own / np.maximum(1 - hidden, 0.5)
                + wander * np.maximum(1 - 1.6 * hidden, 0)
                - 0.07 * bool(style.under)
            )
            if not sparse and style.shape not in RELIEF:
                hidden = hidden + own
            markup = textures.cover(lattice.outline(field, 0.5, least=16), style, sparse)
            if style.shape in RELIEF:
                self.hills = markup + self.hills
            else:
                self.cover = markup + self.cover
            if style.shape == "peaks":
                self.relief += mountains(lattice, field * valleys, style)
        overgrown = [
            place for (style, _), places in patches.items() if style.shape in _OVERGROWN for place in places
        ]
        if overgrown and roads:
            self.cover += _verges(lattice, lattice.softened(overgrown), roads, clear)


def _hill(plan: Plan, lattice: Ground, style: Style, places: list[Place]) -> Markup:
    beneath = plan.theme.beneath(style)
    height = lattice.blurred(lattice.mask(places), 0.28 * HEX)
    # Spurs on its flanks, and knolls on a broad top. Each level stands a little back from the one below.
    height += lattice.noise(4 + len(beneath), 1.1 * HEX, 0.5).clip(-2, 2) * 0.075 * height - 0.05 * len(
        beneath
    )
    return hills.hill(lattice, height, style, (*beneath, plan.theme.styles["clear"])[0].fill)


def _farmland(plan: Plan, style: Style, places: list[Place]) -> Markup:
    rims = hexsides.rim(plan, (place.hex for place in places if place.hex))
    return farmland.farmland(list(map(farmland.fence, rims)), map(plan.centres.__getitem__, places), style)


def _verges(lattice: Ground, overgrown: Field, roads: dict[Style, list[Array]], clear: Style) -> Markup:
    """A route that is only a dark line runs through woods in a clearing, where it can be seen."""
    markup: Markup = ()
    for style, lines in roads.items():
        for line in lines if not style.edge else ():
            for stretch in paths.stretches(line, lattice.sampled(overgrown, line) > 0.25):
                markup += strokes.line(stretch, clear.fill, style.width + 8, stroke_opacity=0.85)
    return markup


class Waters:
    """Seas, lakes and straits. The shore is apart, to go under the rivers that cut it."""

    def __init__(self, plan: Plan, lattice: Ground, straits: list[Array]):
        self.shore: Markup = ()
        self.water: Markup = ()
        self.coasts: list[Array] = []
        wet = [place for place in plan.hexes.values() if place in plan.wet]
        if not wet and not straits:
            return
        kinds: dict[Style, list[Place]] = {}
        for place in wet:
            kinds.setdefault(next(s for s in plan.looks[place] if s.shape in WATER), []).append(place)
        style = max(kinds, key=lambda kind: len(kinds[kind]), default=plan.theme.styles["sea"])
        soft = lattice.softened(wet) if wet else np.zeros(lattice.shape, np.float32)
        # The coast leans seaward, so that land hexes keep their ground.
        field = soft + lattice.wander(7) + lattice.noise(2, 0.22 * HEX) * 0.025 - 0.05
        if straits:
            channels = lattice.painted(straits)
            ragged = lattice.blurred(channels, 7) * (0.85 + lattice.noise(2, 0.22 * HEX).clip(-1.2, 2) * 0.13)
            field = np.maximum(field, ragged)
        self.coasts = lattice.rings(field, 0.5, least=15)
        coast = loops(self.coasts)
        if not coast:
            return
        self.shore = path(coast, "none", **stroke(style.edge or style.fill, 3.4))
        self.water = path(coast, style.light or style.fill, **EVEN_ODD)
        inside = lattice.blurred((field > 0.5).astype(np.float32), 0.36 * HEX)
        depth = np.where(field > 0.62, inside, np.minimum(inside, 0.5))
        for kind, places in kinds.items() if style.light else ():
            own = depth if len(kinds) == 1 else depth * (lattice.blurred(lattice.mask(places), 12) > 0.2)
            for index, level in enumerate(_SHALLOWS, 1):
                tone = mix(style.light, kind.fill, index / len(_SHALLOWS))
                data = lattice.outline(own, level, stride=2, least=12)
                self.water += path(data, tone, **EVEN_ODD)
        if style.shape == "water" and style.ink:
            # An engraver's lines follow the coast, ever fainter and further apart.
            for level, strength in zip(_WATER_LINES, (0.8, 0.62, 0.46, 0.32, 0.2), strict=True):
                lines = lattice.outline(depth, level, least=14)
                self.water += path(lines, stroke_opacity=strength, **stroke(style.ink, 0.9))
        if ripples := textures.marks(style):
            self.water += path(coast, ripples, **EVEN_ODD)
