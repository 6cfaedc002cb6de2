"""A module's maps: their boards side by side, and the name of each spot on them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from xml.etree.ElementTree import Element

from vassal_io.buildfile import children, descendants, number
from vassal_io.commands import PlacedBoard, SetBoards
from vassal_io.decoder import Decoder
from vassal_io.gridfile import grid_in
from vassal_io.grids import Grid
from vassal_io.pieces import OFF_BOARD

DEAD_PILE = re.compile(r"\bdead|elimin|graveyard|casualt|destroyed", re.IGNORECASE)
"""What modules call the place for eliminated units."""
Measure = Callable[[str], tuple[int, int] | None]


class Board:
    def __init__(self, element: Element, measure: Measure) -> None:
        self.name = element.get("name", "")
        self.image = element.get("image", "")
        self._element = element
        self._measure = measure

    @cached_property
    def size(self) -> tuple[int, int]:
        stated = number(self._element, "width", 500), number(self._element, "height", 500)
        return (self._measure(self.image) if self.image else None) or stated

    @cached_property
    def grid(self) -> Grid | None:
        return grid_in(self._element, self.size)


@dataclass(frozen=True, slots=True)
class LaidBoard:
    """A board in its place on a map."""

    board: Board
    left: int
    top: int
    reversed: bool

    def local(self, x: int, y: int) -> tuple[int, int] | None:
        """A map's pixel on the board's own image, if it is on this board."""
        width, height = self.board.size
        x, y = x - self.left, y - self.top
        if not (0 <= x < width and 0 <= y < height):
            return None
        return (width - x, height - y) if self.reversed else (x, y)


class Map:
    def __init__(self, element: Element, index: int, measure: Measure) -> None:
        self.element = element
        self.id = f"Map{index}"
        self.name = element.get("mapName") or self.id
        self.padding = number(element, "edgeWidth"), number(element, "edgeHeight")
        self._picker = next(children(element, "BoardPicker"))
        boards = (Board(board, measure) for board in descendants(self._picker, "Board"))
        self.boards = {board.name: board for board in boards}

    def usual_boards(self) -> tuple[PlacedBoard, ...]:
        """The boards that a game uses when its file does not say."""
        try:
            usual = Decoder().decode(self._picker.findtext("setup") or "")
        except (ValueError, IndexError):
            usual = None
        if isinstance(usual, SetBoards):
            return usual.boards
        return tuple(PlacedBoard(name) for name in list(self.boards)[:1])

    def lay(self, chosen: Sequence[PlacedBoard]) -> tuple[LaidBoard, ...]:
        """Each board follows those before it in its own row and its own column."""
        placed = [(place, self.boards[place.name]) for place in chosen if place.name in self.boards]
        sizes = {(place.column, place.row): board.size for place, board in placed}
        laid = []
        for place, board in placed:
            left = sum(w for (c, r), (w, _) in sizes.items() if r == place.row and c < place.column)
            top = sum(h for (c, r), (_, h) in sizes.items() if c == place.column and r < place.row)
            laid.append(LaidBoard(board, left + self.padding[0], top + self.padding[1], place.reversed))
        return tuple(laid)

    def origin_of(self, element: Element, laid: Sequence[LaidBoard]) -> tuple[int, int]:
        """Where a deck or an at-start stack stands."""
        owner = next((one for one in laid if one.board.name == element.get("owningBoard")), None)
        left, top = (owner.left, owner.top) if owner else self.padding
        return left + number(element, "x"), top + number(element, "y")


class Atlas:
    """A module's maps, with the boards that one game chose."""

    def __init__(self, maps: Sequence[Map], chosen: Mapping[str, Sequence[PlacedBoard]]) -> None:
        self._maps = {name: map_ for map_ in reversed(maps) for name in (map_.id, map_.name)}
        self._chosen = chosen
        self._laid: dict[str, tuple[LaidBoard, ...]] = {}
        self._decks: dict[str, dict[tuple[int, int], str]] = {}
        self._names: dict[tuple[str, int, int], str] = {}

    def map(self, name: str | None) -> Map | None:
        """A map by its name or, as old logs have it, by its id."""
        return self._maps.get(name or "")

    def boards(self, map_: Map) -> tuple[LaidBoard, ...]:
        if map_.id not in self._laid:
            chosen = self._chosen.get(map_.name, self._chosen.get(map_.id))
            self._laid[map_.id] = map_.lay(map_.usual_boards() if chosen is None else chosen)
        return self._laid[map_.id]

    def board_at(self, map_: Map, x: int, y: int) -> tuple[Board, int, int] | None:
        """The board under a pixel, and that pixel on its image."""
        for laid in self.boards(map_):
            if local := laid.local(x, y):
                return laid.board, *local
        return None

    def location(self, map_name: str | None, x: int, y: int) -> str | None:
        """What the engine calls a spot; None if it is on no map of this module."""
        map_ = self.map(map_name)
        if map_ is None:
            return None
        if (map_.id, x, y) not in self._names:
            self._names[map_.id, x, y] = self._name(map_, x, y)
        return self._names[map_.id, x, y]

    def _name(self, map_: Map, x: int, y: int) -> str:
        if map_.id not in self._decks:
            decks = reversed(list(children(map_.element, "DrawPile")))
            self._decks[map_.id] = {map_.origin_of(d, self.boards(map_)): d.get("name", "") for d in decks}
        name = self._decks[map_.id].get((x, y))
        if name is None and (found := self.board_at(map_, x, y)) and found[0].grid:
            name = found[0].grid.location(found[1], found[2])
        return OFF_BOARD if name is None else name
