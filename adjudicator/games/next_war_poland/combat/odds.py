"""The arithmetic of an attack [S9.2 to S9.6, 4.1.2, 6.4, 7.0]."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from adjudicator.engine.figures import Figure, Modifier, Question
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.combat.efficiency import Efficiency, Rating
from adjudicator.games.next_war_poland.combat.support import Aid
from adjudicator.games.next_war_poland.movement.stacking import best_defenders
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import (
    HIGH_GROUND,
    ONE_NATION,
    OPEN_GROUND,
    is_a,
    is_combat_unit,
    is_heavy,
    nation_of,
    on_foot,
)
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, site_harm
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.odds import Odds
from adjudicator.rules.reckoning import Reckoning, combat_rules
from wargame.places import Place
from wargame.terrain import Terrain
from wargame.values import Number, spell

STEPS = (Fraction(1, 3), Fraction(1, 2), Fraction(1), Fraction(3, 2), *map(Fraction, range(2, 11)))
STEP_NAMES = ("1:3", "1:2", "1:1", "1.5:1", *(f"{n}:1" for n in range(2, 11)))
EFFICIENCY_SHIFTS = (-3, 4)
MOST_SUPPORT, MOST_FORMATIONS = 6, 3
ADVANTAGE = {False: (Fraction(2), Fraction(3, 2)), True: (Fraction(3, 2), Fraction(1))}
"""Of armour and of mechanised infantry, by whether the winter is severe."""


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
    light_in_city: bool = True
    """Whether light infantry has its modifier in a city on open ground. Only a later edition's chart shows that."""


def net_support(net: int) -> int:
    return min(max(net, -MOST_SUPPORT), MOST_SUPPORT)


def _with(figure: Figure, modifier: Modifier) -> Figure:
    return Figure(figure.base, (*figure.modifiers, modifier))


class Headquarters(Figure):
    """It adds its range to a side's strength."""

    def words(self) -> str:
        return f"{spell(self.base)} (HQ)"


class Arithmetic(Odds, WarRule):
    def look_up(
        self, attack: Number, defense: Number, shifts: Iterable[Modifier], ground: Sequence[Terrain] = ()
    ) -> Reckoning:
        game = self.game
        chart = game.charts[combat_rules(game).table]
        rows = [terrain for terrain in ground if "column" in terrain.values] or [game.world.terrain["flat"]]
        row = min(rows, key=lambda terrain: int(terrain.values["column"]))
        first, last = int(row.values["column"]), len(chart.columns)
        steps = STEPS[: last - first + 1]
        odds = Fraction(attack) / defense if defense else steps[-1] + 1
        step = max((index for index, least in enumerate(steps) if least <= odds), default=0)
        modifiers = [
            Modifier(terrain.name.lower(), terrain.modifier) for terrain in ground if terrain.modifier
        ]
        if attack > defense and odds != steps[step]:
            modifiers.insert(
                0, Modifier("odds off the row" if odds >= steps[-1] + 1 else "the remainder", -1)
            )
        every = (*(Modifier(terrain.name.lower(), terrain.shift) for terrain in ground), *shifts)
        column = min(max(first + step + int(sum(effect.add for effect in every)), 1), last)
        base = f"{STEP_NAMES[step]} in {row.name}, column {first + step}"
        shown = tuple(effect for effect in every if effect.add)
        return Reckoning(attack, defense, chart, base, chart.columns[column - 1], shown, tuple(modifiers))

    def reckon(
        self,
        state: State,
        attackers: Sequence[Piece],
        defenders: Sequence[Piece],
        target: Place,
        more: Iterable[Modifier] = (),
    ) -> Reckoning:
        """With no support, and each side led by its most efficient unit."""
        leads = self.leaders(state, attackers)[0][0], self.leaders(state, defenders, target)[0][0]
        return self.work_out(state, Engagement(attackers, defenders, target, leads), more)

    def rating(
        self, state: State, unit: Piece, defenders: Sequence[Piece] = (), target: Place | None = None
    ) -> Rating:
        in_area = target is not None and not target.hex
        stack = tuple(defenders) if in_area else None
        return state.remember(
            ("efficiency", unit, stack),
            lambda: self.book[Efficiency].of(state, unit, None if stack is None else list(stack)),
        )

    def leaders(
        self, state: State, units: Sequence[Piece], defending: Place | None = None
    ) -> list[list[Piece]]:
        """Those that may lead, in groups of equal efficiency, the highest first."""
        groups: dict[int, list[Piece]] = {}
        for unit in list(filter(is_combat_unit, units)) or units:
            groups.setdefault(self.rating(state, unit, units, defending).value, []).append(unit)
        return [groups[rating] for rating in sorted(groups, reverse=True)]

    def work_out(self, state: State, fight: Engagement, more: Iterable[Modifier] = ()) -> Reckoning:
        side, target = state.position.side(fight.attackers[0]), fight.target
        attack = [self._attack(state, unit, fight) for unit in fight.attackers]
        defense = [self._defense(state, unit, target) for unit in best_defenders(state, fight.defenders)]
        for aid in fight.aid:
            if aid.piece and aid.kind == "hq":
                worth = aid.piece.number("range") // (2 if self.theatre.is_afloat(aid.piece) else 1)
                (attack if aid.side == side else defense).append(Headquarters(worth))
        totals = sum(figure.value for figure in attack), sum(figure.value for figure in defense)
        found = self.look_up(*totals, (*self._shifts(state, fight, side), *more), self._ground(state, fight))
        return found.itemised(attack, defense, self._modifiers(state, fight, side))

    def modifiers(self, state: State, question: Question) -> Iterator[Modifier]:
        """None of the shared ones: `work_out` has this game's."""
        yield from ()

    def of_the_data(self, state: State, fight: Engagement, what: str) -> tuple[Modifier, ...]:
        """The `shift` or `die` modifiers that the game's settings state."""
        return state.figure(0, Question(what, None, fight.target, fight.attackers, fight.defenders)).modifiers

    def _ground(self, state: State, fight: Engagement) -> list[Terrain]:
        if not fight.target.hex:
            return [state.world.terrain["rough-woods"]]
        control, defender = self.book[Control], fight.defenders[0]
        owned = (control.holder(state, fight.target) == state.position.side(defender)) != fight.changed_hands
        return [
            terrain
            for terrain in state.world.terrain_in(fight.target)
            if (owned or not terrain.modifier)
            and site_harm(state, fight.target, terrain.id.replace("airbase", "airfield")) < DESTROYED
            and not (terrain.shift and control.is_clearing(state, defender))
        ]

    def _defense(self, state: State, unit: Piece, target: Place) -> Figure:
        figure = state.figure(unit.number("defense"), Question("defense", unit, target))
        if (
            (on_foot(unit) or unit.counter.movement_class == "motorised")
            and self.theatre.has(target, {"urban"})
            and not self.book[Control].is_clearing(state, unit)
        ):
            return _with(figure, Modifier("×2 in Urban", times=2))
        return figure

    def _attack(self, state: State, unit: Piece, fight: Engagement) -> Figure:
        """Unit by unit, and halved at most once."""
        target = fight.target
        figure = state.figure(unit.number("attack"), Question("attack", unit, target))
        if not (target.hex and unit.place):
            return figure
        river, terrain = self.is_river(state, unit.place, target), set(state.world.site(target).terrain)
        water = "from the sea" if self.theatre.is_afloat(unit) else "river" if river else ""
        if water or (is_heavy(unit) and terrain & {"marsh", *HIGH_GROUND}):
            halved = Modifier(water or "bad going", times=Fraction(1, 2), rounding="up")
            return figure if any(each.times != 1 for each in figure.modifiers) else _with(figure, halved)
        if terrain & {"flat", "rough"} and "city" not in terrain:
            armour, mechanised = ADVANTAGE[self.book[Weather].season(state) == "severe"]
            factor = armour if is_a(unit, "armour") else mechanised if is_heavy(unit) else 1
            if factor > 1 and not any(map(is_heavy, fight.defenders)):
                return _with(figure, Modifier(f"×{spell(factor)} in the open", times=factor, rounding="up"))
        return figure

    def _shifts(self, state: State, fight: Engagement, side: str) -> Iterator[Modifier]:
        own = self.rating(state, fight.leads[0])
        other = self.rating(state, fight.leads[1], fight.defenders, fight.target)
        least, most = EFFICIENCY_SHIFTS
        yield Modifier(
            f"efficiency {own.words} against {other.words}", min(max(own.value - other.value, least), most)
        )
        if marines := list(filter(self.theatre.is_afloat, fight.attackers)):
            by_sea, whole = (
                sum(self._attack(state, unit, fight).value for unit in units)
                for units in (marines, fight.attackers)
            )
            yield Modifier("amphibious assault", -(2 * by_sea >= whole))
        phase = state.moment.phase
        yield from self.of_the_data(state, fight, "shift")
        yield Modifier(
            "surprise", int(side == NON_ALLIED and state.moment.turn == 1 and phase in self.terms.surprise)
        )
        for aid in fight.aid:
            if aid.piece and aid.kind == "artillery":
                yield Modifier(aid.piece.name, 1 if aid.side == side else -1)

    def _modifiers(self, state: State, fight: Engagement, side: str) -> Iterator[Modifier]:
        attackers, target = fight.attackers, fight.target
        ashore = [unit for unit in attackers if not self.theatre.is_afloat(unit)]
        hexes = max(len({unit.place for unit in ashore}), 1)
        yield Modifier(f"attacking from {hexes} hexes", -((hexes - 1) // 2))
        formations = {unit.counter.formation for unit in attackers} - {""} if side == NON_ALLIED else set()
        yield Modifier(f"{len(formations)} formations", min(max(len(formations) - 1, 0), MOST_FORMATIONS))
        nations = {"us" if nation_of(unit) in ONE_NATION else nation_of(unit) for unit in attackers}
        yield Modifier("mixed nationalities", len(nations) - 1)
        terrain = state.world.site(target).terrain
        if target.hex and (("city" in terrain and fight.light_in_city) or OPEN_GROUND.isdisjoint(terrain)):
            for units, sign, role in ((ashore, -1, "attacking"), (fight.defenders, 1, "defending")):
                light = any(unit.counter.movement_class == "light" and is_combat_unit(unit) for unit in units)
                yield Modifier(f"light infantry {role}", sign * light)
        net = sum(-aid.die if aid.side == side else aid.die for aid in fight.aid)
        net = net if fight.net_support is None else fight.net_support
        yield Modifier("support", net_support(net))
        yield from self.of_the_data(state, fight, "die")
