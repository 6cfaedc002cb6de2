"""3.1 and 10.2 to 10.4: what the Replacement Chart buys."""

from collections.abc import Iterator

from adjudicator.games.visegrad.cyberwar import Cyberwar
from adjudicator.games.visegrad.defections import WAVERING, Defections
from adjudicator.games.visegrad.intervention import Intervention
from adjudicator.games.visegrad.names import RUSSIAN, US
from adjudicator.referee.chapter import Chapter, Need
from adjudicator.referee.findings import Finding, When, illegal, legal, unchecked
from adjudicator.rules.replacements import Replacements, allotment
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.places import Place
from wargame.sequence import Moment


class AirPoints(Chapter):
    """Aircraft and Cyberwar markers that leave the tray or the dead pile."""

    faults = ("air.too-many-bought", "air.not-bought", "cyberwar.straight-to-table")

    def join(self) -> None:
        self._bought: dict[tuple[int, str], dict[str, When]] = {}
        self._unpaid: dict[str, When] = {}
        self._on_credit: set[str] = set()
        self._ruled: set[tuple[str, When]] = set()
        self._gifts = {line.piece for line in self.referee.scenario.placements if line.event == US}

    def _is_stored(self, place: Place | None) -> bool:
        return place is not None and bool(self.world.site(place).role)

    def _taken_out(self, event: ev.Event, position: Position) -> Piece | None:
        if not isinstance(event, ev.Moved) or self._is_stored(event.to):
            return None
        piece = position[event.piece]
        return piece if piece.counter.kind == "support" and self._is_stored(piece.place) else None

    def _is_gift(self, piece: Piece, position: Position) -> bool:
        return piece.id in self._gifts and not position.is_dead(piece)

    def _is_before_play(self) -> bool:
        return not self.referee.side and self._is_early(RUSSIAN)

    def _is_early(self, side: str) -> bool:
        """Whether the side's first Replacement Phase is still to come."""
        order = self.game.sequence.order
        return order(self.referee.moment) < order(Moment(1, f"{side}-replacements"))

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        piece = self._taken_out(event, position)
        into_box = isinstance(event, ev.Moved) and event.to is not None and event.to.kind == "box"
        # Aircraft are set out with the rest, so that is no sign that play has begun.
        if piece and into_box and not self._is_gift(piece, position) and not self._is_before_play():
            return Need("replacement", position.side(piece))
        return None

    def judge(self, event: ev.Event) -> bool:
        piece = self._taken_out(event, self.position)
        if piece is None:
            return False
        side = self.position.side(piece)
        if self.referee.chapter(Cyberwar).take_back(piece):
            return True
        if self._is_gift(piece, self.position):
            joined = self.referee.chapter(Intervention).joined[US]
            if joined is None:
                message = (
                    f"{piece.name} comes with US intervention, and I cannot tell whether that has happened."
                )
                self.referee.rule(unchecked("reinforcement.unknown", message, pieces=(piece,)))
            return joined is not False
        if self.referee.is_for("replacement", side):
            self._bought.setdefault((self.referee.moment.turn, side), {})[piece.id] = self.referee.now
        return self.referee.is_for("replacement", side)

    def out_of_phase(self, event: ev.Event) -> bool:
        piece = self._taken_out(event, self.position)
        if piece and self._is_early(self.position.side(piece)) and piece.id not in self._gifts:
            # Players buy their first aircraft as they set up (3.1). Turn 1's points pay for them.
            self._bought.setdefault((1, self.position.side(piece)), {})[piece.id] = self.referee.now
            self._on_credit.add(piece.id)
        elif piece:
            self._unpaid[piece.id] = self.referee.now
        return piece is not None

    def just_bought(self, piece: Piece) -> bool:
        return piece.id in self._bought.get((self.referee.moment.turn, self.position.side(piece)), {})

    def corrected(self, piece: Piece) -> None:
        for pieces in (self._unpaid, *self._bought.values()):
            pieces.pop(piece.id, None)

    def begin_phase(self) -> None:
        if "replacement" in self.referee.phase.does:
            self._on_credit.difference_update(self._bought.get((1, self.referee.side), {}))

    def watch(self, event: ev.Event) -> None:
        if not (isinstance(event, ev.Moved) and event.to):
            return
        piece = self.position[event.piece]
        if self._is_stored(event.to) and (
            "replacement" in self.referee.phase.does or piece.id in self._on_credit
        ):
            self._bought.get((max(self.referee.moment.turn, 1), self.position.side(piece)), {}).pop(
                piece.id, None
            )
            self._on_credit.discard(piece.id)
        if self.world.site(event.to).role == "tray":
            self._unpaid.pop(piece.id, None)
        elif piece.on_map and piece.id in self._on_credit:
            self._on_credit.remove(piece.id)
            self._unpaid[piece.id] = self.referee.now
        elif piece.on_map and self.referee.chapter(Intervention).joined[US] is not False:
            self._gifts.discard(piece.id)

    def settle(self) -> None:
        for finding, when in self._findings():
            if (key := (finding.pieces[0].id, when)) not in self._ruled:
                self._ruled.add(key)
                self.referee.rule(finding, when)
        self._unpaid.clear()

    def end_phase(self) -> None:
        self.settle()

    def _findings(self) -> Iterator[tuple[Finding, When]]:
        for id_, when in self._unpaid.items():
            piece = self.position[id_]
            why = (
                "before the United States had intervened"
                if id_ in self._gifts
                else "outside its Replacement Phase"
            )
            yield (
                illegal("air.not-bought", f"{piece.name} was brought into play {why}.", pieces=(piece,)),
                when,
            )
        turn, side, rules = self.referee.moment.turn, self.referee.side, self.game.rules
        if "replacement" not in self.referee.phase.does or not rules.replacements:
            return
        chart = self.game.charts[rules.replacements.chart]
        has = allotment(chart, rules.special["air_points"][side], turn)
        for spent, (id_, when) in enumerate(self._bought.get((turn, side), {}).items(), 1):
            piece = self.position[id_]
            sums = f"{piece.name} is bought, which makes {spent} of this turn's {has} air points."
            if spent > has:
                yield (
                    illegal(
                        "air.too-many-bought",
                        sums,
                        pieces=(piece,),
                        reconstructed=chart.reconstructed and turn > 1,
                    ),
                    when,
                )
            elif piece.place and piece.place.id == f"{side}-cyber-table":
                message = f"A replenished {piece.name} goes on the Track, not the Table."
                yield illegal("cyberwar.straight-to-table", message, pieces=(piece,)), when
            else:
                yield legal("air.bought", sums, pieces=(piece,)), when


class VisegradReplacements(Replacements):
    def objection(self, before: Piece, unit: Piece) -> Finding | None:
        if not before.on_map and unit.id in self.referee.chapter(Defections).defectors:
            message = f"{unit.name} defected, and is out of the game for good."
            return illegal("replacement.not-eligible", message, rule="14.0", pieces=(unit,))
        objection = super().objection(before, unit)
        if not (objection or before.on_map or self.referee.known) and self.position.picks(WAVERING, unit):
            message = f"{unit.name} may be rebuilt only if it did not defect, which earlier logs would show."
            return unchecked("replacement.unknown", message, rule="14.0", pieces=(unit,))
        return objection
