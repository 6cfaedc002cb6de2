"""Stacking. A hex may be crowded in passing; it is ruled on when the phase ends."""

from collections.abc import Iterator
from typing import ClassVar

from adjudicator.referee.chapter import Chapter
from adjudicator.referee.findings import Awaited, Finding, When, illegal, legal, names
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.values import Number, spell


class Stacking(Chapter):
    faults: ClassVar[tuple[str, ...]] = ("stacking.over-limit", "stacking.mixed")

    def join(self) -> None:
        self._entered: dict[tuple[Place, str], dict[str, When]] = {}

    def limit(self, place: Place) -> Number | None:
        rules = self.game.rules.stacking
        if rules is None or place.kind != "hex":
            return None
        return min(
            (rules.terrain[t] for t in self.world.site(place).terrain if t in rules.terrain),
            default=rules.limit,
        )

    def weight(self, unit: Piece) -> Number:
        rules = self.game.rules.stacking
        if rules is None or not self.position.picks(rules.counts, unit):
            return 0
        return unit.number(rules.points) if rules.points else 1

    def objection(self, units: list[Piece], place: Place) -> Finding | None:
        """Why one side's units may not stand together in a place."""
        rules, limit, where = self.game.rules.stacking, self.limit(place), self.world.title(place)
        total = sum(self.weight(unit) for unit in units)
        if rules and limit is not None and total > limit:
            load = f"{spell(total)} {'stacking points' if rules.points else 'units'}"
            message = f"{where} holds {load} ({names(units)}), and its limit is {spell(limit)}."
            return illegal("stacking.over-limit", message, pieces=tuple(units), places=(place,))
        for groups in rules.apart if rules and limit is not None else ():
            one, other = ([unit for unit in units if self.position.picks(group, unit)] for group in groups)
            if one and other:
                message = f"{names(one)} may not stack with {names(other)} in {where}."
                return illegal("stacking.mixed", message, pieces=(*one, *other), places=(place,))
        return None

    def fits(self, unit: Piece, place: Place) -> bool:
        others = [other for other in self.stack(place, self.position.side(unit)) if other.id != unit.id]
        return self.objection([*others, unit], place) is None

    def excuse(self, unit: Piece) -> None:
        """Another ruling has dealt with where this unit is."""
        for entered in self._entered.values():
            entered.pop(unit.id, None)

    def corrected(self, piece: Piece) -> None:
        self.excuse(piece)

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Moved) or not event.to or self.world.site(event.to).role != "dead":
            return False
        unit = self.position[event.piece]
        if not (unit.is_unit and unit.place and unit.on_map):
            return False
        if not self.objection(self.stack(unit.place, self.position.side(unit)), unit.place):
            return False
        message = (
            f"{unit.name} is eliminated to bring {self.world.title(unit.place)} within the stacking rules."
        )
        self.referee.rule(legal("stacking.thinned", message, pieces=(unit,), places=(unit.place,)))
        return True

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Moved) and event.to and not self.position.correcting:
            unit = self.position[event.piece]
            if unit.is_unit and unit.on_map:
                self._entered.setdefault((event.to, self.position.side(unit)), {})[unit.id] = self.referee.now

    def _crowded(self) -> Iterator[tuple[Place, str, Finding, When]]:
        for (place, side), entered in self._entered.items():
            stack = self.stack(place, side)
            arrivals = [entered[unit.id] for unit in stack if unit.id in entered]
            if arrivals and (finding := self.objection(stack, place)):
                yield place, side, finding, max(arrivals)

    def end_phase(self) -> None:
        for _, _, finding, when in self._crowded():
            self.referee.rule(finding, when)
        self._entered.clear()

    def awaited(self) -> Iterator[Awaited]:
        for place, side, finding, _ in self._crowded():
            yield Awaited(
                side, f"mend a stack before the phase ends: {finding.message.rstrip('.')}", (place.id,)
            )
