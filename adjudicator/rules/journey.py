"""A unit's move so far in one phase, how it can go on, and why it cannot."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from adjudicator.engine.figures import Figure
from adjudicator.engine.findings import Finding, illegal, names
from adjudicator.engine.pieces import Piece
from adjudicator.engine.records import record
from adjudicator.rules.mover import Mover, Start, Way
from adjudicator.rules.search import POINT, as_points, as_price
from wargame.places import Place
from wargame.terrain import PROHIBITED
from wargame.values import spell

DETOUR = 4
"""A route with this many hexes more than the straight way is explained by what it goes round, and not listed."""


@record
class Journey:
    starts: tuple[Start, ...]
    allowance: Figure
    """As it was when the unit set out."""
    arriving: bool = False
    way: Way = Way((), 0)
    stops: tuple[Place, ...] = ()
    """Where it has been put down."""
    faulted: bool = False
    mode: str = ""
    """Empty for normal movement."""
    others: tuple["Journey", ...] = ()
    """The same move in the other modes that it is legal in so far."""

    @property
    def next_starts(self) -> tuple[Start, ...]:
        route = self.way.route
        if len(route) > 1:
            return (Start(route[-1], as_points(self.way.price), walked_in=True),)
        return tuple(start for start in self.starts if not route or start.place == route[0])

    def leg(self, mover: Mover, to: Place) -> Way | None:
        """The cheapest legal way on to a place. Its price includes what is already spent."""
        allowed = as_price(mover.allowance)
        way = self.any_leg(mover, to, max([allowed, *(as_price(start.cost) for start in self.starts)]))
        if way is None or (way.price > allowed and len(way.route) > 1):
            return None if len(self.way.route) > 1 else mover.single_steps(self.next_starts).get(to)
        return way

    def any_leg(self, mover: Mover, to: Place, limit: int | None = None) -> Way | None:
        return None if to in mover.enemies else mover.way(self.next_starts, to, limit)

    def after(self, leg: Way) -> "Journey":
        way = Way(self.way.route[:-1] + leg.route, leg.price)
        return Journey(
            self.starts, self.allowance, self.arriving, way, (*self.stops, leg.route[-1]), mode=self.mode
        )

    def can_avoid(self, mover: Mover, to: Place, places: Collection[Place]) -> bool:
        """In this leg, and in the move as a whole."""
        starts = tuple(start for start in self.starts if not (self.arriving and start.place in places))
        around, whole = mover.avoiding(places), replace(self, starts=starts, way=Way((), 0))
        if not self.way.route:
            return whole.leg(around, to) is not None
        if whole.leg(around, to) is None and replace(whole, starts=self.starts).leg(mover, to):
            return False
        # A trip that ended where it began may have been a nudge, which costs nothing.
        is_back = not self.arriving and self.way.route[0] == self.way.route[-1]
        return is_back or replace(self, starts=starts).leg(around, to) is not None


def explain(
    journey: Journey,
    mover: Mover,
    to: Place,
    unit_of: str,
    has_room: Callable[[Place], bool],
    enemies: Sequence[Piece],
) -> Finding:
    """Why a move is illegal, with the arithmetic.

    `unit_of` is what movement points are called, and `enemies` stand where it ends.
    """
    unit, done = mover.unit, journey.way
    title, limit = mover.ground.world.title, as_price(mover.allowance)
    origin = "entering the map" if journey.arriving else title(journey.starts[0].place)
    move = f"{unit.name}, {origin} to {title(to)},"
    bound, free = journey.any_leg(mover, to), journey.any_leg(mover.without_zoc(), to)
    # A zone is to blame only if the move is clearly out of reach with it, and within reach without it.
    nearly = bound is not None and bound.price - limit < POINT
    in_reach = free is not None and (free.price <= limit or len(free.route) == 2)
    leg = free if bound is None or (in_reach and not nearly) or not in_reach else bound
    route = done.route[:-1] + leg.route if leg else (*(done.route or (journey.starts[0].place,)), to)
    entry = next((as_price(start.cost) for start in journey.starts if start.place == route[0]), 0)

    def fault(code: str, message: str, reconstructed: bool = False, *places: Place) -> Finding:
        stops = [place for place in mover.stops_along(route, entry) if has_room(place)] if leg else []
        return illegal(
            code,
            message,
            pieces=(unit,),
            places=(to, *places),
            route=route,
            could_stop=stops[-1] if stops else None,
            reconstructed=reconstructed and mover.ground.is_reconstructed(route),
        )

    if to in mover.enemies:
        holders = names(enemies) if enemies and not any(each.hidden for each in enemies) else "the enemy"
        return fault("move.enemy-hex", f"{move} ends in a hex that is held by {holders}.")
    if leg is None:
        return fault(
            "move.no-route", f"{move} has no route: prohibited terrain or the enemy is in the way.", True
        )
    held = [place for place in route[:-1] if place in mover.zoc]
    if leg is free and held and not _zones_allow(mover, route) and (in_reach or bound is None):
        if mover.zoc_rules.locks and route[0] in mover.zoc:
            return fault("move.locked", f"{move} leaves an enemy zone of control, which holds it.")
        entered = next((place for place in route[1:-1] if place in mover.zoc), None)
        if entered is None and not (journey.arriving and mover.zoc_rules.stops):
            return fault(
                "move.zoc-to-zoc", f"{move} goes straight from one enemy zone of control to another."
            )
        stop = entered or held[0]
        message = f"{move} must stop in the enemy zone of control in {title(stop)}."
        return fault("move.through-zoc", message, bound is not None, stop)
    counting, how = mover, "by its cheapest route"
    if bound and (_zones_allow(mover, route) or bound.price <= leg.price + 2 * POINT):
        leg, route = bound, done.route[:-1] + bound.route
    else:
        counting, how = mover.without_zoc(), "even with no zone of control in its way"
    has = spell(mover.allowance) + (f" ({mover.why})" if mover.why else "")
    sums = (f"{spell(as_points(entry))} into {title(route[0])}, " if entry else "") + counting.arithmetic(
        route
    )
    if barrier := _gone_round(mover, leg.route):
        sums = f"{len(leg.route) - 1} hexes, to get round {barrier}"
    needs = f"needs {spell(as_points(leg.price))} {unit_of} {how} ({sums})"
    return fault("move.too-far", f"{move} {needs} and has {has}.", True)


def explain_entry(journey: Journey, mover: Mover, to: Place, unit_of: str) -> Finding:
    """Why an arriving unit cannot be where it is first seen."""
    unit, title = mover.unit, mover.ground.world.title
    message = f"{unit.name} cannot be in {title(to)} on the turn that it arrives"
    way = mover.way([start._replace(stops=False) for start in journey.starts], to)
    if not journey.starts:
        message += ": every hex where it may enter is blocked."
    elif journey.way.route:
        message += f": it came in at {title(journey.way.route[-1])}, and must stop there."
    elif way and len(way.route) > 1:
        entry = next(start for start in journey.starts if start.place == way.route[0])
        cost = f"{spell(as_points(way.price))} {unit_of} away"
        limit = "and it must stop there" if entry.stops else f"and it has {spell(mover.allowance)}"
        message += f": its nearest way in is {title(entry.place)}, {cost}, {limit}."
    else:
        message += ": no legal route leads there from where it may enter."
    route = (*journey.way.route, to) if journey.way.route else way.route if way else ()
    stand_in = not journey.way.route and mover.ground.is_reconstructed(route or (to,))
    return illegal(
        "reinforcement.wrong-place",
        message,
        pieces=(unit,),
        places=(to,),
        route=route,
        reconstructed=stand_in,
    )


def _gone_round(mover: Mover, route: tuple[Place, ...]) -> str:
    """The terrain that closes the straight way, if the route is far longer than that."""
    world, at, goal = mover.ground.world, route[0], route[-1].hex
    if not (goal and at.hex and at.board == route[-1].board) or len(route) <= at.hex.distance(goal) + DETOUR:
        return ""
    while at.hex and at.hex != goal:
        nearer = [
            to for to in world.neighbours(at) if to.hex and to.hex.distance(goal) < at.hex.distance(goal)
        ]
        if not nearer:
            return ""
        if not (step := next((to for to in nearer if mover.ground.toll(at, to)), None)):
            terrain = (*world.terrain_between(at, nearer[0]), *world.terrain_in(nearer[0]))
            closed = [each.name.lower() for each in terrain if mover.ground.cost_of(each) == PROHIBITED]
            return f"the {closed[0]} between {world.title(at)} and {world.title(nearer[0])}" if closed else ""
        at = step
    return ""


def _zones_allow(mover: Mover, route: tuple[Place, ...]) -> bool:
    """Whether enemy zones allow each step of a route, and at most add to its cost."""
    return all(end in dict(mover.steps(route[index], index == 0)) for index, end in enumerate(route[1:]))
