"""Selectors: a few words that pick out places or pieces.

Commas part alternatives; within one, every word must hold, and `!` turns a word round:
`poland city, poland capital`, `edge:east !ukraine`, `2017~2`, `russia unit !airborne`.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from wargame.counters import Counter
from wargame.game import Game
from wargame.places import Place
from wargame.world import World

EDGES = ("north", "east", "south", "west")


@cache
def _alternatives(selector: str) -> tuple[tuple[tuple[bool, str], ...], ...]:
    groups = (part.split() for part in selector.split(","))
    return tuple(tuple((word[0] != "!", word.lstrip("!")) for word in words) for words in groups if words)


def words(selector: str) -> Iterator[str]:
    return (word for group in _alternatives(selector) for _, word in group)


def matches(selector: str, holds: Callable[[str], bool]) -> bool:
    """An empty selector picks nothing."""
    return any(all(holds(word) == wanted for wanted, word in group) for group in _alternatives(selector))


def counter_words(game: Game, counter: Counter, back: bool = False) -> frozenset[str]:
    """Every word that picks a counter with that face up."""
    face = counter.face(back)
    own = (counter.id, counter.kind, counter.movement_class, counter.echelon, counter.formation)
    return frozenset((*own, *counter.tags, *face.symbol.split(), face.nation, game.side_of(face))) - {""}


def picks_counter(game: Game, selector: str, counter: Counter, back: bool = False) -> bool:
    return matches(selector, counter_words(game, counter, back).__contains__)


def picks_place(world: World, selector: str, place: Place) -> bool:
    return matches(selector, lambda word: _holds(world, word, place))


def places(world: World, selector: str) -> tuple[Place, ...]:
    if selector in world.places:
        return (world.places[selector],)
    return tuple(place for place in _candidates(world, selector) if picks_place(world, selector, place))


def _candidates(world: World, selector: str) -> Iterable[Place]:
    """On a large map, `2017~2` and `2017, 2018` should not mean a look at every hex."""
    found: set[Place | None] = set()
    for group in _alternatives(selector):
        anchors = (word.partition("~") for wanted, word in group if wanted)
        name, _, radius = next((anchor for anchor in anchors if anchor[0] in world.places), ("", "", ""))
        centre = world.places.get(name)
        if not (centre and centre.hex) or (radius and not (radius.isdecimal() and int(radius) < 20)):
            return world.places.values()
        found.update(world.hex(centre.board, hex_) for hex_ in centre.hex.within(int(radius or 0)))
    return sorted(filter(None, found), key=world.order)


def _holds(world: World, word: str, place: Place) -> bool:
    site = world.sites[place.id]
    if word in (place.id, place.kind, place.board) or word in site.regions or word in site.terrain:
        return True
    if word in world.terrain:
        return world.terrain[word].kind == "route" and world.terrain[word] in world.routes_in(place)
    if word in world.tracks:
        return place in world.tracks[word].spaces
    if word.startswith("edge:"):
        return _on_edge(world, place, word.removeprefix("edge:"))
    name, near, radius = word.partition("~")
    centre = world.places.get(name) if near and radius.isdecimal() else None
    if centre and centre.hex and place.hex and centre.board == place.board:
        return centre.hex.distance(place.hex) <= int(radius)
    return False


def _on_edge(world: World, place: Place, edge: str) -> bool:
    grid = world.boards[place.board].grid if place.hex else None
    if not (grid and place.hex) or edge not in EDGES:
        return False
    across, down = grid.offset(place.hex)
    east, south = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}[edge]
    return world.hex(place.board, grid.hex_at(across + east, down + south)) is None
