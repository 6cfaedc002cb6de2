"""What cannot be known when earlier logs are missing, or after a fault."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from adjudicator.engine.findings import Finding, ids
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.hooks import DragonRule
from adjudicator.games.red_dragon_falling.terms import without
from adjudicator.rulings import Verdict

ACTIONS_TO_CATCH_UP = 5
"""Actions: long enough for both sides to have tidied up."""
DISPLAY_BEHIND = "That is right if the display is behind, which a later log cannot show."

CATCHING_UP = Fact[int](0)
"""For how many more actions the table may be catching up with a log that was not given."""
MAYBE_LOST = Fact[frozenset[str]](frozenset())
"""Units that have not moved or fought in these logs, and may have been lost in an earlier one."""
TURN_UNKNOWN = Fact[bool](False)
"""Until the display shows a new turn: its button may have been forgotten."""
AS_SHOWN = Fact[Mapping[str, int]]({})
"""Pieces whose fate is taken from the table, and for how many more actions."""


def take_as_shown(state: State, pieces: Iterable[Piece], actions: int = ACTIONS_TO_CATCH_UP) -> None:
    state[AS_SHOWN] = {**state[AS_SHOWN], **dict.fromkeys(ids(pieces), actions)}


def is_first_action(state: State) -> bool:
    """Whether an action that begins now may have begun in a log that was not given."""
    return state[CATCHING_UP] == ACTIONS_TO_CATCH_UP


def as_unchecked(finding: Finding, why: str) -> Finding:
    return replace(finding, verdict=Verdict.UNCHECKED, message=f"{finding.message} {why}")


class MissingLogs(DragonRule):
    def join(self, state: State) -> None:
        if not state.known and state.moment.turn:
            state[CATCHING_UP], state[TURN_UNKNOWN] = ACTIONS_TO_CATCH_UP, True
            state[MAYBE_LOST] = frozenset(ids(state.position.units()))

    def action_begins(self, state: State, side: str) -> None:
        state[CATCHING_UP] = max(0, state[CATCHING_UP] - 1)
        state[AS_SHOWN] = {id_: left - 1 for id_, left in state[AS_SHOWN].items() if left > 1}

    def corrected(self, state: State, piece: Piece) -> None:
        state[MAYBE_LOST] -= {piece.id}
        state[AS_SHOWN] = without(state[AS_SHOWN], piece.id)
