"""9.0 Subverting an enemy force."""

from adjudicator.games.red_dragon_falling import capitals, chores, recycling, turns
from adjudicator.games.red_dragon_falling.attempts import Attempt
from adjudicator.games.red_dragon_falling.state import enemy
from adjudicator.games.red_dragon_falling.war import War
from adjudicator.referee.findings import names
from adjudicator.rulings import Verdict
from adjudicator.table.position import Piece


class Subversion(Attempt):
    price, rule, kind = 2, "9.4", "subvert"

    def __init__(self, war: War, piece: str, spent: int | None) -> None:
        turns.catch_up(war, war.now)
        if war.shown(piece).on_map and not war.truth[piece].on_map and not war.is_a("air", war.truth[piece]):
            chores.used(war, [war.truth[piece]], war.now)
        target = war.truth[piece]
        super().__init__(war, enemy(war.side(target)), self._aim(war, target), spent)
        self._judge_target()

    def _aim(self, war: War, target: Piece) -> str:
        self.place = target.place
        self.force = war.units_at(target.place) or [target]
        return f"subverting {war.land.name(target.place) if target.on_map else target.name}"

    def change_target(self, piece: str, spent: int) -> bool:
        """Nothing is settled until a die is rolled."""
        target = self.war.truth.pieces.get(piece)
        if self.dice or self.barred or not target or self.war.side(target) == self.side:
            return False
        self.name_price(0)
        self.what = self._aim(self.war, target)
        self._judge_target()
        return self.name_price(spent)

    def _judge_target(self) -> None:
        war = self.war
        self.barred = self._bar()
        if self.barred:
            code, rule, message = self.barred
            message = f"{war.who(self.side)} try to subvert {message}"
            war.say(Verdict.ILLEGAL, code, rule, message, pieces=self.force, places=[self.place])
            war.excuse(self.force)

    def _bar(self) -> tuple[str, str, str] | None:
        war, first = self.war, self.force[0]
        if not first.on_map and first not in war.air(enemy(self.side)):
            return "subvert.not-in-play", "9.1", f"{first.name}, which is not in play."
        if self.place == war.capital(enemy(self.side)):
            return (
                "subvert.capital",
                "9.2",
                f"{war.land.name(self.place)}, which is safe as a capital.",
            )
        if all(war.is_a("taiwanese", unit) for unit in self.force):
            return "subvert.taiwanese", "9.3", f"{first.name}, which is safe when it stands alone."
        return None

    def aims_at(self, piece: str) -> bool:
        return any(unit.id == piece for unit in self.force)

    def needs(self) -> int:
        return 1

    def succeed(self, verdict: Verdict) -> None:
        war = self.war
        if self.barred:
            if self.barred[0] == "subvert.capital":
                capitals.unseat(war, enemy(self.side), "12.1")
            return
        for unit in self.force:
            if war.is_a("taiwanese", unit):
                recycling.destroy(war, unit, "subvert.not-carried-out", "9.3", self.side)
            else:
                turned = war.turned(war.truth[unit.id], self.side)
                war.expect(turned, self.side, "subvert.not-carried-out", "9.4", f"flip {unit.name}")
        turncoats = [unit for unit in self.force if not war.is_a("taiwanese", unit)]
        message = f"{war.who(self.side)} win over {names(turncoats)}: rolled {self.rolled}."
        war.say(verdict, "subvert.resolved", "9.4", message, pieces=self.force, places=[self.place])

    def leave_open(self) -> None:
        self.war.excuse(self.force)

    def fail(self) -> None:
        war, why = self.war, f"{self.what} failed: rolled {self.rolled}, needing a 1"
        if not self.barred:
            war.last_target = (self.place, "subvert.wrong-result", why)
            war.say(Verdict.LEGAL, "subvert.resolved", "9.4", f"{why}.", at=self.at, places=[self.place])
