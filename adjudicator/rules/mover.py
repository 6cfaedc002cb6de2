"""How one unit can move, in the position as it stood at one instant."""

from collections.abc import Callable, Collection, Iterable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from adjudicator.engine.pieces import Piece
from adjudicator.rules.ground import Ground
from adjudicator.rules.search import Spread, as_points, as_price
from wargame.places import Place
from wargame.rules import Zoc
from wargame.values import Number, spell

KEPT_REACHES = 4096


class Start(NamedTuple):
    """Where a move may begin: the unit's hex, or a hex by which it enters the map."""

    place: Place
    cost: Number = 0
    walked_in: bool = False
    """Whether it has just entered this hex, so that an enemy zone there stops it."""
    stops: bool = False


class Way(NamedTuple):
    route: tuple[Place, ...]
    price: int


class Ways(MutableMapping[Place, Way]):
    """A route is traced only when it is asked for, as most who list a unit's hexes want just one."""

    def __init__(self, spread: Spread[Place]) -> None:
        self._spread = spread
        self._ways: dict[Place, Way | None] = dict.fromkeys(spread.price)

    def __getitem__(self, place: Place) -> Way:
        return self._ways[place] or Way(self._spread.route(place), self._spread.price[place])

    def __setitem__(self, place: Place, way: Way) -> None:
        self._ways[place] = way

    def __delitem__(self, place: Place) -> None:
        del self._ways[place]

    def discard(self, place: Place | None) -> None:
        if place:
            self._ways.pop(place, None)

    def __contains__(self, place: object) -> bool:
        return place in self._ways

    def __iter__(self) -> Iterator[Place]:
        return iter(self._ways)

    def __len__(self) -> int:
        return len(self._ways)


def _prices(starts: Sequence[Start]) -> dict[Place, int]:
    return {start.place: as_price(start.cost) for start in sorted(starts, key=lambda start: -start.cost)}


@lru_cache(KEPT_REACHES)
def _unopposed(ground: Ground, starts: tuple[Start, ...], limit: int) -> tuple[list[Place], Spread[Place]]:
    """Where a unit could go with no enemy about."""
    halted = {start.place for start in starts if start.stops}
    steps = (lambda at: () if at in halted else ground.steps(at)) if halted else ground.steps
    spread = Spread(_prices(starts), steps, limit)
    return [*spread.price], spread


@dataclass(frozen=True)
class Mover:
    unit: Piece
    ground: Ground
    allowance: Number
    enemies: frozenset[Place] = frozenset()
    zoc: frozenset[Place] = frozenset()
    """The enemy zones that restrict it."""
    dear_zoc: frozenset[Place] = frozenset()
    """Those that cost extra to enter or leave."""
    zoc_rules: Zoc = field(default_factory=Zoc)
    minimum_move: bool = True
    why: str = ""
    """Why the allowance is not the printed one: `out of supply`."""
    extra_for: str = "zone of control"
    """What `extra` is paid for."""

    def without_zoc(self) -> "Mover":
        return replace(self, zoc=frozenset(), dear_zoc=frozenset())

    def avoiding(self, places: Collection[Place]) -> "Mover":
        return replace(self, enemies=self.enemies.union(places))

    def extra(self, start: Place, end: Place) -> Number:
        """What a step costs beyond its terrain."""
        rules = self.zoc_rules
        return rules.leave_cost * (start in self.dear_zoc) + rules.enter_cost * (end in self.dear_zoc)

    def steps(self, place: Place, first: bool) -> Iterable[tuple[Place, int]]:
        """Where it can go next, and at what price; `first` if it has not moved yet."""
        rules, in_zoc = self.zoc_rules, place in self.zoc
        if in_zoc and (rules.locks if first else rules.stops):
            return ()
        steps = self.ground.steps(place)
        if not self.enemies.isdisjoint(self.ground.exits(place)):
            steps = tuple([step for step in steps if step[0] not in self.enemies])
        if (rules.leave_cost and place in self.dear_zoc) or (
            rules.enter_cost and not self.dear_zoc.isdisjoint(self.ground.exits(place))
        ):
            steps = tuple((end, price + as_price(self.extra(place, end))) for end, price in steps)
        if not in_zoc or rules.zoc_to_zoc == "allowed":
            return steps
        if rules.zoc_to_zoc == "whole-move" and first:
            return [(end, as_price(self.allowance) if end in self.zoc else price) for end, price in steps]
        return [step for step in steps if step[0] not in self.zoc]

    @property
    def _is_plain(self) -> bool:
        """Whether, like most units, it feels nothing but the ground outside the enemy's zones."""
        rules = self.zoc_rules
        return type(self).steps is Mover.steps and not (rules.enter_cost or rules.leave_cost)

    def headings(self, starts: tuple[Start, ...]) -> tuple[list[Place], Callable[[Place], Way]] | None:
        """Where it could go unopposed, and its way towards each until the enemy stops it.

        Such a way is the one that `reach` has. None if the enemy changes prices too, so that it might not be.
        """
        if type(self) is not Mover or not self._is_plain or self.zoc_rules.zoc_to_zoc == "whole-move":
            return None
        places, spread = _unopposed(self.ground, starts, as_price(self.allowance))
        fresh = [start.place for start in starts if not start.walked_in]

        def towards(place: Place) -> Way:
            route = spread.route(place)
            for index, (at, end) in enumerate(pairwise(route), 1):
                if end in self.enemies or (at in self.zoc and end not in dict(self.steps(at, at in fresh))):
                    return Way(route[:index], spread.price[at])
            return Way(route, spread.price[place])

        return places, towards

    def spread(
        self, starts: Sequence[Start], goal: Place | None = None, limit: int | None = None
    ) -> Spread[Place]:
        fresh = {start.place for start in starts if not start.walked_in}
        halted = {start.place for start in starts if start.stops}
        zoc, by_ground, is_plain = self.zoc, self.ground.steps, self._is_plain

        def steps(at: Place) -> Iterable[tuple[Place, int]]:
            if halted and at in halted:
                return ()
            return by_ground(at) if is_plain and at not in zoc else self.steps(at, at in fresh)

        return Spread(_prices(starts), steps, limit, [goal] if goal else (), self.enemies if is_plain else ())

    def way(self, starts: Sequence[Start], goal: Place, limit: int | None = None) -> Way | None:
        """The cheapest route; with no limit, however dear."""
        spread = self.spread(starts, goal, limit)
        return Way(spread.route(goal), spread.price[goal]) if goal in spread else None

    def reach(self, starts: Sequence[Start]) -> Ways:
        """Every place where it can end its move."""
        spread = self.spread(starts, limit=as_price(self.allowance))
        ways = Ways(spread)
        ways.update(self.single_steps(starts, but_for=spread.price))
        return ways

    def single_steps(self, starts: Sequence[Start], but_for: Collection[Place] = ()) -> dict[Place, Way]:
        """Where the right to move one hex, whatever it costs, takes it."""
        if not self.minimum_move:
            return {}
        return {
            end: Way((start.place, end), price)
            for start in starts
            if not (start.walked_in or start.stops)
            for end, price in self.steps(start.place, first=True)
            if end not in but_for
        }

    def arithmetic(self, route: Sequence[Place]) -> str:
        """`1 into 2015, 2+1 river into 2016`."""
        parts = []
        for start, end in pairwise(route):
            toll, extra = self.ground.toll(start, end), self.extra(start, end)
            words = (toll.words if toll else "prohibited") + (
                f"+{spell(extra)} {self.extra_for}" if extra else ""
            )
            if start in self.zoc and end in self.zoc and self.zoc_rules.zoc_to_zoc == "whole-move":
                words = f"all {spell(self.allowance)} from zone to zone"
            parts.append(f"{words} into {self.ground.world.title(end)}")
        return ", ".join(parts)

    def stops_along(self, route: Sequence[Place], spent: int = 0) -> list[Place]:
        """The places on a route that it can get to."""
        reached = []
        for index, (start, end) in enumerate(pairwise(route)):
            first = index == 0 and not spent
            price = dict(self.steps(start, first)).get(end)
            if price is None or (
                as_points(spent + price) > self.allowance and not (first and self.minimum_move)
            ):
                break
            spent += price
            reached.append(end)
        return reached
