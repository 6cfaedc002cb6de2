"""7.2 and 7.4: when supply is regained, and supply drops."""

from collections.abc import Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import (
    Cause,
    Finding,
    about,
    ids,
    illegal,
    legal,
    names,
    note,
    places_of,
    silent,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, Verb, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.visegrad.air_combat import lose
from adjudicator.games.visegrad.missions import FLOWN, MISSIONS, PARDONED, assign, spent
from adjudicator.rules.supply import CUT_OFF, OUT, Supply

DROPS = Fact[tuple[Piece, ...]]((), "phase")
"""Aircraft given up, as they stood, until the supply check shows which stack each feeds."""
PERHAPS_DROPPED = Fact[frozenset[str]](frozenset(), "phase")
"""Sides that may have made a drop in this phase, before the first log."""


class VisegradSupply(Supply):
    def regains_at_once(self) -> bool:
        return self.book.options["supply-regained"] == "at-once"

    def join(self, state: State) -> None:
        super().join(state)
        lost = (
            piece
            for piece in state.position.select("cas")
            if state.position.is_dead(piece) and not state.known
        )
        state[PERHAPS_DROPPED] = frozenset(map(state.position.side, lost))

    def may_be_excused(self, state: State, unit: Piece) -> bool:
        return state.position.side(unit) in state[PERHAPS_DROPPED] or super().may_be_excused(state, unit)

    def check(self, state: State, side: str) -> None:
        super().check(state, side)
        for aircraft in state[DROPS]:
            self.book[SupplyDrop].deliver(state, aircraft)


class SupplyDrop(Verb):
    """A CAS unit that its owner gives up while he moves is a supply drop, declared or not."""

    id = "supply-drop"
    forms = (Form.PRESS, Form.DRAG)
    buttons = ("supply-drop",)
    faults = ("supply.drop-wrong-phase",)
    rethought_until = "phase"

    def in_later_phase(self, state: State) -> Leeway | None:
        """A drop can show that movement has begun only from the two phases before it."""
        price = slips.VERY_RARE if "replacement" in state.phase.does else slips.RULED_OUT
        return None if "interdiction" in state.phase.does else Leeway(price=price)

    def _is_time(self, state: State, side: str) -> bool:
        """In the side's movement phase, or just after it: the check is made as the button is pressed."""
        return state.is_for("supply", side) or state.is_for("combat", side)

    @only_with(MISSIONS)
    def offers(self, state: State) -> Iterator[Action]:
        for piece in (state[id_] for id_ in state[MISSIONS]) if "supply" in state.phase.does else ():
            if "cas" in piece.counter.tags and state.position.side(piece) == state.side:
                yield self.action(piece)

    def fits(self, state: State, seen: Action) -> bool:
        piece, role = state.position.pieces.get(seen.piece), state.position.role
        if not piece or "cas" not in piece.counter.tags or role(piece.place):
            return False
        if seen.form is Form.PRESS:
            return True
        side = state.position.side(piece)
        needed = state.is_for("supply", side) or (
            self._is_time(state, side) and bool(self._hungry(state, piece))
        )
        return role(seen.place) == "dead" and not seen.option and piece.id not in state[PARDONED] and needed

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        piece = state[action.piece]
        if self._is_time(state, state.position.side(piece)):
            yield from spent(state, piece, piece.place if piece.on_map else None)
        else:
            message = f"{piece.name} dropped supply in {state.phase.name}."
            yield illegal("supply.drop-wrong-phase", message, **about(piece))

    def perform(self, state: State, action: Action) -> None:
        piece = state[action.piece]
        assign(state, piece.id, None)
        if not self._is_time(state, state.position.side(piece)):
            state[PARDONED] |= {piece.id}
            return
        state[FLOWN] |= {piece.id}
        lose(state, piece, "dropped supplies", "7.4")
        if "supply" in state.phase.does:
            state[DROPS] += (piece,)
        else:
            self.deliver(state, piece)

    def _hungry(self, state: State, aircraft: Piece) -> list[Piece]:
        """The stack under the aircraft; failing that, one that is cut off and has no marker."""
        out = [unit for unit in state.position.units(state.position.side(aircraft)) if unit.id in state[OUT]]
        out.sort(key=lambda unit: self.book[Supply].is_marked(state, unit))
        place = aircraft.place if aircraft.on_map or not out else out[0].place
        return [unit for unit in out if unit.place == place]

    def deliver(self, state: State, aircraft: Piece) -> None:
        cause = Cause((self.id,), (aircraft.id,)) if "supply" in state.phase.does else None
        if fed := self._hungry(state, aircraft):
            state[OUT], state[CUT_OFF] = state[OUT].difference(ids(fed)), state[CUT_OFF].difference(ids(fed))
            for unit in fed:
                state.say(
                    silent(subject=(OUT, unit.id, state.moment.turn))
                )  # It is not out of supply after all.
            message = f"{aircraft.name} is given up to supply {names(fed)}."
            state.say(
                legal("supply.dropped", message, pieces=(aircraft, *fed), places=places_of(fed), cause=cause)
            )
        else:
            message = f"{aircraft.name} is given up, and no unit needed it."
            state.say(note("supply.drop-wasted", message, **about(aircraft), cause=cause))

    def words(self, state: State, action: Action) -> str:
        return f"give up {state[action.piece].name} to drop supply"
