"""Stacking. A hex may be overstacked, at a price; an island may not [S8.1, 6.3]."""

from collections.abc import Sequence
from itertools import combinations

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.setting.campaign import WarRule, stacking_points
from adjudicator.rules.stacking import Stacking
from wargame.places import Place
from wargame.values import Number

HEX_LIMIT, BEACHHEAD_LIMIT, ISLAND_LIMIT = 4, 6, 3
MOST_TO_WEIGH = 10


def limit_for(stack: Sequence[Piece]) -> int:
    """A stack may list its beachhead."""
    return HEX_LIMIT if all(piece.is_unit for piece in stack) else BEACHHEAD_LIMIT


def excess(units: Sequence[Piece]) -> Number:
    """Stacking points over a hex's limit. One division on its own has none."""
    one_division = len({unit.counter.formation for unit in units}) == 1 and all(
        "divisional" in unit.counter.tags for unit in units
    )
    return 0 if one_division else max(stacking_points(units) - limit_for(units), 0)


def best_defenders(units: Sequence[Piece]) -> list[Piece]:
    """The strongest part of a stack that is within the limit."""
    if not excess(units):
        return list(units)
    strongest = sorted(units, key=lambda unit: -unit.number("defense"))[:MOST_TO_WEIGH]
    parts = (part for size in range(1, len(strongest) + 1) for part in combinations(strongest, size))
    fitting = [part for part in parts if stacking_points(part) <= limit_for(units)] or [tuple(strongest[:1])]
    return list(max(fitting, key=lambda part: sum(unit.number("defense") for unit in part)))


class IslandStacking(Stacking, WarRule):
    def limit(self, state: State, place: Place) -> Number | None:
        return ISLAND_LIMIT if place.kind == "area" and self.theatre.lies_in(place, "island") else None
