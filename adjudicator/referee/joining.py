"""Joins a game's logs into timelines, without the steps that change nothing."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from adjudicator.referee.left_on import CorrectionSwitch, Numbered
from adjudicator.referee.seating import seating, signed_by_both
from adjudicator.referee.timeline import Timeline, is_idle
from adjudicator.table import events as ev
from adjudicator.table.play import Play
from adjudicator.table.position import Position

LOSS_FOLLOWS = 12
"""Its roll, within so many events."""


class Logs:
    """Every play, cut into timelines at the gaps."""

    def __init__(self, plays: Sequence[Play]) -> None:
        self.plays = plays
        self.timelines: list[Timeline] = []
        self.perhaps_agreed: set[tuple[int, int]] = set()
        """The logs and steps that may have been meant as part of a correction."""
        self.switch = CorrectionSwitch()
        sitting = 0
        for log, play in enumerate(plays):
            sitting += not (log and play.player and play.player == plays[log - 1].player)
            self._add(play, log, sitting)
        for timeline in self.timelines:
            timeline.signed = len({play.player for play in plays} - {""}) > 1
            timeline.sides, timeline.signers = seating(timeline, plays), signed_by_both(timeline)

    def _add(self, play: Play, log: int, sitting: int) -> None:
        line = self.timelines[-1] if self.timelines else None
        if line is None or not _goes_on(line.table, play.opening):
            line = Timeline(play.opening, log, known=not log and (play.whole or _is_unplayed(play)))
            self.timelines.append(line)
        else:
            line.table.correcting = False
            for event in list(_catching_up(line.table, play.opening)):
                line.add(event, log, 0, sitting)
        line.table.correcting = play.opening.correcting
        reading = self.switch.read(list(_tidied(play, line)), line.table)
        self.perhaps_agreed.update((log, step) for step in reading.doubtful)
        for index, (step, event) in enumerate(reading.events):
            line.add(event, log, step, sitting, reading.findings.get(index))


def _is_unplayed(play: Play) -> bool:
    """Whether the game is still being set up, by its pieces as well as by the phase shown."""
    opening = play.opening
    later = (line.piece for line in opening.game.scenarios[play.scenario].placements if not line.at_start)
    return not opening.moment.turn and not any(id_ in opening and opening[id_].on_map for id_ in later)


def _goes_on(end: Position, opening: Position) -> bool:
    def standing(position: Position) -> dict[str, object]:
        return {p.id: (p.place, p.back) for p in position if p.counter.kind != "marker"}

    return end.moment == opening.moment and standing(end) == standing(opening)


def _catching_up(end: Position, opening: Position) -> Iterator[ev.Event]:
    """Markers may be tidied between logs."""
    for id_ in end.pieces | opening.pieces:
        before, after = end.pieces.get(id_), opening.pieces.get(id_)
        if before != after:
            yield from ev.changes(before, after)


def _tidied(play: Play, line: Timeline) -> Iterator[tuple[int, ev.Event]]:
    """Without presses that are stepped back at once, and pieces that only pass through the margin."""
    events: Numbered = [(step.number, event) for step in play.steps for event in step.events]
    position, lately = line.table, deque((seen.event for seen in line.events[-LOSS_FOLLOWS:]), LOSS_FOLLOWS)
    for index, (step, event) in enumerate(events):
        lately.append(event)
        if isinstance(event, ev.Phased) and _overshoots(event, events[index + 1 : index + 40], position):
            continue
        if not (
            isinstance(event, ev.Moved)
            and event.to is None
            and _is_picked_up(event.piece, events, index, position, lately)
        ):
            yield step, event


def _overshoots(press: ev.Phased, following: Numbered, position: Position) -> bool:
    order = position.game.sequence.order
    for _, event in following:
        if isinstance(event, ev.Phased):
            if order(event.moment) < order(press.moment):
                return True
        elif not is_idle(event, position):
            break
    return False


def _is_picked_up(
    piece: str, events: Numbered, index: int, position: Position, lately: Iterable[ev.Event]
) -> bool:
    """A unit that lies there for longer may have been lost and rebuilt, which is for the readings to tell."""
    is_unit = piece in position and position[piece].is_unit
    if is_unit and any(isinstance(event, ev.Rolled) for event in lately):
        return False  # It may be a loss, and with the button forgotten its very next drag may rebuild it.
    phases = position.game.sequence.phases.values()
    if is_unit and any({"movement", "replacement"} <= {*phase.does} for phase in phases):
        return False  # It can be given up to mend a stack, and rebuilt at once.
    for later in range(index + 1, len(events)):
        event = events[later][1]
        if isinstance(event, ev.Phased) or (is_unit and later > index + 1):
            break
        if isinstance(event, ev.Moved) and event.piece == piece:
            return True
    return False
