"""What a piece is as a target, and whether it has been detected [S21, S23.2, S23.4.3, 2.1, 5.5.3, 12.2]."""

from collections.abc import Iterator, Mapping

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND, WarRule
from adjudicator.games.next_war_poland.setting.markers import fresh_id
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import (
    AIRFIELDS,
    HIGH_GROUND,
    RIVERS,
    Theatre,
    is_a,
    is_bridged,
    is_combat_unit,
    is_within,
)
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, harm
from adjudicator.games.next_war_poland.territory.control import Control
from wargame.places import Place

MOST_IN_A_BOX = 3
"""Airbases in a Holding Box: a stand-in."""
SERVED = {"germany-area": "nato", "russia-area": "russia", "belarus-area": "belarus"}

DETECTED = Fact[frozenset[str]](frozenset(), "turn")
TARGETED = Fact[Mapping[str, int]]({}, "turn")
SHIPS_SEEN = Fact[Mapping[str, int]]({})
"""1 for Area Detection, and 2 for Point Detection."""


def base_served(theatre: Theatre, place: Place | None) -> str:
    """The Basing Box that an airfield there belongs to [13.5]."""
    if place is None:
        return ""
    if not place.hex:
        return SERVED.get(theatre.ground_of(place).id, "")
    lands = {"poland": "poland", "kaliningrad": "russia", "belarus": "belarus"}
    return next((base for land, base in lands.items() if theatre.lies_in(place, land)), "")


def row_of(piece: Piece) -> str:
    """In the chart of targets."""
    id_ = piece.counter.id
    for row, fits in (
        ("Supreme HQ or depot", is_a(piece, "supreme", "depot")),
        ("HQ or artillery", is_a(piece, "hq", "artillery")),
        ("Supply unit", is_a(piece, "msu")),
        ("Combat unit", piece.is_unit),
        ("Helicopter", is_a(piece, "helicopter")),
        ("Ship", is_a(piece, "naval")),
        ("Bridge", id_ == "site-bridge"),
        ("Ground", id_ == "site-ground"),
        ("Beachhead", id_.endswith("beachhead")),
        ("Airfield or installation", is_a(piece, "site")),
        ("AAA track", id_.endswith("-aaa")),
        ("Detection or SAM track", is_a(piece, "defenses")),
        ("Missile points", is_a(piece, "arsenal")),
    ):
        if fits:
            return row
    return ""


def is_track(piece: Piece) -> bool:
    return is_a(piece, "defenses", "arsenal")


class Targets(WarRule):
    def place(self, piece: Piece) -> Place | None:
        return None if is_track(piece) else self.theatre.grounded(piece).place

    def owner(self, state: State, piece: Piece) -> str:
        """Empty for ground and bridges, which either side may hit."""
        if not piece.counter.id.startswith("site-"):
            return state.position.side(piece)
        place = self.place(piece)
        is_open = place is None or row_of(piece) in ("Bridge", "Ground")
        return "" if is_open or place is None else self.book[Control].holder(state, place)

    def stands(self, state: State, site: str, place: Place) -> bool:
        """Whether a place has what a Target marker stands for."""
        theatre, world = self.theatre, self.game.world
        rear = theatre.is_rear(place)
        if site == "site-bridge":
            crossings = (o for o in world.neighbours(place) if place.hex and is_bridged(world, place, o))
            return any(t.id in (*RIVERS, "water") for o in crossings for t in world.terrain_between(place, o))
        return {
            "site-airfield": rear or theatre.has(place, AIRFIELDS),
            "site-port": theatre.has(place, {"port"}),
            "site-installation": rear or theatre.has(place, {"installation"}),
            "site-sam": place.id == "russia-area",
        }.get(site, not theatre.is_sea(place))

    def absence(self, state: State, piece: Piece) -> str:
        """Why there is nothing there to hit."""
        place, id_ = self.place(piece), piece.counter.id
        if id_.endswith("-nuclear"):
            return "nuclear weapons cannot be hit on the ground"
        if is_track(piece):
            return "only Russia's cruise missiles can be hit on the ground" if id_ == "allied-cruise" else ""
        if place is None or not self.theatre.is_in_play(place):
            return "it is not in play"
        if id_.startswith("site-") and not self.stands(state, id_, place):
            return f"{self.at(place)} has none"
        if piece.is_unit and self.theatre.is_sea(place):
            return "it is aboard ship"
        return "it is destroyed already" if harm(state, piece) == DESTROYED else ""

    def is_detected(self, state: State, piece: Piece) -> bool:
        place = self.place(piece)
        if is_a(piece, "naval"):
            seen = piece.id in state[SHIPS_SEEN] or not self.theatre.is_afloat(piece)
        elif not piece.is_unit or is_combat_unit(piece) or is_a(piece, "msu") or piece.id in state[DETECTED]:
            seen = True
        else:
            foes = state.position.units(enemy_of(state.position.side(piece)))
            island = place is not None and self.theatre.lies_in(place, "island")
            seen = any(is_within(place, foe.place, 1) or (island and foe.place == place) for foe in foes)
        unfollowed = state[BY_HAND] or not state.known
        return seen or (unfollowed and state.position.is_marked(piece, "detected"))

    def ground(self, state: State, place: Place) -> str:
        """`flat`, `rough`, `woods`, `highland` or `urban`. A Land Area is Rough Woods."""
        terrain = set(state.world.site(place).terrain)
        if not place.hex or terrain & {"flat-woods", "rough-woods"}:
            return "woods"
        return "highland" if terrain & HIGH_GROUND else next(iter(terrain & {"urban", "rough"}), "flat")

    def all_of(self, state: State, side: str) -> list[Piece]:
        """What strict play may aim at, with a new Target marker for each airfield and port that has none."""

        def work_out() -> Iterator[Piece]:
            for piece in state.position.select("unit, helicopter, naval, site, defenses, arsenal"):
                if self.owner(state, piece) in (side, "") and not self.absence(state, piece):
                    yield piece
            places = self.theatre.where(
                "airbase, airfield, port, installation, russia-area, germany-area, belarus-area"
            )
            held = [place for place in sorted(places) if self.book[Control].holder(state, place) == side]
            busy = sorted(
                {unit.place for unit in state.position.units(side) if unit.place and unit.place.hex}
            )
            for site in (id_ for id_ in self.game.counters if id_.startswith("site-")):
                counter, id_ = self.game.counters[site], fresh_id(state, site)
                for place in busy if site in ("site-ground", "site-bridge") else held:
                    closed = place.board.endswith("-map") and not self.uses("island-maps")
                    if (
                        not closed
                        and self.stands(state, site, place)
                        and not state.position.has_marker(place, site)
                    ):
                        yield Piece(id_, counter, place)

        return state.remember(("targets", side), lambda: list(work_out()))
