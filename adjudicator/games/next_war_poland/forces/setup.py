"""Set-up: choices, draws and the pre-game move [17.0, 16.8]."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.figures import Figure
from adjudicator.engine.findings import (
    Cause,
    Finding,
    Owed,
    ids,
    illegal,
    listed,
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
from adjudicator.games.next_war_poland.forces.draws import is_in_hand
from adjudicator.games.next_war_poland.forces.reductions import Reductions
from adjudicator.games.next_war_poland.movement.configurations import twin_of
from adjudicator.games.next_war_poland.movement.helicopters import is_base
from adjudicator.games.next_war_poland.movement.marches import Marches
from adjudicator.games.next_war_poland.setting.campaign import PieceThenPlace
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import BALTIC_STATES, is_a, nation_of
from adjudicator.rules.journey import Journey
from adjudicator.rules.mover import Mover, Start
from adjudicator.rules.setup import AGREED, PLACED, Setup
from wargame import select
from wargame.places import Place
from wargame.scenarios import Placement
from wargame.sequence import SETUP
from wargame.wording import counted

COUP_AREAS = {"gotland": "gotland, gotland-map", "bornholm": "bornholm, bornholm-map", "suduva": "in-suduva"}
COUP_BY_SURPRISE = {"tartu": "tartu", "latgale": "latgale", "aukstaitija": "aukstaitija, in-aukstaitija"}
COUP_UNITS = 3
BY_ERRATA = {"us-2-cav": "germany-area, nato-holding", "pl-2-hq": ""}
"""The rulebook and GMT's errata differ on whether these start in play, so both ways pass."""

LATE = Fact("")
"""The side that had yet to set up when the other pressed the phase button."""


class Deployment(PieceThenPlace, Setup):
    forms = Setup.forms
    faults: ClassVar[Sequence[str]] = (
        "setup.wrong-draw",
        "setup.too-far-forward",
        "setup.area-empty",
        "setup.coup-too-weak",
    )

    def prepare(self) -> None:
        self._lines = {}
        self._optional: set[str] = set()
        self._drawn: set[str] = set()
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
                self._drawn.update([piece.id] if draw else [])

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

    def stays_out(self, piece: Piece) -> bool:
        """Whether an option keeps it out of the set-up."""
        return (self.uses("article-5-trumped") and nation_of(piece) == "us") or (
            self.uses("lukashenka") and piece.face.nation == "belarus"
        )

    def is_excused(self, state: State, unit: Piece) -> bool:
        twin = state.position.pieces.get(twin_of(unit.id))
        swapped = twin is not None and (self.theatre.is_in_play(twin.place) or is_a(unit, "alternate"))
        destroyed = self.terms.advanced and state.position.is_dead(unit)
        return swapped or destroyed or unit.id in self._optional or self.stays_out(unit)

    def allows(self, state: State, line: Placement, unit: Piece) -> bool:
        place, side = unit.place, state.position.side(unit)
        if place is None or not self.theatre.is_in_play(place) or self.stays_out(unit):
            return False
        if line.event == "option" and len(self._in_play(state, unit.counter.id)) > int(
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
            or self._by_coup(state, unit, place)
            or self._by_early_move(state, unit, place, allowed)
        )

    def _by_coup(self, state: State, unit: Piece, place: Place) -> bool:
        areas = self._coup_areas()
        if unit.face.nation in BALTIC_STATES:
            # One that a coup has driven out goes to friendly ground, perhaps abroad.
            homes = (area for area in areas if self.theatre.lies_in(self.theatre[area], unit.face.nation))
            return any(self.is_seized(state, home) for home in homes) and self.theatre.home(place) == ALLIED
        return is_a(unit, "coup") and any(place in places for places in areas.values())

    def _coup_areas(self) -> dict[str, frozenset[Place]]:
        """The Land Areas that may be seized, each with the places that count as in it."""
        if not self.uses("coup-de-main") or not self.terms.campaign:
            return {}
        surprise = self.terms.advanced and not self.terms.border_guards
        areas = COUP_AREAS | COUP_BY_SURPRISE if surprise else COUP_AREAS
        return {area: self.theatre.where(selector) for area, selector in areas.items()}

    def _raiders(self, state: State, area: str) -> list[Piece]:
        places = self._coup_areas().get(area, ())
        return [unit for unit in state.position.units(NON_ALLIED) if unit.place in places]

    def is_seized(self, state: State, area: str) -> bool:
        marked = state.position.has_marker(self.theatre[area], "non-allied-control")
        return area in self._coup_areas() and (marked or bool(self._raiders(state, area)))

    def _weak_coups(self, state: State) -> Iterator[Finding]:
        for area in (area for area in self._coup_areas() if self.is_seized(state, area)):
            units, place = self._raiders(state, area), self.theatre[area]
            # A unit that has no business there has a ruling of its own.
            if len(units) < COUP_UNITS and all(is_a(unit, "coup") for unit in units):
                message = f"{self.at(place)} is seized with {counted(len(units), 'unit')}, and that takes {COUP_UNITS}."
                yield illegal(
                    "setup.coup-too-weak", message, rule="16.8", pieces=tuple(units), places=(place,)
                )

    def _by_early_move(self, state: State, unit: Piece, place: Place, allowed: frozenset[Place]) -> bool:
        if not (place.hex and self._may_walk(state, unit)):
            return False
        if known := state.recall(("pre-game move", unit.id)):
            return place in known
        march, starts = (
            self._early_march(state, unit),
            [Start(start) for start in sorted(allowed) if start.hex],
        )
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

    def _in_play(self, state: State, selector: str) -> list[Piece]:
        return [piece for piece in state.position.select(selector) if self.theatre.is_in_play(piece.place)]

    def _draws(self, state: State) -> Iterator[tuple[list[Piece], int, Piece]]:
        """For each draw: the pieces in play, how many there should be, and one of its kind."""
        for draw in (draw for draw in self.terms.draws if draw.set_up):
            pool = [piece for piece in state.position.select(draw.pieces) if piece.id in self._drawn]
            if pool and not self.stays_out(pool[0]):
                yield [piece for piece in pool if self.theatre.is_in_play(piece.place)], draw.set_up, pool[0]

    def _kind(self, piece: Piece) -> str:
        line = self._lines[piece.id]
        return (
            f"from the cup {self.at(self.theatre[line.waits])}"
            if line.waits
            else "of the drawn brigade's helicopter"
        )

    def _wrong_draws(self, state: State, whole: bool) -> Iterator[Finding]:
        """Until the set-up is `whole`, only too many is wrong."""
        for drawn, due, sample in self._draws(state):
            if len(drawn) > due or (whole and len(drawn) < due):
                message = f"The set-up has {counted(len(drawn), 'piece')} {self._kind(sample)}, and calls for {due}."
                yield illegal("setup.wrong-draw", message, pieces=tuple(drawn), places=places_of(drawn))
        heavy = [piece for piece in self._in_play(state, "heavy") if piece.id in self._drawn]
        if (
            len(heavy) == 2
            and heavy[0].is_unit != heavy[1].is_unit
            and len({p.counter.formation for p in heavy}) > 1
        ):
            message = f"{names(heavy)} must be of one formation."
            yield illegal("setup.wrong-draw", message, pieces=tuple(heavy), places=places_of(heavy))

    def _too_far_forward(self, state: State) -> Iterator[Finding]:
        hexes = self.theatre.where("kaliningrad hex")
        there = [
            piece
            for piece in self._in_play(state, "russia !kalin")
            if piece.place in hexes and piece.id in self._lines
        ]
        divisions = [piece for piece in there if is_a(piece, "divisional") and is_a(piece, "wmd")]
        helicopters = [piece for piece in there if is_a(piece, "helicopter")]
        most = self.terms.forward
        for pieces, number, kind in (
            (divisions, len({piece.counter.formation for piece in divisions}), "division"),
            (helicopters, len(helicopters), "helicopter"),
        ):
            if most and number > most:
                message = f"{counted(number, kind)} start in Kaliningrad, and {most} may."
                yield illegal(
                    "setup.too-far-forward", message, pieces=tuple(pieces), places=places_of(pieces)
                )

    def _uncovered(self, state: State, country: str) -> list[Place]:
        """Its Land Areas that need a unit and have none."""
        if not self.terms.cover_baltics or self.uses("coup-de-main"):
            return []
        places = {unit.place for unit in state.position.units(ALLIED) if unit.place}
        areas = sorted(self.theatre.where(f"{country} area !saaremaa") - places)
        return [area for area in areas if not any(self.theatre.lies_in(p, f"in-{area.id}") for p in places)]

    def _empty_areas(self, state: State) -> Iterator[Finding]:
        for country in BALTIC_STATES:
            enough = len(self._in_play(state, f"{country} unit")) >= len(
                self.theatre.where(f"{country} area !saaremaa")
            )
            if enough and (empty := self._uncovered(state, country)):
                message = f"{listed(map(self.at, empty))} must start with a unit."
                yield illegal("setup.area-empty", message, places=tuple(empty), reconstructed=True)

    # The verb.

    def offers(self, state: State) -> Iterator[Action]:
        if not (lines := self.lines(state)):
            return
        full = {
            id_
            for drawn, due, sample in self._draws(state)
            if len(drawn) >= due
            for id_ in self._pool(state, sample)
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
                unpaid = line.event == "option" and len(self._in_play(state, piece.counter.id)) >= int(
                    self.book.options["ka-52"]
                )
                swapped = twin and self.theatre.is_in_play(twin.place)
                has_choice = not (unpaid or swapped or id_ in full or self.stays_out(piece))
            if has_choice:
                yield Action(self.id, Form.DRAG, (id_,))

    def _pool(self, state: State, sample: Piece) -> tuple[str, ...]:
        draw = next(d for d in self.terms.draws if d.set_up and state.position.picks(d.pieces, sample))
        return ids(state.position.select(draw.pieces))

    def places(self, state: State, action: Action) -> Iterator[Place]:
        unit, line = state[action.piece], self._lines[action.piece]
        places = self.theatre.where(line.where)
        if self._may_walk(state, unit):
            places |= self._early_reach(state, unit, places)
        if is_a(unit, "coup"):
            places = places.union(*self._coup_areas().values())
        for place in sorted(places - {unit.place}):
            if self.allows(state, line, unit.moved(place)) and self._helps(
                state, action._replace(place=place)
            ):
                yield place

    def _helps(self, state: State, action: Action) -> bool:
        """Strict play goes over no limit, and fills the Land Areas that need a unit first."""
        unit = state[action.piece]
        forward = state.position.side(unit) == NON_ALLIED and action.place in self.theatre.where(
            "kaliningrad hex"
        )
        if not (forward or unit.id in self._drawn or unit.face.nation in BALTIC_STATES):
            return True
        after = state.draft()
        after.handle(action)
        if forward:
            return not any(self._too_far_forward(after))
        if unit.id in self._drawn and any(self._wrong_draws(after, whole=False)):
            return False
        if unit.face.nation not in BALTIC_STATES:
            return True
        before, left = (self._uncovered(each, unit.face.nation) for each in (state, after))
        could_fill = not self.theatre.is_in_play(unit.place) and self.theatre.where(
            self._lines[unit.id].where
        ).intersection(before)
        return len(left) < len(before) if could_fill else len(left) <= len(before)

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
            found = [*self._wrong_draws(state, finished), *(self._empty_areas(state) if finished else ())]
        else:
            found = [*self._too_far_forward(state), *(self._weak_coups(state) if finished else ())]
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
            self._draws(state) if state.moment.phase == SETUP or state[LATE] == ALLIED else ()
        ):
            if len(drawn) < due:
                yield Owed(ALLIED, f"set up {counted(due - len(drawn), 'more piece')} {self._kind(sample)}")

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
