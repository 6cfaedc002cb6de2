"""From an attack's totals to its column on the combat table, in any game."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from adjudicator.engine.figures import Figure, Modifier
from adjudicator.engine.pieces import Piece
from adjudicator.engine.records import record
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.rules import columns
from wargame import rules
from wargame.charts import Chart
from wargame.errors import InputError
from wargame.game import Game
from wargame.places import Place
from wargame.terrain import Terrain
from wargame.values import Number, spell


def net(modifiers: Iterable[Modifier]) -> int:
    """Of shifts, or of die modifiers."""
    return int(sum([modifier.add for modifier in modifiers]))


@record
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
    automatic: str = ""
    """The result, if no roll can change it."""
    strengths: tuple[Number, ...] = ()
    """What each attacker and each defender fought with."""
    by_strength: bool = False
    """Whether the table goes by the attacker's strength alone."""
    starts_weak: bool = False
    """Whether the odds are below the table before any shift."""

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
        return self.automatic or self.chart.cell(
            columns.row_for(self.chart, roll + self.modifier), self.column
        )

    def words(self) -> str:
        """`7+7 = 14 against 7 is 200-299%; 1 left for forest: 100-199%`."""
        attack, defense = (
            f"{parts} = {spell(whole)}" if "+" in parts or " for " in parts else parts or spell(whole)
            for parts, whole in ((self.attack_sum, self.attack), (self.defense_sum, self.defense))
        )
        start, headings = self.base, list(self.chart.columns)
        fails = self.too_weak and self.automatic
        if start in (headings[0], headings[-1]):
            reached = columns.capped(self.chart, headings.index(start) + net(self.shifts))
            if headings[reached] != self.column or (self.starts_weak and fails):
                # The shifts were counted from the true odds, which are off the table.
                if start == headings[0]:
                    start = f"under {start}"
                elif self.defense and start.endswith((":1", "-1")):
                    start = f"{self.attack // self.defense}{start[-2:]}"
                else:
                    start = f"over {start}"
        text = f"{attack} is {start}" if self.by_strength else f"{attack} against {defense} is {start}"
        if self.shifts:
            shifts = (
                f"{abs(each.add)} {'left' if each.add < 0 else 'right'} for {each.why}"
                for each in self.shifts
            )
            text += f"; {', '.join(shifts)}: {'under ' if fails else ''}{self.column}"
        if self.modifiers:
            text += "; die " + ", ".join(f"{int(each.add):+} for {each.why}" for each in self.modifiers)
        return text


def combat_rules(game: Game) -> rules.Combat:
    if game.rules.combat is None:
        raise InputError(f"{game.title} has no combat table: its game.toml has no [rules.combat]")
    return game.rules.combat


class Reckoner(Rule):
    def look_up(
        self, attack: Number, defense: Number, shifts: Iterable[Modifier], ground: Sequence[Terrain] = ()
    ) -> Reckoning:
        """From totals and the defender's terrain, with no position to look at. `hexjudge odds` asks this too."""
        return self.on_table(self.game.charts[combat_rules(self.game).table], attack, defense, shifts, ground)

    def on_table(
        self,
        chart: Chart,
        attack: Number,
        defense: Number,
        shifts: Iterable[Modifier],
        ground: Sequence[Terrain],
    ) -> Reckoning:
        settings = combat_rules(self.game)
        by_terrain = [Modifier(terrain.name, terrain.shift) for terrain in ground if terrain.shift]
        by_die = [Modifier(terrain.name, terrain.modifier) for terrain in ground if terrain.modifier]
        if settings.terrain == "best" and ground[1:]:
            by_terrain = sorted(by_terrain, key=lambda each: (each.add, each.why))[:1]
            by_die = sorted(by_die, key=lambda each: -abs(int(each.add)))[:1]
        every = tuple([shift for shift in (*by_terrain, *shifts) if shift.add])
        base, shift = columns.base_column(chart, settings, attack, defense), net(every)
        final = columns.shifted(chart, settings, base, shift)
        before, after = (
            chart.columns[columns.capped(chart, base)],
            chart.columns[columns.capped(chart, final)],
        )
        too_weak = min(final, base + shift) < 0
        automatic = settings.below_result if too_weak else ""
        return Reckoning(
            attack,
            defense,
            chart,
            before,
            after,
            every,
            tuple(by_die),
            too_weak,
            automatic=automatic,
            by_strength=settings.odds_on(chart.id) == "strength",
            starts_weak=base < 0,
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
        raise NotImplementedError
