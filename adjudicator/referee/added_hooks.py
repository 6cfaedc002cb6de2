"""Puts another package's rules into the engine, so that they bind `actions()` and the referee alike."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

from adjudicator import ruleset
from adjudicator.engine.actions import COMBAT, END_PHASE, Action, Form
from adjudicator.engine.figures import Modifier, Question
from adjudicator.engine.findings import Finding, Owed, illegal, places_of, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Chore, Verb
from adjudicator.engine.state import Fact, State
from adjudicator.referee.added_views import MEMORY, Deed, Quantity, Table, shown
from adjudicator.rules.attacks import Attack
from adjudicator.rules.battles import ADVANCE, RETREAT
from adjudicator.rules.conditions import Scene
from adjudicator.rules.events import happen
from adjudicator.rules.modifiers import UNKNOWN, Adjuster
from adjudicator.rules.movement import JOURNEYS, Movement
from adjudicator.rules.reinforcements import Reinforcements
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

DONE = Fact[frozenset[tuple[str, str]]](frozenset(), "phase")
"""Each procedure's action, with the unit that it was done for."""

Wanted = TypeVar("Wanted")


def ruling_in(yielded: Any, rule: ruleset.Rule, state: State) -> Finding:
    match yielded:
        case Finding() as finding, ids:
            if finding.is_fault and finding.code not in rule.faults:
                raise ValueError(f"'{finding.code}' is not among its `faults`")
            return replace(finding, pieces=tuple(state.position[id_] for id_ in ids))
    raise TypeError("a hook must yield illegal(...), unchecked(...) or note(...)")


def _of_kind(yielded: Any, kind: type[Wanted], wanted: str) -> Wanted:
    if not isinstance(yielded, kind):
        raise TypeError(f"this hook must yield {wanted}")
    return yielded


class _Blame:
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
            with _Blame(state, rule, "modify"):
                changes = rule.modify(Table(state), Quantity.of(state, what, scene)) or ()
                found += [_of_kind(each, Modifier, "change(...)") for each in changes]
        return found

    def modifiers(self, state: State, question: Question) -> list[Modifier]:
        if question.what not in self.adjusts:
            return []
        return self.adjusted(state, question.what, Scene.of_question(state, question))

    def against(
        self, state: State, deed: Deed, about: Sequence[Piece], place: Place | None
    ) -> Iterator[Finding]:
        for rule in self.having["forbid"]:
            with _Blame(state, rule, "forbid"):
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
            with _Blame(state, rule, "waive"):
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
                with _Blame(state, rule, "allow"):
                    for each in rule.allow(Table(state), shown(unit, state)) or ():
                        leave = _of_kind(each, ruleset.Leave, "may_move(...) or may_attack(...)")
                        found |= {(leave.deed, state.world.places[id_]): leave for id_ in leave.places}
            return found

        leaves = state.remember(("leaves", unit.id), work_out) if self.having["allow"] else {}
        return {place: leave for (kind, place), leave in leaves.items() if kind == deed}

    def begin_phase(self, state: State) -> None:
        # In a phase that is joined, it may all have been done already.
        for rule in self.having["phase_began"] if state.moment.turn and state.moment != state.joined else ():
            with _Blame(state, rule, "phase_began"):
                self.carry_out(state, rule, rule.phase_began(Table(state)))

    def after(self, state: State, action: Action) -> None:
        is_done = action.form is not Form.AIM and action.verb != END_PHASE and not state.at_fault
        if is_done and self.having["after_deed"] and (deed := self.deed(state, action)):
            for rule in self.having["after_deed"]:
                with _Blame(state, rule, "after_deed"):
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

    def openings(self, state: State) -> dict[Place, list[Piece]]:
        usual, hooks = super().openings(state), self.book[AddedHooks]

        def work_out() -> dict[Place, list[Piece]]:
            found = {target: list(units) for target, units in usual.items()}
            for unit in state.position.units(state.side or None):
                for target in hooks.leaves(state, unit, "attack"):
                    if unit not in found.get(target, ()) and not any(self.faults_in(state, [unit], target)):
                        found.setdefault(target, []).append(unit)
            return dict(sorted(found.items()))

        is_time = self.game.rules.combat and hooks.having["allow"] and self.is_time(state, state.side)
        return state.remember("more openings", work_out) if is_time else usual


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
        with _Blame(state, rule, "choices"):
            choices = [
                _of_kind(each, ruleset.Choice, "choice(...)") for each in rule.choices(Table(state)) or ()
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
            with _Blame(state, rule, "resolve"):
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
