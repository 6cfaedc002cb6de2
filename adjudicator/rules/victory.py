"""Victory by objectives: hexes score for the side that last entered them."""

from collections.abc import Iterator
from functools import partial

from adjudicator.referee.chapter import Chapter, Passage
from adjudicator.referee.findings import Tally, legal, unchecked
from adjudicator.table.position import Piece
from wargame import rules, select
from wargame.places import Place
from wargame.values import Number, spell


class Victory(Chapter):
    def join(self) -> None:
        self.rules = self.game.rules.victory or rules.Victory()
        self.holders: dict[Place, str | None] = {}
        """Each objective's side: empty if nobody's, None if that is not known."""
        for place in select.places(self.world, self.rules.objectives):
            first = (
                s
                for s, where in self.rules.held_at_start.items()
                if select.picks_place(self.world, where, place)
            )
            standing = [self.position.side(unit) for unit in self.position.units_at(place)]
            self.holders[place] = standing[0] if standing else next(first, "") if self.referee.known else None
        self._goals = {
            side: select.places(self.world, where) for side, where in self.rules.sudden_death.items()
        }

    def would_matter(self, unit: Piece, place: Place) -> bool:
        side = self.position.side(unit)
        return self.holders.get(place, side) != side or place in self._goals.get(side, ())

    def passed(self, passage: Passage) -> None:
        side, title = self.position.side(passage.unit), self.world.title
        name = self.game.sides[side].name if side else ""
        for place in dict.fromkeys((*passage.route, *passage.stops)):
            if not (side and self.would_matter(passage.unit, place) and passage.enters({place})):
                continue
            where = self.world.site(place).name or title(place)
            if place in self._goals.get(side, ()):
                rule = self.game.rules.numbers.get("victory.sudden-death", "")
                self.referee.win_by(passage, side, f"{passage.unit.name} has entered {where}", rule)
            else:
                passage.undo.append(partial(self.holders.update, {place: self.holders[place]}))
                self.holders[place] = side
                self.referee.rule(
                    legal("victory.objective", f"{where} is now {name}.", places=(place,)), passage.when
                )

    def score(self, side: str | None) -> Number:
        held = (self.world.site(place) for place, holder in self.holders.items() if holder == side)
        values = (site.values.get(self.rules.points, 0) if self.rules.points else 1 for site in held)
        return sum(value for value in values if not isinstance(value, str))

    def end_phase(self) -> None:
        if not self.holders or self.referee.after(self.referee.moment).turn <= self.referee.last_turn:
            return
        best, *others = sorted(self.game.sides, key=self.score, reverse=True)
        lead = self.score(best) - max(map(self.score, others), default=0)
        scores = " to ".join(spell(self.score(side)) for side in (best, *others))
        if self.score(None) and self.score(None) >= lead:
            self.referee.rule(
                unchecked("victory.unknown", "Who holds some objectives depends on earlier logs.")
            )
        elif winner := best if lead else self.rules.tie:
            self.referee.finish(f"The {self.game.sides[winner].name} player wins, {scores}.")
        else:
            self.referee.finish(f"The game is drawn, {scores}.")

    def tallies(self) -> Iterator[Tally]:
        if self.holders:
            rows = [(side.name, spell(self.score(id_))) for id_, side in self.game.sides.items()]
            unknown = [("Not known", spell(self.score(None)))] if self.score(None) else []
            yield Tally("Victory points", (*rows, *unknown))
