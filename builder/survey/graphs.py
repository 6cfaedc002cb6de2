"""Ways and clumps, in graphs of hexes or of their corners."""

import heapq
from collections.abc import Callable, Collection, Iterable
from itertools import count
from typing import TypeVar

Node = TypeVar("Node")


def cheapest(
    start: Node,
    arrived: Callable[[Node], bool],
    steps: Callable[[Node], Iterable[tuple[Node, float]]],
    limit: float = float("inf"),
) -> list[Node]:
    """The cheapest way, ends included; empty if there is none within the limit."""
    order = count()
    queue = [(0.0, next(order), start, start)]
    came_from: dict[Node, Node] = {}
    while queue:
        spent, _, node, before = heapq.heappop(queue)
        if node in came_from:
            continue
        came_from[node] = before
        if arrived(node):
            way = [node]
            while way[-1] != start:
                way.append(came_from[way[-1]])
            return way[::-1]
        for other, cost in steps(node):
            if other not in came_from and spent + cost <= limit:
                # Rounded, so that the last digits of a machine's arithmetic settle no tie.
                heapq.heappush(queue, (round(spent + cost, 4), next(order), other, node))
    return []


def clumps(nodes: Collection[Node], around: Callable[[Node], Iterable[Node]]) -> list[list[Node]]:
    """The connected parts of a set of nodes."""
    left, found = set(nodes), []
    for first in nodes:
        if first in left:
            left.remove(first)
            clump = [first]
            for node in clump:
                joined = [other for other in around(node) if other in left]
                left.difference_update(joined)
                clump += joined
            found.append(clump)
    return found


def runs(way: list[Node], kept: Callable[[Node, Node], bool]) -> list[list[Node]]:
    """The unbroken stretches of a way that are left when some of its steps are taken out."""
    found = [way[:1]]
    for node in way[1:]:
        if kept(found[-1][-1], node):
            found[-1].append(node)
        else:
            found.append([node])
    return [run for run in found if len(run) > 1]
