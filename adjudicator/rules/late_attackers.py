"""Attackers that the players add to a declared attack without telling the module."""

from collections.abc import Hashable, Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, names, silent
from adjudicator.engine.hints import Hints
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import State
from adjudicator.rules.attacks import COMBAT_ROLL, Attack
from adjudicator.rules.fights import PLANS, Plan
from adjudicator.rules.inferred import selections
from adjudicator.rules.reckoning import combat_rules

NOT_IN_IT = r"sits?|sitting|stays?|staying|rests?|watch\w*|(?:just|only) (?:those|these|them)|nobody else"


class LateAttackers(Verb):
    """Units that join a declared attack without the module being told: by a word, or by being picked."""

    id = "join-attack"
    unseen = Leeway(
        "combat.joined",
        "The result needs more attackers than were declared. I take it that {}.",
        price=slips.SPOKEN_OF,
        may_be_fault=True,
    )
    unseen_before = (COMBAT_ROLL,)
    outlasts_other_dice = True
    spoken = r"join\w*|add\w*|also|too|as well|plus|includ\w*|help\w*|forg[eo]t\w*"

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        for guess in self.guesses(state) if hints.picked or hints.is_fresh else ():
            is_named = all(hints.names_piece(state[id_]) for id_ in guess.pieces)
            is_spoken = hints.has_just(self.spoken) or (is_named and not hints.has_just(NOT_IN_IT))
            if is_spoken or self._is_shown(state, guess, hints):
                yield guess

    def doubts(self, state: State, guess: Action, hints: Hints) -> Iterator[Finding]:
        if self._is_shown(state, guess, hints):
            return
        if hints.has_just(self.spoken) and not (
            hints.has_just(NOT_IN_IT) or self._means_another(state, guess, hints)
        ):
            yield silent("only a word shows it", unlikely=slips.COMMON)
        else:
            yield silent("the chat does not say so", unlikely=slips.RARE)

    def _means_another(self, state: State, guess: Action, hints: Hints) -> bool:
        """`The 147th fires too` adds that unit, and no unnamed one."""
        whole, side = self._plan(state, guess).pieces, self.side_of(state, guess)
        others = (unit for unit in state.position.units(side) if unit.id not in whole)
        return not any(hints.names_piece(state[id_]) for id_ in guess.pieces) and any(
            map(hints.names_piece, others)
        )

    def _is_shown(self, state: State, guess: Action, hints: Hints) -> bool:
        return hints.picked.issuperset(guess.pieces) or self._is_counted_in(state, guess, hints)

    def _is_counted_in(self, state: State, guess: Action, hints: Hints) -> bool:
        """Whether the chat gives the new totals, and not just the old with a halving forgotten."""
        assert guess.place
        attack, whole = self.book[Attack], guess._replace(pieces=self._plan(state, guess).pieces)
        declared = attack.attackers(state, guess.place, state[PLANS][guess.place].pieces)
        printed = sum(unit.number(combat_rules(self.game).attack) for unit in declared)
        return (
            hints.has_just(attack.totals(state, whole))
            and attack.reckoning(state, guess.place, whole.pieces).attack != printed
        )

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
