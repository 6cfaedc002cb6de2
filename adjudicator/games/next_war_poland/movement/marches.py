"""Ground movement: who may move in which segment, and how far [S3.0, S8.5, 5.0, 6.2]."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.figures import Figure
from adjudicator.engine.findings import Finding, illegal
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, Reach
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.combat.chemicals import LINGERING
from adjudicator.games.next_war_poland.combat.efficiency import ELITE, Efficiency
from adjudicator.games.next_war_poland.movement.march import March
from adjudicator.games.next_war_poland.movement.stacking import excess
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.terrain import Going, clogging
from adjudicator.games.next_war_poland.setting.theatre import BEACHHEADS, HOLDING_BOXES, OPEN_GROUND, is_a
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.strikes.damage import Damage, harm
from adjudicator.games.next_war_poland.supply.status import Logistics
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.ground import Ground
from adjudicator.rules.journey import Journey
from adjudicator.rules.movement import Movement
from adjudicator.rules.mover import Way
from adjudicator.rules.travel import JOURNEYS, LAST_MOVED, Leg
from adjudicator.rulings import Verdict
from wargame.places import Place
from wargame.rules import Zoc

ELITE_REACTION = "elite-reaction"
EXTRA_SEGMENTS = (ELITE_REACTION, "exploitation-movement")
IDLE_WEIGHTS = {"initiative-movement": 2.0, ELITE_REACTION: 0.25, "exploitation-movement": 0.5}
"""The extra segments often go by with nothing done, and the first of a turn hardly ever."""
LATER_SEGMENT = Leeway(
    "move.phase-unknown",
    "{} But this may be {later}, with the phase button forgotten.",
    verdict=Verdict.UNCHECKED,
    price=slips.VERY_RARE,
)

UNFIT = Fact[Mapping[str, str]]({}, "phase")
"""Why each unit has no extra move, or that it has one, as it stood before any friend came or went."""
CARRIED = Fact[frozenset[str]](frozenset(), "phase")
"""Units that go by air or sea in this segment."""


class Marches(Movement, WarRule):
    """A unit in a Holding Box moves as if it stood in that box's Land Area."""

    faults: ClassVar[Sequence[str]] = ("move.out-of-bounds", "move.not-eligible")

    # How a unit moves.

    def ground(self, state: State, unit: Piece) -> Ground:
        side, turn = state.position.side(unit), state.moment.turn
        going = Going(
            unit.counter.movement_class,
            self.book[Weather].now(state) == "storm",
            clogging(turn, side == self.terms.initiative[0]) if self.uses("refugees") and turn else 0,
            self.terms.border_guards and state.moment == (1, "initiative-movement") and side == NON_ALLIED,
        )
        return self.campaign.country(state, going)

    def mover(self, state: State, unit: Piece, allowance: Figure) -> March:
        side, theatre, control = state.position.side(unit), self.theatre, self.book[Control]
        front, start = self.zones.front(state, side, unit), self.start(state, unit)
        ignored = self._ignored(unit, front.zoc)
        is_in_area = bool(start and not start.hex)
        held = state.remember(("enemy ground", side, is_in_area), lambda: self._held(state, side, is_in_area))
        stacks = state.remember(("tall stacks", side), lambda: self._tall_stacks(state, side))
        return March(
            unit,
            self.ground(state, unit),
            allowance.value,
            front.enemies | self.marked_hexes(state, BEACHHEADS[enemy_of(side)]),
            front.zoc - ignored,
            front.zoc - ignored - front.friends,
            self.game.rules.zoc or Zoc(),
            not self.is_immobile(unit),
            allowance.why,
            theatre=theatre,
            closed=self.campaign.closed_to(side),
            hostile=control.hostile(state, side),
            crowded=frozenset(
                p for p in stacks if p in front.friends and self._is_crowded(state, p, unit, start)
            ),
            nuked=self.marked_hexes(state, "nuclear"),
            gassed=state[LINGERING],
            interdicted=self.book[Damage].interdicted(state) if self.terms.advanced else {},
            crawls=is_a(unit, "hq", "artillery") and harm(state, unit) == 2,
            slips=ignored,
            enemy_ground=held,
            from_area=bool(start and theatre.is_land_area(start)),
            clearing=unit.id not in state[JOURNEYS] and control.is_clearing(state, unit),
        )

    def _held(self, state: State, side: str, is_in_area: bool) -> frozenset[Place]:
        control, saaremaa = self.book[Control], self.theatre["saaremaa"]
        edge = self.theatre.where("west-edge") if is_in_area else ()
        held = {place for place in edge if control.holder(state, place) != side}
        if control.holder(state, saaremaa) == enemy_of(side) and not control.is_contested(state, saaremaa):
            held.add(saaremaa)
        return frozenset(held)

    def _tall_stacks(self, state: State, side: str) -> list[Place]:
        """The hexes that may be overstacked."""
        sizes = Counter([unit.place for unit in state.position.units(side)])
        return [place for place, size in sizes.items() if size > 2 and place and place.hex]

    def _ignored(self, unit: Piece, zoc: frozenset[Place]) -> frozenset[Place]:
        is_light = unit.counter.movement_class == "light"
        return zoc - self.theatre.where(", ".join(sorted(OPEN_GROUND))) if is_light else frozenset()

    def _is_crowded(self, state: State, place: Place, unit: Piece, start: Place | None) -> bool:
        """Units that set out together are not in each other's way."""
        others = state.position.units_at(place)
        others = [o for o in others if o.id != unit.id and (place == start or self.start(state, o) != start)]
        return len(others) > 2 and bool(excess(state, others))

    def start(self, state: State, unit: Piece) -> Place | None:
        """Where it began this segment."""
        journey = state[JOURNEYS].get(unit.id)
        return journey.starts[0].place if journey else self.theatre.grounded(unit).place

    # Who may go where, by any means.

    def can_go(self, state: State, unit: Piece) -> bool:
        return unit.is_unit and self.theatre.is_in_play(unit.place) and self.may_move(state, unit)

    def movers(self, state: State) -> list[Piece]:
        """Those that strict play may pick now."""

        def work_out() -> list[Piece]:
            boxes = (state.position.units_at(self.theatre[box]) for box in HOLDING_BOXES)
            units = [*state.position.units(state.side or None), *(unit for box in boxes for unit in box)]
            fresh = (u for u in units if u.id not in state[JOURNEYS] or u.id == state[LAST_MOVED])
            return [
                u
                for u in fresh
                if self.can_go(state, u) and not (self.is_immobile(u) or self.unfit(state, u))
            ]

        return state.remember("movers", work_out) if "movement" in state.phase.does else []

    def unfit(self, state: State, unit: Piece) -> str:
        """Why a unit has no elite reaction or exploitation move."""
        if state.moment.phase == "initiative-movement" and is_a(unit, "msu") and harm(state, unit):
            return "it is under a Strike marker"
        if state.moment.phase not in EXTRA_SEGMENTS or unit.id in state[JOURNEYS]:
            return ""
        why = state[UNFIT][unit.id] if unit.id in state[UNFIT] else self._unready(state, unit)
        zoc = self.zones.front(state, state.position.side(unit)).zoc
        if not why and unit.place in zoc and unit.place not in self._ignored(unit, zoc):
            return "it starts in an enemy zone of control"
        return why

    def _unready(self, state: State, unit: Piece) -> str:
        if (
            state.moment.phase == ELITE_REACTION
            and (rating := self.book[Efficiency].of(state, unit)).value < ELITE
        ):
            return f"its efficiency is {rating.words}, and it needs {ELITE}"
        if harm(state, unit):
            return "it is under a Strike marker"
        return "it is out of supply" if self.book[Logistics].is_out(state, unit) else ""

    def forbidden(self, state: State, unit: Piece, to: Place) -> Finding | None:
        start = self.start(state, unit)
        assert start
        move = f"{unit.name} went from {self.at(start)} to {self.at(to)}"
        if barred := self.campaign.barred(state.position.side(unit), to):
            code, message, rule = "move.out-of-bounds", f"{move}, but {barred[0]}.", barred[1]
        elif why := self.unfit(state, unit):
            code, message, rule = "move.not-eligible", f"{move} in {state.phase.name}, but {why}.", ""
        else:
            return None
        stand_in = "efficiency" in message and unit.counter.reconstructed
        return illegal(
            code, message, rule=rule, pieces=(unit,), places=(to,), route=(start, to), reconstructed=stand_in
        )

    def set_out(self, state: State, unit: Piece, to: Place) -> None:
        """Its going changes two stacks, and nobody's right to move."""
        if state.moment.phase in EXTRA_SEGMENTS:
            mates = (*state.position.units_at(unit.place), *state.position.units_at(to))
            state[UNFIT] = {mate.id: self._unready(state, mate) for mate in mates} | dict(state[UNFIT])

    # The verb.

    def ends(self, state: State, action: Action) -> tuple[Piece, Place]:
        """The unit and its goal, with Land Areas in place of Holding Boxes."""
        assert action.place
        return self.theatre.grounded(state[action.piece]), self.theatre.ground_of(action.place)

    def is_a_move(self, state: State, seen: Action) -> bool:
        """Whether a drag is a unit's move in its own segment, by whatever means."""
        if not (self.theatre.is_in_play(seen.place) and self.can_go(state, state[seen.piece])):
            return False
        unit, to = self.ends(state, seen)
        return unit.place != to

    def can_walk(self, state: State, unit: Piece, to: Place) -> bool:
        return self.leg(state, unit, self.journey(state, unit), to).way is not None

    def journey(self, state: State, unit: Piece) -> Journey:
        return super().journey(state, self.theatre.grounded(unit))

    def ways(self, state: State, unit: Piece, journey: Journey) -> Mapping[Place, Way]:
        return super().ways(state, self.theatre.grounded(unit), journey)

    def offers(self, state: State) -> Iterator[Action]:
        for unit in self.movers(state):
            if unit.id not in state[CARRIED] and not self.theatre.is_afloat(unit):
                yield Action(self.id, Form.DRAG, (unit.id,))

    def fits(self, state: State, seen: Action) -> bool:
        if seen.piece in state[CARRIED] or not self.is_a_move(state, seen):
            return False
        # A drag that goes by air or sea is that verb's to judge, right or wrong.
        return not any(self.book.verbs[other].fits(state, seen) for other in ("transport", "sail"))

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit, to = self.ends(state, action)
        if self.journey(state, unit).faulted:
            return
        forbidden = self.forbidden(state, unit, to)
        yield from [forbidden] if forbidden else super().objections(state, action._replace(place=to))

    def in_later_phase(self, state: State) -> Leeway:
        # With nothing to exploit, players go straight on from Elite Reaction to Reaction Movement.
        is_usual = state.moment.phase == ELITE_REACTION
        return LATER_SEGMENT._replace(price=-slips.BUTTON_FORGOTTEN) if is_usual else LATER_SEGMENT

    def takes_something(self, state: State, action: Action) -> bool:
        """Control changes only as the turn ends, so a drop in an objective may be thought better of like any other."""
        return False

    def idle_weight(self, state: State) -> float | None:
        return IDLE_WEIGHTS.get(state.moment.phase)

    def fault(self, state: State, leg: Leg, to: Place) -> Finding:
        unit, start = leg.mover.unit, leg.journey.starts[0].place
        here = leg.journey.next_starts[0].place
        if here.hex and not (start.hex or to.hex):
            why, rule = "a unit that has come onto the map may not leave it in the same segment", "6.7.3"
        elif here.hex or (here == start and (to.hex or to in state.world.neighbours(start))):
            return super().fault(state, leg, to)
        elif here == start:
            why, rule = "a unit goes one Land Area in a segment", "6.2"
        else:
            why, rule = f"its move ended in {self.at(here)}", "6.7.3" if start.hex else "6.2"
        return illegal(
            "move.too-far",
            f"{unit.name} went from {self.at(start)} to {self.at(to)}, but {why}.",
            rule=rule,
            pieces=(unit,),
            places=(to,),
            route=(start, to),
        )

    def perform(self, state: State, action: Action) -> None:
        unit, to = self.ends(state, action)
        leg = self.leg(state, unit, self.journey(state, unit), to)
        self.set_out(state, unit, to)
        self.travel(state, leg, to)
        state.handle(action)

    def reach(self, state: State, unit: Piece) -> Reach | None:
        return None if unit.id in state[CARRIED] or self.unfit(state, unit) else super().reach(state, unit)

    def corrected(self, state: State, piece: Piece) -> None:
        super().corrected(state, piece)
        state[CARRIED] -= {piece.id}


class HoldingBoxes(WarVerb):
    """Between a Holding Box and its Land Area a unit is only tidied [5.5]."""

    id = "tidy"
    forms = (Form.DRAG,)
    routine = True
    rethought_until = "turn"

    def fits(self, state: State, seen: Action) -> bool:
        start, ground_of = state[seen.piece].place, self.theatre.ground_of
        return bool(
            start and seen.place and start != seen.place and ground_of(start) == ground_of(seen.place)
        )
