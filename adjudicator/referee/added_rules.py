"""Shows the finished reading to another package's rules. They may keep state of their own."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from adjudicator import ruleset
from adjudicator.engine.actions import COMBAT, END_PHASE
from adjudicator.engine.findings import places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Passage
from adjudicator.engine.state import State
from adjudicator.referee.added_views import Attack, Move, Table, ruling_in, shown
from adjudicator.referee.joining import Logs
from adjudicator.referee.record import Record
from adjudicator.referee.timeline import Timeline
from adjudicator.referee.trail import Entry
from wargame.errors import InputError
from wargame.places import Place


class AddedRules:
    def __init__(self, book: Rulebook, logs: Logs, line: Timeline, record: Record) -> None:
        self.book, self.logs, self.line, self.record = book, logs, line, record
        self._index = -1
        self._moves: dict[tuple[str, str], list[tuple[Entry, Passage]]] = {}
        """The legs of each unit's move, retreat or advance, until its phase or its log ends."""
        self._shown: set[Entry] = set()
        self._faulted: set[tuple[str, str]] = set()
        self._last: State | None = None
        self.rules: list[ruleset.Rule] = []
        for kind in (type(rule) for rule in book.rules if isinstance(rule, ruleset.Rule)):
            with self._blaming(kind.__name__):
                self.rules.append(kind())

    def before(self, entry: Entry) -> None:
        """Called for each entry of the reading, before its own rulings are written."""
        if not self.rules:
            return
        action, state, index = entry.deed.action, self._last, entry.deed.at
        ends_phase = bool(action and action.verb == END_PHASE)
        if ends_phase or entry.deed.corrects or self.line.when(index)[0] != self.line.when(self._index)[0]:
            self.finish()
        self._index = index
        if state and ends_phase:
            self._moves.clear()
            self._faulted.clear()
            self._ask("phase_ended", state, index)
        elif state and action and action.option == COMBAT and action.place and not entry.faults:
            attackers = [state[id_] for id_ in action.pieces]
            side = state.position.side(attackers[0])
            defenders = [
                unit for unit in state.position.units_at(action.place) if state.position.side(unit) != side
            ]
            sides = (tuple(shown(unit, state) for unit in units) for units in (attackers, defenders))
            self._ask("attacked", state, index, Attack(action.place.id, *sides), attackers, (action.place,))
        self._moves = {key: legs for key, legs in self._moves.items() if key[0] != entry.deed.corrects}
        for passage in entry.state.passages if action else ():
            if passage.kind:
                self._moves.setdefault((passage.unit.id, passage.kind), []).append((entry, passage))
        self._last = entry.state

    def finish(self) -> None:
        for key, legs in self._moves.items():
            (_, first), (entry, last) = legs[0], legs[-1]
            if entry in self._shown or key in self._faulted or first.start == last.end or not self._last:
                continue
            self._shown.add(entry)

            def enters(ids: Collection[str], legs: list[tuple[Entry, Passage]] = legs) -> bool:
                places = {self.book.game.world.places[id_] for id_ in ids}
                return any(passage.enters(places) for _, passage in legs)

            unit = shown(last.unit.moved(last.end), self._last)
            move = Move(unit, last.kind, first.start.id if first.start else "", enters)
            if self._ask("moved", self._last, entry.deed.at, move, [last.unit], (last.end,)):
                self._faulted.add(key)

    def _ask(
        self,
        hook: str,
        state: State,
        index: int,
        what: object = None,
        about: Sequence[Piece] = (),
        places: tuple[Place, ...] = (),
    ) -> bool:
        """Whether any rule finds a fault."""
        faulted = False
        for rule in self.rules:
            with self._blaming(f"{type(rule).__name__}.{hook}"):
                yielded = getattr(rule, hook)(Table(state), *([what] if what else []))
                found = [ruling_in(each, rule, state) for each in yielded or ()]
            for finding in found:
                faulted |= finding.is_fault
                told = replace(
                    finding, pieces=finding.pieces or tuple(about), places=places or places_of(finding.pieces)
                )
                self.record.write(told, *self.line.when(index), state.moment)
        return faulted

    @contextmanager
    def _blaming(self, where: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            log, step = self.line.when(self._index)
            raise InputError(
                f"{self.logs.plays[log].name}, step {step}: the ruleset '{self.book.game.rules.ruleset}' failed in "
                f"{where} ({type(error).__name__}: {error}). Tell its author."
            ) from error
