"""9.2 and 9.6: interdicted units, and jams on the E77."""

from dataclasses import replace
from itertools import takewhile

from adjudicator.games.visegrad.interdiction import Interdiction
from adjudicator.games.visegrad.names import is_roll
from adjudicator.referee.chapter import Need
from adjudicator.referee.findings import Finding, illegal, unchecked
from adjudicator.referee.phases import is_play
from adjudicator.rules.combat import Combat
from adjudicator.rules.journey import Drag, Journey, Trace
from adjudicator.rules.movement import Movement
from adjudicator.rules.mover import Mover
from adjudicator.rules.search import Spread, fine
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.places import Place
from wargame.values import Number
from wargame.wording import counted

INTERDICTED = "interdicted"
JAM = 1

Progress = tuple[Place, int, bool]
"""A hex, the E77 steps taken to reach it, and whether the last step was one."""


class VisegradMovement(Movement):
    faults = ("move.interdicted", "move.e77-roll-owed", "move.e77-jam")

    def begin_phase(self) -> None:
        super().begin_phase()
        self._rolls: list[tuple[str, set[str], int]] = []
        """Each roll's unit, the units stacked with that, and the die."""

    def allowance(self, unit: Piece) -> tuple[Number, str]:
        return (
            (0, INTERDICTED)
            if unit.id in self.referee.chapter(Interdiction).pinned
            else super().allowance(unit)
        )

    def fault(self, journey: Journey, trace: Trace, drag: Drag) -> Finding:
        finding = super().fault(journey, trace, drag)
        if drag.mover.why != INTERDICTED or finding.code not in ("move.too-far", "move.through-zoc"):
            return finding
        hexes = f"{journey.starts[0].place.id} to {drag.to.id}"
        if journey.unit.id in self.referee.chapter(Interdiction).hearsay:
            message = (
                f"{journey.unit.name} went from {hexes} under an Interdicted marker that may be an old one."
            )
            return unchecked("interdiction.unknown", message, pieces=finding.pieces, route=finding.route)
        message = f"{journey.unit.name} is interdicted and may move only one hex, and went from {hexes}."
        return replace(finding, code="move.interdicted", message=message, reconstructed=False)

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        if isinstance(event, ev.Rolled) and event.purpose == "e77" and event.piece:
            return Need("movement", position.side(position[event.piece]))
        return super().needs(event, position)

    def judge(self, event: ev.Event) -> bool:
        if not (
            isinstance(event, ev.Rolled) and is_roll(event, "e77") and "movement" in self.referee.phase.does
        ):
            return super().judge(event)
        if not event.piece and (self.position.attacks or self._is_for_combat(event)):
            return False
        place = self.position[event.piece].place if event.piece else None
        mates = {unit.id for unit in self.position.units_at(place)} if place else set()
        self._rolls.append((event.piece, mates, event.total))
        return True

    def _is_for_combat(self, roll: ev.Rolled) -> bool:
        """The phase button may have been forgotten. Once a unit has taken the E77, only a result shows that."""
        if not self.referee.chapter(Combat).plans.opens_combat(roll):
            return False
        routes = (journey.trace(journey.drags).way.route for journey in self.journeys.values())
        rest = takewhile(lambda event: not isinstance(event, ev.Phased), self.referee.upcoming())
        result_follows = any(is_play(event, self.position) for event in rest)
        return result_follows or not any(any(map(self._is_e77, route, route[1:])) for route in routes)

    def _is_e77(self, start: Place, end: Place) -> bool:
        return any(way.id == "e77" for way in self.world.routes_between(start, end))

    def inspect(self, journey: Journey, drags: list[Drag], trace: Trace) -> Finding | None:
        unit, route = journey.unit, trace.way.route
        if "airborne" in unit.counter.tags or not any(map(self._is_e77, route[:-2], route[1:])):
            return None
        own = [die for who, _, die in self._rolls if who == unit.id]
        rolls = own or [die for _, mates, die in self._rolls if unit.id in mates]
        if JAM not in rolls and len(rolls) >= sum(map(self._is_e77, route[:-2], route[1:])):
            return None
        owed = self._rolls_owed(journey, drags)
        rolls = rolls[:owed]
        went = f"{unit.name} went from {route[0].id} to {route[-1].id}, which takes the E77"
        if JAM in rolls:
            finding = illegal(
                "move.e77-jam",
                f"{went}, and its roll of {JAM} stops it at step {rolls.index(JAM) + 1} of that road.",
            )
        elif len(rolls) >= owed:
            return None
        elif sum(not who for who, _, _ in self._rolls) >= owed - len(rolls):
            finding = unchecked(
                "move.e77-unknown", f"{went}. I cannot tell which of the plain rolls were its own."
            )
        else:
            finding = illegal(
                "move.e77-roll-owed", f"{went}: it owes {counted(owed, 'roll')} and made {len(rolls)}."
            )
        stand_in = drags[-1].mover.ground.is_reconstructed(route)
        return replace(finding, pieces=(unit,), places=route[-1:], route=route, reconstructed=stand_in)

    def _rolls_owed(self, journey: Journey, drags: list[Drag]) -> int:
        """On the legal route that needs fewest. A roll for the move's last step could change nothing."""
        reached = {(start.place, 0, False): fine(start.cost) for start in journey.starts if not start.stops}
        fresh = {(start.place, 0, False) for start in journey.starts if not start.walked_in}
        for drag in drags:
            spread = self._spread(drag.mover, reached, fresh)
            reached = {node: price for node, price in spread.price.items() if node[0] == drag.to}
        return min((steps - last for _, steps, last in reached), default=0)

    def _spread(self, mover: Mover, starts: dict[Progress, int], fresh: set[Progress]) -> Spread[Progress]:
        def onward(node: Progress) -> list[tuple[Progress, int]]:
            steps = (
                (end, price, self._is_e77(node[0], end)) for end, price in mover.steps(node[0], node in fresh)
            )
            return [((end, node[1] + on_e77, on_e77), price) for end, price, on_e77 in steps]

        return Spread(starts, onward, fine(mover.allowance))
