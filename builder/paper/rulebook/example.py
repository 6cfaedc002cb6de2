"""An example of play, as the rulebook needs it.

Only the referee reads orders, and it lies above the builder. So it offers a `Reader` under an entry point, and an
example is both read and judged by the code that judges players' logs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from wargame.counters import Counter
from wargame.errors import InputError
from wargame.game import Game
from wargame.places import Place

ENTRY_POINTS = "hexwright.examples"


@dataclass(frozen=True)
class Shown:
    counter: Counter
    place: Place
    back: bool
    marks: tuple[str, ...]


@dataclass(frozen=True)
class Mark:
    kind: Literal["move", "attack", "loss", "elimination"]
    places: tuple[Place, ...]
    """An arrow's, from its tail; or the one place where something happens."""


@dataclass(frozen=True)
class Caption:
    text: str
    marks: tuple[Mark, ...] = ()
    legal: bool = True
    said: bool = False
    """Whether these are the designer's own words, and not a ruling."""


@dataclass(frozen=True)
class Scene:
    """One phase: the pieces as it starts, and what is done in it."""

    heading: str
    pieces: tuple[Shown, ...]
    captions: tuple[Caption, ...]


Reader = Callable[[Game, Path], list[Scene]]


def read_example(game: Game, orders: Path) -> list[Scene]:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS, name="orders"):
        read: Reader = entry.load()
        return read(game, orders)
    raise InputError("the reader of orders files is not installed; install Hexwright again")
