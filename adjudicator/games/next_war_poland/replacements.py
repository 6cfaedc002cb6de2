"""Replacement Points, which may be saved from turn to turn [S11.0, 8.7, 17.1.4]."""

import math
from collections import defaultdict
from collections.abc import Iterator

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.supply import Logistics
from adjudicator.games.next_war_poland.terms import ALLIED, enemy_of, on_turn
from adjudicator.games.next_war_poland.theatre import BALTIC_STATES, is_a, is_within, nation_of
from adjudicator.referee.chapter import Need
from adjudicator.referee.findings import Finding, Tally, When, illegal, legal, unchecked
from adjudicator.rules.zoc import Zones
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.places import Place
from wargame.wording import counted

OWN_POINTS = ("russia", "belarus", "poland", "us", *BALTIC_STATES)
SAFE_DISTANCE = 2
"""A rebuilt unit must be further than this from the enemy."""


class Rebuilding(WarChapter):
    faults = ("replacement.too-many", "replacement.not-eligible", "replacement.wrong-place")

    def join(self) -> None:
        self._spent: defaultdict[str, int] = defaultdict(int)
        self._open: dict[str, tuple[Piece, When]] = {}
        self._served: set[tuple[int, str]] = set()
        self._were_fit: set[str] = set()
        """Units whose place was good at the time, whatever the other player has brought on since."""

    def pool(self, unit: Piece) -> str:
        side, nation = self.position.side(unit), nation_of(unit)
        return side if side in self.terms.replacements else nation if nation in OWN_POINTS else "nato"

    def left(self, pool: str, turn: int = 0) -> int:
        """At most: what earlier logs spent is not known without them."""
        figures, citadel = self.terms.replacements.get(pool, (0,)), self.terms.citadel
        if (
            citadel
            and pool == ALLIED
            and self.referee.chapter(Control).holder(self.theatre[citadel]) != ALLIED
        ):
            return 0
        return sum(on_turn(figures, each) for each in range(1, (turn or self.turn) + 1)) - self._spent[pool]

    def cost(self, unit: Piece, rebuilt: bool) -> int:
        chart = self.game.charts["replacement-costs"]
        kinds = (("armour", "mechanised", "reconnaissance"), ("airborne", "marine"), ("airmobile",))
        row = max((number for number, words in enumerate(kinds, 1) if is_a(unit, *words)), default=0)
        price = int(chart.cells[row][rebuilt])
        return math.ceil(price / 2) if rebuilt and unit.counter.echelon == "battalion" else price

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        if not isinstance(event, ev.Flipped | ev.Moved) or not (unit := position[event.piece]).is_unit:
            return None
        if isinstance(event, ev.Flipped):
            gains = unit.reduced and self.theatre.is_in_play(unit.place)
        else:
            gains = position.is_dead(unit) and self.theatre.is_in_play(event.to)
        return Need("replacement") if gains and not is_a(unit, "logistics") else None

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Flipped | ev.Moved) or not self.arrival_turn:
            return False
        if event.piece in self._open:
            before = self._open[event.piece][0]
            return isinstance(event, ev.Flipped) or not self.theatre.is_in_play(before.place)
        if self.needs(event, self.position):
            self._open[event.piece] = self.position[event.piece], self.referee.now
        return event.piece in self._open

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Flipped | ev.Moved) and event.piece in self._open:
            unit, rebuilt = self.position[event.piece], self.position.is_dead(self._open[event.piece][0])
            self._were_fit.discard(unit.id)
            place = unit.place if self.theatre.is_in_play(unit.place) else None
            if place and not (
                self._bad_site(unit, place) if rebuilt else self._ineligible(unit, place, False)
            ):
                self._were_fit.add(unit.id)

    def corrected(self, piece: Piece) -> None:
        self._open.pop(piece.id, None)

    def settle(self) -> None:
        changed, self._open = self._open, {}
        for id_, (before, when) in changed.items():
            unit, rebuilt = self.position[id_], self.position.is_dead(before)
            if unit.place and self.theatre.is_in_play(unit.place) and (rebuilt or unit.steps > before.steps):
                self.referee.rule(self._on_replacement(unit, unit.place, rebuilt), when)
                self._served.add((self.arrival_turn, id_))

    def end_phase(self) -> None:
        self.settle()

    def _on_replacement(self, unit: Piece, place: Place, rebuilt: bool) -> Finding:
        deed = f"{unit.name} is rebuilt in {self.at(place)}" if rebuilt else f"{unit.name} recovers a step"

        def fault(code: str, why: str, stand_in: bool = False) -> Finding:
            return illegal(
                code, f"{deed}, but {why}.", pieces=(unit,), places=(place,), reconstructed=stand_in
            )

        if (why := self._ineligible(unit, place, rebuilt)) and (rebuilt or unit.id not in self._were_fit):
            return fault("replacement.not-eligible", why)
        if rebuilt and unit.id not in self._were_fit and (why := self._bad_site(unit, place)):
            return fault("replacement.wrong-place", why, self.world.site(place).reconstructed)
        if is_a(unit, "hq"):
            message = f"{deed}. What a headquarters costs in Supply Points is not checked."
            return unchecked("replacement.unknown", message, pieces=(unit,))
        pool, cost = self.pool(unit), self.cost(unit, rebuilt)
        left, price = self.left(pool, self.arrival_turn), counted(cost, "Replacement Point")
        if cost > left:
            return fault(
                "replacement.too-many", f"that costs {price}, with {left} left", unit.counter.reconstructed
            )
        self._spent[pool] += cost
        if not self.referee.known and self.arrival_turn > 1:
            message = f"{deed} for {price}. How many were saved depends on earlier logs."
            return unchecked("replacement.unknown", message, pieces=(unit,), places=(place,))
        return legal(
            "replacement.legal",
            f"{deed} for {price}, leaving {left - cost}.",
            pieces=(unit,),
            places=(place,),
        )

    def _ineligible(self, unit: Piece, place: Place, rebuilt: bool) -> str:
        side, supply = self.position.side(unit), self.referee.chapter(Logistics)
        if (self.arrival_turn, unit.id) in self._served or (
            rebuilt and unit.steps > 1 and not is_a(unit, "hq")
        ):
            return "a unit gains only one step a turn"
        if self.terms.citadel and side == ALLIED:
            citadel = self.theatre[self.terms.citadel]
            if rebuilt or place not in supply.network(side).joined_to([citadel]):
                return f"besieged units only recover steps, and need a line to {citadel.id}"
        if rebuilt:
            return (
                "it would be out of supply"
                if supply.is_played and unit.on_map and not supply.lines([unit])[unit.id]
                else ""
            )
        if supply.is_out(unit):
            return "it is out of supply"
        if not place.hex or (self.terms.citadel and side != ALLIED):
            return ""
        front = self.referee.chapter(Zones).front(side)
        if place in front.zoc:
            return "it is in an enemy zone of control"
        ways_out = (near for near in self.world.neighbours(place) if not self.theatre.is_sea(near))
        return "it is surrounded" if all(near in front.held for near in ways_out) else ""

    def _bad_site(self, unit: Piece, place: Place) -> str:
        side, theatre = self.position.side(unit), self.theatre
        owned = self.referee.chapter(Control).holder(place) == side
        if barred := self.campaign.barred(side, place):
            return barred[0]
        if self.terms.advanced:
            # It is rebuilt by a headquarters, wherever that is. Which one, and how near, is not checked [S27.9.3].
            front = self.referee.chapter(Zones).front(side)
            return "that is in an enemy zone of control" if place in front.held else ""
        if not place.hex:
            return (
                ""
                if owned and theatre.home(theatre.ground_of(place)) == side
                else "that is not friendly home ground"
            )
        if any(is_within(place, enemy.place, SAFE_DISTANCE) for enemy in self.position.units(enemy_of(side))):
            return f"the enemy is within {SAFE_DISTANCE} hexes"
        depot = owned and (theatre.is_built_up(place) or theatre.has(place, {"town"}))
        by_a_friend = any(
            is_within(place, other.place, 1) for other in self.position.units(side) if other.id != unit.id
        )
        if theatre.home(place) == side and (depot or by_a_friend):
            return ""
        return "it must be on home ground, in a friendly town or next to a friendly unit"

    def tallies(self) -> Iterator[Tally]:
        if self.terms.replacements and self.referee.known and self.turn:
            holders = {id_: nation.name for id_, nation in self.game.nations.items()}
            holders |= {side: self.named(side) for side in self.game.sides}
            rows = ((holders.get(pool, pool), str(self.left(pool))) for pool in self.terms.replacements)
            yield Tally("Replacement Points, with this turn's", tuple(rows))
