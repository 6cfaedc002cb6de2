"""Marines go where their ships take them, and the naval rules are left to the players [S8.5.6, S8.5.8]."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import (
    unchecked,
)
from adjudicator.engine.rules import Passage, Verb
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.movement.marches import CARRIED, Marches
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.theatre import is_marine
from adjudicator.games.next_war_poland.territory.control import LANDED


class Sailing(Verb, WarRule):
    id = "sail"
    forms = (Form.DRAG,)
    routine = True
    rethought_until = "phase"

    def fits(self, state: State, seen: Action) -> bool:
        unit, to, theatre = state[seen.piece], seen.place, self.theatre
        if not (unit.is_unit and to and theatre.is_in_play(to) and theatre.is_in_play(unit.place)):
            return False
        # Ships also move in a storm and when they retreat, and marines land in a combat segment.
        if theatre.is_afloat(unit) or (is_marine(unit) and theatre.is_sea(to)):
            return True
        marches = self.book[Marches]
        if not (is_marine(unit) and marches.is_a_move(state, seen)):
            return False
        unit, to = marches.ends(state, seen)
        ships = [s.place for s in state.position.select("amph") if s.place and theatre.is_in_play(s.place)]
        offshore = any(theatre.is_sea(place) and to in state.world.neighbours(place) for place in ships)
        return (to in ships or offshore) and not marches.can_walk(state, unit, to)

    def offers(self, state: State) -> Iterator[Action]:
        for unit in (
            filter(is_marine, state.position.select("unit")) if "movement" in state.phase.does else ()
        ):
            side = state.position.side(unit)
            if (
                unit.place
                and self.theatre.is_afloat(unit)
                and state.is_for("movement", side)
                and unit.id not in state[CARRIED]
            ):
                near = (place for place in state.world.neighbours(unit.place) if not place.hex)
                yield from (self.action(unit, place=p) for p in near if not self.campaign.barred(side, p))

    def perform(self, state: State, action: Action) -> None:
        unit, to = self.book[Marches].ends(state, action)
        message = f"Naval movement and amphibious assault are not checked: {unit.name} went to {self.at(to)}."
        route = (unit.place, to) if unit.place else ()
        state.say(unchecked("naval.unknown", message, pieces=(unit,), places=(to,), route=route))
        state.handle(action)
        state[LANDED] |= {unit.id}
        if self.theatre.is_sea(to):
            state[CARRIED] |= {unit.id}
        state.pass_through(Passage(unit, to))
