"""The markers that count points and levels: what the rules have made them, and whether the table shows it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, listed, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND, has_had_its_move
from adjudicator.games.next_war_poland.setting.facts import forget
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from wargame.places import Place
from wargame.sequence import Moment

AIR_LEVEL = "air-marker"
HIGHEST_DEFENSE = 10
STOCKS = ("supply", "cruise", "missiles", "nuclear", "detection", "sam", "aaa")
WATCHED = (
    *(f"{side}-{stock}" for side in (NON_ALLIED, ALLIED) for stock in STOCKS),
    "submarines",
    "asw",
    "awacs",
)


class Entry(NamedTuple):
    value: int
    causes: tuple[str, ...]
    since: Moment
    firm: bool
    """Whether it rests wholly on rolls and missions that were named."""


BOOKS = Fact[Mapping[str, Entry]]({})
"""Changes that the table has yet to show."""
RISES = Fact[tuple[tuple[str, ...], ...]]((), "phase")
UNEXPLAINED = Fact[frozenset[str]](frozenset())
"""Markers that have at some time been believed against the count."""
AGREED = Fact[Mapping[str, int]]({})
"""What each watched marker showed when it last agreed with the rules. Players may move one before they say why."""


class Tracks(WarVerb):
    """Its verb moves a marker to where it is due. On a table, any drag there serves."""

    id = "move-marker"
    faults = ("track.wrong",)

    def _spaces(self, marker: str) -> list[Place]:
        track = "air-superiority" if marker == AIR_LEVEL else "records"
        return list(self.game.world.tracks[track].spaces)

    def shown(self, state: State, marker: str) -> int:
        piece, spaces = state.position.pieces.get(marker), self._spaces(marker)
        return spaces.index(piece.place) if piece and piece.place in spaces else 0

    def value(self, state: State, marker: str) -> int:
        if entry := state[BOOKS].get(marker):
            return entry.value
        return (
            self.shown(state, marker)
            if state[BY_HAND]
            else state[AGREED].get(marker, self.shown(state, marker))
        )

    def lead_in_the_air(self, state: State, side: str) -> int:
        """From 3 for its Air Supremacy to -3 for the enemy's."""
        entry, piece = state[BOOKS].get(AIR_LEVEL), state.position.pieces.get(AIR_LEVEL)
        if entry and entry.firm:
            level = entry.value - 3
        else:
            level = (
                self.shown(state, AIR_LEVEL) - 3 if piece and piece.place in self._spaces(AIR_LEVEL) else 0
            )
        return level if side == ALLIED else -level

    def change(self, state: State, marker: str, by: int, cause: str, firm: bool = True) -> None:
        if by:
            self.put(state, marker, max(self.value(state, marker) + by, 0), cause, firm)

    def put(self, state: State, marker: str, value: int, cause: str, firm: bool = True) -> None:
        piece, old = state.position.pieces.get(marker), state[BOOKS].get(marker)
        if piece is None or piece.place not in self._spaces(marker):
            return
        causes = tuple(dict.fromkeys((*(old.causes if old else ()), cause)))
        firm = firm and (old is None or old.firm) and not state[BY_HAND]
        state[BOOKS] = {**state[BOOKS], marker: Entry(value, causes, state.moment, firm)}
        self._settle(state, marker)

    def suggest(self, state: State, marker: str, value: int) -> None:
        """For a marker that players may also move as they spend."""
        self.put(state, marker, value, "", firm=False)

    def allow_rise(self, state: State, markers: tuple[str, ...]) -> None:
        """One of these may go up by one in this phase."""
        state[RISES] += (markers,)

    def accept(self, state: State, marker: str) -> None:
        """Go by the table."""
        forget(state, BOOKS, marker)
        if marker in WATCHED:
            state[AGREED] = {**state[AGREED], marker: self.shown(state, marker)}

    def _settle(self, state: State, marker: str) -> None:
        if marker in state[BOOKS] and state[BOOKS][marker].value == self.shown(state, marker):
            self.accept(state, marker)

    def _due(self, state: State) -> dict[str, Place]:
        """A count that runs off the end of its track stays there."""
        ends = {id_: self._spaces(id_)[: entry.value + 1][-1] for id_, entry in state[BOOKS].items()}
        return {id_: place for id_, place in ends.items() if state[id_].place != place}

    def _owner(self, state: State, marker: str) -> str:
        return state.position.side(state[marker])

    def _overdue(self, state: State) -> list[str]:
        return [
            id_
            for id_ in self._due(state)
            if state[BOOKS][id_].since != state.moment
            and has_had_its_move(state, self._owner(state, id_) or state.side)
        ]

    def join(self, state: State) -> None:
        state[AGREED] = {id_: self.shown(state, id_) for id_ in WATCHED if self.terms.advanced}

    def after(self, state: State, action: Action) -> None:
        if action.form is not Form.DRAG:
            return
        rise = next((markers for markers in state[RISES] if action.piece in markers), None)
        if action.piece in state[BOOKS]:
            self._settle(state, action.piece)
        elif rise and self.shown(state, action.piece) == state[AGREED].get(action.piece, 0) + 1:
            state[RISES] = state[RISES][1:]
            self.accept(state, action.piece)

    def corrected(self, state: State, piece: Piece) -> None:
        if piece.id in state[BOOKS] or piece.id in state[AGREED]:
            self.accept(state, piece.id)

    def _mismatch(self, state: State, id_: str) -> str:
        due, causes = self.at(self._due(state)[id_]), listed(state[BOOKS][id_].causes)
        return (
            f"After {causes}, the {state[id_].name} marker belongs "
            f"in {due}, and it is in {self.at(state[id_].place)}."
        )

    def _is_firm(self, state: State, id_: str) -> bool:
        return state[BOOKS][id_].firm and not state[BY_HAND]

    def unfinished(self, state: State) -> Iterator[Finding]:
        for id_ in self._overdue(state):
            if self._is_firm(state, id_):
                yield illegal("track.wrong", self._mismatch(state, id_), pieces=(state[id_],))

    def end_phase(self, state: State) -> None:
        state[BOOKS] = {id_: entry for id_, entry in state[BOOKS].items() if any(entry.causes)}
        for id_ in self._overdue(state):
            if not self._is_firm(state, id_):
                message = f"{self._mismatch(state, id_)} I may have missed a cause, so I go by the marker."
                state[UNEXPLAINED] |= {id_}
                state.say(unchecked("track.unknown", message, pieces=(state[id_],)))
            self.accept(state, id_)
        for id_, was in state[AGREED].items():
            if id_ not in state[BOOKS] and (now := self.shown(state, id_)) != was:
                message = (
                    f"The {state[id_].name} marker went from {was} to {now}, for nothing that I followed."
                )
                state[UNEXPLAINED] |= {id_}
                state.say(unchecked("track.unknown", message, pieces=(state[id_],)))
                self.accept(state, id_)

    def offers(self, state: State) -> Iterator[Action]:
        yield from (Action(self.id, Form.DRAG, (id_,), place) for id_, place in self._due(state).items())
        for id_ in state[RISES][0] if state[RISES] else ():
            if id_ not in state[BOOKS] and (now := self.shown(state, id_)) < HIGHEST_DEFENSE:
                yield Action(self.id, Form.DRAG, (id_,), self._spaces(id_)[now + 1])

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in self.offers(state) if any((state[BOOKS], state[RISES])) else ():
            causes = [*filter(None, entry.causes)] if (entry := state[BOOKS].get(offer.piece)) else []
            what = self.words(state, offer) + (f", after {listed(causes)}" if causes else "")
            yield self.awaits(self._owner(state, offer.piece), what)

    def words(self, state: State, action: Action) -> str:
        return f"move the {state[action.piece].name} marker to {self.at(action.place)}"
