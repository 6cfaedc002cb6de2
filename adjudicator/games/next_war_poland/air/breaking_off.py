"""Leaving an air combat by choice [S22.6.5, S22.6.6]."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Owed, legal
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.dogfights import (
    AIR_FIGHTS,
    BREAK_OFF,
    GIVING_WAY,
    Shot,
    fight_of,
    leave,
)
from adjudicator.games.next_war_poland.air.missions import mission_of, update
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND
from adjudicator.games.next_war_poland.setting.steps import Stepped
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.strikes.damage import Damage


class GiveWay(WarVerb):
    """An outflown transport loses a step or turns back."""

    id = "give-way"
    forms = (Form.DRAG, Form.FLIP)

    def meanings(self, state: State, seen: Action) -> Iterator[Action]:
        choice, mission = state[GIVING_WAY], mission_of(state, seen.piece)
        if not (choice and choice[0] == seen.piece):
            return
        if seen.form is Form.FLIP or state.position.role(seen.place):
            yield seen._replace(option="step")
        elif mission and seen.place == mission.start:
            yield seen._replace(option="back")

    def offers(self, state: State) -> Iterator[Action]:
        for id_, _ in filter(None, [state[GIVING_WAY]]):
            yield from (Action(self.id, Form.NONE, (id_,), option=way) for way in ("step", "back"))

    def owed(self, state: State) -> Iterator[Owed]:
        for id_, _ in filter(None, [state[GIVING_WAY]]):
            what = f"lose a step from {state[id_].name} or turn it back"
            yield self.awaits(state.position.side(state[id_]), what)

    def perform(self, state: State, action: Action) -> None:
        choice = state[GIVING_WAY]
        assert choice
        id_, state[BY_HAND] = choice
        if action.option == "step":
            self.book[Damage].lose_step(state, id_, "S22.6.5")
        if action.option == "back" or state.position.is_dead(state[id_]):
            leave(self, state, id_)

    def after(self, state: State, action: Action) -> None:
        if (choice := state[GIVING_WAY]) and action.verb != Shot.id:
            state[GIVING_WAY] = None
            # Its owner may show his choice later.
            if action.verb != self.id and (mission := mission_of(state, choice[0])):
                update(state, mission._replace(loose=True))

    def words(self, state: State, action: Action) -> str:
        name = state[action.piece].name
        return f"lose a step from {name}" if action.option == "step" else f"turn {name} back"


class BreakOff(Stepped):
    id = BREAK_OFF
    forms = (Form.PRESS,)
    buttons = ("break-off",)

    def offers(self, state: State) -> Iterator[Action]:
        for fight in state[AIR_FIGHTS]:
            shots = self.book[Shot].to_fire(state, fight)
            if fight.fired and shots and shots[0][1] > fight.volley[0]:
                planes = (state[id_] for id_ in fight.aims if id_ not in fight.out)
                yield from (self.action(piece) for piece in planes if is_a(piece, "aircraft"))

    def fits(self, state: State, seen: Action) -> bool:
        return bool(fight_of(state, seen.piece) or mission_of(state, seen.piece))

    def perform(self, state: State, action: Action) -> None:
        piece = state[action.piece]
        leave(self, state, piece.id)
        state.say(legal("air.broke-off", f"{piece.name} breaks off.", rule="S22.6.6", pieces=(piece,)))

    def words(self, state: State, action: Action) -> str:
        return f"break off with {state[action.piece].name}"
