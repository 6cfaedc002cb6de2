"""A player that chooses at random, but closes with the enemy so that games have fighting in them."""

import random
from bisect import bisect
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import accumulate, groupby
from math import dist
from operator import attrgetter

from adjudicator.engine.actions import END_PHASE, Action, Destinations, Form
from adjudicator.engine.findings import places_of
from adjudicator.engine.gambles import Gambles
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.state import State
from adjudicator.players.seat import Seat
from wargame.grid import Point
from wargame.places import Place
from wargame.sequence import Moment

PATIENCE = 12
FEW = 6
"""How many actions of a kind it looks at, to take the best."""
GAMBLE = 0.005
"""How likely it is to stake the game, where another kind of action counts 1."""
IDLE = 0.25
"""And to look again at a verb that had nothing to offer."""

Kind = tuple[str, Form, bool]
"""A verb, a form, and whether it is a gamble."""


def by_kind(book: Rulebook, actions: Sequence[Action], view: Callable[[], State]) -> dict[Kind, list[Action]]:
    """A view is dear where anything is face down, so it is asked for only if need be."""
    kinds: dict[Kind, list[Action]] = {}
    for (id_, form), alike in groupby(actions, attrgetter("verb", "form")):
        if isinstance(verb := book.verbs.get(id_), Gambles):
            for action in alike:
                kinds.setdefault((id_, form, verb.is_gamble(view(), action)), []).append(action)
        else:
            kinds.setdefault((id_, form, False), []).extend(alike)
    return kinds


def weights(kinds: Mapping[Kind, Sequence[Action]], patience: int = PATIENCE) -> Iterator[float]:
    """Each is as likely as another, but drags are likelier, and a phase lasts about `patience` choices."""
    for (verb, form, is_gamble), alike in kinds.items():
        if is_gamble:
            yield GAMBLE
        elif verb == END_PHASE or form is Form.CANCEL:
            yield 1 / patience
        else:
            yield min(len(alike), 8) / 2 if form is Form.DRAG else 1


def some_kind(kinds: Mapping[Kind, Sequence[Action]], rng: random.Random, patience: int = PATIENCE) -> Kind:
    return rng.choices([*kinds], [*weights(kinds, patience)])[0] if len(kinds) > 1 else next(iter(kinds))


@cache
def _point(place: Place | None) -> Point:
    return (place.hex[0] + place.hex[1] / 2, place.hex[1] * 0.866) if place and place.hex else (0, 0)


def _by_range(to: Point, places: list[Place]) -> list[tuple[float, Place]]:
    return sorted(zip(map(partial(dist, to), map(_point, places)), places, strict=True))


class RandomPlayer:
    """It draws a verb and a kind of action, takes the best of a few, and draws again if that is not allowed."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self._enemies: tuple[Hashable, dict[str, list[Point]]] = None, {}
        self._weights: tuple[Moment | None, dict[str, float]] = None, {}
        """What each verb's offers weighed when they were last listed in this phase."""

    def choose(self, seat: Seat) -> Action | None:
        """Verbs are drawn by those weights, so that only one or two are listed."""
        if self._weights[0] != seat.moment:
            self._weights = seat.moment, {END_PHASE: 1 / PATIENCE}
        usual, chance = self._weights[1], self.rng.random
        verbs, put_off = [*seat.verbs, END_PHASE], []
        odds = [usual.get(verb, 1) for verb in verbs]
        while verbs:
            totals = [*accumulate(odds)]
            drawn = bisect(totals, chance() * totals[-1], hi=len(totals) - 1)
            verb, _ = verbs.pop(drawn), odds.pop(drawn)
            if verb == END_PHASE:
                if seat.may_stop:
                    return None
                continue
            if not (offers := seat.anyones_offers(verb)):
                usual[verb] = IDLE
                continue
            kinds = by_kind(seat.book, offers, lambda: seat.view)
            if (weight := sum(weights(kinds))) < 1 and weight < chance():
                put_off.append(kinds)
            elif action := self._among(seat, kinds, seat.owns):
                usual[verb] = max(weight, 1)
                return action
        return next(filter(None, (self._among(seat, kinds, seat.owns) for kinds in put_off)), None)

    def _among(
        self, seat: Seat, kinds: dict[Kind, list[Action]], is_own: Callable[[Action], bool] = bool
    ) -> Action | None:
        while kinds:
            kind = some_kind(kinds, self.rng)
            action = self._take(seat, kinds[kind])
            if not kinds[kind]:
                del kinds[kind]
            if is_own(action) and (whole := self._finished(seat, action)):
                return whole
        return None

    def _finished(self, seat: Seat, action: Action) -> Action | None:
        """Taken through its steps, if there is an allowed way."""
        steps = seat.next_steps(action)
        if steps is None:
            return action if seat.allows(action) else None
        if not isinstance(steps, Destinations):
            return self._among(seat, by_kind(seat.book, list(steps), lambda: seat.view))
        for place in self._destinations(seat, steps):
            if place and (whole := self._finished(seat, steps.to(place))):
                return whole
        return None

    def _destinations(self, seat: Seat, steps: Destinations) -> Iterator[Place | None]:
        """A few, those towards the enemy first. Then all."""
        headings, as_far_as = steps.headings()
        if headings:
            few, enemy = self.rng.choices(headings, k=FEW), self._enemy_near(seat, headings[0])
            yield from (as_far_as(place) for _, place in _by_range(enemy, few))
        places = [*steps.places()]
        yield from self.rng.sample(places, len(places))

    def _take(self, seat: Seat, alike: list[Action]) -> Action:
        """The largest attack of a few, or the action that is nearest the enemy. It is taken out of the list."""
        first = alike.pop(int(self.rng.random() * len(alike)))
        if not (alike and first.place and (first.place.hex or first.form is Form.AIM)):
            return first
        few = [first, *self.rng.choices(alike, k=min(len(alike), FEW - 1))]
        if first.form is Form.AIM:
            best = max(few, key=lambda action: len(action.pieces))
        else:
            enemy = self._enemy_near(seat, first.place)
            best = min(few, key=lambda action: dist(enemy, _point(action.place)))
        if best is not first:
            alike[alike.index(best)] = first
        return best

    def _enemy_near(self, seat: Seat, place: Place) -> Point:
        position = seat.view.position
        if self._enemies[0] != (key := (seat.side, position.version(but_for=seat.side))):
            self._enemies = key, {}
        by_board = self._enemies[1]
        if place.board not in by_board:
            held = places_of(position.enemies(seat.side))
            by_board[place.board] = [_point(each) for each in held if each.board == place.board]
        here = _point(place)
        return min(by_board[place.board], key=partial(dist, here), default=here)
