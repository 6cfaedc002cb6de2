"""The procedures that the referee leaves to the players, each reported by name [5.6, 6.5, 12.0 to 14.0]."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, places_of, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.combat.attrition import steps_lost
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.territory.control import LANDED
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.battles import BATTLES
from adjudicator.rules.movement import JOURNEYS
from adjudicator.rules.unseen import IN_FIGHT

PROCEDURES = {
    "air": ("Air missions and air combat are not checked", "13.0"),
    "air-points": ("The air points roll is not checked", "S6.1"),
    "air-defense": ("Air defense fire is not checked", "S6.6"),
    "strike": ("Air, missile, artillery and nuclear strikes are not checked", "14.0"),
    "special-forces": ("Special forces missions are not checked", "6.5.1"),
    "naval": ("Sea control, detection, mines and naval movement are not checked", "5.6"),
    "logistics": ("Building depots, supply units and S-400 sites is not checked", "S19.4"),
    "bridge": ("Rolls for bridges are not checked: I go by the markers", "S8.3.4"),
}
BY_ROLL = {"air-combat": "air", "sea-control": "naval"}
BY_PIECE = {
    "aircraft": "air",
    "sof": "special-forces",
    "naval": "naval",
    "strike": "strike",
    "nuclear": "strike",
    "chemical": "strike",
    "mines": "naval",
}
CAUSE_LOSSES = ("strike", "special-forces", "air-defense", "naval")


BEGUN = Fact[frozenset[str]](frozenset(), "phase")
"""The procedures that the players have been at."""
STRUCK = Fact(False, "phase")
FIRED_ON = Fact(False, "phase")
AIRCRAFT_UP = Fact(False, "phase")
"""Since the last combat roll: a roll that may cost steps, air defense fire, and aircraft counters in action."""


class LeftToPlayers(Verb, WarRule):
    """Takes their rolls, and the building of depots. It is never offered."""

    id = "unchecked-procedure"
    forms = (Form.ROLL, Form.DRAG)
    buttons = (*PROCEDURES, *BY_ROLL, "efficiency")

    def meanings(self, state: State, seen: Action) -> list[Action]:
        if seen.form is Form.DRAG:
            piece, is_in_play = state[seen.piece], self.theatre.is_in_play
            fits = is_a(piece, "logistics") and is_in_play(piece.place) != is_in_play(seen.place)
        else:
            fits = self.terms.advanced or seen.option not in ("", "efficiency")
        # Sea control and missiles are rolled for before the game too.
        return [seen] if fits and (state.moment.turn or (seen.dice and seen.option)) else []

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if action.form is Form.ROLL and action.option in ("", "efficiency"):
            message = (
                f"I take the roll of {action.total} to be for an Advanced procedure that is not checked."
            )
            yield unchecked("action.unread", message, unlikely=3)
        elif action.form is Form.DRAG:
            yield silent(unlikely=1)

    def perform(self, state: State, action: Action) -> None:
        if action.form is Form.DRAG:
            state.handle(action)
            self._begin(state, "logistics")
            return
        if (procedure := BY_ROLL.get(action.option, action.option)) in PROCEDURES:
            self._begin(state, procedure)
        if procedure == "air-defense" or not procedure:
            state[FIRED_ON] = True
            state[AIRCRAFT_UP] |= self.terms.advanced and bool(procedure)
        state[STRUCK] |= self.terms.advanced and procedure in ("", "efficiency", "strike", "special-forces")

    def _begin(self, state: State, procedure: str) -> None:
        if procedure not in state[BEGUN] and state.moment.turn:
            words, rule = PROCEDURES[procedure]
            state.say(unchecked(f"{procedure}.unknown", f"{words}.", rule=rule))
            state[BEGUN] |= {procedure}

    def after(self, state: State, action: Action) -> None:
        if action.verb == COMBAT_ROLL:
            state[STRUCK] = state[FIRED_ON] = state[AIRCRAFT_UP] = False
        elif action.form in (Form.DRAG, Form.FLIP, Form.ADD, Form.MARK):
            piece = state[action.piece]
            words = (
                (action.option[:-2],) if action.form is Form.MARK else (piece.counter.id, *piece.counter.tags)
            )
            for word in filter(BY_PIECE.__contains__, words):
                self._begin(state, BY_PIECE[word])
            if is_a(piece, "aircraft"):
                state[AIRCRAFT_UP] = True


class UncheckedLoss(Verb, WarRule):
    """A step that one of those procedures, or a roll in a log that was not given, may have cost. Never offered."""

    id = "unchecked-loss"
    forms = (Form.DRAG, Form.FLIP)

    def fits(self, state: State, seen: Action) -> bool:
        if not (state.moment.turn and steps_lost(state, seen)):
            return False
        # The Second Strike Phase has no place on the phase button, so it follows hard on a combat.
        fighting = seen.piece in state[IN_FIGHT] or any(
            battle.party_of(seen.piece) and battle.moment == state.moment for battle in state[BATTLES]
        )
        unit = state[seen.piece]
        return (state[STRUCK] or not fighting) and bool(
            self._cause(state, unit) or self._is_from_before(state, unit)
        )

    def _cause(self, state: State, unit: Piece) -> str:
        """In the Standard Game only a unit that travels is at risk."""
        causes = [cause for cause in CAUSE_LOSSES if cause in state[BEGUN]]
        if self.terms.advanced:
            return causes[0] if causes else "strike"
        travels = (
            unit.id in state[JOURNEYS] or unit.id in state[LANDED] or "reinforcement" in state.phase.does
        )
        at_risk = travels or self.theatre.is_afloat(unit)
        return next((cause for cause in causes if cause in ("air-defense", "naval") and at_risk), "")

    def _is_from_before(self, state: State, unit: Piece) -> bool:
        if not (
            state.joined and unit.place and state.moment in (state.joined, self.book.after(state.joined))
        ):
            return False
        clears = unit.place.kind == "area" or self.theatre.is_built_up(unit.place)
        return clears or is_a(unit, "paratroops") or state.position.is_marked(unit, "isolated")

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        if cause := self._cause(state, unit):
            words, rule = PROCEDURES[cause]
            message = f"{unit.name} takes a loss outside ground combat. {words}."
        else:
            message, rule = f"{unit.name} takes a loss that a roll in an earlier log may have called for.", ""
        # After a strike it is to be expected, and no slip that a later replacement puts back.
        unlikely = -5.5 if state[STRUCK] else 0
        yield unchecked(
            "loss.unknown", message, rule=rule, pieces=(unit,), places=places_of([unit]), unlikely=unlikely
        )
