"""Untried units: nobody knows their strength until they first fight."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, about, ids, illegal, legal, names, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State, itself
from adjudicator.rules.attacks import Attack
from adjudicator.rules.combat_roll import NOT_TURNED
from adjudicator.rules.fights import FIGHTS, PLANS
from adjudicator.rules.reckoning import combat_rules
from wargame.game import Game

TURNED = Fact[frozenset[str]](frozenset(), "phase", about=itself)
"""Units that players have turned up for a combat that is yet to be rolled."""


class Untried(Verb):
    """Players turn them up before they roll, to work out the odds. The roll itself turns up any that they did not."""

    id = "turn-up"
    forms = (Form.FLIP,)
    faults: ClassVar[Sequence[str]] = ("untried.peeked", NOT_TURNED)
    rethought_until = "next"

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.combat) and any(each.back_is == "untried" for each in game.counters.values())

    def prepare(self) -> None:
        self.attack = self.book[Attack]

    def fits(self, state: State, seen: Action) -> bool:
        return state[seen.piece].untried and state[seen.piece].on_map and bool(state.moment.turn)

    def _could_fight(self, state: State, unit: Piece) -> bool:
        openings = self.attack.openings(state)
        return unit.place in openings or any(unit in units for units in openings.values())

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        if not (self._could_fight(state, unit) or unit.id in self._declared(state)):
            message = f"{unit.name} was turned up in {state.phase.name}, with no combat to call for it."
            yield illegal("untried.peeked", message, **about(unit))

    def perform(self, state: State, action: Action) -> None:
        state.handle(action)
        if not state.at_fault:
            unit = state[action.piece]
            state[TURNED] |= {unit.id}
            state.say(legal("untried.turned", f"{unit.name} is turned up.", **about(unit)))

    def _declared(self, state: State) -> set[str]:
        """Everyone in a declared attack."""
        return {
            id_
            for target, plan in state[PLANS].items()
            for place in self.attack.hexes(state, target, plan.pieces)
            for id_ in (*plan.pieces, *ids(state.position.units_at(place)))
        }

    def after(self, state: State, action: Action) -> None:
        if state[TURNED] and (fights := state[FIGHTS]):
            state[TURNED] = state[TURNED].difference(*(each.attackers | each.defenders for each in fights))

    def corrected(self, state: State, piece: Piece) -> None:
        state[TURNED] -= {piece.id}

    def unfinished(self, state: State) -> Iterator[Finding]:
        units = [state[id_] for id_ in sorted(state[TURNED] - self._declared(state))] if state[TURNED] else []
        # Who made an attack that was only inferred is not known.
        if any(fight.guessed for fight in state[FIGHTS]):
            units = [unit for unit in units if state.side not in ("", state.position.side(unit))]
        if not units:
            return
        message = f"{names(units)} {'were' if units[1:] else 'was'} turned up, and did not fight."
        found = illegal("untried.peeked", message)
        if combat_rules(self.game).below_table == "forbidden":
            found = unchecked("untried.unknown", f"{message} The odds may have proved too low to attack.")
        yield replace(found, **about(*units), cause=Cause((self.id,), ids(units)))

    def words(self, state: State, action: Action) -> str:
        return f"turn up {state[action.piece].name}"
