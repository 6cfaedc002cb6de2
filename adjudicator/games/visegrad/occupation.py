"""4.0: what the Russian side has ever occupied, and who wins."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from adjudicator.games.visegrad.names import ALLIED, RUSSIAN, is_roll
from adjudicator.referee.chapter import Chapter, Need, Passage
from adjudicator.referee.findings import Awaited, Tally, illegal, legal, listed, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame import select
from wargame.places import Place
from wargame.sequence import SETUP
from wargame.wording import counted


class Occupation(Chapter):
    faults = ("victory.rolled-twice",)

    def join(self) -> None:
        special = self.game.rules.special
        self.centers = frozenset(select.places(self.world, special["centers"]))
        self.western_capitals = frozenset(select.places(self.world, special["western_capitals"]))
        self.neighbours = {name: frozenset(select.places(self.world, name)) for name in special["neighbours"]}
        self.occupied: set[Place] = set()
        """Centers and western capitals. With the past unknown, there may be more."""
        self.entered: set[str] = set()
        """Poland's neighbours, as 12.0 counts them."""
        self.overflown = False
        """Whether any Russian piece at all has been in one of them (7.5)."""
        self._disputed: frozenset[Place] = frozenset()
        """The last centers, if an illegal move took them: the game is won once a legal one has."""
        self._rolled = False
        self._first_die: tuple[int, ...] = ()
        for unit in self.position.units(RUSSIAN) if self.referee.moment.phase != SETUP else ():
            if unit.place:
                self.occupied.update({unit.place} & (self.centers | self.western_capitals))
                self.entered.update(self.countries_of(unit.place))

    @property
    def wrecked(self) -> int:
        return len(self.occupied & self.centers)

    def countries_of(self, place: Place) -> list[str]:
        return [name for name, places in self.neighbours.items() if place in places]

    def _is_new_prize(self, place: Place) -> bool:
        return (place in self.centers or place in self.western_capitals) and place not in self.occupied

    def would_matter(self, unit: Piece, place: Place) -> bool:
        if self.position.side(unit) != RUSSIAN:
            return False
        is_prize = self._is_new_prize(place) or place in self._disputed
        return is_prize or not self.entered.issuperset(self.countries_of(place))

    def passed(self, passage: Passage) -> None:
        if self.position.side(passage.unit) != RUSSIAN:
            return
        wanting = (self.centers - self.occupied) | self._disputed
        for place in dict.fromkeys((*passage.route, *passage.stops)):
            for country in self.countries_of(place):
                if country not in self.entered and passage.enters(self.neighbours[country]):
                    self.enter(country, passage.unit)
                    passage.undo.append(partial(self.entered.discard, country))
            if self._is_new_prize(place) and passage.enters({place}):
                self.occupied.add(place)
                passage.undo.append(partial(self.occupied.discard, place))
                count = f", which makes {self.wrecked} of {len(self.centers)} centers" * (
                    place in self.centers
                )
                message = f"{passage.unit.name} occupies {self.world.site(place).name or place.id}{count}."
                self.referee.rule(
                    legal("victory.objective", message, pieces=(passage.unit,), places=(place,)), passage.when
                )
        if self.wrecked == len(self.centers) and (taken := {c for c in wanting if passage.enters({c})}):
            passage.undo.append(partial(setattr, self, "_disputed", self._disputed))
            self._disputed = wanting if passage.faulted else wanting - taken
            if passage.faulted or not self._disputed:
                self.referee.win_by(passage, RUSSIAN, "every Industrial Center has been occupied", "4.1")

    def enter(self, country: str, piece: Piece) -> None:
        if country not in self.entered:
            self.entered.add(country)
            message = f"{piece.name} is the first to enter {self.world.regions[country].name}."
            self.referee.rule(legal("intervention.provoked", message, pieces=(piece,)))

    def _is_over(self) -> bool:
        turn, last = self.referee.moment.turn, self.referee.last_turn
        return turn > last or (turn == last and "end" in self.referee.phase.does)

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        final = isinstance(event, ev.Rolled) and event.purpose == "victory"
        return (
            Need("end", plain=True) if final and self.referee.moment.turn == self.referee.last_turn else None
        )

    def judge(self, event: ev.Event) -> bool:
        if not (isinstance(event, ev.Rolled) and self._is_over()):
            return False
        if is_roll(event, "") and not self._rolled:
            # The two dice may be rolled one at a time.
            event, self._first_die = replace(event, dice=self._first_die + event.dice), event.dice
            if len(event.dice) == 1:
                return True
        if not is_roll(event, "victory", dice=2):
            return False
        sums = f"a roll of {event.total} against {counted(self.wrecked, 'center')} ever occupied"
        if self._rolled:
            self.referee.rule(
                illegal("victory.rolled-twice", "The victory roll had been made; the first stands.")
            )
        elif event.total < self.wrecked:
            self.referee.finish(f"The Russian player wins: {sums}.", "4.0")
        elif self.referee.known or event.total >= len(self.centers):
            self.referee.finish(f"The Allied player wins: {sums}.", "4.0")
        else:
            message = f"The result depends on earlier logs: I have {sums}, and there may have been more."
            self.referee.rule(unchecked("victory.unknown", message))
        self._rolled = True
        return True

    def awaited(self) -> Iterator[Awaited]:
        if self._is_over() and not self._rolled:
            yield Awaited(RUSSIAN, "roll two dice for victory")

    def tallies(self) -> Iterator[Tally]:
        at_least = "" if self.referee.known else "at least "
        wins = sum(a + b < self.wrecked for a in self.game.die.rolls for b in self.game.die.rolls)
        countries = (
            listed(sorted(self.world.regions[name].name for name in self.entered)) if self.entered else "none"
        )
        yield Tally(
            "Score",
            (
                ("Industrial Centers ever occupied", f"{at_least}{self.wrecked} of {len(self.centers)}"),
                (
                    f"Chance that Russia beats the {self.game.sides[ALLIED].name} side",
                    f"{at_least}{wins} in 36",
                ),
                (
                    "Poland's neighbours entered",
                    countries if self.referee.known else f"{countries} that I saw",
                ),
            ),
        )
