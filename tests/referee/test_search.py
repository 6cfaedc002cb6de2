"""The searches against plain relaxation, on seeded random graphs."""

import random

import pytest

from adjudicator.rules.search import Network, Spread, flood

NODES = range(30)


def graph(seed, tolls):
    dice = random.Random(seed)
    return {node: {other: dice.choice(tolls) for other in dice.sample(NODES, 2)} for node in NODES}


def cheapest(links, starts):
    best = dict(starts)
    for _ in NODES:
        for node in list(best):
            for other, toll in links[node].items():
                best[other] = min(best.get(other, 999), best[node] + toll)
    return best


@pytest.mark.parametrize("seed", range(20))
def test_a_spread_finds_the_cheapest_routes(seed):
    links, starts = graph(seed, (0, 1, 2, 5)), {0: 0, 1: 3}
    best = cheapest(links, starts)
    assert Spread(starts, lambda node: links[node].items(), 6).price == {
        n: p for n, p in best.items() if p <= 6
    }
    for goal, price in best.items():
        spread = Spread(starts, lambda node: links[node].items(), goals=[goal])
        route = spread.route(goal)
        paid = starts[route[0]] + sum(links[node][route[index + 1]] for index, node in enumerate(route[:-1]))
        assert spread.price[goal] == paid == price


@pytest.mark.parametrize("seed", range(20))
def test_a_flood_reaches_closed_nodes_and_does_not_pass_them(seed):
    links, closed, goals = graph(seed, (1,)), frozenset({3, 4, 5}), set(range(3, 12))
    best = cheapest(links | {node: {} for node in closed}, {0: 0})
    for steps in (0, 2, 4, None):
        near = {node for node in goals & set(best) if steps is None or best[node] <= steps}
        assert flood(frozenset({0}), lambda node: frozenset(links[node]), closed, steps, goals) == near
    network = Network({node: node * 7 % 31 for node in NODES}, links.get)
    assert network.flood(frozenset({0}), closed, goals) == goals & set(best)
