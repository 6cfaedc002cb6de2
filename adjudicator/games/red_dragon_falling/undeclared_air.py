"""Air support that is declared only in the chat, or is shown only by its losses."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, product, takewhile

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, listed, silent
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.air import Sorties
from adjudicator.games.red_dragon_falling.announcements import (
    has_answered,
    heard,
    said_for,
)
from adjudicator.games.red_dragon_falling.attacks import (
    attacking_side,
    open_attacks,
)
from adjudicator.games.red_dragon_falling.coming_losses import about_to_be_lost, with_losses
from adjudicator.games.red_dragon_falling.forces import (
    AIR,
    air,
)
from adjudicator.games.red_dragon_falling.hooks import DragonVerb
from adjudicator.games.red_dragon_falling.land import named
from adjudicator.games.red_dragon_falling.recycling import shows_loss
from adjudicator.games.red_dragon_falling.terms import SIDES, who
from adjudicator.games.red_dragon_falling.vocabulary import own_air
from adjudicator.rules.secrets import REVEALED
from wargame.places import Place


class UndeclaredAir(DragonVerb):
    """It counts as a number that was dialled, so its owner is still to show which corps they were."""

    id = "undeclared-air"
    unseen = Leeway(
        "air.inferred",
        "No air corps was dialled or put on the map. From the chat and the play, I take it that {}.",
        price=-slips.OCCASIONAL,
    )
    unseen_before = ("combat-roll", "unrolled-attack")
    always_lost = "air"

    def may_be_shown_by(self, state: State, sign: Action) -> bool:
        is_result = sign.dice or sign.form is Form.FLIP or shows_loss(state, sign)
        return bool(is_result and state[AIR] and open_attacks(state))

    def hints_by_side(self, state: State, hints: Hints) -> Iterator[Hints]:
        for target, attack in open_attacks(state).items():
            sorties = Sorties(state, target)
            if unshown := [side for side in SIDES if air(state, side) and not sorties.is_shown(state, side)]:
                attacker = attacking_side(state, target, attack)
                own = heard(with_losses(state, hints, attacker), attacker, False)
                named = [c for s in unshown for c in _held(state, s, own)[: _said(state, s, target) or 0]]
                yield own._replace(names_piece=named.__contains__, places=frozenset([target]))

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        (target,) = hints.places
        assert target
        for corps in product(*(self._may_have_sent(state, hints, target, side) for side in SIDES)):
            if any(corps):
                yield self.action(*chain(*corps), place=target)

    def _may_have_sent(self, state: State, hints: Hints, target: Place, side: str) -> list[list[Piece]]:
        """None stands for no more than is known already."""
        sorties, held, said = Sorties(state, target), _held(state, side, hints), _said(state, side, target)
        if sorties.is_shown(state, side):
            return [[]]
        numbers = {
            *range(len(about_to_be_lost(held, hints)) + 1),
            *(range(len(held) + 1) if said is None else [said]),
        }
        return [[], *(held[:n] for n in sorted(numbers) if sorties.number[side] < n <= len(held))]

    def doubts(self, state: State, guess: Action, hints: Hints) -> Iterator[Finding]:
        assert guess.place
        for side in SIDES:
            sent = {id_ for id_ in guess.pieces if state[AIR][id_] == side}
            if sent - hints.handled and _air_said(state, side, guess.place)[-1:] == [0]:
                yield silent(f"{who(side)} said that they sent none", unlikely=slips.RARE)
            if sent and _said(state, side, guess.place) == 0 and _is_overtaken(sent, hints):
                why = f"nothing shows that {who(side)} sent any until another attack is declared"
                yield silent(why, unlikely=slips.RARE)
            is_unasked = side != hints.side == hints.sign.by and not has_answered(state, side, guess.place)
            if sent and is_unasked:
                yield silent(f"{who(side)} had no chance to answer", unlikely=slips.OCCASIONAL)

    def _numbers(self, state: State, action: Action) -> dict[str, int]:
        return Counter(state[AIR][id_] for id_ in action.pieces if id_ in state[AIR])

    def perform(self, state: State, action: Action) -> None:
        state[REVEALED] = {**state[REVEALED], **{s: str(n) for s, n in self._numbers(state, action).items()}}

    def words(self, state: State, action: Action) -> str:
        sent = (f"{who(side)} send {number}" for side, number in self._numbers(state, action).items())
        return f"{listed(sent)} to {named(state, action.place)}"


def _held(state: State, side: str, hints: Hints) -> list[Piece]:
    """A side's air corps, first those that are about to be lost."""
    return [*dict.fromkeys((*about_to_be_lost(air(state, side), hints), *air(state, side)))]


def _is_overtaken(corps: Collection[str], hints: Hints) -> bool:
    """Whether a new attack is declared before any of these is handled."""
    before = takewhile(lambda sign: sign.piece not in corps, hints.next_signs[1:])
    return any(sign.form is Form.AIM for sign in before)


def _air_said(state: State, side: str, target: Place) -> list[int | None]:
    """The numbers of air corps that a side has spoken of; None for some. `Any air?` asks about the other side's."""
    remarks = said_for(state, side, target)
    return [m.amount for r in remarks if (m := own_air(r)) and not (r.is_tentative and m.amount is None)]


def _said(state: State, side: str, target: Place) -> int | None:
    return [0, *_air_said(state, side, target)][-1]
