"""The player aid card."""

from builder.art.aids import AIDS
from builder.art.charts import chart_blocks, natural_width
from builder.art.drawing import Drawing
from builder.art.tables import Block, Tables, stacked
from builder.paper.flow import SPACE, flowed
from builder.paper.pages import Paper
from wargame.game import Game

SMALLEST = 0.88
"""How far the lettering may shrink to save a page."""


def player_aids(game: Game, paper: Paper, tables: Tables) -> list[Drawing]:
    sizes = (tables, tables._replace(size=tables.size * SMALLEST))
    return min((_laid_out(game, paper, each) for each in sizes), key=len)


def _laid_out(game: Game, paper: Paper, full: Tables) -> list[Drawing]:
    """The sequence and terrain, the combat tables with their results, then the other charts."""
    half = full._replace(width=(full.width - SPACE) / 2)
    combat = game.rules.combat
    fought = (combat.table, *combat.other_tables) if combat else ()
    *first, results = (make(game, full) for make in AIDS.values())
    fighting = [
        block for name in fought for block in (*chart_blocks(game, game.charts[name], full), Block(SPACE))
    ]
    tables = [*first, fighting + results]
    narrow = []
    for chart in game.charts.values():
        if chart.id not in fought:
            if natural_width(game, chart, full) <= half.width * 1.1 and len(chart.rows) < 25:
                narrow.append(chart_blocks(game, chart, half))
            else:
                tables.append(chart_blocks(game, chart, full))
    narrow.sort(key=len, reverse=True)
    tables += [[_abreast(narrow[first : first + 2], half.width)] for first in range(0, len(narrow), 2)]
    return flowed(game, tables, paper, "Player aids")


def _abreast(tables: list[list[Block]], width: float) -> Block:
    drawings = [stacked(table, width) for table in tables]
    markup = "".join(drawing.placed(index * (width + SPACE), 0) for index, drawing in enumerate(drawings))
    return Block(max(drawing.height for drawing in drawings), markup)
