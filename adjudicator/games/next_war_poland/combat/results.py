"""Taking a result's losses and making its retreats, in a Holding Box as well as on the map [S9.7, S9.8, 5.5]."""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, silent
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.combat.attrition import step_loss, steps_lost
from adjudicator.games.next_war_poland.combat.battles import Aftermath, price_of
from adjudicator.games.next_war_poland.combat.cells import cell_of, next_to_lose
from adjudicator.games.next_war_poland.combat.retreats import Withdrawals
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.theatre import is_within
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.battles import BATTLES
from adjudicator.rules.losses import Standing
from adjudicator.rules.results import Loss, ResultVerb, Retreat

ADVANCE_FOLLOWS = 6
"""A retreat, within so many signs."""


class WarResult(ResultVerb, WarRule):
    """Sees a unit in a Holding Box as if it stood in that Land Area.

    An action with an `amount` is legal only by that other cell of its battle, which it then shows to be the true one.
    """

    def meanings(self, state: State, seen: Action) -> Iterator[Action]:
        pairs, battles = self.battles.concerning(state, seen.piece), self.book[Aftermath]
        if self.fits(state, seen):
            yield seen
            if self._is_legal(state, seen):
                return
        if not (pairs and self.could_answer(state, seen, *pairs[0])):
            return
        unit, fitting = state[seen.piece], []
        unit = self.theatre.grounded(unit.flipped() if seen.form is Form.FLIP else unit.moved(seen.place))
        for index, other in battles.reworkings(state, pairs[0][0], unit):
            fitting.append((cell_of(other).doubts, len(battles.owing_sides(state, other)), index))
        if fitting:
            action = seen._replace(amount=min(fitting)[-1])
            reworked = self._reworked(state.draft(), action)
            if self.fits(reworked, seen) and self._is_legal(reworked, seen):
                yield action

    def could_answer(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        """Whether any result could call for this."""
        raise NotImplementedError

    def _is_legal(self, state: State, action: Action) -> bool:
        return not any(finding.is_fault for finding in self.objections(state, action))

    def _reworked(self, state: State, action: Action) -> State:
        if action.amount is not None:
            self.book[Aftermath].rework(
                state, self.battles.concerning(state, action.piece)[0][0], action.amount
            )
        return state

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if action.amount is not None:
            state = self._reworked(state.draft(), action)
            yield silent(unlikely=price_of(self.battles.concerning(state, action.piece)[0][0]))
        found = [*super().objections(state, action)]
        yield from found
        if any(each.is_fault for each in found) and (pair := self.battle_for(state, action)):
            untouched = all(party.now == party.units for party in pair[0].parties)
            if untouched and cell_of(pair[0]).is_guess:
                yield silent("Only a plain die shows that the attack was made.", unlikely=slips.RARE)

    def perform(self, state: State, action: Action) -> None:
        self.carry_out(self._reworked(state, action), action)

    def battle_for(self, state: State, action: Action) -> tuple[Battle, Party] | None:
        unit = self.theatre.grounded(state[action.piece])
        seen = action._replace(place=action.place and self.theatre.ground_of(action.place))
        pairs = self.battles.concerning(state, unit.id) if unit.on_map and seen.place != unit.place else ()
        return next((pair for pair in pairs if self.answers(state, seen, *pair)), None)

    def changed(self, state: State, action: Action) -> tuple[Battle, Party, Piece]:
        battle, party, unit = super().changed(state, action)
        return battle, party, self.theatre.grounded(unit)

    def carry_out(self, state: State, action: Action) -> None:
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
    def could_answer(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        return steps_lost(state, seen) > 0

    def offers(self, state: State) -> Iterator[Action]:
        for battle, party in first_owing(state):
            yield from (step_loss(state, self, state[unit.id]) for unit in self._losers(state, battle, party))

    def carry_out(self, state: State, action: Action) -> None:
        battle, _, unit = self.changed(state, action)
        cell = cell_of(battle)
        self.book[Aftermath].amend(state, battle, replace(cell, hurt=(*cell.hurt, unit.id)))
        super().carry_out(state, action)

    def _losers(self, state: State, battle: Battle, party: Party) -> list[Piece]:
        cell = cell_of(battle)
        if party.side == battle.attackers.side:
            return next_to_lose(self.battles.fates(state, battle, party), cell.leads[0])
        defense = self.book[Aftermath].defense(state, battle)
        if sum(fate.lost for fate in defense.fates) < defense.due:
            return next_to_lose(defense.paying, cell.leads[1])
        if broken := [fate.unit for fate in defense.broken if not fate.lost]:
            return broken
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
        return defense.to_abandon


class Withdrawal(WarResult, Retreat):
    def offers(self, state: State) -> Iterator[Action]:
        for battle, party in first_owing(state):
            defense = self.book[Aftermath].defense(state, battle)
            if (
                party.side == battle.defenders.side
                and defense.paid().standing is Standing.DONE
                and not (defense.unchecked or defense.untested)
            ):
                for unit in defense.must_retreat:
                    yield from self._ways(state, battle, party, state[unit.id])

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        """Nobody moves on from a retreat just before the attacker's advance is made at the same table.

        Nor does he turn back into its path, as his one move before the game goes to the attacker for that advance.
        """
        signs = [sign for sign in hints.next_signs[:ADVANCE_FOLLOWS] if sign.form is Form.DRAG]
        dragged = {(sign.piece, sign.place) for sign in signs if sign.by == hints.sign.by}
        if self.stops_short(state, hints.sign):
            dragged |= {(sign.piece, sign.place) for sign in signs[1:2]}
        advances = ((id_, each.target) for each in state[BATTLES] for id_ in each.attackers.units)
        return super().guesses_from(state, hints) if dragged.isdisjoint(advances) else iter(())

    def objection(self, state: State, battle: Battle, party: Party, unit: Piece) -> Finding | None:
        defense = self.book[Aftermath].defense(state, battle)
        has_held = defense.stands and any(defense.to_stay)
        return super().objection(state, battle, party, unit) or (
            silent(unlikely=slips.SELDOM) if has_held else None
        )

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        for finding in super().forbids(state, action):
            battle, _ = self.battles.concerning(state, action.piece)[0]
            if finding.code == "retreat.wrong-way" or self.book[Aftermath].as_played(state, battle) is None:
                # Where it may be the first hex of a retreat, some later fault is the likelier one.
                is_near = finding.is_fault and is_within(battle.target, action.place, 1)
                yield replace(finding, unlikely=slips.RARE) if is_near else finding

    def could_answer(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        stayed = party.side == battle.defenders.side and not party.has_moved(seen.piece)
        is_near = is_within(battle.target, seen.place, cell_of(battle).hexes)
        return stayed and self.theatre.is_in_play(seen.place) and (is_near or battle.moment == state.moment)

    def carry_out(self, state: State, action: Action) -> None:
        battle, party, unit = self.changed(state, action)
        to, cell = unit.place if party.retreat and not state.at_fault else None, cell_of(battle)
        if to and self.book[Withdrawals].runs_gauntlet(state, party.units[unit.id], to, battle, party):
            self.book[Aftermath].amend(state, battle, replace(cell, gauntlet=cell.gauntlet | {unit.id}))
        super().carry_out(state, action)
