"""Markers that a result puts in a place, or takes away: sea control, mines, fallen bridges, nuclear attacks."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import has_had_its_move
from adjudicator.games.next_war_poland.setting.facts import forget
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from wargame.places import Place
from wargame.sequence import Moment


class Due(NamedTuple):
    number: int
    side: str
    since: Moment
    rule: str


DUE = Fact[Mapping[tuple[Place, str], Due]]({})
"""By place and counter: how many there should be, until the table shows that."""


def lying(state: State, place: Place, counter: str) -> list[Piece]:
    return [piece for piece in state.position.at(place) if piece.counter.id == counter]


def number_in(state: State, place: Place, counter: str) -> int:
    """As the rules have it."""
    due = state[DUE].get((place, counter))
    return due.number if due else len(lying(state, place, counter))


class Markers(WarVerb):
    """Its verb puts one down or takes one off. On a table, any way to do that serves."""

    id = "show-marker"
    faults = ("marker.not-shown",)

    def require(self, state: State, place: Place, counter: str, number: int, side: str, rule: str) -> None:
        state[DUE] = {**state[DUE], (place, counter): Due(number, side, state.moment, rule)}
        self._settle(state)

    def _settle(self, state: State) -> None:
        state[DUE] = {key: due for key, due in state[DUE].items() if len(lying(state, *key)) != due.number}

    def after(self, state: State, action: Action) -> None:
        if state[DUE]:
            self._settle(state)

    def corrected(self, state: State, piece: Piece) -> None:
        forget(state, DUE, (piece.place, piece.counter.id))

    def _action(self, state: State, place: Place, counter: str) -> Action:
        there = lying(state, place, counter)
        if len(there) > state[DUE][place, counter].number:
            return Action(self.id, Form.REMOVE, (there[-1].id,))
        return Action(self.id, Form.ADD, (fresh_id(state, counter),), place, amount=0, option=counter)

    def offers(self, state: State) -> Iterator[Action]:
        return (self._action(state, *key) for key in state[DUE])

    def owed(self, state: State) -> Iterator[Owed]:
        for key, due in state[DUE].items():
            yield self.awaits(due.side, self.words(state, self._action(state, *key)), key[:1])

    def _overdue(self, state: State) -> list[tuple[Place, str]]:
        return [
            k
            for k, due in state[DUE].items()
            if due.since != state.moment and has_had_its_move(state, due.side)
        ]

    def unfinished(self, state: State) -> Iterator[Finding]:
        for key in self._overdue(state):
            due, task = state[DUE][key], self.words(state, self._action(state, *key))
            message = f"{state.player(due.side)} had to {task}, and play has gone on without it."
            yield self.breach(state, "marker.not-shown", message, rule=due.rule, places=key[:1])

    def end_phase(self, state: State) -> None:
        if overdue := self._overdue(state):
            state[DUE] = {key: due for key, due in state[DUE].items() if key not in overdue}

    def words(self, state: State, action: Action) -> str:
        if action.form is Form.REMOVE:
            return f"take the {state[action.piece].name} marker off {self.at(state[action.piece].place)}"
        return f"put a {self.game.counters[action.option].name} marker in {self.at(action.place)}"


def fresh_id(state: State, counter: str) -> str:
    """For a marker from the palette."""
    ids = (f"{counter}@{state.moment.turn}-{number}" for number in range(len(state.position.pieces) + 1))
    return next(id_ for id_ in ids if id_ not in state.position)
