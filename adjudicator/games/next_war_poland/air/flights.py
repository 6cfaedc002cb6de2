"""Support and transport as missions, and the rolls that any mission still has before it [S6.6, S23.5, S24]."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, legal, names, note, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.aircraft import ABORTED, Aircraft
from adjudicator.games.next_war_poland.air.cover import AirDefenses
from adjudicator.games.next_war_poland.air.missions import (
    HIT,
    LOW_FLYING,
    MISS,
    MISSIONS,
    SPECIAL_FORCES,
    SUPPORT,
    TRANSPORTS,
    UNSEEN,
    Kind,
    Mission,
    launch,
    mission_of,
    update,
)
from adjudicator.games.next_war_poland.combat.attrition import Attrition
from adjudicator.games.next_war_poland.combat.declarations import TURN_TO_DECLARE
from adjudicator.games.next_war_poland.combat.support import PLEDGED, Aid
from adjudicator.games.next_war_poland.movement.helicopters import BASES
from adjudicator.games.next_war_poland.movement.marches import Marches
from adjudicator.games.next_war_poland.movement.transport import Transport, lose_airmobile_point
from adjudicator.games.next_war_poland.naval.amphibious import AIRLIFTED
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND, WarRule
from adjudicator.games.next_war_poland.setting.initiative import Initiative
from adjudicator.games.next_war_poland.setting.steps import WarRoll
from adjudicator.games.next_war_poland.setting.terms import ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import (
    hexes_apart,
    is_a,
    is_combat_unit,
    is_within,
    nation_of,
)
from adjudicator.games.next_war_poland.strikes.damage import Damage
from adjudicator.games.next_war_poland.territory.control import ENTERED, LANDED
from adjudicator.rules.attacks import COMBAT_ROLL, PLANS
from adjudicator.rules.chart_rolls import ChartRoll
from adjudicator.rules.movement import JOURNEYS
from adjudicator.rules.zoc import Zones
from wargame.places import Place

DETECT, SAM, AAA, FLAK, FLAK_AT_START, SURVIVAL = "detect", "sam", "aaa", "flak", "flak-at-start", "survival"
AIR_DEFENSE = (DETECT, SAM, AAA, FLAK, FLAK_AT_START)
FLYING_VERBS = ("transport", "name-transport", "unsaid-transport", "paradrop", "rebase", "sail")
DEFENSE_VERBS = (
    "detect-flight",
    "fire-sam",
    "fire-aaa",
    "press-on",
    "fire-flak",
    "escort-with-points",
    "name-target",
    "send",
    "accompany",
)


ONE_NATION = ("us", "uk", "canada", "denmark")


class Due(NamedTuple):
    roll: str
    piece: str


class Flights(WarRule):
    def prepare(self) -> None:
        self.defenses, self.aircraft = self.book[AirDefenses], self.book[Aircraft]

    # What is still to be rolled.

    def due(self, state: State, mission: Mission) -> list[Due]:
        """In their order. Until a flight is rolled for, it is taken to be detected."""
        if mission.kind is Kind.MINING and mission.pieces[0] not in state.position:
            return []
        if mission.loose or not mission.pieces or not (mission.place or mission.target):
            return []
        rolls = self._advanced(state, mission) if self.terms.advanced else self._standard(state, mission)
        return [each for each in rolls if each not in mission.rolls]

    def _advanced(self, state: State, mission: Mission) -> Iterator[Due]:
        cover, flying = self.defenses.cover(state, mission), mission.flying
        seen = mission.detection != UNSEEN
        if cover and cover.detection is not None and flying and not mission.detection:
            yield Due(DETECT, flying[0])
        weasels = [id_ for id_ in mission.weasels if id_ not in mission.gone]
        # Transports are fired at once for all of them.
        targets = [id_ for id_ in mission.pieces[:1] if flying] if mission.kind in TRANSPORTS else flying
        for id_ in (*(weasels if flying else ()), *targets):
            if cover and cover.sam is not None and seen:
                yield Due(SAM, id_)
            in_reach = cover and cover.aaa is not None and (cover.ship or id_ not in mission.stand_off)
            in_reach = in_reach and id_ not in weasels
            if cover and in_reach and (seen or cover.ship):
                yield Due(AAA, id_)
            if mission.target and id_ not in weasels and mission.hindrance.get(id_, 0) < MISS:
                yield Due(HIT, id_)
            is_over = mission.kind in TRANSPORTS or mission.target or (HIT, id_) in mission.rolls
            if cover and in_reach and not (seen or cover.local or cover.ship) and is_over:
                yield Due(AAA, id_)
        if mission.kind in SPECIAL_FORCES:
            yield Due(SURVIVAL, mission.pieces[0])

    def _standard(self, state: State, mission: Mission) -> Iterator[Due]:
        side, foe, start, end = mission.side, enemy_of(mission.side), mission.start, mission.place
        if not (mission.flying and end):
            return
        if (
            mission.kind not in SUPPORT
            and start
            and not self.book[Initiative].has_air_superiority(state, foe)
        ):
            enemies = [unit.place for unit in state.position.units(foe) if is_combat_unit(unit)]
            safe = (
                self.theatre.home(place) == side
                and not any(place == e or is_within(place, e, 1) for e in enemies)
                for place in (start, end)
            )
            if all(safe):
                return
        low = start if mission.kind in LOW_FLYING else None
        if low and (self.theatre.home(low) == foe or low in self.book[Zones].front(state, side).zoc):
            yield Due(FLAK_AT_START, mission.pieces[0])
        yield Due(FLAK, mission.pieces[0])

    def overflight(self, state: State, mission: Mission) -> bool | None:
        """A log shows no route, so it is in doubt wherever an enemy stands on a shortest one."""
        start, end = mission.start, mission.place
        if mission.kind not in LOW_FLYING or (hexes := hexes_apart(start, end)) is None:
            return False
        for enemy in state.position.units(enemy_of(mission.side)):
            out, on = hexes_apart(start, enemy.place), hexes_apart(enemy.place, end)
            if out and on and out + on == hexes and hexes >= self._range(state, mission):
                return None
        return False

    def _range(self, state: State, mission: Mission) -> int:
        """With range to spare it goes round."""
        printed = int(state[mission.pieces[0]].number("range"))
        return {Kind.AIRMOBILE: 24, Kind.REBASING: 2 * printed}.get(mission.kind, printed)

    # What a result does.

    def turn_back(self, state: State, mission: Mission, rule: str) -> None:
        """A transport, or a helicopter that was to rebase."""
        update(state, mission._replace(gone=frozenset(mission.pieces)))
        for id_ in mission.flying:
            piece = state[id_]
            if not state.position.is_dead(piece):
                what = f"put {piece.name} back in {self.at(mission.start)}"
                self.book[Damage].show(state, piece.moved(mission.start), what, rule, moves=True)
                message = f"{piece.name} sets out for {self.at(mission.place)}, and is turned back."
                subject = "move", id_, state.moment
                state.say(legal("transport.legal", message, rule=rule, pieces=(piece,), subject=subject))
            state[LANDED] -= {id_}
        if mission.place and not self.stack(state, mission.place, mission.side):
            state[ENTERED] = {place: side for place, side in state[ENTERED].items() if place != mission.place}

    def drop_out(self, state: State, mission: Mission, id_: str) -> None:
        update(state, mission._replace(gone=mission.gone | {id_}))
        self.aircraft.land(state, id_, aborted=True)
        if mission.kind is Kind.MINING and id_ in mission.pieces:
            self.book[Damage].eliminate(state, id_, "S23.6")

    def press_on(self, state: State, mission: Mission, id_: str) -> None:
        update(state, mission._replace(gone=mission.gone - {id_}, wavering=mission.wavering - {id_}))
        state[ABORTED] -= {id_}

    def hurt(self, state: State, mission: Mission, id_: str, rule: str) -> None:
        if mission.kind is Kind.AIRMOBILE and not (is_a(state[id_], "airmobile") or id_ in state[AIRLIFTED]):
            lose_airmobile_point(self, state, mission.side)
        if mission.kind in TRANSPORTS and mission.pieces[1:]:
            self.book[Attrition].owe_one_of(state, mission.pieces, "air defense fire", rule)
            return
        self.book[Damage].lose_step(state, id_, rule)
        if state.position.is_dead(state[id_]):
            update(state, mission._replace(gone=mission.gone | {id_}))

    # Following support and moves.

    def _flier(self, aid: Aid) -> str:
        return aid.piece.id if aid.piece else f"{aid.side}-air"

    def is_open(self, mission: Mission) -> bool:
        return (
            mission.kind in SUPPORT and bool(mission.pieces) and (HIT, mission.pieces[0]) not in mission.rolls
        )

    def _follow_support(self, state: State) -> None:
        aids = [aid for aid in state[PLEDGED] if aid.kind in ("aircraft", "helicopter", "air")]
        aids = [
            aid
            for aid in aids
            if self._flier(aid) in state.position and not (self.terms.advanced and aid.air_points)
        ]
        for mission in filter(self.is_open, state[MISSIONS]):
            if not any(self._flier(aid) in mission.pieces for aid in aids):
                update(state, mission._replace(pieces=()))
        for aid in aids:
            id_, helicopter = self._flier(aid), aid.kind == "helicopter"
            place = aid.target if aid.target in state[PLANS] else next(reversed(list(state[PLANS])), None)
            own = [m for m in state[MISSIONS] if self.is_open(m) and m.side == aid.side]
            mine = next((m for m in own if id_ in m.pieces and (aid.piece or m.place in (None, place))), None)
            flight = next(
                (m for m in own if (m.kind, m.place) == (Kind.AIR_SUPPORT, place) and not m.rolls), None
            )
            if mine:
                update(state, mine._replace(place=place))
            elif flight and aid.kind == "aircraft":
                update(state, flight._replace(pieces=(*flight.pieces, id_)))
            else:
                start = self.theatre.grounded(aid.piece).place if aid.piece and helicopter else None
                kind = Kind.HELICOPTER_SUPPORT if helicopter else Kind.AIR_SUPPORT
                launch(state, Mission(kind, aid.side, (id_,), place=place, start=start))
        state[PLEDGED] = tuple(self._weakened(state, aid) for aid in state[PLEDGED])

    def _is_among_strangers(self, state: State, aircraft: Piece, target: Place | None) -> bool:
        """By the option, an Allied aircraft gives half its support to other nations' troops [16.2.2]."""
        if not (
            target in state[PLANS] and self.uses("allied-support") and state.position.side(aircraft) == ALLIED
        ):
            return False
        assert target
        attackers = [state[id_] for id_ in state[PLANS][target].pieces]
        troops = [u for u in attackers if state.position.side(u) == ALLIED] or self.stack(
            state, target, ALLIED
        )
        own = nation_of(aircraft)
        return all(nation_of(unit) not in (ONE_NATION if own in ONE_NATION else (own,)) for unit in troops)

    def _weakened(self, state: State, aid: Aid) -> Aid:
        id_ = self._flier(aid)
        own = (m for m in state[MISSIONS] if self.is_open(m) and id_ in m.pieces)
        if not (mission := next((m for m in own if aid.piece or aid.target in (None, m.place)), None)):
            return aid
        if aid.kind == "aircraft":
            worth = self.aircraft.rating(state, state[id_], "support")
            if self._is_among_strangers(state, state[id_], mission.place):
                worth = min(worth, math.ceil(state[id_].number("support") / 2))
        else:
            worth = int(state[id_].number("support")) if aid.piece else aid.air_points
        return aid._replace(left=0 if id_ in mission.gone else max(worth - mission.hindrance.get(id_, 0), 0))

    def _follow_move(self, state: State, piece: Piece) -> None:
        kinds: list[Kind] = []
        if piece.id in state[BASES]:
            kinds, start = [Kind.REBASING], state[BASES][piece.id]
        elif piece.id in state[AIRLIFTED]:
            kinds, start = [Kind.AIRMOBILE], state[AIRLIFTED][piece.id]
        elif piece.id in state[JOURNEYS] and (trip := self.book[Transport].trip_of(state, piece)):
            kinds = [Kind(mode) for mode in trip.weights if mode in TRANSPORTS]
            start = self.book[Marches].start(state, piece) or self.theatre["germany-area"]
            kinds = kinds if len(kinds) == len(trip.weights) else []
        old = mission_of(state, piece.id)
        if old and (old.rolls or old.kind not in (*TRANSPORTS, Kind.REBASING)):
            return
        if old:
            update(state, old._replace(pieces=tuple(id_ for id_ in old.pieces if id_ != piece.id)))
        end, side = self.theatre.grounded(piece).place, state.position.side(piece)
        if not kinds or self.theatre.ground_of(start) == end:
            return
        new = Mission(kinds[0], side, (piece.id,), place=end, start=self.theatre.ground_of(start))
        alike = (m for m in state[MISSIONS] if m[:2] == new[:2] and m[4:6] == new[4:6] and not m.rolls)
        if piece.is_unit and (stack := next(alike, None)):
            update(state, stack._replace(pieces=(*stack.pieces, piece.id)))
        else:
            launch(state, new)

    def after(self, state: State, action: Action) -> None:
        if action.verb == COMBAT_ROLL:
            self._fought(state, action.place)
        elif action.verb in FLYING_VERBS or (action.verb == Marches.id and state[MISSIONS]):
            self._follow_move(state, state[action.piece])
        if state[PLEDGED] or (action.form is Form.CANCEL and state[MISSIONS]):
            self._follow_support(state)

    def _fought(self, state: State, target: Place | None) -> None:
        still_pledged = {(self._flier(aid), aid.target) for aid in state[PLEDGED]}
        for mission in filter(self.is_open, state[MISSIONS]):
            if mission.place != target and (mission.pieces[0], mission.place) in still_pledged:
                continue
            self._remark(state, mission)
            for id_ in mission.flying:
                self.aircraft.land(state, id_)
            late = mission.detection == UNSEEN
            rolls = mission.rolls | {(HIT, id_) for id_ in mission.pieces}
            update(state, mission._replace(rolls=rolls, wavering=frozenset(), loose=not late))

    def _remark(self, state: State, mission: Mission) -> None:
        if not (due := self.due(state, mission)):
            return
        pieces = tuple(state[id_] for id_ in mission.pieces)
        places = (mission.place,) if mission.place else ()
        if any(each.roll not in AIR_DEFENSE for each in due):
            message = f"I did not see every roll for the {mission.kind} by {names(pieces)}."
            state.say(unchecked("strike.unknown", message, rule="S23.4", pieces=pieces, places=places))
        elif not state[BY_HAND]:
            message = f"Air defenses could have fired at {names(pieces)}, and no roll was made for that."
            state.say(
                note(
                    "defense.not-fired",
                    message,
                    rule="" if self.terms.advanced else "S6.6",
                    pieces=pieces,
                    places=places,
                )
            )

    def end_phase(self, state: State) -> None:
        for mission in state[MISSIONS]:
            self._remark(state, mission)

    def owed(self, state: State) -> Iterator[Owed]:
        for mission in state[MISSIONS]:
            waits = self.is_open(mission) and state[TURN_TO_DECLARE] != "done"
            if not (mission.target or waits) and self.due(state, mission):
                what = f"fire air defenses at {names(state[id_] for id_ in mission.pieces)}"
                places = (mission.place,) if mission.place else ()
                yield Owed(enemy_of(mission.side), what, places, DEFENSE_VERBS, optional=True)
                return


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
        return Action(self.id, Form.ROLL, (piece,), amount=mission.number, option=self.button(mission))

    def is_held_up(self, state: State, mission: Mission) -> bool:
        """In strict play."""
        return False

    def offers(self, state: State) -> Iterator[Action]:
        busy: set[str] = set()
        for mission in state[MISSIONS]:
            for due in self.flights.due(state, mission)[:1]:
                waits = (
                    mission.kind in SUPPORT
                    and self.flights.is_open(mission)
                    and state[TURN_TO_DECLARE] != "done"
                )
                if due.roll in self.rolls and not (
                    waits or due.piece in busy or self.is_held_up(state, mission)
                ):
                    yield self._action(mission, due.piece)
                busy.add(due.piece)

    def ahead(self, state: State) -> Iterator[Action]:
        for mission in state[MISSIONS]:
            pieces = (due.piece for due in self.flights.due(state, mission) if due.roll in self.rolls)
            yield from (self._action(mission, piece) for piece in dict.fromkeys(pieces))

    def is_pending(self, state: State) -> bool:
        return any(self.ahead(state))

    def meanings(self, state: State, seen: Action) -> Iterable[Action]:
        """A plain die may be for the next roll of any mission."""
        if not seen.option:
            missions = state[MISSIONS] if len(seen.dice) == 1 else ()
            return [
                self._action(mission, due.piece)._replace(dice=seen.dice, guessed=not mission.target)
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
            yield silent(unlikely=3)
        first = next((each for each in self.ahead(state) if each.piece == piece.id), action)
        if first.amount != action.amount:
            where = self.at(mission.place) if mission.place else state[mission.target].name
            message = (
                f"I take this roll to be for the {mission.kind} on {where}, though another was named first."
            )
            yield note("mission.out-of-order", message, pieces=(piece,), unlikely=3)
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
