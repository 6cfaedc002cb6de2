"""Russian airborne regiments have a light and a motorised counter, and swap one for the other [3.3]."""

from dataclasses import replace

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.movement import Marches
from adjudicator.games.next_war_poland.supply import Logistics
from adjudicator.games.next_war_poland.terms import NON_ALLIED
from adjudicator.games.next_war_poland.theatre import is_a, on_foot
from adjudicator.referee.chapter import Need
from adjudicator.referee.findings import Finding, When, illegal, legal
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.places import Place

MOTORISED = "-mot"


def twin_of(piece: str) -> str:
    return piece.removesuffix(MOTORISED) if piece.endswith(MOTORISED) else piece + MOTORISED


class Configurations(WarChapter):
    faults = ("configuration.not-allowed",)

    def join(self) -> None:
        self._left: dict[str, tuple[Piece, When]] = {}
        """Counters taken out of play this segment, as they stood."""
        self._came: dict[str, tuple[Piece, When]] = {}
        """For each counter brought into play, the one that it replaces."""

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        if not isinstance(event, ev.Moved) or twin_of(event.piece) not in position.pieces or not self.turn:
            return None
        ends = position[event.piece].place, event.to
        swaps = any(end and end.id == "configurations" for end in ends) and any(
            map(self.theatre.is_in_play, ends)
        )
        return Need("movement", NON_ALLIED) if swaps else None

    def _comes_next(self, twin: Piece) -> bool:
        move = next((event for event in self.referee.upcoming() if isinstance(event, ev.Moved)), None)
        return move is not None and move.piece == twin.id and self.theatre.is_in_play(move.to)

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Moved | ev.Flipped) or twin_of(event.piece) not in self.position.pieces:
            return False
        unit, twin = self.position[event.piece], self.position[twin_of(event.piece)]
        if not self.acts("movement", NON_ALLIED):
            return False
        if isinstance(event, ev.Flipped):
            # The new counter is turned to match the old.
            return unit.id in self._came and event.back == self._came[unit.id][0].back
        here, there = self.theatre.is_in_play(unit.place), self.theatre.is_in_play(event.to)
        put_away = event.to is not None and event.to.id == "configurations"
        if here and not there and (put_away or twin.id in self._came or self._comes_next(twin)):
            self._left[unit.id] = unit, self.referee.now
            return True
        if here or not there or event.to is None:
            return False
        if self._left.pop(unit.id, None):
            self._came.pop(twin.id, None)
            return True
        old = self._left[twin.id][0] if twin.id in self._left else twin
        if old.place is None or not self.theatre.is_in_play(old.place):
            return False
        self._came[unit.id] = old, self.referee.now
        self._carry_on(replace(unit, place=old.place), old.place, event.to)
        return True

    def _carry_on(self, unit: Piece, start: Place, to: Place) -> None:
        """The new counter takes over the old one's move, so that a swap gives no second one."""
        marches, ground_of = self.referee.chapter(Marches), self.theatre.ground_of
        if journey := marches.journeys.pop(twin_of(unit.id), None):
            marches.journeys[unit.id] = journey
        if ground_of(to) != ground_of(start):
            marches.set_out(unit, ground_of(start), ground_of(to))

    def end_phase(self) -> None:
        for id_, (old, when) in self._came.items():
            self.referee.rule(self._on_swap(old, self.position[id_]), when)
        for id_, (old, when) in self._left.items():
            if twin_of(id_) not in self._came:
                message = f"{old.name} was put away, and its other counter did not take its place."
                self.referee.rule(illegal("configuration.not-allowed", message, pieces=(old,)), when)
        self.join()

    def _on_swap(self, old: Piece, new: Piece) -> Finding:
        if self.theatre.is_in_play(self.position[old.id].place) and self.theatre.is_in_play(new.place):
            why = "both counters are still in play"
        elif new.steps > old.steps:
            why = "it gains a step"
        elif not on_foot(new) and not self._has_road(old) and not self._is_flown_in(new):
            why = "no road joins it to a friendly map edge"
        else:
            return legal("configuration.switched", f"{new.name} replaces its other counter.", pieces=(new,))
        return illegal(
            "configuration.not-allowed", f"{new.name} replaces its other counter, but {why}.", pieces=(new,)
        )

    def _has_road(self, unit: Piece) -> bool:
        supply = self.referee.chapter(Logistics)
        if unit.place is None or not unit.on_map:
            return True
        if self.terms.advanced or not unit.place.hex:
            return supply.lines([unit])[unit.id] is not None
        network = supply.network(NON_ALLIED)
        return unit.place in network.by_road(network.edges())

    def _is_flown_in(self, unit: Piece) -> bool:
        return is_a(unit, "vdv") and bool(self.referee.chapter(Marches).transport.declared(unit))
