"""The charts: a table each, headings along the top and labels down the side."""

from wargame.charts import Chart
from wargame.folder.manifest import ChartSettings
from wargame.folder.stack import Stack
from wargame.values import Source


def read_chart(stack: Stack, settings: ChartSettings) -> Chart | None:
    for layer in reversed(stack.layers):
        if found := layer.chart(settings.id):
            head, *rows = [row for row in found[1] if any(row)]
            return Chart(
                id=settings.id,
                name=settings.name,
                corner=head[0],
                columns=tuple(head[1:]),
                rows=tuple(row[0] for row in rows),
                cells=tuple(tuple(row[1:]) for row in rows),
                rule=settings.rule,
                note=settings.note,
                reconstructed=settings.reconstructed,
                source=Source(found[0], 1),
            )
    stack.complain(("charts", settings.id), f"There is no table charts/{settings.id}.csv.")
    return None
