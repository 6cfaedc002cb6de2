"""Where on the module's table a piece is put down, for any place."""

from builder.conventions.layout import HEADING
from builder.conventions.windows import Windows, stable_name
from builder.module.trays import Display, dead_pile, tray
from vassal_io.write.commands import Spot
from wargame.game import Game
from wargame.places import Place


class Table:
    def __init__(self, game: Game, size: int) -> None:
        self.game, self.size = game, size
        self.windows = Windows(game.world)
        self._displays: dict[tuple[Place, str], Display] = {}

    def display_name(self, place: Place, scenario: str) -> str:
        """A tray has a board for each scenario; a dead pile has one for all."""
        return place.id if self.game.world.site(place).role == "dead" else scenario

    def display(self, place: Place, scenario: str) -> Display:
        key = place, self.display_name(place, scenario)
        if key not in self._displays:
            dead = self.game.world.site(place).role == "dead"
            self._displays[key] = (
                dead_pile(self.game, place, self.size)
                if dead
                else tray(self.game, place, scenario, self.size)
            )
        return self._displays[key]

    def spot(
        self, place: Place | None, scenario: str, piece: str, counter: str, turn: int | None = None
    ) -> Spot:
        """In a box or an area, the `turn`th group of pieces lies beside the others, not on them."""
        if place is None:
            return stable_name(next(iter(self.game.world.boards))), 8, 8
        window = self.windows.name(place)
        if not place.board:
            display = self.display(place, scenario)
            return window, *(display.spots.get(piece) or display.spots.get(counter) or display.free)
        spots = self._room(place) if turn is not None and place.kind in ("box", "area") else []
        centre = self.windows.layouts[place.board].centre(place)
        return window, *(spots[(turn or 0) % len(spots)] if spots else centre)

    def _room(self, place: Place) -> list[tuple[int, int]]:
        layout = self.windows.layouts[place.board]
        pitch = round(self.size * 1.15)
        if place.kind == "box":
            x, y, width, height = layout.cells[place]
            heading = round(HEADING * layout.scale)
            across, down = width // pitch, (height - heading) // pitch
            left, top = x + (width - (across - 1) * pitch) // 2, y + heading + pitch * 2 // 3
            return [(left + i * pitch, top + j * pitch) for j in range(down) for i in range(across)]
        x, y = layout.centre(place)
        steps = sorted(
            ((i, j) for j in range(-1, 3) for i in range(-2, 3)), key=lambda s: s[0] ** 2 + s[1] ** 2
        )
        near = ((x + i * pitch, y + j * pitch) for i, j in steps)
        edge = self.size // 3
        around = ((edge, 0), (-edge, 0), (0, edge), (0, -edge), (0, 0))
        return [(x, y) for x, y in near if all(layout.place_at(x + i, y + j) == place for i, j in around)]
