"""A player that chooses at random, but closes with the enemy so that games have fighting in them."""

import random
from collections.abc import Iterator
from functools import cache, partial
from math import dist

from adjudicator.engine.actions import END_PHASE, Action, Destinations, Form
from adjudicator.engine.findings import places_of
from adjudicator.engine.gambles import Gambles
from adjudicator.players.seat import Seat
from wargame.grid import PITCH, Point
from wargame.places import Place
from wargame.sequence import Moment

FEW = 6
"""How many choices it looks at, to take the best."""
KEEP_ON = 0.8
"""How likely it is to go on with a verb that has many pieces to drag."""
STOP, CANCEL, GAMBLE, LOOK_AGAIN = 0.08, 0.08, 0.005, 0.25
"""And, when one comes up: to end a phase, cancel an attack, stake the game, or list a verb that had nothing."""


@cache
def _point(place: Place | None) -> Point:
    return (place.hex[0] + place.hex[1] / 2, place.hex[1] * PITCH) if place and place.hex else (0, 0)


class RandomPlayer:
    """It draws a verb and one of its offers, and draws again if that is not allowed."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self._moment: Moment | None = None
        self._busy_with = ""
        self._shunned: dict[str, float] = {}
        self._enemies: dict[str, list[Point]] = {}
        """By board, as they stood when it first looked in this phase."""

    def choose(self, seat: Seat) -> Action | None:
        if self._moment != seat.moment:
            self._moment, self._shunned, self._enemies = seat.moment, {END_PHASE: STOP}, {}
        for verb in self._verbs(seat):
            if verb == END_PHASE:
                if seat.may_stop:
                    return None
            elif not (offers := seat.anyones_offers(verb)):
                self._shunned[verb] = LOOK_AGAIN
            elif action := self._among(seat, offers, is_wary=True):
                self._shunned.pop(verb, None)
                self._busy_with = verb if action.form is Form.DRAG and len(offers) > 2 else ""
                return action
        return self._among(seat, [*seat.offers], is_wary=False)

    def _verbs(self, seat: Seat) -> Iterator[str]:
        """In the order that it tries them. Most are never listed."""
        chance, verbs, put_off = self.rng.random, seat.verbs, []
        if self._busy_with in verbs and not seat.duty and chance() < KEEP_ON:
            verbs.remove(self._busy_with)
            yield self._busy_with
        verbs.append(END_PHASE)
        while verbs:
            verb = verbs.pop(int(chance() * len(verbs)))
            if verb not in self._shunned or chance() < self._shunned[verb]:
                yield verb
            elif verb != END_PHASE:
                put_off.append(verb)
        yield from (*put_off, END_PHASE)

    def _among(self, seat: Seat, offers: list[Action], is_wary: bool) -> Action | None:
        while offers:
            offer = self._take(seat, offers)
            if is_wary and (self._balks_at(seat, offer) or not seat.owns(offer)):
                continue
            if whole := self._finished(seat, offer, is_wary):
                return whole
        return None

    def _balks_at(self, seat: Seat, offer: Action) -> bool:
        if isinstance(verb := seat.book.verbs[offer.verb], Gambles) and verb.is_gamble(seat.view, offer):
            return self.rng.random() > GAMBLE
        return offer.form is Form.CANCEL and self.rng.random() > CANCEL

    def _take(self, seat: Seat, offers: list[Action]) -> Action:
        """The largest attack of a few, or of many places one near the enemy. It is taken out of the list."""
        at = int(self.rng.random() * len(offers))
        first = offers[at]
        if first.form is Form.AIM:
            few = self.rng.choices(range(len(offers)), k=FEW)
            at = max(few, key=lambda each: len(offers[each].pieces))
        elif len(offers) > FEW and first.place and first.place.hex:
            few, enemy = self.rng.choices(range(len(offers)), k=FEW), self._enemy_near(seat, first.place)
            at = min(few, key=lambda each: dist(enemy, _point(offers[each].place)))
        return offers.pop(at)

    def _finished(self, seat: Seat, action: Action, is_wary: bool) -> Action | None:
        """Taken through its steps, if there is an allowed way."""
        steps = seat.next_steps(action)
        if steps is None:
            return action if seat.allows(action) else None
        if not isinstance(steps, Destinations):
            return self._among(seat, [*steps], is_wary)
        for place in self._destinations(seat, steps):
            if place and (whole := self._finished(seat, steps.to(place), is_wary)):
                return whole
        return None

    def _destinations(self, seat: Seat, steps: Destinations) -> Iterator[Place | None]:
        """A few, those towards the enemy first. Then all."""
        headings, as_far_as = steps.headings()
        if headings:
            few, enemy = self.rng.choices(headings, k=FEW), self._enemy_near(seat, headings[0])
            for _, place in sorted(zip(map(partial(dist, enemy), map(_point, few)), few, strict=True)):
                yield as_far_as(place)
        places = [*steps.places()]
        yield from self.rng.sample(places, len(places))

    def _enemy_near(self, seat: Seat, place: Place) -> Point:
        if place.board not in self._enemies:
            held = places_of(seat.view.position.enemies(seat.side))
            self._enemies[place.board] = [_point(each) for each in held if each.board == place.board]
        here = _point(place)
        return min(self._enemies[place.board], key=partial(dist, here), default=here)
