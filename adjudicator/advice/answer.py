"""An answer in words, as data, and as marks on the map."""

from collections.abc import Collection
from dataclasses import dataclass, field

from adjudicator.engine.pieces import Piece, Pieces
from adjudicator.filenames import legible
from adjudicator.orders import vocabulary
from adjudicator.orders.lines import Line
from wargame.errors import InputError
from wargame.places import Place


@dataclass(frozen=True)
class Answer:
    title: str
    lines: list[str]
    data: dict[str, object]
    shaded: dict[Place, str] = field(default_factory=dict)
    """Places to tint, each with a word to write there."""
    ringed: list[Place] = field(default_factory=list)
    """Places in trouble: cut off, or under attack."""
    arrows: list[tuple[Place, ...]] = field(default_factory=list)


def chosen(word: str, known: Collection[str], what: str, option: str) -> str:
    return vocabulary.one_of(Line(option, 0, ()), legible(word), known, what)


def piece_named(name: str, position: Pieces, option: str) -> Piece:
    piece = position[vocabulary.piece(Line(option, 0, ()), legible(name), position)]
    if piece.hidden:
        raise InputError(f"{option}: that piece is face down, and the answer would give it away")
    return piece


def place_named(name: str, position: Pieces, option: str) -> Place:
    return vocabulary.place(Line(option, 0, ()), legible(name), position.game)
