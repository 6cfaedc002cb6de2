"""Which combat table an attack is rolled on: by a condition, or by the attacker's choice."""

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, illegal
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.combat_roll import CombatRoll
from adjudicator.rules.conditions import holds
from adjudicator.rules.fights import PLANS
from adjudicator.rules.movement import Movement
from adjudicator.rules.odds import CHOSEN_TABLE
from adjudicator.rules.scene import Scene
from wargame.condition_words import condition_words
from wargame.game import Game

MOVED_ON = Fact(False, "turn")
"""Since a table was chosen: a move, an attack called off, or the end of a phase with none declared."""


class ChooseTable(Verb):
    """The choice holds for the next roll."""

    id = "choose-table"
    forms = (Form.PRESS,)
    faults: ClassVar[Sequence[str]] = ("combat.wrong-table",)
    late = Leeway("combat.table-chosen-late", "The table was chosen only after the roll.", within=1)
    unseen = Leeway(
        "combat.table-assumed",
        "The chat names another table, and the result needs it. I take the choice to be: {}.",
        spoken_only=True,
        just_said=True,
    )
    unseen_before = (COMBAT_ROLL,)

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        combat = game.rules.combat
        return bool(combat and any(table.button for table in combat.tables.values()))

    def prepare(self) -> None:
        self.tables = self.game.rules.combat.tables if self.game.rules.combat else {}
        self._charts = {table.button: id_ for id_, table in self.tables.items() if table.button}
        self.buttons = tuple(self._charts)
        names = (name for id_ in self._charts.values() for name in (id_, self.game.charts[id_].name))
        self.spoken = "|".join(map(re.escape, names))

    def _allows(self, state: State, chart: str, roll: Action) -> bool:
        attackers, defenders, target = self.book[CombatRoll].parties(state, roll)
        scene = Scene.of_attack(state, attackers, target, defenders)
        return holds(state, self.tables[chart].when, scene) is not False

    def offers(self, state: State) -> Iterator[Action]:
        for button, chart in self._charts.items() if not state[CHOSEN_TABLE] else ():
            if any(self._allows(state, chart, roll) for roll in self.book[CombatRoll].offers(state)):
                yield Action(self.id, Form.PRESS, option=button)

    def perform(self, state: State, action: Action) -> None:
        state[CHOSEN_TABLE] = self._charts[action.option]
        state[MOVED_ON] = False

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        chart = state[CHOSEN_TABLE]
        if chart and action.verb == COMBAT_ROLL and action.place and not self._allows(state, chart, action):
            when = condition_words(self.game, self.tables[chart].when)
            name, where = self.game.charts[chart].name, state.world.title(action.place)
            message = f"The {name} was chosen for the attack on {where}"
            yield illegal(
                "combat.wrong-table",
                f"{message}, and may be used only {when}.",
                pieces=tuple(state[id_] for id_ in action.pieces),
                places=(action.place,),
                cause=Cause((self.id,)),
            )

    def after(self, state: State, action: Action) -> None:
        if state[CHOSEN_TABLE] and action.form is Form.CANCEL and not state[PLANS]:
            state[CHOSEN_TABLE] = ""
        if not state[CHOSEN_TABLE]:
            state[MOVED_ON] = False
        elif action.verb == Movement.id or action.form is Form.CANCEL:
            state[MOVED_ON] = True
        elif action.form is Form.AIM and any(plan.carried for plan in state[PLANS].values()):
            # An attack that the table has dropped is called off with no sign.
            state[MOVED_ON] = True

    def end_phase(self, state: State) -> None:
        """A choice may be made before the phase button is pressed, as a declaration may."""
        if "combat" in state.phase.does and not state[PLANS]:
            state[CHOSEN_TABLE] = ""
        elif state[CHOSEN_TABLE] and not state[PLANS]:
            state[MOVED_ON] = True

    def side_of(self, state: State, action: Action) -> str:
        return state.side

    def words(self, state: State, action: Action) -> str:
        return f"use the {self.game.charts[self._charts[action.option]].name}"


class DropTable(Verb):
    """No button takes a choice back. One that play has moved on from may have been for an attack that was given up."""

    id = "drop-table"
    unseen = Leeway(
        "combat.table-dropped",
        "A table was chosen, and play moved on with no roll. I take that choice to be given up.",
    )
    unseen_before = (COMBAT_ROLL,)

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return ChooseTable.is_used_by(game)

    def guesses(self, state: State) -> Iterator[Action]:
        if state[CHOSEN_TABLE] and state[MOVED_ON]:
            yield self.action()

    def perform(self, state: State, action: Action) -> None:
        state[CHOSEN_TABLE] = ""
