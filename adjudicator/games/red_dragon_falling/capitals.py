"""12.0 Moving capital cities."""

from dataclasses import replace

from adjudicator.games.red_dragon_falling import administration, turns
from adjudicator.games.red_dragon_falling.state import SIDES, Chore, Stamp
from adjudicator.games.red_dragon_falling.war import ACTIONS, War
from adjudicator.rulings import Verdict
from wargame.places import Place

CHITS_TO_MOVE, CHITS_IF_CAPTURED = 1, 3


def lose(war: War, place: Place, rule: str, chits: int = 0) -> None:
    """A city has been taken or destroyed: a capital there must flee."""
    for side in SIDES:
        if war.capital(side) == place:
            administration.charge(war, side, chits)
            unseat(war, side, rule)


def unseat(war: War, side: str, rule: str) -> None:
    marker = war.truth[f"{side}-capital"]
    war.truth.put(replace(marker, place=None))

    def done() -> bool:
        return war.capital(side) is not None or not war.cities(side)

    task = "move their capital to another of their cities"
    war.owe(marker.id, Chore(side, "capital.not-moved", rule, task, done, lambda: None, (marker.id,)))


def moved(war: War, side: str, to: Place, at: Stamp) -> None:
    marker, old = war.truth[f"{side}-capital"], war.capital(side)
    if old and any(stamp.is_step_of(at) for id_, stamp in war.touched.items() if war.truth[id_].is_unit):
        message = (
            f"{marker.name} was dragged along with a stack, and is taken to be still in {war.land.name(old)}."
        )
        war.say(Verdict.NOTE, "capital.moved", "12.2", message, at=at, pieces=[marker], places=[old])
        return
    # With no seat left the move is no action, even if the seat was lost in a way that the referee missed.
    held = old and any(
        garrison.place == old and war.side(garrison) == side for garrison in map(war.shown, war.homes)
    )
    fleeing = not old or war.owner(old) != side or not (held or war.chores.keys() & _garrisons(war, old))
    if not fleeing:
        declared_in_time = side in war.order.relocating & war.order.passed and war.phase == ACTIONS
        (turns.count_action if declared_in_time else turns.begin_action)(
            war, side, "relocating the capital", 0, at
        )
        administration.charge(war, side, CHITS_TO_MOVE)
    if war.owner(to) != side:
        message = f"{war.who(side)} put their capital in {war.land.name(to)}, which is not a city of theirs."
        war.say(Verdict.ILLEGAL, "capital.wrong-place", "12.1", message, at=at, pieces=[marker], places=[to])
    else:
        rule, cost = ("12.1", "which is no action") if fleeing else ("12.2", "for one chit")
        message = f"{war.who(side)} move their capital to {war.land.name(to)}, {cost}."
        war.say(Verdict.LEGAL, "capital.moved", rule, message, at=at, pieces=[marker], places=[to])
    war.truth.put(replace(marker, place=to))


def _garrisons(war: War, place: Place) -> set[str]:
    return {unit.id for unit in war.units_at(place) if war.is_a("garrison", unit)}
