"""Correction mode that is left switched on: it lapses where play plainly goes on, and hides nothing in silence."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from adjudicator.engine.findings import Finding, note, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Position

CODE = "table.correction-left-on"

Numbered = list[tuple[int, ev.Event]]
"""Events, each with its step."""


@dataclass
class Lapsed:
    """One log, with the mode turned off where the players should have turned it off."""

    events: Numbered = field(default_factory=list)
    findings: dict[int, Finding] = field(default_factory=dict)
    """By the index of the event that each comes before."""
    doubtful: set[int] = field(default_factory=set)
    """Steps that are refereed as play, and that the players may have meant as part of a correction."""

    def say(self, finding: Finding | None) -> None:
        if finding:
            self.findings[len(self.events)] = finding


class CorrectionSwitch:
    """The module's button, which may show the mode on long after the referee has stopped heeding it."""

    def __init__(self) -> None:
        self.is_on = False
        self._lapsed = False
        """Whether play has gone on since it was last pressed."""

    def read(self, events: Numbered, position: Position) -> Lapsed:
        """`position` is the log's opening. Its `correcting` is left as the referee is to take it."""
        reading, done, half_made = Lapsed(), 0, not (self.is_on and self._lapsed)
        self.is_on = False
        for press, end in _stretches(events, position.correcting):
            start, inherited, closed = max(press, 0), press < 0, end < len(events)
            reading.events += events[done:start]
            sign, done = _first_play(events, press, end, position), start
            self.is_on, self._lapsed = not closed, sign < end or (inherited and not closed)
            if not self._lapsed:
                reading.say(_unrefereed(events[start:end]) if inherited or not closed else None)
                continue
            if inherited:
                position.correcting = False
                reading.say(note(CODE, "This log opens with correction mode on. I referee it all the same."))
            else:
                done = _run_up(events, sign, position)
                reading.events += events[start:done]
                message = "Play goes on with correction mode still on, so I referee it from here."
                reading.say(_unrefereed(events[start:done], message) or note(CODE, message))
                reading.events.append((events[done][0], ev.Correcting(False)))
            # A player who goes on to end the correction, or who is handed one half made, may mean all this by it.
            unsure = end if closed else sign if half_made or not inherited else start
            reading.doubtful.update(step for step, _ in events[done:unsure])
        reading.events += events[done:]
        return reading


def _stretches(events: Numbered, on: bool) -> Iterator[tuple[int, int]]:
    """The indexes of the two presses: -1 for one in an earlier log, and past the end for one not made."""
    start = -1 if on else None
    for index, (_, event) in enumerate(events):
        if not isinstance(event, ev.Correcting):
            continue
        if event.on and start is None:
            start = index
        elif not event.on and start is not None:
            yield start, index
            start = None
    if start is not None:
        yield start, len(events)


def _first_play(events: Numbered, press: int, end: int, position: Position) -> int:
    """The first roll, attack or new phase, or else `end`. A correction that is ended may go back a phase and return."""
    order, shown = position.game.sequence.order, position.moment
    for index, (_, event) in enumerate(events[:end]):
        onward = isinstance(event, ev.Phased) and order(event.moment) > order(shown)
        if index > press and (onward or isinstance(event, ev.Rolled | ev.Attacked)):
            return index
        if isinstance(event, ev.Phased) and (index < press or end == len(events)):
            shown = event.moment
    return end


def _run_up(events: Numbered, sign: int, position: Position) -> int:
    """Support that is handled just before a roll is part of that roll."""
    while isinstance(events[sign][1], ev.Rolled | ev.Moved | ev.Declared):
        before = events[sign - 1][1]
        piece = position.pieces.get(before.piece) if isinstance(before, ev.Moved | ev.Declared) else None
        if not piece or piece.counter.kind != "support":
            break
        sign -= 1
    return sign


def _unrefereed(events: Numbered, then: str = "") -> Finding | None:
    """With no press to end it, nothing shows where the correction stopped and a move began."""
    steps = sorted({step for step, event in events if isinstance(event, ev.PieceEvent | ev.Declared)})
    if not steps:
        return None
    which = f"steps {steps[0]} to {steps[-1]} were" if steps[1:] else f"step {steps[0]} was"
    message = f"Correction mode was not turned off, so {which} taken as agreed and not refereed. {then}"
    return unchecked(CODE, message.rstrip())
