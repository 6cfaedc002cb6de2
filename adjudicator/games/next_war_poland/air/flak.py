"""The Standard Game's air defense fire [S6.2.2, S6.6]."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, names
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.flights import FLAK, FLAK_AT_START
from adjudicator.games.next_war_poland.air.mission_rolls import MissionRoll
from adjudicator.games.next_war_poland.air.missions import (
    FIRE_FLAK,
    SUPPORT,
    Kind,
    Mission,
    mission_of,
    update,
)
from adjudicator.games.next_war_poland.air.points import lose_air_point
from adjudicator.games.next_war_poland.combat.support import AIR_SPENT, Support
from adjudicator.games.next_war_poland.setting.initiative import Initiative
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import AIRFIELDS, is_heavy, is_within
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.rules.chart_rolls import ChartRoll, Effect, chart_of
from wargame.wording import counted

MOST_ESCORTS = 2


class Flak(MissionRoll):
    id = FIRE_FLAK
    buttons = (FLAK, "allied-flak", "non-allied-flak")
    rolls = (FLAK_AT_START, FLAK)
    codes = ("defense.fired", "defense.unknown")

    def button(self, mission: Mission) -> str:
        return f"{enemy_of(mission.side)}-flak" if mission.kind is Kind.AIR_SUPPORT else FLAK

    def meanings(self, state: State, seen: Action) -> list[Action]:
        if seen.piece and (mission := mission_of(state, seen.piece)):
            seen = seen._replace(pieces=mission.pieces[:1])
        return list(super().meanings(state, seen))

    def roll(self, state: State, action: Action) -> ChartRoll | None:
        mission, theatre = self.mission(state, action), self.theatre
        at_start = self.flights.due(state, mission)[0].roll == FLAK_AT_START
        place, foe = mission.start if at_start else mission.place, enemy_of(mission.side)
        assert place
        pieces = [state[id_] for id_ in mission.pieces]
        column = chart_of(self.game, "air-defense").columns[
            3 + self.book[Initiative].lead_in_the_air(state, mission.side)
        ]
        heavy = (unit for unit in state.position.units(foe) if is_heavy(unit) and not theatre.is_afloat(unit))
        by_plane = mission.kind is Kind.AIR_TRANSPORT
        # Troops that land and march on were fired at somewhere else.
        marched = by_plane and bool(place.hex) and not theatre.has(place, AIRFIELDS)
        here = self.on_its_route(action, None if marched else True)
        armour = any(unit.place == place or is_within(unit.place, place, 1) for unit in heavy)
        sites = self.defenses.has_site_near(state, foe, place, airfields=True)
        what = f"Air defense fire at {names(pieces)} {'leaving' if at_start else 'over'} {self.at(place)}"
        return self.on("air-defense", column, what, *pieces, at=place).given(
            {
                "home": by_plane and theatre.home(place) == mission.side,
                "escorts": mission.cover,
                "armour": armour and here,
                "sites": here if sites else self.defenses.has_ship_near(state, foe, place),
                "overflight": not at_start
                and self.on_its_route(action, self.flights.overflight(state, mission)),
            }
        )

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        mission = self.mission(state, action)
        if "leaving" not in roll.what:
            mission = mission.having_rolled(FLAK_AT_START, action.piece)
        update(state, mission._replace(plain_die_by=action.by if action.guessed else ""))
        super().rolled(state, action, roll, result)

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        mission = self.mission(state, action)
        if effect.word == "cut" and mission.kind in SUPPORT:
            update(state, mission.hindered(action.piece, effect.amount))
        elif effect.word == "cut":
            self.flights.turn_back(state, mission, "S6.6.1")
        elif mission.kind is Kind.AIR_SUPPORT:
            lose_air_point(self, state, mission.side)
        else:
            self.flights.hurt(state, mission, action.piece, "S6.6.1")


class AirCover(WarVerb):
    """Air points that escort a flight."""

    id = "escort-with-points"
    forms = (Form.PRESS,)
    buttons = ("air-cover",)

    def _mission(self, state: State, piece: str) -> Mission | None:
        mission = mission_of(state, piece)
        is_open = mission and mission.kind not in SUPPORT and not (mission.rolls or self.terms.advanced)
        return mission if is_open else None

    def offers(self, state: State) -> Iterator[Action]:
        for offer in self.book[Flak].offers(state):
            if (mission := self._mission(state, offer.piece)) and not mission.cover:
                left = self.book[Support].air_in_hand(state, mission.side)
                points = range(1, min(left, MOST_ESCORTS) + 1)
                yield from (self.action(state[offer.piece])._replace(amount=n) for n in points)

    def fits(self, state: State, seen: Action) -> bool:
        return self._mission(state, seen.piece) is not None

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        piece, points = state[action.piece], action.amount or 0
        left = self.book[Support].air_left(state, state.position.side(piece))
        if points > (most := MOST_ESCORTS if left is None else min(left, MOST_ESCORTS)):
            message = f"{piece.name} is escorted by {counted(points, 'air point')}, and may have {most}."
            yield self.breach(state, "support.too-much", message, rule="S6.2.2", pieces=(piece,))

    def perform(self, state: State, action: Action) -> None:
        mission, points = self._mission(state, action.piece), max(action.amount or 0, 0)
        assert mission
        update(state, mission._replace(cover=min(points, MOST_ESCORTS)))
        spent = state[AIR_SPENT].get(mission.side, 0) + points - mission.cover
        state[AIR_SPENT] = {**state[AIR_SPENT], mission.side: spent}

    def words(self, state: State, action: Action) -> str:
        return f"escort {state[action.piece].name} with {counted(action.amount or 0, 'air point')}"
