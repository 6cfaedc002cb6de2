"""9.2 and 9.6: interdicted units, and jams on the E77."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import ClassVar, NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, ids, illegal, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, Verb, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.visegrad.interdiction import INTERDICTED
from adjudicator.rules.fights import PLANS
from adjudicator.rules.journey import Journey
from adjudicator.rules.movement import Movement
from adjudicator.rules.mover import Mover, Way
from adjudicator.rules.search import Spread, as_price
from adjudicator.rules.travel import JOURNEYS, LAST_MOVED, Leg
from wargame.places import Place
from wargame.wording import counted

JAM = 1

Progress = tuple[Place, int, bool]
"""A hex, the E77 steps taken to reach it, and whether the last step was one."""


class Traffic(NamedTuple):
    unit: str
    """Empty for a plain die."""
    stack: tuple[str, ...]
    die: int
    after: str = ""
    """For a plain die, the unit that had just driven along the road."""
    ahead_of: str | None = None
    """For a plain die that is called for a move still to come: the unit that had moved last."""


TRAFFIC = Fact[tuple[Traffic, ...]]((), "phase")


def rolls_of(state: State, unit: Piece) -> list[int]:
    """Its own, with any plain dice among them that let it pass; or else its stack's."""
    rolls = state[TRAFFIC]
    if any(roll.unit == unit.id for roll in rolls):
        return [
            roll.die for roll in rolls if roll.unit == unit.id or (roll.after == unit.id and roll.die != JAM)
        ]
    return [roll.die for roll in rolls if unit.id in roll.stack]


def called_ahead(state: State) -> list[int]:
    """The plain dice that were called for the E77 since the last move."""
    return [roll.die for roll in state[TRAFFIC] if roll.ahead_of == state[LAST_MOVED]]


class VisegradMovement(Movement):
    faults = ("move.interdicted", "move.e77-roll-owed", "move.e77-jam")
    early = Leeway(within=40, excuses=("move.e77-roll-owed",))

    def prepare(self) -> None:
        super().prepare()
        steps = (
            step
            for route in self.game.world.routes
            if route.terrain == "e77"
            for step in pairwise(route.places)
        )
        self.e77 = {each for step in steps for each in (step, step[::-1])}
        self.road = {place for place, _ in self.e77}

    def e77_steps(self, route: tuple[Place, ...]) -> int:
        return sum(map(self.e77.__contains__, pairwise(route)))

    def fault(self, state: State, leg: Leg, to: Place) -> Finding:
        finding, unit = super().fault(state, leg, to), leg.mover.unit
        if finding.code == "reinforcement.wrong-place" and "landing" in unit.counter.tags:
            return replace(finding, rule="10.1")
        if INTERDICTED not in leg.mover.why or finding.code not in ("move.too-far", "move.through-zoc"):
            return finding
        hexes = f"{leg.journey.starts[0].place.id} to {to.id}"
        message = f"{unit.name} is interdicted and may move only one hex, and went from {hexes}."
        return replace(finding, code="move.interdicted", message=message, reconstructed=False)

    def inspect(self, state: State, leg: Leg, way: Way) -> Iterator[Finding]:
        unit, route = leg.mover.unit, leg.journey.way.route[:-1] + way.route
        if not state[TRAFFIC] and self.road.isdisjoint(route):
            return
        # A roll for the move's last step could change nothing.
        most = 0 if "airborne" in unit.counter.tags else self.e77_steps(route[:-1])
        rolls = rolls_of(state, unit) if most else []
        is_forewarned = not rolls and JAM in called_ahead(state)[:most]
        if is_forewarned or (JAM not in rolls and Traffic("", (), JAM, unit.id) in state[TRAFFIC]):
            message = (
                f"{unit.name} moved on after a plain die showed {JAM}. If that was its roll, it had to stop."
            )
            # Cheaper than a nudge, which would hide it.
            yield unchecked(
                "move.e77-unknown",
                message,
                pieces=(unit,),
                places=route[-1:],
                route=route,
                unlikely=slips.TO_BE_EXPECTED,
            )
            return
        if JAM not in rolls and len(rolls) >= most:
            return
        owed = self._rolls_owed(state, leg.journey, leg.mover, route[-1])
        went_hex_by_hex = len(leg.journey.stops) >= len(route) - 2 > 0
        rolled_own_jam = JAM in rolls and Traffic(unit.id, (unit.id,), JAM) in state[TRAFFIC]
        # Either shows that it kept to the road: once it is in the jam, it is too late to go round.
        if went_hex_by_hex or (rolled_own_jam and route[-1] not in self.road):
            owed = max(owed, min(len(rolls), most))
        rolls, went = (
            rolls[:owed],
            f"{unit.name} went from {route[0].id} to {route[-1].id}, which takes the E77",
        )
        if JAM in rolls:
            stop = [step[1] for step in pairwise(route) if step in self.e77][: rolls.index(JAM) + 1][-1]
            finding = illegal("move.e77-jam", f"{went}, and its roll of {JAM} stops it in {stop.id}.")
        elif len(rolls) >= owed:
            return
        elif sum(not roll.unit for roll in state[TRAFFIC]) >= owed - len(rolls):
            finding = unchecked(
                "move.e77-unknown", f"{went}. I cannot tell which of the plain rolls were its own."
            )
        else:
            finding = illegal(
                "move.e77-roll-owed", f"{went}: it owes {counted(owed, 'roll')} and made {len(rolls)}."
            )
        stand_in = leg.mover.ground.is_reconstructed(route)
        yield replace(finding, pieces=(unit,), places=route[-1:], route=route, reconstructed=stand_in)

    def _rolls_owed(self, state: State, journey: Journey, mover: Mover, to: Place) -> int:
        """On the legal route that needs fewest."""

        def ends() -> dict[Place, int]:
            reached = {
                (start.place, 0, False): as_price(start.cost) for start in journey.starts if not start.stops
            }
            fresh = {(start.place, 0, False) for start in journey.starts if not start.walked_in}
            # Nothing comes of going on from a hex that a cheaper route has left with no more steps.
            fewest: dict[Place, int] = {}

            def onward(node: Progress) -> list[tuple[Progress, int]]:
                (at, taken, _), e77 = node, self.e77
                if fewest.get(at, taken + 1) <= taken:
                    return []
                fewest[at] = taken
                return [
                    ((end, taken + 1, True) if (at, end) in e77 else (end, taken, False), price)
                    for end, price in mover.steps(at, node in fresh)
                ]

            for stop in (*journey.stops, None):
                fewest.clear()
                spread = Spread(reached, onward, as_price(mover.allowance))
                reached = {node: price for node, price in spread.price.items() if stop in (None, node[0])}
            return {place: steps - last for place, steps, last in sorted(reached, key=lambda n: n[2] - n[1])}

        return state.remember(("e77", mover.unit.id, mover.allowance), ends).get(to, 0)


class TrafficRoll(Verb):
    id = "traffic-roll"
    forms = (Form.ROLL,)
    buttons = ("e77",)
    cues: ClassVar[Mapping[str, str]] = {id: r"traffic|e-? ?77|jams?"}

    @only_with(JOURNEYS)
    def offers(self, state: State) -> Iterator[Action]:
        journey = state[JOURNEYS].get(state[LAST_MOVED])
        if journey and "airborne" not in (unit := state[state[LAST_MOVED]]).counter.tags:
            rolls = rolls_of(state, unit)
            if JAM not in rolls and len(rolls) < self.book[VisegradMovement].e77_steps(journey.way.route):
                yield self.action(unit)

    def meanings(self, state: State, seen: Action) -> list[Action]:
        if seen.piece:
            return [seen] if state.is_for("movement", self.side_of(state, seen)) else []
        if "movement" not in state.phase.does or len(seen.dice) != 1 or state[PLANS]:
            return []
        due = self.offers(state) if self.id in seen.cues else ()
        return [roll._replace(dice=seen.dice, cues=seen.cues) for roll in due] or [seen]

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if not action.piece:
            road = self.book[VisegradMovement].road
            routes = (place for journey in state[JOURNEYS].values() for place in journey.way.route)
            in_use = not road.isdisjoint(
                (*routes, *(unit.place for unit in state.position.units(state.side)))
            )
            yield silent(
                "A roll for the E77 is made for a unit.", unlikely=slips.EVERYDAY if in_use else slips.RARE
            )

    def unfinished(self, state: State) -> Iterator[Finding]:
        if plain := sum(not roll.unit for roll in state[TRAFFIC]):
            steps = (
                self.book[VisegradMovement].e77_steps(each.way.route) for each in state[JOURNEYS].values()
            )
            if (spare := plain - sum(steps)) > 0:
                yield silent("Nobody drove so far on the E77.", unlikely=slips.SELDOM * spare)

    def perform(self, state: State, action: Action) -> None:
        unit = state[action.piece] if action.piece else None
        stack = [] if unit is None else state.position.units_at(unit.place) if unit.on_map else [unit]
        after = "" if action.piece else next((roll.piece for roll in self.offers(state)), "")
        is_ahead = not (action.piece or after) and (self.id in action.cues or called_ahead(state))
        ahead_of = state[LAST_MOVED] if is_ahead else None
        state[TRAFFIC] += (Traffic(action.piece, ids(stack), action.total, after, ahead_of),)

    def words(self, state: State, action: Action) -> str:
        return f"roll for {state[action.piece].name} on the E77" if action.piece else "roll for the E77"
