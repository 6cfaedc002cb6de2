"""5.1 and 5.3: passing, and the turn of the clock. Two passes end a turn, or else the phase button does."""

from collections.abc import Iterator

from adjudicator.engine.actions import COMBAT, END_PHASE, Action, Form
from adjudicator.engine.findings import (
    Finding,
    Owed,
    illegal,
    legal,
    listed,
    note,
    places_of,
    silent,
    unchecked,
)
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.alternation import (
    ORDER,
    Order,
    forget_whose_action,
    may_act,
    to_act,
)
from adjudicator.games.red_dragon_falling.hooks import DragonRule, DragonVerb, dragon_rules
from adjudicator.games.red_dragon_falling.ledger import account, lose_track
from adjudicator.games.red_dragon_falling.terms import ACTIONS, ADMINISTRATION, SIDES, Who, space, who
from adjudicator.games.red_dragon_falling.unknowns import TURN_UNKNOWN
from wargame.sequence import Moment

BY_PASSES = Fact[bool](False, "turn")
"""Whether the turn's actions were ended by the players' passes, and not by the button."""
PLAYED_ON = Fact[bool](False)


def pass_(state: State, side: str) -> None:
    for rule in dragon_rules(state):
        rule.side_passes(state, side)
    order = state[ORDER]
    # As the very first thing in a turn, it may be the last turn's pass, remembered late or pressed twice.
    presumed = order.presumed | {side} if order.untouched else order.presumed - {side}
    state[ORDER] = order._replace(
        started=True,
        passed=order.passed | {side},
        presumed=presumed,
        unseen=order.unseen - {side},
        untouched=False,
    )


def pass_by_tally(state: State, side: str) -> None:
    message = f"There is no pass from {who(side)}, but they make their tally, so I take them to have passed."
    state.say(note("action.no-pass", message, rule="5.3"))
    pass_(state, side)


def may_be_tallying(state: State, side: str) -> bool:
    order = state[ORDER]
    under_way = state.moment.phase == ACTIONS and bool(order.started or order.unseen)
    return under_way and side not in order.passed and not account(state, side).due


class Pass(DragonVerb):
    """One that is announced early takes nothing from the other side, so it is never out of turn."""

    id = "pass"
    forms = (Form.PRESS,)
    buttons = tuple(f"{side}-pass" for side in SIDES)
    unseen = Leeway(
        "action.no-pass",
        "The pass button was not pressed. From the chat and the play, I take it that {}.",
    )
    spoken = (
        r"(?<!not )(?<!n't )(?<!no )pass(?:es|ed|ing)?\b(?! (?:through|by|over|along|the)\b)"
        r"|done for (?:this|the) turn"
    )

    def _pass(self, side: str) -> Action:
        return Action(self.id, Form.PRESS, option=f"{side}-pass")

    def offers(self, state: State) -> list[Action]:
        return [self._pass(side) for side in SIDES if may_act(state, side)]

    def guesses_from(self, state: State, hints: Hints) -> list[Action]:
        """A player whose action it is, and who sends the game back with nothing done, has passed."""
        sides = sorted(set(SIDES) - state[ORDER].passed, key=lambda side: (side != to_act(state), side))
        spoken = hints.speakers if hints.spoken else ()
        sides = [side for side in sides if side in spoken or (hints.idle_reply and side == to_act(state))]
        return [self._pass(side) for side in sides] if state.moment.phase == ACTIONS else []

    def passer(self, state: State, action: Action) -> str:
        side, order = self.side_of(state, action), state[ORDER]
        return side if state.moment.phase == ACTIONS and side not in order.passed - order.presumed else ""

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if not self.passer(state, action):
            yield silent("There is nothing to pass.", unlikely=1 if state.moment.turn else 100)
        elif state[ORDER].untouched:
            yield unchecked("", "It may be the last turn's.", unlikely=1)

    def perform(self, state: State, action: Action) -> None:
        if side := self.passer(state, action):
            pass_(state, side)
            if action.guessed:
                state[ORDER] = state[ORDER]._replace(presumed=state[ORDER].presumed | {side})
            state.say(legal("action.pass", f"{Who(side)} pass.", rule="5.3"))

    def words(self, state: State, action: Action) -> str:
        return f"{who(self.side_of(state, action))} pass"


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
        if all_passed and not any(rule.holds_up_turn(state) for rule in dragon_rules(state)):
            state[BY_PASSES] = True
            state.next_phase()
        goes_on = state[BY_PASSES] and not (state.result or state.is_last_phase)
        if goes_on and not any(account(state, side).due for side in SIDES):
            state.next_phase()

    def corrected(self, state: State, piece: Piece) -> None:
        """What is taken back may have been a whole action."""
        if not piece.id.endswith("-mhp"):
            forget_whose_action(state)

    def owed(self, state: State) -> Iterator[Owed]:
        order = state[ORDER]
        settled = order.started or order.next or order.unseen
        if state.moment.phase == ACTIONS and settled and len(order.passed) < len(SIDES):
            yield Owed(to_act(state), "take an action or pass")


class TurnMarker(DragonVerb):
    """Some players drag it instead of pressing the button."""

    id = "turn-marker"
    forms = (Form.DRAG,)

    def readings(self, state: State, seen: Action) -> list[Action]:
        ahead = (space(seen.place, "turn") or 0) > state.moment.turn
        return [seen._replace(amount=1), seen] if ahead and seen.piece == "game-turn" else []

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if action.amount:
            yield from self.book[Clock].unfinished(state)
            if state[ORDER].untouched:
                yield silent("The turn has only just begun.", unlikely=6)
        else:
            yield silent("The marker is ahead of the game.", unlikely=3)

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
