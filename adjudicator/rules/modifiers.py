"""The game's `[rules.modifiers]`, put on any number that a rule asks `state.figure` for."""

from collections.abc import Collection, Iterable, Sequence
from math import inf

from adjudicator.engine.figures import Figure, Modifier, Question
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.rules.conditions import amount, holds
from adjudicator.rules.scene import Scene
from wargame import conditions
from wargame.game import Game
from wargame.modifiers import Modifier as Setting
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
        self.of: dict[str, list[Setting]] = {}
        """By the number that they change."""
        for each in self.game.rules.modifiers.values():
            for what in dict.fromkeys(each.of):
                self.of.setdefault(what, []).append(each)

    def modifiers(self, state: State, question: Question) -> Iterable[Modifier]:
        if settings := self.of.get(question.what):
            return _applying(state, settings, question.what, Scene.of_question(state, question))
        return ()


def may_be_modified(book: Rulebook, what: str) -> bool:
    return book.find(Adjuster) is not None or any(
        what in each.of for each in book.game.rules.modifiers.values()
    )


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


def modifiers_on(state: State, what: str, scene: Scene) -> list[Modifier]:
    settings = [each for each in state.game.rules.modifiers.values() if what in each.of]
    return _applying(state, settings, what, scene)


def _applying(state: State, settings: Iterable[Setting], what: str, scene: Scene) -> list[Modifier]:
    found = []
    for setting in settings:
        if (truth := holds(state, setting.when, scene)) is not False:
            modifier = in_force(state, setting, scene, truth is None)
            if modifier and what in SUMMED:
                modifier = Modifier(
                    modifier.why, modifier.applied_to(0), rule=modifier.rule, doubt=modifier.doubt
                )
            if modifier:
                found.append(modifier)
    return found


def in_force(state: State, setting: Setting, scene: Scene, unsure: bool) -> Modifier | None:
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
