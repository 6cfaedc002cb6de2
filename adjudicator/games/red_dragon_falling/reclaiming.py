"""11.4 and 11.5: a recycled unit comes back, for whichever side claims it."""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, illegal, legal, places_of
from adjudicator.engine.pieces import is_on_map
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling import stacking
from adjudicator.games.red_dragon_falling.alternation import Act, acting_sides, likeliest_first, side_numbered
from adjudicator.games.red_dragon_falling.chores import Flip, change_with_chore
from adjudicator.games.red_dragon_falling.forces import (
    AIR,
    air_box,
    box_owner,
    cities,
    garrison,
    is_a,
    is_in_play,
    owner,
    side_of,
    turned,
)
from adjudicator.games.red_dragon_falling.land import named
from adjudicator.games.red_dragon_falling.spare_dice import UNRECYCLED
from adjudicator.games.red_dragon_falling.terms import SIDES, Who, space, updated, who, without
from adjudicator.games.red_dragon_falling.unknowns import (
    CATCHING_UP,
    DISPLAY_BEHIND,
    MAYBE_LOST,
    TURN_UNKNOWN,
    as_unchecked,
)


class Reclaim(Act):
    """The menu item only says what is coming."""

    id = "reclaim"
    forms = (Form.DRAG, Form.PRESS)
    kinds = ("unit", "support")
    buttons = ("reclaim",)
    faults = ("reclaim.early", "reclaim.wrong-place", "unit.returned")
    rethought_until = "phase"

    def offers(self, state: State) -> Iterator[Action]:
        spaces = (state.world.places.get(f"turn.{turn}") for turn in range(1, state.moment.turn + 1))
        waiting = [
            p for place in spaces if place for p in state.position.at(place) if is_a(state, "mobile, air", p)
        ]
        for side in acting_sides(state):
            offers = (Action(self.id, Form.DRAG, (piece.id,), amount=SIDES.index(side)) for piece in waiting)
            yield from (offer for offer in offers if self.choices(state, offer))

    def choices(self, state: State, action: Action) -> list[Action] | None:
        if action.place or action.form is Form.PRESS:
            return None
        side = self.actor(state, action)
        places = cities(state, side) if state[action.piece].is_unit else [air_box(state, side)]
        return [action._replace(place=place) for place in places]

    def _host(self, state: State, action: Action) -> str:
        return owner(state, action.place) if state[action.piece].is_unit else box_owner(state, action.place)

    def readings(self, state: State, seen: Action) -> list[Action]:
        if seen.form is Form.PRESS:
            return [seen._replace(amount=None)]
        piece, host = state[seen.piece], self._host(state, seen)
        if not is_a(state, "mobile, air", piece) or is_in_play(state, piece):
            return []
        if not (is_on_map(seen.place) if piece.is_unit else host):
            return []
        # The city or the box says whose it is, as flipping the counter is easily forgotten.
        sides = likeliest_first(state, host, side_of(state, piece), *SIDES) if piece.is_unit else [host]
        return [seen._replace(amount=SIDES.index(side)) for side in sides]

    def actor(self, state: State, action: Action) -> str:
        return side_numbered(action)

    def called(self, state: State, action: Action) -> str:
        return f"reclaiming {state[action.piece].name}"

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        if not (side := self.actor(state, action)):
            return
        piece, turn = state[action.piece], state.moment.turn
        due, pieces, places = space(piece.place, "turn"), (piece,), places_of([piece.moved(action.place)])
        if piece.id in state[UNRECYCLED]:
            message = f"{piece.name} is reclaimed, but was never rolled for."
            yield illegal("recycle.no-roll", message, rule="11.2", pieces=pieces, places=places)
        elif not due:
            message = f"{piece.name} is out of the game, and cannot return."
            fault = illegal("unit.returned", message, rule="11.6", pieces=pieces, places=places)
            doubt = as_unchecked(fault, "But it may have been left unrecycled in a log that was not given.")
            yield doubt if state[CATCHING_UP] else fault
        elif due > turn:
            message = f"{piece.name} is reclaimed in turn {turn}, and is not due until turn {due}."
            fault = illegal("reclaim.early", message, rule="11.4", pieces=pieces, places=places)
            doubt = replace(as_unchecked(fault, DISPLAY_BEHIND), unlikely=slips.VERY_RARE * (due > turn + 1))
            yield doubt if state[TURN_UNKNOWN] else fault
        elif self._host(state, action) != side:
            message = (
                f"{piece.name} arrives in {named(state, action.place)}, which is no city of {who(side)}'."
            )
            fault = illegal("reclaim.wrong-place", message, rule="11.5", pieces=pieces, places=places)
            city = garrison(state, action.place)
            doubt = as_unchecked(fault, "But it may have changed hands in a log that was not given.")
            yield doubt if city and city.id in state[MAYBE_LOST] else fault

    def carry_out(self, state: State, action: Action, side: str) -> None:
        if not side:
            return
        piece = turned(state, state[action.piece].moved(action.place), side)
        state[UNRECYCLED] = without(state[UNRECYCLED], piece.id)
        if not piece.is_unit:
            state[AIR] = updated(state[AIR], piece.id, side)
        if not any(each.code.startswith(("reclaim.", "recycle.", "unit.")) for each in state.objections):
            message = f"{Who(side)} reclaim {piece.name}{f' in {named(state, piece.place)}' if piece.is_unit else ''}."
            state.say(
                legal("reclaim.legal", message, rule="11.4", pieces=(piece,), places=places_of([piece]))
            )
        change_with_chore(
            state,
            piece,
            Flip(side, f"turn {piece.name} to their own colour", "unit.flipped", state.moment, "11.3"),
        )
        stacking.arrive(state, piece)

    def words(self, state: State, action: Action) -> str:
        return f"reclaim {state[action.piece].name}" + (
            f" in {named(state, action.place)}" if action.place else ""
        )
