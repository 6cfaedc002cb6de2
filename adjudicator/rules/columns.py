"""Reads a combat table: the column for some odds, the row for a roll, and the chances."""

import math
from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product

from wargame.charts import Chart
from wargame.combat import first_number, threshold
from wargame.rules import Combat
from wargame.sequence import Die
from wargame.values import Number

_ENDLESS = Fraction(10**6)


def base_column(chart: Chart, rules: Combat, attack: Number, defense: Number) -> int:
    """The column before shifts, counted from 0. It runs on past the table's ends, in the table's own steps."""
    return _base_column(tuple(chart.columns), rules.odds_on(chart.id), attack, defense)


@lru_cache(4096)
def _base_column(headings: tuple[str, ...], kind: str, attack: Number, defense: Number) -> int:
    steps, is_linear = [threshold(heading, kind) for heading in headings], kind in ("difference", "strength")
    if is_linear:
        odds = Fraction(attack - defense if kind == "difference" else attack)
    else:
        odds = Fraction(attack) / defense if defense else _ENDLESS * bool(attack)
    if odds > steps[-1]:
        return len(steps) - 1 + math.floor(odds - steps[-1])
    if odds >= steps[0]:
        return max(index for index, step in enumerate(steps) if step <= odds)
    if is_linear:
        return math.floor(odds - steps[0])
    return -math.ceil(1 / odds - 1 / steps[0]) if odds else -int(_ENDLESS)


def capped(chart: Chart, column: int) -> int:
    return min(max(column, 0), len(chart.columns) - 1)


def shifted(chart: Chart, rules: Combat, column: int, shift: int) -> int:
    """May be left of the table, which some games forbid."""
    start = capped(chart, column) if rules.cap_before_shifts else column
    return min(start + shift, len(chart.columns) - 1)


def row_for(chart: Chart, roll: int) -> str:
    """A row stands for every roll from its first number up to the next row's; the end rows take the rest."""
    return _row_for(tuple(chart.rows), roll)


@lru_cache(1024)
def _row_for(rows: tuple[str, ...], roll: int) -> str:
    firsts = sorted((first_number(row), row) for row in rows)
    return next((row for first, row in reversed(firsts) if first <= roll), firsts[0][1])


def chances(chart: Chart, column: str, die: Die, dice: int, modifier: int = 0) -> dict[str, Fraction]:
    rolls = [sum(faces) + modifier for faces in product(die.rolls, repeat=dice)]
    results = Counter(chart.cell(row_for(chart, roll), column) for roll in rolls)
    return {result: Fraction(times, len(rolls)) for result, times in results.items()}
