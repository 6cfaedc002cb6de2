"""What a game is: grid, boards, counters, scenarios and charts, and the folder they are read from."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wargame.game import Game

__all__ = ["bundled_games", "load_game"]


def load_game(game: str | PathLike[str]) -> "Game":
    """Read a bundled game or a game folder. Raises `wargame.errors.InputError`, listing the faults."""
    from wargame.folder.load import load

    return load(game)


def bundled_games() -> tuple[str, ...]:
    """The names of the games that ship with Hexwright."""
    from wargame.folder.locate import bundled

    return tuple(bundled())
