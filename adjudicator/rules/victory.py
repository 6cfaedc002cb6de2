"""Victory points: objectives score for the side that last entered them, and the game's `scores` for anything else."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from math import inf
from typing import NamedTuple

from adjudicator.engine.findings import Tally, legal, listed, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Objective, Passage
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import amount, holds, passes
from adjudicator.rules.picking import places
from adjudicator.rules.scene import Amount, Informant, Measures, Scene
from wargame import conditions, rules, select
from wargame.conditions import Test, measure, parted
from wargame.places import Place
from wargame.values import Number, spell
from wargame.victory_settings import Level, Score

HOLDERS = Fact[Mapping[Place, str | None]]({})
"""Each objective's side: empty if nobody's, None if that is not known."""
BANKED = Fact[Mapping[tuple[str, str], Number]]({})
"""By score and side: what has been scored as turns ended."""
AGREED = ("scenario", "option")
"""The words of a condition that are settled before play."""
DECIDING = 0.9
"""Not a whole victory, as the place must still be held when the level is tested."""
LEAST_SCALE = 20
"""To a computer player, a game is worth at least this many points."""


class OpenLevel(NamedTuple):
    """One that can come about in this scenario, with these options."""

    level: Level
    ways: list[list[Test]]
    """What is left of its condition for play to decide."""

    @property
    def is_certain(self) -> bool:
        return not all(self.ways)


def ends_turn(state: State) -> bool:
    """Whether no more phases are played in this turn."""
    moment = state.book.after(state.moment)
    while moment.turn == state.moment.turn and state.skips(moment):
        moment = state.book.after(moment)
    return 0 < state.moment.turn < moment.turn


def ends_game(state: State) -> bool:
    return state.moment.turn >= state.book.last_turn and ends_turn(state)


def _asks_to_hold(level: Level, test: Test) -> bool:
    return test.word == "held" and test.wanted and parted(test.argument, "by")[1] == level.winner


class Victory(Informant):
    def prepare(self) -> None:
        self.rules = self.game.rules.victory or rules.Victory()
        self._goals = {
            side: select.places(self.game.world, where) for side, where in self.rules.sudden_death.items()
        }
        self._open: list[OpenLevel] | None = None

    def join(self, state: State) -> None:
        holders, world = {}, state.world
        held = self.book.scenario.held_at_start or self.rules.held_at_start
        for place in select.places(world, self.rules.objectives):
            first = (side for side, where in held.items() if select.picks_place(world, where, place))
            standing = [state.position.side(unit) for unit in state.position.units_at(place)]
            holders[place] = standing[0] if standing else next(first, "") if state.known else None
        state[HOLDERS] = holders

    def would_take(self, state: State, unit: Piece, place: Place) -> bool:
        side = state.position.side(unit)
        return state[HOLDERS].get(place, side) != side or place in self._goals.get(side, ())

    def passed(self, state: State, passage: Passage) -> None:
        if not (state[HOLDERS] or self._goals):
            return
        unit, side = passage.unit, state.position.side(passage.unit)
        holders, goals = state[HOLDERS], self._goals.get(side, ())
        for place in (place for place in passage.places if place in holders or place in goals):
            if not (side and self.would_take(state, unit, place) and passage.enters({place})):
                continue
            where = state.world.site(place).name or state.world.title(place)
            if place in goals:
                rule = self.game.rules.numbers.get("victory.sudden-death", "")
                state.win_by(passage, side, f"{unit.name} has entered {where}", rule)
            else:
                state[HOLDERS] = {**state[HOLDERS], place: side}
                message = f"{where} is now {self.game.sides[side].name}."
                state.say(legal("victory.objective", message, pieces=(unit,), places=(place,)))

    def score(self, state: State, side: str | None) -> Number:
        return sum(self._points(state, place) for place, holder in state[HOLDERS].items() if holder == side)

    def _points(self, state: State, place: Place) -> Number:
        value = state.world.site(place).values.get(self.rules.points, 0) if self.rules.points else 1
        return 0 if isinstance(value, str) else value

    def has_points(self, state: State) -> bool:
        return bool(state[HOLDERS] or self.rules.scores) and not self.is_by_places_alone(state)

    def open_levels(self, state: State) -> list[OpenLevel]:
        if self._open is None:
            self._open = []
            for level in self.rules.levels.values():
                ways = [
                    [test for test in group if test.word not in AGREED]
                    for group in conditions.parse(level.when) or [()]
                    if all(passes(state, test, Scene()) for test in group if test.word in AGREED)
                ]
                if ways and not (level.tested == "at-end" and any(each.is_certain for each in self._open)):
                    self._open.append(OpenLevel(level, ways))
        return self._open

    def is_by_places_alone(self, state: State) -> bool:
        """As in a short scenario that asks only who holds one village, in a game that otherwise counts points."""
        levels = self.open_levels(state)
        tests = [(each.level, test) for each in levels for way in each.ways for test in way]
        return (
            any(each.is_certain for each in levels)
            and bool(tests)
            and all(_asks_to_hold(level, test) for level, test in tests)
        )

    def _earned(self, state: State, score: Score, side: str) -> Number | None:
        """As things stand; None if that is not known."""
        truth = score.side in ("", side) and holds(state, score.when, Scene(side))
        count = amount(state, measure(score.per), Scene(side)) if truth and score.per else truth
        return None if count is None else 0 if isinstance(count, float) else score.points * count

    def _scored(self, state: State, score: Score, side: str) -> Number | None:
        if not score.each_turn:
            return self._earned(state, score, side)
        return state[BANKED].get((score.id, side), 0) if state.known or score.side not in ("", side) else None

    def _besides_objectives(self, state: State, side: str) -> Number | None:
        parts = [self._scored(state, score, side) for score in self.rules.scores.values()]
        return None if None in parts else sum(filter(None, parts))

    def points(self, state: State, side: str) -> Number | None:
        more = self._besides_objectives(state, side)
        return None if more is None or self.score(state, None) else self.score(state, side) + more

    def measures(self) -> Measures:
        return {"held": self._held, "points": self._compared, "lead": self._compared, "ratio": self._compared}

    def _compared(self, state: State, test: Test, scene: Scene) -> Amount:
        points = {side: self.points(state, side) for side in self.game.sides}
        own = points.pop(test.argument)
        if own is None or test.word == "points":
            return own
        if None in points.values():
            return None
        best = max((each or 0 for each in points.values()), default=0)
        if test.word == "lead":
            return own - best
        return Fraction(own) / best if best > 0 else inf if own > 0 else 1

    def _held(self, state: State, test: Test, scene: Scene) -> int | None:
        """A place that is no objective is held by standing in it."""
        where, side = parted(test.argument, "by")
        holders = [
            state[HOLDERS].get(place, side if state.position.units_at(place, side) else "")
            for place in places(state, where)
        ]
        return None if None in holders else holders.count(side)

    def prospects(self, state: State, side: str) -> float:
        if not self.has_points(state):
            return 0
        scale = max(sum(self._points(state, place) for place in state[HOLDERS]), LEAST_SCALE)
        return float((self._besides_objectives(state, side) or 0) / scale)

    def objectives(self, state: State) -> Iterator[Objective]:
        scoring = state[HOLDERS] if self.has_points(state) else {}
        points = {place: self._points(state, place) for place in scoring}
        total = sum(points.values()) or 1
        for side in self.game.sides:
            yield from (Objective(place, side, 1) for place in self._goals.get(side, ()))
            wanted = (place for place, holder in scoring.items() if holder != side and points[place])
            yield from (Objective(place, side, float(points[place] / total)) for place in wanted)
        yield from (each for each in self._deciding(state) if state[HOLDERS].get(each.place) != each.side)

    def _deciding(self, state: State) -> Iterator[Objective]:
        """The places that a victory level asks its winner to hold, and asks no more of in this scenario."""
        for level, ways in self.open_levels(state):
            for way in (way for way in ways if all(test.word == "held" and test.wanted for test in way)):
                for test in (test for test in way if _asks_to_hold(level, test)):
                    places = select.places(state.world, parted(test.argument, "by")[0])
                    yield from (Objective(place, level.winner, DECIDING / len(places)) for place in places)

    def end_phase(self, state: State) -> None:
        kept = [score for score in self.rules.scores.values() if score.each_turn]
        for score, side in product(kept, self.game.sides) if kept and ends_turn(state) else ():
            if earned := self._earned(state, score, side):
                state[BANKED] = {
                    **state[BANKED],
                    (score.id, side): state[BANKED].get((score.id, side), 0) + earned,
                }
                message = f"{state.player(side)} scores {spell(earned)} for {score.name}."
                state.say(legal("victory.scored", message, rule=score.rule))
        if self.game.rules.bespoke and self.has_points(state) and state.is_last_phase:
            self.decide(state)

    def decide(self, state: State) -> None:
        """By points alone."""
        more = {side: self._besides_objectives(state, side) for side in self.game.sides}
        scores = {side: self.score(state, side) + (more[side] or 0) for side in self.game.sides}
        best, *others = sorted(scores, key=scores.__getitem__, reverse=True)
        lead, unknown = (
            scores[best] - max((scores[side] for side in others), default=0),
            self.score(state, None),
        )
        totals = " to ".join(spell(scores[side]) for side in (best, *others))
        if None in more.values():
            state.say(unchecked("victory.unknown", "Some victory points depend on earlier logs."))
        elif unknown and unknown >= lead:
            state.say(unchecked("victory.unknown", "Who holds some objectives depends on earlier logs."))
        elif winner := best if lead else self.rules.tie:
            state.finish(f"{state.player(winner)} wins, {totals}.", winner=winner)
        else:
            state.finish(f"The game is drawn, {totals}.")

    def totals(self, state: State) -> str:
        """A sentence to add to a result, if the points are known."""
        points = [(side.name, self.points(state, id_)) for id_, side in self.game.sides.items()]
        known = [f"{name} {spell(number)}" for name, number in points if number is not None]
        return f" The points are {listed(known)}." if len(known) == len(points) else ""

    def tallies(self, state: State) -> Iterator[Tally]:
        if not self.has_points(state):
            return
        rows = []
        for id_, side in self.game.sides.items():
            parts = [(each.name, self._scored(state, each, id_)) for each in self.rules.scores.values()]
            held = self.score(state, id_)
            total = held + sum(number or 0 for _, number in parts)
            told = [f"{name} {'not known' if n is None else spell(n)}" for name, n in parts if n != 0]
            sums = f" ({', '.join([f'objectives {spell(held)}', *told] if held else told)})" if told else ""
            rows.append((side.name, spell(total) + sums))
        unknown = [("Not known", spell(self.score(state, None)))] if self.score(state, None) else []
        yield Tally("Victory points", (*rows, *unknown))
