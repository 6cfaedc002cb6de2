"""What the chat, and who recorded a log, count against one meaning of a roll."""

from collections.abc import Sequence
from math import inf

from adjudicator.engine import slips
from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, note, unchecked
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import State
from adjudicator.referee.timeline import Timeline

OTHER_RESULT = "chat.other-result"
AT_ONCE = 12
"""In events: a fault that comes so soon after a result is miscalled is the same trouble."""


class Clues:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline

    def against_each(self, state: State, index: int, meanings: Sequence[tuple[Verb, Action]]) -> list[float]:
        """Plain dice are rolled in the order that the chat names things, and more often by their own side."""
        if len(meanings) < 2:
            return [0.0] * len(meanings)
        line = self.timeline
        talk, roller = line.talk(index), line.side_at(index)

        def mention(action: Action) -> float:
            piece = state[action.piece] if action.piece in state.position and not action.place else None
            at = talk.first_mention(action.place, piece)
            return inf if at is None else at

        mentions = [mention(action) for _, action in meanings]
        return [
            slips.AGAINST_CLUE * ((at == inf or at > min(mentions)) + (verb.side_of(state, action) != roller))
            for at, (verb, action) in zip(mentions, meanings, strict=True)
        ]

    def against(self, state: State, index: int, verb: Verb, action: Action) -> float:
        if not action.dice:
            return 0
        talk = self.timeline.talk(index)
        claims = () if talk.is_silent else verb.claims(state, action)
        return slips.BELIED * sum(talk.belies(each.kind, each.right, bool(each.outcome)) for each in claims)

    def miscalled(self, state: State, index: int, verb: Verb, action: Action) -> Finding | None:
        """Where the players call out another result than the roll has."""
        if not action.dice or (talk := self.timeline.talk(index)).is_silent:
            return None
        for claim in verb.claims(state, action):
            if claim.outcome and (said := talk.called_out(claim.kind, claim.right)):
                message = f"The chat calls the {action.total} {said}, but it gives {claim.outcome}."
                return note(OTHER_RESULT, message, places=(action.place,) if action.place else ())
        return None

    def meant_otherwise(self, state: State, index: int, verb: Verb, action: Action) -> Finding | None:
        """Where a plain die is taken for nothing in particular, and the chat gives it to an attack."""
        talk = self.timeline.talk(index)
        if talk.is_silent or talk.disowns or action.pieces or action.place or verb.id in action.cues:
            return None
        rolls = [
            roll
            for roll in state.book.showing_as(action._replace(option=""))
            if roll.dice == len(action.dice)
        ]
        is_called = any(talk.called_out(roll.outcomes, "") for roll in rolls if roll.outcomes)
        is_heralded = any(talk.has_just(roll.heralds) for roll in rolls)
        if not (is_called or is_heralded) or verb.is_offered(state, action._replace(cues=(), remarks=())):
            return None
        message = f"The chat speaks of an attack, but the play fits only if the {action.total} was for none."
        price = slips.DIE_PASSED_OVER if is_called else slips.ELSEWHERE
        return unchecked("dice.passed-over", message, unlikely=price)
