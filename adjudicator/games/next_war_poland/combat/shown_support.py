"""Support that was not declared in the module, and that air defense fire or a marker shows [S6.2, S6.6]."""

from collections.abc import Iterator
from itertools import takewhile

from adjudicator.engine import slips
from adjudicator.engine.actions import HANDLING, Action, Form
from adjudicator.engine.findings import Finding, silent
from adjudicator.engine.hints import Hints
from adjudicator.engine.rules import Leeway, Otherwise
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.flights import flier
from adjudicator.games.next_war_poland.air.missions import FIRE_FLAK
from adjudicator.games.next_war_poland.combat.chat import FLAK_COMES
from adjudicator.games.next_war_poland.combat.declarations import GiveSupport
from adjudicator.games.next_war_poland.combat.heard import hear
from adjudicator.games.next_war_poland.combat.odds import Engagement
from adjudicator.games.next_war_poland.combat.roll import Combat
from adjudicator.games.next_war_poland.combat.spoken import Hearing
from adjudicator.games.next_war_poland.combat.support import FIRED_AT, MOST_AIR_POINTS, Aid
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.rules.attacks import COMBAT_ROLL
from wargame.places import Place
from wargame.wording import counted

MARKED = Fact[frozenset[str]](frozenset(), "phase")
"""Pieces that have been marked as used since an attack was last declared or rolled."""
USED = ("used-1", "used-2")


class UnseenSupport(WarVerb):
    """Its `option` is the declaration that it stands for."""

    def pledge(self, aid: Aid, target: Place) -> Action:
        if aid.piece:
            return Action(self.id, Form.NONE, (aid.piece.id,), target, option=GiveSupport.id)
        return Action(self.id, Form.NONE, (), target, amount=aid.air_points, option=f"{aid.side}-air")

    def waiting(self, state: State) -> Iterator[Engagement]:
        """The attack that is to be rolled next, if there is one."""
        combat = self.book[Combat]
        for target, attackers, defenders in self.book[GiveSupport].fights(state)[:1]:
            if defenders:
                yield combat.engagement(state, combat.action(*attackers, place=target))

    def perform(self, state: State, action: Action) -> None:
        self.book.verbs[action.option].perform(state, action._replace(verb=action.option))

    def words(self, state: State, action: Action) -> str:
        side = action.option.removesuffix("-air")
        points = counted(action.amount, f"{self.named(side)} air point") if action.amount else ""
        return f"support the combat in {self.at(action.place)} with {points or state[action.piece].name}"


class FiredAt(UnseenSupport):
    id = FIRED_AT
    unseen = Leeway(
        "combat.assumed",
        "From the air defense fire, I take it that the players meant to {}.",
        price=slips.EVERYDAY - slips.UNSEEN,
    )
    unseen_before = (FIRE_FLAK,)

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
        hearing = self.book[Hearing]
        for fight in self.waiting(state):
            heard = hear(state, fight)
            if roll.piece in state.position:
                able = (*hearing.able(state, fight, state.position.side(state[roll.piece])), *heard.barred)
                able += tuple(aid for aid in fight.aid if not aid.verb)
                shown = [aid for aid in able if aid.kind == "helicopter" and flier(aid) == roll.piece]
            elif roll.option:
                side = enemy_of(roll.option.removesuffix("-flak"))
                said = [aid for aid in (*heard.aid, *heard.barred) if aid.air_points and aid.side == side]
                shown = said[:1] or self._any_air(state, fight, side)
            else:
                # Only the chat can tell what a plain die is fired at.
                shown = [aid for aid in heard.aid if aid.kind in ("air", "helicopter")]
            yield from (self.pledge(aid, fight.target) for aid in shown)

    def _any_air(self, state: State, fight: Engagement, side: str) -> list[Aid]:
        """With no count in the chat, only the result shows how many points were fired at."""
        most = MOST_AIR_POINTS[side == state.position.side(fight.attackers[0])]
        left = self.book[Hearing].air_left(state, side)
        is_given = any(aid.air_points and aid.side == side for aid in fight.aid)
        counts = () if is_given else range(1, min(most, most if left is None else left) + 1)
        return [Aid(side, None, points) for points in counts]


class MarkedSupport(UnseenSupport):
    """A gun or a helicopter is only marked as used, or the Air Points marker is moved down after the roll."""

    id = "marked-support"
    unseen = Leeway("combat.assumed", "From a marker, I take it that the players meant to {}.")
    unseen_before = (COMBAT_ROLL,)

    def after(self, state: State, action: Action) -> None:
        if action.form is Form.MARK and action.option in USED:
            state[MARKED] |= {action.piece}
        elif action.verb == COMBAT_ROLL or (action.form is Form.AIM and not action.guessed):
            state[MARKED] = frozenset()

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        signs = list(takewhile(lambda sign: sign.form in HANDLING, hints.next_signs[1:]))
        marked = state[MARKED].union(s.piece for s in signs if s.form is Form.MARK and s.option in USED)
        spaces = {sign.piece: sign.place for sign in signs if sign.piece.endswith("-air") and sign.place}
        hearing = self.book[Hearing]
        for fight in self.waiting(state) if marked or spaces else ():
            for side in self.game.sides:
                able = (
                    aid for aid in hearing.able(state, fight, side) if aid.piece and aid.piece.id in marked
                )
                yield from (self.pledge(aid, fight.target) for aid in able)
                space, left = spaces.get(f"{side}-air"), hearing.air_left(state, side, surely=False)
                label = space.id.removeprefix("records.") if space else ""
                is_given = any(aid.air_points and aid.side == side for aid in fight.aid)
                if label.isdecimal() and left is not None and left > int(label) and not is_given:
                    yield self.pledge(Aid(side, None, left - int(label)), fight.target)
