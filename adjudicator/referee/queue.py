"""Which reading goes on next.

The cheapest goes first, so plain play never looks at another. A slip gives the readings of the last few events their
turn. Older ones sleep until there is real trouble, which costs more than they were behind by.
"""

import heapq
from itertools import count
from math import inf
from typing import NamedTuple

from adjudicator.referee.reading import Later, Reading

NEAR = 8
"""A reading falls asleep once a better one is this many events ahead of it."""
WINDOW = 250
"""It is dropped once a better one is this many events ahead."""
ROUTINE = 7.5
"""Slips that cost no more than this, such as a forgotten button, wake nobody."""


class Waiting(NamedTuple):
    rank: float
    minus_index: int
    order: int
    last_fault: int
    what: Reading | Later


class Queue:
    """Those that are awake go by their cost, and those asleep by how far behind the first at their event they are."""

    def __init__(self, end: int) -> None:
        self.firsts: list[float] = [0.0]
        """What the first settled reading to reach each event had cost, or to pass it."""
        self.ahead = 0
        self._awake: list[Waiting] = []
        self._asleep: list[Waiting] = []
        self._worth_waking = 0.0
        self._order, self._end = count(), end

    def push(self, what: Reading | Later, index: int, last_fault: int) -> None:
        sleeps = index < self.ahead - NEAR
        rank = round(what.cost - (self.firsts[index] if sleeps else 0), 3)
        waiting = Waiting(rank, -index, next(self._order), last_fault, what)
        heapq.heappush(self._asleep if sleeps else self._awake, waiting)

    def reach(self, first: Reading) -> None:
        index = first.at
        self.firsts += [self.firsts[-1]] * (index - self.ahead - 1) + [first.cost]
        self.ahead = index
        if tired := [each for each in self._awake if -each.minus_index < index - NEAR]:
            self._awake = [each for each in self._awake if -each.minus_index >= index - NEAR]
            heapq.heapify(self._awake)
            for each in tired:
                self.push(each.what, -each.minus_index, each.last_fault)
        if index % WINDOW == 0:
            self._asleep = [each for each in self._asleep if -each.minus_index >= index - WINDOW]
            heapq.heapify(self._asleep)

    def wake(self, behind: float) -> None:
        """Those that are less far behind than this get their turn now."""
        self._worth_waking = max(self._worth_waking, behind)

    def trouble(self) -> float:
        """What the last few events cost, if that is more than the slips of ordinary play, or they are the last."""
        if not self._awake:
            return inf
        best = self._awake[0]
        now, lately = best.rank - self.firsts[-1], best.rank - self.firsts[max(self.ahead - NEAR, 0)]
        return lately if now > ROUTINE or lately > 2 * ROUTINE or -best.minus_index > self._end else 0

    def behind(self, cost: float, index: int) -> float:
        return cost - self.firsts[min(index, self.ahead)]

    def pop(self, furthest_behind: float) -> Waiting:
        """None is woken from further behind than that, unless nobody else is left."""
        wakes = min(max(self.trouble(), self._worth_waking), furthest_behind) if self._awake else inf
        if self._asleep and self._asleep[0].rank < wakes:
            return heapq.heappop(self._asleep)
        self._worth_waking = 0
        return heapq.heappop(self._awake)
