"""The defender empties a hex in his own log and plays straight on: the attacker may still advance in his reply."""

from itertools import takewhile

from adjudicator.referee.chapter import Chapter, Passage
from adjudicator.referee.findings import note
from adjudicator.rules.movement import Movement, map_move
from adjudicator.rules.results import Results
from adjudicator.table import events as ev
from adjudicator.table.position import Piece


class MissedAdvances(Chapter):
    def judge(self, event: ev.Event) -> bool:
        results, movement = self.referee.chapter(Results), self.referee.chapter(Movement)
        move = map_move(event, self.position) if results.passed_over else None
        if move is None:
            return False
        unit, to = move
        for battle, log in results.passed_over:
            attacker = battle.attackers.now.get(unit.id)
            if (
                (to, self.referee.now.log) != (battle.target, log + 1)
                or not attacker
                or attacker.place != unit.place
                or self.stack(to, battle.defenders.side)
                or movement.is_immobile(unit)
                or unit.id in movement.journeys
                or (movement.may_move(unit) and not self._moves_on(unit))
            ):
                continue
            message = (
                f"{unit.name} advances after {results.called(battle)}. Play had gone on before it could."
            )
            self.referee.rule(note("advance.late", message, pieces=(unit,), places=(to,)))
            advance = Passage(unit, (to,), when=self.referee.now, kind="advance", start=unit.place)
            self.referee.report_passage(advance)
            return True
        return False

    def _moves_on(self, unit: Piece) -> bool:
        """In its own movement phase, a single drag is simply its move."""
        rest = takewhile(lambda later: not isinstance(later, ev.Phased), self.referee.upcoming())
        return any(isinstance(later, ev.Moved) and later.piece == unit.id for later in rest)
