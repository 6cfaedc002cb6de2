"""10.4 to 10.9, 10.11 and 10.13: who may attack, and at what odds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from adjudicator.engine.figures import Modifier
from adjudicator.engine.findings import Finding, illegal, names, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.forces import capital, garrison, holder, is_a, side_of, units_at
from adjudicator.games.red_dragon_falling.land import is_monsoon, is_stand_in, land, named
from adjudicator.games.red_dragon_falling.terms import BEST_ROLL, DAM, Who, enemy
from adjudicator.rules.reckoning import Reckoner, Reckoning
from wargame.places import Place

CAPITAL_DEFENSE = 6


class Attack(NamedTuple):
    """A declaration is only a plan. The action begins with its first die, unless play shows that it began sooner."""

    attackers: tuple[str, ...]
    side: str = ""
    """Empty until the action has begun."""
    garrison_die: int = 0
    die: int = 0
    parties: frozenset[tuple[str, str, Place | None]] = frozenset()
    """Its units, with their sides and hexes, as it began."""
    is_over: bool = False
    """Whether it has been rolled for or passed over. The module may still show it."""
    guessed: bool = False
    is_unsupported: bool = False
    """Whether its target is a mere guess, so that it most likely failed."""
    resumed: bool = False
    """Whether it may have begun in a log that was not given."""


ATTACKS = Fact[Mapping[Place, Attack]]({}, "phase")


def rolls_for_defense(state: State, target: Place) -> bool:
    unit = garrison(state, target)
    return bool(unit and unit.id != DAM and capital(state, side_of(state, unit)) != target)


def has_air_defense(state: State, place: Place) -> bool:
    return any(is_a(state, "air-defense", unit) for unit in units_at(state, place))


class DragonOdds(Reckoner):
    def reckon(
        self,
        state: State,
        attackers: Sequence[Piece],
        defenders: Sequence[Piece],
        target: Place,
        more: Iterable[Modifier] = (),
    ) -> Reckoning:
        """A garrison that has not rolled yet is taken at its best."""
        rolled = state[ATTACKS][target].garrison_die if target in state[ATTACKS] else 0
        found = self.with_die(state, attackers, target, rolled or BEST_ROLL, is_monsoon(state), more)
        return (
            found if rolled else replace(found, defense_sum=found.defense_sum.replace("die)", "best roll)"))
        )

    def with_die(
        self,
        state: State,
        attackers: Sequence[Piece],
        target: Place,
        die: int,
        monsoon: bool,
        more: Iterable[Modifier],
    ) -> Reckoning:
        attack, defense = [unit.number("attack") for unit in attackers], []
        for unit in units_at(state, target):
            if is_a(state, "garrison", unit):
                rolls = rolls_for_defense(state, target)
                defense.append((die, " (garrison's die)") if rolls else (CAPITAL_DEFENSE, " (capital)"))
            elif not is_a(state, "missile", unit):
                defense.append((int(unit.number("defense")), ""))
        shifts = (Modifier("the monsoon", -(monsoon and target in land(state).wet)), *more)
        found = self.look_up(sum(attack), sum(n for n, _ in defense), shifts, state.world.terrain_in(target))
        if not found.defense:
            # Missile divisions alone in a hex have no defense, so no shift can save them.
            found = replace(found, base=found.chart.columns[-1], column=found.chart.columns[-1], shifts=())
        sums = "+".join(map(str, attack)), "+".join(f"{number}{why}" for number, why in defense)
        return replace(found, attack_sum=sums[0], defense_sum=sums[1])


def why_unable(state: State, unit: Piece, target: Place) -> tuple[str, str, str] | None:
    """Why a unit may not join an attack: a code, a rule and the words."""
    ground, place = land(state), unit.place
    if not (place and unit.on_map):
        return "combat.cannot-attack", "10.5", f"{unit.name} is not on the map"
    if not is_a(state, "mobile", unit):
        return "combat.cannot-attack", "10.3", f"{unit.name} never attacks"
    if is_a(state, "parachute", unit) and has_air_defense(state, target):
        return "combat.air-defense", "10.11", f"{unit.name} may not attack the Air Defense Division's hex"
    if is_a(state, "seaborne", unit) and target not in ground.coast and target not in ground.sea:
        return "combat.sea", "8.15", f"{unit.name} attacks only coastal and sea hexes"
    if target in ground.sea and not is_a(state, "seaborne", unit):
        return "combat.sea", "16.1", f"{unit.name} may not attack into a sea hex"
    if is_a(state, "missile", unit):
        return None
    if target not in state.world.neighbours(place):
        return "combat.not-adjacent", "10.4", f"{unit.name} in {place.id} is not next to {target.id}"
    if ground.all_sea(place, target) and not is_a(state, "amphibious", unit):
        return "combat.sea", "16.1", f"{unit.name} may not attack across the sea"
    if place in ground.sea and not is_a(state, "seaborne", unit):
        return "combat.sea", "8.15", f"{unit.name} may not attack from the sea"
    return None


def forbidden(state: State, side: str, units: Sequence[Piece], target: Place, air: int) -> Finding | None:
    found = [objection for unit in units if (objection := why_unable(state, unit, target))]
    if holder(state, target) != enemy(side):
        found.insert(0, ("combat.no-enemy", "10.1", "the hex holds no enemy unit"))
    elif not units:
        found.append(("combat.cannot-attack", "10.5", "air corps cannot attack alone"))
    elif defectors := [unit for unit in units if side_of(state, unit) != side]:
        found.append(("combat.cannot-attack", "10.5", f"{names(defectors)} is on the defender's side"))
    elif air and has_air_defense(state, target):
        found.append(
            ("combat.air-defense", "10.11", "air corps may not attack the Air Defense Division's hex")
        )
    if not found:
        return None
    code, rule, why = found[0]
    return illegal(
        code,
        f"{Who(side)} attack {named(state, target)}, but {why}.",
        rule=rule,
        pieces=tuple(units),
        places=tuple(dict.fromkeys((target, *places_of(units)))),
        reconstructed=code == "combat.sea" and is_stand_in(state, [target]),
    )
