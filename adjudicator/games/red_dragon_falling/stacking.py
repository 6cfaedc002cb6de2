"""6.0 Stacking: one group army or Taiwanese corps in a hex, once an action is over."""

from adjudicator.games.red_dragon_falling import recycling
from adjudicator.games.red_dragon_falling.state import Chore, Drag
from adjudicator.games.red_dragon_falling.war import DAM, War
from adjudicator.referee.findings import names
from adjudicator.table.position import Piece
from wargame.places import Place


def _excess(war: War, place: Place) -> list[Piece]:
    """The units that count, if there are too many."""
    rule = war.game.rules.stacking
    units = [unit for unit in war.units_at(place) if rule and war.is_a(rule.counts, unit)]
    return units if rule and len(units) > rule.limit else []


def stopped_on_the_way(war: War, drags: list[Drag]) -> Drag | None:
    """The drag that ended a move, if a unit was given up or the dam taken in a hex that these paused in."""

    def ended(stop: Place) -> bool:
        taken = stop == war.land.dam == war.shown(DAM).place and not war.truth[DAM].on_map
        return taken or any(not war.shown(unit.id).on_map for unit in war.units_at(stop))

    return next((drag for drag in drags if drag.to != drags[-1].to and ended(drag.to)), None)


def enforce(war: War, place: Place, side: str, arrived: list[Piece]) -> None:
    """Ending over the limit is no fault in itself: the owner then chooses what to eliminate."""
    units = _excess(war, place)
    if not {unit.id for unit in units} & {unit.id for unit in arrived}:
        return

    def done() -> bool:
        for unit in units:
            chosen = unit.id in war.recycle_rolls or not war.shown(unit.id).on_map
            if chosen and war.truth[unit.id].place == place and _excess(war, place):
                recycling.eliminate(war, war.truth[unit.id], "stacking.over-limit", "6.2")
        return not _excess(war, place)

    task = f"eliminate all but one of {names(units)} in {war.land.name(place)}"
    ids = tuple(unit.id for unit in units)
    chore = Chore(side, "stacking.over-limit", "6.4", task, done, lambda: war.excuse(units), ids, strict=True)
    war.owe(f"stack {place.id}", chore)
