"""What the rules say of an action, and what they wait for."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypedDict, Unpack

from adjudicator.engine.pieces import Piece
from adjudicator.engine.records import record
from adjudicator.rulings import Verdict
from wargame.places import Place
from wargame.sequence import Moment


class Cause(NamedTuple):
    """Picks out an earlier action: the latest of these verbs, on one of these pieces, at this place."""

    verbs: tuple[str, ...] = ()
    pieces: tuple[str, ...] = ()
    place: Place | None = None
    first: bool = False
    """The earliest instead."""
    moment: Moment | None = None
    """The phase that it was done in, if that matters."""


class Absence(NamedTuple):
    """By email a player may have had no chance to act. What to say instead, if he has had none."""

    side: str
    since: Cause
    instead: "Finding | None"
    besides: tuple[str, ...] = ()
    """Verbs that do not show that he has had his chance."""


@record
class Finding:
    """With no code it is silent: it bars an action from `State.actions`, and no report shows it."""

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
    cause: Cause | None = None
    """The action to blame, if not the one in hand."""
    absence: Absence | None = None
    subject: Hashable = None
    """A later finding on the same subject takes this one's place, unless this is a fault."""
    unlikely: float = 0
    """For an objection: how much more than its verdict it counts against a reading. A fault counts 30."""
    ledger: "Tally | None" = None
    """Lines for a running account, which a report gathers by title and gives their logs and steps."""
    evident: bool = False
    """Whether the players' own declarations show a fault, however the dice and the chat around it are read."""

    @property
    def is_fault(self) -> bool:
        return self.verdict is Verdict.ILLEGAL

    @property
    def is_account(self) -> bool:
        """Whether it only tells how its cause is read. It then stands there, though a later log shows it."""
        return bool(self.cause and self.subject) and self.verdict in (Verdict.LEGAL, Verdict.NOTE)


class Details(TypedDict, total=False):
    rule: str
    pieces: tuple[Piece, ...]
    places: tuple[Place, ...]
    route: tuple[Place, ...]
    could_stop: Place | None
    reconstructed: bool
    cause: Cause | None
    absence: Absence | None
    subject: Hashable
    unlikely: float
    ledger: "Tally | None"


class About(TypedDict):
    pieces: tuple[Piece, ...]
    places: tuple[Place, ...]


def about(*pieces: Piece) -> About:
    """The details of a finding on these pieces, where they stand."""
    return {"pieces": pieces, "places": places_of(pieces)}


def legal(code: str, message: str, **details: Unpack[Details]) -> Finding:
    return Finding(Verdict.LEGAL, code, message, **details)


def illegal(code: str, message: str, **details: Unpack[Details]) -> Finding:
    return Finding(Verdict.ILLEGAL, code, message, **details)


def unchecked(code: str, message: str, **details: Unpack[Details]) -> Finding:
    return Finding(Verdict.UNCHECKED, code, message, **details)


def note(code: str, message: str, **details: Unpack[Details]) -> Finding:
    return Finding(Verdict.NOTE, code, message, **details)


def silent(message: str = "", **details: Unpack[Details]) -> Finding:
    return Finding(Verdict.NOTE, "", message, **details)


@record
class Owed:
    """A decision or a duty that the game waits for."""

    side: str
    what: str
    """Follows "to": `retreat 4th Armored from 2017`."""
    places: tuple[Place, ...] = ()
    verbs: tuple[str, ...] = ()
    """The only verbs that strict play allows until it is done. With none, it can wait."""
    optional: bool = False
    """Whether it is a right, which a player may let go by."""
    blind: bool = False
    """Whether it is a draw from a cup, so that chance picks among its actions."""


@record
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
    return listed([piece.name for piece in pieces])


def ids(pieces: Iterable[Piece]) -> tuple[str, ...]:
    return tuple([piece.id for piece in pieces])


def places_of(pieces: Iterable[Piece]) -> tuple[Place, ...]:
    return tuple({piece.place: None for piece in pieces if piece.place and piece.on_map})
