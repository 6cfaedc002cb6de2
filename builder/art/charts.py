"""A game's charts as tables, with combat results tinted by whom they hurt."""

import re

from builder.art.tables import Block, Cell, Tables
from builder.art.themes.theme import Charts
from wargame.charts import Chart
from wargame.game import Game
from wargame.rules import Result
from wargame.terrain import Terrain
from wargame.values import spell

SENTENCE = 16
"""Columns with longer cells than this are set flush left."""

LEGEND = 26
"""The least width, in ems, of a chart that has modifiers or results under it."""

_HARM = {
    "eliminate": 3,
    "eliminate half": 2,
    "lose": 2,
    "reduce": 2,
    "exchange": 2,
    "disrupt": 1,
    "retreat": 1,
}


def natural_width(game: Game, shown: Chart, tables: Tables) -> float:
    """The width at which nothing is cramped, up to that of `tables`."""
    headings, body = _cells(game, shown, tables.colours)
    needed = sum(tables.natural_widths([headings, *body])) + tables.size * 0.6 * len(headings)
    if shown.modifiers or shown.results:
        needed = max(needed, tables.size * LEGEND)
    return min(tables.width, max(needed, tables.size * (len(shown.name) * 0.68 + 5)))


def chart_blocks(game: Game, shown: Chart, tables: Tables) -> list[Block]:
    note = f"{shown.note} {'Reconstructed.' * shown.reconstructed}"
    return [
        tables.heading(shown.name, rule(shown.rule)),
        *tables.table(*_cells(game, shown, tables.colours)),
        *_legend(shown, tables),
        tables.note(note),
    ]


def _legend(shown: Chart, tables: Tables) -> list[Block]:
    """What the results mean, and the die modifiers with those of one size together."""
    rows = [(code, result.name[:1].upper() + result.name[1:]) for code, result in shown.results.items()]
    sizes: dict[str, list[str]] = {}
    for modifier in sorted(shown.modifiers.values(), key=lambda modifier: (modifier.each, modifier.add)):
        size = f"{modifier.add:+}".replace("-", "−") + " each" * modifier.each
        sizes.setdefault(size, []).append(modifier.name[:1].upper() + modifier.name[1:])
    blocks = []
    for lines in (rows, [(size, " · ".join(names)) for size, names in sizes.items()]):
        body = [
            [Cell(key, "semibold", fill=tables.colours.headings), Cell(text, anchor="start")]
            for key, text in lines
        ]
        blocks += [Block(tables.size * 0.4), *tables.table((), body, stretch=1)] if body else []
    return blocks


def rule(number: str) -> str:
    return f"[{number}]" if number else ""


def combat_effects(kind: Terrain) -> list[str]:
    effects = []
    if kind.shift:
        effects.append(f"shift {abs(kind.shift)} {'left' if kind.shift < 0 else 'right'}")
    if kind.modifier:
        effects.append(f"die {kind.modifier:+}".replace("-", "−"))
    if kind.multiplier != 1:
        effects.append(f"{'attack' if kind.kind == 'hexside' else 'defence'} ×{spell(kind.multiplier)}")
    return effects


def tint(result: Result, colours: Charts) -> str:
    attacker, defender = _harm(result.attacker), _harm(result.defender)
    if attacker and defender:
        return colours.both
    shades = (colours.attacker if attacker else colours.defender)[: attacker or defender]
    return shades[-1] if shades else ""


def _harm(effects: str) -> int:
    """The worst that must happen: of alternatives, the owner picks the mildest."""

    def weigh(effect: str) -> int:
        effect = effect.strip()
        return _HARM.get(effect) or min(2, _HARM.get(effect.partition(" ")[0], 0))

    return min(max(map(weigh, choice.split(","))) for choice in re.split(r"\bor\b", effects))


def _cells(game: Game, shown: Chart, colours: Charts) -> tuple[list[Cell], list[list[Cell]]]:
    combat = game.rules.combat
    results = combat.results if combat and shown.id in combat.charts else {}
    rows = [(label, *cells) for label, cells in zip(shown.rows, shown.cells, strict=True)]
    titles = (shown.corner, *shown.columns)
    wordy = [any(len(row[index]) > SENTENCE for row in rows) for index in range(len(titles))]
    wordy[0] = any(len(label) > SENTENCE / 2 for label in shown.rows)

    def cell(text: str, index: int) -> Cell:
        plain = Cell("–" if text == "-" else text, anchor="start" if wordy[index] else "middle")
        if index == 0:
            return plain._replace(weight="semibold", fill=colours.headings)
        return (
            plain._replace(weight="medium", fill=tint(results[text], colours)) if text in results else plain
        )

    headings = [
        Cell(title, anchor="start" if wordy[index] else "middle") for index, title in enumerate(titles)
    ]
    return headings, [[cell(text, index) for index, text in enumerate(row)] for row in rows]
