"""Attackers that the players add to a declared attack without telling the module."""

from collections.abc import Hashable, Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import names
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import State
from adjudicator.rules.attacks import COMBAT_ROLL, PLANS, Attack, Plan
from adjudicator.rules.inferred import selections


class LateAttackers(Verb):
    """Units that join a declared attack without the module being told: by a word, or by being picked."""

    id = "join-attack"
    unseen = Leeway(
        "combat.joined",
        "The result needs more attackers than were declared. I take it that {}.",
        spoken_only=True,
    )
    unseen_before = (COMBAT_ROLL,)
    spoken = r"join\w*|add\w*|also|too|as well|plus|includ\w*"

    def guesses(self, state: State) -> Iterator[Action]:
        openings = self.book[Attack].openings(state) if state[PLANS] else {}
        busy = {id_ for plan in state[PLANS].values() for id_ in plan.pieces}
        for target in (target for target, plan in state[PLANS].items() if not plan.guessed):
            free = [unit for unit in openings.get(target, ()) if unit.id not in busy]
            yield from (Action(self.id, Form.NONE, chosen, target) for chosen in selections(free))

    def _plan(self, state: State, action: Action) -> Plan:
        assert action.place
        plan = state[PLANS].get(action.place, Plan(()))
        return plan._replace(pieces=(*plan.pieces, *action.pieces))

    def effect_of(self, state: State, guess: Action) -> Hashable:
        assert guess.place
        return self.book[Attack].effect_of(state, guess._replace(pieces=self._plan(state, guess).pieces))

    def perform(self, state: State, action: Action) -> None:
        assert action.place
        state[PLANS] = {**state[PLANS], action.place: self._plan(state, action)}

    def words(self, state: State, action: Action) -> str:
        return f"{names(state[id_] for id_ in action.pieces)} joined in"
