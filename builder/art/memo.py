"""Work that is done once for a game."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from wargame.game import Game

Made = TypeVar("Made")


def for_the_last_game(make: Callable[[Game], Made]) -> Callable[[Game], Made]:
    """Remembers one result. A game is too large to hash, and a watched one is replaced at every save."""
    last: list[tuple[Game, Made]] = []

    @wraps(make)
    def remembered(game: Game) -> Made:
        entry = next((entry for entry in last if entry[0] is game), None) or (game, make(game))
        last[:] = [entry]
        return entry[1]

    return remembered
