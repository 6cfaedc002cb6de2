"""Markers that a unit must earn, such as Dug In. One that has lapsed counts for nothing, on the table or off it."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, about, illegal, legal, names, note, places_of, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Passage, Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import holds
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rules.picking import LAPSED
from adjudicator.rules.scene import Scene, Truth
from wargame.condition_words import condition_words
from wargame.game import Game
from wargame.places import Place
from wargame.unit_settings import Marking

MOVED_OFF = Fact[frozenset[tuple[str, str, Place | None]]](frozenset(), "phase")
"""Units, each with a marker that served it and the hex that it left. One that is put back there has not moved."""


class Markers(Verb):
    id = "put-marker"
    forms = (Form.MARK, Form.ADD, Form.DRAG)
    faults: ClassVar[Sequence[str]] = ("marker.not-allowed",)

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.markers)

    def prepare(self) -> None:
        self.rules = {each.marker: each for each in self.game.rules.markers.values()}

    def _rule_for(self, state: State, action: Action) -> Marking | None:
        return self.rules.get(state[action.piece].counter.id if action.form is Form.DRAG else action.option)

    def _under(self, state: State, action: Action) -> list[Piece]:
        return [state[action.piece]] if action.form is Form.MARK else state.position.units_at(action.place)

    def _earns(self, state: State, rule: Marking, unit: Piece) -> Truth:
        if state.side not in ("", state.position.side(unit)):
            return False
        return holds(state, rule.when, Scene.of(state, unit))

    def _has(self, state: State, rule: Marking, unit: Piece) -> bool:
        return state.position.is_marked(unit, rule.marker) and (unit.id, rule.marker) not in state[LAPSED]

    def offers(self, state: State) -> Iterator[Action]:
        for marker, rule in self.rules.items() if state.moment.turn else ():
            for unit in state.position.units(state.side or None):
                wears = state.position.picks(self.game.counters[marker].worn_by, unit)
                if wears and marker not in unit.marks and self._earns(state, rule, unit):
                    yield Action(self.id, Form.MARK, (unit.id,), option=marker)

    def fits(self, state: State, seen: Action) -> bool:
        place = state[seen.piece].place if seen.form is Form.MARK else seen.place
        return bool(state.moment.turn and self._rule_for(state, seen)) and is_on_map(place)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        rule, units = self._rule_for(state, action), self._under(state, action)
        assert rule
        # To show the same thing another way gains nothing.
        truths = [self._has(state, rule, unit) or self._earns(state, rule, unit) for unit in units]
        if any(truths):
            return
        places = places_of(units) or tuple(filter(None, [action.place]))
        name = self.game.counters[rule.marker].name
        if rule.until_it_moves and action.form is Form.DRAG and state[action.piece].on_map:
            message = f"{name} was carried to {state.world.title(places[0])}. I take it to be off."
            yield note("marker.lapsed", message, rule=rule.rule, pieces=tuple(units), places=places)
            return
        did = f"{name} was put on {names(units) if units else state.world.title(places[0])}"
        if None in truths:
            message = f"{did}, and only earlier logs would show whether it could be."
            yield unchecked(UNKNOWN, message, rule=rule.rule, pieces=tuple(units), places=places)
            return
        if not units:
            why = "no unit stands there"
        elif state.side not in ("", state.position.side(units[0])):
            why = "it is the other side's phase"
        else:
            why = f"that is allowed only {condition_words(self.game, rule.when)}"
        yield illegal(
            "marker.not-allowed", f"{did}, but {why}.", rule=rule.rule, pieces=tuple(units), places=places
        )

    def perform(self, state: State, action: Action) -> None:
        rule, units = self._rule_for(state, action), self._under(state, action)
        assert rule
        served = [
            unit
            for unit in units
            if state.at_fault
            or not rule.until_it_moves
            or self._has(state, rule, unit)
            or self._earns(state, rule, unit) is not False
        ]
        state.handle(action)
        state[LAPSED] = state[LAPSED].union((u.id, rule.marker) for u in units) - {
            (u.id, rule.marker) for u in served
        }
        if not state.objections:
            message = f"{self.game.counters[rule.marker].name} is put on {names(served)}."
            state.say(legal("marker.put", message, rule=rule.rule, **about(*served)))

    def passed(self, state: State, passage: Passage) -> None:
        unit = passage.unit.moved(passage.end)
        for marker, rule in self.rules.items() if passage.kind and passage.start != passage.end else ():
            is_move = rule.until_it_moves and passage.kind == "move"
            if is_move and (unit.id, marker, passage.end) in state[MOVED_OFF]:
                state[LAPSED] -= {(unit.id, marker)}
                continue
            if is_move and self._has(state, rule, passage.unit):
                state[MOVED_OFF] |= {(unit.id, marker, passage.start)}
            if rule.until_it_moves and state.position.is_marked(unit, marker):
                state[LAPSED] |= {(unit.id, marker)}

    def end_phase(self, state: State) -> None:
        for id_, marker in sorted(state[LAPSED]):
            unit, rule = state.position.pieces.get(id_), self.rules[marker]
            # A marker that is left on is as good as one that is put on afresh.
            if (
                not (unit and unit.on_map and state.position.is_marked(unit, marker))
                or self._earns(state, rule, unit) is not False
            ):
                state[LAPSED] -= {(id_, marker)}
            elif marker in unit.marks and state.is_for("movement", state.position.side(unit)):
                name = self.game.counters[marker].name
                message = f"{unit.name} has moved, and still wears {name}. I take it to be off."
                state.say(note("marker.lapsed", message, rule=rule.rule, **about(unit)))

    def corrected(self, state: State, piece: Piece) -> None:
        state[LAPSED] = frozenset(each for each in state[LAPSED] if each[0] != piece.id)

    def words(self, state: State, action: Action) -> str:
        rule = self._rule_for(state, action)
        assert rule
        return f"put {self.game.counters[rule.marker].name} on {names(self._under(state, action))}"
