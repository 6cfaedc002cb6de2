"""Player aids, from the data that the referee uses."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from builder.art import rule_aids
from builder.art.charts import combat_effects, rule
from builder.art.colour import lighter
from builder.art.combat_aids import combat_results, combat_rules
from builder.art.drawing import Drawing
from builder.art.map import swatch
from builder.art.memo import for_the_last_game
from builder.art.tables import Block, Cell, Tables
from wargame.game import Game
from wargame.rule_words import phase_limits, round_words
from wargame.terrain import PROHIBITED, Terrain
from wargame.values import spell


def terrain_chart(game: Game, tables: Tables) -> list[Block]:
    kinds = list(game.world.terrain.values())
    if not kinds:
        return []
    points = game.rules.movement.points
    classes = sorted(dict.fromkeys(name for kind in kinds for name in kind.costs), key=lambda name: not name)
    columns: dict[str, list[str]] = {}
    for name in classes:
        title = f"{name.capitalize()} {points}" if name else f"{'Other ' * (len(classes) > 1)}{points}"
        columns[title] = [_cost(kind, name) for kind in kinds]
    columns["Combat"] = [", ".join(combat_effects(kind)) for kind in kinds]
    for name in dict.fromkeys(name for kind in kinds for name in kind.values):
        columns[name.capitalize()] = [spell(kind.values.get(name, "")) for kind in kinds]
    columns = {title: cells for title, cells in columns.items() if any(cells)}
    notes = [kind.note for kind in kinds]
    swatches = _swatches(game)
    headings = [Cell(), Cell("Terrain", anchor="start"), *map(Cell, columns)]
    body = [
        [
            Cell(picture=swatches[kind.id]),
            Cell(kind.name + " †" * kind.reconstructed, "semibold", "start"),
            *(Cell(cells[index] or "–") for cells in columns.values()),
            *[Cell(kind.note, anchor="start")] * any(notes),
        ]
        for index, kind in enumerate(kinds)
    ]
    legend = "P: prohibited. " * any(PROHIBITED in kind.costs.values() for kind in kinds)
    legend += "A dash: no effect of its own. " + "† Reconstructed." * any(
        kind.reconstructed for kind in kinds
    )
    headings += [Cell("Notes", anchor="start")] * any(notes)
    table = tables.table(headings, body, stretch=len(headings) - 1 if any(notes) else None)
    return [tables.heading("Terrain effects"), *table, tables.note(legend)]


@for_the_last_game
def _swatches(game: Game) -> dict[str, Drawing]:
    return {name: swatch(game, name) for name in game.world.terrain}


def _cost(kind: Terrain, movement_class: str) -> str:
    cost = kind.cost(movement_class)
    if cost is None or cost == PROHIBITED:
        return "P" if cost else ""
    return "+" * (kind.kind == "hexside") + spell(cost)


def sequence_of_play(game: Game, tables: Tables) -> list[Block]:
    phases = list(game.sequence.as_written.values())
    rows = []
    for count, phase in enumerate(phases, 1):
        side = game.sides.get(phase.side)
        shade = tables.shade(side) if side else tables.colours.headings
        name = Cell(phase.name, "semibold", "start", lighter(shade, 0.86))
        text = Cell(f"{phase_limits(game, phase)}{phase.text} {rule(phase.rule)}", anchor="start")
        rows.append([Cell(str(count), "bold", fill=shade), name, text])
    lines = iter(tables.table((), rows, stretch=2))
    blocks = [tables.heading("Sequence of play", f"{game.sequence.turns} turns" * (game.sequence.turns > 1))]
    for (segment, repeated), group in groupby(phases, lambda p: (p.segment, p.impulse and p.impulse.round)):
        if repeated:
            each = game.sequence.rounds[repeated]
            aside = f"up to {each.times} times"
            blocks.append(tables.heading(segment or each.name, aside, tables.colours.headings, 0.9))
            blocks.append(replace(tables.note(f"{round_words(game, each)} {rule(each.rule)}"), keep=True))
        elif segment:
            blocks.append(tables.heading(segment, fill=tables.colours.headings, scale=0.9))
        elif len(blocks) > 1:
            blocks.append(Block(tables.size * 0.4))
        blocks += [next(lines) for _ in group]
    return blocks if phases else []


def declarations(game: Game, tables: Tables) -> list[Block]:
    alike: dict[str, dict[str, None]] = {}
    for action in game.actions.values():
        if action.text:
            alike.setdefault(f"{action.text} {rule(action.rule)}", {})[action.name] = None
    body = [
        [Cell(" / ".join(names), "semibold", "start"), Cell(text, anchor="start")]
        for text, names in alike.items()
    ]
    return [tables.heading("Rolls and declarations"), *tables.table((), body, stretch=1)] if body else []


AIDS: dict[str, Callable[[Game, Tables], list[Block]]] = {
    "Sequence of play": sequence_of_play,
    "Terrain effects": terrain_chart,
    "Basic rules": rule_aids.basic_rules,
    "Movement": rule_aids.ways_to_move,
    "Command and supply": rule_aids.command_and_supply,
    "Weather and events": rule_aids.weather_and_events,
    "Special rules": rule_aids.special_rules,
    "Combat rules": combat_rules,
    "Victory": rule_aids.victory,
    "Rolls and declarations": declarations,
    "What the results mean": combat_results,
}
"""Each gives no blocks if the game has nothing to put in it."""
