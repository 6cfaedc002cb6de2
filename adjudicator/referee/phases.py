"""Works out which phase the players mean when they have forgotten the phase button, or pressed it too soon."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from adjudicator.referee.chapter import Chapter, Need
from adjudicator.table import events as ev
from adjudicator.table.position import Position
from wargame.sequence import SETUP, Moment

if TYPE_CHECKING:
    from adjudicator.referee.referee import Referee

SURE_RUN = 3
"""So many steps in a row that belong to a later phase are no slip."""
OWN_TURN = {"movement", "combat", SETUP}


def is_play(event: ev.Event, position: Position) -> bool:
    """Whether it is a roll, or something done to a unit."""
    piece = position.pieces.get(event.piece) if isinstance(event, ev.Moved | ev.Flipped) else None
    return bool(piece and piece.is_unit) or isinstance(event, ev.Rolled)


class PhaseReader:
    """Reads ahead in one log."""

    def __init__(self, referee: "Referee", events: list[tuple[int, ev.Event]]) -> None:
        self.referee = referee
        self.sequence = referee.game.sequence
        self._events = events
        self._opening = referee.position.copy()

    def later_phase(self, index: int) -> Moment | None:
        """The coming phase that the event belongs in, unless what follows shows that play had not got there."""
        need = self._need(self._events[index][1], self.referee.position)
        later = self._first(need, self.referee.moment, now=False) if need else None
        return later if later and not self._contradicted(index, later) else None

    def earlier_phase(self, index: int) -> Moment | None:
        """The phase before, if the event belongs there and this one is another player's."""
        now, after = self.referee.moment, self.referee.after
        need = self._need(self._events[index][1], self.referee.position)
        if not need or not need.side or self.referee.side == need.side or now != self.referee.position.moment:
            return None
        near = (
            Moment(turn, id_) for turn in (now.turn, now.turn - 1) if turn for id_ in self.sequence.phases
        )
        before = next((moment for moment in near if after(moment) == now), None)
        return before if before and self._fits(need, before) else None

    def is_early(self, index: int) -> bool:
        """Whether a press of the button is followed by more of the phase that it ends."""
        now, press = self.referee.moment, self._events[index][1]
        shown = self.referee.after(now)
        if press != ev.Phased(shown) or now != self.referee.position.moment or now.phase == SETUP:
            return False
        run = set()
        for following in range(index + 1, len(self._events)):
            step, event = self._events[following]
            if isinstance(event, ev.Phased | ev.Correcting):
                break
            if need := self._needs[following]:
                if not self._fits(need, now) or self._fits(need, shown):
                    break
                run.add(step)
                # One thing out of place in a player's own next phase is a fault, and no slip of the finger.
                if len(run) >= SURE_RUN or self.referee.side_in(shown) != need.side:
                    return True
            elif isinstance(event, ev.Rolled):
                break
        return False

    def _fits(self, need: Need, moment: Moment) -> bool:
        for_side = not need.side or self.referee.side_in(moment) in ("", need.side)
        return for_side and need.does in self.sequence.phase(moment).does and not self.referee.skips(moment)

    def _need(self, event: ev.Event, position: Position) -> Need | None:
        for chapter in self.referee.having(Chapter.needs):
            if need := chapter.needs(event, position):
                return need
        return None

    def _first(self, need: Need, start: Moment, now: bool) -> Moment | None:
        for moment in self._from(start):
            does = self.sequence.phase(moment).does
            if self.referee.skips(moment) or (moment == start and not now):
                continue
            if self._fits(need, moment):
                return moment
            if "movement" in does and moment != start and not need.plain:
                return None
        return None

    def _from(self, moment: Moment) -> Iterator[Moment]:
        for _ in range(len(self.sequence.phases) + (moment.phase == SETUP)):
            if moment.turn > self.referee.last_turn:
                return
            yield moment
            moment = self.referee.after(moment)

    def _contradicted(self, index: int, later: Moment) -> bool:
        now, order = self.referee.moment, self.sequence.order
        run = {self._events[index][0]}
        for following in range(index + 1, len(self._events)):
            step, event = self._events[following]
            if isinstance(event, ev.Phased):
                if order(event.moment) >= order(later):
                    return False
                if self._carries_on(event.moment, later):
                    return True
            elif need := self._needs[following]:
                moment = self._first(need, now, now=True)
                if moment and order(moment) < order(later) and self._is_own_turn(moment):
                    return True
                run.add(step)
                if len(run) >= SURE_RUN:
                    return False
        return False

    def _is_own_turn(self, moment: Moment) -> bool:
        return bool(OWN_TURN.intersection(self.sequence.phase(moment).does))

    def _carries_on(self, shown: Moment, later: Moment) -> bool:
        """Whether a press of the button shows the same player going on with the same turn."""
        now, side_in = self.referee.moment, self.referee.side_in
        if now.phase == SETUP:
            return True
        return self._is_own_turn(shown) and side_in(shown) == side_in(now) != side_in(later)

    @cached_property
    def _needs(self) -> list[Need | None]:
        position, needs = self._opening, []
        engaged = {
            id_
            for target, attackers in position.attacks.items()
            for id_ in (*attackers, *(unit.id for unit in position.units_at(target)))
        }
        for _, event in self._events:
            if isinstance(event, ev.Attacked):
                engaged.update(event.attackers, (unit.id for unit in position.units_at(event.target)))
            # What happens to a unit in an attack may be its loss, retreat or advance, and so proves nothing.
            fighting = isinstance(event, ev.Moved | ev.Flipped) and event.piece in engaged
            needs.append(None if fighting or position.correcting else self._need(event, position))
            position.apply(event)
        return needs
