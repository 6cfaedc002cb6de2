"""Which counter goes where on which sheet."""

import math
from collections.abc import Sequence
from itertools import chain, cycle
from typing import NamedTuple

from builder.art.counters.faces import CounterArt
from builder.paper.dies import Die
from builder.paper.pages import Area
from wargame.counters import Counter
from wargame.errors import InputError

CLEAR = 0.4
"""Between the bleed and a cut mark."""
MARK_LENGTH = 1.6
STRIP_GAPS = (0.8, 4.0)
"""The least and the most paper between two strips' marks."""
ROWS = 2


class Block(NamedTuple):
    """Counters that share their cuts, with bleed all round."""

    x: float
    y: float
    columns: int
    counters: tuple[Counter | None, ...]
    """Row by row. None is a spare blank."""

    @property
    def rows(self) -> int:
        return len(self.counters) // self.columns


Strip = list[Block]
"""Blocks side by side, which share their long cuts."""
Sheet = list[Strip]


def in_order(art: CounterArt, counters: Sequence[Counter]) -> list[list[Counter]]:
    """Every copy, in runs of one colour: units and support by nation, then markers and chits."""
    nations = {name: index for index, name in enumerate(art.game.nations)}
    runs: dict[tuple[str, str], list[Counter]] = {}
    for counter in sorted(counters, key=lambda each: nations.get(each.front.nation, len(nations))):
        if counter.kind != "choice":
            colours = art.paint(counter).background, art.paint(counter, back=True).background
            runs.setdefault(colours, []).extend([counter] * counter.count)
    ranks = {"unit": 0, "support": 1, "marker": 2, "chit": 3}
    return [sorted(run, key=lambda each: ranks[each.kind]) for run in runs.values() if run]


def for_cutting(runs: list[list[Counter]], room: Area, size: float, bleed: float) -> list[Sheet]:
    """Strips two counters deep. Where the colour changes the strip opens, so both colours can bleed."""
    edge = bleed + CLEAR + MARK_LENGTH
    width = room.width - 2 * edge
    rows = min(ROWS, int((room.height - 2 * edge) / size))
    if width < size or rows < 1:
        raise InputError(f"the page is too small for a counter of {size:g} mm with its bleed and cut marks")
    depth = rows * size + 2 * edge
    least, most = STRIP_GAPS
    to_a_sheet = int((room.height + least) / (depth + least))
    gap = min(most, (room.height - to_a_sheet * depth) / max(1, to_a_sheet - 1))
    strips: list[Strip] = []
    used = math.inf
    for run in runs:
        while run:
            if used + size > width + 1e-6:
                strips.append([])
                used = 0
            columns = min(math.ceil(len(run) / rows), int((width - used + 1e-6) / size))
            taken, run = run[: columns * rows], run[columns * rows :]
            y = round(room.y + edge + (len(strips) - 1) % to_a_sheet * (depth + gap), 2)
            strips[-1].append(Block(room.x + edge + used, y, columns, _padded(taken, columns * rows)))
            used += columns * size + 2 * bleed
    # Full strips are centred, and shorter ones start where they do.
    slack = (
        min((room.right - edge - strip[-1].x - strip[-1].columns * size for strip in strips), default=0) / 2
    )
    strips = [[block._replace(x=round(block.x + slack, 2)) for block in strip] for strip in strips]
    return [strips[first : first + to_a_sheet] for first in range(0, len(strips), to_a_sheet)]


def for_die(art: CounterArt, counters: Sequence[Counter], die: Die, slug: float) -> list[Sheet]:
    """A die drifts, so no colour ends at a cut: a spare column parts two colours, and spares fill a block."""
    alike: dict[tuple[str, ...], list[Counter]] = {}
    for counter in chain.from_iterable(in_order(art, counters)):
        front, back = art.paint(counter), art.paint(counter, back=True)
        alike.setdefault((front.background, front.stripe, back.background, back.stripe), []).append(counter)
    spare, columns = _padded([], die.rows), []
    for run in alike.values():
        columns += [
            _padded(run[first : first + die.rows], die.rows) for first in range(0, len(run), die.rows)
        ]
        columns += [spare] * bool(len(columns) % die.columns)
    columns += [spare] * (-len(columns) % die.columns)
    corners = die.corners(art.game.printing.counter_size)
    strips = []
    for first, (x, y) in zip(range(0, len(columns), die.columns), cycle(corners)):
        by_row = chain.from_iterable(zip(*columns[first : first + die.columns], strict=True))
        strips.append([Block(x + slug, y + slug, die.columns, tuple(by_row))])
    return [strips[first : first + len(corners)] for first in range(0, len(strips), len(corners))]


def _padded(counters: Sequence[Counter], count: int) -> tuple[Counter | None, ...]:
    return (*counters, *[None] * (count - len(counters)))
