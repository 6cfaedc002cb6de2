"""Who controls each hex and Land Area [S8.4, 6.6]."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, illegal, legal, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Passage
from adjudicator.engine.state import Fact, State, itself
from adjudicator.games.next_war_poland.setting.campaign import HOMELANDS, WarRule
from adjudicator.games.next_war_poland.setting.markers import number_in
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import (
    BALTIC_STATES,
    INSTALLATIONS,
    is_a,
    is_combat_unit,
    on_foot,
)
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, harm, site_harm
from adjudicator.rulings import Verdict
from wargame.places import Place
from wargame.sequence import SETUP, Moment

PERMANENT = {"germany-area", "finland-area", *HOMELANDS}
HELD_BY_HEXES = {
    "kaliningrad-area": ("3002", "3803"),
    "vilnius": ("5802", "5000"),
    "suduva": ("4703", "5104"),
}
BY_CONTROL = {
    "reinforcement.wrong-place": "reinforcement.unknown",
    "replacement.wrong-place": "replacement.unknown",
    "helicopter.no-base": "helicopter.unknown",
}
"""Faults that may turn on who holds a place, each with its code where that is in doubt."""
AFTER_CLEARING = {"reorganization", "reinforcement", "victory"}

OWNERS = Fact[Mapping[Place, str]]({})
"""The places that have changed hands."""
ENTERED = Fact[Mapping[Place, str]]({})
"""The side that last entered each hex since the Reorganization Phase."""
ENTRIES = Fact[tuple[tuple[str, Place, str], ...]]((), "phase", about=lambda entry: entry[:2])
"""This phase's part of that: the unit, the hex, and the side that had entered it before, if any."""
CROSSED = Fact[frozenset[Place]](frozenset(), "turn", about=itself)
"""Towns, airfields and stops that a unit may have taken on its way, and that none has ended a phase in since."""
PASSED_THROUGH = Fact[frozenset[Place]](frozenset(), about=itself)
"""Those of earlier turns, until they surely change hands or a unit stands there in a Reorganization Phase."""
LANDED = Fact[frozenset[str]](frozenset(), "turn")
"""Units that came by air or from the sea."""
DOUBTFUL = Fact[frozenset[Place]](frozenset())
"""Places whose clearing could not be followed, so that the markers are trusted."""
UNROLLED = Fact[frozenset[Place]](frozenset())
"""Places that lost their Clearing marker with no roll that I saw. That earns no control."""
SWEDEN = Fact("")
"""The side that it has joined, or `neutral` once it is sure to stay out."""
CLAIMS = Fact[Mapping[str, Moment]]({})
"""Control markers that have been put down, and not yet ruled on."""


def _unfollowed(state: State) -> frozenset[Place]:
    """The places that may have been cleared, for all that the logs show."""
    return state[DOUBTFUL] | state[UNROLLED]


class Control(WarRule):
    """Control changes only in the Reorganization Phase. A marker is a claim, and stands once it is ruled on."""

    faults = ("control.not-earned",)

    def join(self, state: State) -> None:
        markers = (m for m in state.position.select("control") if self.theatre.is_in_play(m.place))
        state[OWNERS] = {**state[OWNERS], **{m.place: state.position.side(m) for m in markers if m.place}}

    def depends_on(self, state: State) -> Hashable:
        """What decides whether a unit is clearing its hex, besides the unit itself."""

        def work_out() -> Hashable:
            built_up = self.theatre.built_up
            ruins = (site for site in state.position.select("site") if harm(state, site) == DESTROYED)
            markers = (*state.position.select("clearing"), *state.position.select("destroyed"), *ruins)
            return (
                frozenset(pair for pair in state[OWNERS].items() if pair[0] in built_up),
                frozenset(pair for pair in state[ENTERED].items() if pair[0] in built_up),
                frozenset((marker.id, marker.place) for marker in markers if marker.on_map),
                _unfollowed(state),
            )

        return state.remember("control", work_out)

    def holder(self, state: State, place: Place) -> str:
        """Empty for neutral ground and contested seas."""
        place = self.theatre.ground_of(place)
        if place.id in PERMANENT:
            return self.theatre.home(place)
        if self.theatre.is_sea(place):
            fixed = {"north-sea": ALLIED, "gulf-of-finland": NON_ALLIED}.get(place.id)
            markers = (side for side in self.game.sides if number_in(state, place, f"{side}-control"))
            return fixed or next(markers, "")
        return state[OWNERS].get(place) or self.theatre.home(place)

    def is_unsure(self, state: State, place: Place) -> bool:
        """Whether it may have changed hands unseen and unmarked."""
        is_unseen = place in state[DOUBTFUL] or not (state.known or place in state[OWNERS])
        return is_unseen or self.rests_on_a_route(state, place)

    def rests_on_a_route(self, state: State, place: Place) -> bool:
        """Whether it may have been taken in passing, and bears no marker. Only the players know the route."""
        return place in state[PASSED_THROUGH] and not any(
            "control" in piece.counter.tags for piece in state.position.at(place)
        )

    def reconsidered(self, state: State, action: Action, objection: Finding) -> Finding:
        """What would be allowed in a place of its side's is no fault where I cannot tell whose that is."""
        place = action.place
        if not (objection.is_fault and objection.code in BY_CONTROL and place):
            return objection
        if not (place in _unfollowed(state) or self.rests_on_a_route(state, place)):
            return objection
        verb, supposed = self.book.verbs[action.verb], state.draft()
        supposed[OWNERS] = {**state[OWNERS], place: verb.side_of(state, action)}
        if any(each.code == objection.code for each in verb.objections(supposed, action)):
            return objection
        doubt = (
            f"the enemy took {self.at(place)} only in passing, by the routes that I assumed"
            if self.rests_on_a_route(state, place)
            else f"I could not follow the clearing of {self.at(place)}"
        )
        code, message = BY_CONTROL[objection.code], f"{objection.message} But {doubt}."
        return replace(objection, verdict=Verdict.UNCHECKED, code=code, message=message)

    def is_contested(self, state: State, area: Place) -> bool:
        both = all(self.stack(state, area, side) for side in self.game.sides)
        return both or self.chit_in(state, area) is not None

    def chit_in(self, state: State, place: Place) -> Piece | None:
        return next((piece for piece in state.position.at(place) if "clearing" in piece.counter.tags), None)

    def must_clear(self, state: State, side: str, place: Place) -> bool:
        return (
            self.theatre.is_built_up(place)
            and self.holder(state, place) != side
            and not self.is_ruined(state, place)
        )

    def installations(self, state: State, place: Place) -> int:
        """Those that stand: one that is destroyed has no effect [S12.1.2]."""
        built = INSTALLATIONS.intersection(state.world.site(place).terrain)
        return sum(site_harm(state, place, kind.replace("airbase", "airfield")) < DESTROYED for kind in built)

    def is_ruined(self, state: State, place: Place) -> bool:
        """Whether all that made a hex built-up may have been destroyed."""
        if self.theatre.has(place, {"city", "urban"}) or not state.position.at(place):
            return False
        is_gone = self.theatre.installations(place) > 0 and not self.installations(state, place)
        return is_gone or state.position.has_marker(place, "destroyed")

    def hostile(self, state: State, side: str) -> frozenset[Place]:
        """Every hex that a side would have to clear."""

        def work_out() -> frozenset[Place]:
            taken = self.theatre.built_up.intersection(state[OWNERS])
            hexes = (self.theatre.foreign[side] - taken).union(p for p in taken if state[OWNERS][p] != side)
            marked = self.marked_hexes(state, "site", "destroyed") if self.terms.advanced else ()
            return hexes.difference(place for place in marked if self.is_ruined(state, place))

        return state.remember(("hostile", side), work_out)

    def is_clearing(self, state: State, unit: Piece) -> bool:
        """Whether it is under a Clearing marker, or should be."""
        side, place = state.position.side(unit), unit.place
        if place is None or not self.must_clear(state, side, place):
            return False
        # A combat unit that was only dragged through has left no marker.
        is_due = state[ENTERED].get(place) == side and any(
            map(is_combat_unit, self.stack(state, place, side))
        )
        return (is_due and place not in _unfollowed(state)) or self.chit_in(state, place) is not None

    def keys_of(self, area: Place) -> tuple[Place, ...]:
        """The hexes whose control decides a Land Area's, if any do."""
        if area.id in ("gotland", "bornholm") and self.uses("island-maps"):
            return tuple(self.theatre.where(f"{area.id}-map city"))
        return (
            ()
            if self.terms.areas_only
            else tuple(self.theatre[id_] for id_ in HELD_BY_HEXES.get(area.id, ()))
        )

    def take(self, state: State, side: str, place: Place) -> None:
        if self.holder(state, place) == side:
            return
        state[OWNERS] = {**state[OWNERS], place: side}
        name = state.world.site(place).name
        if name or place.id in self.terms.objectives:
            where = f"{name} ({place.id})" if name and place.hex else self.at(place)
            state.say(legal("control.taken", f"{where} is now {self.named(side)}.", places=(place,)))
        for area in sorted(self.theatre.where("area")) if place.hex else ():
            keys = self.keys_of(area)
            if place in keys and all(self.holder(state, key) == side for key in keys):
                self.take(state, side, area)
        if side == NON_ALLIED and self.theatre.lies_in(place, "flagged"):
            for area in self._rest_of_country(state, place):
                self.take(state, side, area)

    def _rest_of_country(self, state: State, capital: Place) -> Iterator[Place]:
        """The areas that fall with a flagged one [6.6.1]."""
        for country in BALTIC_STATES:
            for area in (
                sorted(self.theatre.where(f"{country} area"))
                if self.theatre.lies_in(capital, country)
                else ()
            ):
                if not self.stack(state, area, ALLIED) and not self.keys_of(area):
                    yield area

    # Following the game.

    def would_take(self, state: State, unit: Piece, place: Place) -> bool:
        is_at_stake = place.id in self.terms.objectives and is_combat_unit(unit)
        return is_at_stake and state.position.side(unit) != self._heir(state, place)

    def _heir(self, state: State, place: Place) -> str:
        """The side that will hold a hex, if nobody else comes this turn."""
        return state[ENTERED].get(place) or self.holder(state, place)

    def passed(self, state: State, passage: Passage) -> None:
        if not is_combat_unit(passage.unit):
            return
        side = state.position.side(passage.unit)
        for place in passage.places:
            if not place.hex or side == self._heir(state, place):
                continue
            in_passing = self._is_worth_holding(place) and not self.theatre.is_built_up(place)
            is_only_way = in_passing and place != passage.end and passage.enters({place})
            # Troops on foot may have flown over it, with nothing in the log to show that.
            is_sure = is_only_way and not (on_foot(passage.unit) or is_a(passage.unit, "vdv"))
            if in_passing or (place == passage.end and not self.theatre.is_built_up(place)):
                state[CROSSED] = state[CROSSED] - {place} if is_sure else state[CROSSED] | {place}
            if place == passage.end or is_only_way:
                state[ENTRIES] += ((passage.unit.id, place, state[ENTERED].get(place, "")),)
                state[ENTERED] = {**state[ENTERED], place: side}

    def take_back(self, state: State, id_: str) -> None:
        """A unit has flown over the hexes that it seemed to march through, or has been turned back from one."""
        side = state.position.side(state[id_])
        own = [entry for entry in state[ENTRIES] if entry[0] == id_]
        for entry in own:
            if not any(map(is_combat_unit, self.stack(state, entry[1], side))):
                entered = {**state[ENTERED], entry[1]: entry[2]}
                state[ENTERED] = {place: by for place, by in entered.items() if by}
                state[ENTRIES] = tuple(each for each in state[ENTRIES] if each != entry)

    def _is_worth_holding(self, place: Place) -> bool:
        return self.theatre.has(place, {"town", "airfield"}) or place.id in self.terms.objectives

    def after(self, state: State, action: Action) -> None:
        if action.form in (Form.ADD, Form.DRAG) and "control" in state[action.piece].counter.tags:
            state[CLAIMS] = {**state[CLAIMS], action.piece: state.moment}

    def corrected(self, state: State, piece: Piece) -> None:
        if "control" in piece.counter.tags and piece.place:
            state[OWNERS] = {**state[OWNERS], piece.place: state.position.side(piece)}

    def end_phase(self, state: State) -> None:
        if state.moment.phase == SETUP and self.uses("coup-de-main"):
            self.join(state)
            state[CLAIMS] = {}
        state[CROSSED] = frozenset(
            place for place in state[CROSSED] if not any(map(is_combat_unit, state.position.units_at(place)))
        )
        if "reorganization" in state.phase.does:
            self._change_hands(state)
        if state.moment.phase in AFTER_CLEARING:
            self.rule_on_claims(state)

    def _change_hands(self, state: State) -> None:
        units = filter(is_combat_unit, state.position.units())
        standing = {unit.place: state.position.side(unit) for unit in units if unit.place and unit.place.hex}
        for place, side in {**state[ENTERED], **standing}.items():
            if not self.theatre.is_built_up(place):
                self.take(state, side, place)
        state[PASSED_THROUGH] = state[PASSED_THROUGH].difference(state[ENTERED], standing) | state[CROSSED]
        state[ENTERED] = {}
        for area in sorted(self.theatre.where("area !sea")):
            alone = self.stack(state, area, ALLIED) and not self.stack(state, area, NON_ALLIED)
            if alone and area.id not in PERMANENT and not self.keys_of(area):
                self.take(state, ALLIED, area)

    def rule_on_claims(self, state: State) -> None:
        claims, state[CLAIMS] = state[CLAIMS], {}
        for id_, when in claims.items():
            marker = state.position.pieces.get(id_)
            place = marker.place if marker and marker.on_map else None
            if marker and place and not self.theatre.is_sea(place):
                side = state.position.side(marker)
                if self.holder(state, place) != side and not self._was_overtaken(state, place, side, when):
                    state.say(replace(self._on_claim(state, side, place), cause=Cause(pieces=(id_,))))
                    state[OWNERS] = {**state[OWNERS], place: side}

    def _was_overtaken(self, state: State, place: Place, side: str, claimed: Moment) -> bool:
        """A marker put down in passing may lie under an enemy who came by later in the turn."""
        return claimed.phase not in AFTER_CLEARING and bool(self.stack(state, place, enemy_of(side)))

    def _on_claim(self, state: State, side: str, place: Place) -> Finding:
        claim = f"A {self.named(side)} control marker was put in {self.at(place)}"
        by_clearing = self.theatre.is_built_up(place) or place.kind == "area"
        if any(map(is_combat_unit, self.stack(state, place, enemy_of(side)))) and not self.keys_of(place):
            return illegal("control.not-earned", f"{claim}, where the enemy stands.", places=(place,))
        # Sweden's ground is the Allies' once it has joined them.
        joined = side == ALLIED and self.theatre.lies_in(place, "sweden") and place not in state[OWNERS]
        if by_clearing and state.known and not (joined or self._may_have_fallen(state, place)):
            how = "occupied" if side == ALLIED and not place.hex else "cleared"
            return illegal(
                "control.not-earned",
                f"{claim}, which has not been {how}.",
                rule="S8.4.1" if place.hex else "6.6",
                places=(place,),
                reconstructed=state.world.site(place).reconstructed and bool(place.hex),
            )
        return unchecked(
            "control.unknown", f"{claim}. The log does not show how it was taken.", places=(place,)
        )

    def _may_have_fallen(self, state: State, place: Place) -> bool:
        """An area may have fallen with its capital, or with its hexes."""
        if place in state[DOUBTFUL] or (place.hex and self.is_ruined(state, place)):
            return True
        with_capital = place.id == "suduva" and self.holder(state, self.theatre["vilnius"]) == NON_ALLIED
        return place.kind == "area" and (bool(state[DOUBTFUL]) or with_capital)
