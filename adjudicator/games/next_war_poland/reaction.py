"""Elite Reaction, or Reaction Movement with the phase button forgotten [S3.0].

Only exploitation lies between the two, and it often goes by with nothing done. So a move that the first forbids
is a fault only once the other side is seen to exploit.
"""

from dataclasses import replace

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.referee.chapter import Passage
from adjudicator.referee.findings import Finding, unchecked
from adjudicator.rules.movement import map_move
from adjudicator.rules.results import Results
from adjudicator.rulings import Verdict
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.sequence import Moment

ELITE_REACTION, EXPLOITATION_MOVEMENT = "elite-reaction", "exploitation-movement"
EXPLOITATION = (EXPLOITATION_MOVEMENT, "exploitation-combat")


class Reaction(WarChapter):
    def join(self) -> None:
        self._doubted: dict[str, tuple[Piece, Finding]] = {}
        """This turn's faults that wait on exploitation, each with its unit as the move left it."""
        self._moved: dict[int, set[str]] = {}
        """By turn, which of these segments have had a move."""
        self._attacking = False
        """Whether the event in hand is part of a reaction attack that leaves exploitation out."""

    @property
    def _reacting(self) -> str:
        return self.referee.side_in(Moment(self.turn, ELITE_REACTION))

    def is_in_doubt(self) -> bool:
        """Whether the button shows Elite Reaction, and the rest of the log does not bear it out."""
        return self.referee.moment.phase == ELITE_REACTION and not self._is_exploited()

    def _is_exploited(self) -> bool:
        shown, results = self.position.moment, self.referee.chapter(Results)
        advancing = {id_ for battle in results.battles for id_ in battle.attackers.units}
        for event in self.referee.upcoming():
            if isinstance(event, ev.Phased):
                shown = event.moment
            is_near = shown.turn == self.turn and shown.phase in (ELITE_REACTION, EXPLOITATION_MOVEMENT)
            if isinstance(event, ev.Attacked) or not is_near:
                break
            if shown.phase == EXPLOITATION_MOVEMENT and isinstance(event, ev.Moved):
                unit = self.position.pieces.get(event.piece)
                if unit and unit.is_unit and unit.id not in advancing and self.theatre.is_in_play(event.to):
                    return self.position.side(unit) != self._reacting
        return False

    def doubt(self, unit: Piece, fault: Finding) -> Finding:
        self._doubted[unit.id] = self.position[unit.id], fault
        message = (
            f"{fault.message} But if there is no exploitation, "
            "this may be Reaction Movement with the phase button forgotten."
        )
        return replace(fault, verdict=Verdict.UNCHECKED, code="move.phase-unknown", message=message)

    def see_move(self) -> None:
        """A unit sets out in the present segment."""
        phase = self.referee.moment.phase
        self._moved.setdefault(self.turn, set()).add(phase)
        if phase != EXPLOITATION_MOVEMENT or self.is_guessed:
            return
        for unit, fault in self._doubted.values():
            if self.position[unit.id].place == unit.place:
                message = f"{fault.message} Exploitation has followed, so that was no Reaction Movement."
                self.referee.rule(replace(fault, message=message))
        self._doubted.clear()

    def corrected(self, piece: Piece) -> None:
        self._doubted.pop(piece.id, None)

    def end_phase(self) -> None:
        if self.referee.moment.phase != ELITE_REACTION:
            self._doubted.clear()

    # The first player's next move would pass for exploitation, and so put a reaction attack out of turn.

    def judge(self, event: ev.Event) -> bool:
        if isinstance(event, ev.Rolled | ev.Declared) and self._may_have_reacted():
            pieces = self.position.pieces
            planned = (pieces[id_] for ids in self.position.attacks.values() for id_ in ids if id_ in pieces)
            self._attacking = {self.position.side(piece) for piece in planned} == {self._reacting}
        return False

    def _may_have_reacted(self) -> bool:
        moved = self._moved.get(self.turn, set())
        pressed_once = self.referee.moment.phase in EXPLOITATION and EXPLOITATION_MOVEMENT not in moved
        return self.is_in_doubt() or (pressed_once and ELITE_REACTION in moved)

    def skips(self, moment: Moment) -> bool:
        return self._attacking and moment.phase in EXPLOITATION and moment.turn == self.turn

    def watch(self, event: ev.Event) -> None:
        self._attacking = False

    def out_of_phase(self, event: ev.Event) -> bool:
        """An exploitation move or two may come before the reaction, all with the button unpressed."""
        move = map_move(event, self.position)
        if not move or not self.is_in_doubt():
            return False
        unit, to = move
        message = (
            f"{unit.name} moved to {self.at(to)} while the phase button showed Elite Reaction. "
            "That may be exploitation with the button forgotten."
        )
        self.referee.rule(unchecked("move.phase-unknown", message, pieces=(unit,), places=(to,)))
        self.referee.report_passage(Passage(unit, (to,)))
        return True
