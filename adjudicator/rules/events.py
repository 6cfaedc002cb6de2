"""Events: things that happen on a turn, a roll or a condition, and that other rules then ask about."""

from collections.abc import Iterable, Iterator, Mapping

from adjudicator.engine.actions import Action
from adjudicator.engine.figures import Figure
from adjudicator.engine.findings import Tally, legal, note, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import holds, passes
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rules.rolls import NeedsRolls
from adjudicator.rules.scene import Informant, Measures, Scene, Truth, any_of
from wargame import conditions
from wargame.conditions import Test
from wargame.event_settings import Event
from wargame.game import Game
from wargame.scenarios import Placement
from wargame.sequence import Moment

HAPPENED = Fact[Mapping[str, Moment]]({})
"""When each last did."""
PERHAPS = Fact[Mapping[str, Moment]]({})
"""The last time that each may have happened unseen."""
TO_ROLL = Fact[Mapping[str, bool]]({}, "phase")
"""Events whose roll is due, each with whether that is sure."""


def has_happened(state: State, id_: str) -> Truth:
    """At any time, even if it is over now."""
    return True if id_ in state[HAPPENED] else None if id_ in state[PERHAPS] else False


def is_in_force(state: State, event: Event) -> Truth:
    def lasts_from(moment: Moment | None) -> bool:
        if moment is None:
            return False
        return (
            event.lasts == "game"
            or moment == state.moment
            or (event.lasts, moment.turn) == ("turn", state.moment.turn)
        )

    if lasts_from(state[HAPPENED].get(event.id)):
        return True
    return None if lasts_from(state[PERHAPS].get(event.id)) or event.id in state[TO_ROLL] else False


def is_due(state: State, line: Placement) -> bool | None:
    if state.moment.turn < (line.turn or 0):
        return False
    event = state.game.rules.events.get(line.event)
    if event is None:
        return None if line.event else True
    since = state[HAPPENED].get(event.id)
    return state.moment.turn >= since.turn + event.delay if since else has_happened(state, event.id)


def record(state: State, id_: str, moment: Moment) -> None:
    """It has happened, and the caller says so in its own words."""
    state[HAPPENED] = {**state[HAPPENED], id_: moment}
    state.drop(PERHAPS, id_)


def happen(state: State, event: Event, how: str = "") -> None:
    record(state, event.id, state.moment)
    state.say(note("event.happened", f"{event.name}{how}. {event.text}".strip(), rule=event.rule))


class Events(Informant, NeedsRolls):
    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.events)

    def prepare(self) -> None:
        self.events = self.game.rules.events
        self._watched = [event for event in self.events.values() if event.when and not event.phase]

    def measures(self) -> Measures:
        return {
            "event": lambda state, test, _: any_of(is_in_force(state, self.events[id_]) for id_ in test.ids)
        }

    def join(self, state: State) -> None:
        for line in self.book.scenario.placements:
            piece = state.position.pieces.get(line.piece)
            if line.event in self.events and piece and piece.on_map and not state.known:
                record(state, line.event, Moment(0, ""))
        for event in self.events.values() if not state.known else ():
            if not is_in_force(state, event) and self._may_have_happened(state, event):
                state[PERHAPS] = {**state[PERHAPS], event.id: state.moment}

    def _may_have_happened(self, state: State, event: Event) -> bool:
        """In the logs that were not given."""
        turn, order = state.moment.turn, self.game.sequence.order
        first = self.book.scenario.first_turn if event.lasts == "game" else turn
        to_come = bool(event.phase) and order(Moment(turn, event.phase)) > order(state.moment)
        scene, turns = Scene(state.side), range(first, turn + 1 - to_come)

        def may_have_passed(test: Test, then: int) -> bool:
            if test.word == "turn":
                return test.passes(conditions.among(test.argument, then))
            # These never change, or only grow.
            grows = test.word == "losses" and test.wanted and test.sign in ("", ">", ">=")
            return (
                not (grows or test.word in ("scenario", "option")) or passes(state, test, scene) is not False
            )

        groups = conditions.parse(event.when)
        return any(all(may_have_passed(test, then) for test in group) for group in groups for then in turns)

    def _may_happen(self, state: State, event: Event) -> bool:
        return not (is_in_force(state, event) or (event.once and has_happened(state, event.id)))

    def begin_phase(self, state: State) -> None:
        for event in self.events.values() if state.moment.turn <= self.book.last_turn else ():
            if state.phase.is_called(event.phase) and self._may_happen(state, event):
                truth = holds(state, event.when)
                if event.roll and truth is not False:
                    state[TO_ROLL] = {**state[TO_ROLL], event.id: bool(truth)}
                else:
                    self._settle(state, event, truth)
        self._watch(state)

    def after(self, state: State, action: Action) -> None:
        self._watch(state)

    def _watch(self, state: State) -> None:
        for event in self._watched if 0 < state.moment.turn <= self.book.last_turn else ():
            if self._may_happen(state, event):
                self._settle(state, event, holds(state, event.when))

    def _settle(self, state: State, event: Event, truth: Truth, how: str = "") -> None:
        if truth:
            happen(state, event, how)
        elif truth is None and is_in_force(state, event) is False:
            state[PERHAPS] = {**state[PERHAPS], event.id: state.moment}

    def corrected(self, state: State, piece: Piece) -> None:
        """What a loss or a move of this turn set off is undone with it."""
        for event in self._watched:
            since = state[HAPPENED].get(event.id)
            words = (
                test for test in conditions.tests(event.when) if test.word in ("losses", "count", "held")
            )
            if since and since.turn == state.moment.turn and any(words):
                without = state.draft()
                without[HAPPENED] = {id_: at for id_, at in state[HAPPENED].items() if id_ != event.id}
                if holds(without, event.when) is False:
                    state[HAPPENED] = without[HAPPENED]

    def rolls_due(self, state: State) -> list[str]:
        return [self.events[id_].roll for id_ in state[TO_ROLL]]

    def _taken(self, state: State, button: str) -> dict[str, bool]:
        due = state[TO_ROLL]
        state[TO_ROLL] = {id_: sure for id_, sure in due.items() if self.events[id_].roll != button}
        return {id_: sure for id_, sure in due.items() if id_ not in state[TO_ROLL]}

    def rolled(self, state: State, button: str, roll: Figure) -> None:
        said, action = len(state.findings), self.game.actions[button]
        for id_, sure in self._taken(state, button).items():
            event = self.events[id_]
            hits = {conditions.among(event.on, int(each.value)) for each in (roll, roll.without_doubts())}
            truth = False if hits == {False} else True if sure and hits == {True} else None
            self._settle(state, event, truth, f", on a roll of {roll.words()}")
            if truth is None:
                state.say(unchecked(UNKNOWN, f"{event.name}: that depends on earlier logs.", rule=event.rule))
        if len(state.findings) == said:
            state.say(
                legal(
                    "event.none", f"{action.name}: a roll of {roll.words()} brings nothing.", rule=action.rule
                )
            )

    def not_rolled(self, state: State, button: str) -> None:
        for id_ in self._taken(state, button):
            self._settle(state, self.events[id_], None)

    def listed(self) -> Iterable[Event]:
        """Those that the tally has."""
        return self.events.values()

    def tallies(self, state: State) -> Iterator[Tally]:
        rows = []
        for event in self.listed():
            truth = is_in_force(state, event)
            if truth or (truth is None and event.id not in state[TO_ROLL]):
                turn = state[HAPPENED][event.id].turn if truth else 0
                rows.append((event.name, f"since turn {turn}" if turn else "yes" if truth else "not known"))
        if rows:
            yield Tally("Events", tuple(rows))
