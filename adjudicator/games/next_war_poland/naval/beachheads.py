"""Where a Beachhead marker may be put, and how one is lost [S8.5.8.2, S8.5.8.4]."""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, legal
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.combat.battles import Aftermath
from adjudicator.games.next_war_poland.combat.cells import cell_of
from adjudicator.games.next_war_poland.naval.beaches import ASSAULTS, STANDING, Assault, Beaches, beachhead_in
from adjudicator.games.next_war_poland.setting.campaign import has_had_its_move
from adjudicator.games.next_war_poland.setting.markers import Markers, fresh_id
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import BEACHHEADS
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.battles import BATTLES
from wargame.places import Place

MARKER, RULE = BEACHHEADS[ALLIED], "S8.5.8.2"
TURNS_AWAY = 2
LOST = Fact[tuple[int, ...]](())
"""The turns on which one came off."""


class Beachheads(WarVerb):
    id = "beachhead"
    forms = (Form.ADD, Form.DRAG, Form.REMOVE)
    faults = ("naval.no-beachhead",)
    routine = True
    rethought_until = "phase"
    early = Leeway(within=8)

    def _standing(self, state: State) -> frozenset[Place]:
        return frozenset(p for p in self.marked_hexes(state, MARKER) if beachhead_in(state, p, ALLIED))

    def begin_phase(self, state: State) -> None:
        state[STANDING] = self._standing(state)

    def end_phase(self, state: State) -> None:
        is_due = has_had_its_move(state, ALLIED) and self.book[Weather].now(state) != "storm"
        for place in sorted(self._standing(state)) if is_due else ():
            if not self.book[Beaches].offshore(state, place):
                self.book[Markers].require(state, place, MARKER, 0, ALLIED, RULE)
        state[LOST] += (state.moment.turn,) * max(len(state[STANDING]) - len(self._standing(state)), 0)

    def _counter(self, state: State, action: Action) -> str:
        return action.option if action.form is Form.ADD else state[action.piece].counter.id

    def fits(self, state: State, seen: Action) -> bool:
        return self._counter(state, seen) in BEACHHEADS.values() and state.moment.turn > 0

    def _objection(self, state: State, action: Action, place: Place) -> str:
        beaches, occupied = self.book[Beaches], bool(self.stack(state, place, ALLIED))
        if self._counter(state, action) != MARKER:
            return "the Non-Allied side has no AMPH"
        away = sum(turn + TURNS_AWAY > state.moment.turn for turn in state[LOST])
        others = sum(marker.on_map and marker.id != action.piece for marker in state.position.select(MARKER))
        if others + away >= (most := self.game.counters[MARKER].count):
            return f"there are {most} markers, and one that comes off is away for {TURNS_AWAY} turns"
        if occupied and Assault(place, state.moment.turn) in state[ASSAULTS].values():
            return ""
        if not (beaches.is_beach(state, place) and beaches.offshore(state, place)):
            return "that is no beach with an AMPH next to it"
        if self.book[Control].holder(state, place) != ALLIED:
            return "that beach has been neither assaulted nor taken"
        in_time = has_had_its_move(state, ALLIED) or (occupied and "combat" in state.phase.does)
        return "" if in_time else "that is done in a friendly move, or in a combat segment with a unit there"

    def _is_put_down(self, action: Action) -> bool:
        return action.form is not Form.REMOVE and self.theatre.is_in_play(action.place)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        place = action.place if self._is_put_down(action) else None
        if place and place not in state[STANDING] and (why := self._objection(state, action, place)):
            yield self.breach(
                state,
                "naval.no-beachhead",
                f"A beachhead is put in {self.at(place)}, but {why}.",
                past=state.moment == state.joined,
                rule=RULE,
                places=(place,),
                reconstructed="markers" in why,
            )

    def perform(self, state: State, action: Action) -> None:
        if not self._is_put_down(action) and action.form is not Form.ADD:
            self._pay_a_step(state, state[action.piece].place)
        elif action.place and self._is_put_down(action) and not state.objections:
            message = f"A beachhead is set up in {self.at(action.place)}."
            state.say(legal("naval.beachhead", message, rule=RULE, places=(action.place,)))
        state.handle(action)

    def _pay_a_step(self, state: State, place: Place | None) -> None:
        battles = self.book[Aftermath]
        for battle in (b for b in state[BATTLES] if b.target == place and not b.is_closed):
            cell = cell_of(battle)
            lost = sum(fate.lost for fate in battles.fates(state, battle, battle.defenders))
            if battle.defenders.side == ALLIED and lost < cell.steps[1]:
                battles.amend(state, battle, replace(cell, steps=(cell.steps[0], cell.steps[1] - 1)))

    def after(self, state: State, action: Action) -> None:
        for battle in state[BATTLES][-1:] if action.verb == COMBAT_ROLL else ():
            side, steps = battle.defenders.side, sum(unit.steps for unit in battle.defenders.units.values())
            is_this = (battle.target, battle.moment) == (action.place, state.moment)
            if is_this and beachhead_in(state, battle.target, side) and cell_of(battle).steps[1] > steps:
                self.book[Markers].require(state, battle.target, BEACHHEADS[side], 0, side, "S8.5.8.4")

    def offers(self, state: State) -> Iterator[Action]:
        if not {"movement", "combat"}.intersection(state.phase.does) or state.side != ALLIED:
            return
        standing, ships = self._standing(state), state.position.select("amph")
        offshore = (ship.place for ship in ships if ship.place and ship.place.hex)
        for place in dict.fromkeys(near for sea in offshore for near in state.world.neighbours(sea)):
            if (
                place not in standing
                and place not in state[STANDING]
                and not self.stack(state, place, NON_ALLIED)
            ):
                yield Action(self.id, Form.ADD, (fresh_id(state, MARKER),), place, amount=0, option=MARKER)
        for place in sorted(standing & state[STANDING]) if has_had_its_move(state, ALLIED) else ():
            yield self.action(*beachhead_in(state, place, ALLIED), form=Form.REMOVE)

    def side_of(self, state: State, action: Action) -> str:
        return ALLIED

    def words(self, state: State, action: Action) -> str:
        if action.form is Form.REMOVE:
            return f"give up the beachhead in {self.at(state[action.piece].place)}"
        return f"set up a beachhead in {self.at(action.place)}"
