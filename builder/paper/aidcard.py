"""The player aid card."""

from functools import partial

from builder.art.aids import AIDS
from builder.art.charts import chart_blocks, natural_width
from builder.art.drawing import Drawing
from builder.art.svg import Markup, joined
from builder.art.tables import Block, Tables, stacked
from builder.paper.flow import SPACE, Card, fitted
from builder.paper.pages import Paper
from wargame.charts import Chart
from wargame.game import Game


def player_aids(game: Game, paper: Paper, tables: Tables) -> list[Drawing]:
    return fitted(game, partial(_laid_out, game), paper, tables, "Player aids")


def _laid_out(game: Game, full: Tables) -> Card:
    """The sequence and terrain, the combat tables with their results, then the other charts."""
    half = full._replace(width=(full.width - SPACE) / 2)
    combat = game.rules.combat
    fought = {game.charts[name].columns for name in combat.charts} if combat else set()
    *tables, results = (make(game, full) for make in AIDS.values())
    # Charts with the same columns are read together, unless each has its own results.
    alike: dict[tuple[str, ...], list[Chart]] = {}
    for chart in sorted(game.charts.values(), key=lambda chart: chart.columns not in fought):
        kind = (chart.id, *chart.columns) if chart.results else chart.columns
        alike.setdefault(() if chart.columns in fought else kind, []).append(chart)
    narrow = []
    for columns, charts in alike.items():
        small = len(charts[0].rows) < 25 and natural_width(game, charts[0], full) <= half.width * 1.1
        if columns and len(charts) == 1 and small:
            narrow.append(chart_blocks(game, charts[0], half))
        else:
            blocks = [block for chart in charts for block in (*chart_blocks(game, chart, full), Block(SPACE))]
            tables.append(blocks[:-1] if columns else blocks + results)
    narrow.sort(key=len, reverse=True)
    tables += [[_abreast(narrow[first : first + 2], half.width)] for first in range(0, len(narrow), 2)]
    return tables


def _abreast(tables: list[list[Block]], width: float) -> Block:
    def draw() -> Markup:
        return joined(
            stacked(table, width).placed(at * (width + SPACE), 0) for at, table in enumerate(tables)
        )

    return Block(max(sum(block.height for block in table) for table in tables), draw)
