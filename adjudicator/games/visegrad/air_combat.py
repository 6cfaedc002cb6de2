"""13.1 to 13.5: two aircraft meet over a hex."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.chores import Chore
from adjudicator.engine.findings import Cause, Finding, Owed, illegal, legal, listed, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.visegrad import cyberwar
from adjudicator.games.visegrad.missions import (
    FLY,
    MISSIONS,
    PARDONED,
    Mission,
    assign,
    over,
    ready,
    take_off,
    unfit,
)
from adjudicator.games.visegrad.names import other
from adjudicator.rules.fights import PLANS
from wargame.places import Place

ABORT = 1


class Dogfight(NamedTuple):
    aircraft: Mapping[str, str]
    """By side."""
    rolls: Mapping[str, int] = {}
    unclear: bool = False
    """After a fault, whichever aircraft the players leave in the hex is the one that stayed."""


DOGFIGHTS = Fact[Mapping[Place, Dogfight]]({}, "turn")
UNSEEN_FIGHTS = Fact[frozenset[Place]](frozenset(), "turn")
"""Where an air combat may have been begun, or fought, before the first log."""
ASKED = Fact[Mapping[Place, bool]]({}, "phase")
"""Where the other side has been asked for its aircraft, and whether it has answered."""
TABLE_MARKER = Fact("")
"""The marker that is named to pay for the Cyberwar table, and so adds nothing to an air combat."""


def is_contested(state: State, place: Place) -> bool:
    return all(over(state, place, side) for side in state.game.sides)


def against_mission(state: State, place: Place) -> Iterator[Finding]:
    """Objections to the roll that the aircraft over a hex have come for."""
    yield from unfit(state, place)
    fight = state[DOGFIGHTS].get(place)
    if place in state[UNSEEN_FIGHTS]:
        yield unchecked(
            "air.unknown",
            f"Only earlier logs would show how the air combat over {place.id} went.",
            places=(place,),
        )
    elif is_contested(state, place) and not (fight and (len(fight.rolls) == 2 or fight.unclear)):
        message = f"Both sides had aircraft in {place.id}, and no air combat was fought."
        aircraft = tuple(over(state, place))
        # An aircraft that nobody saw, and that met no air combat, most likely never flew.
        unlikely = slips.VERY_RARE * any(state[MISSIONS][piece.id].guessed for piece in aircraft)
        yield illegal("air.combat-skipped", message, pieces=aircraft, places=(place,), unlikely=unlikely)
    elif place in state.book[Interception].unasked(state):
        yield silent("The other side may first send an aircraft.")


def end_mission(state: State, place: Place) -> None:
    """Whether or not its aircraft have been taken home."""
    take_off(state, place)
    for piece in over(state, place):
        assign(state, piece.id, None)
    state.drop(DOGFIGHTS, place)
    state[UNSEEN_FIGHTS] -= {place}
    state[ASKED] = {}


def lose(state: State, piece: Piece, how: str = "was lost", rule: str = "") -> None:
    side = state.position.side(piece)
    chore = Chore(side, f"eliminate the {piece.name} that {how}", "air.not-eliminated", state.moment, rule)
    state.put(piece.moved(state.position.dead_pile(piece)), chore)
    assign(state, piece.id, None)


class Interception(Verb):
    """The phasing side asks for the other's aircraft, and the other may send none. Neither shows on the table."""

    id = "intercept"

    def unasked(self, state: State) -> list[Place]:
        side = state.side
        if not (side and (state[PLANS] or state[MISSIONS]) and ready(state, other(side))):
            return []
        missions = (m.place for id_, m in state[MISSIONS].items() if state.position.side(state[id_]) == side)
        places = (
            state[PLANS]
            if "combat" in state.phase.does
            else missions
            if "interdiction" in state.phase.does
            else ()
        )
        return [
            place
            for place in places
            if not (place in state[ASKED] or place in state[DOGFIGHTS] or over(state, place, other(side)))
        ]

    def _unanswered(self, state: State) -> list[Place]:
        return [place for place, answered in state[ASKED].items() if not answered]

    @only_with("combat", "interdiction", ASKED)
    def offers(self, state: State) -> Iterator[Action]:
        return (Action(self.id, place=place) for place in self._unanswered(state) or self.unasked(state))

    def perform(self, state: State, action: Action) -> None:
        assert action.place
        state[ASKED] = {**state[ASKED], action.place: action.place in state[ASKED]}

    def side_of(self, state: State, action: Action) -> str:
        return other(state.side) if action.place in state[ASKED] else state.side

    @only_with(ASKED)
    def owed(self, state: State) -> Iterator[Owed]:
        for place in self._unanswered(state):
            yield Owed(
                other(state.side),
                f"send an aircraft to {place.id}, or decline to",
                (place,),
                (FLY, self.id),
                True,
            )

    def words(self, state: State, action: Action) -> str:
        where = action.place.id if action.place else ""
        return (
            f"send no aircraft to {where}"
            if action.place in state[ASKED]
            else f"ask for the enemy's aircraft over {where}"
        )


class AirCombat(Verb):
    id = "air-combat"
    forms = (Form.ROLL,)
    buttons = ("air-combat",)
    faults = ("air.combat-skipped", "air.rolled-twice", "air.not-eliminated", "cyberwar.against-sac")

    def join(self, state: State) -> None:
        if not state.known:
            seen = {
                (piece.place, state.position.side(piece))
                for piece in state.position.select("air")
                if piece.on_map
            }
            state[UNSEEN_FIGHTS] = frozenset(
                place for place, side in seen if place and (place, other(side)) in seen
            )

    def _pending(self, state: State) -> Iterator[tuple[Place, Piece]]:
        """Each aircraft that has yet to roll, the phasing side's first."""
        missions = state[MISSIONS]
        for place in (
            dict.fromkeys(mission.place for mission in missions.values()) if len(missions) > 1 else ()
        ):
            rolled = state[DOGFIGHTS][place].rolls if place in state[DOGFIGHTS] else {}
            for side in (
                sorted(self.game.sides, key=lambda side: side != state.side)
                if is_contested(state, place)
                else ()
            ):
                if side not in rolled:
                    yield place, over(state, place, side)[0]

    @only_with(MISSIONS)
    def offers(self, state: State) -> Iterator[Action]:
        return (self.action(piece, place=place) for place, piece in self._pending(state))

    def meanings(self, state: State, seen: Action) -> list[Action]:
        if not seen.piece:
            return list(super().meanings(state, seen._replace(option="")))
        fought = (place for place, fight in state[DOGFIGHTS].items() if seen.piece in fight.aircraft.values())
        mission = state[MISSIONS].get(seen.piece)
        place = next(fought, mission.place if mission and is_contested(state, mission.place) else None)
        return [seen._replace(place=place)] if place else []

    def _played(self, state: State, side: str) -> list[str]:
        ids = cyberwar.expended(state, side)
        if state[TABLE_MARKER] and state.position.side(state[state[TABLE_MARKER]]) == side:
            ids = (
                [id_ for id_ in ids if id_ != state[TABLE_MARKER]] if state[TABLE_MARKER] in ids else ids[1:]
            )
        return ids

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        piece, place, side = state[action.piece], action.place, self.side_of(state, action)
        assert place
        fight = state[DOGFIGHTS].get(place)
        if fight and side in fight.rolls:
            message = f"{piece.name} had rolled for this air combat; the first roll stands."
            yield illegal("air.rolled-twice", message, pieces=(piece,), places=(place,))
            return
        yield from unfit(state, place)
        is_drop = "supply" in state.phase.does and state.position.units_at(place, state.side)
        if not (fight or place in state[PLANS] or is_drop or "interdiction" in state.phase.does):
            # This has the referee weigh a forgotten phase button.
            yield unchecked(
                "", "", unlikely=slips.IN_TROUBLE if "combat" in state.phase.does else slips.WRONG_PHASE_SIGN
            )
        for each in self.game.sides if fight else ():
            played = self._played(state, each)
            if played and fight and "sac" in state[fight.aircraft[other(each)]].counter.tags:
                marker, cause = state[played[0]], Cause(pieces=(played[0],))
                message = f"One {marker.name} was played against a SAC unit."
                yield illegal("cyberwar.against-sac", message, pieces=(marker,), places=(place,), cause=cause)

    def perform(self, state: State, action: Action) -> None:
        place, side = action.place, self.side_of(state, action)
        assert place
        fight = state[DOGFIGHTS].get(place) or Dogfight(
            {each: over(state, place, each)[0].id for each in self.game.sides}
        )
        is_new = side not in fight.rolls
        spoiled = any(each.code in ("air.rolled-twice", "cyberwar.against-sac") for each in state.objections)
        fight = Dogfight(
            fight.aircraft,
            {side: action.total, **fight.rolls},
            fight.unclear or spoiled or place in state[UNSEEN_FIGHTS],
        )
        take_off(state, place)
        state[DOGFIGHTS] = {**state[DOGFIGHTS], place: fight}
        if fight.unclear:
            state[PARDONED] = state[PARDONED].union(fight.aircraft.values())
        if is_new and len(fight.rolls) == 2 and place not in state[UNSEEN_FIGHTS]:
            self._decide(state, fight, place)

    def _decide(self, state: State, fight: Dogfight, place: Place) -> None:
        aircraft = {side: state[id_] for side, id_ in fight.aircraft.items()}
        played = {side: self._played(state, side) for side in aircraft}
        totals = {side: fight.rolls[side] + len(played[side]) for side in aircraft}
        aborted = [side for side in sorted(aircraft) if fight.rolls[side] == ABORT]
        beaten = aborted or [side for side in sorted(aircraft) if totals[side] <= totals[other(side)]]
        cyberwar.use_up(state, (id_ for ids in played.values() for id_ in ids))
        for side in beaten if not fight.unclear else ():
            assign(state, aircraft[side].id, None)
            if not aborted:
                lose(state, aircraft[side])
        rolls = (
            f"{p.name} rolls {fight.rolls[s]}" + (f"+{len(played[s])}" if played[s] else "")
            for s, p in aircraft.items()
        )
        fates = (f"{aircraft[side].name} {'aborts' if aborted else 'is shot down'}" for side in beaten)
        message = f"Air combat over {place.id}: {listed(rolls)}, so {listed(fates)}."
        state.say(legal("air.combat-resolved", message, pieces=tuple(aircraft.values()), places=(place,)))

    def end_phase(self, state: State) -> None:
        if cyberwar.FIGHTING.intersection(state.phase.does):
            for place in state[DOGFIGHTS]:
                # One that came after the fight may be meant for the next phase, with the button forgotten.
                late = {id_: each for id_, each in state[MISSIONS].items() if each == Mission(place)}
                state[MISSIONS] = {id_: each for id_, each in state[MISSIONS].items() if id_ not in late}
                end_mission(state, place)
                state[MISSIONS] = {**state[MISSIONS], **late}

    @only_with(MISSIONS)
    def owed(self, state: State) -> Iterator[Owed]:
        for place, piece in self._pending(state):
            side = state.position.side(piece)
            stealthy = "sac" in over(state, place, other(side))[0].counter.tags
            verbs = (self.id,) if stealthy else (self.id, cyberwar.Expend.id)
            yield Owed(side, f"roll for the air combat over {place.id}", (place,), verbs)

    def words(self, state: State, action: Action) -> str:
        return f"roll for {state[action.piece].name} in the air combat"
