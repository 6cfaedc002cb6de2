"""What cannot be known when earlier logs are missing, or after a fault."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from adjudicator.engine.findings import Finding, ids
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.hooks import DragonRule
from adjudicator.games.red_dragon_falling.terms import without
from adjudicator.rulings import Verdict

TIDYING = 5
"""Actions: long enough for both sides to have tidied up."""
BEHIND = "That is right if the display is behind, which a later log cannot show."

UNSURE = Fact[int](0)
"""For how many more actions the table may be catching up with a log that was not given."""
UNPROVEN = Fact[frozenset[str]](frozenset())
"""Units that have not moved or fought in these logs, and may have been lost in an earlier one."""
TURN_IN_DOUBT = Fact[bool](False)
"""Until the display shows a new turn: its button may have been forgotten."""
EXCUSED = Fact[Mapping[str, int]]({})
"""Pieces whose fate is taken from the table, and for how many more actions."""


def excuse(state: State, pieces: Iterable[Piece], actions: int = TIDYING) -> None:
    state[EXCUSED] = {**state[EXCUSED], **dict.fromkeys(ids(pieces), actions)}


def is_first_action(state: State) -> bool:
    """Whether an action that begins now may have begun in a log that was not given."""
    return state[UNSURE] == TIDYING


def doubted(finding: Finding, why: str) -> Finding:
    return replace(finding, verdict=Verdict.UNCHECKED, message=f"{finding.message} {why}")


class MissingLogs(DragonRule):
    def join(self, state: State) -> None:
        if not state.known and state.moment.turn:
            state[UNSURE], state[TURN_IN_DOUBT] = TIDYING, True
            state[UNPROVEN] = frozenset(ids(state.position.units()))

    def action_begins(self, state: State, side: str) -> None:
        state[UNSURE] = max(0, state[UNSURE] - 1)
        state[EXCUSED] = {id_: left - 1 for id_, left in state[EXCUSED].items() if left > 1}

    def corrected(self, state: State, piece: Piece) -> None:
        state[UNPROVEN] -= {piece.id}
        state[EXCUSED] = without(state[EXCUSED], piece.id)
