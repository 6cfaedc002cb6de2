"""Light infantry slips through an enemy's hex [S16.1]."""

from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Owed, legal
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Passage
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.combat.efficiency import Efficiency
from adjudicator.games.next_war_poland.movement.marches import CARRIED, Marches
from adjudicator.games.next_war_poland.setting.facts import forget
from adjudicator.games.next_war_poland.setting.steps import WarRoll
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import HIGH_GROUND, is_combat_unit
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.strikes.damage import Damage
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.chart_rolls import ChartRoll, Effect
from adjudicator.rules.travel import JOURNEYS
from wargame.places import Place

THROUGH = Fact[Mapping[str, Place]]({}, "phase")
"""Units that have passed their roll, and the hex that each may cross."""


class Infiltration(WarRoll):
    """The roll does not name the enemy's hex, so each that it could be is a meaning of it."""

    id = "infiltrate"
    buttons = ("infiltrate",)
    plain_die = slips.UNUSUAL
    cues: ClassVar[Mapping[str, str]] = {"infiltration": r"infil\w*"}
    codes = ("move.infiltration", "move.unknown")

    def exits(self, state: State, unit: Piece, hex_: Place) -> list[Place]:
        side, world, control = state.position.side(unit), state.world, self.book[Control]

        def is_open(one: Place | None, other: Place) -> bool:
            return one is not None and not any(t.id == "water" for t in world.terrain_between(one, other))

        empty = (
            p
            for p in world.neighbours(hex_)
            if p.hex and not state.position.units_at(p) and not self.theatre.is_sea(p)
        )
        free = (p for p in empty if not (control.must_clear(state, side, p) or self.campaign.barred(side, p)))
        return [place for place in free if is_open(unit.place, hex_) and is_open(hex_, place)]

    def _tries(self, state: State, unit: Piece) -> Iterator[Action]:
        is_fresh = (
            unit.id not in state[JOURNEYS] and unit.counter.movement_class == "light" and is_combat_unit(unit)
        )
        if is_fresh and unit.place and unit.place.hex and unit in self.book[Marches].movers(state):
            for hex_ in state.world.neighbours(unit.place):
                if state.position.units_at(hex_, enemy_of(state.position.side(unit))) and self.exits(
                    state, unit, hex_
                ):
                    yield self.action(unit, place=hex_)

    def offers(self, state: State) -> Iterator[Action]:
        units = self.book[Marches].movers(state) if self.terms.advanced else ()
        return (action for unit in units for action in self._tries(state, unit))

    def meanings(self, state: State, seen: Action) -> Iterable[Action]:
        if not seen.option:
            return super().meanings(state, seen)
        tries = self._tries(state, state[seen.piece]) if seen.piece and self.terms.advanced else ()
        return [action._replace(dice=seen.dice) for action in tries]

    def roll(self, state: State, action: Action) -> ChartRoll:
        unit, hex_ = state[action.piece], action.place
        assert hex_
        return self.on("infiltration", "", f"{unit.name} infiltrates {self.at(hex_)}", unit, at=hex_).given(
            {
                "efficiency": self.book[Efficiency].of(state, unit).value,
                "highland": self.theatre.has(hex_, HIGH_GROUND),
                "open": self.theatre.has(hex_, {"flat", "rough"}),
                "weather": self.book[Weather].now(state) != "clear",
            }
        )

    def perform(self, state: State, action: Action) -> None:
        journey = self.book[Marches].journey(state, state[action.piece])
        super().perform(state, action)
        state[JOURNEYS] = {**state[JOURNEYS], action.piece: journey}
        state[CARRIED] |= {action.piece}

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        if effect.word == "through":
            state[THROUGH] = {**state[THROUGH], action.piece: roll.places[0]}
        else:
            self.book[Damage].hit(state, action.piece, effect.amount, roll.chart.rule)


class SlipThrough(WarVerb):
    id = "slip-through"
    forms = (Form.DRAG,)
    routine = True
    rethought_until = "phase"

    def offers(self, state: State) -> Iterator[Action]:
        for id_, hex_ in state[THROUGH].items():
            yield from (
                self.action(state[id_], place=to)
                for to in self.book[Infiltration].exits(state, state[id_], hex_)
            )

    def fits(self, state: State, seen: Action) -> bool:
        return any((seen.piece, seen.place) == (offer.piece, offer.place) for offer in self.offers(state))

    def perform(self, state: State, action: Action) -> None:
        unit, to = state[action.piece], action.place
        assert unit.place and to
        route = unit.place, state[THROUGH][unit.id], to
        forget(state, THROUGH, unit.id)
        state.handle(action)
        state.say(
            legal(
                "move.legal",
                f"{unit.name} slips through to {self.at(to)}.",
                rule="S16.1",
                pieces=(unit,),
                places=(to,),
                route=route,
            )
        )
        state.pass_through(Passage(unit, to, kind="move", start=unit.place))

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in list(self.offers(state))[:1]:
            yield self.awaits(state.side, f"move {state[offer.piece].name} through the enemy's hex")
