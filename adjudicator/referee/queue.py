"""Which reading goes on next.

The cheapest goes first, so plain play never looks at another. A slip gives the readings of the last few events their
turn. Older ones sleep until there is real trouble, which costs more than they were behind by.
"""

import heapq
from dataclasses import dataclass
from itertools import count, islice
from math import inf
from typing import NamedTuple

from adjudicator.referee.reading import Later, Reading

NEAR = 8
"""A reading falls asleep once a better one is this many events ahead of it."""
WINDOW = 250
"""It is dropped once a better one is this many events ahead."""
ROUTINE = 7.5
"""Slips that cost no more than this, such as a forgotten button, wake nobody."""


AGE = 0.15
"""For each event that it has slept through, it waits as if it cost this much more: misreadings soon show."""
DETOUR = 6.0
"""A reading that is behind, and falls further behind at some other point, waits as if it cost this much more.

One misreading is far likelier than two, and there are far more ways to make two.
"""
ONE_DETOUR = 3
"""Slips within so many events are one."""
SAME = 0.001


@dataclass(slots=True, eq=False)
class Arrival:
    """A reading as it came to an event."""

    reading: Reading
    before: "Arrival | None"


class Past(NamedTuple):
    """What a reading hands down to its branches."""

    last_fault: int = -1
    behind: float = 0
    """How far behind the first it was, as the event began."""
    last_detour: int = -1
    handicap: float = 0
    arrival: Arrival | None = None


class Waiting(NamedTuple):
    rank: float
    minus_index: int
    order: int
    past: Past
    what: Reading | Later


class Queue:
    """Those that are awake go by their cost, and those asleep by how far behind the first at their event they are."""

    def __init__(self, start: Reading, end: int) -> None:
        self.firsts = [start.cost] * (start.at + 1)
        """What the reading that is first now had cost at each event."""
        self.ahead = start.at
        self._awake: list[Waiting] = []
        self._asleep: list[Waiting] = []
        self._owning_up: list[Waiting] = []
        """Sleepers with a fault that the first has got round. If that has only put it off, they are the ones."""
        self._faults = {-1, start.trail.last_fault}
        """Where the first has had its latest faults."""
        self._worth_waking = 0.0
        self._order, self._end = count(), end

    def push(self, what: Reading | Later, index: int, past: Past) -> None:
        sleeps = index < self.ahead - NEAR
        rank = round((self.behind(what, index) - AGE * index if sleeps else what.cost) + past.handicap, 3)
        heap = self._awake if not sleeps else self._owning_up if self.owns_up(past) else self._asleep
        heapq.heappush(heap, Waiting(rank, -index, next(self._order), past, what))

    def owns_up(self, past: Past) -> bool:
        return past.last_fault not in self._faults

    def arrived(self, reading: Reading, past: Past) -> Past:
        behind, arrival = self.behind(reading, reading.at), Arrival(reading, past.arrival)
        if behind < SAME or (reading.is_settled and reading.at > self.ahead):
            return Past(past.last_fault, arrival=arrival, handicap=self._relief(reading, past))
        last_detour = reading.at - 1 if past.behind < SAME else past.last_detour
        handicap = past.handicap if past.handicap > 0 else self._relief(reading, past)
        return Past(past.last_fault, behind, last_detour, handicap, arrival)

    def _relief(self, reading: Reading, past: Past) -> float:
        """One that was excused its age stays so, and no more."""
        return -self.slept(reading.at) if past.handicap < 0 else 0

    def branched(self, cost: float, index: int, past: Past) -> Past:
        if past.behind < SAME or index >= self.ahead or cost - self.firsts[index + 1] < past.behind + SAME:
            return past
        is_new = index - past.last_detour > ONE_DETOUR
        return past._replace(last_detour=index, handicap=past.handicap + DETOUR) if is_new else past

    def reach(self, first: Reading, arrival: Arrival | None) -> None:
        """A settled reading has come further than any before it. All others are now measured against it."""
        index, way = first.at, set[Arrival | None]()
        self.firsts += [inf] * (index - self.ahead)
        self.ahead = index
        if first.trail.last_fault != max(self._faults):
            self._faults = {-1, *(entry.last_fault for entry in islice(first.trail.back(), 2 * WINDOW))}
        while arrival and self.firsts[arrival.reading.at] != arrival.reading.cost:
            way.add(arrival)
            index = arrival.reading.at
            self.firsts[index], arrival = arrival.reading.cost, arrival.before
        heaps = [self._awake, *((self._asleep, self._owning_up) if index < self.ahead - NEAR else ())]
        if len(way) > 1 or any(-each.minus_index < self.ahead - NEAR for each in self._awake):
            waiting = [each for heap in heaps for each in heap]
            for heap in heaps:
                heap.clear()
            for _, minus_index, _, past, what in waiting:
                own = Past(past.last_fault, arrival=past.arrival) if past.arrival in way else past
                self.push(what, -minus_index, own)
        if self.ahead % WINDOW == 0:
            for heap in (self._asleep, self._owning_up):
                heap[:] = [each for each in heap if -each.minus_index >= self.ahead - WINDOW]
                heapq.heapify(heap)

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

    @property
    def _age(self) -> float:
        return AGE * (self.ahead - NEAR)

    def slept(self, index: int) -> float:
        return max(self._age - AGE * index, 0)

    def sleeper_within(self, behind: float) -> Past | None:
        return self._asleep[0].past if self._asleep and self._asleep[0].rank + self._age < behind else None

    def behind(self, what: Reading | Later, index: int) -> float:
        """One that is part way through an event is measured against what that event cost the first."""
        is_under_way = isinstance(what, Later) or what.begun
        return what.cost - self.firsts[min(index + is_under_way, self.ahead)]

    def pop(self, furthest_behind: float) -> Waiting:
        """None is woken from further behind than that, unless it owns to a fault, or nobody else is left."""
        if self._asleep or self._owning_up:
            worth = max(self.trouble(), self._worth_waking) if furthest_behind or not self._awake else -inf
            most = min(worth, furthest_behind) if self._awake else inf
            limits = (self._asleep, most), (self._owning_up, worth)
            if ready := [heap for heap, limit in limits if heap and heap[0].rank + self._age < limit]:
                return heapq.heappop(min(ready, key=lambda heap: heap[0].rank))
        self._worth_waking = 0
        return heapq.heappop(self._awake)
