"""The verb that moves a unit on the map. `travel` works out its route."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import MARGIN, Action, Destinations, Form
from adjudicator.engine.findings import Finding, note
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway, Reach, Rule, Verb, only_with
from adjudicator.engine.state import State
from adjudicator.rules import restrictions
from adjudicator.rules.mover import Way
from adjudicator.rules.scene import Scene
from adjudicator.rules.travel import JOURNEYS, LAST_MOVED, Travel
from wargame.places import Place


class Movement(Travel, Verb):
    id = "move"
    forms = (Form.DRAG,)
    faults: ClassVar[Sequence[str]] = (
        "move.too-far",
        "move.through-zoc",
        "move.locked",
        "move.zoc-to-zoc",
        "move.enemy-hex",
        "move.no-route",
        "move.immobile",
    )
    routine = True
    rethought_until = "phase"
    rethought = Leeway(
        "move.waypoints",
        "I take this for a change of mind, as the unit can go straight to where it now stands. "
        "Going by each hex that it was dropped in would be a fault: {}.",
    )

    def can_go(self, state: State, unit: Piece) -> bool:
        journey = state[JOURNEYS].get(unit.id)
        if not unit.on_map:
            may_return = self.exits is not None and self.exits.may_return(unit) and journey is None
            return unit.is_unit and may_return and self.may_move(state, unit)
        return unit.is_unit and (journey is not None or self.may_move(state, unit))

    def restricted(self, state: State, unit: Piece) -> Iterator[Finding]:
        """A move that has begun may go on."""
        if self.game.rules.restrictions and unit.id not in state[JOURNEYS]:
            yield from restrictions.against(state, "move", Scene.of(state, unit))

    @only_with("movement", JOURNEYS)
    def offers(self, state: State) -> Iterator[Action]:
        journeys, phase = state[JOURNEYS], state.phase
        units = state.position.units(state.side or None) if "movement" in phase.does or journeys else []
        if self.exits:
            units += self.exits.returning(state)
        if self.rules.once and journeys:
            last = state[LAST_MOVED]
            units = [unit for unit in units if unit.id not in journeys or unit.id == last]
        # Otherwise every unit of the side that has an allowance may move.
        if self.exits or phase.modes or "movement" not in phase.does or restrictions.apply(state):
            units = [unit for unit in units if self._is_free(state, unit)]
        allowance = self.rules.allowance
        return map(self.dragging, [unit.id for unit in units if unit.number(allowance)])

    def _is_free(self, state: State, unit: Piece) -> bool:
        if not self.can_go(state, unit):
            return False
        if self.game.rules.restrictions and any(each.is_fault for each in self.restricted(state, unit)):
            return False
        return not state.phase.modes or bool(self.journey(state, unit).allowance.value)

    def choices(self, state: State, action: Action) -> Iterable[Action] | None:
        if action.place:
            return None
        unit = state[action.piece]
        return Destinations(
            action,
            partial(self._ways_of, state, unit.id),
            lambda: self.headings(state, unit, self.journey(state, unit)),
        )

    def _ways_of(self, state: State, id_: str) -> Mapping[Place, Way]:
        return self.ways(state, state[id_], self.journey(state, state[id_]))

    def is_offered(self, state: State, action: Action) -> bool:
        if action._replace(place=None) not in self.offers(state):
            return False
        return not action.place or action.place in self._ways_of(state, action.piece)

    def fits(self, state: State, seen: Action) -> bool:
        unit = state[seen.piece]
        leaves = self.exits is not None and seen.place in self.exits.boxes and unit.on_map
        return (leaves or is_on_map(seen.place)) and self.can_go(state, unit)

    def meanings(self, state: State, seen: Action) -> Iterable[Action]:
        unit = state[seen.piece]
        if not (seen.option == MARGIN and self.exits and unit.on_map and self.can_go(state, unit)):
            return super().meanings(state, seen)
        # A unit that is pushed off the map's edge has left by an exit, if it could.
        journey = self.journey(state, unit)
        boxes = (box for box in sorted(self.exits.boxes) if self.leg(state, unit, journey, box).way)
        return [seen._replace(place=box, option="") for box in boxes]

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit, to = state[action.piece], action.place
        assert to
        for finding in self.restricted(state, unit):
            yield replace(finding, places=(to,))
            if finding.is_fault:
                return
        leg = self.leg(state, unit, self.journey(state, unit), to)
        yield from self.against(state, leg, to)
        last = state[LAST_MOVED]
        # Units that go along together, a hex at a time, do not interrupt each other.
        interrupted = last not in ("", unit.id) and state[last].place not in (unit.place, to)
        if self.rules.once and leg.way and leg.journey.stops and interrupted:
            message = f"{unit.name} moved on after other units had moved. I count it as one move."
            yield note(
                "move.resumed",
                message,
                pieces=(unit,),
                places=(to,),
                subject=("resumed", unit.id, state.moment),
            )

    def perform(self, state: State, action: Action) -> None:
        unit, to = state[action.piece], action.place
        assert to
        self.travel(state, self.leg(state, unit, self.journey(state, unit), to), to)

    def in_later_phase(self, state: State) -> Leeway | None:
        return Leeway(price=slips.MOVE_OF_LATER_PHASE) if state.phase.modes else None

    def takes_something(self, state: State, action: Action) -> bool:
        unit, to = state[action.piece], action.place
        return bool(
            to and any(rule.would_take(state, unit, to) for rule in self.book.having(Rule.would_take))
        )

    def reach(self, state: State, unit: Piece) -> Reach | None:
        if not self.can_go(state, unit) or any(each.is_fault for each in self.restricted(state, unit)):
            return None
        return self.reach_on(state, unit, self.journey(state, unit))

    def corrected(self, state: State, piece: Piece) -> None:
        state.drop(JOURNEYS, piece.id)
