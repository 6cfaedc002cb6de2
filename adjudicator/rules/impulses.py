"""Rounds: phases that a turn repeats. Each impulse is one side's in turn, or goes to the units of a chit."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from adjudicator.engine.actions import COMBAT, Action, Form
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Passage
from adjudicator.engine.state import Fact, State
from adjudicator.rules.chits import DRAWN, Chits
from adjudicator.rules.conditions import holds
from adjudicator.rules.scene import Informant, Measures, Scene
from wargame.game import Game
from wargame.places import Place
from wargame.sequence import Impulse, Moment
from wargame.wording import counted


class Act(NamedTuple):
    """When a unit last acted, and where it stood as it began."""

    round: str
    number: int
    place: Place | None
    fought: bool = False


BEGUN = Fact[Mapping[str, int]]({}, "turn")
"""The latest impulse of each round."""
USED = Fact[Mapping[str, int]]({}, "turn")
"""And the latest that was no pass."""
OVER = Fact[frozenset[str]](frozenset(), "turn")
REVERSED = Fact[Mapping[str, bool | None]]({}, "turn")
ACTS = Fact[Mapping[str, Act]]({}, "turn")
GUESSED = Fact(False, "phase")
"""Whether the last attack was only inferred, so that its units may not be the true ones."""


class Impulses(Informant):
    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.sequence.rounds)

    def prepare(self) -> None:
        self.rounds, self.chits = self.game.sequence.rounds, self.book.find(Chits)

    def measures(self) -> Measures:
        return {"impulse": lambda state, *_: state.phase.impulse.number if state.phase.impulse else 0}

    def join(self, state: State) -> None:
        if impulse := state.phase.impulse:
            state[USED] = {impulse.round: impulse.number - state.known}

    def begin_phase(self, state: State) -> None:
        if impulse := state.phase.impulse:
            state[BEGUN] = {**state[BEGUN], impulse.round: impulse.number}
            state[REVERSED] = {**state[REVERSED], impulse.round: self._is_reversed(state, impulse)}

    def end_phase(self, state: State) -> None:
        impulse = state.phase.impulse
        if impulse and (until := self.rounds[impulse.round].until) and holds(state, until):
            state[OVER] |= {impulse.round}

    def _is_reversed(self, state: State, impulse: Impulse) -> bool | None:
        if impulse.round in state[REVERSED]:
            return state[REVERSED][impulse.round]
        when = self.rounds[impulse.round].reversed
        return holds(state, when, Scene()) if when else False

    def side_in(self, state: State, moment: Moment) -> str | None:
        impulse = self.game.sequence.phase(moment).impulse
        if not (impulse and impulse.shared):
            return None
        settings = self.rounds[impulse.round]
        if self.chits and settings.cup:
            chit = self.chits.chit_for(state, impulse) if moment.turn == state.moment.turn else None
            return self.chits.side_of_chit(state, settings, chit) if chit else ""
        is_reversed = self._is_reversed(state, impulse)
        return "" if is_reversed is None else settings.side_for(impulse.number, is_reversed)

    def skips(self, state: State, moment: Moment) -> bool:
        impulse = self.game.sequence.phase(moment).impulse
        if impulse is None or moment.turn != state.moment.turn or impulse.round not in state[BEGUN]:
            return False
        settings, begun = self.rounds[impulse.round], state[BEGUN][impulse.round]
        chits = self.chits if settings.cup else None
        if chits and chits.has_ended(state, settings):
            return (impulse.number, impulse.of != settings.phases[0]) > (begun, False)
        if impulse.number <= begun:
            return False
        passed = 0 < settings.passes <= begun - state[USED].get(impulse.round, 0)
        return passed or impulse.round in state[OVER] or bool(chits and not chits.left(state, settings))

    def idle_weight(self, state: State) -> float | None:
        """An impulse that goes by with no press is as unlikely as a whole movement phase."""
        impulse = state.phase.impulse
        return max(self.rounds[impulse.round].times / len(self.game.sides), 1) if impulse else None

    def why_idle(self, state: State, unit: Piece, along_with: Sequence[Piece] = ()) -> str:
        """Why a unit may not act in this impulse; empty if it may."""
        impulse = state.phase.impulse
        if not (impulse and impulse.shared):
            return ""
        settings = self.rounds[impulse.round]
        if self.chits and settings.cup:
            if impulse[:2] not in state[DRAWN]:
                return "no chit has been drawn"
            chit = self.chits.chit_for(state, impulse)
            if chit and not self.chits.activates(state, settings, chit, unit):
                return f"{chit.counter.name} does not activate it"
        acting = {id_: act.place for id_, act in state[ACTS].items() if act[:2] == impulse[:2]}
        if unit.id in acting:
            return ""
        if settings.once and (act := state[ACTS].get(unit.id)) and act.round == impulse.round:
            return f"it has acted already, in impulse {act.number}"
        acting = {other.id: other.place for other in along_with} | acting
        if settings.units and len(acting) >= settings.units:
            return f"an impulse is for {counted(settings.units, 'unit')} at most"
        alike = {
            "any": True,
            "formation": all(state[id_].counter.formation == unit.counter.formation for id_ in acting),
            "stack": all(place == unit.place for place in acting.values()),
        }
        return "" if alike[settings.of_one] else f"an impulse is for the units of one {settings.of_one}"

    def _acted(self, state: State, unit: Piece | None, fought: bool = False) -> None:
        impulse = state.phase.impulse
        if not (impulse and impulse.shared):
            return
        settings = self.rounds[impulse.round]
        if settings.passes:
            state[USED] = {**state[USED], impulse.round: impulse.number}
        act = state[ACTS].get(unit.id) if unit else None
        is_limited = settings.once or settings.units or settings.of_one != "any"
        if unit and is_limited:
            act = act if act and act[:2] == impulse[:2] else Act(impulse.round, impulse.number, unit.place)
            state[ACTS] = {**state[ACTS], unit.id: act._replace(fought=fought or act.fought)}

    def passed(self, state: State, passage: Passage) -> None:
        act, impulse = state[ACTS].get(passage.unit.id), state.phase.impulse
        if act and impulse and passage.kind == "move" and act == (*impulse[:2], passage.end, False):
            # It was only picked up and put back.
            self.corrected(state, passage.unit)
        elif passage.kind in ("move", "arrival") or (passage.faulted and state.moment.turn):
            self._acted(state, passage.unit)

    def after(self, state: State, action: Action) -> None:
        if action.form is Form.AIM:
            state[GUESSED] = action.guessed
        elif action.form is Form.ROLL and action.option == COMBAT:
            for unit in [None] if state[GUESSED] else map(state.position.pieces.get, action.pieces):
                self._acted(state, unit, fought=True)

    def corrected(self, state: State, piece: Piece) -> None:
        state.drop(ACTS, piece.id)
