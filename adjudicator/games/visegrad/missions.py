"""13.0 and 13.6: which aircraft are on a mission, and which have flown.

An aircraft counts as flown when a roll or a supply drop uses it, so it may be dragged about freely until then.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from adjudicator.engine.findings import Cause, Finding, ids, illegal, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.visegrad.names import RUSSIAN, WIDER_WAR
from adjudicator.games.visegrad.occupation import Occupation, bring_about
from wargame.places import Place

FLY = "fly"


class Mission(NamedTuple):
    place: Place
    begun: bool = False
    guessed: bool = False
    """If so, it may have been another aircraft of its type."""


MISSIONS = Fact[Mapping[str, Mission]]({}, "turn")
FLOWN = Fact[frozenset[str]](frozenset(), "turn")
UNSHOWN = Fact[tuple[str, ...]]((), "turn")
"""The counter of each aircraft that flew with no sign of which one it was, and has not been turned over since."""
SHOWN_SPENT = Fact[frozenset[str]](frozenset(), "turn")
"""Those that a later log opens with spent side up, which may be left from the turn before."""
PARDONED = Fact[frozenset[str]](frozenset())
"""Those whose fate a fault, or an earlier log, has left unclear."""
ON_CREDIT = Fact[frozenset[str]](frozenset())
"""Those set out before their side's first Replacement Phase, which cannot fly until then."""


def is_aircraft(piece: Piece) -> bool:
    return "air" in piece.counter.tags


def over(state: State, place: Place, side: str | None = None) -> list[Piece]:
    """The aircraft with a mission in a hex. Others may be lying there since an earlier one."""
    there = [state[id_] for id_, mission in state[MISSIONS].items() if mission.place == place]
    return [piece for piece in there if state.position.side(piece) == side] if there and side else there


def hexes_flown_to(state: State, side: str) -> list[Place]:
    return [each.place for id_, each in state[MISSIONS].items() if state.position.side(state[id_]) == side]


def _unflown(state: State, side: str) -> list[Piece]:
    position, flown, on_credit = state.position, state[FLOWN], state[ON_CREDIT]
    in_play = position.remember(
        ("aircraft", side),
        lambda: [p.id for p in position.select(f"{side} air") if not position.role(p.place)],
    )
    return [position.pieces[id_] for id_ in in_play if id_ not in flown and id_ not in on_credit]


def _outnumber_flights(state: State, piece: Piece, unflown: list[Piece]) -> bool:
    """Whether one of its type is left, besides those that flew unseen."""
    unseen = state[UNSHOWN].count(piece.counter.id)
    return not unseen or sum(each.counter.id == piece.counter.id for each in unflown) > unseen


def able(state: State, side: str) -> list[Piece]:
    """Those that could fly now."""
    missions = state[MISSIONS]
    idle = [piece for piece in _unflown(state, side) if piece.id not in missions]
    return [piece for piece in idle if _outnumber_flights(state, piece, idle)] if state[UNSHOWN] else idle


def ready(state: State, side: str) -> list[Piece]:
    """One of each type."""
    return list({piece.counter.id: piece for piece in reversed(able(state, side))}.values())


def shows_a_flight(state: State, piece: Piece) -> bool:
    """Whether turning it over shows which aircraft it was that flew unseen."""
    return not piece.back and piece.counter.id in state[UNSHOWN] and piece.id not in state[FLOWN]


def assign(state: State, piece: str, mission: Mission | None) -> None:
    missions = {id_: each for id_, each in state[MISSIONS].items() if id_ != piece}
    state[MISSIONS] = {**missions, piece: mission} if mission else missions


def spent(state: State, piece: Piece, place: Place | None) -> Iterator[Finding]:
    places = (place,) if place else ()
    cause = Cause((FLY,), (piece.id,)) if piece.id in state[MISSIONS] else None
    if piece.id in state[FLOWN]:
        yield illegal(
            "air.spent",
            f"{piece.name} had already flown this turn.",
            pieces=(piece,),
            places=places,
            cause=cause,
        )
    elif not _outnumber_flights(state, piece, _unflown(state, state.position.side(piece))):
        message = f"Every {piece.name} had flown this turn, counting the support that earlier results needed."
        yield illegal("air.spent", message, pieces=(piece,), places=places, cause=cause)
    elif piece.id in state[SHOWN_SPENT]:
        message = f"{piece.name} shows its spent side, and may have flown this turn."
        yield unchecked("air.spent", message, pieces=(piece,), places=places, cause=cause)


def unfit(state: State, place: Place) -> Iterator[Finding]:
    """What is wrong with the aircraft that are about to take off for a hex."""
    for side in state.game.sides if state[MISSIONS] else ():
        pieces = over(state, place, side)
        fresh = [piece for piece in pieces if not state[MISSIONS][piece.id].begun]
        for piece in fresh:
            yield from spent(state, piece, place)
        if fresh and pieces[1:]:
            message = f"{len(pieces)} {state.game.sides[side].name} aircraft flew to {place.id}, and one is the most."
            yield illegal(
                "air.too-many",
                message,
                pieces=tuple(pieces),
                places=(place,),
                cause=Cause((FLY,), ids(pieces)),
            )


def take_off(state: State, place: Place) -> None:
    for piece in over(state, place):
        mission = state[MISSIONS][piece.id]
        state[MISSIONS] = {**state[MISSIONS], piece.id: mission._replace(begun=True)}
        if not mission.guessed or piece.back:
            state[FLOWN] |= {piece.id}
        elif not mission.begun:
            state[UNSHOWN] = tuple(sorted((*state[UNSHOWN], piece.counter.id)))
        if state.position.side(piece) == RUSSIAN and state.book[Occupation].countries_of(place):
            bring_about(state, WIDER_WAR)
