"""Rolls that the sequence of play calls for, such as the weather's. One roll may settle several things."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.figures import Figure
from adjudicator.engine.findings import Finding, Owed, illegal, unchecked
from adjudicator.engine.rules import Leeway, Rule, Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.modifiers import modified
from adjudicator.rules.scene import Scene
from wargame.game import Game

ROLLED = Fact[frozenset[str]](frozenset(), "phase")
OVERTAKEN = Fact(False, "phase")
"""Whether play has gone on while a roll was due."""


class NeedsRolls(Rule):
    """Each roll is known by the id of the action that makes it."""

    def rolls_due(self, state: State) -> Iterable[str]:
        return ()

    def rolled(self, state: State, button: str, roll: Figure) -> None: ...

    def not_rolled(self, state: State, button: str) -> None:
        """Its phase is over. The players may have used dice of their own, so the outcome is not known."""


def roll_of(state: State, action: Action, scene: Scene) -> Figure:
    """The dice, with the game's modifiers on that action's roll."""
    return modified(state, action.total, "roll", scene._replace(rolling=action.option))


class Rolls(Verb):
    id = "make-roll"
    forms = (Form.ROLL,)
    faults: ClassVar[Sequence[str]] = ("roll.repeated",)
    late = Leeway(within=40)

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(_buttons(game))

    def prepare(self) -> None:
        self.buttons = _buttons(self.game)
        self._rules = [rule for rule in self.book.rules if isinstance(rule, NeedsRolls)]

    def _due(self, state: State) -> list[str]:
        return list(dict.fromkeys(button for rule in self._rules for button in rule.rolls_due(state)))

    def offers(self, state: State) -> Iterator[Action]:
        return (Action(self.id, Form.ROLL, option=button) for button in self._due(state))

    def fits(self, state: State, seen: Action) -> bool:
        return seen.option in state[ROLLED] or seen.option in self._due(state)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if action.option in state[ROLLED]:
            button = self.game.actions[action.option]
            message = f"{button.name} had been rolled already in {state.phase.name}; the first roll stands."
            yield illegal("roll.repeated", message, rule=button.rule)
        elif state[OVERTAKEN]:
            # With no code this is no ruling, and as `unchecked` it keeps nobody from rolling now.
            yield unchecked("", "", unlikely=slips.UNUSUAL)

    def after(self, state: State, action: Action) -> None:
        if action.piece in state.position and state[action.piece].is_unit and self._due(state):
            state[OVERTAKEN] = True

    def perform(self, state: State, action: Action) -> None:
        if action.option in state[ROLLED]:
            return
        state[ROLLED] |= {action.option}
        roll = roll_of(state, action, Scene(self.side_of(state, action)))
        for rule in self._rules:
            if action.option in rule.rolls_due(state):
                rule.rolled(state, action.option, roll)

    def end_phase(self, state: State) -> None:
        for button in self._due(state):
            if state.moment != state.joined:
                action = self.game.actions[button]
                message = f"{action.name}: I saw no roll in {state.when}, so I cannot tell what it gave."
                state.say(unchecked("roll.missing", message, rule=action.rule))
            for rule in self._rules:
                if button in rule.rolls_due(state):
                    rule.not_rolled(state, button)

    def side_of(self, state: State, action: Action) -> str:
        return self.game.actions[action.option].side or state.side

    def owed(self, state: State) -> Iterator[Owed]:
        for action in self.offers(state):
            side, what = self.side_of(state, action), self.words(state, action)
            yield Owed(side, what, verbs=(self.id,), optional=state.moment == state.joined)

    def words(self, state: State, action: Action) -> str:
        return f"roll for {self.game.actions[action.option].name}"


def _buttons(game: Game) -> tuple[str, ...]:
    rules = game.rules
    named = (rules.weather.roll if rules.weather else "", *(event.roll for event in rules.events.values()))
    return tuple(dict.fromkeys(filter(None, named)))
