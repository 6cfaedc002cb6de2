"""6.0 Stacking: one group army or Taiwanese corps in a hex, once an action is over."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import (
    Owed,
    ids,
    names,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.chores import Duty
from adjudicator.games.red_dragon_falling.doubts import UNPROVEN, excuse
from adjudicator.games.red_dragon_falling.forces import is_a, is_shelf, side_of, units_at
from adjudicator.games.red_dragon_falling.hooks import DragonVerb
from adjudicator.games.red_dragon_falling.land import named
from adjudicator.games.red_dragon_falling.recycling import RECYCLE, eliminate, follow_loss, is_giving_up
from wargame.places import Place

CROWDED = Fact[frozenset[Place]](frozenset())
"""Hexes that may be over the limit."""


def excess(state: State, place: Place | None) -> list[Piece]:
    """The units that count, if there are too many."""
    rules = state.game.rules.stacking
    units = [unit for unit in units_at(state, place) if rules and is_a(state, rules.counts, unit)]
    return units if rules and len(units) > rules.limit else []


def _task(state: State, place: Place) -> str:
    return f"eliminate all but one of {names(excess(state, place))} in {named(state, place)}"


class Thinning(Duty):
    """It is a choice, which putting off could profit, so it does not wait."""

    def _place(self, state: State, id_: str) -> Place:
        return state.world.places[id_]

    def is_done(self, state: State, id_: str, shown: Piece | None) -> bool:
        return not excess(state, self._place(state, id_))

    def is_taken_up_by(self, state: State, id_: str, sign: Action) -> bool:
        gives_up = sign.option == RECYCLE or (sign.form is Form.DRAG and is_shelf(state, sign.place))
        return gives_up and sign.piece in ids(excess(state, self._place(state, id_)))

    def give_up(self, state: State, shown: Piece | None) -> None:
        for place in state[CROWDED]:
            excuse(state, excess(state, place))
        state[CROWDED] = frozenset()


def arrive(state: State, unit: Piece) -> None:
    """Ending over the limit is no fault in itself: the owner then chooses what to eliminate."""
    units = excess(state, unit.place)
    state[CROWDED] = frozenset(place for place in state[CROWDED] if excess(state, place))
    if unit.place and unit.id in ids(units) and len({side_of(state, each) for each in units}) == 1:
        idle = [each for each in units if each.id in state[UNPROVEN]]
        doubt = f"But {names(idle)} may have been lost in a log that was not given." if idle else ""
        state[CROWDED] |= {unit.place}
        state.chores[unit.place.id] = Thinning(
            side_of(state, unit),
            _task(state, unit.place),
            "stacking.over-limit",
            state.moment,
            "6.4",
            waits_for_email=False,
            doubt=doubt,
            grace=0,
        )


class GiveUp(DragonVerb):
    id = "give-up"
    forms = (Form.DRAG, Form.ROLL)
    buttons = (RECYCLE,)
    faults = ("stacking.over-limit",)

    def offers(self, state: State) -> Iterator[Action]:
        for unit in (unit for place in sorted(state[CROWDED]) for unit in excess(state, place)):
            yield self.action(unit, place=state.position.dead_pile(unit))

    def owed(self, state: State) -> Iterator[Owed]:
        for place in sorted(state[CROWDED]):
            if units := excess(state, place):
                yield Owed(side_of(state, units[0]), _task(state, place), (place,), (self.id,), optional=True)

    def readings(self, state: State, seen: Action) -> list[Action]:
        crowded = is_giving_up(state, seen) and seen.piece in ids(excess(state, state[seen.piece].place))
        return [seen] if crowded else []

    def perform(self, state: State, action: Action) -> None:
        eliminate(state, state[action.piece], "stacking.over-limit", "6.2")
        follow_loss(state, action)
        state[CROWDED] = frozenset(place for place in state[CROWDED] if excess(state, place))

    def words(self, state: State, action: Action) -> str:
        return f"eliminate {state[action.piece].name} to mend its stack"
