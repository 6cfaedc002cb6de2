"""Taking a result's losses and making its retreats, in a Holding Box as well as on the map [S9.7, S9.8, 5.5]."""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.attrition import step_loss
from adjudicator.games.next_war_poland.battles import Aftermath
from adjudicator.games.next_war_poland.campaign import WarRule
from adjudicator.games.next_war_poland.cells import cell_of, next_to_lose
from adjudicator.games.next_war_poland.retreats import Withdrawals
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.battles import BATTLES
from adjudicator.rules.losses import Standing
from adjudicator.rules.results import Loss, ResultVerb, Retreat


class WarResult(ResultVerb, WarRule):
    """Sees a unit in a Holding Box as if it stood in that Land Area."""

    def battle_for(self, state: State, action: Action) -> tuple[Battle, Party] | None:
        unit = self.theatre.grounded(state[action.piece])
        seen = action._replace(place=action.place and self.theatre.ground_of(action.place))
        pairs = self.battles.concerning(state, unit.id) if unit.on_map and seen.place != unit.place else ()
        return next((pair for pair in pairs if self.answers(state, seen, *pair)), None)

    def changed(self, state: State, action: Action) -> tuple[Battle, Party, Piece]:
        battle, party, unit = super().changed(state, action)
        return battle, party, self.theatre.grounded(unit)

    def perform(self, state: State, action: Action) -> None:
        before = state[action.piece]
        super().perform(state, action)
        state.put(before.flipped() if action.form is Form.FLIP else before.moved(action.place))


def first_owing(state: State) -> Iterator[tuple[Battle, Party]]:
    """Strict play takes one side's duties at a time, the defender's first."""
    battles = state.book[Aftermath]
    for battle in state[BATTLES]:
        for party in battle.parties[::-1]:
            if battles.owes(state, battle, party):
                yield battle, party
                return


class StepLoss(WarResult, Loss):
    def offers(self, state: State) -> Iterator[Action]:
        for battle, party in first_owing(state):
            yield from (step_loss(state, self, state[unit.id]) for unit in self._losers(state, battle, party))

    def _losers(self, state: State, battle: Battle, party: Party) -> list[Piece]:
        cell = cell_of(battle)
        if party.side == battle.attackers.side:
            return next_to_lose(self.battles.fates(state, battle, party), cell.leads[0])
        defense = self.book[Aftermath].defense(state, battle)
        if sum(fate.lost for fate in defense.fates) < defense.due:
            return next_to_lose(defense.paying, cell.leads[1])
        is_owed = defense.paid().standing is Standing.OWED
        if (
            is_owed
            and defense.over < 0
            and (caught := [fate.unit for fate in defense.caught if not fate.dead])
        ):
            return caught[-1:]
        if is_owed or (defense.must_retreat and defense.stands and defense.to_stay):
            alive = [fate for fate in defense.paying if not fate.dead]
            return [
                fate.unit
                for fate in [fate for fate in alive if not fate.retreated] or alive or defense.staying
            ]
        return []


class Withdrawal(WarResult, Retreat):
    def offers(self, state: State) -> Iterator[Action]:
        for battle, party in first_owing(state):
            defense = self.book[Aftermath].defense(state, battle)
            if (
                party.side == battle.defenders.side
                and defense.paid().standing is Standing.DONE
                and not defense.unchecked
            ):
                for unit in defense.must_retreat:
                    yield from self._ways(state, battle, party, state[unit.id])

    def objection(self, state: State, battle: Battle, party: Party, unit: Piece) -> Finding | None:
        defense = self.book[Aftermath].defense(state, battle)
        has_held = defense.stands and any(defense.to_stay)
        return super().objection(state, battle, party, unit) or (silent(unlikely=6) if has_held else None)

    def perform(self, state: State, action: Action) -> None:
        battle, party, unit = self.changed(state, action)
        to, cell = unit.place if party.retreat and not state.at_fault else None, cell_of(battle)
        if to and self.book[Withdrawals].runs_gauntlet(state, party.units[unit.id], to, battle, party):
            self.book[Aftermath].amend(state, battle, replace(cell, gauntlet=cell.gauntlet | {unit.id}))
        super().perform(state, action)
