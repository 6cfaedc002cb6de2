"""Reinforcements: when units arrive, and by which hexes."""

from collections.abc import Iterator
from functools import cache
from typing import ClassVar

from adjudicator.referee.chapter import Chapter, Need, Reach
from adjudicator.referee.findings import Awaited, Finding, illegal, names, note, unchecked
from adjudicator.rules.movement import Movement
from adjudicator.rules.mover import Start
from adjudicator.rules.stacking import Stacking
from adjudicator.rules.supply import Supply
from adjudicator.rulings import Verdict
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position, is_on_map
from wargame import select
from wargame.places import Place
from wargame.scenarios import Placement


class Reinforcements(Chapter):
    faults: ClassVar[tuple[str, ...]] = (
        "reinforcement.early",
        "reinforcement.wrong-place",
        "reinforcement.withheld",
    )

    def join(self) -> None:
        self.schedule = {
            line.piece: line
            for line in self.referee.scenario.placements
            if not line.at_start and line.piece in self.position.pieces and self.position[line.piece].is_unit
        }
        has_phase = any("reinforcement" in phase.does for phase in self.game.sequence.phases.values())
        self.does = "reinforcement" if has_phase else "movement"
        self.places = cache(lambda where: select.places(self.world, where))
        self._reported: set[str] = set()
        self._blocked: set[str] = set()

    # Rulesets change these.

    def is_due(self, line: Placement) -> bool | None:
        """None if that cannot be known."""
        if line.event:
            return None  # Nothing tells the shared rules of an event.
        return self.referee.moment.turn >= (line.turn or 0)

    def may_wait(self, line: Placement) -> bool:
        return self.game.rules.reinforcements.may_wait

    def starts(self, unit: Piece, line: Placement) -> Iterator[Start]:
        """The hexes by which it can enter now."""
        mover = self.referee.chapter(Movement).mover(unit)
        stops = not (self.game.rules.reinforcements.may_move and "movement" in self.referee.phase.does)
        for place in self.places(line.where):
            toll, roads = mover.ground.overland(None, place), self.world.routes_in(place)
            if place in mover.enemies or not (toll or roads):
                continue
            if "edge:" in line.where:
                # A road in an edge hex is taken to run on off the map.
                costs = [
                    *map(mover.ground.cost_of, roads),
                    toll and toll.cost,
                    1 if mover.ground.flat else None,
                ]
                yield Start(
                    place, min((c for c in costs if not isinstance(c, str | None)), default=1), True, stops
                )
            else:
                yield Start(place, stops=stops)

    def reach(self, unit: Piece) -> Reach | None:
        if not self.waiting(unit):
            return None
        return self.referee.chapter(Movement).reach_from(
            unit, tuple(self.starts(unit, self.schedule[unit.id]))
        )

    # Following the game.

    def waiting(self, piece: Piece) -> bool:
        return piece.id in self.schedule and not piece.on_map and not self.position.is_dead(piece)

    def _arrival(self, event: ev.Event, position: Position) -> tuple[Piece, Place] | None:
        if isinstance(event, ev.Moved) and is_on_map(event.to):
            unit = position[event.piece]
            return (unit, event.to) if self.waiting(unit) else None
        return None

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        arrival = self._arrival(event, position)
        return Need(self.does, position.side(arrival[0])) if arrival else None

    def judge(self, event: ev.Event) -> bool:
        movement = self.referee.chapter(Movement)
        if isinstance(event, ev.Moved) and event.to and self.world.site(event.to).role == "tray":
            # Thought better of: it goes back to be brought on afresh.
            journey = movement.journeys.get(event.piece)
            return bool(
                journey and journey.arriving and not journey.ruled and movement.journeys.pop(event.piece)
            )
        arrival = self._arrival(event, self.position)
        if not arrival or not self.referee.is_for(self.does, self.position.side(arrival[0])):
            return False
        unit, to = arrival
        line = self.schedule[unit.id]
        starts = tuple(self.starts(unit, line)) if line.where else (Start(to),)
        movement.arrive(unit, starts, to)
        if supply := self.referee.find(Supply):
            supply.supplied_anyway.add(unit.id)
        return True

    def untimely(self, unit: Piece) -> Finding | None:
        """The ruling on an arrival that is not, or may not be, due."""
        line = self.schedule[unit.id]
        due, event = self.is_due(line), line.event.replace("-", " ")
        if due is None:
            message = f"{unit.name} waits for {event}, and I cannot tell whether that has happened."
            return unchecked("reinforcement.unknown", message, pieces=(unit,))
        if not due:
            when = f"after {event}" if line.event else f"on turn {line.turn}"
            message = f"{unit.name} came on in turn {self.referee.moment.turn}, and is due only {when}."
            return illegal("reinforcement.early", message, pieces=(unit,), reconstructed=line.reconstructed)
        return None

    def settle(self) -> None:
        for id_, journey in self.referee.chapter(Movement).journeys.items():
            fresh = journey.arriving and not journey.ruled and id_ in self.schedule
            if fresh and (finding := self.untimely(journey.unit)):
                self.referee.rule(finding, journey.drags[0].when)
                journey.faulted = finding.verdict is Verdict.ILLEGAL

    def _overdue(self) -> list[Piece]:
        if self.does not in self.referee.phase.does:
            return []
        lines = (line for id_, line in self.schedule.items() if id_ not in self._reported)
        units = (self.position[line.piece] for line in lines if self.is_due(line) and not self.may_wait(line))
        due = [u for u in units if self.waiting(u) and self.referee.is_for(self.does, self.position.side(u))]
        # A player may have taken it from the palette instead of the tray.
        copied = {piece.counter.id for piece in self.position if "@" in piece.id} if due else ()
        return [unit for unit in due if unit.counter.id not in copied]

    def _can_enter(self, unit: Piece) -> bool:
        stacking = self.referee.chapter(Stacking)
        return any(stacking.fits(unit, start.place) for start in self.starts(unit, self.schedule[unit.id]))

    def begin_phase(self) -> None:
        self._blocked = {unit.id for unit in self._overdue() if not self._can_enter(unit)}

    def end_phase(self) -> None:
        self.settle()
        overdue = self._overdue()
        if blocked := [unit for unit in overdue if unit.id in self._blocked or not self._can_enter(unit)]:
            message = f"There is no way in for {names(blocked)} this turn."
            self.referee.rule(note("reinforcement.delayed", message, pieces=tuple(blocked)))
        if held := [unit for unit in overdue if unit not in blocked]:
            self._reported.update(unit.id for unit in held)
            message = f"{names(held)} could have come on, and may not be held back."
            self.referee.rule(illegal("reinforcement.withheld", message, pieces=tuple(held)))

    def awaited(self) -> Iterator[Awaited]:
        if units := [unit for unit in self._overdue() if self._can_enter(unit)]:
            yield Awaited(self.position.side(units[0]), f"bring on {names(units)}")
