"""What a report says of the game as it stands: the score, and markers that are out of place."""

from collections.abc import Iterator

from adjudicator.engine.findings import Owed, Tally
from adjudicator.engine.rules import Rule, can_wait
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.atomic import STRIKES, unmarked
from adjudicator.games.red_dragon_falling.forces import (
    air,
    box_owner,
    capital,
    cities,
    dam_holder,
    hex_of,
    marker_at,
    side_of,
)
from adjudicator.games.red_dragon_falling.land import BANKS, MONSOON, land, named
from adjudicator.games.red_dragon_falling.ledger import account, marker
from adjudicator.games.red_dragon_falling.terms import SIDES, enemy, space

HEADINGS = (
    "Side",
    "MHP",
    "On the track",
    "Cities north",
    "Cities south",
    "Dam",
    "Chits due",
    "Atomic attacks",
)


class Score(Rule):
    def tallies(self, state: State) -> Iterator[Tally]:
        if state.moment.turn:
            yield Tally("Mandate of Heaven", tuple(self._score(state, side) for side in SIDES), HEADINGS)

    def _score(self, state: State, side: str) -> tuple[str, ...]:
        own, shown = account(state, side), marker(state, side)
        banks = [land(state).banks.get(city) for city in cities(state, side)]
        return (
            self.game.sides[side].name,
            str(own.balance),
            "off the track" if shown is None else str(shown),
            *(str(banks.count(bank)) for bank in BANKS),
            "held" if dam_holder(state) == side else "",
            str(own.owed + (own.due.held if own.due else 0)),
            str(state[STRIKES].get(side, 0)),
        )

    @can_wait
    def owed(self, state: State) -> Iterator[Owed]:
        """The referee is not fooled by these, though a player or a later log's reader might be."""
        if not state.moment.turn:
            return
        for side in SIDES:
            for corps in (
                corps for corps in air(state, side) if box_owner(state, corps.place) == enemy(side)
            ):
                yield Owed(side, f"put {corps.name} in their own air box")
            if (seat := capital(state, side)) and marker_at(state, f"{side}-capital") != seat:
                yield Owed(side, f"put their capital's marker back in {named(state, seat)}", (seat,))
            strikes = state[STRIKES].get(side, 0)
            if strikes and space(marker_at(state, f"{side}-atomic-attacks"), "mhp") != strikes:
                yield Owed(side, f"put their Atomic Attacks marker on {strikes}")
        for unit in state.position.units():
            if (home := hex_of(state, unit)) and home != unit.place:
                yield Owed(side_of(state, unit), f"put {unit.name} back in {named(state, home)}", (home,))
        if (
            state[MONSOON] >= state.moment.turn
            and space(marker_at(state, "monsoon"), "turn") != state[MONSOON]
        ):
            yield Owed("", f"put the Monsoon marker on turn {state[MONSOON]}")
        for place in unmarked(state):
            yield Owed("", f"put a Detonation marker in {place.id}", (place,))
