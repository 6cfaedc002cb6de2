"""Electronic and naval detection [S21.3, S17.1.2, 5.6.3, 6.6.2 to 6.6.4, 12.1]."""

from collections.abc import Iterator, Mapping

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.superiority import awacs_lead
from adjudicator.games.next_war_poland.combat.support import FLOWN
from adjudicator.games.next_war_poland.setting.facts import count_up, forget
from adjudicator.games.next_war_poland.setting.steps import STEP, Sequence, Step, WarRoll
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.strikes.targets import DETECTED, SHIPS_SEEN, Targets
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.chart_rolls import ChartRoll, Effect

ATTEMPTS, IN_A_STORM = 6, 4
TRIED = Fact[Mapping[str, int]]({}, "turn")
SOUGHT = Fact[frozenset[str]](frozenset(), "phase")
"""Ships that have been rolled for where they are."""


class Listening(WarRoll):
    id = "detect-unit"
    buttons = ("listen",)
    steps = (Step.ELECTRONIC_DETECTION,)
    codes = ("detection.rolled", "strike.unknown")
    faults = ("detection.not-allowed",)

    def side_of(self, state: State, action: Action) -> str:
        return enemy_of(state.position.side(state[action.piece]))

    def offers(self, state: State) -> Iterator[Action]:
        for unit in state.position.units() if state[STEP] == Step.ELECTRONIC_DETECTION else ():
            hidden = is_a(unit, "hq", "artillery") and not self.book[Targets].is_detected(state, unit)
            if hidden and not self._objection(state, unit):
                yield self.action(unit)

    def fits(self, state: State, seen: Action) -> bool:
        return (
            bool(seen.piece)
            and state[seen.piece].is_unit
            and self.book[Sequence].is_time_for(state, self.steps[0])
        )

    def _objection(self, state: State, unit: Piece) -> str:
        most = IN_A_STORM if self.book[Weather].now(state) == "storm" else ATTEMPTS
        if is_a(unit, "supreme") or self.theatre.is_afloat(unit):
            return "a Supreme HQ, or one aboard ship, cannot be found that way"
        return (
            f"a side has {most} tries"
            if state[TRIED].get(enemy_of(state.position.side(unit)), 0) >= most
            else ""
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        yield from super().objections(state, action)
        if why := self._objection(state, unit := state[action.piece]):
            yield self.breach(
                state,
                "detection.not-allowed",
                f"There is a roll to detect {unit.name}, but {why}.",
                pieces=(unit,),
            )

    def roll(self, state: State, action: Action) -> ChartRoll:
        side, unit = self.side_of(state, action), state[action.piece]
        roll = self.on(
            "electronic-detection", self.named(side), f"Listening for {unit.name}", unit, at=unit.place
        )
        return roll.given({"awacs": awacs_lead(self, state, side) >= 3, "russia": side == NON_ALLIED})

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        state[DETECTED] |= {action.piece}

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        side = self.side_of(state, action)
        count_up(state, TRIED, side)


class Searching(WarRoll):
    """Each ship at sea is rolled for in the Air and Naval Phase, and again when it has moved."""

    id = "detect-ship"
    buttons = ("listen",)
    steps = (Step.NAVAL_DETECTION_AND_MINES,)
    codes = ("detection.rolled", "naval.unknown")

    def side_of(self, state: State, action: Action) -> str:
        return enemy_of(state.position.side(state[action.piece]))

    def offers(self, state: State) -> Iterator[Action]:
        for ship in state.position.select("naval") if state[STEP] == self.steps[0] else ():
            if self.theatre.is_afloat(ship) and ship.id not in state[SOUGHT]:
                yield self.action(ship)

    def fits(self, state: State, seen: Action) -> bool:
        ship = state.position.pieces.get(seen.piece)
        in_time = self.book[Sequence].is_time_for(state, self.steps[0]) or "movement" in state.phase.does
        return bool(
            ship and is_a(ship, "naval") and self.theatre.is_afloat(ship) and self.terms.advanced and in_time
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        yield from super().objections(state, action)
        if (ship := state[action.piece]).id in state[SOUGHT]:
            message = f"There is a second roll to detect {ship.name}, which has not moved."
            yield self.breach(state, "detection.not-allowed", message, rule="S17.1.2", pieces=(ship,))

    def roll(self, state: State, action: Action) -> ChartRoll:
        ship, side, theatre = state[action.piece], self.side_of(state, action), self.theatre
        assert ship.place
        seas, holder = theatre.seas(ship.place), self.book[Control].holder
        islands = [
            i for i in theatre.where("island area") if any(sea in state.world.neighbours(i) for sea in seas)
        ]
        coast = (
            theatre["southern-baltic"] in seas
            and holder(state, theatre["kaliningrad-area"]) == side == NON_ALLIED
        )
        return self.on("naval-detection", "", f"The search for {ship.name}", ship, at=ship.place).given(
            {"islands": sum(holder(state, island) == side for island in islands), "kaliningrad": coast}
        )

    def perform(self, state: State, action: Action) -> None:
        forget(state, SHIPS_SEEN, action.piece)
        state[SOUGHT] |= {action.piece}
        super().perform(state, action)

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        state[SHIPS_SEEN] = {**state[SHIPS_SEEN], action.piece: effect.amount}

    def after(self, state: State, action: Action) -> None:
        if action.form is Form.DRAG and action.piece in state[SOUGHT]:
            state[SOUGHT] -= {action.piece}
        elif action.verb == COMBAT_ROLL and self.terms.advanced:
            # A ship that supports a combat gives itself away.
            ships = [id_ for id_ in state[FLOWN] if is_a(state[id_], "naval")]
            state[SHIPS_SEEN] = {**dict.fromkeys(sorted(ships), 1), **state[SHIPS_SEEN]}
