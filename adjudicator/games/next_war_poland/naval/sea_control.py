"""Who controls each sea and Inshore Box [S7.2, 5.6.1, 6.6.2.1, 6.6.3]."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, Owed, legal
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.superiority import Superiority
from adjudicator.games.next_war_poland.naval.fleets import Fleets
from adjudicator.games.next_war_poland.naval.withdrawals import Withdraw
from adjudicator.games.next_war_poland.setting.campaign import OPENING_PHASES
from adjudicator.games.next_war_poland.setting.initiative import Initiative
from adjudicator.games.next_war_poland.setting.markers import Markers, number_in
from adjudicator.games.next_war_poland.setting.steps import STEP, Step, WarRoll
from adjudicator.games.next_war_poland.setting.terms import ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, site_harm
from adjudicator.games.next_war_poland.supply.network import BALTIC_SEAS
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.chart_rolls import ChartRoll
from wargame.places import Place
from wargame.sequence import SETUP

INSHORE = tuple(
    f"{coast}-inshore"
    for coast in ("germany", "bornholm", "poland", "kaliningrad", "courland", "gotland", "riga", "estonia")
)

ROLLED = Fact[frozenset[str]](frozenset(), "turn")
HELD = Fact[tuple[tuple[str, str], ...]]((), "turn")
"""Who held each sea before this turn's first roll."""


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
        if box.id in BALTIC_SEAS:
            return "the Allies control it already" if holder == ALLIED else ""
        if there - {holder}:
            return ""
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
            yield self.awaits(ALLIED, f"roll for control of {self.at(self.theatre[offer.option])}")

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
            holds[f"{side}-air"] = max(self.book[Initiative].lead_in_the_air(state, side) - 1, 0) * bool(
                state.moment.turn
            )
            holds[f"{side}-ports"] = sum(self.control.holder(state, port) == side for port in working)
        return self.on("sea-control", "", f"Control of {self.at(box)}", at=box).given(holds)

    def perform(self, state: State, action: Action) -> None:
        self.book[Superiority].settle(state)
        super().perform(state, action)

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
