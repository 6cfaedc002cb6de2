"""Where a victor may advance to."""

from collections.abc import Collection, Iterator

from adjudicator.engine.figures import Question
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.rules.battle import Battle
from adjudicator.rules.movement import Movement
from adjudicator.rules.reckoning import combat_rules
from adjudicator.rules.retreats import RetreatPaths
from adjudicator.rules.search import Spread
from adjudicator.rules.zoc import Zones
from wargame.places import Place


class AdvancePaths(Rule):
    def length(self, state: State, battle: Battle, unit: Piece) -> int:
        """How many hexes it may go in any direction, the emptied hex being the first."""
        base = battle.result.advance_hexes or combat_rules(self.game).advance.hexes
        return int(state.figure(base, Question("advance", unit)).value)

    def follows(self, state: State, unit: Piece) -> bool:
        return state.position.picks(combat_rules(self.game).advance.along_retreat, unit)

    def ways(
        self,
        state: State,
        battle: Battle,
        unit: Piece,
        emptied: Collection[Place],
        avoiding: Collection[Place] = (),
    ) -> dict[Place, tuple[Place, ...]]:
        """Each place where a unit, as it stood at the roll, may end its advance, with a route there."""
        start, length = unit.place, self.length(state, battle, unit)
        if start is None or length < 1:
            return {}
        around = (start, *state.world.neighbours(start))
        firsts = [place for place in emptied if (place in around or battle.faulted) and place not in avoiding]
        ground = self.book[Movement].ground(state, unit)
        firsts = [place for place in firsts if place not in around[1:] or ground.toll(start, place)]
        ways: dict[Place, tuple[Place, ...]] = {place: (start, place) for place in firsts}
        if length == 1 and not self.follows(state, unit):
            return ways
        losers, zones, rules = battle.losers, self.book[Zones], combat_rules(self.game).advance
        # By email the advance may be shown before the retreat that makes room for it.
        leaving = [id_ for id_, loser in losers.units.items() if state[id_].place == loser.place in emptied]
        front = zones.front(state, battle.victors.side, ignoring=leaving)
        stops = frozenset() if rules.zoc == "ignored" else zones.binding(front, "movement")
        stops -= set(firsts) if rules.zoc == "stops-after-first" else set()
        closed = {start, *front.enemies, *avoiding}

        def spread(starts: list[Place], limit: int, within: Collection[Place] | None = None) -> None:
            def steps(at: Place) -> Iterator[tuple[Place, int]]:
                for to, _ in () if at in stops else ground.steps(at):
                    if to.hex and to not in closed and (within is None or to in within):
                        yield to, 1

            found = Spread(dict.fromkeys(starts, 1), steps, limit)
            for place in found.price:
                ways.setdefault(place, (start, *found.route(place)))

        spread(firsts, length)
        for id_, loser in losers.units.items() if losers.retreat and self.follows(state, unit) else ():
            if loser.place in firsts and losers.now[id_].on_map:
                passed = self.book[RetreatPaths].crossed(state, loser, battle, losers)
                spread([loser.place], losers.retreat, passed)
        return ways
