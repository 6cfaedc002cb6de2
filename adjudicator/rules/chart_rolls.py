"""Roll on a chart, with named modifiers, and apply the effects."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from typing import ClassVar, NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.figures import Modifier
from adjudicator.engine.findings import Finding, legal, listed, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import State
from adjudicator.rules import columns
from wargame.charts import BLANK, Chart
from wargame.combat import first_number
from wargame.errors import InputError
from wargame.game import Game
from wargame.places import Place
from wargame.sequence import Die

Circumstances = Mapping[str, int | None]
"""By the id of a chart's modifier: whether or how many times it holds, or None if the logs cannot tell."""


class Effect(NamedTuple):
    word: str
    amount: int = 1


@dataclass(frozen=True)
class ChartRoll:
    """All of a roll but its dice."""

    chart: Chart
    column: str
    what: str = ""
    """What it is for, to begin a sentence: `SAM fire at Su-24`."""
    modifiers: tuple[Modifier, ...] = ()
    pieces: tuple[Piece, ...] = ()
    places: tuple[Place, ...] = ()

    def given(self, circumstances: Circumstances) -> "ChartRoll":
        """With the chart's modifiers for those that hold. One that the chart lacks counts for nothing."""
        found = []
        for id_, each in self.chart.modifiers.items():
            if (times := circumstances.get(id_, 0)) is None:
                found.append(Modifier(each.name, each.add, doubt=id_))
            elif times:
                found.append(Modifier(each.name, each.add * (int(times) if each.each else 1)))
        return replace(self, modifiers=(*self.modifiers, *found))

    @property
    def modifier(self) -> int:
        """Without those that are in doubt."""
        return int(sum(each.add for each in self.modifiers if not each.doubt))

    def result(self, dice: int) -> str:
        return self.chart.cell(columns.row_for(self.chart, dice + self.modifier), self.column)

    def results(self, dice: int) -> list[str]:
        """Every one that the modifiers in doubt leave possible."""
        doubts = [int(each.add) for each in self.modifiers if each.doubt]
        extras = (sum(some) for size in range(len(doubts) + 1) for some in combinations(doubts, size))
        return list(dict.fromkeys(self.result(dice + extra) for extra in extras))

    def chances(self, die: Die, dice: int = 1) -> dict[str, Fraction]:
        return columns.chances(self.chart, self.column, die, dice, self.modifier)

    def words(self) -> str:
        """`SAM Fire, column 8, +3 for a storm`."""
        sums = (
            f"{'perhaps ' if each.doubt else ''}{int(each.add):+} for {each.why}" for each in self.modifiers
        )
        column = [f"column {self.column}"] if self.chart.columns[1:] else []
        return ", ".join((self.chart.name, *column, *sums))


def _codes(result: str) -> list[str]:
    """A cell may hold several, as in `A + B`."""
    return [code.strip() for code in result.split("+ ") if code.strip() not in BLANK]


def meaning(chart: Chart, result: str) -> str:
    if result in BLANK and result not in chart.results:
        return "no effect"
    known = (chart.results.get(code) for code in _codes(result) or [result])
    return listed(each.name for each in known if each) if chart.results else ""


def effects(chart: Chart, result: str) -> Iterator[Effect]:
    for code in _codes(result) or [result]:
        words = chart.results[code].effects if code in chart.results else ""
        for effect in filter(None, map(str.strip, words.split(","))):
            found = re.fullmatch(r"([a-z-]+)(?: (-?\d{1,9}))?", effect)
            if not found:
                raise InputError(f"game.toml, charts.{chart.id}.results.{code}: cannot read '{effect}'")
            yield Effect(found[1], int(found[2] or 1))


def chart_of(game: Game, id_: str) -> Chart:
    if id_ not in game.charts:
        raise InputError(f"The rules of {game.title} roll on the chart '{id_}', which this game lacks.")
    return game.charts[id_]


def to_reach(chart: Chart, needed: Mapping[str, int], result: str) -> Chart:
    """The chart with a column for each of these, which gives the result on that roll or more."""
    rolls = range(min(needed.values()) - 1, max(needed.values()) + 1)
    cells = tuple(tuple(result if roll >= least else "-" for least in needed.values()) for roll in rolls)
    return replace(chart, corner="Die", columns=tuple(needed), rows=tuple(map(str, rolls)), cells=cells)


def column_for(chart: Chart, number: int) -> str:
    """A column stands for every number from its first up to the next column's; the end ones take the rest."""
    numbered = (column for column in chart.columns if re.search(r"\d", column))
    firsts = sorted((first_number(column), column) for column in numbered)
    return next((column for first, column in reversed(firsts) if first <= number), firsts[0][1])


def column_by(game: Game, chart: Chart, row: str, column: str) -> str:
    """The one that its `columns_from` chart gives; empty if there is none."""
    guide = chart_of(game, chart.columns_from)
    cell = guide.cell(row, column) if row in guide.rows and column in guide.columns else ""
    return "" if cell in BLANK else cell


class HasOdds(Verb):
    """A roll whose chances players may ask for."""

    @classmethod
    def charts(cls, game: Game) -> Iterable[Chart]:
        """For one that is printed as a rule or a number to reach: the same, set out with a row for each roll."""
        return ()

    def roll(self, state: State, action: Action) -> ChartRoll | None:
        """None if the position gives it no chart or column."""
        raise NotImplementedError

    def ahead(self, state: State) -> Iterable[Action]:
        """The rolls that players may ask the odds of."""
        return [offer for offer in self.offers(state) if not state.why_not(offer)]


class RollOnChart(HasOdds):
    """A game says when the roll is due, which column and circumstances it has, and what each effect does."""

    forms: ClassVar[Collection[Form]] = (Form.ROLL,)
    codes: ClassVar[tuple[str, str]]
    """Of the ruling on a roll, and of the one on a roll whose result is in doubt."""

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        """Carry out one effect of the result."""

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        """After the effects, if there were any. The result is None if it is in doubt."""

    def on(
        self, chart: str, column: str | int, what: str, *pieces: Piece, at: Place | None = None
    ) -> ChartRoll:
        """A column is its heading or a number under it. With neither, it is the first."""
        table = chart_of(self.game, chart)
        heading = column_for(table, column) if isinstance(column, int) else column or table.columns[0]
        if heading not in table.columns:
            raise InputError(f"{table.source.file}: the rules need a column headed '{heading}'")
        return ChartRoll(table, heading, what, pieces=pieces, places=(at,) if at else ())

    def perform(self, state: State, action: Action) -> None:
        if (roll := self.roll(state, action)) is None:
            return
        result, *others = roll.results(action.total)
        state.say(self.ruling(roll, action.total, [result, *others]))
        for effect in () if others else effects(roll.chart, result):
            self.affect(state, action, roll, effect)
        self.rolled(state, action, roll, None if others else result)

    def ruling(self, roll: ChartRoll, dice: int, results: list[str]) -> Finding:
        def spelt(result: str) -> str:
            words = meaning(roll.chart, result)
            return words if result in BLANK else f"{result}: {words}" if words else result

        gives = f"{roll.what} ({roll.words()}). A roll of {dice} gives {listed(map(spelt, results), 'or')}."
        finding = (
            unchecked(self.codes[1], f"{gives} The logs do not show which, so I go by the table.")
            if results[1:]
            else legal(self.codes[0], gives)
        )
        return replace(
            finding,
            rule=roll.chart.rule,
            pieces=roll.pieces,
            places=roll.places,
            reconstructed=roll.chart.reconstructed,
        )

    def words(self, state: State, action: Action) -> str:
        roll = self.roll(state, action) if action.form is Form.ROLL else None
        return f"roll: {roll.what}" if roll else super().words(state, action)
