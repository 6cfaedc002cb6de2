"""Attacks and air support that are declared only in the chat, or are shown only by their losses."""

from collections.abc import Collection, Hashable, Iterator
from itertools import accumulate, combinations, product
from typing import ClassVar

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Owed, ids, listed
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.air import Sorties
from adjudicator.games.red_dragon_falling.alternation import may_act
from adjudicator.games.red_dragon_falling.attacks import LAST_TARGET, Plan, attacking_side, live
from adjudicator.games.red_dragon_falling.forces import AIR, air, is_a, units_at
from adjudicator.games.red_dragon_falling.hooks import DragonVerb
from adjudicator.games.red_dragon_falling.land import named
from adjudicator.games.red_dragon_falling.odds import BEST_ROLL
from adjudicator.games.red_dragon_falling.recycling import shows_loss
from adjudicator.games.red_dragon_falling.spare_dice import UNRECYCLED
from adjudicator.games.red_dragon_falling.terms import ATTACK_WORDS, SIDES, who
from adjudicator.rules.secrets import REVEALED, SEALED
from wargame.places import Place

CERTAIN = 6
"""The odds at which every roll wins."""
MOST_ARMIES = 4
"""With more than this next to a hex, an undeclared attack leaves out one at most."""
MOST_AIR = 4
"""That the chat alone is taken to send."""


def _losses(state: State, hints: Hints) -> list[Piece]:
    """The pieces that are next given up or turned over, before any unit moves or another action is declared."""
    found: dict[str, Piece] = {}
    for sign in (sign for sign in hints.next_signs if all(id_ in state.position for id_ in sign.pieces)):
        if shows_loss(state, sign) or sign.form is Form.FLIP:
            found.setdefault(sign.piece, state[sign.piece])
        elif found and (
            sign.form in (Form.AIM, Form.PRESS)
            or (sign.form is Form.DRAG and state[sign.piece].is_unit and is_on_map(sign.place))
        ):
            break
    return list(found.values())


def _first_few(pieces: list[Piece]) -> list[tuple[Piece, ...]]:
    """All of them, and then fewer, since the last may belong to the next attack."""
    return [*accumulate(((piece,) for piece in pieces), initial=tuple[Piece, ...]())][::-1]


class UndeclaredAttack(Plan):
    id = "undeclared-attack"
    forms = ()  # type: ignore[assignment]
    unseen = Leeway(
        "combat.inferred",
        "No attack was declared in the module. From the chat and the play, I take it to be: {}.",
        just_said=True,
    )
    unseen_before: ClassVar[Collection[str]] = ("garrison-roll", "combat-roll")
    spoken = ATTACK_WORDS

    def _undeclared(self, state: State) -> dict[Place, list[Piece]]:
        """The attackers may be named only after the garrison's roll."""
        for target, attack in live(state).items():
            if attack.side and not attack.attackers:
                return {target: self.able(state, attack.side).get(target, [])}
            if attack.side or may_act(state, attacking_side(state, target, attack)):
                return {}
        return self.openings(state)

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        losses, openings = _losses(state, hints), self._undeclared(state)
        if hints.spoken and type(self) is UndeclaredAttack and not live(state):
            # One that is announced out of turn is better ruled on as that.
            anyones = (each for side in SIDES for each in self.able(state, side).items())
            openings = {target: units for target, units in anyones if hints.names_place(target)} | openings
        for target in self._targets(state, hints, openings, losses):
            # A division that attacks is always spent, so the losses tell which did.
            divisions = [unit for unit in openings[target] if is_a(state, "division", unit)]
            armies = [unit for unit in openings[target] if unit not in divisions]
            spent = _first_few([unit for unit in losses if unit in divisions])
            near = tuple(unit for unit in divisions if not is_a(state, "missile", unit))
            sizes = range(len(armies), -1 if len(armies) <= MOST_ARMIES else len(armies) - 2, -1)
            groups = (group for size in sizes for group in combinations(armies, size))
            for group, more in product(groups, (*spent, tuple(filter(hints.names_piece, divisions)), near)):
                if units := sorted((*group, *more), key=openings[target].index):
                    yield self.action(*units, place=target, form=Form.AIM)

    def _targets(
        self, state: State, hints: Hints, openings: dict[Place, list[Piece]], losses: list[Piece]
    ) -> list[Place]:
        def is_singled_out(target: Place) -> bool:
            # While losses are being rolled for, it is they that the chat names.
            return hints.names_place(target) or any(
                unit in losses
                or unit.id in hints.handled
                or (hints.names_piece(unit) and not state[UNRECYCLED])
                for unit in units_at(state, target)
            )

        def is_hinted(target: Place) -> bool:
            near = [unit for unit in openings[target] if not is_a(state, "missile", unit)]
            return target == state[LAST_TARGET] or any(
                hints.names_piece(unit) or unit in losses for unit in near
            )

        found = [target for target in openings if is_singled_out(target)]
        return (
            found
            if any(map(hints.names_place, found))
            else [*dict.fromkeys((*found, *filter(is_hinted, openings)))]
        )

    def effect_of(self, state: State, guess: Action) -> Hashable:
        units = [state[id_] for id_ in guess.pieces]
        spent = ids(unit for unit in units if is_a(state, "division", unit))
        return guess.place, sum(unit.number("attack") for unit in units), spent

    def offers(self, state: State) -> Iterator[Action]:
        return iter(())

    def owed(self, state: State) -> Iterator[Owed]:
        return iter(())


class UnhintedAttack(UndeclaredAttack):
    """One that little but its dice show, as it failed."""

    id = "unhinted-attack"
    unseen = UndeclaredAttack.unseen._replace(price=6)
    spoken = ""

    def _targets(
        self, state: State, hints: Hints, openings: dict[Place, list[Piece]], losses: list[Piece]
    ) -> list[Place]:
        near = [t for t, units in openings.items() if not all(is_a(state, "missile", unit) for unit in units)]
        hinted = super()._targets(state, hints, openings, losses)
        return [target for target in near if target not in hinted]


class CertainAttack(UndeclaredAttack):
    """One that cannot fail may be shown by nothing but its losses."""

    id = "certain-attack"
    unseen_before = ("unrolled-attack",)

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        """It takes a word, or any loss next to a strong army would pass."""
        guesses = super().guesses_from(state, hints)
        return (guess for guess in guesses if hints.spoken or hints.names_place(guess.place))

    def _undeclared(self, state: State) -> dict[Place, list[Piece]]:
        def may_be_certain(target: Place, units: list[Piece]) -> bool:
            near = sum(unit.number("attack") for unit in units if not is_a(state, "missile", unit))
            return near >= CERTAIN * sum(
                BEST_ROLL if is_a(state, "garrison", unit) else unit.number("defense")
                for unit in units_at(state, target)
            )

        return {t: units for t, units in super()._undeclared(state).items() if may_be_certain(t, units)}


class UndeclaredAir(DragonVerb):
    """It counts as a number that was dialled, so its owner shows which corps they were. `dice` has each side's."""

    id = "undeclared-air"
    unseen = Leeway(
        "air.inferred",
        "No air corps was dialled or put on the map. From the chat and the play, I take it that {}.",
        just_said=True,
    )
    unseen_before = ("combat-roll",)
    spoken = r"(?<!no )(?<!without )(?:air(?! def)|planes?|aircraft|jets?|bombers?)"

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        for target in live(state):
            sent = Sorties(state, target).number
            free = [
                s for s in SIDES if not (sent[s] or s in state[REVEALED] or f"{s}-sortie" in state[SEALED])
            ]
            lost = [piece for piece in _losses(state, hints) if state[AIR].get(piece.id) in free]
            numbers = [
                tuple(sum(state[AIR][corps.id] == side for corps in group) for side in SIDES)
                for group in _first_few(lost)
            ]
            for side in free if hints.spoken else ():
                most = min(MOST_AIR, len(air(state, side)))
                numbers += [tuple(n * (each == side) for each in SIDES) for n in range(1, most + 1)]
            yield from (
                Action(self.id, place=target, dice=each) for each in dict.fromkeys(numbers) if any(each)
            )

    def perform(self, state: State, action: Action) -> None:
        sent = {side: str(number) for side, number in zip(SIDES, action.dice, strict=True) if number}
        state[REVEALED] = {**state[REVEALED], **sent}

    def words(self, state: State, action: Action) -> str:
        sent = (
            f"{who(side)} send {number}" for side, number in zip(SIDES, action.dice, strict=True) if number
        )
        return f"{listed(sent)} to {named(state, action.place)}"
