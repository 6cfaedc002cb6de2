"""Marines go where their ships take them [S8.5.6, S8.5.8]."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import (
    legal,
    unchecked,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Passage, Verb
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.movement.marches import CARRIED, Marches
from adjudicator.games.next_war_poland.naval.ships import VOYAGES, Fleets
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_marine
from adjudicator.games.next_war_poland.territory.control import LANDED, Control
from wargame.places import Place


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

    def _is_plain(self, state: State, unit: Piece, to: Place) -> bool:
        """It follows its ship, or lands in a Land Area from an Inshore Box that no enemy holds or sails in."""
        start, side = unit.place, state.position.side(unit)
        if not (start and self.theatre.is_sea(start) and state.is_for("movement", side)) or to.hex:
            return False
        amphs = state.position.select("amph")
        if self.theatre.is_sea(to):
            return any(state[VOYAGES].get(ship.id, (None, None))[:2] == (start, to) for ship in amphs)
        foe = enemy_of(side)
        is_safe = self.book[Control].holder(state, start) != foe and not self.book[Fleets].ships_in(
            state, start, foe
        )
        waited = unit.id not in state[CARRIED] and any(ship.place == start for ship in amphs)
        return (
            start.kind == "box"
            and to in state.world.neighbours(start)
            and is_safe
            and waited
            and not self.campaign.barred(side, to)
        )

    def perform(self, state: State, action: Action) -> None:
        unit, to = self.book[Marches].ends(state, action)
        message = f"Embarking, and an assault on a beach, are not checked: {unit.name} went to {self.at(to)}."
        route = (unit.place, to) if unit.place else ()
        if self._is_plain(state, unit, to):
            how = "sails with its AMPH to" if self.theatre.is_sea(to) else "lands from its AMPH in"
            state.say(
                legal(
                    "naval.moved",
                    f"{unit.name} {how} {self.at(to)}.",
                    rule="6.2",
                    pieces=(unit,),
                    places=(to,),
                    route=route,
                )
            )
        else:
            state.say(unchecked("naval.unknown", message, pieces=(unit,), places=(to,), route=route))
        state.handle(action)
        state[LANDED] |= {unit.id}
        if self.theatre.is_sea(to):
            state[CARRIED] |= {unit.id}
        state.pass_through(Passage(unit, to))
