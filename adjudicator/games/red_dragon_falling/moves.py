"""8.1 The move that is under way, and what is wrong with it as it ends."""

from collections.abc import Mapping
from dataclasses import replace

from adjudicator.engine.findings import Cause, Finding, illegal, legal, listed
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.distances import Move, judge_distance
from adjudicator.games.red_dragon_falling.forces import side_of
from adjudicator.games.red_dragon_falling.land import is_monsoon
from adjudicator.games.red_dragon_falling.ledger import account
from adjudicator.games.red_dragon_falling.terms import Who, updated, without

MOVES = Fact[Mapping[str, Move]]({})
"""Each side's latest, until its next action."""


def open_move(state: State) -> Move | None:
    return next((move for move in state[MOVES].values() if move.is_open), None)


def keep_move(state: State, move: Move) -> None:
    state[MOVES] = updated(state[MOVES], move.side, move)


def new_move(state: State, unit: Piece, dice: tuple[int, ...], resumed: bool = False) -> Move:
    assert unit.place
    side = side_of(state, unit)
    own = account(state, side)
    subject = "move", state.moment.turn, side, unit.place, own.balance, len(own.deferred)
    return Move(side, unit.place, is_monsoon(state), subject, dice, resumed=resumed)


def is_intact(state: State, move: Move) -> bool:
    return all(u.place == move.ends[u.id] and side_of(state, u) == move.side for u in move.force(state))


def flaw_in(state: State, move: Move) -> Finding | None:
    """What is wrong with it as it stands, and could yet be mended by another drag."""
    cause, ends = (
        Cause(("move", "roll-to-move"), tuple(move.ends)),
        tuple(dict.fromkeys(move.ends.values())),
    )
    if move.faulted or not move.ends:
        return None
    if ends[1:]:
        message = f"The force from {move.start.id} ends in {listed(p.id for p in ends)}; it must stay whole."
        return illegal(
            "move.split",
            message,
            rule="8.1",
            pieces=tuple(move.force(state)),
            places=ends,
            cause=cause,
            subject=move.subject,
        )
    found = judge_distance(state, move, move.force(state), move.legs) if move.legs and move.dice else None
    return replace(found, cause=cause) if found and found.is_fault else None


def end_move(state: State) -> None:
    if move := open_move(state):
        if flaw := flaw_in(state, move):
            state.say(flaw)
        move = move._replace(is_open=False, dam_from=None, faulted=move.faulted or bool(flaw))
        # Only one that had no dice can still matter.
        state[MOVES] = (
            without(state[MOVES], move.side) if move.dice else updated(state[MOVES], move.side, move)
        )


def legal_stay(move: Move) -> Finding:
    message = f"{Who(move.side)} roll to move from {move.start.id}, and stay there."
    return legal("move.legal", message, rule="8.5", places=(move.start,), subject=move.subject)
