"""The player aid's tables of the rules that a game sets by conditions."""

from builder.art.charts import rule
from builder.art.tables import Block, Cell, Tables
from wargame.condition_words import condition_words, effect_words, piece_words, restriction_words
from wargame.game import Game
from wargame.sequence import Phase


def special_rules(game: Game, tables: Tables) -> list[Block]:
    rules = game.rules
    rows = [(each.name, each.when, effect_words(game, each), each.rule) for each in rules.modifiers.values()]
    rows += [
        (each.name, each.when, restriction_words(each), each.rule) for each in rules.restrictions.values()
    ]
    if rules.zoc and rules.zoc.unless:
        rows.append(("Zones of control", rules.zoc.unless, "No zone of control", rules.number_of("zoc")))
    body = [
        [
            Cell(_sentence(name), "semibold", "start"),
            Cell(_sentence(condition_words(game, when)) or "Always", anchor="start"),
            Cell(f"{effect} {rule(number)}", anchor="start"),
        ]
        for name, when, effect, number in rows
    ]
    headings = [Cell(title, anchor="start") for title in ("Rule", "When", "Effect")]
    return [tables.heading("Special rules"), *tables.table(headings, body, stretch=1)] if body else []


def phase_limits(game: Game, phase: Phase) -> str:
    """`Only on turns 3–5. Only armour. `"""
    limits = [condition_words(game, phase.when), piece_words(game, phase.units)]
    return "".join(f"Only {words}. " for words in limits if words)


def _sentence(words: str) -> str:
    return words[:1].upper() + words[1:]
