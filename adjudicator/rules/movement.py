"""Movement. Each unit's drags are ruled on together, once the phase or the log ends."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from adjudicator.referee.chapter import Chapter, Need, Passage, Reach
from adjudicator.referee.corrections import take_back
from adjudicator.referee.findings import Finding, illegal, legal, note, unchecked
from adjudicator.referee.referee import Referee
from adjudicator.rules.ground import Ground
from adjudicator.rules.journey import Drag, Journey, Trace, explain, explain_entry
from adjudicator.rules.mover import Mover, Start
from adjudicator.rules.search import points
from adjudicator.rules.supply import Supply
from adjudicator.rules.zoc import Zones
from adjudicator.rulings import Verdict
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position, is_on_map
from wargame.places import Place
from wargame.rules import Zoc
from wargame.sequence import Moment
from wargame.values import Number, spell

OUT_OF_SUPPLY = "out of supply"


def map_move(event: ev.Event, position: Position) -> tuple[Piece, Place] | None:
    """The unit and where it goes, if an event takes a unit from one place on the map to another."""
    if isinstance(event, ev.Moved) and is_on_map(event.to):
        unit = position[event.piece]
        if unit.is_unit and unit.on_map:
            return unit, event.to
    return None


class Movement(Chapter):
    faults: ClassVar[tuple[str, ...]] = (
        "move.too-far",
        "move.through-zoc",
        "move.locked",
        "move.zoc-to-zoc",
        "move.enemy-hex",
        "move.no-route",
        "move.immobile",
    )

    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        self.journeys: dict[str, Journey] = {}
        self._phases: dict[Moment, dict[str, Journey]] = {}
        self._grounds: dict[Hashable, Ground] = {}
        self._last_moved: list[tuple[int, int]] = []

    # How a unit moves; rulesets change these.

    def ground(self, unit: Piece) -> Ground:
        rules = self.game.rules.movement
        key = unit.counter.movement_class, self.position.picks(rules.ignores_terrain, unit)
        if key not in self._grounds or self._grounds[key].world is not self.world:
            self._grounds[key] = Ground(self.world, key[0], rules.terrain == "sum", flat=key[1])
        return self._grounds[key]

    def allowance(self, unit: Piece) -> tuple[Number, str]:
        """Its movement points, and why if they are not the printed number."""
        printed, supply = unit.number(self.game.rules.movement.allowance), self.referee.find(Supply)
        if supply and supply.is_out(unit):
            return supply.weakened(printed, "movement"), OUT_OF_SUPPLY
        return printed, ""

    def mover(self, unit: Piece) -> Mover:
        zones = self.referee.chapter(Zones)
        front = zones.front(self.position.side(unit), unit)
        first = self.setting_out(unit)
        allowance, why = (first.allowance, first.why) if first else self.allowance(unit)
        return Mover(
            unit,
            self.ground(unit),
            allowance,
            front.enemies,
            zones.binding(front, "movement"),
            zones.binding(front, "cost"),
            self.game.rules.zoc or Zoc(),
            self.game.rules.movement.minimum_move and not self.is_immobile(unit),
            why,
        )

    def setting_out(self, unit: Piece) -> Mover | None:
        """As it was at its first drag in this phase, which fixes its allowance."""
        journey = self.journeys.get(unit.id)
        return journey.drags[0].mover if journey and journey.drags else None

    def is_immobile(self, unit: Piece) -> bool:
        return not unit.number(self.game.rules.movement.allowance)

    def may_move(self, unit: Piece) -> bool:
        return self.referee.is_for("movement", self.position.side(unit))

    def fault(self, journey: Journey, trace: Trace, drag: Drag) -> Finding:
        """The ruling on a drag that no legal route explains."""
        unit, title = journey.unit, self.world.title
        if self.is_immobile(unit) and not journey.arriving:
            route = (journey.starts[0].place, drag.to)
            message = f"{unit.name} cannot move, and went from {title(route[0])} to {title(drag.to)}."
            return illegal("move.immobile", message, pieces=(unit,), places=route[1:], route=route)
        if journey.arriving and not (trace.way.route and not journey.next_starts(trace.way)[0].stops):
            return explain_entry(journey, drag, self.game.rules.movement.points)
        return explain(journey, trace, drag, self.game.rules.movement.points)

    def inspect(self, journey: Journey, drags: list[Drag], trace: Trace) -> Finding | None:
        """A ruleset's own ruling on a move that has a legal route."""
        return None

    def reach(self, unit: Piece) -> Reach | None:
        journey = self.journeys.get(unit.id)
        if journey:
            return self.reach_from(unit, journey.next_starts(journey.trace(journey.drags).way))
        return self.reach_from(unit, (Start(unit.place),)) if unit.place and unit.on_map else None

    def reach_from(self, unit: Piece, starts: tuple[Start, ...]) -> Reach:
        mover = self.mover(unit)
        ways = {place: way for place, way in mover.reach(starts).items() if place != unit.place}
        allowance = f"{spell(mover.allowance)} {self.game.rules.movement.points}"
        return Reach(
            allowance + f" ({mover.why})" * bool(mover.why),
            {place: points(way.price) for place, way in ways.items()},
            {place: way.route for place, way in ways.items()},
        )

    # Following the phase.

    def begin_phase(self) -> None:
        self.journeys = self._phases.setdefault(self.referee.moment, {})
        self._last_moved = []

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        move = map_move(event, position)
        return Need("movement", position.side(move[0])) if move else None

    def judge(self, event: ev.Event) -> bool:
        move = map_move(event, self.position)
        if not move:
            return False
        unit, to = move
        if self._is_taken_back(unit, to):
            return True
        if unit.id not in self.journeys and unit.place and self.may_move(unit):
            self.journeys[unit.id] = Journey(unit, (Start(unit.place),))
        if unit.id in self.journeys:
            self.drag(unit, to)
        return unit.id in self.journeys

    def _is_taken_back(self, unit: Piece, to: Place) -> bool:
        """Whether play has gone back to an earlier phase, and a unit returns to where it then stood."""
        order, now = self.game.sequence.order, self.referee.moment
        for moment, journeys in self._phases.items():
            if unit.id in journeys and order(moment) > order(now) and journeys[unit.id].unit.place == to:
                take_back(self.referee, journeys.pop(unit.id).unit, forgiven=False)
                self.referee.rule(
                    note("table.put-back", f"{unit.name} was put back as it was.", pieces=(unit,))
                )
                return True
        return False

    def arrive(self, unit: Piece, starts: tuple[Start, ...], to: Place) -> None:
        """A unit comes on by one of `starts`, and is first seen in `to`."""
        self.journeys[unit.id] = Journey(unit, starts, arriving=True)
        self.drag(unit, to)

    def drag(self, unit: Piece, to: Place) -> None:
        journey, now = self.journeys[unit.id], self.referee.now
        if journey.drags:
            since = journey.drags[-1].when[:2]
            journey.resumed |= any(since < when < now[:2] for when in self._last_moved[-12:])
        journey.drags.append(Drag(to, now, self.mover(unit)))
        self._last_moved.append(now[:2])

    def corrected(self, piece: Piece) -> None:
        self.journeys.pop(piece.id, None)

    def end_phase(self) -> None:
        self.settle()

    def settle(self) -> None:
        for journey in self.journeys.values():
            if journey.ruled < len(journey.drags):
                self._rule_on(journey)
                journey.ruled = len(journey.drags)

    def _rule_on(self, journey: Journey) -> None:
        drags, last = journey.drags, journey.drags[-1]
        if journey.faulted:
            self.referee.report_passage(Passage(journey.unit, (last.to,), when=last.when, faulted=True))
            return
        if in_supply := self._as_if_supplied(journey):
            drags = journey.drags = in_supply
        trace = journey.trace(drags)
        if trace.failed and len(drags) > 1:
            telling = [drag for drag in drags[:-1] if self._matters(journey.unit, drag.to)]
            direct = journey.trace([*telling, last])
            if direct.failed and (afresh := self._since_put_back(journey)):
                telling = [drag for drag in afresh[:-1] if self._matters(journey.unit, drag.to)]
                direct = journey.trace([*telling, last])
            if not direct.failed:
                message = f"{journey.unit.name} could not have gone by every hex that it was dropped in"
                self._say(
                    note("move.waypoints", f"{message}, but its move as a whole is legal."), journey, last
                )
                drags, trace = [*telling, last], direct
        stops = tuple(drag.to for drag in drags)
        if trace.failed:
            journey.faulted = True
            self.referee.rule(self.fault(journey, trace, trace.failed), trace.failed.when)
            self.referee.report_passage(Passage(journey.unit, stops, when=last.when, faulted=True))
            return
        if finding := self.inspect(journey, drags, trace):
            journey.faulted = True
            self.referee.rule(finding, last.when)
        elif in_supply:
            message = (
                f"{journey.unit.name} moved as if in supply, and I cannot tell whether it had regained it."
            )
            self._say(unchecked("supply.unknown", message, route=trace.way.route), journey, last)
        elif len(trace.way.route) > 1 or journey.arriving:
            self._approve(journey, trace, last)
        faulted = finding is not None and finding.verdict is Verdict.ILLEGAL
        kind = "" if journey.faulted else "arrival" if journey.arriving else "move"
        start = None if journey.arriving else journey.starts[0].place
        can_avoid = partial(journey.can_avoid, drags)
        self.referee.report_passage(
            Passage(journey.unit, stops, trace.way.route, can_avoid, last.when, faulted, kind, start)
        )

    def _as_if_supplied(self, journey: Journey) -> list[Drag]:
        """Its drags with its whole allowance, if they need that and it may have had it."""
        unit, drags, supply = journey.unit, journey.drags, self.referee.find(Supply)
        if not (drags[0].mover.why == OUT_OF_SUPPLY and supply and supply.is_unsure(unit)):
            return []
        if not journey.trace(drags).failed:
            return []
        printed = unit.number(self.game.rules.movement.allowance)
        return [drag._replace(mover=replace(drag.mover, allowance=printed, why="")) for drag in drags]

    def _since_put_back(self, journey: Journey) -> list[Drag]:
        """A unit that is put back where it began has taken nothing, unless an earlier log has shown it there."""
        home = None if journey.arriving or journey.ruled else journey.starts[0].place
        returns = [index for index, drag in enumerate(journey.drags) if drag.to == home]
        return journey.drags[returns[-1] :] if returns else []

    def _matters(self, unit: Piece, place: Place) -> bool:
        return any(chapter.would_matter(unit, place) for chapter in self.referee.chapters)

    def _say(self, finding: Finding, journey: Journey, drag: Drag) -> None:
        self.referee.rule(replace(finding, pieces=(journey.unit,), places=(drag.to,)), drag.when)

    def _approve(self, journey: Journey, trace: Trace, last: Drag) -> None:
        (route, price), mover, title = trace.way, last.mover, self.world.title
        spent = f"{spell(points(price))} of {spell(mover.allowance)} {self.game.rules.movement.points}"
        if points(price) > mover.allowance:
            spent = "one hex, which it may always move"
        if journey.arriving:
            onward = f" and goes on to {title(route[-1])}: {spent}" if len(route) > 1 else ""
            code, message = "reinforcement.legal", f"{journey.unit.name} enters at {title(route[0])}{onward}."
        else:
            code, message = (
                "move.legal",
                f"{journey.unit.name}, {title(route[0])} to {title(route[-1])}: {spent}.",
            )
        self._say(legal(code, message, route=route), journey, last)
        if journey.resumed and self.game.rules.movement.once:
            message = f"{journey.unit.name} moved on after other units had moved. I count it as one move."
            self._say(note("move.resumed", message), journey, last)
