"""What the rules have decided and the table does not show yet, and when that is overdue."""

from dataclasses import dataclass, replace

from adjudicator.engine.actions import Action
from adjudicator.engine.chores import Chore
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.forces import follow_air, is_a, is_out_of_play
from adjudicator.games.red_dragon_falling.hooks import actor_of, passer_of
from adjudicator.games.red_dragon_falling.unknowns import MAYBE_LOST, take_as_shown


@dataclass(frozen=True)
class DragonChore(Chore):
    """It may wait through one action of its side, but not past that side's pass in a later turn."""

    blames_cause: bool = False
    inert: bool = False
    waits_for_email: bool = True
    grace: int = 1
    """How many more actions its side may begin first."""

    def after(self, state: State, action: Action) -> Chore | None:
        if actor_of(state, action) == self.side:
            return replace(self, grace=self.grace - 1) if self.grace else None
        return None if passer_of(state, action) == self.side and self.since.turn < state.moment.turn else self

    def give_up(self, state: State, shown: Piece | None) -> None:
        if shown:
            state.put(shown)
            follow_air(state, shown)
            take_as_shown(state, [shown])


class Flip(DragonChore):
    """A counter changes sides, or is reduced."""

    def is_done(self, state: State, id_: str, shown: Piece | None) -> bool | None:
        real = state[id_]
        if shown and is_a(state, "air", real) and not is_out_of_play(state, shown.place):
            return shown.place == real.place or shown.back == real.back
        return None


def change_with_chore(state: State, piece: Piece, chore: DragonChore) -> None:
    state.put(piece, chore)
    state[MAYBE_LOST] -= {piece.id}
