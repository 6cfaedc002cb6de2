"""Draws from a cup. In strict play chance picks the piece, and its owner then places it."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Owed
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.verbs import WarVerb

PLACERS = ("set-up", "bring-on", "bring-on-aircraft")
DRAWN_PIECE = Fact("", "phase")
PUT_BACK = Fact[frozenset[str]](frozenset(), "phase")
"""Pieces that were drawn, and had nowhere to go."""
CUPS_IN_HAND = Fact(False, "phase")
"""Set only to ask at one go which of those in the cups could be placed."""


def is_in_hand(state: State, piece: Piece) -> bool:
    """Whether strict play may place it now. One in a cup must be drawn, and then comes before any other."""
    drawn = state[DRAWN_PIECE]
    is_in_cup = bool(piece.place and piece.place.kind == "cup")
    return piece.id == drawn if drawn else is_in_cup == state[CUPS_IN_HAND]


class Draws(WarVerb):
    """It shows on no table: there the drag out of the cup is the draw."""

    id = "draw"

    def _placings(self, state: State) -> Iterator[Action]:
        return (
            offer
            for id_ in PLACERS
            for offer in self.book.verbs[id_].offers(state)
            if state[CUPS_IN_HAND] or offer.piece == state[DRAWN_PIECE]
        )

    def _can_be_placed(self, state: State) -> bool:
        for offer in self._placings(state):
            verb = self.book.verbs[offer.verb]
            wholes = choices if (choices := verb.choices(state, offer)) is not None else [offer]
            if any(
                all(each.verdict == "unchecked" for each in verb.objections(state, whole)) for whole in wholes
            ):
                return True
        return False

    def _cup(self, state: State) -> list[Piece]:
        """The pieces of the first cup that has a draw to give."""

        def work_out() -> list[Piece]:
            held = state.draft()
            held[CUPS_IN_HAND] = True
            wanted = {offer.piece for offer in self._placings(held)} - state[PUT_BACK]
            for cup in sorted(self.theatre.where("cup") - {self.theatre["clearing-cup"]}):
                if found := [piece for piece in state.position.at(cup) if piece.id in wanted]:
                    return found
            return []

        is_time = not state.moment.turn or "reinforcement" in state.phase.does
        return state.remember("cup", work_out) if is_time and not state[DRAWN_PIECE] else []

    def offers(self, state: State) -> Iterator[Action]:
        return map(self.action, self._cup(state))

    def perform(self, state: State, action: Action) -> None:
        state[DRAWN_PIECE] = action.piece
        if not self._can_be_placed(state):
            state[DRAWN_PIECE], state[PUT_BACK] = "", state[PUT_BACK] | {action.piece}

    def after(self, state: State, action: Action) -> None:
        if action.form is Form.DRAG and state[DRAWN_PIECE] == action.piece:
            state[DRAWN_PIECE] = ""

    def owed(self, state: State) -> Iterator[Owed]:
        if id_ := state[DRAWN_PIECE]:
            yield Owed(
                state.position.side(state[id_]), f"place {state[id_].name}", (), PLACERS, optional=True
            )
        for piece in self._cup(state)[:1]:
            what = f"draw from the cup {self.at(piece.place)}"
            yield Owed(state.position.side(piece), what, (), (self.id,), optional=True, blind=True)

    def words(self, state: State, action: Action) -> str:
        return f"draw {state[action.piece].name}"
