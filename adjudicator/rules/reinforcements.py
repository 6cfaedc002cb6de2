"""Reinforcements: when units arrive, and by which hexes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import ClassVar

from adjudicator.engine.actions import Action, Destinations, Form
from adjudicator.engine.findings import Finding, Owed, ids, illegal, names, note, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Passage, Reach, Verb, can_wait, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.rules.events import is_due
from adjudicator.rules.going import KEPT_GROUNDS
from adjudicator.rules.ground import Ground
from adjudicator.rules.journey import Journey
from adjudicator.rules.movement import Movement
from adjudicator.rules.mover import Start
from adjudicator.rules.pools import pools
from adjudicator.rules.restrictions import why_inactive
from adjudicator.rules.stacking import Stacking
from adjudicator.rules.travel import JOURNEYS, Leg
from adjudicator.rules.withdrawals import WITHDRAWN
from wargame import select
from wargame.places import Place
from wargame.scenarios import Placement
from wargame.wording import counted

WITHHELD = Fact[frozenset[str]](frozenset())
"""Units whose absence has had its ruling."""
BLOCKED = Fact[frozenset[str]](frozenset(), "phase")
"""Those that had no way in as the phase began."""
CAME_BY = Fact[Mapping[str, Place]]({}, "phase")
"""In a game with columns: the hex that each arrival must have entered by, where no other would have done."""
EDGES = "edge:north, edge:east, edge:south, edge:west"


class Reinforcements(Verb):
    id = "bring-on"
    forms = (Form.DRAG,)
    faults: ClassVar[Sequence[str]] = (
        "reinforcement.early",
        "reinforcement.wrong-place",
        "reinforcement.withheld",
    )
    routine = True
    rethought_until = "phase"
    rethought = Movement.rethought

    def prepare(self) -> None:
        lines = (line for line in self.book.scenario.placements if not line.at_start)
        self.schedule = {
            line.piece: line for line in lines if self.game.counters[line.counter].kind == "unit"
        }
        self.pools = pools(self.game, self.book.scenario.placements)
        for id_, pool in self.pools.items():
            if later := [line for line in pool if not line.at_start]:
                self.schedule.setdefault(id_, later[0])
        has_phase = any("reinforcement" in phase.does for phase in self.game.sequence.phases.values())
        self.does = "reinforcement" if has_phase else "movement"
        self.places = partial(select.places, self.game.world)
        self.movement = self.book[Movement]
        self._entries = lru_cache(KEPT_GROUNDS)(self._ways_in)

    # Games change these.

    def is_due(self, state: State, line: Placement) -> bool | None:
        """None if that cannot be known."""
        return is_due(state, line)

    def may_wait(self, state: State, line: Placement) -> bool:
        return self.game.rules.reinforcements.may_wait

    def starts(self, state: State, unit: Piece, line: Placement) -> Iterator[Start]:
        """The hexes by which it can enter now."""
        ground = self.movement.ground(state, unit)
        enemies = self.movement.zones.front(state, state.position.side(unit), unit).enemies
        stops = not (self.game.rules.reinforcements.may_move and "movement" in state.phase.does)
        column = [hex_ for id_, hex_ in state[CAME_BY].items() if id_ != unit.id]
        for start in self._entries(ground, line.where, stops):
            if start.place in enemies:
                continue
            if not (start.walked_in and (ahead := column.count(start.place))):
                yield start
            elif start.cost * (ahead + 1) <= self.movement.allowance(state, unit).value:
                yield start._replace(cost=start.cost * (ahead + 1))

    def _ways_in(self, ground: Ground, where: str, stops: bool) -> list[Start]:
        found = []
        for place in self.places(where):
            toll, roads = ground.overland(None, place), ground.world.routes_in(place)
            if toll or roads:
                # A road in an edge hex is taken to run on off the map.
                costs = [*map(ground.cost_of, roads), toll and toll.cost, 1 if ground.flat else None]
                cost = min((c for c in costs if not isinstance(c, str | None)), default=1)
                found.append(
                    Start(place, cost, True, stops) if "edge:" in where else Start(place, stops=stops)
                )
        return found

    # Who may come on.

    def line_of(self, state: State, unit: Piece) -> Placement:
        """A unit that is drawn blind takes its pool's next row, and may enter as any row of that turn says."""
        pool = self.pools.get(unit.id)
        if pool is None:
            return self.schedule[unit.id]
        rows = sorted(
            (line for line in pool if not line.at_start), key=lambda line: (bool(line.event), line.turn or 0)
        )
        waiting = [
            line for line in pool if (p := state.position.pieces.get(line.piece)) and p.place == unit.place
        ]
        line = rows[max(len(rows) - len(waiting), 0)]
        alike = (each.where for each in rows if (each.turn, each.event) == (line.turn, line.event))
        return replace(line, where=", ".join(dict.fromkeys(alike)))

    def is_waiting(self, state: State, piece: Piece) -> bool:
        line, exits = self.schedule.get(piece.id), self.movement.exits
        if line is None or piece.on_map or state.position.is_dead(piece) or piece.id in state[WITHDRAWN]:
            return False
        if piece.id in self.pools:
            return piece.place == self.game.starting_place(line)
        return not (exits and piece.place in exits.boxes and piece.place != self.game.starting_place(line))

    def _waiting_now(self, state: State) -> list[Piece]:
        """Those whose side brings units on in this phase."""

        if self.does not in state.phase.does:
            return []
        position, side = state.position, state.side

        def work_out() -> list[Piece]:
            units = [unit for unit in map(position.pieces.get, self.schedule) if unit and not unit.on_map]
            return [
                unit for unit in units if side in ("", position.side(unit)) and self.is_waiting(state, unit)
            ]

        return position.remember(("waiting", side, state[WITHDRAWN]), work_out)

    def journey(self, state: State, unit: Piece, to: Place | None = None) -> Journey:
        line = self.line_of(state, unit)
        if line.where or not to:
            starts = state.remember(("starts", unit.id), lambda: tuple(self.starts(state, unit, line)))
        else:
            starts = (Start(to),)
        return self.movement.setting_out(state, unit, starts, arriving=True)

    def _leg(self, state: State, action: Action) -> tuple[Leg, Place]:
        unit, to = state[action.piece], action.place
        assert to
        return self.movement.leg(state, unit, self.journey(state, unit, to), to), to

    def untimely(self, state: State, unit: Piece, to: Place) -> Finding | None:
        """The ruling on an arrival that is not, or may not be, due."""
        line = self.line_of(state, unit)
        due, event = self.is_due(state, line), line.event.replace("-", " ")
        if due is None:
            message = f"{unit.name} waits for {event}, and I cannot tell whether that has happened."
            return unchecked("reinforcement.unknown", message, pieces=(unit,), places=(to,))
        if not due:
            delay = declared.delay if (declared := self.game.rules.events.get(line.event)) else 0
            when = (
                f"{counted(delay, 'turn') + ' ' if delay else ''}after {declared.name if declared else event}"
            )
            when = when if line.event and state.moment.turn >= (line.turn or 0) else f"on turn {line.turn}"
            message = f"{unit.name} came on in turn {state.moment.turn}, and is due only {when}."
            return illegal(
                "reinforcement.early", message, pieces=(unit,), places=(to,), reconstructed=line.reconstructed
            )
        return None

    # The verb.

    @only_with("reinforcement", "movement")
    def offers(self, state: State) -> Iterator[Action]:
        for unit in self._waiting_now(state):
            if self.is_due(state, self.line_of(state, unit)) is not False and not why_inactive(state, unit):
                yield self.dragging(unit.id)

    def choices(self, state: State, action: Action) -> Iterable[Action] | None:
        if action.place:
            return None
        unit = state[action.piece]
        return Destinations(
            action,
            partial(self._hexes, state, unit),
            lambda: self.movement.headings(state, unit, self.journey(state, unit)),
        )

    def _hexes(self, state: State, unit: Piece) -> Iterable[Place]:
        ways = self.movement.ways(state, unit, self.journey(state, unit))
        return [place for place in ways if place.hex or is_on_map(place)]

    def is_offered(self, state: State, action: Action) -> bool:
        pick = action._replace(place=None)
        return pick in self.offers(state) and (action == pick or action in (self.choices(state, pick) or ()))

    def fits(self, state: State, seen: Action) -> bool:
        unit = state[seen.piece]
        return (
            is_on_map(seen.place)
            and self.is_waiting(state, unit)
            and state.is_for(self.does, state.position.side(unit))
            and not why_inactive(state, unit)
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit, (leg, to) = state[action.piece], self._leg(state, action)
        untimely = self.untimely(state, unit, to)
        if untimely:
            yield untimely
        if not (untimely and untimely.is_fault):
            yield from self.movement.against(state, leg, to)

    def perform(self, state: State, action: Action) -> None:
        (leg, to), line = self._leg(state, action), self.line_of(state, state[action.piece])
        self.movement.travel(state, leg, to)
        route, title = leg.way.route if leg.way and not state.at_fault else (), state.world.title
        if (
            route
            and self.game.rules.reinforcements.in_column
            and not leg.journey.can_avoid(leg.mover, to, route[:1])
        ):
            state[CAME_BY] = {**state[CAME_BY], action.piece: route[0]}
        if (
            route[1:]
            and "edge:" in line.where
            and to in self.places(EDGES)
            and to not in self.places(line.where)
        ):
            unit = leg.mover.unit
            message = (
                f"{unit.name} is first seen in {title(to)}, on the map's edge, where it may not enter. "
                f"I take it to have entered at {title(route[0])} and moved there."
            )
            state.say(note("reinforcement.route-assumed", message, pieces=(unit,), places=(to,), route=route))

    def passed(self, state: State, passage: Passage) -> None:
        """A first drag that had only one way in may have been too long, and the move as a whole may have others."""
        entry = state[CAME_BY].get(passage.unit.id) if passage.kind == "arrival" else None
        if entry and entry not in state[JOURNEYS][passage.unit.id].stops and passage.can_avoid({entry}):
            self.corrected(state, passage.unit)

    def corrected(self, state: State, piece: Piece) -> None:
        state.drop(CAME_BY, piece.id)

    def reach(self, state: State, unit: Piece) -> Reach | None:
        offered = self.dragging(unit.id) in self.offers(state)
        return self.movement.reach_on(state, unit, self.journey(state, unit)) if offered else None

    # Those that may not be held back.

    def _overdue(self, state: State) -> list[Piece]:
        units = (
            (unit, self.line_of(state, unit))
            for unit in self._waiting_now(state)
            if unit.id not in state[WITHHELD]
        )
        due = [unit for unit, line in units if self.is_due(state, line) and not self.may_wait(state, line)]
        due = [unit for unit in due if not why_inactive(state, unit)]
        # A player may have taken it from the palette instead of the tray.
        copied = {unit.counter.id for unit in state.position.units() if "@" in unit.id} if due else ()
        return [unit for unit in due if unit.counter.id not in copied]

    def _can_enter(self, state: State, unit: Piece) -> bool:
        starts = self.starts(state, unit, self.line_of(state, unit))
        return any(self.book[Stacking].has_room(state, unit, start.place) for start in starts)

    def _held_back(self, state: State) -> list[Piece]:
        units = (unit for unit in self._overdue(state) if unit.id not in state[BLOCKED])
        return state.remember("held back", lambda: [unit for unit in units if self._can_enter(state, unit)])

    def begin_phase(self, state: State) -> None:
        state[BLOCKED] = frozenset(
            unit.id for unit in self._overdue(state) if not self._can_enter(state, unit)
        )

    def unfinished(self, state: State) -> Iterator[Finding]:
        if held := self._held_back(state):
            message = f"{names(held)} could have come on, and may not be held back."
            entries = (next(self.starts(state, unit, self.line_of(state, unit))).place for unit in held)
            yield illegal(
                "reinforcement.withheld", message, pieces=tuple(held), places=tuple(dict.fromkeys(entries))
            )

    def end_phase(self, state: State) -> None:
        held = self._held_back(state)
        if blocked := [unit for unit in self._overdue(state) if unit not in held]:
            state.say(
                note(
                    "reinforcement.delayed",
                    f"There is no way in for {names(blocked)} this turn.",
                    pieces=tuple(blocked),
                )
            )
        state[WITHHELD] = state[WITHHELD].union(ids(held))

    @can_wait
    @only_with("reinforcement", "movement")
    def owed(self, state: State) -> Iterator[Owed]:
        if units := self._held_back(state):
            yield Owed(state.position.side(units[0]), f"bring on {names(units)}")
