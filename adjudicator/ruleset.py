"""What another package's ruleset is written against. The names here keep working in every later release."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple, Protocol

from adjudicator.engine import rules
from adjudicator.engine.figures import Modifier
from adjudicator.engine.findings import Finding
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rulings import Verdict
from wargame.values import Number

# fmt: off
__all__ = [
    "Attack", "Deed", "Move", "Procedure", "Quantity", "Rule", "Table", "Unit", "change", "choice", "eliminate",
    "flip", "happen", "illegal", "may_attack", "may_move", "note", "put", "reduce", "remember", "unchecked", "win",
]
# fmt: on


class Unit(Protocol):
    id: str
    name: str
    side: str
    place: str
    """Empty if it is not on the map."""
    values: Mapping[str, Number | str]
    """What is printed on the face that is up."""


class Move(Protocol):
    unit: Unit
    """As the move leaves it."""
    kind: str
    """`move`, `arrival`, `retreat` or `advance`."""
    start: str
    """Empty for an arrival."""

    def enters(self, places: Collection[str]) -> bool:
        """Whether it was put down in one of these, or every legal route has one."""


class Attack(Protocol):
    target: str
    attackers: Sequence[Unit]
    defenders: Sequence[Unit]


class Deed(Protocol):
    kind: str
    """`move`, `arrival`, `retreat`, `advance`, `attack`, `end-phase`, or the id of one of the game's actions."""
    units: Sequence[Unit]
    place: str
    """That is moved to, or attacked."""
    roll: int | None
    amount: int | None


class Quantity(Protocol):
    """A number that is being worked out."""

    what: str
    side: str
    unit: Unit | None
    place: str
    """Where the unit or the stack stands."""
    target: str
    """The hex that is entered or attacked."""
    attackers: Sequence[Unit]
    defenders: Sequence[Unit]


class Table(Protocol):
    turn: int
    phase: str
    side: str
    """Whose phase it is; empty if both sides'."""
    known: bool
    """Whether the logs go back to the set-up."""
    options: Mapping[str, str]

    def units(self, selector: str = "unit") -> Sequence[Unit]:
        """Those on the map."""

    def pieces(self, selector: str, places: str) -> Sequence[Unit]:
        """Those of any kind that lie face up in these places."""

    def places(self, selector: str) -> frozenset[str]: ...

    def distance(self, one: str, other: str) -> float: ...

    def holds(self, condition: str, unit: Unit | None = None) -> bool | None:
        """None if it rests on logs that were not given."""

    def recall(self, key: str, default: Any = None) -> Any: ...


class Rule(rules.Rule):
    """Made with no arguments. docs/rulesets.md says what each hook may yield."""

    faults: ClassVar[Sequence[str]] = ()
    """The codes of its `illegal` rulings."""
    modifies: ClassVar[Sequence[str]] = ()
    """The numbers that `modify` is asked about."""

    # A part of the game. These keep nothing on `self`, as they are also asked about play that never happens.

    def modify(self, table: Table, number: Quantity) -> Iterable[object] | None:
        return None

    def forbid(self, table: Table, deed: Deed) -> Iterable[object] | None:
        return None

    def allow(self, table: Table, unit: Unit) -> Iterable[object] | None:
        return None

    def waive(self, table: Table, deed: Deed, code: str) -> bool:
        return False

    def phase_began(self, table: Table) -> Iterable[object] | None:
        return None

    def after_deed(self, table: Table, deed: Deed) -> Iterable[object] | None:
        return None

    # Shown the play once it has been read. The rule is made again after a gap in the logs.

    def moved(self, table: Table, move: Move) -> Iterable[object] | None:
        return None

    def attacked(self, table: Table, attack: Attack) -> Iterable[object] | None:
        return None

    def phase_ended(self, table: Table) -> Iterable[object] | None:
        return None


class Procedure(Rule):
    """A rule that gives one of the game's actions its meaning."""

    action: ClassVar[str] = ""
    once: ClassVar[bool] = True
    required: ClassVar[bool] = False

    def choices(self, table: Table) -> Iterable[object] | None:
        return None

    def resolve(self, table: Table, deed: Deed) -> Iterable[object] | None:
        return None


# What the functions below give. These three are the referee's own, and may change.


class Leave(NamedTuple):
    deed: str
    places: tuple[str, ...]
    why: str = ""
    rule: str = ""


class Choice(NamedTuple):
    unit: str
    amount: int | None


class Effect(NamedTuple):
    kind: str
    subject: str
    value: Any = None


def change(
    why: str, *, add: Number | float = 0, times: Number | float = 1, rule: str = "", unsure: bool = False
) -> object:
    exact = (Fraction(number).limit_denominator(1000) for number in (add, times))
    added, factor = (int(number) if number.denominator == 1 else number for number in exact)
    return Modifier(str(why), added, factor, rule=str(rule), doubt=UNKNOWN if unsure else "")


def may_move(places: Iterable[str], why: str, *, rule: str = "") -> object:
    return Leave("move", _several(places), str(why), str(rule))


def may_attack(places: Iterable[str]) -> object:
    return Leave("attack", _several(places))


def _several(places: Iterable[str]) -> tuple[str, ...]:
    return (places,) if isinstance(places, str) else tuple(places)


def choice(unit: Unit | None = None, amount: int | None = None) -> object:
    return Choice(unit.id if unit else "", amount)


def remember(key: str, value: Any) -> object:
    return Effect("remember", key, value)


def eliminate(unit: Unit) -> object:
    return Effect("eliminate", unit.id)


def reduce(unit: Unit) -> object:
    """A unit with one step is eliminated."""
    return Effect("reduce", unit.id)


def flip(unit: Unit) -> object:
    return Effect("flip", unit.id)


def put(unit: Unit, place: str) -> object:
    return Effect("put", unit.id, place)


def happen(event: str) -> object:
    return Effect("happen", event)


def win(side: str, why: str) -> object:
    return Effect("win", side, str(why))


def illegal(code: str, message: str, *, rule: str = "", units: Iterable[Unit] = ()) -> object:
    return _ruling(Verdict.ILLEGAL, code, message, rule, units)


def unchecked(code: str, message: str, *, rule: str = "", units: Iterable[Unit] = ()) -> object:
    return _ruling(Verdict.UNCHECKED, code, message, rule, units)


def note(code: str, message: str, *, rule: str = "", units: Iterable[Unit] = ()) -> object:
    return _ruling(Verdict.NOTE, code, message, rule, units)


def _ruling(verdict: Verdict, code: str, message: str, rule: str, units: Iterable[Unit]) -> object:
    return Finding(verdict, str(code), str(message), str(rule)), [unit.id for unit in units]
