"""Mandatory attacks: every unit next to an enemy attacks, and every enemy next to one is attacked if it can be."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import (
    Finding,
    Owed,
    about,
    ids,
    illegal,
    names,
    places_of,
    silent,
    unchecked,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule, can_wait, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.rules.attacks import COMBAT_ROLL, Attack
from adjudicator.rules.conditions import holds
from adjudicator.rules.fights import FIGHTS, PLANS, have_attacked, have_defended
from adjudicator.rules.odds import Odds
from adjudicator.rules.reckoning import combat_rules
from adjudicator.rules.scene import Scene
from adjudicator.rules.zoc import Zones
from wargame.places import Place


class Contact(NamedTuple):
    """An enemy hex that can be attacked, as the phase began."""

    facing: tuple[Piece, ...]
    enemies: tuple[Piece, ...]
    spared: frozenset[str] = frozenset()
    """Units that attacked another hex, and could have been spared for this one or have taken it in."""


Contacts = Mapping[Place, Contact]
CONTACTS = Fact[Contacts]({}, "phase")
UNFOLLOWED = Fact(False, "phase")
"""Whether an attack may have been made, or have been impossible, without the referee knowing."""


class MandatoryAttacks(Rule):
    faults: ClassVar[Sequence[str]] = ("combat.not-made",)

    def prepare(self) -> None:
        self.attack = self.book[Attack]
        self.attack.completed = self.completed

    def begin_phase(self, state: State) -> None:
        rules, does = self.game.rules.combat, state.phase.does
        # Where units move and fight in one phase, its start does not show who is in contact.
        if (
            not (rules and rules.mandatory and "combat" in does)
            or state.moment == state.joined
            or "movement" in does
        ):
            return
        contacts = {}
        for target, units in self.attack.openings(state).items() if self._binds_any(state) else ():
            able = [unit for unit in units if self._is_bound(state, unit, target)]
            enemies = self.attack.defenders(state, target, state.side)
            if able and self._is_allowed(state, able, enemies, target):
                contacts[target] = Contact(tuple(able), tuple(enemies))
                state[UNFOLLOWED] |= bool(self.book[Odds].reckon(state, able, enemies, target).doubt)
        state[CONTACTS] = contacts

    def _binds_any(self, state: State) -> bool:
        """Far quicker than listing the attacks that could be made, where an option or the phase excuses all."""
        position, neighbours = state.position, state.world.neighbours
        for side in state.sides:
            held = set(places_of(position.enemies(side)))
            for unit in position.units(side):
                near = held.intersection(neighbours(unit.place)) if unit.place else ()
                if any(self._is_bound(state, unit, target) for target in near):
                    return True
        return False

    def _is_bound(self, state: State, unit: Piece, target: Place) -> bool:
        zones, excuse = self.book[Zones], combat_rules(self.game).need_not_attack
        if unit.place not in (zones.around(state, target) if zones.rules else state.world.neighbours(target)):
            return False
        scene = Scene.of_attack(state, [unit], target)._replace(unit=unit, place=unit.place)
        return not excuse or holds(state, excuse, scene) is False

    def _is_allowed(
        self, state: State, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place
    ) -> bool:
        forbidden = combat_rules(self.game).below_table == "forbidden"
        return not (forbidden and self.book[Odds].reckon(state, attackers, defenders, target).too_weak)

    def _could_make(
        self, state: State, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place
    ) -> bool:
        """Whether these, of an attack's units, could have made it without the others."""
        if not attackers:
            return False
        guns, hexes = self.attack.guns, places_of(defenders)
        reached = all(any(self.attack.reaches(state, unit, place) for unit in attackers) for place in hexes)
        by_fire = bool(guns.rules and guns.rules.alone and not hexes[1:])
        covered = reached or by_fire or not (guns.rules or hexes[1:])
        return covered and self._is_allowed(state, attackers, defenders, target)

    def _with_attack(
        self, state: State, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place
    ) -> Contacts:
        """The contacts, with whoever this attack could have spared for each."""
        rules, hexes, contacts = combat_rules(self.game), places_of(defenders), dict(state[CONTACTS])
        attackers = sorted(attackers, key=lambda unit: -unit.number(rules.attack))
        close = {unit.id for unit in attackers if not self.attack.guns.stands_off(state, unit, hexes)}
        for other, contact in contacts.items():
            near = close.intersection(ids(contact.facing)) if other not in hexes else set()
            staying, spared = list(attackers), set(contact.spared)
            for unit in (unit for unit in attackers if unit.id in near):
                rest = [mate for mate in staying if mate is not unit]
                if self._could_make(state, rest, defenders, target):
                    staying = rest
                    spared.add(unit.id)
            in_reach = {"no": False, "next-to-all": near == close, "next-to-any": True}[rules.several_hexes]
            if (
                near
                and in_reach
                and self._is_allowed(state, attackers, (*defenders, *contact.enemies), target)
            ):
                spared |= near
            contacts[other] = contact._replace(spared=frozenset(spared))
        return contacts

    @only_with(CONTACTS)
    def after(self, state: State, action: Action) -> None:
        if not state[CONTACTS] or action.form is not Form.ROLL:
            return
        if action.verb != COMBAT_ROLL or not state[FIGHTS] or state[FIGHTS][-1].guessed or not action.place:
            state[UNFOLLOWED] |= action.option not in self.game.actions
            return
        defenders = [state[id_] for id_ in sorted(state[FIGHTS][-1].defenders)]
        state[CONTACTS] = self._with_attack(
            state, [state[id_] for id_ in action.pieces], defenders, action.place
        )

    def _open(
        self, state: State, contacts: Contacts, busy: Collection[str]
    ) -> Iterator[tuple[Place, list[Piece], list[Piece]]]:
        """Each contact that is still owed, with its own units and its enemies that have not fought."""
        for target, contact in contacts.items():
            # An earlier phase's result, or a displacement, may have parted them.
            own, enemies = (
                [unit for unit in units if unit.id in busy or state[unit.id].place == unit.place]
                for units in contact[:2]
            )
            spare = [unit for unit in own if unit.id not in busy or unit.id in contact.spared]
            attacked = any(enemy.id in busy for enemy in enemies)
            if spare and enemies and (attacked or self._is_allowed(state, spare, enemies, target)):
                yield target, [u for u in spare if u.id not in busy], [u for u in enemies if u.id not in busy]

    def _idle(self, state: State) -> list[Piece]:
        """Those that have not fought and could have."""
        still = self._open(state, state[CONTACTS], have_attacked(state) | have_defended(state))
        return list({unit.id: unit for _, own, enemies in still for unit in (*own, *enemies)}.values())

    # In strict play, no attack may leave another that is owed with nobody to make it.

    def stranded(self, state: State, target: Place, named: Sequence[str]) -> list[Piece]:
        """The units of both sides that could be in no attack after this one."""
        attackers = self.attack.attackers(state, target, named)
        defenders = self.attack.all_defenders(state, target, named, state.position.side(attackers[0]))
        contacts = self._with_attack(state, attackers, defenders, target)
        busy = have_attacked(state) | have_defended(state) | set(ids((*attackers, *defenders)))
        still = list(self._open(state, contacts, busy))
        possible = {
            place: own
            for place, own, enemies in still
            if own and enemies and self._is_allowed(state, own, enemies, place)
        }
        if self.attack.several == "no":
            for place in _unmatched({p: ids(own) for p, own in possible.items() if contacts[p].spared}):
                del possible[place]
        placed = {unit.id for own in possible.values() for unit in own}
        left = (
            unit
            for place, own, enemies in still
            for unit in (*own, *(() if place in possible else enemies))
            if unit.id not in placed
        )
        return list({unit.id: unit for unit in left}.values())

    def completed(self, state: State, target: Place, named: tuple[str, ...]) -> tuple[str, ...] | None:
        """A declaration, with every unit and hex that it would otherwise strand. None if it cannot take them in."""
        while state[CONTACTS] and (left := self.stranded(state, target, named)):
            fitting = (
                more
                for unit in left
                if unit.id not in named
                and (self.attack.several != "no" or state.position.side(unit) == state.side)
                if not any(self.attack.faults_of(state, target, more := (*named, unit.id)))
            )
            if (found := next(fitting, None)) is None:
                return None
            named = found
        return named

    @only_with(CONTACTS)
    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        if state[CONTACTS] and action.verb == COMBAT_ROLL and action.place and action.place in state[PLANS]:
            left = self.stranded(state, action.place, state[PLANS][action.place].pieces)
            if left:
                yield silent(f"Attacks are mandatory, and that would leave {names(left)} with none to be in.")

    def corrected(self, state: State, piece: Piece) -> None:
        state[UNFOLLOWED] = True

    def unfinished(self, state: State) -> Iterator[Finding]:
        if idle := self._idle(state):
            message = f"Attacks are mandatory, and {names(idle)} stood next to the enemy and were in none"
            ruling, end = (unchecked, " that I could follow.") if state[UNFOLLOWED] else (illegal, ".")
            yield ruling("combat.not-made", message + end, **about(*idle))

    @can_wait
    @only_with(CONTACTS)
    def owed(self, state: State) -> Iterator[Owed]:
        if idle := self._idle(state):
            yield Owed(state.side, f"make the attacks that {names(idle)} must be in", places_of(idle))


def _unmatched(facing: Mapping[Place, Sequence[str]]) -> list[Place]:
    """The hexes that are left over when each is given a unit of its own."""
    given: dict[str, Place] = {}

    def find(place: Place, tried: set[str]) -> bool:
        for id_ in facing[place]:
            if id_ not in tried:
                tried.add(id_)
                if id_ not in given or find(given[id_], tried):
                    given[id_] = place
                    return True
        return False

    return [place for place in facing if not find(place, set())]
