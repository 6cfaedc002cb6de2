"""The Non-Allied units that start reduced. They may be flipped until the first shot is fired [17.1]."""

from collections import Counter
from collections.abc import Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Owed, illegal, listed, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import is_within
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.rules.attacks import COMBAT_ROLL
from wargame.sequence import SETUP
from wargame.wording import counted

REDUCING = Fact(False)


MOTORISED = "motorised infantry"


def kind_of(unit: Piece) -> str:
    """The rulebook reduces motorised infantry, and GMT's errata mechanised, so either serves."""
    return MOTORISED if unit.face.symbol == "mechanised infantry" else unit.face.symbol


class Reductions(WarVerb):
    id = "start-reduced"
    forms = (Form.FLIP,)
    faults = ("setup.wrong-reductions",)
    routine = True

    def prepare(self) -> None:
        self._whole = {
            line.piece for line in self.book.scenario.placements if line.at_start and not line.back
        }

    def join(self, state: State) -> None:
        state[REDUCING] = state.moment.phase == SETUP and state.known and bool(self.terms.reduce)

    def covers(self, state: State, unit: Piece) -> bool:
        return (
            state[REDUCING]
            and unit.is_unit
            and unit.id in self._whole
            and state.position.side(unit) == NON_ALLIED
        )

    def fits(self, state: State, seen: Action) -> bool:
        return self.covers(state, state[seen.piece])

    def _reduced(self, state: State) -> list[Piece]:
        return [unit for unit in state.position.units(NON_ALLIED) if unit.back and unit.id in self._whole]

    def _is_near(self, state: State, unit: Piece) -> bool:
        hexes = self.terms.reduce_within
        return not hexes or any(is_within(unit.place, e.place, hexes) for e in state.position.units(ALLIED))

    def _task(self, state: State) -> str:
        """What is still to be done, or put right."""
        if not state[REDUCING]:
            return ""
        units = self._reduced(state)
        if Counter(map(kind_of, units)) != Counter(self.terms.reduce):
            return f"reduce {listed(counted(n, f'{symbol} unit') for symbol, n in self.terms.reduce.items())}".replace(
                MOTORISED, f"mechanised or {MOTORISED}"
            )
        near = all(self._is_near(state, unit) for unit in units)
        return "" if near else f"reduce units within {self.terms.reduce_within} hexes of an Allied one"

    def offers(self, state: State) -> Iterator[Action]:
        if state.moment.phase == SETUP or not self._task(state):
            return
        wanted = Counter(self.terms.reduce) - Counter(map(kind_of, self._reduced(state)))
        for unit in state.position.units(NON_ALLIED):
            if (
                self.covers(state, unit)
                and unit.steps > 1
                and kind_of(unit) in wanted
                and self._is_near(state, unit)
            ):
                yield self.action(unit)

    def words(self, state: State, action: Action) -> str:
        return f"start {state[action.piece].name} reduced"

    def owed(self, state: State) -> Iterator[Owed]:
        if task := self._task(state):
            yield Owed(NON_ALLIED, task, verbs=(self.id,) if any(self.offers(state)) else ())

    def after(self, state: State, action: Action) -> None:
        if action.verb == COMBAT_ROLL:
            self._count(state)

    def end_phase(self, state: State) -> None:
        if state.moment.phase != SETUP:
            self._count(state)

    def _count(self, state: State) -> None:
        if task := self._task(state):
            units = tuple(self._reduced(state))
            reduced = listed(f"{unit.name} ({unit.face.symbol})" for unit in units)
            state.say(
                illegal(
                    "setup.wrong-reductions",
                    f"After set-up the Non-Allied player had to {task}, and reduced {reduced}.",
                    pieces=units,
                    places=places_of(units),
                    reconstructed=bool(units),
                    cause=Cause((self.id,)),
                )
            )
        state[REDUCING] = False
