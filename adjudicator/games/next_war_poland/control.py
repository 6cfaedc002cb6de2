"""Who controls each hex and Land Area [S8.4, 6.6]."""

from collections.abc import Iterator
from functools import partial

from adjudicator.games.next_war_poland.campaign import HOMELANDS, WarChapter
from adjudicator.games.next_war_poland.terms import ALLIED, NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.theatre import BALTIC_STATES, is_combat_unit
from adjudicator.referee.chapter import Passage
from adjudicator.referee.findings import Finding, When, illegal, legal, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.sequence import SETUP

PERMANENT = {"germany-area", "finland-area", *HOMELANDS}
HELD_BY_HEXES = {
    "kaliningrad-area": ("3002", "3803"),
    "vilnius": ("5802", "5000"),
    "suduva": ("4703", "5104"),
}
AFTER_CLEARING = {"reorganization", "reinforcement", "victory"}


class Control(WarChapter):
    """Control changes only in the Reorganization Phase. A marker is a claim, and stands once it is ruled on."""

    faults = ("control.not-earned",)

    def join(self) -> None:
        self._owners: dict[Place, str] = {}
        self.entered: dict[Place, str] = {}
        """The side that last entered each hex this turn."""
        self.landed: set[str] = set()
        """Units that came by air or from the sea this turn."""
        self.doubtful: set[Place] = set()
        """Places where I could not follow the clearing, and so trust the markers."""
        self._claims: dict[str, When] = {}
        self._read_markers()

    def _read_markers(self) -> None:
        for marker in self.position.select("control"):
            if marker.place and self.theatre.is_in_play(marker.place):
                self._owners[marker.place] = self.position.side(marker)

    def holder(self, place: Place) -> str:
        """Empty for neutral ground and contested seas."""
        place = self.theatre.ground_of(place)
        if place.id in PERMANENT:
            return self.theatre.home(place)
        if self.theatre.is_sea(place):
            fixed = {"north-sea": ALLIED, "gulf-of-finland": NON_ALLIED}.get(place.id)
            markers = (side for side in self.game.sides if self.position.has_marker(place, f"{side}-control"))
            return fixed or next(markers, "")
        return self._owners.get(place) or self.theatre.home(place)

    def is_unsure(self, place: Place) -> bool:
        """Whether it may have changed hands unseen and unmarked."""
        return place in self.doubtful or not (self.referee.known or place in self._owners)

    def is_contested(self, area: Place) -> bool:
        both = all(self.stack(area, side) for side in self.game.sides)
        return both or self.chit_in(area) is not None

    def chit_in(self, place: Place) -> Piece | None:
        return next((piece for piece in self.position.at(place) if "clearing" in piece.counter.tags), None)

    def must_clear(self, side: str, place: Place) -> bool:
        return self.theatre.is_built_up(place) and self.holder(place) != side and not self.is_ruined(place)

    def is_ruined(self, place: Place) -> bool:
        """Whether all that made a hex built-up may have been destroyed [S12.1.2]."""
        return self.position.has_marker(place, "destroyed") and not self.theatre.has(place, {"city", "urban"})

    def hostile(self, side: str) -> frozenset[Place]:
        """Every hex that a side would have to clear."""
        taken = self.theatre.built_up.intersection(self._owners)
        hexes = (self.theatre.foreign[side] - taken).union(p for p in taken if self._owners[p] != side)
        return frozenset(p for p in hexes if not self.is_ruined(p)) if self.terms.advanced else hexes

    def is_clearing(self, unit: Piece) -> bool:
        """Whether it is under a Clearing marker, or should be."""
        side, place = self.position.side(unit), unit.place
        if place is None or not self.must_clear(side, place):
            return False
        return self.chit_in(place) is not None or self.entered.get(place) == side

    def keys_of(self, area: Place) -> tuple[Place, ...]:
        """The hexes whose control decides a Land Area's, if any do."""
        if area.id in ("gotland", "bornholm") and self.uses("island-maps"):
            return tuple(self.theatre.where(f"{area.id}-map city"))
        return (
            ()
            if self.terms.areas_only
            else tuple(self.theatre[id_] for id_ in HELD_BY_HEXES.get(area.id, ()))
        )

    def take(self, side: str, place: Place) -> None:
        if self.holder(place) == side:
            return
        self._owners[place] = side
        name = self.world.site(place).name
        if name or place.id in self.terms.objectives:
            where = f"{name} ({place.id})" if name and place.hex else self.at(place)
            self.referee.rule(legal("control.taken", f"{where} is now {self.named(side)}.", places=(place,)))
        for area in sorted(self.theatre.where("area")) if place.hex else ():
            keys = self.keys_of(area)
            if place in keys and all(self.holder(key) == side for key in keys):
                self.take(side, area)
        if side == NON_ALLIED and self.theatre.lies_in(place, "flagged"):
            for area in self._rest_of_country(place):
                self.take(side, area)

    def _rest_of_country(self, capital: Place) -> Iterator[Place]:
        """The areas that fall with a flagged one [6.6.1]."""
        for country in BALTIC_STATES:
            for area in (
                sorted(self.theatre.where(f"{country} area"))
                if self.theatre.lies_in(capital, country)
                else ()
            ):
                if not self.stack(area, ALLIED) and not self.keys_of(area):
                    yield area

    # Following the game.

    def begin_phase(self) -> None:
        if "weather" in self.referee.phase.does:
            self.landed.clear()

    def would_matter(self, unit: Piece, place: Place) -> bool:
        return place.id in self.terms.objectives and self.holder(place) != self.position.side(unit)

    def passed(self, passage: Passage) -> None:
        if not is_combat_unit(passage.unit):
            return
        side = self.position.side(passage.unit)
        for place in dict.fromkeys((*passage.route[1:], *passage.stops)):
            if not place.hex or side == self.entered.get(place, self.holder(place)):
                continue
            in_passing = self._is_worth_holding(place) and not self.theatre.is_built_up(place)
            if place in passage.stops[-1:] or (in_passing and passage.enters({place})):
                passage.undo.append(partial(self._take_back, place, self.entered.get(place)))
                self.entered[place] = side

    def _take_back(self, place: Place, before: str | None) -> None:
        self.entered.pop(place, None)
        if before:
            self.entered[place] = before

    def _is_worth_holding(self, place: Place) -> bool:
        return self.theatre.has(place, {"town", "airfield"}) or place.id in self.terms.objectives

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Added | ev.Moved) and "control" in self.position[event.piece].counter.tags:
            self._claims[event.piece] = self.referee.now

    def corrected(self, piece: Piece) -> None:
        if "control" in piece.counter.tags and piece.place:
            self._owners[piece.place] = self.position.side(piece)

    def end_phase(self) -> None:
        if self.referee.moment.phase == SETUP and self.uses("coup-de-main"):
            self._read_markers()
            self._claims.clear()
        if "reorganization" in self.referee.phase.does:
            self._change_hands()
        if self.referee.moment.phase in AFTER_CLEARING:
            self.rule_on_claims()

    def _change_hands(self) -> None:
        for unit in filter(is_combat_unit, self.position.units()):
            if unit.place and unit.place.hex:
                self.entered[unit.place] = self.position.side(unit)
        for place, side in self.entered.items():
            if not self.theatre.is_built_up(place):
                self.take(side, place)
        self.entered.clear()
        # What has changed hands is put right with a control marker, and no longer by taking a move back.
        for passage in self.referee.passages:
            passage.undo.clear()
        for area in sorted(self.theatre.where("area !sea")):
            alone = self.stack(area, ALLIED) and not self.stack(area, NON_ALLIED)
            if alone and area.id not in PERMANENT and not self.keys_of(area):
                self.take(ALLIED, area)

    def rule_on_claims(self) -> None:
        claims, self._claims = self._claims, {}
        for id_, when in claims.items():
            marker = self.position.pieces.get(id_)
            place = marker.place if marker and marker.on_map else None
            if marker and place and not self.theatre.is_sea(place):
                side = self.position.side(marker)
                if self.holder(place) != side and not self._was_overtaken(place, side, when):
                    self.referee.rule(self._on_claim(side, place), when)
                    self._owners[place] = side

    def _was_overtaken(self, place: Place, side: str, claimed: When) -> bool:
        """A marker put down in passing may lie under an enemy who came by later in the turn."""
        return claimed.moment.phase not in AFTER_CLEARING and bool(self.stack(place, enemy_of(side)))

    def _on_claim(self, side: str, place: Place) -> Finding:
        claim = f"A {self.named(side)} control marker was put in {self.at(place)}"
        by_clearing = self.theatre.is_built_up(place) or place.kind == "area"
        if any(map(is_combat_unit, self.stack(place, enemy_of(side)))) and not self.keys_of(place):
            return illegal("control.not-earned", f"{claim}, where the enemy stands.", places=(place,))
        # Sweden's ground is the Allies' once it has joined them.
        joined = side == ALLIED and self.theatre.lies_in(place, "sweden") and place not in self._owners
        if by_clearing and self.referee.known and not (joined or self._may_have_fallen(place)):
            how = "occupied" if side == ALLIED and not place.hex else "cleared"
            return illegal(
                "control.not-earned",
                f"{claim}, which has not been {how}.",
                rule="S8.4.1" if place.hex else "6.6",
                places=(place,),
                reconstructed=self.world.site(place).reconstructed and bool(place.hex),
            )
        return unchecked(
            "control.unknown", f"{claim}. The log does not show how it was taken.", places=(place,)
        )

    def _may_have_fallen(self, place: Place) -> bool:
        """An area may have fallen with its capital, or with its hexes."""
        if place in self.doubtful or (place.hex and self.is_ruined(place)):
            return True
        with_capital = place.id == "suduva" and self.holder(self.theatre["vilnius"]) == NON_ALLIED
        return place.kind == "area" and (bool(self.doubtful) or with_capital)
