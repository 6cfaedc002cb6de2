"""A unit's drags in one phase, and whether some legal route joins them."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from adjudicator.referee.findings import Finding, When, illegal
from adjudicator.rules.mover import Mover, Start, Way
from adjudicator.rules.search import fine, points
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.values import spell


class Drag(NamedTuple):
    to: Place
    when: When
    mover: Mover


class Trace(NamedTuple):
    """A route through the drags as far as they are legal, and the first drag that is not."""

    way: Way
    failed: Drag | None = None


@dataclass
class Journey:
    unit: Piece
    starts: tuple[Start, ...]
    arriving: bool = False
    drags: list[Drag] = field(default_factory=list)
    ruled: int = 0
    """How many of the drags have had their ruling."""
    faulted: bool = False
    resumed: bool = False
    """Whether other units moved between two of its drags."""

    def trace(self, drags: list[Drag]) -> Trace:
        way = Way((), 0)
        for drag in drags:
            allowed = fine(drag.mover.allowance)
            limit = max([allowed, *(fine(start.cost) for start in self.starts)])
            leg = self.leg(way, drag.to, drag.mover, limit)
            if leg is None or (leg.price > allowed and len(leg.route) > 1):
                leg = (
                    None
                    if len(way.route) > 1
                    else drag.mover.single_steps(self.next_starts(way)).get(drag.to)
                )
            if leg is None:
                return Trace(way, drag)
            way = Way(way.route[:-1] + leg.route, leg.price)
        return Trace(way)

    def leg(self, way: Way, to: Place, mover: Mover, limit: int | None = None) -> Way | None:
        """The cheapest way on from the end of `way`; its price includes what is already spent."""
        return mover.way(self.next_starts(way), to, limit) if to not in mover.enemies else None

    def next_starts(self, way: Way) -> tuple[Start, ...]:
        if len(way.route) > 1:
            return (Start(way.route[-1], points(way.price), walked_in=True),)
        return tuple(start for start in self.starts if not way.route or start.place == way.route[0])

    def can_avoid(self, drags: list[Drag], places: Collection[Place]) -> bool:
        around = replace(
            self, starts=tuple(s for s in self.starts if not (self.arriving and s.place in places))
        )
        return not around.trace([drag._replace(mover=drag.mover.avoiding(places)) for drag in drags]).failed


def explain(journey: Journey, trace: Trace, drag: Drag, unit_of: str) -> Finding:
    """Why a drag is illegal, with the arithmetic. `unit_of` is what movement points are called."""
    mover, unit, done = drag.mover, journey.unit, trace.way
    title, limit = mover.ground.world.title, fine(mover.allowance)
    origin = "entering the map" if journey.arriving else title(journey.starts[0].place)
    move = f"{unit.name}, {origin} to {title(drag.to)},"
    bound, free = journey.leg(done, drag.to, mover), journey.leg(done, drag.to, mover.without_zoc())
    slips_through = free is not None and (bound is None or free.price <= limit or len(free.route) == 2)
    leg = free if slips_through and free != bound else bound
    route = done.route[:-1] + leg.route if leg else (*(done.route or (journey.starts[0].place,)), drag.to)
    entry = next((fine(start.cost) for start in journey.starts if start.place == route[0]), 0)

    def fault(code: str, message: str, reconstructed: bool = False) -> Finding:
        could_stop = mover.last_stop(route, entry) if leg else None
        return illegal(
            code,
            message,
            pieces=(unit,),
            places=(drag.to,),
            route=route,
            could_stop=could_stop,
            reconstructed=reconstructed and mover.ground.is_reconstructed(route),
        )

    if drag.to in mover.enemies:
        return fault("move.enemy-hex", f"{move} enters a hex that the enemy holds.")
    if leg is None:
        return fault(
            "move.no-route", f"{move} has no route: prohibited terrain or the enemy is in the way.", True
        )
    held = [place for place in route[:-1] if place in mover.zoc]
    if leg is free and free != bound and held and not _only_dearer(mover, route):
        if mover.zoc_rules.locks and route[0] in mover.zoc:
            return fault("move.locked", f"{move} leaves an enemy zone of control, which holds it.")
        entered = next((place for place in route[1:-1] if place in mover.zoc), None)
        if entered is None and not (journey.arriving and mover.zoc_rules.stops):
            return fault(
                "move.zoc-to-zoc", f"{move} goes straight from one enemy zone of control to another."
            )
        where = title(entered or held[0])
        return fault(
            "move.through-zoc",
            f"{move} must stop in the enemy zone of control in {where}.",
            bound is not None,
        )
    leg = bound or leg
    route = done.route[:-1] + leg.route
    has = spell(mover.allowance) + (f" ({mover.why})" if mover.why else "")
    sums = f"{title(route[0])} {spell(points(entry))}, " * bool(entry) + mover.arithmetic(route)
    needs = f"needs {spell(points(leg.price))} {unit_of} by its cheapest route ({sums})"
    return fault("move.too-far", f"{move} {needs} and has {has}.", True)


def explain_entry(journey: Journey, drag: Drag, unit_of: str) -> Finding:
    """Why an arriving unit cannot be where it is first seen."""
    unit, title = journey.unit, drag.mover.ground.world.title
    message = f"{unit.name} cannot be in {title(drag.to)} on the turn that it arrives"
    way = drag.mover.way([start._replace(stops=False) for start in journey.starts], drag.to)
    if not journey.starts:
        message += ": every hex where it may enter is blocked."
    elif way and len(way.route) > 1:
        entry = next(start for start in journey.starts if start.place == way.route[0])
        cost = f"{spell(points(way.price))} {unit_of} away"
        limit = "and it must stop there" if entry.stops else f"and it has {spell(drag.mover.allowance)}"
        message += f": its nearest way in is {title(entry.place)}, {cost}, {limit}."
    else:
        message += ": no legal route leads there from where it may enter."
    route = way.route if way else ()
    return illegal(
        "reinforcement.wrong-place",
        message,
        pieces=(unit,),
        places=(drag.to,),
        route=route,
        reconstructed=drag.mover.ground.is_reconstructed(route or (drag.to,)),
    )


def _only_dearer(mover: Mover, route: tuple[Place, ...]) -> bool:
    """Whether enemy zones allow each step of a route, and merely add to its cost."""
    return all(end in dict(mover.steps(route[index], index == 0)) for index, end in enumerate(route[1:]))
