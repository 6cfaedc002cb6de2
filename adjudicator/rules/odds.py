"""What an attack comes to under the shared rules: strengths, shifts and modifiers."""

from collections.abc import Iterable, Iterator, Sequence

from adjudicator.engine.figures import Figure, Modifier, Question
from adjudicator.engine.findings import listed, names, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.rules.bombardment import Guns
from adjudicator.rules.conditions import holds
from adjudicator.rules.leaders import bonuses
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rules.overruns import Overruns
from adjudicator.rules.reckoning import Reckoner, Reckoning, combat_rules
from adjudicator.rules.scene import Scene
from wargame.charts import Chart
from wargame.places import Place
from wargame.terrain import Terrain
from wargame.values import Number, spell

CHOSEN_TABLE = Fact("", "turn")
"""The chart that the attacker has chosen for his next roll."""


def _rank(found: Reckoning) -> tuple[bool, int, int, int]:
    return not found.too_weak, found.chart.columns.index(found.column), -abs(found.modifier), found.modifier


def _doubt(
    units: Sequence[Piece], strengths: Sequence[Figure], others: Sequence[Modifier], totals: Sequence[Figure]
) -> str:
    if [unit for unit in units if unit.untried]:
        return "an untried unit's strength is not known until it is turned up"
    every = (*others, *[each for figure in (*strengths, *totals) for each in figure.modifiers])
    if not (doubts := [each for each in every if each.doubt]):
        return ""
    if doubted := [
        unit
        for unit, figure in zip(units, strengths, strict=True)
        if any(each.doubt != UNKNOWN for each in figure.doubts)
    ]:
        return f"only earlier logs would show the supply of {names(doubted)}"
    unsure = dict.fromkeys(each.why for each in doubts if each.doubt == UNKNOWN)
    return f"only earlier logs would show whether {listed(unsure)} applies" if unsure else ""


def _totalled(strengths: Sequence[Figure], total: Figure) -> str:
    """`6+5 = 11, +2 for Ney`. `Reckoning.words` adds what that comes to."""
    parts = "+".join([figure.words() for figure in strengths])
    if not total.modifiers:
        return parts
    changes, number = [f"{parts} = {spell(total.base)}" if "+" in parts else parts], total.base
    for modifier in total.modifiers:
        before, number = number, modifier.applied_to(number)
        if number != before:
            changes.append(f"{'+' * (number > before)}{spell(number - before)} for {modifier.why}")
    return ", ".join(changes) if changes[1:] else parts


class Odds(Reckoner):
    def factor(self, state: State, unit: Piece, hexes: Sequence[Place]) -> Number:
        """What a unit attacks these hexes with, as printed."""
        guns = Guns.of(self.book)
        if guns.rules and guns.rules.strength and guns.stands_off(state, unit, hexes):
            return unit.number(guns.rules.strength)
        return unit.number(combat_rules(self.game).attack)

    def _held(
        self, state: State, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place
    ) -> tuple[list[Piece], tuple[Place, ...]]:
        """The defenders but for any guns in support, and every hex that is attacked."""
        guns = Guns.of(self.book)
        held = [unit for unit in defenders if not guns.supports(state, unit, attackers, target)]
        several = combat_rules(self.game).several_hexes != "no"
        return held, tuple(dict.fromkeys((target, *(places_of(held) if several else ()))))

    def _strengths(
        self,
        state: State,
        attackers: Sequence[Piece],
        defenders: Sequence[Piece],
        held: Sequence[Piece],
        hexes: Sequence[Place],
        against: Place,
    ) -> tuple[list[Figure], list[Figure]]:
        """Each attacker's against this one of the hexes, and each defender's in its own."""
        settings = combat_rules(self.game)
        attack = [
            state.figure(self.factor(state, unit, hexes), Question("attack", unit, against, attackers, held))
            for unit in attackers
        ]
        defense = []
        for unit in defenders:
            where = unit.place if unit.place in hexes else hexes[0]
            base = unit.number(settings.defense) if unit in held else self.factor(state, unit, ())
            defense.append(state.figure(base, Question("defense", unit, where, attackers, held)))
        return attack, defense

    def reckon(
        self,
        state: State,
        attackers: Sequence[Piece],
        defenders: Sequence[Piece],
        target: Place,
        more: Iterable[Modifier] = (),
    ) -> Reckoning:
        held, hexes = self._held(state, attackers, defenders, target)
        each = [
            self._against(state, attackers, defenders, held, place, strengths, tuple(more))
            for place in hexes
            for strengths in [self._strengths(state, attackers, defenders, held, hexes, place)]
        ]
        # Of several hexes, the one that serves the defender best stands for them all.
        return min(each, key=_rank) if each[1:] else each[0]

    def _against(
        self,
        state: State,
        attackers: Sequence[Piece],
        defenders: Sequence[Piece],
        held: Sequence[Piece],
        target: Place,
        strengths: tuple[list[Figure], list[Figure]],
        more: Sequence[Modifier],
    ) -> Reckoning:
        def asked(what: str, base: Number = 0) -> Figure:
            return state.figure(base, Question(what, None, target, attackers, held))

        attack, defense = strengths
        shifts, modifiers = asked("shift").modifiers, asked("die").modifiers
        values = [figure.value for figure in (*attack, *defense)]
        totals = (
            asked("attack-total", sum(values[: len(attack)])),
            asked("defense-total", sum(values[len(attack) :])),
        )
        chart, unsure_table = self.table_for(state, attackers, held, target)
        ground = state.world.terrain_in(target)
        found = self.on_table(chart, totals[0].value, totals[1].value, (*shifts, *more), ground)
        doubt = _doubt((*attackers, *defenders), (*attack, *defense), (*shifts, *modifiers), totals)
        if unsure_table:
            doubt = doubt or f"only earlier logs would show whether the {chart.name} is the one to use"
        overruns = Overruns.of(self.book)
        automatic = overruns.rules.result if overruns.rules and overruns.are_made(state) else ""
        return Reckoning(
            found.attack,
            found.defense,
            chart,
            found.base,
            found.column,
            found.shifts,
            (*found.modifiers, *[modifier for modifier in modifiers if modifier.add]),
            found.too_weak,
            _totalled(attack, totals[0]),
            _totalled(defense, totals[1]),
            doubt,
            automatic or found.automatic,
            tuple(values),
            found.by_strength,
            found.starts_weak,
        )

    def table_for(
        self, state: State, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place
    ) -> tuple[Chart, bool]:
        """And whether that rests on logs that were not given."""
        settings = combat_rules(self.game)
        if state[CHOSEN_TABLE]:
            return self.game.charts[state[CHOSEN_TABLE]], False
        for id_, table in settings.tables.items():
            scene = Scene.of_attack(state, attackers, target, defenders)
            if not table.button and (truth := holds(state, table.when, scene)) is not False:
                return self.game.charts[id_], truth is None
        return self.table(state, state.position.side(attackers[0]), target), False

    def table(self, state: State, side: str, target: Place) -> Chart:
        """Where the game's data calls for no other."""
        return self.game.charts[combat_rules(self.game).table]

    def supporters(self, state: State, target: Place) -> list[Piece]:
        selector = combat_rules(self.game).support
        return [piece for piece in state.position.at(target) if state.position.picks(selector, piece)]

    def modifiers(self, state: State, question: Question) -> Iterable[Modifier]:
        what, unit, target, attackers, defenders = question
        settings = self.game.rules.combat
        if not (target and settings):
            return ()
        if unit:
            if what == "attack" and unit.place:
                ground = state.world.terrain_between(unit.place, target)
            elif what == "defense" and (not defenders or unit in defenders):
                ground = state.world.terrain_in(target)
                ground = tuple(sorted(ground, key=lambda terrain: -terrain.multiplier))
                ground = ground[:1] if settings.terrain == "best" else ground
            else:
                return ()
            return [Modifier(each.name, times=each.multiplier) for each in ground if each.multiplier != 1]
        if what in ("attack-total", "defense-total"):
            defending = what == "defense-total"
            return bonuses(state, defenders if defending else attackers, "strength", defending)
        if what not in ("die", "shift"):
            return ()
        leaders = (*bonuses(state, attackers, what, False), *bonuses(state, defenders, what, True))
        hexsides = self.hexsides(state, attackers, target)
        if what == "die":
            return (*leaders, *[Modifier(hexside.name, hexside.modifier) for hexside in hexsides])
        crossed = [Modifier(hexside.name, hexside.shift) for hexside in hexsides]
        return (*crossed, *leaders, *self._support_and_surrounding(state, attackers, defenders, target))

    def _support_and_surrounding(
        self, state: State, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place
    ) -> Iterator[Modifier]:
        settings, side_of = combat_rules(self.game), state.position.side
        if settings.support:
            attacked = self._held(state, attackers, defenders, target)[1]
            supporters = [piece for place in attacked for piece in self.supporters(state, place)]
            for whose in self.game.sides:
                shift = settings.support_shift * (1 if whose == side_of(attackers[0]) else -1)
                for piece in [each for each in supporters if side_of(each) == whose][
                    : settings.support_limit
                ]:
                    yield Modifier(piece.name, shift)
        if settings.surrounded_shift and target.hex:
            hexes = {u.place.hex for u in attackers if u.place and u.place in state.world.neighbours(target)}
            if any(hex_ and target.hex.opposite(hex_) in hexes for hex_ in hexes):
                yield Modifier("surrounding", settings.surrounded_shift)

    def hexsides(self, state: State, attackers: Sequence[Piece], target: Place) -> list[Terrain]:
        """The hexside terrain that counts against an attack."""
        starts = [unit.place for unit in attackers if unit.place]
        # Guns at a range cross nothing, and so do not spoil a river for the defender.
        starts = [place for place in starts if place in state.world.neighbours(target)] or starts
        crossed = [state.world.terrain_between(place, target) for place in starts]
        if not any(crossed):
            return []
        enough = any if combat_rules(self.game).hexside_when == "any" else all
        kinds = {hexside.id: hexside for each in crossed for hexside in each}
        return [hexside for hexside in kinds.values() if enough(hexside in each for each in crossed)]
