"""13.7: aircraft pin enemy stacks."""

from collections.abc import Iterator

from adjudicator.games.visegrad.air_combat import AirCombat
from adjudicator.games.visegrad.aircraft import Aircraft
from adjudicator.games.visegrad.cyberwar import Cyberwar
from adjudicator.games.visegrad.names import RUSSIAN, is_roll, other
from adjudicator.games.visegrad.occupation import Occupation
from adjudicator.referee.chapter import Chapter, Need
from adjudicator.referee.findings import Awaited, illegal, legal, names, note, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.places import Place
from wargame.values import Number, spell


class Interdiction(Chapter):
    faults = ("interdiction.wrong-phase", "interdiction.no-target", "interdiction.no-aircraft")

    def join(self) -> None:
        # A marker that is seen in a later phase is one that nobody cleared.
        in_force = {"interdiction", "movement"}.intersection(self.referee.phase.does)
        self.pinned = {
            u.id for u in self.position.units() if in_force and self.position.is_marked(u, "interdicted")
        }
        self.hearsay = set() if self.referee.known else set(self.pinned)
        """Units whose marker may be this turn's, or one that nobody cleared."""

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        if isinstance(event, ev.Rolled) and event.purpose == "interdiction" and event.piece:
            return Need("interdiction", position.side(position[event.piece]))
        if is_roll(event, "") and not position.attacks:
            for piece in position.select("air"):
                under = (
                    position.units_at(piece.place) if piece.place and piece.on_map and not piece.back else []
                )
                if under and position.side(under[0]) != position.side(piece):
                    return Need("interdiction", position.side(piece))
        return None

    def begin_phase(self) -> None:
        self._began, self._tried = self.referee.now, False

    def _next_waiting(self) -> Piece | None:
        """A plain roll is for the hex that is handled next, or else for the first aircraft placed."""
        waiting = sorted(self._waiting(), key=self.referee.chapter(Aircraft).placed)
        for event in self.referee.upcoming() if waiting[1:] else ():
            if isinstance(event, ev.Rolled | ev.Phased):
                break
            piece = self.position.pieces.get(event.piece) if isinstance(event, ev.PieceEvent) else None
            place = event.to if isinstance(event, ev.Added) else piece.place if piece else None
            if there := [each for each in waiting if each.place == place]:
                return there[0]
        return next(iter(waiting), None)

    def _waiting(self) -> list[Piece]:
        aircraft, side = self.referee.chapter(Aircraft), self.referee.side
        pieces = self.position.select(f"{side} air") if "interdiction" in self.referee.phase.does else []
        on_map = [p for p in pieces if p.place and p.on_map and p in aircraft.over(p.place)]
        return [p for p in on_map if p.place and not self.referee.chapter(AirCombat).is_beaten(p.place, side)]

    def judge(self, event: ev.Event) -> bool:
        if not (isinstance(event, ev.Rolled) and is_roll(event, "interdiction")):
            return False
        piece = self.position[event.piece] if event.piece else self._next_waiting()
        if piece is None or not self.referee.is_for("interdiction", self.position.side(piece)):
            return False
        self._tried = True
        self._attempt(piece, event.total)
        return True

    def out_of_phase(self, event: ev.Event) -> bool:
        if not (isinstance(event, ev.Rolled) and event.purpose and self.needs(event, self.position)):
            return False
        piece = self.position[event.piece]
        message = f"{piece.name} tried to interdict in {self.referee.phase.name}."
        self.referee.rule(illegal("interdiction.wrong-phase", message, pieces=(piece,)))
        if piece.place:
            self.referee.chapter(Aircraft).land(piece.place)
        return True

    def _attempt(self, piece: Piece, roll: int) -> None:
        side, place, air = self.position.side(piece), piece.place, self.referee.chapter(AirCombat)
        targets = [unit for unit in self.position.units(other(side)) if unit.place == place]
        if not piece.on_map:
            message = f"{piece.name} rolled to interdict from off the map, so I cannot tell at what."
            self.referee.rule(unchecked("interdiction.unknown", message, pieces=(piece,)))
            return
        if place is None or not targets:
            message = f"{piece.name} rolled to interdict, and is not on an enemy stack."
            self.referee.rule(illegal("interdiction.no-target", message, pieces=(piece,)))
            return
        flying = air.survivor(place, side)
        air.survivor(place, other(side))
        air.conclude(place)
        for country in self.referee.chapter(Occupation).countries_of(place) if side == RUSSIAN else ():
            self.referee.chapter(Occupation).enter(country, piece)
        if flying is None:
            message = f"{piece.name} rolled to interdict {place.id} after its mission there was over."
            self.referee.rule(illegal("interdiction.no-aircraft", message, pieces=(piece,), places=(place,)))
            return
        level = self.referee.chapter(Cyberwar).level
        jamming, cost = max(0, level(other(side)) - level(side)), self._cover(place)
        less = f", less {jamming} for Cyberwar, is {roll - jamming}" if jamming else ""
        if roll - jamming > cost:
            self.pinned.update(unit.id for unit in targets)
        fate = f"{names(targets)} may move only one hex" if roll - jamming > cost else "it fails"
        message = (
            f"{piece.name} interdicts {place.id}: a roll of {roll}{less} against {spell(cost)}, so {fate}."
        )
        self.referee.rule(legal("interdiction.rolled", message, pieces=(piece, *targets), places=(place,)))

    def _cover(self, place: Place) -> Number:
        """The movement cost to beat: the best highway's, or else the dearest terrain's."""
        roads, ground = (
            [cost for terrain in kinds if not isinstance(cost := terrain.cost(), str | None)]
            for kinds in (self.world.routes_in(place), self.world.terrain_in(place))
        )
        return min(roads) if roads else max(ground, default=1)

    def watch(self, event: ev.Event) -> None:
        units = []
        if isinstance(event, ev.Marked) and event.on and event.mark == "interdicted":
            units = [self.position[event.piece]]
        elif isinstance(event, ev.Added) and event.to and event.counter == "interdicted":
            units = self.position.units_at(event.to)
        waiting = {piece.place for piece in self._waiting()} if units else set()
        if free := [
            u for u in units if self.referee.known and u.id not in self.pinned and u.place not in waiting
        ]:
            message = f"No roll that I saw interdicts {names(free)}, so the marker has no effect."
            self.referee.rule(note("interdiction.unearned", message, pieces=tuple(free)))

    def corrected(self, piece: Piece) -> None:
        if not self.position.is_marked(piece, "interdicted"):
            self.pinned.discard(piece.id)

    def end_phase(self) -> None:
        if "movement" in self.referee.phase.does:
            self.pinned.clear()
            self.hearsay.clear()
        elif "interdiction" in self.referee.phase.does and not self._tried and self._was_passed_over():
            name = self.game.sides[self.referee.side].name
            message = f"The {name} player had aircraft, and may have had no chance to interdict with them."
            self.referee.rule(note("interdiction.passed-over", message))

    def _was_passed_over(self) -> bool:
        aircraft = self.referee.chapter(Aircraft)
        ready = any(map(aircraft.is_ready, self.position.select(f"{self.referee.side} air")))
        return ready and self._began.step > 0 and self._began.log == self.referee.now.log

    def awaited(self) -> Iterator[Awaited]:
        for piece in self._waiting():
            if piece.place:
                yield Awaited(
                    self.referee.side, f"roll for the interdiction of {piece.place.id}", (piece.place.id,)
                )
