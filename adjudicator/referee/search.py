"""Finds the cheapest reading of a timeline.

Readings that agree are merged, those that nearly agree are set aside, and the rest are bounded, so time stays linear
in the log.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from math import inf
from typing import NamedTuple

from adjudicator.engine.slips import FAULT
from adjudicator.referee.aside import SetAside
from adjudicator.referee.queue import NEAR, ROUTINE, WINDOW, Arrival, Past, Queue
from adjudicator.referee.reading import Branches, Later, Reading, Trouble
from adjudicator.referee.trail import FRESH

MOST_READINGS = 160
"""Of the same events."""
WORK_SAVED = 8000
"""Steps that the search may spend on one piece of trouble. As many again may go on plausible readings alone."""
WORK_EARNED = 150
"""By each event."""
LEAST_WORK = 1200
"""That any event may have for plausible readings, or one misreading would leave none for the play after it."""
CHAOS = ((20, 6), (60, 12))
"""Where so many events hold so many faults, no reading makes sense."""
WORK_IN_CHAOS = 40
"""For each event."""
FEWEST_READINGS = 3
"""Where there is no work left."""
MARGIN = 20.0
"""A reading is dropped once it costs this much more than the best of the same events."""
FOR_A_FAULT = 25.0
"""And this much more if it has owned to a further fault, which may spare it several that the best will meet."""
DOUBT = 6.0
"""One action that costs the best reading this much wakes the others."""
AS_GOOD = 1.0
"""A reading that is no further behind than this has its troubles looked into as the best one's are."""
CROWD_LASTS = 60
"""For how many events a reading that there was no room for casts doubt on a fault."""
PLAUSIBLE = 8.0
"""A reading that is dropped for lack of room is a loss only if it costs no more than this over the best."""


class Crowded(NamedTuple):
    """A plausible reading that there was no room or work for."""

    at: int
    last_fault: int


class Outcome(NamedTuple):
    reading: Reading
    crowded: list[Crowded]
    way: Arrival | None

    def cost_at(self, index: int) -> float:
        """What this reading had cost as it came to an event."""
        way, cost = self.way, self.reading.cost
        while way and way.reading.at >= index:
            cost, way = way.reading.cost, way.before
        return cost

    def before(self, index: int) -> list[Reading]:
        """Where a search can take up the way to this reading, to read an event afresh. Empty if at the very start."""
        way = self.way
        while way and not (way.reading.is_settled and way.reading.at <= index - CROWD_LASTS):
            way = way.before
        return [way.reading] if way and way.reading.at else []


class _Rivals:
    """The readings that have come to one event."""

    def __init__(self) -> None:
        self._by_kind: defaultdict[tuple[bool, int], list[Reading]] = defaultdict(list)
        self.best: Reading | None = None

    def is_beyond(self, cost: float, last_fault: int) -> bool:
        best = self.best
        return best is not None and cost > best.cost + MARGIN + FOR_A_FAULT * (
            last_fault > best.trail.last_fault
        )

    def like(self, reading: Reading) -> list[Reading]:
        """By their latest fault, so that those which only put one off cannot crowd out those which own to it."""
        return self._by_kind[reading.is_settled, reading.trail.last_fault]

    def all(self) -> Iterable[Reading]:
        return chain.from_iterable(self._by_kind.values())

    def join(self, reading: Reading) -> None:
        self.like(reading).append(reading)
        if reading.is_settled and (self.best is None or reading.cost < self.best.cost):
            self.best = reading


class _Search:
    def __init__(self, start: Reading, end: int) -> None:
        self.end = end
        self.queue, self.aside = Queue(start, end), SetAside()
        self.met: defaultdict[int, _Rivals] = defaultdict(_Rivals)
        self.crowded: set[Crowded] = set()
        self.work = WORK_SAVED
        self.chaos_until: int | None = None
        self._faults: list[int] = []
        """The leader's latest, at each event."""
        self.troubled: list[tuple[Reading, int]] = []
        """Ways past the event in hand that cost something. They matter only if there is no cheap one."""

    def run(self, starts: Iterable[Reading], branches: Callable[[Reading], Branches]) -> Outcome:
        queue = self.queue
        self._push(starts, queue.ahead, Past())
        while True:
            if self.troubled and queue.trouble():
                self._look_into_troubled()
            limit = self._furthest_behind()
            _, minus_index, _, past, each = queue.pop(limit)
            index = -minus_index
            if queue.ahead - index > WINDOW or self.met[index + 1].is_beyond(each.cost, past.last_fault):
                continue
            if queue.owns_up(past) and self.chaos_until is None and self.work > -WORK_SAVED - LEAST_WORK:
                # If the leader has only put that fault off, this is the way on.
                limit = max(limit, PLAUSIBLE)
            behind = (
                queue.behind(each, index) + past.handicap + queue.slept(index) - FAULT * queue.owns_up(past)
            )
            rivals, is_full = self.met[index], not self._has_work_for(each, index, past, behind, limit)
            if isinstance(each, Reading) and not each.begun:
                if index > self.end:
                    return Outcome(each, sorted(self.crowded), past.arrival)
                if self.aside.takes(each, past.arrival, rivals.all()):
                    continue
                room = MOST_READINGS if limit else FEWEST_READINGS
                is_full |= len(rivals.like(each)) >= room
                if not is_full:
                    past = queue.arrived(each, past)
                    self._arrive(each, rivals, past)
            if not limit and (sleeper := queue.sleeper_within(PLAUSIBLE)):
                self.crowded.add(Crowded(queue.ahead, sleeper.last_fault))
            if not is_full:
                self.work -= 1
                self._push(each.readings() if isinstance(each, Later) else branches(each), index, past)
            elif (isinstance(each, Later) or each.is_settled) and behind < PLAUSIBLE:
                # One that has just met the leader's fault could have cleared nobody.
                could_clear = queue.owns_up(past) or past.last_fault < max(index - CROWD_LASTS, 0)
                self.crowded.update([Crowded(index, past.last_fault)] if could_clear else [])

    def _has_work_for(
        self, what: Reading | Later, index: int, past: Past, behind: float, limit: float
    ) -> bool:
        ahead = self.queue.ahead
        is_spare = isinstance(what, Later) and not what.needed and behind >= limit
        if not limit:
            # Only the leader goes on, by the plainest way.
            return index >= ahead and not is_spare and (isinstance(what, Later) or what.is_settled)
        # One slip of the leader's own is always worth a try, however dear.
        return not is_spare or (past.behind == past.handicap == 0 and index >= ahead - NEAR)

    def _furthest_behind(self) -> float:
        """Of the readings that there is still work for."""
        if self.chaos_until is not None:
            return inf if self.work > self.chaos_until else 0
        return inf if self.work > 0 else PLAUSIBLE if self.work > -WORK_SAVED else 0

    def _push(self, found: Branches, index: int, past: Past) -> None:
        queue = self.queue
        for each in found:
            own = queue.branched(each.cost, index, past)
            if isinstance(each, Later):
                queue.push(each, index, own)
                continue
            last_fault = each.trail.last_fault
            queue.push(
                each, each.at, own if own.last_fault == last_fault else own._replace(last_fault=last_fault)
            )
            if index >= queue.ahead and each.cost > queue.firsts[-1]:
                self.troubled.append((each, min(index, self.end - 1)))

    def _arrive(self, reading: Reading, rivals: _Rivals, past: Past) -> None:
        queue, index = self.queue, reading.at
        rivals.join(reading)
        is_first = reading.is_settled and index > queue.ahead
        if reading is rivals.best or reading.trail.last_fault >= index - 1:
            troubles = list(reading.troubles(queue.ahead if is_first else index - 1))
            for trouble in troubles:
                if self._look_into(trouble) or (is_first and trouble.price >= DOUBT):
                    queue.wake(trouble.price if is_first else min(trouble.price, ROUTINE))
        if is_first:
            earned = WORK_EARNED * (index - queue.ahead)
            self.work = min(max(self.work + earned, LEAST_WORK - WORK_SAVED), WORK_SAVED)
            self._faults.append(reading.trail.last_fault)
            is_chaos = self._faults[-1] >= 0 and any(len({*self._faults[-n:]}) > most for n, most in CHAOS)
            self.chaos_until = self.work - WORK_IN_CHAOS if is_chaos else None
            queue.reach(reading, past.arrival)
            self.troubled = []
            if index % FRESH == 0:
                reading.trail.forget(4 * FRESH)
            if index % WINDOW == 0:
                self.aside.forget(index - WINDOW)
                for old in [old for old in self.met if old < index - WINDOW]:
                    del self.met[old]

    def _look_into_troubled(self) -> None:
        for reading, since in self.troubled:
            troubles = list(reading.troubles(since))
            if reading.cost - sum(each.price for each in troubles) <= self.queue.firsts[-1] + AS_GOOD:
                for trouble in troubles:
                    self._look_into(trouble)
        self.troubled = []

    def _look_into(self, trouble: Trouble) -> bool:
        """Whether any reading that was set aside might be spared it."""
        found = self.aside.given_back(trouble)
        for each, arrival in found:
            # Its age counts for nothing, since it is known to bear on the trouble.
            past = Past(each.trail.last_fault, handicap=-self.queue.slept(each.at), arrival=arrival)
            self.queue.push(each, each.at, past)
        return bool(found)


def cheapest(starts: Sequence[Reading], branches: Callable[[Reading], Branches], end: int) -> Outcome:
    """`branches` takes a reading one step on. A reading is whole once it is past `end`.

    The starts are all at one event, the cheapest first.
    """
    return _Search(starts[0], end).run(starts, branches)
