"""Actions that stake the whole game."""

from adjudicator.engine.actions import Action
from adjudicator.engine.state import State


class Gambles:
    """For a verb that can lead to a roll which ends the game at a stroke. A random player seldom takes that risk."""

    def is_gamble(self, state: State, action: Action) -> bool:
        raise NotImplementedError
