"""Stacking. A hex may be crowded in passing; it is ruled on when the phase ends."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.figures import Figure
from adjudicator.engine.findings import Cause, Finding, Owed, ids, illegal, legal, names
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb, can_wait, only_with
from adjudicator.engine.state import Fact, State, itself
from adjudicator.rules.modifiers import may_be_modified, modified
from adjudicator.rules.scene import Scene
from wargame.condition_words import piece_words
from wargame.places import Place
from wargame.values import Number, spell

ARRIVED = Fact[frozenset[str]](frozenset(), "phase", about=itself)
"""Units that have come into their hexes in this phase. Only their stacks are ruled on."""
RULED_ON = Fact[frozenset[Place | None]](frozenset(), "phase")
"""Hexes that a retreat has wrongly ended in."""


class Stacking(Verb):
    """Its verb gives up a unit to mend a stack."""

    id = "give-up"
    forms = (Form.DRAG,)
    faults: ClassVar[Sequence[str]] = ("stacking.over-limit", "stacking.mixed")
    rethought_until = "phase"

    def prepare(self) -> None:
        self.rules = self.game.rules.stacking
        self._is_modified = may_be_modified(self.book, "stacking")
        self._only_units_matter = not (self._is_modified or (self.rules and self.rules.terrain))
        self._fits_alone: dict[tuple[str, bool, Number | None], bool] = {}
        self._judged: dict[str, tuple[tuple[Piece, ...], Finding | None]] = {}
        """The stack that each unit was last judged in, and what was wrong with it."""

    def limit(self, state: State, place: Place) -> Number | None:
        """By the map alone: what changes in play is a modifier, or `_judged` would go stale."""
        rules = self.rules
        if rules is None or place.kind != "hex":
            return None
        if not rules.terrain:
            return rules.limit
        return min(
            (rules.terrain[t] for t in state.world.site(place).terrain if t in rules.terrain),
            default=rules.limit,
        )

    def limit_for(self, state: State, side: str, place: Place) -> Figure | None:
        limit = self.limit(state, place)
        if limit is None:
            return None
        if not self._is_modified:
            return Figure(limit)
        figure = modified(state, limit, "stacking", Scene(side, place=place))
        return (
            max(figure, figure.without_doubts(), key=lambda each: each.value) if figure.modifiers else figure
        )

    def weight(self, state: State, unit: Piece) -> Number:
        if self.rules is None or not state.position.picks(self.rules.counts, unit):
            return 0
        return unit.number(self.rules.points) if self.rules.points else 1

    def objection(self, state: State, units: list[Piece], place: Place) -> Finding | None:
        """Why one side's units may not stand together in a place."""
        rules = self.rules
        limit = self.limit_for(state, state.position.side(units[0]), place) if units else None
        if rules is None or limit is None:
            return None
        total, title = sum([self.weight(state, unit) for unit in units]), state.world.title
        if total > limit.value:
            load = f"{spell(total)} {'stacking points' if rules.points else 'units'}"
            message = f"{title(place)} holds {load} ({names(units)}), and its limit is {limit.words()}."
            return illegal("stacking.over-limit", message, pieces=tuple(units), places=(place,))
        for kind, most in rules.most.items():
            if len(alike := [unit for unit in units if state.position.picks(kind, unit)]) > most:
                limited = piece_words(self.game, kind)
                message = f"{title(place)} holds {names(alike)}, and its limit for {limited} is {most}."
                return illegal("stacking.over-limit", message, pieces=tuple(alike), places=(place,))
        for groups in rules.apart if units[1:] else ():
            one, other = ([unit for unit in units if state.position.picks(group, unit)] for group in groups)
            if one and other:
                message = f"{names(one)} may not stack with {names(other)} in {title(place)}."
                return illegal("stacking.mixed", message, pieces=(*one, *other), places=(place,))
        return None

    def has_room(self, state: State, unit: Piece, place: Place) -> bool:
        position = state.position
        if self._only_units_matter and not position.stack(place):
            return self._fits(state, unit, place)
        stack = position.units_at(place, position.side(unit))
        return (
            self.objection(state, [other for other in stack if other.id != unit.id] + [unit], place) is None
        )

    def _fits(self, state: State, unit: Piece, place: Place) -> bool:
        """On its own."""
        key = unit.counter.id, unit.back, self.limit(state, place)
        if key not in self._fits_alone:
            self._fits_alone[key] = self.objection(state, [unit], place) is None
        return self._fits_alone[key]

    def crowded(self, state: State) -> list[Finding]:
        return state.remember("crowded", lambda: self._crowded(state)) if self.rules else []

    def _crowded(self, state: State) -> list[Finding]:
        position, found = state.position, {}
        judged = self._judged if self._only_units_matter else {}
        for unit in map(position.pieces.get, sorted(state[ARRIVED])):
            if unit and unit.place and unit.on_map:
                stack, known = position.stack(unit.place), judged.get(unit.id)
                if known is None or known[0] is not stack:
                    if self._only_units_matter and len(stack) == 1 and self._fits(state, unit, unit.place):
                        judged[unit.id] = stack, None
                        continue
                    friends = position.units_at(unit.place, position.side(unit))
                    known = stack, self.objection(state, friends, unit.place)
                    judged.update(dict.fromkeys(ids(friends), known))
                if known[1]:
                    found[unit.place, position.side(unit)] = known[1]
        return list(found.values())

    def after(self, state: State, action: Action) -> None:
        if action.form is Form.DRAG and (unit := state[action.piece]).is_unit and unit.on_map:
            # A retreat to where there is no room has had its ruling.
            if any(each.code.startswith("retreat.") for each in state.objections):
                state[RULED_ON] |= {unit.place}
            if unit.place in state[RULED_ON]:
                state[ARRIVED] -= set(ids(state.position.units_at(unit.place)))
            else:
                state[ARRIVED] |= {unit.id}

    def corrected(self, state: State, piece: Piece) -> None:
        state[ARRIVED] -= {piece.id}

    def unfinished(self, state: State) -> Iterator[Finding]:
        for finding in self.crowded(state):
            yield replace(finding, cause=Cause(pieces=ids(finding.pieces), place=finding.places[0]))

    @can_wait
    @only_with(ARRIVED)
    def owed(self, state: State) -> Iterator[Owed]:
        for finding in self.crowded(state):
            what = f"mend a stack before the phase ends: {finding.message.rstrip('.')}"
            yield Owed(state.position.side(finding.pieces[0]), what, finding.places)

    @only_with(ARRIVED)
    def offers(self, state: State) -> Iterator[Action]:
        for unit in (unit for finding in self.crowded(state) for unit in finding.pieces):
            yield self.action(unit, place=state.position.dead_pile(unit))

    def fits(self, state: State, seen: Action) -> bool:
        unit, position = state[seen.piece], state.position
        if not (unit.is_unit and unit.place and unit.on_map and position.role(seen.place) == "dead"):
            return False
        return (
            self.objection(state, position.units_at(unit.place, position.side(unit)), unit.place) is not None
        )

    def perform(self, state: State, action: Action) -> None:
        unit = state[action.piece]
        assert unit.place
        message = (
            f"{unit.name} is eliminated to bring {state.world.title(unit.place)} within the stacking rules."
        )
        state.say(legal("stacking.thinned", message, pieces=(unit,), places=(unit.place,)))
        state.handle(action)

    def words(self, state: State, action: Action) -> str:
        return f"eliminate {state[action.piece].name} to mend its stack"
