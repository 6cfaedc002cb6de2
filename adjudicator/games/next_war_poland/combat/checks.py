"""Efficiency checks, to stay in a hex or to cross an enemy zone [S9.8]."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, legal, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.combat.battles import CHECK, Aftermath
from adjudicator.games.next_war_poland.combat.cells import CROSS, SHAKEN, STAY, Check, cell_of
from adjudicator.games.next_war_poland.combat.efficiency import Efficiency, Rating
from adjudicator.games.next_war_poland.combat.results import first_owing
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.rules.battle import Battle
from adjudicator.rules.battles import BATTLES
from adjudicator.rules.combat_roll import CombatRoll
from adjudicator.rules.fights import PLANS
from adjudicator.rules.losses import Standing
from adjudicator.rules.travel import JOURNEYS

OTHER_WAY = 3
"""Added to a check's purpose in its `amount`, when a step loss is taken to come on the other side of the roll."""


class EfficiencyCheck(WarVerb):
    id = CHECK
    forms = (Form.ROLL,)
    buttons = ("efficiency",)
    cues: ClassVar[Mapping[str, str]] = {
        "attack": CombatRoll.heralds,
        "check": r"check\w*|effic\w*|er|stands?|stay\w*|h[ao]ng\w* on|holds?",
    }

    def prepare(self) -> None:
        self.battles, self.efficiency = self.book[Aftermath], self.book[Efficiency]

    def _battle(self, state: State, unit: str) -> Battle | None:
        """The latest in which it defended, and may have had to retreat."""
        for battle in state[BATTLES][::-1]:
            cell, is_open = cell_of(battle), unit in battle.defenders.units and not battle.is_closed
            if is_open and (
                cell.retreats or unit in cell.bystanders or any(other.retreats for other in cell.others())
            ):
                return battle
        return None

    def _due(self, state: State, battle: Battle) -> Iterator[Action]:
        defense = self.battles.defense(state, battle)
        yield from (
            self.action(unit, place=battle.target)._replace(amount=SHAKEN) for unit in defense.untested
        )
        alive = [fate.unit for fate in defense.fates if fate.unit in defense.unchecked and not fate.dead]
        yield from (self.action(unit, place=battle.target)._replace(amount=CROSS) for unit in alive)
        if not defense.to_stay and (defense.is_trapped or (defense.stands and defense.must_retreat)):
            yield self.action(defense.staying[0].unit, place=battle.target)._replace(amount=STAY)

    def offers(self, state: State) -> Iterator[Action]:
        for battle, party in first_owing(state):
            if (
                party.side == battle.defenders.side
                and self.battles.defense(state, battle).paid().standing is Standing.DONE
            ):
                yield from self._due(state, battle)

    def meanings(self, state: State, seen: Action) -> Iterator[Action]:
        checks: list[Action] = []
        if seen.option and (battle := self._battle(state, seen.piece)):
            defense = self.battles.defense(state, battle)
            stays = (defense.stands or defense.is_trapped) and state[seen.piece].place == battle.target
            shaken = (SHAKEN,) if any(unit.id == seen.piece for unit in defense.untested) else ()
            purposes = shaken or ((STAY, CROSS) if stays else (CROSS,))
            checks = [seen._replace(place=battle.target, amount=each) for each in purposes]
        elif not seen.option and len(seen.dice) == 1:
            for battle in state[BATTLES][::-1]:
                if (battle.defenders.retreat or cell_of(battle).bystanders) and self.battles.owes(
                    state, battle, battle.defenders
                ):
                    # A unit may check for a zone before it is dragged across.
                    early = self.battles.defense(state, battle).must_retreat
                    due = [
                        *self._due(state, battle),
                        *(self.action(u, place=battle.target)._replace(amount=CROSS) for u in early),
                    ]
                    checks += [check._replace(dice=seen.dice, option="", cues=seen.cues) for check in due]
                elif "check" in seen.cues and "attack" not in seen.cues and not checks:
                    checks += self._by_another_cell(state, battle, seen)
        for check in checks:
            yield check
            other = check._replace(amount=(check.amount or 0) + OTHER_WAY)
            if seen.dice and (check.total <= self._rating(state, check)[1].value) != (
                check.total <= self._rating(state, other)[1].value
            ):
                yield other

    def _by_another_cell(self, state: State, battle: Battle, seen: Action) -> list[Action]:
        """A check that is called out shows that the players have read a retreat, where I have read none."""
        staying = [unit for unit in battle.defenders.now.values() if unit.place == battle.target]
        is_fresh = battle is state[BATTLES][-1] and not (cell_of(battle).checks or battle.defenders.retreat)
        if not (
            is_fresh
            and cell_of(battle).may_stand
            and staying
            and self._battle(state, staying[0].id) is battle
        ):
            return []
        check = self.action(staying[0], place=battle.target)
        return [check._replace(amount=STAY, dice=seen.dice, option="", cues=seen.cues)]

    def _rating(self, state: State, action: Action) -> tuple[Piece, Rating]:
        """A stack that stays checks on its lowest rating; a unit that runs, on its own."""
        battle, amount = self._battle(state, action.piece), action.amount or 0
        assert battle
        party = battle.defenders
        staying = [unit for unit in party.now.values() if unit.place == battle.target]
        units = (staying if amount % OTHER_WAY == STAY else []) or [party.now[action.piece]]
        if amount >= OTHER_WAY:
            is_paid = any(
                party.now[id_].steps < u.steps or not party.now[id_].on_map for id_, u in party.units.items()
            )
            units = [party.units[u.id] if is_paid else u.flipped() if u.steps > 1 else u for u in units]
        return min(
            ((unit, self.efficiency.of(state, unit)) for unit in units), key=lambda pair: pair[1].value
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if not action.option and (state[PLANS] or ("attack" in action.cues and "check" not in action.cues)):
            # A plain die is likelier to be for the attack in hand, though that leaves both sides more to do.
            yield silent(unlikely=slips.RARE)
        battle, is_crossing = self._battle(state, action.piece), (action.amount or 0) % OTHER_WAY == CROSS
        if not action.option and is_crossing and battle and action.piece not in cell_of(battle).gauntlet:
            yield silent("It has crossed no zone yet, so the die is not awaited.", unlikely=slips.COMMON)
        if not action.option and state[JOURNEYS]:
            # Once units are moving, it is likelier to be for a bridge, or for nothing.
            yield silent(unlikely=slips.SELDOM)
        if (action.amount or 0) >= OTHER_WAY:
            yield silent(unlikely=slips.UNUSUAL)

    def perform(self, state: State, action: Action) -> None:
        battle, (unit, rating) = self._battle(state, action.piece), self._rating(state, action)
        assert battle
        passed, cell = action.total <= rating.value, cell_of(battle)
        fate = "passes" if passed else "fails"
        message = f"{unit.name} rolls {action.total} against efficiency {rating.words}, and {fate}."
        state.say(legal("efficiency.rolled", message, rule="S9.8", pieces=(unit,), places=(battle.target,)))
        check = Check(action.piece, (action.amount or 0) % OTHER_WAY, passed)
        battle = self.battles.amend(state, battle, replace(cell, checks=(*cell.checks, check)))
        self.battles.report(state, battle, unit)

    def words(self, state: State, action: Action) -> str:
        if action.amount == STAY:
            return f"check efficiency, to stay in {self.at(action.place)}"
        why = "left alone in the hex" if action.amount == SHAKEN else "for crossing an enemy zone"
        return f"check the efficiency of {state[action.piece].name}, {why}"
