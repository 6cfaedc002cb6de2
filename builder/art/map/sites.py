"""What stands in each hex: its symbols, its name and its number."""

import math
from itertools import compress

import numpy as np

from builder.art.colour import contrast, darker, ink_on, lighter
from builder.art.lettering import Type
from builder.art.map import buildings, paths, symbols
from builder.art.map.ground import grounds
from builder.art.map.labels import Names
from builder.art.map.paths import Array
from builder.art.map.plan import Box, Plan
from builder.art.map.space import Space
from builder.art.svg import Markup, joined, rect, stroke
from builder.art.themes import Style
from builder.art.themes.theme import BUILDINGS, SETTLEMENTS, Sheet
from wargame.grid import Point
from wargame.places import Place
from wargame.values import spell

_NUMBER_PRICE = 14
_NEAR = 62
"""How near a road must pass for a hex's houses to heed it."""
_BUSY = (
    "peaks",
    "blocks",
    "carets",
    "rings",
    "trees",
    "groves",
    "conifers",
    "orchard",
    "scrub",
    "hachures",
    "reeds",
    "specks",
    "stipple",
    "hatch",
    "ripples",
)
"""Ground on which a number needs a plate."""
_SLOTS = (0, 180, -30, 210, 30, 150, 60, 120, -60, 240, 90, -90)
_NUMBER_SPOTS = {
    "flat": (
        (0, -46),
        (-20, -46),
        (20, -46),
        (-27, -33),
        (27, -33),
        (0, -33),
        (-36, -16),
        (36, -16),
        (0, 44),
    ),
    "pointy": ((0, -43), (-10, -39), (10, -39), (0, 44), (-27, -28), (27, -28), (-27, 28), (27, 28)),
}
_ANYWHERE = [(x, y) for y in range(-42, 43, 6) for x in range(-40, 41, 8) if math.hypot(abs(x) + 12, y) < 58]


def features(plan: Plan, place: Place) -> list[Style]:
    """The largest settlement, then every other sign."""
    found = sorted((style for style in plan.looks[place] if style.kind == "feature"), key=lambda s: s.order)
    towns = [style for shape in (*SETTLEMENTS, *BUILDINGS) for style in found if style.shape == shape]
    landmarks = [style for style in towns[1:] if style.shape in BUILDINGS[1:]]
    return towns[:1] + landmarks + [style for style in found if style not in towns]


def value_tag(text: str, x: float, y: float, index: int, sheet: Sheet) -> Markup:
    """A hex's first named value is on a light tag, and its second on a dark one."""
    fill = sheet.ink if index % 2 else sheet.card
    style = sheet.type(17, "bold", ink_on(fill)).fitted(text, 20)
    corner = (3, 11)[index // 2 % 2]
    tag = rect(x - 12, y - 11, 24, 22, fill, rx=corner, **stroke(sheet.ink, 1.4))
    return tag + style.text(text, x, y + style.cap_height / 2, "middle")


def _passing(bounds: Array, point: Point) -> list[bool]:
    """Which of some lines' bounds come near a point."""
    gaps = np.maximum(bounds[:, :2] - point, point - bounds[:, 2:])
    return list(gaps.max(axis=1) < _NEAR)


def _covering(centre: Point, reach: float) -> list[Box]:
    """A large symbol is round, and leaves its corners to others."""
    if reach <= 32:
        return [Box.around(*centre, 2 * reach, 2 * reach)]
    return [
        Box.around(*centre, wide * reach, tall * reach) for wide, tall in ((2, 1.1), (1.6, 1.6), (1.1, 2))
    ]


class Sites:
    def __init__(self, plan: Plan, space: Space) -> None:
        self.plan, self.space = plan, space
        self._number = plan.theme.lettering["number"].type()
        self._spots = _NUMBER_SPOTS[plan.grid.orientation if plan.grid else "flat"]
        self._widths = {place: self._number.width(place.id) + 2 for place in plan.hexes.values()}
        self._signs: dict[Place, tuple[Point, float]] = {}
        """Where each place's main symbol is, and how far it reaches."""
        self.values = list(dict.fromkeys(name for p in plan.places for name in plan.world.site(p).values))
        for place in self._widths:
            space.discourage(self._number_box(place, self._spots[0]), _NUMBER_PRICE)

    def symbols(self, roads: list[Array]) -> tuple[Markup, Markup]:
        """What goes under the roads, and what goes over them."""
        plan, gardens, markup = self.plan, [], []
        bounds = np.array([(*road.min(axis=0), *road.max(axis=0)) for road in roads]).reshape(-1, 4)
        for place in plan.places:
            signs, larger = features(plan, place), 1 if place.hex else 1.6
            if signs and (signs[0].shape != "anchor" or not place.hex):
                first, centre = signs.pop(0), plan.centres[place]
                if first.shape in BUILDINGS:
                    near = [
                        part
                        for road in compress(roads, _passing(bounds, centre))
                        for part in paths.stretches(road, np.hypot(*(road - centre).T) < _NEAR)
                    ]
                    garden, sign, centre, size = buildings.built(first, plan.theme, centre, near)
                    gardens.append(garden)
                else:
                    sign, size = (
                        symbols.symbol(first, plan.theme, *centre, larger),
                        symbols.radius(first) * larger,
                    )
                self._signs[place] = centre, size
                self.space.take("symbol", first.word, _covering(centre, size))
                markup.append(sign)
            for other in signs:
                markup.append(
                    symbols.symbol(other, plan.theme, *self._slot(place, other.word, other.shape == "anchor"))
                )
            for name, value in plan.world.site(place).values.items():
                x, y = self._slot(place, name, False)
                markup.append(value_tag(spell(value), x, y, self.values.index(name), plan.theme.sheet))
        return joined(gardens), joined(markup)

    def name(self, names: Names) -> None:
        """The greatest places choose first."""
        words = (*SETTLEMENTS, "site")
        named = []
        for place in self.plan.hexes.values():
            if self.plan.world.site(place).name:
                shapes = [style.shape for style in self.plan.looks[place]]
                shapes += ["city"] * ("blocks" in shapes)
                shapes += [
                    "city" if s.width >= 40 else "town" for s in self.plan.looks[place] if s.shape == "houses"
                ]
                named.append((next(i for i, word in enumerate(words) if word in (*shapes, "site")), place))
        for rank, place in sorted(named, key=lambda item: item[0]):
            names.beside(place, words[rank], *self._signs.get(place, (self.plan.centres[place], 0)))

    def numbers(self) -> Markup:
        """At the top of each hex, unless a road or a name is there."""
        plan, markup = self.plan, []
        # Hachures run down into the hexes round a hill.
        hills = (
            place for place in self._widths if any(style.shape == "hachures" for style in plan.looks[place])
        )
        hachured = {other for place in hills for other in plan.world.neighbours(place)}
        inks: dict[tuple[str, ...], Type] = {}
        for place in self._widths:
            self.space.release(self._number_box(place, self._spots[0]), _NUMBER_PRICE)
            best, least = self._spots[0], math.inf
            for index, spot in enumerate((*self._spots, *_ANYWHERE)):
                if index * 8 >= least or (index == len(self._spots) and least < math.inf):
                    break
                price = index * 8 + self.space.price([self._number_box(place, spot)])
                if price < least:
                    best, least = spot, price
            box = self._number_box(place, best)
            self.space.take("number", place.id, [box])
            terrain = plan.world.site(place).terrain
            style = inks.get(terrain) or inks.setdefault(terrain, self._number_on(place))
            x, y = box.centre
            ground = self._ground(place)
            if least > 50 or ground.shape in _BUSY or place in hachured:
                paper = ground.light if ground.shape == "orchard" and ground.light else ground.fill
                plate = lighter(
                    paper,
                    {"peaks": 0.3, "trees": 0.42, "groves": 0.45, "conifers": 0.25}.get(ground.shape, 0),
                )
                markup.append(
                    rect(
                        box.left - 1.5,
                        box.top - 1.5,
                        box.width + 3,
                        box.height + 3,
                        plate,
                        rx=4,
                        fill_opacity=0.9,
                    )
                )
            markup.append(style.text(place.id, x, y + style.cap_height / 2, "middle"))
        return joined(markup)

    def _ground(self, place: Place) -> Style:
        return [self.plan.theme.styles["clear"], *(style for style, _ in grounds(self.plan, place))][-1]

    def _number_on(self, place: Place) -> Type:
        """As quiet as it can be and still be read on this ground."""
        ground = self._ground(place)
        ink = self._number.fill
        inks = (ink, darker(ink, 0.3), darker(ink, 0.6), darker(ink, 0.85))
        wanted = 6 if ground.shape == "peaks" else 4
        return self._number._replace(
            fill=next((ink for ink in inks if contrast(ink, ground.fill) >= wanted), ink_on(ground.fill))
        )

    def _number_box(self, place: Place, spot: Point) -> Box:
        x, y = self.plan.centres[place]
        return Box.around(x + spot[0], y + spot[1], self._widths[place], self._number.cap_height + 2)

    def _slot(self, place: Place, word: str, seaward: bool) -> Point:
        """Room for one more sign, inside the hex if it can be found."""
        plan = self.plan
        x, y = plan.centres[place]
        sea = [plan.centres[p] for p in plan.world.neighbours(place) if p in plan.wet] if seaward else []
        best, least = (x, y), math.inf
        for reach in (26, 34, 40, 45, 56, 75):
            for index, turn in enumerate(_SLOTS):
                spot = (x + reach * math.cos(math.radians(turn)), y + reach * math.sin(math.radians(turn)))
                price = index * 4.0 + reach * (1 if reach < 50 else 30)
                price += 6 * min((math.dist(spot, water) for water in sea), default=0)
                if price < least:
                    price += self.space.price([Box.around(*spot, 26, 26)])
                if price < least:
                    best, least = spot, price
        self.space.take("symbol", word, [Box.around(*best, 26, 26)])
        return best
