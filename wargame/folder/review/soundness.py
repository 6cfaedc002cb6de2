"""Slips that would make the referee rule wrongly: the rules must be able to read what they are pointed at."""

import re
from collections.abc import Collection, Iterator

from wargame.charts import BLANK, Chart
from wargame.combat import first_number, threshold
from wargame.folder.faults import Fault, did_you_mean, quoted
from wargame.folder.review.combat import check_combat
from wargame.folder.stack import Stack
from wargame.folder.tables.damage import damage
from wargame.folder.tables.records import Record
from wargame.game import Game

NOTHING = ("", "-", "–", "—", "•", "*")
"""How a designer writes that a counter has no such value, or that a chart's cell has no result."""
_RUN_TOGETHER = "Some spreadsheets turn 2,3 into a fraction. Write 2 to 3."


def counted_values(game: Game) -> tuple[str, ...]:
    """The counter values that the shared rules do sums with."""
    rules = game.rules
    names = [rules.movement.allowance, rules.stacking.points if rules.stacking else ""]
    names += [rules.combat.attack, rules.combat.defense] if rules.combat else []
    return tuple(dict.fromkeys(filter(None, names)))


def _other_values(game: Game) -> list[str]:
    """Those that only some counters have."""
    combat = game.rules.combat
    guns, leaders, disruption = (
        (combat.bombardment, combat.leaders, combat.disruption) if combat else (None,) * 3
    )
    names = [guns.range, guns.strength] if guns else []
    return [*names, leaders.rating if leaders else "", disruption.rally_value if disruption else ""]


def combat_tables(game: Game) -> Iterator[Chart]:
    combat = game.rules.combat
    ids = combat.charts if combat else ()
    return (game.charts[id_] for id_ in ids if id_ in game.charts)


def check_values(game: Game, rows: dict[str, Record]) -> None:
    for name in dict.fromkeys(filter(None, (*counted_values(game), *_other_values(game)))):
        words = [
            (id_, side + name, value)
            for id_, counter in game.counters.items()
            for side, face in (("", counter.front), ("back ", counter.back))
            if face and side + name in rows[id_].cells
            if isinstance(value := face.values.get(name), str) and value not in NOTHING
        ]
        # A bespoke referee may give words a meaning. One word in a column of numbers is still a slip.
        for id_, column, value in () if game.rules.bespoke and len(words) > 1 else words:
            rows[id_].complain(column, _no_number(value, name))


def check_points(stack: Stack, game: Game) -> None:
    name = game.rules.victory.points if game.rules.victory else ""
    for site in game.world.sites.values() if name else ():
        if isinstance(value := site.values.get(name), str) and value not in NOTHING:
            stack.faults.append(Fault(site.source, name, _no_number(value, name)))


def _no_number(value: str, name: str) -> str:
    return f"{quoted(value)} is not a number, and the rules do sums with {name}."


def check_charts(stack: Stack, game: Game) -> None:
    combat, replacements = game.rules.combat, game.rules.replacements
    # A bespoke referee that lists no results reads its table in its own way.
    if combat and (combat.results or not game.rules.bespoke):
        written = stack.settings["rules"]["combat"].get("results")
        for chart in combat_tables(game):
            stack.faults += _headings(chart, combat.odds_on(chart.id))
            stack.faults += _results(chart, written) if combat.results else ()
    check_combat(stack, game)
    for chart in game.charts.values():
        stack.faults += _rolled_on(chart, game.charts.get(chart.columns_from))
    if replacements and (steps := game.charts.get(replacements.chart)):
        for side, column in replacements.columns.items():
            if column not in steps.columns:
                message = (
                    f"Chart {steps.id} has no column {quoted(column)}. {did_you_mean(column, steps.columns)}"
                )
                stack.complain(("rules", "replacements", "columns", side), message.strip())


def _rolled_on(chart: Chart, guide: Chart | None) -> Iterator[Fault]:
    for (row, column), source in chart.sources.items() if chart.results else ():
        for code in chart.cell(row, column).split("+ "):
            if (code := code.strip()) not in chart.results and code not in BLANK and not damage(code):
                message = f"[charts.{chart.id}.results] has no result {quoted(code)}."
                yield Fault(source, column, f"{message} {did_you_mean(code, chart.results)}".strip())
    for row in chart.rows if chart.results or chart.modifiers else ():
        if not re.search(r"\d", row):
            yield Fault(chart.sources[row, chart.columns[0]], chart.corner, f"{quoted(row)} is not a roll.")
    for (row, column), source in guide.sources.items() if guide else ():
        if guide and (cell := guide.cell(row, column)) not in (*chart.columns, *BLANK):
            yield Fault(source, column, f"Chart {chart.id} has no column {quoted(cell)}.")


def _results(chart: Chart, codes: Collection[str]) -> Iterator[Fault]:
    for (row, column), source in chart.sources.items():
        if (cell := chart.cell(row, column)) not in codes and cell not in NOTHING and not damage(cell):
            message = f"[rules.combat.results] has no result {quoted(cell)}. {did_you_mean(cell, codes)}"
            yield Fault(source, column, message.strip())


def _headings(chart: Chart, odds: str) -> Iterator[Fault]:
    if any(map(damage, chart.columns)):
        return
    for row in chart.rows:
        try:
            if first_number(row).denominator > 1:
                raise ValueError(_RUN_TOGETHER)
        except ValueError as error:
            source = chart.sources.get((row, "".join(chart.columns[:1])), chart.source)
            yield Fault(source, chart.corner, f"{error} Each row of a combat table is a roll.")
    before = None
    for column in chart.columns:
        try:
            least = threshold(column, odds)
        except ValueError as error:
            yield Fault(chart.source, column, str(error))
            continue
        if re.search(r"(?i):0\d|\d ?[ap]\.? ?m\b", column):
            message = "This is a time: spreadsheets turn odds like 3:1 into times. Write 3 to 1."
            yield Fault(chart.source, column, message)
            continue
        if odds == "percentage" and "%" not in column and 0 < first_number(column) < 10:
            message = "Spreadsheets turn 50% into 0.5. Format the row as text and type the percentage again."
            yield Fault(chart.source, column, message)
        elif odds == "difference" and (10 * least).denominator == 1 and least.denominator > 2:
            yield Fault(chart.source, column, _RUN_TOGETHER)
        elif before is not None and least <= before:
            message = "Each column must stand for better odds than the one to its left."
            yield Fault(chart.source, column, message)
        before = least
