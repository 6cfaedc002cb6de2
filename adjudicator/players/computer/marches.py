"""Orders for a whole side's units at once: take what lies open, mass for attacks, and send the rest on."""

import heapq
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property

from adjudicator.engine.actions import Action
from adjudicator.engine.pieces import Piece
from adjudicator.players.computer.fights import Fights
from adjudicator.players.computer.outlook import CUT_OFF, Outlook
from adjudicator.rules.stacking import Stacking
from wargame.places import Place

EFFORT = 0.035
"""What it costs to turn a unit aside for an attack."""
WORTHWHILE = 0.05
URGENT = 2.0
"""A place that is worth more than this to guard has its garrison before anything else is planned."""
MOST_ATTACKERS = 8
SECOND_CHOICES = 3

Ways = Mapping[str, Action]
"""How a unit gets to each place."""


class Marches:
    def __init__(self, outlook: Outlook, fights: Fights, ways: Mapping[str, Ways]) -> None:
        self.outlook, self.fights, self.state = outlook, fights, outlook.state
        self.free = dict(ways)
        self.stacking = self.state.book.find(Stacking)
        self.stacks: dict[str, list[Piece]] = {}
        """With units that have no orders yet where they are, so that each can always stay."""
        for unit in self.state.position.units(outlook.side):
            self.stacks.setdefault(self._home(unit), []).append(unit)
        self._gains: dict[Hashable, float] = {}
        self.orders: list[list[Action]] = []
        """For each unit that goes anywhere, what it should do, and what if that is refused."""

    def plan(self, attacks: bool) -> list[list[Action]]:
        outlook = self.outlook
        stakes = {at: ward for at, ward in outlook.wards.items() if ward > URGENT} | outlook.prizes
        for at in sorted(stakes, key=stakes.__getitem__, reverse=True):
            if not (any(unit.id not in self.free for unit in self.stacks.get(at, ())) or self._relieve(at)):
                self._occupy(at, stakes[at])
            while self._is_weakly_held(at) and self._occupy(at, stakes[at] / 4):
                pass
        if attacks:
            self._mass()
        units = [self.state[id_] for id_ in self.free]
        threat = self.outlook.threat
        for unit in sorted(units, key=lambda unit: (-threat.get(self._home(unit), 0), unit.id)):
            self._send_on(unit)
        return self.orders

    def _home(self, unit: Piece) -> str:
        return unit.place.id if unit.place and unit.on_map else ""

    def _has_room(self, unit: Piece, at: str, joining: Sequence[Piece] = ()) -> bool:
        stack = [*(other for other in self.stacks.get(at, ()) if other.id != unit.id), *joining]
        place = self.state.world.places[at]
        return not (stack and self.stacking and self.stacking.objection(self.state, [*stack, unit], place))

    def _order(self, unit: Piece, *places: str) -> None:
        ways, at = self.free.pop(unit.id), places[0]
        if home := self._home(unit):
            self.stacks[home].remove(unit)
        self.stacks.setdefault(at, []).append(unit)
        self.outlook.leave(unit)
        self.outlook.enter(unit, at)
        if at != home:
            self.orders.append([ways[place] for place in places if place in ways])

    def _missed(self, unit: Piece) -> float:
        """What is left unguarded if it goes."""
        home = self._home(unit)
        alone = len(self.stacks.get(home, ())) == 1
        return 0.7 * self.outlook.wards.get(home, 0) * alone

    def _is_weakly_held(self, at: str) -> bool:
        outlook = self.outlook
        garrison = sum(outlook.worth.factors(u)[1] for u in self.stacks.get(at, ()) if u.id not in self.free)
        vital = outlook.wards.get(at, 0) > 2 * URGENT
        return vital and 2 * garrison * outlook.distances.cover[at] < outlook.sieges.get(at, 0)

    def _relieve(self, at: str) -> bool:
        """Gives a vital place that is in danger to the strongest unit in reach, and sends its garrison on."""
        outlook, stack = self.outlook, self.stacks.get(at, [])
        if stack[1:] or not self._is_weakly_held(at):
            return False

        def defense(unit: Piece) -> float:
            return outlook.worth.factors(unit)[1]

        spare = (self.state[id_] for id_, ways in self.free.items() if at in ways)
        best = max((unit for unit in spare if self._missed(unit) < URGENT / 2), key=defense, default=None)
        if best is None or defense(best) <= sum(map(defense, stack)):
            return False
        if not self._has_room(best, at):
            self._send_on(stack[0], may_stay=False)
        if has_room := self._has_room(best, at):
            self._order(best, at)
        return has_room

    def _occupy(self, at: str, stake: float) -> bool:
        """With the unit that can best be spared, and hold out."""
        outlook, stack = self.outlook, self.stacks.get(at, ())

        def cost(unit: Piece) -> float:
            _, defense, _, worth = outlook.worth.factors(unit)
            menace = outlook.sieges.get(at) or outlook.threat.get(at, 0)
            risk = min(0.05 * menace / (defense or 0.1), worth + stake / 8)
            leaving = self._missed(unit) if self._home(unit) != at else -0.2
            return leaving + risk + worth * (0.1 + CUT_OFF * (at in outlook.cut_off))

        able = [unit for unit in stack if unit.id in self.free]
        able += [self.state[id_] for id_, ways in self.free.items() if at in ways]
        best = min((unit for unit in able if self._has_room(unit, at)), key=cost, default=None)
        if best is None or cost(best) >= stake:
            return False
        self._order(best, at)
        return True

    def _mass(self) -> None:
        """The best attack gets its units first. One that has lost units to a better is thought out again."""
        places = self.state.world.places
        plans = {at: self._assault(places[at]) for at in sorted(self.outlook.enemies)}
        queue = [(-gain, at) for at, (gain, _) in plans.items() if gain > WORTHWHILE]
        heapq.heapify(queue)
        while queue:
            _, at = heapq.heappop(queue)
            force = plans[at][1]
            if all(unit.id in self.free and self._fits(force, index) for index, unit in enumerate(force)):
                for unit in force:
                    self._order(self.state[unit.id], self._home(unit))
                continue
            plans[at] = gain, _ = self._assault(places[at])
            if gain > WORTHWHILE:
                heapq.heappush(queue, (-gain, at))

    def _fits(self, force: Sequence[Piece], index: int) -> bool:
        unit = force[index]
        joining = [each for each in force[:index] if each.place == unit.place != self.state[each.id].place]
        return self._has_room(unit, self._home(unit), joining)

    @cached_property
    def _fighters(self) -> dict[str, tuple[Piece, bool, set[str]]]:
        """Each unit that can attack, whether it is a gun, and where it can stand."""
        units = (self.state[id_] for id_ in self.free)
        return {
            unit.id: (unit, self.fights.guns.is_gun(unit), {*self.free[unit.id], self._home(unit)})
            for unit in units
            if self.outlook.worth.factors(unit)[0]
        }

    def _assault(self, target: Place) -> tuple[float, list[Piece]]:
        """The best force to bring against a hex, with each unit where it would stand."""
        outlook, factors = self.outlook, self.outlook.worth.factors
        beside = [at for at in outlook.distances.beside[target.id] if at not in outlook.enemies]
        behind = [at for at in outlook.distances.around(target.id)[2] if at not in outlook.contact]
        able = []
        for unit, is_gun, places in self._fighters.values():
            near = behind if is_gun else beside
            if unit.id in self.free and not places.isdisjoint(near):
                able.append((unit, [at for at in near if at in places]))
        able.sort(key=lambda entry: (self._missed(entry[0]) > 0.3, -factors(entry[0])[0], entry[0].id))
        defense = sum(factors(unit)[1] for unit in self.state.position.units_at(target))
        if sum(factors(unit)[0] for unit, _ in able) < defense:
            return 0, []
        # The rules' arithmetic is dear, so it is asked only of forces that differ by a column or so.
        sizes, strength, next_asked = [], 0.0, 1.3 * defense
        for force, cost in self._forces(target, able):
            strength += factors(force[-1])[0]
            if strength >= next_asked or (strength >= defense and len(force) == len(able)):
                next_asked = max(1.35 * strength, strength + defense / 2)
                sizes.append((force, cost))
            if strength > 7 * defense * outlook.distances.cover[target.id] and len(force) > 1:
                break
        # From the largest down, for as long as fewer do better.
        best: tuple[float, list[Piece]] = 0, []
        for force, cost in reversed(sizes):
            gain = self._gain(force, target)
            if gain - sizes[0][1] <= WORTHWHILE or (best[1] and gain - cost < best[0]):
                break
            best = max(best, (gain - cost, force), key=lambda plan: plan[0])
        return best

    def _gain(self, force: Sequence[Piece], target: Place) -> float:
        key = target.id, *[(unit.id, self._home(unit)) for unit in force]
        if key not in self._gains:
            prize = self.outlook.prizes.get(target.id, 0) / 2
            self._gains[key] = self.fights.gain(self.state, force, target, prize)
        return self._gains[key]

    def _forces(
        self, target: Place, able: Sequence[tuple[Piece, list[str]]]
    ) -> Iterator[tuple[list[Piece], float]]:
        """Each with one more unit than the last, and what it costs to bring them."""
        outlook, world = self.outlook, self.state.world
        beside, combat = outlook.distances.beside, self.state.game.rules.combat
        entangled = 0.15 if combat and combat.mandatory else 0.02
        force: list[Piece] = []
        open_, cost = set(beside[target.id]), 0.0

        def drawback(at: str) -> float:
            others = len(outlook.enemies.keys() & beside[at]) - 1
            across = bool(world.terrain_between(world.places[at], target))
            return entangled * others + 0.05 * across + 0.5 * CUT_OFF * (at in outlook.cut_off)

        drawbacks = {at: drawback(at) for at in beside[target.id]}
        for unit, spots in able:
            # Spread round the target, to close its ways back.
            spots.sort(
                key=lambda at: drawbacks.get(at, 0) - 0.02 * len(open_.intersection((at, *beside[at])))
            )
            for at in spots:
                trial = [*force, unit.moved(world.places[at])]
                if self._fits(trial, len(force)):
                    force, open_ = trial, open_.difference((at, *beside[at]))
                    cost += drawbacks.get(at, 0) / 2 + (EFFORT + self._missed(unit)) * (
                        at != self._home(unit)
                    )
                    yield force, cost
                    break
            if len(force) == MOST_ATTACKERS:
                return

    def _send_on(self, unit: Piece, may_stay: bool = True) -> None:
        score, home = self.outlook.scorer(unit), self._home(unit)
        scores = {at: score(at) for at in self.free[unit.id]}
        if home and may_stay:
            scores[home] = score(home) + 0.01
        roomy = (
            at for at in sorted(scores, key=scores.__getitem__, reverse=True) if self._has_room(unit, at)
        )
        best = [at for at, _ in zip(roomy, range(SECOND_CHOICES), strict=False)]
        if best:
            self._order(unit, *(best[: best.index(home) + 1] if home in best else best))
