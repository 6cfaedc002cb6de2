"""The names by which a page asks for a counter's picture. They are drawn in `art`."""

from collections.abc import Iterator

from wargame.counters import Counter
from wargame.game import Game


def face(counter: Counter, back: bool = False, hidden: bool = False, option: str = "") -> str:
    if hidden:
        return f"hidden/{counter.id}/"
    if counter.kind == "choice":
        return f"choice/{counter.id}/{option if option in counter.options else ''}"
    return f"{'back' if back and counter.back else 'front'}/{counter.id}/"


def badge(marker: Counter) -> str:
    """A marker, small, in the corner of the piece that wears it."""
    return f"badge/{marker.id}/"


def face_down(side: str) -> str:
    """One picture for all of a side's face-down pieces."""
    return f"down/{side}/"


def every(game: Game) -> Iterator[str]:
    """All that any position of the game can show."""
    yield from map(face_down, ("", *game.sides))
    for counter in game.counters.values():
        yield from {face(counter): None, face(counter, back=True): None}
        yield from (face(counter, option=option) for option in counter.options if counter.kind == "choice")
        if counter.kind in ("chit", "choice"):
            yield face(counter, hidden=True)
        if counter.kind == "marker" or counter.worn_by or (game.binding and counter.id in game.binding.marks):
            yield badge(counter)
