"""In a Land Area, combat units shield headquarters and artillery [6.4]."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, illegal, names, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.combat.attackers import NAMED_STACK
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.theatre import is_a, is_combat_unit
from adjudicator.rules.battles import BATTLES
from adjudicator.rules.fights import have_defended
from wargame.places import Place


def is_shielded(unit: Piece) -> bool:
    return is_a(unit, "hq", "artillery")


class Screening(WarRule):
    """The other stacks may be attacked afterward, so it is judged as the segment ends."""

    def _screen(self, state: State, area: Place, side: str) -> list[Piece]:
        """The combat units there that have not been attacked."""
        attacked = have_defended(state)
        units = (unit for unit in self.stack(state, area, side) if unit.id not in attacked)
        return [unit for unit in units if is_combat_unit(unit) and not is_shielded(unit)]

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        """Strict play forms a stack for an attack that is already declared, so a combat unit comes first."""
        unit = (
            self.theatre.grounded(state[action.piece]) if action.verb == "defend" and action.piece else None
        )
        if unit and unit.place and is_shielded(unit):
            screen = self._screen(state, unit.place, state.position.side(unit))
            if screen and state[NAMED_STACK].isdisjoint(other.id for other in screen):
                yield silent(f"{unit.name} is not attacked alone while {names(screen)} is not.")

    def end_phase(self, state: State) -> None:
        for battle in state[BATTLES] if "combat" in state.phase.does else ():
            area, units = battle.target, tuple(battle.defenders.units.values())
            if battle.moment != state.moment or area.hex or not all(map(is_shielded, units)):
                continue
            if screen := self._screen(state, area, battle.defenders.side):
                message = f"{names(units)} was attacked in {self.at(area)}, though {names(screen)} was not."
                state.say(illegal("combat.cannot-attack", message, rule="6.4", pieces=units, places=(area,)))
