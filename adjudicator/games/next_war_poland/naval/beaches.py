"""Beaches, beachheads, and which AMPHs are placed to make an assault [S8.3.1.7, S8.5.8, S19.1, 6.2, 16.15]."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from adjudicator.engine.actions import Action
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import WarRule, has_had_its_move
from adjudicator.games.next_war_poland.setting.markers import lying, number_in
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import BEACHHEADS, ISLAND_MAPS, OPEN_GROUND
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.territory.control import LANDED, Control
from adjudicator.rules.attacks import COMBAT_ROLL
from wargame.places import Place


class Assault(NamedTuple):
    beach: Place | None
    """None once its AMPH is back in an Inshore Box, and may pick another."""
    turn: int


STAGED = Fact[Mapping[str, Place | None]]({})
"""The Inshore Box that each AMPH may assault from, if any. One that is not listed may from where it is."""
ASSAULTS = Fact[Mapping[str, Assault]]({})
"""Each AMPH's latest."""
STANDING = Fact[frozenset[Place]](frozenset(), "phase")
"""The Allied beachheads as the phase began."""


def beachhead_in(state: State, place: Place | None, side: str) -> list[Piece]:
    """The marker, or nothing. One that has been lost no longer counts, though it still lies there."""
    stands = place and place.hex and number_in(state, place, BEACHHEADS[side])
    return lying(state, place, BEACHHEADS[side])[:1] if place and stands else []


def amphs_in(state: State, place: Place | None) -> list[Piece]:
    return [ship for ship in state.position.select("amph") if ship.place == place]


class Beaches(WarRule):
    def is_beach(self, state: State, place: Place) -> bool:
        """Every coastal hex of an island is one, and so is frozen marsh."""
        coastal = place.hex and any(map(self.theatre.is_sea, state.world.neighbours(place)))
        is_open = place.board in ISLAND_MAPS or not OPEN_GROUND.isdisjoint(state.world.site(place).terrain)
        return bool(coastal) and is_open and not self.theatre.is_sea(place)

    def offshore(self, state: State, place: Place) -> list[Piece]:
        """The AMPHs in the All-Sea hexes next to a hex."""
        seas = (near for near in state.world.neighbours(place) if near.hex and self.theatre.is_sea(near))
        return [ship for sea in seas for ship in amphs_in(state, sea)]

    def feeds(self, state: State, beachhead: Place, side: str) -> bool:
        holds_the_sea = self.book[Control].holder(state, self.theatre.sea_box(beachhead)) == side
        return not self.terms.advanced or (holds_the_sea and self.book[Weather].now(state) != "storm")

    def is_safe(self, state: State, box: Place) -> bool:
        """Whether an assault may set out from an Inshore Box."""
        has_enemy = any(ship.place == box for ship in state.position.select(f"naval {NON_ALLIED}"))
        return self.book[Control].holder(state, box) != NON_ALLIED and not has_enemy

    def _hindrance(self, state: State, ship: Piece, beach: Place) -> str:
        assert ship.place
        box, last = self.theatre.sea_box(ship.place), state[ASSAULTS].get(ship.id)
        if last and last.beach == beach and beach.hex:
            return ""
        if state[STAGED].get(ship.id, box) != box or not (ship.place.hex or self.is_safe(state, box)):
            return f"its AMPH had to begin a movement segment in {self.at(box)}, clear of enemy ships and control"
        if last and last.beach != beach and last.turn == state.moment.turn:
            return "its AMPH has made this turn's assault"
        if last and last.beach and last.beach.hex:
            return f"its AMPH assaulted {self.at(last.beach)}, and must first go back to the Inshore Box"
        return ""

    def objection(self, state: State, unit: Piece, beach: Place) -> str:
        """Why a unit that is aboard ship may not assault a hex or a Land Area."""
        ships, here = amphs_in(state, unit.place), unit.place
        if not (ships and here):
            return "it is aboard no AMPH"
        if self.book[Weather].now(state) == "storm":
            return "there is a storm"
        if here.kind == "area" or beach not in state.world.neighbours(here):
            return "an assault is made from the next All-Sea hex, or on a Land Area from its Inshore Box"
        if beach.hex and not self.is_beach(state, beach):
            return "only Flat and Flat Woods hexes are beaches"
        return min(self._hindrance(state, ship, beach) for ship in ships)

    def assault(self, state: State, units: Iterable[Piece], beach: Place) -> None:
        for unit in filter(self.theatre.is_afloat, units):
            able = [ship for ship in amphs_in(state, unit.place) if not self._hindrance(state, ship, beach)]
            now = Assault(beach, state.moment.turn)
            if able and all(state[ASSAULTS].get(ship.id) != now for ship in able):
                state[ASSAULTS] = {**state[ASSAULTS], able[0].id: now}
            state[LANDED] |= {unit.id}

    def after(self, state: State, action: Action) -> None:
        if action.verb == COMBAT_ROLL and action.place:
            self.assault(state, (state[id_] for id_ in action.pieces), action.place)

    def begin_phase(self, state: State) -> None:
        for ship in state.position.select("amph") if has_had_its_move(state, ALLIED) else ():
            place = ship.place
            if not place or not self.theatre.is_in_play(place) or (place.hex and self.theatre.is_sea(place)):
                continue
            is_inshore = place.kind == "box" and self.is_safe(state, place)
            state[STAGED] = {**state[STAGED], ship.id: place if is_inshore else None}
            if (last := state[ASSAULTS].get(ship.id)) and last.beach and last.beach.hex:
                state[ASSAULTS] = {**state[ASSAULTS], ship.id: last._replace(beach=None)}
