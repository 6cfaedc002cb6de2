"""Reinforcements: who is due, how many are drawn, and where they arrive [8.1, 8.2, 17.2.2]."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, Owed, illegal, legal, names, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rulebook import laid_out
from adjudicator.engine.rules import Passage
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.forces.article_5 import EARLIEST, ENTRY
from adjudicator.games.next_war_poland.forces.draws import DRAWN_PIECE, is_in_hand
from adjudicator.games.next_war_poland.movement.transport import Transport
from adjudicator.games.next_war_poland.naval.amphibious import has_room
from adjudicator.games.next_war_poland.naval.fleets import Fleets
from adjudicator.games.next_war_poland.naval.withdrawals import SUNK
from adjudicator.games.next_war_poland.setting.initiative import Initiative
from adjudicator.games.next_war_poland.setting.terms import ALLIED, Draw, enemy_of, on_turn
from adjudicator.games.next_war_poland.setting.theatre import (
    BALTIC_STATES,
    HOLDING_BOXES,
    is_a,
    is_marine,
    nation_of,
)
from adjudicator.games.next_war_poland.setting.verbs import PieceThenPlace, Ruled
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, harm
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.games.next_war_poland.territory.railway import Railway, Status
from adjudicator.rules.setup import nearest_of
from wargame.places import Place
from wargame.scenarios import Placement

NOT_SCHEDULED = ("switch", "built")
STORES = "1520"
"""The hex of the pre-positioned equipment [16.12]."""

ARRIVED = Fact[Mapping[str, int]]({})
"""The turn on which each piece came."""
DRAWN = Fact[Mapping[tuple[int, Draw], int]]({})
"""How many of each draw came on each turn."""
EQUIPPED = Fact(False)


class Arrivals(Ruled, PieceThenPlace):
    id = "bring-on"
    faults = ("reinforcement.early", "reinforcement.wrong-place", "reinforcement.too-many")
    rethought_until = "turn"

    def prepare(self) -> None:
        scenario, late_us = self.book.scenario, self.book.options["article-5-trumped"] == "late"
        self.schedule = {
            line.piece: line
            for line, piece in zip(scenario.placements, laid_out(self.game, scenario.id), strict=True)
            if piece.is_unit or is_a(piece, "helicopter", "naval")
            if line.event not in NOT_SCHEDULED
            and not is_a(piece, "logistics")
            and (not line.at_start or (late_us and nation_of(piece) == "us"))
        }

    def is_waiting(self, state: State, piece: Piece) -> bool:
        gone = self.theatre.is_in_play(piece.place) or state.position.is_dead(piece)
        return piece.id in self.schedule and not gone and piece.id not in state[SUNK]

    def _waiting(self, state: State) -> list[Piece]:
        pieces = (state[id_] for id_ in self.schedule if id_ in state.position)
        return [piece for piece in pieces if self.is_waiting(state, piece)]

    def offers(self, state: State) -> Iterator[Action]:
        in_hand = [state[state[DRAWN_PIECE]]] if state[DRAWN_PIECE] else self._waiting(state)
        for piece in in_hand if "reinforcement" in state.phase.does else ():
            waits_for_nato = (
                is_a(piece, "pool") and (state[ENTRY] or state.moment.turn + 1) > state.moment.turn
            )
            if not (self.is_waiting(state, piece) and is_in_hand(state, piece)) or waits_for_nato:
                continue
            if (
                (draw := self._draw_of(state, piece))
                and draw.reconstructed
                and self._drawn(state, draw) >= on_turn(draw.turns, state.moment.turn)
            ):
                continue
            timing = self._timing(state, piece, self.schedule[piece.id], "")
            is_due = (self.schedule[piece.id].turn or 0) <= state.moment.turn and not (
                timing and timing.is_fault
            )
            if is_due or self._is_pre_positioned(state, piece, self.theatre[STORES]):
                yield self.action(piece)

    def places(self, state: State, action: Action) -> Iterator[Place]:
        others = ", ".join((*HOLDING_BOXES, STORES, "west-edge", "south-edge"))
        places = self.theatre.where(self.schedule[action.piece].where) | self.theatre.where(others)
        piece = state[action.piece]
        for place in filter(self.theatre.is_in_play, sorted(places)):
            if not (is_marine(piece) and self.theatre.is_sea(place)) or has_room(state, piece, place):
                yield place

    def fits(self, state: State, seen: Action) -> bool:
        arrives = self.theatre.is_in_play(seen.place) and self.is_waiting(state, state[seen.piece])
        return arrives and self.arrival_turn(state) > 0

    def ruling(self, state: State, action: Action) -> Finding:
        assert action.place
        return replace(self._on_arrival(state, state[action.piece], action.place), places=(action.place,))

    def perform(self, state: State, action: Action) -> None:
        piece, place, turn = state[action.piece], action.place, self.arrival_turn(state)
        assert place
        self.report(state, action)
        if self._is_pre_positioned(state, piece, place):
            state[EQUIPPED] = True
        elif self.schedule[piece.id].turn is None and (draw := self._draw_of(state, piece)):
            state[DRAWN] = {**state[DRAWN], (turn, draw): self._drawn(state, draw) + 1}
        state[ARRIVED] = {**state[ARRIVED], piece.id: turn}
        if is_a(piece, "naval"):
            self.book[Fleets].reinforced(state, piece)
        state.handle(action)
        state.pass_through(Passage(state[piece.id], place, faulted=state.at_fault))

    def _draw_of(self, state: State, piece: Piece) -> Draw | None:
        return next((d for d in self.terms.draws if d.turns and state.position.picks(d.pieces, piece)), None)

    def _drawn(self, state: State, draw: Draw) -> int:
        return state[DRAWN].get((self.arrival_turn(state), draw), 0)

    def _on_arrival(self, state: State, piece: Piece, place: Place) -> Finding:
        line = self.schedule[piece.id]
        turn = self.arrival_turn(state)
        comes = f"{piece.name} arrives in {self.at(place)} on turn {turn}"
        if self._is_pre_positioned(state, piece, place):
            if (level := self._harm_to_stores(state)) == DESTROYED or (level == 2 and not piece.reduced):
                why = "is destroyed" if level == DESTROYED else "has Strike 2, so the brigade comes reduced"
                message = f"{comes}, but its stored equipment {why}."
                return self.breach(state, "reinforcement.early", message, rule="16.12", pieces=(piece,))
            if any(state.position.has_marker(place, marker) for marker in ("strike-2", "destroyed")):
                message = (
                    f"{comes}. I cannot tell whether the damage there is to its equipment or the airbase."
                )
                return unchecked("reinforcement.unknown", message, rule="16.12", pieces=(piece,))
            return legal(
                "reinforcement.legal", f"{comes}, on its stored equipment.", rule="16.12", pieces=(piece,)
            )
        timing = self._timing(state, piece, line, comes)
        if timing and timing.is_fault:
            return timing
        if why := self._misplaced(state, piece, line, place):
            stand_in = line.reconstructed or state.world.site(place).reconstructed
            return illegal(
                "reinforcement.wrong-place",
                f"{comes}, but {why}.",
                pieces=(piece,),
                places=(place,),
                reconstructed=stand_in,
            )
        return timing or legal("reinforcement.legal", f"{comes}.", pieces=(piece,), places=(place,))

    def _harm_to_stores(self, state: State) -> int:
        return max((harm(state, stores) for stores in state.position.select("ppe")), default=0)

    def _is_pre_positioned(self, state: State, piece: Piece, place: Place) -> bool:
        first = not state[EQUIPPED]
        turn = self.arrival_turn(state)
        return (
            self.uses("pre-positioned") and turn == 1 and place.id == STORES and is_a(piece, "abct") and first
        )

    def _timing(self, state: State, piece: Piece, line: Placement, comes: str) -> Finding | None:
        def early(why: str, rule: str = "") -> Finding:
            message = f"{comes}, but {why}."
            return illegal(
                "reinforcement.early", message, rule=rule, pieces=(piece,), reconstructed=line.reconstructed
            )

        entry = state[EARLIEST]
        turn = self.arrival_turn(state)
        if self.uses("article-5-trumped") and nation_of(piece) == "us":
            if self.book.options["article-5-trumped"] == "absent":
                return early("the US is staying out of the war", "16.10")
            if entry is None or turn < entry + (not self._would_have_started(state, piece, line)):
                return early("the US waits for NATO, and its lettered units come a turn later still", "16.10")
            message = f"{comes}. The order of the late US schedule is not checked."
            return unchecked("reinforcement.unknown", message, rule="16.10", pieces=(piece,))
        if piece.id == "ge-sag" and self.uses("german-spending"):
            return early("Germany has not paid for it", "16.16")
        if line.turn is not None and turn < line.turn and line.reconstructed:
            message = f"{comes}. Our stand-in card has it on turn {line.turn}, and I lack the true one."
            return unchecked("reinforcement.unknown", message, rule="17.2.3", pieces=(piece,))
        if line.turn is not None:
            return early(f"it is due on turn {line.turn}") if turn < line.turn else None
        draw = self._draw_of(state, piece)
        if draw is None:
            return early("the scenario does not bring it on")
        if is_a(piece, "reserve") and self._has_fallen(state, piece.face.nation):
            return early("its country's capital has fallen", "6.6.1")
        number, most = self._drawn(state, draw) + 1, on_turn(draw.turns, turn)
        if draw.reconstructed and most:
            if entry is None:
                return early("no Article 5 roll has brought NATO in", "17.2.2")
            message = f"{comes}, as draw {number} of the {most} on our stand-in schedule."
            message += " The true one is on a card that I lack."
            return unchecked("reinforcement.unknown", message, rule="17.2.2", pieces=(piece,))
        if number > most:
            message = f"{comes}, which makes {number} of its kind; the schedule has {most}."
            return illegal("reinforcement.too-many", message, pieces=(piece,))
        return None

    def _would_have_started(self, state: State, piece: Piece, line: Placement) -> bool:
        draws = (draw for draw in self.terms.draws if draw.set_up)
        return line.at_start or any(state.position.picks(draw.pieces, piece) for draw in draws)

    def _has_fallen(self, state: State, country: str) -> bool:
        control = self.book[Control]
        flagged = self.theatre.where(f"{country} flagged") if country in BALTIC_STATES else ()
        return any(
            control.holder(state, area) != ALLIED and not control.is_contested(state, area)
            for area in flagged
        )

    def _misplaced(self, state: State, piece: Piece, line: Placement, place: Place) -> str:
        side, theatre, control = state.position.side(piece), self.theatre, self.book[Control]
        allowed, ground = theatre.where(line.where), theatre.ground_of(place)
        if piece.is_unit and (barred := self.campaign.barred(side, place)):
            return barred[0]
        # A campaign's Holding Boxes take any arrival of their side [5.5].
        held = self.terms.campaign and theatre.is_rear(ground) and theatre.home(ground) == side
        if held and not is_a(piece, "naval"):
            return ""
        if self.terms.campaign and theatre.is_land_area(place) and theatre.lies_in(place, piece.face.nation):
            allowed |= set() if is_a(piece, "naval") else {place}
        if (
            place not in allowed
            and ground not in allowed
            and not self._is_diverted(state, side, allowed, place)
        ):
            return f"it must arrive in {nearest_of(state.world, line.where, place)}"
        if theatre.is_sea(place):
            return "that is sea" if place.hex and piece.is_unit else ""
        if not place.hex:
            welcome = control.holder(state, ground) == side or control.is_contested(state, ground)
            drops = self.terms.areas_only and is_a(piece, "paratroops")
            return "" if welcome or drops else "the enemy controls that Land Area"
        if self.stack(state, place, enemy_of(side)):
            return "the enemy is there"
        if state.position.picks(self.terms.by_air, piece):
            return self._no_landing(state, side, place)
        if (
            place in theatre.railway
            and side != ALLIED
            and self.book[Railway].status(state, place.id) is Status.NOT
        ):
            return "the railway is not operational that far"
        return (
            "the enemy controls that hex"
            if is_a(piece, "reserve") and control.holder(state, place) != side
            else ""
        )

    def _is_diverted(self, state: State, side: str, allowed: frozenset[Place], place: Place) -> bool:
        """With the enemy in every arrival hex, it may come by the Holding Box or another road on that edge."""
        if not all(other.hex and self.stack(state, other, enemy_of(side)) for other in allowed):
            return False
        edges = [edge for edge in ("west-edge", "south-edge") if allowed <= self.theatre.where(edge)]
        by_road = self.theatre.lies_in(place, *edges) and bool(self.theatre.roads(place))
        return by_road or (self.theatre.is_rear(self.theatre.ground_of(place)) and not place.hex)

    def _no_landing(self, state: State, side: str, place: Place) -> str:
        # A short scenario's schedule overrides the need for air superiority.
        if self.terms.campaign and not self.book[Initiative].has_air_superiority(state, side):
            return "its side has no air superiority"
        lift = self.book[Transport].lift(state, side)
        return (
            "it may not land in an enemy zone of control" if place in lift.front.zoc else lift.landing(place)
        )

    def owed(self, state: State) -> Iterator[Owed]:
        if "reinforcement" not in state.phase.does:
            return
        waiting, turn = self._waiting(state), state.moment.turn
        due = [piece for piece in waiting if self.schedule[piece.id].turn == turn]
        for side in self.game.sides:
            if pieces := [piece for piece in due if state.position.side(piece) == side]:
                yield Owed(side, f"bring on {names(pieces)}")
