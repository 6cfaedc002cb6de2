"""Changes that no rule accounts for. They are ruled on at the end of the phase, as they may yet be put back."""

from dataclasses import dataclass

from adjudicator.games import package_of
from adjudicator.referee.chapter import Chapter
from adjudicator.referee.findings import Finding, When, illegal, note, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, is_on_map


@dataclass
class Stray:
    before: Piece
    when: When
    unsure: bool = False
    """Whether the phase was a guess among several in which its side moves."""
    ruled: bool = False


class Strays(Chapter):
    faults = ("move.wrong-phase", "unit.flipped", "unit.eliminated", "unit.returned")

    def join(self) -> None:
        self._strays: dict[tuple[str, type], Stray] = {}
        self._copies: dict[str, When] = {}
        """Units and support from the module's palette."""

    def puts_back(self, event: ev.Event) -> bool:
        """Asked before every other chapter, lest one take the mending for play."""
        if not isinstance(event, ev.Moved | ev.Flipped):
            return False
        stray = self._strays.get((event.piece, type(event)))
        if stray is None:
            return False
        before = stray.before
        if not (event.to == before.place if isinstance(event, ev.Moved) else event.back == before.back):
            return False
        del self._strays[event.piece, type(event)]
        self.referee.rule(note("table.put-back", f"{before.name} was put back as it was.", pieces=(before,)))
        return True

    def take(self, event: ev.Event) -> None:
        match event:
            case ev.Moved(piece) | ev.Flipped(piece) if self._is_in_play(event):
                stray = Stray(self.position[piece], self.referee.now, self._phase_is_unsure())
                self._strays.setdefault((piece, type(event)), stray)
            case ev.Rolled(dice, purpose) if purpose in self.game.actions:
                rolled = f"{self.game.actions[purpose].name}: the roll of {sum(dice)}"
                self.referee.rule(unchecked("action.unread", f"{rolled} fits nothing that is going on."))
            case ev.Rolled(dice):
                self.referee.rule(
                    note("dice.no-purpose", f"A roll of {sum(dice)} was for nothing that I can see.")
                )
            case ev.Declared(action):
                name = self.game.actions[action].name
                self.referee.rule(unchecked("action.unread", f"{name} fits nothing that is going on."))

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Added) and not self.referee.record.plays[-1].foreign:
            counter = self.game.counters[event.counter]
            if counter.kind in ("unit", "support") and not counter.unlimited:
                self._copies[event.piece] = self.referee.now

    def _phase_is_unsure(self) -> bool:
        moving = sum("movement" in phase.does for phase in self.game.sequence.phases.values())
        return self.position.moment != self.referee.moment and moving > len(self.game.sides)

    def _is_in_play(self, event: ev.Moved | ev.Flipped) -> bool:
        piece = self.position[event.piece]
        arrives = isinstance(event, ev.Moved) and is_on_map(event.to)
        return piece.is_unit and (piece.on_map or arrives)

    def settle(self) -> None:
        for (piece, kind), stray in self._strays.items():
            if not stray.ruled and piece in self.position.pieces:
                stray.ruled = True
                if finding := self._finding(stray, kind is ev.Flipped):
                    self.referee.rule(finding, stray.when)
        for id_, when in self._copies.items():
            if (copy := self.position.pieces.get(id_)) and not self.position.is_dead(copy):
                message = (
                    f"{copy.name} is a copy from the palette, so I cannot tell whether it may be in play."
                )
                places = (copy.place,) if is_on_map(copy.place) else ()
                self.referee.rule(
                    unchecked("table.extra-piece", message, pieces=(copy,), places=places), when
                )
        self._copies.clear()

    def end_phase(self) -> None:
        self.settle()
        self._strays.clear()

    def corrected(self, piece: Piece) -> None:
        self._strays = {key: stray for key, stray in self._strays.items() if key[0] != piece.id}

    def _finding(self, stray: Stray, flipped: bool) -> Finding | None:
        before, title = stray.before, self.world.title
        now = self.position[before.id]
        phase = self.game.sequence.phase(stray.when.moment).name
        places = tuple(place for place in (before.place, now.place) if is_on_map(place))
        if flipped:
            if not now.on_map and (before.id, ev.Moved) in self._strays:
                return None
            how = "reduced" if now.reduced else "turned over"
            code, message = "unit.flipped", f"{now.name} was {how} in {phase}, and nothing called for it."
        elif now.on_map and before.on_map and stray.unsure:
            message = f"{now.name} moved to {title(places[1])}, and with the phase button unpressed I cannot tell when."
            return unchecked("move.phase-unknown", message, pieces=(now,), places=places, route=places)
        elif now.on_map and before.on_map:
            code = "move.wrong-phase"
            message = (
                f"{now.name} moved from {title(places[0])} to {title(places[1])} in {phase}, when it may not."
            )
        elif now.on_map:
            code, message = (
                "unit.returned",
                f"{now.name} was put in {title(places[0])} in {phase}, when it may not enter.",
            )
        elif not places:
            return None
        elif self.referee.left_in_margin(stray.when):
            message = (
                f"{now.name} was left off the map, beside {title(places[0])}. I take it to be out of play."
            )
            return unchecked("table.off-map", message, pieces=(now,), places=places)
        else:
            code = "unit.eliminated"
            message = f"{now.name} was taken off {title(places[0])} in {phase}, and nothing called for it."
        route = places if len(places) > 1 and not flipped else ()
        # A folder imported from someone else's module need not say how units come and go, or how they retreat.
        rules = self.game.rules
        unsaid = code.startswith("unit.") or not rules.combat
        undescribed = self.referee.record.plays[-1].foreign and unsaid and not package_of(rules.ruleset)
        return (unchecked if undescribed else illegal)(
            code, message, pieces=(now,), places=places, route=route
        )
