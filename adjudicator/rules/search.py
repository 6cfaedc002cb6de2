"""Cheapest routes, over anything that has steps with a price."""

import heapq
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from fractions import Fraction
from itertools import count
from typing import Generic, TypeVar

from wargame.values import Number

Node = TypeVar("Node", bound=Hashable)

POINT = 27720
"""One movement point. Every fraction down to twelfths is a whole number of these, and sums stay exact and fast."""


def fine(points: Number) -> int:
    return round(points * POINT)


def points(price: int) -> Fraction:
    return Fraction(price, POINT)


class Spread(Generic[Node]):
    """The price of each node that is reached from the starts, and the way there."""

    def __init__(
        self,
        starts: Mapping[Node, int],
        steps: Callable[[Node], Iterable[tuple[Node, int]]],
        limit: int | None = None,
        goals: Collection[Node] = (),
    ) -> None:
        """With `goals` the search ends once it has them all, and only their prices are sure."""
        self.price: dict[Node, int] = dict(starts)
        self._before: dict[Node, Node] = {}
        ties = count()
        wanted = {*goals}
        queue = [(price, next(ties), node) for node, price in starts.items()]
        heapq.heapify(queue)
        while queue:
            price, _, node = heapq.heappop(queue)
            if node in wanted:
                wanted.remove(node)
                if not wanted:
                    return
            if price > self.price[node]:
                continue
            for other, toll in steps(node):
                total = price + toll
                if (limit is None or total <= limit) and total < self.price.get(other, total + 1):
                    self.price[other], self._before[other] = total, node
                    heapq.heappush(queue, (total, next(ties), other))

    def __contains__(self, node: Node) -> bool:
        return node in self.price

    def route(self, node: Node) -> tuple[Node, ...]:
        """From its start to this node."""
        nodes = [node]
        while nodes[-1] in self._before:
            nodes.append(self._before[nodes[-1]])
        return tuple(reversed(nodes))
