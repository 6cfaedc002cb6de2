"""Actions in which MHP buy die rolls, and the price is named first: the appeal to Taiwan, and subversion."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, listed, note, places_of, silent, unchecked
from adjudicator.engine.hints import Hints
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.alternation import Act, forget_whose_action
from adjudicator.games.red_dragon_falling.hooks import DragonVerb, is_plain
from adjudicator.games.red_dragon_falling.ledger import account, lose_track, overspending, paid, pay
from adjudicator.games.red_dragon_falling.terms import Who
from adjudicator.rulings import Verdict
from wargame.wording import counted

MOST_GUESSED = 6
"""Rolls."""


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

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        openings = [] if self.left(state) else list(self.openings(state))
        turned = {sign.piece for sign in hints.next_signs if sign.form is Form.FLIP} | hints.handled

        def is_hinted(opening: Action) -> bool:
            pieces = (state[id_] for id_ in self.target(state, opening))
            return not opening.pieces or any(
                piece.id in turned or hints.names_piece(piece) for piece in pieces
            )

        for opening in [each for each in openings if hints.names_place(each.place)] or filter(
            is_hinted, openings
        ):
            yield from (opening._replace(amount=each) for each in self._prices(state, opening, hints))

    def _prices(self, state: State, opening: Action, hints: Hints) -> list[int]:
        """What the chat names or the marker pays, if either does. A guess at more would excuse an extra roll."""
        figures = paid(state, self.attempter(state, opening), hints)
        most = max([self.price * MOST_GUESSED, *figures])
        prices = range(self.price, most + 1, self.price)
        shown = [each for each in prices if each in figures or hints.names_amount(each)]
        return shown or [each for each in prices if not figures[1:] or each <= max(figures)]

    def readings(self, state: State, seen: Action) -> list[Action]:
        return [seen._replace(amount=max(0, seen.amount or 0))]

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
            super().perform(state, action)
        attempt = self.begun(state, action)._replace(spent=spent, paid=spent if affords else so_far)
        if earlier and earlier.dice:
            attempt = earlier._replace(spent=spent, paid=spent)
            message = f"{Who(side)} name the price of {attempt.what} after rolling."
            state.say(
                note(f"{self.id}.price-late", message, rule=self.rule, subject=("price", earlier.subject))
            )
        state[ATTEMPT] = attempt

    def carry_out(self, state: State, action: Action, side: str) -> None: ...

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

    def holds_up_turn(self, state: State) -> bool:
        attempt = self.current(state)
        return bool(attempt and not attempt.succeeded and self.left(state))


class Rolls(Act):
    forms = (Form.ROLL,)
    kind: ClassVar[type[Attempts]]

    def prepare(self) -> None:
        self.attempts = self.book[self.kind]

    def offers(self, state: State) -> list[Action]:
        attempt = self.attempts.current(state)
        if not (attempt and self.attempts.holds_up_turn(state)):
            return []
        return [self.action(*(state[id_] for id_ in attempt.target[-1:]))]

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
        if attempt and self.attempts.left(state) and len(seen.dice) == 1:
            return [self.action(*(state[id_] for id_ in attempt.target[-1:]))._replace(dice=seen.dice)]
        return []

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

    def cost(self, state: State, action: Action) -> int:
        return 0

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        attempt, attempts = self._attempt(state, action), self.attempts
        if not attempt:
            yield silent("No price has been named.", unlikely=4)
            yield from attempts.bars(state, action)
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
        succeeded = action.total <= attempts.needs(state)
        state[ATTEMPT] = attempt = attempt._replace(dice=(*attempt.dice, action.total), succeeded=succeeded)
        attempts.resolve(state, attempt)


class EarlyDie(DragonVerb):
    """A plain die that is rolled just before its price is named."""

    id = "early-die"
    forms = (Form.ROLL,)
    early = Leeway(
        "subvert.price-late",
        "The die was rolled before the price was named, so it may not have been meant to count: {}.",
        1,
        Verdict.UNCHECKED,
    )

    def readings(self, state: State, seen: Action) -> Iterable[Action]:
        attempt = state[ATTEMPT]
        rolls = (verb for verb in self.book.verbs.values() if isinstance(verb, Rolls))
        return (
            [action for verb in rolls for action in verb.readings(state, seen)]
            if attempt and not attempt.dice
            else []
        )

    def words(self, state: State, action: Action) -> str:
        attempt = state[ATTEMPT]
        return f"a {action.total} for {attempt.what if attempt else 'nothing'}"
