"""Where attack helicopters are based [S6.5.1, 5.5.1, 6.2]."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import (
    Finding,
    illegal,
    legal,
    silent,
    unchecked,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.movement.transport import Transport
from adjudicator.games.next_war_poland.setting.campaign import PieceThenPlace
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import AIRFIELDS, Theatre, is_a
from adjudicator.games.next_war_poland.territory.control import Control
from wargame.places import Place

BASES = Fact[Mapping[str, Place]]({}, "phase")
"""Where each helicopter that has flown in this segment began it."""


def is_base(theatre: Theatre, place: Place) -> bool:
    return not place.hex or theatre.has(place, {"city", "urban", *AIRFIELDS})


class Helicopters(PieceThenPlace):
    """Only a move in its own side's movement segment is a rebasing: players also drag them to a combat and back."""

    id = "rebase"
    faults = ("helicopter.no-base", "helicopter.too-far")
    rethought_until = "phase"

    def _may_fly(self, state: State, piece: Piece) -> bool:
        in_play = is_a(piece, "helicopter") and self.theatre.is_in_play(piece.place)
        return in_play and state.is_for("movement", state.position.side(piece))

    def offers(self, state: State) -> Iterator[Action]:
        for piece in state.position.select("helicopter") if "movement" in state.phase.does else ():
            if self._may_fly(state, piece) and piece.id not in state[BASES]:
                yield self.action(piece)

    def places(self, state: State, action: Action) -> Iterator[Place]:
        piece = self.theatre.grounded(state[action.piece])
        bases = self.theatre.where("city, urban, airbase, airfield, area !sea") - {piece.place}
        for place in sorted(bases - self.campaign.closed_to(state.position.side(piece))):
            if self.fits(state, action._replace(place=place)):
                yield place

    def fits(self, state: State, seen: Action) -> bool:
        piece, to = state[seen.piece], seen.place
        if not (to and self._may_fly(state, piece) and self.theatre.is_in_play(to)):
            return False
        return not (to.hex and self.stack(state, to, enemy_of(state.position.side(piece))))

    def _ruling(self, state: State, action: Action) -> Finding:
        piece, ground_of = state[action.piece], self.theatre.ground_of
        start = state[BASES].get(piece.id, piece.place)
        assert start and action.place
        finding = self._on_rebasing(state, piece, ground_of(start), ground_of(action.place)) or silent()
        return replace(finding, subject=("rebasing", piece.id, state.moment))

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if (finding := self._ruling(state, action)).is_fault:
            yield finding

    def perform(self, state: State, action: Action) -> None:
        piece = state[action.piece]
        if not state.at_fault:
            state.say(self._ruling(state, action))
        if piece.place and piece.id not in state[BASES]:
            state[BASES] = {**state[BASES], piece.id: piece.place}
        state.handle(action)

    def corrected(self, state: State, piece: Piece) -> None:
        state[BASES] = {id_: base for id_, base in state[BASES].items() if id_ != piece.id}

    def _on_rebasing(self, state: State, piece: Piece, start: Place, end: Place) -> Finding | None:
        side, control = state.position.side(piece), self.book[Control]
        aboard = self.theatre.is_sea(start) and self.theatre.is_sea(end)
        if aboard or start == end:
            return None
        flight = f"{piece.name} rebases from {self.at(start)} to {self.at(end)}"
        ships = {ship.place for ship in state.position.select("amph")}
        if self.theatre.is_sea(start) or end in ships:
            return unchecked("naval.unknown", f"{flight}. Flights to and from ships are not checked.")
        friendly = (
            control.holder(state, end) == side
            or bool(self.stack(state, end, side))
            or self.theatre.is_sea(end)
        )
        closed = not end.hex and not self.theatre.is_sea(end) and self.campaign.barred(side, end)
        if closed or not (
            friendly and (is_base(self.theatre, end) or state.position.has_marker(end, "beachhead"))
        ):
            message = f"{flight}, which is no base for it."
            return illegal(
                "helicopter.no-base", message, pieces=(piece,), places=(end,), reconstructed=bool(end.hex)
            )
        hexes, most = self.book[Transport].lift(state, side).flight(start, end), 2 * piece.number("range")
        # It may always fly to or from a Holding Box.
        home = self.theatre.is_rear(start) or self.theatre.is_rear(end)
        if (
            not home
            and not self.theatre.is_sea(end)
            and is_base(self.theatre, start)
            and (hexes is None or hexes > most)
        ):
            if hexes is None:
                # 5.5.1 names no range, and 6.2 does not say how far a doubled one goes among Land Areas.
                message = f"{flight}. The rules leave open how far that may be on the Strategic Display."
                return unchecked("helicopter.unknown", message, rule="5.5.1", pieces=(piece,))
            return illegal(
                "helicopter.too-far",
                f"{flight}: {hexes} hexes, and it flies {most}.",
                pieces=(piece,),
                places=(end,),
                route=(start, end),
                reconstructed=True,
            )
        return legal("helicopter.rebased", f"{flight}.", pieces=(piece,), route=(start, end))
