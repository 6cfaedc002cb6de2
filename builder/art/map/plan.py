"""What is on one board, and where, in drawing units."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from builder.art.arrivals import Arrivals, arrivals
from builder.art.colour import colour, mix
from builder.art.map.paths import HEX, Array
from builder.art.themes import Style, Theme
from builder.art.themes.theme import HILLS, RELIEF, WATER
from builder.conventions.layout import MARGIN, BoardLayout, Rect
from wargame.game import Game
from wargame.grid import Point
from wargame.hexes import Hex
from wargame.places import Place, Region


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Box":
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def corners(self) -> list[Point]:
        return [self[:2], (self.right, self.top), self[2:], (self.left, self.bottom)]

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def meets(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


class Plan:
    def __init__(self, game: Game, layout: BoardLayout, theme: Theme) -> None:
        self.game, self.world, self.layout, self.theme = (
            game,
            game.world,
            layout,
            theme.at_scale(layout.board.scale),
        )
        self.board, self.grid = layout.board, layout.board.grid
        self.zoom = layout.scale / HEX
        """The layout's pixels to a drawing unit."""
        self.field = self.box(layout.field)
        self.styles = {id_: self.theme.styles_of(terrain) for id_, terrain in self.world.terrain.items()}
        self.labels = [(label, theme.lettering_of(label)) for label in self.world.labels]
        here = [place for place in self.world.places.values() if place.board == self.board.id]
        self.hexes = {place.hex: place for place in here if place.hex is not None}
        self.areas = {
            place: [np.array(ring) / self.zoom for ring in rings] for place, rings in layout.outlines.items()
        }
        self.places = [*self.hexes.values(), *self.areas]
        self.centres = {place: self.centre(hex_) for hex_, place in self.hexes.items()}
        for place in (*self.areas, *layout.cells):
            x, y = layout.centre(place)
            self.centres[place] = (x / self.zoom, y / self.zoom)
        by_terrain = {
            names: tuple(dict.fromkeys(style for name in names for style in self.styles[name]))
            for names in {self.world.site(place).terrain for place in here}
        }
        self.looks = {place: by_terrain[self.world.site(place).terrain] for place in here}
        self.wet = {place for place in here if any(style.shape in WATER for style in self.looks[place])}

    def box(self, rect: Rect) -> Box:
        x, y, width, height = (side / self.zoom for side in rect)
        return Box(x, y, x + width, y + height)

    def centre(self, hex_: Hex) -> Point:
        assert self.grid
        x, y = self.grid.centre(hex_)
        return (x + MARGIN) * HEX, (y + MARGIN) * HEX

    @cached_property
    def corners(self) -> Array:
        """A hex's corners about its centre. The side from corner i to corner i + 1 faces neighbour i."""
        assert self.grid
        return np.asarray(np.subtract(self.grid.corners(Hex(0, 0)), self.grid.centre(Hex(0, 0))) * HEX)

    def hex_under(self, x: float, y: float) -> Place | None:
        point = (x / HEX - MARGIN, y / HEX - MARGIN)
        return self.hexes.get(self.grid.hex_under(point)) if self.grid else None

    def height(self, place: Place) -> int:
        """How many levels of high ground it stands on."""
        high = (style for style in self.looks[place] if style.shape in (*HILLS, *RELIEF))
        return max((1 + len(self.theme.beneath(style)) for style in high), default=0)

    def regions(self, place: Place) -> Iterator[Region]:
        return (self.world.regions[id_] for id_ in self.world.site(place).regions)

    @cached_property
    def countries(self) -> dict[Place, Region]:
        found = ((place, region) for place in self.places for region in self.regions(place))
        return {place: region for place, region in found if region.kind == "country"}

    @cached_property
    def common_ground(self) -> tuple[str, ...]:
        """Terrain that all land areas share. It is left undrawn, so that their countries can be coloured."""
        found = {
            tuple(t.id for t in self.world.terrain_in(place) if t.kind == "ground")
            for place in self.areas
            if place not in self.wet
        }
        return found.pop() if len(found) == 1 and not self.hexes and self.countries else ()

    @cached_property
    def arrivals(self) -> Arrivals:
        return arrivals(self.game)

    def tinted(self, own: str, paper: str, share: float = 1) -> str:
        """A side's or a region's colour, as strong as the theme allows."""
        return mix(paper, colour(own), share * self.theme.sheet.tint)

    @cached_property
    def hexsides(self) -> dict[Style, list[tuple[Place, Place]]]:
        found: dict[Style, list[tuple[Place, Place]]] = {}
        for ids, hexside in self.world.hexsides.items():
            one, other = (self.world.places[id_] for id_ in ids)
            if one.board == other.board == self.board.id:
                for name in hexside.terrain:
                    for style in self.styles[name]:
                        found.setdefault(style, []).append((one, other))
        return dict(sorted(found.items(), key=lambda item: item[0].order))
