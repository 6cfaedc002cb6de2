"""What a player may ask before acting: where a unit can go, and the odds of an attack."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from adjudicator.games.red_dragon_falling import odds
from adjudicator.games.red_dragon_falling.combat import Attack
from adjudicator.games.red_dragon_falling.movement import Move
from adjudicator.games.red_dragon_falling.routes import Force, Spot
from adjudicator.games.red_dragon_falling.war import War
from adjudicator.referee.chapter import Reach
from adjudicator.rules.odds import Effect, Reckoning
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.wording import counted

BEST_ROLL = 6


def reach(war: War, id_: str) -> Reach | None:
    """With the roll that the log ends on, if it is for this unit; otherwise with the best possible."""
    unit = war.truth.pieces.get(id_)
    if not (unit and unit.place and unit.on_map and war.is_a("mobile", unit)):
        return None
    force, move = Force(war, [unit]), war.action
    if isinstance(move, Move) and move.roll and move.includes(unit):
        allowance = sum(move.roll.dice)
        words = f"{allowance} MF, as rolled"
    else:
        allowance = BEST_ROLL * force.dice
        words = f"up to {allowance} MF on {counted(force.dice, 'die', 'dice')}"
    costs, spread = force.reach(unit.place, allowance), force.spread(unit.place, allowance)
    costs.pop(unit.place, None)
    routes = {end: tuple(dict.fromkeys(spot.place for spot in spread.route(Spot(end)))) for end in costs}
    return Reach(words, costs, routes)


def foresee(war: War, attackers: Sequence[Piece], target: Place, more: Iterable[Effect]) -> Reckoning:
    """A garrison that has not rolled yet is taken at its best."""
    attack = war.action
    rolled = attack.garrison_die if isinstance(attack, Attack) and attack.target == target else 0
    found = odds.reckon(war, attackers, target, rolled or BEST_ROLL, more)
    return found if rolled else replace(found, defense_sum=found.defense_sum.replace("die)", "best roll)"))
