"""Zones of control [S8.2, 6.1]."""

from collections.abc import Collection, Iterable

from adjudicator.games.next_war_poland.campaign import WarChapter, stacking_points
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.theatre import is_combat_unit
from adjudicator.rules.zoc import Front, Zones
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.sequence import SETUP

EXERTS = 2
"""Stacking points."""


class StackZones(Zones, WarChapter):
    def front(self, side: str, unit: Piece | None = None, ignoring: Collection[str] = ()) -> Front:
        enemies, _, zoc = super().front(side, unit, ignoring)
        friends = (
            other.place
            for other in self.position.units(side)
            if other.place and is_combat_unit(other) and other.id not in ignoring and other != unit
        )
        if self.referee.moment.phase == SETUP or self.referee.moment == (1, "initiative-movement"):
            # The war has only just begun: no zone reaches over a border yet.
            zoc = frozenset(
                place for place in zoc if self.theatre.home(place) != side or self._is_abroad(place, enemies)
            )
        # Both sides share a Land Area.
        return Front(frozenset(place for place in enemies if place.hex), frozenset(friends), zoc)

    def _is_abroad(self, place: Place, enemies: frozenset[Place]) -> bool:
        near = enemies.intersection(self.world.neighbours(place))
        return any(self.theatre.home(other) == self.theatre.home(place) for other in near)

    def exerting(self, units: list[Piece]) -> Iterable[Piece]:
        control = self.referee.chapter(Control)
        stacks: dict[Place | None, list[Piece]] = {}
        for unit in (unit for unit in units if is_combat_unit(unit) and not self.theatre.is_afloat(unit)):
            stacks.setdefault(unit.place, []).append(unit)
        return [
            s[0] for s in stacks.values() if stacking_points(s) >= EXERTS and not control.is_clearing(s[0])
        ]
