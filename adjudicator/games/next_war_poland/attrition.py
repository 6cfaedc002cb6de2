"""Steps lost outside combat: to a bad drop, a failed clearing or a surrender [S8.4.1, S8.5.3, S19.7.4]."""

from collections.abc import Iterator
from dataclasses import dataclass

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.efficiency import Efficiency
from adjudicator.games.next_war_poland.supply import Logistics
from adjudicator.games.next_war_poland.theatre import HOLDING_BOXES, is_a
from adjudicator.referee.findings import Awaited, When, illegal, legal, names, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position


def steps_lost(event: ev.Event, position: Position) -> tuple[Piece, int] | None:
    """The piece that an event reduces or takes out of play, and how many steps that costs it."""
    if isinstance(event, ev.Flipped) and event.back and position[event.piece].steps > 1:
        return position[event.piece], 1
    if isinstance(event, ev.Moved) and event.to and position.game.world.site(event.to).role:
        piece = position[event.piece]
        boxed = piece.place is not None and piece.place.id in HOLDING_BOXES
        return (piece, piece.steps) if piece.on_map or boxed else None
    return None


@dataclass
class Debt:
    unit: Piece
    steps: int
    cause: str
    rule: str
    when: When


class Attrition(WarChapter):
    faults = ("loss.not-taken",)

    def join(self) -> None:
        self._joined = self.referee.now
        self._debts: dict[str, Debt] = {}
        self._besieged: set[str] = set()
        """Units that were isolated last turn and must now check for surrender."""

    def owe(self, unit: Piece, cause: str, rule: str, steps: int = 1) -> None:
        self._debts[unit.id] = Debt(unit, steps, cause, rule, self.referee.now)

    def judge(self, event: ev.Event) -> bool:
        if isinstance(event, ev.Rolled) and event.purpose == "efficiency" and event.piece in self._besieged:
            self._surrender(self.position[event.piece], event.total)
            return True
        loss = steps_lost(event, self.position)
        debt = self._debts.get(loss[0].id) if loss else None
        if not (loss and debt) or loss[1] > debt.steps:
            return False
        debt.steps -= loss[1]
        if not debt.steps:
            del self._debts[debt.unit.id]
            message = f"{debt.unit.name} takes its loss for {debt.cause}."
            self.referee.rule(legal("loss.taken", message, rule=debt.rule, pieces=(debt.unit,)))
        return True

    def out_of_phase(self, event: ev.Event) -> bool:
        """On joining a game, a loss may be owed for a roll that I did not see."""
        loss = steps_lost(event, self.position)
        if self.referee.known or not loss or self.referee.now.log != self._joined.log:
            return False
        unit, place = loss[0], loss[0].place
        if (
            self.referee.moment not in (self._joined.moment, self.referee.after(self._joined.moment))
            or not place
        ):
            return False
        clears = place.kind == "area" or self.theatre.is_built_up(place)
        if not (clears or is_a(unit, "paratroops") or self.position.is_marked(unit, "isolated")):
            return False
        message = f"{unit.name} takes a loss that a roll in an earlier log may have called for."
        self.referee.rule(unchecked("loss.unknown", message, pieces=(unit,)))
        return True

    def _surrender(self, unit: Piece, roll: int) -> None:
        self._besieged.remove(unit.id)
        rating = self.referee.chapter(Efficiency).of(unit)
        fate = "holds out" if roll <= rating.value else "surrenders"
        message = (
            f"{unit.name} is still isolated, rolls {roll} against efficiency {rating.words}, and {fate}."
        )
        self.referee.rule(legal("surrender.rolled", message, rule="S19.7.4", pieces=(unit,)))
        if roll > rating.value:
            self.owe(unit, "surrendering", "S19.7.4", unit.steps)

    def begin_phase(self) -> None:
        supply = self.referee.chapter(Logistics)
        if "supply" in self.referee.phase.does:
            for side in self.game.sides:
                before = [unit for unit in self.position.units(side) if unit.id in supply.isolated]
                self._besieged.update(unit.id for unit in supply.cut_off(before))

    def corrected(self, piece: Piece) -> None:
        self._debts.pop(piece.id, None)

    def end_phase(self) -> None:
        if "initiative" in self.referee.phase.does and self._besieged:
            units = tuple(self.position[id_] for id_ in sorted(self._besieged))
            message = f"I saw no surrender check for {names(units)}, still isolated."
            self.referee.rule(unchecked("surrender.unknown", message, rule="S19.7.4", pieces=units))
            self._besieged.clear()
        # A loss may be left for the opponent's log, so it is overdue only when a later phase ends.
        for id_, debt in list(self._debts.items()):
            if debt.when.moment != self.referee.moment:
                del self._debts[id_]
                message = f"{debt.unit.name} owed a loss for {debt.cause}, and did not take it."
                self.referee.rule(
                    illegal("loss.not-taken", message, rule=debt.rule, pieces=(debt.unit,)), debt.when
                )

    def awaited(self) -> Iterator[Awaited]:
        for debt in self._debts.values():
            yield Awaited(self.position.side(debt.unit), f"take {debt.unit.name}'s loss for {debt.cause}")
        for unit in map(self.position.__getitem__, sorted(self._besieged)):
            yield Awaited(self.position.side(unit), f"roll an efficiency check for {unit.name}'s surrender")
