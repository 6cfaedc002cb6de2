"""Whether a condition of the game's data holds in a state. `wargame.conditions` has the words.

    holds(state, settings.when, Scene.of(state, unit))

The answer is None where it rests on logs that were not given.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from math import inf
from operator import ge, lt
from typing import NamedTuple

from adjudicator.engine.figures import Question
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import Fact, State
from adjudicator.rules.search import Spread
from wargame import conditions, select
from wargame.conditions import MARKED, MOVED_BY, STATES, Test
from wargame.heights import height, rises
from wargame.places import Place
from wargame.tracks import space_value
from wargame.values import Number
from wargame.world import World

KEPT = 4096
"""Conditions, tests and selectors, each as a function that is ready to be asked."""

Truth = bool | None
Amount = Number | float | None

LAPSED = Fact[frozenset[tuple[str, str]]](frozenset())
"""Units, each with a marker that it wears or stands under and has no good of."""

BY_STEP = ("place", "step", "route")
STEADY = ("turn", "phase", "scenario", "option", "side", "in", "into", "across", "up", "down", "climb")
"""Tests that nothing done in a phase changes the answer to."""
STARTS, ENDS = ("in", "from-zoc"), ("into", "into-zoc", "into-distance")
"""Tests of the hex that a step leaves, and of the one that it enters."""


class Scene(NamedTuple):
    """What a condition is asked about."""

    side: str = ""
    unit: Piece | None = None
    place: Place | None = None
    """Where the unit stands."""
    target: Place | None = None
    """The hex that is entered or attacked."""
    attackers: Sequence[Piece] = ()
    defenders: Sequence[Piece] = ()
    as_last_checked: bool = False
    """Supply and command lines rest on zones of control, so a zone's own condition traces none afresh."""
    rolling: str = ""
    """The action whose roll is being modified."""
    mode: str = ""
    """The mode of movement that the unit is setting out in."""

    @staticmethod
    def of(state: State, unit: Piece, target: Place | None = None) -> "Scene":
        return Scene(state.position.side(unit), unit, unit.place, target)

    @staticmethod
    def of_attack(
        state: State, attackers: Sequence[Piece], target: Place, defenders: Sequence[Piece] = ()
    ) -> "Scene":
        side = state.position.side(attackers[0]) if attackers else state.side
        defenders = defenders or _defenders(state, side, target)
        return Scene(side, None, None, target, attackers, defenders)

    @staticmethod
    def of_question(state: State, question: Question) -> "Scene":
        what, unit, target, attackers, defenders = question
        if not target:
            return Scene.of(state, unit) if unit else Scene(state.side)
        attackers = attackers or ([unit] if unit and what == "attack" else [])
        if not unit:
            return Scene.of_attack(state, attackers, target, defenders)
        defenders = defenders or Scene.of_attack(state, attackers, target).defenders
        return Scene(state.position.side(unit), unit, unit.place, target, attackers, defenders)


def _defenders(state: State, attacking_side: str, target: Place) -> list[Piece]:
    return [unit for unit in state.position.units_at(target) if state.position.side(unit) != attacking_side]


Counting = Callable[[State, Scene], Amount]
Ready = tuple[Counting, Callable[[Number | float], bool]]
"""A test: what it counts, and whether that is enough."""
Picking = Callable[[State, Piece, Scene], Truth]
Measures = Mapping[str, Callable[[State, Test, Scene], Amount]]
States = Mapping[str, Picking]
Hexes = Mapping[str, Callable[[State, Scene], frozenset[Place]]]


class Informant(Rule):
    """A rule that keeps what some words of a condition ask about, such as the weather."""

    def measures(self) -> Measures:
        """By the test's word."""
        return {}

    def states(self) -> States:
        """By the word that picks pieces."""
        return {}

    def hexes(self) -> Hexes:
        """By the word of a test that asks whether a step starts or ends in one of them."""
        return {}


def holds(state: State, text: str, scene: Scene | None = None) -> Truth:
    """An empty condition holds."""
    if not text:
        return True
    asked = scene or Scene(state.side)
    # As `any_of` over `all_of`, spelt out since every move and every attack asks this many times.
    found: Truth = False
    for group in _ready(text):
        truth: Truth = True
        for counting, is_enough in group:
            number = counting(state, asked)
            if number is None:
                truth = None
            elif not is_enough(number):
                break
        else:
            if truth:
                return True
            found = None
    return found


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


def all_of(truths: Iterable[Truth]) -> Truth:
    unsure = False
    for truth in truths:
        if truth is False:
            return False
        unsure |= truth is None
    return None if unsure else True


def any_of(truths: Iterable[Truth]) -> Truth:
    return _not(all_of(map(_not, truths)))


def _not(truth: Truth) -> Truth:
    return None if truth is None else not truth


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
    return partial(_on_the_ground if test.subject in BY_STEP else _from_informant, test)


def _counting_pieces(test: Test) -> Counting | None:
    picked = _picking(test.argument)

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
    answer = _informants(state.book)[0].get(test.word)
    return answer(state, test, scene) if answer else 0


def picks(state: State, selector: str, piece: Piece, scene: Scene | None = None) -> Truth:
    """A selector of pieces, with the words for how they stand in play, and perhaps `in` some places."""
    if is_printed(selector):
        return state.position.picks(selector, piece)
    return _picking(selector)(state, piece, scene or Scene(state.side))


@lru_cache(KEPT)
def _picking(selector: str) -> Picking:
    pieces, where = conditions.parted(selector, "in")
    if where:
        rest = _picking(pieces)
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
        answer = _informants(state.book)[1].get(word)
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


class StepTest(NamedTuple):
    """A test of the hexes that a step joins, with nothing left in it that play changes."""

    test: Test
    places: frozenset[Place] = frozenset()
    height: str = ""
    on_routes: bool = False
    """Whether a hexside counts under a route that bridges it, as it does beside `along`."""
    unsure: bool = False

    def passes(self, world: World, start: Place | None, end: Place | None, route: str = "") -> bool:
        return self.test.passes(self.amount(world, start, end, route))

    def amount(self, world: World, start: Place | None, end: Place | None, route: str = "") -> Number | float:
        word, ids = self.test.word, self.test.ids
        if word == "into-distance":
            return min((distance(world, end, place) for place in self.places if end), default=inf)
        if word in STARTS or word in ENDS:
            return (start if word in STARTS else end) in self.places
        if word == "along":
            return route in ids
        if start is None or end is None:
            return 0
        if word == "climb":
            return height(world, end, self.height) - height(world, start, self.height)
        # A route bridges what it crosses.
        is_bridged = route and not self.on_routes
        if is_bridged or not any(hexside.id in ids for hexside in world.terrain_between(start, end)):
            return False
        return word == "across" or rises(world, start, end, self.height) == (word == "up")


class StepCondition(NamedTuple):
    """What is left of a condition once the unit and the state are known. Routes are searched with this."""

    alternatives: tuple[tuple[StepTest, ...], ...]
    unsure: bool = False

    def holds(self, world: World, start: Place | None, end: Place, route: str = "") -> bool:
        return any(all(t.passes(world, start, end, route) for t in group) for group in self.alternatives)


NO_STEP = StepCondition(())


def for_steps(state: State, text: str, scene: Scene) -> StepCondition:
    left, unsure = [], False
    for by_step, others in _by_step_and_others(text):
        truth: Truth = True
        for counting, is_enough in others:
            number = counting(state, scene)
            if number is None:
                truth = None
            elif not is_enough(number):
                break
        else:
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


def step_test(state: State, test: Test, scene: Scene) -> StepTest:
    if test.word == "into-distance":
        found = _whereabouts(state, test.argument, scene)
        return StepTest(test, found or frozenset(), unsure=found is None)
    if test.word.endswith("-zoc"):
        return StepTest(test, _informants(state.book)[2][test.word](state, scene))
    by_places = conditions.WORDS[test.word].takes == "places"
    return StepTest(
        test, places(state, test.argument) if by_places else frozenset(), state.game.rules.movement.height
    )


def _on_the_ground(test: Test, state: State, scene: Scene) -> Amount:
    if test.word == "into":
        return scene.target in places(state, test.argument)
    step = step_test(state, test, scene)
    if step.unsure:
        return None
    if scene.place and (scene.place != scene.target or test.word in (*STARTS, *ENDS)):
        return step.amount(state.world, scene.place, scene.target)
    # Of a whole attack, or of its defender: by where the attackers come from.
    settings = state.game.rules.combat
    enough = max if settings and settings.hexside_when == "any" else min
    starts = [unit.place for unit in scene.attackers] or [None]
    if test.word == "across" and scene.target:
        # Guns at a range cross nothing.
        starts = [start for start in starts if start in state.world.neighbours(scene.target)] or starts
    amounts = [step.amount(state.world, start, scene.target) for start in starts]
    # If none attacks uphill, it is the drop that all of them must have, or any.
    return -enough(-each for each in amounts) if max(amounts) <= 0 else enough(amounts)


def _whereabouts(state: State, selector: str, scene: Scene) -> frozenset[Place] | None:
    """Of the pieces on the map, but for the scene's own unit."""
    own = scene.unit.id if scene.unit else ""
    picked, others = _picking(selector), state.position.pieces.values()
    truths = [(p.place, picked(state, p, scene)) for p in others if p.on_map and p.id != own]
    if any(truth is None for _, truth in truths):
        return None
    return frozenset(place for place, truth in truths if truth and place)


def _distance(selector: str, state: State, scene: Scene) -> Amount:
    here, found = scene.place, _whereabouts(state, selector, scene)
    if found is None:
        return None
    return min((distance(state.world, here, place) for place in found if here), default=inf)


def distance(world: World, one: Place, other: Place) -> float:
    """In hexes or areas, whatever lies between."""
    if one.hex and other.hex and one.board == other.board:
        return one.hex.distance(other.hex)
    spread = Spread({one: 0}, lambda place: ((each, 1) for each in world.neighbours(place)), goals=[other])
    return spread.price.get(other, inf)


def _words(selector: str) -> list[str]:
    return [word for group in select.alternatives(selector) for _, word in group]


@lru_cache(KEPT)
def is_printed(selector: str) -> bool:
    """Whether it asks only what a counter's face says, which never changes."""
    words = [] if conditions.parted(selector, "in")[1] else _words(selector)
    return bool(words) and not any(word in STATES or word.startswith((MARKED, MOVED_BY)) for word in words)


def asks_only_of_the_unit(text: str) -> bool:
    """Whether, within one phase and on one map, its answer can change only when the unit itself does."""

    def is_steady(test: Test) -> bool:
        if MARKED in test.argument or MOVED_BY in test.argument:
            return False
        if test.word == "unit":
            return {"reduced", "disrupted"}.issuperset(w for w in _words(test.argument) if w in STATES)
        return test.word in STEADY

    return all(map(is_steady, conditions.tests(text)))


@lru_cache(maxsize=8)
def _informants(book: Rulebook) -> tuple[Measures, States, Hexes]:
    rules = [rule for rule in book.rules if isinstance(rule, Informant)]
    return (
        {word: answer for rule in rules for word, answer in rule.measures().items()},
        {**{word: answer for rule in rules for word, answer in rule.states().items()}, **_PLAIN_STATES},
        {word: answer for rule in rules for word, answer in rule.hexes().items()},
    )
