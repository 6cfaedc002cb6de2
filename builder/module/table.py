"""Where on the module's table a piece is put down, for any place."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from itertools import islice, product
from typing import TYPE_CHECKING

from builder.conventions.layout import HEADING
from builder.conventions.windows import Windows, stable_name
from vassal_io.write.commands import Pile, Spot
from wargame.game import Game
from wargame.places import Place

if TYPE_CHECKING:
    from builder.art.boards import Boards
    from builder.module.trays import Display

Pixel = tuple[int, int]
Slots = tuple[Mapping[str, Pixel], Pixel]
"""In a tray or a dead pile: where each piece or counter lies, and where any other does."""

_OUTWARD = sorted(product(range(-2, 3), range(-1, 3)), key=lambda step: step[0] ** 2 + step[1] ** 2)
_STANCES = {"support": (0.86, -0.2, -0.2), "marker": (0.74, 0.24, -0.24), "rival": (0.74, -0.24, 0.24)}


@cache
def stance(kind: str, size: int) -> tuple[float, Pixel]:
    """What lies on units is drawn smaller and off centre, so that they can still be read and picked up."""
    scale, right, down = _STANCES.get(kind, (1, 0, 0))
    return scale, (round(size * right), round(size * down))


class Table:
    def __init__(
        self,
        game: Game,
        size: int,
        slots: Mapping[tuple[str, str], Slots] = {},
        boards: "Boards | None" = None,
    ) -> None:
        self.game, self.size, self._slots, self._boards = game, size, slots, boards
        self.windows = Windows(game.world)
        self._displays: dict[tuple[Place, str], Display] = {}
        self._rooms: dict[Place, tuple[list[Pixel], Iterator[Pixel]]] = {}

    def display_name(self, place: Place, scenario: str) -> str:
        """A tray has a board for each scenario; a dead pile has one for all."""
        return place.id if self.game.world.site(place).role == "dead" else scenario

    def display(self, place: Place, scenario: str) -> "Display":
        # Here, since it draws, and a browser has the slots without it.
        from builder.module.trays import display

        key = place, self.display_name(place, scenario)
        if key not in self._displays:
            self._displays[key] = display(self.game, place, scenario, self.size, self._boards)
        return self._displays[key]

    def slots(self, place: Place, scenario: str) -> Slots:
        if (place.id, scenario) in self._slots:
            return self._slots[place.id, scenario]
        display = self.display(place, scenario)
        return display.spots, display.free

    def spot(
        self, place: Place | None, scenario: str, piece: str, counter: str, turn: int | None = None
    ) -> Spot:
        """In a box or an area, the `turn`th group of pieces lies beside the others, not on them."""
        if place is None:
            return stable_name(next(iter(self.game.world.boards))), 8, 8
        window = self.windows.name(place)
        if not place.board:
            spots, free = self.slots(place, scenario)
            return window, *self._centred(counter, spots.get(piece) or spots.get(counter) or free)
        if turn is not None and place.kind in ("box", "area"):
            found, more = self._rooms.setdefault(place, ([], self._room(place)))
            found += islice(more, max(turn + 1 - len(found), 0))
            if found:
                return window, *self._centred(counter, found[turn % len(found)])
        return window, *self.windows.layouts[place.board].centre(place)

    def _centred(self, counter: str, pixel: Pixel) -> Pixel:
        """Where a piece must stand for its picture to be in the middle of a slot."""
        kind = self.game.counters[counter].kind if counter else ""
        right, down = stance(kind, self.size)[1]
        return pixel[0] - right, pixel[1] - down

    def pile(self, cup: Place) -> Pile:
        return Pile(stable_name(cup.id), self.size, self.size, draws_face_up=cup.id not in self._with_chits)

    @cached_property
    def _with_chits(self) -> set[str]:
        lines = (line for scenario in self.game.scenarios.values() for line in scenario.placements)
        chits = (line for line in lines if self.game.counters[line.counter].kind == "chit")
        return {place for line in chits for place in (line.where, line.waits)}

    def _room(self, place: Place) -> Iterator[Pixel]:
        layout = self.windows.layouts[place.board]
        pitch = round(self.size * 1.15)
        if place.kind == "box":
            x, y, width, height = layout.cells[place]
            heading = round(HEADING * layout.scale)
            across, down = width // pitch, (height - heading) // pitch
            left, top = x + (width - (across - 1) * pitch) // 2, y + heading + pitch * 2 // 3
            return ((left + i * pitch, top + j * pitch) for j in range(down) for i in range(across))
        x, y = layout.centre(place)
        edge = self.size // 3
        around = ((0, 0), (edge, 0), (-edge, 0), (0, edge), (0, -edge))
        near = ((x + i * pitch, y + j * pitch) for i, j in _OUTWARD)
        return ((x, y) for x, y in near if all(layout.place_at(x + i, y + j) == place for i, j in around))
