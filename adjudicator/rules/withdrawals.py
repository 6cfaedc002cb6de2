"""Units that an event takes out of the game. They go by the end of their side's next movement phase."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, about, ids, illegal, legal, names, places_of, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.events import has_happened
from adjudicator.rules.modifiers import UNKNOWN
from wargame.event_settings import Event
from wargame.game import Game

WITHDRAWN = Fact[frozenset[str]](frozenset())
KEPT = Fact[frozenset[str]](frozenset())
"""Units whose staying has had its ruling."""


class Withdrawals(Verb):
    id = "withdraw"
    forms = (Form.DRAG,)
    faults: ClassVar[Sequence[str]] = ("event.not-withdrawn",)
    routine = True

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return any(event.withdraws for event in game.rules.events.values())

    def _event_for(self, state: State, unit: Piece) -> Event | None:
        """One that has happened, or else one that may have."""
        events = [e for e in self.game.rules.events.values() if state.position.picks(e.withdraws, unit)]
        return next((e for truth in (True, None) for e in events if has_happened(state, e.id) is truth), None)

    def _due(self, state: State) -> list[Piece]:
        units = state.position.units(state.side or None) if "movement" in state.phase.does else []
        events = ((unit, self._event_for(state, unit)) for unit in units if unit.id not in state[KEPT])
        return [unit for unit, event in events if event and has_happened(state, event.id)]

    def _tray(self, state: State, unit: Piece) -> Action:
        return self.action(unit, place=state.world.box("tray", state.position.side(unit)))

    def offers(self, state: State) -> Iterator[Action]:
        return (self._tray(state, unit) for unit in self._due(state))

    def fits(self, state: State, seen: Action) -> bool:
        unit = state[seen.piece]
        leaves = unit.is_unit and unit.on_map and not is_on_map(seen.place)
        return leaves and self._event_for(state, unit) is not None

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        if (event := self._event_for(state, unit)) and not has_happened(state, event.id):
            message = (
                f"{unit.name} seems to be withdrawn for {event.name}, which only earlier logs would show."
            )
            yield unchecked(UNKNOWN, message, rule=event.rule, **about(unit))

    def perform(self, state: State, action: Action) -> None:
        unit = state[action.piece]
        if (event := self._event_for(state, unit)) and not state.objections:
            state.say(legal("event.withdrawn", f"{unit.name} is withdrawn.", rule=event.rule, pieces=(unit,)))
        # Players use the dead pile too, and it is no loss.
        state.handle(self._tray(state, unit))
        state[WITHDRAWN] |= {unit.id}

    def unfinished(self, state: State) -> Iterator[Finding]:
        if (units := self._due(state)) and (event := self._event_for(state, units[0])):
            message = f"{names(units)} had to be withdrawn: {event.name}."
            yield illegal("event.not-withdrawn", message, rule=event.rule, **about(*units))

    def end_phase(self, state: State) -> None:
        state[KEPT] |= set(ids(self._due(state)))

    def corrected(self, state: State, piece: Piece) -> None:
        state[WITHDRAWN] -= {piece.id}

    def owed(self, state: State) -> Iterator[Owed]:
        if units := self._due(state):
            yield Owed(state.position.side(units[0]), f"withdraw {names(units)}", places_of(units))

    def words(self, state: State, action: Action) -> str:
        return f"withdraw {state[action.piece].name}"
