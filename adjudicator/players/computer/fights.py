"""What an attack is likely to gain, and which units should make which."""

import math
import re
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cache

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.players.computer.distances import Distances
from adjudicator.players.computer.worth import Worth
from adjudicator.players.declared import chances_of
from adjudicator.rules.bombardment import Guns
from adjudicator.rules.reckoning import Reckoner, Reckoning, combat_rules
from wargame.combat import HALF, Duty, duties
from wargame.places import Place
from wargame.rules import Result

FORBIDDEN = -5.0
UNMET = -4.0
"""For leaving out an enemy that must be attacked."""
GROUND = 0.08
"""Of a unit's worth, for being pushed back."""
UPSET = 0.15
"""Of a unit's worth, for an effect that is neither a loss nor a retreat."""
_KNOWN_EFFECTS = ("loss", "amount", "retreat")


@cache
def _by_notation(code: str) -> Result:
    """Tables with no key print each side's step losses, and R for a retreat: `1/2R`."""
    found = re.fullmatch(r"(\d+|-)/(\d+|-)(R?)", code)
    if not found:
        return Result(name=code)
    attacker, defender = ([] if steps == "-" else [f"lose {steps}"] for steps in found.groups()[:2])
    defender += ["retreat 1"] * bool(found[3])
    return Result(name=code, attacker=",".join(attacker), defender=",".join(defender), advance="may")


@cache
def _upsets(duty: Duty) -> bool:
    return any(value for name, value in duty._asdict().items() if name not in _KNOWN_EFFECTS)


class Fights:
    def __init__(self, worth: Worth, distances: Distances) -> None:
        self.worth, self.distances, self.game = worth, distances, worth.book.game
        self._odds = worth.book.find(Reckoner) if self.game.rules.combat else None
        self.guns = Guns.of(worth.book)
        self._chances: dict[Hashable, list[tuple[Result, float]]] = {}

    def chances(self, reckoning: Reckoning) -> list[tuple[Result, float]]:
        key = reckoning.chart.id, reckoning.column, reckoning.modifier, reckoning.automatic
        if key not in self._chances:
            results, found = combat_rules(self.game).results, chances_of(self.game, reckoning)
            self._chances[key] = [
                (results.get(code) or _by_notation(code), float(p)) for code, p in found.items()
            ]
        return self._chances[key]

    def gain(
        self,
        state: State,
        attackers: Sequence[Piece],
        target: Place,
        prize: float = 0,
        reckoning: Reckoning | None = None,
    ) -> float:
        """To the attacker, on average. `prize` is for emptying the hex. The attackers need not be in place yet."""
        side = state.position.side(attackers[0])
        defenders = [unit for unit in state.position.units_at(target) if state.position.side(unit) != side]
        if not (self._odds and defenders):
            return FORBIDDEN
        reckoning = reckoning or self._odds.reckon(state, attackers, defenders, target)
        if reckoning.too_weak and combat_rules(self.game).below_table == "forbidden":
            return FORBIDDEN
        close = [unit for unit in attackers if not self.guns.stands_off(state, unit, (target,))]
        own, other = (sorted(units, key=self.worth.unit) for units in (close, defenders))
        trapped, total = self._is_trapped(close, target), 0.0
        for result, chance in self.chances(reckoning):
            lost, _ = self._harm(result.attacker, own, other, False)
            dealt, gone = self._harm(result.defender, other, own, trapped)
            total += chance * (dealt - lost + prize * gone * (1 if close else 0.3))
        return total

    def _is_trapped(self, attackers: Sequence[Piece], target: Place) -> bool:
        beside = self.distances.beside
        closed = {unit.place.id for unit in attackers if unit.place}
        if self.game.rules.zoc and combat_rules(self.game).retreat_into_zoc == "forbidden":
            closed.update(*(beside[at] for at in tuple(closed)))
        return closed.issuperset(beside[target.id])

    def _harm(
        self, effects: str, units: Sequence[Piece], enemies: Sequence[Piece], trapped: bool
    ) -> tuple[float, bool]:
        """The least that the owner can get away with, and whether it empties the hex. Cheap units come first."""
        if not (effects and units):
            return 0, False
        worths = [self.worth.factors(unit)[3] for unit in units]
        return min([self._cost(duty, units, worths, enemies, trapped) for duty in duties(effects)])

    def _cost(
        self,
        duty: Duty,
        units: Sequence[Piece],
        worths: Sequence[float],
        enemies: Sequence[Piece],
        trapped: bool,
    ) -> tuple[float, bool]:
        whole, amount, lost = sum(worths), duty.amount, 0.0
        if duty.loss == "eliminate":
            lost = sum(worths[: math.ceil(len(units) / 2) if amount == HALF else amount])
        elif duty.loss == "reduce":
            lost = sum(map(self.worth.step, units))
        elif duty.loss == "lose":
            steps = sum(unit.steps for unit in units)
            lost = whole * min((amount or 0) / steps, 1)
        elif duty.loss == "exchange":
            lost = min(
                whole, max(worths[0], (0.6 if amount == HALF else 1.1) * sum(map(self.worth.unit, enemies)))
            )
        elif duty.loss:
            lost = UPSET * whole
        if lost >= whole or (duty.retreat and trapped):
            return whole, True
        return lost + (whole - lost) * (GROUND * bool(duty.retreat) + UPSET * _upsets(duty)), bool(
            duty.retreat
        )


class Allotment:
    """Shares out the units that could join more than one attack."""

    def __init__(self, fights: Fights, prizes: Mapping[str, float]) -> None:
        self.fights, self.prizes = fights, prizes
        self._known: dict[Hashable, float] = {}

    def gain(self, state: State, target: Place, group: Collection[Piece]) -> float:
        units = sorted(group, key=lambda unit: unit.id)
        key = target.id, *((u.id, u.back, u.place) for u in (*units, *state.position.at(target)))
        if key not in self._known:
            self._known[key] = self.fights.gain(state, units, target, self.prizes.get(target.id, 0))
        return self._known[key]

    def attacks(
        self, state: State, openings: Mapping[Place, Sequence[Piece]], forced: bool
    ) -> list[tuple[float, Place, list[Piece]]]:
        """The best first. If `forced`, every unit fights and every enemy is attacked, where that can be."""

        def value(target: Place, group: Sequence[Piece]) -> float:
            if not group:
                return UNMET * forced
            gain = self.gain(state, target, group)
            return gain if forced else max(gain, 0)

        ranked = sorted(openings, key=lambda target: (-self.gain(state, target, openings[target]), target.id))
        groups: dict[Place, list[Piece]] = {target: [] for target in ranked}
        targets: dict[str, list[Place]] = {}
        for target in ranked:
            for unit in openings[target]:
                groups[target] += [unit] * (unit.id not in targets)
                targets.setdefault(unit.id, []).append(target)
        if not forced:
            hopeful = {target for target in ranked if self.gain(state, target, openings[target]) > 0}
            targets = {id_: [each for each in places if each in hopeful] for id_, places in targets.items()}
        for _ in range(2):
            for start in ranked:
                for unit in [unit for unit in groups[start] if targets[unit.id][1:]]:
                    rest = [other for other in groups[start] if other is not unit]
                    loss = value(start, groups[start]) - value(start, rest)
                    gains = {
                        end: value(end, [*groups[end], unit]) - value(end, groups[end])
                        for end in targets[unit.id]
                        if end != start
                    }
                    if gains[end := max(gains, key=gains.__getitem__)] > loss:
                        groups[start], groups[end] = rest, [*groups[end], unit]
        made = [(self.gain(state, target, group), target, group) for target, group in groups.items() if group]
        return sorted(made, key=lambda attack: -attack[0])
