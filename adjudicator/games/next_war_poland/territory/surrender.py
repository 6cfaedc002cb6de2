"""Rolls for automatic victory [S12.2, 17.3.1]."""

from collections.abc import Iterator, Mapping

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, Owed, unchecked
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.facts import count_up
from adjudicator.games.next_war_poland.setting.steps import WarRoll
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.strikes.eligibility import RELEASED
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.games.next_war_poland.territory.points import Count
from adjudicator.games.next_war_poland.territory.victory import Scoring
from adjudicator.rules.chart_rolls import ChartRoll, Effect

ROLLS = Fact[Mapping[str, int]]({})
THIS_TURN = Fact[Mapping[str, int]]({}, "turn")


class AutomaticVictory(WarRoll):
    id = "roll-for-victory"
    buttons = ("non-allied-victory", "allied-victory")
    codes = ("victory.rolled", "victory.unknown")
    faults = ("victory.roll-not-earned",)

    def side_of(self, state: State, action: Action) -> str:
        return action.option.removesuffix("-victory")

    def _left(self, state: State, side: str) -> int:
        count, control = self.book[Count], self.book[Control]
        lead = count.total(state, side) - count.total(state, enemy_of(side)) >= self.terms.automatic_victory
        capital = side == NON_ALLIED and all(
            control.holder(state, p) == side for p in self.theatre.where("capital hex")
        )
        terms = self.uses("automatic-victory-roll") and self.book[Scoring].has_overrun(state, side)
        return lead + capital + terms - state[THIS_TURN].get(side, 0)

    def fits(self, state: State, seen: Action) -> bool:
        return self.terms.campaign and "victory" in state.phase.does

    def offers(self, state: State) -> Iterator[Action]:
        rolls = (self.action()._replace(option=button) for button in self.buttons)
        return (
            roll
            for roll in rolls
            if self.fits(state, roll) and self._left(state, self.side_of(state, roll)) > 0
        )

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in self.offers(state):
            yield self.awaits(self.side_of(state, offer), "roll for automatic victory")

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if self._left(state, side := self.side_of(state, action)) <= 0:
            message = (
                f"The {self.named(side)} side rolls for victory. The markers show no lead of "
                f"{self.terms.automatic_victory}, or other ground, that it has not rolled for."
            )
            yield self.breach(state, "victory.roll-not-earned", message, past=True, rule="S12.2")

    def roll(self, state: State, action: Action) -> ChartRoll:
        side = self.side_of(state, action)
        return self.on(
            "automatic-victory", state[ROLLS].get(side, 0) + 1, f"The {self.named(side)} roll for victory"
        )

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        if not state.objections:
            state.finish(f"{state.player(self.side_of(state, action))} wins an automatic victory.", "S12.2")

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        side = self.side_of(state, action)
        for fact in (ROLLS, THIS_TURN):
            count_up(state, fact, side)
        state[RELEASED] |= side == NON_ALLIED
        if not (state.known or state.result):
            message = "Rolls in earlier logs would put that one in a better column."
            state.say(unchecked("victory.unknown", message, rule="S12.2"))

    def play_stops(self, state: State) -> None:
        self.end_phase(state)

    def end_phase(self, state: State) -> None:
        for offer in () if state.result else self.offers(state):
            message = (
                f"The {self.named(self.side_of(state, offer))} side has "
                "earned a roll for automatic victory, and I did not see it."
            )
            state.say(
                unchecked(
                    "victory.roll-earned",
                    message,
                    rule="17.3.1" if self.uses("automatic-victory-roll") else "S12.2",
                )
            )
