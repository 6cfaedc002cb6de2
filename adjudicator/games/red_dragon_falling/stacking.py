"""6.0 Stacking: one group army or Taiwanese corps in a hex, once an action is over."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Owed, ids, names
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.chores import DragonChore
from adjudicator.games.red_dragon_falling.forces import is_a, side_of, units_at
from adjudicator.games.red_dragon_falling.hooks import DragonVerb
from adjudicator.games.red_dragon_falling.land import named
from adjudicator.games.red_dragon_falling.recycling import (
    RECYCLE,
    eliminate,
    follow_loss,
    is_putting_away,
    shows_loss,
)
from adjudicator.games.red_dragon_falling.unknowns import MAYBE_LOST, take_as_shown
from wargame.places import Place

OVERSTACKED = Fact[frozenset[Place]](frozenset())
"""Hexes that may be over the limit."""


def excess(state: State, place: Place | None) -> list[Piece]:
    """The units that count, if there are too many."""
    rules = state.game.rules.stacking
    units = [unit for unit in units_at(state, place) if rules and is_a(state, rules.counts, unit)]
    return units if rules and len(units) > rules.limit else []


def _task(state: State, place: Place) -> str:
    return f"eliminate all but one of {names(excess(state, place))} in {named(state, place)}"


class Overstack(DragonChore):
    """It is a choice, which putting off could profit, so it does not wait."""

    def is_done(self, state: State, id_: str, shown: Piece | None) -> bool:
        return not excess(state, state.world.places[id_])

    def is_taken_up_by(self, state: State, id_: str, sign: Action) -> bool:
        return is_putting_away(state, sign) and sign.piece in ids(excess(state, state.world.places[id_]))

    def give_up(self, state: State, shown: Piece | None) -> None:
        for place in state[OVERSTACKED]:
            take_as_shown(state, excess(state, place))
        state[OVERSTACKED] = frozenset()


def arrive(state: State, unit: Piece) -> None:
    """Ending over the limit is no fault in itself: the owner then chooses what to eliminate."""
    units = excess(state, unit.place)
    state[OVERSTACKED] = frozenset(place for place in state[OVERSTACKED] if excess(state, place))
    if unit.place and unit.id in ids(units) and len({side_of(state, each) for each in units}) == 1:
        idle = [each for each in units if each.id in state[MAYBE_LOST]]
        doubt = f"But {names(idle)} may have been lost in a log that was not given." if idle else ""
        state[OVERSTACKED] |= {unit.place}
        state.chores[unit.place.id] = Overstack(
            side_of(state, unit),
            _task(state, unit.place),
            "stacking.over-limit",
            state.moment,
            "6.4",
            waits_for_email=False,
            doubt=doubt,
            grace=0,
        )


class EliminateExcess(DragonVerb):
    id = "give-up"
    forms = (Form.DRAG, Form.ROLL)
    kinds = ("unit",)
    buttons = (RECYCLE,)
    faults = ("stacking.over-limit",)

    @only_with(OVERSTACKED)
    def offers(self, state: State) -> Iterator[Action]:
        for unit in (unit for place in sorted(state[OVERSTACKED]) for unit in excess(state, place)):
            yield self.action(unit, place=state.position.dead_pile(unit))

    @only_with(OVERSTACKED)
    def owed(self, state: State) -> Iterator[Owed]:
        for place in sorted(state[OVERSTACKED]):
            if units := excess(state, place):
                yield Owed(side_of(state, units[0]), _task(state, place), (place,), (self.id,), optional=True)

    def readings(self, state: State, seen: Action) -> list[Action]:
        crowded = shows_loss(state, seen) and seen.piece in ids(excess(state, state[seen.piece].place))
        return [seen] if crowded else []

    def perform(self, state: State, action: Action) -> None:
        eliminate(state, state[action.piece], "stacking.over-limit", "6.2")
        follow_loss(state, action)
        state[OVERSTACKED] = frozenset(place for place in state[OVERSTACKED] if excess(state, place))

    def words(self, state: State, action: Action) -> str:
        return f"eliminate {state[action.piece].name} to mend its stack"
