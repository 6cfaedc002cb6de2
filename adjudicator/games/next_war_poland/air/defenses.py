"""The Advanced Game's detection, SAM and AAA rolls [S24, S17.1.5]."""

from collections.abc import Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, names
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.aircraft import is_stealthy
from adjudicator.games.next_war_poland.air.cover import Cover
from adjudicator.games.next_war_poland.air.dogfights import is_being_intercepted
from adjudicator.games.next_war_poland.air.flights import AAA, DETECT, SAM, Flights
from adjudicator.games.next_war_poland.air.mission_rolls import MissionRoll
from adjudicator.games.next_war_poland.air.missions import (
    HIT,
    MISS,
    MISSIONS,
    TRANSPORTS,
    UNSEEN,
    Kind,
    Mission,
    mission_of,
    update,
)
from adjudicator.games.next_war_poland.air.superiority import awacs_lead
from adjudicator.games.next_war_poland.setting.steps import STEP, Step, WarRoll
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.rules.chart_rolls import ChartRoll, Circumstances, Effect
from adjudicator.rules.zoc import Zones
from wargame.charts import BLANK


class Defense(MissionRoll):
    steps = (Step.MISSILES, Step.AIR_STRIKES)
    codes = ("defense.fired", "defense.unknown")

    def cover(self, state: State, action: Action) -> Cover:
        cover = self.defenses.cover(state, self.mission(state, action))
        assert cover
        return cover

    def is_held_up(self, state: State, mission: Mission) -> bool:
        return is_being_intercepted(state, mission)

    def over(self, state: State, mission: Mission) -> str:
        return (
            f"over {self.at(mission.place)}"
            if mission.place
            else f"against the {state[mission.target].name} track"
        )

    def circumstances(self, state: State, action: Action) -> Circumstances:
        """Those that the three charts share. Each takes the ones that it has."""
        mission, piece = self.mission(state, action), state[action.piece]
        foe, place, defenses = enemy_of(mission.side), mission.place, self.defenses
        fliers = (state[id_] for id_ in (*mission.pieces, *mission.weasels) if id_ not in mission.gone)
        zoc = self.book[Zones].front(state, mission.side).zoc if mission.kind in TRANSPORTS else frozenset()
        return {
            self.book[Weather].now(state): True,
            "hq": place is not None
            and (defenses.has_hq_near(state, foe, place) or defenses.has_ship_near(state, foe, place)),
            "helicopter": is_a(piece, "helicopter"),
            "overflight": self.on_its_route(action, self.flights.overflight(state, mission)),
            "transport": mission.kind in TRANSPORTS,
            "hot-zone": place in zoc or mission.start in zoc,
            "weasels": sum(is_a(each, "weasel") for each in fliers),
            "stealth": is_stealthy(piece),
        }

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        mission, id_, rule = self.mission(state, action), action.piece, roll.chart.rule
        # A ship fires at the missile, and not at what launched it.
        at_missile = self.cover(state, action).ship and (
            mission.kind is not Kind.AIR or id_ in mission.stand_off
        )
        is_after = (HIT, id_) in mission.rolls
        if mission.kind in (*TRANSPORTS, Kind.REBASING):
            if effect.word == "lose":
                self.flights.hurt(state, mission, id_, rule)
            else:
                self.flights.turn_back(state, mission, rule)
        elif mission.kind is Kind.MINING and id_ in mission.pieces:
            self.flights.drop_out(state, mission, id_)
        elif effect.word == "hinder":
            update(state, mission.hindered(id_, effect.amount))
        elif at_missile:
            misses = effect.word == "lose" or AAA in self.rolls
            update(state, mission.hindered(id_, MISS * misses))
        elif effect.word == "lose":
            self.flights.hurt(state, mission, id_, rule)
        else:
            self.flights.drop_out(
                state, mission._replace(wavering=mission.wavering | (set() if is_after else {id_})), id_
            )


class Detection(Defense):
    id = "detect-flight"
    buttons = (DETECT,)
    rolls = (DETECT,)

    def roll(self, state: State, action: Action) -> ChartRoll:
        mission, cover = self.mission(state, action), self.cover(state, action)
        fliers = [state[id_] for id_ in mission.everyone]
        what = f"Detection of {names(fliers)} {self.over(state, mission)}"
        lead = 0 if cover.local else awacs_lead(self, state, enemy_of(mission.side))
        column = "Local" if cover.local else cover.detection or 0
        return self.on("detection", column, what, *fliers, at=mission.place).given(
            {
                **self.circumstances(state, action),
                "stealth": all(map(is_stealthy, fliers)),
                "awacs": max(lead - 1, 0),
            }
        )

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        seen = UNSEEN if result in BLANK else "ED" if self.cover(state, action).ship else result
        update(state, self.mission(state, action)._replace(detection=seen or ""))
        super().rolled(state, action, roll, result)


class Sam(Defense):
    id = "fire-sam"
    buttons = (SAM,)
    rolls = (SAM,)
    faults = ("defense.undetected",)

    def roll(self, state: State, action: Action) -> ChartRoll:
        mission, piece = self.mission(state, action), state[action.piece]
        what = f"SAM fire at {piece.name} {self.over(state, mission)}"
        roll = self.on("sam", self.cover(state, action).sam or 0, what, piece, at=mission.place)
        return roll.given(self.circumstances(state, action))

    def meanings(self, state: State, seen: Action) -> list[Action]:
        mission = mission_of(state, seen.piece)
        if seen.option and mission and mission.detection == UNSEEN and not mission.loose:
            return [self._action(mission, seen.piece)._replace(dice=seen.dice)]
        return list(super().meanings(state, seen))

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if self.mission(state, action).detection == UNSEEN:
            piece = state[action.piece]
            yield self.breach(
                state,
                "defense.undetected",
                f"SAMs fire at {piece.name}, which was not detected.",
                pieces=(piece,),
            )


class Aaa(Defense):
    id = "fire-aaa"
    buttons = (AAA,)
    rolls = (AAA,)

    def meanings(self, state: State, seen: Action) -> list[Action]:
        """S24.6 leaves open whether guns fire at an escorting Wild Weasel, so they may and need not."""
        mission = mission_of(state, seen.piece)
        if not (seen.option and mission and seen.piece in mission.weasels):
            return list(super().meanings(state, seen))
        cover = self.defenses.cover(state, mission)
        is_exposed = seen.piece not in mission.gone and (AAA, seen.piece) not in mission.rolls
        roll = self._action(mission, seen.piece)._replace(dice=seen.dice)
        return [roll] if cover and cover.aaa is not None and is_exposed else []

    def roll(self, state: State, action: Action) -> ChartRoll:
        mission, piece, cover = self.mission(state, action), state[action.piece], self.cover(state, action)
        what = f"AAA fire at {piece.name} {self.over(state, mission)}"
        guns = {"ship": bool(cover.ship), "warship": bool(cover.ship and not is_a(cover.ship, "amph"))}
        guns |= {} if mission.kind is not Kind.CRUISE else {"stealth": False}
        return self.on("aaa", cover.aaa or 0, what, piece, at=mission.place).given(
            {**self.circumstances(state, action), **guns}
        )


class PressOn(WarRoll):
    """A flight that fire has turned back may go on, at a price. With no roll it has aborted."""

    id = "press-on"
    buttons = ("press-on",)
    plain_die = slips.OCCASIONAL
    steps = (Step.AIR_STRIKES,)
    codes = ("defense.fired", "defense.unknown")

    def step_of(self, state: State, action: Action) -> None:
        return None

    def offers(self, state: State) -> Iterator[Action]:
        for mission in state[MISSIONS]:
            if not mission.target or state[STEP] == Step.AIR_STRIKES:
                yield from (self.action(state[id_]) for id_ in sorted(mission.wavering))

    def due(self, state: State) -> list[Action]:
        return [self.action(state[id_]) for mission in state[MISSIONS] for id_ in sorted(mission.wavering)]

    def fits(self, state: State, seen: Action) -> bool:
        return any(seen.piece in mission.wavering for mission in state[MISSIONS])

    def roll(self, state: State, action: Action) -> ChartRoll:
        return self.on("press-on", "", f"{state[action.piece].name} presses on", state[action.piece])

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        flights, id_ = self.book[Flights], action.piece
        number = next(mission.number for mission in state[MISSIONS] if id_ in mission.wavering)
        flights.press_on(state, state[MISSIONS][number], id_)
        if effect.word == "lose":
            flights.hurt(state, state[MISSIONS][number], id_, roll.chart.rule)
        else:
            update(state, state[MISSIONS][number].hindered(id_, effect.amount))
