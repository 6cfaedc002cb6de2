"""Clearing Operations [S8.4.1, 6.6]."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Details, Finding, Owed, illegal, legal, places_of, silent, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.state import Fact, State, itself
from adjudicator.games.next_war_poland.combat.attrition import Attrition
from adjudicator.games.next_war_poland.combat.efficiency import Efficiency
from adjudicator.games.next_war_poland.combat.spoken import Hearing
from adjudicator.games.next_war_poland.setting.campaign import WarRule, stacking_points
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a, is_combat_unit, on_foot
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.strikes.damage import is_in_doubt
from adjudicator.games.next_war_poland.territory.control import (
    AFTER_CLEARING,
    DOUBTFUL,
    LANDED,
    OWNERS,
    PERMANENT,
    UNROLLED,
    Control,
)
from adjudicator.rules.chart_rolls import ChartRoll, HasOdds, to_reach
from wargame.charts import Chart, ChartResult, DieModifier
from wargame.game import Game
from wargame.places import Place

SAFE_IN_AREA, SAFE_IN_URBAN, SAFE_IN_CITY, SAFE_ELSEWHERE = 5, 4, 3, 2
EFFICIENCY = DieModifier(id="efficiency", name="the lead unit's efficiency", add=1, each=True)
MODIFIERS = (
    DieModifier(id="short", name="too few stacking points", add=-1, each=True),
    DieModifier(id="installations", name="installations", add=-1, each=True),
    DieModifier(id="landed", name="landing this turn", add=-1),
    DieModifier(id="flagged", name="a Flagged area", add=-1),
    DieModifier(id="combined", name="combined arms", add=1),
    DieModifier(id="home", name="home ground", add=3),
)

TRIED = Fact[Mapping[Place, frozenset[str]]]({}, "turn")
"""Where a roll has been made, and by which units."""
MARKED = Fact[frozenset[Place]](frozenset(), "turn", about=itself)
"""Where a Clearing marker has lain."""


class Roll(NamedTuple):
    place: Place
    owners: Mapping[Place, str]
    """Before it."""


LAST_ROLL = Fact[Roll | None](None, "phase")
"""The last action, if it was a roll to clear."""


class Clearing(HasOdds, WarRule):
    id = "clear"
    forms = (Form.ROLL,)
    buttons = ("clear",)
    faults = ("clearing.not-allowed",)

    def prepare(self) -> None:
        self.control = self.book[Control]

    def leaders(self, state: State) -> list[Piece]:
        """The units that may still roll in this Reorganization Phase."""
        units = state.position.units() if "reorganization" in state.phase.does else ()
        return state.remember(
            "clearers", lambda: [unit for unit in units if not self._objection(state, unit)]
        )

    def number(self, state: State, place: Place) -> int | None:
        chit = self.control.chit_in(state, place)
        return int(chit.number("number")) if chit else None

    def _objection(self, state: State, unit: Piece) -> str:
        side, place = state.position.side(unit), unit.place
        if place is None or not unit.on_map or not is_combat_unit(unit):
            return "only a combat unit on the map can"
        by_clearing = side == NON_ALLIED and place.id not in PERMANENT and not self.theatre.is_sea(place)
        if place.kind == "area" and (not by_clearing or self.control.keys_of(place)):
            return "that area does not change hands by clearing"
        if place in state[TRIED]:
            return "there has been a roll for it this turn"
        if self.control.holder(state, place) == side or (place.hex and not self.theatre.is_built_up(place)):
            return "there is nothing there to clear"
        return "enemy units are there" if self.stack(state, place, enemy_of(side)) else ""

    def offers(self, state: State) -> Iterator[Action]:
        for unit in self.leaders(state):
            if unit.place and self.number(state, unit.place) is not None:
                yield self.action(unit)

    def meanings(self, state: State, seen: Action) -> Iterator[Action]:
        if not seen.option:
            # A plain die is likeliest for the best unit that could lead, and its result shows whether it was.
            efficiency = self.book[Efficiency]
            rolls = [roll._replace(dice=seen.dice) for roll in self.offers(state) if len(seen.dice) == 1]
            named, places = self.book[Hearing].just_named(state), self.book[Hearing].just_placed(state)
            rolls = [roll for roll in rolls if state[roll.piece].place in places] or rolls
            rolls = [roll for roll in rolls if state[roll.piece].counter.id in named] or rolls
            yield from sorted(
                rolls, key=lambda roll: -efficiency.of(state, state[roll.piece], clearing=True).value
            )
            unnumbered = (u for u in self.leaders(state) if u.place and self.number(state, u.place) is None)
            is_placed = any(state[roll.piece].place in places for roll in rolls)
            if len(seen.dice) == 1 and any(unnumbered) and not is_placed:
                yield seen
            return
        if seen.piece and state[seen.piece].place:
            yield seen

    def _is_echo(self, state: State, lead: Piece) -> bool:
        """With a whole stack selected, the menu rolls for every unit in it."""
        last = state[LAST_ROLL]
        return bool(last and last.place == lead.place and lead.id not in state[TRIED][last.place])

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if not action.piece:
            message = (
                f"A roll of {action.total} may be for clearing, but no unit led it, so I go by the markers."
            )
            yield unchecked("clearing.unknown", message, places=places_of(self.leaders(state)))
            return
        lead = state[action.piece]
        place, why = lead.place, self._objection(state, lead)
        assert place
        roll = f"{lead.name} rolls {action.total} to clear {self.at(place)}"
        about = Details(pieces=(lead,), places=(place,))
        if state.moment.phase not in AFTER_CLEARING:
            yield illegal(
                "clearing.not-allowed", f"{roll}, but that is done in the Reorganization Phase.", **about
            )
        elif self._is_echo(state, lead):
            message = (
                f"Several units rolled to clear {self.at(place)}: one roll counts, so I go by the markers."
            )
            yield replace(
                unchecked("clearing.unknown", message, **about), subject=("clearing", state.moment, place)
            )
        elif not is_combat_unit(lead) and any(unit.place == place for unit in self.leaders(state)):
            message = f"{roll}. Only a combat unit can lead, so I go by the control markers."
            yield replace(
                unchecked("clearing.unknown", message, **about), subject=("clearing", state.moment, place)
            )
        elif (
            why
            and self.control.holder(state, place) == self.side_of(state, action)
            and place not in state[TRIED]
            # Open ground changes hands as Reorganization ends, so a later phase is no excuse.
            and ("reorganization" in state.phase.does or not place.hex or self.theatre.is_built_up(place))
        ):
            yield unchecked("clearing.needless", f"{roll}, which its side already controls.", **about)
        elif why:
            yield illegal("clearing.not-allowed", f"{roll}, but {why}.", **about)
        elif self.number(state, place) is None:
            message = f"{roll}, where there is no Clearing marker, so I go by the control markers."
            yield unchecked("clearing.unknown", message, **about)
        elif is_in_doubt(state, lead) or place in self.marked_hexes(state, "destroyed"):
            message = (
                f"{roll}. The effects of strikes that were made by "
                "hand are not checked, so I go by the control markers."
            )
            yield unchecked("clearing.unknown", message, **about)

    def after(self, state: State, action: Action) -> None:
        if state[LAST_ROLL] and action.verb != self.id:
            state[LAST_ROLL] = None
        if action.form is Form.DRAG and "clearing" in state[action.piece].counter.tags:
            self._note_markers(state)

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        """A marker that goes back to its cup shows where the roll was made, and that it was for clearing."""
        if action.form is not Form.DRAG or "movement" in state.phase.does or is_on_map(action.place):
            return
        chit = state[action.piece]
        if "clearing" in chit.counter.tags and chit.on_map:
            units = state.position.units_at(chit.place)
            if any(not self._objection(state, unit) for unit in units):
                yield silent("There has been no roll for it.", unlikely=slips.UNUSUAL)

    def begin_phase(self, state: State) -> None:
        self._note_markers(state)

    def _note_markers(self, state: State) -> None:
        markers = (chit for chit in state.position.select("clearing") if chit.on_map)
        state[MARKED] = state[MARKED].union(places_of(markers))

    def end_phase(self, state: State) -> None:
        """A control marker there is a claim, and has its own ruling."""
        for place in places_of(self.leaders(state)):
            tags = {tag for piece in state.position.at(place) for tag in piece.counter.tags}
            if tags.isdisjoint({"clearing", "control"}) and place in state[MARKED] - state[DOUBTFUL]:
                message = (
                    f"The Clearing marker was taken off {self.at(place)}, and I saw no roll for it. "
                    "I no longer hold its units to the limits of clearing."
                )
                state.say(unchecked("clearing.unknown", message, places=(place,)))
                state[UNROLLED] |= {place}

    def perform(self, state: State, action: Action) -> None:
        if not action.piece:
            state[DOUBTFUL] = state[DOUBTFUL].union(places_of(self.leaders(state)))
            return
        lead = state[action.piece]
        place = lead.place
        assert place
        number, last = self.number(state, place), state[LAST_ROLL]
        if last and self._is_echo(state, lead):
            state[OWNERS] = last.owners
            for id_ in state[TRIED][place]:
                self.book[Attrition].corrected(state, state[id_])
        state[LAST_ROLL] = Roll(place, state[OWNERS])
        if state.objections or number is None:
            state[DOUBTFUL] |= {place}
        else:
            self._resolve(state, lead, place, action.total, number)
        state[TRIED] = {**state[TRIED], place: state[TRIED].get(place, frozenset()) | {lead.id}}

    def _resolve(self, state: State, lead: Piece, place: Place, roll: int, number: int) -> None:
        side, held = state.position.side(lead), self._circumstances(state, lead, place)
        rating, short = self.book[Efficiency].of(state, lead, clearing=True), held["short"]
        modifiers = [
            (rating.value, f"efficiency {rating.words}"),
            (-number, "the marker"),
            *((each.add * held[each.id], each.name) for each in MODIFIERS),
        ]
        total = roll + sum(by for by, _ in modifiers)
        sums = "".join(f", {by:+} for {why}" for by, why in modifiers if by)
        fate = (
            "it is cleared"
            if total >= number
            else "it fails, and the lead unit loses a step"
            if short
            else "it fails"
        )
        message = (
            f"{lead.name} rolls {roll} to clear {self.at(place)}{sums}: {total} against {number}, so {fate}."
        )
        state.say(
            legal(
                "clearing.rolled",
                message,
                pieces=(lead,),
                places=(place,),
                subject=("clearing", state.moment, place),
            )
        )
        if total >= number:
            self.control.take(state, side, place)
        elif short:
            self.book[Attrition].owe(state, lead, f"failing to clear {self.at(place)}", "S8.4.1")

    def _safe(self, place: Place) -> int:
        if place.kind == "area":
            return SAFE_ELSEWHERE if self.theatre.lies_in(place, "island") else SAFE_IN_AREA
        if self.theatre.has(place, {"urban"}):
            return SAFE_IN_URBAN
        return SAFE_IN_CITY if self.theatre.has(place, {"city"}) else SAFE_ELSEWHERE

    def _circumstances(self, state: State, lead: Piece, place: Place) -> dict[str, int]:
        theatre, side = self.theatre, state.position.side(lead)
        units = list(filter(is_combat_unit, self.stack(state, place, side)))
        built = self.control.installations(state, place) if place.hex else 0
        has_armour = any(is_a(unit, "armour") for unit in units)
        return {
            "short": math.ceil(max(self._safe(place) - stacking_points(units), 0)),
            "installations": max(built - (not theatre.has(place, {"urban", "city"})), 0),
            "landed": lead.id in state[LANDED],
            "flagged": theatre.lies_in(place, "flagged"),
            "combined": any(is_a(unit, "mechanised") or (has_armour and on_foot(unit)) for unit in units),
            "home": theatre.home(place) == side,
        }

    @classmethod
    def charts(cls, game: Game) -> Iterator[Chart]:
        """The marker's number is taken from the lead unit's efficiency, and must then be reached."""
        markers = (counter for counter in game.counters.values() if "clearing" in counter.tags)
        numbers = sorted({int(marker.front.values.get("number", 0)) for marker in markers})
        if numbers and (chart := game.charts.get("clearing")):
            yield replace(
                to_reach(chart, {str(number): 2 * number for number in numbers}, "C"),
                results={
                    "C": ChartResult(name="it is cleared"),
                    "-": ChartResult(name="it fails, and a stack with too few stacking points loses a step"),
                },
                modifiers={each.id: each for each in (EFFICIENCY, *MODIFIERS)},
            )

    def ahead(self, state: State) -> Iterator[Action]:
        """Each place's best lead unit. A face-down marker is a secret, so each number then has its odds."""
        efficiency, best = self.book[Efficiency], {}
        due = "reorganization" in state.phase.does
        for unit in sorted(
            state.position.units(), key=lambda u: efficiency.of(state, u, clearing=True).value
        ):
            if unit.place and not self._objection(state, unit):
                best[unit.place] = unit
        for (place, lead), chart in product(best.items(), self.charts(self.game)):
            chit = self.control.chit_in(state, place)
            if due or chit or self.control.is_clearing(state, lead):
                numbers = (
                    [int(chit.number("number"))] if chit and not chit.hidden else map(int, chart.columns)
                )
                yield from (self.action(lead)._replace(amount=number) for number in numbers)

    def roll(self, state: State, action: Action) -> ChartRoll:
        lead, chart = state[action.piece], next(self.charts(self.game))
        assert lead.place
        what = f"Clearing {self.at(lead.place)}, led by {lead.name}, with a marker of {action.amount}"
        rating = self.book[Efficiency].of(state, lead, clearing=True)
        return ChartRoll(chart, str(action.amount), what, (), (lead,), (lead.place,)).given(
            {EFFICIENCY.id: rating.value, **self._circumstances(state, lead, lead.place)}
        )

    def owed(self, state: State) -> Iterator[Owed]:
        for place, unit in {unit.place: unit for unit in self.leaders(state) if unit.place}.items():
            yield Owed(state.position.side(unit), f"roll to clear {self.at(place)}", (place,))

    def words(self, state: State, action: Action) -> str:
        lead = state[action.piece]
        return f"clear {self.at(lead.place)}, led by {lead.name}"


class ClearingDraw(WarVerb):
    """A marker comes from the cup, and goes back after the roll. On a table, any drag of one serves."""

    id = "draw-clearing-marker"

    def _wanted(self, state: State) -> list[Piece]:
        """A unit in each place that has no marker yet."""
        clearing, control = self.book[Clearing], self.book[Control]
        return [
            unit for unit in clearing.leaders(state) if unit.place and not control.chit_in(state, unit.place)
        ]

    def _in_cup(self, state: State) -> list[Piece]:
        return [chit for chit in state.position.select("clearing") if not chit.on_map]

    def offers(self, state: State) -> Iterator[Action]:
        for unit in self._wanted(state)[:1]:
            yield from (Action(self.id, Form.DRAG, (chit.id,), unit.place) for chit in self._in_cup(state))

    def owed(self, state: State) -> Iterator[Owed]:
        for unit in self._wanted(state)[:1] if self._in_cup(state) else ():
            what = f"draw a Clearing marker for {self.at(unit.place)}"
            yield Owed(
                state.position.side(unit), what, places_of([unit]), (self.id,), optional=True, blind=True
            )

    def words(self, state: State, action: Action) -> str:
        return f"draw a Clearing marker for {self.at(action.place)}"


class ClearingReturn(WarVerb):
    id = "return-clearing-marker"

    def offers(self, state: State) -> Iterator[Action]:
        if "reorganization" in state.phase.does:
            waiting, cup = places_of(self.book[Clearing].leaders(state)), self.theatre["clearing-cup"]
            for chit in state.position.select("clearing"):
                if chit.on_map and chit.place not in waiting and not self._is_needed(state, chit):
                    yield Action(self.id, Form.DRAG, (chit.id,), cup)

    def _is_needed(self, state: State, chit: Piece) -> bool:
        """Units that have failed stay under it."""
        holder = self.book[Control].holder(state, chit.place) if chit.place else ""
        return any(state.position.side(unit) != holder for unit in state.position.units_at(chit.place))

    def owed(self, state: State) -> Iterator[Owed]:
        for action in list(self.offers(state))[:1]:
            yield self.awaits("", self.words(state, action), places_of([state[action.piece]]))

    def words(self, state: State, action: Action) -> str:
        return f"put the Clearing marker in {self.at(state[action.piece].place)} back in its cup"
