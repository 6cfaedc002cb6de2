"""Where each place lies on its board, in the module's pixels. A printed map has the same hexes, to scale."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from wargame.grid import Point
from wargame.places import Board, Place, Track
from wargame.world import World

# In hex widths.
MARGIN = 0.5
GAP = 0.25
PANEL_WIDTH = 10.25
TITLE_HEIGHT = 2.5
HEADING = 0.4
BOX_SIZE = (3.0, 2.0)
SHORTEST_PANEL = 16.0

HEX_PIXELS = 120
MONSTER_HEXES = 5000
MONSTER_HEX_PIXELS = 64


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height


class BoardLayout:
    """The field of hexes or areas, and east of it a panel: the title, then tracks and boxes in table order.

    A box that is added after the others moves none of them.
    """

    def __init__(self, world: World, board: Board) -> None:
        self.world, self.board = world, board
        grid = board.grid
        monster = grid is not None and grid.width * grid.height > MONSTER_HEXES
        self.scale = MONSTER_HEX_PIXELS if monster else HEX_PIXELS
        """Pixels to a hex width."""
        self._extent = grid.size if grid else board.size or (0.0, 0.0)
        self.field = self._rect((0, 0), self._extent)
        self.title = self._rect((self._panel_left, 0), (PANEL_WIDTH, TITLE_HEIGHT - GAP))
        self.cells: dict[Place, Rect] = {}
        """Each box, cup and track space. A box's heading is inside it."""
        self.frames: dict[str, Rect] = {}
        """Each track with its heading, by id."""
        self._lay_out_panel()
        rects = (self.field, *self.cells.values())
        margin = round(MARGIN * self.scale)
        self.width = max(rect.x + rect.width for rect in rects) + margin
        self.height = max(rect.y + rect.height for rect in rects) + margin

    @cached_property
    def outlines(self) -> dict[Place, tuple[tuple[Point, ...], ...]]:
        """The rings of each area."""
        return {
            place: tuple(tuple(map(self.pixel, ring)) for ring in self.world.site(place).outline)
            for place in self.world.not_hexes
            if place.board == self.board.id and place.kind == "area"
        }

    def pixel(self, point: Point) -> Point:
        """From the game's own coordinates."""
        return (point[0] + MARGIN) * self.scale, (point[1] + MARGIN) * self.scale

    def centre(self, place: Place) -> tuple[int, int]:
        """Where a piece in this place stands."""
        if place in self.cells:
            x, y = self.cells[place].centre
            return x, y if place.kind == "space" else y + round(HEADING * self.scale / 2)
        if place.hex and self.board.grid:
            point = self.board.grid.centre(place.hex)
        else:
            site = self.world.site(place)
            point = site.at or _middle(site.outline[0])
        across, down = self.pixel(point)
        return round(across), round(down)

    def place_at(self, x: float, y: float) -> Place | None:
        for place, rect in self.cells.items():
            if rect.holds(x, y):
                return place
        for place, ring, (left, top, right, bottom) in self._rings:
            if left <= x <= right and top <= y <= bottom and _inside(ring, x, y):
                return place
        if self.board.grid is None:
            return None
        under = self.board.grid.hex_under((x / self.scale - MARGIN, y / self.scale - MARGIN))
        return self.world.hex(self.board.id, under)

    @cached_property
    def _rings(self) -> list[tuple[Place, tuple[Point, ...], tuple[float, ...]]]:
        """Each ring of each area, with its bounds."""
        return [(place, ring, _bounds(ring)) for place, rings in self.outlines.items() for ring in rings]

    @property
    def _panel_left(self) -> float:
        return self._extent[0] + MARGIN if self._extent[0] else 0

    def _rect(self, corner: Point, size: Point) -> Rect:
        x, y = self.pixel(corner)
        return Rect(round(x), round(y), round(size[0] * self.scale), round(size[1] * self.scale))

    def items(self) -> Iterator[tuple[Place | Track, Point | None, Point]]:
        """Each box and track, with the corner that the designer gave it, if any, and its size."""
        seen = set()
        for place in self.world.not_hexes:
            if place.board != self.board.id:
                continue
            if place.kind in ("box", "cup"):
                site = self.world.site(place)
                yield place, site.at, site.size or BOX_SIZE
            elif place.kind == "space" and (id_ := place.id.partition(".")[0]) not in seen:
                seen.add(id_)
                track = self.world.tracks[id_]
                rows = math.ceil(len(track.spaces) / track.across)
                yield track, track.at, (min(track.across, len(track.spaces)), HEADING + rows)

    def _lay_out_panel(self) -> None:
        left = right = x = self._panel_left
        y = bottom = TITLE_HEIGHT
        for item, corner, size in self.items():
            if corner is None:
                if x > left and x + size[0] > left + PANEL_WIDTH:
                    x, y = left, bottom + GAP
                if x == left and right > left and y + size[1] > max(self._extent[1], SHORTEST_PANEL):
                    left = x = right + GAP
                    y = bottom = TITLE_HEIGHT
                corner = (x, y)
                right, bottom = max(right, x + size[0]), max(bottom, y + size[1])
                x += size[0] + GAP
            self._place(item, corner, size)

    def _place(self, item: Place | Track, corner: Point, size: Point) -> None:
        if isinstance(item, Place):
            self.cells[item] = self._rect(corner, size)
            return
        self.frames[item.id] = self._rect(corner, size)
        for index, space in enumerate(item.spaces):
            down, across = divmod(index, item.across)
            self.cells[space] = self._rect((corner[0] + across, corner[1] + HEADING + down), (1, 1))


def turn_spaces(world: World, track: Track) -> dict[int, Place]:
    """Each turn's space: by its label if the labels are numbers, and else by counting."""
    labels = [world.site(space).name for space in track.spaces]
    numbers = map(int, labels) if all(map(str.isdecimal, labels)) else range(1, len(labels) + 1)
    return dict(sorted(zip(numbers, track.spaces, strict=True)))


def _bounds(ring: tuple[Point, ...]) -> tuple[float, ...]:
    xs, ys = [x for x, _ in ring], [y for _, y in ring]
    return min(xs), min(ys), max(xs), max(ys)


def _middle(ring: tuple[Point, ...]) -> Point:
    return sum(x for x, _ in ring) / len(ring), sum(y for _, y in ring) / len(ring)


def _inside(ring: tuple[Point, ...], x: float, y: float) -> bool:
    crossings = sum(
        (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
        for (x1, y1), (x2, y2) in zip(ring, (*ring[1:], ring[0]), strict=True)
    )
    return crossings % 2 == 1
