"""14.0: each Ukrainian unit may defect before play begins."""

from collections.abc import Iterator, Mapping

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, about, illegal, legal, names, places_of, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, Verb, only_with
from adjudicator.engine.state import Fact, State, itself
from adjudicator.games.visegrad.names import RUSSIAN
from adjudicator.rules.setup import Setup
from adjudicator.rules.stacking import Stacking
from wargame.sequence import SETUP

UKRAINIAN = "ukraine unit"

LOYALTY = Fact[Mapping[str, int]]({}, about=itself)
"""1 for an odd roll, 2 for an even one, or 0. The rolls may be made until the first movement phase ends."""
DEFECTORS = Fact[frozenset[str]](frozenset())


def defects(state: State, id_: str) -> bool:
    return state[LOYALTY].get(id_) == 2


def _unrolled(state: State) -> list[Piece]:
    return [state[id_] for id_, roll in state[LOYALTY].items() if not roll]


def _lingering(state: State) -> list[Piece]:
    return [state[id_] for id_ in state[LOYALTY] if defects(state, id_) and state[id_].on_map]


class DefectionRoll(Verb):
    id = "defection-roll"
    forms = (Form.ROLL,)
    buttons = ("defection",)
    faults = ("defection.no-roll", "defection.wrong", "defection.rolled-twice")

    def join(self, state: State) -> None:
        if state.known and not state.moment.turn:
            state[LOYALTY] = {unit.id: 0 for unit in state.position.select(UKRAINIAN)}

    @only_with(LOYALTY)
    def offers(self, state: State) -> Iterator[Action]:
        return (self.action(unit) for unit in _unrolled(state) if "movement" not in state.phase.does)

    def fits(self, state: State, seen: Action) -> bool:
        return seen.piece in state[LOYALTY]

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        if state[LOYALTY][unit.id]:
            message = f"{unit.name} had rolled for defection; the first roll stands."
            yield illegal("defection.rolled-twice", message, **about(unit))
        elif not state.moment.turn and (
            self.book[Setup].unplaced(state) or self.book[Stacking].crowded(state)
        ):
            yield silent("The rolls for defection come after set-up.")

    def perform(self, state: State, action: Action) -> None:
        unit = state[action.piece]
        if not state.at_fault:
            state[LOYALTY] = {**state[LOYALTY], unit.id: 2 - action.total % 2}
            message = f"{unit.name} rolls {action.total} and {'defects' if defects(state, unit.id) else 'stays loyal'}."
            state.say(legal("defection.rolled", message, **about(unit)))

    def corrected(self, state: State, piece: Piece) -> None:
        # One that is only put in another hex before it has rolled still has to roll.
        if state[LOYALTY].get(piece.id) or not piece.on_map:
            state.drop(LOYALTY, piece.id)

    def unfinished(self, state: State) -> Iterator[Finding]:
        if "movement" not in state.phase.does:
            return
        for unit in _lingering(state):
            message = f"{unit.name} defects on its even roll, and is still in play."
            yield illegal(
                "defection.wrong", message, **about(unit), cause=Cause((self.id,), (unit.id,), first=True)
            )
        if units := _unrolled(state):
            message = f"No defection roll was made for {names(units)}."
            yield illegal("defection.no-roll", message, **about(*units))

    def end_phase(self, state: State) -> None:
        if state[LOYALTY] and "movement" in state.phase.does:
            state[DEFECTORS] = frozenset(id_ for id_ in state[LOYALTY] if not state[id_].on_map)
            state[LOYALTY] = {}

    @only_with(LOYALTY)
    def owed(self, state: State) -> Iterator[Owed]:
        for unit in _lingering(state):
            yield Owed(RUSSIAN, f"remove {unit.name}, which has defected", places_of([unit]), (Defect.id,))
        if units := _unrolled(state):
            verbs = (self.id,) if state.moment.turn and "movement" not in state.phase.does else ()
            yield Owed(RUSSIAN, f"roll for the defection of {names(units)}", places_of(units), verbs)

    def words(self, state: State, action: Action) -> str:
        return f"roll for the defection of {state[action.piece].name}"


class Defect(Verb):
    id = "defect"
    forms = (Form.DRAG,)
    routine = True
    rethought_until = "phase"
    early = Leeway(within=12, excuses=("defection.no-roll",))

    @only_with(LOYALTY)
    def offers(self, state: State) -> Iterator[Action]:
        return (self.action(unit, place=state.position.dead_pile(unit)) for unit in _lingering(state))

    def fits(self, state: State, seen: Action) -> bool:
        role = state.position.role(seen.place)
        return seen.piece in state[LOYALTY] and (
            role == "dead" or (role == "tray" and defects(state, seen.piece))
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit, roll = state[action.piece], state[LOYALTY][action.piece]
        if not roll:
            message = f"{unit.name} was removed with no roll for its defection."
            yield illegal("defection.no-roll", message, **about(unit))
        elif not defects(state, unit.id):
            message = f"{unit.name} stays loyal on its odd roll, and was removed."
            yield illegal("defection.wrong", message, **about(unit))

    def perform(self, state: State, action: Action) -> None:
        state.handle(action)
        if state.at_fault:
            state[LOYALTY] = {**state[LOYALTY], action.piece: 2}

    def words(self, state: State, action: Action) -> str:
        return f"remove {state[action.piece].name}"


class VisegradSetup(Setup):
    def is_excused(self, state: State, unit: Piece) -> bool:
        return defects(state, unit.id)

    @only_with(SETUP)
    def offers(self, state: State) -> Iterator[Action]:
        return iter(()) if any(state[LOYALTY].values()) else super().offers(state)

    def fits(self, state: State, seen: Action) -> bool:
        return super().fits(state, seen) and not self.book[Defect].fits(state, seen)
