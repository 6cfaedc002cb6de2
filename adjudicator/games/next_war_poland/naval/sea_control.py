"""Who controls each sea and Inshore Box, and the clearing of mines [S7.2, S7.5.2, 5.6.1, 5.6.4.1, 6.6.2.1, 6.6.3]."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, Owed, legal
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.naval.ships import Fleets, Withdraw
from adjudicator.games.next_war_poland.setting.campaign import OPENING_PHASES
from adjudicator.games.next_war_poland.setting.markers import Markers, number_in
from adjudicator.games.next_war_poland.setting.steps import STEP, Step, WarRoll
from adjudicator.games.next_war_poland.setting.terms import ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, site_harm
from adjudicator.games.next_war_poland.supply.network import BALTIC_SEAS
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.chart_rolls import ChartRoll, Effect
from wargame.places import Place
from wargame.sequence import SETUP

INSHORE = tuple(
    f"{coast}-inshore"
    for coast in ("germany", "bornholm", "poland", "kaliningrad", "courland", "gotland", "riga", "estonia")
)
MOST_SWEEPS = 2

ROLLED = Fact[frozenset[str]](frozenset(), "turn")
HELD = Fact[tuple[tuple[str, str], ...]]((), "turn")
"""Who held each sea before this turn's first roll."""
SWEPT = Fact[frozenset[tuple[str, Place]]](frozenset(), "turn")


class SeaControl(WarRoll):
    id = "roll-sea-control"
    buttons = (*INSHORE, *BALTIC_SEAS)
    steps = (Step.SEA_CONTROL,)
    codes = ("naval.control-rolled", "naval.unknown")
    faults = ("naval.no-roll-due",)

    def prepare(self) -> None:
        self.control, self.fleets = self.book[Control], self.book[Fleets]

    def _fleets_in(self, state: State, box: Place) -> set[str]:
        return {side for side in self.game.sides if self.fleets.ships_in(state, box, side, fighting=True)}

    def _not_due(self, state: State, box: Place) -> str:
        holder, there = self.control.holder(state, box), self._fleets_in(state, box)
        if box.id in state[ROLLED]:
            return "it has had its roll"
        if state.moment.turn and self.book[Weather].now(state) == "storm":
            return "there is a storm"
        if there - {holder}:
            return ""
        if box.id in BALTIC_SEAS:
            return "the Allies control it already" if holder == ALLIED else ""
        before = dict(state[HELD])
        seas = {before.get(sea.id, self.control.holder(state, sea)) for sea in self.theatre.seas(box)} - {""}
        return "" if seas - {holder} else "it is rolled for only when another side controls its sea"

    def _is_time(self, state: State) -> bool:
        is_played = self.terms.campaign or (self.terms.naval and state.moment.turn > 1)
        return is_played and state.moment.phase in (SETUP, *OPENING_PHASES)

    def offers(self, state: State) -> Iterator[Action]:
        if (
            state.moment.phase == "initiative"
            and self._is_time(state)
            and (state[STEP] == Step.SEA_CONTROL or not self.terms.advanced)
        ):
            due = (id_ for id_ in self.buttons if not self._not_due(state, self.theatre[id_]))
            yield from (self.action()._replace(option=id_) for id_ in list(due)[:1])

    def ahead(self, state: State) -> Iterator[Action]:
        due = (
            id_
            for id_ in self.buttons
            if self._is_time(state) and not self._not_due(state, self.theatre[id_])
        )
        return (self.action()._replace(option=id_) for id_ in due)

    def is_pending(self, state: State) -> bool:
        return any(self.offers(state))

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in () if self.terms.advanced else self.offers(state):
            yield Owed(
                ALLIED,
                f"roll for control of {self.at(self.theatre[offer.option])}",
                (),
                (self.id,),
                optional=True,
            )

    def fits(self, state: State, seen: Action) -> bool:
        return self._is_time(state)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        yield from super().objections(state, action)
        if why := self._not_due(state, box := self.theatre[action.option]):
            yield self.breach(
                state,
                "naval.no-roll-due",
                f"There is a roll for {self.at(box)}, but {why}.",
                rule="S7.2",
                places=(box,),
            )

    def roll(self, state: State, action: Action) -> ChartRoll:
        box, tracks, world = self.theatre[action.option], self.book[Tracks], state.world
        shores = {
            land
            for sea in self.theatre.seas(box)
            for land in world.neighbours(sea)
            if self.theatre.is_land_area(land)
        }
        islands = shores & self.theatre.where("island")
        ports = (
            p
            for p in shores - islands
            if box.kind == "area" and p.id != "poland-area" and self.theatre.has(p, {"port"})
        )
        working = [port for port in ports if site_harm(state, port, "port") < DESTROYED]
        holds = {"submarines": tracks.value(state, "submarines"), "asw": tracks.value(state, "asw")}
        for side in self.game.sides:
            ships = self.fleets.ships_about(state, box, side)
            holds[f"{side}-ships"] = sum(1 + (ship.counter.id == "usn-cvn") for ship in ships)
            holds[f"{side}-islands"] = sum(self.control.holder(state, island) == side for island in islands)
            holds[f"{side}-ports"] = sum(self.control.holder(state, port) == side for port in working)
        return self.on("sea-control", "", f"Control of {self.at(box)}", at=box).given(holds)

    def _bar(self, state: State, box: Place, side: str) -> str:
        """Why the side that the roll favours does not get it."""
        there = self._fleets_in(state, box)
        if enemy_of(side) in there:
            return "enemy warships are there"
        if side == ALLIED and not (state.moment.turn or self.terms.advanced):
            return "the Allies gain no sea before the game"
        west = (
            BALTIC_SEAS[: BALTIC_SEAS.index(box.id)][-1:] if box.id in BALTIC_SEAS and side == ALLIED else ()
        )
        lacking = (
            sea for sea in map(self.theatre.__getitem__, west) if self.control.holder(state, sea) != ALLIED
        )
        return next((f"the Allies must first control {self.at(sea)}" for sea in lacking), "")

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        box = roll.places[0]
        side = next((side for side in self.game.sides if (result or "").lower() == side), "")
        state[HELD] = state[HELD] or tuple(
            (id_, self.control.holder(state, self.theatre[id_])) for id_ in BALTIC_SEAS
        )
        state[ROLLED] |= {box.id}
        if side and (why := self._bar(state, box, side)):
            state.say(
                legal(
                    "naval.control-rolled",
                    f"{self.at(box)} is contested instead: {why}.",
                    rule="5.6.1",
                    places=(box,),
                )
            )
            side = ""
        if side and self.control.holder(state, box) != side:
            self.book[Withdraw].drive_out(state, box, enemy_of(side))
        for each in self.game.sides:
            shown = number_in(state, box, f"{each}-control")
            self.book[Markers].require(
                state, box, f"{each}-control", max(shown, 1) if each == side else 0, ALLIED, "S7.2"
            )


class Sweeping(WarRoll):
    """A log does not show who laid a mine, so the side that controls its Inshore Box is taken to sweep it."""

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
        return self.book[Control].holder(state, self._box(state, place)) if place else ""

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
        if marker.place.id == "north-sea":
            helped = marker.place in ships and self.theatre["bornholm-basin"] in ships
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
