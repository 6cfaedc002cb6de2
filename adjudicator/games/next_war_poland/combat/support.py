"""Artillery, headquarters, helicopters, ships and air points in a combat [S6.2, S6.5, S9.5.6, S9.6.1, 6.4]."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, ids, illegal, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.aircraft import Aircraft
from adjudicator.games.next_war_poland.air.missions import HIT, mission_of
from adjudicator.games.next_war_poland.movement.helicopters import AWAY, REBASED, is_base
from adjudicator.games.next_war_poland.movement.transport import Transport
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.facts import count_up
from adjudicator.games.next_war_poland.setting.formations import commands, includes
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED, enemy_of, on_turn
from adjudicator.games.next_war_poland.setting.theatre import is_a, is_within, nation_of
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.strikes.damage import MISSIONS_USED, site_harm, use_mission
from adjudicator.games.next_war_poland.supply.status import Logistics
from adjudicator.rules.fights import PLANS
from wargame.places import Place
from wargame.wording import counted

KINDS = ("artillery", "hq", "helicopter", "naval", "aircraft")
MOST_AIR_POINTS = {True: 4, False: 2}
MOST_OF_A_KIND = {True: 2, False: 1}
"""By whether the side attacks."""
FIRED_AT = "fired-at-support"
"""The verb that stands in for a declaration, where only air defense fire shows the support."""
ONCE_A_SEGMENT = ("helicopter", "hq")
MISSIONS = {"clear": 2, "overcast": 1, "storm": 0}
RULES = {
    "artillery": "S9.5.6",
    "hq": "S18.2.1",
    "helicopter": "S6.5",
    "naval": "6.4",
    "air": "S6.2.1",
    "aircraft": "S23.5",
}
SHIP_RANGE, SHORE_RANGE = 10, 2
"""In hexes. The second is a stand-in for the range on a ship's counter."""


class Aid(NamedTuple):
    """One piece's support, or some air points."""

    side: str
    piece: Piece | None = None
    air_points: int = 0
    target: Place | None = None
    """The attack that it was declared for; None for whichever is rolled next."""
    verb: str = ""
    """That it was declared by, if it was."""
    out_of_turn: bool = False
    """Whether it would more naturally have gone with another attack."""
    is_ahead: bool = False
    """Whether no attack was waiting as it was declared."""
    left: int | None = None
    """What weather and air defense fire have left of it."""
    unready: str | None = None
    """Why an aircraft could not fly, as it was declared. What the air defenses then do to it is no fault."""

    @property
    def kind(self) -> str:
        return next((kind for kind in KINDS if self.piece and is_a(self.piece, kind)), "air")

    @property
    def die(self) -> int:
        """What it is worth on the combat die."""
        if self.left is not None:
            return self.left
        return int(self.piece.number("support")) if self.piece else self.air_points


PLEDGED = Fact[tuple[Aid, ...]]((), "phase")
FLOWN = Fact[frozenset[str]](frozenset(), "phase")
AIR_POINTS = Fact[Mapping[str, int]]({}, "turn")
"""As they were rolled."""
ASSUMED = Fact[Mapping[str, int]]({}, "turn")
"""Missions by piece, and air points by side, that only a result shows. They bar no later declaration."""
AIR_SPENT = Fact[Mapping[str, int]]({}, "turn")
AIR_MARKERS = Fact[Mapping[str, int]]({}, "phase")
"""What each Air Points marker showed before it was moved for the coming attack."""
AIR_MOVED = Fact[frozenset[str]](frozenset(), "phase")


class Support(WarRule):
    faults = ("support.out-of-range", "support.not-allowed", "support.too-much")

    # What an attack has.

    def pledged(self, state: State, target: Place) -> list[Aid]:
        return [aid for aid in state[PLEDGED] if aid.target == target or aid.target not in state[PLANS]]

    def flown_in(self, state: State, target: Place) -> tuple[list[Aid], list[Aid]]:
        """Helicopters that were put there for this attack, and those that may have been."""
        sure: list[Aid] = []
        unsure: list[Aid] = []
        pledged = {aid.piece.id for aid in self.pledged(state, target) if aid.piece}
        for piece in state.position.at(target):
            side, away = state.position.side(piece), state[AWAY].get(piece.id)
            if not is_a(piece, "helicopter") or piece.id in pledged:
                continue
            if away and target.hex and away[1] == state.moment:
                sure.append(Aid(side, piece.moved(away[0]) if state.known else piece))
            elif away or not (
                (state.known or is_base(self.theatre, target)) and self.stack(state, target, side)
            ):
                unsure.append(Aid(side, piece))
        return sure, unsure

    def by_marker(self, state: State, target: Place) -> Iterator[Aid]:
        """Air points that are shown as on a table, by a marker moved down."""
        declared = {aid.side for aid in self.pledged(state, target) if aid.air_points}
        for side in sorted(state[AIR_MOVED] - declared):
            # The marker may have been left behind, and only now be put right.
            left = self.air_left(state, side) if state.known else None
            before = state[AIR_MARKERS].get(side, 0) if left is None else left - state[ASSUMED].get(side, 0)
            if (points := before - (self.reading(state, f"{side}-air") or 0)) > 0:
                yield Aid(side, None, points)

    def air_left(self, state: State, side: str) -> int | None:
        """None where the scenario gives no figure."""
        figures = (state[AIR_POINTS][side],) if side in state[AIR_POINTS] else self.terms.air_points.get(side)
        return (
            max(on_turn(figures, state.moment.turn) - state[AIR_SPENT].get(side, 0), 0) if figures else None
        )

    def air_in_hand(self, state: State, side: str) -> int:
        """By the marker, where nothing else tells."""
        left = self.air_left(state, side)
        return (
            (self.reading(state, f"{side}-air") or 0) - state[AIR_SPENT].get(side, 0)
            if left is None
            else left
        )

    def at_hand(self, state: State, side: str) -> list[Piece]:
        """The artillery, headquarters and helicopters that a side has in play."""
        pieces = state.position.select("artillery, hq, helicopter")
        return [p for p in pieces if state.position.side(p) == side and self.theatre.is_in_play(p.place)]

    # Following the game.

    def begin_phase(self, state: State) -> None:
        if "combat" in state.phase.does:
            state[AIR_MARKERS] = {side: self.reading(state, f"{side}-air") or 0 for side in self.game.sides}

    def after(self, state: State, action: Action) -> None:
        if (
            action.form is Form.DRAG
            and state[AIR_MARKERS]
            and action.piece.removesuffix("-air") in self.game.sides
        ):
            state[AIR_MOVED] |= {action.piece.removesuffix("-air")}

    def spend(self, state: State, given: Sequence[Aid], target: Place) -> None:
        """What was wrongly given still counts: the players counted it."""
        markers, pledged = dict(state[AIR_MARKERS]), self.pledged(state, target)
        for side, before in markers.items():
            # A marker may be moved down only after the roll.
            said = sum(aid.air_points for aid in pledged if aid.side == side)
            markers[side] = min(self.reading(state, f"{side}-air") or 0, max(before - said, 0))
        state[AIR_MARKERS], state[AIR_MOVED] = markers, frozenset()
        state[PLEDGED] = tuple(aid for aid in state[PLEDGED] if aid not in pledged)
        for aid in given:
            if aid.piece:
                use_mission(state, aid.piece)
                state[FLOWN] |= {aid.piece.id}
            else:
                count_up(state, AIR_SPENT, aid.side, aid.air_points)

    def assume(self, state: State, before: Sequence[Aid], now: Sequence[Aid]) -> None:
        """Support that a result needs is used up, so that it cannot explain a second."""
        used = Counter(state[ASSUMED])
        for aids, sign in ((before, -1), (now, 1)):
            for aid in aids:
                used[aid.piece.id if aid.piece else aid.side] += sign * (aid.air_points or 1)
        state[ASSUMED] = dict(+used)

    def is_overdrawn(self, state: State, aids: Sequence[Aid]) -> bool:
        """Attacks may all be rolled before any result shows what it needs."""
        used = state[ASSUMED]
        return any(
            used.get(aid.piece.id, 0) > self.missions_left(state, aid.piece)
            if aid.piece
            else (left := self.air_left(state, aid.side)) is not None and used.get(aid.side, 0) > left
            for aid in aids
        )

    # What may be given.

    def faults_in(
        self, state: State, given: Sequence[Aid], units: Sequence[Piece], target: Place
    ) -> Iterator[tuple[Aid, Finding]]:
        """`units` are those of both sides in the combat, the attackers first."""
        attacker = state.position.side(units[0])
        counts: Counter[tuple[str, str]] = Counter()
        for aid in given:
            counts[aid.side, aid.kind] += 1
            friends = [unit for unit in units if state.position.side(unit) == aid.side]
            found = self._objections(
                state, aid, friends, target, aid.side == attacker, counts[aid.side, aid.kind]
            )
            if finding := next(found, None):
                pieces = (aid.piece,) if aid.piece else ()
                cause = Cause((aid.verb, FIRED_AT), ids(pieces)) if aid.verb else None
                yield (
                    aid,
                    replace(finding, rule=RULES[aid.kind], pieces=pieces, places=(target,), cause=cause),
                )

    def reaches(self, state: State, aid: Aid, target: Place) -> bool:
        place = aid.piece.place if aid.piece else None
        if aid.piece and aid.kind == "aircraft":
            return self.book[Aircraft].reaches(state, aid.piece, target)
        if aid.piece is None or aid.kind == "naval":
            return True
        if place is None or not self.theatre.is_in_play(place):
            return False
        if self.theatre.is_sea(place) and not place.hex:
            return place.kind == "box" and target in state.world.neighbours(place)
        place = self.theatre.ground_of(place)
        if not (place.hex or target.hex):
            return place == target or (aid.kind == "helicopter" and place in state.world.neighbours(target))
        if aid.kind != "helicopter" and place.board != target.board:
            return False
        hexes = self.book[Transport].lift(state, aid.side).flight(place, target)
        return hexes is not None and hexes <= aid.piece.number("range")

    def can_bombard(self, state: State, ship: Piece, target: Place) -> bool:
        """From an Inshore Box or an All-Sea hex, with no enemy ship near [S7.3.6, S17.5]."""
        place, foes = ship.place, state.position.select(f"naval {enemy_of(state.position.side(ship))}")
        if place is None or not self.theatre.is_sea(place):
            return False
        if any(
            foe.place == place or (self.theatre.is_afloat(foe) and is_within(foe.place, place, SHIP_RANGE))
            for foe in foes
        ):
            return False
        return is_within(place, target, SHORE_RANGE) or (
            place.kind == "box" and target in state.world.neighbours(place)
        )

    def unready(self, state: State, piece: Piece) -> str:
        flies = self.terms.advanced and is_a(piece, "aircraft")
        return self.book[Aircraft].unready(state, piece, "support") if flies else ""

    def missions_left(self, state: State, piece: Piece) -> int:
        weather = self.book[Weather].now(state) if is_a(piece, "helicopter") else "clear"
        return MISSIONS[weather] - state[MISSIONS_USED].get(piece.id, 0)

    def exhaustion(self, state: State, piece: Piece) -> str:
        """Why a helicopter, a headquarters or artillery has no mission to give."""
        flies = is_a(piece, "helicopter")
        missions = MISSIONS[self.book[Weather].now(state) if flies else "clear"]
        if state[MISSIONS_USED].get(piece.id, 0) >= missions:
            return f"it has only {counted(missions, 'mission')} this turn"
        if flies and piece.place and piece.place.hex and site_harm(state, piece.place, "airfield") >= 2:
            return "its airfield is closed"
        return (
            "it is isolated" if is_a(piece, "hq") and self.book[Logistics].is_isolated(state, piece) else ""
        )

    def _objections(
        self, state: State, aid: Aid, friends: list[Piece], target: Place, attacks: bool, nth: int
    ) -> Iterator[Finding]:
        piece, role = aid.piece, "attack" if attacks else "defense"
        if piece is None:
            yield from self._air_objections(state, aid, attacks)
            return
        gives = f"{piece.name} supports the {role} of {self.at(target)}"
        mission = mission_of(state, piece.id)
        if mission and piece.id in mission.gone and (HIT, piece.id) not in mission.rolls:
            return  # Air defenses have turned it back.
        if aid.kind == "aircraft":
            if why := self.unready(state, piece) if aid.unready is None else aid.unready:
                yield self.breach(state, "support.not-allowed", f"{gives}, but {why}.", past=True)
        elif aid.kind == "naval":
            if not self.can_bombard(state, piece, target):
                yield unchecked(
                    "naval.unknown", f"{gives}. By my stand-in range it is not placed to; I count it."
                )
            elif piece.id in state[FLOWN]:
                yield illegal("support.too-much", f"{gives}, and has already fired in this segment.")
            return
        if not self.reaches(state, aid, target):
            message = (
                f"{gives} from {self.at(piece.place)}, and its range is {piece.face.values.get('range')}."
            )
            yield illegal("support.out-of-range", message, reconstructed=piece.counter.reconstructed)
        if why := self._bar(state, piece, aid.kind, friends):
            yield illegal(
                "support.not-allowed", f"{gives}, but {why}.", reconstructed=piece.counter.reconstructed
            )
        if nth > MOST_OF_A_KIND[attacks]:
            yield illegal(
                "support.too-much", f"{gives}, which may have only {MOST_OF_A_KIND[attacks]} of its kind."
            )
        if piece.id in state[REBASED]:
            yield illegal("support.too-much", f"{gives}, but it has rebased this turn.")
        elif why := self.exhaustion(state, piece):
            code = "support.not-allowed" if self.missions_left(state, piece) > 0 else "support.too-much"
            yield illegal(code, f"{gives}, but {why}.")
        if is_a(piece, *ONCE_A_SEGMENT) and piece.id in state[FLOWN]:
            yield illegal("support.too-much", f"{gives}, and has already done so in this segment.")

    def _bar(self, state: State, piece: Piece, kind: str, friends: list[Piece]) -> str:
        if kind == "artillery" and piece.counter.formation and not any(includes(piece, u) for u in friends):
            return "no unit of its formation is in the combat"
        if kind == "hq" and (is_a(piece, "supreme") or not any(commands(piece, unit) for unit in friends)):
            return "it commands no unit in the combat"
        own_nation = any(nation_of(unit) == nation_of(piece) for unit in friends)
        is_foreign = (
            kind in ("aircraft", "helicopter") and state.position.side(piece) == NON_ALLIED and not own_nation
        )
        if is_foreign and self.uses("non-allied-support"):
            return "no unit of its nation is in the combat"
        return ""

    def _air_objections(self, state: State, aid: Aid, attacks: bool) -> Iterator[Finding]:
        given = f"The {self.named(aid.side)} side adds {counted(aid.air_points, 'air point')}"
        if aid.air_points > MOST_AIR_POINTS[attacks] and not self.terms.advanced:
            role = "an attack" if attacks else "a defense"
            yield illegal("support.too-much", f"{given}, and {role} may have {MOST_AIR_POINTS[attacks]}.")
        if (left := self.air_left(state, aid.side)) is not None and aid.air_points > left:
            yield illegal("support.too-much", f"{given}, and has {left} left this turn.")
