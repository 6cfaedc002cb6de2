"""The arithmetic of an attack: strengths, shifts, modifiers, the column."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from adjudicator.referee.chapter import Chapter
from adjudicator.referee.findings import names
from adjudicator.rules import columns
from adjudicator.rules.supply import Supply
from adjudicator.table.position import Piece
from wargame import rules
from wargame.charts import Chart
from wargame.errors import InputError
from wargame.game import Game
from wargame.places import Place
from wargame.terrain import Terrain
from wargame.values import Number, spell

Strength = tuple[Number, str]
"""What a unit adds to a total, and how that is written."""


def strength_of(number: Number, printed: Number, causes: Sequence[str]) -> Strength:
    """`3 (6, out of supply)`."""
    return number, spell(number) + (f" ({spell(printed)}, {', '.join(causes)})" if causes else "")


def total(strengths: Iterable[Strength]) -> Number:
    return sum(number for number, _ in strengths)


class Effect(NamedTuple):
    """A column shift or a die modifier, and its cause."""

    amount: int
    why: str


@dataclass(frozen=True)
class Reckoning:
    attack: Number
    defense: Number
    chart: Chart
    base: str
    """The column before shifts."""
    column: str
    shifts: tuple[Effect, ...] = ()
    modifiers: tuple[Effect, ...] = ()
    too_weak: bool = False
    """Whether the odds are below the table."""
    attack_sum: str = ""
    defense_sum: str = ""

    @property
    def modifier(self) -> int:
        return sum(effect.amount for effect in self.modifiers)

    def itemised(
        self, attack: Iterable[Strength], defense: Iterable[Strength], modifiers: Iterable[Effect] = ()
    ) -> "Reckoning":
        """With the parts of its totals, and any more modifiers."""
        return replace(
            self,
            modifiers=(*self.modifiers, *(effect for effect in modifiers if effect.amount)),
            attack_sum="+".join(words for _, words in attack),
            defense_sum="+".join(words for _, words in defense),
        )

    def result(self, roll: int) -> str:
        return self.chart.cell(columns.row_for(self.chart, roll + self.modifier), self.column)

    def words(self) -> str:
        """`7+7 = 14 against 7 is 200-299%; 1 left for forest makes 100-199%`."""
        attack, defense = (
            f"{parts} = {spell(whole)}" if "+" in parts else parts or spell(whole)
            for parts, whole in ((self.attack_sum, self.attack), (self.defense_sum, self.defense))
        )
        start, headings = self.base, list(self.chart.columns)
        if start in (headings[0], headings[-1]):
            reached = columns.capped(self.chart, headings.index(start) + sum(by for by, _ in self.shifts))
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
            shifts = (f"{abs(by)} {'left' if by < 0 else 'right'} for {why}" for by, why in self.shifts)
            text += f"; {', '.join(shifts)}: {self.column}"
        if self.modifiers:
            text += "; die " + ", ".join(f"{by:+} for {why}" for by, why in self.modifiers)
        return text


def combat_rules(game: Game) -> rules.Combat:
    if game.rules.combat is None:
        raise InputError(f"{game.title} has no combat table: its game.toml has no [rules.combat]")
    return game.rules.combat


class Odds(Chapter):
    expected: tuple[Effect, ...] = ()

    @classmethod
    def look_up(
        cls,
        game: Game,
        attack: Number,
        defense: Number,
        shifts: Iterable[Effect],
        ground: Sequence[Terrain] = (),
    ) -> Reckoning:
        """From totals and the defender's terrain, with no table to look at. `hexjudge odds` asks this too."""
        settings = combat_rules(game)
        chart = game.charts[settings.table]
        by_terrain = [Effect(terrain.shift, terrain.name) for terrain in ground if terrain.shift]
        by_die = [Effect(terrain.modifier, terrain.name) for terrain in ground if terrain.modifier]
        if settings.terrain == "best":
            by_terrain, by_die = sorted(by_terrain)[:1], sorted(by_die, key=lambda e: -abs(e.amount))[:1]
        every = tuple(effect for effect in (*by_terrain, *shifts) if effect.amount)
        base = columns.base_column(chart, settings, attack, defense)
        shift = sum(effect.amount for effect in every)
        final = columns.shifted(chart, settings, base, shift)
        before, after = (chart.columns[columns.capped(chart, index)] for index in (base, final))
        too_weak = min(final, base + shift) < 0
        return Reckoning(attack, defense, chart, before, after, every, tuple(by_die), too_weak)

    def reckon(self, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place) -> Reckoning:
        """As the table stands. Defenders that add nothing are left out."""
        attack = [self.strength(unit, "attack", target) for unit in attackers]
        defense = [self.strength(unit, "defense", target) for unit in defenders]
        side = self.position.side(attackers[0])
        hexsides = self.hexsides(attackers, target)
        shifts = [
            *(Effect(hexside.shift, hexside.name) for hexside in hexsides),
            *self.support(side, target),
            *self.other_shifts(attackers, target),
            *self.expected,
        ]
        found = self.look_up(self.game, total(attack), total(defense), shifts, self.world.terrain_in(target))
        modifiers = (Effect(hexside.modifier, hexside.name) for hexside in hexsides)
        return replace(found, chart=self.table(side, target)).itemised(attack, defense, modifiers)

    def foresee(
        self, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place, more: Iterable[Effect]
    ) -> Reckoning:
        """For a player who asks what an attack would come to, with shifts that he expects to add."""
        self.expected = tuple(more)
        return self.reckon(attackers, defenders, target)

    def doubt(self, units: Sequence[Piece], target: Place) -> str:
        """Why the arithmetic of an attack cannot be known, if it cannot."""
        supply = self.referee.find(Supply)
        if self.referee.known or not supply:
            return ""
        halved = (
            u for u in units if (supply.rules.defense if u.place == target else supply.rules.attack) != 1
        )
        marked = [unit for unit in halved if supply.is_hearsay(unit)]
        return f"only earlier logs would show the supply of {names(marked)}" if marked else ""

    def table(self, side: str, target: Place) -> Chart:
        return self.game.charts[combat_rules(self.game).table]

    def strength(self, unit: Piece, role: Literal["attack", "defense"], target: Place) -> Strength:
        settings, supply = combat_rules(self.game), self.referee.find(Supply)
        strength = printed = unit.number(settings.attack if role == "attack" else settings.defense)
        causes = []
        if supply and supply.is_out(unit):
            strength = supply.weakened(strength, role)
            causes.append("out of supply")
        if role == "attack":
            ground = list(self.world.terrain_between(unit.place, target)) if unit.place else []
        else:
            ground = sorted(self.world.terrain_in(target), key=lambda terrain: -terrain.multiplier)
            ground = ground[:1] if settings.terrain == "best" else ground
        for terrain in ground:
            if terrain.multiplier != 1:
                strength *= terrain.multiplier
                causes.append(terrain.name)
        return strength_of(strength, printed, causes)

    def hexsides(self, attackers: Sequence[Piece], target: Place) -> list[Terrain]:
        """The hexside terrain that counts against an attack."""
        crossed = [self.world.terrain_between(unit.place, target) for unit in attackers if unit.place]
        enough = any if combat_rules(self.game).hexside_when == "any" else all
        kinds = {hexside.id: hexside for each in crossed for hexside in each}
        return [hexside for hexside in kinds.values() if enough(hexside in each for each in crossed)]

    def supporters(self, target: Place) -> list[Piece]:
        selector = combat_rules(self.game).support
        return [piece for piece in self.position.at(target) if self.position.picks(selector, piece)]

    def support(self, side: str, target: Place) -> Iterator[Effect]:
        settings = combat_rules(self.game)
        for whose in self.game.sides:
            own = [piece for piece in self.supporters(target) if self.position.side(piece) == whose]
            for piece in own[: settings.support_limit]:
                yield Effect(settings.support_shift * (1 if whose == side else -1), piece.name)

    def other_shifts(self, attackers: Sequence[Piece], target: Place) -> Iterator[Effect]:
        hexes = {
            unit.place.hex for unit in attackers if unit.place in self.world.neighbours(target) and unit.place
        }
        if target.hex and any(hex_ and target.hex.opposite(hex_) in hexes for hex_ in hexes):
            yield Effect(combat_rules(self.game).surrounded_shift, "surrounding")
