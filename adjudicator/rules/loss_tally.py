"""What each side has lost. It is read from the pieces, so it needs no earlier logs unless units are rebuilt."""

from collections.abc import Iterator, Mapping

from adjudicator.engine.findings import Tally, note
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.rules.picking import is_printed, picks
from adjudicator.rules.scene import Informant, Measures, Scene
from wargame.conditions import words_in_use
from wargame.game import Game
from wargame.places import Place
from wargame.tracks import space_value
from wargame.values import Number, spell
from wargame.victory_settings import Losses

MARKER_STALE = "losses.marker-stale"
REGAINED = Fact[Mapping[str, Number]]({})
TOLD = Fact[frozenset[tuple[str, Number]]](frozenset())
"""Each side's losses that a marker has been found not to show."""


class LossTally(Informant):
    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.losses) or "losses" in words_in_use(game)

    def prepare(self) -> None:
        self.rules = self.game.rules.losses or Losses()
        self._at_start = {
            line.piece: Piece(line.piece, counter, self.game.starting_place(line), line.back)
            for line in self.book.scenario.placements
            if (counter := self.game.counters[line.counter]).kind in ("unit", "support")
        }

    def _worth(self, state: State, unit: Piece) -> Number:
        if state.position.is_dead(unit):
            return 0
        if not (self.rules.reduced and unit.reduced):
            first = self._at_start.get(unit.id)
            keeps_back = first is not None and first.reduced and not self.rules.reduced
            unit = unit if unit.back == keeps_back else unit.flipped()
        if self.rules.value:
            return unit.number(self.rules.value)
        return unit.steps if self.rules.reduced else 1

    def rebuilt(self, state: State, before: Piece, unit: Piece) -> None:
        gained = self._worth(state, unit) - self._worth(state, before)
        if gained and self.rules.rebuilt == "still-count":
            state[REGAINED] = {**state[REGAINED], unit.id: state[REGAINED].get(unit.id, 0) + gained}

    def _lost(self, state: State) -> list[tuple[str, Number]]:
        pieces, regained = state.position.pieces, state[REGAINED]

        def work_out() -> list[tuple[str, Number]]:
            lost = []
            for id_, first in self._at_start.items():
                unit = pieces.get(id_)
                is_gone = unit and not unit.on_map and unit.place != first.place
                if unit and (is_gone or unit.back != first.back or id_ in regained):
                    amount = self._worth(state, first) - self._worth(state, unit) + regained.get(id_, 0)
                    lost += [(id_, amount)] if amount > 0 else []
            return lost

        return state.position.remember(("losses", *regained.items()), work_out)

    def _is_known(self, state: State) -> bool:
        return state.known or not (self.game.rules.replacements and self.rules.rebuilt == "still-count")

    def total(self, state: State, selector: str, scene: Scene | None = None) -> Number:
        def work_out() -> Number:
            return sum(
                amount for id_, amount in self._lost(state) if picks(state, selector, state[id_], scene)
            )

        key = "losses", selector, *state[REGAINED].items()
        return state.position.remember(key, work_out) if is_printed(selector) else work_out()

    def measures(self) -> Measures:
        return {
            "losses": lambda state, test, scene: (
                self.total(state, test.argument, scene) if self._is_known(state) else None
            )
        }

    def markers(self, state: State) -> Iterator[tuple[str, Piece, Place]]:
        """Each side's marker that is on a track, and the space that it belongs on."""
        for side, marker in self.rules.markers.items() if self._is_known(state) else ():
            piece = next(iter(state.position.select(marker)), None)
            if piece and piece.place and (track := state.world.tracks.get(piece.place.id.partition(".")[0])):
                lost = float(self.total(state, f"{side} unit"))
                off_by = {space: abs(space_value(state.world, space) - lost) for space in track.spaces}
                yield side, piece, min(off_by, key=off_by.__getitem__)

    def end_phase(self, state: State) -> None:
        """Players have until the next movement phase is over to move a marker."""
        for side, piece, space in list(self.markers(state)) if "movement" in state.phase.does else ():
            lost, shown = self.total(state, f"{side} unit"), space_value(state.world, piece.place)
            if shown != space_value(state.world, space) and (side, lost) not in state[TOLD]:
                state[TOLD] |= {(side, lost)}
                message = f"{piece.name} is on {spell(shown)}, and I count {spell(lost)}."
                state.say(note(MARKER_STALE, message, pieces=(piece,)))

    def tallies(self, state: State) -> Iterator[Tally]:
        at_least = "" if self._is_known(state) else "at least "
        sides = self.game.sides.items()
        yield Tally(
            "Losses", tuple((s.name, at_least + spell(self.total(state, f"{id_} unit"))) for id_, s in sides)
        )
