"""Cheapest routes, over anything that has steps with a price."""

import heapq
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Set
from fractions import Fraction
from functools import lru_cache
from itertools import count
from sys import maxsize
from typing import Generic, TypeVar

from wargame.values import Number, spell

Node = TypeVar("Node", bound=Hashable)

POINT = 27720
"""One movement point. Every fraction down to twelfths is a whole number of these, and sums stay exact and fast."""
_ONE = ord("1")


def as_price(points: Number) -> int:
    if isinstance(points, int):
        return points * POINT
    whole, rest = divmod(points.numerator * POINT, points.denominator)
    return round(points * POINT) if rest else whole


@lru_cache(1024)
def as_points(price: int) -> Fraction:
    return Fraction(price, POINT)


@lru_cache(1024)
def spelt(price: int) -> str:
    """In movement points: `2½`."""
    return spell(as_points(price))


def flood(
    starts: frozenset[Node],
    around: Callable[[Node], Iterable[Node]],
    closed: frozenset[Node],
    steps: int | None,
    goals: Set[Node],
) -> set[Node]:
    """The goals that are within so many steps, by no route in particular. Closed nodes lead nowhere."""
    reached, edge, nothing = {*starts}, {*starts}, set[Node]()
    for _ in count() if steps is None else range(steps):
        if not edge or goals <= reached:
            break
        edge = nothing.union(*map(around, edge - closed)) - reached
        reached |= edge
    return reached.intersection(goals)


class Network(Generic[Node]):
    """A `flood` over a whole map, with each node as one bit of a number. A step from all at once is a few shifts."""

    def __init__(self, numbers: Mapping[Node, int], around: Callable[[Node], Iterable[Node]]) -> None:
        """The fewer differences there are between the numbers of neighbours, the quicker."""
        self._numbers, self._size = numbers, max(numbers.values()) + 1
        starts: dict[int, list[Node]] = {}
        for node, number in numbers.items():
            for other in around(node):
                starts.setdefault(numbers[other] - number, []).append(node)
        self._shifts = [(shift, self._bits(nodes)) for shift, nodes in starts.items()]

    def _bits(self, nodes: Iterable[Node]) -> int:
        digits = bytearray(b"0") * self._size
        for number in map(self._numbers.__getitem__, nodes):
            digits[~number] = _ONE
        return int(digits, 2)

    def flood(self, starts: frozenset[Node], closed: frozenset[Node], goals: Set[Node]) -> set[Node]:
        reached = edge = self._bits(starts)
        open_, wanted = ~self._bits(closed), self._bits(goals)
        while (edge := edge & open_) and wanted & ~reached:
            onward = 0
            for shift, able in self._shifts:
                onward |= (edge & able) << shift if shift > 0 else (edge & able) >> -shift
            edge = onward & ~reached
            reached |= edge
        return {goal for goal in goals if reached >> self._numbers[goal] & 1}


class Spread(Generic[Node]):
    """The price of each node that is reached from the starts, and the way there."""

    def __init__(
        self,
        starts: Mapping[Node, int],
        steps: Callable[[Node], Iterable[tuple[Node, int]]],
        limit: int | None = None,
        goals: Collection[Node] = (),
        closed: Collection[Node] = (),
    ) -> None:
        """With `goals` the search ends once it has them all, and only their prices are sure.

        No step enters a node that is `closed`.
        """
        self.price = best = dict(starts)
        self._before: dict[Node, Node] = {}
        before, wanted, most = self._before, [*goals], maxsize if limit is None else limit
        known, too_dear = best.get, most + 1
        # Nodes of one price wait together, in the order that they were found.
        waiting: dict[int, list[Node]] = {}
        for node, price in starts.items():
            waiting.setdefault(price, []).append(node)
        prices = sorted(waiting)
        while prices:
            price = heapq.heappop(prices)
            while wanted and known(wanted[-1], maxsize) <= price:
                wanted.pop()
            if goals and not wanted:
                return
            for node in waiting[price]:
                if price > best[node]:
                    continue
                for other, toll in steps(node):
                    total = price + toll
                    if total <= most and total < known(other, too_dear) and other not in closed:
                        best[other], before[other] = total, node
                        if total in waiting:
                            waiting[total].append(other)
                        else:
                            waiting[total] = [other]
                            heapq.heappush(prices, total)

    def __contains__(self, node: Node) -> bool:
        return node in self.price

    def route(self, node: Node) -> tuple[Node, ...]:
        """From its start to this node."""
        nodes = [node]
        while nodes[-1] in self._before:
            nodes.append(self._before[nodes[-1]])
        return tuple(reversed(nodes))
