"""Untried units that wait in one cup are drawn blind, so any of them may fill any of their set-up rows."""

from collections.abc import Iterable

from wargame.game import Game
from wargame.scenarios import Placement


def pools(game: Game, lines: Iterable[Placement]) -> dict[str, list[Placement]]:
    """For each such unit, the rows of its whole pool."""
    cups: dict[str, list[Placement]] = {}
    for line in lines:
        cup = game.world.places.get(line.waits)
        if cup and cup.kind == "cup" and game.counters[line.counter].back_is == "untried":
            cups.setdefault(cup.id, []).append(line)
    return {line.piece: pool for pool in cups.values() for line in pool}
