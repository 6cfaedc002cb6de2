"""Keeps the chat for the attacks that it may be about, and what it has given them this turn [S9.6.1]."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding
from adjudicator.engine.pieces import Piece
from adjudicator.engine.speech import Mention, Mood, Remark
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.missions import EARLY_FIRE, FIRE_FLAK
from adjudicator.games.next_war_poland.combat.attackers import TARGETS
from adjudicator.games.next_war_poland.combat.chat import (
    ANY,
    FLOWN_THERE,
    HELPING,
    LEAD,
    MARCHED_THERE,
    VOCABULARY,
)
from adjudicator.games.next_war_poland.combat.odds import Engagement
from adjudicator.games.next_war_poland.combat.support import ONCE_A_SEGMENT, Aid, Support
from adjudicator.games.next_war_poland.movement.lift import AIRMOBILE, can_use
from adjudicator.games.next_war_poland.movement.transport import MARCHING, Transport
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.fights import PLANS
from adjudicator.rules.movement import Movement
from adjudicator.rules.travel import JOURNEYS
from wargame.places import Place

MOST_LINES = 12


class Line(NamedTuple):
    remarks: tuple[Remark, ...]
    side: str
    """Empty if the logs do not show who spoke."""
    waiting: Place | None
    """The one attack that was then declared and not yet rolled."""
    is_old: bool = False
    """Whether a combat has been rolled or a unit moved since."""
    is_last: bool = True
    """Whether nothing at all has been done since."""

    def remark_of(self, mention: Mention) -> Remark:
        """It may have been made more exact since."""
        said = mention.words, mention.phrase
        return next(r for r in self.remarks if any((m.words, m.phrase) == said for m in r.mentions))

    @property
    def mentions(self) -> list[Mention]:
        """In `the rockets in support`, the last word adds nothing."""
        found = [mention for remark in self.remarks for mention in remark.mentions]
        told = [each for each in found if each.mood is not Mood.ASKED and not each.is_refused]
        is_particular = any(each.kind not in ("", ANY, LEAD) for each in told)
        return [
            each
            for each in found
            if not (is_particular and each in told and re.fullmatch(HELPING, each.words))
        ]


class Said(NamedTuple):
    """An aid that the chat gave an attack."""

    aid: Aid
    phase: str
    is_sure: bool


LINES = Fact[tuple[Line, ...]](())
"""Orders for a defense may be given in the turn before, or with the set-up."""
FIRES_FLAK = Fact(False)
"""Whether these players have been seen to roll air defense fire by its buttons."""
SAID = Fact[tuple[Said, ...]]((), "turn")


def _just_said(state: State) -> list[Remark]:
    """In earnest, in a line that nothing has followed yet."""
    return [r for line in state[LINES][-1:] if line.is_last for r in line.remarks if not r.is_tentative]


class Hearing(WarVerb):
    """Keeps the chat until the attack that it is about. It is never offered."""

    id = "say"
    forms = (Form.SAY,)
    provisional = 0.0
    routine = True
    opens_phase = False
    vocabulary = VOCABULARY

    def perform(self, state: State, action: Action) -> None:
        waiting = next(iter(state[PLANS])) if len(state[PLANS]) == 1 else None
        state[LINES] = (*state[LINES], Line(action.remarks, action.by, waiting))[-MOST_LINES:]
        for remark in action.remarks:
            if remark.has(FLOWN_THERE) or remark.amends:
                state[MARCHING] = frozenset()
            elif remark.has(MARCHED_THERE) and len(remark.mentions) == 1 and not remark.is_tentative:
                state[MARCHING] |= remark.mentions[0].counters

    def after(self, state: State, action: Action) -> None:
        if action.verb in (FIRE_FLAK, EARLY_FIRE) and action.option and not action.guessed:
            state[FIRES_FLAK] = True
        if state[LINES] and state[LINES][-1].is_last and action.verb != self.id and not action.guessed:
            state[LINES] = (*state[LINES][:-1], state[LINES][-1]._replace(is_last=False))
        if action.verb in (COMBAT_ROLL, Movement.id) and state[LINES] and not state[LINES][-1].is_old:
            kept = (line for line in state[LINES] if any(mention.kind for mention in line.mentions))
            state[LINES] = tuple(line._replace(is_old=True) for line in kept)

    def end_phase(self, state: State) -> None:
        if state[MARCHING]:
            state[MARCHING] -= {state[id_].counter.id for id_ in state[JOURNEYS] if id_ in state.position}
        if "combat" in state.phase.does and state[TARGETS]:
            state[LINES] = tuple(line for line in state[LINES] if not line.is_old)

    def spend(self, state: State, given: Sequence[Aid], surely: Sequence[Aid]) -> None:
        state[SAID] += tuple(Said(aid, state.moment.phase, aid in surely) for aid in given)
        self.book[Support].assume(state, (), given)

    def reconsidered(self, state: State, action: Action, objection: Finding) -> Finding:
        """A drag shows no helicopter, so a flight that the unit cannot make is judged as a march."""
        is_flown = objection.code == "move.too-far" and any(r.has(FLOWN_THERE) for r in _just_said(state))
        if not (is_flown and action.place):
            return objection
        unit, why = self.theatre.grounded(state[action.piece]), "a unit of its kind cannot go by helicopter"
        if can_use(unit, AIRMOBILE):
            why = self.book[Transport].why_not(state, unit, AIRMOBILE, action.place)
        message = f"{objection.message} The chat has it flown, but {why} (S8.5.4)."
        return replace(objection, message=message) if why else objection

    def just_named(self, state: State) -> frozenset[str]:
        """The counters that are said to lead, in a line that nothing has followed yet."""
        leads = (m for line in state[LINES][-1:] if line.is_last for m in line.mentions if m.kind == LEAD)
        return frozenset[str]().union(*(mention.named for mention in leads if mention.mood is Mood.PLAIN))

    def just_placed(self, state: State) -> set[Place]:
        """The places that such a line names."""
        return {place for remark in _just_said(state) for place in remark.places}

    # What is left to give.

    def air_left(self, state: State, side: str, surely: bool = True) -> int | None:
        """Less what the chat has given, or only what it has surely given."""
        left = self.book[Support].air_left(state, side)
        said = (each.aid for each in state[SAID] if each.aid.side == side and (each.is_sure or not surely))
        return None if left is None else max(left - sum(aid.air_points for aid in said), 0)

    def is_spent(self, state: State, piece: Piece, surely: bool = True) -> bool:
        phases = [
            each.phase
            for each in state[SAID]
            if each.aid.piece and each.aid.piece.id == piece.id and (each.is_sure or not surely)
        ]
        has_flown = is_a(piece, *ONCE_A_SEGMENT) and state.moment.phase in phases
        return has_flown or len(phases) >= self.book[Support].missions_left(state, piece)

    def able(self, state: State, fight: Engagement, side: str) -> list[Aid]:
        """The pieces that could still be added to an attack."""
        support, units = self.book[Support], [*fight.attackers, *fight.defenders]
        taken = {aid.piece.id for aid in fight.aid if aid.piece}
        offered = (Aid(side, piece) for piece in support.at_hand(state, side) if piece.id not in taken)
        return [
            aid
            for aid in offered
            if aid.piece
            and support.reaches(state, aid, fight.target)
            and not (
                self.is_spent(state, aid.piece) or any(support.faults_in(state, [aid], units, fight.target))
            )
        ]
