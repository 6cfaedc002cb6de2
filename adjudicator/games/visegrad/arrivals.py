"""10.0, 10.1 and 12.0: marines, and the armies that intervene."""

from collections.abc import Iterator

from adjudicator.games.visegrad.intervention import Intervention
from adjudicator.games.visegrad.names import US
from adjudicator.rules.movement import Movement
from adjudicator.rules.mover import Start
from adjudicator.rules.reinforcements import Reinforcements
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.scenarios import Placement


class VisegradReinforcements(Reinforcements):
    def is_due(self, line: Placement) -> bool | None:
        return (
            self.referee.chapter(Intervention).joined.get(line.event) if line.event else super().is_due(line)
        )

    def may_wait(self, line: Placement) -> bool:
        # With the past unknown, an ally that is at war may have joined too late to be due yet.
        return line.event == US or bool(line.event and not self.referee.known) or super().may_wait(line)

    def starts(self, unit: Piece, line: Placement) -> Iterator[Start]:
        for start in super().starts(unit, line):
            if not line.event:
                yield start
            elif line.event == US or self._is_open(unit, start.place):
                yield Start(start.place, stops=True)
        if "landing" in unit.counter.tags:
            coast = self.places(self.game.rules.special["landing"])
            yield from (Start(place, stops=True) for place in coast if self._is_open(unit, place))

    def _is_open(self, unit: Piece, place: Place) -> bool:
        ground = self.referee.chapter(Movement).ground(unit)
        return not self.position.units_at(place) and ground.overland(None, place) is not None
