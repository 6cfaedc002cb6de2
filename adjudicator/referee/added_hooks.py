"""Puts another package's rules into the engine, so that they bind `actions()` and the referee alike."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

from adjudicator import ruleset
from adjudicator.engine.actions import COMBAT, END_PHASE, Action, Form
from adjudicator.engine.chores import Chore
from adjudicator.engine.figures import Modifier, Question
from adjudicator.engine.findings import Finding, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.referee.added_views import MEMORY, Deed, Quantity, Table, ruling_in, shown
from adjudicator.rules.attacks import Attack
from adjudicator.rules.battles import ADVANCE, RETREAT
from adjudicator.rules.events import happen
from adjudicator.rules.modifiers import Adjuster
from adjudicator.rules.movement import Movement
from adjudicator.rules.reinforcements import Reinforcements
from adjudicator.rules.scene import Scene
from wargame.errors import InputError
from wargame.places import Place

NOT_CARRIED_OUT = "ruleset.not-carried-out"
KINDS = {
    Movement.id: "move",
    "allowed-move": "move",
    Reinforcements.id: "arrival",
    RETREAT: "retreat",
    ADVANCE: "advance",
    END_PHASE: "end-phase",
}

Wanted = TypeVar("Wanted")


def of_kind(yielded: Any, kind: type[Wanted], wanted: str) -> Wanted:
    if not isinstance(yielded, kind):
        raise TypeError(f"this hook must yield {wanted}")
    return yielded


class Blame:
    """Names the rule and the hook that an exception came from."""

    def __init__(self, state: State, rule: ruleset.Rule, hook: str) -> None:
        self.state, self.where = state, f"{type(rule).__name__}.{hook}"

    def __enter__(self) -> None: ...

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Exception) and not isinstance(error, InputError):
            raise InputError(
                f"{self.state.when}: the ruleset '{self.state.game.rules.ruleset}' failed in {self.where} "
                f"({type(error).__name__}: {error}). Tell its author."
            ) from error


class AddedHooks(Adjuster):
    faults: ClassVar[Sequence[str]] = (NOT_CARRIED_OUT,)

    def prepare(self) -> None:
        added = [rule for rule in self.book.rules if isinstance(rule, ruleset.Rule)]
        self.having: Mapping[str, list[ruleset.Rule]] = {
            hook: [rule for rule in added if getattr(type(rule), hook) is not getattr(ruleset.Rule, hook)]
            for hook in ("modify", "forbid", "allow", "waive", "phase_began", "after_deed")
        }
        self.adjusts = {what for rule in self.having["modify"] for what in rule.modifies}

    def deed(self, state: State, action: Action) -> Deed | None:
        """None for what another package's rules are not shown."""
        units = [state[id_] for id_ in action.pieces if id_ in state.position]
        is_roll = action.form is Form.ROLL
        if action.place and (action.form is Form.AIM or (is_roll and action.option == COMBAT)):
            kind, units = "attack", self.book[Attack].attackers(state, action.place, action.pieces)
        elif action.form in (Form.PRESS, Form.ROLL) and action.option in self.game.actions:
            kind = action.option
        elif not (kind := KINDS.get(action.verb, "")):
            return None
        place, roll = action.place.id if action.place else "", action.total if action.dice else None
        return Deed(kind, [shown(unit, state) for unit in units], place, roll, action.amount)

    def adjusted(self, state: State, what: str, scene: Scene) -> list[Modifier]:
        found = []
        for rule in (rule for rule in self.having["modify"] if what in rule.modifies):
            with Blame(state, rule, "modify"):
                changes = rule.modify(Table(state), Quantity.of(state, what, scene)) or ()
                found += [of_kind(each, Modifier, "change(...)") for each in changes]
        return found

    def modifiers(self, state: State, question: Question) -> list[Modifier]:
        if question.what not in self.adjusts:
            return []
        return self.adjusted(state, question.what, Scene.of_question(state, question))

    def against(
        self, state: State, deed: Deed, about: Sequence[Piece], place: Place | None
    ) -> Iterator[Finding]:
        for rule in self.having["forbid"]:
            with Blame(state, rule, "forbid"):
                found = [ruling_in(each, rule, state) for each in rule.forbid(Table(state), deed) or ()]
            for finding in found:
                pieces = finding.pieces or tuple(about)
                yield replace(finding, pieces=pieces, places=(place,) if place else places_of(pieces))

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        if self.having["forbid"] and (deed := self.deed(state, action)):
            found = self.against(state, deed, [state[unit.id] for unit in deed.units], action.place)
            # An attack's faults are among its own, where every way to list or to make one meets them.
            yield from (each for each in found if not (deed.kind == "attack" and each.is_fault))

    def waives(self, state: State, deed: Deed, code: str) -> bool:
        for rule in self.having["waive"]:
            with Blame(state, rule, "waive"):
                if rule.waive(Table(state), deed, code):
                    return True
        return False

    def reconsidered(self, state: State, action: Action, objection: Finding) -> Finding | None:
        deed = self.deed(state, action) if objection.is_fault and self.having["waive"] else None
        if deed and deed.kind == "end-phase":
            place = objection.places[0].id if objection.places else ""
            deed = replace(deed, units=[shown(unit, state) for unit in objection.pieces], place=place)
        return None if deed and self.waives(state, deed, objection.code) else objection

    def leaves(self, state: State, unit: Piece, deed: str) -> dict[Place, ruleset.Leave]:
        """The places that a unit may `move` to or `attack`, beyond those that the shared rules allow."""

        def work_out() -> dict[tuple[str, Place], ruleset.Leave]:
            found: dict[tuple[str, Place], ruleset.Leave] = {}
            for rule in self.having["allow"]:
                with Blame(state, rule, "allow"):
                    for each in rule.allow(Table(state), shown(unit, state)) or ():
                        leave = of_kind(each, ruleset.Leave, "may_move(...) or may_attack(...)")
                        found |= {(leave.deed, state.world.places[id_]): leave for id_ in leave.places}
            return found

        leaves = state.remember(("leaves", unit.id), work_out) if self.having["allow"] else {}
        return {place: leave for (kind, place), leave in leaves.items() if kind == deed}

    def begin_phase(self, state: State) -> None:
        # In a phase that is joined, it may all have been done already.
        for rule in self.having["phase_began"] if state.moment.turn and state.moment != state.joined else ():
            with Blame(state, rule, "phase_began"):
                self.carry_out(state, rule, rule.phase_began(Table(state)))

    def after(self, state: State, action: Action) -> None:
        is_done = action.form is not Form.AIM and action.verb != END_PHASE and not state.at_fault
        if is_done and self.having["after_deed"] and (deed := self.deed(state, action)):
            for rule in self.having["after_deed"]:
                with Blame(state, rule, "after_deed"):
                    self.carry_out(state, rule, rule.after_deed(Table(state), deed))

    def carry_out(self, state: State, rule: ruleset.Rule, yielded: Any) -> None:
        """Each effect in turn, so that the hook's table shows those before."""
        for each in yielded or ():
            if not isinstance(each, ruleset.Effect):
                finding = ruling_in(each, rule, state)
                state.say(replace(finding, places=places_of(finding.pieces)))
            elif each.kind == "remember":
                state[MEMORY] = {**state[MEMORY], each.subject: deepcopy(each.value)}
            elif each.kind == "happen":
                happen(state, self.game.rules.events[each.subject])
            elif each.kind == "win":
                state.finish(
                    f"{state.player(self.game.sides[each.subject].id)} wins: {each.value}.",
                    winner=each.subject,
                )
            else:
                self._change(state, state[each.subject], each)

    def _change(self, state: State, piece: Piece, effect: ruleset.Effect) -> None:
        if effect.kind == "put":
            place = state.world.places[effect.value]
            changed, what = piece.moved(place), f"put {piece.name} in {state.world.title(place)}"
        elif effect.kind == "eliminate" or (effect.kind == "reduce" and piece.steps == 1):
            changed, what = piece.moved(state.position.dead_pile(piece)), f"eliminate {piece.name}"
        else:
            changed, what = piece.flipped(), f"{effect.kind} {piece.name}"
        side = state.position.side(piece) or state.side
        state.put(
            changed, Chore(side, what, NOT_CARRIED_OUT, state.moment, inert=False, waits_for_email=True)
        )
