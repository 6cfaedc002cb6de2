"""The game's `[rules.modifiers]`, put on any number that a rule asks `state.figure` for."""

from collections.abc import Collection, Iterator, Sequence
from math import inf

from adjudicator.engine.figures import Figure, Modifier, Question
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.rules.conditions import Scene, amount, holds
from wargame import conditions, modifiers
from wargame.game import Game
from wargame.values import Number

UNKNOWN = "condition.unknown"
SUMMED = ("shift", "die")
"""Numbers whose modifiers are only ever added up."""


class Adjuster(Rule):
    """Stands for rules in Python that change numbers. A book has one at most."""

    adjusts: Collection[str] = ()

    def adjusted(self, state: State, what: str, scene: Scene) -> Sequence[Modifier]:
        return ()


class Modifiers(Rule):
    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.modifiers)

    def prepare(self) -> None:
        self._changed = {what for each in self.game.rules.modifiers.values() for what in each.of}

    def modifiers(self, state: State, question: Question) -> Iterator[Modifier]:
        if question.what in self._changed:
            yield from modifiers_on(state, question.what, Scene.of_question(state, question))


def modified(state: State, base: Number, what: str, scene: Scene) -> Figure:
    """For a number whose `Question` could not say all that a condition may ask."""
    adjuster = state.book.find(Adjuster)
    more = adjuster.adjusted(state, what, scene) if adjuster else ()
    return Figure(base, (*modifiers_on(state, what, scene), *more))


def radius_of(state: State, piece: Piece, radius: int | str) -> Number:
    """A headquarters' reach. Where the logs leave that in doubt, the longer."""
    base = piece.number(radius) if isinstance(radius, str) else radius
    return most_of(modified(state, base, "radius", Scene.of(state, piece)._replace(as_last_checked=True)))


def most_of(figure: Figure) -> Number:
    return max(figure.value, figure.without_doubts().value)


def modifiers_on(state: State, what: str, scene: Scene) -> Iterator[Modifier]:
    for setting in state.game.rules.modifiers.values():
        if what in setting.of and (truth := holds(state, setting.when, scene)) is not False:
            modifier = in_force(state, setting, scene, truth is None)
            if modifier and what in SUMMED:
                modifier = Modifier(
                    modifier.why, modifier.applied_to(0), rule=modifier.rule, doubt=modifier.doubt
                )
            if modifier:
                yield modifier


def in_force(state: State, setting: modifiers.Modifier, scene: Scene, unsure: bool) -> Modifier | None:
    """None if it is added for each of something, and there are none."""
    count = amount(state, conditions.measure(setting.per), scene) if setting.per else 1
    if count is not None and not 0 < count < inf and setting.set is None and setting.times == 1:
        return None
    add = setting.add * (1 if count is None else 0 if isinstance(count, float) else max(count, 0))
    times = setting.times
    if setting.set is not None:
        add, times = setting.set * times + add, 0
    doubt = UNKNOWN if unsure or count is None else ""
    return Modifier(
        setting.name, add, times, setting.rounding, setting.rule, doubt, setting.least, setting.most
    )
