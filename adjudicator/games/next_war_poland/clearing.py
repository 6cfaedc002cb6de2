"""Clearing Operations [S8.4.1, 6.6]."""

import math
from collections.abc import Iterator

from adjudicator.games.next_war_poland.attrition import Attrition
from adjudicator.games.next_war_poland.campaign import OPENING_PHASES, WarChapter, stacking_points
from adjudicator.games.next_war_poland.control import AFTER_CLEARING, PERMANENT, Control
from adjudicator.games.next_war_poland.efficiency import Efficiency
from adjudicator.games.next_war_poland.terms import NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.theatre import is_a, is_combat_unit, on_foot
from adjudicator.referee.chapter import Need
from adjudicator.referee.findings import Awaited, illegal, legal, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.places import Place

SAFE_IN_AREA, SAFE_IN_URBAN, SAFE_IN_CITY, SAFE_ELSEWHERE = 5, 4, 3, 2
HOME_GROUND = 3


class Clearing(WarChapter):
    faults = ("clearing.not-allowed",)

    def join(self) -> None:
        self.control = self.referee.chapter(Control)
        self._tried: set[tuple[int, Place]] = set()
        self._echoes: set[str] = set()

    def pending(self) -> dict[Place, str]:
        """Where a roll may still be made this turn, and by which side."""
        units = (unit for unit in self.position.units() if not self._objection(unit))
        return {unit.place: self.position.side(unit) for unit in units if unit.place}

    def _objection(self, unit: Piece) -> str:
        side, place = self.position.side(unit), unit.place
        if place is None or not unit.on_map or not is_combat_unit(unit):
            return "only a combat unit on the map can"
        by_clearing = side == NON_ALLIED and place.id not in PERMANENT and not self.theatre.is_sea(place)
        if place.kind == "area" and (not by_clearing or self.control.keys_of(place)):
            return "that area does not change hands by clearing"
        if (self.turn, place) in self._tried:
            return "there has been a roll for it this turn"
        if self.control.holder(place) == side or (place.hex and not self.theatre.is_built_up(place)):
            return "there is nothing there to clear"
        return "enemy units are there" if self.stack(place, enemy_of(side)) else ""

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        clears = isinstance(event, ev.Rolled) and event.purpose == "clear"
        # A roll that comes after the phase is a fault of its own, and no sign that a whole turn has gone by.
        return (
            Need("reorganization", plain=self.referee.moment.phase not in OPENING_PHASES) if clears else None
        )

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Rolled) or self.referee.moment.phase not in AFTER_CLEARING:
            return False
        if (
            event.purpose
            or "reorganization" not in self.referee.phase.does
            or not (pending := self.pending())
        ):
            return self.out_of_phase(event)
        self.control.doubtful.update(pending)
        message = f"A roll of {event.total} may be for clearing, but no unit led it, so I go by the control markers."
        self.referee.rule(unchecked("clearing.unknown", message))
        return True

    def out_of_phase(self, event: ev.Event) -> bool:
        if not (isinstance(event, ev.Rolled) and event.purpose == "clear"):
            return False
        lead = self.rolled_by(event)
        if lead is None or lead.place is None:
            return False
        place, side = lead.place, self.position.side(lead)
        if self._is_for_the_stack(lead, place):
            return True
        why = self._objection(lead)
        if self.referee.moment.phase not in AFTER_CLEARING:
            why = "that is done in the Reorganization Phase"
        chit, roll = self.control.chit_in(place), f"{lead.name} rolls {event.total} to clear {self.at(place)}"
        if why and self.control.holder(place) == side and (self.turn, place) not in self._tried:
            self.referee.rule(unchecked("clearing.needless", f"{roll}, which its side already controls."))
        elif why:
            self.control.doubtful.add(place)
            self.referee.rule(
                illegal("clearing.not-allowed", f"{roll}, but {why}.", pieces=(lead,), places=(place,))
            )
        elif chit is None:
            self.control.doubtful.add(place)
            message = f"{roll}, where there is no Clearing marker, so I go by the control markers."
            self.referee.rule(unchecked("clearing.unknown", message, pieces=(lead,), places=(place,)))
        elif self.is_struck(lead) or place in self.marked_hexes("destroyed"):
            self.control.doubtful.add(place)
            message = f"{roll}. The effects of strikes are not checked, so I go by the control markers."
            self.referee.rule(unchecked("clearing.unknown", message, pieces=(lead,), places=(place,)))
        else:
            self._resolve(lead, place, event.total, int(chit.number("number")))
        self._tried.add((self.turn, place))
        return True

    def _is_for_the_stack(self, lead: Piece, place: Place) -> bool:
        """With a whole stack selected, the menu rolls for every unit in it."""
        if lead.id in self._echoes:
            self._echoes.remove(lead.id)
            return True
        others = {unit.id for unit in self.stack(place, self.position.side(lead))} - {lead.id}
        for event in self.referee.upcoming() if (self.turn, place) not in self._tried else ():
            if not (isinstance(event, ev.Rolled) and event.purpose == "clear" and event.piece in others):
                break
            others.remove(event.piece)
            self._echoes.add(event.piece)
        if not self._echoes:
            return False
        self._tried.add((self.turn, place))
        self.control.doubtful.add(place)
        message = f"Several units rolled to clear {self.at(place)}: one roll counts, so I go by the markers."
        self.referee.rule(unchecked("clearing.unknown", message, places=(place,)))
        return True

    def _resolve(self, lead: Piece, place: Place, roll: int, number: int) -> None:
        side = self.position.side(lead)
        units = list(filter(is_combat_unit, self.stack(place, side)))
        short = math.ceil(max(self._safe(place) - stacking_points(units), 0))
        modifiers = [(by, why) for by, why in self._modifiers(lead, units, place, number, short) if by]
        total = roll + sum(by for by, _ in modifiers)
        sums = "".join(f", {by:+} for {why}" for by, why in modifiers)
        fate = (
            "it is cleared"
            if total >= number
            else "it fails" + ", and the lead unit loses a step" * bool(short)
        )
        message = (
            f"{lead.name} rolls {roll} to clear {self.at(place)}{sums}: {total} against {number}, so {fate}."
        )
        self.referee.rule(legal("clearing.rolled", message, pieces=(lead,), places=(place,)))
        if total >= number:
            self.control.take(side, place)
        elif short:
            self.referee.chapter(Attrition).owe(lead, f"failing to clear {self.at(place)}", "S8.4.1")

    def _safe(self, place: Place) -> int:
        if place.kind == "area":
            return SAFE_ELSEWHERE if self.theatre.lies_in(place, "island") else SAFE_IN_AREA
        if self.theatre.has(place, {"urban"}):
            return SAFE_IN_URBAN
        return SAFE_IN_CITY if self.theatre.has(place, {"city"}) else SAFE_ELSEWHERE

    def _modifiers(
        self, lead: Piece, units: list[Piece], place: Place, number: int, short: int
    ) -> Iterator[tuple[int, str]]:
        theatre, rating = self.theatre, self.referee.chapter(Efficiency).of(lead, clearing=True)
        yield rating.value - number, f"efficiency {rating.words}"
        yield -short, "too few stacking points"
        if place.hex:
            yield (
                -(theatre.installations(place) - (not theatre.has(place, {"urban", "city"}))),
                "installations",
            )
        yield -(lead.id in self.control.landed), "landing this turn"
        yield -theatre.lies_in(place, "flagged"), "a Flagged area"
        mechanised = any(is_a(unit, "mechanised") for unit in units)
        combined = mechanised or (any(map(on_foot, units)) and any(is_a(unit, "armour") for unit in units))
        yield int(combined), "combined arms"
        yield HOME_GROUND * (theatre.home(place) == self.position.side(lead)), "home ground"

    def awaited(self) -> Iterator[Awaited]:
        for place, side in self.pending().items() if "reorganization" in self.referee.phase.does else ():
            yield Awaited(side, f"roll to clear {self.at(place)}", (place.id,))
