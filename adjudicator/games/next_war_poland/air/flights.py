"""The rolls that a mission still has before it, and what their results do to it [S6.6, S23.5, S24]."""

from collections.abc import Iterator
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, Owed, legal, names, note, silent, unchecked
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.aircraft import ABORTED, Aircraft
from adjudicator.games.next_war_poland.air.cover import AirDefenses
from adjudicator.games.next_war_poland.air.missions import (
    FIRE_FLAK,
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
    update,
)
from adjudicator.games.next_war_poland.combat.attrition import Attrition
from adjudicator.games.next_war_poland.combat.declarations import TURN_TO_DECLARE
from adjudicator.games.next_war_poland.combat.support import PLEDGED, Aid
from adjudicator.games.next_war_poland.movement.capacity import lose_airmobile_point
from adjudicator.games.next_war_poland.naval.amphibious import AIRLIFTED
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND, WarRule
from adjudicator.games.next_war_poland.setting.initiative import Initiative
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import hexes_apart, is_a, is_combat_unit, is_within
from adjudicator.games.next_war_poland.strikes.damage import Damage
from adjudicator.games.next_war_poland.territory.control import LANDED, Control
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.fights import PLANS
from adjudicator.rules.zoc import Zones
from wargame.places import Place

DETECT, SAM, AAA, FLAK, FLAK_AT_START, SURVIVAL = "detect", "sam", "aaa", "flak", "flak-at-start", "survival"
AIR_DEFENSE = (DETECT, SAM, AAA, FLAK, FLAK_AT_START)
DEFENSE_VERBS = (
    "detect-flight",
    "fire-sam",
    "fire-aaa",
    "press-on",
    FIRE_FLAK,
    "escort-with-points",
    "name-target",
    "send",
    "accompany",
)


class Due(NamedTuple):
    roll: str
    piece: str


def flier(aid: Aid) -> str:
    return aid.piece.id if aid.piece else f"{aid.side}-air"


def is_open(mission: Mission) -> bool:
    """Whether it is support for a combat that is still to be rolled."""
    return mission.kind in SUPPORT and bool(mission.pieces) and (HIT, mission.pieces[0]) not in mission.rolls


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

        def work_out() -> tuple[Mission, list[Due]]:
            rolls = self._advanced(state, mission) if self.terms.advanced else self._standard(state, mission)
            # The mission is kept, so that no other can come to have its id.
            return mission, [each for each in rolls if each not in mission.rolls]

        return state.remember(("due", id(mission)), work_out)[1]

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
        if not (mission.flying and end) or (FLAK, mission.pieces[0]) in mission.rolls:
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
        if self.is_fired_at_start(state, mission):
            yield Due(FLAK_AT_START, mission.pieces[0])
        yield Due(FLAK, mission.pieces[0])

    def is_fired_at_start(self, state: State, mission: Mission) -> bool:
        side, start = mission.side, mission.start
        if not (start and mission.kind in LOW_FLYING):
            return False
        return self.theatre.home(start) == enemy_of(side) or start in self.book[Zones].front(state, side).zoc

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
        for id_ in mission.flying:
            self.book[Control].take_back(state, id_)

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

    # Rolls that are never made.

    def after(self, state: State, action: Action) -> None:
        if action.verb == COMBAT_ROLL:
            self._fought(state, action.place)

    def _fought(self, state: State, target: Place | None) -> None:
        still_pledged = {(flier(aid), aid.target) for aid in state[PLEDGED]}
        for mission in filter(is_open, state[MISSIONS]):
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

    def unfinished(self, state: State) -> Iterator[Finding]:
        for mission in state[MISSIONS]:
            if is_open(mission) and mission.rolls and mission.place and mission.place in state[PLANS]:
                pieces = tuple(state[id_] for id_ in mission.pieces)
                message = (
                    f"I took a die for air defense fire at {names(pieces)}, and saw none for the attack on "
                    f"{self.at(mission.place)}. If it was the combat roll, check its result."
                )
                # Nobody drops an attack because the fire at its support has missed.
                is_its_roll = mission.plain_die_by and not mission.hindrance
                unlikely = slips.RULED_OUT if is_its_roll else slips.TO_BE_EXPECTED
                yield unchecked(
                    "combat.unknown", message, pieces=pieces, places=(mission.place,), unlikely=unlikely
                )

    def left_open(self, state: State) -> Iterator[Finding]:
        """An attacker who stops after a plain die has rolled his attack, though that leaves more undone."""
        if any(
            is_open(each) and each.plain_die_by not in ("", enemy_of(each.side)) for each in state[MISSIONS]
        ):
            yield silent(unlikely=slips.SELDOM)

    def end_phase(self, state: State) -> None:
        for mission in state[MISSIONS]:
            self._remark(state, mission)

    def owed(self, state: State) -> Iterator[Owed]:
        for mission in state[MISSIONS]:
            waits = is_open(mission) and state[TURN_TO_DECLARE] != "done"
            if not (mission.target or waits) and self.due(state, mission):
                what = f"fire air defenses at {names(state[id_] for id_ in mission.pieces)}"
                places = (mission.place,) if mission.place else ()
                yield Owed(enemy_of(mission.side), what, places, DEFENSE_VERBS, optional=True)
                return
