"""How a player says, or a roll shows, by what means a unit travels."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import COMBAT, Action, Form
from adjudicator.engine.findings import Cause, Finding
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.missions import FIRE_FLAK
from adjudicator.games.next_war_poland.movement.capacity import WORDS
from adjudicator.games.next_war_poland.movement.lift import AIR_TRANSPORT, AIRMOBILE, SEA_TRANSPORT
from adjudicator.games.next_war_poland.movement.marches import Marches
from adjudicator.games.next_war_poland.movement.transport import DECLARED, Transport
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.rules.travel import JOURNEYS, LAST_MOVED
from wargame.places import Place


class Means(WarVerb):
    """A player says how a unit travels, before or after the drag."""

    id = "name-transport"
    forms: ClassVar[Collection[Form]] = (Form.PRESS,)
    buttons: Collection[str] = (AIRMOBILE, AIR_TRANSPORT, SEA_TRANSPORT)
    routine = True

    def fits(self, state: State, seen: Action) -> bool:
        return bool(
            seen.pieces
            and (self.arrival_turn(state) or self.book[Marches].may_move(state, state[seen.piece]))
        )

    def moved(self, state: State, action: Action) -> tuple[Piece, Place] | None:
        """The unit and where it is, if it has made its trip already."""
        unit = self.theatre.grounded(state[action.piece])
        gone = unit.id in state[JOURNEYS] and unit.place != self.book[Marches].start(state, unit)
        return (unit, unit.place) if gone and unit.place and unit.on_map else None

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if moved := self.moved(state, action):
            for finding in self.book[Transport].against(state, *moved, action.option):
                yield replace(finding, cause=Cause((Marches.id, Transport.id), action.pieces))

    def perform(self, state: State, action: Action) -> None:
        if moved := self.moved(state, action):
            self.book[Transport].carry(state, *moved, action.option)
        state[DECLARED] = {**state[DECLARED], action.piece: action.option}


class UnsaidMeans(Means):
    """A unit was only dragged, and a roll or an escort shows that it flew or sailed."""

    id = "unsaid-transport"
    forms = ()
    buttons = ()
    unseen = Leeway(price=slips.EVERYDAY - slips.UNSEEN)
    unseen_before = (FIRE_FLAK, "detect-flight", "escort-with-points", "accompany", "roll-contested-move")

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        """An escort that is named next is hint enough. Other units may have been dragged since."""
        yield from (
            self.guesses(state) if hints.sign.form is Form.PRESS else super().guesses_from(state, hints)
        )
        for id_ in sorted(hints.handled - {state[LAST_MOVED]}):
            yield from self._flights(state, id_)
        if state[LAST_MOVED] not in hints.handled and self._is_shot_up(state[LAST_MOVED], hints):
            yield from self.guesses(state)

    def _is_shot_up(self, id_: str, hints: Hints) -> bool:
        """Whether it is turned over before any attack, though other things may be done first."""
        soon = takewhile(lambda sign: sign.form is not Form.AIM and sign.option != COMBAT, hints.next_signs)
        return any(sign.form is Form.FLIP and sign.piece == id_ for sign in soon)

    def guesses(self, state: State) -> Iterator[Action]:
        return self._flights(state, state[LAST_MOVED])

    def _flights(self, state: State, id_: str) -> Iterator[Action]:
        moved = (
            id_ in state[JOURNEYS]
            and id_ not in state[DECLARED]
            and self.moved(state, self.action(state[id_]))
        )
        trip = moved and self.book[Transport].trip_of(state, moved[0])
        if moved and not (trip and len(trip.weights) == 1):
            modes = self.book[Transport].judge(state, *moved, "")[0].weights
            yield from (Action(self.id, Form.NONE, (id_,), option=mode) for mode in modes)

    def words(self, state: State, action: Action) -> str:
        return f"move {state[action.piece].name} by {WORDS[action.option]}"
