"""The arithmetic of an attack [S9.2 to S9.6, 4.1.2, 6.4, 7.0]."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.efficiency import Efficiency, Rating
from adjudicator.games.next_war_poland.stacking import best_defenders
from adjudicator.games.next_war_poland.supply import Logistics
from adjudicator.games.next_war_poland.support import Aid
from adjudicator.games.next_war_poland.terms import NON_ALLIED
from adjudicator.games.next_war_poland.theatre import (
    HIGH_GROUND,
    OPEN_GROUND,
    is_a,
    is_combat_unit,
    nation_of,
    on_foot,
)
from adjudicator.games.next_war_poland.weather import Weather
from adjudicator.rules.odds import Effect, Odds, Reckoning, Strength, combat_rules, strength_of, total
from adjudicator.table.position import Piece
from wargame.game import Game
from wargame.places import Place
from wargame.terrain import Terrain
from wargame.values import Number, spell

STEPS = (Fraction(1, 3), Fraction(1, 2), Fraction(1), Fraction(3, 2), *map(Fraction, range(2, 11)))
STEP_NAMES = ("1:3", "1:2", "1:1", "1.5:1", *(f"{n}:1" for n in range(2, 11)))
EFFICIENCY_SHIFTS = (-3, 4)
MOST_SUPPORT, MOST_FORMATIONS = 6, 3
ADVANTAGE = {False: (Fraction(2), Fraction(3, 2)), True: (Fraction(3, 2), Fraction(1))}
"""Of armour and of mechanised infantry, by whether the winter is severe."""
ONE_NATION = {"us", "canada", "denmark", "uk"}


@dataclass(frozen=True)
class Engagement:
    """An attack with every choice made."""

    attackers: Sequence[Piece]
    defenders: Sequence[Piece]
    target: Place
    leads: tuple[Piece, Piece]
    aid: Sequence[Aid] = ()
    net_support: int | None = None
    """On the die, where it is not simply the sum of `aid`."""
    changed_hands: bool = False
    """Whether the hex is the other side's than it seems."""


def is_heavy(unit: Piece) -> bool:
    return is_a(unit, "armour", "mechanised")


class Arithmetic(Odds, WarChapter):
    @classmethod
    def look_up(
        cls,
        game: Game,
        attack: Number,
        defense: Number,
        shifts: Iterable[Effect],
        ground: Sequence[Terrain] = (),
    ) -> Reckoning:
        chart = game.charts[combat_rules(game).table]
        rows = [terrain for terrain in ground if "column" in terrain.values] or [game.world.terrain["flat"]]
        row = min(rows, key=lambda terrain: int(terrain.values["column"]))
        first, last = int(row.values["column"]), len(chart.columns)
        steps = STEPS[: last - first + 1]
        odds = Fraction(attack) / defense if defense else steps[-1] + 1
        step = max((index for index, least in enumerate(steps) if least <= odds), default=0)
        modifiers = [Effect(terrain.modifier, terrain.name.lower()) for terrain in ground if terrain.modifier]
        if attack > defense and odds != steps[step]:
            modifiers.insert(0, Effect(-1, "odds off the row" if odds >= steps[-1] + 1 else "the remainder"))
        every = (*(Effect(terrain.shift, terrain.name.lower()) for terrain in ground), *shifts)
        column = min(max(first + step + sum(effect.amount for effect in every), 1), last)
        base = f"{STEP_NAMES[step]} in {row.name}, column {first + step}"
        shown = tuple(effect for effect in every if effect.amount)
        return Reckoning(attack, defense, chart, base, chart.columns[column - 1], shown, tuple(modifiers))

    def reckon(self, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place) -> Reckoning:
        """With no support, and each side led by its most efficient unit."""
        leads = self.leaders(attackers)[0], self.leaders(defenders, target)[0]
        return self.work_out(Engagement(attackers, defenders, target, leads))

    def rating(self, unit: Piece, defenders: Sequence[Piece] = (), target: Place | None = None) -> Rating:
        in_area = target is not None and not target.hex
        return self.referee.chapter(Efficiency).of(unit, list(defenders) if in_area else None)

    def leaders(self, units: Sequence[Piece], defending: Place | None = None) -> list[Piece]:
        """Those that may lead, the most efficient first."""
        able = list(filter(is_combat_unit, units)) or units
        return sorted(able, key=lambda unit: -self.rating(unit, units, defending).value)

    def work_out(self, fight: Engagement) -> Reckoning:
        side, target = self.position.side(fight.attackers[0]), fight.target
        attack = [self._attack(unit, fight) for unit in fight.attackers]
        defense = [self.strength(unit, "defense", target) for unit in best_defenders(fight.defenders)]
        for aid in fight.aid:
            if aid.piece and aid.kind == "hq":
                reach = aid.piece.number("range")
                (attack if aid.side == side else defense).append((reach, f"{spell(reach)} (HQ)"))
        shifts = (*self._shifts(fight, side), *self.expected)
        found = self.look_up(self.game, total(attack), total(defense), shifts, self._ground(fight))
        return found.itemised(attack, defense, self._modifiers(fight, side))

    def _ground(self, fight: Engagement) -> list[Terrain]:
        if not fight.target.hex:
            return [self.world.terrain["rough-woods"]]
        control, defender = self.referee.chapter(Control), fight.defenders[0]
        owned = (control.holder(fight.target) == self.position.side(defender)) != fight.changed_hands
        return [
            terrain
            for terrain in self.world.terrain_in(fight.target)
            if (owned or not terrain.modifier) and not (terrain.shift and control.is_clearing(defender))
        ]

    def strength(self, unit: Piece, role: Literal["attack", "defense"], target: Place) -> Strength:
        strength, why = self.referee.chapter(Logistics).halved(unit, role)
        causes = [why] if why else []
        dug_in = self.theatre.has(target, {"urban"}) and not self.referee.chapter(Control).is_clearing(unit)
        if role == "defense" and dug_in and on_foot(unit):
            strength, causes = 2 * strength, [*causes, "on foot in Urban"]
        return strength_of(strength, unit.number(role), causes)

    def _attack(self, unit: Piece, fight: Engagement) -> Strength:
        """Unit by unit, and halved at most once."""
        target = fight.target
        strength, why = self.referee.chapter(Logistics).halved(unit, "attack")
        causes = [why] if why else []
        if not (target.hex and unit.place):
            return strength_of(strength, unit.number("attack"), causes)
        river = self.is_river(unit.place, target)
        if river or (is_heavy(unit) and self._terrain(target) & {"marsh", *HIGH_GROUND}):
            if not why:
                strength, causes = math.ceil(Fraction(strength, 2)), ["river" if river else "bad going"]
        elif self._terrain(target) & {"flat", "rough"} and "city" not in self._terrain(target):
            severe = self.referee.chapter(Weather).season == "severe"
            armour, mechanised = ADVANTAGE[severe]
            factor = armour if is_a(unit, "armour") else mechanised if is_heavy(unit) else 1
            if factor > 1 and not any(map(is_heavy, fight.defenders)):
                strength, causes = math.ceil(strength * factor), [*causes, f"×{spell(factor)} in the open"]
        return strength_of(strength, unit.number("attack"), causes)

    def _terrain(self, place: Place) -> set[str]:
        """As the season leaves it."""
        return set(self.world.site(place).terrain)

    def _shifts(self, fight: Engagement, side: str) -> Iterator[Effect]:
        own, other = self.rating(fight.leads[0]), self.rating(fight.leads[1], fight.defenders, fight.target)
        least, most = EFFICIENCY_SHIFTS
        yield Effect(
            min(max(own.value - other.value, least), most), f"efficiency {own.words} against {other.words}"
        )
        phase = self.referee.moment.phase
        yield Effect(-2 * (phase == "exploitation-combat"), "exploitation")
        yield Effect(int(side == NON_ALLIED and self.turn == 1 and phase in self.terms.surprise), "surprise")
        for aid in fight.aid:
            if aid.piece and aid.kind == "artillery":
                yield Effect(1 if aid.side == side else -1, aid.piece.name)

    def _modifiers(self, fight: Engagement, side: str) -> Iterator[Effect]:
        attackers, target = fight.attackers, fight.target
        hexes = len({unit.place for unit in attackers})
        yield Effect(-((hexes - 1) // 2), f"attacking from {hexes} hexes")
        formations = {unit.counter.formation for unit in attackers} - {""} if side == NON_ALLIED else set()
        yield Effect(min(max(len(formations) - 1, 0), MOST_FORMATIONS), f"{len(formations)} formations")
        nations = {"us" if nation_of(unit) in ONE_NATION else nation_of(unit) for unit in attackers}
        yield Effect(len(nations) - 1, "mixed nationalities")
        if target.hex and self._terrain(target).isdisjoint(OPEN_GROUND):
            for units, sign, role in ((attackers, -1, "attacking"), (fight.defenders, 1, "defending")):
                light = any(unit.counter.movement_class == "light" and is_combat_unit(unit) for unit in units)
                yield Effect(sign * light, f"light infantry {role}")
        net = sum(-aid.die if aid.side == side else aid.die for aid in fight.aid)
        net = net if fight.net_support is None else fight.net_support
        yield Effect(min(max(net, -MOST_SUPPORT), MOST_SUPPORT), "support")
