"""The roll that ends a mission, and the survival of special forces [S20.2, S20.3, S23.4, S26, 14.3]."""

from collections.abc import Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, legal, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Otherwise
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.aircraft import Aircraft
from adjudicator.games.next_war_poland.air.dogfights import is_being_intercepted
from adjudicator.games.next_war_poland.air.flights import SURVIVAL
from adjudicator.games.next_war_poland.air.mission_rolls import MissionRoll
from adjudicator.games.next_war_poland.air.missions import HIT, SPECIAL_FORCES, Kind, Mission, update
from adjudicator.games.next_war_poland.movement.stacking import excess
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND
from adjudicator.games.next_war_poland.setting.steps import STRIKE_PHASE, Step
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import (
    is_a,
    is_combat_unit,
    is_within,
    nation_of,
    on_foot,
)
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.strikes.blows import Blows
from adjudicator.games.next_war_poland.strikes.columns import MISSILES, Columns
from adjudicator.games.next_war_poland.strikes.damage import HARM, MARKS, Damage, harm
from adjudicator.games.next_war_poland.strikes.nuclear import UNROLLED, Fallout
from adjudicator.games.next_war_poland.strikes.targets import DETECTED, SHIPS_SEEN, TARGETED, Targets, row_of
from adjudicator.rules.chart_rolls import ChartRoll, Circumstances, Effect

AGAIN = "again"
MISSILE_DEFENSE = 3
"""Hexes."""


class Strike(MissionRoll):
    id = "roll-mission"
    buttons = (HIT,)
    rolls = (HIT,)
    steps = (Step.FIRST_SPECIAL_FORCES, Step.SECOND_SPECIAL_FORCES, *STRIKE_PHASE)
    codes = ("mission.rolled", "strike.unknown")
    faults = ("nuclear.no-risk",)

    def is_held_up(self, state: State, mission: Mission) -> bool:
        return is_being_intercepted(state, mission)

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        """A Strike marker on a target that is yet to be rolled for shows which mission a plain die was for."""
        if action.form is Form.MARK and action.option in MARKS and action.piece not in state[HARM]:
            missions = (self.mission(state, roll) for roll in self.ahead(state))
            if action.verb == Otherwise.id and any(mission.target == action.piece for mission in missions):
                yield silent(unlikely=-slips.LESS_COMMON)

    def _is_in_vain(self, state: State, mission: Mission, piece: Piece) -> str:
        target = state[mission.target]
        if mission.kind in (Kind.RAID, Kind.TARGETING) and not self.book[Targets].is_detected(state, target):
            return f"{target.name} was not found"
        return (
            ""
            if self.book[Columns].of(state, mission, piece, target)
            else "it is now too weak for that target"
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        yield from super().objections(state, action)
        if self.mission(state, action).kind is Kind.NUCLEAR and state[UNROLLED]:
            message = "A nuclear attack is rolled before the roll for thermonuclear war."
            yield self.breach(state, "nuclear.no-risk", message, rule="14.3.8")

    def roll(self, state: State, action: Action) -> ChartRoll | None:
        mission, piece = self.mission(state, action), state[action.piece]
        target = state.position.pieces.get(mission.target)
        if not target or self._is_in_vain(state, mission, piece):
            return None
        chart, column = self.book[Columns].of(state, mission, piece, target) or ("", "")
        where = f" in {self.at(mission.place)}" if mission.place else ""
        column = "Second roll" if (AGAIN, piece.id) in mission.rolls else column
        what = f"{mission.kind.capitalize()} by {piece.name} on {target.name}{where}"
        holds = self._on_a_raid if mission.kind in SPECIAL_FORCES else self._on_a_strike
        return self.on(chart, column, what, piece, target, at=mission.place).given(
            holds(state, mission, piece, target)
        )

    def _on_a_raid(self, state: State, mission: Mission, piece: Piece, target: Piece) -> Circumstances:
        place, foe = mission.place, enemy_of(mission.side)
        near = place is not None and (bool(place.hex) or target.is_unit)
        guards = list(filter(is_combat_unit, self.stack(state, place, foe))) if place and near else []
        in_area = place is not None and not place.hex
        garrisoned = any(unit.counter.echelon != "battalion" for unit in guards) or (
            in_area and is_a(target, "helicopter")
        )
        in_box = place is not None and self.theatre.is_rear(place) and is_a(target, "site")
        return {
            "storm": self.book[Weather].now(state) == "storm",
            "bridge": row_of(target) == "Bridge",
            "city": place is not None and self.theatre.has(place, {"city"}),
            "ship": is_a(target, "naval"),
            "garrisoned": garrisoned,
            "guarded": (bool(guards) or in_box) and not garrisoned,
            "missiles": is_a(target, "arsenal") or target.counter.id.endswith(("-sam", "s-400")),
        }

    def _on_a_strike(self, state: State, mission: Mission, piece: Piece, target: Piece) -> Circumstances:
        kind, place, foe = mission.kind, mission.place, enemy_of(mission.side)
        weather = self.book[Weather].now(state)
        aircraft = self.book[Aircraft]
        by_air = mission.kind is Kind.AIR
        at_sea = is_a(target, "naval") and self.theatre.is_afloat(target)
        targeted: int | None = state[TARGETED].get(target.id, 0)
        if (
            not targeted
            and state.position.is_marked(target, "targeted")
            and (state[BY_HAND] or not state.known)
        ):
            targeted = None
        shields = (
            hq
            for hq in (state.position.units(foe) if kind in MISSILES and place else ())
            if is_a(hq, "hq") and (nation_of(hq) in ("us", "russia") or hq.id.startswith("nato-mn"))
        )
        return {
            "overstacked": place is not None
            and bool(place.hex and excess(state, self.stack(state, place, foe))),
            "baltic": at_sea and place != self.theatre["north-sea"],
            "rockets": is_a(piece, "rocket") and piece.face.nation == "russia",
            "naval-air": by_air and is_a(target, "naval") and aircraft.base(state, piece) == "carrier",
            "pinpointed": at_sea and state[SHIPS_SEEN].get(target.id) == 2,
            "close-in": by_air and is_a(target, "naval") and piece.id not in mission.stand_off,
            "ah-1z": piece.face.label == "AH-1Z" and is_a(target, "defenses"),
            "missile-defense": any(is_within(hq.place, place, MISSILE_DEFENSE) for hq in shields),
            "russian-cruise": kind is Kind.CRUISE and mission.side == NON_ALLIED,
            "cruise-at-sea": kind is Kind.CRUISE and at_sea,
            "reduced": piece.is_unit and piece.reduced,
            "city": target.is_unit and place is not None and self.theatre.has(place, {"city"}),
            "bridge": row_of(target) in ("Bridge", "Beachhead"),
            "intercepted": piece.id in mission.intercepted,
            "site-busting": is_a(target, "arsenal"),
            "overcast": by_air and weather == "overcast",
            "north-sea": by_air and piece.face.label == "EA-18G" and aircraft.is_from_north_sea(state, piece),
            "aaa-track": row_of(target) == "AAA track",
            "storm": weather == "storm" and kind not in (*MISSILES, Kind.SURFACE, Kind.SUBMARINE),
            "on-foot": piece.id in mission.stand_off and target.is_unit and on_foot(target),
            "helicopter": kind is Kind.HELICOPTER,
            "targeted": targeted,
            "skill": int(piece.number("skill")) * by_air,
            "flak": mission.hindrance.get(piece.id, 0),
            "damaged": harm(state, piece) * (kind in (Kind.SURFACE, Kind.BOMBARDMENT)),
        }

    def perform(self, state: State, action: Action) -> None:
        mission, piece = self.mission(state, action), state[action.piece]
        if self.roll(state, action):
            super().perform(state, action)
            return
        why = (
            self._is_in_vain(state, mission, piece)
            if mission.target in state.position
            else "its target is gone"
        )
        state.say(
            legal(
                "mission.rolled", f"The {mission.kind} by {piece.name} does nothing: {why}.", pieces=(piece,)
            )
        )
        update(state, mission.having_rolled(HIT, piece.id))

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        mission, (piece, target) = self.mission(state, action), roll.pieces
        if effect.word == "hit":
            self.book[Blows].deal(state, mission, target, effect.amount, roll.chart.rule)
        elif effect.word == "explode":
            self.book[Fallout].explode(state, mission)
        elif effect.word in ("detect", "target"):
            state[DETECTED] |= {target.id}
        if effect.word == "target":
            worth = 2 if nation_of(piece) == "us" else 1
            state[TARGETED] = {**state[TARGETED], target.id: max(worth, state[TARGETED].get(target.id, 0))}

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        self.book[Blows].attacked(state, roll.pieces[1])
        if result == "Again":
            update(state, self.mission(state, action).having_rolled(AGAIN, action.piece))
        else:
            super().rolled(state, action, roll, result)

    def words(self, state: State, action: Action) -> str:
        roll = self.roll(state, action)
        return f"roll: {roll.what}" if roll else f"give up the mission of {state[action.piece].name}"


class Survival(MissionRoll):
    id = "roll-survival"
    buttons = (SURVIVAL,)
    rolls = (SURVIVAL,)
    steps = (Step.FIRST_SPECIAL_FORCES, Step.SECOND_SPECIAL_FORCES)
    codes = ("mission.survival", "strike.unknown")

    def roll(self, state: State, action: Action) -> ChartRoll:
        mission, piece = self.mission(state, action), state[action.piece]
        on_roads = mission.target.startswith("site-ground")
        surprise = state.moment.turn == 1 and mission.side == NON_ALLIED
        return self.on("survival", "", f"The survival of {piece.name}", piece).given(
            {
                self.terms.survival: surprise,
                "us": nation_of(piece) == "us",
                "allied": mission.side != NON_ALLIED and nation_of(piece) != "us",
                "raid": mission.kind is Kind.RAID and not on_roads,
                "interdiction": mission.kind is Kind.RAID and on_roads,
            }
        )

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        self.book[Damage].eliminate(state, action.piece, roll.chart.rule)

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        mission, piece = self.mission(state, action), state[action.piece]
        if self._could_not_roll(state, mission):
            update(state, mission.having_rolled(HIT, piece.id))
        if not state.position.is_dead(piece):
            state.put(piece.moved(self.theatre[f"{mission.side}-sof-used"]))
        super().rolled(state, action, roll, result)

    def _could_not_roll(self, state: State, mission: Mission) -> bool:
        target = state.position.pieces.get(mission.target)
        return not target or (
            mission.kind is not Kind.RECON and not self.book[Targets].is_detected(state, target)
        )

    def begin_phase(self, state: State) -> None:
        for side in self.game.sides if self.terms.advanced and "reorganization" in state.phase.does else ():
            for piece in state.position.at(self.theatre[f"{side}-sof-used"]):
                state.put(piece.moved(self.theatre[f"{side}-sof"]))
