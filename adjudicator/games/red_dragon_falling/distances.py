"""8.4 to 8.7 Whether a force could get where it was dragged, and why not."""

from itertools import pairwise

from adjudicator.games.red_dragon_falling import routes
from adjudicator.games.red_dragon_falling.routes import Force, Leg
from adjudicator.games.red_dragon_falling.state import Roll, enemy
from adjudicator.games.red_dragon_falling.war import War
from adjudicator.rulings import Verdict
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.wording import counted


def way_was_cleared(war: War, force: Force) -> bool:
    """Whether, early in a later log, the table is rid of an enemy that the move had to reckon with."""
    if war.actions > war.unsure_until:
        return False
    foes = (war.shown(unit.id) for unit in war.truth.units(enemy(force.side)))
    return any(not foe.on_map or war.side(foe) == force.side for foe in foes)


def ghosts(war: War, force: Force, start: Place, end: Place, roll: Roll | None) -> list[Piece]:
    """Enemies that may be losses which were never taken off, if the move is sound without them."""
    if not war.unproven:
        return []
    free = Force(war, force.units, ignoring=war.unproven)
    legs = free.route(start, end) if free.may_stop(end) else None
    if not legs:
        return []
    most = sum(roll.dice) if roll else 6 * force.dice
    if routes.cost(legs) > most or (roll and len(roll.dice) > force.dice):
        return []
    own = force.route(start, end) if force.may_stop(end) else None
    if own and routes.cost(own) <= most:
        return []
    way = {leg.to.place for leg in legs}
    return [foe for foe in war.truth.units(enemy(force.side)) if foe.id in war.unproven and foe.place in way]


def weigh(force: Force, legs: list[Leg], roll: Roll | None, resumed: bool) -> tuple[Verdict, str, str, str]:
    """The verdict, code, rule and arithmetic. A move that is `resumed` may have had its roll in another log."""
    cost, allowance = routes.cost(legs), sum(roll.dice) if roll else force.dice
    needs = f"needs {cost} MF by its cheapest route ({routes.arithmetic(legs)})"
    if not roll:
        if cost <= allowance:
            return Verdict.LEGAL, "move.legal", "8.4", f"{needs}, which any roll would have given."
        if resumed and cost <= 6 * force.dice:
            return Verdict.UNCHECKED, "move.no-roll", "8.4", f"{needs}; the roll is not in these logs."
        return Verdict.ILLEGAL, "move.no-roll", "8.4", f"{needs}, and no dice were rolled for it."
    rolled = " + ".join(map(str, roll.dice))
    if len(roll.dice) > force.dice:
        slowest = min(force.units, key=routes.dice_of)
        allowed = counted(force.dice, "die", "dice")
        why = f"rolls {len(roll.dice)} dice, but {slowest.name} holds it to {allowed}."
        return Verdict.NOTE if cost <= force.dice else Verdict.ILLEGAL, "move.too-many-dice", "8.4", why
    if cost > allowance:
        return Verdict.ILLEGAL, "move.too-far", "8.5", f"{needs} and has {allowance} (rolled {rolled})."
    return Verdict.LEGAL, "move.legal", "8.6", f"{needs} and has {allowance} (rolled {rolled})."


def no_way(war: War, force: Force, start: Place, end: Place) -> tuple[str, str, str]:
    land = war.land
    if end in force.enemies:
        return "move.enemy-hex", "8.7", "ends in a hex that the enemy holds."
    if not force.may_stop(end):
        return "move.at-sea", "8.15", "ends at sea, where only the Amphibious Assault Division may stop."
    if Force(war, force.units, ignoring=war.truth.pieces).route(start, end):
        return "move.no-route", "8.7", "has no route that enemy units do not block."
    if force.hugs_coast and end not in land.coast and end not in land.sea:
        return "move.inland", "8.15", "ends inland; the division keeps to the coast and the sea."
    return "move.no-route", "16.1", "has no route but across the sea."


def last_stop(force: Force, legs: list[Leg], allowance: int) -> Place | None:
    within = (leg for index, leg in enumerate(legs) if routes.cost(legs[: index + 1]) <= allowance)
    return next((leg.to.place for leg in reversed(list(within)) if force.may_stop(leg.to.place)), None)


def waypoints_fit(force: Force, start: Place, trail: list[Place], allowance: int) -> bool:
    if len(trail) == 1:
        return True
    stages = [force.route(one, other) for one, other in pairwise([start, *trail])]
    legs = [leg for stage in stages for leg in stage or ()]
    # A ride that a waypoint cuts in two is paid for once.
    twice = sum(one.to.riding and other.to.riding and other.cost for one, other in pairwise(legs))
    return None not in stages and routes.cost(legs) - twice <= allowance
