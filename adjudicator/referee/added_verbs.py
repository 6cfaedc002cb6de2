"""What another package's rules let players do: attacks and moves that they allow, and their procedures."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from adjudicator import ruleset
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, places_of, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State
from adjudicator.referee.added_hooks import AddedHooks, Blame, of_kind
from adjudicator.referee.added_views import Deed, Table, shown
from adjudicator.rules.attacks import Attack
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rules.movement import Movement
from adjudicator.rules.travel import JOURNEYS
from wargame.places import Place

DONE = Fact[frozenset[tuple[str, str]]](frozenset(), "phase")
"""Each procedure's action, with the unit that it was done for."""


class AddedAttack(Attack):
    def reaches(self, state: State, unit: Piece, target: Place) -> bool:
        return super().reaches(state, unit, target) or target in self.book[AddedHooks].leaves(
            state, unit, "attack"
        )

    def faults_in(self, state: State, attackers: Sequence[Piece], target: Place) -> Iterator[Finding]:
        hooks = self.book[AddedHooks]
        deed = Deed("attack", [shown(unit, state) for unit in attackers], target.id)
        yield from (
            f for f in super().faults_in(state, attackers, target) if not hooks.waives(state, deed, f.code)
        )
        yield from (each for each in hooks.against(state, deed, attackers, target) if each.is_fault)

    def spent(self, state: State) -> set[str]:
        """Its rules may waive that."""
        return set()

    def find_openings(self, state: State, among: tuple[Place, ...]) -> dict[Place, list[Piece]]:
        found, hooks = super().find_openings(state, among), self.book[AddedHooks]
        is_time = hooks.having["allow"] and self.is_time(state, state.side)
        for unit in state.position.units(state.side or None) if is_time else ():
            for target in hooks.leaves(state, unit, "attack"):
                is_new = (not among or target in among) and unit not in found.get(target, ())
                if is_new and not any(self.faults_in(state, [unit], target)):
                    found.setdefault(target, []).append(unit)
        return dict(sorted(found.items()))


class AllowedMove(Verb):
    """A move that another package's rule allows. It is the unit's whole move in that phase."""

    id = "allowed-move"
    forms = (Form.DRAG,)
    routine = True
    rethought_until = "phase"

    def _leaves(self, state: State, unit: Piece) -> dict[Place, ruleset.Leave]:
        side = state.position.side(unit)
        if not (unit.is_unit and state.is_for("movement", side)) or unit.id in state[JOURNEYS]:
            return {}
        held, leaves = (
            set(places_of(state.position.enemies(side))),
            self.book[AddedHooks].leaves(state, unit, "move"),
        )
        return {place: leave for place, leave in leaves.items() if place != unit.place and place not in held}

    def offers(self, state: State) -> Iterator[Action]:
        if self.book[AddedHooks].having["allow"] and "movement" in state.phase.does:
            yield from (self.action(unit) for unit in state.position if self._leaves(state, unit))

    def choices(self, state: State, action: Action) -> list[Action] | None:
        if action.place:
            return None
        return [action._replace(place=place) for place in sorted(self._leaves(state, state[action.piece]))]

    def fits(self, state: State, seen: Action) -> bool:
        return seen.place in self._leaves(state, state[seen.piece])

    def perform(self, state: State, action: Action) -> None:
        unit, to = state[action.piece], action.place
        assert to
        leave = self._leaves(state, unit)[to]
        self.book[Movement].jump(state, unit, to, leave.why, leave.rule)

    def words(self, state: State, action: Action) -> str:
        unit = state[action.piece]
        if action.place is None:
            return f"move {unit.name} {next(iter(self._leaves(state, unit).values())).why}"
        return f"move {unit.name} to {state.world.title(action.place)} {self._leaves(state, unit)[action.place].why}"


class Procedures(Verb):
    id = "procedure"
    forms = (Form.PRESS, Form.ROLL)
    faults: ClassVar[Sequence[str]] = ("action.not-allowed", "action.not-done")

    def prepare(self) -> None:
        self.procedures = {
            rule.action: rule for rule in self.book.rules if isinstance(rule, ruleset.Procedure)
        }
        self.buttons = tuple(self.procedures)

    def _offers(self, state: State, id_: str) -> list[Action]:
        rule, form = self.procedures[id_], Form.ROLL if self.game.actions[id_].dice else Form.PRESS
        with Blame(state, rule, "choices"):
            choices = [
                of_kind(each, ruleset.Choice, "choice(...)") for each in rule.choices(Table(state)) or ()
            ]
        return [
            Action(self.id, form, (each.unit,) if each.unit else (), amount=each.amount, option=id_)
            for each in choices
            if not (rule.once and (id_, each.unit) in state[DONE])
        ]

    def offers(self, state: State) -> list[Action]:
        ids = self.procedures if 0 < state.moment.turn <= self.book.last_turn else ()
        return state.remember(
            "procedures", lambda: [action for id_ in ids for action in self._offers(state, id_)]
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if self.is_offered(state, action):
            return
        pieces, rule = tuple(state[id_] for id_ in action.pieces), self.game.actions[action.option].rule
        what, is_repeat = self.words(state, action), (action.option, action.piece) in state[DONE]
        if is_repeat or state.known:
            why = "it has been done already" if is_repeat else "it is not allowed"
            message = f"{what}, but in {state.phase.name} {why}."
            yield illegal("action.not-allowed", message, rule=rule, pieces=pieces, places=places_of(pieces))
        else:
            yield unchecked(
                UNKNOWN,
                f"{what}: only earlier logs would show whether that is allowed.",
                rule=rule,
                pieces=pieces,
            )

    def perform(self, state: State, action: Action) -> None:
        rule, hooks = self.procedures[action.option], self.book[AddedHooks]
        if not state.at_fault and (deed := hooks.deed(state, action)):
            state[DONE] |= {(action.option, action.piece)}
            with Blame(state, rule, "resolve"):
                hooks.carry_out(state, rule, rule.resolve(Table(state), deed))

    def _required(self, state: State) -> list[Action]:
        offers = self.offers(state) if state.moment != state.joined else ()
        return [action for action in offers if self.procedures[action.option].required]

    def unfinished(self, state: State) -> Iterator[Finding]:
        for id_ in dict.fromkeys(action.option for action in self._required(state)):
            button = self.game.actions[id_]
            ruling = illegal if state.known else unchecked
            yield ruling(
                "action.not-done", f"{button.name} had to be done in {state.phase.name}.", rule=button.rule
            )

    def side_of(self, state: State, action: Action) -> str:
        return super().side_of(state, action) or state.side

    def owed(self, state: State) -> Iterator[Owed]:
        for action in self._required(state)[:1]:
            yield Owed(self.side_of(state, action), f"do {self.words(state, action)}", verbs=(self.id,))
