"""Supply Points: what comes in, and what depots, S-400s and airdrops cost [S19.3 to S19.6, 13.7.4]."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, legal, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.forces.article_5 import ENTRY
from adjudicator.games.next_war_poland.setting.campaign import OPENING_PHASES, WarRule
from adjudicator.games.next_war_poland.setting.steps import STEP, Step, Stepped, WarRoll
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED, enemy_of, on_turn
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.setting.verbs import PieceThenPlace
from adjudicator.games.next_war_poland.strikes.damage import harm
from adjudicator.games.next_war_poland.supply.lines import Communications
from adjudicator.games.next_war_poland.supply.network import RESUPPLIED
from adjudicator.games.next_war_poland.supply.status import SECOND_PHASE_DONE, Logistics
from adjudicator.games.next_war_poland.supply.us_units import comes_free
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.battles import LOSE
from adjudicator.rules.chart_rolls import ChartRoll, Effect, chart_of
from adjudicator.rules.supply import CUT_OFF, OUT, UNMARKED
from adjudicator.rules.unseen import UnseenResults
from wargame.errors import InputError
from wargame.places import Place
from wargame.wording import counted

MOST_BY_AIR = 3
"""Supply Points in one phase."""

SITED = Fact[frozenset[str]](frozenset(), "turn")
WORKS = Fact[Mapping[tuple[str, Place], tuple[int, int]]]({}, "phase")
"""By side and place, how many more supply units and depots there are than as the phase began."""
DROPS = Fact[Mapping[str, int]]({}, "turn")
"""What has been spent on each unit's emergency supply."""


class SupplyPoints(WarRule):
    def price(self, item: str) -> int:
        chart = chart_of(self.game, "supply-costs")
        if item not in chart.rows or not (cell := chart.cell(item, chart.columns[0])).isdecimal():
            raise InputError(f"{chart.source.file}: the rules need a whole number in the row '{item}'")
        return int(cell)

    def left(self, state: State, side: str) -> int:
        return self.book[Tracks].value(state, f"{side}-supply")

    def spend(
        self,
        state: State,
        piece: Piece,
        points: int,
        what: str,
        rule: str,
        side: str = "",
        firm: bool = False,
    ) -> None:
        """What a drag or a flip costs is never firm: the players need not have meant it so."""
        side = side or state.position.side(piece)
        left = self.left(state, side)
        message = (
            f"The {self.named(side)} side {'gets back' if points < 0 else 'pays'} "
            f"{counted(abs(points), 'Supply Point')} for {what}"
        )
        if points > left and not firm:
            state.say(
                unchecked(
                    "logistics.unknown", f"{message}, and I count only {left}.", rule=rule, pieces=(piece,)
                )
            )
        elif points <= left:
            state.say(
                legal("supply.paid", f"{message}, leaving {left - points}.", rule=rule, pieces=(piece,))
            )
        self.book[Tracks].change(state, f"{side}-supply", -points, what, firm)

    def after(self, state: State, action: Action) -> None:
        is_loss = action.verb == LOSE or (
            action.verb == UnseenResults.id and state.position.is_dead(state[action.piece])
        )
        if is_loss and is_a(piece := state[action.piece], "logistics"):
            captor = enemy_of(state.position.side(piece))
            self.book[Tracks].change(state, f"{captor}-supply", 1, f"the capture of {piece.name}", firm=False)

    def begin_phase(self, state: State) -> None:
        if "reinforcement" not in state.phase.does or state.moment == state.joined:
            return
        for marker, points in self.terms.income.items():
            nato = self.terms.nato_supply * (marker == f"{ALLIED}-supply" and state[ENTRY] is not None)
            self.book[Tracks].change(
                state,
                marker,
                on_turn(points, state.moment.turn) + nato,
                "this turn's reinforcements",
                firm=False,
            )


class Building(PieceThenPlace):
    """Supply units and depots come and go by drags, in any order, so each place's changes are priced together."""

    id = "build-supply"

    def prepare(self) -> None:
        self.points = self.book[SupplyPoints]

    def _cost(self, units: int, depots: int) -> int:
        price = self.points.price
        split = min(-depots, (units + 1) // 2) if depots < 0 < units else 0
        units, depots = max(units - 2 * split, 0) if split else units, depots + split
        grown = min(depots, -units) if units < 0 < depots else 0
        units, depots = units + grown, depots - grown
        return (
            grown * price("A supply unit made a depot")
            + units * price("A supply unit")
            + depots * (price("A depot") if depots > 0 else 2)
        )

    def _place(self, state: State, action: Action) -> Place:
        piece = self.theatre.grounded(state[action.piece])
        place = piece.place if self.theatre.is_in_play(piece.place) else action.place
        assert place
        return self.theatre.ground_of(place)

    def _works(self, state: State, action: Action) -> tuple[tuple[int, int], tuple[int, int]]:
        piece = state[action.piece]
        units, depots = before = state[WORKS].get(
            (state.position.side(piece), self._place(state, action)), (0, 0)
        )
        by = 1 if self.theatre.is_in_play(action.place) else -1
        return before, (units + by * is_a(piece, "msu"), depots + by * is_a(piece, "depot"))

    def offers(self, state: State) -> Iterator[Action]:
        for piece in (
            state.position.select("logistics")
            if self.terms.advanced and state.moment.phase == "supply"
            else ()
        ):
            price = self.points.price("A depot" if is_a(piece, "depot") else "A supply unit")
            affordable = price <= self.points.left(state, state.position.side(piece))
            if (
                state.position.role(piece.place)
                and state.moment.turn > 1
                and affordable
                and not comes_free(state, piece)
            ):
                yield self.action(piece)

    def places(self, state: State, action: Action) -> Iterator[Place]:
        piece = state[action.piece]
        return iter(sorted(self._sites(state, piece)))

    def _sites(self, state: State, piece: Piece) -> set[Place]:
        side, theatre = state.position.side(piece), self.theatre
        network = self.book[Communications].network(state, side)
        rear = {area for area in theatre.where("area") if theatre.is_rear(area) and network.owns(area)}
        depots = {
            u.place for u in state.position.units(side) if is_a(u, "depot") and u.place and harm(state, u) < 2
        }
        if is_a(piece, "msu"):
            found = {*network.at_home("urban"), *depots, *rear}
        else:
            areas = {
                area for area in network.areas().price if theatre.is_land_area(area) and network.owns(area)
            }
            found = (set(network.within(network.ranges())) - network.held) | areas
        return {
            place for place in found if not self.campaign.barred(side, place) and place not in network.hostile
        }

    def fits(self, state: State, seen: Action) -> bool:
        piece, in_play = state[seen.piece], self.theatre.is_in_play
        in_time = self.terms.advanced and state.moment.turn > 0 and state.moment.phase in OPENING_PHASES
        return (
            in_time
            and is_a(piece, "logistics")
            and in_play(piece.place) != in_play(seen.place)
            and not (comes_free(state, piece) and in_play(seen.place))
            and not state.position.is_dead(piece.moved(seen.place))
        )

    def perform(self, state: State, action: Action) -> None:
        piece = state[action.piece]
        place = self._place(state, action)
        (before, after) = self._works(state, action)
        side, comes = state.position.side(piece), self.theatre.is_in_play(action.place)
        if comes and min(before) >= 0 and place not in self._sites(state, piece):
            message = (
                f"{piece.name} is built in {self.at(place)}, "
                "where I find no depot, Urban hex or supply line for it."
            )
            state.say(unchecked("logistics.unknown", message, rule="S19.4", pieces=(piece,), places=(place,)))
        state[WORKS] = {**state[WORKS], (side, place): after}
        state.handle(action)
        what = f"{'building' if comes else 'giving up'} {piece.name} in {self.at(place)}"
        self.points.spend(state, piece, self._cost(*after) - self._cost(*before), what, "S19.4")

    def words(self, state: State, action: Action) -> str:
        return f"build {state[action.piece].name}" + (f" in {self.at(action.place)}" if action.place else "")


class Siting(PieceThenPlace):
    """The two S-400s that start out of play. Each also raises a track, which its owner picks by moving that marker."""

    id = "site-s-400"

    def _is_waiting(self, state: State, piece: Piece) -> bool:
        in_time = self.terms.advanced and "reorganization" in state.phase.does
        return in_time and piece.counter.id == "s-400" and state.position.role(piece.place) == "tray"

    def offers(self, state: State) -> Iterator[Action]:
        points = self.book[SupplyPoints]
        for piece in state.position.select("s-400") if "reorganization" in state.phase.does else ():
            if self._is_waiting(state, piece) and points.price("An S-400") <= points.left(state, NON_ALLIED):
                yield self.action(piece)

    def places(self, state: State, action: Action) -> Iterator[Place]:
        built_up = (
            p
            for p in self.theatre.built_up
            if self.theatre.lies_in(p, "kaliningrad") or p.board.endswith("-map")
        )
        places = sorted({*built_up, *self.theatre.where("island area")})
        return (place for place in places if self.book[Control].holder(state, place) == NON_ALLIED)

    def fits(self, state: State, seen: Action) -> bool:
        return self._is_waiting(state, state[seen.piece]) and self.theatre.is_in_play(seen.place)

    def perform(self, state: State, action: Action) -> None:
        piece, points = state[action.piece], self.book[SupplyPoints]
        if action.place not in set(self.places(state, action)):
            message = (
                f"{piece.name} is put in {self.at(action.place)}, "
                "which I do not find to be a Non-Allied island or Kaliningrad site."
            )
            state.say(unchecked("logistics.unknown", message, rule="13.7.4", pieces=(piece,)))
        state.handle(action)
        state[SITED] |= {NON_ALLIED}
        points.spend(state, piece, points.price("An S-400"), f"an S-400 in {self.at(action.place)}", "13.7.4")
        self.book[Tracks].allow_rise(state, (f"{NON_ALLIED}-detection", f"{NON_ALLIED}-sam"))


class Airdrop(WarRoll):
    """Emergency supply. Supply is traced as the Supply Phase ends, so this may come before or after that."""

    id = "resupply"
    buttons = ("resupply",)
    steps = (Step.SECOND_SUPPLY,)
    codes = ("supply.dropped", "supply.unknown")
    faults = ("supply.too-much",)

    def step_of(self, state: State, action: Action) -> None:
        return None

    def begin_phase(self, state: State) -> None:
        if state.moment.phase not in OPENING_PHASES:
            state[DROPS] = {}

    def _price(self, unit: Piece) -> int:
        return self.book[SupplyPoints].price(f"Emergency supply, {'an HQ' if is_a(unit, 'hq') else 'a unit'}")

    def offers(self, state: State) -> Iterator[Action]:
        if self.terms.advanced and (state.moment.phase == "supply" or state[STEP] == Step.SECOND_SUPPLY):
            yield from (self.action(state[id_]) for id_ in sorted(state[OUT]) if state[id_].on_map)

    def fits(self, state: State, seen: Action) -> bool:
        return (
            self.terms.advanced
            and bool(seen.piece)
            and state.moment.phase in (*OPENING_PHASES, "reaction-combat")
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit, side = state[action.piece], self.side_of(state, action)
        spent = sum(points for id_, points in state[DROPS].items() if state.position.side(state[id_]) == side)
        most = min(MOST_BY_AIR - spent, self.book[SupplyPoints].left(state, side))
        if unit.id in state[DROPS] or self._price(unit) > most:
            why = (
                "it has had its roll"
                if unit.id in state[DROPS]
                else f"that costs {self._price(unit)}, and {most} may still be spent"
            )
            yield self.breach(
                state,
                "supply.too-much",
                f"Supplies are flown to {unit.name}, but {why}.",
                rule="S19.6",
                pieces=(unit,),
            )

    def roll(self, state: State, action: Action) -> ChartRoll:
        unit = state[action.piece]
        return self.on(
            "emergency-supply",
            "HQ" if is_a(unit, "hq") else "Unit",
            f"Emergency supply for {unit.name}",
            unit,
            at=unit.place,
        )

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        unit = state[action.piece]
        state[RESUPPLIED] |= {unit.id}
        state[OUT] -= {unit.id}
        state.put(replace(unit, marks=unit.marks - {"out-of-supply"}))

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        unit = state[action.piece]
        state[DROPS] = {**state[DROPS], unit.id: self._price(unit)}
        self.book[SupplyPoints].spend(
            state, unit, self._price(unit), f"the drop to {unit.name}", "S19.6", firm=True
        )


class SecondSupply(Stepped):
    """Its button has the referee trace supply again. Without it the markers are believed."""

    id = "trace-supply-again"
    forms = (Form.PRESS,)
    buttons = ("second-supply",)
    steps = (Step.SECOND_SUPPLY,)

    def offers(self, state: State) -> Iterator[Action]:
        return iter(
            [self.action()] if state[STEP] == Step.SECOND_SUPPLY and self.fits(state, self.action()) else []
        )

    def is_pending(self, state: State) -> bool:
        return not state[SECOND_PHASE_DONE]

    def fits(self, state: State, seen: Action) -> bool:
        return (
            self.terms.advanced and state.moment.phase == "reaction-combat" and not state[SECOND_PHASE_DONE]
        )

    def perform(self, state: State, action: Action) -> None:
        self.take_step(state, action)
        state[SECOND_PHASE_DONE] = True
        for side in self.game.sides:
            self.book[Logistics].check(state, side)
        state[UNMARKED] |= state[CUT_OFF]
