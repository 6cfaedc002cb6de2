"""The risk of thermonuclear war, and what a nuclear attack leaves [14.3]."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import unchecked
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.missions import HIT, MISSIONS, Kind, Mission
from adjudicator.games.next_war_poland.combat.chemicals import USED
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.markers import Markers, number_in
from adjudicator.games.next_war_poland.setting.steps import Step, WarRoll
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.strikes.blows import Blows
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, Damage
from adjudicator.games.next_war_poland.strikes.eligibility import RELEASED
from adjudicator.games.next_war_poland.strikes.targets import Targets
from adjudicator.games.next_war_poland.territory.points import BLASTED, award
from adjudicator.rules.chart_rolls import ChartRoll, Effect

FOR_AN_ATTACK, FOR_A_CITY = 3, 10
"""VP for the other side."""
UNROLLED = Fact("", "phase")
"""The side that has aimed nuclear weapons since the last roll for thermonuclear war."""
BLASTS = Fact(0)


class Escalation(WarRoll):
    id = "risk-war"
    buttons = ("escalation",)
    plain_die = 0.0
    steps = (Step.NUCLEAR_ATTACKS,)
    codes = ("nuclear.risked", "strike.unknown")

    def after(self, state: State, action: Action) -> None:
        latest = state[MISSIONS][-1] if action.verb == "name-target" and state[MISSIONS] else None
        if latest and latest.kind is Kind.NUCLEAR and latest.target == action.piece and not latest.rolls:
            state[UNROLLED] = latest.side

    def begin_phase(self, state: State) -> None:
        state[RELEASED] |= bool(state[USED])

    def offers(self, state: State) -> Iterator[Action]:
        return iter([self.action()] if state[UNROLLED] else [])

    def fits(self, state: State, seen: Action) -> bool:
        return bool(state[UNROLLED])

    def roll(self, state: State, action: Action) -> ChartRoll:
        aimed = sum(m.kind is Kind.NUCLEAR and (HIT, m.pieces[0]) not in m.rolls for m in state[MISSIONS])
        # Players may put a marker down as they aim, or only once it has gone off.
        shown = sum(self.theatre.is_in_play(marker.place) for marker in state.position.select("nuclear"))
        attacks = state[BLASTS] + aimed if state.known else max(state[BLASTS] + aimed, shown)
        roll = self.on("escalation", "", "The risk of thermonuclear war")
        return roll.given({"attacks": attacks, "chemical": bool(state[USED])})

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        state.finish(
            f"{state.player(enemy_of(state[UNROLLED]))} wins, if anyone does: the war has gone thermonuclear.",
            "14.3.8",
        )

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        state[UNROLLED] = ""

    def side_of(self, state: State, action: Action) -> str:
        return state[UNROLLED]


class Fallout(WarRule):
    def explode(self, state: State, mission: Mission) -> None:
        place, foe, target = mission.place, enemy_of(mission.side), state[mission.target]
        assert place
        blows, damage, rule = self.book[Blows], self.book[Damage], "14.3.3.2"
        state[BLASTS] += 1
        state[BLASTED] |= {piece.id for piece in state.position.at(place)}
        state[RELEASED] |= mission.side == NON_ALLIED
        in_city = self.theatre.home(place) == foe and self.theatre.has(place, {"urban", "city"})
        award(state, foe, FOR_AN_ATTACK + FOR_A_CITY * in_city, f"the nuclear attack on {self.at(place)}")
        self.book[Markers].require(
            state, place, "nuclear", max(number_in(state, place, "nuclear"), 1), mission.side, rule
        )
        if is_a(target, "naval"):
            blows.deal(state, mission, target, DESTROYED, rule)
            return
        for unit in self.stack(state, place, foe):
            damage.lose_step(state, unit.id, rule)
            if not state.position.is_dead(state[unit.id]):
                damage.mark(state, unit.id, 2, rule)
        sites = [
            piece
            for piece in state.position.at(place)
            if is_a(piece, "site") and piece.counter.id != "site-ground"
        ]
        for site in sites if place.hex else ():
            blows.deal(state, mission, site, DESTROYED, rule)
        kinds = ("site-airfield", "site-port", "site-installation", "site-bridge")
        bare = [
            k
            for k in kinds
            if place.hex
            and self.book[Targets].stands(state, k, place)
            and not state.position.has_marker(place, k)
        ]
        if bare:
            message = (
                f"All that is built in {self.at(place)} is destroyed. "
                "I follow that only where it has a Target marker."
            )
            state.say(unchecked("strike.unknown", message, rule=rule, places=(place,)))
