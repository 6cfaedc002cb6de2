"""The largest game that loads. Anything larger is refused before it is read in full."""

HEXES = 50_000
"""Over all boards."""
COUNTERS = 10_000
"""Copies, over all rows of the counters table."""
CARDS = 1_000
"""Copies, over all decks."""
SPACES = 1_000
"""On one track."""
ROWS = 200_000
"""In one table."""
COLUMNS = 1_000
"""Filled cells in one row."""
CHART_CELLS = 10_000
