"""Chemical weapons: who may use them, how often, and at what price [16.9, S18.2.4]."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, illegal, legal, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.formations import commands
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import is_a, is_within
from adjudicator.rules.attacks import COMBAT_ROLL
from wargame.places import Place

POINTS, VP_EACH = 12, 5
USED = Fact(0)
FRESH = Fact[Mapping[Place, str]]({}, "phase")
"""The markers that have been put down, and that no attack has spent."""


class ChemicalWeapons(WarRule):
    """A marker is spent by the first attack that it is put down for. What it does to that attack is not checked."""

    faults = ("chemical.no-headquarters", "chemical.too-many")

    def after(self, state: State, action: Action) -> None:
        target = action.place
        if target and action.form in (Form.ADD, Form.DRAG) and state[action.piece].counter.id == "chemical":
            state[FRESH] = {**state[FRESH], target: action.piece}
        elif target and action.verb == COMBAT_ROLL and (marker := state[FRESH].get(target)):
            state[FRESH] = {place: id_ for place, id_ in state[FRESH].items() if place != target}
            attackers = [state[id_] for id_ in action.pieces]
            if state.position.side(attackers[0]) == NON_ALLIED and state.position.has_marker(
                target, "chemical"
            ):
                state[USED] += 1
                state.say(replace(self._ruling(state, target, attackers), cause=Cause(pieces=(marker,))))

    def _ruling(self, state: State, target: Place, attackers: Sequence[Piece]) -> Finding:
        use = f"Chemical weapons are used on {self.at(target)}"
        if not self.uses("chemical-weapons"):
            verdict, code, words = unchecked, "chemical.unknown", "but the match does not name that option"
        elif state[USED] > POINTS:
            verdict, code, words = illegal, "chemical.too-many", f"and all {POINTS} points are spent"
        # The Standard Game offers the option, and has no headquarters.
        elif self.terms.advanced and not self._has_headquarters(state, target, attackers):
            words = "but no Russian headquarters that commands an attacker is in range"
            verdict, code = illegal, "chemical.no-headquarters"
        else:
            verdict, code, words = legal, "chemical.used", f"which gives the Allies {VP_EACH} VP"
        stand_in = code == "chemical.no-headquarters"
        return verdict(code, f"{use}, {words}.", rule="16.9", places=(target,), reconstructed=stand_in)

    def _has_headquarters(self, state: State, target: Place, attackers: Sequence[Piece]) -> bool:
        return any(
            hq.place == target or is_within(hq.place, target, int(hq.number("range")))
            for hq in state.position.units(NON_ALLIED)
            if is_a(hq, "hq") and hq.face.nation == "russia" and not is_a(hq, "supreme")
            if any(commands(hq, unit) for unit in attackers)
        )
