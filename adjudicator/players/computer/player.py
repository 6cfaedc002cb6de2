"""Decides what to do next. Moves and attacks are planned for the whole side, and all else is tried out."""

import random
from collections import Counter, deque
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from adjudicator.engine.actions import COMBAT, Action, Form
from adjudicator.engine.findings import ids, places_of
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.state import State
from adjudicator.players.computer.distances import Distances
from adjudicator.players.computer.fights import FORBIDDEN, Allotment, Fights
from adjudicator.players.computer.lookahead import DEPTH, Lookahead
from adjudicator.players.computer.marches import Marches
from adjudicator.players.computer.outlook import Goal, Outlook
from adjudicator.players.computer.results import by_preference, is_a_result
from adjudicator.players.computer.worth import Worth
from adjudicator.players.seat import Seat
from adjudicator.rules.attacks import Attack
from adjudicator.rules.fights import PLANS
from wargame.places import Place
from wargame.sequence import Moment

SHORTLIST = 6
"""How many actions of one verb are tried out."""
ENOUGH = 0.01
"""The least gain that is worth acting for."""
WEARINESS = 0.02
"""For doing the very same thing again in one phase. It grows, so that no circle goes on for ever."""

Option = tuple[float, Action]


@lru_cache(4)
def _study(book: Rulebook) -> Fights:
    """What serves every game of one scenario."""
    return Fights(Worth(book), Distances(book.game.world))


class Computer:
    def __init__(self, rng: random.Random, spared: Collection[str] = ()) -> None:
        """It leaves `spared` pieces where they are, if it can."""
        self.rng, self._spared = rng, spared
        self._moment: Moment | None = None
        self._tasks: dict[str, Goal] = {}
        """Where its units were bound when they last marched."""

    def _begin(self, seat: Seat) -> None:
        self._moment = seat.moment
        self._fights = _study(seat.view.book)
        self._orders: deque[list[Action]] = deque()
        self._assaults: deque[tuple[Place, list[Piece]]] = deque()
        self._marched = Counter(self._spared)
        self._done: Counter[Action] = Counter()
        self._tried: dict[Action, list[Option]] = {}
        self._seen: tuple[Hashable, Outlook, Allotment] | None = None

    def choose(self, seat: Seat) -> Action | None:
        if seat.moment != self._moment:
            self._begin(seat)
        action = (None if seat.duty else self._next_order(seat) or self._as_planned(seat)) or self._decide(
            seat
        )
        if action:
            self._done[action] += 1
        return action

    def _next_order(self, seat: Seat) -> Action | None:
        while self._orders:
            ways = self._orders.popleft()
            if seat.still_offers(ways[0]._replace(place=None)) and (
                action := next(filter(seat.allows, ways), None)
            ):
                return action
        return None

    def _as_planned(self, seat: Seat) -> Action | None:
        """Goes on with its attacks, and spares the rules the listing of every other that it might make."""
        view = seat.view
        if not (view[PLANS] or self._assaults):
            return None
        state = self._fights.worth.imagined(view)
        if view[PLANS]:
            offers = [each for each in seat.offers_but(Attack.id) if not self._is_march(seat, state, each)]
            best = self._best(self._tried_out(seat, state, offers, is_declared=True), 99 * FORBIDDEN)
            return best[1] if best else None
        while self._assaults:
            target, units = self._assaults.popleft()
            left = [state[unit.id] for unit in units if state[unit.id].place == unit.place]
            if left and (attack := self._attack(seat, state, target, left, forced=False)):
                return attack[1]
        return None

    def _decide(self, seat: Seat) -> Action | None:
        offers = seat.offers
        if not offers:
            return None
        if seat.duty and not (offers[1:] or seat.may_stop or seat.has_steps(offers[0])):
            return offers[0] if seat.allows(offers[0]) else None
        state = self._fights.worth.imagined(seat.view)
        if is_a_result(seat, state):
            return next(filter(seat.allows, by_preference(state, self._look(seat, state)[0], offers)), None)
        marches, aims, others = [], [], []
        for offer in offers:
            if offer.form is Form.AIM and offer.verb == Attack.id:
                aims.append(offer)
            elif not seat.duty and self._is_march(seat, state, offer):
                marches.append(offer)
            elif offer.form is not Form.CANCEL:
                others.append(offer)
        # Once an attack is declared it is seen through.
        is_declared = any(offer.form is Form.CANCEL or offer.option == COMBAT for offer in offers)
        options = self._tried_out(seat, state, others, is_declared)
        options += self._attacks(seat, state, aims, forced=False) if aims and not is_declared else ()
        if best := self._best(options, FORBIDDEN * 99 if is_declared or seat.duty else ENOUGH):
            return None if seat.duty and seat.may_stop and best[0] < ENOUGH else best[1]
        if action := self._march(seat, state, [each for each in marches if not self._marched[each.piece]]):
            return action
        if seat.may_stop:
            return None
        return self._as_needs_must(seat, state, marches, aims, options, is_declared)

    def _as_needs_must(
        self,
        seat: Seat,
        state: State,
        marches: Sequence[Action],
        aims: Sequence[Action],
        options: list[Option],
        is_declared: bool,
    ) -> Action | None:
        """Nothing is worth doing, but the rules will not let the phase end."""
        named = {piece.id for piece in seat.unfinished.pieces} if seat.unfinished else set()
        again = [each for each in marches if each.piece in named and self._marched[each.piece] < 3]
        self._seen = None
        if action := self._march(seat, state, again):
            return action
        if is_declared:
            options += [(-0.1 * len(aim.pieces), aim) for aim in aims if seat.allows(aim)]
            options += [(-2, each) for each in seat.offers if each.form is Form.CANCEL and seat.allows(each)]
        else:
            options += self._attacks(seat, state, aims, forced=True)
        used = Counter(action.piece for action in self._done.elements() if action.piece)
        options = [(gain - used[action.piece] / 4, action) for gain, action in options]
        wanted = [option for option in options if named.intersection(option[1].pieces)]
        for offer in () if wanted else self.rng.sample(again, len(again)):
            if action := next(filter(seat.allows, seat.choices(offer)), None):
                self._marched[offer.piece] += 1
                return action
        best = self._best(wanted or options, float("-inf"))
        return best[1] if best else None

    def _best(self, options: Iterable[Option], least: float) -> Option | None:
        weighed = [(gain - WEARINESS * self._done[action] ** 2, action) for gain, action in options]
        best = max(weighed, key=lambda option: option[0], default=None)
        return best if best and best[0] >= least else None

    def _look(self, seat: Seat, state: State) -> tuple[Outlook, Allotment]:
        """Afresh when the enemy has moved, unless that is only how an attack came out."""
        only_combat = "combat" in state.phase.does and "movement" not in state.phase.does
        if self._seen and (seat.duty or only_combat):
            return self._seen[1:]
        key = frozenset(unit.place for unit in state.position.enemies(seat.side))
        if self._seen is None or self._seen[0] != key:
            fights = self._fights
            outlook = Outlook(state, seat.side, fights.worth, fights.distances, self.rng)
            outlook.tasks.update(self._tasks if only_combat else {})
            self._seen = key, outlook, Allotment(fights, {at: v / 2 for at, v in outlook.prizes.items()})
        return self._seen[1:]

    # Moves.

    def _is_march(self, seat: Seat, state: State, offer: Action) -> bool:
        if offer.form is not Form.DRAG or offer.place or len(offer.pieces) != 1:
            return False
        unit = state.position.pieces.get(offer.piece)
        return bool(
            unit and unit.is_unit and state.position.side(unit) == seat.side and seat.has_steps(offer)
        )

    def _march(self, seat: Seat, state: State, offers: Sequence[Action]) -> Action | None:
        if not offers:
            return None
        ways: dict[str, dict[str, Action]] = {}
        exits: list[Action] = []
        # Of two ways to one place, the plainer is kept.
        for offer in sorted(offers, key=lambda offer: not offer.option):
            ends = ways.setdefault(offer.piece, {})
            for way in seat.choices(offer):
                if way.place and (way.place.hex or is_on_map(way.place)):
                    ends[way.place.id] = way
                elif way.place:
                    exits.append(way)
        self._marched.update(ways.keys())
        fights = self._fights
        outlook = Outlook(state, seat.side, fights.worth, fights.distances, self.rng)
        ahead = Lookahead(state, outlook, fights, self.rng)
        for way in exits:
            if way.piece in ways and state[way.piece].on_map and ahead.gain(way, depth=0) > ENOUGH:
                self._orders.append([way])
                del ways[way.piece]
        self._orders.extend(Marches(outlook, fights, ways).plan(_combat_follows(state)))
        self._seen, self._tasks = None, outlook.tasks
        return self._next_order(seat)

    # Attacks.

    def _attacks(self, seat: Seat, state: State, aims: Sequence[Action], forced: bool) -> list[Option]:
        """The best one, if there is any. In a phase that is only for combat, the rest are kept to follow it."""
        combat = state.game.rules.combat
        forced = forced or bool(combat and combat.mandatory and not seat.may_stop)
        plans = deque(self._look(seat, state)[1].attacks(state, _openings(state, aims), forced))
        while plans:
            _, target, units = plans.popleft()
            if attack := self._attack(seat, state, target, units, forced):
                if state.book.find(Attack) and "movement" not in state.phase.does and not forced:
                    self._assaults = deque((target, units) for gain, target, units in plans if gain > ENOUGH)
                return [attack]
        fresh = (aim for aim in aims if forced and not self._done[aim] and not seat.why_not_attack(aim))
        return [(FORBIDDEN, aim) for aim in islice(fresh, 1)]

    def _attack(
        self, seat: Seat, state: State, target: Place, units: list[Piece], forced: bool
    ) -> Option | None:
        """If the units may not all join in, as in an overrun, those of one hex may."""
        (outlook, allotment), attack = self._look(seat, state), state.book.find(Attack)
        stacks = [[unit for unit in units if unit.place == place] for place in places_of(units)]
        for force in [units, *stacks] if stacks[1:] else stacks:
            gain = allotment.gain(state, target, force)
            if gain <= (FORBIDDEN if forced else ENOUGH):
                continue
            named = attack.completed(state, target, ids(force)) if attack else ids(force)
            action = Action(Attack.id, Form.AIM, named or (), target)
            if named and self._done[action] < 2 + forced and not seat.why_not_attack(action):
                return gain + self._price(state, outlook, action), action
        return None

    def _price(self, state: State, outlook: Outlook, aim: Action) -> float:
        """A game with a way of attacking of its own may charge for it."""
        if state.book.find(Attack):
            return 0
        return min(Lookahead(state, outlook, self._fights, self.rng).gain(aim, depth=1), 0)

    # Everything else.

    def _tried_out(
        self, seat: Seat, state: State, offers: Sequence[Action], is_declared: bool
    ) -> list[Option]:
        if not offers:
            return []
        if not offers[1:] and is_declared and not seat.has_steps(offers[0]):
            return [(0, offers[0])] if seat.allows(offers[0]) else []
        ahead = Lookahead(state, self._look(seat, state)[0], self._fights, self.rng)

        if len(offers) > 3 * SHORTLIST and not (seat.duty or is_declared):
            return self._sifted(seat, state, ahead, offers)
        found = list(_wholes(seat, state, ahead, offers, SHORTLIST))
        if not found and (seat.duty or not seat.may_stop):
            found = list(islice(_wholes(seat, state, ahead, offers, 10_000), SHORTLIST))
        if seat.duty and len(found) == 1 and not seat.may_stop:
            return [(0, found[0])]
        # Pieces that are only moved or turned over can be judged by where that leaves them.
        plain = all(each.form in (Form.DRAG, Form.FLIP, Form.NONE) for each in found)
        crowding = any(is_on_map(each.place) and state.position.units_at(each.place)[1:] for each in found)
        depth = 0 if seat.duty and plain and not (seat.duty.optional and crowding) else DEPTH
        # A secret choice is worth nothing that can be seen, and is best left to chance.
        return [
            (
                ENOUGH + self.rng.random() / 100 if action.form is Form.DIAL else ahead.gain(action, depth),
                action,
            )
            for action in found
        ]

    def _sifted(self, seat: Seat, state: State, ahead: Lookahead, offers: Sequence[Action]) -> list[Option]:
        """Where there is much on offer, a few more things are tried each time, and the best so far is tried again."""
        tried, fresh = self._tried, set()

        def try_out(offer: Action) -> None:
            tried[offer] = [
                (ahead.gain(action), action) for action in _wholes(seat, state, ahead, [offer], 2)
            ]
            fresh.add(offer)

        def gain_of(offer: Action) -> float:
            return max((gain for gain, _ in tried.get(offer, ())), default=FORBIDDEN)

        for _ in range(SHORTLIST):
            for offer in ahead.shortlist(state, (each for each in offers if each not in tried), 2):
                try_out(offer)
            while (best := max(offers, key=gain_of)) not in fresh:
                try_out(best)
            if gain_of(best) > ENOUGH:
                break
        return [option for offer in offers if offer in fresh for option in tried[offer]]


def _wholes(
    seat: Seat, state: State, ahead: Lookahead, actions: Iterable[Action], most: int
) -> Iterator[Action]:
    """The likeliest few that are allowed, each taken through all its steps."""
    for action in ahead.shortlist(state, actions, most):
        if seat.has_steps(action):
            yield from _wholes(seat, state, ahead, seat.choices(action), 2 if most == SHORTLIST else most)
        elif seat.allows(action):
            yield action


def _openings(state: State, aims: Sequence[Action]) -> dict[Place, list[Piece]]:
    """Each target, with the units that could attack it. An offer may also name others that must go with them."""
    found: dict[Place, dict[str, Piece]] = {}
    for aim in aims:
        if aim.place:
            found.setdefault(aim.place, {}).update(
                (id_, state[id_]) for id_ in aim.pieces if id_ in state.position
            )
    attack = state.book.find(Attack)
    alone = (
        attack.openings(state)
        if attack
        else {target: list(units.values()) for target, units in found.items()}
    )
    return {target: units for target, units in alone.items() if target in found and units}


def _combat_follows(state: State) -> bool:
    """Whether this side may attack before anyone else moves."""
    moment = state.moment
    for _ in range(4 if moment.turn else 0):
        does = state.game.sequence.phase(moment).does
        if "combat" in does:
            return state.side_in(moment) in ("", state.side)
        if moment != state.moment and "movement" in does and state.side_in(moment) != state.side:
            break
        moment = state.book.after(moment)
    return False
