"""Actions that were only said in chat, or are only shown by what follows them."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cache, partial
from itertools import islice

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import State
from adjudicator.referee import slips
from adjudicator.referee.reading import Branches, Later, Reading, Task
from adjudicator.referee.revisions import remark_on
from adjudicator.referee.talk import Talk
from adjudicator.referee.trail import Deed, Trails
from wargame.places import Place

MOST_GUESSES = 3
"""Before one sign."""
IN_ORDER = 0.004
"""Each further guess of one verb."""


class Guesses:
    def __init__(self, book: Rulebook, trails: Trails) -> None:
        self.book, self.trails, self.timeline = book, trails, trails.timeline
        self._verbs = [(verb, verb.unseen) for verb in book.verbs.values() if verb.unseen]

    def before(self, reading: Reading, task: Task, in_trouble: bool) -> Branches:
        """A verb's guesses are listed only once the cheapest that it could have is worth trying."""

        def listed(verb: Verb, leeway: Leeway, talk: Talk) -> Branches:
            for action, price in self._priced(reading.state, task, verb, leeway, talk):
                yield Later(
                    reading.cost + price, partial(self._supposed, reading, task, verb, leeway, action, price)
                )

        if task.guesses < MOST_GUESSES and not task.waited:
            earlier = [entry.deed.action for entry in islice(reading.trail.back(), task.guesses)]
            for verb, leeway, talk in self._possible(task, in_trouble):
                # One guess at an attack names all who take part, so a second adds nothing.
                if not any(each and (each.verb, each.form) == (verb.id, Form.AIM) for each in earlier):
                    least = max(_price(verb, leeway, talk) + 2 * slips.NAMED, slips.LEAST_SLIP)
                    yield Later(reading.cost + least, partial(listed, verb, leeway, talk))

    def candidates(self, state: State, task: Task, in_trouble: bool) -> Iterator[tuple[Action, float]]:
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
            (v, leeway, talk)
            for v, leeway in verbs
            if not leeway.spoken_only or self._shown(task, leeway, talk) or _is_spoken(v, leeway, talk)
        ]

    def _shown(self, task: Task, leeway: Leeway, talk: Talk) -> frozenset[str]:
        """The pieces that need no word in chat."""
        signs = self.timeline.handled_next(task.at) if leeway.or_handled else ()
        return talk.picked.union(sign.piece for sign in signs)

    def unheeded(self, state: State, task: Task, action: Action) -> int:
        """How many things a player has just said that he does for this action, and has not done."""
        count = 0
        for verb, leeway in self._verbs:
            if leeway.word_is_deed and action.verb in verb.unseen_before:
                sides = self.timeline.talk(task.at).sides_declaring(verb.spoken)
                left = (guess for guess in verb.guesses(state) if guess.place in (None, action.place))
                count += len(sides.intersection(verb.side_of(state, guess) for guess in left)) if sides else 0
        return count

    def _priced(
        self, state: State, task: Task, verb: Verb, leeway: Leeway, talk: Talk
    ) -> Iterator[tuple[Action, float]]:
        named = partial(talk.names_piece, state.world), partial(talk.names_place, state.world)
        guesses, price = list(verb.guesses_named(state, *named)), _price(verb, leeway, talk)
        if leeway.spoken_only and not _is_spoken(verb, leeway, talk):
            shown = self._shown(task, leeway, talk)
            guesses = [guess for guess in guesses if guess.pieces and shown.issuperset(guess.pieces)]
        for rank, (action, fit) in enumerate(self._fitting(state, task, verb, guesses, talk)):
            yield action, max(price + fit, slips.LEAST_SLIP) + IN_ORDER * rank

    def _fitting(
        self, state: State, task: Task, verb: Verb, guesses: list[Action], talk: Talk
    ) -> Iterable[tuple[Action, float]]:
        """Those that concern something named or handled, each with what the clues do to its price."""
        signs = [task.sign, *self.timeline.handled_next(task.at)] if guesses else []
        handled = {sign.piece for sign in signs if sign.piece in state.position}
        places = {state[id_].place for id_ in handled} | {sign.place for sign in signs}
        possible: dict[Place | None, set[str]] = {}
        for guess in guesses:
            possible.setdefault(guess.place, set()).update(guess.pieces)
        named = {
            id_ for id_ in set[str]().union(*possible.values()) if talk.names_piece(state.world, state[id_])
        }
        names_place = cache(partial(talk.names_place, state.world))
        best: dict[Hashable, tuple[Action, float]] = {}
        for guess in guesses:
            where = guess.place or (state[guess.piece].place if guess.pieces else None)
            is_named, pieces = names_place(where), set(guess.pieces)
            spoken_of, shown = named & possible[guess.place], handled & possible[guess.place]
            if not (is_named or where in places or where is None or pieces & (shown | spoken_of)):
                continue
            wrong = len(shown - pieces) + (len(spoken_of ^ pieces) if spoken_of else 0)
            fit = slips.NAMED * (is_named + talk.names_amount(guess.amount)) + slips.MISNAMED * wrong
            # Of guesses that come to the same, keep the likeliest, and the one of just the pieces that are handled.
            kind = verb.effect_of(state, guess), pieces == shown, shown <= pieces
            if kind not in best or fit < best[kind][1]:
                best[kind] = guess, fit
        return best.values()

    def _supposed(
        self, reading: Reading, task: Task, verb: Verb, leeway: Leeway, action: Action, price: float
    ) -> Iterator[Reading]:
        state, action = reading.state, action._replace(guessed=True)
        remarks = remark_on(leeway, verb.words(state, action), state, action)
        entry = self.trails.enter(reading.trail, Deed(action, task.at, remarks=remarks, implied=True))
        if not entry.state.at_fault:
            only = tuple(verb.unseen_before)
            yield reading.then(entry, price).doing(
                task._replace(guesses=task.guesses + 1, origin=None, only=only)
            )


def _price(verb: Verb, leeway: Leeway, talk: Talk) -> float:
    return slips.UNSEEN + (slips.SPOKEN_OF if _is_spoken(verb, leeway, talk) else leeway.price)


def _is_spoken(verb: Verb, leeway: Leeway, talk: Talk) -> bool:
    return talk.has_just(verb.spoken) if leeway.just_said else talk.has(verb.spoken)
