"""Weather and seasons [4.0, 16.18]."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, illegal, legal, note, unchecked
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import OPENING_PHASES
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import OPERATIONAL_MAP
from adjudicator.games.next_war_poland.setting.verbs import WarVerb, drags
from wargame.sequence import SETUP
from wargame.world import Hexside, World

SEASONS = {"summer": -1, "spring": 1, "winter": 2, "severe": 2}
WINTERS = ("winter", "severe")
MARKER, SEASON_MARKER = "weather-marker", "season-marker"

ROLLED = Fact("", "turn")
MARKER_MOVED = Fact(False, "turn")
PLAYED = Fact[Mapping[int, str]]({})
"""Each turn's weather, once its opening phases are over."""
WINTER = Fact("")
"""What the roll made of it."""
SEASON = Fact("")
"""As play has had it so far."""


def weather_for(roll: int) -> str:
    return "storm" if roll >= 8 else "overcast" if roll >= 6 else "clear"


class Weather(WarVerb):
    """Its verb is the roll. The marker is often moved a phase or two later."""

    id = "weather-roll"
    forms = (Form.ROLL,)
    buttons = ("weather",)
    faults = ("weather.wrong",)
    routine = True

    def prepare(self) -> None:
        self._frozen = cache(self._frozen_world)

    def season(self, state: State) -> str:
        if not self.terms.campaign:
            return "summer"
        shown = self.space(state, SEASON_MARKER, "season") or "summer"
        return state[WINTER] if state[WINTER] and shown in WINTERS else shown

    def now(self, state: State) -> str:
        if not self.terms.campaign:
            return "clear"
        return state[ROLLED] or self.space(state, MARKER, "weather") or "clear"

    def map(self, state: State) -> World:
        """As the season leaves it."""
        season = self.season(state)
        return self._frozen(season == "severe") if season in WINTERS else self.game.world

    def _is_due(self, state: State) -> bool:
        return self.terms.campaign and 1 < state.moment.turn <= self.book.last_turn and not state[ROLLED]

    def _is_stale(self, state: State) -> bool:
        return bool(state[ROLLED]) and self.space(state, MARKER, "weather") not in (None, state[ROLLED])

    def offers(self, state: State) -> Iterator[Action]:
        if state.moment.phase == "weather" and self._is_due(state):
            yield self.action()
        elif state.moment.phase == "weather" and self._is_stale(state):
            yield self.action(state[MARKER], place=self.theatre[f"weather.{state[ROLLED]}"], form=Form.DRAG)

    def fits(self, state: State, seen: Action) -> bool:
        return state.moment.phase in OPENING_PHASES and self._is_due(state)

    def perform(self, state: State, action: Action) -> None:
        if action.form is Form.DRAG:
            state.handle(action)
            return
        storms = self._storms(state)
        if storms is None:
            message = "The weather roll depends on earlier Storm turns, so I go by the marker."
            state.say(unchecked("weather.unknown", message, rule="16.18"))
            return
        season = self.season(state)
        modifier = SEASONS.get(season, 0) - storms
        weather = state[ROLLED] = weather_for(action.total + modifier)
        causes = season.replace("severe", "winter") + (" and earlier storms" if storms else "")
        message = f"A roll of {action.total}, {modifier:+} for {causes}: the weather is {weather}."
        state.say(legal("weather.rolled", message))

    def _storms(self, state: State) -> int | None:
        """The Storm turns in a row that count against this roll. None if they go back before the logs."""
        if not self.uses("storm-turns"):
            return 0
        turn = state.moment.turn - 1
        while state[PLAYED].get(turn) == "storm":
            turn -= 1
        return state.moment.turn - 1 - turn if state.known or turn in state[PLAYED] else None

    def words(self, state: State, action: Action) -> str:
        return f"move the Weather marker to {state[ROLLED]}" if action.place else "roll for the weather"

    def owed(self, state: State) -> Iterator[Owed]:
        # By email the roll may be made elsewhere, and only the marker show it.
        for offer in self.offers(state):
            yield self.awaits("", self.words(state, offer))

    def after(self, state: State, action: Action) -> None:
        if action.form is not Form.DRAG or not self.terms.campaign:
            return
        now, message = self.now(state), ""
        if drags(action, MARKER):
            state[MARKER_MOVED] = True
            if now != state[PLAYED].get(state.moment.turn, now):
                message = f"The Weather marker was moved in mid-turn. I go by the marker: {now}."
        elif drags(action, SEASON_MARKER) and state[SEASON] not in ("", self.season(state)):
            state[SEASON] = self.season(state)
            message = (
                "The Season marker was moved, though the season is chosen before play. I go by the marker."
            )
        if message:
            state.say(unchecked("weather.unknown", message))

    def _mismatch(self, state: State) -> str:
        shown = self.space(state, MARKER, "weather")
        return f"The roll made the weather {state[ROLLED]}, and the marker shows {shown}."

    def unfinished(self, state: State) -> Iterator[Finding]:
        if "initiative" in state.phase.does and self._is_stale(state) and state[MARKER_MOVED]:
            yield illegal(
                "weather.wrong", self._mismatch(state), pieces=(state[MARKER],), cause=Cause(pieces=(MARKER,))
            )

    def end_phase(self, state: State) -> None:
        if "initiative" not in state.phase.does or not self.terms.campaign:
            return
        if self._is_due(state):
            message = f"I saw no weather roll, and go by the marker: {self.now(state)}."
            state.say(unchecked("weather.unknown", message))
        elif self._is_stale(state) and state[MARKER_MOVED]:
            state[ROLLED] = ""
        elif self._is_stale(state):
            state.say(note("weather.marker-stale", f"{self._mismatch(state)} I go by the roll."))
        state[PLAYED] = {**state[PLAYED], state.moment.turn: self.now(state)}
        state[SEASON] = self.season(state)

    def _frozen_world(self, severe: bool) -> World:
        """Frozen water is no obstacle, and frozen marsh is flat [4.1]."""
        world, theatre = self.game.world, self.theatre
        ice = {"minor-river", "canal", *["major-river"] * severe}
        hexsides: dict[tuple[str, str], Hexside] = {}
        for key, hexside in world.hexsides.items():
            ends = [world.places[id_] for id_ in key]
            lake = severe and not any(theatre.is_sea(near) for end in ends for near in world.neighbours(end))
            gone = ice | {"water"} if lake else ice
            left = tuple(t for t in hexside.terrain if t not in gone or ends[0].board != OPERATIONAL_MAP)
            hexsides[key] = replace(hexside, terrain=left)
        sites = dict(world.sites)
        for place in theatre.where("marsh") if severe else ():
            site = sites[place.id]
            sites[place.id] = replace(site, terrain=("flat", *site.terrain[1:]))
        return replace(world, hexsides=hexsides, sites=sites)


class OpeningWeather(WarVerb):
    """A campaign's season and first weather are chosen at set-up."""

    id = "choose-weather"

    def offers(self, state: State) -> Iterator[Action]:
        if self.terms.campaign and state.moment.phase == SETUP and not state[WINTER]:
            for marker, track, labels in (
                (SEASON_MARKER, "season", ("summer", "spring", "winter")),
                (MARKER, "weather", ("clear", "overcast", "storm")),
            ):
                shown = self.space(state, marker, track)
                for label in (label for label in labels if shown not in (None, label)):
                    yield self.action(state[marker], place=self.theatre[f"{track}.{label}"], form=Form.DRAG)

    def words(self, state: State, action: Action) -> str:
        return f"move {state[action.piece].name} to {self.at(action.place)}"

    def side_of(self, state: State, action: Action) -> str:
        return NON_ALLIED


class Winter(WarVerb):
    """The roll that may make a winter severe [4.1]."""

    id = "winter-roll"
    forms = (Form.ROLL,)
    buttons = ("winter",)
    routine = True

    def offers(self, state: State) -> Iterator[Action]:
        if state.moment.phase == SETUP and self.book[Weather].season(state) == "winter" and not state[WINTER]:
            yield self.action()

    def owed(self, state: State) -> Iterator[Owed]:
        if any(self.offers(state)):
            yield self.awaits(NON_ALLIED, "roll for the winter")

    def meanings(self, state: State, seen: Action) -> list[Action]:
        is_due = self.terms.campaign and not state[WINTER] and state.moment.turn <= 1
        is_plain_roll = len(seen.dice) == 1 and any(self.offers(state))
        return [seen] if is_due and (seen.option or is_plain_roll) else []

    def perform(self, state: State, action: Action) -> None:
        severe = action.total == 9
        state[WINTER] = "severe" if severe else "winter"
        message = f"A roll of {action.total}: a {'severe' if severe else 'normal'} winter."
        state.say(legal("weather.winter", message, rule="4.1"))
