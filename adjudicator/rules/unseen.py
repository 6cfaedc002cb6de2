"""Losses, retreats and advances from attacks that the referee did not see declared."""

from collections.abc import Collection
from itertools import takewhile

from adjudicator.referee.chapter import Chapter, Need, Passage
from adjudicator.referee.findings import unchecked
from adjudicator.rules.combat import Combat
from adjudicator.rules.movement import Movement
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.combat import duties
from wargame.places import Place

LONGEST_RETREAT = 3
"""In hexes: a longer drag is no combat result."""


class UnseenAttacks(Chapter):
    """After a roll with no attack, or on joining a game in mid-turn, what happens at the front is unchecked."""

    def join(self) -> None:
        self._front: dict[str, Place] = {}
        self._said: set[str] = set()
        self._joined = self._opened = self.referee.moment
        if not self.referee.known:
            self._open(hexes=1 if "movement" in self.referee.phase.does else 2)

    def _open(self, hexes: int = 2) -> None:
        """Attackers may have advanced, or gone back, so any unit near an enemy may have been in the fight."""
        self._opened = self.referee.moment
        for unit in self.position.units():
            if unit.place and (self._is_near_enemy(unit, unit.place, hexes) or self._by_a_gap(unit)):
                if self._moves_and_fights():
                    self._front.pop(unit.id, None)
                self._front.setdefault(unit.id, unit.place)

    def _moves_and_fights(self) -> bool:
        """In such a phase, a move does not show that the results are all carried out."""
        return {"movement", "combat"}.issubset(self.referee.phase.does)

    def _is_near_enemy(self, unit: Piece, place: Place, hexes: int = 1) -> bool:
        near = {place}
        for _ in range(hexes):
            near.update([step for each in near for step in self.world.neighbours(each)])
        return any(enemy.place in near for enemy in self.position.enemies(self.position.side(unit)))

    def _moved(self) -> Collection[str]:
        movement = self.referee.find(Movement)
        return movement.journeys if movement else ()

    def _by_a_gap(self, unit: Piece) -> bool:
        """On joining, the defender may be dead already, and the advance still to come."""
        return not self.referee.known and self.referee.is_for("combat", self.position.side(unit))

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        # Only the event in hand can be read by what follows it.
        if isinstance(event, ev.Rolled) and position is self.position:
            opens = self.referee.chapter(Combat).plans.opens_combat(event)
            return Need("combat", self.referee.side) if opens else None
        return None

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Rolled):
            combat = self.referee.chapter(Combat)
            if combat.loose_roll or combat.unread:
                combat.unread = False
                self._open()
        elif isinstance(event, ev.Attacked) and self.referee.known and not self._said:
            self._front.clear()
        elif isinstance(event, ev.Moved) and event.piece in self._front and self._retreats_first(event):
            del self.referee.chapter(Movement).journeys[event.piece]
            self._excuse(event.piece)
            del self._front[event.piece]
        elif isinstance(event, ev.Moved) and event.piece in self._front and self._is_no_move(event):
            journeys = self.referee.chapter(Movement).journeys
            drag = journeys[event.piece].drags.pop()
            if not journeys[event.piece].drags:
                del journeys[event.piece]
            self.referee.report_passage(Passage(self.position[event.piece], (drag.to,)))
            self._excuse(event.piece)

    def _is_no_move(self, event: ev.Moved) -> bool:
        """Whether a drag that was taken for a move can only be a retreat or an advance."""
        if not (self._moves_and_fights() and event.piece in self._moved() and self._is_within_retreat(event)):
            return False
        journey = self.referee.chapter(Movement).journeys[event.piece]
        last = journey.drags[-1]
        return (
            last.when == self.referee.now
            and last.to == event.to
            and journey.trace(journey.drags).failed is last
        )

    def _retreats_first(self, event: ev.Moved) -> bool:
        """Whether a unit's first drag in its movement phase draws it out of contact, and another follows."""
        if event.piece not in self._moved() or not event.to or not self._is_within_retreat(event):
            return False
        unit = self.position[event.piece]
        first = len(self.referee.chapter(Movement).journeys[unit.id].drags) == 1
        leaves = self._is_near_enemy(unit, self._front[unit.id]) and not self._is_near_enemy(unit, event.to)
        rest = takewhile(lambda later: not isinstance(later, ev.Phased), self.referee.upcoming())
        return (
            first and leaves and any(isinstance(later, ev.Moved) and later.piece == unit.id for later in rest)
        )

    def end_phase(self) -> None:
        if self._moves_and_fights() and self._opened == self.referee.moment:
            return
        # A log may open on a movement phase that was over, but for the button.
        if "movement" in self.referee.phase.does and (self._moved() or self.referee.moment != self._joined):
            self._front.clear()
            self._said.clear()

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Moved | ev.Flipped) or event.piece not in self._front:
            return False
        unit, moved = self.position[event.piece], self._moved()
        too_late = unit.id in moved or (moved and self.position.side(unit) != self.referee.side)
        if too_late and not self._moves_and_fights():
            return False
        # What it has done, it may think better of while the combat phase lasts.
        rethinks = unit.id in self._said and "combat" in self.referee.phase.does
        if isinstance(event, ev.Flipped):
            fits = rethinks or not unit.reduced
        elif event.to and event.to.hex:
            fits = (rethinks or unit.on_map) and self._is_within_retreat(event)
            if fits:
                self.referee.report_passage(Passage(unit, (event.to,)))
        else:
            fits = unit.on_map
        if fits:
            self._excuse(unit.id)
        return fits

    def _is_within_retreat(self, event: ev.Moved) -> bool:
        start, end = self._front[event.piece].hex, event.to.hex if event.to else None
        return not (start and end) or start.distance(end) <= self._longest()

    def _excuse(self, id_: str) -> None:
        if id_ not in self._said:
            self._said.add(id_)
            unit = self.position[id_]
            message = f"{unit.name} seems to be carrying out the result of an attack that I could not follow."
            self.referee.rule(
                unchecked("result.unknown", message, pieces=(unit,), places=(self._front[id_],))
            )

    def _longest(self) -> int:
        results = self.game.rules.combat.results.values() if self.game.rules.combat else ()
        hexes = [
            duty.retreat for r in results for effects in (r.attacker, r.defender) for duty in duties(effects)
        ]
        return max([1, *hexes]) if hexes else LONGEST_RETREAT
