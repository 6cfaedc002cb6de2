"""Replacements: steps that rebuild reduced and eliminated units."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from adjudicator.referee.chapter import Chapter, Need
from adjudicator.referee.findings import Finding, When, illegal, legal, unchecked
from adjudicator.rules.supply import Supply
from adjudicator.rules.zoc import Zones
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position, is_on_map
from wargame import select
from wargame.charts import Chart
from wargame.wording import counted


@dataclass
class Rebuild:
    before: Piece
    when: When
    ruled: bool = False
    left: Piece | None = None
    """The unit as it stood rebuilt, once it has moved on."""


def allotment(chart: Chart, column: str, turn: int) -> int:
    """A whole number from a chart with a row for each turn; 0 where it has none."""
    cell = chart.cell(str(turn), column) if str(turn) in chart.rows and column in chart.columns else ""
    return int(cell) if cell.isdecimal() else 0


class Replacements(Chapter):
    faults: ClassVar[tuple[str, ...]] = (
        "replacement.too-many",
        "replacement.not-eligible",
        "replacement.wrong-place",
    )

    def join(self) -> None:
        self._turns: dict[tuple[int, str], dict[str, Rebuild]] = {}

    def steps_for(self, side: str) -> int:
        rules = self.game.rules.replacements
        if rules is None:
            return 0
        return allotment(self.game.charts[rules.chart], rules.columns.get(side, ""), self.referee.moment.turn)

    def objection(self, before: Piece, unit: Piece) -> Finding | None:
        """Why a unit may not be rebuilt as and where it now is."""
        rules, side, place = self.game.rules.replacements, self.position.side(unit), unit.place
        if rules is None or place is None:
            return None
        front, where = self.referee.chapter(Zones).front(side), self.world.title(place)
        supply = self.referee.find(Supply)
        if not before.on_map and (
            place in front.enemies
            or (supply and place in supply.captured & supply.sources(side))
            or not select.picks_place(self.world, rules.rebuild_in.get(side, ""), place)
        ):
            code, why = "replacement.wrong-place", f"{where} is no place for it to return to"
        elif place in front.zoc and not rules.in_zoc:
            code, why = "replacement.not-eligible", f"{where} is in an enemy zone of control"
        elif before.on_map and supply and supply.is_out(before) and not rules.out_of_supply:
            if supply.is_hearsay(before):
                message = f"{unit.name} is rebuilt under an Out of Supply marker that may be an old one."
                return unchecked("supply.unknown", message, pieces=(unit,), places=(place,))
            code, why = "replacement.not-eligible", "it is out of supply"
        else:
            return None
        return illegal(code, f"{unit.name} may not be rebuilt: {why}.", pieces=(unit,), places=(place,))

    def _rebuilds(self, side: str) -> dict[str, Rebuild]:
        return self._turns.setdefault((self.referee.moment.turn, side), {})

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        if not isinstance(event, ev.Flipped | ev.Moved) or not self.game.rules.replacements:
            return None
        unit = position[event.piece]
        if isinstance(event, ev.Flipped):
            rebuilt = unit.reduced and unit.on_map
        else:
            rebuilt = position.is_dead(unit) and is_on_map(event.to)
        return Need("replacement", position.side(unit)) if rebuilt and unit.is_unit else None

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Flipped | ev.Moved):
            return False
        unit = self.position[event.piece]
        side = self.position.side(unit)
        if not self.referee.is_for("replacement", side):
            return False
        rebuilds = self._rebuilds(side)
        if unit.id not in rebuilds:
            if self.needs(event, self.position):
                rebuilds[unit.id] = Rebuild(unit, self.referee.now)
            return unit.id in rebuilds
        # Second thoughts are free, but a drag of a unit that was on the map, or of any once it stands, is a move.
        moves = (
            isinstance(event, ev.Moved) and event.to is not None and event.to.kind == "hex" and unit.on_map
        )
        rebuild, before = rebuilds[unit.id], rebuilds[unit.id].before
        if moves and not rebuild.left and (before.on_map or not self.objection(before, unit)):
            rebuild.left = None if self._changes_site(event, before) else unit
        elif isinstance(event, ev.Flipped) and rebuild.left:
            rebuild.left = replace(rebuild.left, back=event.back)
            return True
        return not rebuild.left

    def _changes_site(self, event: ev.Event, before: Piece) -> bool:
        rules = self.game.rules.replacements
        sites = rules.rebuild_in.get(self.position.side(before), "") if rules and not before.on_map else ""
        return (
            isinstance(event, ev.Moved)
            and event.to is not None
            and select.picks_place(self.world, sites, event.to)
        )

    def corrected(self, piece: Piece) -> None:
        self._rebuilds(self.position.side(piece)).pop(piece.id, None)

    def _spending(self, side: str) -> Iterator[tuple[Rebuild, Piece, int]]:
        for id_, rebuild in self._rebuilds(side).items():
            unit = rebuild.left or self.position[id_]
            gained = unit.steps - rebuild.before.steps * rebuild.before.on_map
            if unit.on_map and gained > 0:
                yield rebuild, unit, gained

    def settle(self) -> None:
        rules = self.game.rules.replacements
        for side in self.game.sides if rules and "replacement" in self.referee.phase.does else ():
            spent, has = 0, self.steps_for(side)
            for rebuild, unit, gained in self._spending(side):
                finding = self.objection(rebuild.before, unit)
                spent += 0 if finding else gained
                if rebuild.ruled:
                    continue
                rebuild.ruled = True
                places = (unit.place,) if unit.place else ()
                sums = (
                    f"{unit.name} takes {counted(gained, 'step')}, which makes {spent} of this turn's {has}."
                )
                if finding is None and spent > has and rules:
                    stand_in = self.game.charts[rules.chart].reconstructed
                    finding = illegal(
                        "replacement.too-many", sums, pieces=(unit,), places=places, reconstructed=stand_in
                    )
                self.referee.rule(
                    finding or legal("replacement.legal", sums, pieces=(unit,), places=places), rebuild.when
                )

    def end_phase(self) -> None:
        self.settle()
