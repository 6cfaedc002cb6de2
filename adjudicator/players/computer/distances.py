"""What never changes on a map: how far places are from each other, and how well they can be held."""

from functools import lru_cache
from statistics import median

from adjudicator.rules.ground import Ground
from adjudicator.rules.search import POINT, Spread
from wargame.places import Place
from wargame.world import World

FAR = 99.0
NEARBY = 6
"""The most steps that `around` looks."""


class Distances:
    """Places go by their ids, which are quicker to look up."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._grounds: dict[str, Ground] = {}
        self.to = lru_cache(512)(self._to)
        self.around = lru_cache(4096)(self._around)
        self.cover = {id_: self._cover(place) for id_, place in world.places.items()}
        """What the terrain does to a defender's strength, roughly."""
        self.beside = {id_: tuple(near.id for near in world.neighbours(p)) for id_, p in world.places.items()}
        steps = (self._ground("").steps(place) for place in list(world.places.values())[::7])
        self.step = median([price / POINT for each in steps for _, price in each] or [1]) or 1
        """The usual cost of a hex."""

    def _ground(self, movement_class: str) -> Ground:
        if movement_class not in self._grounds:
            self._grounds[movement_class] = Ground(self.world, movement_class)
        return self._grounds[movement_class]

    def _to(self, goal: str, movement_class: str) -> dict[str, float]:
        """Movement points from every place, with no units in the way."""
        spread = Spread({self.world.places[goal]: 0}, self._ground(movement_class).steps)
        return {place.id: price / POINT for place, price in spread.price.items()}

    def _around(self, centre: str) -> tuple[tuple[str, ...], ...]:
        """The places at 0, 1, 2... steps."""
        rings: list[tuple[str, ...]] = [(centre,)]
        seen = {centre}
        for _ in range(NEARBY):
            rings.append(
                tuple(dict.fromkeys(n for at in rings[-1] for n in self.beside[at] if n not in seen))
            )
            seen.update(rings[-1])
        return tuple(rings)

    def _cover(self, place: Place) -> float:
        kinds = self.world.terrain_in(place)
        return max(
            (float(kind.multiplier) * 1.35**-kind.shift * 1.12 ** abs(kind.modifier) for kind in kinds),
            default=1,
        )
