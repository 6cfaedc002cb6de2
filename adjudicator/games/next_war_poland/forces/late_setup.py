"""Set-up that the scenario does not list, or that comes after the phase button [17.0, 17.2.3]."""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, legal, names, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Passage
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.forces.reinforcements import Arrivals
from adjudicator.games.next_war_poland.forces.setup import LATE, Deployment, absence_of
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from wargame.sequence import SETUP

SPOILT = Fact(False)
"""Whether the late side's set-up has had a fault."""


class LateSetUp(WarVerb):
    """By email the first to set up may press on. The other then sets up, or makes its pre-game move."""

    id = "set-up-late"
    forms = (Form.DRAG,)
    routine = True
    rethought_until = "phase"

    def prepare(self) -> None:
        self.setup = self.book[Deployment]

    def fits(self, state: State, seen: Action) -> bool:
        piece, to = state[seen.piece], seen.place
        if not (
            state.moment.turn == 1 and to and self.setup.is_to_set_up(piece) and self.theatre.is_in_play(to)
        ):
            return False
        if self.theatre.is_in_play(piece.place):
            return state.moment.phase == "weather" and self.setup.may_move_early(state, piece, to)
        return state.position.side(piece) == state[LATE] and not state.position.is_dead(piece)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        after, side = state.draft(), self.side_of(state, action)
        after.handle(action)
        if finding := self.setup.misplaced(after, after[action.piece]) if state[LATE] else None:
            yield finding
        elif state[LATE] and not state[SPOILT]:
            yield from self.setup.as_a_whole(after, side, finished=False)

    def perform(self, state: State, action: Action) -> None:
        state.handle(action)
        state[SPOILT] |= state.at_fault
        if action.place and state[action.piece].is_unit:
            state.pass_through(Passage(state[action.piece], action.place, faulted=state.at_fault))

    def _is_closing(self, state: State) -> bool:
        """Whether this phase is the late side's last to set up in."""
        has_play = bool({"movement", "combat"}.intersection(state.phase.does))
        return bool(state[LATE]) and state.moment.phase != SETUP and (has_play or not self._missing(state))

    def _missing(self, state: State) -> list[Piece]:
        pieces = self.setup.missing(state, state[LATE]) if state[LATE] else []
        return [piece for piece in pieces if not state.position.is_dead(piece)]

    def unfinished(self, state: State) -> Iterator[Finding]:
        if self._is_closing(state):
            yield from absence_of(self._missing(state))
            for finding in () if state[SPOILT] else self.setup.as_a_whole(state, state[LATE]):
                # Once units may have moved, only the draws still show how they were set up.
                if finding.code == "setup.wrong-draw" or "movement" not in state.phase.does:
                    yield finding

    def end_phase(self, state: State) -> None:
        if self._is_closing(state):
            if not (state[SPOILT] or any(each.code.startswith("setup.") for each in state.objections)):
                state.say(legal("setup.legal", "Every unit starts where the scenario allows."))
            state[LATE], state[SPOILT] = "", False

    def owed(self, state: State) -> Iterator[Owed]:
        if pieces := self._missing(state):
            yield Owed(state[LATE], f"set up {names(pieces)}")


class SetUpCard(WarVerb):
    """Which NATO and US units start an Advanced Game is on a card that I lack [17.2.3]."""

    id = "set-up-by-card"
    forms = (Form.DRAG,)
    routine = True

    def fits(self, state: State, seen: Action) -> bool:
        if state.moment.phase != SETUP or not self.terms.advanced:
            return False
        line = self.book[Arrivals].schedule.get(seen.piece)
        return bool(line and line.reconstructed) and seen.piece not in self.book[Deployment].lines(state)

    def perform(self, state: State, action: Action) -> None:
        state.handle(action)
        piece, finding = state[action.piece], silent()
        if piece.place and self.theatre.is_in_play(piece.place):
            message = f"{piece.name} starts in {self.at(piece.place)}."
            message += " Our stand-in card brings it on later, and I lack the true one."
            finding = unchecked(
                "setup.unknown", message, rule="17.2.3", pieces=(piece,), places=(piece.place,)
            )
        state.say(replace(finding, subject=("card", piece.id)))
