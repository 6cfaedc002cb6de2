"""8.4 A move that waits for its dice."""

from dataclasses import replace
from typing import TYPE_CHECKING

from adjudicator.games.red_dragon_falling import routes
from adjudicator.games.red_dragon_falling.distances import weigh
from adjudicator.games.red_dragon_falling.routes import Force, Leg
from adjudicator.games.red_dragon_falling.state import Roll, Stamp
from adjudicator.referee.findings import names
from adjudicator.rulings import Verdict

if TYPE_CHECKING:
    from adjudicator.games.red_dragon_falling.movement import Move


class UnrolledMove:
    """A long drag with no dice. They may come in a later log, until its side acts again."""

    def __init__(self, move: "Move", force: Force, legs: list[Leg]) -> None:
        self.war, self.move, self.force, self.legs = move.war, move, force, legs
        self.end = legs[-1].to.place
        self.what = f"{names(force.units)} {move.start.id} to {self.end.id}"
        self.stray_dice = self._told = False

    def moves(self, piece: str) -> bool:
        return any(unit.id == piece for unit in self.force.units)

    def awaits(self) -> tuple[str, str]:
        return self.move.side, f"roll for the move of {self.what}"

    def take(self, roll: Roll) -> None:
        """The dice have come. If they fall short, or nothing else has happened, the force may be dragged again."""
        war, move = self.war, self.move
        move.roll, move.at = roll, roll.at
        verdict, code, rule, why = weigh(self.force, self.legs, roll, move.resumed)
        if self._is_intact() and (verdict == Verdict.ILLEGAL or war.last_move is move):
            war.action = move.resume()
        else:
            del war.unrolled[move.side]
            self._say(verdict, code, rule, why, roll.at)

    def remind(self) -> None:
        if not self._told:
            self._told = True
            why = f"needs {routes.cost(self.legs)} MF, and its dice are still to be rolled."
            self._say(Verdict.UNCHECKED, "move.no-roll", "8.4", why, self.move.at)

    def give_up(self, at: Stamp) -> None:
        move = self.move
        verdict, code, rule, why = weigh(self.force, self.legs, move.roll, move.resumed)
        if self.stray_dice:
            verdict, why = Verdict.UNCHECKED, f"{why} A plain roll since then may have been meant for it."
        elif move.at.log < at.log and not self._is_intact():
            return  # It was lost before it could be rolled for, and stays unchecked.
        if move.at.log < at.log:
            why += f" It was dragged at step {move.at.step} of {self.war.referee.record.plays[move.at.log].name}."
        self._say(verdict, code, rule, why, move.at if move.at.log == at.log else at)

    def _is_intact(self) -> bool:
        return all(self.war.truth[unit.id] == replace(unit, place=self.end) for unit in self.force.units)

    def _say(self, verdict: Verdict, code: str, rule: str, why: str, at: Stamp) -> None:
        route = [self.move.start, *(leg.to.place for leg in self.legs)]
        self.war.say(
            verdict,
            code,
            rule,
            f"{self.what} {why}",
            at=at,
            pieces=self.force.units,
            places=[self.move.start, self.end],
            route=route,
            reconstructed=rule == "8.5" and self.war.stand_in(route),
        )
