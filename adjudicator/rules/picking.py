"""Selectors of pieces and places, with the words for how they stand in play."""

from functools import lru_cache, partial

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.rules.scene import KEPT, Picking, Scene, States, Truth, informants
from wargame import conditions, select
from wargame.conditions import MARKED, MOVED_BY, STATES
from wargame.places import Place

LAPSED = Fact[frozenset[tuple[str, str]]](frozenset())
"""Units, each with a marker that it wears or stands under and has no good of."""


def picks(state: State, selector: str, piece: Piece, scene: Scene | None = None) -> Truth:
    """A selector of pieces, with the words for how they stand in play, and perhaps `in` some places."""
    if is_printed(selector):
        return state.position.picks(selector, piece)
    return picking(selector)(state, piece, scene or Scene(state.side))


@lru_cache(KEPT)
def picking(selector: str) -> Picking:
    pieces, where = conditions.parted(selector, "in")
    if where:
        rest = picking(pieces)
        return lambda state, piece, scene: piece.place in places(state, where) and rest(state, piece, scene)
    if is_printed(pieces):
        return lambda state, piece, _: state.position.picks(pieces, piece)
    # The cheap words come first.
    ordered = (sorted(group, key=lambda each: each[1] in STATES) for group in select.alternatives(pieces))
    groups = [[(wanted, _picking_by(word)) for wanted, word in group] for group in ordered]
    if len(groups) == 1 and len(groups[0]) == 1 and groups[0][0][0]:
        return groups[0][0][1]

    def picked(state: State, piece: Piece, scene: Scene) -> Truth:
        found: Truth = False
        for group in groups:
            truth: Truth = True
            for wanted, is_so in group:
                answer = is_so(state, piece, scene)
                if answer is None:
                    truth = None
                elif answer != wanted:
                    break
            else:
                if truth:
                    return True
                found = None
        return found

    return picked


def _picking_by(word: str) -> Picking:
    if word.startswith(MARKED):
        return partial(_is_marked, word.removeprefix(MARKED))
    if word not in STATES and not word.startswith(MOVED_BY):
        return lambda state, piece, _: state.position.picks(word, piece)

    def is_so(state: State, piece: Piece, scene: Scene) -> Truth:
        if state.position.picks(word, piece):
            return True
        answer = _PLAIN_STATES.get(word) or informants(state.book)[1].get(word)
        return answer(state, piece, scene) if answer else False

    return is_so


def _is_marked(marker: str, state: State, piece: Piece, scene: Scene) -> bool:
    is_marked = piece.counter.id != marker and state.position.is_marked(piece, marker)
    return is_marked and (piece.id, marker) not in state[LAPSED]


def _is_of_same_formation(state: State, piece: Piece, scene: Scene) -> bool:
    first = scene.unit or next(iter(scene.attackers), None)
    formation = first.counter.formation if first else ""
    return bool(formation) and piece.counter.formation == formation


_PLAIN_STATES: States = {
    "friendly": lambda state, piece, scene: state.position.side(piece) == scene.side,
    "enemy": lambda state, piece, scene: state.position.side(piece) not in ("", scene.side),
    "same-formation": _is_of_same_formation,
    "reduced": lambda state, piece, scene: piece.reduced,
}


def places(state: State, selector: str) -> frozenset[Place]:
    """A selector of places, which may have `marked:` words."""
    world = state.game.world
    if MARKED not in selector:
        return select.place_set(world, selector)

    def holds_in(place: Place, word: str) -> bool:
        if word.startswith(MARKED):
            return state.position.has_marker(place, word.removeprefix(MARKED))
        return place in select.place_set(world, word)

    def work_out() -> frozenset[Place]:
        every = world.places.values()
        return frozenset(p for p in every if select.matches(selector, lambda word: holds_in(p, word)))  # noqa: B023

    return state.remember(("places", selector), work_out)


def whereabouts(state: State, selector: str, scene: Scene) -> frozenset[Place] | None:
    """Of the pieces on the map, but for the scene's own unit."""
    own = scene.unit.id if scene.unit else ""
    picked, others = picking(selector), state.position.pieces.values()
    truths = [(p.place, picked(state, p, scene)) for p in others if p.on_map and p.id != own]
    if any(truth is None for _, truth in truths):
        return None
    return frozenset(place for place, truth in truths if truth and place)


def words_of(selector: str) -> list[str]:
    return [word for group in select.alternatives(selector) for _, word in group]


@lru_cache(KEPT)
def is_printed(selector: str) -> bool:
    """Whether it asks only what a counter's face says, which never changes."""
    words = [] if conditions.parted(selector, "in")[1] else words_of(selector)
    return bool(words) and not any(word in STATES or word.startswith((MARKED, MOVED_BY)) for word in words)
