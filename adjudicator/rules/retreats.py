"""Where a unit may retreat to."""

from collections.abc import Iterator
from typing import ClassVar

from adjudicator.referee.chapter import Chapter
from adjudicator.referee.findings import Finding, illegal, listed
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.movement import Movement
from adjudicator.rules.odds import combat_rules
from adjudicator.rules.search import Spread
from adjudicator.rules.stacking import Stacking
from adjudicator.rules.zoc import Front, Zones
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.wording import counted


class Retreats(Chapter):
    faults: ClassVar[tuple[str, ...]] = (
        "retreat.wrong-distance",
        "retreat.into-zoc",
        "retreat.blocked",
        "retreat.overstacked",
    )

    def stands(self, unit: Piece) -> bool:
        """Whether it loses a step instead."""
        return self.position.picks(combat_rules(self.game).never_retreats, unit)

    def closed(self, front: Front) -> frozenset[Place]:
        if combat_rules(self.game).retreat_into_zoc == "allowed":
            return front.enemies
        return front.enemies | self.referee.chapter(Zones).binding(front, "retreat")

    def ends(self, unit: Piece, hexes: int, closed: frozenset[Place]) -> set[Place]:
        """The hexes that far from the unit's, by a path that is open to it."""
        start, ground = unit.place, self.referee.chapter(Movement).ground(unit)
        if start is None or start.hex is None:
            return set()
        spread = Spread(
            {start: 0}, lambda at: ((to, 1) for to, _ in ground.steps(at) if to not in closed), hexes
        )
        return {place for place in spread.price if place.hex and start.hex.distance(place.hex) == hexes}

    def fronts(self, battle: Battle, party: Party) -> Iterator[Front]:
        """A retreat is good if it was open at the roll, is open now, or opens once the other side has gone."""
        zones = self.referee.chapter(Zones)
        yield party.front
        yield zones.front(party.side)
        other = battle.attackers if party is battle.defenders else battle.defenders
        if gone := party.leaving.union(other.units if other.retreat else ()):
            yield zones.front(party.side, ignoring=gone)

    def open_to(self, unit: Piece, party: Party, front: Front) -> Iterator[Place]:
        stacking = self.referee.chapter(Stacking)
        return (
            place
            for place in self.ends(unit, party.retreat, self.closed(front))
            if stacking.fits(unit, place)
        )

    def is_trapped(self, unit: Piece, battle: Battle, party: Party) -> bool:
        fronts = party.front, self.referee.chapter(Zones).front(party.side)
        return not all(any(self.open_to(unit, party, front)) for front in dict.fromkeys(fronts))

    def objection(self, unit: Piece, to: Place, battle: Battle, party: Party) -> Finding | None:
        """Why a unit, as it stood at the roll, may not end its retreat there."""
        start, fronts, title = unit.place, list(self.fronts(battle, party)), self.world.title
        if start is None:
            return None
        if self.stands(unit):
            code, why = "retreat.blocked", "it never retreats, and loses a step instead"
        elif any(to in self.open_to(unit, party, front) for front in fronts):
            return None
        elif not (start.hex and to.hex) or start.hex.distance(to.hex) != party.retreat:
            code, why = (
                "retreat.wrong-distance",
                f"the result calls for {counted(party.retreat, 'hex', 'hexes')}",
            )
        elif to not in self.ends(unit, party.retreat, party.front.enemies):
            code, why = "retreat.blocked", "the enemy or prohibited terrain is in the way"
        elif all(to not in self.ends(unit, party.retreat, self.closed(front)) for front in fronts):
            code, why = "retreat.into-zoc", "that takes it into an enemy zone of control"
        else:
            code, why = "retreat.overstacked", "it may not stack there"
        others = sorted(title(place) for place in self.open_to(unit, party, party.front))
        instead = (
            f"; it could go to {listed(others, 'or')}" if others else "; with no way out it is eliminated"
        )
        why += "" if self.stands(unit) else instead
        message = f"{unit.name} may not retreat from {title(start)} to {title(to)}: {why}."
        return illegal(code, message, pieces=(unit,), places=(to,), route=(start, to))
