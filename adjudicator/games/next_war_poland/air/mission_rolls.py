"""What every roll of a mission has in common: whose it is, when it is due, and what may not be skipped [S24]."""

from collections.abc import Iterable, Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.choices import BOTH
from adjudicator.engine.findings import Finding, note, silent
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.cover import AirDefenses
from adjudicator.games.next_war_poland.air.flights import AIR_DEFENSE, DETECT, Flights, is_open
from adjudicator.games.next_war_poland.air.missions import HIT, MISSIONS, SUPPORT, TRANSPORTS, Mission, update
from adjudicator.games.next_war_poland.combat.declarations import TURN_TO_DECLARE
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND
from adjudicator.games.next_war_poland.setting.steps import WarRoll
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.rules.chart_rolls import ChartRoll
from adjudicator.rules.supply import OUT


class MissionRoll(WarRoll):
    """One of a mission's rolls. Its `amount` is the mission's number."""

    rolls: tuple[str, ...] = ()
    faults = ("defense.skipped",)

    def prepare(self) -> None:
        self.flights, self.defenses = self.book[Flights], self.book[AirDefenses]

    def mission(self, state: State, action: Action) -> Mission:
        return state[MISSIONS][action.amount or 0]

    def button(self, mission: Mission) -> str:
        return next(iter(self.buttons))

    def _action(self, mission: Mission, piece: str) -> Action:
        """As it stands in a log, of whichever side."""
        button = self.button(mission)
        return Action(self.id, Form.ROLL, (piece,), amount=mission.number, option=button, by=BOTH)

    def on_its_route(self, action: Action, holds: bool | None) -> bool | None:
        """A log shows no route, which may leave a modifier in doubt. In strict play the flier avoids it."""
        return holds if action.by else bool(holds)

    def is_held_up(self, state: State, mission: Mission) -> bool:
        """In strict play."""
        return False

    def offers(self, state: State) -> Iterator[Action]:
        busy: set[str] = set()
        for mission in state[MISSIONS]:
            for due in self.flights.due(state, mission)[:1]:
                waits = mission.kind in SUPPORT and is_open(mission) and state[TURN_TO_DECLARE] != "done"
                if due.roll in self.rolls and not (
                    waits or due.piece in busy or self.is_held_up(state, mission)
                ):
                    yield self._action(mission, due.piece)._replace(by="")
                busy.add(due.piece)

    def ahead(self, state: State) -> Iterator[Action]:
        for mission in state[MISSIONS]:
            pieces = (due.piece for due in self.flights.due(state, mission) if due.roll in self.rolls)
            yield from (self._action(mission, piece) for piece in dict.fromkeys(pieces))

    def is_pending(self, state: State) -> bool:
        return any(self.ahead(state))

    def _has_rivals(self, state: State) -> bool:
        """Whether several of an Advanced Game's missions have a roll to come."""
        return (
            self.terms.advanced and sum(bool(self.flights.due(state, each)) for each in state[MISSIONS]) > 1
        )

    def perform(self, state: State, action: Action) -> None:
        # No fault may rest on which mission a plain die was for.
        state[BY_HAND] |= action.guessed and self._has_rivals(state)
        super().perform(state, action)

    def meanings(self, state: State, seen: Action) -> Iterable[Action]:
        """A plain die may be for the next roll of any mission."""
        if not seen.option:
            missions = state[MISSIONS] if len(seen.dice) == 1 else ()
            # It may also be for emergency supply.
            is_unsure = self._has_rivals(state) or bool(self.terms.advanced and state[OUT])
            return [
                self._action(mission, due.piece)._replace(
                    dice=seen.dice, guessed=is_unsure or not mission.target, by=seen.by or BOTH
                )
                for mission in missions
                for due in self.flights.due(state, mission)[:1]
                if due.roll in self.rolls
            ]
        found = []
        for action in self.ahead(state):
            mission = self.mission(state, action)
            is_for_all = DETECT in self.rolls or mission.kind in TRANSPORTS
            named = mission.everyone if is_for_all else action.pieces
            if action.option == seen.option and (not seen.piece or seen.piece in named):
                found.append(action._replace(dice=seen.dice))
        return found

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        mission, piece = self.mission(state, action), state[action.piece]
        if action.guessed:
            # Many players leave air defenses out, and a plain die is more often for a combat or a drop.
            yield silent(unlikely=slips.OCCASIONAL)
        first = next((each for each in self.ahead(state) if each.piece == piece.id), action)
        if first.amount != action.amount:
            where = self.at(mission.place) if mission.place else state[mission.target].name
            message = (
                f"I take this roll to be for the {mission.kind} on {where}, though another was named first."
            )
            yield note("mission.out-of-order", message, pieces=(piece,), unlikely=slips.OCCASIONAL)
        for due in self.flights.due(state, mission):
            if due.roll in self.rolls and due.piece == piece.id:
                return
            if HIT in self.rolls and (due.roll == DETECT or due.piece == piece.id):
                skipped = "detection" if due.roll == DETECT else due.roll.upper()
                message = f"{piece.name} rolls its {mission.kind} before the enemy's {skipped} roll."
                yield self.breach(state, "defense.skipped", message, pieces=(piece,))
                return

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        mission = self.mission(state, action)
        made = next((due for due in self.rolls if (due, action.piece) not in mission.rolls), self.rolls[-1])
        update(
            state, mission.having_rolled(made, action.piece)._replace(loose=mission.loose or result is None)
        )
        if result is None:
            state[BY_HAND] = True

    def side_of(self, state: State, action: Action) -> str:
        side = self.mission(state, action).side if action.amount is not None else ""
        return side and (enemy_of(side) if self.rolls and self.rolls[0] in AIR_DEFENSE else side)
