"""Counters that are out of place, and changes that no rule calls for."""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.actions import HANDLING, MARGIN, Action, Form
from adjudicator.engine.findings import Finding, illegal, note, silent, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.alternation import LAST_FAILURE
from adjudicator.games.red_dragon_falling.chores import DragonChore
from adjudicator.games.red_dragon_falling.forces import (
    capital,
    follow_air,
    hex_of,
    is_a,
    is_in_play,
    is_out_of_play,
    side_of,
    units_at,
)
from adjudicator.games.red_dragon_falling.hooks import DragonVerb, is_plain
from adjudicator.games.red_dragon_falling.land import Geography, named
from adjudicator.games.red_dragon_falling.moves import open_move
from adjudicator.games.red_dragon_falling.recycling import RECYCLE, claim_recycling_die
from adjudicator.games.red_dragon_falling.spare_dice import keep_for_later
from adjudicator.games.red_dragon_falling.terms import space
from adjudicator.games.red_dragon_falling.unknowns import (
    AS_SHOWN,
    CATCHING_UP,
    MAYBE_LOST,
    as_unchecked,
    take_as_shown,
)
from adjudicator.rules.unaccounted import Unaccounted
from wargame.places import Place


class GarrisonAway(DragonChore):
    def is_done(self, state: State, id_: str, shown: Piece | None) -> bool:
        home = state.book[Geography].homes[id_]
        return not (shown and shown.on_map) or shown.place in (home, *state.world.neighbours(home))

    def is_taken_up_by(self, state: State, id_: str, sign: Action) -> bool:
        return sign.piece == id_ and sign.form is Form.DRAG

    def give_up(self, state: State, shown: Piece | None) -> None: ...


def _is_carried(state: State, home: Place | None, to: Place | None) -> bool:
    """Whether a counter was picked up with the force that stood on it."""
    move = open_move(state)
    return bool(move and move.start == home and to in move.ends.values())


class DragGarrison(DragonVerb):
    """A garrison or a capital's marker is dragged, and counts as where it was."""

    id = "displace"
    forms = (Form.DRAG,)
    kinds = ("unit", "marker")
    early = Leeway(within=4)

    def fits(self, state: State, seen: Action) -> bool:
        piece = state[seen.piece]
        if is_a(state, "capital", piece):
            return _is_carried(state, capital(state, side_of(state, piece)), seen.place)
        return (
            is_a(state, "static", piece)
            and piece.on_map
            and is_on_map(seen.place)
            and seen.place != piece.place
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        piece, to = state[action.piece], action.place
        home = hex_of(state, piece) if piece.is_unit else capital(state, side_of(state, piece))
        if not (home and to) or to == home:
            return
        pieces, places, there = (piece,), (home, to), named(state, home)
        if not piece.is_unit:
            message = f"{piece.name} was dragged along with a stack, and is taken to be still in {there}."
            yield note(
                "capital.moved", message, rule="12.2", pieces=pieces, places=places, unlikely=-slips.COMMON
            )
        elif to in state.world.neighbours(home):
            message = (
                f"{piece.name} lies in {named(state, to)}. It never moves, and still counts as in {there}."
            )
            yield note("move.immobile", message, rule="8.3", pieces=pieces, places=places)
        elif not _is_carried(state, home, to):
            message = f"{piece.name} is moved from {there} to {named(state, to)}, but garrisons never move."
            yield illegal("move.immobile", message, rule="8.3", pieces=pieces, places=places)

    def perform(self, state: State, action: Action) -> None:
        piece = state[action.piece]
        state.handle(action)
        if piece.is_unit and not state.objections:
            what = f"put {piece.name} back in {named(state, hex_of(state, piece))}"
            state.chores[piece.id] = GarrisonAway(
                side_of(state, piece), what, "move.immobile", state.moment, "8.3"
            )


def _use_up_die(state: State, action: Action) -> None:
    """A loss that the rules did not call for has its plain die too."""
    if action.form is Form.DRAG and is_out_of_play(state, action.place):
        claim_recycling_die(state, state.moment.turn, space(action.place, "turn"))


class UnknownResult(DragonVerb):
    """After a fault, or a result that cannot be known, some pieces are as the table shows them."""

    id = "unknown-result"
    forms = (Form.DRAG, Form.FLIP, Form.ROLL)
    buttons = (RECYCLE,)

    def readings(self, state: State, seen: Action) -> list[Action]:
        if seen.piece not in state[AS_SHOWN]:
            return []
        piece = state[seen.piece]
        return (
            [seen]
            if seen.form is not Form.DRAG or is_out_of_play(state, seen.place) or not is_in_play(state, piece)
            else []
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if action.form is Form.DRAG and not is_out_of_play(state, action.place):
            yield silent("It may have been reclaimed.", unlikely=slips.SELDOM)

    def perform(self, state: State, action: Action) -> None:
        super().perform(state, action)
        _use_up_die(state, action)
        follow_air(state, state[action.piece])


class UnexplainedChange(Unaccounted):
    nudged_within = 0

    def uncalled_for(self, state: State, action: Action) -> Finding | None:
        piece = state[action.piece]
        if not is_a(state, "unit, air", piece) or state.result:
            return None
        home = hex_of(state, piece) if piece.is_unit else None
        there, places = (
            named(state, home or piece.place),
            tuple(p for p in (home, action.place) if is_on_map(p)),
        )
        if action.option == MARGIN:
            message = f"{piece.name} was left off the map, beside {there}, and is taken to be there."
            return unchecked("table.off-map", message, rule="2.2", pieces=(piece,), places=places)
        if action.form is Form.FLIP:
            code, rule, what = "unit.flipped", "3.8", f"turned over in {there}"
        elif is_in_play(state, piece):
            code, rule, what = "unit.eliminated", "10.9", f"removed from {there}"
        else:
            code, rule, what = (
                "unit.returned",
                "11.1",
                f"out of play, but put in {named(state, action.place)}",
            )
        fault = illegal(
            code, f"{piece.name} is {what}, and no attack, subversion or other rule calls for it.", rule=rule
        )
        if home and (failure := state[LAST_FAILURE]) and failure.place == home:
            # That is likelier than a change out of the blue.
            message = f"{piece.name} is {what}, though {failure.why}."
            fault = illegal(failure.code, message, rule=failure.rule, unlikely=-slips.SELDOM)
        fault = replace(fault, pieces=(piece,), places=places)
        if state[CATCHING_UP] or piece.id in state[MAYBE_LOST]:
            return as_unchecked(fault, "The cause may be in a log that was not given.")
        return fault

    def perform(self, state: State, action: Action) -> None:
        if is_plain(action):
            keep_for_later(state, action)  # It may not be simply passed over.
        if action.form not in HANDLING or (action.option == MARGIN and state.objections):
            return
        if state.objections and action.form is not Form.ADD:
            # One hex is one ruling.
            take_as_shown(state, [state[action.piece], *units_at(state, hex_of(state, state[action.piece]))])
            _use_up_die(state, action)
        state.handle(action)
        if state.objections and action.piece in state.position:
            follow_air(state, state[action.piece])
