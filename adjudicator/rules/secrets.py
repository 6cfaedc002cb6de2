"""Secret choices: set face down, then revealed. Nothing stops a player from peeking, so they rest on honour."""

from collections.abc import Iterator
from typing import ClassVar

from adjudicator.referee.chapter import Chapter
from adjudicator.referee.findings import Awaited, illegal, legal
from adjudicator.table import events as ev
from adjudicator.table.position import Piece


class SecretChoices(Chapter):
    faults: ClassVar[tuple[str, ...]] = ("choice.changed",)

    def join(self) -> None:
        self.sealed = {p.id: p.option for p in self.position if p.counter.kind == "choice" and p.hidden}
        """What each dial was set to while nobody had revealed one."""
        self.revealed: dict[str, str] = {}
        """By side, since the last `new_round`."""

    def new_round(self) -> None:
        self.revealed.clear()

    def judge(self, event: ev.Event) -> bool:
        return isinstance(event, ev.Hidden | ev.Chose) and self.position[event.piece].counter.kind == "choice"

    def watch(self, event: ev.Event) -> None:
        if not isinstance(event, ev.Hidden | ev.Chose) or not self.judge(event) or self.position.correcting:
            return
        dial = self.position[event.piece]
        side = self.position.side(dial)
        if isinstance(event, ev.Chose) and self._is_bound(dial, side):
            if dial.option != self.revealed.get(side, self.sealed.get(dial.id)):
                message = f"{dial.name} was changed after a choice had been revealed."
                self.referee.rule(illegal("choice.changed", message, pieces=(dial,)))
            self.sealed.pop(dial.id, None)
        elif dial.hidden:
            self.sealed[dial.id] = dial.option
        if not dial.hidden and dial.option:
            self.sealed.pop(dial.id, None)
            if self.revealed.get(side) != dial.option:
                self.referee.rule(legal("choice.revealed", f"{dial.name}: {dial.option}.", pieces=(dial,)))
            if isinstance(event, ev.Hidden):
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
