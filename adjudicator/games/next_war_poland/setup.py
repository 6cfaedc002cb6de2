"""Set-up: choices, draws and the pre-game move [17.0, 16.8]."""

import math
from collections.abc import Iterator
from dataclasses import replace

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.configurations import twin_of
from adjudicator.games.next_war_poland.helicopters import is_base
from adjudicator.games.next_war_poland.movement import Marches
from adjudicator.games.next_war_poland.reductions import Reductions
from adjudicator.games.next_war_poland.reinforcements import Arrivals
from adjudicator.games.next_war_poland.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.theatre import BALTIC_STATES, is_a, nation_of
from adjudicator.referee.findings import Awaited, Finding, illegal, listed, names, note, unchecked
from adjudicator.rules.mover import Start
from adjudicator.rules.setup import Setup
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.scenarios import Placement
from wargame.wording import counted

COUP_AREAS = {"gotland": "gotland, gotland-map", "bornholm": "bornholm, bornholm-map", "suduva": "in-suduva"}
COUP_BY_SURPRISE = {"tartu": "tartu", "latgale": "latgale"}
COUP_UNITS = 3


class Deployment(Setup, WarChapter):
    faults = ("setup.wrong-draw", "setup.too-far-forward", "setup.area-empty", "setup.coup-too-weak")

    def join(self) -> None:
        super().join()
        self._late = ""
        """The side that had yet to set up when the other pressed the phase button."""
        placements = {line.piece: line for line in self.referee.scenario.placements}
        self._optional: set[str] = set()
        self._drawn: set[str] = set()
        for id_, line in placements.items():
            piece = self.position.pieces.get(id_)
            if piece is None or not (piece.is_unit or is_a(piece, "helicopter", "naval")) or not line.where:
                continue
            draw = next(
                (d for d in self.terms.draws if d.set_up and self.position.picks(d.pieces, piece)), None
            )
            if line.at_start:
                self.lines[id_] = line
            elif draw or line.event == "option":
                self.lines[id_] = replace(line, where=(draw and draw.where) or line.where)
                self._optional.add(id_)
                self._drawn.update([id_] * bool(draw))
            elif line.event == "switch" and twin_of(id_) in self.lines:
                self.lines[id_] = line
        self.reductions = self.referee.chapter(Reductions)
        self.reductions.begin({id_ for id_, line in self.lines.items() if not line.back})

    @property
    def is_on(self) -> bool:
        return super().is_on or bool(self._late)

    def stays_out(self, piece: Piece) -> bool:
        """Whether an option keeps it out of the set-up."""
        return (self.uses("article-5-trumped") and nation_of(piece) == "us") or (
            self.uses("lukashenka") and piece.face.nation == "belarus"
        )

    def is_excused(self, unit: Piece) -> bool:
        twin = self.position.pieces.get(twin_of(unit.id))
        swapped = twin is not None and (self.theatre.is_in_play(twin.place) or is_a(unit, "alternate"))
        # The Advanced Game opens with missile attacks.
        destroyed = self.terms.advanced and self.position.is_dead(unit)
        return swapped or destroyed or unit.id in self._optional or self.stays_out(unit)

    def allows(self, line: Placement, unit: Piece) -> bool:
        place, side = unit.place, self.position.side(unit)
        if place is None or not self.theatre.is_in_play(place) or self.stays_out(unit):
            return False
        if line.event == "option" and len(self._in_play(unit.counter.id)) > int(
            self.referee.options["ka-52"]
        ):
            return False
        allowed = self.theatre.where(line.where)
        listed_here = place in allowed or self.theatre.ground_of(place) in allowed
        if not unit.is_unit:
            return listed_here or allowed <= self.marked_hexes("strike-2", "destroyed")
        if self.campaign.barred(side, place) or (place.hex and self.theatre.is_sea(place)):
            return False
        return listed_here or self._by_coup(unit, place) or self._by_early_move(unit, place, allowed)

    def _by_coup(self, unit: Piece, place: Place) -> bool:
        areas = self._coup_areas()
        if unit.face.nation in BALTIC_STATES:
            # One that a coup has driven out goes to friendly ground, perhaps abroad.
            homes = (area for area in areas if self.theatre.lies_in(self.theatre[area], unit.face.nation))
            return any(map(self.is_seized, homes)) and self.theatre.home(place) == ALLIED
        return is_a(unit, "coup") and any(place in places for places in areas.values())

    def _coup_areas(self) -> dict[str, frozenset[Place]]:
        """The Land Areas that may be seized, each with the places that count as in it."""
        if not self.uses("coup-de-main") or not self.terms.campaign:
            return {}
        surprise = self.terms.advanced and not self.terms.border_guards
        areas = COUP_AREAS | COUP_BY_SURPRISE if surprise else COUP_AREAS
        return {area: self.theatre.where(selector) for area, selector in areas.items()}

    def _raiders(self, area: str) -> list[Piece]:
        places = self._coup_areas().get(area, ())
        return [unit for unit in self.position.units(NON_ALLIED) if unit.place in places]

    def is_seized(self, area: str) -> bool:
        marked = self.position.has_marker(self.theatre[area], "non-allied-control")
        return area in self._coup_areas() and (marked or bool(self._raiders(area)))

    def _weak_coups(self) -> Iterator[Finding]:
        for area in filter(self.is_seized, self._coup_areas()):
            units, place = self._raiders(area), self.theatre[area]
            # A unit that has no business there has a ruling of its own.
            if len(units) < COUP_UNITS and all(is_a(unit, "coup") for unit in units):
                message = f"{self.at(place)} is seized with {counted(len(units), 'unit')}, and that takes {COUP_UNITS}."
                yield illegal(
                    "setup.coup-too-weak", message, rule="16.8", pieces=tuple(units), places=(place,)
                )

    def _by_early_move(self, unit: Piece, place: Place, allowed: frozenset[Place]) -> bool:
        if not (self.terms.pre_game_move and place.hex and self.position.side(unit) == ALLIED):
            return False
        march = self.referee.chapter(Marches).mover(unit)
        march = replace(
            march,
            allowance=math.ceil(march.allowance * self.terms.pre_game_move),
            closed=march.closed | self.theatre.where("kaliningrad, belarus, area"),
        )
        return place in march.reach([Start(start) for start in sorted(allowed) if start.hex])

    def _in_play(self, selector: str) -> list[Piece]:
        return [piece for piece in self.position.select(selector) if self.theatre.is_in_play(piece.place)]

    def _draws(self) -> Iterator[tuple[list[Piece], int, Piece]]:
        """For each draw: the pieces in play, how many there should be, and one of its kind."""
        for draw in self.terms.draws:
            pool = [piece for piece in self.position.select(draw.pieces) if piece.id in self._drawn]
            if pool and not self.stays_out(pool[0]):
                yield [piece for piece in pool if self.theatre.is_in_play(piece.place)], draw.set_up, pool[0]

    def _kind(self, piece: Piece) -> str:
        line = self.lines[piece.id]
        return (
            f"from the cup {self.at(self.world.places[line.waits])}"
            if line.waits
            else "of the drawn brigade's helicopter"
        )

    def objections(self) -> Iterator[Finding]:
        yield from super().objections()
        for drawn, due, sample in self._draws():
            if len(drawn) != due:
                message = f"The set-up has {counted(len(drawn), 'piece')} {self._kind(sample)}, and calls for {due}."
                yield illegal("setup.wrong-draw", message, pieces=tuple(drawn))
        heavy = [piece for piece in self._in_play("heavy") if piece.id in self._drawn]
        if (
            len(heavy) == 2
            and heavy[0].is_unit != heavy[1].is_unit
            and len({p.counter.formation for p in heavy}) > 1
        ):
            yield illegal(
                "setup.wrong-draw", f"{names(heavy)} must be of one formation.", pieces=tuple(heavy)
            )
        yield from self._too_far_forward()
        yield from self._empty_areas()
        yield from self._weak_coups()

    def _too_far_forward(self) -> Iterator[Finding]:
        hexes = self.theatre.where("kaliningrad hex")
        there = [
            piece
            for piece in self._in_play("russia !kalin")
            if piece.place in hexes and piece.id in self.lines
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
                yield illegal("setup.too-far-forward", message, pieces=tuple(pieces))

    def _empty_areas(self) -> Iterator[Finding]:
        for country in BALTIC_STATES if self.terms.cover_baltics and not self.uses("coup-de-main") else ():
            areas = self.theatre.where(f"{country} area !saaremaa")
            places = [unit.place for unit in self.position.units(ALLIED) if unit.place]
            empty = [
                area
                for area in sorted(areas)
                if area not in places and not any(self.theatre.lies_in(p, f"in-{area.id}") for p in places)
            ]
            if empty and len(self._in_play(f"{country} unit")) >= len(areas):
                message = f"{listed(map(self.at, empty))} must start with a unit."
                yield illegal("setup.area-empty", message, places=tuple(empty), reconstructed=True)

    def judge(self, event: ev.Event) -> bool:
        if self.reductions.takes(event):
            return True
        if self._late and self._ends_set_up(event):
            self._close()
        if isinstance(event, ev.Rolled) and not self.is_on and self.reductions.is_first_shot():
            self.reductions.count()
        return self._moves_early(event) or self._follows_the_card(event) or super().judge(event)

    def _follows_the_card(self, event: ev.Event) -> bool:
        """Which NATO and US units start an Advanced Game is on a card that I lack [17.2.3]."""
        if not (self.is_on and self.terms.advanced and isinstance(event, ev.Moved)):
            return False
        piece, line = self.position[event.piece], self.referee.chapter(Arrivals).schedule.get(event.piece)
        if line is None or not line.reconstructed or piece.id in self.lines:
            return False
        if self.theatre.is_in_play(event.to):
            message = f"{piece.name} starts in {self.at(event.to)}. Our stand-in card brings it on later"
            self.referee.rule(
                unchecked(
                    "setup.unknown", f"{message}, and I lack the true one.", rule="17.2.3", pieces=(piece,)
                )
            )
        return True

    def _ends_set_up(self, event: ev.Event) -> bool:
        if self.unplaced():
            return False
        if isinstance(event, ev.Moved) and "movement" in self.referee.phase.does:
            return self.position[event.piece].on_map
        return isinstance(event, ev.Rolled) or self._begins_play(event)

    def _moves_early(self, event: ev.Event) -> bool:
        """A pre-game move may follow the phase button."""
        if not (isinstance(event, ev.Moved) and event.to and event.piece in self.lines):
            return False
        unit = self.position[event.piece]
        if self.is_on or self.referee.moment != (1, "weather") or not (unit.is_unit and unit.place):
            return False
        return self._by_early_move(unit, event.to, self.theatre.where(self.lines[unit.id].where))

    def end_phase(self) -> None:
        done = {self.position.side(self.position[id_]) for id_ in self.placed}
        late = {self.position.side(unit) for unit in self.unplaced()} - done if self.is_on and done else set()
        if late and not {"movement", "combat"}.intersection(self.referee.phase.does):
            (self._late,) = late
            return
        self._close()
        if not self.is_on:
            self.reductions.count()

    def _close(self) -> None:
        super().end_phase()
        for id_ in self.placed if self.is_on else ():
            piece = self.position[id_]
            if is_a(piece, "helicopter") and piece.place and not is_base(self.theatre, piece.place):
                message = f"{piece.name} starts in {self.at(piece.place)}, which has no airfield or city to base it."
                self.referee.rule(note("helicopter.unbased", message, pieces=(piece,)), self.placed[id_])
        self._late = ""

    def awaited(self) -> Iterator[Awaited]:
        yield from super().awaited()
        for drawn, due, sample in self._draws() if self.is_on else ():
            if len(drawn) < due:
                yield Awaited(
                    ALLIED, f"set up {counted(due - len(drawn), 'more piece')} {self._kind(sample)}"
                )
