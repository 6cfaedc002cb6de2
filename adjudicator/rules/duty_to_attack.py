"""Mandatory attacks: every unit next to an enemy attacks, and every enemy next to one is attacked if it can be."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import ClassVar

from adjudicator.referee.chapter import Chapter
from adjudicator.referee.findings import Awaited, illegal, names, unchecked
from adjudicator.rules.combat import Combat
from adjudicator.rules.odds import Odds, combat_rules
from adjudicator.rules.zoc import Zones
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.sequence import Moment


class DutyToAttack(Chapter):
    faults: ClassVar[tuple[str, ...]] = ("combat.not-made",)

    def join(self) -> None:
        self._facing: dict[Place, list[Piece]] = {}
        """The phasing side's units next to each enemy hex that they can attack, as the phase began."""
        self._enemies: dict[Place, list[Piece]] = {}
        self._spared: dict[Place, set[str]] = {}
        """For each of those hexes, the units that attacked another and could have been spared for it."""
        self._joined: Moment | None = None if self.referee.known else self.referee.moment
        self._unread = False

    def begin_phase(self) -> None:
        rules, side = self.game.rules.combat, self.referee.side
        self._facing, self._enemies, self._spared, self._unread = {}, {}, {}, False
        if not (rules and rules.mandatory and "combat" in self.referee.phase.does):
            return
        # Where units move and fight in one phase, its start does not show who is in contact.
        if self.referee.moment == self._joined or "movement" in self.referee.phase.does:
            return
        around = self.referee.chapter(Zones).around if self.game.rules.zoc else self.world.neighbours
        for enemy in self.position.enemies(side):
            if enemy.place:
                self._enemies.setdefault(enemy.place, []).append(enemy)
        for target, enemies in self._enemies.items():
            near = (unit for place in around(target) for unit in self.stack(place, side))
            able = [
                unit
                for unit in near
                if unit.number(rules.attack) and not self.referee.chapter(Combat).is_barred(unit, target)
            ]
            if able and self._is_allowed(able, enemies, target):
                self._facing[target] = able
                self._unread |= bool(self.referee.chapter(Odds).doubt([*able, *enemies], target))

    def _is_allowed(self, attackers: list[Piece], defenders: list[Piece], target: Place) -> bool:
        if combat_rules(self.game).below_table != "forbidden":
            return True
        return not self.referee.chapter(Odds).reckon(attackers, defenders, target).too_weak

    def attacked(self, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place) -> None:
        """A unit attacks one hex only, so it can be spared only if this attack is still allowed without it."""
        fresh = self.referee.chapter(Combat).fought.fresh(list(defenders))
        attack = combat_rules(self.game).attack
        for other, facing in self._facing.items():
            staying, near = list(attackers), {unit.id for unit in facing if other != target}
            for unit in sorted(attackers, key=lambda unit: -unit.number(attack)):
                rest = [mate for mate in staying if mate is not unit]
                if unit.id in near and rest and self._is_allowed(rest, fresh, target):
                    staying = rest
                    self._spared.setdefault(other, set()).add(unit.id)

    def watch(self, event: ev.Event) -> None:
        if self._facing and isinstance(event, ev.Rolled) and self.referee.chapter(Combat).loose_roll:
            rest = takewhile(lambda e: not isinstance(e, ev.Rolled | ev.Phased), self.referee.upcoming())
            self._unread |= not any(isinstance(later, ev.Attacked) for later in rest)

    def _idle(self) -> list[Piece]:
        """Those that have not fought and could have, unless an earlier phase's result has parted them."""
        fought = self.referee.chapter(Combat).fought
        idle: dict[str, Piece] = {}
        busy = fought.attackers | fought.defenders
        for target, facing in self._facing.items():
            own, enemies = (
                [unit for unit in units if unit.id in busy or self.position[unit.id].place == unit.place]
                for units in (facing, self._enemies[target])
            )
            spare = [unit for unit in own if unit.id not in busy or unit.id in self._spared.get(target, ())]
            attacked = any(enemy.id in busy for enemy in enemies)
            if spare and enemies and (attacked or self._is_allowed(spare, enemies, target)):
                idle |= {unit.id: unit for unit in (*spare, *enemies) if unit.id not in busy}
        return list(idle.values())

    def corrected(self, piece: Piece) -> None:
        self._unread = True

    def end_phase(self) -> None:
        if idle := self._idle():
            message = f"Attacks are mandatory, and {names(idle)} stood next to the enemy and were in none"
            places = tuple(unit.place for unit in idle if unit.place)
            ruling, end = (unchecked, " that I could follow.") if self._unread else (illegal, ".")
            self.referee.rule(ruling("combat.not-made", message + end, pieces=tuple(idle), places=places))

    def awaited(self) -> Iterator[Awaited]:
        if idle := self._idle():
            yield Awaited(self.referee.side, f"make the attacks that {names(idle)} must be in")
