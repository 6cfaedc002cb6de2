"""5.3 Passing: by the button, in the chat, by making a tally, or by sending the game back with nothing done."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, legal, note, silent, unchecked
from adjudicator.engine.hints import Hints
from adjudicator.engine.rules import Leeway
from adjudicator.engine.speech import Remark
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.alternation import ORDER, may_act, to_act
from adjudicator.games.red_dragon_falling.announcements import heard, said_by
from adjudicator.games.red_dragon_falling.hooks import DragonRule, DragonVerb, rules_with
from adjudicator.games.red_dragon_falling.ledger import account
from adjudicator.games.red_dragon_falling.odds import ATTACKS
from adjudicator.games.red_dragon_falling.terms import ACTIONS, SIDES, Who, enemy, updated, who, without

PLAINLY, PROBABLY, POSSIBLY = 0.0, slips.LESS_COMMON, slips.VERY_RARE
"""How words point to a pass, as what it costs a reading to take them for one."""
WORDS = {
    PLAINLY: r"(?:^|(?:i|we|ill|will|and|so|then|now|ok|also|rebels|communists) )pass(?:es|ing)?"
    r"(?= too| as well| now| then| for (?:this|the) turn| this turn|$)|(?:done|finished) for (?:this|the) turn",
    PROBABLY: r"pass(?:es|ed|ing)?(?! (?:through|by|over|along|the)\b)|(?:im|am|me|were|are|all) (?:\w+ )?"
    r"(?:done|finished|through|out)|no(?:thing)? (?:more|else|further)"
    r"|(?:all|it|enough) (?:for|from) (?:me|us|this|now)"
    r"|(?:for|rest of|end) (?:this|the|my) turn|call it|my lot|thats me"
    r"|sit(?:ting)? (?:\w+ )?(?:out|tight|on)|stand pat",
    POSSIBLY: r"done|finish\w*|enough|all yours|thats (?:it|all)|stop\w*|rest|spent|same here|me too|likewise|ditto",
}
DENIED = r"(?:not|no|never|dont|wont|cant|havent|you|youve|youre|your) (?:\w+ ){0,2}(?:pass\w*|done|finished)"
AFTER_ACTION = 1
"""The `amount` of a pass in the chat that is to follow one more action."""


class PassWords(NamedTuple):
    price: float
    is_answered: bool = False
    """Whether the other side has acted since."""


PASS_WORDS = Fact[Mapping[str, PassWords]]({}, "phase")
"""For each side that has spoken of passing, and is not yet taken to have passed."""


def pass_(state: State, side: str) -> None:
    for rule in rules_with(state, DragonRule.side_passes):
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
    state[PASS_WORDS] = without(state[PASS_WORDS], side)


def _pass_in_chat(state: State, side: str) -> None:
    state.say(note("action.no-pass", f"{Who(side)} pass in the chat, without the button.", rule="5.3"))
    pass_(state, side)


def pass_by_tally(state: State, side: str) -> None:
    message = f"There is no pass from {who(side)}, but they make their tally, so I take them to have passed."
    state.say(note("action.no-pass", message, rule="5.3"))
    pass_(state, side)


def may_be_tallying(state: State, side: str) -> bool:
    order = state[ORDER]
    under_way = state.moment.phase == ACTIONS and bool(
        order.started or order.unseen or side in state[PASS_WORDS]
    )
    return under_way and side not in order.passed and not account(state, side).due


class Pass(DragonVerb):
    """One that is announced early takes nothing from the other side, so it is never out of turn."""

    id = "pass"
    forms = (Form.PRESS, Form.SAY)
    buttons = tuple(f"{side}-pass" for side in SIDES)
    unseen = Leeway(
        "action.no-pass",
        "The pass button was not pressed. From the chat and the play, I take it that {}.",
        may_be_fault=True,
    )

    def _pass(self, side: str) -> Action:
        return Action(self.id, Form.PRESS, option=f"{side}-pass")

    def offers(self, state: State) -> list[Action]:
        return [self._pass(side) for side in SIDES if may_act(state, side)]

    def _price_of(self, state: State, line: Action) -> float | None:
        def price(remark: Remark) -> float | None:
            found = (
                None
                if remark.has(DENIED)
                else next((p for p, words in WORDS.items() if remark.has(words)), None)
            )
            return found if found is None else max(found, PROBABLY * remark.is_tentative)

        costs = [each for each in map(price, line.remarks) if each is not None]
        # In the bidding, or when asked for air corps, `pass` may mean no more than `none`.
        is_asked = not state[ORDER].started or any(not each.is_over for each in state[ATTACKS].values())
        return max(min(costs), PROBABLY * (is_asked or not line.by)) if costs else None

    def readings(self, state: State, seen: Action) -> list[Action]:
        if seen.form is Form.PRESS:
            return [seen]
        is_plain = self.passer(state, seen) and self._price_of(state, seen) == PLAINLY
        return [seen, seen._replace(amount=AFTER_ACTION)] if is_plain else []

    def hints_by_side(self, state: State, hints: Hints) -> Iterator[Hints]:
        if state.moment.phase != ACTIONS or not (state[PASS_WORDS] or hints.idle_reply):
            return
        for side in sorted(set(SIDES) - state[ORDER].passed, key=lambda side: (side != to_act(state), side)):
            # A player whose action it is, and who sends the game back with nothing done, has passed.
            is_idle = hints.idle_reply and side == to_act(state) != hints.sign.by
            words = state[PASS_WORDS].get(side)
            if words or is_idle:
                yield heard(hints, side, bool(words and (words.price <= PROBABLY or not is_idle)))
            elif side == to_act(state) and self._are_words_belied(state, enemy(side), hints):
                yield heard(hints, side, is_spoken=True)

    def _are_words_belied(self, state: State, side: str, hints: Hints) -> bool:
        """Whether a side has just said that it is done, and plays on. At one table, the words may be the other's."""
        words = state[PASS_WORDS].get(side)
        is_fresh = words and not words.is_answered and said_by(state, side)
        return bool(words and is_fresh and words.price <= PROBABLY and hints.sign.by != enemy(side))

    def guesses_from(self, state: State, hints: Hints) -> list[Action]:
        return [self._pass(hints.side)]

    def doubts(self, state: State, guess: Action, hints: Hints) -> Iterator[Finding]:
        if hints.spoken and hints.side not in state[PASS_WORDS]:
            yield silent("the words stand in the other player's log", unlikely=slips.RARE)
        elif hints.spoken:
            yield silent(
                "the words may mean no pass", unlikely=state[PASS_WORDS][hints.side].price - PROBABLY
            )

    def side_of(self, state: State, action: Action) -> str:
        return action.by if action.form is Form.SAY else super().side_of(state, action)

    def passer(self, state: State, action: Action) -> str:
        side, order = self.side_of(state, action), state[ORDER]
        is_now = state.moment.phase == ACTIONS and not (action.form is Form.SAY and action.amount)
        return side if is_now and side not in order.passed - order.presumed else ""

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if not self.passer(state, action):
            yield silent(
                "There is nothing to pass.", unlikely=slips.COMMON if state.moment.turn else slips.NEVER
            )
        elif state[ORDER].untouched:
            yield unchecked("", "It may be the last turn's.", unlikely=slips.COMMON)

    def perform(self, state: State, action: Action) -> None:
        if not (side := self.passer(state, action)):
            return
        (_pass_in_chat if action.form is Form.SAY else pass_)(state, side)
        if action.guessed:
            order = state[ORDER]
            state[ORDER] = order._replace(presumed=order.presumed | {side}, guessed=order.guessed | {side})
        state.say(legal("action.pass", f"{Who(side)} pass.", rule="5.3"))

    def after(self, state: State, action: Action) -> None:
        is_noted = action.form is Form.SAY and (action.verb != self.id or action.amount)
        if (
            is_noted
            and state.moment.phase == ACTIONS
            and (price := self._price_of(state, action)) is not None
        ):
            for side in {action.by} - state[ORDER].passed if action.by else set(SIDES) - state[ORDER].passed:
                known = state[PASS_WORDS].get(side, PassWords(price))
                state[PASS_WORDS] = updated(state[PASS_WORDS], side, PassWords(min(price, known.price)))
            # In a live session, one log has the words of both.
            if price == PLAINLY and action.by and to_act(state) == (other := enemy(action.by)):
                state[PASS_WORDS] = {other: PassWords(slips.SELDOM), **state[PASS_WORDS]}

    def action_begins(self, state: State, side: str) -> None:
        """A pass can be thought better of until the other side acts on it."""
        words, other = state[PASS_WORDS], enemy(side)
        if side in words:
            kept = updated(words, side, PassWords(max(words[side].price, PROBABLY)))
            state[PASS_WORDS] = words = without(words, side) if words[side].is_answered else kept
        if other in words and words[other].price == PLAINLY:
            _pass_in_chat(state, other)
        elif other in words:
            state[PASS_WORDS] = updated(words, other, words[other]._replace(is_answered=True))

    def words(self, state: State, action: Action) -> str:
        return f"{who(self.side_of(state, action))} pass"
