"""Who took part in an attack that nobody declared. Any units that give the same odds may have."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from adjudicator.engine.findings import ids, places_of
from adjudicator.engine.pieces import Piece
from wargame.places import Place

MOST_GUESSED = 8
"""With more units than this next to a hex, an undeclared attack is taken to be made by whole stacks."""


@dataclass(frozen=True)
class Attackers:
    target: Place
    likeliest: frozenset[str]
    as_good: Callable[[], Iterable[Iterable[str]]] = field(default=tuple, compare=False)

    @cached_property
    def fewest(self) -> list[frozenset[str]]:
        """Each choice of units that would do, with none to spare. It is seldom asked for."""
        choices = {self.likeliest, *map(frozenset, self.as_good())}
        return [each for each in choices if not any(other < each for other in choices)]


def are_enough(attacks: Sequence[Attackers], taken: frozenset[str] = frozenset()) -> bool:
    """Whether all these attacks can be made with no unit in two."""
    if not attacks:
        return True
    return any(are_enough(attacks[1:], taken | each) for each in attacks[0].fewest if taken.isdisjoint(each))


def selections(units: list[Piece]) -> Iterator[tuple[str, ...]]:
    """Every choice of these units, the largest first."""
    groups: list[tuple[str, ...]] = [(unit.id,) for unit in units]
    if len(groups) > MOST_GUESSED:
        groups = [ids(unit for unit in units if unit.place == place) for place in places_of(units)]
    if len(groups) > MOST_GUESSED:
        groups[MOST_GUESSED - 1 :] = [tuple(id_ for group in groups[MOST_GUESSED - 1 :] for id_ in group)]
    for size in range(len(groups), 0, -1):
        yield from (tuple(id_ for group in chosen for id_ in group) for chosen in combinations(groups, size))
