"""Changes, rolls and declarations that no rule accounts for, in any game."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import COMBAT, HANDLING, Action, Form
from adjudicator.engine.findings import Finding, about, note, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Otherwise
from adjudicator.engine.state import Fact, State, itself

RULED_ON = Fact[frozenset[str]](frozenset(), "phase", about=itself)
"""Pieces that have had their one such ruling in this phase."""


class Unaccounted(Otherwise):
    faults: ClassVar[Sequence[str]] = ("move.wrong-phase", "unit.flipped", "unit.eliminated", "unit.returned")

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if action.form in (Form.ROLL, Form.PRESS):
            yield self.idle_button(state, action)
        elif action.form is Form.ADD:
            yield from self.copied(state, action)
        elif action.form in (Form.DRAG, Form.FLIP) and (finding := self.uncalled_for(state, action)):
            yield silent(unlikely=slips.UNUSUAL) if action.piece in state[RULED_ON] else finding

    def idle_button(self, state: State, action: Action) -> Finding:
        rules, pieces = self.game.rules.combat, tuple(state[id_] for id_ in action.pieces)
        if button := self.game.actions.get(action.option):
            what = f"{button.name}: the roll of {action.total}" if action.dice else button.name
            return unchecked("action.unread", f"{what} fits nothing that is going on.", **about(*pieces))
        if (
            rules
            and len(action.dice) == rules.dice
            and (action.option == COMBAT or "combat" in state.phase.does)
        ):
            message = f"A {action.total} was rolled, and I can see no attack that it was for."
            return unchecked("combat.undeclared", message, unlikely=slips.VERY_RARE if action.place else 0)
        return note("dice.no-purpose", f"A roll of {action.total} was for nothing that I can see.")

    def copied(self, state: State, action: Action) -> Iterator[Finding]:
        counter = self.game.counters[action.option]
        if counter.kind in ("unit", "support") and not counter.unlimited:
            copy = Piece(action.piece, counter, action.place)
            message = f"{copy.name} is a copy from the palette, so I cannot tell whether it may be in play."
            yield unchecked("table.extra-piece", message, **about(copy), subject=("copy", copy.id))

    def uncalled_for(self, state: State, action: Action) -> Finding | None:
        """None for a drag or a flip that is no business of the rules."""
        raise NotImplementedError

    def perform(self, state: State, action: Action) -> None:
        if action.form in HANDLING:
            state.handle(action)
            if state.at_fault:
                state[RULED_ON] |= {action.piece}

    def corrected(self, state: State, piece: Piece) -> None:
        state[RULED_ON] -= {piece.id}
