"""What a condition is asked about, and the rules that answer its words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from adjudicator.engine.figures import Question
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from wargame.conditions import Test
from wargame.places import Place
from wargame.values import Number

KEPT = 4096
"""Conditions, tests and selectors, each as a function that is ready to be asked."""

Truth = bool | None
Amount = Number | float | None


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


@lru_cache(maxsize=8)
def informants(book: Rulebook) -> tuple[Measures, States, Hexes]:
    rules = [rule for rule in book.rules if isinstance(rule, Informant)]
    return (
        {word: answer for rule in rules for word, answer in rule.measures().items()},
        {word: answer for rule in rules for word, answer in rule.states().items()},
        {word: answer for rule in rules for word, answer in rule.hexes().items()},
    )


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
