"""Reads a combat table: the column for some odds, the row for a roll, and the chances."""

import math
import re
from collections import Counter
from fractions import Fraction
from itertools import product

from wargame.charts import Chart
from wargame.errors import InputError
from wargame.rules import Combat
from wargame.sequence import Die
from wargame.values import Number

_NUMBER = r"\d+(?:[.,]\d+)?"
_ENDLESS = Fraction(10**6)


def _fraction(text: str) -> Fraction:
    return Fraction(text.replace(",", "."))


def _first_number(chart: Chart, heading: str) -> Fraction:
    found = re.search(rf"[-+]?{_NUMBER}", heading.replace("−", "-").replace("–", "-"))
    if not found:
        raise InputError(f"{chart.source.file}: the combat table's heading '{heading}' has no number in it")
    return _fraction(found[0])


def threshold(chart: Chart, heading: str, odds: str) -> Fraction:
    """The least odds that a column stands for."""
    if odds == "ratio":
        found = re.search(rf"({_NUMBER})\s*(?:[-:/–]|to)\s*({_NUMBER})", heading)
        if not found or not _fraction(found[2]):
            raise InputError(f"{chart.source.file}: the column '{heading}' is not a ratio such as 3:1")
        return _fraction(found[1]) / _fraction(found[2])
    return _first_number(chart, heading) / (100 if odds == "percentage" else 1)


def base_column(chart: Chart, rules: Combat, attack: Number, defense: Number) -> int:
    """The column before shifts, counted from 0. It runs on past the table's ends, in the table's own steps."""
    steps = [threshold(chart, heading, rules.odds) for heading in chart.columns]
    if rules.odds == "difference":
        odds = Fraction(attack - defense)
    else:
        odds = Fraction(attack) / defense if defense else _ENDLESS * bool(attack)
    if odds > steps[-1]:
        return len(steps) - 1 + math.floor(odds - steps[-1])
    if odds >= steps[0]:
        return max(index for index, step in enumerate(steps) if step <= odds)
    if rules.odds == "difference":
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
    firsts = sorted((_first_number(chart, row), row) for row in chart.rows)
    return next((row for first, row in reversed(firsts) if first <= roll), firsts[0][1])


def chances(chart: Chart, column: str, die: Die, dice: int, modifier: int = 0) -> dict[str, Fraction]:
    rolls = [sum(faces) + modifier for faces in product(die.rolls, repeat=dice)]
    results = Counter(chart.cell(row_for(chart, roll), column) for roll in rolls)
    return {result: Fraction(times, len(rolls)) for result, times in results.items()}
