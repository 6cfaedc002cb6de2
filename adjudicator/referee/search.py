"""Finds the cheapest reading of a timeline.

The cheapest is always taken further first, so plain play never looks at another. A slip gives the readings of the
last few events their turn. Older ones sleep until one piece of trouble outweighs them. Readings that agree are
merged, and the rest are bounded, so time stays linear in the log.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from math import inf
from typing import NamedTuple

from adjudicator.referee.aside import SetAside
from adjudicator.referee.reading import Branches, Later, Reading, Trouble

NEAR = 8
"""A reading falls asleep once a better one is this many events ahead of it. It wakes if the best meets trouble that
costs more than it was behind by."""
WINDOW = 250
"""It is dropped once a better one is this many events ahead."""
MOST_READINGS = 48
"""Of the same events."""
MOST_WORK = 1500
"""Steps of the search for one event, beyond which only the cheapest reading goes on."""
CHAOS = ((16, 4), (48, 7))
"""Where so many events hold so many faults, no reading makes sense, and few are kept."""
SHARE_IN_CHAOS = 1 / 16
"""Of the readings and the work. The window shrinks by its square."""
MARGIN = 20.0
"""A reading is dropped once it costs this much more than the best of the same events."""
FOR_A_FAULT = 25.0
"""And this much more if it has owned to a further fault, which may spare it several that the best will meet."""
AS_GOOD = 1.0
"""Trouble that a reading meets is looked into at once if it was no further behind than this."""
CROWD_LASTS = 60
"""For how many events a reading that there was no room for casts doubt on a fault."""
PLAUSIBLE = 8.0
"""A reading that is dropped for lack of room is a loss only if it costs no more than this over the best."""


class Outcome(NamedTuple):
    reading: Reading
    crowded: list[int]
    """The events at which a plausible reading was dropped for lack of room."""


class _Waiting(NamedTuple):
    rank: float
    minus_index: int
    order: int
    last_fault: int
    what: Reading | Later


class _Rivals:
    """The readings that have come to one event."""

    def __init__(self) -> None:
        self.settled: list[Reading] = []
        self.unsettled: defaultdict[int, list[Reading]] = defaultdict(list)
        """By their latest fault, so that those which only put one off cannot crowd out those which own to it."""
        self.work = 0
        self.best: Reading | None = None

    def is_beyond(self, cost: float, last_fault: int, margin: float) -> bool:
        best = self.best
        return best is not None and cost > best.cost + margin + FOR_A_FAULT * (
            last_fault > best.trail.last_fault
        )

    def like(self, reading: Reading) -> list[Reading]:
        return self.settled if reading.is_settled else self.unsettled[reading.trail.last_fault]

    def join(self, reading: Reading) -> None:
        self.like(reading).append(reading)
        if reading.is_settled and (self.best is None or reading.cost < self.best.cost):
            self.best = reading


class _Queue:
    """Those that are awake go by their cost, and those asleep by how far behind the first at their event they are."""

    def __init__(self) -> None:
        self.awake: list[_Waiting] = []
        self.asleep: list[_Waiting] = []
        self.firsts: list[float] = [0.0]
        """What the first settled reading to reach each event had cost, or to pass it."""
        self.room = 1.0
        self._faults: list[int] = []
        self._order = count()

    @property
    def ahead(self) -> int:
        return len(self.firsts) - 1

    def push(self, what: Reading | Later, index: int, last_fault: int) -> None:
        sleeps = index < self.ahead - NEAR
        rank = round(what.cost - (self.firsts[index] if sleeps else 0), 3)
        heapq.heappush(
            self.asleep if sleeps else self.awake, _Waiting(rank, -index, next(self._order), last_fault, what)
        )

    def reach(self, first: Reading) -> None:
        index = first.at
        self.firsts += [self.firsts[-1]] * (index - self.ahead - 1) + [first.cost]
        self._faults.append(first.trail.last_fault)
        is_chaos = any(len({*self._faults[-events:]}) > faults for events, faults in CHAOS)
        self.room = SHARE_IN_CHAOS if is_chaos else 1
        awake, self.awake = self.awake, []
        for each in awake:
            self.push(each.what, -each.minus_index, each.last_fault)
        if index % WINDOW == 0:
            self.asleep = [each for each in self.asleep if -each.minus_index >= index - WINDOW]
            heapq.heapify(self.asleep)

    def pop(self) -> _Waiting:
        trouble = self.awake[0].rank - self.firsts[max(self.ahead - NEAR, 0)] if self.awake else inf
        wakes = self.asleep and self.asleep[0].rank < max(trouble, 0)
        return heapq.heappop(self.asleep if wakes else self.awake)


def cheapest(
    starts: Iterable[Reading], branches: Callable[[Reading], Branches], end: int, hindsight: int | None = None
) -> Outcome:
    """`branches` takes a reading one step on. A reading is whole once it is past `end`."""
    queue, window = _Queue(), hindsight or WINDOW
    met: defaultdict[int, _Rivals] = defaultdict(_Rivals)
    crowded: set[int] = set()
    aside = SetAside()

    def push(found: Branches, index: int, last_fault: int) -> None:
        for each in found:
            if isinstance(each, Later):
                queue.push(each, index, last_fault)
                continue
            queue.push(each, each.at, each.trail.last_fault)
            if index >= queue.ahead and each.cost > queue.firsts[-1]:
                troubles = list(each.troubles(min(index, end - 1)))
                if each.cost - sum(trouble.price for trouble in troubles) <= queue.firsts[-1] + AS_GOOD:
                    look_into(troubles)

    def look_into(troubles: Iterable[Trouble]) -> None:
        for old in aside.given_back(troubles):
            queue.push(old, old.at, old.trail.last_fault)

    push(starts, 0, -1)
    while True:
        _, minus_index, _, last_fault, each = queue.pop()
        index = -minus_index
        back = max(queue.ahead - index, 0)
        if back > window * queue.room**2 or met[index + 1].is_beyond(each.cost, last_fault, MARGIN):
            continue
        rivals = met[index]
        rivals.work += 1
        is_full = rivals.work > MOST_WORK * queue.room and index < queue.ahead
        if isinstance(each, Reading) and not each.begun:
            if index > end:
                return Outcome(each, sorted(crowded))
            others = rivals.like(each)
            if aside.takes(each, others):
                continue
            is_full |= len(others) >= MOST_READINGS * queue.room
            if not is_full:
                rivals.join(each)
                if each is rivals.best or each.trail.last_fault >= index - 1:
                    look_into(each.troubles(min(index, end) - 1))
            if each.is_settled and index > queue.ahead:
                queue.reach(each)
                if index % WINDOW == 0:
                    each.trail.forget()
                    aside.forget(index - WINDOW)
                    for old in [old for old in met if old < index - WINDOW]:
                        del met[old]
        if not is_full:
            push(each.readings() if isinstance(each, Later) else branches(each), index, last_fault)
        elif (isinstance(each, Later) or each.is_settled) and not rivals.is_beyond(each.cost, -1, PLAUSIBLE):
            # One that has just met a fault itself could have cleared nobody.
            crowded.update([index] if last_fault < max(index - CROWD_LASTS, 0) else [])
