"""Supply: who is out, what that does, and whether the markers agree."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from adjudicator.engine.actions import END_PHASE, Action, Form
from adjudicator.engine.figures import Modifier, Question
from adjudicator.engine.findings import (
    Cause,
    Details,
    Finding,
    Owed,
    illegal,
    legal,
    names,
    note,
    places_of,
    unchecked,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Passage, Verb, only_with
from adjudicator.engine.state import Fact, State, itself
from adjudicator.rules.scene import Informant, Scene, States
from adjudicator.rules.supply_lines import SupplyLines
from wargame.wording import counted

OUT = Fact[frozenset[str]](frozenset())
SPARED = Fact[frozenset[str]](frozenset(), about=itself)
"""Units that need no line at their side's next check, such as arrivals."""
UNMARKED = Fact[frozenset[str]](frozenset(), "phase")
"""Those that the last check cut off. Markers are often put on after the button is pressed, so they have a phase."""
CUT_OFF = Fact[frozenset[str]](frozenset())
UNSURE = Fact[frozenset[str]](frozenset())
"""Sides whose units may have regained supply in a log that was not given. Their next check ends the doubt."""
NEWCOMERS = Fact[frozenset[str]](frozenset())
"""Reinforcements that came on in a log that was not given, so perhaps since their side's last check."""


class Supply(Verb, Informant):
    """Supply is lost only as a side's supply phase ends, and regained as soon as a line exists.

    Its verb puts on the marker. Any other way to show one serves as well.
    """

    id = "mark-out-of-supply"
    faults: ClassVar[Sequence[str]] = ("supply.marker-missing",)

    def prepare(self) -> None:
        self.lines = self.book[SupplyLines]
        self.rules = self.lines.rules

    # Games change these.

    def regains_at_once(self) -> bool:
        return True

    def may_be_excused(self, state: State, unit: Piece) -> bool:
        """Whether a log that was not given may have spared it this check."""
        return unit.id in state[NEWCOMERS]

    # What other rules ask.

    def is_out(self, state: State, unit: Piece) -> bool:
        return unit.id in state[OUT] and unit.id in state.remember("out", lambda: self._still_out(state))

    def _still_out(self, state: State) -> frozenset[str]:
        units = [state[id_] for id_ in state[OUT] if state[id_].on_map]
        if units and self.regains_at_once():
            units = self.lines.without_line(state, units, doubtful=True)
        return frozenset(unit.id for unit in units)

    def is_in_doubt(self, state: State, unit: Piece) -> bool:
        """Whether its marker may be right or wrong, for all that these logs show."""
        if state.known or not self.game.rules.supply:
            return False
        unsure = state.position.side(unit) in state[UNSURE]
        if self.is_out(state, unit):
            return unsure
        return self.is_marked(state, unit) and (
            self.rules.captured == "until-retaken"
            or (unsure and bool(self.lines.without_line(state, [unit])))
        )

    def is_marked(self, state: State, unit: Piece) -> bool:
        return state.position.is_marked(unit, self.rules.marker)

    def states(self) -> States:
        return {"unsupplied": self._is_unsupplied}

    def _is_unsupplied(self, state: State, unit: Piece, scene: Scene) -> bool | None:
        if scene.as_last_checked:
            return unit.id in state[OUT]
        return None if self.is_in_doubt(state, unit) else self.is_out(state, unit)

    def modifiers(self, state: State, question: Question) -> Iterable[Modifier]:
        unit, what = question.unit, question.what
        if unit is None or what not in ("movement", "attack", "defense") or (state.known and not state[OUT]):
            return ()
        times = getattr(self.rules, what)
        doubt = "supply.unknown" if times != 1 and self.is_in_doubt(state, unit) else ""
        if self.is_out(state, unit):
            return [Modifier("out of supply", times=times, rounding=self.rules.rounding, doubt=doubt)]
        return [Modifier("perhaps out of supply", doubt=doubt)] if doubt and what != "movement" else ()

    # Following the game.

    def join(self, state: State) -> None:
        units = state.position.units()
        state[OUT] = frozenset(unit.id for unit in units if self.is_marked(state, unit))
        if not state.known:
            state[UNSURE] = frozenset(self.game.sides)
            later = frozenset(line.piece for line in self.book.scenario.placements if not line.at_start)
            state[NEWCOMERS] = later.intersection(unit.id for unit in units)

    def begin_phase(self, state: State) -> None:
        state[OUT] = self._still_out(state)
        state[UNMARKED], state[CUT_OFF] = state[CUT_OFF], frozenset()

    def passed(self, state: State, passage: Passage) -> None:
        if passage.kind == "arrival":
            state[SPARED] |= {passage.unit.id}

    @only_with(OUT, UNMARKED, CUT_OFF, "supply")
    def after(self, state: State, action: Action) -> None:
        # The line that a player has seen may be cut again before anything else asks.
        if action.form in (Form.UNMARK, Form.DRAG) and action.piece in state[OUT]:
            state[OUT] = self._still_out(state)
        if state[UNMARKED]:
            state[UNMARKED] = frozenset(
                id_ for id_ in state[UNMARKED] if not self.is_marked(state, state[id_])
            )

    def corrected(self, state: State, piece: Piece) -> None:
        state[UNMARKED] -= {piece.id}
        if not self.is_marked(state, piece):
            state[OUT] -= {piece.id}

    def end_phase(self, state: State) -> None:
        if self.game.rules.supply and "supply" in state.phase.does:
            for side in state.sides:
                self.check(state, side)

    def check(self, state: State, side: str) -> None:
        units = [
            unit for unit in state.position.units(side) if not state.position.picks(self.rules.exempt, unit)
        ]
        own = {unit.id for unit in units}
        cut_off = self.lines.without_line(state, [unit for unit in units if unit.id not in state[SPARED]])
        if cut_off and not state.known:
            cut_off = self._trust_markers(state, side, cut_off)
        state[SPARED] -= own
        state[UNSURE] -= {side}
        state[NEWCOMERS] -= own
        state[OUT] = (state[OUT] - own) | {unit.id for unit in cut_off}
        state[CUT_OFF] |= {unit.id for unit in cut_off if not self.is_marked(state, unit)}
        for unit in cut_off:
            where = f"{unit.name} in {state.world.title(unit.place)}" if unit.place else unit.name
            finding = note("supply.out", f"{where} is out of supply.", **_about(state, [unit]))
            state.say(replace(finding, subject=(OUT, unit.id, state.moment.turn)))
        if stale := [unit for unit in units if unit.id not in state[OUT] and self._wears_alone(state, unit)]:
            message = f"The Out of Supply marker can come off {names(stale)}, which I treat as supplied."
            state.say(note("supply.marker-stale", message, **_about(state, stale)))
        if supplied := len(units) - len(cut_off):
            state.say(
                legal(
                    "supply.traced", f"{counted(supplied, f'{self.game.sides[side].name} unit')} in supply."
                )
            )

    def _wears_alone(self, state: State, unit: Piece) -> bool:
        """Marked, and not merely under a marker that is there for a neighbour in the stack."""
        if not self.is_marked(state, unit):
            return False
        shared = any(other.id in state[OUT] for other in state.position.units_at(unit.place))
        return self.rules.marker in unit.marks or not shared

    def _trust_markers(self, state: State, side: str, cut_off: list[Piece]) -> list[Piece]:
        doubtful = self.lines.doubtful_sources(state, side)
        surely = self.lines.without_line(state, cut_off, doubtful=True) if doubtful else cut_off
        surely = [
            unit for unit in surely if self.is_marked(state, unit) or not self.may_be_excused(state, unit)
        ]
        if unsure := [unit for unit in cut_off if unit not in surely]:
            message = f"The supply of {names(unsure)} depends on earlier logs, so I go by the markers."
            state.say(unchecked("supply.unknown", message, **_about(state, unsure)))
        return [unit for unit in cut_off if unit in surely or self.is_marked(state, unit)]

    def _unmarked(self, state: State) -> list[Piece]:
        units = (state[id_] for id_ in sorted(state[UNMARKED]))
        return [unit for unit in units if unit.on_map and self.is_out(state, unit)]

    def unfinished(self, state: State) -> Iterator[Finding]:
        if units := self._unmarked(state):
            message = f"{names(units)} could trace no supply line, and got no Out of Supply marker."
            yield illegal("supply.marker-missing", message, **_about(state, units, Cause((END_PHASE,))))

    @only_with(UNMARKED)
    def owed(self, state: State) -> Iterator[Owed]:
        for unit in self._unmarked(state):
            yield Owed(
                state.position.side(unit), f"mark {unit.name} as out of supply", places_of([unit]), (self.id,)
            )

    @only_with(UNMARKED)
    def offers(self, state: State) -> Iterator[Action]:
        for unit in self._unmarked(state):
            yield Action(self.id, Form.MARK, (unit.id,), option=self.rules.marker)

    def words(self, state: State, action: Action) -> str:
        return f"mark {state[action.piece].name} as out of supply"


def _about(state: State, units: list[Piece], cause: Cause | None = None) -> Details:
    places = places_of(units)
    stand_in = any(state.world.site(place).reconstructed for place in places)
    return {"pieces": tuple(units), "places": places, "reconstructed": stand_in, "cause": cause}
