"""What a combat roll uses up of the support that was declared, where some may have been for another attack."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from adjudicator.engine.findings import Finding, illegal, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.flights import flier
from adjudicator.games.next_war_poland.air.missions import fired_at_over
from adjudicator.games.next_war_poland.combat.spoken import FIRES_FLAK, Hearing
from adjudicator.games.next_war_poland.combat.support import Aid, Support
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.rules.fights import PLANS
from adjudicator.rulings import Verdict
from wargame.places import Place
from wargame.wording import counted


class Spending(WarRule):
    def prepare(self) -> None:
        self.support = self.book[Support]

    def leftovers(self, state: State, given: Sequence[Aid], target: Place) -> list[Aid]:
        """Declared ahead of the attack, which then had support of its own; or not fired at, by players who do."""
        own = {aid.side for aid in given if aid.verb and not aid.is_ahead}
        fired_at = fired_at_over(state, target)
        return [
            aid
            for aid in given
            if aid.is_ahead
            and flier(aid) not in fired_at
            and (aid.side in own or (state[FIRES_FLAK] and aid.kind in ("air", "helicopter")))
        ]

    def objections_to(
        self, state: State, given: Sequence[Aid], units: Sequence[Piece], target: Place
    ) -> Iterator[Finding]:
        yield from self._overspent(state, given, target)
        leftovers = self.leftovers(state, given, target)
        sure = [aid for aid in given if aid not in leftovers]
        at_fault = (
            [aid for aid, _ in self.support.faults_in(state, sure, units, target)] if leftovers else given
        )
        for aid, found in self.support.faults_in(state, given, units, target):
            if aid in at_fault:
                yield replace(found, evident=bool(aid.verb) and not state[PLANS][target].guessed)
            else:
                message = (
                    f"{found.message} But what was declared before the attack may have been for another."
                )
                yield replace(found, verdict=Verdict.UNCHECKED, message=message)

    def _overspent(self, state: State, given: Sequence[Aid], target: Place) -> Iterator[Finding]:
        """Air points that an earlier attack had in the chat, or may have had, are spent too."""
        for aid in (aid for aid in given if aid.air_points):
            by_buttons = self.support.air_left(state, aid.side) or 0
            for surely, ruling in ((True, illegal), (False, unchecked)):
                left = self.book[Hearing].air_left(state, aid.side, surely) or 0
                if left < aid.air_points <= by_buttons:
                    how = "given in the chat" if surely else "that an earlier attack may have had"
                    message = (
                        f"The {self.named(aid.side)} side adds {counted(aid.air_points, 'air point')}, and has {left} "
                        f"left this turn, after {by_buttons - left} {how}."
                    )
                    yield ruling("support.too-much", message, rule="S6.2.1", places=(target,))
                    break

    def spend(self, state: State, given: Sequence[Aid], target: Place, may_be_idle: bool) -> None:
        """`may_be_idle` if the die may have been for no attack. A guessed attack may not be the one that was meant."""
        leftovers, is_guessed = self.leftovers(state, given, target), state[PLANS][target].guessed
        unsure = [aid for aid in given if may_be_idle or aid in leftovers or (aid.piece and is_guessed)]
        self.support.spend(state, [aid for aid in given if aid not in unsure], target)
        self.book[Hearing].spend(state, unsure, surely=())
