"""The module's map windows, and the place that a pixel in one stands for."""

from builder.conventions.layout import BoardLayout
from wargame.places import Place
from wargame.world import World


def stable_name(id_: str) -> str:
    """A window's or a deck's name. Saves hold it, so it comes from an id and not from a title."""
    role, _, side = id_.partition("-")
    words = {"tray": f"{side} tray", "dead": f"{side} dead pile"}.get(role, id_) if side else id_
    return words.replace("-", " ").capitalize()


class Windows:
    """One for each board, and one for each place that lies beside the boards."""

    def __init__(self, world: World) -> None:
        self.layouts = {id_: BoardLayout(world, board) for id_, board in world.boards.items()}
        self.beside = [place for place in world.not_hexes if not place.board]
        self._boards = {stable_name(id_): layout for id_, layout in self.layouts.items()}
        self._beside = {stable_name(place.id): place for place in self.beside}

    def name(self, place: Place) -> str:
        return stable_name(place.board or place.id)

    def place_at(self, window: str | None, x: int, y: int) -> Place | None:
        """Any pixel of a tray's or a dead pile's window is that place."""
        if window in self._boards:
            return self._boards[window].place_at(x, y)
        return self._beside.get(window or "")
