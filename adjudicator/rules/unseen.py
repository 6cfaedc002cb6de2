"""Losses, retreats and advances from attacks that the referee did not see declared."""

from adjudicator.referee.chapter import Chapter
from adjudicator.referee.findings import unchecked
from adjudicator.rules.combat import Combat
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.combat import duties
from wargame.places import Place

LONGEST_RETREAT = 3
"""In hexes: a longer drag is no combat result."""


class UnseenAttacks(Chapter):
    """After a roll with no attack, or on joining a game in mid-turn, what happens at the front is unchecked."""

    def join(self) -> None:
        self._front: dict[str, Place] = {}
        self._said: set[str] = set()
        does = self.referee.phase.does
        if not self.referee.known and "movement" not in does:
            self._open()

    def _open(self) -> None:
        """Attackers may have advanced, or gone back, so any unit near an enemy may have been in the fight."""
        units, side = self.position.units(), self.position.side
        for unit in units:
            if unit.place and unit.id not in self._front:
                near = {
                    far
                    for step in self.world.neighbours(unit.place)
                    for far in (step, *self.world.neighbours(step))
                }
                if any(
                    other.place in near and side(other) != side(unit) for other in units
                ) or self._by_a_gap(unit):
                    self._front[unit.id] = unit.place

    def _by_a_gap(self, unit: Piece) -> bool:
        """On joining, the defender may be dead already, and the advance still to come."""
        return not self.referee.known and self.referee.is_for("combat", self.position.side(unit))

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Rolled) and self.referee.chapter(Combat).loose_roll:
            self._open()
        elif isinstance(event, ev.Attacked) and self.referee.known and not self._said:
            self._front.clear()

    def begin_phase(self) -> None:
        if "movement" in self.referee.phase.does:
            self._front.clear()
            self._said.clear()

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Moved | ev.Flipped) or event.piece not in self._front:
            return False
        unit, start = self.position[event.piece], self._front[event.piece]
        if isinstance(event, ev.Flipped):
            fits = not unit.reduced
        elif event.to and event.to.hex and start.hex:
            fits = start.hex.distance(event.to.hex) <= self._longest()
        else:
            fits = unit.on_map
        if fits and unit.id not in self._said:
            self._said.add(unit.id)
            message = (
                f"{unit.name} seems to be carrying out the result of an attack that I did not see declared."
            )
            self.referee.rule(unchecked("result.unknown", message, pieces=(unit,), places=(start,)))
        return fits

    def _longest(self) -> int:
        results = self.game.rules.combat.results.values() if self.game.rules.combat else ()
        hexes = [
            duty.retreat for r in results for effects in (r.attacker, r.defender) for duty in duties(effects)
        ]
        return max([1, *hexes]) if hexes else LONGEST_RETREAT
