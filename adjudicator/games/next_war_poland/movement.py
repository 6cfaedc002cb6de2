"""Movement: who may move in which segment, and how far [S3.0, S8.5, 5.0, 6.2]."""

from dataclasses import replace

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.efficiency import ELITE, Efficiency
from adjudicator.games.next_war_poland.lift import MODES, PARADROP
from adjudicator.games.next_war_poland.march import March
from adjudicator.games.next_war_poland.reaction import Reaction
from adjudicator.games.next_war_poland.stacking import excess
from adjudicator.games.next_war_poland.supply import Logistics
from adjudicator.games.next_war_poland.terms import NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.terrain import Going, clogging
from adjudicator.games.next_war_poland.theatre import OPEN_GROUND, is_marine
from adjudicator.games.next_war_poland.transport import Transport
from adjudicator.games.next_war_poland.weather import Weather
from adjudicator.referee.chapter import Need, Passage
from adjudicator.referee.findings import Finding, illegal, unchecked
from adjudicator.rules.ground import Ground
from adjudicator.rules.journey import Drag, Journey, Trace
from adjudicator.rules.movement import Movement
from adjudicator.rules.mover import Start
from adjudicator.rules.zoc import Zones
from adjudicator.rulings import Verdict
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.places import Place
from wargame.rules import Zoc
from wargame.values import Number

EXTRA_SEGMENTS = {"elite-reaction", "exploitation-movement"}
BY_SEGMENT = {"move.not-eligible", "move.too-far", "move.through-zoc", "transport.not-allowed"}
ENGAGED = "it starts in an enemy zone of control"
OFTEN_EMPTY_NEXT = {"initiative-combat", "elite-reaction"}
"""Segments after which a whole movement segment often goes by with nothing done."""


class Marches(Movement, WarChapter):
    faults = ("move.out-of-bounds", "move.not-eligible")

    def join(self) -> None:
        self.control, self.transport = self.referee.chapter(Control), self.referee.chapter(Transport)
        self.reaction = self.referee.chapter(Reaction)
        self._unfit: dict[str, str] = {}
        self._together: set[str] = set()
        """The units dragged so far in this step."""

    # How a unit moves.

    def ground(self, unit: Piece) -> Ground:
        side = self.position.side(unit)
        opening = self.referee.moment == (1, "initiative-movement")
        going = Going(
            unit.counter.movement_class,
            self.referee.chapter(Weather).now == "storm",
            clogging(self.turn, side == self.terms.initiative[0])
            if self.uses("refugees") and self.turn
            else 0,
            self.terms.border_guards and opening and side == NON_ALLIED,
        )
        return self.campaign.country(going)

    def allowance(self, unit: Piece) -> tuple[Number, str]:
        return self.referee.chapter(Logistics).halved(unit, "movement")

    def mover(self, unit: Piece) -> March:
        side, theatre, control = self.position.side(unit), self.theatre, self.control
        front = self.referee.chapter(Zones).front(side, unit)
        light = unit.counter.movement_class == "light"
        slips = frozenset(place for place in front.zoc if light and not theatre.has(place, OPEN_GROUND))
        first = self.setting_out(unit)
        allowance, why = (first.allowance, first.why) if first else self.allowance(unit)
        saaremaa = theatre["saaremaa"]
        edge = theatre.where("west-edge") if unit.place and not unit.place.hex else ()
        held = [place for place in edge if control.holder(place) != side]
        held += [saaremaa] * (
            control.holder(saaremaa) == enemy_of(side) and not control.is_contested(saaremaa)
        )
        return March(
            unit,
            self.ground(unit),
            allowance,
            front.enemies,
            front.zoc - slips,
            front.zoc - slips - front.friends,
            self.game.rules.zoc or Zoc(),
            not self.is_immobile(unit),
            why,
            theatre=theatre,
            closed=self.campaign.closed_to(side),
            hostile=control.hostile(side),
            crowded=frozenset(place for place in front.friends if self._is_crowded(place, unit)),
            nuked=self.marked_hexes("nuclear"),
            slips=slips,
            enemy_ground=frozenset(held),
            clearing=first.clearing if isinstance(first, March) else control.is_clearing(unit),
        )

    def _is_crowded(self, place: Place, unit: Piece) -> bool:
        others = [
            other for other in self.position.units_at(place) if other.id not in (unit.id, *self._together)
        ]
        return len(others) > 2 and bool(place.hex and excess(others))

    def may_move(self, unit: Piece) -> bool:
        return self.acts("movement", self.position.side(unit))

    def unfit(self, unit: Piece) -> str:
        """Why a unit has no elite reaction or exploitation move."""
        if self.referee.moment.phase not in EXTRA_SEGMENTS:
            return ""
        rating = self.referee.chapter(Efficiency).of(unit)
        if self.referee.moment.phase == "elite-reaction" and rating.value < ELITE:
            return f"its efficiency is {rating.words}, and it needs {ELITE}"
        if self.referee.chapter(Logistics).is_out(unit):
            return "it is out of supply"
        return ENGAGED if unit.place in self.mover(unit).zoc else ""

    # Ruling on a move.

    def fault(self, journey: Journey, trace: Trace, drag: Drag) -> Finding:
        start, last = journey.starts[0].place, journey.drags[-1]
        return self._if_sure(
            journey,
            self._amphibious(journey.unit, start, last.to)
            or self._forbidden(journey)
            or self.transport.carry(last.mover, start, last.to)
            or self._between_areas(journey, trace, drag)
            or super().fault(journey, trace, drag),
        )

    def _if_sure(self, journey: Journey, finding: Finding) -> Finding:
        """With the button unpressed, what looks like an extra segment may be the side's next ordinary one."""
        if finding.code not in BY_SEGMENT or finding.verdict != "illegal":
            return finding
        if journey.unit.id not in self._guessed:
            doubted = journey.unit.id in self._perhaps_reacting
            return self.reaction.doubt(journey.unit, finding) if doubted else finding
        message = f"{finding.message} But with the phase button unpressed I cannot be sure of the segment."
        return replace(finding, verdict=Verdict.UNCHECKED, code="move.phase-unknown", message=message)

    def _between_areas(self, journey: Journey, trace: Trace, drag: Drag) -> Finding | None:
        unit, start = journey.unit, journey.starts[0].place
        here = trace.way.route[-1] if trace.way.route else start
        if here.hex or (here == start and (drag.to.hex or drag.to in self.world.neighbours(start))):
            return None
        why = (
            "a unit goes one Land Area in a segment"
            if here == start
            else f"its move ended in {self.at(here)}"
        )
        return illegal(
            "move.too-far",
            f"{unit.name} went from {self.at(start)} to {self.at(drag.to)}, but {why}.",
            rule="6.7.3" if start.hex else "6.2",
            pieces=(unit,),
            places=(drag.to,),
            route=(start, drag.to),
        )

    def inspect(self, journey: Journey, drags: list[Drag], trace: Trace) -> Finding | None:
        start, last = journey.starts[0].place, drags[-1]
        if start == last.to:
            return None
        carried = self.transport.declared(journey.unit)
        finding = self._forbidden(journey) or (
            self.transport.carry(last.mover, start, last.to) if carried else None
        )
        return finding and self._if_sure(journey, finding)

    def _forbidden(self, journey: Journey) -> Finding | None:
        unit, route = journey.unit, (journey.starts[0].place, journey.drags[-1].to)
        move = f"{unit.name} went from {self.at(route[0])} to {self.at(route[1])}"
        if barred := self.campaign.barred(self.position.side(unit), route[1]):
            message = f"{move}, but {barred[0]}."
            return illegal(
                "move.out-of-bounds", message, rule=barred[1], pieces=(unit,), places=route[1:], route=route
            )
        if why := self._unfit.get(unit.id):
            message = f"{move} in {self.referee.phase.name}, but {why}."
            stand_in = unit.counter.reconstructed
            return illegal(
                "move.not-eligible",
                message,
                pieces=(unit,),
                places=route[1:],
                route=route,
                reconstructed=stand_in,
            )
        return None

    def _amphibious(self, unit: Piece, start: Place, end: Place) -> Finding | None:
        """Marines go where their ships take them, and those follow the naval rules."""
        theatre = self.theatre
        ships = [s.place for s in self.position.select("amph") if s.place and theatre.is_in_play(s.place)]
        offshore = any(theatre.is_sea(place) and end in self.world.neighbours(place) for place in ships)
        sails = is_marine(unit) and (theatre.is_sea(end) or end in ships or offshore)
        if not (sails or theatre.is_sea(start)):
            return None
        self.control.landed.add(unit.id)
        message = (
            f"Naval movement and amphibious assault are not checked: {unit.name} went to {self.at(end)}."
        )
        return unchecked("naval.unknown", message, pieces=(unit,), places=(end,), route=(start, end))

    # Following the phase.

    def begin_phase(self) -> None:
        super().begin_phase()
        self._unfit = {}
        self._guessed: set[str] = set()
        self._perhaps_reacting: set[str] = set()

    def _find_unfit(self, unit: Piece) -> None:
        """As the first unit sets out: late retreats and advances count, and a friend that moves away does not."""
        if self.referee.moment.phase not in EXTRA_SEGMENTS:
            return
        if not self._unfit:
            self._unfit = {
                each.id: self.unfit(each) for each in self.position.units(self.position.side(unit))
            }
        elif self._unfit.get(unit.id) == ENGAGED:
            self._unfit[unit.id] = self.unfit(unit)

    def _step(self, event: ev.Event, position: Position) -> tuple[Piece, Place] | None:
        if isinstance(event, ev.Moved) and event.to and self.theatre.is_in_play(event.to):
            unit = position[event.piece]
            if unit.is_unit and self.theatre.is_in_play(unit.place):
                return unit, self.theatre.ground_of(event.to)
        return None

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        plain = self.referee.moment.phase in OFTEN_EMPTY_NEXT
        if isinstance(event, ev.Declared) and event.action in MODES and event.piece in position.pieces:
            return Need("movement", position.side(position[event.piece]), plain)
        step = self._step(event, position)
        return Need("movement", position.side(step[0]), plain) if step and not self._sails(*step) else None

    def _sails(self, unit: Piece, to: Place) -> bool:
        """Ships also move in a storm and when they retreat, and marines land in a combat segment."""
        return self.theatre.is_afloat(unit) or (is_marine(unit) and self.theatre.is_sea(to))

    def judge(self, event: ev.Event) -> bool:
        if isinstance(event, ev.Declared | ev.Rolled):
            return self._hear(event)
        step = self._step(event, self.position)
        if step is None or step[0].place is None:
            return False
        (unit, to), start = step, self.theatre.ground_of(step[0].place)
        if start == to or self._is_taken_back(unit, to):
            return True
        if unit.id not in self.journeys and not self.may_move(unit):
            finding = self._amphibious(unit, start, to) if self._sails(unit, to) else None
            if finding:
                self.referee.rule(finding)
                self.referee.report_passage(Passage(unit, (to,)))
            return finding is not None
        self._together.add(unit.id)
        self.set_out(unit, start, to)
        return True

    def set_out(self, unit: Piece, start: Place, to: Place) -> None:
        if self.is_guessed and self.referee.moment.phase in EXTRA_SEGMENTS:
            self._guessed.add(unit.id)
        elif self.reaction.is_in_doubt():
            self._perhaps_reacting.add(unit.id)
        self.reaction.see_move()
        if unit.id not in self.journeys:
            self._find_unfit(unit)
            self.journeys[unit.id] = Journey(unit, (Start(start),))
        self.drag(replace(unit, place=start) if not unit.on_map else unit, to)

    def end_step(self) -> None:
        self._together.clear()

    def _hear(self, event: ev.Declared | ev.Rolled) -> bool:
        mode = event.action if isinstance(event, ev.Declared) else event.purpose
        unit = self.position.pieces.get(event.piece)
        if unit is None or mode not in MODES:
            return False
        arriving = bool(self.arrival_turn)
        if not (arriving or self.may_move(unit)):
            return False
        if isinstance(event, ev.Rolled) and mode == PARADROP:
            self.transport.roll_for_drop(
                unit, event.total, unit.on_map if arriving else unit.id in self.journeys
            )
        else:
            self.transport.declare(unit, mode)
        return True
