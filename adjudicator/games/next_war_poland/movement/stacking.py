"""Stacking. A hex may be overstacked, at a price; an island may not [S8.1, 6.3]."""

from collections.abc import Sequence
from itertools import combinations

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.setting.campaign import WarRule, stacking_points
from adjudicator.rules.stacking import Stacking
from wargame.places import Place
from wargame.values import Number

BEACHHEAD_LIMIT, ISLAND_LIMIT = 6, 3
MOST_TO_WEIGH = 10


def limit_for(state: State, stack: Sequence[Piece]) -> Number:
    """A stack may list its beachhead."""
    rules = state.game.rules.stacking
    return rules.limit if rules and all(piece.is_unit for piece in stack) else BEACHHEAD_LIMIT


def _is_one_division(units: Sequence[Piece]) -> bool:
    """The US Marines count as one, by the series' errata to S8.1.1.1."""
    return all(unit.face.nation == "usmc" for unit in units) or (
        len({unit.counter.formation for unit in units}) == 1
        and all("divisional" in unit.counter.tags for unit in units)
    )


def excess(state: State, units: Sequence[Piece]) -> Number:
    """Stacking points over a hex's limit. One division on its own has none."""
    return 0 if _is_one_division(units) else max(stacking_points(units) - limit_for(state, units), 0)


def best_defenders(state: State, units: Sequence[Piece]) -> list[Piece]:
    """The strongest part of a stack that is within the limit."""
    if not excess(state, units):
        return list(units)
    strongest = sorted(units, key=lambda unit: -unit.number("defense"))[:MOST_TO_WEIGH]
    parts = (part for size in range(1, len(strongest) + 1) for part in combinations(strongest, size))
    limit = limit_for(state, units)
    fitting = [part for part in parts if stacking_points(part) <= limit] or [tuple(strongest[:1])]
    return list(max(fitting, key=lambda part: sum(unit.number("defense") for unit in part)))


class IslandStacking(Stacking, WarRule):
    def limit(self, state: State, place: Place) -> Number | None:
        return ISLAND_LIMIT if place.kind == "area" and self.theatre.lies_in(place, "island") else None
