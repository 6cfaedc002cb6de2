"""Chemical weapons: who may use them, at what price, and what they do [16.9, S18.2.4]."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, illegal, legal, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.facts import forget
from adjudicator.games.next_war_poland.setting.formations import commands
from adjudicator.games.next_war_poland.setting.markers import fresh_id
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import is_a, is_within
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.supply.status import Logistics
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.fights import PLANS
from wargame.places import Place

POINTS, VP_EACH, EFFICIENCY_LOST = 12, 5, 3
MARKER = "chemical"
USED = Fact(0)
FRESH = Fact[Mapping[Place, str]]({}, "turn")
"""The markers that have been put down, and that no attack has spent."""
LINGERING = Fact[frozenset[Place]](frozenset(), "turn")
"""The hexes where one has been spent. It does nothing on later turns, whether or not it is tidied away."""


def is_gassed(state: State, unit: Piece) -> bool:
    """In a Land Area, only the defenders of the one combat are."""
    place = unit.place
    is_fresh = place and place in state[FRESH] and state.position.has_marker(place, MARKER)
    return place in state[LINGERING] or bool(is_fresh and state.position.side(unit) == ALLIED)


class ChemicalWeapons(WarVerb):
    """A marker is spent by the first attack that it is put down for. On a table, any way to put it there serves."""

    id = "use-chemicals"
    faults = ("chemical.no-headquarters", "chemical.too-many")

    def join(self, state: State) -> None:
        state[LINGERING] = self.marked_hexes(state, MARKER)

    def _leftovers(self, state: State) -> list[Piece]:
        markers = state.position.select(MARKER) if state[USED] else ()
        return [m for m in markers if m.on_map and m.place not in (*state[LINGERING], *state[FRESH])]

    def offers(self, state: State) -> Iterator[Action]:
        yield from (self.action(marker, form=Form.REMOVE) for marker in self._leftovers(state))
        may_use = self.uses("chemical-weapons") and state.is_for("combat", NON_ALLIED)
        for target, plan in state[PLANS].items() if may_use and state[USED] < POINTS else ():
            attackers = [state[id_] for id_ in plan.pieces]
            if not state.position.has_marker(target, MARKER) and self._is_ordered(state, target, attackers):
                yield Action(self.id, Form.ADD, (fresh_id(state, MARKER),), target, amount=0, option=MARKER)

    def owed(self, state: State) -> Iterator[Owed]:
        for marker in self._leftovers(state) if "weather" in state.phase.does else ():
            yield self.awaits(NON_ALLIED, f"take the marker off {self.at(marker.place)}")

    def side_of(self, state: State, action: Action) -> str:
        return NON_ALLIED

    def words(self, state: State, action: Action) -> str:
        if action.form is Form.ADD:
            return f"use chemical weapons on {self.at(action.place)}"
        return f"take the Chemical Weapons marker off {self.at(state[action.piece].place)}"

    def after(self, state: State, action: Action) -> None:
        target = action.place
        if target and action.form in (Form.ADD, Form.DRAG) and state[action.piece].counter.id == MARKER:
            state[FRESH] = {**state[FRESH], self.theatre.ground_of(target): action.piece}
        elif target and action.verb == COMBAT_ROLL and (marker := state[FRESH].get(target)):
            forget(state, FRESH, target)
            attackers = [state[id_] for id_ in action.pieces]
            if state.position.side(attackers[0]) == NON_ALLIED and state.position.has_marker(target, MARKER):
                state[USED] += 1
                state[LINGERING] |= {target} if target.hex else set()
                state.say(replace(self._ruling(state, target, attackers), cause=Cause(pieces=(marker,))))

    def _ruling(self, state: State, target: Place, attackers: Sequence[Piece]) -> Finding:
        use = f"Chemical weapons are used on {self.at(target)}"
        if not self.uses("chemical-weapons"):
            verdict, code, words = unchecked, "chemical.unknown", "but the match does not name that option"
        elif state[USED] > POINTS:
            verdict, code, words = illegal, "chemical.too-many", f"and all {POINTS} points are spent"
        elif not self._is_ordered(state, target, attackers):
            words = "but no supplied Russian headquarters that commands an attacker is in range"
            verdict, code = illegal, "chemical.no-headquarters"
        else:
            verdict, code, words = legal, "chemical.used", f"which gives the Allies {VP_EACH} VP"
        stand_in = code == "chemical.no-headquarters"
        return verdict(code, f"{use}, {words}.", rule="16.9", places=(target,), reconstructed=stand_in)

    def _is_ordered(self, state: State, target: Place, attackers: Sequence[Piece]) -> bool:
        """The Standard Game offers the option, and has no headquarters."""
        return not self.terms.advanced or any(
            hq.place == target or is_within(hq.place, target, int(hq.number("range")))
            for hq in state.position.units(NON_ALLIED)
            if is_a(hq, "hq") and hq.face.nation == "russia" and not is_a(hq, "supreme")
            if any(commands(hq, unit) for unit in attackers) and not self.book[Logistics].is_out(state, hq)
        )
