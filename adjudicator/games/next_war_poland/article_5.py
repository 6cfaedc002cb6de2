"""When NATO enters the war [17.2.1, 17.2.2]."""

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.referee.findings import legal, unchecked
from adjudicator.table import events as ev

ENTRY_MODIFIERS = (-1, 0, 0, 0, 1, 1, 1, 1, 2, 3)
"""By the roll."""
NEEDED = 11
STANDARD_ENTRY = 2
"""The turn [17.1.5]."""


class Article5(WarChapter):
    """Some of the roll's modifiers are on a card that I lack. So any roll may have succeeded, but there must be one."""

    def join(self) -> None:
        chosen = self.referee.options["article-5-entry"]
        self._modifier = None if chosen == "rolled" else int(chosen)
        self.earliest: int | None = None
        """The first turn on which NATO can have entered, once there is one."""
        if not self.terms.advanced:
            self.earliest = STANDARD_ENTRY
        elif not self.referee.known or self.space("article-5", "turn"):
            self.earliest = 1

    def judge(self, event: ev.Event) -> bool:
        if not (isinstance(event, ev.Rolled) and event.purpose == "article-5" and self.terms.advanced):
            return False
        if not self.turn and self._modifier is None and event.total < len(ENTRY_MODIFIERS):
            self._modifier = ENTRY_MODIFIERS[event.total]
            message = f"A roll of {event.total} makes the Article 5 Entry modifier {self._modifier:+}."
            self.referee.rule(legal("article-5.modifier", message, rule="17.2.1"))
            return True
        known = [(self.terms.article_5, "the scenario"), (self._modifier, "the Entry modifier")]
        sums = "".join(f", {by:+} for {why}" for by, why in known if by is not None)
        total = event.total + sum(by or 0 for by, _ in known)
        message = f"The Article 5 roll is {event.total}{sums}: {total} of the {NEEDED} needed"
        message += ", before the modifiers on a card that I lack."
        self.referee.rule(unchecked("article-5.unknown", message, rule="17.2.2"))
        return True

    def watch(self, event: ev.Event) -> None:
        if self.earliest is None and self.turn and self._may_be_the_roll(event):
            self.earliest = self.arrival_turn or self.turn

    def _may_be_the_roll(self, event: ev.Event) -> bool:
        match event:
            case ev.Rolled(purpose="article-5" | "") | ev.Moved("article-5"):
                return True
            case ev.Said(text):
                return any(word in text.lower() for word in ("article", "entry", "nato"))
        return False
