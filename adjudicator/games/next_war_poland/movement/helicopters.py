"""Where attack helicopters are based [S6.5.1, 5.5.1, 6.2]."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.actions import Action
from adjudicator.engine.findings import (
    Cause,
    Finding,
    Owed,
    ids,
    illegal,
    legal,
    names,
    places_of,
    silent,
    unchecked,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.movement.marches import ELITE_REACTION
from adjudicator.games.next_war_poland.movement.transport import Transport
from adjudicator.games.next_war_poland.naval.amphibious import has_room
from adjudicator.games.next_war_poland.naval.beaches import beachhead_in
from adjudicator.games.next_war_poland.setting.facts import forget
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import AIRFIELDS, Theatre, is_a, is_marine, is_within
from adjudicator.games.next_war_poland.setting.verbs import PieceThenPlace, Ruled
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, MISSIONS_USED, site_harm
from adjudicator.games.next_war_poland.territory.control import Control
from wargame.places import Place
from wargame.sequence import Moment

BASES = Fact[Mapping[str, Place]]({}, "phase")
"""Where each helicopter that has flown in this segment began it."""
REBASED = Fact[frozenset[str]](frozenset(), "turn")
AWAY = Fact[Mapping[str, tuple[Place, Moment]]]({})
"""Helicopters that were dragged to an attack: from which base, and when."""
ADRIFT = Fact[frozenset[tuple[str, Place]]](frozenset(), "phase")
"""Helicopters that were put down far from any combat, and where."""
FLEEING = Fact[Mapping[str, Place]]({})
"""Helicopters that a roll has told to leave a captured base, and that base."""
AIRBASE_LIMIT, ALL_MISSIONS = 3, 2
NEAR_A_COMBAT = 3


def is_base(theatre: Theatre, place: Place) -> bool:
    return not place.hex or theatre.has(place, {"city", "urban", *AIRFIELDS})


class Helicopters(Ruled, PieceThenPlace):
    """Only a move in its own side's movement segment is a rebasing: players also drag them to a combat and back."""

    id = "rebase"
    faults = ("helicopter.no-base", "helicopter.too-far", "helicopter.base-full", "helicopter.spent")

    def _may_fly(self, state: State, piece: Piece) -> bool:
        in_play = is_a(piece, "helicopter") and self.theatre.is_in_play(piece.place)
        resting = self.terms.advanced and "reorganization" in state.phase.does
        return in_play and (resting or state.is_for("movement", state.position.side(piece)))

    def _room(self, state: State, place: Place) -> int:
        """How many more helicopters a hex can base."""
        based = sum(is_a(piece, "helicopter") for piece in state.position.at(place))
        return (AIRBASE_LIMIT if self.theatre.has(place, {"airbase"}) else 1) - based

    def _must_flee(self, state: State, piece: Piece, base: Place) -> bool:
        foe = enemy_of(state.position.side(piece))
        overrun = self.book[Control].holder(state, base) == foe or (base.hex and self.stack(state, base, foe))
        is_gone = not (is_base(self.theatre, base) or self.theatre.is_sea(base))
        return bool(overrun) or is_gone or site_harm(state, base, "airfield") >= 2

    def _can_base(self, state: State, piece: Piece, place: Place) -> bool:
        side, theatre = state.position.side(piece), self.theatre
        if theatre.is_sea(place):
            return is_marine(piece) and has_room(state, piece, place)
        friendly = self.book[Control].holder(state, place) == side or bool(self.stack(state, place, side))
        if not place.hex:
            return friendly and not self.campaign.barred(side, place)
        has_runway = theatre.has(place, AIRFIELDS) and site_harm(state, place, "airfield") < DESTROYED
        is_built = has_runway or theatre.has(place, {"city", "urban"})
        return (friendly and is_built) or bool(beachhead_in(state, place, side))

    def offers(self, state: State) -> Iterator[Action]:
        for piece in state.position.select("helicopter") if "movement" in state.phase.does else ():
            if self._may_fly(state, piece) and piece.id not in state[BASES]:
                yield self.action(piece)

    def places(self, state: State, action: Action) -> Iterator[Place]:
        piece = self.theatre.grounded(state[action.piece])
        bases = self.theatre.where("city, urban, airbase, airfield, area !sea") - {piece.place}
        ships = {s.place for s in state.position.select("amph") if s.place and self.theatre.is_afloat(s)}
        bases |= self.marked_hexes(state, "beachhead") | ships - {piece.place}
        for place in sorted(bases - self.campaign.closed_to(state.position.side(piece)) - {piece.place}):
            if self.fits(state, action._replace(place=place)) and (
                not place.hex or self._room(state, place) > 0
            ):
                yield place

    def fits(self, state: State, seen: Action) -> bool:
        piece, to = state[seen.piece], seen.place
        if not (to and self._may_fly(state, piece) and self.theatre.is_in_play(to)):
            return False
        if self.book.verbs["sail"].fits(state, seen):
            return False
        return not (to.hex and self.stack(state, to, enemy_of(state.position.side(piece))))

    def ruling(self, state: State, action: Action) -> Finding:
        piece, ground_of = state[action.piece], self.theatre.ground_of
        start = state[BASES].get(piece.id, piece.place)
        assert start and action.place
        finding = self._on_rebasing(state, piece, ground_of(start), ground_of(action.place)) or silent()
        return replace(finding, subject=("rebasing", piece.id, state.moment))

    def perform(self, state: State, action: Action) -> None:
        piece = state[action.piece]
        self.report(state, action)
        if piece.place and piece.id not in state[BASES]:
            state[BASES] = {**state[BASES], piece.id: piece.place}
        state.handle(action)

    def _rebased(self, state: State) -> list[Piece]:
        pieces = ((self.theatre.grounded(state[id_]), base) for id_, base in state[BASES].items())
        return [piece for piece, base in pieces if piece.place != self.theatre.ground_of(base)]

    def _overstaying(self, state: State) -> list[Piece]:
        pieces = ((state[id_], base) for id_, base in state[FLEEING].items())
        return [p for p, base in pieces if p.place == base and self._must_flee(state, p, base)]

    @only_with(FLEEING)
    def owed(self, state: State) -> Iterator[Owed]:
        for piece in self._overstaying(state):
            what = f"rebase {piece.name}, whose base in {self.at(piece.place)} is taken"
            yield Owed(state.position.side(piece), what, places_of([piece]))

    def _has_refuge(self, state: State, piece: Piece) -> bool:
        flight = self.action(piece)
        return any(
            not self.ruling(state, flight._replace(place=to)).is_fault for to in self.places(state, flight)
        )

    def _not_fled(self, state: State) -> Iterator[Finding]:
        """Its owner has until the end of his next full Movement Segment. One that has set out may be turned back."""
        for piece in self._overstaying(state):
            is_late = "movement" in state.phase.does and state.moment.phase != ELITE_REACTION
            if is_late and piece.id not in state[BASES] and self._has_refuge(state, piece):
                message = (
                    f"{piece.name} had to leave its captured base in {self.at(piece.place)}, and has not."
                )
                yield illegal(
                    "helicopter.no-base", message, rule="S6.5.4", pieces=(piece,), places=places_of([piece])
                )

    def unfinished(self, state: State) -> Iterator[Finding]:
        """Two may change places, so bases are counted as the segment ends. One that flees may crowd in."""
        yield from self._not_fled(state)
        for id_, hex_ in sorted(state[ADRIFT]):
            if (piece := state[id_]).place == hex_:
                yield illegal(
                    "helicopter.no-base",
                    f"{piece.name} is left in {self.at(hex_)}, which is no base for it, and near no combat.",
                    pieces=(piece,),
                    places=(hex_,),
                    reconstructed=True,
                    cause=Cause(("fly-in",), (id_,)),
                )
        free = (p for p in self._rebased(state) if not self._must_flee(state, p, state[BASES][p.id]))
        for place in dict.fromkeys(piece.place for piece in free):
            if place and place.hex and (over := -self._room(state, place)) > 0:
                there = tuple(piece for piece in state.position.at(place) if is_a(piece, "helicopter"))
                yield illegal(
                    "helicopter.base-full",
                    f"{names(there)} are based in {self.at(place)}, which has room for {len(there) - over}.",
                    rule="S6.5.1.1",
                    pieces=there,
                    places=(place,),
                    reconstructed=state.world.site(place).reconstructed,
                    cause=Cause((self.id,), ids(there)),
                )

    def end_phase(self, state: State) -> None:
        if state[FLEEING]:
            ruled = {piece.id for fault in self._not_fled(state) for piece in fault.pieces}
            left = set(ids(self._overstaying(state))) - ruled
            state[FLEEING] = {id_: base for id_, base in state[FLEEING].items() if id_ in left}
        if rebased := self._rebased(state):
            state[MISSIONS_USED] = {**state[MISSIONS_USED], **dict.fromkeys(ids(rebased), ALL_MISSIONS)}
            state[REBASED] = state[REBASED].union(ids(rebased))

    @only_with("combat")
    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        """A flight to a base may be no flight to a combat, but a rebasing with the phase button forgotten."""
        sets_out = (
            action.verb == "fly-in" and "combat" in state.phase.does and action.piece not in state[AWAY]
        )
        if sets_out and action.place and self._can_base(state, state[action.piece], action.place):
            yield silent(unlikely=slips.IN_TROUBLE)

    def after(self, state: State, action: Action) -> None:
        """A drag in a combat segment is taken for a flight to a combat, which needs an enemy near by."""
        if action.verb != "fly-in" or not action.place:
            return
        piece, to = state[action.piece], action.place
        enemies = state.position.units(enemy_of(state.position.side(piece)))
        has_a_reason = (
            piece.id not in state[AWAY]
            or is_base(self.theatre, to)
            or self._can_base(state, piece, to)
            or self.theatre.is_sea(to)
            or any(is_within(unit.place, to, NEAR_A_COMBAT) for unit in enemies)
        )
        state[ADRIFT] = state[ADRIFT] - {(piece.id, to)} if has_a_reason else state[ADRIFT] | {(piece.id, to)}

    def words(self, state: State, action: Action) -> str:
        return f"rebase {state[action.piece].name}" + (f" to {self.at(action.place)}" if action.place else "")

    def corrected(self, state: State, piece: Piece) -> None:
        forget(state, BASES, piece.id)

    def _on_rebasing(self, state: State, piece: Piece, start: Place, end: Place) -> Finding | None:
        side = state.position.side(piece)
        if start == end:
            return None
        flight = f"{piece.name} rebases from {self.at(start)} to {self.at(end)}"
        flown = piece.id not in state[REBASED] and state[MISSIONS_USED].get(piece.id)
        if flown and not self._must_flee(state, piece, start):
            message = f"{flight}, though it has flown a mission this turn."
            return illegal("helicopter.spent", message, rule="S6.5.1.2", pieces=(piece,), places=(end,))
        if not self._can_base(state, piece, end):
            message = f"{flight}, which is no base for it."
            return illegal(
                "helicopter.no-base", message, pieces=(piece,), places=(end,), reconstructed=bool(end.hex)
            )
        hexes, most = self.book[Transport].lift(state, side).flight(start, end), 2 * piece.number("range")
        # It may always fly to or from a Holding Box.
        home = self.theatre.is_rear(start) or self.theatre.is_rear(end)
        if (
            not home
            and (is_base(self.theatre, start) or self.theatre.is_sea(start))
            and (hexes is None or hexes > most)
        ):
            if hexes is None:
                # 5.5.1 names no range, and 6.2 does not say how far a doubled one goes among Land Areas.
                message = f"{flight}. The rules leave open how far that may be on the Strategic Display."
                return unchecked("helicopter.unknown", message, rule="5.5.1", pieces=(piece,))
            return illegal(
                "helicopter.too-far",
                f"{flight}: {hexes} hexes, and it flies {most}.",
                pieces=(piece,),
                places=(end,),
                route=(start, end),
                reconstructed=True,
            )
        return legal("helicopter.rebased", f"{flight}.", pieces=(piece,), route=(start, end))
