"""The roll for a paradrop [5.4, S8.5.3]."""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, legal, places_of, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.missions import mission_of
from adjudicator.games.next_war_poland.combat.attrition import Attrition
from adjudicator.games.next_war_poland.forces.reinforcements import ARRIVED
from adjudicator.games.next_war_poland.movement.lift import PARADROP, can_use
from adjudicator.games.next_war_poland.movement.means import Means
from adjudicator.games.next_war_poland.movement.transport import DECLARED, Transport
from adjudicator.games.next_war_poland.movement.zones import EXERTS
from adjudicator.games.next_war_poland.setting.campaign import stacking_points
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_combat_unit
from adjudicator.games.next_war_poland.strikes.damage import Damage, harm, level_of
from adjudicator.rules.chart_rolls import ChartRoll, HasOdds, chart_of, effects, meaning, to_reach
from adjudicator.rules.travel import JOURNEYS
from adjudicator.rules.zoc import Zones
from wargame.charts import BLANK, Chart, ChartResult, DieModifier
from wargame.game import Game
from wargame.places import Place

ROLLED = Fact[frozenset[str]](frozenset(), "phase")


class Paradrop(Means, HasOdds):
    """The roll also says that the unit's move was a drop."""

    id = "paradrop"
    forms = (Form.ROLL,)
    buttons = (PARADROP,)
    early = Leeway(within=12)

    def offers(self, state: State) -> Iterator[Action]:
        for id_, mode in state[DECLARED].items():
            mission = mission_of(state, id_)
            turned_back = mission and id_ in mission.gone
            if mode == PARADROP and id_ not in state[ROLLED] and state[id_].on_map and not turned_back:
                yield self.action(state[id_])

    def meanings(self, state: State, seen: Action) -> Iterator[Action]:
        """A plain die may be for any unit that could have dropped to where it is, the latest first."""
        if seen.pieces or seen.option:
            yield from super().meanings(state, seen)
            return
        transport = self.book[Transport]
        for id_ in reversed(list(state[JOURNEYS])) if len(seen.dice) == 1 else ():
            roll = seen._replace(pieces=(id_,), option=PARADROP)
            if (
                id_ in state[ROLLED]
                or state[DECLARED].get(id_, PARADROP) != PARADROP
                or not can_use(state[id_], PARADROP)
            ):
                continue
            if (moved := self.moved(state, roll)) and not any(transport.against(state, *moved, PARADROP)):
                trip = transport.trip_of(state, moved[0])
                yield roll._replace(guessed=not (trip and list(trip.weights) == [PARADROP]))

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        yield from super().objections(state, action)
        if action.guessed:
            # With other ways there, a plain die is only a little likelier to be for a drop than for nothing.
            yield silent(unlikely=slips.UNUSUAL)

    def fits(self, state: State, seen: Action) -> bool:
        if not seen.pieces:
            return False
        arrived = state[ARRIVED].get(seen.piece) == self.arrival_turn(state) > 0
        return arrived or self.moved(state, seen) is not None

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in self.offers(state):
            unit = state[offer.piece]
            yield Owed(
                state.position.side(unit), f"roll for {unit.name}'s paradrop", places_of([unit]), (self.id,)
            )

    @classmethod
    def charts(cls, game: Game) -> Iterator[Chart]:
        if chart := game.charts.get("paradrop"):
            needed = {ground: int(chart.cell(ground, chart.columns[0])) for ground in chart.rows}
            yield replace(
                to_reach(chart, needed, "L"),
                results={"L": ChartResult(name="it loses a step")},
                modifiers={"hot-zone": DieModifier(id="hot-zone", name="an enemy zone of control", add=1)},
            )

    def ahead(self, state: State) -> Iterator[Action]:
        """Also for a unit that has only been dragged."""
        plain = self.meanings(state, Action(self.id, Form.ROLL, dice=(0,)))
        units = dict.fromkeys(roll.piece for roll in (*self.offers(state), *plain))
        return (self.action(state[id_]) for id_ in units)

    def roll(self, state: State, action: Action) -> ChartRoll | None:
        unit = state[action.piece]
        zone = self.theatre.grounded(unit).place
        ground = state.world.terrain_in(zone) if zone else ()
        chart = (
            chart_of(self.game, "paradrop-advanced")
            if self.terms.advanced
            else next(self.charts(self.game), None)
        )
        if not (zone and ground and chart and ground[0].name in chart.columns):
            return None
        roll = ChartRoll(
            chart, ground[0].name, f"The drop of {unit.name} on {self.at(zone)}", (), (unit,), (zone,)
        )
        return roll.given({"hot-zone": self.is_under_fire(state, unit, zone)})

    def perform(self, state: State, action: Action) -> None:
        super().perform(state, action)
        state[ROLLED] |= {action.piece}
        unit, die = state[action.piece], action.total
        if (roll := self.roll(state, action)) is None:
            message = f"{unit.name} rolls {die} for a paradrop, and I cannot tell where it landed."
            state.say(unchecked("transport.unknown", message, pieces=(unit,)))
        elif self.terms.advanced:
            self._scatter(state, unit, roll, die)
        else:
            self._land(state, unit, roll, die)

    def _land(self, state: State, unit: Piece, roll: ChartRoll, die: int) -> None:
        hurt = roll.result(die) not in BLANK
        sums = f"{die}{', +1 for an enemy zone of control,' if roll.modifier else ''} in {roll.column}"
        fate = "it loses a step" if hurt else "no loss"
        message = f"{unit.name} drops on {self.at(roll.places[0])} with a roll of {sums}: {fate}."
        state.say(legal("paradrop.rolled", message, rule="S8.5.3", pieces=(unit,), places=roll.places))
        if hurt:
            self.book[Attrition].owe(state, unit, "its paradrop", "S8.5.3")

    def _scatter(self, state: State, unit: Piece, roll: ChartRoll, die: int) -> None:
        """The Advanced Game's drop costs a Strike marker, and no step."""
        result, rule = roll.result(die), roll.chart.rule
        message = (
            f"{unit.name} drops on {self.at(unit.place)} ({roll.words()}). "
            f"A roll of {die}: {meaning(roll.chart, result)}."
        )
        state.say(legal("paradrop.rolled", message, rule=rule, pieces=(unit,), places=places_of([unit])))
        for effect in effects(roll.chart, result):
            level = min(max(harm(state, unit), level_of(unit.marks)) + effect.amount, 2)
            self.book[Damage].mark(state, unit.id, level, rule, "That is by the series' later edition.")

    def is_under_fire(self, state: State, unit: Piece, zone: Place) -> bool:
        side = state.position.side(unit)
        if zone.hex or not self.theatre.lies_in(zone, "island"):
            return zone in self.book[Zones].front(state, side).zoc
        return stacking_points(filter(is_combat_unit, self.stack(state, zone, enemy_of(side)))) >= EXERTS
