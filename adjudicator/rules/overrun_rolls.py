"""Overruns that are made with no declaration: by their own button, or with no roll at all."""

from collections.abc import Hashable, Iterator

from adjudicator.engine.actions import COMBAT, Action, Form
from adjudicator.engine.findings import Finding, ids, names, places_of
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import State
from adjudicator.rules.attacks import COMBAT_ROLL, Attack
from adjudicator.rules.battles import LOSE, RETREAT
from adjudicator.rules.combat_roll import CombatRoll
from adjudicator.rules.fights import PLANS, Plan
from adjudicator.rules.inferred import selections
from adjudicator.rules.overruns import Overruns
from wargame.game import Game


class UndeclaredOverrun(Verb):
    """Its action names the attackers and the hex, and is judged as a declaration and its roll together."""

    def prepare(self) -> None:
        self.attack, self.roll, self.overruns = self.book[Attack], self.book[CombatRoll], self.book[Overruns]

    def _as_roll(self, state: State, action: Action) -> Action:
        assert action.place
        declared = state[PLANS].get(action.place)
        if not (declared and set(declared.pieces).issuperset(action.pieces)):
            state[PLANS] = {**state[PLANS], action.place: Plan(action.pieces)}
        return action._replace(verb=COMBAT_ROLL, form=Form.ROLL, option=COMBAT)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        declared = state.draft()
        yield from self.roll.objections(declared, self._as_roll(declared, action))

    def perform(self, state: State, action: Action) -> None:
        self.roll.perform(state, self._as_roll(state, action))

    def words(self, state: State, action: Action) -> str:
        where = state.world.title(action.place) if action.place else ""
        return f"overrun {where} with {names(state[id_] for id_ in action.pieces)}"


class OverrunButton(UndeclaredOverrun):
    """The button names one unit and no hex, so what follows shows the rest. `actions` lists the plain attack."""

    id = "overrun-roll"
    forms = (Form.ROLL,)

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        combat = game.rules.combat
        return bool(combat and combat.overrun and combat.overrun.button)

    def prepare(self) -> None:
        super().prepare()
        assert self.overruns.rules
        self.buttons = (self.overruns.rules.button,)

    def meanings(self, state: State, seen: Action) -> Iterator[Action]:
        unit = state[seen.piece] if seen.piece and self.overruns.are_made(state) else None
        if not (unit and unit.place and unit.on_map):
            return
        side = state.position.side(unit)
        for target, plan in state[PLANS].items():
            if unit.id in plan.pieces and (attackers := self.attack.attackers(state, target, plan.pieces)):
                yield seen._replace(pieces=ids(attackers), place=target)
                return
        openings = self.attack.openings(state)
        held = [
            place for place in state.world.neighbours(unit.place) if self.attack.defenders(state, place, side)
        ]
        for target in sorted(held, key=lambda place: unit not in openings.get(place, ())):
            mates = [each for each in openings.get(target, ()) if each.place == unit.place and each != unit]
            for others in (*selections(mates), ()):
                yield seen._replace(pieces=(unit.id, *others), place=target)


class AutomaticOverrun(UndeclaredOverrun):
    """Where an overrun needs no roll, nothing shows but its result."""

    id = "overrun"
    unseen = Leeway()
    unseen_before = (LOSE, RETREAT)
    spoken = r"overr[ua]n\w*"

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        combat = game.rules.combat
        return bool(combat and combat.overrun and combat.overrun.result)

    def offers(self, state: State) -> Iterator[Action]:
        rules = self.overruns.rules
        for target, units in self.attack.openings(state).items() if self.overruns.are_made(state) else ():
            stacks = [[unit for unit in units if unit.place == place] for place in places_of(units)]
            for group in stacks if rules and rules.one_stack else [units]:
                yield from (Action(self.id, Form.NONE, chosen, target) for chosen in selections(group))

    def effect_of(self, state: State, guess: Action) -> Hashable:
        return self.attack.effect_of(state, guess)
