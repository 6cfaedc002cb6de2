"""Who may engage whom, for air superiority and in interception [S22.6.2, S24.4]."""

from adjudicator.engine.findings import legal, names
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.aircraft import SUPERIORITY, Aircraft
from adjudicator.games.next_war_poland.air.dogfights import AIR_FIGHTS, Fight, fight_of, update_fight
from adjudicator.games.next_war_poland.air.flights import DETECT
from adjudicator.games.next_war_poland.air.missions import MISSIONS, Mission, mission_of, update
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.steps import STEP, Sequence, Step
from adjudicator.games.next_war_poland.setting.terms import enemy_of

MOST_A_SIDE = 2


class Engagements(WarRule):
    """The verbs that name missions ask it."""

    faults = ("air.wrong-opponent",)

    def prepare(self) -> None:
        self.aircraft = self.book[Aircraft]

    def opponents(self, state: State, piece: Piece) -> list[Piece]:
        foe = enemy_of(state.position.side(piece))
        if state[STEP] == Step.AIR_SUPERIORITY:
            return [] if fight_of(state, piece.id) else self.aircraft.in_box(state, SUPERIORITY, foe)
        seen = (m for m in state[MISSIONS] if m.side == foe and m.detection == "ED")
        return [
            state[id_]
            for m in seen
            for id_ in m.everyone
            if id_ not in m.gone and not fight_of(state, piece.id)
        ]

    def objection(self, state: State, piece: Piece, target: Piece) -> str:
        mine = fight_of(state, piece.id)
        theirs = fight_of(state, target.id)
        mission = mission_of(state, target.id)
        if state.position.side(piece) == state.position.side(target):
            return "they are on one side"
        if mine and mine is theirs:
            return "it has left the fight" if {piece.id, target.id} & mine.out else ""
        if theirs and theirs.mission is not None and piece.id in state[MISSIONS][theirs.mission].escorts:
            return ""
        if mission:
            return self._no_interception(state, piece, target, mission)
        if not self.book[Sequence].is_time_for(state, Step.AIR_SUPERIORITY):
            return "that aircraft is on no mission"
        if why := self.aircraft.unready(state, piece, "air", SUPERIORITY):
            return why
        if self.aircraft.box(state, target) != SUPERIORITY:
            return "that aircraft is not in the Air Superiority Box"
        if mine and (theirs or mine.fired or len(mine.aims) > MOST_A_SIDE):
            return "it has its engagement already"
        if fight := mine or theirs:
            if fight.fired or len(fight.aims) > MOST_A_SIDE:
                return "a fight has two against one at most, and nobody joins once it has begun"
            lone = state.position.side(piece if mine else target)
            if free := [
                p for p in self.aircraft.in_box(state, SUPERIORITY, lone) if not fight_of(state, p.id)
            ]:
                return f"two may take on one only when {names(free)} has an opponent"
        return ""

    def _no_interception(self, state: State, piece: Piece, target: Piece, mission: Mission) -> str:
        fight = next((each for each in state[AIR_FIGHTS] if each.mission == mission.number), Fight({}))
        if mission.detection != "ED":
            return "only a mission that is detected early can be intercepted"
        if any(roll != DETECT for roll, _ in mission.rolls) or target.id in mission.gone:
            return "that mission is past interception"
        if piece.id not in fight.aims:
            guards_fleet = (
                self.aircraft.base(state, piece) == "carrier"
                and mission.place
                and self.theatre.is_sea(mission.place)
            )
            box = "ready" if guards_fleet and self.aircraft.box(state, piece) == "ready" else SUPERIORITY
            if why := self.aircraft.unready(state, piece, "air", box):
                return why
            if not self.aircraft.reaches(state, piece, mission.place):
                return "it lacks the range"
            if sum(id_ not in mission.everyone for id_ in fight.aims) >= MOST_A_SIDE:
                return f"a mission may meet {MOST_A_SIDE} interceptors"
        free = [state[id_] for id_ in mission.escorts if id_ not in fight.aims and id_ not in mission.gone]
        return f"the escort, {names(free)}, must be engaged first" if free and target not in free else ""

    def engage(self, state: State, piece: Piece, target: Piece) -> None:
        mission = mission_of(state, target.id)
        old = fight_of(state, piece.id) or fight_of(state, target.id)
        if mission and not old:
            old = next((each for each in state[AIR_FIGHTS] if each.mission == mission.number), None)
        fight = old or Fight({}, mission.number if mission else None)
        fight = fight._replace(aims={target.id: piece.id, **fight.aims, piece.id: target.id})
        update_fight(state, old, fight)
        if fight.mission is None:
            state[STEP] = max(state[STEP], Step.AIR_SUPERIORITY)
        elif mission:
            update(state, mission._replace(intercepted=mission.intercepted | {target.id}))
            self.aircraft.land(state, piece.id)
        state.say(
            legal(
                "air.engaged", f"{piece.name} engages {target.name}.", rule="S22.6.2", pieces=(piece, target)
            )
        )
