"""Disruption, and rallying from it. What it does to a unit is set by conditions on the word `disrupted`.

The rules keep their own count of who is disrupted, so a marker that is put on or taken off amiss changes nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.figures import Question
from adjudicator.engine.findings import Finding, Owed, about, illegal, legal, names, note, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.battles import BATTLES, DISRUPT
from adjudicator.rules.conditions import holds
from adjudicator.rules.results import ResultVerb
from adjudicator.rules.scene import Informant, Scene, States
from adjudicator.rules.unseen import IN_FIGHT
from wargame import combat_settings
from wargame.combat import duties
from wargame.condition_words import condition_words
from wargame.game import Game

TRIED = Fact[frozenset[str]](frozenset(), "phase")
"""Units that have rolled to rally."""


class DisruptionRule(Informant):
    rules: combat_settings.Disruption

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.combat and game.rules.combat.disruption)

    def prepare(self) -> None:
        super().prepare()
        assert self.game.rules.combat and self.game.rules.combat.disruption
        self.rules = self.game.rules.combat.disruption

    def is_disrupted(self, unit: Piece) -> bool:
        return self.rules.marker in unit.marks

    def disrupted(self, unit: Piece) -> Piece:
        return replace(unit, marks=unit.marks | {self.rules.marker})


class Disrupt(DisruptionRule, ResultVerb):
    id = DISRUPT
    forms = (Form.MARK,)

    def states(self) -> States:
        return {"disrupted": lambda state, unit, scene: self.is_disrupted(unit)}

    def join(self, state: State) -> None:
        for unit in state.position.units():
            if state.position.is_marked(unit, self.rules.marker):
                state.put(self.disrupted(unit))

    def answers(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        called_for = any(duty.disrupt for duty in duties(party.effects))
        is_new = seen.option == self.rules.marker and not self.is_disrupted(state[seen.piece])
        return called_for and is_new and self.is_live(state, battle, party)

    def changed(self, state: State, action: Action) -> tuple[Battle, Party, Piece]:
        pair = self.battle_for(state, action)
        assert pair
        return *pair, self.disrupted(state[action.piece])

    def _marking(self, unit: Piece) -> Action:
        return Action(self.id, Form.MARK, (unit.id,), option=self.rules.marker)

    def offers(self, state: State) -> Iterator[Action]:
        actions = (self._marking(unit) for _, _, unit in self.owing(state))
        return (action for action in actions if self.fits(state, action))

    def after(self, state: State, action: Action) -> None:
        """A marker that is dragged onto a hex serves for those there that owe it."""
        if action.form in (Form.ADD, Form.DRAG) and state[BATTLES] and action.piece in state.position:
            marker = state[action.piece]
            for unit in (
                state.position.units_at(marker.place) if marker.counter.id == self.rules.marker else ()
            ):
                marking = self._marking(unit)
                if self.fits(state, marking) and not any(self.objections(state, marking)):
                    self.perform(state, marking)

    def words(self, state: State, action: Action) -> str:
        return f"disrupt {state[action.piece].name}"


class Rally(DisruptionRule, Verb):
    """With a roll a unit rallies at once. With none, all that may do so rally as the phase ends."""

    id = "rally"
    forms = (Form.ROLL,)
    faults: ClassVar[Sequence[str]] = ("rally.wrong-phase", "rally.not-allowed")

    def prepare(self) -> None:
        super().prepare()
        self.buttons = tuple(filter(None, [self.rules.rally_button]))

    def may_rally(self, state: State, unit: Piece) -> bool:
        if not (self.is_disrupted(unit) and state.is_for("rally", state.position.side(unit))):
            return False
        return holds(state, self.rules.rally_when, Scene.of(state, unit)) is not False

    def _waiting(self, state: State) -> list[Piece]:
        units = state.position.units() if "rally" in state.phase.does else ()
        return [unit for unit in units if unit.id not in state[TRIED] and self.may_rally(state, unit)]

    def _rally(self, state: State, unit: Piece, how: str = "") -> None:
        state.put(replace(unit, marks=unit.marks - {self.rules.marker}))
        state.say(legal("rally.made", f"{unit.name} rallies{how}.", **about(unit)))

    def end_phase(self, state: State) -> None:
        for unit in () if self.rules.rally_button else self._waiting(state):
            self._rally(state, unit)

    def offers(self, state: State) -> Iterator[Action]:
        return (self.action(unit) for unit in (self._waiting(state) if self.rules.rally_button else ()))

    def fits(self, state: State, seen: Action) -> bool:
        return bool(seen.piece) and self.is_disrupted(state[seen.piece])

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit, code = state[action.piece], "rally.not-allowed"
        if not state.is_for("rally", state.position.side(unit)):
            code, why = "rally.wrong-phase", f"nobody of its side does in {state.phase.name}"
        elif unit.id in state[TRIED]:
            why = "it has had its roll"
        elif not self.may_rally(state, unit):
            why = f"that is allowed only {condition_words(self.game, self.rules.rally_when)}"
        else:
            return
        yield illegal(code, f"{unit.name} may not rally: {why}.", **about(unit))

    def perform(self, state: State, action: Action) -> None:
        unit, rules = state[action.piece], self.rules
        needed = state.figure(rules.rally_on + unit.number(rules.rally_value), Question("rally", unit))
        state[TRIED] |= {unit.id}
        how = f": a roll of {action.total} against {needed.words()}"
        if action.total <= needed.value:
            self._rally(state, unit, how)
        else:
            message = f"{unit.name} stays disrupted{how}."
            state.say(legal("rally.failed", message, **about(unit)))

    def owed(self, state: State) -> Iterator[Owed]:
        if self.rules.rally_button and (units := self._waiting(state)):
            side = state.position.side(units[0])
            yield Owed(side, f"roll to rally {names(units)}", places_of(units), optional=True)

    def words(self, state: State, action: Action) -> str:
        return f"rally {state[action.piece].name}"


class StrayMarks(DisruptionRule, Verb):
    """The marker is put on or taken off when the rules have it otherwise."""

    id = "stray-disruption-mark"
    forms = (Form.MARK, Form.UNMARK)
    opens_phase = False

    def fits(self, state: State, seen: Action) -> bool:
        unit = state[seen.piece]
        if (
            seen.option != self.rules.marker
            or not unit.on_map
            or (seen.form is Form.MARK) == self.is_disrupted(unit)
        ):
            return False
        # After an attack that could not be followed, the marker is the only word on its result.
        return seen.form is Form.UNMARK or not (
            unit.id in state[IN_FIGHT] or self.book[Disrupt].fits(state, seen)
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        if action.form is Form.MARK:
            message = f"{unit.name} was marked as disrupted, and nothing called for it. I take it not to be."
        elif self.rules.rally_button or not self.book[Rally].may_rally(state, unit):
            message = f"{unit.name} lost its marker, and has not rallied. I take it to be still disrupted."
        else:
            return
        yield note("rally.stray-marker", message, **about(unit))

    def perform(self, state: State, action: Action) -> None:
        return None
