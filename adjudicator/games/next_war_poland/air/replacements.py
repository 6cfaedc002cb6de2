"""Steps for aircraft and helicopters: bought with Supply Points, or merged from two [S27.9.3, 8.6, 16.13]."""

import re
from collections.abc import Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, illegal, legal
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.aircraft import Aircraft, box_of
from adjudicator.games.next_war_poland.setting.theatre import is_a, nation_of
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.supply.points import SupplyPoints
from adjudicator.games.next_war_poland.territory.points import GONE

REPLACEABLE = {
    "us": r"A-10|F-15C|F-16$|F/A-18|F-35|AH-64",
    "russia": r"MiG-29|Su-24|Su-25|Su-27|Tu-22|Mi-24",
    "belarus": r"$^",
}
REPLACEABLE_IN_NATO = r"F-16|F/A-18|CF-18|Rafale|Typhoon"

MENDED = Fact[frozenset[str]](frozenset(), "turn")
STRIPPED = Fact[frozenset[str]](frozenset(), "turn")
"""Aircraft that have gained a step, and those that were given up, with no partner yet. Either may come first."""
SERVED = Fact[frozenset[str]](frozenset(), "turn")


class AirReplacements(WarVerb):
    id = "replace-aircraft"
    forms = (Form.FLIP, Form.DRAG)
    routine = True
    rethought_until = "turn"

    def _is_replaceable(self, piece: Piece) -> bool:
        types = REPLACEABLE.get(nation_of(piece), REPLACEABLE_IN_NATO) + "|F-22" * self.uses(
            "f-22-replacement"
        )
        return bool(re.match(types, piece.face.label))

    def _price(self, piece: Piece) -> int:
        return self.book[SupplyPoints].price("An aircraft or helicopter step") + piece.face.label.startswith(
            "F-22"
        )

    def _twins(self, state: State, piece: Piece) -> list[Piece]:
        """Of its nation, type and base."""
        base = self.book[Aircraft].base
        return [
            other
            for other in (state.position.select("aircraft") if is_a(piece, "aircraft") else ())
            if other.id != piece.id
            and (other.face.nation, other.face.label) == (piece.face.nation, piece.face.label)
            if base(state, other) == base(state, piece)
        ]

    def _partner(self, state: State, piece: Piece, among: Fact[frozenset[str]]) -> Piece | None:
        return next((twin for twin in self._twins(state, piece) if twin.id in state[among]), None)

    def _is_given_up(self, state: State, action: Action) -> bool:
        return action.form is Form.DRAG and bool(state.position.role(action.place))

    def offers(self, state: State) -> Iterator[Action]:
        due = self.terms.advanced and "replacement" in state.phase.does
        for piece in state.position.select("aircraft, helicopter") if due else ():
            if not (piece.reduced and (box_of(piece.place)[0] or self.theatre.is_in_play(piece.place))):
                continue
            has_points = self.book[SupplyPoints].left(state, state.position.side(piece)) >= self._price(piece)
            if self._partner(state, piece, STRIPPED) or (has_points and self._is_replaceable(piece)):
                yield self.action(piece)
            if not state[STRIPPED] and any(
                twin.reduced and box_of(twin.place)[0] for twin in self._twins(state, piece)
            ):
                yield self.action(piece, place=state.position.dead_pile(piece), form=Form.DRAG)

    def fits(self, state: State, seen: Action) -> bool:
        piece = state[seen.piece]
        if not (self.terms.advanced and is_a(piece, "aircraft", "helicopter")):
            return False
        if not {"reinforcement", "victory"}.intersection(state.phase.does):
            return False
        if seen.form is Form.FLIP:
            return piece.reduced and not state.position.is_dead(piece)
        if self._is_given_up(state, seen):
            partners = (
                twin for twin in self._twins(state, piece) if twin.reduced or twin.id in state[MENDED]
            )
            return (
                piece.reduced
                and bool(box_of(piece.place)[0])
                and any(box_of(twin.place)[0] for twin in partners)
            )
        return state.position.is_dead(piece) and bool(
            box_of(seen.place)[0] or self.theatre.is_in_play(seen.place)
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        piece = state[action.piece]
        may_merge = action.form is Form.FLIP and any(
            twin.id in state[STRIPPED] or (twin.reduced and box_of(twin.place)[0])
            for twin in self._twins(state, piece)
        )
        if self._is_given_up(state, action):
            return
        if piece.id in state[SERVED]:
            message = f"{piece.name} gains a second step, and may have one in a turn."
            yield illegal("replacement.not-eligible", message, rule="S27.9.3.3", pieces=(piece,))
        elif not (may_merge or self._is_replaceable(piece)):
            yield self._unpaid(piece)

    def _unpaid(self, piece: Piece) -> Finding:
        message = (
            f"{piece.name} gains a step, but its type takes no replacements, and no other was merged into it."
        )
        return illegal(
            "replacement.not-eligible", message, rule="8.6", pieces=(piece,), cause=Cause(pieces=(piece.id,))
        )

    def perform(self, state: State, action: Action) -> None:
        piece, points = state[action.piece], self.book[SupplyPoints]
        self.book[Aircraft].leave_base(state, piece)
        state.handle(action)
        if self._is_given_up(state, action):
            state[STRIPPED] |= {piece.id}
            if mended := self._partner(state, piece, MENDED):
                if self._is_replaceable(mended):
                    points.spend(
                        state, mended, -self._price(mended), f"the step of {mended.name}", "S27.9.3.4"
                    )
                self._merge(state, piece, mended)
            return
        state[SERVED] |= {piece.id}
        if action.form is Form.FLIP and (stripped := self._partner(state, piece, STRIPPED)):
            self._merge(state, stripped, piece)
        elif not state.at_fault:
            state[MENDED] |= {piece.id} if action.form is Form.FLIP else set()
            if self._is_replaceable(piece):
                points.spend(state, piece, self._price(piece), f"a step for {piece.name}", "S27.9.3.3")

    def _merge(self, state: State, stripped: Piece, mended: Piece) -> None:
        state[STRIPPED] -= {stripped.id}
        state[MENDED] -= {mended.id}
        state[GONE] |= {stripped.id}
        message = f"{stripped.name} is merged into {mended.name}."
        state.say(legal("replacement.legal", message, rule="S27.9.3.4", pieces=(mended,)))

    def unfinished(self, state: State) -> Iterator[Finding]:
        pieces = (state[id_] for id_ in sorted(state[MENDED]) if "victory" in state.phase.does)
        return (self._unpaid(piece) for piece in pieces if not (piece.reduced or self._is_replaceable(piece)))

    def words(self, state: State, action: Action) -> str:
        name = state[action.piece].name
        return f"give up {name}, to merge it" if self._is_given_up(state, action) else f"give {name} a step"
