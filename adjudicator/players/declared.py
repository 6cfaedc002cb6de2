"""The attacks that are declared and wait for their dice."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, Protocol, runtime_checkable

from adjudicator.engine.actions import COMBAT, Action, Form
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.rules import columns
from adjudicator.rules.combat_roll import CombatRoll
from adjudicator.rules.fights import PLANS
from adjudicator.rules.reckoning import Reckoning, combat_rules
from wargame.game import Game
from wargame.places import Place


class Declared(NamedTuple):
    attackers: list[Piece]
    target: Place
    reckoning: Reckoning
    """With the support that has been given so far."""


def declared_attacks(state: State) -> Iterator[Declared]:
    roll = state.book.find(CombatRoll)
    for target, plan in state[PLANS].items():
        if roll and (attackers := roll.attack.attackers(state, target, plan.pieces)):
            action = roll.action(*attackers, place=target)
            if roll.parties(state, action)[1]:
                yield Declared(attackers, target, roll.reckoning(state, action))


def chances_of(game: Game, reckoning: Reckoning) -> dict[str, Fraction]:
    """Of each result."""
    if reckoning.automatic:
        return {reckoning.automatic: Fraction(1)}
    return columns.chances(
        reckoning.chart, reckoning.column, game.die, combat_rules(game).dice, reckoning.modifier
    )


@runtime_checkable
class Reckons(Protocol):
    def reckoning(self, state: State, action: Action) -> Reckoning: ...


def reckoning_of(state: State, action: Action) -> Reckoning | None:
    """The odds of a roll on a combat table; None for any other action."""
    verb = state.book.verbs[action.verb]
    if action.form is Form.ROLL and action.option == COMBAT and action.place and isinstance(verb, Reckons):
        return verb.reckoning(state, action._replace(dice=()))
    return None
