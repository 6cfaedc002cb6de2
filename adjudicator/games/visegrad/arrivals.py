"""10.0, 10.1 and 12.0: marines, and the armies that intervene."""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.visegrad.intervention import ROMANIA_IN_DOUBT
from adjudicator.games.visegrad.names import ITALY, ROMANIA, US
from adjudicator.games.visegrad.occupation import CAPITAL_IN_DOUBT
from adjudicator.rules.events import has_happened
from adjudicator.rules.mover import Start
from adjudicator.rules.reinforcements import Reinforcements
from adjudicator.rulings import Verdict
from wargame.places import Place
from wargame.scenarios import Placement


def _in_doubt(fault: Finding, doubt: str) -> Iterator[Finding]:
    """The referee leaves it unchecked, and strict play still bars it."""
    yield replace(fault, verdict=Verdict.UNCHECKED, message=f"{fault.message} {doubt}")
    yield silent(fault.message)


class VisegradReinforcements(Reinforcements):
    def may_wait(self, state: State, line: Placement) -> bool:
        # With the past unknown, an ally that is at war may have joined too late to be due yet.
        return line.event == US or bool(line.event and not state.known) or super().may_wait(state, line)

    def unfinished(self, state: State) -> Iterator[Finding]:
        for finding in super().unfinished(state):
            events = {self.line_of(state, unit).event for unit in finding.pieces}
            if state[ROMANIA_IN_DOUBT] and events == {ROMANIA}:
                doubt = "That is no fault if Russian units passed through more centers than the log shows."
                yield from _in_doubt(finding, doubt)
            else:
                yield finding

    def starts(self, state: State, unit: Piece, line: Placement) -> Iterator[Start]:
        for start in super().starts(state, unit, line):
            if not line.event:
                yield start
            elif line.event == US or self._is_open(state, unit, start.place):
                yield Start(start.place, stops=True)
        if "landing" in unit.counter.tags:
            yield from (
                Start(place, stops=True)
                for place in self.places(self.game.rules.special["landing"])
                if self._is_open(state, unit, place)
            )

    def _is_open(self, state: State, unit: Piece, place: Place) -> bool:
        ground = self.movement.ground(state, unit)
        return not state.position.units_at(place) and ground.overland(None, place) is not None

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        lands = "landing" in state[action.piece].counter.tags
        event = self.game.rules.events.get(self.schedule[action.piece].event)
        own = event.rule if event else ""
        may_be_due = event and event.id == ITALY and state[CAPITAL_IN_DOUBT] and has_happened(state, US)
        for finding in super().objections(state, action):
            if may_be_due and finding.code == "reinforcement.early":
                doubt = (
                    "That is no fault if a Russian unit passed through a western capital, as one may have."
                )
                yield from _in_doubt(replace(finding, rule=own), doubt)
                continue
            rule = "10.1" if lands and finding.code == "reinforcement.wrong-place" else own
            yield replace(finding, rule=rule) if finding.code.startswith("reinforcement.") else finding
