"""4.0: what the Russian side has ever occupied, and who wins."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, Tally, illegal, legal, listed, places_of, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Objective, Passage, Rule, Verb, only_when_owed
from adjudicator.engine.state import Fact, State
from adjudicator.games.visegrad.names import ALLIED, RUSSIAN, WIDER_WAR
from adjudicator.rules.events import has_happened, record
from wargame import select
from wargame.places import Place
from wargame.sequence import Moment
from wargame.wording import counted

OCCUPIED = Fact[frozenset[Place]](frozenset())
"""Centers and western capitals. With the past unknown, there may be more."""
PASSED_BY = Fact[frozenset[Place]](frozenset())
"""Centers on or beside the cheapest route of a Russian move. The log does not show whether it went through them."""
ENTERED = Fact[frozenset[str]](frozenset())
"""Poland's neighbours, as 12.0 counts them."""
DISPUTED = Fact[frozenset[Place]](frozenset())
"""The last centers, if an illegal move took them: the game is won once a legal one has."""
VICTORY_ROLLED = Fact(False)


def bring_about(state: State, event: str) -> None:
    """Only its turn is kept, so that readings which differ over the phase can still agree."""
    if not has_happened(state, event):
        record(state, event, Moment(state.moment.turn, ""))


CAPITAL_IN_DOUBT = Fact(False)
"""Whether a Russian unit's cheapest route led through a western capital, which it may have gone round."""


class Occupation(Rule):
    def prepare(self) -> None:
        special, world = self.game.rules.special, self.game.world
        self.centers = frozenset(select.places(world, special["centers"]))
        self.western_capitals = frozenset(select.places(world, special["western_capitals"]))
        self.neighbours = {name: frozenset(select.places(world, name)) for name in special["neighbours"]}
        self._prizes = self.centers | self.western_capitals
        self._near_centers = {center: {center, *world.neighbours(center)} for center in self.centers}
        self._abroad = frozenset[Place]().union(*self.neighbours.values())

    def join(self, state: State) -> None:
        places = places_of(state.position.units(RUSSIAN) if state.moment.turn else ())
        state[OCCUPIED] = self._prizes.intersection(places)
        state[ENTERED] = frozenset(country for place in places for country in self.countries_of(place))
        if state[ENTERED]:
            bring_about(state, WIDER_WAR)

    def wrecked(self, state: State) -> int:
        return len(state[OCCUPIED] & self.centers)

    def most_wrecked(self, state: State) -> int:
        return len((state[OCCUPIED] | state[PASSED_BY]) & self.centers)

    def countries_of(self, place: Place) -> list[str]:
        return (
            [name for name, places in self.neighbours.items() if place in places]
            if place in self._abroad
            else []
        )

    def would_take(self, state: State, unit: Piece, place: Place) -> bool:
        is_prize = (place in self._prizes and place not in state[OCCUPIED]) or place in state[DISPUTED]
        is_new = is_prize or not state[ENTERED].issuperset(self.countries_of(place))
        return is_new and state.position.side(unit) == RUSSIAN

    def objectives(self, state: State) -> Iterator[Objective]:
        for center in sorted(self.centers - state[OCCUPIED]):
            yield Objective(center, RUSSIAN, 1 / len(self.centers))

    def passed(self, state: State, passage: Passage) -> None:
        unit = passage.unit
        if state.position.side(unit) != RUSSIAN:
            return
        wanting = (self.centers - state[OCCUPIED]) | state[DISPUTED]
        if on_the_way := passage.route[1:-1]:
            state[CAPITAL_IN_DOUBT] |= not self.western_capitals.isdisjoint(on_the_way)
            state[PASSED_BY] |= {c for c in wanting if not self._near_centers[c].isdisjoint(on_the_way)}
        for place in passage.places:
            for country in self.countries_of(place):
                if country not in state[ENTERED] and passage.enters(self.neighbours[country]):
                    self.enter(state, country, unit, place)
            if place in self._prizes and place not in state[OCCUPIED] and passage.enters({place}):
                state[OCCUPIED] |= {place}
                message = f"{unit.name} occupies {state.world.site(place).name or place.id}"
                if place in self.centers:
                    message += f", which makes {self.wrecked(state)} of {len(self.centers)} centers"
                state.say(legal("victory.objective", f"{message}.", pieces=(unit,), places=(place,)))
        if self.centers <= state[OCCUPIED] and (taken := {c for c in wanting if passage.enters({c})}):
            state[DISPUTED] = wanting if passage.faulted else wanting - taken
            if passage.faulted or not state[DISPUTED]:
                state.win_by(passage, RUSSIAN, "every Industrial Center has been occupied", "4.1")

    def enter(self, state: State, country: str, piece: Piece, place: Place) -> None:
        if country not in state[ENTERED]:
            state[ENTERED] |= {country}
            bring_about(state, WIDER_WAR)
            message = f"{piece.name} is the first to enter {state.world.regions[country].name}."
            state.say(legal("intervention.provoked", message, pieces=(piece,), places=(place,)))

    def tallies(self, state: State) -> Iterator[Tally]:
        at_least, wrecked, rolls = (
            "" if state.known else "at least ",
            self.wrecked(state),
            self.game.die.rolls,
        )
        wins = sum(a + b < wrecked for a in rolls for b in rolls)
        entered = sorted(state.world.regions[name].name for name in state[ENTERED])
        countries = listed(entered) if entered else "none"
        rows = (
            ("Industrial Centers ever occupied", f"{at_least}{wrecked} of {len(self.centers)}"),
            (f"Chance that Russia beats the {self.game.sides[ALLIED].name} side", f"{at_least}{wins} in 36"),
            ("Poland's neighbours entered", countries if state.known else f"{countries} that I saw"),
        )
        yield Tally("Score", rows)


class VictoryRoll(Verb):
    id = "victory-roll"
    forms = (Form.ROLL,)
    buttons = ("victory",)
    faults = ("victory.rolled-twice",)

    def _is_time(self, state: State) -> bool:
        turn, last = state.moment.turn, self.book.last_turn
        return turn > last or (turn == last and "end" in state.phase.does)

    @only_when_owed
    def offers(self, state: State) -> Iterator[Action]:
        if self._is_time(state) and not state[VICTORY_ROLLED]:
            yield self.action()

    def fits(self, state: State, seen: Action) -> bool:
        return self._is_time(state)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if state[VICTORY_ROLLED]:
            yield illegal("victory.rolled-twice", "The victory roll had been made; the first stands.")

    def perform(self, state: State, action: Action) -> None:
        if state[VICTORY_ROLLED]:
            return
        state[VICTORY_ROLLED], occupation = True, self.book[Occupation]
        wrecked = occupation.wrecked(state)
        sums = f"a roll of {action.total} against {counted(wrecked, 'center')} ever occupied"
        if action.total < wrecked:
            state.finish(f"The Russian player wins: {sums}.", "4.0", RUSSIAN)
        elif state.known or action.total >= len(occupation.centers):
            state.finish(f"The Allied player wins: {sums}.", "4.0", ALLIED)
        else:
            message = f"The result depends on earlier logs: I have {sums}, and there may have been more."
            state.say(unchecked("victory.unknown", message))

    def owed(self, state: State) -> Iterator[Owed]:
        if self._is_time(state) and not state[VICTORY_ROLLED]:
            yield Owed(RUSSIAN, "roll two dice for victory", verbs=(self.id,))

    def words(self, state: State, action: Action) -> str:
        return "roll for victory"
