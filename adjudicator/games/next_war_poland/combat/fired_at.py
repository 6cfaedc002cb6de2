"""Support that was not declared in the module, and that air defense fire at it shows [S6.6]."""

from collections.abc import Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, silent
from adjudicator.engine.hints import Hints
from adjudicator.engine.rules import Leeway, Otherwise, Verb
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.combat.chat import FLAK_COMES
from adjudicator.games.next_war_poland.combat.declarations import GiveSupport
from adjudicator.games.next_war_poland.combat.roll import Combat
from adjudicator.games.next_war_poland.combat.spoken import Hearing
from adjudicator.games.next_war_poland.setting.campaign import WarRule


class FiredAt(Verb, WarRule):
    """Its `option` is the declaration that it stands for."""

    id = "fired-at-support"
    unseen = Leeway(price=slips.EVERYDAY - slips.UNSEEN)
    unseen_before = ("fire-flak",)

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        """A lone plain die is the combat's."""
        is_followed = any(sign.dice for sign in hints.next_signs[1:2])
        if hints.sign.option or is_followed or hints.has_just(FLAK_COMES):
            yield from self._shown_by(state, hints.sign)

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        """Fire by the proper button is never taken for nothing, which would excuse any result."""
        is_unread = (
            action.verb == Otherwise.id and action.form is Form.ROLL and action.option.endswith("flak")
        )
        if is_unread and any(self._shown_by(state, action)):
            yield silent(unlikely=slips.RULED_OUT)

    def _shown_by(self, state: State, roll: Action) -> Iterator[Action]:
        combat, hearing = self.book[Combat], self.book[Hearing]
        for target, attackers, defenders in self.book[GiveSupport].fights(state)[:1]:
            if not defenders:
                return
            fight = combat.engagement(state, combat.action(*attackers, place=target))
            if roll.piece in state.position:
                able = hearing.able(state, fight, state.position.side(state[roll.piece]))
                if any(aid.kind == "helicopter" and aid.piece == state[roll.piece] for aid in able):
                    yield Action(self.id, Form.NONE, (roll.piece,), target, option=GiveSupport.id)
                return
            # Only the chat can tell how many air points there were, or what a plain die is fired at.
            for aid in hearing.heard(state, fight).aid:
                if aid.air_points and roll.option != f"{aid.side}-flak":
                    yield Action(
                        self.id, Form.NONE, (), target, amount=aid.air_points, option=f"{aid.side}-air"
                    )
                elif aid.piece and aid.kind == "helicopter" and not roll.option:
                    yield Action(self.id, Form.NONE, (aid.piece.id,), target, option=GiveSupport.id)

    def perform(self, state: State, action: Action) -> None:
        self.book.verbs[action.option].perform(state, action._replace(verb=action.option))
