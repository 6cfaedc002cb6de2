"""Where a battle stands: what each side has done about its result, and what it still owes."""

from collections.abc import Iterator

from adjudicator.referee.chapter import Chapter
from adjudicator.referee.findings import Awaited, Finding, illegal
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.losses import Fate, Outcome, Standing, outcome
from adjudicator.rules.movement import Movement
from adjudicator.rules.odds import combat_rules
from adjudicator.rules.retreats import Retreats
from adjudicator.table.position import Piece


class Outcomes(Chapter):
    """The half of `Results` that rulesets change."""

    def fates(self, battle: Battle, party: Party) -> list[Fate]:
        retreats, factor = self.referee.chapter(Retreats), self._factor(battle, party)
        forward = {unit.id for unit in battle.advanced()} if party is battle.attackers else ()
        return [
            Fate(
                unit,
                lost=unit.steps - now.steps * now.on_map,
                retreated=now.on_map and now.place != unit.place and id_ not in forward,
                trapped=id_ in party.trapped,
                stands=retreats.stands(unit),
                strength=unit.number(factor),
            )
            for id_, unit in party.units.items()
            for now in [party.now[id_]]
        ]

    def outcome(self, battle: Battle, party: Party) -> Outcome:
        if party.excused:
            return Outcome(Standing.DONE)
        other = battle.attackers if party is battle.defenders else battle.defenders
        factor = self._factor(battle, other)
        strength = sum(unit.number(factor) for unit in other.units.values())
        return outcome(party.effects, self.fates(battle, party), strength)

    def _factor(self, battle: Battle, party: Party) -> str:
        rules = combat_rules(self.game)
        return rules.attack if party is battle.attackers else rules.defense

    def may_advance(self, battle: Battle) -> bool:
        """Whether the result, and the defender's choices so far, leave an advance possible."""
        if battle.result.advance == "no":
            return False
        if battle.defenders.excused or self.outcome(battle, battle.defenders).standing is not Standing.DONE:
            return True
        fates = self.fates(battle, battle.defenders)
        if not all(fate.dead or fate.retreated for fate in fates):
            return False
        # A trapped unit that lost more than the other choice would cost it chose to retreat.
        chose_retreat = any(fate.retreated or (fate.trapped and fate.lost > 1) for fate in fates)
        return battle.result.advance != "after-retreat" or chose_retreat

    def advance_objection(self, battle: Battle, unit: Piece) -> Finding | None:
        start, title = battle.attackers.units[unit.id].place, self.world.title
        route = tuple(filter(None, (start, unit.place)))
        moved = f"{unit.name} went from {title(route[0])} to {title(route[-1])} after {self.called(battle)}"
        if unit.place != battle.target:
            code, why = "advance.wrong-hex", "an advance enters the defender's hex and no other"
        elif self.referee.chapter(Movement).is_immobile(unit):
            code, why = "advance.not-allowed", "it cannot move"
        elif battle.result.advance == "no":
            code, why = "advance.not-allowed", "that result allows no advance"
        elif not self.may_advance(battle):
            code, why = "advance.not-allowed", "the defender did not retreat"
        else:
            return None
        stand_in = battle.reconstructed and code == "advance.not-allowed"
        return illegal(
            code,
            f"{moved}, but {why}.",
            pieces=(unit,),
            places=route[-1:],
            route=route,
            reconstructed=stand_in,
        )

    def called(self, battle: Battle) -> str:
        return f"{battle.code} at {self.world.title(battle.target)}"

    def _is_done(self, battle: Battle) -> bool:
        return battle.faulted or all(
            self.outcome(battle, p).standing is not Standing.OWED for p in battle.parties
        )

    def _duties(self, battle: Battle) -> Iterator[Awaited]:
        where = (battle.target.id,)
        for party in battle.parties:
            if (state := self.outcome(battle, party)).standing is Standing.OWED:
                yield Awaited(party.side, state.words, where)
        if battle.result.advance == "must" and self._could_advance(battle):
            yield Awaited(battle.attackers.side, f"advance into {self.world.title(battle.target)}", where)

    def _could_advance(self, battle: Battle) -> bool:
        is_immobile = self.referee.chapter(Movement).is_immobile
        survivors = any(unit.on_map and not is_immobile(unit) for unit in battle.attackers.now.values())
        return survivors and self._is_done(battle) and self.may_advance(battle) and not battle.advanced()
