"""Where a unit may retreat to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from adjudicator.engine.findings import Finding, illegal, listed
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.conditions import holds
from adjudicator.rules.movement import Movement
from adjudicator.rules.reckoning import combat_rules
from adjudicator.rules.retreat_priorities import RetreatPriorities
from adjudicator.rules.scene import Scene, Truth, any_of
from adjudicator.rules.search import Spread
from adjudicator.rules.stacking import Stacking
from adjudicator.rules.travel import JOURNEYS
from adjudicator.rules.zoc import Front, Zones
from wargame.combat import duties
from wargame.combat_settings import Retreats
from wargame.places import Place
from wargame.wording import counted


class RetreatPaths(Rule):
    faults: ClassVar[Sequence[str]] = (
        "retreat.wrong-distance",
        "retreat.into-zoc",
        "retreat.blocked",
        "retreat.overstacked",
    )

    def prepare(self) -> None:
        combat = self.game.rules.combat
        self.retreats = combat.retreat if combat else Retreats()
        self.zones_cost = combat is not None and combat.retreat_into_zoc == "step-loss"
        self._bans = [ban for ban in self.game.rules.restrictions.values() if "retreat" in ban.forbids]

    def stands(self, state: State, unit: Piece) -> Truth:
        """Whether it would now lose a step instead. None if only earlier logs would show."""
        if state.position.picks(combat_rules(self.game).never_retreats, unit):
            return True
        return any_of(holds(state, ban.when, Scene.of(state, unit)) for ban in self._bans)

    def closed(self, front: Front) -> frozenset[Place]:
        if combat_rules(self.game).retreat_into_zoc != "forbidden":
            return front.enemies
        return front.enemies | self.book[Zones].binding(front, "retreat")

    def ends(self, state: State, unit: Piece, hexes: int, closed: frozenset[Place]) -> list[Place]:
        """The hexes that far from the unit's, by a path that is open to it."""
        start, ground = unit.place, self.book[Movement].ground(state, unit)
        if start is None or start.hex is None:
            return []
        if hexes == 1:
            steps = ground.steps(start)
            return [to for to, _ in steps if to not in closed and to.hex and start.hex.distance(to.hex) == 1]
        spread = Spread(
            {start: 0}, lambda at: ((to, 1) for to, _ in ground.steps(at) if to not in closed), hexes
        )
        return [place for place in spread.price if place.hex and start.hex.distance(place.hex) == hexes]

    def fronts(self, state: State, battle: Battle, party: Party) -> Iterator[Front]:
        """A retreat is good if it was open at the roll, is open now, or opens once the other side has gone."""
        zones, other = self.book[Zones], battle.other(party)
        yield party.front
        if (now := zones.front(state, party.side)) != party.front:
            yield now
        if gone := party.leaving.union(other.units if other.retreat else ()):
            yield zones.front(state, party.side, ignoring=gone)

    def has_room(self, state: State, unit: Piece, place: Place) -> bool:
        return self.book[Stacking].has_room(state, unit, place)

    def _had_room(self, state: State, unit: Piece, place: Place, party: Party) -> bool:
        """A retreat that is shown late gains nothing from the moves that its side has made since."""
        if not self.has_room(state, unit, place):
            return False
        journeys = state[JOURNEYS] if state.moment != party.moment and state.side == party.side else {}
        gone = [
            state[id_].moved(place)
            for id_, journey in journeys.items()
            if not journey.arriving and journey.starts[0].place == place and state[id_].place != place
        ]
        if not gone:
            return True
        stack = [each for each in state.position.units_at(place, party.side) if each.id != unit.id]
        return self.book[Stacking].objection(state, [*stack, *gone, unit], place) is None

    def open_to(self, state: State, unit: Piece, party: Party, front: Front) -> Iterator[Place]:
        """The hexes with room for it; failing those, the hexes that it can displace a friend from."""
        ends = self.ends(state, unit, party.retreat, self.closed(front))
        free = (place for place in ends if self._had_room(state, unit, place, party))
        if not self.retreats.displace:
            return free
        if found := list(free):
            return iter(found)
        return (place for place in ends if self.pushes(state, unit, place, party, front))

    def pushes(
        self, state: State, unit: Piece, place: Place, party: Party, front: Front
    ) -> dict[str, list[Place]]:
        """The friends that a unit could displace from a full hex, each with the hexes that it could go to."""
        closed, stacking = self.closed(front).union(party.hexes), self.book[Stacking]

        def movable(pusher: Piece, at: Place) -> Iterator[tuple[Piece, list[Place]]]:
            stack = [each for each in state.position.units_at(at, party.side) if each.id != pusher.id]
            for friend in () if at in party.hexes or self.has_room(state, pusher, at) else stack:
                stays = self.stands(state, friend) or self.book[Movement].is_immobile(friend)
                rest = [pusher, *(each for each in stack if each is not friend)]
                if not (stays or friend.id in party.displaced or stacking.objection(state, rest, at)):
                    yield friend, self.ends(state, friend, 1, closed)

        def gives_way(pusher: Piece, at: Place, tried: set[Place]) -> bool:
            tried.add(at)
            return any(
                self.has_room(state, friend, to) or (to not in tried and gives_way(friend, to, tried))
                for friend, ends in movable(pusher, at)
                for to in ends
            )

        found = {}
        for friend, ends in movable(unit, place):
            free = [to for to in ends if self.has_room(state, friend, to)]
            if ways := free or [to for to in ends if gives_way(friend, to, {place})]:
                found[friend.id] = ways
        return found

    def zones_entered(self, state: State, unit: Piece, party: Party, front: Front) -> dict[Place, int]:
        """For each hex on some open way back: the fewest enemy zones of control that a retreat to it enters."""
        start, ground = unit.place, self.book[Movement].ground(state, unit)
        if start is None or (origin := start.hex) is None:
            return {}
        closed, zoc = self.closed(front), self.book[Zones].binding(front, "retreat")

        def steps(at: Place) -> Iterator[tuple[Place, int]]:
            if at.hex and (gone := origin.distance(at.hex)) < party.retreat:
                for to, _ in ground.steps(at):
                    if to not in closed and to.hex and gone < origin.distance(to.hex) <= party.retreat:
                        yield to, int(to in zoc)

        return Spread({start: 0}, steps).price

    def crossed(self, state: State, unit: Piece, battle: Battle, party: Party) -> set[Place]:
        """The hexes that its retreat may have crossed and left, or may yet."""
        start, end = unit.place, party.now[unit.id].place
        if not (start and start.hex and end and end.hex):
            return set()
        found = set()
        for front in self.fronts(state, battle, party):
            for place in self.zones_entered(state, unit, party, front):
                left = party.retreat - start.hex.distance(place.hex) if place.hex else 0
                if left and (
                    end == start or end in self.ends(state, unit.moved(place), left, self.closed(front))
                ):
                    found.add(place)
        return found

    def best(
        self, state: State, unit: Piece, battle: Battle, party: Party, front: Front
    ) -> list[tuple[str, list[Place]]]:
        """The hexes that are open to it, and then each of the game's priorities with what it leaves of them."""
        places, priorities = list(self.open_to(state, unit, party, front)), self.book.find(RetreatPriorities)
        entered = partial(self.zones_entered, state, unit, party, front)
        narrowed = (
            priorities.narrowed(state, unit, places, battle.other(party).hexes, entered) if priorities else ()
        )
        return [("", places), *narrowed]

    def after_retreat(self, state: State, unit: Piece, battle: Battle, party: Party) -> Party:
        """With what a legal retreat, that is about to be made, leaves owing: steps, or a friend to displace."""
        assert unit.place
        if self.zones_cost:
            fronts = self.fronts(state, battle, party)
            every = (self.zones_entered(state, party.units[unit.id], party, front) for front in fronts)
            toll = min((entered[unit.place] for entered in every if unit.place in entered), default=0)
            party = replace(party, tolls={**party.tolls, unit.id: toll})
        if self.retreats.displace and not self.has_room(state, unit, unit.place):
            party = replace(party, pushing=(*party.pushing, unit))
        return party

    def ways_out(self, state: State, unit: Piece, battle: Battle, party: Party) -> list[Place]:
        def work_out() -> tuple[object, list[Place]]:
            fronts = () if unit.id in party.standing else self.fronts(state, battle, party)
            best = (self.best(state, unit, battle, party, front)[-1][1] for front in fronts)
            # The two are kept, so that no others can come to have their ids.
            return (battle, party), list(dict.fromkeys(place for places in best for place in places))

        return state.remember(("ways out", unit, id(battle), id(party)), work_out)[1]

    def is_trapped(self, state: State, unit: Piece, battle: Battle, party: Party) -> bool:
        fronts = party.front, self.book[Zones].front(state, party.side)
        return not all(self._can_escape(state, unit, party, front) for front in dict.fromkeys(fronts))

    def _can_escape(self, state: State, unit: Piece, party: Party, front: Front) -> bool:
        places = self.open_to(state, unit, party, front)
        if not self.zones_cost:
            return any(places)
        entered = self.zones_entered(state, unit, party, front)
        return any(entered[place] < party.now[unit.id].steps for place in places)

    def objection(self, state: State, unit: Piece, to: Place, battle: Battle, party: Party) -> Finding | None:
        """Why a unit, as it stood at the roll, may not end its retreat there."""
        start, title, hexes = unit.place, state.world.title, party.retreat
        if start is None or to in self.ways_out(state, unit, battle, party):
            return None
        rule = ""
        if unit.id in party.standing:
            code, why = "retreat.blocked", "it never retreats, and loses a step instead"
            for ban in [ban for ban in self._bans if holds(state, ban.when, Scene.of(state, unit))][:1]:
                why, rule = f"by {ban.name} it stands, and loses a step instead", ban.rule
        elif not (start.hex and to.hex) or start.hex.distance(to.hex) != hexes:
            code, why = "retreat.wrong-distance", f"the result calls for {counted(hexes, 'hex', 'hexes')}"
        elif to not in self.ends(state, unit, hexes, party.front.enemies):
            code, why = "retreat.blocked", "the enemy or prohibited terrain is in the way"
        elif all(
            to not in self.ends(state, unit, hexes, self.closed(f)) for f in self.fronts(state, battle, party)
        ):
            code, why = "retreat.into-zoc", "that takes it into an enemy zone of control"
        elif priority := self._broken_priority(state, unit, to, battle, party):
            code, why = "retreat.wrong-priority", priority
        else:
            code, why = "retreat.overstacked", "it may not stack there"
        if unit.id not in party.standing:
            bests = (
                self.best(state, unit, battle, party, front) for front in self.fronts(state, battle, party)
            )
            others = sorted({title(place) for best in bests for place in best[-1][1]})
            fate = "it must take the loss" if duties(party.effects)[1:] else "it is eliminated"
            why += f"; it could go to {listed(others, 'or')}" if others else f"; with no way out {fate}"
        message = f"{unit.name} may not retreat from {title(start)} to {title(to)}: {why}."
        return illegal(code, message, rule=rule, pieces=(unit,), places=(to,), route=(start, to))

    def _broken_priority(self, state: State, unit: Piece, to: Place, battle: Battle, party: Party) -> str:
        for front in self.fronts(state, battle, party):
            (_, opened), *narrowed = self.best(state, unit, battle, party, front)
            if to in opened:
                return next(priority for priority, places in narrowed if to not in places)
        return ""
