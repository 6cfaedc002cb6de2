"""The defender's guns add their strength to a hex in range. On the table they are named in the attack."""

from collections.abc import Iterator, Mapping

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.attacks import COMBAT_ROLL, Attack
from adjudicator.rules.bombardment import Guns
from adjudicator.rules.combat_roll import CombatRoll
from adjudicator.rules.fights import PLANS
from wargame.game import Game
from wargame.places import Place

ASKED = Fact[Mapping[Place, bool]]({}, "phase")
"""In strict play: the attacks that the defender has been asked about, and whether he has answered."""
ASK, ANSWER = "ask", "answer"


class DefensiveFire(Verb):
    id = "defensive-fire"

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        combat = game.rules.combat
        return bool(combat and combat.bombardment and combat.bombardment.defends)

    def prepare(self) -> None:
        self.attack, self.guns = self.book[Attack], self.book[Guns]

    def ready(self, state: State, target: Place | None) -> list[Piece]:
        """The guns that could still be added."""
        if not (target and target in state[PLANS]):
            return []
        named = state[PLANS][target].pieces
        attackers = self.attack.attackers(state, target, named)
        hexes = self.attack.hexes(state, target, named)
        return [
            gun
            for gun in (state.position.enemies(state.position.side(attackers[0])) if attackers else ())
            if gun.id not in named
            and self.guns.supports(state, gun, attackers, target)
            and not any(self.attack.faults_in_support(state, gun, hexes))
        ]

    def offers(self, state: State) -> Iterator[Action]:
        for target, plan in state[PLANS].items():
            if target not in state[ASKED] and self.ready(state, target) and self._could_roll(state, target):
                yield Action(self.id, place=target, option=ASK)
            elif state[ASKED].get(target) is False:
                for gun in self.ready(state, target):
                    yield Action(self.id, Form.AIM, (*plan.pieces, gun.id), target)
                yield Action(self.id, place=target, option=ANSWER)

    def _could_roll(self, state: State, target: Place) -> bool:
        answered = state.draft()
        answered[ASKED] = {target: True}
        rolls = (roll for roll in self.book[CombatRoll].offers(answered) if roll.place == target)
        return any(answered.why_not(roll) is None for roll in rolls)

    def perform(self, state: State, action: Action) -> None:
        assert action.place
        if action.form is Form.AIM:
            self.attack.perform(state, action)
        else:
            state[ASKED] = {**state[ASKED], action.place: action.option == ANSWER}

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        if (
            action.verb == COMBAT_ROLL
            and action.place not in state[ASKED]
            and self.ready(state, action.place)
        ):
            yield silent("The defender has yet to say whether his guns fire.")
        elif action.verb == Attack.id and action.place in state[ASKED]:
            yield silent("The attack is settled once the defender's guns have had their say.")

    def after(self, state: State, action: Action) -> None:
        if state[ASKED]:
            state[ASKED] = {target: said for target, said in state[ASKED].items() if target in state[PLANS]}

    def _defender(self, state: State, target: Place | None) -> str:
        return state.position.side(state.position.units_at(target)[0])

    def owed(self, state: State) -> Iterator[Owed]:
        for target in (target for target, said in state[ASKED].items() if not said):
            what = f"support {state.world.title(target)} with guns, or decline to"
            yield Owed(self._defender(state, target), what, (target,), (self.id,), optional=True)

    def side_of(self, state: State, action: Action) -> str:
        return state.side if action.option == ASK else self._defender(state, action.place)

    def words(self, state: State, action: Action) -> str:
        where = state.world.title(action.place) if action.place else ""
        if action.form is Form.AIM:
            return f"support {where} with {state[action.pieces[-1]].name}"
        if action.option == ASK:
            return f"ask whether the defender's guns support {where}"
        return f"support {where} with no more guns"
