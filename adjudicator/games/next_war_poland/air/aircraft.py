"""An aircraft's ratings as they stand, its base, and whether it is ready [S22.1 to S22.4, 13.2, 13.3]."""

import math
from collections import Counter
from collections.abc import Mapping
from string import ascii_uppercase

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.facts import forget
from adjudicator.games.next_war_poland.setting.terms import ALLIED
from adjudicator.games.next_war_poland.setting.theatre import is_a, nation_of
from adjudicator.games.next_war_poland.setting.weather import Weather
from wargame.places import Place

SUPERIORITY = "air-superiority-box"
BASES = ("russia", "belarus", "poland", "nato", "carrier", "usa")
FAR_AWAY = ("russia-area", "germany-area", "north-sea")
"""Only long-range aircraft get there."""

HOME = Fact[Mapping[str, str]]({})
"""The base of each aircraft that has left its boxes."""
TAKEN_FROM = Fact[Mapping[str, Place]]({}, "phase")
"""The box that each aircraft was dragged out of, before any mission was named."""
SPENT = Fact[Mapping[str, str]]({}, "turn")
"""Aircraft that cannot fly again this turn, and why."""
ABORTED = Fact[frozenset[str]](frozenset())
FLEW = Fact[frozenset[str]](frozenset(), "turn")
MOTHBALLED = Fact[frozenset[str]](frozenset())
"""German aircraft that failed their roll before the game [16.16]."""
NO_RUNWAYS = Fact[Mapping[str, int]]({}, "turn")
"""How many aircraft may fly from each base that has none [13.6]."""
WING = 4
"""Aircraft on a US carrier [13.3.1]."""


def box_of(place: Place | None) -> tuple[str, str]:
    """`nato`, `ready`; empty for any place that is no base's box."""
    base, _, box = place.id.partition("-") if place else ("", "", "")
    return (base, box) if base in BASES and box in ("ready", "flown", "recovery") else ("", "")


def is_stealthy(piece: Piece) -> bool:
    return "S" in str(piece.face.values.get("fitted", ""))


def is_long_range(piece: Piece) -> bool:
    return piece.face.values.get("range") in ("L", "U")


def missile_range(piece: Piece) -> int:
    """2 if it fires at long range, 1 if at stand-off range, and otherwise 0."""
    return str(piece.face.values.get("missiles", "")).count("*")


def type_of(piece: Piece) -> str:
    """An F-15C and an F-15E are both F-15s."""
    return piece.face.label.rstrip(ascii_uppercase)


def is_in_a_us_wing(piece: Piece) -> bool:
    """The Marines' F-35C takes a Navy aircraft's place [16.1.1]."""
    return piece.face.nation == "usn" or piece.face.label == "F-35C"


def navy_of(piece: Piece) -> str:
    return "us" if is_a(piece, "optional") else nation_of(piece)


class Aircraft(WarRule):
    def base(self, state: State, piece: Piece) -> str:
        if base := box_of(piece.place)[0] or state[HOME].get(piece.id):
            return base
        if is_a(piece, "carrier-wing"):
            return "carrier"
        return piece.face.nation if piece.face.nation in BASES else "nato"

    def leave_base(self, state: State, piece: Piece) -> None:
        if base := box_of(piece.place)[0]:
            state[HOME] = {**state[HOME], piece.id: base}

    def taken_from(self, state: State, piece: Piece) -> Place | None:
        return state[TAKEN_FROM].get(piece.id, piece.place)

    def box(self, state: State, piece: Piece) -> str:
        """`ready`, `flown`, `recovery` or SUPERIORITY. One that was put on its target first is still in its box."""
        place = self.taken_from(state, piece)
        return SUPERIORITY if place and place.id == SUPERIORITY else box_of(place)[1]

    def in_box(self, state: State, box: str, side: str = "") -> list[Piece]:
        boxes = [box] if box == SUPERIORITY else [f"{base}-{box}" for base in BASES]
        pieces = (piece for id_ in boxes for piece in state.position.at(self.game.world.places.get(id_)))
        return [p for p in pieces if is_a(p, "aircraft") and side in ("", state.position.side(p))]

    def carriers(self, state: State, piece: Piece) -> list[Piece]:
        ships = state.position.select(
            "naval carrier, amph" if piece.face.nation == "usmc" else "naval carrier"
        )
        own = [ship for ship in ships if self.theatre.is_afloat(ship) and state.position.side(ship) == ALLIED]
        # A Marine F-35B may also use the British carrier, and the extra Rafale uses an American one [16.17, 16.7].
        hosts = ("us", "uk") if piece.face.nation == "usmc" else (navy_of(piece),)
        return [ship for ship in own if nation_of(ship) in hosts]

    def is_from_north_sea(self, state: State, piece: Piece) -> bool:
        """With one carrier in the Baltic, any of the wing may be aboard that one."""
        carriers = self.carriers(state, piece) if self.base(state, piece) == "carrier" else []
        return bool(carriers) and all(ship.place == self.theatre["north-sea"] for ship in carriers)

    def rating(self, state: State, piece: Piece, name: str) -> int:
        """`air`, `support` or `strike`, halved at most once."""
        printed, weather = int(piece.number(name)), self.book[Weather].now(state)
        all_weather = "A" in str(piece.face.values.get("fitted", ""))
        if weather == "storm" or (weather == "overcast" and not all_weather):
            return printed // 2 if all_weather or weather == "overcast" else 0
        return (
            math.ceil(printed / 2)
            if self.is_from_north_sea(state, piece) and not is_long_range(piece)
            else printed
        )

    def grounded(self, state: State, piece: Piece) -> str:
        """Why it may not take off, whatever box it lies in."""
        if piece.id in state[MOTHBALLED]:
            return "its roll before the game took it out of service"
        if piece.id in state[SPENT] or self.box(state, piece) == SUPERIORITY:
            return state[SPENT].get(piece.id, "")
        if (base := self.base(state, piece)) == "carrier":
            return self._has_no_deck(state, piece)
        if (most := state[NO_RUNWAYS].get(base)) is not None and most <= sum(
            self.base(state, other) == base for other in self._aloft(state)
        ):
            return f"with no runway left a third of its base's aircraft stay down, and the other {most} have flown"
        return self._is_surprised(state, piece) if state.moment.turn == 1 else ""

    def _aloft(self, state: State) -> list[Piece]:
        """The aircraft that have taken off this turn."""

        def work_out() -> list[Piece]:
            up = self.in_box(state, SUPERIORITY)
            return [*up, *(state[id_] for id_ in sorted(state[FLEW].difference(piece.id for piece in up)))]

        return state.remember("aloft", work_out)

    def _has_no_deck(self, state: State, piece: Piece) -> str:
        """Any aircraft of a nation's wings may be aboard any of its carriers [13.3.2, S27.4.1, 16.1]."""
        if not is_in_a_us_wing(piece):
            return ""
        decks = sum(ship.counter.id == "usn-cvn" for ship in self.carriers(state, piece))
        is_full = 0 < decks * WING <= sum(map(is_in_a_us_wing, self._aloft(state)))
        return f"a carrier has {WING} aircraft, and all those at sea have flown theirs" if is_full else ""

    def _is_surprised(self, state: State, piece: Piece) -> str:
        """Half of each Allied type sits out turn 1. A log does not show which is on Baltic Air Policing [17.4]."""
        if self.terms.on_alert is None or not self._is_halved(state, piece):
            return ""
        if not self.terms.on_alert and self.base(state, piece) == "usa":
            return "aircraft in the USA sit out turn 1"
        allowed, aloft = state.remember("on alert", lambda: self._on_alert(state))
        flying = aloft | {piece.id: type_of(piece)}
        over = Counter(flying.values()) - allowed
        return "half of its type sits out turn 1" if type_of(piece) in over and over.total() > 1 else ""

    def _is_halved(self, state: State, piece: Piece) -> bool:
        ready, position = self.terms.on_alert, state.position
        if position.side(piece) != ALLIED or piece.face.nation == "sweden":
            return False
        return self.base(state, piece) != "carrier" and not (ready and position.picks(ready, piece))

    def _on_alert(self, state: State) -> tuple[Counter[str], dict[str, str]]:
        """How many of each halved type may fly, and the type of each such aircraft that has."""
        everyone = (p for p in state.position.select(f"aircraft {ALLIED}") if self._is_halved(state, p))
        there = (p for p in everyone if self.box(state, p) or p.on_map or state.position.is_dead(p))
        # Players may halve a type nation by nation or all together, so it may fly the most that either gives.
        allowed: Counter[str] = Counter()
        for (kind, *_), count in Counter((type_of(p), p.face.nation, p.face.label) for p in there).items():
            allowed[kind] += math.ceil(count / 2)
        return allowed, {p.id: type_of(p) for p in self._aloft(state) if self._is_halved(state, p)}

    def unready(self, state: State, piece: Piece, rating: str, box: str = "ready") -> str:
        """Why it cannot fly on that rating from that box."""
        return state.remember(
            ("unready", piece, rating, box), lambda: self._unready(state, piece, rating, box)
        )

    def _unready(self, state: State, piece: Piece, rating: str, box: str) -> str:
        if why := self.grounded(state, piece):
            return why
        if self.box(state, piece) != box:
            return f"it is not in {'the Air Superiority Box' if box == SUPERIORITY else 'a Ready box'}"
        base = self.base(state, piece)
        if base == "carrier" and not self.carriers(state, piece):
            return "it has no carrier at sea"
        too_short = piece.face.values.get("range") == "S" and self.is_from_north_sea(state, piece)
        if too_short or (base == "usa" and not is_long_range(piece)):
            return "it lacks the range to fly from there"
        if rating and not self.rating(state, piece, rating):
            return f"its {rating} rating is 0{' in this weather' if piece.number(rating) else ''}"
        return ""

    def reaches(self, state: State, piece: Piece, place: Place | None) -> bool:
        far = (
            place is not None
            and place.id in FAR_AWAY
            and self.theatre.home(place) != state.position.side(piece)
        )
        if far and self.base(state, piece) == "carrier":
            far = all(ship.place != place for ship in self.carriers(state, piece))
        return is_long_range(piece) or not far

    def land(self, state: State, id_: str, aborted: bool = False) -> None:
        """It has flown. The rules put it in its box, and the players may do so whenever they like."""
        piece = state[id_]
        if not is_a(piece, "aircraft"):
            return
        state[SPENT] = {**state[SPENT], id_: "it has flown this turn"}
        state[FLEW] |= {id_}
        forget(state, TAKEN_FROM, id_)
        if not state.position.is_dead(piece):
            base = self.base(state, piece)
            state.put(piece.moved(self.theatre["usa-recovery" if base == "usa" else f"{base}-flown"]))
            state[ABORTED] = state[ABORTED] | {id_} if aborted else state[ABORTED] - {id_}
