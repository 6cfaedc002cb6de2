"""Slips that would make the referee rule wrongly: the rules must be able to read what they are pointed at."""

from collections.abc import Iterator

from wargame.charts import Chart
from wargame.folder.faults import Fault, did_you_mean, quoted
from wargame.folder.records import Record
from wargame.folder.stack import Stack
from wargame.game import Game

NOTHING = ("", "-", "–", "—", "•", "*")
"""How a designer writes that a counter has no such value, or that a chart's cell has no result."""


def counted_values(game: Game) -> tuple[str, ...]:
    """The counter values that the shared rules do sums with."""
    rules = game.rules
    names = [rules.movement.allowance, rules.stacking.points if rules.stacking else ""]
    names += [rules.combat.attack, rules.combat.defense] if rules.combat else []
    return tuple(dict.fromkeys(filter(None, names)))


def combat_tables(game: Game) -> Iterator[Chart]:
    combat = game.rules.combat
    ids = (combat.table, *combat.other_tables) if combat else ()
    return (game.charts[id_] for id_ in ids if id_ in game.charts)


def check_values(game: Game, rows: dict[str, Record]) -> None:
    for name in counted_values(game):
        words = [
            (id_, side + name, value)
            for id_, counter in game.counters.items()
            for side, face in (("", counter.front), ("back ", counter.back))
            if face and side + name in rows[id_].cells
            if isinstance(value := face.values.get(name), str) and value not in NOTHING
        ]
        # A ruleset may give words a meaning. One word in a column of numbers is still a slip.
        for id_, column, value in () if game.rules.ruleset and len(words) > 1 else words:
            rows[id_].complain(column, f"{quoted(value)} is not a number, and the rules do sums with {name}.")


def check_charts(stack: Stack, game: Game) -> None:
    combat, replacements = game.rules.combat, game.rules.replacements
    if combat and combat.results:
        written = stack.settings["rules"]["combat"]["results"]
        for chart in combat_tables(game):
            for (row, column), source in chart.sources.items():
                if (cell := chart.cell(row, column)) not in written and cell not in NOTHING:
                    message = (
                        f"[rules.combat.results] has no result {quoted(cell)}. {did_you_mean(cell, written)}"
                    )
                    stack.faults.append(Fault(source, column, message.strip()))
    if replacements and (steps := game.charts.get(replacements.chart)):
        for side, column in replacements.columns.items():
            if column not in steps.columns:
                message = (
                    f"Chart {steps.id} has no column {quoted(column)}. {did_you_mean(column, steps.columns)}"
                )
                stack.complain(("rules", "replacements", "columns", side), message.strip())
