"""Where a unit may retreat to [S9.8]."""

from collections.abc import Iterator

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.lift import AIRMOBILE, can_use
from adjudicator.games.next_war_poland.theatre import AIRFIELDS, hexes_apart, is_a
from adjudicator.games.next_war_poland.transport import Transport
from adjudicator.games.next_war_poland.weather import Weather
from adjudicator.referee.findings import Finding, counted, illegal, listed
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.movement import Movement
from adjudicator.rules.retreats import Retreats
from adjudicator.rules.search import Spread
from adjudicator.rules.zoc import Front
from adjudicator.table.position import Piece
from wargame.places import Place


class Withdrawals(Retreats, WarChapter):
    def ends(self, unit: Piece, hexes: int, closed: frozenset[Place]) -> set[Place]:
        start, ground, side = (
            unit.place,
            self.referee.chapter(Movement).ground(unit),
            self.position.side(unit),
        )
        if start is None or not unit.number("movement"):
            return set()
        control, closed = self.referee.chapter(Control), closed | self.campaign.closed_to(side)

        def onward(place: Place) -> list[tuple[Place, int]]:
            steps = (
                to for to, _ in ground.steps(place) if to not in closed and self._crosses(unit, place, to)
            )
            return [
                (to, 1)
                for to in steps
                if not (control.must_clear(side, to) and self.theatre.has(to, {"urban"}))
            ]

        reached = Spread({start: 0}, onward, hexes).price
        return {place for place in reached if hexes_apart(start, place) == hexes}

    def _crosses(self, unit: Piece, start: Place, end: Place) -> bool:
        wades = unit.counter.movement_class == "light"
        return wades or not self.is_river(start, end) or bool(self.world.routes_between(start, end))

    def closed(self, front: Front) -> frozenset[Place]:
        return front.held

    def open_to(self, unit: Piece, party: Party, front: Front) -> Iterator[Place]:
        """It may pass through an enemy zone of control, but not end alone in one."""
        control, closed = self.referee.chapter(Control), self.closed(front)
        ends = self.ends(unit, party.retreat, front.enemies) - closed
        return (p for p in ends if p in front.friends or not control.must_clear(party.side, p))

    def runs_gauntlet(self, unit: Piece, to: Place, battle: Battle, party: Party) -> bool:
        """Whether every way there crosses an enemy zone of control."""
        safe = any(
            to in self.ends(unit, party.retreat, self.closed(front)) for front in self.fronts(battle, party)
        )
        return not safe and not self._by_helicopter(unit, to, party)

    def _by_helicopter(self, unit: Piece, to: Place, party: Party) -> bool:
        transport = self.referee.chapter(Transport)
        has_lift = is_a(unit, "airmobile") or transport.limit(AIRMOBILE, party.side) > 0
        if (
            not (unit.place and has_lift and can_use(unit, AIRMOBILE))
            or self.referee.chapter(Weather).now == "storm"
        ):
            return False
        lift = transport.lift(party.side)
        return lift.serves(to, AIRFIELDS) and not lift.by_helicopter(unit.place, to)

    def objection(self, unit: Piece, to: Place, battle: Battle, party: Party) -> Finding | None:
        fronts = list(self.fronts(battle, party))
        if unit.place is None or any(to in self.open_to(unit, party, front) for front in fronts):
            return None
        if self._by_helicopter(unit, to, party):
            return None
        if hexes_apart(unit.place, to) != party.retreat:
            code, why = "retreat.wrong-distance", f"it must end {counted(party.retreat, 'hex', 'hexes')} away"
        elif any(to in self.ends(unit, party.retreat, f.enemies) & self.closed(f) for f in fronts):
            code, why = "retreat.into-zoc", "it would be alone in an enemy zone of control"
        else:
            code, why = "retreat.blocked", "the enemy, a river or ground that it may not enter is in the way"
        others = sorted(self.at(place) for place in self.open_to(unit, party, party.front))
        instead = (
            f"it could go to {listed(others, 'or')}"
            if others
            else "with no way out it stays, and checks efficiency"
        )
        return illegal(
            code,
            f"{unit.name} may not retreat from {self.at(unit.place)} to {self.at(to)}: {why}; {instead}.",
            pieces=(unit,),
            places=(to,),
            route=(unit.place, to),
            reconstructed=self.world.site(to).reconstructed,
        )
