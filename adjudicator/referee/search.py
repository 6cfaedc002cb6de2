"""Finds the cheapest reading of a timeline.

The cheapest is always taken further first, so plain play never looks at another. When it meets trouble, the others
have their turn. Those that agree are merged, and the rest are bounded, so time stays linear in the log.
"""

import heapq
from collections.abc import Callable, Iterable
from itertools import count
from typing import NamedTuple

from adjudicator.referee.reading import Branches, Later, Reading

WINDOW = 250
"""A reading is dropped once a better one is this many events ahead of it."""
MOST_READINGS = 48
"""Of the same events."""
MOST_WORK = 1500
"""Steps of the search for one event, beyond which only the cheapest reading goes on."""
PLAUSIBLE = 8.0
"""A reading that is dropped for lack of room is a loss only if it costs no more than this over the best."""


class Outcome(NamedTuple):
    reading: Reading
    crowded: list[int]
    """The events at which a plausible reading was dropped for lack of room."""


def cheapest(starts: Iterable[Reading], branches: Callable[[Reading], Branches], end: int) -> Outcome:
    """`branches` takes a reading one step on. A reading is whole once its index is past `end`."""
    order = count()
    waiting: list[tuple[float, int, int, Reading | Later]] = []
    met: dict[tuple[int, bool], list[Reading]] = {}
    work: dict[int, int] = {}
    crowded: set[int] = set()
    ahead = 0

    def push(found: Branches, index: int) -> None:
        for each in found:
            at = each.at if isinstance(each, Reading) else index
            heapq.heappush(waiting, (round(each.cost, 3), -at, next(order), each))

    push(starts, 0)
    while True:
        _, minus_index, _, each = heapq.heappop(waiting)
        index = -minus_index
        if index < ahead - WINDOW:
            continue
        work[index] = work.get(index, 0) + 1
        if work[index] > MOST_WORK and index < ahead:
            crowded.add(index)
            continue
        if isinstance(each, Later):
            push(each.readings(), index)
            continue
        if index > end:
            return Outcome(each, sorted(crowded))
        if not each.begun:
            rivals = met.setdefault((index, each.is_settled), [])
            if any(rival.cost <= each.cost and rival.is_like(each) for rival in rivals):
                continue
            if len(rivals) >= MOST_READINGS:
                if each.is_settled and each.cost <= rivals[0].cost + PLAUSIBLE:
                    crowded.add(index)
                continue
            rivals.append(each)
            if each.is_settled and index > ahead:
                for old in range(ahead - WINDOW, index - WINDOW):
                    met.pop((old, True), None), met.pop((old, False), None), work.pop(old, None)
                if index // WINDOW > ahead // WINDOW:
                    each.trail.forget()
                    waiting[:] = [item for item in waiting if -item[1] >= index - WINDOW]
                    heapq.heapify(waiting)
                ahead = index
        push(branches(each), index)
