"""Where the enemy stands, and where he holds ground without standing."""

from collections.abc import Collection, Hashable, Iterable
from functools import partial
from typing import NamedTuple

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.rules.conditions import asks_only_of_the_unit, for_steps, holds
from adjudicator.rules.scene import Hexes, Informant, Scene, States
from adjudicator.rules.step_tests import StepCondition
from wargame import select
from wargame.places import Place
from wargame.world import World

KEPT_FRONTS = 64


class Front(NamedTuple):
    """The table as one side faces it at one instant."""

    enemies: frozenset[Place]
    friends: frozenset[Place]
    zoc: frozenset[Place]
    """Enemy zones of control."""

    @property
    def held(self) -> frozenset[Place]:
        """The enemy's hexes, and his zones where no friend stands."""
        return self.enemies | (self.zoc - self.friends)


NO_FRONT = Front(frozenset(), frozenset(), frozenset())


class Zones(Informant):
    def prepare(self) -> None:
        self.rules = self.game.rules.zoc
        self._around: dict[tuple[int, Place | None], tuple[Place, ...]] = {}
        self._enemies: dict[Hashable, tuple[frozenset[Place], frozenset[Place]]] = {}
        self._friends: tuple[Hashable, frozenset[Place]] = None, frozenset()
        self._lapse_with_unit = asks_only_of_the_unit(self.rules.unless if self.rules else "")
        self._zones: dict[str, tuple[Hashable, tuple[Place, ...]]] = {}
        """Each unit's, with what it rested on."""

    def front(
        self, state: State, side: str, unit: Piece | None = None, ignoring: Collection[str] = ()
    ) -> Front:
        """With a unit: only the zones that bind its movement, and any other friends that open them."""
        rules, position = self.rules, state.position
        slips = unit is not None and self._ignores_zones(state, unit)
        key = (
            side,
            slips,
            frozenset(ignoring),
            position.version(but_for=side),
            id(state.world),
            self.depends_on(state),
            rules and rules.unless and (state.moment if self._lapse_with_unit else self._lapses(state, side)),
        )
        found = self._enemies.get(key)
        if found is None:
            if len(self._enemies) > KEPT_FRONTS:
                self._enemies.clear()
            enemies = [enemy for enemy in position.enemies(side) if enemy.id not in ignoring]
            exerting = self.exerting(state, enemies)
            if rules and slips:
                exerting = [enemy for enemy in exerting if position.picks(rules.binds_all, enemy)]
            zoc = frozenset().union(*map(partial(self.zone_of, state), exerting))
            found = self._enemies[key] = frozenset([e.place for e in enemies if e.place]), zoc
        return Front(found[0], self._friendly(state, side, unit), found[1])

    def _friendly(self, state: State, side: str, but_for: Piece | None) -> frozenset[Place]:
        rules, position = self.rules, state.position
        if but_for is None:
            if self._friends[0] != (key := (side, position.version())):
                self._friends = key, frozenset([own.place for own in position.units(side) if own.place])
            return self._friends[1]
        # Listing friends for every drag is dear in a large game, and they seldom matter to a move.
        if not (rules and ("movement" in rules.friends_negate or "cost" in rules.friends_negate)):
            return frozenset()
        return frozenset([own.place for own in position.units(side) if own.place and own.id != but_for.id])

    def _ignores_zones(self, state: State, unit: Piece) -> bool:
        """One that may, for all that the logs show, is taken to."""
        rules = self.rules
        if rules is None or not state.position.picks(rules.ignored_by, unit):
            return False
        return not rules.ignored_when or (
            holds(state, rules.ignored_when, Scene.of(state, unit)._replace(as_last_checked=True))
            is not False
        )

    def depends_on(self, state: State) -> Hashable:
        """Whatever else a game's zones change with, besides the enemy's units and the map."""
        return None

    def exerting(self, state: State, units: list[Piece]) -> Iterable[Piece]:
        """Those of one side's units that have a zone of control."""
        picks = state.position.picks
        return [unit for unit in units if picks(self.rules.exerted_by, unit)] if self.rules else []

    def zone_of(self, state: State, unit: Piece) -> tuple[Place, ...]:
        """The hexes that the zone of a unit which has one reaches now."""
        if not (self.rules and self.rules.unless):
            return self._around.get((id(state.world), unit.place)) or self.around(state, unit.place)
        key, known = (unit, state.moment, id(state.world)), self._zones.get(unit.id)
        if known is None or known[0] != key or not self._lapse_with_unit:
            around, lapse = self.around(state, unit.place), self._lapse(state, unit)
            if lapse.alternatives:
                around = tuple(other for other in around if not lapse.holds(state.world, unit.place, other))
            known = self._zones[unit.id] = key, around
        return known[1]

    def _lapse(self, state: State, unit: Piece) -> StepCondition:
        """A zone that may have lapsed, for all that the logs show, is taken to have."""
        scene = Scene(state.position.side(unit), unit, unit.place, as_last_checked=True)
        return for_steps(state, self.rules.unless if self.rules else "", scene)

    def _lapses(self, state: State, side: str) -> tuple[StepCondition, ...]:
        enemies = state.position.enemies(side)
        return state.remember(("lapses", side), lambda: tuple(self._lapse(state, unit) for unit in enemies))

    def states(self) -> States:
        return {"in-zoc": self._is_in_zone}

    def hexes(self) -> Hexes:
        return {"from-zoc": self._enemy_zones, "into-zoc": self._enemy_zones}

    def _is_in_zone(self, state: State, unit: Piece, scene: Scene) -> bool:
        return unit.place in self._enemy_zones(state, scene._replace(side=state.position.side(unit)))

    def _enemy_zones(self, state: State, scene: Scene) -> frozenset[Place]:
        def printed() -> frozenset[Place]:
            enemies = self.exerting(state, state.position.enemies(scene.side))
            return frozenset(
                hex_ for enemy in enemies if enemy.place for hex_ in self.around(state, enemy.place)
            )

        if scene.as_last_checked:
            return state.remember(("printed zoc", scene.side), printed)
        return state.remember(("zoc", scene.side), lambda: self.front(state, scene.side).zoc)

    def around(self, state: State, place: Place | None) -> tuple[Place, ...]:
        """The hexes that a zone of control reaches from here."""
        key = id(state.world), place
        if key not in self._around:
            others = state.world.neighbours(place) if place and place.kind == "hex" else ()
            self._around[key] = tuple(to for to in others if place and self.extends(state.world, place, to))
        return self._around[key]

    def binding(self, front: Front, purpose: str) -> frozenset[Place]:
        """The enemy zones that no friendly unit cancels for `movement`, `cost`, `supply` or `retreat`."""
        return front.zoc - front.friends if self.rules and purpose in self.rules.friends_negate else front.zoc

    def extends(self, world: World, place: Place, other: Place) -> bool:
        rules = self.rules
        if rules is None or other.kind != "hex" or other in select.place_set(world, rules.not_into):
            return False
        hexsides = world.terrain_between(place, other) if rules.not_across else ()
        return not any(hexside.id in rules.not_across for hexside in hexsides)
