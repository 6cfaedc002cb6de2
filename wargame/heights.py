"""How high each hex is, and which way a slope falls."""

from wargame.places import Place
from wargame.values import Number
from wargame.world import World, pair

LEVELS = {
    "rise": 1,
    "rough": 1,
    "hill": 1,
    "highland": 2,
    "mountain": 2,
    "hill-2": 2,
    "hill-3": 3,
    "hill-4": 4,
}
"""By the style words that are drawn as high ground."""


def height(world: World, place: Place, value: str = "") -> Number:
    """The hex's own value of that name, or else its terrain's highest. With no name, as the map is drawn."""
    key = place.id, value
    if key not in world.heights:
        world.heights[key] = _height(world, place, value)
    return world.heights[key]


def _height(world: World, place: Place, value: str) -> Number:
    terrain = world.terrain_in(place)
    if not value:
        return max(
            (LEVELS.get(word, 0) for each in terrain for word in (each.style or each.id).split()), default=0
        )
    own = world.site(place).values.get(value)
    if not isinstance(own, str | None):
        return own
    given = (each.values.get(value) for each in terrain)
    return max((each for each in given if not isinstance(each, str | None)), default=0)


def rises(world: World, start: Place, end: Place, value: str = "") -> bool:
    """Whether the hexside between them is crossed uphill. Between equals it falls from the `hex` of its row."""
    climb = height(world, end, value) - height(world, start, value)
    return climb > 0 if climb else world.hexsides[pair(start, end)].written_first == end.id
