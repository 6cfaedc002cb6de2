"""Victory by objectives: hexes score for the side that last entered them."""

from collections.abc import Iterator, Mapping

from adjudicator.engine.findings import Tally, legal, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Objective, Passage
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import Informant, Measures, places
from wargame import rules, select
from wargame.conditions import Test, parted
from wargame.places import Place
from wargame.values import Number, spell

HOLDERS = Fact[Mapping[Place, str | None]]({})
"""Each objective's side: empty if nobody's, None if that is not known."""


class Victory(Informant):
    def prepare(self) -> None:
        self.rules = self.game.rules.victory or rules.Victory()
        self._goals = {
            side: select.places(self.game.world, where) for side, where in self.rules.sudden_death.items()
        }

    def join(self, state: State) -> None:
        holders, world = {}, state.world
        for place in select.places(world, self.rules.objectives):
            first = (
                side
                for side, where in self.rules.held_at_start.items()
                if select.picks_place(world, where, place)
            )
            standing = [state.position.side(unit) for unit in state.position.units_at(place)]
            holders[place] = standing[0] if standing else next(first, "") if state.known else None
        state[HOLDERS] = holders

    def would_take(self, state: State, unit: Piece, place: Place) -> bool:
        side = state.position.side(unit)
        return state[HOLDERS].get(place, side) != side or place in self._goals.get(side, ())

    def passed(self, state: State, passage: Passage) -> None:
        unit, side = passage.unit, state.position.side(passage.unit)
        for place in dict.fromkeys((*passage.route[1:], passage.end)):
            if not (side and self.would_take(state, unit, place) and passage.enters({place})):
                continue
            where = state.world.site(place).name or state.world.title(place)
            if place in self._goals.get(side, ()):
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

    def measures(self) -> Measures:
        return {"held": self._held, "points": self._scored}

    def _held(self, state: State, test: Test) -> int | None:
        """A place that is no objective is held by standing in it."""
        where, side = parted(test.argument, "by")
        holders = [
            state[HOLDERS].get(place, side if state.position.units_at(place, side) else "")
            for place in places(state, where)
        ]
        return None if None in holders else holders.count(side)

    def _scored(self, state: State, test: Test) -> Number | None:
        return None if self.score(state, None) else self.score(state, test.argument)

    def objectives(self, state: State) -> Iterator[Objective]:
        points = {place: self._points(state, place) for place in state[HOLDERS]}
        total = sum(points.values()) or 1
        for side in self.game.sides:
            yield from (Objective(place, side, 1) for place in self._goals.get(side, ()))
            wanted = (place for place, holder in state[HOLDERS].items() if holder != side and points[place])
            yield from (Objective(place, side, float(points[place] / total)) for place in wanted)

    def end_phase(self, state: State) -> None:
        if not (state[HOLDERS] and state.is_last_phase):
            return
        scores = {side: self.score(state, side) for side in self.game.sides}
        best, *others = sorted(scores, key=scores.__getitem__, reverse=True)
        lead, unknown = (
            scores[best] - max((scores[side] for side in others), default=0),
            self.score(state, None),
        )
        totals = " to ".join(spell(scores[side]) for side in (best, *others))
        if unknown and unknown >= lead:
            state.say(unchecked("victory.unknown", "Who holds some objectives depends on earlier logs."))
        elif winner := best if lead else self.rules.tie:
            state.finish(f"{state.player(winner)} wins, {totals}.", winner=winner)
        else:
            state.finish(f"The game is drawn, {totals}.")

    def tallies(self, state: State) -> Iterator[Tally]:
        if state[HOLDERS]:
            rows = [(side.name, spell(self.score(state, id_))) for id_, side in self.game.sides.items()]
            unknown = [("Not known", spell(self.score(state, None)))] if self.score(state, None) else []
            yield Tally("Victory points", (*rows, *unknown))
