"""Steps lost outside combat: to a bad drop, a failed clearing or a surrender [S8.4.1, S8.5.3, S19.7.4]."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, ids, illegal, legal, names, places_of, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.combat.efficiency import Efficiency
from adjudicator.games.next_war_poland.setting.facts import forget
from adjudicator.games.next_war_poland.setting.theatre import HOLDING_BOXES
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.supply.lines import Communications
from adjudicator.games.next_war_poland.supply.status import ISOLATED
from wargame.sequence import Moment


class Debt(NamedTuple):
    steps: int
    cause: str
    rule: str
    since: Moment
    instead: tuple[str, ...] = ()
    """Other units that may take it."""


DEBTS = Fact[Mapping[str, Debt]]({})
BESIEGED = Fact[frozenset[str]](frozenset())
"""Units that were isolated last turn, and must now check for surrender."""


def steps_lost(state: State, action: Action) -> int:
    """What a flip, or a drag out of play, costs a unit."""
    unit = state[action.piece]
    in_a_box = unit.place and (unit.place.id in HOLDING_BOXES or unit.place.id.endswith("-inshore"))
    if not (unit.is_unit and (unit.on_map or in_a_box)):
        return 0
    if action.form is Form.FLIP:
        return unit.steps - 1
    return unit.steps if state.position.role(action.place) else 0


def step_loss(state: State, verb: Verb, unit: Piece) -> Action:
    if unit.steps > 1:
        return verb.action(unit, form=Form.FLIP)
    return verb.action(unit, place=state.position.dead_pile(unit), form=Form.DRAG)


class Attrition(WarVerb):
    id = "take-loss"
    forms = (Form.DRAG, Form.FLIP)
    faults = ("loss.not-taken",)
    routine = True
    rethought_until = "phase"

    def owe(self, state: State, unit: Piece, cause: str, rule: str, steps: int = 1) -> None:
        state[DEBTS] = {**state[DEBTS], unit.id: Debt(steps, cause, rule, state.moment)}

    def owe_one_of(self, state: State, units: tuple[str, ...], cause: str, rule: str, steps: int = 1) -> None:
        steps += state[DEBTS][units[0]].steps if units[0] in state[DEBTS] else 0
        state[DEBTS] = {**state[DEBTS], units[0]: Debt(steps, cause, rule, state.moment, units[1:])}

    def _debtor(self, state: State, id_: str) -> str:
        return (
            id_
            if id_ in state[DEBTS]
            else next((d for d, debt in state[DEBTS].items() if id_ in debt.instead), "")
        )

    def offers(self, state: State) -> Iterator[Action]:
        units = (state[id_] for first, debt in state[DEBTS].items() for id_ in (first, *debt.instead))
        return (step_loss(state, self, unit) for unit in units)

    def fits(self, state: State, seen: Action) -> bool:
        debt = state[DEBTS].get(self._debtor(state, seen.piece))
        return debt is not None and 0 < steps_lost(state, seen) <= debt.steps

    def perform(self, state: State, action: Action) -> None:
        unit, debtor = state[action.piece], self._debtor(state, action.piece)
        debt = state[DEBTS][debtor]
        left = debt.steps - (1 if action.form is Form.FLIP else unit.steps)
        state.handle(action)
        self.corrected(state, state[debtor])
        alive = [id_ for id_ in (debtor, *debt.instead) if not state.position.role(state[id_].place)]
        if left > 0 and alive:
            state[DEBTS] = {**state[DEBTS], alive[0]: debt._replace(steps=left, instead=tuple(alive[1:]))}
            return
        message = f"{unit.name} takes its loss for {debt.cause}."
        state.say(legal("loss.taken", message, rule=debt.rule, pieces=(unit,), places=places_of([unit])))

    def words(self, state: State, action: Action) -> str:
        return f"{'reduce' if action.form is Form.FLIP else 'eliminate'} {state[action.piece].name}"

    def corrected(self, state: State, piece: Piece) -> None:
        forget(state, DEBTS, piece.id)

    def unfinished(self, state: State) -> Iterator[Finding]:
        """A loss may be left for the opponent's log, so it is overdue only when a later phase ends."""
        for id_, debt in state[DEBTS].items():
            if debt.since != state.moment:
                unit = state[id_]
                yield illegal(
                    "loss.not-taken",
                    f"{unit.name} owed a loss for {debt.cause}, and did not take it.",
                    rule=debt.rule,
                    pieces=(unit,),
                    places=places_of([unit]),
                    cause=Cause(pieces=(id_,), moment=debt.since),
                )

    def end_phase(self, state: State) -> None:
        state[DEBTS] = {id_: debt for id_, debt in state[DEBTS].items() if debt.since == state.moment}

    def owed(self, state: State) -> Iterator[Owed]:
        for id_, debt in state[DEBTS].items():
            unit = state[id_]
            yield Owed(
                state.position.side(unit),
                f"take {unit.name}'s loss for {debt.cause}",
                places_of([unit]),
                (self.id,),
            )


class Surrender(WarVerb):
    id = "check-for-surrender"
    forms = (Form.ROLL,)
    buttons = ("efficiency",)

    def begin_phase(self, state: State) -> None:
        for side in self.game.sides if state[ISOLATED] and "supply" in state.phase.does else ():
            before = [unit for unit in state.position.units(side) if unit.id in state[ISOLATED]]
            state[BESIEGED] = state[BESIEGED].union(ids(self.book[Communications].cut_off(state, before)))

    def _units(self, state: State) -> list[Piece]:
        return [state[id_] for id_ in sorted(state[BESIEGED]) if state[id_].on_map]

    def offers(self, state: State) -> Iterator[Action]:
        return map(self.action, self._units(state))

    def fits(self, state: State, seen: Action) -> bool:
        return seen.piece in state[BESIEGED]

    def perform(self, state: State, action: Action) -> None:
        unit = state[action.piece]
        state[BESIEGED] -= {unit.id}
        rating = self.book[Efficiency].of(state, unit)
        fate = "holds out" if action.total <= rating.value else "surrenders"
        message = f"{unit.name} is still isolated, rolls {action.total} against efficiency {rating.words}, and {fate}."
        state.say(
            legal("surrender.rolled", message, rule="S19.7.4", pieces=(unit,), places=places_of([unit]))
        )
        if action.total > rating.value:
            self.book[Attrition].owe(state, unit, "surrendering", "S19.7.4", unit.steps)

    def end_phase(self, state: State) -> None:
        if "initiative" not in state.phase.does:
            return
        if units := self._units(state):
            message = f"I saw no surrender check for {names(units)}, still isolated."
            state.say(
                unchecked(
                    "surrender.unknown", message, rule="S19.7.4", pieces=tuple(units), places=places_of(units)
                )
            )
        state[BESIEGED] = frozenset()

    def owed(self, state: State) -> Iterator[Owed]:
        for unit in self._units(state):
            what = f"roll an efficiency check for {unit.name}'s surrender"
            yield Owed(state.position.side(unit), what, places_of([unit]), (self.id,))
