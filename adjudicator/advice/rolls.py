"""The modifiers of a roll on a chart, and the chance of each result."""

import re
from collections.abc import Sequence
from dataclasses import replace

from adjudicator.advice.answer import Answer, chosen
from adjudicator.engine.figures import Modifier
from adjudicator.engine.state import State
from adjudicator.referee.rulesets import rules_of
from adjudicator.rules.chart_rolls import ChartRoll, HasOdds, column_by, column_for, meaning
from wargame.charts import Chart
from wargame.errors import InputError
from wargame.game import Game

EVERY = "all"
_NUMBER = r"[-+]?\d{1,3}"


def _chart(game: Game, name: str) -> Chart:
    rolled_on = {id_: chart for id_, chart in game.charts.items() if chart.results or chart.modifiers}
    verbs = (kind for kind in rules_of(game) if issubclass(kind, HasOdds))
    rolled_on |= {chart.id: chart for verb in verbs for chart in verb.charts(game)}
    if not rolled_on:
        raise InputError(f"--roll: {game.title} has no chart with results or modifiers of its own")
    return rolled_on[chosen(name, rolled_on, "chart to roll on", "--roll")]


def by_chart(game: Game, name: str, columns: Sequence[str], modifiers: Sequence[str]) -> Answer:
    chart = _chart(game, name)
    if chart.columns[1:] and not columns:
        return _choices(game, chart)
    roll = ChartRoll(chart, _column(game, chart, columns))
    for text in modifiers:
        id_, _, times = text.partition("=")
        if re.fullmatch(_NUMBER, text):
            roll = replace(roll, modifiers=(*roll.modifiers, Modifier("other modifiers", int(text))))
            continue
        id_ = chosen(id_, chart.modifiers, f"modifier on {chart.name}", "--modifier")
        if times and not (chart.modifiers[id_].each and re.fullmatch(_NUMBER, times)):
            wanted = "a whole number after the =" if chart.modifiers[id_].each else "no number"
            raise InputError(f"--modifier: {id_} takes {wanted}")
        roll = roll.given({id_: int(times or 1)})
    return _answer(game, "The odds", [(roll, 1)])


def _column(game: Game, chart: Chart, names: Sequence[str]) -> str:
    if chart.columns_from and len(names) == 2:
        guide = game.charts[chart.columns_from]
        row, column = names[::-1] if _find(names[1], guide.rows) and _find(names[0], guide.columns) else names
        row, column = _heading(row, guide.rows), _heading(column, guide.columns)
        if not (found := column_by(game, chart, row, column)):
            raise InputError(f"--column: {guide.name} has no column for {row} and {column}")
        return found
    if names[1:]:
        raise InputError(f"--column: {chart.name} takes {'one or two' if chart.columns_from else 'one'}")
    if not names:
        return chart.columns[0]
    if re.fullmatch(_NUMBER, names[0]) and any(re.match(_NUMBER, column) for column in chart.columns):
        return column_for(chart, int(names[0]))
    return _heading(names[0], chart.columns)


def _find(name: str, headings: Sequence[str]) -> str:
    return next((each for each in headings if each.casefold().split() == name.casefold().split()), "")


def _heading(name: str, headings: Sequence[str]) -> str:
    return _find(name, headings) or chosen(name, headings, "heading", "--column")


def _choices(game: Game, chart: Chart) -> Answer:
    lines = [f"Give --column, one of: {'; '.join(chart.columns)}."]
    if guide := game.charts.get(chart.columns_from):
        lines += [
            f"Or give it twice, with one of: {'; '.join(guide.rows)}",
            f"and one of: {'; '.join(guide.columns)}.",
        ]
    lines += ["--modifier takes a number, or:"] if chart.modifiers else []
    names = {id_ + ("=N" if each.each else ""): each for id_, each in chart.modifiers.items()}
    lines += [f"  {name:{max(map(len, names))}}  {each.add:+}  {each.name}" for name, each in names.items()]
    return Answer(chart.name, lines, {"rolls": []})


def in_play(state: State, name: str) -> Answer:
    """The rolls that the position has in store."""
    chart = None if name.casefold() == EVERY else _chart(state.game, name)
    rolls = [
        (roll, verb.dice_for(state, action))
        for verb in state.book.verbs.values()
        if isinstance(verb, HasOdds)
        for action in verb.ahead(state)
        if (roll := verb.roll(state, action)) and (chart is None or roll.chart.id == chart.id)
    ]
    answer = _answer(state.game, f"Rolls in {state.when}", rolls)
    if not rolls:
        answer.lines.append(f"None{f' on {chart.name}' if chart else ''} lies ahead.")
    return replace(answer, ringed=list(dict.fromkeys(place for roll, _ in rolls for place in roll.places)))


def _answer(game: Game, title: str, rolls: Sequence[tuple[ChartRoll, int]]) -> Answer:
    lines, data = [], []
    for roll, dice in rolls:
        chances = roll.chances(game.die, dice)
        named = {code: meaning(roll.chart, code) for code in chances}
        width = max(map(len, chances))
        lines += [f"{roll.what}."] if roll.what else []
        lines.append(f"{roll.words()}:")
        lines += [f"  {float(p):4.0%}  {code:{width}}  {named[code]}".rstrip() for code, p in chances.items()]
        lines += ["The table's cells are reconstructed."] if roll.chart.reconstructed else []
        data.append(
            {
                "table": roll.chart.id,
                "text": roll.what,
                "column": roll.column,
                "modifier": roll.modifier,
                "modifiers": [{"name": m.why, "add": int(m.add)} for m in roll.modifiers if not m.doubt],
                "results": [{"result": c, "name": named[c], "chance": float(p)} for c, p in chances.items()],
            }
        )
    return Answer(title, lines, {"rolls": data})
