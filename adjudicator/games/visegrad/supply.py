"""7.4 and 7.5: supply drops, and the sources that open up to the Allies."""

from adjudicator.games.visegrad.aircraft import Aircraft
from adjudicator.games.visegrad.intervention import Intervention
from adjudicator.games.visegrad.names import ALLIED, US
from adjudicator.games.visegrad.occupation import Occupation
from adjudicator.referee.findings import When, illegal, legal, names, note
from adjudicator.referee.referee import Referee
from adjudicator.rules.supply import Supply
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame import select
from wargame.places import Place


class VisegradSupply(Supply):
    faults = ("supply.drop-wrong-phase",)

    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        self._western = frozenset(select.places(self.world, self.game.rules.special["western_sources"]))
        self._drops: dict[str, tuple[Piece, When]] = {}
        """Aircraft given up, as they stood, until the supply check shows which stack each feeds."""

    def sources(self, side: str) -> frozenset[Place]:
        occupation = self.referee.chapter(Occupation)
        opened = self.referee.chapter(Intervention).joined[US] or occupation.entered or occupation.overflown
        return super().sources(side) | self._western if side == ALLIED and opened else super().sources(side)

    def doubtful_sources(self, side: str) -> frozenset[Place]:
        return (
            self._western - self.sources(side) if side == ALLIED and not self.referee.known else frozenset()
        )

    def regains_at_once(self) -> bool:
        return self.referee.options["supply-regained"] == "at-once"

    def join(self) -> None:
        super().join()
        given_up = (
            piece for piece in self.position if "cas" in piece.counter.tags and self.position.is_dead(piece)
        )
        self._perhaps_dropped = {
            (self.position.side(piece), self.referee.moment) for piece in given_up if not self.referee.known
        }

    def may_be_excused(self, unit: Piece) -> bool:
        dropped = (self.position.side(unit), self.referee.moment) in self._perhaps_dropped
        return dropped or super().may_be_excused(unit)

    def _may_drop(self, side: str) -> bool:
        """In the side's movement phase, or just after it: the check is made as the button is pressed."""
        return self.referee.is_for("supply", side) or self.referee.is_for("combat", side)

    def judge(self, event: ev.Event) -> bool:
        if not (isinstance(event, ev.Declared) and event.action == "supply-drop" and event.piece):
            return False
        piece, aircraft = self.position[event.piece], self.referee.chapter(Aircraft)
        side = self.position.side(piece)
        if not self._may_drop(side):
            message = f"{piece.name} dropped supply in {self.referee.phase.name}."
            self.referee.rule(illegal("supply.drop-wrong-phase", message, pieces=(piece,)))
            aircraft.pardoned.add(piece.id)
        elif piece.place and not self.world.site(piece.place).role:
            if piece.on_map:
                aircraft.fly(piece.place, side)
                aircraft.land(piece.place)
            else:
                aircraft.take_off(piece, piece.place)
            aircraft.doomed[piece.id] = self.referee.now
            self._drop(piece)
        return True

    def watch(self, event: ev.Event) -> None:
        super().watch(event)
        if not isinstance(event, ev.Moved) or self.position.correcting:
            return
        aircraft = self.referee.chapter(Aircraft)
        # A CAS unit that its owner gives up while he moves is a supply drop, declared or not.
        if (piece := aircraft.given_up(event.piece)) and "cas" in piece.counter.tags:
            side = self.position.side(piece)
            if self.referee.is_for("supply", side) or (self._may_drop(side) and self._hungry(piece)):
                aircraft.account_for(piece)
                if piece.place:
                    aircraft.take_off(piece, piece.place)
                self._drop(piece)

    def _drop(self, piece: Piece) -> None:
        self._drops[piece.id] = piece, self.referee.now
        if "supply" not in self.referee.phase.does:
            self._deliver()

    def check(self, side: str) -> None:
        super().check(side)
        self._deliver()

    def _hungry(self, aircraft: Piece) -> list[Piece]:
        """The stack under the aircraft; failing that, one that is cut off and has no marker."""
        out = [unit for unit in self.position.units(self.position.side(aircraft)) if unit.id in self.out]
        places = [aircraft.place] if aircraft.on_map else [u.place for u in sorted(out, key=self.is_marked)]
        return [unit for unit in out if unit.place in places[:1]]

    def _deliver(self) -> None:
        for piece, when in self._drops.values():
            if fed := self._hungry(piece):
                self.out -= {unit.id for unit in fed}
                message = f"{piece.name} is given up to supply {names(fed)}."
                self.referee.rule(legal("supply.dropped", message, pieces=(piece, *fed)), when)
            else:
                self.referee.rule(
                    note("supply.drop-wasted", f"{piece.name} is given up, and no unit needed it."), when
                )
        self._drops.clear()
