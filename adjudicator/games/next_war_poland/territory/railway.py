"""The Kaliningrad Rail Line [2.5]."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

from adjudicator.engine.findings import Tally
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import is_combat_unit
from adjudicator.games.next_war_poland.strikes.damage import Damage
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.zoc import Zones
from wargame.places import Place

CHERNYAKHOVSK, KALININGRAD = "3803", "3002"


class Status(IntEnum):
    NOT = 0
    PARTIALLY = 1
    FULLY = 2

    def __str__(self) -> str:
        return f"{self.name.lower()} operational"


class Railway(WarRule):
    def stretch(self, end: str, start: str = "") -> Sequence[Place]:
        """From Belarus, or from `start`; empty if the line does not run between them."""
        line = self.theatre.railway
        ids = [place.id for place in line]
        if end not in ids or (start and start not in ids):
            return ()
        return line[ids.index(start) if start else 0 : ids.index(end) + 1]

    def status(self, state: State, end: str) -> Status:
        """Of the line from Belarus to a hex on it."""
        return state.remember(("railway", end), lambda: self._status(state, end))

    def _status(self, state: State, end: str) -> Status:
        line, control = set(self.stretch(end)), self.book[Control]
        towns = (place for place in line if self.theatre.has(place, {"town", "city", "urban"}))
        cuts = {level for place, level in self.book[Damage].interdicted(state).items() if place in line}
        if (
            not line
            or 2 in cuts
            or any(control.holder(state, town) != NON_ALLIED for town in towns)
            or any(unit.place in line and is_combat_unit(unit) for unit in state.position.units(ALLIED))
            or line & self.marked_hexes(state, "interdiction-2", "nuclear")
        ):
            return Status.NOT
        friends = {unit.place for unit in state.position.units(NON_ALLIED)}
        zoc = self.book[Zones].front(state, NON_ALLIED).zoc - friends
        return (
            Status.PARTIALLY
            if 1 in cuts or line & (zoc | self.marked_hexes(state, "interdiction-1"))
            else Status.FULLY
        )

    def points(self, state: State) -> int:
        """This turn's VP: the better of what the two stretches earn [2.5.2]."""
        return max(int(self.status(state, CHERNYAKHOVSK)), 2 * self.status(state, KALININGRAD))

    def words(self, state: State) -> str:
        near, far = self.status(state, CHERNYAKHOVSK), self.status(state, KALININGRAD)
        return f"{near!s} to Chernyakhovsk and {far!s} to Kaliningrad"

    def tallies(self, state: State) -> Iterator[Tally]:
        if self.terms.campaign:
            yield Tally(
                "Kaliningrad Rail Line", ((f"It is {self.words(state)}", f"{self.points(state)} VP a turn"),)
            )
