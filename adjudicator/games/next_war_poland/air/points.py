"""The Standard campaign's air points, and bases that are captured [S6.1, S6.3, S6.4, S6.5.4, S7.3.3, 6.6.2, 13.1]."""

import math
from collections.abc import Iterator, Mapping

from adjudicator.engine import slips
from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Owed, legal, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.combat.support import AIR_POINTS
from adjudicator.games.next_war_poland.movement.helicopters import FLEEING
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND, OPENING_PHASES, WarRule
from adjudicator.games.next_war_poland.setting.facts import count_up
from adjudicator.games.next_war_poland.setting.steps import WarRoll
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.tracks import AIR_LEVEL, Tracks
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.strikes.damage import MISSIONS_USED, Damage
from adjudicator.games.next_war_poland.territory.control import SWEDEN, Control
from adjudicator.rules.chart_rolls import ChartRoll, Effect, chart_of
from wargame.errors import InputError
from wargame.wording import counted

SWEDISH_POINTS = 3
SHARE = {"clear": 1, "overcast": 2, "storm": 4}
LOST = Fact[Mapping[str, int]]({})
"""Air points that are gone for good."""
ROLLED_FOR = Fact[frozenset[str]](frozenset())
"""Captured airbases."""
OVERRUN = Fact[frozenset[str]](frozenset(), "turn")
"""Helicopters that have had their roll."""


def lose_air_point(rule: WarRule, state: State, side: str) -> None:
    """The short scenarios keep no count."""
    if rule.terms.campaign:
        count_up(state, LOST, side)


def settle_the_sky(rule: WarRule, state: State, counts: Mapping[str, int], by_ratio: bool, firm: bool) -> int:
    """Sets the Air Superiority marker, and gives the Allies' lead in levels."""
    chart = chart_of(rule.game, "air-levels")
    low, high = sorted(max(count, 1) for count in counts.values())
    least = (int(row[by_ratio]) for row in chart.cells)
    lead = sum(high >= low * figure if by_ratio else high - low >= figure for figure in least)
    lead *= 1 if counts[ALLIED] > counts[NON_ALLIED] else -1
    level = (
        f"{rule.named(ALLIED if lead > 0 else NON_ALLIED)} Air {chart.rows[abs(lead) - 1]}"
        if lead
        else "contested"
    )
    scores = " to ".join(f"{rule.named(side)} {count}" for side, count in counts.items())
    message = f"In {'aircraft' if by_ratio else 'air points'} it is {scores}: {level}."
    if firm or not state[BY_HAND]:
        state.say(legal("air.superiority", message, rule=chart.rule, reconstructed=chart.reconstructed))
    rule.book[Tracks].put(state, AIR_LEVEL, 3 + lead, "the count of both sides' air strength", firm)
    return lead


class AirPoints(WarRoll):
    id = "roll-air-points"
    buttons = ("non-allied-air-points", "allied-air-points")
    codes = ("air.points-rolled", "air.unknown")

    def side_of(self, state: State, action: Action) -> str:
        return action.option.removesuffix("-air-points")

    def fits(self, state: State, seen: Action) -> bool:
        in_time = self.terms.campaign and not self.terms.advanced and state.moment.phase in OPENING_PHASES
        return in_time and self.side_of(state, seen) not in state[AIR_POINTS]

    def offers(self, state: State) -> Iterator[Action]:
        rolls = (self.action()._replace(option=button) for button in self.buttons)
        return (roll for roll in rolls if state.moment.phase == "initiative" and self.fits(state, roll))

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in list(self.offers(state))[:1]:
            yield self.awaits(self.side_of(state, offer), "roll for air points")

    def roll(self, state: State, action: Action) -> ChartRoll:
        side, control = self.side_of(state, action), self.book[Control]
        own = (place for place in self.theatre.where("airbase") if self.theatre.home(place) == side)
        taken = sum(control.holder(state, place) != side for place in own)
        return self.on("air-points", state.moment.turn, f"{self.named(side)} air points").given(
            {"airbases": taken}
        )

    def _carriers(self, state: State, side: str) -> int:
        points = 0
        for ship in state.position.select(f"naval carrier {side}"):
            if ship.place and self.theatre.is_sea(ship.place):
                box = self.theatre.sea_box(ship.place)
                close_in = box.kind == "box" and self.book[Control].holder(state, box) == side
                points += close_in + (ship.face.nation == "usn")
        return points

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        side, halves = self.side_of(state, action), (result or "").split("/")
        if len(halves) != 2 or not all(half.strip().isdecimal() for half in halves):
            raise InputError(f"{roll.chart.source.file}: '{result}' is not a pair of air points such as 12/6")
        extras = {
            "carriers": self._carriers(state, side),
            "Sweden": SWEDISH_POINTS * (side == ALLIED and state[SWEDEN] == ALLIED),
            "losses": -state[LOST].get(side, 0),
        }
        weather, base = self.book[Weather].now(state), int(halves[side == ALLIED])
        points = math.ceil(max(base + sum(extras.values()), 0) / SHARE[weather])
        sums = "".join(f", {by:+} for {why}" for why, by in extras.items() if by)
        sums += f", divided by {SHARE[weather]} for the weather" if SHARE[weather] > 1 else ""
        message = f"The {self.named(side)} side has {counted(points, 'air point')}" + (
            f" ({base}{sums})." if sums else "."
        )
        if state.known:
            state.say(legal("air.points", message, rule="S6.1"))
        else:
            state.say(unchecked("air.unknown", f"{message} Earlier logs may have cost it some.", rule="S6.3"))
        state[AIR_POINTS] = {**state[AIR_POINTS], side: points}
        # The marker goes down as points are spent, so it binds nobody.
        self.book[Tracks].suggest(state, f"{side}-air", points)
        if len(state[AIR_POINTS]) == len(self.game.sides):
            settle_the_sky(self, state, state[AIR_POINTS], by_ratio=False, firm=state.known)


class CapturedBase(WarRoll):
    """A helicopter that must rebase is moved by its owner, in whatever phase that is."""

    id = "roll-for-base"
    buttons = ("captured",)
    plain_die = slips.OCCASIONAL
    codes = ("base.captured", "air.unknown")

    def _is_taken(self, state: State, piece: Piece) -> bool:
        place = piece.place
        if not (place and place.hex):
            return False
        holder = self.book[Control].holder(state, place)
        if is_a(piece, "helicopter"):
            foe = enemy_of(state.position.side(piece))
            return piece.id not in state[OVERRUN] and (holder == foe or bool(self.stack(state, place, foe)))
        is_new = place.id not in state[ROLLED_FOR] and self.theatre.has(place, {"airbase"})
        return is_new and not self.terms.advanced and holder == enemy_of(self.theatre.home(place))

    def fits(self, state: State, seen: Action) -> bool:
        return bool(seen.piece) and self._is_taken(state, state[seen.piece])

    def offers(self, state: State) -> Iterator[Action]:
        for piece in state.position.select("helicopter") if "reinforcement" in state.phase.does else ():
            foe = enemy_of(state.position.side(piece))
            if (
                piece.place
                and self._is_taken(state, piece)
                and self.book[Control].holder(state, piece.place) == foe
            ):
                yield self.action(piece)

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in self.offers(state):
            foe = enemy_of(state.position.side(state[offer.piece]))
            yield self.awaits(foe, f"roll for the base of {state[offer.piece].name}")

    def roll(self, state: State, action: Action) -> ChartRoll:
        piece = state[action.piece]
        column = "Helicopter" if is_a(piece, "helicopter") else "Airbase"
        return self.on(
            "captured-base", column, f"The capture of {self.at(piece.place)}", piece, at=piece.place
        )

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        if effect.word == "point":
            lose_air_point(self, state, self.theatre.home(roll.places[0]))
        elif effect.word == "eliminate":
            self.book[Damage].eliminate(state, action.piece, "S6.5.4")
        elif effect.word == "lose":
            self.book[Damage].lose_step(state, action.piece, "S6.5.4")
        else:
            state[MISSIONS_USED] = {**state[MISSIONS_USED], action.piece: 2}
            state[FLEEING] = {**state[FLEEING], action.piece: roll.places[0]}

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        state[OVERRUN] |= {action.piece}
        state[ROLLED_FOR] |= {roll.places[0].id} if roll.column == "Airbase" else set()
