"""Finds the cheapest reading of a timeline.

The cheapest is always taken further first, so plain play never looks at another. When it meets trouble, the others
have their turn. Those that agree are merged, and the rest are bounded, so time stays linear in the log.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from typing import NamedTuple

from adjudicator.referee.reading import Branches, Later, Reading

WINDOW = 250
"""A reading is dropped once a better one is this many events ahead of it."""
HEAD_START = 9.0
"""In a game with a `hindsight`, how much trouble it takes to go back that far. Less trouble goes back less far."""
LEAST_SHARE = 0.16
"""In such a game the margins also shrink with the distance back, to this share of them."""
MOST_READINGS = 48
"""Of the same events."""
MOST_WORK = 1500
"""Steps of the search for one event, beyond which only the cheapest reading goes on."""
MARGIN = 20.0
"""A reading is dropped once it costs this much more than the best of the same events."""
FOR_A_FAULT = 25.0
"""And this much more if it has owned to a further fault, which may spare it several that the best will meet."""
CROWD_LASTS = 60
"""For how many events a reading that there was no room for casts doubt on a fault."""
PLAUSIBLE = 8.0
"""A reading that is dropped for lack of room is a loss only if it costs no more than this over the best."""


class Outcome(NamedTuple):
    reading: Reading
    crowded: list[int]
    """The events at which a plausible reading was dropped for lack of room."""


class _Rivals:
    """The readings that have come to one event."""

    def __init__(self) -> None:
        self.settled: list[Reading] = []
        self.unsettled: list[Reading] = []
        self.work = 0

    def is_beyond(self, cost: float, last_fault: int, margin: float, share: float = 1) -> bool:
        if not self.settled:
            return False
        best = self.settled[0]
        return cost > best.cost + share * (margin + FOR_A_FAULT * (last_fault > best.trail.last_fault))


def cheapest(
    starts: Iterable[Reading], branches: Callable[[Reading], Branches], end: int, hindsight: int | None = None
) -> Outcome:
    """`branches` takes a reading one step on. A reading is whole once it is past `end`."""
    order, window, head_start = count(), hindsight or WINDOW, HEAD_START / hindsight if hindsight else 0
    waiting: list[tuple[float, int, int, int, Reading | Later]] = []
    met: defaultdict[int, _Rivals] = defaultdict(_Rivals)
    crowded: set[int] = set()
    ahead = 0

    def push(found: Branches, index: int, last_fault: int) -> None:
        for each in found:
            at, own = (each.at, each.trail.last_fault) if isinstance(each, Reading) else (index, last_fault)
            heapq.heappush(waiting, (round(each.cost - head_start * at, 3), -at, next(order), own, each))

    push(starts, 0, -1)
    while True:
        _, minus_index, _, last_fault, each = heapq.heappop(waiting)
        index = -minus_index
        share = max(LEAST_SHARE, (1 - (ahead - index) / window) ** 3) if hindsight and index < ahead else 1
        if index < ahead - window or met[index + 1].is_beyond(each.cost, last_fault, MARGIN, share):
            continue
        rivals = met[index]
        rivals.work += 1
        is_full = rivals.work > MOST_WORK and index < ahead
        if isinstance(each, Reading) and not each.begun:
            if index > end:
                return Outcome(each, sorted(crowded))
            others = rivals.settled if each.is_settled else rivals.unsettled
            if any(other.cost <= each.cost and other.is_like(each) for other in others):
                continue
            is_full |= len(others) >= MOST_READINGS
            if not is_full:
                others.append(each)
            if each.is_settled and index > ahead:
                ahead = index
                if index % window == 0:
                    each.trail.forget()
                    waiting[:] = [item for item in waiting if -item[1] >= index - window]
                    heapq.heapify(waiting)
                    for old in [old for old in met if old < index - window]:
                        del met[old]
        if not is_full:
            push(each.readings() if isinstance(each, Later) else branches(each), index, last_fault)
        elif (isinstance(each, Later) or each.is_settled) and not rivals.is_beyond(each.cost, -1, PLAUSIBLE):
            # One that has just met a fault itself could have cleared nobody.
            crowded.update([index] if last_fault < max(index - CROWD_LASTS, 0) else [])
