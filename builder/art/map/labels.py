"""Placing names, each at the best of many spots."""

import math
from collections.abc import Callable, Iterable, Iterator
from heapq import merge
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from builder.art.colour import mix
from builder.art.lettering import Type
from builder.art.map.paths import HEX, Array
from builder.art.map.plan import Box, Plan
from builder.art.map.space import Space
from builder.art.svg import Markup, group
from builder.art.themes.theme import Lettering
from wargame.grid import Point
from wargame.places import Label, Place

_LEADING = 1.05
_NEARBY = sorted(
    (math.hypot(36 * east, 13 * south), 36 * east, 13 * south)
    for east in range(-4, 5)
    for south in range(-10, 11)
)
dislike_of = attrgetter("dislike")


class Spot(NamedTuple):
    """A way to set a name: its lines, centred on a point."""

    lines: tuple[str, ...]
    type: Type
    x: float
    y: float
    angle: float = 0
    dislike: float = 0

    def boxes(self) -> list[Box]:
        width, height = extent(self.lines, self.type)
        if not self.angle:
            return [Box.around(self.x, self.y, width, height)]
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        count = math.ceil(1.5 * width / height)
        piece = width / count
        size = (piece * abs(cos) + height * abs(sin), piece * abs(sin) + height * abs(cos))
        stops = ((index + 0.5) * piece - width / 2 for index in range(count))
        return [Box.around(self.x + along * cos, self.y + along * sin, *size) for along in stops]

    def markup(self) -> Markup:
        first = self.y + (self.type.cap_height - (len(self.lines) - 1) * _LEADING * self.type.size) / 2
        text = self.type.lines(list(self.lines), self.x, first, "middle", _LEADING)
        turn = f"rotate({self.angle:.1f} {self.x:.1f} {self.y:.1f})"
        return group(text, transform=turn) if self.angle else text


def _shyness(style: Type) -> float:
    """A road can be followed between large, widely spaced letters, but not under small ones."""
    return 0.3 if style.spacing > 7.5 else 1


def extent(lines: tuple[str, ...], style: Type) -> tuple[float, float]:
    """With room for accents, descenders and the halo."""
    return max(map(style.width, lines)) + 5 + 3 * style.spacing, style.size * (
        1.15 + (len(lines) - 1) * _LEADING
    ) + 3


def settings(text: str) -> list[tuple[str, ...]]:
    """On one line, and on two as even as can be."""
    cuts = [
        (text[: at + 1].rstrip(), text[at + 1 :]) for at, letter in enumerate(text[:-1]) if letter in " -"
    ]
    return [(text,), min(cuts, key=lambda cut: max(map(len, cut)))] if cuts else [(text,)]


class Names:
    def __init__(self, plan: Plan, space: Space, rivers: list[Array]) -> None:
        self.plan, self.space, self._rivers = plan, space, rivers
        self._reaches = np.array([(river.min(axis=0), river.max(axis=0)) for river in rivers]).reshape(
            -1, 2, 2
        )
        self.markup: list[Markup] = []
        self.warnings: list[str] = []

    def put(self, text: str, spots: Iterable[Spot], more: Callable[[Spot], float] | None = None) -> None:
        """Take the cheapest of spots that come best first. A name with no room is left out, and reported."""
        best, least = None, math.inf
        for spot in spots:
            if spot.dislike >= least:
                break
            price = spot.dislike + self.space.price(spot.boxes()) * _shyness(spot.type)
            if more and price < least:
                price += more(spot)
            if price < least:
                best, least = spot, price
        if best is None:
            self.warnings.append(f"{self.plan.board.name}: no room for the name '{text}'; shorten or move it")
            return
        self.space.take("name", text, best.boxes())
        self.markup.append(best.markup())

    def beside(self, place: Place, word: str, centre: Point, clear: float) -> None:
        """A hex's name, by its symbol, which reaches `clear` from its own centre."""
        lettering = self.plan.theme.lettering[word]
        name = self.plan.world.site(place).name
        x, y = centre
        spots = []
        for scale in (1, 0.85):
            style = lettering.type(self.plan.theme.sheet.halo).scaled(scale)
            for lines in settings(lettering.spell(name)):
                width, height = extent(lines, style)
                down, across = clear + height / 2 + 3.1, clear + width / 2 + 3.1
                offsets = [(0, down, 0), (0, -down, 25), (across, 0, 40), (-across, 0, 50)]
                offsets += [(a * width * 0.3, b * down, 35) for a in (1, -1) for b in (1, -1)]
                offsets += [(a * across, b * height * 0.7, 60) for a in (1, -1) for b in (1, -1)]
                offsets += [
                    (a * width * 0.2, b * (down + far), 9 * far)
                    for a in (0, 1, -1)
                    for b in (1, -1)
                    for far in (9, 20, 34)
                ]
                offsets += [(a * (width / 2 + 9), b * down, 45) for a in (1, -1) for b in (1, -1)]
                offsets += [(a * across, b * (height / 2 + 9), 65) for a in (1, -1) for b in (1, -1)]
                offsets += [(0, 0, 0)] * (not clear)
                dislike = 500 * (1 - scale) + (len(lines) - 1) * (45 if len(name) < 13 else -45) + 45
                spots += [Spot(lines, style, x + a, y + b, 0, dislike + cost) for a, b, cost in offsets]
        self.put(
            name,
            sorted(spots, key=dislike_of),
            lambda spot: 60.0 * (self.plan.hex_under(spot.x, spot.y) != place),
        )

    def _rivers_near(self, point: Array) -> list[Array]:
        gaps = np.maximum(self._reaches[:, 0] - point, point - self._reaches[:, 1]).max(axis=1)
        return [self._rivers[index] for index in np.flatnonzero(gaps < 1.5 * HEX)]

    def spread(self, label: Label, lettering: Lettering) -> None:
        """A name that belongs to no one hex."""
        plan = self.plan

        afloat = label.place in plan.wet
        halo = plan.theme.sheet.halo
        style = lettering.type("" if afloat else mix(halo, plan.theme.styles["clear"].fill, 0.6))
        text = lettering.spell(label.text)
        x, y = plan.centres[label.place]
        near = np.array([x, y])
        if label.style == "river" and (spots := list(_along(text, style, near, self._rivers_near(near)))):
            self.put(label.text, sorted(spots, key=dislike_of))
            return
        home = plan.countries.get(label.place) if label.style == "country" else None

        def astray(spot: Spot) -> float:
            half = extent(spot.lines, spot.type)[0] / 2
            cos, sin = math.cos(math.radians(spot.angle)), math.sin(math.radians(spot.angle))
            under = (
                plan.hex_under(spot.x + half * t * cos, spot.y + half * t * sin)
                for t in (-1, -0.5, 0, 0.5, 1)
            )
            return 900.0 * sum(
                (place in plan.wet) != afloat or (home is not None and plan.countries.get(place) is not home)
                for place in under
                if place
            )

        self.put(label.text, _around(text, style, x, y, label.angle), astray)


def _around(text: str, style: Type, x: float, y: float, angle: float) -> Iterator[Spot]:
    def nearby(lines: tuple[str, ...], scale: float) -> Iterator[Spot]:
        smaller = style.scaled(scale)._replace(halo_width=style.halo_width)
        dislike = (1 - scale) * 2600 + 300 * (len(lines) - 1)
        return (
            Spot(lines, smaller, x + east, y + south, angle, dislike + 3.5 * far)
            for far, east, south in _NEARBY
        )

    scales = [1, *(scale for scale in (0.78, 0.6, 0.45) if scale * style.size >= 14)]
    return merge(*(nearby(lines, scale) for scale in scales for lines in settings(text)), key=dislike_of)


def _along(text: str, style: Type, near: Array, rivers: list[Array]) -> Iterator[Spot]:
    """Beside the nearest river, and at its slant."""
    gaps = [np.hypot(*(river - near).T) for river in rivers]
    nearest = min((float(gap.min()) for gap in gaps), default=math.inf)
    reach = max(4, round(style.width(text) / 9))
    for river, gap in zip(rivers, gaps, strict=True):
        if gap.min() > min(nearest + 12, 1.5 * HEX):
            continue
        for at in np.flatnonzero(gap < 2 * HEX)[::5].tolist():
            stretch = river[max(0, at - reach) : at + reach + 1]
            east, south = (stretch[-1] - stretch[0]).tolist()
            angle = round((math.degrees(math.atan2(south, east)) + 90) % 180 - 90)
            sin, cos = math.sin(math.radians(angle)), math.cos(math.radians(angle))
            x, y = stretch.mean(axis=0).tolist()
            dislike = float(gap[at]) * 0.4 + abs(angle) * 0.6 + 8 * (2 * reach + 1 - len(stretch))
            for aside in (19, -19, 27, -27):
                yield Spot((text,), style, x + sin * aside, y - cos * aside, angle, dislike + abs(aside) * 4)
