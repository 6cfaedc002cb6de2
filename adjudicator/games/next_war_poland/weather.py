"""Weather and seasons [4.0, 16.18]."""

from dataclasses import replace

from adjudicator.games.next_war_poland.bridges import Bridges
from adjudicator.games.next_war_poland.campaign import OPENING_PHASES, WarChapter
from adjudicator.games.next_war_poland.theatre import OPERATIONAL_MAP
from adjudicator.referee.chapter import Need
from adjudicator.referee.findings import When, illegal, legal, note, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Position
from wargame.sequence import SETUP
from wargame.world import Hexside, World

SEASONS = {"summer": -1, "spring": 1, "winter": 2, "severe": 2}
MARKER = "weather-marker"


def weather_for(roll: int) -> str:
    return "storm" if roll >= 8 else "overcast" if roll >= 6 else "clear"


class Weather(WarChapter):
    faults = ("weather.wrong",)

    def join(self) -> None:
        self._rolled: dict[int, str] = {}
        self._played: dict[int, str] = {}
        self._moved: When | None = None
        self._winter = ""
        self._season = ""
        self._frozen = ""

    @property
    def season(self) -> str:
        if not self.terms.campaign:
            return "summer"
        shown = self.space("season-marker", "season") or "summer"
        return self._winter if self._winter and shown in ("winter", "severe") else shown

    @property
    def now(self) -> str:
        if not self.terms.campaign:
            return "clear"
        return self._rolled.get(self.turn) or self.space(MARKER, "weather") or "clear"

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        rolls = isinstance(event, ev.Rolled) and event.purpose == "weather"
        return (
            Need("weather", plain=True) if rolls and self.referee.moment.phase not in OPENING_PHASES else None
        )

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Rolled) or not self.terms.campaign:
            return False
        if event.purpose == "winter" and not self._winter and self.turn <= 1:
            self._winter = "severe" if event.total == 9 else "winter"
            kind = "severe" if event.total == 9 else "normal"
            self.referee.rule(
                legal("weather.winter", f"A roll of {event.total}: a {kind} winter.", rule="4.1")
            )
            return True
        phases = OPENING_PHASES if event.purpose else ("weather",)
        if event.purpose not in ("weather", "") or self.referee.moment.phase not in phases:
            return False
        if self.turn in self._rolled or self.turn == 1:
            return False
        if self.uses("storm-turns") and not self._knows_storms():
            message = "The weather roll depends on earlier Storm turns, so I go by the marker."
            self.referee.rule(unchecked("weather.unknown", message, rule="16.18"))
            return True
        storms = self._storms() if self.uses("storm-turns") else 0
        modifier = SEASONS.get(self.season, 0) - storms
        weather = self._rolled[self.turn] = weather_for(event.total + modifier)
        causes = self.season.replace("severe", "winter") + " and earlier storms" * bool(storms)
        message = f"A roll of {event.total}, {modifier:+} for {causes}: the weather is {weather}."
        self.referee.rule(legal("weather.rolled", message))
        return True

    def _storms(self) -> int:
        storms = 0
        while self._played.get(self.turn - storms - 1) == "storm":
            storms += 1
        return storms

    def _knows_storms(self) -> bool:
        return self.referee.known or self.turn - self._storms() - 1 in self._played

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Moved) and event.piece == MARKER:
            self._moved = self.referee.now
        if not isinstance(event, ev.Moved) or not self.terms.campaign or not self._played:
            return
        if event.piece == "season-marker" and self.season != self._season:
            message = (
                "The Season marker was moved, though the season is chosen before play. I go by the marker."
            )
            self.referee.rule(unchecked("weather.unknown", message))
            self._season = self.season
        elif event.piece == MARKER and self.now != self._played.get(self.turn, self.now):
            message = f"The Weather marker was moved in mid-turn. I go by the marker: {self.now}."
            self.referee.rule(unchecked("weather.unknown", message))

    def begin_phase(self) -> None:
        season = self.season if self.season in ("winter", "severe") else ""
        if season != self._frozen and self.referee.moment.phase != SETUP:
            self._frozen = season
            world = self._frozen_world(season == "severe") if season else self.game.world
            self.referee.chapter(Bridges).lay_over(world)

    def end_phase(self) -> None:
        # The marker is often moved a phase or two after the roll.
        if "initiative" not in self.referee.phase.does or not self.terms.campaign:
            return
        rolled, shown = self._rolled.get(self.turn), self.space(MARKER, "weather")
        if rolled is None and self.turn > 1:
            message = f"I saw no weather roll, and go by the marker: {self.now}."
            self.referee.rule(unchecked("weather.unknown", message))
        elif rolled and shown and shown != rolled:
            message = f"The roll made the weather {rolled}, and the marker shows {shown}."
            if self._moved and self._moved.moment.turn == self.turn:
                self.referee.rule(illegal("weather.wrong", message), self._moved)
                del self._rolled[self.turn]
            else:
                self.referee.rule(note("weather.marker-stale", f"{message} I go by the roll."))
        self._played[self.turn], self._season = self.now, self.season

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
