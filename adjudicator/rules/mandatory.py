"""Mandatory attacks: every unit next to an enemy attacks, and every enemy next to one is attacked if it can be."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, names, places_of, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import Fact, State
from adjudicator.rules.attacks import COMBAT_ROLL, FIGHTS, Attack, have_attacked, have_defended
from adjudicator.rules.odds import Odds, combat_rules
from adjudicator.rules.zoc import Zones
from wargame.places import Place


class Contact(NamedTuple):
    """An enemy hex that can be attacked, as the phase began."""

    facing: tuple[Piece, ...]
    enemies: tuple[Piece, ...]
    spared: frozenset[str] = frozenset()
    """Units that attacked another hex, and could have been spared for this one."""


CONTACTS = Fact[Mapping[Place, Contact]]({}, "phase")
UNFOLLOWED = Fact(False, "phase")
"""Whether an attack may have been made, or have been impossible, without the referee knowing."""


class MandatoryAttacks(Rule):
    faults: ClassVar[Sequence[str]] = ("combat.not-made",)

    def begin_phase(self, state: State) -> None:
        rules, does = self.game.rules.combat, state.phase.does
        # Where units move and fight in one phase, its start does not show who is in contact.
        if (
            not (rules and rules.mandatory and "combat" in does)
            or state.moment == state.joined
            or "movement" in does
        ):
            return
        contacts, attack, zones = {}, self.book[Attack], self.book[Zones]
        for target, units in attack.openings(state).items():
            able = [unit for unit in units if not zones.rules or unit.place in zones.around(state, target)]
            enemies = attack.defenders(state, target, state.side)
            if able and self._is_allowed(state, able, enemies, target):
                contacts[target] = Contact(tuple(able), tuple(enemies))
                state[UNFOLLOWED] |= bool(self.book[Odds].reckon(state, able, enemies, target).doubt)
        state[CONTACTS] = contacts

    def _is_allowed(
        self, state: State, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place
    ) -> bool:
        forbidden = combat_rules(self.game).below_table == "forbidden"
        return not (forbidden and self.book[Odds].reckon(state, attackers, defenders, target).too_weak)

    def after(self, state: State, action: Action) -> None:
        if not state[CONTACTS] or action.form is not Form.ROLL:
            return
        if action.verb != COMBAT_ROLL or not state[FIGHTS] or state[FIGHTS][-1].guessed or not action.place:
            state[UNFOLLOWED] |= action.option not in self.game.actions
            return
        # A unit attacks one hex only, so it can be spared only if this attack is still allowed without it.
        attackers = sorted(
            (state[id_] for id_ in action.pieces), key=lambda u: -u.number(combat_rules(self.game).attack)
        )
        defenders, contacts = (
            [state[id_] for id_ in sorted(state[FIGHTS][-1].defenders)],
            dict(state[CONTACTS]),
        )
        for other, contact in contacts.items():
            staying, near = list(attackers), {unit.id for unit in contact.facing if other != action.place}
            for unit in (unit for unit in attackers if unit.id in near):
                rest = [mate for mate in staying if mate is not unit]
                if rest and self._is_allowed(state, rest, defenders, action.place):
                    staying = rest
                    contacts[other] = contacts[other]._replace(spared=contacts[other].spared | {unit.id})
        state[CONTACTS] = contacts

    def _idle(self, state: State) -> list[Piece]:
        """Those that have not fought and could have, unless an earlier phase's result has parted them."""
        idle: dict[str, Piece] = {}
        busy = have_attacked(state) | have_defended(state)
        for target, contact in state[CONTACTS].items():
            own, enemies = (
                [unit for unit in units if unit.id in busy or state[unit.id].place == unit.place]
                for units in contact[:2]
            )
            spare = [unit for unit in own if unit.id not in busy or unit.id in contact.spared]
            attacked = any(enemy.id in busy for enemy in enemies)
            if spare and enemies and (attacked or self._is_allowed(state, spare, enemies, target)):
                idle |= {unit.id: unit for unit in (*spare, *enemies) if unit.id not in busy}
        return list(idle.values())

    def corrected(self, state: State, piece: Piece) -> None:
        state[UNFOLLOWED] = True

    def unfinished(self, state: State) -> Iterator[Finding]:
        if idle := self._idle(state):
            message = f"Attacks are mandatory, and {names(idle)} stood next to the enemy and were in none"
            ruling, end = (unchecked, " that I could follow.") if state[UNFOLLOWED] else (illegal, ".")
            yield ruling("combat.not-made", message + end, pieces=tuple(idle), places=places_of(idle))

    def owed(self, state: State) -> Iterator[Owed]:
        if idle := self._idle(state):
            yield Owed(state.side, f"make the attacks that {names(idle)} must be in", places_of(idle))
