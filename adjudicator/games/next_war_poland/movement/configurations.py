"""Russian airborne regiments have a light and a motorised counter, and swap one for the other [3.3]."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, illegal, legal, places_of, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.movement.marches import CARRIED, Marches
from adjudicator.games.next_war_poland.movement.transport import DECLARED, Transport
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import is_a, on_foot
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.strikes.damage import HARM
from adjudicator.games.next_war_poland.supply.lines import Communications
from adjudicator.games.next_war_poland.supply.status import ISOLATED
from adjudicator.rules.supply import OUT
from adjudicator.rules.travel import JOURNEYS

MOTORISED, BOX = "-mot", "configurations"
AT_ONCE = "at once"
"""The `option` of an action that swaps both counters. At a table that takes two drags, in either order."""

PUT_AWAY = Fact[Mapping[str, Piece]]({}, "phase")
"""Counters taken out of play in this segment, as they stood."""
REPLACED = Fact[Mapping[str, Piece]]({}, "phase")
"""For each counter brought into play, the one that it replaces."""
ON_ROAD = Fact[frozenset[str]](frozenset(), "phase")
"""Those of them that had a road home as they came."""


def twin_of(piece: str) -> str:
    return piece.removesuffix(MOTORISED) if piece.endswith(MOTORISED) else piece + MOTORISED


def _hand_on_troubles(state: State, old: str, new: str) -> None:
    """It is the same regiment, so it is as short of supply and as shaken as it was."""
    for fact in (OUT, ISOLATED):
        state[fact] = state[fact] | {new} if old in state[fact] else state[fact] - {new}
    harms = {id_: harm for id_, harm in state[HARM].items() if id_ != new}
    state[HARM] = {**harms, new: harms[old]} if old in harms else harms


class Configurations(WarVerb):
    """A swap is judged as the segment ends."""

    id = "switch"
    forms = (Form.DRAG, Form.FLIP)
    faults = ("configuration.not-allowed",)
    routine = True
    rethought_until = "phase"
    early = Leeway(within=8, excuses=("unit.eliminated",))

    def offers(self, state: State) -> Iterator[Action]:
        if not state.is_for("movement", NON_ALLIED):
            return
        for new in state.position.units_at(self.theatre[BOX]):
            old = state.position.pieces.get(twin_of(new.id))
            fresh = (
                old
                and self.theatre.is_in_play(old.place)
                and old.id not in (*state[REPLACED], *state[JOURNEYS])
            )
            if old and fresh and (on_foot(new) or self._has_road(state, old)):
                yield Action(self.id, Form.DRAG, (new.id,), old.place, option=AT_ONCE)

    def fits(self, state: State, seen: Action) -> bool:
        if twin_of(seen.piece) not in state.position or not state.moment.turn:
            return False
        unit, twin, in_play = state[seen.piece], state[twin_of(seen.piece)], self.theatre.is_in_play
        if not state.is_for("movement", NON_ALLIED) and self.theatre[BOX] not in (unit.place, seen.place):
            return False
        if seen.form is Form.FLIP:
            # The new counter is turned to match the old.
            return unit.id in state[REPLACED] and unit.back != state[REPLACED][unit.id].back
        if in_play(unit.place):
            return not in_play(seen.place) and (seen.place == self.theatre[BOX] or twin.id in state[REPLACED])
        replaces = in_play(twin.place) or twin.id in state[PUT_AWAY]
        return in_play(seen.place) and replaces and unit.id not in state[PUT_AWAY]

    def _comes_on(self, state: State, action: Action) -> bool:
        return action.form is Form.DRAG and self.theatre.is_in_play(action.place)

    def _take_over(self, state: State, action: Action) -> Action | None:
        """The new counter takes the old one's place and its move. If it is put down elsewhere, that is the move."""
        new, id_ = state[action.piece], twin_of(action.piece)
        old = state[PUT_AWAY].get(id_, state[id_])
        state[REPLACED] = {**state[REPLACED], new.id: old}
        if not on_foot(new) and self._has_road(state, old):
            state[ON_ROAD] |= {new.id}
        state.put(new.moved(old.place))
        _hand_on_troubles(state, id_, new.id)
        # One that is back where it began was only nudged.
        if (
            id_ in state[JOURNEYS]
            and self.book[Marches].start(state, old) != self.theatre.grounded(old).place
        ):
            state[JOURNEYS] = {**state[JOURNEYS], new.id: state[JOURNEYS][id_]}
        if id_ in state[CARRIED]:
            state[CARRIED] |= {new.id}
        drags = (Action(verb, Form.DRAG, action.pieces, action.place) for verb in (Marches.id, Transport.id))
        return next((drag for drag in drags if self.book.verbs[drag.verb].fits(state, drag)), None)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        is_begun = twin_of(action.piece) in (*state[PUT_AWAY], *state[REPLACED])
        if not (state.is_for("movement", NON_ALLIED) or is_begun):
            what = f"switches counters in {state.phase.name}, and may do so only in its own Movement Segments"
            yield self._fault(state[action.piece], what)
        elif self._comes_on(state, action) and (move := self._take_over(swapped := state.draft(), action)):
            yield from self.book.verbs[move.verb].objections(swapped, move)
        if self._comes_on(state, action) and not on_foot(state[action.piece]):
            twin = twin_of(action.piece)
            if not self._has_road(state, state[PUT_AWAY].get(twin, state[twin])):
                yield silent("It is a fault, unless the unit is flown in.", unlikely=slips.RARE)

    def perform(self, state: State, action: Action) -> None:
        if self._comes_on(state, action):
            if move := self._take_over(state, action):
                self.book.verbs[move.verb].perform(state, move)
        elif action.form is Form.DRAG:
            state[PUT_AWAY] = {**state[PUT_AWAY], action.piece: state[action.piece]}
        state.handle(action)
        if action.option == AT_ONCE:
            old = state[twin_of(action.piece)]
            state.put(replace(state[action.piece], back=old.back, marks=old.marks))
            state.put(replace(old, place=self.theatre[BOX], marks=frozenset()))

    def words(self, state: State, action: Action) -> str:
        return f"switch {state[twin_of(action.piece)].name} to its other counter"

    def _objection(self, state: State, old: Piece, new: Piece) -> str:
        in_play = self.theatre.is_in_play
        if in_play(state[old.id].place) and in_play(new.place):
            return "both counters are still in play"
        if in_play(new.place) and new.steps > old.steps:
            return "it gains a step"
        flown_in = is_a(new, "vdv") and new.id in state[DECLARED]
        return (
            ""
            if on_foot(new) or flown_in or new.id in state[ON_ROAD]
            else "no road joins it to a friendly map edge"
        )

    def _has_road(self, state: State, unit: Piece) -> bool:
        if unit.place is None or not unit.on_map:
            return True
        lines = self.book[Communications]
        if self.terms.advanced or not unit.place.hex:
            return lines.lines(state, [unit])[unit.id] is not None
        network = lines.network(state, NON_ALLIED)
        return unit.place in state.remember("roads home", lambda: network.by_road(network.edges()))

    def unfinished(self, state: State) -> Iterator[Finding]:
        for id_, old in state[REPLACED].items():
            if why := self._objection(state, old, state[id_]):
                yield self._fault(state[id_], f"replaces its other counter, but {why}")
        for id_, old in state[PUT_AWAY].items():
            if twin_of(id_) not in state[REPLACED]:
                yield self._fault(old, "was put away, and its other counter did not take its place")

    def _fault(self, unit: Piece, what: str) -> Finding:
        cause = Cause((self.id,), (unit.id,))
        return illegal(
            "configuration.not-allowed",
            f"{unit.name} {what}.",
            pieces=(unit,),
            places=places_of([unit]),
            cause=cause,
        )

    def end_phase(self, state: State) -> None:
        for id_, old in state[REPLACED].items():
            if not self._objection(state, old, new := state[id_]):
                message = f"{new.name} replaces its other counter."
                cause = Cause((self.id,), (id_,))
                state.say(
                    legal(
                        "configuration.switched", message, pieces=(new,), places=places_of([old]), cause=cause
                    )
                )

    def owed(self, state: State) -> Iterator[Owed]:
        for id_, old in state[PUT_AWAY].items():
            if twin_of(id_) not in state[REPLACED]:
                yield Owed(NON_ALLIED, f"put {old.name}'s other counter in its place", places_of([old]))
