"""Actions that were only said in chat, or are only shown by what follows them."""

from collections.abc import Iterator
from functools import partial

from adjudicator.engine.actions import Action
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import State
from adjudicator.referee import slips
from adjudicator.referee.reading import Branches, Later, Reading, Task
from adjudicator.referee.revisions import remark_on
from adjudicator.referee.talk import Talk
from adjudicator.referee.trail import Deed, Trails

MOST_GUESSES = 3
"""Before one sign."""
IN_ORDER = 0.004
"""Each further guess of one verb."""


class Guesses:
    def __init__(self, book: Rulebook, trails: Trails) -> None:
        self.book, self.trails, self.timeline = book, trails, trails.timeline
        self._verbs = [(verb, verb.unseen) for verb in book.verbs.values() if verb.unseen]

    def before(self, reading: Reading, task: Task, in_trouble: bool) -> Branches:
        if task.guesses < MOST_GUESSES:
            for verb, leeway, action, price in self.candidates(reading.state, task, in_trouble):
                yield Later(
                    reading.cost + price, partial(self._supposed, reading, task, verb, leeway, action, price)
                )

    def candidates(
        self, state: State, task: Task, in_trouble: bool
    ) -> Iterator[tuple[Verb, Leeway, Action, float]]:
        showing = {verb.id for verb in self.book.showing_as(task.sign)}
        verbs = [
            (verb, leeway)
            for verb, leeway in self._verbs
            if (not showing.isdisjoint(verb.unseen_before) if verb.unseen_before else in_trouble)
        ]
        talk = self.timeline.talk(task.at) if verbs else Talk((), ())
        for verb, leeway in verbs:
            spoken = talk.has(verb.spoken)
            if (leeway.spoken_only and not spoken) or talk.has_just(leeway.denied):
                continue
            price = slips.UNSEEN + (slips.SPOKEN_OF if spoken else leeway.price)
            for rank, (action, fit) in enumerate(self._fitting(state, task, list(verb.guesses(state)), talk)):
                yield verb, leeway, action, max(price + fit, slips.LEAST_SLIP) + IN_ORDER * rank

    def _fitting(
        self, state: State, task: Task, guesses: list[Action], talk: Talk
    ) -> Iterator[tuple[Action, float]]:
        """Those that concern something named or handled, each with what the chat does to its price."""
        handled = [task.sign, *self.timeline.handled_next(task.at)] if guesses else []
        pieces = {sign.piece for sign in handled if sign.piece in state.position}
        places = {state[id_].place for id_ in pieces} | {sign.place for sign in handled}
        named: dict[object, set[str]] = {}
        for guess in guesses:
            named.setdefault(guess.place, set()).update(
                id_ for id_ in guess.pieces if talk.names_piece(state[id_])
            )
        for guess in guesses:
            where = guess.place or (state[guess.piece].place if guess.pieces else None)
            is_named, spoken_of = talk.names_place(state.game.world, where), named[guess.place]
            clued = is_named or where in places or not (pieces | spoken_of).isdisjoint(guess.pieces)
            if clued or where is None:
                wrong = len(spoken_of.symmetric_difference(guess.pieces)) if spoken_of else 0
                yield (
                    guess,
                    slips.NAMED * (is_named + talk.names_amount(guess.amount)) + slips.MISNAMED * wrong,
                )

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
