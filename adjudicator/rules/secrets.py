"""Secret choices: set face down, then revealed. Nothing stops a player from peeking, so they rest on honour."""

from collections.abc import Iterator
from typing import ClassVar

from adjudicator.referee.chapter import Chapter
from adjudicator.referee.findings import Awaited, illegal, legal, note
from adjudicator.table import events as ev
from adjudicator.table.position import Piece


class SecretChoices(Chapter):
    faults: ClassVar[tuple[str, ...]] = ("choice.changed",)

    def join(self) -> None:
        self.sealed = {
            p.id: p.option for p in self.position if p.counter.kind == "choice" and p.hidden and p.option
        }
        """The dials that are set and not yet revealed."""
        self.revealed: dict[str, str] = {}
        """By side, since the last `new_round`."""

    def new_round(self) -> None:
        self.revealed.clear()

    def is_time(self) -> bool:
        """Whether dials are set in this phase."""
        return True

    def judge(self, event: ev.Event) -> bool:
        return (self.is_time() or not isinstance(event, ev.Chose)) and self.out_of_phase(event)

    def out_of_phase(self, event: ev.Event) -> bool:
        return isinstance(event, ev.Hidden | ev.Chose) and self.position[event.piece].counter.kind == "choice"

    def watch(self, event: ev.Event) -> None:
        if not isinstance(event, ev.Hidden | ev.Chose) or not self.out_of_phase(event):
            return
        dial = self.position[event.piece]
        side = self.position.side(dial)
        if isinstance(event, ev.Chose):
            changed = dial.option != self.revealed.get(side, self.sealed.get(dial.id))
            if changed and self._is_bound(dial, side) and not self.position.correcting:
                message = f"{dial.name} was changed after a choice had been revealed."
                self.referee.rule(illegal("choice.changed", message, pieces=(dial,)))
            elif not self._is_bound(dial, side) and any(other != side for other in self.revealed):
                message = f"{dial.name} was set with the other player's choice already known."
                self.referee.rule(note("choice.not-secret", message, pieces=(dial,)))
            self.sealed[dial.id] = dial.option
        elif not event.hidden and dial.option:
            self.sealed.pop(dial.id, None)
            if self.revealed.get(side) != dial.option:
                self.referee.rule(legal("choice.revealed", f"{dial.name}: {dial.option}.", pieces=(dial,)))
            self.revealed[side] = dial.option

    def _is_bound(self, dial: Piece, side: str) -> bool:
        """A dial is free until its setting could be changed with knowledge of the other's."""
        others = any(other != side for other in self.revealed)
        return others and (side in self.revealed or dial.id in self.sealed)

    def awaited(self) -> Iterator[Awaited]:
        dials = [piece for piece in self.position if piece.counter.kind == "choice"]
        unset = [d for d in dials if d.id not in self.sealed and self.position.side(d) not in self.revealed]
        for dial in (unset or [dial for dial in dials if dial.id in self.sealed]) if self.sealed else ():
            yield Awaited(self.position.side(dial), f"{'choose' if unset else 'reveal'} {dial.name}")
