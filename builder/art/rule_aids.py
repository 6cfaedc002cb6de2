"""The player aid's tables of the rules that a game sets by data."""

from collections.abc import Iterable, Sequence

from builder.art.charts import rule
from builder.art.tables import Block, Cell, Tables
from wargame import basic_words, rule_words
from wargame.game import Game
from wargame.rule_words import Line


def basic_rules(game: Game, tables: Tables) -> list[Block]:
    return paragraphs(tables, "Basic rules", basic_words.basic_rules(game))


def special_rules(game: Game, tables: Tables) -> list[Block]:
    return _table(tables, "Special rules", ("Rule", "When", "Effect"), list(rule_words.special_rules(game)))


def ways_to_move(game: Game, tables: Tables) -> list[Block]:
    return _table(tables, "Movement", ("", "When", "How"), list(rule_words.ways_to_move(game)))


def command_and_supply(game: Game, tables: Tables) -> list[Block]:
    lines = list(rule_words.command_and_supply(game))
    title = " and ".join(name for name in ("command", "supply") if getattr(game.rules, name)) or "Attrition"
    return _table(tables, title, ("", "When", "How"), lines)


def weather_and_events(game: Game, tables: Tables) -> list[Block]:
    kinds = [name for name, used in (("weather", game.rules.weather), ("events", game.rules.events)) if used]
    return _table(
        tables, " and ".join(kinds), ("", "When", "Effect"), list(rule_words.weather_and_events(game))
    )


def victory(game: Game, tables: Tables) -> list[Block]:
    return _table(tables, "Victory", ("", "When", "Gives"), list(rule_words.victory(game)))


def paragraphs(tables: Tables, title: str, lines: Iterable[tuple[str, str, str]]) -> list[Block]:
    """Each line is a rule's name, its words and its number."""
    body = [
        [Cell(name, "semibold", "start"), Cell(f"{text} {rule(number)}", anchor="start")]
        for name, text, number in lines
    ]
    return [tables.heading(title), *tables.table((), body, stretch=1)] if body else []


def _table(tables: Tables, title: str, headings: Sequence[str], lines: Sequence[Line]) -> list[Block]:
    body = [
        [
            Cell(_sentence(line.name), "semibold", "start"),
            Cell(_sentence(line.when) or "Always", anchor="start"),
            Cell(f"{_sentence(line.effect)} {rule(line.rule)}".strip() or "–", anchor="start"),
        ]
        for line in lines
    ]
    if not body:
        return []
    return [
        tables.heading(title),
        *tables.table([Cell(h, anchor="start") for h in headings], body, stretch=2),
    ]


def _sentence(words: str) -> str:
    return words[:1].upper() + words[1:]
