"""Set-up: where each piece may start, with the pre-game move [17.0]."""

import math
from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.figures import Figure
from adjudicator.engine.findings import (
    Cause,
    Finding,
    Owed,
    ids,
    illegal,
    names,
    note,
    places_of,
    silent,
    unchecked,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rulebook import laid_out
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.missions import MISSIONS
from adjudicator.games.next_war_poland.forces.coups import Coups
from adjudicator.games.next_war_poland.forces.draws import is_in_hand
from adjudicator.games.next_war_poland.forces.reductions import Reductions
from adjudicator.games.next_war_poland.forces.setup_limits import SetUpLimits, stays_out
from adjudicator.games.next_war_poland.movement.configurations import twin_of
from adjudicator.games.next_war_poland.movement.helicopters import is_base
from adjudicator.games.next_war_poland.movement.marches import Marches
from adjudicator.games.next_war_poland.setting.terms import ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.verbs import PieceThenPlace
from adjudicator.rules.journey import Journey
from adjudicator.rules.mover import Mover, Start
from adjudicator.rules.setup import AGREED, PLACED, Setup
from wargame import select
from wargame.places import Place
from wargame.scenarios import Placement
from wargame.sequence import SETUP
from wargame.wording import counted

BY_ERRATA = {"us-2-cav": "germany-area, nato-holding", "pl-2-hq": ""}
"""The rulebook and GMT's errata differ on whether these start in play, so both ways pass."""

LATE = Fact("")
"""The side that had yet to set up when the other pressed the phase button."""


class Deployment(PieceThenPlace, Setup):
    forms = Setup.forms

    def prepare(self) -> None:
        self._lines = {}
        self._optional: set[str] = set()
        drawn: set[str] = set()
        scenario, draws = self.book.scenario, [draw for draw in self.terms.draws if draw.set_up]
        for line, piece in zip(scenario.placements, laid_out(self.game, scenario.id), strict=True):
            if not (line.where and (piece.is_unit or is_a(piece, "helicopter", "naval"))):
                continue
            draw = next(
                (d for d in draws if select.picks_counter(self.game, d.pieces, piece.counter, False)), None
            )
            if piece.id in BY_ERRATA and self.terms.campaign:
                where = line.where if line.at_start else BY_ERRATA[piece.id]
                self._lines |= {piece.id: replace(line, where=where)} if where else {}
                self._optional.add(piece.id)
            elif line.at_start or (line.event == "switch" and twin_of(piece.id) in self._lines):
                self._lines[piece.id] = line
            elif draw or line.event == "option":
                self._lines[piece.id] = replace(line, where=(draw and draw.where) or line.where)
                self._optional.add(piece.id)
                drawn.update([piece.id] if draw else [])
        self.coups, self.limits = self.book[Coups], self.book[SetUpLimits]
        self.limits.cover(self._lines, drawn)

    def lines(self, state: State) -> dict[str, Placement]:
        if state.moment.phase != SETUP:
            return {}
        there = (id_ for id_ in self._lines if id_ in state.position and id_ not in state[AGREED])
        return state.remember("set-up", lambda: {id_: self._lines[id_] for id_ in there})

    def misplaced(self, state: State, unit: Piece) -> Finding | None:
        if self.book[Reductions].covers(state, unit) or self._may_be_hit(unit):
            unit = replace(unit, back=False)
        return super().misplaced(state, unit)

    def _may_be_hit(self, piece: Piece) -> bool:
        """The Advanced Game opens with missile attacks."""
        return self.terms.advanced and piece.back and not self._lines[piece.id].back

    def is_excused(self, state: State, unit: Piece) -> bool:
        twin = state.position.pieces.get(twin_of(unit.id))
        swapped = twin is not None and (self.theatre.is_in_play(twin.place) or is_a(unit, "alternate"))
        destroyed = self.terms.advanced and state.position.is_dead(unit)
        return swapped or destroyed or unit.id in self._optional or stays_out(self, unit)

    def allows(self, state: State, line: Placement, unit: Piece) -> bool:
        place, side = unit.place, state.position.side(unit)
        if place is None or not self.theatre.is_in_play(place) or stays_out(self, unit):
            return False
        if line.event == "option" and len(self.limits.in_play(state, unit.counter.id)) > int(
            self.book.options["ka-52"]
        ):
            return False
        allowed = self.theatre.where(line.where)
        listed_here = place in allowed or self.theatre.ground_of(place) in allowed
        if not unit.is_unit:
            return listed_here or allowed <= self.marked_hexes(state, "strike-2", "destroyed")
        if self.campaign.barred(side, place) or (place.hex and self.theatre.is_sea(place)):
            return False
        return (
            listed_here
            or self.coups.allows(state, unit, place)
            or self._by_early_move(state, unit, place, allowed)
        )

    def _by_early_move(self, state: State, unit: Piece, place: Place, allowed: frozenset[Place]) -> bool:
        if not (place.hex and self._may_walk(state, unit)):
            return False
        if known := state.recall(("pre-game move", unit.id)):
            return place in known
        march = self._early_march(state, unit)
        starts = [Start(start) for start in sorted(allowed) if start.hex]
        return Journey(tuple(starts), Figure(march.allowance)).leg(march, place) is not None

    def _may_walk(self, state: State, unit: Piece) -> bool:
        return bool(self.terms.pre_game_move) and unit.is_unit and state.position.side(unit) == ALLIED

    def _early_reach(self, state: State, unit: Piece, allowed: frozenset[Place]) -> frozenset[Place]:
        starts = [Start(start) for start in sorted(allowed) if start.hex]
        return state.remember(
            ("pre-game move", unit.id), lambda: frozenset(self._early_march(state, unit).reach(starts))
        )

    def _early_march(self, state: State, unit: Piece) -> Mover:
        marches = self.book[Marches]
        march = marches.mover(state, unit, marches.allowance(state, unit))
        return replace(
            march,
            allowance=math.ceil(march.allowance * self.terms.pre_game_move),
            closed=march.closed | self.theatre.where("kaliningrad, belarus, area"),
        )

    # The verb.

    def offers(self, state: State) -> Iterator[Action]:
        if not (lines := self.lines(state)):
            return
        full = {
            id_
            for drawn, due, sample in self.limits.draws(state)
            if len(drawn) >= due
            for id_ in self.limits.pool(state, sample)
        }
        # What is placed may be moved again, once the rest is down.
        busy = {state.position.side(unit) for unit in self.unplaced(state)}
        for id_, line in lines.items():
            piece, twin = state[id_], state.position.pieces.get(twin_of(id_))
            if not is_in_hand(state, piece):
                continue
            if self.theatre.is_in_play(piece.place):
                walks = self._may_walk(state, piece)
                has_choice = (walks or line.where not in state.world.places) and state.position.side(
                    piece
                ) not in busy
            else:
                unpaid = line.event == "option" and len(self.limits.in_play(state, piece.counter.id)) >= int(
                    self.book.options["ka-52"]
                )
                swapped = twin and self.theatre.is_in_play(twin.place)
                has_choice = not (unpaid or swapped or id_ in full or stays_out(self, piece))
            if has_choice:
                yield Action(self.id, Form.DRAG, (id_,))

    def places(self, state: State, action: Action) -> Iterator[Place]:
        unit, line = state[action.piece], self._lines[action.piece]
        places = self.theatre.where(line.where)
        if self._may_walk(state, unit):
            places |= self._early_reach(state, unit, places)
        if is_a(unit, "coup"):
            places = places.union(*self.coups.areas().values())
        for place in sorted(places - {unit.place}):
            if self.allows(state, line, unit.moved(place)) and self.limits.are_kept(
                state, action._replace(place=place)
            ):
                yield place

    def fits(self, state: State, seen: Action) -> bool:
        if seen.form is Form.FLIP and self.book[Reductions].covers(state, state[seen.piece]):
            return False
        return super().fits(state, seen)

    # Judging the whole.

    def missing(self, state: State, side: str) -> list[Piece]:
        pieces = (state[id_] for id_ in self._lines if id_ in state.position)
        absent = (
            p for p in pieces if state.position.side(p) == side and not self.theatre.is_in_play(p.place)
        )
        return [piece for piece in absent if not self.is_excused(state, piece)]

    def _late(self, state: State) -> str:
        """The side that has not begun to set up, if the other has."""
        begun = {state.position.side(state[id_]) for id_ in state[PLACED]}
        waiting = {state.position.side(unit) for unit in self.unplaced(state)} - begun
        return waiting.pop() if begun and waiting else ""

    def as_a_whole(self, state: State, side: str, finished: bool = True) -> Iterator[Finding]:
        if side == ALLIED:
            found = [
                *self.limits.wrong_draws(state, finished),
                *(self.limits.empty_areas(state) if finished else ()),
            ]
        else:
            found = [*self.limits.too_far_forward(state), *(self.coups.too_weak(state) if finished else ())]
        return (replace(f, cause=Cause(pieces=ids(f.pieces))) if f.pieces and finished else f for f in found)

    def unfinished(self, state: State) -> Iterator[Finding]:
        if state.moment.phase != SETUP or not state.known:
            return
        late = self._late(state)
        for finding in super().unfinished(state):
            if late and finding.code == "setup.missing":
                yield silent(finding.message)
                yield from absence_of(self.missing(state, enemy_of(late)))
            else:
                yield finding
        for side in (side for side in self.game.sides if side != late):
            yield from self.as_a_whole(state, side)

    def end_phase(self, state: State) -> None:
        if state.moment.phase != SETUP:
            return
        state[LATE] = self._late(state) if state.known else ""
        super().end_phase(state)
        if state[LATE]:
            state.findings = [finding for finding in state.findings if finding.code != "setup.legal"]
        for piece in (state[id_] for id_ in sorted(state[PLACED])):
            if (
                piece.is_unit
                and self._may_be_hit(piece)
                and not any(m.target == piece.id for m in state[MISSIONS])
            ):
                message = f"{piece.name} starts reduced. I followed no missile attack on it."
                state.say(
                    unchecked(
                        "loss.unknown", message, rule="14.0", pieces=(piece,), places=places_of([piece])
                    )
                )
            if is_a(piece, "helicopter") and piece.place and not is_base(self.theatre, piece.place):
                message = f"{piece.name} starts in {self.at(piece.place)}, which has no airfield or city to base it."
                cause = Cause(pieces=(piece.id,))
                state.say(
                    note("helicopter.unbased", message, pieces=(piece,), places=(piece.place,), cause=cause)
                )

    def owed(self, state: State) -> Iterator[Owed]:
        yield from super().owed(state)
        for drawn, due, sample in (
            self.limits.draws(state) if state.moment.phase == SETUP or state[LATE] == ALLIED else ()
        ):
            if len(drawn) < due:
                yield Owed(
                    ALLIED, f"set up {counted(due - len(drawn), 'more piece')} {self.limits.kind(sample)}"
                )

    def is_to_set_up(self, piece: Piece) -> bool:
        return piece.id in self._lines

    def may_move_early(self, state: State, unit: Piece, to: Place) -> bool:
        return unit.is_unit and self._by_early_move(
            state, unit, to, self.theatre.where(self._lines[unit.id].where)
        )


def absence_of(pieces: list[Piece]) -> Iterator[Finding]:
    if pieces:
        yield illegal(
            "setup.missing", f"Play began without {names(pieces)} on the map.", pieces=tuple(pieces)
        )
