"""Set-up: every unit that starts on the map stands where its scenario allows."""

from collections.abc import Iterator
from typing import ClassVar

from adjudicator.referee.chapter import Chapter, Need, Passage
from adjudicator.referee.findings import Awaited, Finding, When, illegal, legal, names
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame import select
from wargame.scenarios import Placement
from wargame.sequence import SETUP
from wargame.terrain import PROHIBITED


class Setup(Chapter):
    faults: ClassVar[tuple[str, ...]] = ("setup.wrong-place", "setup.missing", "setup.stacked")

    def join(self) -> None:
        self.lines = {
            line.piece: line
            for line in self.referee.scenario.placements
            if line.at_start and line.where and line.piece in self.position.pieces
            if self.position[line.piece].is_unit
        }
        self.placed: dict[str, When] = {}
        self._turned_on_map: set[str] = set()
        """Those that get their ruling as strays."""

    @property
    def is_on(self) -> bool:
        return self.referee.moment.phase == SETUP

    def allows(self, line: Placement, unit: Piece) -> bool:
        """Whether a unit may start where it is."""
        if unit.place is None or not select.picks_place(self.world, line.where, unit.place):
            return False
        area = self.referee.scenario.play_area
        chosen = line.where not in self.world.places
        if chosen and area and unit.on_map and not select.picks_place(self.world, area, unit.place):
            return False
        costs = [terrain.cost(unit.counter.movement_class) for terrain in self.world.terrain_in(unit.place)]
        return not (chosen and PROHIBITED in costs and not self.world.routes_in(unit.place))

    def is_excused(self, unit: Piece) -> bool:
        """Whether a ruleset has another reason for a unit's absence."""
        return False

    def unplaced(self) -> list[Piece]:
        units = ((line, self.position[id_]) for id_, line in self.lines.items())
        return [
            u for line, u in units if not u.on_map and not self.allows(line, u) and not self.is_excused(u)
        ]

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        placing = (
            isinstance(event, ev.Moved) and self._is_setting_up(event) and not position[event.piece].on_map
        )
        return Need(SETUP) if placing else None

    def watch(self, event: ev.Event) -> None:
        if self.is_on and isinstance(event, ev.Flipped) and self.position[event.piece].on_map:
            self._turned_on_map.add(event.piece)

    def judge(self, event: ev.Event) -> bool:
        return self._is_setting_up(event) and not self._begins_play(event) and self.out_of_phase(event)

    def out_of_phase(self, event: ev.Event) -> bool:
        if isinstance(event, ev.Moved) and self._is_setting_up(event):
            self.placed[event.piece] = self.referee.now
            return True
        return False

    def _is_setting_up(self, event: ev.Event) -> bool:
        return self.is_on and isinstance(event, ev.Moved) and event.piece in self.lines

    def _begins_play(self, event: ev.Event) -> bool:
        """Whether, with everything set up, a unit leaves its set-up area: the button may have been forgotten."""
        if not isinstance(event, ev.Moved) or self.unplaced() or not event.to:
            return False
        unit, line = self.position[event.piece], self.lines[event.piece]
        return (
            unit.on_map
            and self.allows(line, unit)
            and not select.picks_place(self.world, line.where, event.to)
        )

    def corrected(self, piece: Piece) -> None:
        self.lines.pop(piece.id, None)

    def end_phase(self) -> None:
        if not self.is_on or not self.referee.known:
            return
        faults = list(self.objections())
        for finding in faults:
            self.referee.rule(
                finding, max(filter(None, (self.placed.get(p.id) for p in finding.pieces)), default=None)
            )
        if self.lines and not faults:
            self.referee.rule(legal("setup.legal", "Every unit starts where the scenario allows."))
        misplaced = {
            p.id for finding in faults if finding.code == "setup.wrong-place" for p in finding.pieces
        }
        for unit in self.position.units():
            stops = (unit.place,) if unit.place else ()
            self.referee.report_passage(Passage(unit, stops, faulted=unit.id in misplaced))

    def objections(self) -> Iterator[Finding]:
        if missing := self.unplaced():
            yield illegal(
                "setup.missing", f"Play began without {names(missing)} on the map.", pieces=tuple(missing)
            )
        alone, crowded = self.referee.scenario.special.get("set_up_alone", ""), set()
        for id_, line in self.lines.items():
            unit = self.position[id_]
            if not (unit.on_map and unit.place):
                continue
            where, stack = self.world.title(unit.place), self.position.units_at(unit.place)
            if not self.allows(line, unit) or (id_ in self.placed and self._among_enemies(unit, stack)):
                yield illegal(
                    "setup.wrong-place",
                    f"{unit.name} may not start in {where}. Its set-up is: {line.where}.",
                    pieces=(unit,),
                    places=(unit.place,),
                    reconstructed=line.where not in self.world.places
                    and self.world.site(unit.place).reconstructed,
                )
            elif unit.back != line.back and id_ not in self._turned_on_map:
                message = f"{unit.name} must start with its {'back' if line.back else 'front'} up."
                yield illegal("unit.flipped", message, pieces=(unit,), places=(unit.place,))
            elif len(stack) > 1 and self.position.picks(alone, unit) and unit.place not in crowded:
                crowded.add(unit.place)
                message = f"{names(stack)} may not start stacked in {where}."
                yield illegal("setup.stacked", message, pieces=tuple(stack), places=(unit.place,))

    def _among_enemies(self, unit: Piece, stack: list[Piece]) -> bool:
        in_hex = unit.place is not None and unit.place.kind == "hex"
        return in_hex and any(self.position.side(other) != self.position.side(unit) for other in stack)

    def awaited(self) -> Iterator[Awaited]:
        for side in self.game.sides if self.is_on else ():
            if units := [unit for unit in self.unplaced() if self.position.side(unit) == side]:
                yield Awaited(side, f"set up {names(units)}")
