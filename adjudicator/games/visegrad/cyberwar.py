"""3.2 and 5.1: each side's Cyberwar Level, and the markers that it expends."""

from collections.abc import Iterator

from adjudicator.games.visegrad.names import RUSSIAN, other
from adjudicator.referee.chapter import Chapter, Need
from adjudicator.referee.findings import Awaited, Finding, Tally, When, illegal, legal, note
from adjudicator.rules.secrets import SecretChoices
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.places import Place
from wargame.wording import counted

HIGHEST_LEVEL = 6
FIGHTING = {"interdiction", "combat"}


class LevelChoices(SecretChoices):
    def is_time(self) -> bool:
        return "administration" in self.referee.phase.does

    def begin_phase(self) -> None:
        if self.is_time():
            self.new_round()

    def end_phase(self) -> None:
        # A dial that nobody asked to see binds its owner for that turn only.
        if self.referee.is_for("movement", RUSSIAN):
            self.sealed.clear()


class Cyberwar(Chapter):
    faults = (
        "cyberwar.wrong-phase",
        "cyberwar.level-too-high",
        "cyberwar.level-differs",
        "cyberwar.withdrawn",
        "cyberwar.from-table",
        "cyberwar.not-expended",
    )

    def join(self) -> None:
        self._levels = {side: self.on_table(side) for side in self.game.sides}
        """As they stood when the phase began."""
        self._joined = self.referee.moment
        self._moved: dict[str, When] = {}
        self.expended: list[tuple[Piece, When]] = []
        """Markers that have been given up, and not yet put to a use."""
        self.declared: tuple[Piece, When] | None = None
        """The marker named to pay for the Cyberwar table."""
        self._debts: list[tuple[Piece, When]] = []

    def on_table(self, side: str) -> int:
        pieces = self.position.at(self.world.places[f"{side}-cyber-table"])
        return sum(self.position.picks(f"{side} cyberwar", piece) for piece in pieces)

    def chosen(self, side: str) -> int | None:
        """The Level that the side's dial revealed this turn, as far as it has the markers."""
        option = self.referee.chapter(SecretChoices).revealed.get(side)
        if not option:
            return None
        markers = [piece for piece in self.position if "cyberwar" in piece.counter.tags]
        own = (marker for marker in markers if self.position.side(marker) == side)
        return min(int(option), sum(not self._is_spent(marker.place) for marker in own))

    def _is_spent(self, place: Place | None) -> bool:
        """In the dead pile, or back in the tray."""
        return place is not None and bool(self.world.site(place).role)

    def _may_have_chosen(self, side: str) -> int | None:
        """What the dial shows, if it may have been revealed in this turn's Administration, before the first log."""
        dial = self.position.select(f"{side} choice")[0]
        unseen = not self.referee.known and self.referee.moment.turn == self._joined.turn
        return int(dial.option) if unseen and dial.option and not dial.hidden else None

    def level(self, side: str) -> int:
        chosen = self.chosen(side)
        return min(self.on_table(side) if chosen is None else chosen, HIGHEST_LEVEL)

    def take(self, side: str) -> list[tuple[Piece, When]]:
        """Use up the markers that a side has expended, but for the one named to pay for the Cyberwar table."""
        own = [entry for entry in self.expended if self.position.side(entry[0]) == side]
        if self.declared:
            own = [entry for entry in own if entry[0].id != self.declared[0].id]
        self.expended = [entry for entry in self.expended if entry not in own]
        return own

    def pay_for_table(self, side: str) -> When | None:
        """When a side showed that it was using the Cyberwar table for the attack in hand, if it did."""
        spent = next((entry for entry in self.expended if self.position.side(entry[0]) == side), None)
        declared, self.declared = self.declared, None
        if spent and (declared or self.level(side) > self.level(other(side))):
            self.expended.remove(spent)
            return (declared or spent)[1]
        if declared:
            self._debts.append(declared)
        return declared[1] if declared else None

    def _is_marker(self, event: ev.Event, position: Position) -> bool:
        return isinstance(event, ev.Moved) and "cyberwar" in position[event.piece].counter.tags

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        dial = isinstance(event, ev.Chose) and position[event.piece].counter.kind == "choice"
        return Need("administration") if dial or self._changes_level(event, position) else None

    def _changes_level(self, event: ev.Event, position: Position) -> bool:
        if not (isinstance(event, ev.Moved) and self._is_marker(event, position)):
            return False
        ends = (position[event.piece].place, event.to)
        stored = any(end and self.world.site(end).role for end in ends)
        return not stored and any(end and end.id.endswith("-cyber-table") for end in ends)

    def judge(self, event: ev.Event) -> bool:
        if isinstance(event, ev.Cancelled):
            self.declared = None
        if isinstance(event, ev.Declared) and event.action == "cyberwar-table" and event.piece:
            self.declared = self.position[event.piece], self.referee.now
            return True
        if not (isinstance(event, ev.Moved) and self._is_marker(event, self.position)):
            return False
        marker = self.position[event.piece]
        side = self.position.side(marker)
        if self._changes_level(event, self.position):
            follows_dial = self.chosen(side) is not None or self._may_have_chosen(side) not in (
                None,
                self.on_table(side),
            )
            return (follows_dial or "administration" in self.referee.phase.does) and self.out_of_phase(event)
        if self._is_spent(event.to) and not self._is_spent(marker.place):
            self._expend(marker, side)
            return True
        return False

    def swept(self, piece: Piece) -> Place | None:
        in_action = {"interdiction", "movement", "combat"}.intersection(self.referee.phase.does)
        expended = in_action and "cyberwar" in piece.counter.tags
        return self.world.box("dead", self.position.side(piece)) if expended else None

    def _expend(self, marker: Piece, side: str) -> None:
        if (
            marker.place
            and marker.place.id.endswith("-cyber-table")
            and self.on_table(side) <= self.level(side)
        ):
            message = f"A {marker.name} was expended from the Table; only those on the Track can be."
            self.referee.rule(illegal("cyberwar.from-table", message, pieces=(marker,)))
            self._levels[side] -= 1
            if not FIGHTING.intersection(self.referee.phase.does):
                return
        debt = next((debt for debt in self._debts if self.position.side(debt[0]) == side), None)
        if debt:
            self._debts.remove(debt)
        else:
            self.expended.append((marker, self.referee.now))

    def out_of_phase(self, event: ev.Event) -> bool:
        if isinstance(event, ev.Moved) and self._changes_level(event, self.position):
            self._moved[self.position.side(self.position[event.piece])] = self.referee.now
            return True
        return False

    def take_back(self, marker: Piece) -> bool:
        """Whether a marker that returns to the Track was expended only just now, and for nothing."""
        kept = [entry for entry in self.expended if entry[0].id != marker.id]
        found, self.expended = len(kept) < len(self.expended), kept
        return found

    def corrected(self, piece: Piece) -> None:
        side = self.position.side(piece)
        if "cyberwar" in piece.counter.tags:
            self._moved.pop(side, None)
            self._debts = [debt for debt in self._debts if self.position.side(debt[0]) != side]
            self.take(side)

    def end_phase(self) -> None:
        for side, when in self._moved.items():
            if finding := self._assignment(side):
                self.referee.rule(finding, when)
        self._moved.clear()
        self._levels = {side: self.on_table(side) for side in self.game.sides}
        # Markers are expended for a roll that is still to come when the phase button is forgotten.
        if FIGHTING.intersection(self.referee.phase.does):
            self._close_accounts()

    def _close_accounts(self) -> None:
        for marker, when in self.expended:
            self.referee.rule(
                note("cyberwar.wasted", f"A {marker.name} was expended for nothing that I can see."), when
            )
        for marker, when in self._debts:
            message = f"The Cyberwar table costs a marker from the Track, and no {marker.name} was expended."
            self.referee.rule(illegal("cyberwar.not-expended", message, pieces=(marker,)), when)
        self.expended, self._debts, self.declared = [], [], None

    def _assignment(self, side: str) -> Finding | None:
        before, now, chosen = self._levels[side], self.on_table(side), self.chosen(side)
        level = f"The {self.game.sides[side].name} Cyberwar Level"
        if now > HIGHEST_LEVEL:
            return illegal("cyberwar.level-too-high", f"{level} is {now}, and {HIGHEST_LEVEL} is the most.")
        if chosen is not None and now != chosen:
            return illegal(
                "cyberwar.level-differs",
                f"{level} was chosen as {chosen}, and {now} markers are on the Table.",
            )
        if now == before:
            return None
        if (
            chosen is None
            and now != self._may_have_chosen(side)
            and "administration" not in self.referee.phase.does
        ):
            return illegal("cyberwar.wrong-phase", f"{level} was changed in {self.referee.phase.name}.")
        opposed = self.referee.options["cyberwar-withdrawal"] == "unopposed" and self.level(other(side))
        if now < before and opposed:
            return illegal(
                "cyberwar.withdrawn", f"{level} was lowered while the enemy has markers on the Table."
            )
        return legal("cyberwar.level-set", f"{level} goes from {before} to {now}.")

    def awaited(self) -> Iterator[Awaited]:
        for marker, _ in self._debts:
            yield Awaited(self.position.side(marker), "expend a Cyberwar marker for the Cyberwar table")
        for side in self.game.sides:
            if (chosen := self.chosen(side)) not in (None, self.on_table(side)):
                yield Awaited(side, f"have {counted(chosen or 0, 'marker')} on the Cyberwar Table, as chosen")

    def tallies(self) -> Iterator[Tally]:
        yield Tally(
            "Cyberwar Level",
            tuple((side.name, str(self.level(id_))) for id_, side in self.game.sides.items()),
        )
