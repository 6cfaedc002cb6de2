"""When NATO enters the war [17.2.1, 17.2.2]."""

from collections.abc import Iterable, Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import (
    legal,
    unchecked,
)
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import WarRule, drags

ENTRY_MODIFIERS = (-1, 0, 0, 0, 1, 1, 1, 1, 2, 3)
"""By the roll."""
NEEDED = 11
STANDARD_ENTRY = 2
"""The turn [17.1.5]."""

MODIFIER = Fact[int | None](None)
EARLIEST = Fact[int | None](None)
"""The first turn on which NATO can have entered, once there is one."""
ROLLED = Fact(False, "turn")


class Article5(Verb, WarRule):
    """Some of the roll's modifiers are on a card that I lack. So any roll may have succeeded, but there must be one."""

    id = "article-5"
    forms = (Form.ROLL,)
    buttons = ("article-5",)
    routine = True
    unseen = Leeway(spoken_only=True)
    unseen_before = ("bring-on",)
    spoken = r"art(?:icle|\.)? ?(?:5|v)|article|entry|nato"

    def join(self, state: State) -> None:
        chosen = self.book.options["article-5-entry"]
        state[MODIFIER] = None if chosen == "rolled" else int(chosen)
        if not self.terms.advanced:
            state[EARLIEST] = STANDARD_ENTRY
        elif not state.known or self.space(state, "article-5", "turn"):
            state[EARLIEST] = 1

    def offers(self, state: State) -> Iterator[Action]:
        for_entry = "reinforcement" in state.phase.does and not state[ROLLED]
        if self.terms.advanced and (for_entry if state.moment.turn else state[MODIFIER] is None):
            yield self.action()

    def guesses(self, state: State) -> Iterable[Action]:
        return [Action(self.id)] if state[EARLIEST] is None else []

    def meanings(self, state: State, seen: Action) -> Iterable[Action]:
        return [seen] if seen.option and self.terms.advanced else []

    def perform(self, state: State, action: Action) -> None:
        if action.guessed:
            state[EARLIEST] = 1
            return
        state[ROLLED] = True
        if not state.moment.turn and state[MODIFIER] is None and action.total < len(ENTRY_MODIFIERS):
            modifier = state[MODIFIER] = ENTRY_MODIFIERS[action.total]
            message = f"A roll of {action.total} makes the Article 5 Entry modifier {modifier:+}."
            state.say(legal("article-5.modifier", message, rule="17.2.1"))
            return
        known = [(self.terms.article_5, "the scenario"), (state[MODIFIER], "the Entry modifier")]
        sums = "".join(f", {by:+} for {why}" for by, why in known if by is not None)
        total = action.total + sum(by or 0 for by, _ in known)
        message = f"The Article 5 roll is {action.total}{sums}: {total} of the {NEEDED} needed"
        message += ", before the modifiers on a card that I lack."
        state.say(unchecked("article-5.unknown", message, rule="17.2.2"))

    def after(self, state: State, action: Action) -> None:
        may_be_the_roll = action.form is Form.ROLL and action.option in ("", *self.buttons)
        if state[EARLIEST] is None and state.moment.turn and (may_be_the_roll or drags(action, "article-5")):
            state[EARLIEST] = self.arrival_turn(state) or state.moment.turn
