"""A change that the rules have made, and the players have yet to show on the table."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from adjudicator.engine.actions import Action
from adjudicator.engine.pieces import Piece
from wargame.sequence import Moment

if TYPE_CHECKING:
    from adjudicator.engine.state import State


@dataclass(frozen=True)
class Chore:
    """For one piece. Subclass it for another deadline."""

    side: str
    what: str
    """Follows "to": `eliminate the CAS that was lost`."""
    code: str
    """Of the fault, if it is never done."""
    since: Moment
    rule: str = ""
    blames_cause: bool = True
    """Whether the fault stands at the action that left the chore, or at the one that makes it overdue."""
    inert: bool = True
    """Whether the piece may be pushed about meanwhile. If not, that is playing on without the chore."""
    waits_for_email: bool = False
    """Whether its time runs only once the game has changed hands, or the turn is over."""
    doubt: str = ""
    """Why it may not be owed at all, which makes its fault `unchecked`."""
    because: str = ""
    """A sentence on what called for it, where the players may not have seen that."""

    def is_done(self, state: "State", id_: str, shown: Piece | None) -> bool | None:
        """For one that takes more or less than showing the piece as the rules have it. Its id need name no piece."""
        return None

    def is_taken_up_by(self, state: "State", id_: str, sign: Action) -> bool:
        """Whether a sign is a step in doing it, for a verb to read."""
        return False

    def give_up(self, state: "State", shown: Piece | None) -> None:
        """It is overdue, so carry on from the table."""
        if shown:
            state.put(shown)
            for rule in state.book.rules:
                rule.corrected(state, shown)

    def after(self, state: "State", action: Action) -> "Chore | None":
        """The chore once this action is made in this state; None if it is then overdue."""
        ends_movement = action.verb == "end-phase" and "movement" in state.phase.does
        return None if ends_movement and state.moment != self.since else self
