"""What every chapter knows: the scenario's terms, the options, the maps and the tracks."""

from collections.abc import Iterable
from functools import cached_property

from adjudicator.games.next_war_poland.terms import ALLIED, Terms, read_terms
from adjudicator.games.next_war_poland.terrain import Country, Going
from adjudicator.games.next_war_poland.theatre import HOLDING_BOXES, ISLAND_MAPS, RIVERS, Theatre
from adjudicator.referee.chapter import Chapter
from adjudicator.referee.referee import Referee
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.values import Number

SHOWN_AS_HEXES = {"poland-area", "kaliningrad-area", "suduva"}
NEUTRAL = {"finland-area", "sweden-area"}
HOMELANDS = {"russia-area", "belarus-area"}
OPENING_PHASES = ("weather", "supply", "initiative")


class Campaign(Chapter):
    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        self.terms = read_terms(self.game, referee.scenario)
        self.theatre = Theatre(self.game.world)
        self._countries: dict[Going, Country] = {}
        area = referee.scenario.play_area
        self._play_area = self.theatre.where(area) if area else None

    def country(self, going: Going) -> Country:
        """The map's costs for one way of going, as the season leaves it."""
        if going not in self._countries or self._countries[going].world is not self.world:
            self._countries[going] = Country(self.world, self.theatre, self.game.charts["storm"], going)
        return self._countries[going]

    def barred(self, side: str, place: Place) -> tuple[str, str] | None:
        """Why a side's ground units may never be in a place, and the rule."""
        place, options = self.theatre.ground_of(place), self.referee.options
        if place.id in NEUTRAL or (place.id in SHOWN_AS_HEXES and not self.terms.areas_only):
            return "no ground unit may enter that Land Area", "6.2"
        if side == ALLIED and place.id in HOMELANDS:
            return "Allied units may not enter that Land Area", "6.2"
        if options["lukashenka"] == "yes" and self.theatre.lies_in(place, "belarus"):
            return "Belarus is neutral", "16.19"
        if place.board in ISLAND_MAPS and options["island-maps"] != "yes":
            return "the island maps are not in use", "16.15"
        if self._play_area is not None and place not in self._play_area and place.kind != "box":
            return "that is outside the play area", self.referee.scenario.rule
        return None

    def closed_to(self, side: str) -> frozenset[Place]:
        return self._closed[side]

    @cached_property
    def _closed(self) -> dict[str, frozenset[Place]]:
        places = self.theatre.where("hex, area")
        outside = places - self._play_area if self._play_area is not None else frozenset()
        doubtful = self.theatre.where(", ".join(("area", "belarus", *ISLAND_MAPS)))
        return {side: outside.union(p for p in doubtful if self.barred(side, p)) for side in self.game.sides}


class WarChapter(Chapter):
    @cached_property
    def campaign(self) -> Campaign:
        return self.referee.chapter(Campaign)

    @property
    def terms(self) -> Terms:
        return self.campaign.terms

    @property
    def theatre(self) -> Theatre:
        return self.campaign.theatre

    @property
    def turn(self) -> int:
        return self.referee.moment.turn

    @property
    def arrival_turn(self) -> int:
        """The turn whose arrivals and replacements may be taken now, or 0: the other player may have pressed on."""
        if self.referee.moment.phase in OPENING_PHASES:
            return self.turn - 1
        return self.turn if {"reinforcement", "victory"}.intersection(self.referee.phase.does) else 0

    def stack(self, place: Place, side: str) -> list[Piece]:
        """A Land Area's units include those in its Holding Box [5.5]."""
        units = super().stack(place, side)
        for box in (box for box, area in HOLDING_BOXES.items() if area == place.id):
            units += map(self.theatre.grounded, super().stack(self.theatre[box], side))
        return units

    def is_struck(self, piece: Piece) -> bool:
        """Whether it is under a marker whose effects I do not follow."""
        return any(self.position.is_marked(piece, mark) for mark in ("strike-1", "strike-2", "chemical"))

    @property
    def is_guessed(self) -> bool:
        """Whether the phase is my reading of the play, as the button has not been pressed."""
        return self.referee.moment != self.position.moment

    def uses(self, option: str) -> bool:
        return self.referee.options[option] != self.game.options[option].choices[0]

    def acts(self, does: str, side: str) -> bool:
        """Whether a side does that in this phase, and the phase is played this turn."""
        return self.referee.is_for(does, side) and not self.referee.skips(self.referee.moment)

    def named(self, side: str) -> str:
        return self.game.sides[side].name

    def at(self, place: Place | None) -> str:
        return self.world.title(place) if place else "off the map"

    def space(self, marker: str, track: str) -> str | None:
        """The space that a marker stands in: `storm`, `12`. None if it is not on its track."""
        piece = self.position.pieces.get(marker)
        on, _, label = piece.place.id.partition(".") if piece and piece.place else ("", "", "")
        return label if on == track else None

    def reading(self, marker: str, track: str = "records") -> int | None:
        label = self.space(marker, track)
        return int(label) if label and label.isdecimal() else None

    def is_river(self, one: Place, other: Place) -> bool:
        """As the season leaves it."""
        return any(hexside.id in RIVERS for hexside in self.world.terrain_between(one, other))

    def marked_hexes(self, *markers: str) -> frozenset[Place]:
        pieces = (piece for piece in self.position.pieces.values() if piece.counter.id in markers)
        return frozenset(piece.place for piece in pieces if piece.place and piece.place.hex)

    def rolled_by(self, roll: ev.Rolled) -> Piece | None:
        return self.position.pieces.get(roll.piece)


def stacking_points(units: Iterable[Piece]) -> Number:
    return sum(unit.number("stacking") for unit in units)
