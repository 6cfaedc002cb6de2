"""Where the enemy stands, and where he holds ground without standing."""

from collections.abc import Collection, Iterable
from itertools import chain
from typing import NamedTuple

from adjudicator.referee.chapter import Chapter
from adjudicator.referee.referee import Referee
from adjudicator.table.position import Piece
from wargame import select
from wargame.places import Place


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


class Zones(Chapter):
    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        self._reach: dict[Place, tuple[Place, ...]] = {}
        self._reach_in = self.world
        """Play may change the map."""
        self._enemies: dict[tuple[str, bool], tuple[object, frozenset[Place], frozenset[Place]]] = {}

    def front(self, side: str, unit: Piece | None = None, ignoring: Collection[str] = ()) -> Front:
        """With a unit: only the zones that bind its movement, and any other friends that open them."""
        rules = self.game.rules.zoc
        slips = bool(rules and unit and self.position.picks(rules.ignored_by, unit))
        enemies, zoc = self._enemy(side, slips, ignoring)
        # Listing friends for every drag is dear in a large game, and they seldom matter to a move.
        matter = not unit or (rules and {"movement", "cost"}.intersection(rules.friends_negate))
        units = self.position.units(side) if matter else ()
        friends = [own.place for own in units if own.place and (not unit or own.id != unit.id)]
        return Front(enemies, frozenset(friends), zoc)

    def _enemy(
        self, side: str, slips: bool, ignoring: Collection[str]
    ) -> tuple[frozenset[Place], frozenset[Place]]:
        """Where the enemy stands, and his zones. They hold until something other than the side's units changes."""
        position, rules = self.position, self.game.rules.zoc
        state = (
            position,
            id(self.world),
            self.referee.moment,
            frozenset(ignoring),
            position.changes_but_for(side),
        )
        seen = self._enemies.get((side, slips))
        if seen is None or seen[0] != state:
            enemies = [enemy for enemy in position.enemies(side) if enemy.id not in ignoring]
            exerting = list(self.exerting(enemies))
            if rules and slips:
                exerting = [enemy for enemy in exerting if position.picks(rules.binds_all, enemy)]
            zoc = frozenset(chain.from_iterable(self.around(e.place) for e in exerting if e.place))
            seen = self._enemies[side, slips] = state, frozenset(e.place for e in enemies if e.place), zoc
        return seen[1], seen[2]

    def exerting(self, units: list[Piece]) -> Iterable[Piece]:
        """Those of one side's units that have a zone of control."""
        rules = self.game.rules.zoc
        return (unit for unit in units if rules and self.position.picks(rules.exerted_by, unit))

    def around(self, place: Place) -> tuple[Place, ...]:
        """The hexes that a zone of control reaches from here."""
        if self._reach_in is not self.world:
            self._reach, self._reach_in = {}, self.world
        if place not in self._reach:
            others = self.world.neighbours(place) if place.kind == "hex" else ()
            self._reach[place] = tuple(other for other in others if self._extends(place, other))
        return self._reach[place]

    def binding(self, front: Front, purpose: str) -> frozenset[Place]:
        """The enemy zones that no friendly unit cancels for `movement`, `cost`, `supply` or `retreat`."""
        rules = self.game.rules.zoc
        return front.zoc - front.friends if rules and purpose in rules.friends_negate else front.zoc

    def _extends(self, place: Place, other: Place) -> bool:
        rules = self.game.rules.zoc
        if rules is None or other.kind != "hex" or select.picks_place(self.world, rules.not_into, other):
            return False
        return not any(hexside.id in rules.not_across for hexside in self.world.terrain_between(place, other))
