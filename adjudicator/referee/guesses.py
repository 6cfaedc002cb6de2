"""Actions that were only said in chat, or are only shown by what follows them."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.hints import Hints, WeighsHints
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import State
from adjudicator.referee import slips
from adjudicator.referee.reading import Branches, Later, Reading, Task
from adjudicator.referee.revisions import remark_on
from adjudicator.referee.talk import Talk
from adjudicator.referee.trail import Deed, Trails
from adjudicator.rulings import Verdict
from wargame.places import Place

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
    may_be_fault: bool = False


class Guesses:
    def __init__(self, book: Rulebook, trails: Trails) -> None:
        self.book, self.trails, self.timeline = book, trails, trails.timeline
        self._verbs = [(verb, verb.unseen) for verb in book.verbs.values() if verb.unseen]

    def before(self, reading: Reading, task: Task, in_trouble: bool) -> Branches:
        """A verb's guesses are listed only once the cheapest that it could have is worth trying."""

        def listed(verb: Verb, leeway: Leeway, talk: Talk) -> Branches:
            for guess in self._priced(reading.state, task, verb, leeway, talk):
                yield Later(reading.cost + guess.price, partial(self._supposed, reading, task, verb, guess))

        if task.guesses < MOST_GUESSES and not task.waited:
            earlier = [entry.deed.action for entry in islice(reading.trail.back(), task.guesses)]
            for verb, leeway, talk in self._possible(task, in_trouble):
                # One sign must bear out every guess, and one guess names all who take part.
                is_borne_out = not task.only or not set(task.only).isdisjoint(verb.unseen_before)
                is_repeat = verb.unseen_before and any(each and each.verb == verb.id for each in earlier)
                if is_borne_out and not is_repeat:
                    least = max(_least_price(verb, leeway, talk) + 2 * slips.NAMED, slips.LEAST_SLIP)
                    yield Later(reading.cost + least, partial(listed, verb, leeway, talk))

    def candidates(self, state: State, task: Task, in_trouble: bool) -> Iterator[Guess]:
        for verb, leeway, talk in self._possible(task, in_trouble):
            yield from self._priced(state, task, verb, leeway, talk)

    def _possible(self, task: Task, in_trouble: bool) -> list[tuple[Verb, Leeway, Talk]]:
        showing = {verb.id for verb in self.book.showing_as(task.sign)}
        verbs = [
            (verb, leeway)
            for verb, leeway in self._verbs
            if (not showing.isdisjoint(verb.unseen_before) if verb.unseen_before else in_trouble)
        ]
        talk = self.timeline.talk(task.at) if verbs else Talk()
        return [
            (verb, leeway, talk)
            for verb, leeway in verbs
            if not leeway.spoken_only or talk.picked or _is_spoken(verb, leeway, talk)
        ]

    def unheeded(self, state: State, task: Task, action: Action) -> int:
        """How many things a player has just said that he does for this action, and has not done."""
        count = 0
        for verb, leeway in self._verbs:
            shows = action.verb in verb.unseen_before if verb.unseen_before else bool(action.dice)
            if leeway.word_is_deed and shows:
                sides = self.timeline.talk(task.at).sides_declaring(verb.spoken)
                left = (guess for guess in verb.guesses(state) if guess.place in (None, action.place))
                count += len(sides.intersection(verb.side_of(state, guess) for guess in left)) if sides else 0
        return count

    def _priced(self, state: State, task: Task, verb: Verb, leeway: Leeway, talk: Talk) -> Iterator[Guess]:
        hints = self._hints(state, task, talk, verb, _is_spoken(verb, leeway, talk))
        if isinstance(verb, WeighsHints):
            for rank, (action, price) in enumerate(verb.priced_guesses(state, hints)):
                said = _doubted(leeway) if price > slips.UNSEEN + slips.AGAINST_THE_CLUES else leeway
                yield Guess(action, max(price, slips.LEAST_SLIP) + IN_ORDER * rank, said, may_be_fault=True)
            return
        is_stale = leeway.word_is_deed and hints.spoken and not talk.has_just(verb.spoken)
        for rank, (action, fit) in enumerate(_fitting(state, verb, hints)):
            # What is seldom done unsaid is half as strange for each of its particulars that the chat names.
            unsaid = leeway.price / 2 ** (hints.names_place(action.place) + hints.names_amount(action.amount))
            if task.sign.dice and verb.unseen_before and action.form in (Form.AIM, Form.PRESS):
                side = verb.side_of(state, action)
                is_asked_for = side in talk.sides_declaring(verb.spoken) or talk.of(side).names_place(
                    state.world, action.place
                )
                if side and self.timeline.is_others_log(task.at, side) and not is_asked_for:
                    fit += slips.IN_OTHERS_LOG
            price = (
                slips.UNSEEN + (slips.SPOKEN_OF if hints.spoken else unsaid) + slips.SPOKEN_EARLIER * is_stale
            )
            price = max(price + fit, slips.LEAST_SLIP) + IN_ORDER * rank
            is_doubtful = fit > slips.AGAINST_THE_CLUES or (
                is_stale and hints.handled.isdisjoint(action.pieces)
            )
            yield Guess(action, price, _doubted(leeway) if is_doubtful else leeway)

    def _hints(self, state: State, task: Task, talk: Talk, verb: Verb, spoken: bool) -> Hints:
        line, world = self.timeline, state.world
        signs = [task.sign, *line.handled_next(task.at)]
        handled = frozenset(sign.piece for sign in signs if sign.piece in state.position)
        return Hints(
            spoken,
            talk.sides_saying(verb.spoken) if line.goes_to_and_fro else state.game.sides,
            partial(talk.names_piece, world),
            cache(partial(talk.names_place, world)),
            talk.names_amount,
            talk.picked,
            handled,
            frozenset({state[id_].place for id_ in handled} | {sign.place for sign in signs}),
            [seen.sign for seen in line.events[task.at : task.at + HINTS_LAST] if seen.sign],
            line.follows_idle_sitting(task.at),
            task.sign,
        )

    def _supposed(self, reading: Reading, task: Task, verb: Verb, guess: Guess) -> Iterator[Reading]:
        state, action = reading.state, guess.action._replace(guessed=True)
        remarks = remark_on(guess.leeway, verb.words(state, action), state, action)
        entry = self.trails.enter(reading.trail, Deed(action, task.at, remarks=remarks, implied=True))
        if guess.may_be_fault or verb.provisional is not None or not entry.state.at_fault:
            only = tuple(verb.unseen_before)
            yield reading.then(entry, guess.price).doing(
                task._replace(guesses=task.guesses + 1, origin=None, only=only)
            )


def _doubted(leeway: Leeway) -> Leeway:
    doubt = "The chat, or whose log this is, speaks against that, but nothing likelier is legal."
    return leeway._replace(verdict=Verdict.UNCHECKED, message=f"{leeway.message} {doubt}")


def _fitting(state: State, verb: Verb, hints: Hints) -> Iterable[tuple[Action, float]]:
    """Its guesses, each with what the clues do to its price."""
    guesses = list(verb.guesses_from(state, hints))
    possible: dict[Place | None, set[str]] = {}
    for guess in guesses:
        possible.setdefault(guess.place, set()).update(guess.pieces)
    named = {id_ for id_ in set[str]().union(*possible.values()) if hints.names_piece(state[id_])}
    aimed = {
        verb.side_of(state, each)
        for each in guesses
        if each.form is Form.AIM and hints.names_place(each.place)
    }

    @cache
    def borders_named_enemy(id_: str) -> bool:
        unit, position = state[id_], state.position
        near = filter(
            hints.names_place, state.world.neighbours(unit.place) if unit.place and unit.on_map else ()
        )
        return any(
            position.side(other) != position.side(unit)
            for place in near
            for other in position.units_at(place)
        )

    best: dict[Hashable, tuple[Action, float]] = {}
    for guess in guesses:
        where, pieces = guess.place or (state[guess.piece].place if guess.pieces else None), set(guess.pieces)
        spoken_of, shown = named & possible[guess.place], hints.handled & possible[guess.place]
        wrong = len(shown - pieces) + (len(spoken_of ^ pieces) if spoken_of else 0)
        left_out = len(spoken_of - pieces) if guess.form is Form.AIM else 0
        held_by = state.position.units_at(where) if guess.form is Form.AIM else ()
        is_named = hints.names_place(where) or any(map(hints.names_piece, held_by))
        fit = slips.NAMED * (is_named + hints.names_amount(guess.amount)) + slips.MISNAMED * wrong
        fit += slips.LEFT_OUT * min(left_out, 2)
        if guess.form is Form.AIM and not hints.names_place(where):
            fit += slips.ELSEWHERE * (
                verb.side_of(state, guess) in aimed or any(map(borders_named_enemy, guess.pieces))
            )
        # Of guesses that come to the same, keep the likeliest, and the one of just the pieces that are handled.
        kind = verb.effect_of(state, guess), pieces == shown, shown <= pieces
        if kind not in best or fit < best[kind][1]:
            best[kind] = guess, fit
    return best.values()


def _least_price(verb: Verb, leeway: Leeway, talk: Talk) -> float:
    return slips.UNSEEN + (
        slips.SPOKEN_OF if _is_spoken(verb, leeway, talk) else min(leeway.price, leeway.price / 4)
    )


def _is_spoken(verb: Verb, leeway: Leeway, talk: Talk) -> bool:
    return talk.has_just(verb.spoken) if leeway.just_said else talk.has(verb.spoken)
