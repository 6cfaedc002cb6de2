"""Selectors: a few words that pick out places or pieces.

Commas part alternatives; within one, every word must hold, and `!` turns a word round:
`poland city, poland capital`, `edge:east !ukraine`, `2017~2`, `russia unit !airborne`.
"""

from collections.abc import Callable, Iterator
from functools import cache

from wargame.counters import Counter
from wargame.game import Game
from wargame.places import Place
from wargame.world import World

EDGES = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


@cache
def alternatives(selector: str) -> tuple[tuple[tuple[bool, str], ...], ...]:
    groups = (part.split() for part in selector.split(","))
    return tuple(tuple((word[0] != "!", word.lstrip("!")) for word in words) for words in groups if words)


def words(selector: str) -> Iterator[str]:
    return (word for group in alternatives(selector) for _, word in group)


def matches(selector: str, holds: Callable[[str], bool]) -> bool:
    """An empty selector picks nothing."""
    for group in alternatives(selector):
        for wanted, word in group:
            if holds(word) != wanted:
                break
        else:
            return True
    return False


def counter_words(game: Game, counter: Counter, back: bool = False) -> frozenset[str]:
    """Every word that picks a counter with that face up."""
    face = counter.face(back)
    own = (counter.id, counter.kind, counter.movement_class, counter.echelon, counter.formation)
    return frozenset((*own, *counter.tags, *face.symbol.split(), face.nation, game.side_of(face))) - {""}


def picks_counter(game: Game, selector: str, counter: Counter, back: bool = False) -> bool:
    return matches(selector, counter_words(game, counter, back).__contains__)


def picks_place(world: World, selector: str, place: Place) -> bool:
    return matches(selector, lambda word: place.id in _picked(world, word))


def places(world: World, selector: str) -> tuple[Place, ...]:
    """In the order that the world lists them."""
    if selector in world.places:
        return (world.places[selector],)
    if selector not in world.listed:
        world.listed[selector] = _places(world, selector)
    return world.listed[selector]


def _places(world: World, selector: str) -> tuple[Place, ...]:
    found: set[str] = set()
    for group in alternatives(selector):
        wanted = sorted((_picked(world, word) for sought, word in group if sought), key=len)
        chosen = wanted[0].intersection(*wanted[1:]) if wanted else set(world.places)
        found |= chosen.difference(*(_picked(world, word) for sought, word in group if not sought))
    return world.in_order(found)


def place_set(world: World, selector: str) -> frozenset[Place]:
    if selector not in world.selected:
        world.selected[selector] = frozenset(places(world, selector))
    return world.selected[selector]


def _picked(world: World, word: str) -> set[str]:
    """The ids of the places that one word holds for. The set is shared, so leave it as it is."""
    if word not in world.picked:
        world.picked[word] = {place.id for place in _search(world, word)}
    return world.picked[word]


def _search(world: World, word: str) -> Iterator[Place]:
    name, near, radius = word.partition("~")
    centre = world.places.get(name)
    if centre and not near:
        yield centre
    elif centre and centre.hex and radius.isdecimal():
        grid = world.boards[centre.board].grid
        reach = min(int(radius), grid.width + grid.height if grid else 0)
        yield from filter(None, (world.hex(centre.board, hex_) for hex_ in centre.hex.within(reach)))
    elif word.startswith("edge:"):
        yield from (place for place in world.places.values() if _on_edge(world, place, word[5:]))
    yield from world.described.get(word, ())


def _on_edge(world: World, place: Place, edge: str) -> bool:
    grid = world.boards[place.board].grid if place.hex else None
    if not (grid and place.hex) or edge not in EDGES:
        return False
    across, down = grid.offset(place.hex)
    east, south = EDGES[edge]
    return world.hex(place.board, grid.hex_at(across + east, down + south)) is None


def home_when_drawn(game: Game, counter: str, side: str) -> Place | None:
    """Where a counter goes when a side draws it from a cup, if its set-up leaves that side no choice."""
    world = game.world
    lines = (line for each in game.scenarios.values() for line in each.placements if line.counter == counter)
    homes = {place for line in lines if line.waits for place in places(world, line.where)}
    own = [place for place in homes if world.site(place).side in (side, "")]
    return own[0] if len(own) == 1 else None
