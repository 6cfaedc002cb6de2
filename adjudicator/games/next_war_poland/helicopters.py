"""Where attack helicopters are based [S6.5.1, 5.5.1, 6.2]."""

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.terms import enemy_of
from adjudicator.games.next_war_poland.theatre import AIRFIELDS, Theatre, is_a
from adjudicator.games.next_war_poland.transport import Transport
from adjudicator.referee.findings import Finding, When, illegal, legal, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place


def is_base(theatre: Theatre, place: Place) -> bool:
    return not place.hex or theatre.has(place, {"city", "urban", *AIRFIELDS})


class Helicopters(WarChapter):
    """Only a move in its own side's movement segment is a rebasing: players also drag them to a combat and back."""

    faults = ("helicopter.no-base", "helicopter.too-far")

    def join(self) -> None:
        self._flights: dict[str, tuple[Place, When]] = {}

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Moved) or not is_a(piece := self.position[event.piece], "helicopter"):
            return False
        flies = self.theatre.is_in_play(piece.place) and self.theatre.is_in_play(event.to)
        if not (flies and piece.place and self.acts("movement", self.position.side(piece))):
            return False
        self._flights[piece.id] = self._flights.get(piece.id, (piece.place,))[0], self.referee.now
        return True

    def corrected(self, piece: Piece) -> None:
        self._flights.pop(piece.id, None)

    def settle(self) -> None:
        for id_, (start, when) in self._flights.items():
            piece = self.position[id_]
            if piece.place and piece.place != start and self.theatre.is_in_play(piece.place):
                ends = self.theatre.ground_of(start), self.theatre.ground_of(piece.place)
                if finding := self._on_rebasing(piece, *ends):
                    self.referee.rule(finding, when)
        self._flights.clear()

    def end_phase(self) -> None:
        self.settle()

    def _on_rebasing(self, piece: Piece, start: Place, end: Place) -> Finding | None:
        side, control = self.position.side(piece), self.referee.chapter(Control)
        aboard = self.theatre.is_sea(start) and self.theatre.is_sea(end)
        if aboard or (end.hex and self.stack(end, enemy_of(side))):
            return None
        flight = f"{piece.name} rebases from {self.at(start)} to {self.at(end)}"
        ships = {ship.place for ship in self.position.select("amph")}
        if self.theatre.is_sea(start) or end in ships:
            return unchecked("naval.unknown", f"{flight}. Flights to and from ships are not checked.")
        friendly = control.holder(end) == side or bool(self.stack(end, side)) or self.theatre.is_sea(end)
        closed = not end.hex and not self.theatre.is_sea(end) and self.campaign.barred(side, end)
        if closed or not (
            friendly and (is_base(self.theatre, end) or self.position.has_marker(end, "beachhead"))
        ):
            message = f"{flight}, which is no base for it."
            return illegal(
                "helicopter.no-base", message, pieces=(piece,), places=(end,), reconstructed=bool(end.hex)
            )
        hexes, most = self.referee.chapter(Transport).lift(side).flight(start, end), 2 * piece.number("range")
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
                route=(start, end),
                reconstructed=True,
            )
        return legal("helicopter.rebased", f"{flight}.", pieces=(piece,), route=(start, end))
