"""A unit's efficiency rating as it stands [S2.3.3, S8.1.1, 5.2, 14.3.4.1, 16.4, 16.16]."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.combat.chemicals import EFFICIENCY_LOST, is_gassed
from adjudicator.games.next_war_poland.movement.stacking import excess
from adjudicator.games.next_war_poland.naval.beaches import Beaches, beachhead_in
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.strikes.damage import harm
from adjudicator.games.next_war_poland.supply.status import Logistics

ELITE = 6


class Rating(NamedTuple):
    value: int
    words: str
    """`4 (5, -1 for a mixed stack)`."""


class Efficiency(WarRule):
    def of(
        self, state: State, unit: Piece, stack: list[Piece] | None = None, clearing: bool = False
    ) -> Rating:
        """`stack` is the one that it defends with in a Land Area."""
        printed = int(unit.number("efficiency"))
        if stack is None:
            stack = (
                self.stack(state, unit.place, state.position.side(unit))
                if unit.place and unit.place.hex
                else []
            )
        penalties = [(int(by), why) for by, why in self._penalties(state, unit, stack, clearing) if by]
        value = max(printed - sum(by for by, _ in penalties), 1)
        causes = ", ".join(f"-{by} for {why}" for by, why in penalties)
        return Rating(value, f"{value} ({printed}, {causes})" if causes else str(value))

    def _penalties(
        self, state: State, unit: Piece, stack: list[Piece], clearing: bool
    ) -> Iterator[tuple[int, str]]:
        side = state.position.side(unit)
        yield side == NON_ALLIED and len({other.face.nation for other in stack}) > 1, "a mixed stack"
        yield math.ceil(excess(state, [*stack, *beachhead_in(state, unit.place, side)])), "overstacking"
        yield self.book[Logistics].is_out(state, unit), "supply"
        if not unit.is_unit and unit.place and not self.book[Beaches].feeds(state, unit.place, side):
            yield int(unit.number("efficiency")), "a beachhead with no supply"
        yield EFFICIENCY_LOST * is_gassed(state, unit), "chemical weapons"
        yield harm(state, unit), "its Strike marker"
        yield self._radiation(state, unit), "radiation"
        yield side == ALLIED and self.uses("nato-readiness") and not clearing, "readiness"
        yield unit.face.nation == "germany" and self.uses("german-spending"), "defense spending"

    def _radiation(self, state: State, unit: Piece) -> int:
        place = unit.place
        if place is None:
            return 0
        if state.position.has_marker(place, "nuclear"):
            ground_zero = place.hex or self.theatre.lies_in(place, "island")
            return (4 if unit.face.nation == "belarus" else 3) if ground_zero else 2
        near = state.world.neighbours(place) if place.hex else ()
        return 2 * any(state.position.has_marker(other, "nuclear") for other in near)
