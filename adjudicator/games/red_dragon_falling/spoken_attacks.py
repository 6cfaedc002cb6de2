"""Attacks that are declared only in the chat."""

from collections.abc import Callable, Iterator
from itertools import combinations

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import (
    Owed,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.attacks import Plan, live
from adjudicator.games.red_dragon_falling.dice import UNRECYCLED
from adjudicator.games.red_dragon_falling.forces import (
    is_a,
    units_at,
)
from adjudicator.games.red_dragon_falling.odds import BEST_ROLL
from wargame.places import Place

CERTAIN = 6
"""The odds at which every roll wins."""
MOST_GUESSED = 4
"""With more units than this next to a hex, an undeclared attack leaves out one at most."""


class SpokenPlan(Plan):
    """An attack that is declared in the chat may be made by any units."""

    id = "attack-in-chat"
    forms = ()  # type: ignore[assignment]
    unseen = Leeway(
        "combat.inferred",
        "The attack was declared in the chat. I take it to be: {}.",
        spoken_only=True,
        just_said=True,
    )
    spoken = r"att(?:ack|k)\w*|assault\w*|hit\w*|strik\w*|vs?|versus|against|\d+ ?(?::|to) ?1"

    def _undeclared(self, state: State) -> dict[Place, list[Piece]]:
        """The attackers may be named only after the garrison's roll."""
        for target, attack in live(state).items():
            if attack.side and attack.guessed:
                return {target: self._able(state, attack.side).get(target, [])}
        return super()._undeclared(state)

    def guesses_named(
        self, state: State, piece: Callable[[Piece], bool], place: Callable[[Place], bool]
    ) -> Iterator[Action]:
        openings = self._undeclared(state)
        targets = [target for target in openings if place(target)]
        if not targets and not state[UNRECYCLED]:
            # While losses are being rolled for, it is they that the chat names.
            targets = [target for target in openings if any(map(piece, units_at(state, target)))]
        for target in targets:
            missiles = [unit for unit in openings[target] if is_a(state, "missile", unit)]
            near = [unit for unit in openings[target] if unit not in missiles]
            fired = tuple(filter(piece, missiles))
            sizes = range(len(near), 0 if len(near) <= MOST_GUESSED else len(near) - 2, -1)
            groups = [
                (*filter(piece, near), *fired),
                *((*g, *fired) for size in sizes for g in combinations(near, size)),
            ]
            groups += self._groups(near, missiles)
            yield from (self.action(*group, place=target) for group in dict.fromkeys(groups) if group)

    def action(self, *pieces: Piece, place: Place | None = None, form: Form | None = None) -> Action:
        return super().action(*pieces, place=place, form=Form.AIM)

    def offers(self, state: State) -> Iterator[Action]:
        return iter(())

    def owed(self, state: State) -> Iterator[Owed]:
        return iter(())


class CertainPlan(SpokenPlan):
    """One that cannot fail may be shown by nothing but its losses."""

    id = "certain-attack-in-chat"
    unseen_before = ("unrolled-attack",)  # type: ignore[assignment]

    def _undeclared(self, state: State) -> dict[Place, list[Piece]]:
        def may_be_certain(target: Place, units: list[Piece]) -> bool:
            near = sum(unit.number("attack") for unit in units if not is_a(state, "missile", unit))
            return near >= CERTAIN * sum(
                BEST_ROLL if is_a(state, "garrison", unit) else unit.number("defense")
                for unit in units_at(state, target)
            )

        return {t: units for t, units in super()._undeclared(state).items() if may_be_certain(t, units)}
