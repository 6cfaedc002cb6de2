"""What every rule knows: the scenario's terms, the options, the maps and the tracks."""

from collections.abc import Iterable
from functools import cached_property
from typing import Unpack

from adjudicator.engine.findings import Details, Finding, illegal, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.terms import ALLIED, Terms, read_terms
from adjudicator.games.next_war_poland.setting.terrain import Country, Going
from adjudicator.games.next_war_poland.setting.theatre import HOLDING_BOXES, ISLAND_MAPS, RIVERS, Theatre
from wargame.places import Place
from wargame.values import Number
from wargame.world import World

SHOWN_AS_HEXES = {"poland-area", "kaliningrad-area", "suduva"}
NEUTRAL = {"finland-area", "sweden-area"}
HOMELANDS = {"russia-area", "belarus-area"}
OPENING_PHASES = ("weather", "supply", "initiative")
BOX_OF = {area: box for box, area in HOLDING_BOXES.items()}

BY_HAND = Fact(False, "turn")
"""Whether some of this turn's air, strike or naval war has been played without the module's commands."""


def has_had_its_move(state: State, side: str) -> bool:
    """As a phase ends. Either player may press on through a shared phase, so each has until then for his part."""
    return state.is_for("movement", side) and state.moment.phase != "elite-reaction"


class Campaign(Rule):
    def prepare(self) -> None:
        self.terms = read_terms(self.game, self.book.scenario)
        self.theatre = Theatre(self.game.world)
        self._countries: dict[tuple[int, Going], Country] = {}
        self.altered: dict[int, tuple[World, frozenset[str]]] = {}
        """By the id of a map with fallen or new bridges: the one without them, and the hexes at their ends."""
        area = self.book.scenario.play_area
        self._play_area = self.theatre.where(area) if area else None

    def country(self, state: State, going: Going) -> Country:
        """The map's costs for one way of going, as the season and the bridges leave it."""
        return self._country(state.world, going)

    def _country(self, world: World, going: Going) -> Country:
        key = id(world), going
        if key not in self._countries:
            country = self._countries[key] = Country(world, self.theatre, self.game.charts["storm"], going)
            if id(world) in self.altered:
                bare, places = self.altered[id(world)]
                country.share(self._country(bare, going), places)
        return self._countries[key]

    def barred(self, side: str, place: Place) -> tuple[str, str] | None:
        """Why a side's ground units may never be in a place, and the rule."""
        place, options = self.theatre.ground_of(place), self.book.options
        if place.id in NEUTRAL or (place.id in SHOWN_AS_HEXES and not self.terms.areas_only):
            return "no ground unit may enter that Land Area", "6.2"
        if side == ALLIED and place.id in HOMELANDS:
            return "Allied units may not enter that Land Area", "6.2"
        if options["lukashenka"] == "yes" and self.theatre.lies_in(place, "belarus"):
            return "Belarus is neutral", "16.19"
        if place.board in ISLAND_MAPS and options["island-maps"] != "yes":
            return "the island maps are not in use", "16.15"
        if self._play_area is not None and place not in self._play_area and place.kind != "box":
            return "that is outside the play area", self.book.scenario.rule
        return None

    def closed_to(self, side: str) -> frozenset[Place]:
        return self._closed[side]

    @cached_property
    def _closed(self) -> dict[str, frozenset[Place]]:
        places = self.theatre.where("hex, area")
        outside = places - self._play_area if self._play_area is not None else frozenset()
        doubtful = self.theatre.where(", ".join(("area", "belarus", *ISLAND_MAPS)))
        return {side: outside.union(p for p in doubtful if self.barred(side, p)) for side in self.game.sides}


class WarRule(Rule):
    """The base of this game's rules."""

    @cached_property
    def campaign(self) -> Campaign:
        return self.book[Campaign]

    @cached_property
    def terms(self) -> Terms:
        return self.campaign.terms

    @cached_property
    def theatre(self) -> Theatre:
        return self.campaign.theatre

    def uses(self, option: str) -> bool:
        return self.book.options[option] != self.game.options[option].choices[0]

    def named(self, side: str) -> str:
        return self.game.sides[side].name

    def at(self, place: Place | None) -> str:
        return self.game.world.title(place) if place else "off the map"

    def arrival_turn(self, state: State) -> int:
        """The turn whose arrivals and replacements may be taken now, or 0: the other player may have pressed on."""
        if state.moment.phase in OPENING_PHASES:
            return state.moment.turn - 1
        return state.moment.turn if {"reinforcement", "victory"}.intersection(state.phase.does) else 0

    def stack(self, state: State, place: Place, side: str) -> list[Piece]:
        """A Land Area's units include those in its Holding Box [5.5]."""
        units = state.position.units_at(place, side)
        if place.id in BOX_OF:
            units += map(self.theatre.grounded, state.position.units_at(self.theatre[BOX_OF[place.id]], side))
        return units

    def breach(
        self, state: State, code: str, message: str, past: bool = False, **details: Unpack[Details]
    ) -> Finding:
        """One that play by hand may explain; or, if it rests on the `past`, a log that was not given."""
        if state[BY_HAND]:
            return unchecked(
                code, f"{message} But some of this turn was played by hand, which may explain it.", **details
            )
        if past and not state.known:
            return unchecked(code, f"{message} But earlier logs may explain it.", **details)
        return illegal(code, message, **details)

    def space(self, state: State, marker: str, track: str) -> str | None:
        """The space that a marker stands in: `storm`, `12`. None if it is not on its track."""
        piece = state.position.pieces.get(marker)
        on, _, label = piece.place.id.partition(".") if piece and piece.place else ("", "", "")
        return label if on == track else None

    def reading(self, state: State, marker: str, track: str = "records") -> int | None:
        label = self.space(state, marker, track)
        return int(label) if label and label.isdecimal() else None

    def is_river(self, state: State, one: Place, other: Place) -> bool:
        """As the season leaves it."""
        return any(hexside.id in RIVERS for hexside in state.world.terrain_between(one, other))

    def marked_hexes(self, state: State, *markers: str) -> frozenset[Place]:
        pieces = (piece for marker in markers for piece in state.position.select(marker))
        return frozenset(piece.place for piece in pieces if piece.place and piece.place.hex)


def stacking_points(units: Iterable[Piece]) -> Number:
    return sum(unit.number("stacking") for unit in units)
