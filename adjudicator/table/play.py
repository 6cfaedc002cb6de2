"""One log, save or orders file, read into the referee's terms."""

from adjudicator.engine.records import record
from adjudicator.table.events import Event
from adjudicator.table.position import Position


@record
class Step:
    number: int
    """As VASSAL's Step button counts; an orders file's line."""
    events: tuple[Event, ...]


@record
class Play:
    name: str
    scenario: str
    opening: Position
    steps: tuple[Step, ...]
    """Without those that were undone, or that repeat the last log's."""
    fingerprint: str = ""
    """Of the game's data when the module that recorded this was built."""
    foreign: bool = False
    """Recorded on someone else's module."""
    whole: bool = False
    """Whether the opening position is all there is to know, as in an orders file: nothing came before it."""
    player: str = ""
    """Who recorded it, where that is known."""

    def end(self) -> Position:
        position = self.opening.copy()
        for step in self.steps:
            for event in step.events:
                position.apply(event)
        return position
