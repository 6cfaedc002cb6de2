"""What the referee remembers between steps. Each rulebook chapter's module reads and changes it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from wargame.places import Place

COMMUNIST, REBEL = SIDES = ("communist", "rebel")
MOST_MHP = 51


def enemy(side: str) -> str:
    return REBEL if side == COMMUNIST else COMMUNIST


class Stamp(NamedTuple):
    """When something happened."""

    tick: int
    """Counts events across all the logs."""
    log: int
    step: int

    def is_step_of(self, other: "Stamp") -> bool:
        return (self.log, self.step) == (other.log, other.step)


START = Stamp(0, 0, 0)


class Roll(NamedTuple):
    at: Stamp
    dice: tuple[int, ...]


class Drag(NamedTuple):
    at: Stamp
    piece: str
    to: Place


class Procedure(Protocol):
    """An action that is under way."""

    def take_die(self, die: int) -> bool:
        """Use a plain die, if one is wanted."""

    def close(self) -> None:
        """Play has gone on: judge what was done."""

    def awaits(self) -> tuple[str, str] | None:
        """Who must do what before it is over."""


class Postponed(Protocol):
    """An attack that was declared, and whose roll play has gone on without."""

    @property
    def in_turn(self) -> bool:
        """Whether it was its side's action when it was declared."""

    def in_earnest(self) -> bool:
        """Whether anything shows that it is more than a plan."""

    def awaits(self) -> tuple[str, str] | None: ...

    def is_carried_out(self) -> bool: ...

    def give_up(self) -> None:
        """No roll will come: judge whatever was done."""


class Unrolled(Protocol):
    """A move that was dragged further than is safe without dice, and has had none yet."""

    stray_dice: bool
    """Whether plain dice have been rolled since that went with nothing else."""

    def moves(self, piece: str) -> bool: ...

    def awaits(self) -> tuple[str, str]: ...

    def remind(self) -> None:
        """A log ends without the roll."""

    def give_up(self, at: Stamp) -> None:
        """Its side plays on without it."""


class Entry(NamedTuple):
    """A line of the MHP ledger."""

    turn: int
    at: Stamp
    side: str
    what: str
    change: int
    balance: int


@dataclass(eq=False)
class Chit:
    piece: str
    side: str
    late: bool
    """Drawn once the turn's actions were over."""
    value: int = 0
    shown: Stamp | None = None
    peeked: bool = False


@dataclass
class Assessment:
    """One side's Administrative Phase, fixed as the phase begins."""

    turn: int
    at: Stamp
    penalty: int
    revenue: int
    held: int


@dataclass
class Purse:
    balance: int = MOST_MHP
    stages: list[int] = field(default_factory=lambda: [MOST_MHP])
    """The balances since the marker last agreed: where it may honestly lag."""
    stale: int = 0
    """How many of the stages are from before the last tally."""
    deferred: list[tuple[int, str]] = field(default_factory=list)
    """Prices, and what for, that wait until the last turn's tally is finished."""
    anchored: bool = True
    """False while the marker may still be catching up with a log that was not given."""
    exact: bool = True
    """False if something may have been paid for that the referee could not read."""
    owed: int = 0
    """Chits to be paid this turn."""
    assessment: Assessment | None = None
    assessed: Stamp | None = None
    """When the last Administrative Phase began."""
    moved: Stamp | None = None
    rise: int = 0
    """How far the marker has gone up since it last went down, or its side acted."""
    shortfall: int = 0
    """How far under the balance the marker has been said to be."""

    def moved_since(self, at: Stamp) -> bool:
        """Drags are read late, and by then the marker may show something later still."""
        return self.moved is not None and self.moved > at


class Accounts(NamedTuple):
    """The books as an Administrative Phase found them, should the pass that began it be taken back."""

    purses: dict[str, Purse]
    entries: int
    chits: list[Chit]


@dataclass
class Order:
    """Whose action it is, in one turn."""

    unseen: set[str] = field(default_factory=set)
    """Sides that may have passed in a log that was not given."""
    passed: set[str] = field(default_factory=set)
    next: str = ""
    why: str = ""
    started: bool = False
    said_pass: set[str] = field(default_factory=set)
    """Sides that have not acted since the chat spoke of passing."""
    passed_again: set[str] = field(default_factory=set)
    """Sides that pressed pass once more after the turn's actions, perhaps for the next turn."""
    relocating: set[str] = field(default_factory=set)
    """Sides that have declared their capital's move, and not dragged it yet."""
    presumed: set[str] = field(default_factory=set)
    """Sides that are only taken to have passed."""
    acted: set[str] = field(default_factory=set)
    hogging: str = ""
    """The side that is not held to alternation, until the other acts again: one fault is one ruling."""
    bids: dict[str, int] = field(default_factory=dict)
    rolls: dict[str, int] = field(default_factory=dict)


@dataclass
class Chore:
    """Something that the rules have decided and the table does not show yet."""

    side: str
    code: str
    rule: str
    task: str
    """Completes "The Rebels must ..."."""
    done: Callable[[], bool]
    give_up: Callable[[], None]
    """Carries on from the table once it is overdue."""
    pieces: tuple[str, ...] = ()
    grace: int = 1
    """How many actions of its own the side may begin first."""
    strict: bool = False
    """It is a choice, which putting off could profit, so it must be the next thing done."""
    turn: int = 0
    cause: int = 0
    """Chores that one action left make one ruling."""
    since: Stamp = START
    """The step at which it fell due."""


@dataclass
class Dial:
    """One side's secret choice of air corps for the coming combat."""

    set: bool = False
    sealed: bool = False
    """Set face down before the other side's was seen."""
    open: bool = False
    number: int = 0
