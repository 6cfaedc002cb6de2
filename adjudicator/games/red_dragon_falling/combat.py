"""10.0 Attacking a hex."""

from adjudicator.games.red_dragon_falling import air, chores, dam, odds, results, taiwan, turns
from adjudicator.games.red_dragon_falling.state import SIDES, Roll, Stamp, enemy
from adjudicator.games.red_dragon_falling.war import ACTIONS, War
from adjudicator.referee.findings import names
from adjudicator.rules.odds import Effect, Reckoning
from adjudicator.rulings import Verdict
from adjudicator.table.position import Piece
from wargame.places import Place

DIE = range(1, 7)


class Attack:
    """A declaration is only a plan. The action begins with its first die, or when its result is carried out."""

    def __init__(self, war: War, target: Place, attackers: tuple[str, ...], *, resumed: bool = False) -> None:
        self.war, self.target, self.attackers, self.resumed = war, target, attackers, resumed
        self.at = war.now
        self.side = ""
        """Empty until the action has begun."""
        self.garrison_die = self.die = 0
        self.sorties: air.Sorties | None = None
        self.over = False
        self.doubt = ""
        self.dam_roll: Roll | None = None
        """Made before the combat roll."""
        self.in_turn = False
        self._left: tuple[int, list[Piece]] | None = None
        """If play went on before its roll: how many actions had begun, and its units as they then stood."""

    @property
    def units(self) -> list[Piece]:
        pieces = (self.war.truth.pieces.get(piece) for piece in self.attackers)
        units = [piece for piece in pieces if piece and piece.is_unit]
        # Selecting a city's stack takes its garrison along, which adds nothing.
        return [unit for unit in units if self.war.is_a("mobile", unit)] or units

    @property
    def wants_garrison_die(self) -> bool:
        return not self.garrison_die and odds.rolls_for_defense(self.war, self.target)

    def _attacker(self) -> str:
        if holder := self.war.holder(self.target):
            hostile = not self.units or any(self.war.side(unit) != holder for unit in self.units)
            return enemy(holder) if hostile else holder
        return self.war.side(self.units[0]) if self.units else turns.to_act(self.war) or SIDES[0]

    def begin(self, at: Stamp) -> None:
        war = self.war
        if self.side:
            return
        what, cost = f"an attack on {self.target.id}", int(not self.resumed)
        if (self._left and self.in_turn) or (self.resumed and war.phase == ACTIONS):
            self.side, self.doubt = self._attacker(), war.monsoon_doubt()
            turns.count_action(war, self.side, what, cost, at)
            if self.resumed:
                war.order.next = ""  # It began in a log that was not given, who knows when.
            elif self._left and war.actions == self._left[0] + 1:
                turns.hand_over(war, self.side)
            return
        turns.catch_up(war, at)
        chores.used(war, [unit for unit in self.units if not unit.on_map], at)
        if not war.holder(self.target) or self._attacker() == war.holder(self.target):
            chores.used(war, [*war.table.units_at(self.target), *self.units], at)
        self.side = self._attacker()
        turns.begin_action(war, self.side, what, cost, at)
        self.doubt = war.monsoon_doubt()

    def declare(self, attackers: tuple[str, ...]) -> None:
        if self.attackers and self.garrison_die and set(attackers) != set(self.attackers):
            message = f"the attackers of {self.target.id} are changed after the garrison's roll."
            self.war.say(Verdict.NOTE, "combat.attackers-changed", "10.5", message, places=[self.target])
        self.attackers = attackers
        if self.die:
            self._advance()

    def muster(self) -> None:
        """Note the air corps now, in case they are taken away again with no roll to mark the moment."""
        if not self.die:
            self.sorties = air.Sorties(self.war, self.target)

    def roll_garrison(self, die: int) -> None:
        if self.wants_garrison_die:
            self.garrison_die = die
        else:
            message = (
                f"no roll is due for the garrison of {self.war.land.name(self.target)}, so it does not count."
            )
            self.war.say(Verdict.NOTE, "combat.needless-roll", "10.6", message)
        self._advance()

    def roll(self, die: int) -> None:
        self.die, self.sorties = die, air.Sorties(self.war, self.target)
        self._advance()

    def take_die(self, die: int) -> bool:
        if self.over or not self.attackers:
            return False
        (self.roll_garrison if self.wants_garrison_die else self.roll)(die)
        return True

    def _advance(self) -> None:
        self.at = self.war.now
        self.begin(self.at)
        if self.die and self.attackers and (self.resumed or not self.wants_garrison_die):
            self._resolve()

    def awaits(self) -> tuple[str, str] | None:
        war, side, where = self.war, self.side or self._attacker(), self.war.land.name(self.target)
        if self.over:
            return None
        mine, theirs = war.dials[side], war.dials[enemy(side)]
        chose = theirs.sealed or theirs.open or air.Sorties(war, self.target).number[enemy(side)]
        if war.air(enemy(side)) and not chose and not self.die:
            return enemy(side), f"say how many air corps defend {where}"
        for owner, dial in ((side, mine), (enemy(side), theirs)):
            if dial.sealed and not dial.open:
                return owner, f"reveal their choice of air corps for {where}"
        return side, f"roll for the {'garrison of' if self.wants_garrison_die else 'attack on'} {where}"

    def carried_out(self) -> bool:
        """Whether the table shows losses from it."""
        war = self.war
        pieces = (*self.units, *war.units_at(self.target))
        changed = (piece for piece in pieces if piece.id in war.touched and piece.id not in war.chores)
        return any(not (now := war.shown(p.id)).on_map or now.back != p.back for p in changed)

    def close(self) -> None:
        """Play goes on. An attack that still lacks its roll is kept: the players may be saving an email."""
        war = self.war
        if self.over:
            return
        if self.die or not self.attackers or self.carried_out() or (self.side and self._needs_no_roll()):
            self._finish()
            return
        side = self.side or self._attacker()
        if earlier := war.postponed.pop(side, None):
            earlier.give_up()
        self.in_turn = self.in_turn or (not self.side and turns.may_act(war, side))
        self._left, war.postponed[side] = self._left or (war.actions, self._parties()), self

    def _parties(self) -> list[Piece]:
        return sorted([*self.units, *self.war.units_at(self.target)], key=lambda piece: piece.id)

    def _is_overtaken(self) -> bool:
        return self._left is not None and self._left[1] != self._parties()

    def _needs_no_roll(self) -> bool:
        if any(dial.sealed and not dial.open for dial in self.war.dials.values()):
            return False
        sent = (self.sorties or air.Sorties(self.war, self.target)).number
        outcomes = self._reckon(sent[self.side] - sent[enemy(self.side)])[1]
        return len(outcomes) == 1 or bool(self._early_dice())

    def _early_dice(self) -> list[Roll]:
        return [roll for roll in self.war.loose if len(roll.dice) == 1 and roll.at < self.at]

    def in_earnest(self) -> bool:
        chosen = any(dial.set for dial in self.war.dials.values()) or air.arrivals(self.war, self.target)
        return bool(self.side or (self.in_turn and chosen))

    def is_carried_out(self) -> bool:
        return not self._is_overtaken() and self.carried_out()

    def give_up(self) -> None:
        if self.side or self.is_carried_out():
            self._finish()

    def _finish(self) -> None:
        """A die is missing: it may have been rolled early, or could not have mattered."""
        war = self.war
        if not (self.side or self.carried_out()):
            return
        early = self._early_dice()
        wanted = self.wants_garrison_die + (not self.die)
        for roll in early[-wanted:] if len(early) >= wanted else ():
            war.loose.remove(roll)
            if self.wants_garrison_die:
                self.garrison_die = roll.dice[0]
            else:
                self.die = roll.dice[0]
        self.begin(self.at)
        self._resolve()

    def _resolve(self) -> None:
        war = self.war
        self.over, war.latest = True, self.at
        self._judge()
        if self.dam_roll:
            dam.rolled(war, self.dam_roll)

    def _judge(self) -> None:
        war, target = self.war, self.target
        sorties = self.sorties or air.Sorties(war, target)
        if self._is_overtaken():
            message = f"the attack on {target.id} was left unrolled while its units changed."
            message += " The result is taken from the table."
            war.say(Verdict.UNCHECKED, "combat.unknown", "10.5", message, at=self.at, places=[target])
        fine = not self._is_overtaken() and sorties.judge() and self._is_allowed(sorties)
        war.unproven.difference_update(unit.id for unit in self._parties())
        air.clear_dials(war)
        taiwan.provoke(war, self.side, target, "10.14", self.at)
        won = self._outcome(sorties.number[self.side] - sorties.number[enemy(self.side)]) if fine else None
        if won is None:
            war.dam_allowed = war.actions if dam.is_at_risk(war, target) else -1
            war.excuse([*self.units, *war.units_at(target), *war.truth.select("air")])
            return
        if won:
            sorties.note_unasked(enemy(self.side), self.at)
        results.expend(war, target, self.units)
        sorties.expend()
        if won:
            results.defeat(war, target, self.side, self.units)
        dam.endanger(war, target, self.side)

    def _is_allowed(self, sorties: air.Sorties) -> bool:
        war, target, units = self.war, self.target, self.units
        found = [objection for unit in units if (objection := odds.objection(war, unit, target))]
        if not self.attackers:
            message = f"the attack on {target.id} was never declared, so its attackers are not known."
            war.say(Verdict.UNCHECKED, "combat.undeclared", "10.5", message, at=self.at, places=[target])
            return False
        if self.resumed and any(unit.place is None for unit in units):
            message = f"these logs do not show where the attackers of {target.id} came from."
            war.say(Verdict.UNCHECKED, "combat.unknown", "10.5", message, at=self.at, places=[target])
            return False
        if war.holder(target) != enemy(self.side):
            found.insert(0, ("combat.no-enemy", "10.1", "the hex holds no enemy unit"))
        elif not units:
            found.append(("combat.cannot-attack", "10.5", "air corps cannot attack alone"))
        elif turncoats := [unit for unit in units if war.side(unit) != self.side]:
            found.append(("combat.cannot-attack", "10.5", f"{names(turncoats)} is on the defender's side"))
        elif sorties.number[self.side] and odds.has_air_defense(war, target):
            found.append(
                ("combat.air-defense", "10.11", "air corps may not attack the Air Defense Division's hex")
            )
        taiwan.judge_use(war, units, self.at)
        for code, rule, why in found[:1]:
            war.say(
                Verdict.ILLEGAL,
                code,
                rule,
                f"{war.who(self.side)} attack {war.land.name(target)}, but {why}.",
                at=self.at,
                pieces=units,
                places=[target],
                reconstructed=code == "combat.sea" and war.stand_in([target]),
            )
        return not found

    def _reckon(self, air_shift: int) -> tuple[list[Reckoning], set[str]]:
        """The odds and the results, over every value of the dice that have not been rolled."""
        garrisons = DIE if self.wants_garrison_die else [self.garrison_die]
        shifts = [Effect(air_shift, "air corps")]
        cases = [odds.reckon(self.war, self.units, self.target, garrison, shifts) for garrison in garrisons]
        return cases, {case.result(die) for case in cases for die in ([self.die] if self.die else DIE)}

    def _outcome(self, air_shift: int) -> bool | None:
        """Whether the defenders are eliminated; None if that turns on a die that the logs do not show."""
        war, target = self.war, self.target
        cases, outcomes = self._reckon(air_shift)
        what = f"{names(self.units)} against {war.land.name(target)}"
        if self.doubt:
            with war.land.other_weather() as weather:
                others, other_results = self._reckon(air_shift)
            if other_results != outcomes:
                message = f"{what}: {cases[0].words()}; {weather}, {others[0].words()}."
                message += f" {self.doubt} The result is taken from the table."
                war.say(Verdict.UNCHECKED, "combat.unknown", "10.13", message, at=self.at, places=[target])
                dam.endanger(war, target, self.side)
                return None
        if len(outcomes) > 1:
            lacking = "the garrison's defense" if self.wants_garrison_die else "the result"
            excusable = self.resumed or self.die or self._left or not self.carried_out()
            verdict = Verdict.UNCHECKED if excusable else Verdict.ILLEGAL
            message = f"{what}: these logs show no die for {lacking}."
            war.say(
                verdict, "combat.no-roll", "10.9", message, at=self.at, pieces=self.units, places=[target]
            )
            return None
        result = outcomes.pop()
        case = cases[-1 if result == "DE" else 0].words()
        garrison = ", and no other garrison roll would change the result" * (len(cases) > 1)
        rolled = f"A roll of {self.die}" if self.die else "Any roll"
        name = war.game.rules.combat.results[result].name.lower() if war.game.rules.combat else result
        message = f"{what}: {case}{garrison}. {rolled} is {result}, {name}."
        war.say(
            Verdict.LEGAL, "combat.resolved", "10.9", message, at=self.at, pieces=self.units, places=[target]
        )
        if result != "DE":
            war.last_target = (target, "result.wrong", f"the attack had no effect ({case}, {rolled.lower()})")
        return result == "DE"
