"""When NATO enters the war [17.2.1, 17.2.2]."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Owed, legal
from adjudicator.engine.rules import Leeway, Passage
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND
from adjudicator.games.next_war_poland.setting.markers import number_in
from adjudicator.games.next_war_poland.setting.steps import WarRoll
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import BALTIC_STATES, is_a, nation_of
from adjudicator.games.next_war_poland.setting.verbs import drags
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.chart_rolls import ChartRoll, Effect
from wargame.charts import BLANK

ENTRY_MODIFIERS = (-1, 0, 0, 0, 1, 1, 1, 1, 2, 3)
"""By the roll."""
STANDARD_ENTRY = 2
"""The turn [17.1.5]."""
AT_WAR = ("poland", "us", "sweden", *BALTIC_STATES)

MODIFIER = Fact[int | None](None)
ENTRY = Fact[int | None](None)
"""The turn on which NATO entered, where that is sure."""
EARLIEST = Fact[int | None](None)
"""The first turn on which it can have, once there is one."""
ROLLED = Fact(False, "turn")
PROVOKED = Fact[frozenset[str]](frozenset())
"""The roll's modifiers that have come to hold, and `invaded`."""
UNSURE = Fact(False)
"""Whether something that was not followed may have provoked NATO."""


class Article5(WarRoll):
    id = "article-5"
    buttons = ("article-5",)
    codes = ("article-5.rolled", "article-5.unknown")
    routine = True
    unseen = Leeway(spoken_only=True)
    unseen_before = ("bring-on",)
    spoken = r"art(?:icle|\.)? ?(?:5|v)|article|entry|nato"

    def join(self, state: State) -> None:
        chosen = self.book.options["article-5-entry"]
        state[MODIFIER] = None if chosen == "rolled" else int(chosen)
        state[UNSURE] = not state.known
        if not self.terms.advanced:
            state[EARLIEST] = state[ENTRY] = STANDARD_ENTRY
        elif not state.known or self.space(state, "article-5", "turn"):
            state[EARLIEST] = 1
            state[ENTRY] = self.reading(state, "article-5", "turn")

    def offers(self, state: State) -> Iterator[Action]:
        for_entry = "reinforcement" in state.phase.does and not state[ROLLED] and state[ENTRY] is None
        if self.terms.advanced and (for_entry if state.moment.turn else state[MODIFIER] is None):
            yield self.action()

    def owed(self, state: State) -> Iterator[Owed]:
        if "reinforcement" in state.phase.does and any(self.offers(state)):
            yield self.awaits(ALLIED, "roll for NATO's entry")

    def guesses(self, state: State) -> Iterable[Action]:
        return [Action(self.id)] if state[EARLIEST] is None else []

    def fits(self, state: State, seen: Action) -> bool:
        return self.terms.advanced

    def roll(self, state: State, action: Action) -> ChartRoll | None:
        if not state.moment.turn:
            return None
        theatre = self.theatre
        provoked = state[PROVOKED]
        maybe = None if state[UNSURE] or state[BY_HAND] else False
        in_poland = any(
            u.place and theatre.lies_in(u.place, "poland") for u in state.position.units(NON_ALLIED)
        )
        passage = any(number_in(state, theatre[sea], "mines") for sea in ("north-sea", "bornholm-basin"))
        roll = self.on("nato-entry", "", "The Article 5 roll").given(
            {
                "turn": self.arrival_turn(state) or state.moment.turn,
                "scenario": self.terms.article_5 or 0,
                "entry": state[MODIFIER] or 0,
                "peace": False if in_poland or "invaded" in provoked else state.known or None,
                "ground-losses": "ground-losses" in provoked or (False if state.known else None),
                "air-losses": "air-losses" in provoked or maybe,
                "bornholm": passage or self.book[Control].holder(state, theatre["bornholm"]) == NON_ALLIED,
            }
        )
        if state[MODIFIER] is not None:
            return roll
        # An Entry modifier that was not seen is anything from -1 to +3.
        unknown = (
            self.on("nato-entry", "", "").given({"entry": None}).modifiers[0]._replace(add=by)
            for by in (-1, 1, 2)
        )
        return replace(roll, modifiers=(*roll.modifiers, *unknown))

    def perform(self, state: State, action: Action) -> None:
        if action.guessed:
            state[EARLIEST] = 1
        elif state.moment.turn:
            state[ROLLED] = True
            super().perform(state, action)
        elif state[MODIFIER] is None and action.total < len(ENTRY_MODIFIERS):
            modifier = state[MODIFIER] = ENTRY_MODIFIERS[action.total]
            message = f"A roll of {action.total} makes the Article 5 Entry modifier {modifier:+}."
            state.say(legal("article-5.modifier", message, rule="17.2.1"))

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        state[ENTRY] = state[ENTRY] or self.arrival_turn(state) or state.moment.turn

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        # The one modifier against it is on a card that players may not have had.
        kindest = replace(
            roll, modifiers=tuple(m for m in roll.modifiers if m.why != roll.chart.modifiers["peace"].name)
        )
        if any(each not in BLANK for each in kindest.results(action.total)):
            self._may_have_entered(state)

    def _may_have_entered(self, state: State) -> None:
        state[EARLIEST] = state[EARLIEST] or self.arrival_turn(state) or state.moment.turn

    def after(self, state: State, action: Action) -> None:
        if state.moment.turn and (
            (action.form is Form.ROLL and not action.option) or drags(action, "article-5")
        ):
            self._may_have_entered(state)

    def passed(self, state: State, passage: Passage) -> None:
        is_invader = self.terms.advanced and state.position.side(passage.unit) == NON_ALLIED
        if is_invader and "invaded" not in state[PROVOKED] and self.theatre.lies_in(passage.end, "poland"):
            state[PROVOKED] |= {"invaded"}

    def end_phase(self, state: State) -> None:
        if not self.terms.advanced or state[ENTRY] is not None:
            return
        state[UNSURE] |= state[BY_HAND]
        for piece in (
            state.position.select("allied unit !logistics, allied aircraft")
            if "reorganization" in state.phase.does
            else ()
        ):
            if nation_of(piece) not in AT_WAR and (piece.reduced or state.position.is_dead(piece)):
                state[PROVOKED] |= {"air-losses" if is_a(piece, "aircraft") else "ground-losses"}

    def words(self, state: State, action: Action) -> str:
        return "roll for NATO's entry" if state.moment.turn else "roll for the Article 5 Entry modifier"
