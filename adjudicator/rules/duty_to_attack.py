"""Mandatory attacks: every unit next to an enemy attacks, and every enemy next to one is attacked."""

from collections.abc import Iterator
from typing import ClassVar

from adjudicator.referee.chapter import Chapter
from adjudicator.referee.findings import Awaited, illegal, names
from adjudicator.rules.combat import Combat
from adjudicator.rules.zoc import Zones
from adjudicator.table.position import Piece
from wargame.sequence import Moment


class DutyToAttack(Chapter):
    faults: ClassVar[tuple[str, ...]] = ("combat.not-made",)

    def join(self) -> None:
        self._contacts: list[tuple[Piece, Piece]] = []
        self._joined: Moment | None = None if self.referee.known else self.referee.moment

    def begin_phase(self) -> None:
        rules, side = self.game.rules.combat, self.referee.side
        self._contacts = []
        if (
            rules
            and rules.mandatory
            and "combat" in self.referee.phase.does
            and self.referee.moment != self._joined
        ):
            around = self.referee.chapter(Zones).around if self.game.rules.zoc else self.world.neighbours
            self._contacts = [
                (unit, enemy)
                for enemy in self.position.units()
                if enemy.place and self.position.side(enemy) != side
                for place in around(enemy.place)
                for unit in self.position.units_at(place)
                if self.position.side(unit) == side and unit.number(rules.attack)
                if not self.referee.chapter(Combat).is_barred(unit, enemy.place)
            ]

    def _idle(self) -> list[Piece]:
        """Those of each pair that have not fought, unless an earlier phase's result has parted the two."""
        fought = self.referee.chapter(Combat).fought
        busy = fought.attackers | fought.defenders
        facing = (
            pair
            for pair in self._contacts
            if all(unit.id in busy or self.position[unit.id].place == unit.place for unit in pair)
        )
        idle = {unit.id: unit for pair in facing for unit in pair if unit.id not in busy}
        return list(idle.values())

    def end_phase(self) -> None:
        if idle := self._idle():
            message = f"Attacks are mandatory, and {names(idle)} stood next to the enemy and were in none."
            places = tuple(unit.place for unit in idle if unit.place)
            self.referee.rule(illegal("combat.not-made", message, pieces=tuple(idle), places=places))

    def awaited(self) -> Iterator[Awaited]:
        if idle := self._idle():
            yield Awaited(self.referee.side, f"make the attacks that {names(idle)} must be in")
