"""A player that chooses at random, but closes with the enemy so that games have fighting in them."""

import random
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import groupby
from math import log
from operator import attrgetter

from adjudicator.engine.actions import END_PHASE, Action, Destinations, Form
from adjudicator.engine.gambles import Gambles
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.state import State
from adjudicator.players.seat import Seat, in_order
from wargame.places import Place

PATIENCE = 12
FEW = 6
"""How many actions of a kind it looks at, to take the best."""
GAMBLE = 0.005
"""How likely it is to stake the game, where another kind of action counts 1."""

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


class Ranges:
    """How far places are from one side's enemies, as they stand."""

    def __init__(self, state: State, side: str) -> None:
        self._enemies: dict[str, set[tuple[int, int, int]]] = {}
        for unit in state.position.enemies(side):
            if unit.place and unit.place.hex:
                q, r = unit.place.hex
                self._enemies.setdefault(unit.place.board, set()).add((q, r, q + r))
        self._known: dict[str, int] = {}

    def to_enemy(self, place: Place | None) -> int:
        if not (place and place.hex):
            return 0
        if place.id not in self._known:
            # As `Hex.distance`, doubled. Calling that for each enemy is most of the cost of a random move.
            (q, r), s = place.hex, sum(place.hex)
            enemies = self._enemies.get(place.board, ())
            self._known[place.id] = min(
                [abs(q - a) + abs(r - b) + abs(s - c) for a, b, c in enemies], default=0
            )
        return self._known[place.id]


class RandomPlayer:
    """It draws a verb and a kind of action, takes the best of a few, and draws again if that is not allowed."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self._ranges: tuple[Hashable, Ranges] | None = None
        self._weights = {END_PHASE: 1 / PATIENCE}
        """What each verb weighed when its offers were last listed, where that was not 1 or less."""

    def choose(self, seat: Seat) -> Action | None:
        """Verbs race, each for a random time divided by its weight, so those that come late are never listed."""
        usual, chance, listed = self._weights, self.rng.random, dict[str, dict[Kind, list[Action]]]()
        race = sorted([(-log(1 - chance()) / usual.get(verb, 1), verb) for verb in (*seat.verbs, END_PHASE)])
        while race:
            time, verb = heappop(race)
            if verb == END_PHASE:
                if seat.may_stop:
                    break
            elif verb in listed:
                if action := self._among(seat, listed[verb], are_offers=True):
                    return action
            elif offers := seat.anyones_offers(verb):
                listed[verb] = by_kind(seat.book, offers, lambda: seat.view)
                weight = sum(weights(listed[verb]))
                heappush(race, (time * usual.get(verb, 1) / weight, verb))
                usual[verb] = max(weight, 1)
            else:
                usual.pop(verb, None)
        return None

    def _among(self, seat: Seat, kinds: dict[Kind, list[Action]], are_offers: bool = False) -> Action | None:
        # Kinds, and the actions of each that is drawn, are sorted so that a seed always gives the same game.
        kinds, tidied = dict(sorted(kinds.items())), set()
        while kinds:
            kind = some_kind(kinds, self.rng)
            if kind not in tidied and kinds[kind][1:]:
                tidied.add(kind)
                kinds[kind] = sorted(dict.fromkeys(kinds[kind]), key=in_order)
            action = self._take(seat, kinds[kind])
            if not kinds[kind]:
                del kinds[kind]
            if (not are_offers or seat.owns(action)) and (whole := self._finished(seat, action)):
                return whole
        return None

    def _finished(self, seat: Seat, action: Action) -> Action | None:
        """Taken through its steps, if there is an allowed way."""
        steps = seat.next_steps(action)
        if steps is None:
            return action if seat.allows(action) else None
        if not isinstance(steps, Destinations):
            return self._among(seat, by_kind(seat.book, list(steps), lambda: seat.view))
        places, to_enemy = sorted(steps.places(), key=attrgetter("id")), self._ranges_for(seat).to_enemy
        while places:
            place = min(self.rng.choices(places, k=FEW), key=to_enemy)
            if whole := self._finished(seat, steps.to(place)):
                return whole
            places.remove(place)
        return None

    def _take(self, seat: Seat, alike: list[Action]) -> Action:
        """The largest attack of a few, or the action that is nearest the enemy. It is taken out of the list."""
        first = alike.pop(self.rng.randrange(len(alike)) if alike[1:] else 0)
        if not (alike and first.place and (first.place.hex or first.form is Form.AIM)):
            return first
        few = [first, *self.rng.sample(alike, min(len(alike), FEW - 1))]
        if first.form is Form.AIM:
            best = max(few, key=lambda action: len(action.pieces))
        elif first.piece in seat.view.position:
            to_enemy = self._ranges_for(seat).to_enemy
            best = min(few, key=lambda action: to_enemy(action.place))
        else:
            return first
        if best is not first:
            alike[alike.index(best)] = first
        return best

    def _ranges_for(self, seat: Seat) -> Ranges:
        key = seat.side, seat.view.position.version(but_for=seat.side)
        if self._ranges is None or self._ranges[0] != key:
            self._ranges = key, Ranges(seat.view, seat.side)
        return self._ranges[1]
