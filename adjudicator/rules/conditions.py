"""Whether a condition of the game's data holds in a state. `wargame.conditions` has the words.

    holds(state, settings.when, Scene.of(state, unit))

The answer is None where it rests on logs that were not given.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from math import inf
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

Truth = bool | None
Amount = Number | float | None

LAPSED = Fact[frozenset[tuple[str, str]]](frozenset())
"""Units, each with a marker that it wears or stands under and has no good of."""

BY_STEP = ("place", "step", "route")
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
        defenders = defenders or [
            u for u in state.position.units_at(target) if state.position.side(u) != side
        ]
        return Scene(side, None, None, target, attackers, defenders)

    @staticmethod
    def of_question(state: State, question: Question) -> "Scene":
        unit, scene = question.unit, Scene(state.side)
        if question.target:
            attackers = question.attackers or ([unit] if unit and question.what == "attack" else [])
            scene = Scene.of_attack(state, attackers, question.target, question.defenders)
        return scene._replace(side=state.position.side(unit), unit=unit, place=unit.place) if unit else scene


Measures = Mapping[str, Callable[[State, Test, Scene], Amount]]
States = Mapping[str, Callable[[State, Piece, Scene], Truth]]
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
    for group in conditions.parse(text):
        truth: Truth = True
        for test in group:
            number = amount(state, test, asked)
            if number is None:
                truth = None
            elif not test.passes(number):
                break
        else:
            if truth:
                return True
            found = None
    return found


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
    argument, unit, position = test.argument, scene.unit, state.position
    match test.word:
        case "turn":
            return conditions.among(argument, state.moment.turn)
        case "phase":
            return any(map(state.phase.is_called, test.ids))
        case "phasing":
            return state.side in test.ids
        case "side":
            return scene.side in test.ids
        case "rolling":
            return scene.rolling in test.ids
        case "scenario":
            return state.book.scenario.id in test.ids
        case "option":
            id_, choice = conditions.option_of(argument)
            chosen = state.book.options[id_]
            return chosen == choice if choice else chosen != state.game.options[id_].choices[0]
        case "track":
            marker = next(iter(position.select(argument)), None)
            return space_value(state.world, marker.place if marker else None)
        case "count":
            anywhere = bool(conditions.parted(argument, "in")[1])
            return _count(state, argument, (p for p in position if anywhere or p.on_map), scene)
        case "unit":
            return picks(state, argument, unit, scene) if unit else False
        case "with":
            others = (p for p in position.at(scene.place) if unit and p.id != unit.id and scene.place)
            return _count(state, argument, others, scene)
        case "distance":
            return _distance(state, argument, scene)
        case "attackers" | "defenders":
            return _count(state, argument, getattr(scene, test.word), scene)
        case "all-attackers" | "all-defenders":
            return all_of(picks(state, argument, each, scene) for each in getattr(scene, test.word[4:]))
    if test.subject in BY_STEP:
        return _on_the_ground(state, test, scene)
    answer = _informants(state.book)[0].get(test.word)
    return answer(state, test, scene) if answer else 0


def picks(state: State, selector: str, piece: Piece, scene: Scene | None = None) -> Truth:
    """A selector of pieces, with the words for how they stand in play, and perhaps `in` some places."""
    pieces, where = conditions.parted(selector, "in")
    if where and piece.place not in places(state, where):
        return False
    if _is_printed(pieces):
        return state.position.picks(pieces, piece)
    asked = scene or Scene(state.side)
    found: Truth = False
    for group in _cheap_words_first(pieces):
        truth: Truth = True
        for wanted, word in group:
            answer = _is(state, word, piece, asked)
            if answer is None:
                truth = None
            elif answer != wanted:
                break
        else:
            if truth:
                return True
            found = None
    return found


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


def for_steps(state: State, text: str, scene: Scene) -> StepCondition:
    left, unsure = [], False
    for group in conditions.parse(text):
        by_step = [test for test in group if test.subject in BY_STEP]
        truth = all_of(passes(state, test, scene) for test in group if test not in by_step)
        if truth is not False:
            on_routes = any(test.word == "along" and test.wanted for test in by_step)
            steps = [step_test(state, test, scene)._replace(on_routes=on_routes) for test in by_step]
            left.append(tuple(step for step in steps if not step.unsure))
            unsure |= truth is None or any(step.unsure for step in steps)
    return StepCondition(tuple(left), unsure)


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


def _on_the_ground(state: State, test: Test, scene: Scene) -> Amount:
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


def _count(state: State, selector: str, pieces: Iterable[Piece], scene: Scene) -> int | None:
    truths = [picks(state, selector, piece, scene) for piece in pieces]
    return None if None in truths else truths.count(True)


def _whereabouts(state: State, selector: str, scene: Scene) -> frozenset[Place] | None:
    """Of the pieces on the map, but for the scene's own unit."""
    own = scene.unit.id if scene.unit else ""
    others = (piece for piece in state.position if piece.on_map and piece.id != own)
    truths = [(piece.place, picks(state, selector, piece, scene)) for piece in others]
    if any(truth is None for _, truth in truths):
        return None
    return frozenset(place for place, truth in truths if truth and place)


def _distance(state: State, selector: str, scene: Scene) -> Amount:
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


@lru_cache(maxsize=1024)
def _cheap_words_first(selector: str) -> list[list[tuple[bool, str]]]:
    return [sorted(group, key=lambda each: each[1] in STATES) for group in select.alternatives(selector)]


@lru_cache(maxsize=1024)
def _is_printed(selector: str) -> bool:
    """Whether it asks only what a counter's face says, which never changes."""
    words = [word for group in select.alternatives(selector) for _, word in group]
    return bool(words) and not any(word in STATES or word.startswith((MARKED, MOVED_BY)) for word in words)


def _is(state: State, word: str, piece: Piece, scene: Scene) -> Truth:
    position = state.position
    if word.startswith(MARKED):
        marker = word.removeprefix(MARKED)
        is_marked = piece.counter.id != marker and position.is_marked(piece, marker)
        return is_marked and (piece.id, marker) not in state[LAPSED]
    if word not in STATES and not word.startswith(MOVED_BY):
        return position.picks(word, piece)
    if position.picks(word, piece):
        return True
    match word:
        case "friendly":
            return position.side(piece) == scene.side
        case "enemy":
            return position.side(piece) not in ("", scene.side)
        case "same-formation":
            first = scene.unit or next(iter(scene.attackers), None)
            formation = first.counter.formation if first else ""
            return bool(formation) and piece.counter.formation == formation
        case "reduced":
            return piece.reduced
    answer = _informants(state.book)[1].get(word)
    return answer(state, piece, scene) if answer else False


@lru_cache(maxsize=8)
def _informants(book: Rulebook) -> tuple[Measures, States, Hexes]:
    rules = [rule for rule in book.rules if isinstance(rule, Informant)]
    return (
        {word: answer for rule in rules for word, answer in rule.measures().items()},
        {word: answer for rule in rules for word, answer in rule.states().items()},
        {word: answer for rule in rules for word, answer in rule.hexes().items()},
    )
