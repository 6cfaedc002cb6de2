"""Attrition: units that are cut off, or that some other condition wears down, lose steps."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.chores import Chore
from adjudicator.engine.findings import Finding, Owed, about, illegal, legal, names, places_of, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import holds
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rules.rolls import roll_of
from adjudicator.rules.scene import Scene
from wargame import conditions
from wargame.game import Game


class Toll(NamedTuple):
    sure: bool
    to_roll: bool


RUNNING = Fact[Mapping[str, int]]({})
"""In how many attrition phases running the condition has held for each unit."""
CHECKS = Fact[Mapping[str, int]]({})
"""With the past unknown: how many of each side's attrition phases have been seen, up to as many as matter."""
DUE = Fact[Mapping[str, Toll]]({}, "phase")
ROLLED = Fact[frozenset[str]](frozenset(), "phase")


class Attrition(Verb):
    id = "attrition"
    forms = (Form.FLIP, Form.DRAG, Form.ROLL)
    faults: ClassVar[Sequence[str]] = ("attrition.not-taken", "attrition.rolled-twice")

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.attrition)

    def prepare(self) -> None:
        assert self.game.rules.attrition
        self.rules = self.game.rules.attrition
        self.buttons = tuple(filter(None, [self.rules.roll]))

    def begin_phase(self, state: State) -> None:
        if "attrition" not in state.phase.does or state.moment.turn > self.book.last_turn:
            return
        running, due, after = dict(state[RUNNING]), {}, self.rules.after
        for side in state.sides:
            seen = after if state.known else min(state[CHECKS].get(side, 0) + 1, after)
            state[CHECKS] = state[CHECKS] if state.known else {**state[CHECKS], side: seen}
            for unit in state.position.units(side):
                truth, count = (
                    holds(state, self.rules.when, Scene.of(state, unit)),
                    running.pop(unit.id, 0) + 1,
                )
                if truth is not False:
                    running[unit.id] = min(count, after)
                # A run that is as long as the logs may have begun before them.
                if truth is not False and count >= seen:
                    sure = bool(truth) and count >= after and state.moment != state.joined
                    due[unit.id] = Toll(sure, bool(self.rules.roll))
        state[RUNNING] = {id_: count for id_, count in running.items() if state[id_].on_map and after > 1}
        state[DUE] = due

    def _loss(self, state: State, unit: Piece) -> Action:
        if self.rules.effect == "step" and unit.steps > 1:
            return self.action(unit, form=Form.FLIP)
        return self.action(unit, place=state.position.dead_pile(unit), form=Form.DRAG)

    def _due(self, state: State) -> list[tuple[Piece, Toll]]:
        return [(state[id_], toll) for id_, toll in state[DUE].items() if state[id_].on_map]

    def offers(self, state: State) -> Iterator[Action]:
        for unit, toll in self._due(state):
            yield self.action(unit, form=Form.ROLL) if toll.to_roll else self._loss(state, unit)

    def fits(self, state: State, seen: Action) -> bool:
        toll = state[DUE].get(seen.piece)
        if seen.form is Form.ROLL:
            return seen.piece in state[ROLLED] or bool(toll and toll.to_roll)
        if toll is None or not (unit := state[seen.piece]).on_map:
            return False
        is_loss = seen.form is Form.FLIP or state.position.role(seen.place) == "dead"
        return is_loss and seen.form is self._loss(state, unit).form

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit, rule, toll = state[action.piece], self.rules.rule, state[DUE].get(action.piece)
        if action.form is Form.ROLL and unit.id in state[ROLLED]:
            message = f"{unit.name} had rolled for attrition already; the first roll stands."
            yield illegal("attrition.rolled-twice", message, rule=rule, **about(unit))
        elif action.form is not Form.ROLL and toll and (toll.to_roll or not toll.sure):
            why = "I saw no roll for it" if toll.to_roll else "only earlier logs would show whether it had to"
            message = f"{unit.name} seems to suffer attrition, but {why}."
            yield unchecked(UNKNOWN, message, rule=rule, **about(unit))

    def perform(self, state: State, action: Action) -> None:
        unit, toll = state[action.piece], state[DUE].get(action.piece)
        if state.at_fault or toll is None:
            return
        state.drop(DUE, unit.id)
        if action.form is Form.ROLL:
            roll = roll_of(state, action, Scene.of(state, unit))
            suffers = conditions.among(self.rules.on, int(roll.value))
            state[ROLLED] |= {unit.id}
            if suffers or roll.doubts:
                state[DUE] = {**state[DUE], unit.id: Toll(toll.sure and not roll.doubts, to_roll=False)}
            message = (
                f"{unit.name} {'suffers' if suffers else 'escapes'} attrition, on a roll of {roll.words()}."
            )
        else:
            state.handle(action)
            message = (
                f"{unit.name} is {'reduced' if action.form is Form.FLIP else 'eliminated'} by attrition."
            )
        if not state.objections:
            state.say(legal("attrition.settled", message, rule=self.rules.rule, **about(unit)))

    def end_phase(self, state: State) -> None:
        """The other player may have pressed the button, so a loss can still be shown in the next log."""
        due = [(unit, toll) for unit, toll in self._due(state) if toll.sure]
        if unrolled := [unit for unit, toll in due if toll.to_roll]:
            message = f"I saw no attrition roll for {names(unrolled)}."
            state.say(unchecked("roll.missing", message, rule=self.rules.rule, pieces=tuple(unrolled)))
        for unit in (unit for unit, toll in due if not toll.to_roll):
            loss = self._loss(state, unit)
            what, side = self.words(state, loss), state.position.side(unit)
            chore = Chore(
                side,
                what,
                "attrition.not-taken",
                state.moment,
                self.rules.rule,
                inert=False,
                waits_for_email=True,
            )
            state.put(unit.moved(loss.place) if loss.place else unit.flipped(), chore)

    def corrected(self, state: State, piece: Piece) -> None:
        state.drop(DUE, piece.id)

    def owed(self, state: State) -> Iterator[Owed]:
        for action, (unit, toll) in zip(self.offers(state), self._due(state), strict=True):
            if toll.sure:
                yield Owed(
                    state.position.side(unit), self.words(state, action), places_of([unit]), (self.id,)
                )

    def words(self, state: State, action: Action) -> str:
        deed = {Form.ROLL: "roll for", Form.FLIP: "reduce"}.get(action.form, "eliminate")
        return f"{deed} {state[action.piece].name}, for attrition"
