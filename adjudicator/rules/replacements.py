"""Replacements: steps that rebuild reduced and eliminated units."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import ClassVar

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, about, illegal, legal, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Verb, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import holds
from adjudicator.rules.loss_tally import LossTally
from adjudicator.rules.scene import Scene
from adjudicator.rules.supply import Supply
from adjudicator.rules.supply_lines import CAPTURED, SupplyLines
from adjudicator.rules.zoc import Zones
from wargame import select
from wargame.charts import Chart
from wargame.condition_words import condition_words
from wargame.places import Place
from wargame.wording import counted

STEPS_USED = Fact[Mapping[str, int]]({}, "turn")
KEPT_RETURNS = 256


def allotment(chart: Chart, column: str, turn: int) -> int:
    """A whole number from a chart with a row for each turn; 0 where it has none."""
    cell = chart.cell(str(turn), column) if str(turn) in chart.rows and column in chart.columns else ""
    return int(cell) if cell.isdecimal() else 0


class Replacements(Verb):
    """An eliminated unit returns with the side up that it shows. Flipping it in the dead pile is free."""

    id = "rebuild"
    forms = (Form.DRAG, Form.FLIP)
    faults: ClassVar[Sequence[str]] = (
        "replacement.too-many",
        "replacement.not-eligible",
        "replacement.wrong-place",
    )
    routine = True
    rethought_until = "phase"

    def prepare(self) -> None:
        self.rules = self.game.rules.replacements
        self._returns = lru_cache(KEPT_RETURNS)(self._ways_back)

    def steps_for(self, state: State, side: str) -> int:
        rules = self.rules
        return (
            allotment(self.game.charts[rules.chart], rules.columns.get(side, ""), state.moment.turn)
            if rules
            else 0
        )

    def objection(self, state: State, before: Piece, unit: Piece) -> Finding | None:
        """Why a unit may not be rebuilt as and where it would then be."""
        rules, side, place = self.rules, state.position.side(unit), unit.place
        if rules is None or place is None:
            return None
        front, where, supply = (
            self.book[Zones].front(state, side),
            state.world.title(place),
            self.book[Supply],
        )
        if not before.on_map and (
            place in front.enemies
            or place in state[CAPTURED] & self.book[SupplyLines].sources(state, side)
            or place not in select.place_set(state.world, rules.rebuild_in.get(side, ""))
        ):
            code, why = "replacement.wrong-place", f"{where} is no place for it to return to"
        elif holds(state, rules.when, Scene.of(state, unit)) is False:
            code, why = (
                "replacement.not-eligible",
                f"that is allowed only {condition_words(self.game, rules.when)}",
            )
        elif place in front.zoc and not rules.in_zoc:
            code, why = "replacement.not-eligible", f"{where} is in an enemy zone of control"
        elif before.on_map and supply.is_out(state, before) and not rules.out_of_supply:
            if supply.is_in_doubt(state, before):
                message = f"{unit.name} is rebuilt under an Out of Supply marker that may be an old one."
                return unchecked("supply.unknown", message, pieces=(unit,), places=(place,))
            code, why = "replacement.not-eligible", "it is out of supply"
        else:
            return None
        return illegal(code, f"{unit.name} may not be rebuilt: {why}.", pieces=(unit,), places=(place,))

    def _rebuilt(self, state: State, action: Action) -> tuple[Piece, int]:
        """The unit as it would be, and the steps that its side would then have used."""
        before = state[action.piece]
        unit = before.moved(action.place) if action.form is Form.DRAG else before.flipped()
        gained = unit.steps - (before.steps if before.on_map else 0)
        return unit, state[STEPS_USED].get(state.position.side(unit), 0) + gained

    def _sums(self, state: State, unit: Piece, used: int) -> str:
        side = state.position.side(unit)
        steps = counted(used - state[STEPS_USED].get(side, 0), "step")
        allowed = self.steps_for(state, side)
        return f"Rebuilding {unit.name} takes {steps}. Steps spent this turn: {used}. The limit is {allowed}."

    @only_with("replacement")
    def offers(self, state: State) -> Iterator[Action]:
        if not self.rules or "replacement" not in state.phase.does:
            return
        for side in state.sides:
            left = self.steps_for(state, side) - state[STEPS_USED].get(side, 0)
            for unit in state.position.units(side) if left > 0 else ():
                if unit.reduced:
                    yield self.action(unit, form=Form.FLIP)
            sites = self._open_sites(state, side) if left > 0 else ()
            for unit in state.position.units_at(state.world.box("dead", side), side):
                if unit.steps <= left:
                    yield from self._returns(unit.id, sites)
                if unit.steps > 1:
                    yield self.action(unit, form=Form.FLIP)

    def _open_sites(self, state: State, side: str) -> tuple[Place, ...]:
        assert self.rules
        front = self.book[Zones].front(state, side)
        sites = select.place_set(state.world, self.rules.rebuild_in.get(side, "")) - front.enemies
        return tuple(sorted(sites if self.rules.in_zoc else sites - front.zoc, key=state.world.order))

    def _ways_back(self, unit: str, sites: tuple[Place, ...]) -> list[Action]:
        return [Action(self.id, Form.DRAG, (unit,), site) for site in sites]

    def fits(self, state: State, seen: Action) -> bool:
        unit = state[seen.piece]
        if not (self.rules and unit.is_unit and state.is_for("replacement", state.position.side(unit))):
            return False
        return (
            unit.reduced and unit.on_map
            if seen.form is Form.FLIP
            else state.position.is_dead(unit) and is_on_map(seen.place)
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit, used = self._rebuilt(state, action)
        if not (unit.on_map and self.rules):
            return
        if objection := self.objection(state, state[unit.id], unit):
            yield objection
        elif used > self.steps_for(state, state.position.side(unit)):
            stand_in = self.is_reconstructed(state)
            message = self._sums(state, unit, used)
            yield illegal("replacement.too-many", message, **about(unit), reconstructed=stand_in)

    def is_reconstructed(self, state: State) -> bool:
        """Whether this turn's allowance is a stand-in."""
        return bool(self.rules and self.game.charts[self.rules.chart].reconstructed)

    def perform(self, state: State, action: Action) -> None:
        unit, used = self._rebuilt(state, action)
        if unit.on_map and not state.objections:
            state.say(legal("replacement.legal", self._sums(state, unit, used), **about(unit)))
        if unit.on_map and all(
            each.code == "replacement.too-many" or not each.is_fault for each in state.objections
        ):
            state[STEPS_USED] = {**state[STEPS_USED], state.position.side(unit): used}
        if tally := self.book.find(LossTally):
            tally.rebuilt(state, state[unit.id], unit)
        state.put(unit)

    def words(self, state: State, action: Action) -> str:
        unit = state[action.piece]
        if action.form is Form.FLIP and not unit.on_map:
            return f"turn {unit.name} over, to bring it back reduced"
        return f"rebuild {unit.name}" + (f" in {state.world.title(action.place)}" if action.place else "")
