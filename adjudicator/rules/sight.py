"""Line of sight, from the centre of one hex to the centre of another."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import pairwise

from adjudicator.engine.state import State
from wargame import heights, select
from wargame.combat_settings import Sight
from wargame.hexes import DIRECTIONS, Hex
from wargame.places import Place
from wargame.values import Number

_ASIDE = Fraction(1, 10**6)


@cache
def _line(far: Hex, side: int) -> tuple[Hex, ...]:
    """Every hex crossed on the way from the origin. A line along a hexside is moved a hair to one `side` of it."""
    start = (side * _ASIDE * -(far.q + 2 * far.r), side * _ASIDE * (2 * far.q + far.r))

    def leaves(hex_: Hex) -> Iterator[tuple[Fraction, Hex]]:
        for q, r in DIRECTIONS:
            # Twice the dot product with this direction. The hexside is where that is 1.
            speed = far.q * (2 * q + r) + far.r * (q + 2 * r)
            along = (start[0] - hex_.q) * (2 * q + r) + (start[1] - hex_.r) * (q + 2 * r)
            if speed > 0:
                yield (1 - along) / speed, Hex(hex_.q + q, hex_.r + r)

    line = [Hex(0, 0)]
    while line[-1] != far:
        line.append(min(leaves(line[-1]))[1])
    return tuple(line)


def lines(start: Hex, end: Hex) -> list[list[Hex]]:
    """The hexes that a line crosses, with both ends. One that runs along a hexside gives a list for each side."""
    far = Hex(end.q - start.q, end.r - start.r)
    found = dict.fromkeys(_line(far, side) for side in (1, -1))
    return [[Hex(start.q + q, start.r + r) for q, r in line] for line in found]


def obstacle(state: State, sight: Sight, start: Place, end: Place) -> str:
    """What is in the way, in words; empty if nothing is. A line along a hexside needs only one side clear."""
    assert start.hex and end.hex
    found = [
        next(_obstacles(state, sight, [state.world.hex(start.board, hex_) for hex_ in line]), "")
        for line in lines(start.hex, end.hex)
    ]
    return " and ".join(dict.fromkeys(found)) if all(found) else ""


def _obstacles(state: State, sight: Sight, line: list[Place | None]) -> Iterator[str]:
    world = state.world

    def height(place: Place | None) -> Number:
        return heights.height(world, place, sight.height) if place and sight.height else 0

    eye = max(height(line[0]), height(line[-1]))
    for place in filter(None, line[1:-1]):
        if height(place) > eye:
            yield f"higher ground in {world.title(place)}"
        elif height(place) < eye:
            continue
        elif select.picks_place(world, sight.blocked_by, place):
            yield f"the terrain in {world.title(place)}"
        elif any(state.position.picks(sight.units, unit) for unit in state.position.units_at(place)):
            yield f"the troops in {world.title(place)}"
    # A hexside of the firer's or the target's own hex hides neither.
    for one, other in pairwise(line[1:-1]):
        for hexside in world.terrain_between(one, other) if one and other else ():
            if hexside.id in sight.not_across and max(height(one), height(other)) >= eye:
                assert one and other
                yield f"the {hexside.name.lower()} between {world.title(one)} and {world.title(other)}"
