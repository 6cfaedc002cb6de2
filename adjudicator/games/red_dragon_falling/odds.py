"""10.4 to 10.9, 10.11 and 10.13: who may attack, and at what odds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from adjudicator.games.red_dragon_falling.war import War
from adjudicator.rules.odds import Effect, Odds, Reckoning, Strength, total
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.values import Number

CAPITAL_DEFENSE = 6


def rolls_for_defense(war: War, target: Place) -> bool:
    garrison = war.garrison(target)
    return bool(garrison and war.is_a("garrison", garrison) and war.capital(war.side(garrison)) != target)


def reckon(
    war: War, attackers: Sequence[Piece], target: Place, garrison_die: int, more: Iterable[Effect]
) -> Reckoning:
    attack = [_strength(unit.number("attack")) for unit in attackers]
    defense = []
    for unit in war.units_at(target):
        if war.is_a("garrison", unit) and rolls_for_defense(war, target):
            defense.append(_strength(garrison_die, " (garrison's die)"))
        elif war.is_a("garrison", unit):
            defense.append(_strength(CAPITAL_DEFENSE, " (capital)"))
        elif not war.is_a("missile", unit):
            defense.append(_strength(int(unit.number("defense"))))
    shifts = (Effect(-war.land.in_monsoon(target), "the monsoon"), *more)
    found = Odds.look_up(war.game, total(attack), total(defense), shifts, war.land.world.terrain_in(target))
    if not found.defense:
        # Missile divisions alone in a hex have no defense, so no shift can save them.
        best = found.chart.columns[-1]
        found = replace(found, base=best, column=best, shifts=())
    return found.itemised(attack, defense)


def _strength(number: Number, why: str = "") -> Strength:
    return number, f"{number}{why}"


def objection(war: War, unit: Piece, target: Place) -> tuple[str, str, str] | None:
    """Why a unit may not join an attack: a code, a rule and the words."""
    land, place = war.land, unit.place
    if not (place and unit.on_map):
        return "combat.cannot-attack", "10.5", f"{unit.name} is not on the map"
    if not war.is_a("mobile", unit):
        return "combat.cannot-attack", "10.3", f"{unit.name} never attacks"
    if war.is_a("parachute", unit) and has_air_defense(war, target):
        return "combat.air-defense", "10.11", f"{unit.name} may not attack the Air Defense Division's hex"
    if war.is_a("seaborne", unit) and target not in land.coast and target not in land.sea:
        return "combat.sea", "8.15", f"{unit.name} attacks only coastal and sea hexes"
    if target in land.sea and not war.is_a("seaborne", unit):
        return "combat.sea", "16.1", f"{unit.name} may not attack into a sea hex"
    if war.is_a("missile", unit):
        return None
    if target not in war.world.neighbours(place):
        return "combat.not-adjacent", "10.4", f"{unit.name} in {place.id} is not next to {target.id}"
    if land.all_sea(place, target) and not war.is_a("amphibious", unit):
        return "combat.sea", "16.1", f"{unit.name} may not attack across the sea"
    if place in land.sea and not war.is_a("seaborne", unit):
        return "combat.sea", "8.15", f"{unit.name} may not attack from the sea"
    return None


def has_air_defense(war: War, place: Place) -> bool:
    return any(war.is_a("air-defense", unit) for unit in war.units_at(place))
