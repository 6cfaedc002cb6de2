"""Secret choices: set face down, then revealed. Nothing stops a player from peeking, so they rest on honour."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, legal, note, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb, only_with
from adjudicator.engine.state import Fact, State

SEALED = Fact[frozenset[str]](frozenset())
"""The dials that are set and not yet revealed. What they show is on the pieces, face down."""
REVEALED = Fact[Mapping[str, str]]({})
"""By side, since the last `new_round`."""


class SecretChoices(Verb):
    id = "choose"
    forms = (Form.DIAL, Form.HIDE, Form.REVEAL)
    faults: ClassVar[Sequence[str]] = ("choice.changed",)
    routine = True

    # Games change these.

    def is_time(self, state: State) -> bool:
        """Whether dials are set now."""
        return True

    def options(self, state: State, dial: Piece) -> Iterable[str]:
        return dial.counter.options

    def new_round(self, state: State) -> None:
        state[REVEALED] = {}

    def join(self, state: State) -> None:
        state[SEALED] = frozenset(
            dial.id for dial in state.position.select("choice") if dial.hidden and dial.option
        )

    def _unset(self, state: State) -> list[Piece]:
        dials, side = state.position.select("choice"), state.position.side
        return [dial for dial in dials if dial.id not in state[SEALED] and side(dial) not in state[REVEALED]]

    def offers(self, state: State) -> Iterator[Action]:
        unset = self._unset(state) if self.is_time(state) else []
        for dial in unset[:1]:
            yield from (
                Action(self.id, Form.DIAL, (dial.id,), option=option) for option in self.options(state, dial)
            )
        if not unset:
            yield from (Action(self.id, Form.REVEAL, (id_,)) for id_ in sorted(state[SEALED])[:1])

    def fits(self, state: State, seen: Action) -> bool:
        return state[seen.piece].counter.kind == "choice"

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if action.form is not Form.DIAL:
            return
        dial, revealed = state[action.piece], state[REVEALED]
        side = state.position.side(dial)
        # A dial is free until its setting could be changed with knowledge of the other's.
        knows = any(other != side for other in revealed)
        if knows and (side in revealed or dial.id in state[SEALED]):
            if action.option != revealed.get(side, dial.option):
                yield illegal(
                    "choice.changed",
                    f"{dial.name} was changed after a choice had been revealed.",
                    pieces=(dial,),
                )
        elif knows:
            yield note(
                "choice.not-secret",
                f"{dial.name} was set with the other player's choice already known.",
                pieces=(dial,),
            )
        if not self.is_time(state):
            yield silent("It is not the time for that choice.", unlikely=slips.VERY_RARE)

    def perform(self, state: State, action: Action) -> None:
        state.handle(action)
        dial = state[action.piece]
        side = state.position.side(dial)
        if action.form is Form.DIAL:
            state.put(replace(dial, hidden=True))
            state[SEALED] |= {dial.id}
        elif action.form is Form.REVEAL and dial.option:
            state[SEALED] -= {dial.id}
            if state[REVEALED].get(side) != dial.option:
                state.say(legal("choice.revealed", f"{dial.name}: {dial.option}.", pieces=(dial,)))
            state[REVEALED] = {**state[REVEALED], side: dial.option}

    def words(self, state: State, action: Action) -> str:
        dial = state[action.piece]
        return (
            f"set {dial.name} to {action.option}, in secret"
            if action.form is Form.DIAL
            else f"reveal {dial.name}"
        )

    @only_with(SEALED)
    def owed(self, state: State) -> Iterator[Owed]:
        if not state[SEALED]:
            return
        unset = self._unset(state)
        verbs = (self.id,) if self.is_time(state) else ()
        for dial in unset or [state[id_] for id_ in sorted(state[SEALED])]:
            yield Owed(
                state.position.side(dial),
                f"{'choose' if unset else 'reveal'} {dial.name}",
                (),
                verbs,
                optional=True,
            )
