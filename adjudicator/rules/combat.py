"""Attacks: who may make them, and which roll resolves each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar

from adjudicator.referee.chapter import Chapter, Need
from adjudicator.referee.findings import Awaited, Finding, When, illegal, legal, names, note, unchecked
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.odds import Odds, Reckoning, combat_rules
from adjudicator.rules.plans import Plans, attackers_of
from adjudicator.rules.results import Results
from adjudicator.rules.zoc import Zones
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.places import Place
from wargame.rules import Result
from wargame.sequence import Moment
from wargame.terrain import PROHIBITED


@dataclass
class Fought:
    """Who has attacked, and who has been attacked, in one phase."""

    attackers: set[str] = field(default_factory=set)
    defenders: set[str] = field(default_factory=set)
    attacks: list[tuple[set[str], set[str]]] = field(default_factory=list)
    corrected: set[str] = field(default_factory=set)
    """Units that the players have put right since they fought."""

    def add(self, attackers: Sequence[Piece], defenders: Sequence[Piece]) -> None:
        self.attackers.update(unit.id for unit in attackers)
        self.defenders.update(unit.id for unit in defenders)
        self.attacks.append(({unit.id for unit in attackers}, {unit.id for unit in defenders}))
        self.corrected.difference_update(*self.attacks[-1])

    def take_back(self, defenders: Sequence[Piece]) -> bool:
        """Forget the attack on these units, if a correction has undone it."""
        for attack in self.attacks:
            if attack[1] == {unit.id for unit in defenders} and self.corrected & (attack[0] | attack[1]):
                self.attacks.remove(attack)
                self.attackers -= attack[0]
                self.defenders -= attack[1]
                return True
        return False

    def fresh(self, defenders: list[Piece]) -> list[Piece]:
        """A unit that has retreated here from another attack adds nothing, and shares the result."""
        return [unit for unit in defenders if unit.id not in self.defenders] or defenders


def blame(
    target: Place, code: str, units: Sequence[Piece], message: str, rule: str = ""
) -> Iterator[Finding]:
    """A fault in an attack, if any units are guilty of it."""
    if units:
        yield illegal(code, f"{names(units)} {message}.", rule=rule, pieces=tuple(units), places=(target,))


class Combat(Chapter):
    faults: ClassVar[tuple[str, ...]] = (
        "combat.wrong-phase",
        "combat.no-enemy",
        "combat.not-adjacent",
        "combat.cannot-attack",
        "combat.attacked-twice",
        "combat.defended-twice",
        "combat.odds-too-low",
    )

    def join(self) -> None:
        self.plans = Plans(self.referee)
        self._phases: dict[Moment, Fought] = {}
        self._joined = None if self.referee.known else self.referee.moment
        self.loose_roll: tuple[ev.Rolled, When] | None = None
        """A roll that waits for its attack to be declared."""
        self.unread = False
        """Whether the last attack's result is left to the players, as its odds cannot be known."""

    @property
    def fought(self) -> Fought:
        return self._phases.setdefault(self.referee.moment, Fought())

    # Rulesets change these.

    def objections(
        self, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place
    ) -> Iterator[Finding]:
        side, where, rules = (
            self.position.side(attackers[0]),
            self.world.title(target),
            combat_rules(self.game),
        )

        fault = partial(blame, target)
        if not self.referee.is_for("combat", side):
            yield from fault(
                "combat.wrong-phase", attackers, f"attacked {where} in {self.referee.phase.name}"
            )
        if not defenders:
            yield from fault("combat.no-enemy", attackers, f"attacked {where}, where no enemy unit stands")
        far = [unit for unit in attackers if not self.reaches(unit, target)]
        yield from fault("combat.not-adjacent", far, f"cannot attack {where}: only adjacent units can")
        unable = [
            u
            for u in attackers
            if not u.number(rules.attack) or self.position.side(u) != side or self.is_barred(u, target)
        ]
        yield from fault("combat.cannot-attack", unable, f"cannot take part in an attack on {where}")
        again = [unit for unit in attackers if unit.id in self.fought.attackers]
        yield from fault("combat.attacked-twice", again, "had already attacked in this phase")
        if all(unit.id in self.fought.defenders for unit in defenders):
            yield from fault("combat.defended-twice", defenders, "had already been attacked in this phase")

    def reaches(self, unit: Piece, target: Place) -> bool:
        return unit.place in self.world.neighbours(target)

    def result(self, code: str, reckoning: Reckoning, target: Place) -> Result:
        return combat_rules(self.game).results.get(code) or Result(name="no effect")

    def is_barred(self, unit: Piece, target: Place) -> bool:
        """Whether a hexside that it cannot cross lies between."""
        if unit.place is None or self.world.routes_between(unit.place, target):
            return False
        hexsides = self.world.terrain_between(unit.place, target)
        return any(hexside.cost(unit.counter.movement_class) == PROHIBITED for hexside in hexsides)

    # Matching rolls with attacks.

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        target = self.plans.target_of(event, position) if isinstance(event, ev.Rolled) else None
        attackers = attackers_of(target, position) if target else []
        return Need("combat", position.side(attackers[0]), plain=True) if attackers else None

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Rolled) or "combat" not in self.referee.phase.does:
            return False
        if need := self.needs(event, self.position):
            return self.referee.is_for("combat", need.side) and self.out_of_phase(event)
        if self.plans.is_combat_roll(event):
            self._drop_loose_roll()
            self.loose_roll = event, self.referee.now
        return self.plans.is_combat_roll(event)

    def out_of_phase(self, event: ev.Event) -> bool:
        if not (isinstance(event, ev.Rolled) and self.needs(event, self.position)):
            return False
        if not event.purpose and "combat" not in self.referee.phase.does:
            return False
        if target := self.plans.target_of(event, self.position):
            self.resolve(target, event)
        return True

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Attacked) and self.loose_roll and not self.plans.waits_for_roll(event.target):
            (roll, _), self.loose_roll = self.loose_roll, None
            if attackers_of(event.target, self.position):
                message = f"The {roll.total} was rolled before this attack was declared. I take it to be this attack's."
                self.referee.rule(note("combat.rolled-first", message, places=(event.target,)))
                self.resolve(event.target, roll)

    def _drop_loose_roll(self) -> None:
        if self.loose_roll:
            (roll, when), self.loose_roll = self.loose_roll, None
            self.referee.rule(
                unchecked("combat.undeclared", f"A {roll.total} was rolled with no attack declared."), when
            )

    def end_phase(self) -> None:
        self._drop_loose_roll()

    def settle(self) -> None:
        self._drop_loose_roll()

    def corrected(self, piece: Piece) -> None:
        for fought in self._phases.values():
            fought.corrected.add(piece.id)

    # Resolving.

    def resolve(self, target: Place, roll: ev.Rolled) -> None:
        attackers = attackers_of(target, self.position)
        side = self.attacking_side(attackers)
        attackers.sort(key=lambda unit: self.position.side(unit) != side)
        defenders = self.defenders(target, side)
        del self.position.attacks[target]
        if self.fought.take_back(defenders):
            self.referee.chapter(Results).call_off(target)
            message = f"The attack on {self.world.title(target)} is fought again after a correction."
            self.referee.rule(
                note("combat.fought-again", f"{message} Both players must agree to that.", places=(target,))
            )
        objection = next(self.objections(attackers, defenders, target), None)
        if not defenders:
            if objection:
                self.referee.rule(objection)
            return
        fresh = self.fought.fresh(defenders)
        doubt = self.referee.chapter(Odds).doubt([*attackers, *fresh], target) or self._doubt(
            fresh, attackers
        )
        reckoning = self.referee.chapter(Odds).reckon(attackers, fresh, target)
        code = reckoning.result(roll.total)
        result = self.result(code, reckoning, target)
        units, rules = (*attackers, *defenders), combat_rules(self.game)
        stand_in = reckoning.chart.reconstructed or any(unit.counter.reconstructed for unit in units)
        message = f"{names(attackers)} against {names(defenders)} in {self.world.title(target)}: {reckoning.words()}."
        if not (objection or doubt) and reckoning.too_weak and rules.below_table == "forbidden":
            objection = illegal(
                "combat.odds-too-low",
                f"{message} That is below the table.",
                pieces=units,
                places=(target,),
                reconstructed=stand_in,
            )
        table = f" on the {reckoning.chart.name}" if rules.other_tables else ""
        message += f" A roll of {roll.total}{table} gives {code}: {result.name.lower()}."
        if objection:
            self.referee.rule(objection)
        else:
            for chapter in self.referee.chapters:
                chapter.attacked(attackers, defenders, target)
        self.fought.add(attackers, defenders)
        self.unread = bool(doubt)
        if doubt:
            message += f" I cannot be sure of that: {doubt}."
            self.referee.rule(unchecked("combat.unknown", message, pieces=units, places=(target,)))
            return
        ruling = note if objection else legal
        self.referee.rule(
            ruling("combat.resolved", message, pieces=units, places=(target,), reconstructed=stand_in)
        )
        parties = self.party(attackers, result.attacker), self.party(defenders, result.defender)
        battle = Battle(
            target, code, result, *parties, self.referee.now, stand_in, faulted=objection is not None
        )
        self.referee.chapter(Results).open(battle)

    def _doubt(self, defenders: Sequence[Piece], attackers: Sequence[Piece] = ()) -> str:
        """Where a retreat may end next to the enemy, a unit in this stack may have come from an earlier attack."""
        zoc, zones = self.game.rules.zoc, self.referee.chapter(Zones)
        held = {place for u in zones.exerting(list(attackers)) if u.place for place in zones.around(u.place)}
        may = (
            combat_rules(self.game).retreat_into_zoc == "allowed"
            or not zoc
            or "retreat" in zoc.friends_negate
            or (bool(attackers) and defenders[0].place not in held)
        )
        unseen = may and len(defenders) > 1 and self.referee.moment == self._joined
        return "only earlier logs would show whether a defender has retreated there" * unseen

    def attacking_side(self, named: Sequence[Piece]) -> str:
        sides = [self.position.side(unit) for unit in named]
        return self.referee.side if self.referee.side in sides else sides[0]

    def defenders(self, target: Place, attacking_side: str) -> list[Piece]:
        return [unit for unit in self.position.units_at(target) if self.position.side(unit) != attacking_side]

    def party(self, units: Sequence[Piece], effects: str) -> Party:
        side = self.position.side(units[0])
        return Party(
            side, effects, {unit.id: unit for unit in units}, self.referee.chapter(Zones).front(side)
        )

    def awaited(self) -> Iterator[Awaited]:
        for target in self.position.attacks:
            if attackers := attackers_of(target, self.position):
                what = f"roll for the attack on {self.world.title(target)}"
                yield Awaited(self.position.side(attackers[0]), what, (target.id,))
