"""5.1 The end of a turn and of the game. Two passes end a turn, or else the phase button does."""

from collections.abc import Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import COMBAT, END_PHASE, Action, Form
from adjudicator.engine.findings import (
    Finding,
    Owed,
    illegal,
    listed,
    note,
    places_of,
    silent,
    unchecked,
)
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Verb, can_wait
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.alternation import (
    ORDER,
    Order,
    forget_whose_action,
    to_act,
)
from adjudicator.games.red_dragon_falling.hooks import DragonRule, DragonVerb, is_turn_held_up
from adjudicator.games.red_dragon_falling.ledger import account, lose_track
from adjudicator.games.red_dragon_falling.terms import ACTIONS, ADMINISTRATION, SIDES, space, who
from adjudicator.games.red_dragon_falling.unknowns import TURN_UNKNOWN
from wargame.sequence import Moment

ENDS_TURN = 1
"""The `amount` of a drag of the turn marker that stands for the phase button."""

BY_PASSES = Fact[bool](False, "turn")
"""Whether the turn's actions were ended by the players' passes, and not by the button."""
PLAYED_ON = Fact[bool](False)


class Clock(DragonRule):
    faults = ("action.after-pass", "action.out-of-turn", "mhp.overspent", "move.wrong-phase")

    def join(self, state: State) -> None:
        if not state.known and state.moment.turn:
            state[ORDER] = Order(unseen=frozenset(SIDES))

    def side_in(self, state: State, moment: Moment) -> str | None:
        return to_act(state) if moment == state.moment and moment.phase == ACTIONS else None

    def _silent_sides(self, state: State) -> list[str]:
        order = state[ORDER]
        return (
            [s for s in SIDES if s not in order.passed | order.unseen]
            if state.moment.phase == ACTIONS
            else []
        )

    def unfinished(self, state: State) -> Iterator[Finding]:
        if sides := self._silent_sides(state):
            message = f"The turn's actions end with no pass from {listed(map(who, sides))}."
            yield note("action.no-pass", message, rule="5.3")

    def holds_phase(self, state: State) -> bool:
        return bool(self._silent_sides(state))

    def end_phase(self, state: State) -> None:
        order = state[ORDER]
        if state.moment.phase == ACTIONS and order.untouched and not state.result:
            message = f"The display leaves out turn {state.moment.turn}. Its MHP are taken from the track."
            state.say(unchecked("sequence.turn-skipped", message, rule="5.1"))
            for side in SIDES:
                lose_track(state, side)
        elif state.moment.phase == ADMINISTRATION:
            # A later log that opens on this phase may be well into the next turn, its button forgotten.
            state[ORDER] = (
                Order(unseen=order.unseen) if state.joined == state.moment else Order(untouched=True)
            )

    def after(self, state: State, action: Action) -> None:
        if action.verb == END_PHASE and not action.guessed and state.moment.phase == ACTIONS:
            state[TURN_UNKNOWN] = False
        if state.result:
            return
        all_passed = state.moment.phase == ACTIONS and len(state[ORDER].passed) == len(SIDES)
        if all_passed and not is_turn_held_up(state):
            state[BY_PASSES] = True
            state.next_phase()
        goes_on = state[BY_PASSES] and not (state.result or state.is_last_phase)
        if goes_on and not any(account(state, side).due for side in SIDES):
            state.next_phase()

    def corrected(self, state: State, piece: Piece) -> None:
        """What is taken back may have been a whole action."""
        if not piece.id.endswith("-mhp"):
            forget_whose_action(state)

    @can_wait
    def owed(self, state: State) -> Iterator[Owed]:
        order = state[ORDER]
        settled = order.started or order.next or order.unseen
        if state.moment.phase == ACTIONS and settled and len(order.passed) < len(SIDES):
            yield Owed(to_act(state), "take an action or pass")


class TurnMarker(DragonVerb):
    """Some players drag it instead of pressing the button."""

    id = "turn-marker"
    forms = (Form.DRAG,)
    kinds = ("marker",)

    def readings(self, state: State, seen: Action) -> list[Action]:
        ahead = (space(seen.place, "turn") or 0) > state.moment.turn
        return [seen._replace(amount=ENDS_TURN), seen] if ahead and seen.piece == "game-turn" else []

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if action.amount:
            yield from self.book[Clock].unfinished(state)
            if state[ORDER].untouched:
                yield silent("The turn has only just begun.", unlikely=slips.UNUSUAL)
        else:
            yield silent("The marker is ahead of the game.", unlikely=slips.OCCASIONAL)

    def perform(self, state: State, action: Action) -> None:
        state.handle(action)
        while action.amount and state.moment.turn < (space(action.place, "turn") or 0):
            state.next_phase()
            state[TURN_UNKNOWN] = False


class AfterTheEnd(Verb):
    """Playing on is one fault, whatever is done. Tidying up is none."""

    id = "play-on"
    forms = tuple(form for form in Form if form not in (Form.SAY, Form.NONE))
    faults = ("sequence.game-over",)

    def prepare(self) -> None:
        self.buttons = (*self.game.actions, COMBAT)

    def meanings(self, state: State, seen: Action) -> list[Action]:
        return [seen] if state.result else []

    def _is_play(self, state: State, action: Action) -> bool:
        if action.form is Form.DRAG:
            unit = state[action.piece]
            return unit.is_unit and unit.on_map and is_on_map(action.place)
        if action.form is Form.PRESS:
            return not action.option.endswith("-pass")
        return action.form is Form.ROLL and (
            action.option.startswith("move-") or action.option.endswith("-first")
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if self._is_play(state, action) and not state[PLAYED_ON]:
            pieces = tuple(state[id_] for id_ in action.pieces)
            message = f"Play goes on after the game's end. {state.result}"
            yield illegal("sequence.game-over", message, rule="4.6", pieces=pieces, places=places_of(pieces))

    def perform(self, state: State, action: Action) -> None:
        super().perform(state, action)
        state[PLAYED_ON] |= state.at_fault
