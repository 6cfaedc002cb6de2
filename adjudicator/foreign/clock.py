"""The turn and the phase, as a module shows them: by its turn tracker, by markers, or in chat."""

import re
from collections.abc import Sequence

from adjudicator.filenames import folded
from adjudicator.foreign.lines import fields_of
from vassal_io.module import Module
from wargame.binding import Binding
from wargame.game import Game
from wargame.sequence import SETTING_UP, SETUP, Moment

_NUMBER = re.compile(r"(\d{1,6})\D*$")


class Clock:
    """Each method takes the moment shown so far, and gives the one shown now."""

    def __init__(self, game: Game, binding: Binding, module: Module) -> None:
        self._sequence, self._binding, self._module = game.sequence, binding, module
        self._phases = {folded(word): SETUP for word in (SETUP, "set-up", "set up")}
        for phase in game.sequence.phases.values():
            self._phases.update((folded(word), phase.id) for word in (phase.id, phase.name))
        self._phases.update((folded(word), id_) for id_, word in binding.phases.items())

    def by_tracker(self, now: Moment, tracker: str, state: str) -> Moment:
        levels = self._module.turn(tracker, state)
        values = [value for value, _ in levels]
        tails = (", ".join(values[start:]) for start in range(len(values)))
        phase = self._phase([*tails, *values, *(caption for _, caption in levels)])
        # A list of turns ("Turn 3") counts as well as a counter does, but a date ("June 1944") does not.
        turn = self._turn([value for value in values if folded(value) not in self._phases][:1])
        if turn is None or phase == SETUP:
            return self._in_phase(now, phase)
        return Moment(turn, phase) if phase else self._in_turn(now, turn)

    def by_marker(self, now: Moment, counter: str, names: Sequence[str]) -> Moment:
        """`names` are the module's names for where the marker stands."""
        if counter == self._binding.turn_marker and (turn := self._turn(names[:1])) is not None:
            now = self._in_turn(now, turn)
        return self._in_phase(now, self._phase(names)) if counter == self._binding.phase_marker else now

    def by_line(self, now: Moment, line: str) -> Moment:
        for pattern in (self._binding.turn_line, self._binding.phase_line):
            fields = fields_of(pattern, line) or {}
            turn = self._turn([fields["turn"]]) if fields.get("turn", "").isdecimal() else None
            phase = self._phase([fields.get("phase", "")])
            if turn is not None:
                return Moment(turn, phase) if phase else self._in_turn(now, turn)
            if phase:
                return self._in_phase(now, phase)
        return now

    def _phase(self, names: Sequence[str]) -> str | None:
        return next((self._phases[name] for name in map(folded, names) if name in self._phases), None)

    def _turn(self, names: Sequence[str]) -> int | None:
        found = _NUMBER.search(names[0][-40:]) if names else None
        return int(found[1]) if found and int(found[1]) <= self._sequence.turns else None

    def _in_turn(self, now: Moment, turn: int) -> Moment:
        if turn == now.turn:
            return now
        return Moment(turn, next(iter(self._sequence.phases))) if turn else SETTING_UP

    def _in_phase(self, now: Moment, phase: str | None) -> Moment:
        """A phase that comes before the one shown is next turn's."""
        if phase is None or phase == SETUP:
            return SETTING_UP if phase else now
        moment = Moment(now.turn, phase)
        wrapped = not now.turn or self._sequence.order(moment) < self._sequence.order(now)
        return Moment(now.turn + wrapped, phase)
