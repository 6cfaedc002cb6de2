"""3.8 Who stands where, and who holds what. A garrison counts as in its city wherever its counter lies."""

from collections.abc import Mapping
from dataclasses import replace

from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.land import Geography, land
from adjudicator.games.red_dragon_falling.terms import REBEL, SIDES, updated, without
from wargame.places import Place

AIR = Fact[Mapping[str, str]]({})
"""The air corps that are in play, each with its side."""
CAPITALS = Fact[Mapping[str, Place]]({})
"""Each side's capital."""
TAIWAN_IN = Fact[bool | None](False)
"""None if it may have joined in a log that was not given."""


def is_a(state: State, selector: str, piece: Piece) -> bool:
    return state.position.picks(selector, piece)


def side_of(state: State, piece: Piece) -> str:
    return (not piece.is_unit and state[AIR].get(piece.id)) or state.position.side(piece)


def hex_of(state: State, unit: Piece) -> Place | None:
    return state.book[Geography].homes.get(unit.id, unit.place) if unit.on_map else None


def garrison(state: State, place: Place | None) -> Piece | None:
    id_ = state.book[Geography].garrisons.get(place) if place else None
    unit = state.position.get(id_) if id_ else None
    return unit if unit and unit.on_map else None


def units_at(state: State, place: Place | None) -> list[Piece]:
    homes, static = state.book[Geography].homes, garrison(state, place)
    mobile = [
        unit for unit in state.position.stack(place) if unit.is_unit and unit.on_map and unit.id not in homes
    ]
    return [*mobile, static] if static else mobile


def held_by(state: State, side: str) -> list[Place]:
    """The hexes with a side's units in them."""
    return sorted({place for unit in state.position.units(side) if (place := hex_of(state, unit))})


def holder(state: State, place: Place | None) -> str:
    units = units_at(state, place)
    return state.position.side(units[0]) if units else ""


def owner(state: State, city: Place | None) -> str:
    unit = garrison(state, city)
    return side_of(state, unit) if unit and city in land(state).cities else ""


def cities(state: State, side: str) -> list[Place]:
    standing, homes = land(state).cities, state.book[Geography].homes
    held = {homes[unit.id] for unit in state.position.units(side) if unit.id in homes}
    return [city for city in standing if city in held]


def dam_holder(state: State) -> str:
    unit = garrison(state, land(state).dam)
    return side_of(state, unit) if unit else ""


def capital(state: State, side: str) -> Place | None:
    seat = state[CAPITALS].get(side)
    return seat if owner(state, seat) == side else None


def air_box(state: State, side: str) -> Place:
    return state.world.places[f"{side}-air"]


def box_owner(state: State, place: Place | None) -> str:
    return next((side for side in SIDES if place == air_box(state, side)), "")


def air(state: State, side: str) -> list[Piece]:
    return [state[id_] for id_ in sorted(state[AIR]) if state[AIR][id_] == side]


def is_in_play(state: State, piece: Piece) -> bool:
    return piece.id in state[AIR] if piece.counter.kind == "support" else piece.on_map


def is_out_of_play(state: State, place: Place | None) -> bool:
    """Whether a unit or an air corps that is put there is out of play."""
    return not (is_on_map(place) or box_owner(state, place))


def turned(state: State, piece: Piece, side: str) -> Piece:
    """A two-sided counter in a side's colours. An air corps goes to that side's box."""
    piece = replace(piece, back=side == REBEL)
    return piece.moved(air_box(state, side)) if is_a(state, "air", piece) else piece


def follow_air(state: State, piece: Piece) -> None:
    """Take an air corps to be whatever its counter shows."""
    if is_a(state, "air", piece):
        side = box_owner(state, piece.place) or state.position.side(piece)
        gone = is_out_of_play(state, piece.place)
        state[AIR] = without(state[AIR], piece.id) if gone else updated(state[AIR], piece.id, side)


def marker_at(state: State, id_: str) -> Place | None:
    """Players may delete a marker."""
    return state[id_].place if id_ in state.position else None


class Forces(Rule):
    def join(self, state: State) -> None:
        for piece in state.position.select("air, capital"):
            self.corrected(state, piece)
        corps = state.position.select("taiwanese")
        waiting = all(unit.place in land(state).taiwan and not unit.back for unit in corps)
        if state.moment.turn:
            state[TAIWAN_IN] = (False if state.known else None) if waiting else True

    def corrected(self, state: State, piece: Piece) -> None:
        follow_air(state, piece)
        if is_a(state, "capital", piece) and piece.place:
            state[CAPITALS] = updated(state[CAPITALS], side_of(state, piece), piece.place)
