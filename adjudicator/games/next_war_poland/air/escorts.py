"""Escorts and Wild Weasels [S23.1]."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.aircraft import SUPERIORITY, Aircraft
from adjudicator.games.next_war_poland.air.missions import CREW, MISSIONS, TRANSPORTS, Kind, Mission, update
from adjudicator.games.next_war_poland.setting.steps import Step, Stepped

MOST_ESCORTS = 2


class Accompany(Stepped):
    """An escort or a Wild Weasel joins the mission that is being named, or else its side's latest."""

    id = "accompany"
    forms = (Form.PRESS,)
    buttons = ("escort", "suppress")
    steps = (Step.AIR_STRIKES,)

    def _mission(self, state: State, side: str) -> Mission | None:
        flights = (m for m in (state[CREW], *reversed(state[MISSIONS])) if m and m.side == side and m.pieces)
        mission = next(
            (m for m in flights if m.kind in (Kind.AIR, Kind.AIR_SUPPORT, Kind.MINING, *TRANSPORTS)), None
        )
        return mission if mission and self.terms.advanced and not mission.rolls else None

    def offers(self, state: State) -> Iterator[Action]:
        for side in self.game.sides if state[MISSIONS] else ():
            for button in self.buttons if self._mission(state, side) else ():
                for piece in state.position.select(self.game.actions[button].on):
                    action = Action(self.id, Form.PRESS, (piece.id,), option=button)
                    if state.position.side(piece) == side and not self._objection(state, action):
                        yield action

    def fits(self, state: State, seen: Action) -> bool:
        return bool(seen.piece and self._mission(state, self.side_of(state, seen)))

    def _objection(self, state: State, action: Action) -> str:
        piece = state[action.piece]
        aircraft = self.book[Aircraft]
        mission = self._mission(state, self.side_of(state, action))
        assert mission
        either = action.option == "suppress" or self.uses("ready-escorts")
        box = "ready" if either and aircraft.box(state, piece) == "ready" else SUPERIORITY
        if why := aircraft.unready(state, piece, "air" if action.option == "escort" else "strike", box):
            return why
        if not aircraft.reaches(state, piece, mission.place):
            return "it lacks the range"
        return (
            f"a mission may have {MOST_ESCORTS} of those"
            if len(mission.escorts + mission.weasels) >= MOST_ESCORTS
            else ""
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if why := self._objection(state, action):
            piece = state[action.piece]
            yield self.breach(
                state,
                "mission.not-able",
                f"{piece.name} goes with the mission, but {why}.",
                rule="S23.1",
                pieces=(piece,),
            )

    def perform(self, state: State, action: Action) -> None:
        mission = self._mission(state, self.side_of(state, action))
        assert mission
        if action.option == "escort":
            joined = mission._replace(escorts=(*mission.escorts, action.piece))
        else:
            joined = mission._replace(weasels=(*mission.weasels, action.piece))
        if mission is state[CREW]:
            state[CREW] = joined
        else:
            update(state, joined)
        self.book[Aircraft].land(state, action.piece)
