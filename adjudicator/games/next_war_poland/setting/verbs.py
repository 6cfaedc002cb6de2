"""What this game's verbs have in common."""

from collections.abc import Collection, Iterable, Iterator
from typing import ClassVar

from adjudicator.engine.actions import Action, Destinations, Form
from adjudicator.engine.findings import Finding, Owed
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from wargame.places import Place


class WarVerb(Verb, WarRule):
    def awaits(self, side: str, what: str, places: tuple[Place, ...] = ()) -> Owed:
        """Strict play does it before anything else. On a table it may be left, or done some other way."""
        return Owed(side, what, places, (self.id,), optional=True)


class Ruled(WarVerb):
    """Each of its actions has one ruling, which is its objection if it is a fault."""

    def ruling(self, state: State, action: Action) -> Finding | None:
        raise NotImplementedError

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if (finding := self.ruling(state, action)) and finding.is_fault:
            yield finding

    def report(self, state: State, action: Action) -> None:
        """Before the action changes anything."""
        if not state.at_fault and (finding := self.ruling(state, action)) and not finding.is_fault:
            state.say(finding)


class PieceThenPlace(WarVerb):
    """A drag that strict play chooses in two steps. The places are worked out only once the piece is picked."""

    forms: ClassVar[Collection[Form]] = (Form.DRAG,)
    routine = True
    rethought_until: ClassVar[str] = "phase"

    def places(self, state: State, action: Action) -> Iterator[Place]:
        raise NotImplementedError

    def choices(self, state: State, action: Action) -> Iterable[Action] | None:
        if action.place or action.form is not Form.DRAG:
            return None
        return Destinations(
            action, lambda: state.remember(("places", action), lambda: [*self.places(state, action)])
        )

    def is_offered(self, state: State, action: Action) -> bool:
        pick = action._replace(place=None)
        return pick in self.offers(state) and (action == pick or action in (self.choices(state, pick) or ()))


def drags(action: Action, piece: str) -> bool:
    return action.form is Form.DRAG and action.piece == piece
