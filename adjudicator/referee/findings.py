"""What a chapter finds, before the referee stamps it with its step and rule number."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypedDict, Unpack

from adjudicator.rulings import Verdict
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.sequence import Moment


class When(NamedTuple):
    log: int
    """Which of the plays, counting from 0."""
    step: int
    moment: Moment


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    code: str
    message: str
    rule: str = ""
    """Where the game's `[rules.numbers]` would not give the right one."""
    pieces: tuple[Piece, ...] = ()
    places: tuple[Place, ...] = ()
    route: tuple[Place, ...] = ()
    could_stop: Place | None = None
    reconstructed: bool = False


class Details(TypedDict, total=False):
    rule: str
    pieces: tuple[Piece, ...]
    places: tuple[Place, ...]
    route: tuple[Place, ...]
    could_stop: Place | None
    reconstructed: bool


def legal(code: str, message: str, **details: Unpack[Details]) -> Finding:
    return Finding(Verdict.LEGAL, code, message, **details)


def illegal(code: str, message: str, **details: Unpack[Details]) -> Finding:
    return Finding(Verdict.ILLEGAL, code, message, **details)


def unchecked(code: str, message: str, **details: Unpack[Details]) -> Finding:
    return Finding(Verdict.UNCHECKED, code, message, **details)


def note(code: str, message: str, **details: Unpack[Details]) -> Finding:
    return Finding(Verdict.NOTE, code, message, **details)


@dataclass(frozen=True, slots=True)
class Awaited:
    """A decision or a duty that the game waits for."""

    side: str
    what: str
    """Follows "to": `retreat 4th Armored from 2017`."""
    places: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Tally:
    """A small table for the report: the score, a ledger."""

    title: str
    rows: tuple[tuple[str, ...], ...]
    headings: tuple[str, ...] = ()


def listed(things: Iterable[str], joiner: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    *most, last = [*things] or ["nothing"]
    return f"{', '.join(most)} {joiner} {last}" if most else last


def names(pieces: Iterable[Piece]) -> str:
    return listed(piece.name for piece in pieces)
