"""From a game to its print kit and VASSAL module."""

from os import PathLike
from pathlib import Path

__all__ = ["build"]


def build(game: str | PathLike[str], out: str | PathLike[str] = "output") -> Path:
    """Do what `hexwright build` does, and return the folder that it wrote.

    Raises `wargame.errors.InputError`, listing the game's faults.
    """
    from builder import kit
    from wargame import load_game

    return kit.build(load_game(game), Path(out)).folder
