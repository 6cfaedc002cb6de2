"""Who may attack what, and at which odds."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import ClassVar

from adjudicator.engine.findings import Finding, ids, listed, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.rules import restrictions
from adjudicator.rules.bombardment import Guns
from adjudicator.rules.fights import FIGHTS, blame, fresh, have_attacked, have_defended
from adjudicator.rules.leaders import is_leader
from adjudicator.rules.odds import Odds
from adjudicator.rules.overruns import Overruns
from adjudicator.rules.reckoning import Reckoning, combat_rules
from wargame.places import Place
from wargame.terrain import PROHIBITED, Terrain


class Attacking(Rule):
    """The part of `Attack` that judges one."""

    faults: ClassVar[Sequence[str]] = (
        "combat.wrong-phase",
        "combat.no-enemy",
        "combat.not-adjacent",
        "combat.cannot-attack",
        "combat.attacked-twice",
        "combat.defended-twice",
    )

    def prepare(self) -> None:
        super().prepare()
        self.guns, self.overruns = Guns.of(self.book), Overruns.of(self.book)
        self.several = self.game.rules.combat.several_hexes if self.game.rules.combat else "no"
        self.names_enemies = self.several != "no" or bool(self.guns.rules and self.guns.rules.defends)

    def is_time(self, state: State, side: str) -> bool:
        """Whether that side may declare an attack and roll for it."""
        rolled = self.overruns.rules and not self.overruns.rules.result and self.overruns.are_made(state)
        return state.is_for("movement" if rolled else "combat", side)

    # Games change these.

    def faults_in(self, state: State, attackers: Sequence[Piece], target: Place) -> Iterator[Finding]:
        """Everything that is wrong with these units attacking one hex, the worst first."""
        side_of, where, fault = state.position.side, state.world.title(target), partial(blame, target)
        side = side_of(attackers[0])
        defenders = self.defenders(state, target, side)
        is_overrun = self.overruns.are_made(state) and state.is_for("movement", side)
        if not (is_overrun or state.is_for("combat", side)):
            yield from fault("combat.wrong-phase", attackers, f"attacked {where} in {state.phase.name}")
        if not defenders:
            yield from fault("combat.no-enemy", attackers, f"attacked {where}, where no enemy unit stands")
        if far := [unit for unit in attackers if not self.reaches(state, unit, target)]:
            guns = [unit for unit in far if self.guns.is_gun(unit) and not is_overrun]
            far = [unit for unit in far if unit not in guns]
            yield from fault("combat.not-adjacent", far, f"cannot attack {where}: only adjacent units can")
            yield from filter(None, (self.guns.objection(state, gun, target) for gun in guns))
        if unable := [u for u in attackers if side_of(u) != side or not self.is_able(state, u, target)]:
            walls = [wall.name for unit in unable for wall in self._impassable(state, unit, target)]
            why = f", across {listed(dict.fromkeys(walls))}" if walls else ""
            yield from fault("combat.cannot-attack", unable, f"cannot take part in an attack on {where}{why}")
        if restrictions.apply(state):
            yield from (each for each in restrictions.on_attack(state, attackers, target) if each.is_fault)
        if is_overrun:
            yield from self.overruns.faults_in(state, attackers, target)
            return
        attacked, defended = have_attacked(state), have_defended(state)
        again = [unit for unit in attackers if unit.id in attacked] if attacked else []
        is_beaten = defenders and defenders[0].id in defended and defended.issuperset(ids(defenders))
        if (again or is_beaten) and not self.is_fought_again(state, defenders):
            yield from fault("combat.attacked-twice", again, "had already attacked in this phase")
            if is_beaten:
                guessed = any(fight.guessed and defenders[0].id in fight.defenders for fight in state[FIGHTS])
                how = ", by a roll that I take for an undeclared attack" if guessed else ""
                yield from fault(
                    "combat.defended-twice", defenders, f"had already been attacked in this phase{how}"
                )

    def reaches(self, state: State, unit: Piece, target: Place) -> bool:
        return unit.place in state.world.neighbours(target)

    def is_able(self, state: State, unit: Piece, target: Place) -> bool:
        """Whether it has an attack factor, and no hexside that it cannot cross lies between."""
        if unit.place is None or not (unit.untried or self.book[Odds].factor(state, unit, (target,))):
            return False
        return not self._impassable(state, unit, target)

    def _impassable(self, state: State, unit: Piece, target: Place) -> list[Terrain]:
        hexsides = state.world.terrain_between(unit.place, target) if unit.place else ()
        if not (unit.place and hexsides) or state.world.routes_between(unit.place, target):
            return []
        return [hexside for hexside in hexsides if hexside.cost(unit.counter.movement_class) == PROHIBITED]

    def defenders(self, state: State, target: Place, attacking_side: str) -> list[Piece]:
        position = state.position
        return [p for p in position.stack(target) if p.is_unit and position.side(p) != attacking_side]

    def attackers(self, state: State, target: Place, named: Sequence[str]) -> list[Piece]:
        """The units among the pieces that were named, the attacking side's first."""
        position = state.position
        pieces = filter(None, map(position.pieces.get, named))
        # A player who selects the target's stack along with the attackers does not mean it to attack itself.
        units = [p for p in pieces if p.is_unit and p.on_map and (p.place != target or not target.hex)]
        sides = list(map(position.side, units))
        if len(set(sides)) > 1:
            side = state.side if state.side in sides else sides[0]
            if self.names_enemies:
                holders = {position.side(unit) for unit in position.units_at(target)}
                side = next((each for each in (side, *sides) if each not in holders), side)
                units = [unit for unit in units if position.side(unit) == side]
            units.sort(key=lambda unit: position.side(unit) != side)
        # A leader who is selected with his stack leads it, and is no attacker himself.
        return [unit for unit in units if not is_leader(state, unit)] or units

    def openings(self, state: State, among: tuple[Place, ...] = ()) -> dict[Place, list[Piece]]:
        """Each place that can be attacked now, or each of these, with every unit that could join in."""
        if not (self.game.rules.combat and ("combat" in state.phase.does or self.overruns.are_made(state))):
            return {}
        return state.remember(("openings", among), lambda: self.find_openings(state, among))

    def find_openings(self, state: State, among: tuple[Place, ...]) -> dict[Place, list[Piece]]:
        found: dict[Place, list[Piece]] = {}
        position, neighbours, spent = state.position, state.world.neighbours, self.spent(state)
        may_join = self._test_of_one(state)
        for side in state.sides:
            enemies = position.enemies(side)
            held = {
                u.place for u in enemies if u.place and u.id not in spent and (not among or u.place in among)
            }
            for unit in position.units(side):
                if unit.id in spent or not unit.place:
                    continue
                targets = held.intersection(neighbours(unit.place))
                if self.guns.rules:
                    targets.update(self.guns.in_range(state, unit, held))
                if targets and not (is_leader(state, unit) or restrictions.why_idle(state, unit)):
                    for target in targets:
                        if may_join(unit, target):
                            found.setdefault(target, []).append(unit)
        return dict(sorted(found.items()))

    def _test_of_one(self, state: State) -> Callable[[Piece, Place], bool]:
        """For a unit that is not `spent`, and is next to such an enemy. In a plain game little is left to ask."""
        is_plain = type(self).faults_in is Attacking.faults_in and type(self).reaches is Attacking.reaches
        if is_plain and not (self.guns.rules or restrictions.apply(state)) and self._counts_spent(state):
            return partial(self.is_able, state)
        return lambda unit, target: not any(self.faults_in(state, [unit], target))

    def _counts_spent(self, state: State) -> bool:
        is_corrected = any(fight.corrected for fight in state[FIGHTS])
        return bool(state.side) and not (is_corrected or self.overruns.are_made(state))

    def spent(self, state: State) -> set[str]:
        """The phasing side's units that surely cannot attack again, and the other's that cannot be attacked again."""
        if not (state[FIGHTS] and self._counts_spent(state)):
            return set()
        own = {unit.id for unit in state.position.units(state.side)}
        return (have_attacked(state) & own) | (have_defended(state) - own)

    def is_fought_again(self, state: State, defenders: Sequence[Piece]) -> bool:
        return any(fight.corrected and fight.defenders == set(ids(defenders)) for fight in state[FIGHTS])

    # A whole attack. Enemy units among those named stand for more hexes, or are guns that support the defence.

    def named_enemies(
        self, state: State, target: Place, named: Sequence[str]
    ) -> tuple[list[Piece], list[Piece]]:
        """Those that are attacked, and those that fire."""
        if not self.names_enemies:
            return [], []
        position = state.position
        pieces = filter(None, map(position.pieces.get, named))
        units = [piece for piece in pieces if piece.is_unit and piece.on_map]
        if len(set(map(position.side, units))) < 2 or not (attackers := self.attackers(state, target, named)):
            return [], []
        side = position.side(attackers[0])
        units = [unit for unit in units if position.side(unit) != side]
        guns = [unit for unit in units if self.guns.supports(state, unit, attackers, target)]
        return [unit for unit in units if unit not in guns], guns

    def hexes(self, state: State, target: Place, named: Sequence[str]) -> tuple[Place, ...]:
        attacked = self.named_enemies(state, target, named)[0]
        return tuple(dict.fromkeys((target, *places_of(attacked)))) if attacked else (target,)

    def all_defenders(self, state: State, target: Place, named: Sequence[str], side: str) -> list[Piece]:
        return [
            unit for place in self.hexes(state, target, named) for unit in self.defenders(state, place, side)
        ]

    def defending_guns(self, state: State, target: Place, named: Sequence[str]) -> list[Piece]:
        return self.named_enemies(state, target, named)[1]

    def reckoning(self, state: State, target: Place, named: Sequence[str]) -> Reckoning:
        """Of an attack that is declared, or that might be."""
        attackers = self.attackers(state, target, named)
        defenders = fresh(state, self.all_defenders(state, target, named, state.position.side(attackers[0])))
        return self.book[Odds].reckon(
            state, attackers, [*defenders, *self.defending_guns(state, target, named)], target
        )

    def faults_of(self, state: State, target: Place, named: Sequence[str]) -> Iterator[Finding]:
        attackers, hexes = self.attackers(state, target, named), self.hexes(state, target, named)
        guns = [unit for unit in attackers if self.guns.stands_off(state, unit, hexes)]
        close = [unit for unit in attackers if unit not in guns]
        if not hexes[1:]:
            yield from self.faults_in(state, attackers, target)
        elif self.several == "no" or not close or self.overruns.are_made(state):
            yield from blame(target, "combat.cannot-attack", attackers, "may attack only one hex")
        else:
            for place in hexes:
                near = [unit for unit in close if self.reaches(state, unit, place)]
                yield from self.faults_in(
                    state, near if near and self.several == "next-to-any" else close, place
                )
            for unit in attackers:
                # A gun needs only one of the hexes in range.
                yield from min((list(self.faults_in(state, [unit], place)) for place in hexes), key=len)
        if not close and self.guns.rules and not self.guns.rules.alone:
            yield from blame(
                target, "combat.cannot-fire", guns, "may fire only in support of an adjacent attacker"
            )
        for gun in self.defending_guns(state, target, named):
            yield from self.faults_in_support(state, gun, hexes)

    def too_weak(
        self, state: State, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place
    ) -> str:
        """Why the odds are not allowed. The defender's guns are left out, as they fire only once it is declared."""
        rules, overruns = combat_rules(self.game), self.overruns
        least = overruns.rules.least if overruns.rules and overruns.are_made(state) else ""
        if not least and rules.below_table != "forbidden":
            return ""
        reckoning = self.book[Odds].reckon(state, attackers, defenders, target)
        headings = reckoning.chart.columns
        if least in headings and (
            reckoning.too_weak or headings.index(reckoning.column) < headings.index(least)
        ):
            return f"An overrun needs {least}."
        return "That is below the table." if reckoning.too_weak and rules.below_table == "forbidden" else ""

    def faults_in_support(self, state: State, gun: Piece, hexes: Sequence[Place]) -> Iterator[Finding]:
        found = [self.guns.objection(state, gun, place) for place in hexes]
        if found[0] and all(found):
            yield found[0]
        elif any(gun.id in fight.guns | fight.defenders for fight in state[FIGHTS] if not fight.corrected):
            yield from blame(hexes[0], "combat.cannot-fire", [gun], "had already fought in this phase")
        else:
            yield from (each for each in restrictions.on_support(state, gun, hexes[0]) if each.is_fault)

    def more_hexes(self, state: State, target: Place, named: Sequence[str]) -> list[Place]:
        """Those that these attackers could take in as well."""
        if self.several == "no" or self.overruns.are_made(state):
            return []
        hexes, enough = self.hexes(state, target, named), all if self.several == "next-to-all" else any
        close = [u for u in self.attackers(state, target, named) if not self.guns.stands_off(state, u, hexes)]
        return [
            place
            for place in (self.openings(state) if close else ())
            if place not in hexes and enough(self.reaches(state, unit, place) for unit in close)
        ]


def holder(state: State, place: Place) -> str:
    """The unit by which a plan names one more hex."""
    return state.position.units_at(place)[0].id
