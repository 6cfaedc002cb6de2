"""Counters lying on the printed map, for covers and examples of play."""

from builder.art.counters.painted import SIDE, Painted, punched
from builder.art.svg import Markup, number, rect
from builder.conventions.layout import BoardLayout
from builder.paper.pages import Area
from wargame.game import Game
from wargame.grid import Point
from wargame.places import Place


class Tabletop:
    """One board, measured in millimetres on the sheet that `Boards.as_laid_out` gives."""

    def __init__(self, game: Game, board: str) -> None:
        self.board, self.counter = board, game.printing.counter_size
        self._layout = BoardLayout(game.world, game.world.boards[board])
        self._scale = game.printing.hex_size / self._layout.scale
        self.sheet = Area(0, 0, self._layout.width * self._scale, self._layout.height * self._scale)
        field = Area(*(pixels * self._scale for pixels in self._layout.field))
        inner = field.grown(-game.printing.hex_size / 2)
        self.field = field if min(field.width, field.height) > 0 else self.sheet
        """The hexes or areas."""
        self.inner = inner if min(inner.width, inner.height) > 0 else self.sheet
        """The same, less their ragged edge."""

    def centre(self, place: Place) -> Point:
        x, y = self._layout.centre(place)
        return x * self._scale, y * self._scale

    def around(self, needed: Area, width: float, height: float) -> Area:
        """A window of up to this size on what is needed, which keeps to the field where it can."""
        x, y = needed.x + needed.width / 2, needed.y + needed.height / 2
        core = needed.grown(-min(needed.width, needed.height, 4 * self.counter) / 2)
        on_field = self.field.holds(core.x, core.y) and self.field.holds(core.right, core.bottom)
        room = self.field if on_field else self.sheet
        width, height = min(width, room.width), min(height, room.height)
        left = min(max(x - width / 2, room.x), room.right - width)
        return Area(left, min(max(y - height / 2, room.y), room.bottom - height), width, height)


def lying(painted: Painted, x: float, y: float, size: float) -> Markup:
    """A counter with its shadow, by its centre."""
    left, top = x - size / 2, y - size / 2
    shadow = rect(
        left + size * 0.035, top + size * 0.05, size, size, "#000", rx=number(size * 0.06), fill_opacity=0.35
    )
    return shadow + punched(painted, SIDE).placed(left, top, size / SIDE)
