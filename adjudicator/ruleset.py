"""What another package's ruleset is written against. The names here keep working in every later release."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar, Protocol

from adjudicator.engine import rules
from adjudicator.engine.findings import Finding
from adjudicator.rulings import Verdict
from wargame.values import Number

__all__ = ["Attack", "Move", "Rule", "Table", "Unit", "illegal", "note", "unchecked"]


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

    def places(self, selector: str) -> frozenset[str]: ...


class Rule(rules.Rule):
    """Made with no arguments as the referee joins a game, and again after a gap in the logs. Hooks yield rulings."""

    faults: ClassVar[Sequence[str]] = ()
    """The codes of its `illegal` rulings."""

    def moved(self, table: Table, move: Move) -> Iterable[object] | None:
        return None

    def attacked(self, table: Table, attack: Attack) -> Iterable[object] | None:
        return None

    def phase_ended(self, table: Table) -> Iterable[object] | None:
        return None


def illegal(code: str, message: str, *, rule: str = "", units: Iterable[Unit] = ()) -> object:
    return _ruling(Verdict.ILLEGAL, code, message, rule, units)


def unchecked(code: str, message: str, *, rule: str = "", units: Iterable[Unit] = ()) -> object:
    return _ruling(Verdict.UNCHECKED, code, message, rule, units)


def note(code: str, message: str, *, rule: str = "", units: Iterable[Unit] = ()) -> object:
    return _ruling(Verdict.NOTE, code, message, rule, units)


def _ruling(verdict: Verdict, code: str, message: str, rule: str, units: Iterable[Unit]) -> object:
    return Finding(verdict, str(code), str(message), str(rule)), [unit.id for unit in units]
