"""Free set-up on a module that shows the first turn from the start, so that only the play says where it ends."""

from collections.abc import Sequence

from adjudicator.table import events as ev
from adjudicator.table.play import Step
from adjudicator.table.position import Position
from wargame import select
from wargame.game import Game
from wargame.scenarios import Scenario
from wargame.sequence import Moment


class FreeSetup:
    def __init__(self, game: Game, scenario: Scenario, start: Moment) -> None:
        self._game, self._start = game, start
        self._lines = {line.piece: line for line in scenario.placements}
        self._free = {
            line.piece: line.where
            for line in scenario.placements
            if line.at_start
            and line.where
            and line.where not in game.world.places
            and game.counters[line.counter].kind == "unit"
        }

    def is_under_way(self, position: Position) -> bool:
        """Whether a side has yet to put down any of the units whose hexes it chooses, and nothing else has moved."""
        placed: dict[str, bool] = {}
        for unit in (piece for piece in position if piece.is_unit):
            if unit.id in self._free:
                side = position.side(unit)
                placed[side] = placed.get(side, False) or unit.on_map or position.is_dead(unit)
            elif line := self._lines.get(unit.id):
                start = self._game.starting_place(line)
                if unit.place != start and (unit.on_map or start.kind == "hex"):
                    return False
        return not all(placed.values())

    def ended(self, opening: Position, steps: Sequence[Step]) -> tuple[list[Step], bool]:
        """One log's steps with the first phase begun where set-up ends, and whether it does."""
        position, ended, found = opening.copy(), False, []
        waiting = {id_ for id_ in self._free if id_ in opening and not opening[id_].on_map}
        to_place = {e.piece for step in steps for e in step.events if isinstance(e, ev.Moved)} & waiting
        for step in steps:
            events: list[ev.Event] = []
            for event in step.events:
                # Putting the turn marker on its first space is part of setting up.
                if event == ev.Phased(self._start) and (not ended or position.moment == self._start):
                    continue
                if not ended and self._is_play(event, position, waiting, bool(to_place)):
                    ended = True
                    events.append(ev.Phased(self._start))
                    position.apply(events[-1])
                if isinstance(event, ev.Moved):
                    to_place.discard(event.piece)
                events.append(event)
                position.apply(event)
            found += [Step(step.number, tuple(events))] if events else []
        if found and not ended and self._is_complete(position):
            found[-1] = Step(found[-1].number, (*found[-1].events, ev.Phased(self._start)))
            ended = True
        return found, ended

    def _is_complete(self, position: Position) -> bool:
        return all(position[id_].on_map for id_ in self._free if id_ in position)

    def _is_play(self, event: ev.Event, position: Position, waiting: set[str], goes_on: bool) -> bool:
        """`waiting` holds the units that this log began with in their trays; `goes_on`, that it places more."""
        match event:
            case ev.Phased() | ev.Attacked():
                return True
            case ev.Rolled():
                return self._is_complete(position)
            case ev.Moved(id_, to) if id_ in waiting:
                # The opponent has not seen it yet, so its owner may still change his mind.
                if goes_on or not position[id_].on_map or to is None or to.kind not in ("hex", "area"):
                    return False
                return not select.picks_place(self._game.world, self._free[id_], to)
            case ev.Moved(id_, to):
                return position[id_].is_unit and (position[id_].on_map or bool(to and to.kind == "hex"))
        return False
