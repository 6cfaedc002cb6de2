"""What things are worth, counted in average units."""

from dataclasses import replace
from statistics import fmean

from adjudicator.engine.figures import Question
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Objective, Rule
from adjudicator.engine.state import State
from wargame.counters import Counter

BODY = 0.3
"""The part of an average unit's worth that lies in being there at all, whatever its factors."""
SUPPORT = 0.15
WON = 1000.0


class Worth:
    def __init__(self, book: Rulebook) -> None:
        self.book, game = book, book.game
        combat = game.rules.combat
        self._values = (combat.attack, combat.defense) if combat else ("", "")
        counters = (game.counters[line.counter] for line in book.scenario.placements)
        units = [Piece("", counter) for counter in counters if counter.kind == "unit"]
        units.sort(key=lambda unit: (self._printed(unit), unit.counter.id))
        self.strength = fmean(map(self._printed, units)) / 2 if units else 0
        """An average unit's combat factor."""
        self.strength = self.strength or 1
        self._army = max(6.0, 0.6 * len(units) / len(game.sides))
        self._typical: dict[str, Counter] = {}
        for side in game.sides:
            if own := [unit.counter for unit in units if game.side_of(unit.face) == side]:
                self._typical[side] = own[len(own) // 2]
        self._first_objectives = self.objectives(book.start())
        self._guesses: dict[str, Counter] = {}
        self._faces: dict[tuple[str, bool], tuple[float, float, float, float]] = {}

    def _printed(self, unit: Piece) -> float:
        return float(sum(unit.number(value) for value in self._values))

    def factors(self, unit: Piece) -> tuple[float, float, float, float]:
        """Its attack, defense, movement and worth, as printed."""
        key = unit.counter.id, unit.back
        known = self._faces.get(key)
        if known is None:
            attack, defense = (float(unit.number(value)) for value in self._values)
            movement = float(unit.number(self.book.game.rules.movement.allowance))
            worth = BODY + (1 - BODY) * (attack + defense) / 2 / self.strength
            known = self._faces[key] = attack, defense, movement, worth
        return known

    def unit(self, unit: Piece) -> float:
        return self.factors(unit)[3]

    def step(self, unit: Piece) -> float:
        """Its next step."""
        return max(self.unit(unit) - self.unit(unit.flipped()), 0.1) if unit.steps > 1 else self.unit(unit)

    def piece(self, state: State, piece: Piece) -> float:
        """To its owner, where it is and as it is marked."""
        if piece.place is None or state.position.role(piece.place):
            return 0
        if not piece.is_unit:
            return SUPPORT * (piece.counter.kind == "support")
        # One that waits in a box does no fighting, but may yet.
        worth = self.unit(piece) * (1 if piece.on_map else 0.5)
        if piece.marks and piece.on_map:
            # A marker is as good or bad as what it does to the unit's factors.
            asked = [
                (printed, float(state.figure(round(printed), Question(what, piece)).value))
                for what, printed in zip(("attack", "defense", "movement"), self.factors(piece), strict=False)
            ]
            worth *= 0.5 + 0.5 * fmean(now / printed if printed else 1 for printed, now in asked)
        return worth

    def victory(self, state: State) -> float:
        """What a whole victory's share is worth. Ground counts for more, and units for less, as time runs out."""
        first = self.book.scenario.first_turn
        gone = (state.moment.turn - first + 1) / (self.book.last_turn - first + 1)
        return self._army * (0.6 + 1.4 * min(max(gone, 0), 1))

    def objectives(self, state: State) -> list[Objective]:
        rules = self.book.having(Rule.objectives)
        return state.remember(
            "objectives", lambda: [each for rule in rules for each in rule.objectives(state)]
        )

    def held_by_standing(self, state: State, side: str) -> list[Objective]:
        """Objectives that are off the list only for as long as the side has a unit in them."""
        listed = {each.place for each in self.objectives(state)}
        places = {each.place for each in self._first_objectives if each.side == side} - listed
        units = [unit for place in places for unit in state.position.units_at(place, side)]
        if not units:
            return []
        without = state.draft()
        for unit in units:
            without.put(unit.moved(None))
        return [each for each in self.objectives(without) if each.side == side and each.place in places]

    def standing(self, state: State, side: str) -> float:
        """How near victory a side is, units aside, as a share."""

        def work_out() -> float:
            shares = sum(each.worth * (-1 if each.side == side else 1) for each in self.objectives(state))
            for rule in self.book.having(Rule.prospects):
                shares += sum(
                    rule.prospects(state, own) * (1 if own == side else -1) for own in state.game.sides
                )
            return shares

        return state.remember(("standing", side), work_out)

    def imagined(self, view: State) -> State:
        """The view, with each unit whose strength it hides taken to be a middling one of its kind."""
        unknown = [
            u for u in view.position if u.is_unit and (u.untried or (u.hidden and not self._printed(u)))
        ]
        if not unknown:
            return view
        state = view.draft()
        for unit in unknown:
            side = view.position.side(unit)
            if guess := self._untried(unit, side) if unit.untried else self._typical.get(side):
                state.put(replace(unit, counter=guess, back=False))
        return state

    def _untried(self, unit: Piece, side: str) -> Counter:
        """With the mean strengths of its side's untried units, which anyone can read off the counter sheet."""
        id_ = f"{unit.counter.id} untried"
        if id_ not in self._guesses:
            game = self.book.game
            mix = [
                Piece("", c)
                for c in game.counters.values()
                if c.back_is == "untried" and game.side_of(c.front) == side
            ]
            means = {value: round(fmean(each.number(value) for each in mix)) for value in self._values}
            face = replace(unit.face, values={**unit.face.values, **means})
            self._guesses[id_] = replace(unit.counter, id=id_, front=face, back=None, back_is="other")
        return self._guesses[id_]
