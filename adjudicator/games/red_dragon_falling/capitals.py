"""12.0 Moving capital cities."""

from collections.abc import Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, legal, silent, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.alternation import Act, acting_sides
from adjudicator.games.red_dragon_falling.chores import DragonChore
from adjudicator.games.red_dragon_falling.forces import CAPITALS, capital, cities, is_a, owner, side_of
from adjudicator.games.red_dragon_falling.hooks import DragonVerb
from adjudicator.games.red_dragon_falling.land import named
from adjudicator.games.red_dragon_falling.ledger import charge_chits
from adjudicator.games.red_dragon_falling.terms import SIDES, Who, updated, without
from adjudicator.games.red_dragon_falling.unknowns import CATCHING_UP
from wargame.places import Place

CHITS_TO_MOVE, CHITS_IF_CAPTURED = 1, 3
FLEE = "move their capital to another of their cities"
BEGINS = 1
"""The `amount` of a use of the menu that begins the action."""

RELOCATING = Fact[str]("")
"""The side that has declared its capital's move, and not dragged it yet."""
FLED = Fact[str]("")
"""The side whose capital has fled since the last action began."""


class CapitalLost(DragonChore):
    def is_done(self, state: State, id_: str, shown: Piece | None) -> bool:
        return bool(capital(state, self.side)) or not cities(state, self.side)

    def is_taken_up_by(self, state: State, id_: str, sign: Action) -> bool:
        return sign.piece == id_ and sign.form is Form.DRAG

    def give_up(self, state: State, shown: Piece | None) -> None: ...


def drive_out(state: State, place: Place, rule: str, chits: int = 0) -> None:
    """A city is taken or destroyed, so a capital there must flee."""
    for side in (side for side, seat in state[CAPITALS].items() if seat == place):
        state[CAPITALS] = without(state[CAPITALS], side)
        charge_chits(state, side, chits)
        state.chores[f"{side}-capital"] = CapitalLost(side, FLEE, "capital.not-moved", state.moment, rule)


def _new_capitals(state: State, verb: Verb, side: str) -> list[Action]:
    others = [city for city in cities(state, side) if city != capital(state, side)]
    return [Action(verb.id, Form.DRAG, (f"{side}-capital",), city) for city in others]


def _is_moved(state: State, seen: Action) -> bool:
    piece = state[seen.piece]
    return (
        is_a(state, "capital", piece)
        and is_on_map(seen.place)
        and seen.place != capital(state, side_of(state, piece))
    )


def _misplaced(state: State, action: Action) -> Iterator[Finding]:
    piece = state[action.piece]
    side = side_of(state, piece)
    if action.place and owner(state, action.place) != side:
        message = (
            f"{Who(side)} put their capital in {named(state, action.place)}, which is not a city of theirs."
        )
        yield illegal("capital.wrong-place", message, rule="12.1", pieces=(piece,), places=(action.place,))


def _move_capital(state: State, action: Action, how: str, rule: str) -> None:
    assert action.place
    piece = state[action.piece]
    side = side_of(state, piece)
    state.handle(action)
    state[CAPITALS] = updated(state[CAPITALS], side, action.place)
    if owner(state, action.place) == side:
        message = f"{Who(side)} move their capital to {named(state, action.place)}, {how}."
        state.say(legal("capital.moved", message, rule=rule, pieces=(piece,), places=(action.place,)))


class Flee(DragonVerb):
    id = "flee"
    forms = (Form.DRAG,)
    kinds = ("marker",)
    faults = ("capital.not-moved", "capital.wrong-place")
    rethought_until = "phase"

    def _without_capital(self, state: State) -> list[str]:
        sides = (side for side in SIDES if state.moment.turn and f"{side}-capital" in state.position)
        return [side for side in sides if not capital(state, side) and cities(state, side)]

    def offers(self, state: State) -> list[Action]:
        return [
            action for side in self._without_capital(state)[:1] for action in _new_capitals(state, self, side)
        ]

    def owed(self, state: State) -> list[Owed]:
        return [Owed(side, FLEE, verbs=(self.id,), optional=True) for side in self._without_capital(state)]

    def fits(self, state: State, seen: Action) -> bool:
        return _is_moved(state, seen) and (
            bool(state[CATCHING_UP]) or not capital(state, self.side_of(state, seen))
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        yield from _misplaced(state, action)
        if capital(state, self.side_of(state, action)):
            yield silent("It may have been lost in a log that was not given.", unlikely=slips.LESS_COMMON)

    def perform(self, state: State, action: Action) -> None:
        _move_capital(state, action, "which is no action", "12.1")
        state[FLED] = self.side_of(state, action)

    def action_begins(self, state: State, side: str) -> None:
        state[FLED] = ""

    def words(self, state: State, action: Action) -> str:
        return f"move the capital to {named(state, action.place)}"


class Relocate(Act):
    """Its menu may be used or not. If it is, the action begins then, or else it was only a thought."""

    id = "relocate"
    forms = (Form.DRAG, Form.PRESS)
    kinds = ("marker",)
    is_free = True
    buttons = ("relocate",)

    def offers(self, state: State) -> list[Action]:
        sides = (
            side for side in acting_sides(state) if capital(state, side) and _new_capitals(state, self, side)
        )
        return [Action(self.id, Form.DRAG, (f"{side}-capital",)) for side in sides]

    def choices(self, state: State, action: Action) -> list[Action] | None:
        whole = action.place or action.form is Form.PRESS
        return None if whole else _new_capitals(state, self, side_of(state, state[action.piece]))

    def readings(self, state: State, seen: Action) -> list[Action]:
        if not seen.pieces:
            return []
        if seen.form is Form.PRESS:
            return [seen._replace(amount=None), seen._replace(amount=BEGINS)]
        return [seen] if _is_moved(state, seen) and capital(state, side_of(state, state[seen.piece])) else []

    def actor(self, state: State, action: Action) -> str:
        side = side_of(state, state[action.piece])
        return side if (action.amount if action.form is Form.PRESS else state[RELOCATING] != side) else ""

    def called(self, state: State, action: Action) -> str:
        return "relocating the capital"

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        yield from _misplaced(state, action)
        if action.amount:
            yield silent("The marker is still to be moved.", unlikely=slips.COMMON)
        elif action.form is Form.DRAG and state[FLED] == side_of(state, state[action.piece]):
            yield unchecked(
                "", "Its owner may only be thinking again of where it fled to.", unlikely=slips.EVERYDAY
            )

    def carry_out(self, state: State, action: Action, side: str) -> None:
        if side:
            charge_chits(state, side, CHITS_TO_MOVE)
        if action.form is Form.DRAG:
            _move_capital(state, action, "for one chit", "12.2")
        state[RELOCATING] = side if action.form is Form.PRESS else ""

    def action_begins(self, state: State, side: str) -> None:
        if state[RELOCATING] == side:
            state[RELOCATING] = ""

    def words(self, state: State, action: Action) -> str:
        return "relocate the capital" + (f" to {named(state, action.place)}" if action.place else "")
