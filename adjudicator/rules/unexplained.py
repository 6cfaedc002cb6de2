"""Changes, rolls and declarations that no rule accounts for."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import COMBAT, HANDLING, MARGIN, Action, Form
from adjudicator.engine.findings import Finding, illegal, note, places_of, silent, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Otherwise
from adjudicator.engine.state import Fact, State, itself
from adjudicator.rules.restrictions import why_idle

RULED_ON = Fact[frozenset[str]](frozenset(), "phase", about=itself)
"""Pieces that have had their one such ruling in this phase."""


class Unexplained(Otherwise):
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
            return unchecked(
                "action.unread",
                f"{what} fits nothing that is going on.",
                pieces=pieces,
                places=places_of(pieces),
            )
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
            yield unchecked(
                "table.extra-piece",
                message,
                pieces=(copy,),
                places=places_of([copy]),
                subject=("copy", copy.id),
            )

    def uncalled_for(self, state: State, action: Action) -> Finding | None:
        """None for a drag or a flip that is no business of the rules."""
        unit, to, phase, title = state[action.piece], action.place, state.phase.name, state.world.title
        if not (unit.is_unit and (unit.on_map or is_on_map(to))):
            return None
        places = tuple(place for place in (unit.place, to) if is_on_map(place))
        if action.form is Form.FLIP:
            how = "reduced" if unit.flipped().reduced else "turned over"
            code, message = "unit.flipped", f"{unit.name} was {how} in {phase}, and nothing called for it."
        elif places[1:]:
            code = "move.wrong-phase"
            message = f"{unit.name} moved from {title(places[0])} to {title(places[1])} in {phase}, when it may not."
            if state.is_for("movement", state.position.side(unit)) and (why := why_idle(state, unit)):
                message = f"{unit.name} moved from {title(places[0])} to {title(places[1])}, but {why}."
        elif not unit.on_map:
            code, message = (
                "unit.returned",
                f"{unit.name} was put in {title(places[0])} in {phase}, when it may not enter.",
            )
        elif action.option == MARGIN:
            message = (
                f"{unit.name} was left off the map, beside {title(places[0])}. I take it to be out of play."
            )
            return unchecked(
                "table.off-map", message, pieces=(unit,), places=places, unlikely=slips.LEFT_IN_MARGIN
            )
        else:
            code, message = (
                "unit.eliminated",
                f"{unit.name} was taken off {title(places[0])} in {phase}, and nothing called for it.",
            )
        return illegal(code, message, pieces=(unit,), places=places, route=places if places[1:] else ())

    def perform(self, state: State, action: Action) -> None:
        if action.form in HANDLING:
            state.handle(action)
            if state.at_fault:
                state[RULED_ON] |= {action.piece}

    def corrected(self, state: State, piece: Piece) -> None:
        state[RULED_ON] -= {piece.id}
