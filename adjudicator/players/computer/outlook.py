"""The map as one side sees it in one phase: what each unit is after, and how good each place is for it."""

import random
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Objective
from adjudicator.engine.state import State
from adjudicator.players.computer.distances import FAR, NEARBY, Distances
from adjudicator.players.computer.worth import WON, Worth
from adjudicator.rules.supply_lines import SupplyLines

# In average units, or as parts of the unit's own worth.
PULL = 0.45
"""For a turn's march towards its goal."""
CAUTION = 0.11
"""For each step of the odds that the enemy could bring against it."""
SHOULDER = 0.05
"""For a friend two hexes off, so that no enemy slips between."""
CUT_OFF = 0.35
PINNED = 0.5
"""For standing next to the enemy where that forces an attack."""
WHIM = 0.02
"""So that no two games are alike."""


class Goal(NamedTuple):
    place: str
    value: float
    need: float
    """The strength that it calls for."""
    post: str = ""
    """For a place to guard: where the way to it should be barred."""


class Outlook:
    def __init__(
        self, state: State, side: str, worth: Worth, distances: Distances, rng: random.Random
    ) -> None:
        self.state, self.side, self.worth, self.distances = state, side, worth, distances
        self._whims = rng.randrange(1, 997)
        self.enemies: dict[str, float] = defaultdict(float)
        """Their attack strength, by place."""
        self.held: dict[str, float] = defaultdict(float)
        """This side's defense strength, by place, with units where they have been told to go."""
        self._paces: dict[str, float] = {}
        for unit in state.position.units():
            assert unit.place
            attack, defense, movement, _ = worth.factors(unit)
            if state.position.side(unit) == side:
                self.held[unit.place.id] += defense or 0.1
            else:
                self.enemies[unit.place.id] += attack
                self._paces[unit.place.id] = max(self._paces.get(unit.place.id, 0), movement)
        combat = state.game.rules.combat
        self._pinned = PINNED if combat and combat.mandatory else 0
        self._victory = worth.victory(state)
        self._objectives = sorted([*worth.objectives(state), *worth.held_by_standing(state, side)])
        self.prizes: dict[str, float] = defaultdict(float)
        """For entering a place."""
        for place, whose, share in self._objectives:
            if whose == side:
                wins = share >= 1 and place.id not in self.enemies
                self.prizes[place.id] += WON if wins else 1.5 * self._victory * min(share, 0.3)
        self.tasks: dict[str, Goal] = {}
        """Each unit's goal, once it has been given one."""
        self._sent: list[float] = []
        self._ways: dict[str, list[dict[str, float]]] = {}
        """To each goal, by movement class."""

    # The rest is worked out when it is asked for, as many a phase needs little of it.

    @cached_property
    def contact(self) -> set[str]:
        return {place for at in self.enemies for place in self.distances.beside[at]}

    @cached_property
    def threat(self) -> dict[str, float]:
        """The enemy's strength, as felt in each place."""
        threat: dict[str, float] = defaultdict(float)
        for at, strength in self.enemies.items():
            rings = self.distances.around(at)
            reach = min(NEARBY, 1 + int(self._paces[at] / self.distances.step))
            for steps in range(1, reach + 1):
                share = strength * (1 - (steps - 1) / reach) ** 2
                for place in rings[steps]:
                    threat[place] += share
        return threat

    @cached_property
    def _dangers(self) -> dict[Objective, dict[str, float]]:
        """Each place that the enemy wants and can reach in time, with how many turns away each of his hexes is."""
        found, turns_left = {}, self.state.book.last_turn - self.state.moment.turn + 1
        for each in self._objectives if self.enemies else ():
            if each.side != self.side and each.place.id not in self.prizes:
                way = self.distances.to(each.place.id, "")
                turns = {at: way.get(at, FAR) / max(pace, 0.1) for at, pace in self._paces.items()}
                if each.worth >= 1:
                    # Some units go faster than they seem to, and this is no place to be wrong about.
                    turns = {at: 0.6 * away for at, away in turns.items()}
                if min(turns.values()) <= turns_left:
                    found[each] = turns
        return found

    @cached_property
    def wards(self) -> dict[str, float]:
        """For standing in a place that the enemy wants."""
        wards: dict[str, float] = defaultdict(float)
        for each in self._objectives:
            if turns := self._dangers.get(each):
                wards[each.place.id] += self._victory * each.worth / max(min(turns.values()), 1) ** 2
        return wards

    @cached_property
    def sieges(self) -> dict[str, float]:
        """The strength that could be brought against such a place next turn."""
        return {
            each.place.id: sum([self.enemies[at] for at, away in turns.items() if away <= 1])
            for each, turns in self._dangers.items()
        }

    @cached_property
    def goals(self) -> list[Goal]:
        average, goals = self.worth.strength, []
        for each in self._objectives:
            at = each.place.id
            need = average + self.threat.get(at, 0) + 2 * self.enemies.get(at, 0)
            if each.side == self.side:
                goals.append(Goal(at, self._victory * min(each.worth, 0.3), need))
            elif turns := self._dangers.get(each):
                nearest = min(turns, key=turns.__getitem__)
                coming = sum([self.enemies[e] / max(away, 1) ** 2 for e, away in turns.items()]) / 3
                value = self._victory * each.worth / max(turns[nearest], 1)
                goals.append(Goal(at, value, average / 2 + min(coming, need), self._post(at, nearest)))
        if not self.prizes:
            # With nothing to take, the enemy himself is worth going for.
            goals += [Goal(at, 0.2, average + 2 * strength) for at, strength in self.enemies.items()]
        return goals

    def _post(self, goal: str, enemy: str) -> str:
        """Part of the way out to meet the nearest enemy."""
        way, path = self.distances.to(goal, ""), [enemy]
        while path[-1] != goal and len(path) < FAR and path[-1] in way:
            path.append(min(self.distances.beside[path[-1]], key=lambda at: way.get(at, FAR)))
        return path[-1 - min(len(path) // 3, 3)] if path[-1] == goal else goal

    def _turns(self, unit: Piece) -> list[float]:
        """To each goal."""
        if not (unit.place and unit.on_map):
            return [1.0] * len(self.goals)
        pace, at, kind = max(self.worth.factors(unit)[2], 1), unit.place.id, unit.counter.movement_class
        if kind not in self._ways:
            self._ways[kind] = [self.distances.to(goal.place, kind) for goal in self.goals]
        return [way.get(at, FAR * pace) / pace for way in self._ways[kind]]

    def goal(self, unit: Piece) -> Goal | None:
        if unit.id in self.tasks:
            return self.tasks[unit.id]
        if self.goals and not self._sent:
            self._sent = [0.0] * len(self.goals)
            every = [(self._turns(own), own) for own in self.state.position.units(self.side)]
            # The nearest units take up a goal first, and leave the rest to look further.
            for turns, own in sorted(every, key=lambda each: (min(each[0]), each[1].id)):
                self._assign(own, turns)
        if self.goals and unit.id not in self.tasks:
            self._assign(unit, self._turns(unit))
        return self.tasks.get(unit.id)

    def _assign(self, unit: Piece, away: list[float]) -> None:
        left = self.state.book.last_turn - self.state.moment.turn + 1
        bids = [
            goal.value / (1 + turns) / (1 + 2 * (sent / goal.need) ** 2) * (0.1 if turns > left else 1)
            for goal, turns, sent in zip(self.goals, away, self._sent, strict=True)
        ]
        best = bids.index(max(bids))
        self.tasks[unit.id] = self.goals[best]
        self._sent[best] += max(self.worth.factors(unit)[:2])

    @cached_property
    def cut_off(self) -> frozenset[str]:
        """Where a unit would have no supply line."""
        state, lines = self.state, self.state.book.find(SupplyLines)
        units = state.position.units(self.side)
        if not (state.game.rules.supply and lines and units and self.side in lines.rules.sources):
            return frozenset()
        if type(lines).lines is not SupplyLines.lines:
            # A game that traces its own lines may do so unit by unit, which is too slow for the whole map.
            return frozenset(unit.place.id for unit in lines.without_line(state, units) if unit.place)
        places = (place for place in state.world.places.values() if place.hex)
        scouts = [Piece(place.id, units[0].counter, place, units[0].back) for place in places]
        return frozenset(scout.id for scout in lines.without_line(state, scouts))

    def leave(self, unit: Piece) -> None:
        if unit.place and unit.on_map:
            at = unit.place.id
            self.held[at] -= self.worth.factors(unit)[1] or 0.1
            if self.held[at] < 0.01:
                del self.held[at]

    def enter(self, unit: Piece, at: str) -> None:
        self.held[at] += self.worth.factors(unit)[1] or 0.1

    def scorer(self, unit: Piece) -> Callable[[str], float]:
        """How good each place would be for a unit, other than by taking it."""
        _, defense, pace, worth = self.worth.factors(unit)
        defense, pace, goal = defense or 0.1, max(pace, 1), self.goal(unit)
        distances, held, threat, wards, cut_off = (
            self.distances,
            self.held,
            self.threat,
            self.wards,
            self.cut_off,
        )
        home = unit.place.id if unit.place and unit.on_map else ""
        way = distances.to(goal.post or goal.place, unit.counter.movement_class) if goal else {}
        pull = PULL * min(max(goal.value, 0.3), 2) ** 0.5 / pace if goal else 0
        slack = distances.step * bool(goal and goal.post)
        pinned, whims, order = self._pinned * worth, self._whims, self.state.world.places

        def score(at: str) -> float:
            away = way.get(at, FAR)
            value = -pull * (away if away > slack else slack)
            friends = held.get(at, 0) - defense * (at == home)
            if at in wards:
                value += wards[at] * (0.15 if friends > 0.01 else 0.7)
            if at in cut_off:
                value -= CUT_OFF * worth
            if menace := threat.get(at):
                odds = menace / ((max(friends, 0) + defense) * distances.cover[at])
                value -= CAUTION * worth * min(odds, 6)
                two_off = distances.around(at)[2]
                value += SHOULDER * min(len(held.keys() & two_off) - (home in two_off), 2)
                if pinned and at in self.contact:
                    value -= pinned
            hex_ = order[at].hex
            return value + (WHIM * ((hex_.q * 31 + hex_.r * 57) * whims % 101) / 101 if hex_ else 0)

        return score
