"""Whether a condition of the game's data holds in a state. `wargame.conditions` has the words.

    holds(state, settings.when, Scene.of(state, unit))

The answer is None where it rests on logs that were not given.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from math import inf
from operator import ge, lt

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.rules.picking import picking, places, whereabouts, words_of
from adjudicator.rules.scene import KEPT, Amount, Scene, Truth, all_of, informants
from adjudicator.rules.step_tests import NO_STEP, StepCondition, distance, on_the_ground, step_test
from wargame import conditions
from wargame.conditions import MARKED, MOVED_BY, STATES, Test
from wargame.tracks import space_value
from wargame.values import Number

BY_STEP = ("place", "step", "route")
STEADY = ("turn", "phase", "scenario", "option", "side", "in", "into", "across", "up", "down", "climb")
"""Tests that nothing done in a phase changes the answer to."""
Counting = Callable[[State, Scene], Amount]
Ready = tuple[Counting, Callable[[Number | float], bool]]
"""A test: what it counts, and whether that is enough."""


def holds(state: State, text: str, scene: Scene | None = None) -> Truth:
    """An empty condition holds."""
    if not text:
        return True
    asked = scene or Scene(state.side)
    # As `any_of` over `all_of`, spelt out since every move and every attack asks this many times.
    found: Truth = False
    for group in _ready(text):
        if truth := _all_pass(state, group, asked):
            return True
        found = None if truth is None else found
    return found


def _all_pass(state: State, tests: list[Ready], scene: Scene) -> Truth:
    truth: Truth = True
    for counting, is_enough in tests:
        number = counting(state, scene)
        if number is None:
            truth = None
        elif not is_enough(number):
            return False
    return truth


@lru_cache(KEPT)
def _ready(text: str) -> list[list[Ready]]:
    return [[(_counting(test), _comparison(test)) for test in group] for group in conditions.parse(text)]


def _comparison(test: Test) -> Callable[[Number | float], bool]:
    """The same as `test.passes`, but quicker."""
    if not test.sign:
        return partial(lt if test.wanted else ge, 0)
    return (test._replace(number=int(test.number)) if test.number == int(test.number) else test).passes


def passes(state: State, test: Test, scene: Scene) -> Truth:
    found = amount(state, test, scene)
    return None if found is None else test.passes(found)


def amount(state: State, test: Test, scene: Scene) -> Amount:
    """The number that a test counts; 1 or 0 for one that is only true or false."""
    return _counting(test)(state, scene)


@lru_cache(KEPT)
def _counting(test: Test) -> Counting:
    argument, ids = test.argument, frozenset(test.ids)
    match test.word:
        case "turn":
            is_among = lru_cache(KEPT)(partial(conditions.among, argument))
            return lambda state, _: is_among(state.moment.turn)
        case "phase":
            return lambda state, _: any(map(state.phase.is_called, ids))
        case "phasing":
            return lambda state, _: state.side in ids
        case "side":
            return lambda _, scene: scene.side in ids
        case "rolling":
            return lambda _, scene: scene.rolling in ids
        case "scenario":
            return lambda state, _: state.book.scenario.id in ids
        case "option":
            return partial(_is_chosen, *conditions.option_of(argument))
        case "track":
            return partial(_on_track, argument)
        case "distance":
            return partial(_distance, argument)
    if conditions.WORDS[test.word].takes == "pieces" and (counting := _counting_pieces(test)):
        return counting
    return partial(on_the_ground if test.subject in BY_STEP else _from_informant, test)


def _counting_pieces(test: Test) -> Counting | None:
    picked = picking(test.argument)

    def count(state: State, pieces: Iterable[Piece], scene: Scene) -> int | None:
        found = 0
        for piece in pieces:
            truth = picked(state, piece, scene)
            if truth is None:
                return None
            found += truth
        return found

    def beside(state: State, scene: Scene) -> list[Piece]:
        unit, place = scene.unit, scene.place
        return [piece for piece in state.position.at(place) if piece.id != unit.id] if unit and place else []

    def in_play(state: State) -> list[Piece]:
        if where := conditions.parted(test.argument, "in")[1]:
            within = places(state, where)
            return [piece for piece in state.position if piece.place in within]
        return [piece for piece in state.position if piece.on_map]

    ways: dict[str, Counting] = {
        "count": lambda state, scene: count(state, in_play(state), scene),
        "unit": lambda state, scene: picked(state, scene.unit, scene) if scene.unit else False,
        "with": lambda state, scene: count(state, beside(state, scene), scene),
        "attackers": lambda state, scene: count(state, scene.attackers, scene),
        "defenders": lambda state, scene: count(state, scene.defenders, scene),
        "all-attackers": lambda state, scene: all_of(picked(state, u, scene) for u in scene.attackers),
        "all-defenders": lambda state, scene: all_of(picked(state, u, scene) for u in scene.defenders),
    }
    return ways.get(test.word)


def _is_chosen(option: str, choice: str, state: State, scene: Scene) -> bool:
    chosen = state.book.options[option]
    return chosen == choice if choice else chosen != state.game.options[option].choices[0]


def _on_track(selector: str, state: State, scene: Scene) -> Amount:
    marker = next(iter(state.position.select(selector)), None)
    return space_value(state.world, marker.place if marker else None)


def _from_informant(test: Test, state: State, scene: Scene) -> Amount:
    answer = informants(state.book)[0].get(test.word)
    return answer(state, test, scene) if answer else 0


def for_steps(state: State, text: str, scene: Scene) -> StepCondition:
    left, unsure = [], False
    for by_step, others in _by_step_and_others(text):
        if (truth := _all_pass(state, others, scene)) is not False:
            on_routes = any(test.word == "along" and test.wanted for test in by_step)
            steps = [step_test(state, test, scene)._replace(on_routes=on_routes) for test in by_step]
            left.append(tuple(step for step in steps if not step.unsure))
            unsure |= truth is None or any(step.unsure for step in steps)
    return StepCondition(tuple(left), unsure) if left else NO_STEP


@lru_cache(KEPT)
def _by_step_and_others(text: str) -> list[tuple[list[Test], list[Ready]]]:
    return [
        (
            [test for test in group if test.subject in BY_STEP],
            [(_counting(test), _comparison(test)) for test in group if test.subject not in BY_STEP],
        )
        for group in conditions.parse(text)
    ]


def _distance(selector: str, state: State, scene: Scene) -> Amount:
    here, found = scene.place, whereabouts(state, selector, scene)
    if found is None:
        return None
    return min((distance(state.world, here, place) for place in found if here), default=inf)


def asks_only_of_the_unit(text: str) -> bool:
    """Whether, within one phase and on one map, its answer can change only when the unit itself does."""

    def is_steady(test: Test) -> bool:
        if MARKED in test.argument or MOVED_BY in test.argument:
            return False
        if test.word == "unit":
            return {"reduced", "disrupted"}.issuperset(w for w in words_of(test.argument) if w in STATES)
        return test.word in STEADY

    return all(map(is_steady, conditions.tests(text)))
