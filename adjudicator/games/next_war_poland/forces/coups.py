"""The optional coup de main, which seizes Land Areas before the game [16.8]."""

from collections.abc import Iterator

from adjudicator.engine.findings import Finding, illegal
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import BALTIC_STATES, is_a
from wargame.places import Place
from wargame.wording import counted

COUP_AREAS = {"gotland": "gotland, gotland-map", "bornholm": "bornholm, bornholm-map", "suduva": "in-suduva"}
COUP_BY_SURPRISE = {"tartu": "tartu", "latgale": "latgale", "aukstaitija": "aukstaitija, in-aukstaitija"}
COUP_UNITS = 3


class Coups(WarRule):
    faults = ("setup.coup-too-weak",)

    def allows(self, state: State, unit: Piece, place: Place) -> bool:
        areas = self.areas()
        if unit.face.nation in BALTIC_STATES:
            # One that a coup has driven out goes to friendly ground, perhaps abroad.
            homes = (area for area in areas if self.theatre.lies_in(self.theatre[area], unit.face.nation))
            return any(self.is_seized(state, home) for home in homes) and self.theatre.home(place) == ALLIED
        return is_a(unit, "coup") and any(place in places for places in areas.values())

    def areas(self) -> dict[str, frozenset[Place]]:
        """The Land Areas that may be seized, each with the places that count as in it."""
        if not self.uses("coup-de-main") or not self.terms.campaign:
            return {}
        surprise = self.terms.advanced and not self.terms.border_guards
        areas = COUP_AREAS | COUP_BY_SURPRISE if surprise else COUP_AREAS
        return {area: self.theatre.where(selector) for area, selector in areas.items()}

    def _raiders(self, state: State, area: str) -> list[Piece]:
        places = self.areas().get(area, ())
        return [unit for unit in state.position.units(NON_ALLIED) if unit.place in places]

    def is_seized(self, state: State, area: str) -> bool:
        marked = state.position.has_marker(self.theatre[area], "non-allied-control")
        return area in self.areas() and (marked or bool(self._raiders(state, area)))

    def too_weak(self, state: State) -> Iterator[Finding]:
        for area in (area for area in self.areas() if self.is_seized(state, area)):
            units, place = self._raiders(state, area), self.theatre[area]
            # A unit that has no business there has a ruling of its own.
            if len(units) < COUP_UNITS and all(is_a(unit, "coup") for unit in units):
                message = f"{self.at(place)} is seized with {counted(len(units), 'unit')}, and that takes {COUP_UNITS}."
                yield illegal(
                    "setup.coup-too-weak", message, rule="16.8", pieces=tuple(units), places=(place,)
                )
