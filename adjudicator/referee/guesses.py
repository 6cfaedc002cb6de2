"""Actions that were only said in chat, or are only shown by what follows them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import listed
from adjudicator.engine.hints import Hints
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import State
from adjudicator.referee.chat import english
from adjudicator.referee.chat.talk import Talk
from adjudicator.referee.fit import fitting
from adjudicator.referee.reading import Branches, Later, Reading, Task
from adjudicator.referee.revisions import remark_on
from adjudicator.referee.timeline import TALK_LASTS, Timeline
from adjudicator.referee.trail import Deed
from adjudicator.rulings import Verdict

MOST_GUESSES = 3
"""Before one sign."""
HINTS_LAST = 48
"""In events."""
IN_ORDER = 0.004
"""Each further guess of one verb."""


class Guess(NamedTuple):
    action: Action
    price: float
    leeway: Leeway
    against: tuple[str, ...]
    """What speaks against it, and so leaves it unchecked."""
    is_slight: bool = False


class Guesses:
    def __init__(self, book: Rulebook, timeline: Timeline) -> None:
        self.book, self.timeline = book, timeline
        self._verbs = [(verb, verb.unseen) for verb in book.verbs.values() if verb.unseen]
        self._coming = cache(self._coming_after)

    def before(self, reading: Reading, task: Task, in_trouble: bool) -> Branches:
        """A verb's guesses are listed only once the cheapest that it could have is worth trying."""

        def listing(verbs: list[tuple[Verb, Leeway, Talk]]) -> Branches:
            for verb, leeway, talk in verbs:
                for guess in self._priced(reading, task, verb, leeway, talk):
                    yield Later(
                        reading.cost + guess.price, partial(self._supposed, reading, task, verb, guess)
                    )

        by_least = defaultdict[float, list[tuple[Verb, Leeway, Talk]]](list)
        if task.guesses < MOST_GUESSES and not task.waited:
            earlier = [entry.deed.action for entry in islice(reading.trail.back(), task.guesses)]
            for verb, leeway, talk in self._possible(reading.state, task, in_trouble):
                # One sign must bear out every guess, and one guess names all who take part.
                is_borne_out = not task.only or not set(task.only).isdisjoint(verb.unseen_before)
                is_repeat = verb.unseen_before and any(each and each.verb == verb.id for each in earlier)
                if is_borne_out and not is_repeat:
                    least = max(_least_price(verb, leeway, talk) + 2 * slips.NAMED, slips.LEAST_SLIP)
                    by_least[least].append((verb, leeway, talk))
        return [Later(reading.cost + least, partial(listing, verbs)) for least, verbs in by_least.items()]

    def candidates(self, state: State, task: Task) -> Iterator[tuple[Verb, Action]]:
        """What a sign may show to have been done, however likely."""
        for verb, leeway, talk in self._possible(state, task, in_trouble=False):
            for hints in verb.hints_by_side(state, self._hints(state, task, verb, leeway, talk, talk)):
                yield from ((verb, action) for action in verb.guesses_from(state, hints))

    def _possible(self, state: State, task: Task, in_trouble: bool) -> list[tuple[Verb, Leeway, Talk]]:
        showing = {verb.id for verb in self.book.showing_as(task.sign, state.position)}
        verbs = [
            (verb, leeway)
            for verb, leeway in self._verbs
            if (not showing.isdisjoint(verb.unseen_before) if verb.unseen_before else in_trouble)
            and verb.may_be_shown_by(state, task.sign)
        ]
        talk = self.timeline.talk(task.at) if verbs else Talk()
        return [
            (verb, leeway, talk)
            for verb, leeway in verbs
            if not leeway.spoken_only or talk.picked or _is_spoken(verb, leeway, talk)
        ]

    def is_announced(self, state: State, task: Task) -> bool:
        """Whether the chat has just named a target that this roll could be the attack on."""
        talk = self.timeline.talk(task.at)
        if not task.sign.dice or talk.is_silent or talk.disowns:
            return False
        verbs = (
            verb for verb, _, _ in self._possible(state, task, in_trouble=False) if Form.AIM in verb.forms
        )
        targets = {guess.place for verb in verbs for guess in verb.guesses(state)}
        return any(talk.has_just_named(target) for target in targets)

    def unheeded(self, state: State, task: Task, action: Action) -> list[Action]:
        """The things that a player has just said he does for this action, and has not done."""
        found: list[Action] = []
        for verb, leeway in self._verbs:
            shows = action.verb in verb.unseen_before if verb.unseen_before else bool(action.dice)
            if leeway.word_is_deed and shows:
                sides = self.timeline.talk(task.at).sides_declaring(verb.spoken)
                left = (guess for guess in verb.guesses(state) if guess.place in (None, action.place))
                by_side = {verb.side_of(state, guess): guess for guess in left} if sides else {}
                found += [guess for side, guess in by_side.items() if side in sides]
        return found

    def _priced(
        self, reading: Reading, task: Task, verb: Verb, leeway: Leeway, talk: Talk
    ) -> Iterator[Guess]:
        state, since = reading.state, -1
        if verb.outlasts_other_dice or leeway.word_is_deed:
            done = (entry.deed for entry in islice(reading.trail.back(), 2 * TALK_LASTS))
            since = next((d.at for d in done if d.action and d.action.verb in verb.unseen_before), -1)
        naming = talk.after(since) if verb.outlasts_other_dice else talk
        for hints in verb.hints_by_side(state, self._hints(state, task, verb, leeway, talk, naming)):
            yield from self._priced_by(state, hints, verb, leeway, talk, since)

    def _priced_by(
        self, state: State, hints: Hints, verb: Verb, leeway: Leeway, talk: Talk, since: int
    ) -> Iterator[Guess]:
        """`since` is the event of the last action that such a guess could have been for, or -1 if there was none."""
        is_stale = leeway.word_is_deed and hints.spoken and not talk.has_just(verb.spoken)
        is_handled_later = is_stale and any(each.piece in hints.handled_later for each in verb.guesses(state))
        for rank, (action, fit) in enumerate(fitting(state, verb, hints)):
            # What is seldom done unsaid is half as strange for each of its particulars that the chat names.
            unsaid = leeway.price / 2 ** (hints.names_place(action.place) + hints.names_amount(action.amount))
            is_rolled_for = hints.sign.dice and verb.unseen_before and action.form in (Form.AIM, Form.PRESS)
            if is_rolled_for and hints.is_others_roll(action):
                fit = fit.less_likely(slips.IN_OTHERS_LOG, "it was rolled in the other player's log")
            is_shown = not (hints.handled | hints.picked).isdisjoint(action.pieces)
            if is_stale and not (is_shown or talk.still_stands(verb.spoken, since, action.place)):
                fit = fit.less_likely(slips.WORDS_SPENT, "nobody spoke of it for this roll")
                if talk.has_just(english.FIGURES) and not is_handled_later:
                    fit = fit.less_likely(slips.RARE, "the chat gives the odds without it")
            rests_on_words = leeway.word_is_deed and hints.spoken and not is_shown
            if rests_on_words and (reasons := talk.reasons_against(verb.spoken, verb.side_of(state, action))):
                fit = fit.less_likely(slips.SAID_OTHERWISE * reasons, "the chat does not say so")
            price = (
                slips.UNSEEN + (slips.SPOKEN_OF if hints.spoken else unsaid) + slips.SPOKEN_EARLIER * is_stale
            )
            price = max(price + fit.price, slips.LEAST_SLIP) + IN_ORDER * rank
            if fit.doubts and price > slips.UNSEEN + slips.AGAINST_THE_CLUES:
                yield Guess(action, price, leeway, (*fit.against, *fit.doubts))
            else:
                yield Guess(action, price, leeway, fit.against, fit.is_slight)

    def _is_others_roll(self, state: State, task: Task, verb: Verb, talk: Talk, action: Action) -> bool:
        side, line = verb.side_of(state, action), self.timeline
        # Where the display shows its phase, one player may well be playing for both.
        heard = talk if state.side == side and line.events[task.at].shown == state.moment else talk.of(side)
        is_asked_for = side in talk.sides_declaring(verb.spoken) or heard.names_place(action.place)
        return bool(side) and line.is_others_log(task.at, side) and not is_asked_for

    def _coming_after(self, index: int) -> tuple[list[Action], list[Action], frozenset[str]]:
        line = self.timeline
        coming = line.events[index : index + HINTS_LAST]
        signs = [seen.sign._replace(by=seen.by) if seen.by else seen.sign for seen in coming if seen.sign]
        return line.handled_next(index), signs, line.handled_later(index)

    def _hints(self, state: State, task: Task, verb: Verb, leeway: Leeway, talk: Talk, naming: Talk) -> Hints:
        handled_next, next_signs, handled_later = self._coming(task.at)
        signs = [task.sign, *handled_next]
        handled = frozenset(sign.piece for sign in signs if sign.piece in state.position)
        return Hints(
            _is_spoken(verb, leeway, talk),
            naming.names_piece,
            naming.may_mean_another,
            naming.names_place,
            naming.names_amount,
            naming.picked,
            handled,
            frozenset({state[id_].place for id_ in handled} | {sign.place for sign in signs}),
            next_signs,
            self.timeline.follows_idle_sitting(task.at),
            handled_later,
            task.sign,
            naming.is_fresh,
            naming.has_just,
            naming.fewest_attackers if Form.AIM in verb.forms else 0,
            naming.lists,
            naming.headcount if Form.AIM in verb.forms else None,
            partial(self._is_others_roll, state, task, verb, talk),
        )

    def _supposed(self, reading: Reading, task: Task, verb: Verb, guess: Guess) -> Iterator[Reading]:
        state, action = reading.state, guess.action._replace(guessed=True)
        leeway = guess.leeway
        if guess.against:
            message = f"{leeway.message} But {listed(guess.against)}."
            leeway = leeway._replace(
                verdict=leeway.verdict if guess.is_slight else Verdict.UNCHECKED, message=message
            )
        remarks = remark_on(leeway, verb.words(state, action), state, action)
        deed = Deed(action, task.at, remarks=remarks, implied=True, strained=bool(guess.against))
        entry = reading.trail.then(deed)
        if leeway.may_be_fault or verb.provisional is not None or not entry.state.at_fault:
            only = tuple(verb.unseen_before)
            yield reading.then(entry, guess.price).doing(
                task._replace(guesses=task.guesses + 1, origin=None, only=only)
            )


def _least_price(verb: Verb, leeway: Leeway, talk: Talk) -> float:
    return slips.UNSEEN + (
        slips.SPOKEN_OF if _is_spoken(verb, leeway, talk) else min(leeway.price, leeway.price / 4)
    )


def _is_spoken(verb: Verb, leeway: Leeway, talk: Talk) -> bool:
    return talk.has_just(verb.spoken) if leeway.just_said else talk.has(verb.spoken)
