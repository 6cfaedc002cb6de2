"""How units travel. A move may be made in several legs, and each is legal if some legal route joins its ends."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import Headings
from adjudicator.engine.figures import Figure, Modifier, Question
from adjudicator.engine.findings import Details, Finding, illegal, legal, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Passage, Reach, Rule
from adjudicator.engine.state import Fact, State, itself
from adjudicator.rules import restrictions
from adjudicator.rules.exits import Exits
from adjudicator.rules.going import AS_PRINTED, KEPT_GROUNDS, ChangedGround, Going
from adjudicator.rules.ground import Ground
from adjudicator.rules.journey import Journey, explain, explain_entry
from adjudicator.rules.modes import Modes
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rules.mover import Mover, Start, Way, Ways
from adjudicator.rules.search import as_points, as_price, spelt
from adjudicator.rules.stacking import Stacking
from adjudicator.rules.zoc import Zones
from wargame.places import Place
from wargame.rules import Zoc
from wargame.values import spell

JOURNEYS = Fact[Mapping[str, Journey]]({}, "phase", about=itself)
LAST_MOVED = Fact("", "phase", about=itself)


class Leg(NamedTuple):
    """A unit's next drag, worked out."""

    journey: Journey
    """Before it."""
    mover: Mover
    way: Way | None
    """None if no legal route explains it."""
    doubted: Figure | None = None
    """The allowance that it exceeds, if it is legal only without the modifiers that are in doubt."""
    others: tuple[Journey, ...] = ()
    """The other modes that the move might yet be made in."""


class Travel(Rule):
    """The part of `Movement` that other verbs share."""

    def prepare(self) -> None:
        self.rules, self.zones = self.game.rules.movement, self.book[Zones]
        self.modes, self.exits = self.book.find(Modes), self.book.find(Exits)
        self._zoc_rules = self.game.rules.zoc or Zoc()
        self._grounds: dict[Hashable, Ground] = {}

    # How a unit moves. Games change these.

    def ground(self, state: State, unit: Piece) -> Ground:
        if self._is_as_printed:
            return self._ground(state, unit, AS_PRINTED)
        return state.remember(("ground", unit), lambda: self._ground(state, unit, Going.of(state, unit)))

    @cached_property
    def _is_as_printed(self) -> bool:
        return Going.never_changes(self.book)

    def _ground(self, state: State, unit: Piece, going: Going) -> Ground:
        flat = state.position.picks(self.rules.ignores_terrain, unit)
        how = unit.counter.movement_class, self.rules.terrain == "sum", flat
        key = id(state.world), how, going
        ground = self._grounds.get(key)
        if ground is None:
            if len(self._grounds) > KEPT_GROUNDS:
                self._grounds.clear()
            ground = ChangedGround(state.world, *how, going) if any(going) else Ground(state.world, *how)
            self._grounds[key] = ground
        return ground

    def allowance(self, state: State, unit: Piece) -> Figure:
        return state.figure(unit.number(self.rules.allowance), Question("movement", unit))

    def mover(self, state: State, unit: Piece, allowance: Figure) -> Mover:
        front = self.zones.front(state, state.position.side(unit), unit)
        return Mover(
            unit,
            self.ground(state, unit),
            allowance.value,
            front.enemies,
            self.zones.binding(front, "movement"),
            self.zones.binding(front, "cost"),
            self._zoc_rules,
            self.rules.minimum_move and not self.is_immobile(unit),
            allowance.why,
        )

    def is_immobile(self, unit: Piece) -> bool:
        return not unit.number(self.rules.allowance)

    def may_move(self, state: State, unit: Piece) -> bool:
        return state.is_for("movement", state.position.side(unit)) and not restrictions.why_idle(state, unit)

    def fault(self, state: State, leg: Leg, to: Place) -> Finding:
        """The ruling on a drag that no legal route explains."""
        journey, mover, unit, title = leg.journey, leg.mover, leg.mover.unit, state.world.title
        if self.is_immobile(unit) and not journey.arriving:
            route = (journey.starts[0].place, to)
            message = f"{unit.name} cannot move, and went from {title(route[0])} to {title(to)}."
            return illegal("move.immobile", message, pieces=(unit,), places=(to,), route=route)
        shut = self.exits.fault(state, unit, to) if self.exits else None
        found = shut or restrictions.on_entering(state, journey, mover, to)
        if self.modes and not shut:
            normal = Journey(journey.starts, self.allowance(state, unit), journey.arriving)
            by_mode = self.modes.fault(state, journey, normal, self.mover(state, unit, normal.allowance), to)
            # A ferry that is full says more than the river that it would have crossed.
            found = by_mode if by_mode and by_mode.code == "move.over-capacity" else found or by_mode
        if found:
            return found
        if journey.arriving and not (journey.way.route and not journey.next_starts[0].stops):
            return explain_entry(journey, mover, to, self.rules.points)
        side, has_room = state.position.side, partial(self.book[Stacking].has_room, state, unit)
        enemies = [other for other in state.position.units_at(to) if side(other) != side(unit)]
        return explain(journey, mover, to, self.rules.points, has_room, enemies)

    def inspect(self, state: State, leg: Leg, way: Way) -> Iterable[Finding]:
        """A game's own objections to a drag that has a legal route."""
        return ()

    # Journeys. Arrivals use these too.

    def journey(self, state: State, unit: Piece) -> Journey:
        if begun := state[JOURNEYS].get(unit.id):
            return self.modes.resumed(state, unit, begun) if self.modes and begun.others else begun
        starts = (Start(unit.place),) if unit.place else ()
        if unit is not state.position.get(unit.id):
            return self.setting_out(state, unit, starts)
        return state.remember(("journey", unit.id), lambda: self.setting_out(state, unit, starts))

    def setting_out(
        self, state: State, unit: Piece, starts: tuple[Start, ...], arriving: bool = False
    ) -> Journey:
        normal = Journey(starts, self.allowance(state, unit), arriving)
        return (
            self.modes.setting_out(state, unit, normal)
            if self.modes and not self.is_immobile(unit)
            else normal
        )

    def mover_on(self, state: State, unit: Piece, journey: Journey) -> Mover:
        mover = self.mover(state, unit, journey.allowance)
        return (
            self.modes.mover(state, mover, self.modes.modes[journey.mode])
            if self.modes and journey.mode
            else mover
        )

    def ways(self, state: State, unit: Piece, journey: Journey) -> Mapping[Place, Way]:
        """Every place where it can end its move."""

        def work_out(each: Journey) -> tuple[Mover, Ways]:
            mover = self.mover_on(state, unit, each)
            ways = mover.reach(each.next_starts)
            ways.discard(unit.place)
            return mover, ways

        ways: Mapping[Place, Way] = state.remember(("ways", unit.id), lambda: work_out(journey))[1]
        for other in journey.others:
            more = state.remember(("ways", unit.id, other.mode), partial(work_out, other))[1]
            ways = {**ways, **{to: way for to, way in more.items() if to not in ways}}
        return ways

    def headings(self, state: State, unit: Piece, journey: Journey) -> Headings | None:
        """Some of its `ways`, found with no search."""
        mover = self.mover_on(state, unit, journey)
        if not (found := None if journey.faulted else mover.headings(journey.next_starts)):
            return None

        def as_far_as(place: Place) -> Place | None:
            way = found[1](place)
            if (end := way.route[-1]) is unit.place or not is_on_map(end):
                return None
            state.remember(("leg", unit.id, end), lambda: Leg(journey, mover, way, others=journey.others))
            return end

        return Headings(found[0], as_far_as)

    def leg(self, state: State, unit: Piece, journey: Journey, to: Place) -> Leg:
        listed = state.recall(("ways", unit.id))
        if listed and to in listed[1]:
            return Leg(journey, listed[0], listed[1][to], others=journey.others)

        def work_out() -> Leg:
            mover = self.mover_on(state, unit, journey)
            way = None if journey.faulted else journey.leg(mover, to)
            if way or journey.faulted:
                return Leg(journey, mover, way, others=journey.others)
            for index, other in enumerate(journey.others, 1):
                if way := other.leg(by_other := self.mover_on(state, unit, other), to):
                    return Leg(other, by_other, way, others=journey.others[index:])
            if not journey.allowance.doubts:
                return Leg(journey, mover, None)
            unhindered = replace(journey, allowance=journey.allowance.without_doubts())
            mover = self.mover_on(state, unit, unhindered)
            return Leg(unhindered, mover, unhindered.leg(mover, to), journey.allowance)

        return state.remember(("leg", unit.id, to), work_out)

    def against(self, state: State, leg: Leg, to: Place) -> Iterator[Finding]:
        if leg.journey.faulted:
            return
        if leg.way is None:
            yield self.fault(state, leg, to)
            return
        yield from self.inspect(state, leg, leg.way)
        if leg.journey.stops and leg.journey.mode and self.rules.modes[leg.journey.mode].limit is not None:
            # At a nominal price, this has the referee weigh a move straight there, which may take up no room.
            yield unchecked("", "", unlikely=slips.IN_TROUBLE)
        unit, ground = leg.mover.unit, leg.mover.ground
        if not (leg.doubted or leg.journey.allowance.modifiers or isinstance(ground, ChangedGround)):
            return
        about: Details = {"pieces": (unit,), "places": (to,), "route": leg.way.route}
        doubt = leg.doubted.doubts[0] if leg.doubted else None
        if doubt and doubt.doubt != UNKNOWN:
            message = f"{unit.name} moved as if it were not {doubt.why}, and its marker may be an old one."
            yield unchecked(doubt.doubt, message, **about)
        elif (
            doubt
            or self._rests_on_doubt(leg)
            or (isinstance(ground, ChangedGround) and ground.is_in_doubt(leg.way.route))
        ):
            message = f"Whether {unit.name} can get to {state.world.title(to)} depends on what these logs do not show."
            yield unchecked(UNKNOWN, message, **about)

    def _rests_on_doubt(self, leg: Leg) -> bool:
        """Whether it needs a bonus that it may not have."""
        allowance = leg.journey.allowance
        if not (leg.way and allowance.doubts):
            return False
        return allowance.without_doubts().value < as_points(leg.way.price) <= allowance.value

    def travel(self, state: State, leg: Leg, to: Place) -> None:
        journey, mover, unit = leg.journey, leg.mover, leg.mover.unit
        if leg.way is None and not (journey.faulted or state.objections):
            self.jump(state, unit, to, "by the game's own rules")
            return
        others = self._carried_on(state, leg, to) if leg.others else ()
        state.put(unit.moved(to))
        state[LAST_MOVED] = unit.id
        if leg.way is None or state.at_fault:
            state[JOURNEYS] = {**state[JOURNEYS], unit.id: replace(journey, faulted=True)}
            state.pass_through(Passage(unit, to, faulted=True))
            return
        done = journey.after(leg.way)
        if self.modes:
            done = replace(done, others=others)
            self.modes.went(state, unit, done)
        state[JOURNEYS] = {**state[JOURNEYS], unit.id: done}
        if not leg.doubted:
            state.say(self.approval(state, done, mover))
        kind, start = ("arrival", None) if journey.arriving else ("move", unit.place)
        route = leg.way.route if unit.on_map else (to, *leg.way.route)
        avoids, earlier = partial(journey.can_avoid, mover, to), journey.way.route[1:]
        state.pass_through(Passage(unit, to, route, avoids, kind, start=start, earlier=earlier))

    def _carried_on(self, state: State, leg: Leg, to: Place) -> tuple[Journey, ...]:
        """The move in each other mode that it is still legal in."""
        ways = ((other, other.leg(self.mover_on(state, leg.mover.unit, other), to)) for other in leg.others)
        return tuple(other.after(way) for other, way in ways if way)

    def jump(self, state: State, unit: Piece, to: Place, why: str, rule: str = "") -> None:
        """A whole move that follows no route."""
        start, title = unit.place if unit.on_map else None, state.world.title
        state.put(unit.moved(to))
        state[LAST_MOVED] = unit.id
        spent = Figure(0, (Modifier(f"it went {why}"),))
        done = Journey((Start(to, walked_in=True),), spent, way=Way((to,), 0), stops=(to,))
        state[JOURNEYS] = {**state[JOURNEYS], unit.id: done}
        message = f"{unit.name}, {f'{title(start)} ' if start else ''}to {title(to)}: {why}."
        state.say(legal("move.legal", message, rule=rule, pieces=(unit,), places=(to,)))
        state.pass_through(Passage(unit, to, kind="move" if start else "arrival", start=start))

    def approval(self, state: State, journey: Journey, mover: Mover) -> Finding:
        (route, price), unit, title = journey.way, mover.unit, state.world.title
        spent = f"{spelt(price)} of {spell(mover.allowance)} {self.rules.points}"
        if price > as_price(mover.allowance):
            spent = "one hex, which it may always move"
        if journey.mode:
            spent += f", by {self.rules.modes[journey.mode].name}"
        if journey.arriving:
            onward = f" and goes on to {title(route[-1])}: {spent}" if len(route) > 1 else ""
            code, message = "reinforcement.legal", f"{unit.name} enters at {title(route[0])}{onward}."
        elif route[0] == route[-1]:
            code, message = "move.legal", f"{unit.name} is back in {title(route[0])}, where it began."
        else:
            code, message = "move.legal", f"{unit.name}, {title(route[0])} to {title(route[-1])}: {spent}."
        subject = "move", unit.id, state.moment
        return legal(code, message, pieces=(unit,), places=route[-1:], route=route, subject=subject)

    def reach_on(self, state: State, unit: Piece, journey: Journey) -> Reach:
        ways, allowance = self.ways(state, unit, journey), journey.allowance
        return Reach(
            f"{spell(allowance.value)} {self.rules.points}"
            + (f" ({allowance.why})" if allowance.why else ""),
            {place: as_points(way.price) for place, way in ways.items()},
            {place: way.route for place, way in ways.items()},
        )
