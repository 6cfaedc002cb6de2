"""Who is out of supply or isolated, and what that does [S13.1, S19, 10.0, 11.0]."""

from collections.abc import Iterator
from fractions import Fraction

from adjudicator.engine.actions import END_PHASE, Action, Form
from adjudicator.engine.figures import Modifier, Question
from adjudicator.engine.findings import Cause, Finding, ids, illegal, names, note, places_of, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import OPENING_PHASES, WarRule, has_had_its_move
from adjudicator.games.next_war_poland.setting.steps import is_unread
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.strikes.damage import DAZED, MISSIONS_USED
from adjudicator.games.next_war_poland.supply.lines import Communications, is_marked
from adjudicator.games.next_war_poland.territory.control import LANDED
from adjudicator.rules.supply import CUT_OFF, OUT, UNMARKED, Supply
from wargame.sequence import Moment

ISOLATED = Fact[frozenset[str]](frozenset())
SECOND_PHASE_DONE = Fact(False, "turn")
NOTED_UNPLAYED = Fact(False)
"""Whether the players have been told that supply is off."""
MAYBE_DROPPED = Fact(False, "turn")
"""Whether a plain die may have been for emergency supply. A unit that has no marker is then believed."""
JUST_LANDED = Fact[frozenset[str]](frozenset())
"""Last turn's. The Supply Phase stands for the end of that turn, when they could not be isolated [S19.7.1]."""


class Logistics(Supply, WarRule):
    """Supply is settled in the Supply Phase. The Advanced Game's second one has its own button."""

    @property
    def is_played(self) -> bool:
        return self.terms.advanced or self.uses("supply")

    def regains_at_once(self) -> bool:
        return False

    def is_marked(self, state: State, unit: Piece) -> bool:
        return is_marked(state, unit)

    def is_in_doubt(self, state: State, unit: Piece) -> bool:
        return False

    def _still_out(self, state: State) -> frozenset[str]:
        """A depot that is built, or supplies that are dropped, after the Supply Phase still count."""
        units = [state[id_] for id_ in state[OUT] if state[id_].on_map]
        if self.terms.advanced:
            units = [unit for unit in units if not state.position.is_marked(unit, "emergency-supply")]
            lines = self.lines.lines(state, [unit for unit in units if not is_marked(state, unit)])
            units = [unit for unit in units if not lines.get(unit.id)]
        return frozenset(ids(units))

    def is_out(self, state: State, unit: Piece) -> bool:
        return super().is_out(state, unit) and (not state[MAYBE_DROPPED] or is_marked(state, unit))

    def _believe_markers(self, state: State) -> None:
        """Of a side that has had its time to put them down."""
        units = (state[id_] for id_ in sorted(self._still_out(state)))
        due = (unit for unit in units if has_had_its_move(state, state.position.side(unit)))
        if bare := tuple(unit for unit in due if not is_marked(state, unit)):
            message = f"I find no line for {names(bare)}. A plain die may have been for emergency supply"
            state.say(
                unchecked("supply.unknown", f"{message}, so I go by the markers.", rule="S19.6", pieces=bare)
            )
            state[OUT] = state[OUT].difference(ids(bare))

    def is_isolated(self, state: State, unit: Piece) -> bool:
        return unit.id in state[ISOLATED] and (unit.id not in state[OUT] or self.is_out(state, unit))

    def is_disputed(self, state: State, unit: Piece) -> bool:
        """Whether its markers claim what is not traced, as strikes and the later checks of a turn may cause."""
        if not (self.terms.advanced and is_marked(state, unit)):
            return False
        cut_off = state.position.is_marked(unit, "isolated")
        return not self.is_out(state, unit) or cut_off != self.is_isolated(state, unit)

    def modifiers(self, state: State, question: Question) -> Iterator[Modifier]:
        unit, what = question.unit, question.what
        if unit is None or what not in ("movement", "attack", "defense") or not unit.number(what):
            return
        if self.is_isolated(state, unit):
            yield Modifier(
                "isolated", times=Fraction(1, 2), rounding="down" if unit.number(what) > 1 else "up"
            )
        elif what != "defense" and self.is_out(state, unit):
            yield Modifier("out of supply", times=Fraction(1, 2), rounding="up")

    # Following the game.

    def join(self, state: State) -> None:
        if self.is_played:
            super().join(state)
            marked = (unit for unit in state.position.units() if state.position.is_marked(unit, "isolated"))
            state[ISOLATED] = frozenset(ids(marked))

    def begin_phase(self, state: State) -> None:
        self._regain(state)
        state[UNMARKED] = state[CUT_OFF]

    def _regain(self, state: State) -> None:
        if regained := state[OUT] - self._still_out(state):
            state[OUT] -= regained
            state[ISOLATED] -= regained

    def after(self, state: State, action: Action) -> None:
        if state[UNMARKED]:
            state[UNMARKED] = frozenset(id_ for id_ in state[UNMARKED] if not is_marked(state, state[id_]))
        if not (self.is_played or state[NOTED_UNPLAYED]) and action.option in ("out-of-supply", "isolated"):
            state[NOTED_UNPLAYED] = True
            message = "A supply marker is used, but the match does not have the supply option, so I check no supply."
            state.say(
                note("supply.not-played", f'{message} To have it checked, put supply = "yes" in [options].')
            )
        if not (self.terms.advanced and state.moment.turn):
            return
        is_guess = is_unread(action) or (action.guessed and action.dice and state[OUT])
        if is_guess and state.moment.phase in (*OPENING_PHASES, "reaction-combat"):
            state[MAYBE_DROPPED] = True
        # A marker comes off for the line that there is now, whatever the enemy does next.
        if action.form in (Form.UNMARK, Form.REMOVE):
            self._regain(state)
        elif action.form in (Form.MARK, Form.ADD) and action.option == self.rules.marker:
            units = state.position.units_at(action.place) if action.place else [state[action.piece]]
            marked = [unit for unit in units if unit.on_map and unit.id not in state[OUT]]
            state[OUT] = state[OUT].union(ids(self.lines.without_line(state, marked)))

    def corrected(self, state: State, piece: Piece) -> None:
        super().corrected(state, piece)
        if not is_marked(state, piece):
            state[ISOLATED] -= {piece.id}

    def _overdue(self, state: State) -> list[Piece]:
        return [unit for unit in self._unmarked(state) if has_had_its_move(state, state.position.side(unit))]

    def unfinished(self, state: State) -> Iterator[Finding]:
        if units := self._overdue(state):
            yield illegal(
                "supply.marker-missing",
                f"{names(units)} could trace no supply line, and got no Out of Supply marker.",
                pieces=tuple(units),
                places=places_of(units),
                reconstructed=any(state.world.site(place).reconstructed for place in places_of(units)),
                cause=Cause((END_PHASE,), moment=Moment(state.moment.turn, "supply")),
            )

    def end_phase(self, state: State) -> None:
        if state[MAYBE_DROPPED] and "movement" in state.phase.does:
            self._believe_markers(state)
        state[CUT_OFF] = frozenset(ids(self._unmarked(state))).difference(ids(self._overdue(state)))
        super().end_phase(state)
        if "reorganization" in state.phase.does:
            state[JUST_LANDED] = state[LANDED]
            self._keep_spent(state)
        if self.terms.advanced and state.moment.phase == "reaction-combat" and not state[SECOND_PHASE_DONE]:
            self._second_phase(state)

    def _keep_spent(self, state: State) -> None:
        """Headquarters and artillery that are out of supply get no missions back [S19.5, S13.1.5]."""
        for id_, used in state[MISSIONS_USED].items():
            if is_a(state[id_], "hq", "artillery") and self.is_out(state, state[id_]):
                state[DAZED] = {**state[DAZED], id_: max(used, state[DAZED].get(id_, 0))}

    def _second_phase(self, state: State) -> None:
        units = [u for u in state.position.units() if not (is_marked(state, u) or is_a(u, "logistics"))]
        if cut_off := self.lines.without_line(state, units):
            message = (
                f"In the Second Supply Phase I find no line for {names(cut_off)}, and go by the markers."
            )
            state.say(
                unchecked(
                    "supply.unknown", message, rule="S19.0", pieces=tuple(cut_off), places=places_of(cut_off)
                )
            )

    def is_checked(self, state: State) -> bool:
        """The Advanced Game has no First Supply Phase on turn 1."""
        return self.is_played and not (self.terms.advanced and state.moment == (1, "supply"))

    def check(self, state: State, side: str) -> None:
        if not self.is_checked(state):
            return
        super().check(state, side)
        if self.terms.advanced:
            units = state.position.units(side)
            cut_off = self.book[Communications].cut_off(state, [u for u in units if u.id in state[OUT]])
            if state[SECOND_PHASE_DONE]:
                # Isolation is found once a turn.
                state[ISOLATED] -= set(ids(units)).difference(ids(cut_off))
                return
            cut_off = [unit for unit in cut_off if unit.id not in state[JUST_LANDED]]
            state[ISOLATED] = state[ISOLATED].difference(ids(units)).union(ids(cut_off))
            if cut_off:
                message = f"Isolated, and at half strength: {names(cut_off)}."
                state.say(
                    note(
                        "supply.isolated",
                        message,
                        rule="10.1",
                        pieces=tuple(cut_off),
                        places=places_of(cut_off),
                    )
                )

    def offers(self, state: State) -> Iterator[Action]:
        yield from super().offers(state)
        for unit in (
            state.position.units() if "initiative" in state.phase.does or state[SECOND_PHASE_DONE] else ()
        ):
            if self.rules.marker in unit.marks and unit.id not in state[OUT]:
                yield Action(self.id, Form.UNMARK, (unit.id,), option=self.rules.marker)

    def words(self, state: State, action: Action) -> str:
        if action.form is Form.UNMARK:
            return f"take the Out of Supply marker off {state[action.piece].name}"
        return super().words(state, action)
