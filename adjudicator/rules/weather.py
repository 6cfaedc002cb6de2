"""Weather, by a schedule or by a roll."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.figures import Figure
from adjudicator.engine.findings import Owed, Tally, legal, note, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules import columns
from adjudicator.rules.conditions import holds
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rules.rolls import NeedsRolls
from adjudicator.rules.scene import Informant, Measures, Scene
from wargame.conditions import Test
from wargame.game import Game
from wargame.places import Place

WEATHER = Fact("")
"""Empty where the logs do not show it, so that the marker must."""
COLUMN = Fact[str | None](None, "phase")
"""Of the chart, while the roll is due. Empty if that rests on earlier weather, which is not known."""
SHOWN = Fact(False, "phase")
"""Whether the marker has been moved while the roll was due, as by players who use dice of their own."""
STALE = Fact(False, "turn")


class Weather(Verb, Informant, NeedsRolls):
    """Its verb moves the marker. Any other way to move it serves as well."""

    id = "show-weather"

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.weather)

    def prepare(self) -> None:
        assert self.game.rules.weather
        self.rules = self.game.rules.weather
        self.phase = self.rules.phase or next(iter(self.game.sequence.phases))

    def now(self, state: State) -> str:
        """Empty if it cannot be known."""
        if state[COLUMN] is not None and not (state[SHOWN] or state.moment == state.joined):
            return ""
        return state[WEATHER] or self._on_track(state)

    def measures(self) -> Measures:
        return {"weather": self._is}

    def _is(self, state: State, test: Test, scene: Scene) -> bool | None:
        return now in test.ids if (now := self.now(state)) else None

    def _marker(self, state: State) -> Piece | None:
        return next(iter(state.position.select(self.rules.marker)), None)

    def _on_track(self, state: State) -> str:
        marker = self._marker(state)
        place = marker.place if marker else None
        return self.rules.kind_of_space(state.world, place) if place else ""

    def _space(self, state: State, marker: Piece) -> Place | None:
        track = state.world.tracks.get(marker.place.id.partition(".")[0]) if marker.place else None
        spaces = track.spaces if track else ()
        return next((s for s in spaces if self.rules.kind_of_space(state.world, s) == state[WEATHER]), None)

    def _column(self, state: State) -> str | None:
        """None if this turn's weather is not rolled for."""
        if not self.rules.chart or not state.moment.turn or holds(state, self.rules.when) is False:
            return None
        chart, before = self.game.charts[self.rules.chart], state[WEATHER] or self._on_track(state)
        if not before and any(map(self.rules.kind_called, chart.columns)):
            return ""
        return self.rules.column(chart, state.moment.turn, before)

    def join(self, state: State) -> None:
        if state.known and not self._on_track(state):
            state[WEATHER] = self.rules.scheduled(state.moment.turn or self.book.scenario.first_turn)

    def begin_phase(self, state: State) -> None:
        column, turn = self._column(state), state.moment.turn
        if column is not None and state.moment.phase == self.phase:
            state[COLUMN], state[WEATHER] = column, ""
        elif column is None and 0 < turn <= self.book.last_turn:
            before, state[WEATHER] = state[WEATHER], self.rules.scheduled(turn)
            if before and before != state[WEATHER]:
                state.say(
                    legal("weather.set", f"The weather is now {self._name(state)}.", rule=self.rules.rule)
                )

    def _name(self, state: State) -> str:
        return self.rules.kinds[now].name if (now := self.now(state)) else "not known"

    def rolls_due(self, state: State) -> list[str]:
        return [] if state[COLUMN] is None else [self.rules.roll]

    def rolled(self, state: State, button: str, roll: Figure) -> None:
        chart, column, rule = self.game.charts[self.rules.chart], state[COLUMN], self.rules.rule
        state[COLUMN] = None
        if not column or roll.doubts:
            state.say(unchecked(UNKNOWN, "What the weather roll gives depends on earlier logs.", rule=rule))
            return
        state[WEATHER] = self.rules.kind_called(chart.cell(columns.row_for(chart, int(roll.value)), column))
        message = f"A roll of {roll.words()} makes the weather {self._name(state)}."
        state.say(legal("weather.set", message, rule=rule, reconstructed=chart.reconstructed))

    def after(self, state: State, action: Action) -> None:
        if action.form is Form.DRAG and state[action.piece].counter.id == self.rules.marker:
            state[SHOWN] = state[COLUMN] is not None

    def corrected(self, state: State, piece: Piece) -> None:
        if piece.counter.id == self.rules.marker and self._column(state) is not None:
            state[WEATHER] = ""

    def end_phase(self, state: State) -> None:
        if "movement" in state.phase.does and not state[STALE] and any(self.offers(state)):
            state[STALE] = True
            message = f"The weather is {self._name(state)}, and its marker does not show that."
            state.say(note("weather.marker-stale", message, rule=self.rules.rule))

    def offers(self, state: State) -> Iterator[Action]:
        marker = self._marker(state) if state[WEATHER] else None
        if marker and (space := self._space(state, marker)) and space != marker.place:
            yield self.action(marker, place=space, form=Form.DRAG)

    def owed(self, state: State) -> Iterator[Owed]:
        for action in self.offers(state) if state.moment.turn <= self.book.last_turn else ():
            yield Owed(state.side, self.words(state, action), verbs=(self.id,), optional=True)

    def words(self, state: State, action: Action) -> str:
        return f"move {state[action.piece].name} to {self._name(state)}"

    def tallies(self, state: State) -> Iterator[Tally]:
        if 0 < state.moment.turn <= self.book.last_turn:
            yield Tally("Weather", ((f"Turn {state.moment.turn}", self._name(state)),))
