"""10.5 The attacker declares his target and his units. What he has said of those in the chat binds him."""

from functools import cache, cached_property

from adjudicator.engine.findings import ids
from adjudicator.engine.pieces import Piece
from adjudicator.engine.speech import YOURS, Mention, Role
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.announcements import declaration, names_hex, said_by
from adjudicator.games.red_dragon_falling.attacks import Plan
from adjudicator.games.red_dragon_falling.forces import held_by, is_a, is_in_play, units_at
from adjudicator.games.red_dragon_falling.terms import enemy
from adjudicator.games.red_dragon_falling.vocabulary import APPEALING, BRIBERY, OPEN_ENDED, prices
from wargame.places import Place

ONLY = r"(?:just|only) (?:the |my )?(?:\d\d?\w\w|missiles?|rockets?)|(?:\d\w\w|missiles?|rockets?) (?:alone|only)"
EVERYONE = r"every\w+|all|armies|both"


def declared_by(state: State, side: str) -> "Declaration":
    return state.remember(("declaration", side), lambda: Declaration(state, side))


class Declaration:
    """What one side has said of its coming attack."""

    def __init__(self, state: State, side: str) -> None:
        self.state, self.side, self.said = state, side, said_by(state, side)
        self.mentions = [each for remark in self.said for each in remark.mentions if not each.is_refused]
        self.able = state.book[Plan].able(state, side)
        self.is_spoken = any(remark.speaks_of_attack and not remark.is_tentative for remark in self.said)
        self.about, self.sent = cache(lambda target: declaration(state, side, target)), cache(self._sent)

    @cached_property
    def own(self) -> list[Piece]:
        return [unit for unit in self.state.position.units(self.side) if is_a(self.state, "mobile", unit)]

    @cached_property
    def targets(self) -> list[Place]:
        """The last to be named comes first."""
        held = held_by(self.state, enemy(self.side)) if self.said else []
        latest_first = sorted(self.said, key=lambda remark: not remark.is_tentative)[::-1]
        return [
            *dict.fromkeys(t for remark in latest_first for t in held if names_hex(self.state, remark, t))
        ]

    def is_named(self, unit: Piece, by_number: bool = False) -> bool:
        """`Your paras` are not the speaker's."""
        meant = (m for m in self.mentions if unit.id in m.counters and m.by_number >= by_number)
        return any(each.whose != YOURS or unit not in self.own for each in meant)

    def _is_hinted_at(self, unit: Piece) -> bool:
        """Also by a bare figure, or by its hex."""
        numbered = [m for remark in self.said for m in remark.mentions if m.by_number]
        is_refused = any(m.is_refused and unit.id in m.counters for m in numbered)
        # `54th Army` is no word for the 54th Missile Division.
        is_other = any(
            unit.name.split()[0] == m.words.split()[0] and unit.id not in m.counters for m in numbered
        )
        is_loosely = any((unit.id in r.named and not is_other) or unit.place in r.places for r in self.said)
        return self.is_named(unit) or (is_loosely and not is_refused)

    def is_of_something_else(self) -> bool:
        """Whether it has announced a subversion or an appeal, and no attack."""
        is_priced = any(price > 1 for remark in self.said for price in prices(remark, 0))
        is_other = is_priced or any(r.has(f"{BRIBERY}|{APPEALING}") for r in self.said if not r.is_tentative)
        return is_other and not self.is_spoken and not any(self.is_named(unit, True) for unit in self.own)

    def _sent(self, target: Place) -> dict[Piece, Role]:
        """The units that the chat plainly sends, whether or not they can go."""
        found: dict[Piece, Role] = {}
        for mention in (each for remark in self.about(target) for each in remark.mentions):
            meant = [unit for unit in self.own if unit.id in mention.counters]
            units = [u for u in meant if u in self.able.get(target, ())] or (
                meant if mention.by_number else []
            )
            if mention.by_number and mention.kind and not meant:
                units = self._lost(mention)
            elif mention.by_number and units[1:]:
                # A bare `54th` is the army, if that can attack.
                units = [unit for unit in units if not is_a(self.state, "division", unit)] or units
            is_exact = len(units) == 1 or len(units) == mention.amount
            is_defender = not mention.counters.isdisjoint(ids(units_at(self.state, target)))
            if mention.is_refused:
                found = {unit: role for unit, role in found.items() if unit not in meant}
            elif mention.role is not Role.OTHER and is_exact and not is_defender:
                found |= dict.fromkeys(units, mention.role)
        return found

    def _lost(self, mention: Mention) -> list[Piece]:
        pieces = (self.state[id_] for id_ in mention.counters if id_ in self.state.position)
        return [piece for piece in pieces if piece.is_unit and not is_in_play(self.state, piece)]

    def _is_listed(self, target: Place) -> bool:
        """Whether it names its whole force. To name only the divisions that help does not."""
        sent = self.sent(target).items()
        return any(role is Role.LEADS or not is_a(self.state, "division", unit) for unit, role in sent)

    def keeps_back(self, unit: Piece, target: Place) -> bool:
        """`22nd fires on Jinan`, `just the 22nd`, or `the 40th stays home`."""
        said = self.about(target) if self.sent(target) else []
        is_listed = self._is_listed(target) or any(r.has(ONLY) and not r.has("with") for r in said)
        if is_listed and not any(remark.has(OPEN_ENDED) for remark in said):
            return not self._is_hinted_at(unit)
        staying = (m for remark in said for m in remark.mentions if m.by_number and m.is_refused)
        return any(unit.id in each.counters for each in staying) and not self.is_named(unit, True)

    def goes_without_saying(self, army: Piece, target: Place) -> bool:
        return not (self.passes_over(army, target) or self.keeps_back(army, target))

    def passes_over(self, unit: Piece, target: Place) -> bool:
        """Whether it lists other units, even if the list may not be whole."""
        is_everyone = any(remark.has(EVERYONE) for remark in self.said)
        return self._is_listed(target) and not is_everyone and not self._is_hinted_at(unit)
