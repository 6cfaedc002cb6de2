"""Set-up: every unit that starts on the map stands where its scenario allows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from math import inf
from typing import ClassVar

from adjudicator.engine.actions import Action, Destinations, Form
from adjudicator.engine.findings import Cause, Finding, Owed, ids, illegal, legal, listed, names
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Passage, Verb, can_wait, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.rules.pools import pools
from wargame import select
from wargame.places import Place
from wargame.scenarios import Placement
from wargame.sequence import SETUP
from wargame.terrain import PROHIBITED
from wargame.world import World

PLACED = Fact[frozenset[str]](frozenset(), "phase")
AGREED = Fact[frozenset[str]](frozenset(), "phase")
"""Units that the players have put where they are by a correction."""
MOST_NAMED = 6


def nearest_of(world: World, selector: str, place: Place) -> str:
    """The places that it picks, for one who has chosen another. Of many, those nearest to that."""

    def distance(other: Place) -> float:
        return (
            place.hex.distance(other.hex) if place.hex and other.hex and place.board == other.board else inf
        )

    others = sorted((each for each in select.places(world, selector) if each != place), key=distance)
    named = listed(map(world.title, others[:MOST_NAMED]), "or")
    return f"{named}, among other places" if others[MOST_NAMED:] else named


class Setup(Verb):
    """Units may be put anywhere meanwhile: the set-up is judged as it ends."""

    id = "set-up"
    forms = (Form.DRAG, Form.FLIP)
    faults: ClassVar[Sequence[str]] = ("setup.wrong-place", "setup.missing", "setup.stacked")
    provisional = 4.0
    routine = True

    def prepare(self) -> None:
        self._lines = {
            line.piece: line for line in self.book.scenario.placements if line.at_start and line.where
        }

    @cached_property
    def _pools(self) -> dict[str, list[Placement]]:
        return pools(self.game, self.book.scenario.placements)

    @cached_property
    def _named_units(self) -> dict[str, Placement]:
        lines = (line for line in self._lines.values() if line.piece not in self._pools)
        return {line.piece: line for line in lines if self.game.counters[line.counter].kind == "unit"}

    def lines(self, state: State) -> dict[str, Placement]:
        """Of the units that are to be set up."""
        if state.moment.phase != SETUP:
            return {}

        def work_out() -> dict[str, Placement]:
            lines, pieces, agreed = self._named_units.copy(), state.position.pieces, state[AGREED]
            for pool in {id(pool): pool for pool in self._pools.values()}.values():
                lines |= {id_: line for id_, line in self._dealt(state, pool).items() if state[id_].is_unit}
            for id_ in (lines.keys() - pieces.keys()) | agreed:
                lines.pop(id_, None)
            return lines

        return state.remember("set-up", work_out)

    def _free(
        self, state: State, pool: list[Placement], but_for: str = ""
    ) -> tuple[dict[str, Placement], list[Placement]]:
        """The row that each of a pool's units on the map fills, and the rows that are left. The narrowest go first."""
        rows = [line for line in pool if line.piece in self._lines]
        free, filled = sorted(rows, key=lambda line: len(select.place_set(state.world, line.where))), {}
        for unit in (
            state[line.piece] for line in pool if line.piece in state.position and line.piece != but_for
        ):
            if unit.on_map and (row := next((line for line in free if self.allows(state, line, unit)), None)):
                filled[unit.id] = free.pop(free.index(row))
        return filled, free

    def _dealt(self, state: State, pool: list[Placement]) -> dict[str, Placement]:
        filled, free = self._free(state, pool)
        rest = [
            state[line.piece] for line in pool if line.piece in state.position and line.piece not in filled
        ]
        for unit in sorted(rest, key=lambda unit: not unit.on_map):
            if free or unit.on_map:
                filled[unit.id] = free.pop(0) if free else replace(pool[0], where=pool[0].waits)
        return filled

    def line_of(self, state: State, unit: Piece) -> Placement:
        """The row that a unit is judged by, as it stands."""
        if (pool := self._pools.get(unit.id)) is None:
            return self._lines[unit.id]
        if unit == state[unit.id] and unit.on_map:
            return self._dealt(state, pool)[unit.id]
        free = self._free(state, pool, but_for=unit.id)[1] or [replace(pool[0], where=pool[0].waits)]
        return next((line for line in free if self.allows(state, line, unit)), free[0])

    def allows(self, state: State, line: Placement, unit: Piece) -> bool:
        """Whether a unit may start where it is."""
        world, area = state.world, self.book.scenario.play_area
        if unit.place is None or not select.picks_place(world, line.where, unit.place):
            return False
        chosen = line.where not in world.places
        if chosen and area and unit.on_map and not select.picks_place(world, area, unit.place):
            return False
        costs = [terrain.cost(unit.counter.movement_class) for terrain in world.terrain_in(unit.place)]
        return not (chosen and PROHIBITED in costs and not world.routes_in(unit.place))

    def is_excused(self, state: State, unit: Piece) -> bool:
        """Whether a game has another reason for a unit's absence."""
        return False

    def unplaced(self, state: State) -> list[Piece]:
        lines = self.lines(state)
        return [
            unit
            for unit in map(state.position.pieces.__getitem__, lines)
            if not (unit.on_map or self.allows(state, lines[unit.id], unit) or self.is_excused(state, unit))
        ]

    def misplaced(self, state: State, unit: Piece) -> Finding | None:
        line, place = self.line_of(state, unit), unit.place
        if not (unit.on_map and place):
            return None
        world, side = state.world, state.position.side
        stack = [unit, *(other for other in state.position.units_at(place) if other.id != unit.id)]
        where, chosen = world.title(place), line.where not in world.places
        among_enemies = place.kind == "hex" and any(side(other) != side(unit) for other in stack)
        if not self.allows(state, line, unit) or (among_enemies and (chosen or unit.id in state[PLACED])):
            message = f"{unit.name} may not start in {where}. It may start in {nearest_of(world, line.where, place)}."
            stand_in = chosen and world.site(place).reconstructed
            return illegal(
                "setup.wrong-place", message, pieces=(unit,), places=(place,), reconstructed=stand_in
            )
        if unit.back != line.back:
            message = f"{unit.name} must start with its {'back' if line.back else 'front'} up."
            return illegal("unit.flipped", message, pieces=(unit,), places=(place,))
        alone = self.book.scenario.special.get("set_up_alone", "")
        if stack[1:] and any(state.position.picks(alone, each) for each in stack):
            stack.sort(key=lambda each: each.id)
            message = f"{names(stack)} may not start stacked in {where}."
            return illegal("setup.stacked", message, pieces=tuple(stack), places=(place,))
        return None

    def unfinished(self, state: State) -> Iterator[Finding]:
        if not state.known:
            return
        if missing := self.unplaced(state):
            message = f"Play began without {names(missing)} on the map."
            stand_in = all(self.line_of(state, unit).reconstructed for unit in missing)
            yield illegal("setup.missing", message, pieces=tuple(missing), reconstructed=stand_in)
        found = (self.misplaced(state, state[id_]) for id_ in self.lines(state))
        for finding in dict.fromkeys(filter(None, found)):
            yield replace(finding, cause=Cause(pieces=ids(finding.pieces)))

    def end_phase(self, state: State) -> None:
        if state.moment.phase != SETUP or not state.known:
            return
        faults = [each for each in state.objections if each.code.startswith(("setup.", "unit."))]
        if self._lines and not faults:
            state.say(legal("setup.legal", "Every unit starts where the scenario allows."))
        misplaced = {unit.id for each in faults if each.code == "setup.wrong-place" for unit in each.pieces}
        for unit in state.position.units():
            if unit.place:
                state.pass_through(Passage(unit, unit.place, faulted=unit.id in misplaced))

    @can_wait
    @only_with(SETUP)
    def owed(self, state: State) -> Iterator[Owed]:
        unplaced = self.unplaced(state)
        for side in self.game.sides:
            if units := [unit for unit in unplaced if state.position.side(unit) == side]:
                yield Owed(side, f"set up {names(units)}")

    def corrected(self, state: State, piece: Piece) -> None:
        if state.moment.phase == SETUP:
            state[AGREED] |= {piece.id}

    @only_with(SETUP)
    def offers(self, state: State) -> Iterator[Action]:
        lines = self.lines(state)
        # While a pool has a row to fill, any unit in its cup may be drawn.
        for id_, pool in self._pools.items() if lines else ():
            waiting = [
                line.piece for line in pool if line.piece in state.position and not state[line.piece].on_map
            ]
            if id_ in waiting and not lines.keys().isdisjoint(waiting):
                yield self.dragging(id_)
        pieces, fixed = state.position.pieces, state.world.places.get
        for id_, line in lines.items():
            if (place := pieces[id_].place) is None or place != fixed(line.where):
                yield self.dragging(id_)

    def choices(self, state: State, action: Action) -> Iterable[Action] | None:
        if action.place or action.form is Form.FLIP:
            return None
        return Destinations(action, lambda: self._hexes(state, state[action.piece]))

    def _hexes(self, state: State, unit: Piece) -> list[Place]:
        # A unit that is drawn from a cup may fill any row that is left.
        free = self._free(state, self._pools.get(unit.id, []), but_for=unit.id)[1]
        lines = free or [self.line_of(state, unit)]
        places = dict.fromkeys(chain.from_iterable(select.places(state.world, line.where) for line in lines))
        return [place for place in places if place is not unit.place]

    def fits(self, state: State, seen: Action) -> bool:
        return seen.piece in self.lines(state) or (seen.piece in self._pools and state.moment.phase == SETUP)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        unit = unit.moved(action.place) if action.form is Form.DRAG else unit.flipped()
        if finding := self.misplaced(state, unit):
            yield finding

    def perform(self, state: State, action: Action) -> None:
        state.handle(action)
        state[PLACED] |= {action.piece}
