"""Why the rules do not allow something, in words for the player who tried it."""

from collections.abc import Sequence

from adjudicator.engine.findings import Finding
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State


def refusal(state: State, objection: Finding) -> str:
    """A ruling speaks of what was done, so it is put as what the referee would say."""
    rule = state.game.rules.number_of(objection.code, objection.rule)
    cited = f" [{rule}]" * bool(rule)
    is_ruling = objection.is_fault and objection.code != "action.not-now"
    return (
        f"Not allowed{cited}. The referee would say: {objection.message}"
        if is_ruling
        else objection.message + cited
    )


def discreet_refusal(state: State, objection: Finding | None, pieces: Sequence[Piece]) -> str:
    """It tells nothing of a face-down piece, in the objection or among these."""
    if objection is None or not objection.message:
        return "The rules do not allow that now."
    if any(each.hidden for each in (*objection.pieces, *pieces)):
        rule = state.game.rules.number_of(objection.code, objection.rule)
        return f"The rules do not allow that{f' [{rule}]' * bool(rule)}."
    return refusal(state, objection)
