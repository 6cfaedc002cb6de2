"""Consults another package's rules. They see only copies, so the referee's insides stay free to change."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from adjudicator import ruleset
from adjudicator.referee.chapter import Chapter, Passage
from adjudicator.referee.findings import Finding, When
from adjudicator.referee.referee import Referee
from adjudicator.rulings import Verdict
from adjudicator.table.position import Piece, Position
from wargame import select
from wargame.errors import InputError
from wargame.places import Place
from wargame.sequence import Moment
from wargame.values import Number


@dataclass(unsafe_hash=True)
class Unit:
    id: str
    name: str
    side: str
    place: str
    values: Mapping[str, Number | str] = field(compare=False)


@dataclass
class Move:
    unit: Unit
    kind: str
    start: str
    _enters: Callable[[Collection[str]], bool]

    def enters(self, places: Collection[str]) -> bool:
        return self._enters([places] if isinstance(places, str) else places)


@dataclass
class Attack:
    target: str
    attackers: Sequence[Unit]
    defenders: Sequence[Unit]


class Table:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self.turn, self.phase = referee.moment
        self.side, self.known, self.options = referee.side, referee.known, dict(referee.options)

    def units(self, selector: str = "unit") -> list[Unit]:
        position = self._referee.position
        return [_shown(unit, position) for unit in position.units() if position.picks(selector, unit)]

    def places(self, selector: str) -> frozenset[str]:
        return frozenset(place.id for place in select.places(self._referee.world, selector))


def _shown(unit: Piece, position: Position) -> Unit:
    place = unit.place.id if unit.place and unit.on_map else ""
    return Unit(unit.id, unit.name, position.side(unit), place, dict(unit.face.values))


class AddedRules(Chapter):
    rules: ClassVar[Sequence[type[ruleset.Rule]]] = ()

    def join(self) -> None:
        self._seen: set[tuple[str, When | None]] = set()
        self._faulted: set[tuple[str, str, Moment | None]] = set()
        """A move that goes on in a later log is not faulted twice."""
        self._rules = []
        for kind in self.rules:
            with self._blaming(kind.__name__):
                self._rules.append(kind())

    def passed(self, passage: Passage) -> None:
        unit, end, when = passage.unit, passage.stops[-1:], passage.when
        whole = unit.id, passage.kind, when and when.moment
        if (
            not passage.kind
            or (passage.start,) == end
            or (unit.id, when) in self._seen
            or whole in self._faulted
        ):
            return
        self._seen.add((unit.id, when))

        def enters(ids: Collection[str]) -> bool:
            return passage.enters({self.world.places[id_] for id_ in ids})

        start = passage.start.id if passage.start else ""
        move = Move(_shown(replace(unit, place=end[0]), self.position), passage.kind, start, enters)
        if self._ask("moved", move, about=(unit,), places=end, when=when):
            self._faulted.add(whole)

    def attacked(self, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place) -> None:
        sides = (tuple(_shown(unit, self.position) for unit in units) for units in (attackers, defenders))
        self._ask("attacked", Attack(target.id, *sides), about=tuple(attackers), places=(target,))

    def end_phase(self) -> None:
        self._ask("phase_ended")

    def corrected(self, piece: Piece) -> None:
        self._faulted = {whole for whole in self._faulted if whole[0] != piece.id}

    def _ask(
        self,
        hook: str,
        *what: object,
        about: tuple[Piece, ...] = (),
        places: tuple[Place, ...] = (),
        when: When | None = None,
    ) -> bool:
        """Whether any rule finds a fault."""
        faulted = False
        for rule in self._rules:
            with self._blaming(f"{type(rule).__name__}.{hook}"):
                found = [
                    self._read(each, rule) for each in getattr(rule, hook)(Table(self.referee), *what) or ()
                ]
            for finding in found:
                faulted |= finding.verdict is Verdict.ILLEGAL
                where = places or tuple(unit.place for unit in finding.pieces if unit.place and unit.on_map)
                self.referee.rule(replace(finding, pieces=finding.pieces or about, places=where), when)
        return faulted

    def _read(self, yielded: Any, rule: ruleset.Rule) -> Finding:
        match yielded:
            case Finding() as finding, ids:
                if finding.verdict is Verdict.ILLEGAL and finding.code not in rule.faults:
                    raise ValueError(f"'{finding.code}' is not among its `faults`")
                return replace(finding, pieces=tuple(self.position[id_] for id_ in ids))
        raise TypeError("a hook must yield illegal(...), unchecked(...) or note(...)")

    @contextmanager
    def _blaming(self, where: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            log, step = self.referee.record.plays[-1].name, self.referee.step
            raise InputError(
                f"{log}, step {step}: the ruleset '{self.game.rules.ruleset}' failed in {where} "
                f"({type(error).__name__}: {error}). Tell its author."
            ) from error
