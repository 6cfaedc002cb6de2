"""Which units have moved in this turn, for conditions that ask."""

from collections.abc import Mapping

from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Passage
from adjudicator.engine.state import Fact, State, itself
from adjudicator.rules.scene import Informant, Scene, States
from wargame.conditions import words_in_use
from wargame.places import Place

MOVED = Fact[Mapping[str, tuple[str, Place | None]]]({}, "turn", about=itself)
"""The phase in which each unit first moved in this turn, and from where."""


class Moved(Informant):
    def prepare(self) -> None:
        # A fact that nothing asks about would only keep readings from merging.
        self._is_asked = "moved" in words_in_use(self.game)

    def states(self) -> States:
        return {"moved": self._has_moved}

    def _has_moved(self, state: State, unit: Piece, scene: Scene) -> bool | None:
        if unit.id in state[MOVED]:
            return True
        return None if state.joined and state.joined.turn == state.moment.turn else False

    def passed(self, state: State, passage: Passage) -> None:
        if self._is_asked and passage.kind in ("move", "arrival"):
            state[MOVED] = {passage.unit.id: (state.moment.phase, passage.start), **state[MOVED]}
            self._put_back(state, passage.unit.moved(passage.end))

    def _put_back(self, state: State, unit: Piece) -> None:
        """A unit that is where it set out from has not moved."""
        if state[MOVED].get(unit.id) == (state.moment.phase, unit.place):
            state.drop(MOVED, unit.id)

    def corrected(self, state: State, piece: Piece) -> None:
        self._put_back(state, piece)
