"""Laying mines and clearing them [S7.5, S23.6, 5.6.4]."""

from collections.abc import Iterator
from functools import cached_property

from adjudicator.engine.actions import END_PHASE, Action, Form
from adjudicator.engine.findings import Finding, Owed, legal, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.missions import MISSIONS, Kind, Mission, launch
from adjudicator.games.next_war_poland.naval.fleets import DENSEST, MINED_BY
from adjudicator.games.next_war_poland.naval.ships import MINELAYERS, VOYAGES
from adjudicator.games.next_war_poland.setting.campaign import OPENING_PHASES, has_had_its_move
from adjudicator.games.next_war_poland.setting.markers import Markers, fresh_id, number_in
from adjudicator.games.next_war_poland.setting.steps import STEP, Sequence, Step, Stepped, WarRoll
from adjudicator.games.next_war_poland.setting.terms import ALLIED
from adjudicator.games.next_war_poland.setting.theatre import ISLAND_MAPS, Theatre, is_a
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.chart_rolls import ChartRoll, Effect
from wargame.places import Place

MINES, SUBMARINES = "mines", "submarines"
PASSAGE = ("north-sea", "bornholm-basin")
"""A marker in either stands for one in the Danish straits."""
MOST_SWEEPS = 2

LAYER = Fact("", "turn")
"""The ship or the Submarine Threat marker that has been named to lay the next."""
LOOSE = Fact[frozenset[str]](frozenset(), "phase")
"""Markers that have been put down, and that nobody has yet been named for."""
SWEPT = Fact[frozenset[tuple[str, Place]]](frozenset(), "turn")


def can_be_mined(theatre: Theatre, place: Place) -> bool:
    if place.hex:
        return any(map(theatre.is_sea, (place, *theatre.world.neighbours(place))))
    return (
        place.id in PASSAGE or theatre.has(place, {"port"}) or (place.kind == "box" and theatre.is_sea(place))
    )


class Minefields(Stepped):
    """The marker is put down and its layer is named, in either order. Aircraft are named on the marker itself."""

    id = "lay-mines"
    forms = (Form.ADD, Form.DRAG, Form.PRESS)
    buttons = ("lay-mines", "non-allied-mining", "allied-mining")
    steps = (Step.AERIAL_MINING,)
    faults = ("naval.no-mines",)
    routine = True

    def _is_marker(self, state: State, action: Action) -> bool:
        counter = action.option if action.form is Form.ADD else state[action.piece].counter.id
        return counter == MINES

    def fits(self, state: State, seen: Action) -> bool:
        if seen.form is Form.PRESS:
            return bool(seen.piece) and (seen.option == self.id or seen.piece in state[LOOSE])
        if not (self._is_marker(state, seen) and self.theatre.is_in_play(seen.place)):
            return False
        return (
            seen.form is Form.ADD
            or seen.piece in state[LOOSE]
            or not self.theatre.is_in_play(state[seen.piece].place)
        )

    def _laying(self, state: State, action: Action) -> tuple[str, str, Place] | None:
        """The layer, the marker and the place, once this action has given all three. A side stands for its aircraft."""
        if action.form is not Form.PRESS:
            return (state[LAYER], action.piece, action.place) if state[LAYER] and action.place else None
        by_air = action.option != self.id
        marker = action.piece if by_air else max(state[LOOSE], default="")
        place = state[marker].place if marker else None
        layer = action.option.removesuffix("-mining") if by_air else action.piece
        return (layer, marker, place) if place else None

    def _is_in_reach(self, state: State, ship: Piece, place: Place) -> bool:
        here = ship.place
        if here is None or not self.theatre.is_in_play(here):
            return False
        if here.kind == "area":
            is_off_its_port = self.theatre.is_land_area(here) and place.kind == "box"
            return here == place or (is_off_its_port and place in state.world.neighbours(here))
        return here == place or (place in state.world.neighbours(here) and place.id not in PASSAGE)

    def _unable(self, state: State, layer: str, place: Place) -> str:
        if layer in self.game.sides:
            if not self.book[Sequence].is_time_for(state, Step.AERIAL_MINING):
                return "aircraft do that in a Strike Phase of the Advanced Game"
            if any((mission.kind, mission.side) == (Kind.MINING, layer) for mission in state[MISSIONS]):
                return "a side has one such mission in a Strike Phase"
        elif not has_had_its_move(state, state.position.side(state[layer])):
            return "that is done in a friendly movement segment"
        elif layer == SUBMARINES:
            return (
                ""
                if self.book[Tracks].value(state, layer) > 1
                else "the Submarine Threat may not fall below 1"
            )
        elif layer in (*state[VOYAGES], *state[MINELAYERS]):
            return "a ship lays one marker, instead of moving"
        elif not self._is_in_reach(state, state[layer], place):
            return "a ship mines only its own place or the next"
        return "there is a storm" if self.book[Weather].now(state) == "storm" else ""

    def _objection(self, state: State, layer: str, marker: str, place: Place) -> str:
        if not can_be_mined(self.theatre, place):
            return "only coasts, All-Sea hexes, ports, Inshore Boxes and the Danish straits are mined"
        if sum(p.counter.id == MINES and p.id != marker for p in state.position.at(place)) >= DENSEST:
            return f"their density there is {DENSEST} already"
        return self._unable(state, layer, place)

    def _words(self, state: State, layer: str, place: Place) -> str:
        by = f"{self.named(layer)} aircraft" if layer in self.game.sides else state[layer].name
        return f"Mines are laid in {self.at(place)} by {'submarines' if layer == SUBMARINES else by}"

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if (laying := self._laying(state, action)) and (why := self._objection(state, *laying)):
            message = f"{self._words(state, laying[0], laying[2])}, but {why}."
            yield self.breach(state, "naval.no-mines", message, rule="S7.5.1", places=laying[2:])

    def perform(self, state: State, action: Action) -> None:
        laying = self._laying(state, action)
        if action.form is not Form.PRESS:
            state.handle(action)
            state[LOOSE] |= {action.piece}
        elif not laying:
            state[LAYER] = action.piece
        if not laying:
            return
        layer, marker, place = laying
        state[LAYER], state[LOOSE] = "", state[LOOSE] - {marker}
        if not state.objections:
            state.say(
                legal("naval.mined", f"{self._words(state, layer, place)}.", rule="S7.5.1", places=(place,))
            )
        if layer in self.game.sides:
            self.take_step(state, action)
            launch(state, Mission(Kind.MINING, layer, (marker,), place=place))
        elif layer == SUBMARINES:
            self.book[Tracks].change(state, layer, -1, "the laying of mines")
        elif here := state[layer].place:
            state[MINELAYERS] |= {layer}
            state[MINED_BY] = {**state[MINED_BY], layer: here}

    def after(self, state: State, action: Action) -> None:
        if state[LAYER] and action.form is not Form.SAY and action.verb not in (self.id, END_PHASE):
            state[LAYER] = ""
        if state[LOOSE]:
            lying = (id_ for id_ in state[LOOSE] if id_ in state.position)
            state[LOOSE] = frozenset(id_ for id_ in lying if self.theatre.is_in_play(state[id_].place))

    def end_phase(self, state: State) -> None:
        for id_ in sorted(state[LOOSE]):
            message = f"Mines were put in {self.at(state[id_].place)}, and nobody was named as laying them."
            state.say(unchecked("naval.unknown", message, rule="S7.5.1", pieces=(state[id_],)))

    # Strict play names a ship or the submarines first, and aircraft last.

    def _places(self, state: State, layer: str) -> Iterator[Place]:
        places = self._minable
        if layer in state.position and is_a(ship := state[layer], "naval") and ship.place:
            places = [ship.place, *state.world.neighbours(ship.place)]
        return (place for place in places if not self._objection(state, layer, "", place))

    @cached_property
    def _minable(self) -> list[Place]:
        places = (place for place in self.game.world.places.values() if can_be_mined(self.theatre, place))
        return sorted(place for place in places if self.uses("island-maps") or place.board not in ISLAND_MAPS)

    def _air_sides(self, state: State) -> list[str]:
        sides = self.game.sides if state[STEP] == Step.AERIAL_MINING else ()
        return [side for side in sides if any(self._places(state, side))]

    def offers(self, state: State) -> Iterator[Action]:
        laid = sum(self.theatre.is_in_play(marker.place) for marker in state.position.select(MINES))
        has_marker = laid < self.game.counters[MINES].count and (self.terms.campaign or self.terms.naval)
        if state[LOOSE]:
            markers = tuple(sorted(state[LOOSE]))[:1]
            yield from (
                Action(self.id, Form.PRESS, markers, option=f"{s}-mining") for s in self._air_sides(state)
            )
        elif layer := state[LAYER] or (has_marker and min(self._air_sides(state), default="")):
            marker = (fresh_id(state, MINES),)
            yield from (
                Action(self.id, Form.ADD, marker, p, amount=0, option=MINES)
                for p in self._places(state, layer)
            )
        elif "movement" in state.phase.does and has_marker:
            for piece in state.position.select(self.game.actions[self.id].on):
                if state.position.side(piece) == state.side and any(self._places(state, piece.id)):
                    yield Action(self.id, Form.PRESS, (piece.id,), option=self.id)

    def owed(self, state: State) -> Iterator[Owed]:
        verbs = (self.id,) if (state[LAYER] or state[LOOSE]) and any(self.offers(state)) else ()
        if state[LAYER]:
            yield Owed(
                state.position.side(state[state[LAYER]]), "put down a Mines marker", (), verbs, optional=True
            )
        elif state[LOOSE]:
            yield Owed("", "say who laid the mines", (), verbs, optional=True)

    def words(self, state: State, action: Action) -> str:
        if action.form is not Form.PRESS:
            return f"put a Mines marker in {self.at(action.place)}"
        if action.option == self.id:
            return f"lay mines with {state[action.piece].name}"
        return f"lay those mines with {self.named(action.option.removesuffix('-mining'))} aircraft"


class Sweeping(WarRoll):
    """The side that controls its Inshore Box sweeps a marker, and the Allies sweep the straits."""

    id = "sweep-mines"
    buttons = ("sweep",)
    steps = (Step.NAVAL_DETECTION_AND_MINES,)
    codes = ("naval.swept", "naval.unknown")

    def _box(self, state: State, place: Place) -> Place:
        inshore = (
            p for p in state.world.neighbours(place) if p.kind == "box" and self.theatre.is_land_area(place)
        )
        return next(inshore, self.theatre.sea_box(place))

    def side_of(self, state: State, action: Action) -> str:
        place = state[action.piece].place
        if place is None or place.id in PASSAGE:
            return ALLIED if place else ""
        return self.book[Control].holder(state, self._box(state, place))

    def offers(self, state: State) -> Iterator[Action]:
        in_step = state.moment.phase == "initiative" and (
            state[STEP] == self.steps[0] or not self.terms.advanced
        )
        markers = (m for m in state.position.select("mines") if in_step and self.theatre.is_in_play(m.place))
        return map(self.action, markers)

    def fits(self, state: State, seen: Action) -> bool:
        return (
            bool(seen.piece)
            and self.theatre.is_in_play(state[seen.piece].place)
            and state.moment.phase in OPENING_PHASES
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        yield from super().objections(state, action)
        place, side = state[action.piece].place, self.side_of(state, action)
        reasons = (
            (
                state.moment.turn == 1 or self.book[Weather].now(state) == "storm",
                "not on turn 1 or in a storm",
            ),
            (not side, "only where a side controls the Inshore Box"),
            ((side, place) in state[SWEPT], "only once a turn in one place"),
            (
                sum(each == side for each, _ in state[SWEPT]) >= MOST_SWEEPS,
                f"only {MOST_SWEEPS} times a turn",
            ),
        )
        if why := next((words for holds, words in reasons if holds), ""):
            yield self.breach(
                state,
                "naval.no-roll-due",
                f"Mines are swept in {self.at(place)}, and that is done {why}.",
                rule="S7.5.2",
            )

    def roll(self, state: State, action: Action) -> ChartRoll:
        marker, side = state[action.piece], self.side_of(state, action) or ALLIED
        assert marker.place
        ships = {ship.place for ship in state.position.select(f"naval {side}")}
        if marker.place.id in PASSAGE:
            helped = all(self.theatre[sea] in ships for sea in PASSAGE)
        else:
            helped = marker.place in ships or (
                bool(marker.place.hex) and not ships.isdisjoint(state.world.neighbours(marker.place))
            )
        return self.on(
            "mine-clearing", "", f"Sweeping {self.at(marker.place)}", marker, at=marker.place
        ).given({"ship": helped})

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        left = max(number_in(state, roll.places[0], "mines") - 1, 0)
        self.book[Markers].require(
            state, roll.places[0], "mines", left, self.side_of(state, action) or ALLIED, "S7.5.2"
        )

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        state[SWEPT] |= {(self.side_of(state, action), roll.places[0])}
