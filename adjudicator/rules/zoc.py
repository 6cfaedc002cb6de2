"""Where the enemy stands, and where he holds ground without standing."""

from collections.abc import Collection, Iterable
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


class Zones(Chapter):
    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        self._reach: dict[Place, tuple[Place, ...]] = {}

    def front(self, side: str, unit: Piece | None = None, ignoring: Collection[str] = ()) -> Front:
        """With a unit: only the zones that bind its movement, and its friends but for itself."""
        rules = self.game.rules.zoc
        enemies = [enemy for enemy in self.position.enemies(side) if enemy.id not in ignoring]
        friends = (
            own.place for own in self.position.units(side) if own.place and (not unit or own.id != unit.id)
        )
        exerting = list(self.exerting(enemies))
        if rules and unit and self.position.picks(rules.ignored_by, unit):
            exerting = [enemy for enemy in exerting if self.position.picks(rules.binds_all, enemy)]
        zoc = frozenset(place for enemy in exerting if enemy.place for place in self.around(enemy.place))
        return Front(frozenset(enemy.place for enemy in enemies if enemy.place), frozenset(friends), zoc)

    def exerting(self, units: list[Piece]) -> Iterable[Piece]:
        """Those of one side's units that have a zone of control."""
        rules = self.game.rules.zoc
        return (unit for unit in units if rules and self.position.picks(rules.exerted_by, unit))

    def around(self, place: Place) -> tuple[Place, ...]:
        """The hexes that a zone of control reaches from here."""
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
