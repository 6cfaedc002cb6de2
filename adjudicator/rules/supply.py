"""Supply: who is out, and whether the markers agree."""

import math
from collections.abc import Iterator
from functools import partial
from typing import ClassVar, Literal

from adjudicator.referee.chapter import Passage
from adjudicator.referee.findings import Awaited, Details, When, illegal, legal, names, note, unchecked
from adjudicator.referee.referee import Referee
from adjudicator.rules.supply_lines import SupplyLines
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.values import Number
from wargame.wording import counted


class Supply(SupplyLines):
    """Supply is lost only at the end of a side's supply phase, and regained as soon as a line exists."""

    faults: ClassVar[tuple[str, ...]] = ("supply.marker-missing",)

    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        self.out: set[str] = set()
        self.supplied_anyway: set[str] = set()
        """Units that need no line at their side's next check: arrivals, and those that a ruleset adds."""
        self._unsure: set[str] = set()
        """Sides whose units may have regained supply unseen. Their next check ends the doubt."""
        self._newcomers: set[str] = set()
        """Reinforcements that came on in a log that was not given, so perhaps since their side's last check."""
        self._unmarked: dict[str, When] = {}

    # Rulesets change these.

    def regains_at_once(self) -> bool:
        return True

    def may_be_excused(self, unit: Piece) -> bool:
        """Whether a log that was not given may have spared it this check."""
        return unit.id in self._newcomers

    # What other chapters ask.

    def is_out(self, unit: Piece) -> bool:
        if unit.id in self.out:
            self._regain()
        return unit.id in self.out

    def is_unsure(self, unit: Piece) -> bool:
        """Whether it may have had a line, unseen, since it was cut off: a marker need not come off."""
        return self.position.side(unit) in self._unsure

    def is_hearsay(self, unit: Piece) -> bool:
        """Whether its marker may be right or wrong, for all that these logs show."""
        if self.referee.known or not self.game.rules.supply:
            return False
        if self.is_out(unit):
            return self.is_unsure(unit)
        return self.is_marked(unit) and (
            self.rules.captured == "until-retaken"
            or (self.is_unsure(unit) and bool(self.without_line([unit])))
        )

    def weakened(self, printed: Number, what: Literal["movement", "attack", "defense"]) -> Number:
        exact: Number = printed * getattr(self.rules, what)
        return {"down": math.floor(exact), "up": math.ceil(exact), "none": exact}[self.rules.rounding]

    def is_marked(self, unit: Piece) -> bool:
        return self.position.is_marked(unit, self.rules.marker)

    # Following the game.

    def join(self) -> None:
        self.out = {unit.id for unit in self.position.units() if self.is_marked(unit)}
        if not self.referee.known:
            self._unsure = set(self.game.sides)
            later = {line.piece for line in self.referee.scenario.placements if not line.at_start}
            self._newcomers = later.intersection(unit.id for unit in self.position.units())

    def begin_phase(self) -> None:
        self._regain()

    def _regain(self) -> None:
        units = [self.position[id_] for id_ in self.out if self.position[id_].on_map]
        if units and self.regains_at_once():
            units = self.without_line(units, doubtful=True)
        self.out = {unit.id for unit in units}

    def would_matter(self, unit: Piece, place: Place) -> bool:
        return place in self._changes_hands(self.position.side(unit))

    def passed(self, passage: Passage) -> None:
        on_the_way = {*passage.route, *passage.stops}
        side = self.position.side(passage.unit)
        for place in self._changes_hands(side) & on_the_way:
            if passage.enters({place}):
                if place in self.captured and place not in passage.stops:
                    # Retaken in passing, which the moves that followed were judged without knowing.
                    self._unsure.add(side)
                change_hands = partial(self.captured.symmetric_difference_update, {place})
                change_hands()
                passage.undo.append(change_hands)

    def _changes_hands(self, side: str) -> set[Place]:
        if self.rules.captured != "until-retaken":
            return set()
        theirs = set[Place]().union(*(self.sources(other) for other in self.game.sides if other != side))
        return (self.captured & self.sources(side)) | (theirs - self.captured - self.sources(side))

    def corrected(self, piece: Piece) -> None:
        self._unmarked.pop(piece.id, None)
        if not self.is_marked(piece):
            self.out.discard(piece.id)

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Moved) and event.to and event.to in self.captured:
            unit = self.position[event.piece]
            if unit.is_unit and event.to in self.sources(self.position.side(unit)):
                self._reentered.add(event.to)
        elif isinstance(event, ev.Marked) and event.piece in self.out and not event.on:
            # The line that its player has seen may be cut again before anything else asks.
            self._regain()
        if self._unmarked:
            self._unmarked = {id_: when for id_, when in self._unmarked.items() if self._lacks_marker(id_)}

    def _lacks_marker(self, id_: str) -> bool:
        return id_ in self.out and self.position[id_].on_map and not self.is_marked(self.position[id_])

    def settle(self) -> None:
        self._reentered.clear()

    def end_phase(self) -> None:
        self.settle()
        # Markers are often put on after the button is pressed, so they are missed only a phase later.
        self._demand_markers()
        if self.game.rules.supply and "supply" in self.referee.phase.does:
            for side in [self.referee.side] if self.referee.side else self.game.sides:
                self.check(side)

    def check(self, side: str) -> None:
        units = [
            unit for unit in self.position.units(side) if not self.position.picks(self.rules.exempt, unit)
        ]
        tracing = [unit for unit in units if unit.id not in self.supplied_anyway]
        self.supplied_anyway -= {unit.id for unit in units}
        cut_off = self.without_line(tracing)
        if cut_off and not self.referee.known:
            cut_off = self._trust_markers(side, cut_off)
        self._unsure.discard(side)
        self._newcomers -= {unit.id for unit in units}
        self.out = (self.out - {unit.id for unit in units}) | {unit.id for unit in cut_off}
        for unit in cut_off:
            where = f"{unit.name} in {self.world.title(unit.place)}" if unit.place else unit.name
            self.referee.rule(note("supply.out", f"{where} is out of supply.", **self._about([unit])))
            if not self.is_marked(unit):
                self._unmarked[unit.id] = self.referee.now
        if stale := [unit for unit in units if unit.id not in self.out and self._wears_alone(unit)]:
            message = f"The Out of Supply marker can come off {names(stale)}, which I treat as supplied."
            self.referee.rule(note("supply.marker-stale", message, **self._about(stale)))
        if supplied := len(units) - len(cut_off):
            whose = counted(supplied, f"{self.game.sides[side].name} unit")
            self.referee.rule(legal("supply.traced", f"{whose} in supply."))

    def _wears_alone(self, unit: Piece) -> bool:
        """Marked, and not merely under a marker that is there for a neighbour in the stack."""
        shared = unit.place and any(other.id in self.out for other in self.position.units_at(unit.place))
        return self.rules.marker in unit.marks or (self.is_marked(unit) and not shared)

    def _trust_markers(self, side: str, cut_off: list[Piece]) -> list[Piece]:
        surely = self.without_line(cut_off, doubtful=True) if self.doubtful_sources(side) else cut_off
        surely = [unit for unit in surely if self.is_marked(unit) or not self.may_be_excused(unit)]
        if unsure := [unit for unit in cut_off if unit not in surely]:
            message = f"The supply of {names(unsure)} depends on earlier logs, so I go by the markers."
            self.referee.rule(unchecked("supply.unknown", message, **self._about(unsure)))
        return [unit for unit in cut_off if unit in surely or self.is_marked(unit)]

    def _demand_markers(self) -> None:
        if self._unmarked:
            self._regain()
        units = [self.position[id_] for id_ in self._unmarked if self._lacks_marker(id_)]
        if units:
            message = f"{names(units)} could trace no supply line, and got no Out of Supply marker."
            finding = illegal("supply.marker-missing", message, **self._about(units))
            self.referee.rule(finding, self._unmarked[units[0].id])
        self._unmarked.clear()

    def _about(self, units: list[Piece]) -> Details:
        places = tuple(unit.place for unit in units if unit.place)
        stand_in = any(self.world.site(place).reconstructed for place in places)
        return {"pieces": tuple(units), "places": places, "reconstructed": stand_in}

    def awaited(self) -> Iterator[Awaited]:
        for id_ in self._unmarked:
            unit = self.position[id_]
            yield Awaited(self.position.side(unit), f"mark {unit.name} as out of supply")
