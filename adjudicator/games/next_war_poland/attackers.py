"""Who may attack [S9.1, S9.3, 6.4]."""

from collections.abc import Iterator, Sequence
from functools import partial

from adjudicator.games.next_war_poland.campaign import WarChapter, stacking_points
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.stacking import HEX_LIMIT, excess
from adjudicator.games.next_war_poland.terms import enemy_of
from adjudicator.games.next_war_poland.theatre import BEACHHEADS
from adjudicator.referee.findings import Finding
from adjudicator.rules.combat import Combat, blame
from adjudicator.rules.movement import Movement
from adjudicator.rules.plans import attackers_of
from adjudicator.table.position import Piece, Position
from wargame.places import Place
from wargame.values import spell

MOST_IN_AREA = 6
"""Stacking points against one stack."""


class Attackers(Combat, WarChapter):
    """The half of `Attacks` that finds fault with an attack."""

    faults = ("combat.too-many",)

    def begin_phase(self) -> None:
        self.targets: set[Place] = set()
        """The places attacked so far."""

    def reaches(self, unit: Piece, target: Place) -> bool:
        if not target.hex:
            return unit.place == target or self.theatre.is_afloat(unit)
        return super().reaches(unit, target)

    def named_in(self, target: Place, position: Position) -> list[Piece]:
        """The units in a declared attack. Those in a Holding Box or aboard ship are not on the map, yet may fight."""
        pieces = (position[id_] for id_ in position.attacks.get(target, ()) if id_ in position.pieces)
        off_map = (piece for piece in pieces if piece.is_unit and not piece.on_map)
        able = (self.theatre.grounded(unit) for unit in off_map if self.theatre.is_in_play(unit.place))
        return [*attackers_of(target, position), *able]

    def defenders(self, target: Place, attacking_side: str) -> list[Piece]:
        return self.stack(target, enemy_of(attacking_side))

    def is_barred(self, unit: Piece, target: Place) -> bool:
        return super().is_barred(unit, target) and not self._could_enter(unit, target)

    def has_beachhead(self, place: Place | None) -> bool:
        return place in self.marked_hexes(*BEACHHEADS.values())

    def objections(
        self, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place
    ) -> Iterator[Finding]:
        where, control = self.at(target), self.referee.chapter(Control)

        fault = partial(blame, target)
        yield from super().objections(attackers, defenders, target)
        if target in self.targets and target.hex:
            yield from fault("combat.defended-twice", attackers, f"attacked {where} a second time", "S9.3")
        clearing = list(filter(control.is_clearing, attackers))
        yield from fault("combat.cannot-attack", clearing, "may not attack while clearing a hex", "S8.4.1")
        bogged = [unit for unit in attackers if target.hex and not self._could_enter(unit, target)]
        yield from fault(
            "combat.cannot-attack", bogged, f"may not attack {where}, being unable to enter it", "S9.1"
        )
        for place in dict.fromkeys(unit.place for unit in attackers):
            stack = [unit for unit in attackers if unit.place == place]
            points = f"attacked with {spell(stacking_points(stack))} stacking points"
            if target.hex and excess(stack) and not self.has_beachhead(place):
                yield from fault(
                    "combat.too-many", stack, f"{points} from one hex; {HEX_LIMIT} may", "S8.1.1"
                )
            elif not target.hex and stacking_points(stack) > MOST_IN_AREA:
                yield from fault(
                    "combat.too-many", stack, f"{points}; {MOST_IN_AREA} may attack one stack", "6.4"
                )

    def _could_enter(self, unit: Piece, target: Place) -> bool:
        if unit.place is None or self.theatre.is_sea(unit.place):
            return True
        water = any(hexside.id == "water" for hexside in self.world.terrain_between(unit.place, target))
        return not water and self.referee.chapter(Movement).ground(unit).toll(unit.place, target) is not None
