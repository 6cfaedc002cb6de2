"""One chapter of a rulebook, as the referee consults it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from adjudicator.referee.findings import Awaited, Tally, When
from adjudicator.table.events import Event
from adjudicator.table.position import Piece, Position
from wargame.places import Place
from wargame.sequence import Moment
from wargame.values import Number
from wargame.world import World

if TYPE_CHECKING:
    from adjudicator.referee.referee import Referee


class Need(NamedTuple):
    """The kind of phase that an event belongs in."""

    does: str
    side: str = ""
    plain: bool = False
    """So plainly meant that a side's whole movement phase may have gone by with nothing done."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A unit's finished move, retreat or advance."""

    unit: Piece
    stops: tuple[Place, ...]
    """The places that the log shows it in, after its start."""
    route: tuple[Place, ...] = ()
    can_avoid: Callable[[Collection[Place]], bool] = lambda _: True
    when: When | None = None
    faulted: bool = False
    """Whether it was ruled illegal. It takes what it enters, as the log is what happened, but wins no game."""
    kind: str = ""
    """`move`, `arrival`, `retreat` or `advance`; empty for a fault, and for a unit that is merely put somewhere."""
    start: Place | None = None
    undo: list[Callable[[], object]] = field(default_factory=list)
    """Chapters add here how to give up what it gained, should the players take the move back."""

    def enters(self, places: Collection[Place]) -> bool:
        """Whether the log shows it in one of these, or every legal route has one."""
        if any(stop in places for stop in self.stops):
            return True
        return any(place in places for place in self.route[1:]) and not self.can_avoid(places)


@dataclass(frozen=True, slots=True)
class Reach:
    allowance: str
    """`7 MF`, `3 MF (out of supply)`, `up to 18 MF on three dice`."""
    costs: Mapping[Place, Number]
    routes: Mapping[Place, tuple[Place, ...]] = field(default_factory=dict)


class Chapter:
    """Every hook does nothing until a subclass gives it work.

    A chapter is made when the referee first sees the table, and made again after a gap in the logs;
    `referee.known` says whether the game's past is known.
    """

    faults: ClassVar[tuple[str, ...]] = ()
    """The codes of its `illegal` rulings, beyond those of the chapter that it subclasses."""

    def __init__(self, referee: "Referee") -> None:
        self.referee, self.game = referee, referee.game

    @property
    def world(self) -> World:
        return self.referee.world

    @property
    def position(self) -> Position:
        return self.referee.position

    def stack(self, place: Place, side: str) -> list[Piece]:
        return [unit for unit in self.position.units_at(place) if self.position.side(unit) == side]

    def join(self) -> None:
        """Read the opening position. Every chapter exists by now."""

    def begin_phase(self) -> None:
        """Also called for the phase in which the referee joins, and when players go back to a phase."""

    def end_phase(self) -> None: ...

    def judge(self, event: Event) -> bool:
        """Take an event that is this chapter's to rule on now. The position is as it was before the event."""
        return False

    def needs(self, event: Event, position: Position) -> Need | None:
        """Where an event belongs, going by that position alone: players forget the phase button."""
        return None

    def out_of_phase(self, event: Event) -> bool:
        """Take an event that nobody would judge now, and that no forgotten phase button explains."""
        return False

    def swept(self, piece: Piece) -> Place | None:
        """Where a support piece that is left in the margin was meant to go."""
        return None

    def watch(self, event: Event) -> None:
        """See each event after it has changed the position, whoever took it."""

    def end_step(self) -> None: ...

    def settle(self) -> None:
        """The log ends, perhaps in mid-phase: rule on what can no longer come right."""

    def corrected(self, piece: Piece) -> None:
        """The players agreed to put a piece as it now is: hold nothing against it."""

    def passed(self, passage: Passage) -> None: ...

    def attacked(self, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place) -> None:
        """An attack that the shared rules allow is rolled for."""

    def would_matter(self, unit: Piece, place: Place) -> bool:
        """Whether a unit changes anything merely by entering a place."""
        return False

    def side_in(self, moment: Moment) -> str | None:
        """Who acts in a phase, where play decides that."""
        return None

    def skips(self, moment: Moment) -> bool:
        """Whether a phase is left out this turn."""
        return False

    def reach(self, unit: Piece) -> Reach | None:
        """Where a unit could go from here, if this chapter knows."""
        return None

    def awaited(self) -> Iterable[Awaited]:
        return ()

    def tallies(self) -> Iterable[Tally]:
        return ()
