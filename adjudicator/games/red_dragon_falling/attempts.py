"""Actions in which MHP buy die rolls, and the price is named first: the appeal to Taiwan, and subversion."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, listed, note, places_of, silent, unchecked
from adjudicator.engine.hints import Hints
from adjudicator.engine.rules import only_with
from adjudicator.engine.speech import Remark
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.alternation import Act, forget_whose_action
from adjudicator.games.red_dragon_falling.announcements import has_announced, heard, said_by
from adjudicator.games.red_dragon_falling.attacks import attacking_side, open_attacks
from adjudicator.games.red_dragon_falling.hooks import actor_of, is_plain, rolled_together
from adjudicator.games.red_dragon_falling.ledger import (
    MOST_MHP,
    account,
    lose_track,
    overspending,
    paid,
    pay,
)
from adjudicator.games.red_dragon_falling.odds import ATTACKS
from adjudicator.games.red_dragon_falling.spare_dice import (
    UNRECYCLED,
    claim_latest,
    latest_dice,
    rolled_ahead,
)
from adjudicator.games.red_dragon_falling.terms import SIDES, Who, enemy
from adjudicator.games.red_dragon_falling.vocabulary import prices
from wargame.wording import counted

MOST_ROLLS_GUESSED = 6


class Attempt(NamedTuple):
    kind: str
    side: str
    what: str
    target: tuple[str, ...]
    spent: int | None
    """None if no price was named."""
    paid: int
    subject: tuple[object, ...]
    dice: tuple[int, ...] = ()
    succeeded: bool = False
    faulted: bool = False
    guessed: bool = False

    @property
    def rolled(self) -> str:
        return listed(map(str, self.dice))


ATTEMPT = Fact[Attempt | None](None)


class Attempts(Act):
    """Its button names the price. `Rolls` is its partner."""

    forms = (Form.PRESS,)
    price: ClassVar[int]
    rule: ClassVar[str]

    def attempter(self, state: State, action: Action) -> str:
        raise NotImplementedError

    def target(self, state: State, action: Action) -> tuple[str, ...]:
        return ()

    def openings(self, state: State) -> Iterable[Action]:
        """Every attempt that could be made, without its price."""
        raise NotImplementedError

    def is_spoken_of(self, state: State, side: str, hints: Hints) -> bool | None:
        """Whether a side has said that it tries this. None if its words or the rules are against that."""
        raise NotImplementedError

    def suspects(self, state: State, hints: Hints) -> Iterable[Action]:
        """The attempts of one side that the chat or the table points to, without their price."""
        raise NotImplementedError

    def bars(self, state: State, action: Action) -> Iterable[Finding]:
        raise NotImplementedError

    def needs(self, state: State) -> int:
        """The highest roll that succeeds."""
        return 1

    def resolve(self, state: State, attempt: Attempt) -> None:
        """After each roll, until one succeeds."""
        raise NotImplementedError

    def current(self, state: State) -> Attempt | None:
        attempt = state[ATTEMPT]
        return attempt if attempt and attempt.kind == self.id else None

    def left(self, state: State) -> int:
        attempt = self.current(state)
        return max(0, attempt.spent // self.price - len(attempt.dice)) if attempt and attempt.spent else 0

    def offers(self, state: State) -> list[Action]:
        return [offer for offer in self.openings(state) if self.choices(state, offer)]

    def choices(self, state: State, action: Action) -> list[Action] | None:
        if action.amount is not None:
            return None
        most = account(state, self.attempter(state, action)).balance
        return [action._replace(amount=amount) for amount in range(self.price, most + 1, self.price)]

    def may_be_shown_by(self, state: State, sign: Action) -> bool:
        if is_plain(sign) and any(attack.side == sign.by != "" for attack in state[ATTACKS].values()):
            return False  # His own attack is waiting for the die.
        return len(sign.dice) == 1 and not self.holds_up_turn(state)

    def hints_by_side(self, state: State, hints: Hints) -> Iterator[Hints]:
        for side in SIDES:
            if (is_spoken := self.is_spoken_of(state, side, hints)) is None:
                continue
            together, said = rolled_together(hints), said_by(state, side)
            if is_spoken or together < 2 or together * self.price in paid(state, side, hints)[:2]:
                # Otherwise those are a move's dice.
                named = self._announced(said) or [number for remark in said for number in remark.numbers("#")]
                places = {place for remark in said for place in remark.places}
                own = heard(hints, side, is_spoken)
                yield own._replace(names_amount=named.__contains__, names_place=places.__contains__)

    def _announced(self, said: list[Remark]) -> list[int]:
        """The prices that are plainly named, the last first."""
        found = (price for remark in said if not remark.is_tentative for price in prices(remark, self.price))
        return [price for price in found if 0 < price <= MOST_MHP][::-1]

    def guesses_from(self, state: State, hints: Hints) -> list[Action]:
        most = max([self.price * MOST_ROLLS_GUESSED, *paid(state, hints.side, hints)])
        amounts = self._announced(said_by(state, hints.side)) or range(self.price, most + 1, self.price)
        return [each._replace(amount=amount) for each in self.suspects(state, hints) for amount in amounts]

    def doubts(self, state: State, guess: Action, hints: Hints) -> Iterator[Finding]:
        said, payments = said_by(state, hints.side), paid(state, hints.side, hints)
        if state[UNRECYCLED] and not said:
            yield silent("the die may be for a loss", unlikely=slips.UNUSUAL)
        if not hints.spoken and has_announced(state, hints.side):
            yield silent("they have announced something else", unlikely=slips.VERY_RARE)
        declared = (
            attacking_side(state, *each) for each in open_attacks(state).items() if not each[1].guessed
        )
        if not hints.spoken and is_plain(hints.sign) and hints.side in declared:
            yield silent("their attack is waiting for the die", unlikely=slips.RULED_OUT)
        first, amount = next((each for each in payments if each > 0), 0), guess.amount or 0
        # A guess at more than is named or paid would excuse an extra roll.
        if self._announced(said):
            price = slips.EVERYDAY * (amount not in payments)
        elif hints.names_amount(amount) or amount <= max(payments, default=0):
            price = slips.LESS_COMMON * (amount != first)
        else:
            price = slips.RARE if first else slips.OCCASIONAL
        if price:
            yield silent("the marker does not show that price", unlikely=price)

    def readings(self, state: State, seen: Action) -> list[Action]:
        """A plain die may have been rolled just before its price is named."""
        named = seen._replace(amount=max(0, seen.amount or 0))
        is_new = self.cost(state, named) >= self.price and self.actor(state, named)
        early = rolled_ahead(state, self.attempter(state, named), 1) if is_new else ()
        return [named, *(named._replace(dice=latest_dice(state, rolls)) for rolls in early)]

    def plain_rolls(self, action: Action) -> int:
        return len(action.dice)

    def _amended(self, state: State, action: Action) -> Attempt | None:
        """Price and target may be changed until a die is rolled. A price named just after that is meant for it."""
        attempt = self.current(state)
        if not attempt or attempt.side != self.attempter(state, action):
            return None
        same = attempt.target == self.target(state, action)
        if attempt.dice:
            return (
                attempt if same and attempt.spent is None and (action.amount or 0) >= attempt.paid else None
            )
        return attempt if same or not attempt.faulted else None

    def actor(self, state: State, action: Action) -> str:
        return "" if action.amount == 0 or self._amended(state, action) else self.attempter(state, action)

    def cost(self, state: State, action: Action) -> int:
        return action.amount or 0

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        earlier, side = self._amended(state, action), self.attempter(state, action)
        if not action.amount:
            message = "A declaration that spends no MHP buys no roll. It is not counted as an action."
            yield unchecked(f"{self.id}.no-price", message, rule="7.1")
            return
        if earlier:
            yield from overspending(state, side, action.amount - earlier.paid, self.called(state, action))
        if action.dice:
            message = "The die was rolled before the price was named, so it may not have been meant to count"
            message += f": a {action.total} for {self.called(state, action)}."
            yield unchecked("subvert.price-late", message, unlikely=slips.TOO_SOON)
        if not (earlier and earlier.faulted):
            yield from self.bars(state, action)

    def perform(self, state: State, action: Action) -> None:
        earlier, side, spent = self._amended(state, action), self.attempter(state, action), action.amount or 0
        if not spent:
            forget_whose_action(state)
            return
        so_far = earlier.paid if earlier else 0
        affords = not any(overspending(state, side, spent - so_far, ""))
        if earlier:
            pay(state, side, spent - so_far, self.called(state, action))
        else:
            claim_latest(state, len(action.dice))
            super().perform(state, action)
        attempt = self.begun(state, action)._replace(spent=spent, paid=spent if affords else so_far)
        if earlier and earlier.dice:
            attempt = earlier._replace(spent=spent, paid=spent)
            message = f"{Who(side)} name the price of {attempt.what} after rolling."
            state.say(
                note(f"{self.id}.price-late", message, rule=self.rule, subject=("price", earlier.subject))
            )
        state[ATTEMPT] = attempt
        if action.dice:
            self.roll(state, attempt, action.total)

    def roll(self, state: State, attempt: Attempt, die: int) -> None:
        state[ATTEMPT] = attempt = attempt._replace(
            dice=(*attempt.dice, die), succeeded=die <= self.needs(state)
        )
        self.resolve(state, attempt)

    def begun(self, state: State, action: Action) -> Attempt:
        side, what = self.attempter(state, action), self.called(state, action)
        subject = state.moment.turn, what, account(state, side).balance, len(account(state, side).deferred)
        faulted = any(self.bars(state, action))
        return Attempt(
            self.id,
            side,
            what,
            self.target(state, action),
            None,
            0,
            subject,
            faulted=faulted,
            guessed=action.guessed,
        )

    @only_with(ATTEMPT)
    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        attempt = self.current(state)
        if not (attempt and attempt.guessed and self.holds_up_turn(state)):
            return
        if actor_of(state, action):
            yield silent("Nobody pays for rolls that he does not make.", unlikely=slips.SELDOM)
        elif attempt.dice and action.dice and not isinstance(self.book.verbs[action.verb], Rolls):
            yield silent("Nobody rolls for something else between his tries.", unlikely=slips.VERY_RARE)

    def action_begins(self, state: State, side: str) -> None:
        if not (attempt := self.current(state)):
            return
        if (left := self.left(state)) and not attempt.succeeded:
            message = f"{Who(attempt.side)} leave {counted(left, 'roll')} for {attempt.what} unused; the MHP are spent."
            state.say(note(f"{self.id}.rolls-unused", message, rule=self.rule))
        if attempt.spent is None:
            lose_track(state, attempt.side)
        state[ATTEMPT] = None

    def end_phase(self, state: State) -> None:
        self.action_begins(state, "")

    def awaits_die(self, state: State, by: str) -> bool:
        """Rolls that are paid for may be left unused."""
        attempt = self.current(state)
        return self.holds_up_turn(state) and not (attempt and by == enemy(attempt.side))

    def holds_up_turn(self, state: State) -> bool:
        attempt = self.current(state)
        return bool(attempt and not attempt.succeeded and self.left(state))


class Rolls(Act):
    forms = (Form.ROLL,)
    is_free = True
    kind: ClassVar[type[Attempts]]

    def prepare(self) -> None:
        self.attempts = self.book[self.kind]

    @only_with(ATTEMPT)
    def offers(self, state: State) -> list[Action]:
        attempt = self.attempts.current(state)
        if not (attempt and self.attempts.holds_up_turn(state)):
            return []
        return [self.action(*(state[id_] for id_ in attempt.target[-1:]))]

    @only_with(ATTEMPT)
    def owed(self, state: State) -> Iterator[Owed]:
        if (attempt := self.attempts.current(state)) and self.attempts.holds_up_turn(state):
            what = f"make {counted(self.attempts.left(state), 'more roll')} for {attempt.what}"
            yield Owed(attempt.side, what, verbs=(self.id,))

    def readings(self, state: State, seen: Action) -> list[Action]:
        attempt = self.attempts.current(state)
        if not is_plain(seen):
            # One that is only guessed at must be borne out by the roll.
            unproven = attempt and attempt.guessed and not attempt.dice
            return [] if unproven and not self._attempt(state, seen) else [seen]
        # A die after the last that was paid for may be one too many.
        if attempt and len(seen.dice) == 1 and (self.attempts.left(state) or self._is_extra(attempt, seen)):
            roll = self.action(*(state[id_] for id_ in attempt.target[-1:]))
            return [roll._replace(dice=seen.dice, by=seen.by)]
        return []

    def _is_extra(self, attempt: Attempt, roll: Action) -> bool:
        is_spent = attempt.spent is not None and len(attempt.dice) >= attempt.spent // self.attempts.price
        return is_spent and not (attempt.succeeded or attempt.faulted) and roll.by != enemy(attempt.side)

    def _attempt(self, state: State, action: Action) -> Attempt | None:
        attempt = self.attempts.current(state)
        return attempt if attempt and (not attempt.target or action.piece in attempt.target) else None

    def actor(self, state: State, action: Action) -> str:
        return "" if self._attempt(state, action) else self.attempts.attempter(state, action)

    def side_of(self, state: State, action: Action) -> str:
        attempt = self._attempt(state, action)
        return attempt.side if attempt else self.actor(state, action)

    def called(self, state: State, action: Action) -> str:
        return self.attempts.called(state, action)

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        attempt, attempts = self._attempt(state, action), self.attempts
        if not attempt:
            yield silent("No price has been named.", unlikely=slips.UNUSUAL)
            yield from attempts.bars(state, action)
        elif attempt.succeeded and (action.by == enemy(attempt.side) or has_announced(state, "")):
            yield silent("It has succeeded, and play has gone on.", unlikely=slips.VERY_RARE)
        elif attempt.spent is not None and not (attempt.succeeded or attempt.faulted or attempts.left(state)):
            bought = attempt.spent // attempts.price
            if len(attempt.dice) == bought:
                message = f"{Who(attempt.side)} roll again for {attempt.what}, but {attempt.spent} MHP bought"
                pieces = tuple(state[id_] for id_ in attempt.target)
                message += f" {counted(bought, 'roll')}."
                yield illegal(
                    f"{attempts.id}.extra-roll",
                    message,
                    rule=attempts.rule,
                    pieces=pieces,
                    places=places_of(pieces),
                )

    def carry_out(self, state: State, action: Action, side: str) -> None:
        attempts = self.attempts
        attempt = self._attempt(state, action) or attempts.begun(state, action)
        if side:
            message = f"The price of {attempt.what} was not declared in these logs before the first roll."
            state.say(
                unchecked(
                    f"{attempts.id}.no-price", message, rule=attempts.rule, subject=("price", attempt.subject)
                )
            )
        if attempt.succeeded:
            state[ATTEMPT] = attempt._replace(dice=(*attempt.dice, action.total))
            return
        if attempt.spent is None:
            pay(state, attempt.side, attempts.price, attempt.what)
            attempt = attempt._replace(paid=attempt.paid + attempts.price)
        attempts.roll(state, attempt, action.total)
