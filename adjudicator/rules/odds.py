"""The arithmetic of an attack: strengths, shifts, modifiers, the column."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from adjudicator.engine.figures import Figure, Modifier, Question
from adjudicator.engine.findings import listed, names
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.rules import columns
from adjudicator.rules.modifiers import UNKNOWN
from wargame import rules
from wargame.charts import Chart
from wargame.errors import InputError
from wargame.game import Game
from wargame.places import Place
from wargame.terrain import Terrain
from wargame.values import Number, spell


def net(modifiers: Iterable[Modifier]) -> int:
    """Of shifts, or of die modifiers."""
    return int(sum(modifier.add for modifier in modifiers))


@dataclass(frozen=True)
class Reckoning:
    attack: Number
    defense: Number
    chart: Chart
    base: str
    """The column before shifts."""
    column: str
    shifts: tuple[Modifier, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    too_weak: bool = False
    """Whether the odds are below the table."""
    attack_sum: str = ""
    defense_sum: str = ""
    doubt: str = ""
    """Why the arithmetic cannot be known, if it cannot."""

    @property
    def modifier(self) -> int:
        return net(self.modifiers)

    def itemised(
        self, attack: Iterable[Figure], defense: Iterable[Figure], modifiers: Iterable[Modifier] = ()
    ) -> "Reckoning":
        """With the parts of its totals, and any more modifiers."""
        return replace(
            self,
            modifiers=(*self.modifiers, *(modifier for modifier in modifiers if modifier.add)),
            attack_sum="+".join(figure.words() for figure in attack),
            defense_sum="+".join(figure.words() for figure in defense),
        )

    def result(self, roll: int) -> str:
        return self.chart.cell(columns.row_for(self.chart, roll + self.modifier), self.column)

    def words(self) -> str:
        """`7+7 = 14 against 7 is 200-299%; 1 left for forest: 100-199%`."""
        attack, defense = (
            f"{parts} = {spell(whole)}" if "+" in parts else parts or spell(whole)
            for parts, whole in ((self.attack_sum, self.attack), (self.defense_sum, self.defense))
        )
        start, headings = self.base, list(self.chart.columns)
        if start in (headings[0], headings[-1]):
            reached = columns.capped(self.chart, headings.index(start) + net(self.shifts))
            if headings[reached] != self.column:
                # The shifts were counted from the true odds, which are off the table.
                if start == headings[0]:
                    start = f"under {start}"
                elif self.defense and start.endswith((":1", "-1")):
                    start = f"{self.attack // self.defense}{start[-2:]}"
                else:
                    start = f"over {start}"
        text = f"{attack} against {defense} is {start}"
        if self.shifts:
            shifts = (
                f"{abs(each.add)} {'left' if each.add < 0 else 'right'} for {each.why}"
                for each in self.shifts
            )
            text += f"; {', '.join(shifts)}: {self.column}"
        if self.modifiers:
            text += "; die " + ", ".join(f"{int(each.add):+} for {each.why}" for each in self.modifiers)
        return text


def combat_rules(game: Game) -> rules.Combat:
    if game.rules.combat is None:
        raise InputError(f"{game.title} has no combat table: its game.toml has no [rules.combat]")
    return game.rules.combat


class Odds(Rule):
    def look_up(
        self, attack: Number, defense: Number, shifts: Iterable[Modifier], ground: Sequence[Terrain] = ()
    ) -> Reckoning:
        """From totals and the defender's terrain, with no position to look at. `hexjudge odds` asks this too."""
        settings = combat_rules(self.game)
        chart = self.game.charts[settings.table]
        by_terrain = [Modifier(terrain.name, terrain.shift) for terrain in ground if terrain.shift]
        by_die = [Modifier(terrain.name, terrain.modifier) for terrain in ground if terrain.modifier]
        if settings.terrain == "best":
            by_terrain = sorted(by_terrain, key=lambda each: (each.add, each.why))[:1]
            by_die = sorted(by_die, key=lambda each: -abs(int(each.add)))[:1]
        every = tuple(shift for shift in (*by_terrain, *shifts) if shift.add)
        base = columns.base_column(chart, settings, attack, defense)
        final = columns.shifted(chart, settings, base, net(every))
        before, after = (chart.columns[columns.capped(chart, index)] for index in (base, final))
        return Reckoning(
            attack, defense, chart, before, after, every, tuple(by_die), min(final, base + net(every)) < 0
        )

    def reckon(
        self,
        state: State,
        attackers: Sequence[Piece],
        defenders: Sequence[Piece],
        target: Place,
        more: Iterable[Modifier] = (),
    ) -> Reckoning:
        """`more` is for a player who asks what an attack would come to, with shifts that he expects to add."""
        settings = combat_rules(self.game)
        attack = [
            state.figure(u.number(settings.attack), Question("attack", u, target, attackers))
            for u in attackers
        ]
        defense = [
            state.figure(u.number(settings.defense), Question("defense", u, target, attackers))
            for u in defenders
        ]
        shifts, modifiers = (
            state.figure(0, Question(what, None, target, attackers)).modifiers for what in ("shift", "die")
        )
        totals = sum(figure.value for figure in attack), sum(figure.value for figure in defense)
        found = self.look_up(*totals, (*shifts, *more), state.world.terrain_in(target))
        doubted = [
            unit
            for unit, figure in zip((*attackers, *defenders), (*attack, *defense), strict=True)
            if any(each.doubt != UNKNOWN for each in figure.doubts)
        ]
        doubt = f"only earlier logs would show the supply of {names(doubted)}" if doubted else ""
        every = (*shifts, *modifiers, *(each for figure in (*attack, *defense) for each in figure.modifiers))
        if unsure := dict.fromkeys(each.why for each in every if each.doubt == UNKNOWN):
            doubt = doubt or f"only earlier logs would show whether {listed(unsure)} applies"
        chart = self.table(state, state.position.side(attackers[0]), target)
        return replace(found, chart=chart, doubt=doubt).itemised(attack, defense, modifiers)

    def table(self, state: State, side: str, target: Place) -> Chart:
        return self.game.charts[combat_rules(self.game).table]

    def supporters(self, state: State, target: Place) -> list[Piece]:
        selector = combat_rules(self.game).support
        return [piece for piece in state.position.at(target) if state.position.picks(selector, piece)]

    def modifiers(self, state: State, question: Question) -> Iterator[Modifier]:
        what, unit, target, attackers = question
        world, settings = state.world, self.game.rules.combat
        if not (target and settings):
            return
        if unit:
            if what == "attack":
                ground = list(world.terrain_between(unit.place, target)) if unit.place else []
            else:
                ground = sorted(world.terrain_in(target), key=lambda terrain: -terrain.multiplier)
                ground = ground[:1] if settings.terrain == "best" else ground
            yield from (
                Modifier(terrain.name, times=terrain.multiplier)
                for terrain in ground
                if terrain.multiplier != 1
            )
        elif what == "die":
            yield from (
                Modifier(hexside.name, hexside.modifier)
                for hexside in self.hexsides(state, attackers, target)
            )
        elif what == "shift":
            yield from (
                Modifier(hexside.name, hexside.shift) for hexside in self.hexsides(state, attackers, target)
            )
            side, supporters = state.position.side(attackers[0]), self.supporters(state, target)
            for whose in self.game.sides:
                for piece in [p for p in supporters if state.position.side(p) == whose][
                    : settings.support_limit
                ]:
                    yield Modifier(
                        piece.name, settings.support_shift if whose == side else -settings.support_shift
                    )
            hexes = {u.place.hex for u in attackers if u.place and u.place in world.neighbours(target)}
            if target.hex and any(hex_ and target.hex.opposite(hex_) in hexes for hex_ in hexes):
                yield Modifier("surrounding", settings.surrounded_shift)

    def hexsides(self, state: State, attackers: Sequence[Piece], target: Place) -> list[Terrain]:
        """The hexside terrain that counts against an attack."""
        crossed = [state.world.terrain_between(unit.place, target) for unit in attackers if unit.place]
        enough = any if combat_rules(self.game).hexside_when == "any" else all
        kinds = {hexside.id: hexside for each in crossed for hexside in each}
        return [hexside for hexside in kinds.values() if enough(hexside in each for each in crossed)]
