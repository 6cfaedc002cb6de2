"""What the chat, and who recorded a log, count against one meaning of a roll."""

from collections.abc import Sequence
from math import inf

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, note
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import State
from adjudicator.referee import slips
from adjudicator.referee.timeline import Timeline

OTHER_RESULT = "chat.other-result"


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
        return slips.BELIED * sum(talk.belies(*claim) for claim in claims)

    def miscalled(self, state: State, index: int, verb: Verb, action: Action) -> Finding | None:
        """Where the players call out another result than the roll has."""
        if not action.dice or (talk := self.timeline.talk(index)).is_silent:
            return None
        claims = verb.claims(state, action)
        for said in filter(None, (talk.called_out(c.kind, c.right) for c in claims if c.is_outcome)):
            message = f"The chat calls the {action.total} {said}, but that is not its result."
            return note(OTHER_RESULT, message, places=(action.place,) if action.place else ())
        return None
