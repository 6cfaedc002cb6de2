"""Declaring an attack. A declaration is only a plan until it is rolled for."""

from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar

from adjudicator.engine.actions import INHERITED, Action, Form
from adjudicator.engine.findings import Finding, Owed, ids, listed, names
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import can_wait, only_with
from adjudicator.engine.state import State
from adjudicator.rules.attacking import holder
from adjudicator.rules.fights import FIGHTS, PLANS, Plan, fresh
from adjudicator.rules.undeclared import Undeclared
from wargame.places import Place

COMBAT_ROLL = "combat-roll"
Completion = Callable[[State, Place, tuple[str, ...]], tuple[str, ...] | None]
"""Adds to a declaration whatever must be in it. Mandatory attacks supply one."""


class Attack(Undeclared):
    """Attackers are added to a plan one at a time, or all at once."""

    id = "attack"
    forms = (Form.AIM, Form.CANCEL)
    provisional = 0.0
    routine = True
    unseen_before: ClassVar[Sequence[str]] = (COMBAT_ROLL,)

    def prepare(self) -> None:
        super().prepare()
        self.completed: Completion = lambda state, target, named: named
        rules = self.game.rules.combat
        self._has_floor = bool(
            rules
            and (rules.below_table == "forbidden" or (rules.overrun and rules.overrun.least))
            and not (rules.support or any(table.button for table in rules.tables.values()))
        )
        """Whether some odds are too low, with no support or other table that might help."""

    @only_with("combat", "movement")
    def offers(self, state: State) -> Iterator[Action]:
        plans = {
            target: plan
            for target, plan in state[PLANS].items()
            if self.is_time(state, self._side(state, target))
        }
        # A plan is seen through before another is begun.
        among = tuple(plans) if self.several == "no" else ()
        openings = self.openings(state, among) if self.is_time(state, state.side) else {}
        aim = Form.AIM
        for target in openings:
            named = plans[target].pieces if target in plans else ()
            if target in plans or not plans:
                hexes = self.hexes(state, target, named)
                units = dict.fromkeys(id_ for place in hexes for id_ in ids(openings.get(place, ())))
                more = [(id_,) for id_ in units if id_ not in named]
                additions = [*more, tuple(id_ for (id_,) in more)] if more else []
                additions += [(holder(state, place),) for place in self.more_hexes(state, target, named)]
                for added in additions:
                    whole = self.completed(state, target, (*named, *added))
                    if whole and (
                        not self._has_floor or self._can_reach_the_table(state, target, whole, tuple(units))
                    ):
                        yield Action(self.id, aim, whole, target)
        yield from (Action(self.id, Form.CANCEL, (), target) for target in plans)

    def _can_reach_the_table(
        self, state: State, target: Place, named: tuple[str, ...], others: tuple[str, ...]
    ) -> bool:
        """Whether the odds are allowed, or would be with more of these units."""

        def is_weak(plan: tuple[str, ...]) -> bool:
            def work_out() -> bool:
                attackers = self.attackers(state, target, plan)
                defenders = self.all_defenders(state, target, plan, state.position.side(attackers[0]))
                return bool(self.too_weak(state, attackers, fresh(state, defenders), target))

            return state.remember(("too weak", target, frozenset(plan)), work_out)

        free = tuple(id_ for id_ in others if id_ not in named)
        if self.hexes(state, target, named)[1:] or self.overruns.are_made(state):
            free = tuple(id_ for id_ in free if not any(self.faults_of(state, target, (*named, id_))))
        if is_weak((*named, *free)):
            return False
        if self.completed(state, target, (*named, *free)):
            return True
        for id_ in free:
            if is_weak(named) and id_ not in named:
                named = self.completed(state, target, (*named, id_)) or named
        return not is_weak(named)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if action.place and self.game.rules.combat and self.attackers(state, action.place, action.pieces):
            yield from dict.fromkeys(self.faults_of(state, action.place, action.pieces))

    def perform(self, state: State, action: Action) -> None:
        plans = {target: plan for target, plan in state[PLANS].items() if target != action.place}
        if action.form is Form.AIM and action.place:
            plans[action.place] = Plan(
                action.pieces,
                action.guessed,
                action.option == INHERITED and not state.known,
                self.inferred(state.draft(), action, action.place) if action.guessed else None,
            )
        state[PLANS] = plans

    def words(self, state: State, action: Action) -> str:
        where = state.world.title(action.place) if action.place else ""
        if action.form is Form.CANCEL:
            return f"call off the attack on {where}"
        assert action.place
        attacked, guns = self.named_enemies(state, action.place, action.pieces)
        where = listed(map(state.world.title, self.hexes(state, action.place, action.pieces)))
        own = (state[id_] for id_ in action.pieces if id_ not in ids((*attacked, *guns)))
        return f"attack {where} with {names(own)}" + (f", against the fire of {names(guns)}" if guns else "")

    def side_of(self, state: State, action: Action) -> str:
        attackers = (
            self.attackers(state, action.place, action.pieces) if action.place and self.names_enemies else []
        )
        return state.position.side(attackers[0]) if attackers else super().side_of(state, action)

    def _side(self, state: State, target: Place) -> str:
        attackers = self.attackers(state, target, state[PLANS][target].pieces)
        return state.position.side(attackers[0]) if attackers else ""

    def end_phase(self, state: State) -> None:
        """A plan lasts until its side's combat is over, as it may be made before the phase button is pressed."""
        state[PLANS] = {
            target: plan._replace(carried=True)
            for target, plan in state[PLANS].items()
            if self._is_to_come(state, target)
        }

    def _is_to_come(self, state: State, target: Place) -> bool:
        attackers, units = self.attackers(state, target, state[PLANS][target].pieces), state.phase.units
        if not attackers:
            return False
        is_for_others = bool(units) and not all(state.position.picks(units, unit) for unit in attackers)
        return is_for_others or not state.is_for("combat", state.position.side(attackers[0]))

    def corrected(self, state: State, piece: Piece) -> None:
        state[FIGHTS] = tuple(
            fight._replace(corrected=True) if piece.id in fight.attackers | fight.defenders else fight
            for fight in state[FIGHTS]
        )

    @can_wait
    @only_with(PLANS)
    def owed(self, state: State) -> Iterator[Owed]:
        for target in state[PLANS]:
            if side := self._side(state, target):
                yield Owed(side, f"roll for the attack on {state.world.title(target)}", (target,))
