"""Where a unit may retreat to."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from adjudicator.engine.findings import Finding, illegal, listed
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.movement import Movement
from adjudicator.rules.odds import combat_rules
from adjudicator.rules.search import Spread
from adjudicator.rules.stacking import Stacking
from adjudicator.rules.zoc import Front, Zones
from wargame.places import Place
from wargame.wording import counted


class RetreatPaths(Rule):
    faults: ClassVar[Sequence[str]] = (
        "retreat.wrong-distance",
        "retreat.into-zoc",
        "retreat.blocked",
        "retreat.overstacked",
    )

    def stands(self, state: State, unit: Piece) -> bool:
        """Whether it loses a step instead."""
        return state.position.picks(combat_rules(self.game).never_retreats, unit)

    def closed(self, front: Front) -> frozenset[Place]:
        if combat_rules(self.game).retreat_into_zoc == "allowed":
            return front.enemies
        return front.enemies | self.book[Zones].binding(front, "retreat")

    def ends(self, state: State, unit: Piece, hexes: int, closed: frozenset[Place]) -> list[Place]:
        """The hexes that far from the unit's, by a path that is open to it."""
        start, ground = unit.place, self.book[Movement].ground(state, unit)
        if start is None or start.hex is None:
            return []
        spread = Spread(
            {start: 0}, lambda at: ((to, 1) for to, _ in ground.steps(at) if to not in closed), hexes
        )
        return [place for place in spread.price if place.hex and start.hex.distance(place.hex) == hexes]

    def fronts(self, state: State, battle: Battle, party: Party) -> Iterator[Front]:
        """A retreat is good if it was open at the roll, is open now, or opens once the other side has gone."""
        zones, other = self.book[Zones], battle.other(party)
        yield party.front
        yield zones.front(state, party.side)
        if gone := party.leaving.union(other.units if other.retreat else ()):
            yield zones.front(state, party.side, ignoring=gone)

    def open_to(self, state: State, unit: Piece, party: Party, front: Front) -> Iterator[Place]:
        ends = self.ends(state, unit, party.retreat, self.closed(front))
        return (place for place in ends if self.book[Stacking].has_room(state, unit, place))

    def ways_out(self, state: State, unit: Piece, battle: Battle, party: Party) -> list[Place]:
        fronts = () if self.stands(state, unit) else self.fronts(state, battle, party)
        return list(
            dict.fromkeys(place for front in fronts for place in self.open_to(state, unit, party, front))
        )

    def is_trapped(self, state: State, unit: Piece, battle: Battle, party: Party) -> bool:
        fronts = party.front, self.book[Zones].front(state, party.side)
        return not all(any(self.open_to(state, unit, party, front)) for front in dict.fromkeys(fronts))

    def objection(self, state: State, unit: Piece, to: Place, battle: Battle, party: Party) -> Finding | None:
        """Why a unit, as it stood at the roll, may not end its retreat there."""
        start, title, hexes = unit.place, state.world.title, party.retreat
        if start is None or to in self.ways_out(state, unit, battle, party):
            return None
        if self.stands(state, unit):
            code, why = "retreat.blocked", "it never retreats, and loses a step instead"
        elif not (start.hex and to.hex) or start.hex.distance(to.hex) != hexes:
            code, why = "retreat.wrong-distance", f"the result calls for {counted(hexes, 'hex', 'hexes')}"
        elif to not in self.ends(state, unit, hexes, party.front.enemies):
            code, why = "retreat.blocked", "the enemy or prohibited terrain is in the way"
        elif all(
            to not in self.ends(state, unit, hexes, self.closed(f)) for f in self.fronts(state, battle, party)
        ):
            code, why = "retreat.into-zoc", "that takes it into an enemy zone of control"
        else:
            code, why = "retreat.overstacked", "it may not stack there"
        if not self.stands(state, unit):
            others = sorted(title(place) for place in self.open_to(state, unit, party, party.front))
            why += (
                f"; it could go to {listed(others, 'or')}" if others else "; with no way out it is eliminated"
            )
        message = f"{unit.name} may not retreat from {title(start)} to {title(to)}: {why}."
        return illegal(code, message, pieces=(unit,), places=(to,), route=(start, to))
