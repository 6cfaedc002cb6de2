"""A state as one side may know it."""

from dataclasses import replace
from operator import attrgetter
from typing import TYPE_CHECKING

from adjudicator.engine.pieces import Piece, Pieces
from wargame.counters import Counter, Face

if TYPE_CHECKING:
    from adjudicator.engine.state import State


def view(state: "State", side: str) -> "State":
    """Chits and the other side's face-down pieces are blanks. An untried unit has only its back, whoever's it is."""
    position, has_secrets = state.position, any(map(attrgetter("secret"), state.facts))
    if not (position.face_down or has_secrets):
        return state
    unseen = [piece for piece in position if piece.id in position.face_down]
    untried = [piece for piece in unseen if piece.untried]
    secret = [
        piece
        for piece in unseen
        if piece.hidden and (piece.counter.kind == "chit" or position.side(piece) != side)
    ]
    if not (secret or untried or has_secrets):
        return state
    shown = state.draft()
    shown.facts = {fact: value for fact, value in state.facts.items() if not fact.secret}
    shown.forget()
    for piece in untried:
        shown.put(replace(piece, counter=replace(piece.counter, name=piece.name, front=piece.face)))
    for piece in secret:
        shown.position.remove(piece.id)
    # Numbered by place, as their own order would tell what they are.
    for number, piece in enumerate(
        sorted(secret, key=lambda p: (p.place.id if p.place else "", p.counter.kind))
    ):
        if piece.counter.kind == "choice":
            shown.put(replace(piece, option=""))
            continue
        nation = "" if piece.counter.kind == "chit" else piece.face.nation
        blank = Counter(
            id="hidden", name="a face-down piece", kind=piece.counter.kind, front=Face(nation=nation)
        )
        shown.put(Piece(f"hidden@{number + 1}", blank, piece.place, hidden=True))
    shown.position = Pieces(state.game, shown.position)
    return shown
