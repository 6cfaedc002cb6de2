"""Matches declared attacks with the dice that are rolled for them."""

from adjudicator.games.red_dragon_falling import (
    air,
    setup,
)
from adjudicator.games.red_dragon_falling.combat import Attack
from adjudicator.games.red_dragon_falling.movement import Move
from adjudicator.games.red_dragon_falling.results import ask_back
from adjudicator.games.red_dragon_falling.stock import Stock
from adjudicator.table import events as ev
from wargame.places import Place


class Plans:
    def __init__(self, stock: Stock) -> None:
        self.stock, self.war, self.drags = stock, stock.war, stock.drags
        self._attack: Attack | None = None
        """The latest, which a second combat roll repeats."""
        self._declared: set[Place] = set()
        self._aims: dict[Place, Place] = {}
        """The cities that are meant by attacks on the hexes where their garrisons lie."""
        self.pressed = self.war.now
        """When an attack was last declared, or a die rolled."""
        self.fought: set[Place] = set()
        """Targets that were rolled for with a plain die, which leaves the plan on the table."""

    def attacked(self, target: Place, attackers: tuple[str, ...]) -> None:
        war, current, target = self.war, self.war.action, self._meant(target, attackers)
        shrunk = target in self.fought and set(attackers) < set(war.table.attacks.get(target, ()))
        if shrunk and (self.pressed.is_step_of(war.now) or self._is_declaration_next()):
            return  # The module reports what is left of an old plan whenever another is made or rolled.
        self.pressed = war.now
        self._declared.add(target)
        self.fought.discard(target)
        self._pushed_in(target, attackers)
        current = self._take_up(target) or current
        if isinstance(current, Attack) and current.target == target and not current.over:
            current.declare(attackers)
            return
        self.before_dice(target, closing=True)
        war.settled = war.now
        if any(dial.open and dial.sealed for dial in war.dials.values()):
            air.clear_dials(war)  # They were revealed for an earlier battle.
        war.action = self._attack = Attack(war, target, attackers)
        self._attack.muster()

    def _meant(self, target: Place, attackers: tuple[str, ...]) -> Place:
        """An attack that is aimed at a nudged garrison is on its city, unless the hex has a defender of its own."""
        war = self.war
        sides = {war.side(war.shown(piece)) for piece in attackers}
        units = [unit for unit in war.table.units_at(target) if war.side(unit) not in sides]
        nudged = [unit.id for unit in units if war.is_nudged(unit.id)]
        if nudged and (len(nudged) == len(units) or self._is_garrison_roll_next(nudged[0])):
            self._aims[target] = war.homes[nudged[0]]
        elif attackers:
            self._aims.pop(target, None)
        return self._aims.get(target, target)

    def _is_garrison_roll_next(self, garrison: str) -> bool:
        roll = next((event for event in self.war.referee.upcoming() if isinstance(event, ev.Rolled)), None)
        return roll is not None and (roll.purpose, roll.piece) == ("garrison-roll", garrison)

    def _pushed_in(self, target: Place, attackers: tuple[str, ...]) -> None:
        """Attackers that were dragged onto the enemy just before the declaration made no move."""
        war = self.war
        for id_ in attackers:
            unit = war.truth.pieces.get(id_)
            if not (unit and unit.on_map and war.shown(id_).place == target):
                continue
            if war.holder(target) not in ("", war.side(unit)):
                for drags in (
                    self.drags.waiting,
                    *([war.action.drags] if isinstance(war.action, Move) else []),
                ):
                    drags[:] = [drag for drag in drags if (drag.piece, drag.to) != (id_, target)]
                ask_back(war, unit)

    def _postponed(self, target: Place) -> tuple[str, Attack] | None:
        found = ((side, each) for side, each in self.war.postponed.items() if isinstance(each, Attack))
        return next(((side, attack) for side, attack in found if attack.target == target), None)

    def _take_up(self, target: Place) -> Attack | None:
        """Go back to an attack that was left waiting for its roll."""
        if not (found := self._postponed(target)):
            return None
        attack = found[1]
        del self.war.postponed[found[0]]
        self.before_dice(target, closing=True)
        self.war.action = self._attack = attack
        return attack

    def cancelled(self, target: Place) -> None:
        current, target = self.war.action, self._aims.pop(target, target)
        if (found := self._postponed(target)) and not found[1].side:
            del self.war.postponed[found[0]]
        if isinstance(current, Attack) and current.target == target and not current.side:
            self.war.action = None
            air.clear_dials(self.war)

    def target(self, piece: str) -> Place | None:
        """What a combat roll is for. The module may still show a plan that a plain die has settled."""
        current, planned = self.war.action, self.war.table.attack_with(piece)
        planned = planned and self._aims.get(planned, planned)
        stale = planned in self.fought
        if (
            isinstance(current, Attack)
            and not current.over
            and (stale or not planned or piece in current.attackers)
        ):
            return current.target
        if stale and (not self.war.holder(planned) or self._is_declaration_next()):
            return None
        last = self._attack
        if not planned and last and (piece in last.attackers or self.war.shown(piece).place == last.target):
            return last.target
        return planned

    def attack_on(self, target: Place) -> Attack:
        war, current = self.war, self._take_up(target) or self.war.action
        if isinstance(current, Attack) and current.target == target and not current.over:
            if not current.side:
                self.before_dice(target, closing=False)
            return current
        self.before_dice(target, closing=True)
        last = self._attack
        again = last.attackers if last and last.target == target else ()
        attackers = war.table.attacks.get(target) or tuple(p for p in again if war.shown(p).on_map)
        unseen = target not in self._declared and not war.referee.known
        resumed = unseen and (not war.actions or target in war.table.attacks)
        self._declared.add(target)
        war.action = self._attack = Attack(war, target, attackers, resumed=resumed)
        return self._attack

    def before_dice(self, target: Place, *, closing: bool) -> None:
        """Take stock of everything but the air corps that have come to the battle."""
        war = self.war
        flown = {
            corps.id: war.touched[corps.id] for corps in air.arrivals(war, target) if corps.id in war.touched
        }
        for corps in flown:
            self.drags.forget(corps)
            del war.touched[corps]
        if not war.turn:
            setup.finish(war)
        self.stock.take(closing=closing)
        war.touched.update(flown)

    def _is_declaration_next(self) -> bool:
        return isinstance(next(self.war.referee.upcoming(), None), ev.Attacked)
