"""11.0 steps 2 and 5: air support, and the choice of combat table."""

from collections.abc import Iterator, Sequence

from adjudicator.games.visegrad.air_combat import AirCombat
from adjudicator.games.visegrad.aircraft import Aircraft
from adjudicator.games.visegrad.cyberwar import Cyberwar
from adjudicator.games.visegrad.names import other
from adjudicator.referee.findings import illegal, names, note
from adjudicator.rules.odds import Odds
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.charts import Chart
from wargame.places import Place


class VisegradOdds(Odds):
    faults = ("cyberwar.level-too-low",)

    def join(self) -> None:
        self._inherited = set() if self.referee.known else set(self.position.attacks)

    def doubt(self, units: Sequence[Piece], target: Place) -> str:
        cyberwar, side = self.referee.chapter(Cyberwar), self.position.side(units[0])
        inherited = target in self._inherited
        self._inherited.discard(target)
        if target in self.referee.chapter(AirCombat).unseen:
            return "only earlier logs would show the air combat"
        if inherited and not cyberwar.declared and cyberwar.level(side) > cyberwar.level(other(side)):
            return "only earlier logs would show which table was chosen"
        if astray := self.referee.chapter(Aircraft).astray(target, units):
            return f"{names(astray)} may have been meant for it, and is not in the defender's hex"
        return super().doubt(units, target)

    def supporters(self, target: Place) -> list[Piece]:
        flying = (self.referee.chapter(AirCombat).survivor(target, side) for side in self.game.sides)
        return [piece for piece in flying if piece]

    def table(self, side: str, target: Place) -> Chart:
        cyberwar = self.referee.chapter(Cyberwar)
        self.referee.chapter(AirCombat).conclude(target)
        own, enemy = cyberwar.level(side), cyberwar.level(other(side))
        if not cyberwar.declared and own > enemy and (marker := next(self._named_just_after(side), None)):
            cyberwar.declared = marker, self.referee.now
            self.referee.rule(
                note("cyberwar.declared-late", "The Cyberwar table was chosen only after the roll.")
            )
        when = cyberwar.pay_for_table(side)
        if when is None:
            return super().table(side, target)
        if own <= enemy:
            message = (
                f"The Cyberwar table needs the higher Level, and the attacker has {own} against {enemy}."
            )
            self.referee.rule(illegal("cyberwar.level-too-low", message, places=(target,)), when)
        return self.game.charts["cyberwar"]

    def _named_just_after(self, side: str) -> Iterator[Piece]:
        """The marker, if the very next thing after the roll is to spend one."""
        event = next((event for event in self.referee.upcoming() if not isinstance(event, ev.Said)), None)
        expends = isinstance(event, ev.Moved) and (not event.to or self.world.site(event.to).role)
        if isinstance(event, ev.Declared | ev.Moved) and (expends or isinstance(event, ev.Declared)):
            piece = self.position.pieces.get(event.piece)
            if piece and self.position.picks(f"{side} cyberwar", piece):
                yield piece
