"""Zones of control [S8.2, 6.1]."""

from collections.abc import Collection, Hashable, Iterable

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.setting.campaign import WarRule, stacking_points
from adjudicator.games.next_war_poland.setting.theatre import is_combat_unit
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.zoc import Front, Zones
from wargame.places import Place
from wargame.sequence import SETUP

EXERTS = 2
"""Stacking points."""


class StackZones(Zones, WarRule):
    def front(
        self, state: State, side: str, unit: Piece | None = None, ignoring: Collection[str] = ()
    ) -> Front:
        whole = state.remember(
            ("front", side, frozenset(ignoring)), lambda: self._front(state, side, ignoring)
        )
        here = state.position.pieces[unit.id].place if unit and unit.id in state.position else None
        if not (unit and here in whole.friends):
            return whole
        others = (each for each in state.position.units_at(here, side) if each.id not in (unit.id, *ignoring))
        return whole if any(map(is_combat_unit, others)) else whole._replace(friends=whole.friends - {here})

    def _front(self, state: State, side: str, ignoring: Collection[str]) -> Front:
        enemies, _, zoc = super().front(state, side, None, ignoring)
        units = state.position.units(side)
        friends = [u.place for u in units if u.place and u.id not in ignoring and is_combat_unit(u)]
        if state.moment.phase == SETUP or state.moment == (1, "initiative-movement"):
            # The war has only just begun: no zone reaches over a border yet.
            zoc = frozenset(
                place for place in zoc if self.theatre.home(place) != side or self._is_abroad(place, enemies)
            )
        # Both sides share a Land Area.
        return Front(frozenset([place for place in enemies if place.hex]), frozenset(friends), zoc)

    def _is_abroad(self, place: Place, enemies: frozenset[Place]) -> bool:
        near = enemies.intersection(self.game.world.neighbours(place))
        return any(self.theatre.home(other) == self.theatre.home(place) for other in near)

    def depends_on(self, state: State) -> Hashable:
        return self.book[Control].depends_on(state)

    def exerting(self, state: State, units: list[Piece]) -> Iterable[Piece]:
        stacks: dict[Place | None, list[Piece]] = {}
        for unit in (unit for unit in units if is_combat_unit(unit) and not self.theatre.is_afloat(unit)):
            stacks.setdefault(unit.place, []).append(unit)
        control = self.book[Control]
        return [
            s[0]
            for s in stacks.values()
            if stacking_points(s) >= EXERTS and not control.is_clearing(state, s[0])
        ]
