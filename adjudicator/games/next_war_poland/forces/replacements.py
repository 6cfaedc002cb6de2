"""Replacement Points, which may be saved from turn to turn [S11.0, 8.7, 17.1.4]."""

import math
from collections.abc import Iterator, Mapping

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Tally, illegal, legal, places_of, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.forces.article_5 import EARLIEST
from adjudicator.games.next_war_poland.naval.beaches import beachhead_in
from adjudicator.games.next_war_poland.setting.facts import count_up
from adjudicator.games.next_war_poland.setting.formations import commands, includes
from adjudicator.games.next_war_poland.setting.terms import ALLIED, enemy_of, on_turn
from adjudicator.games.next_war_poland.setting.theatre import BALTIC_STATES, is_a, is_within, nation_of
from adjudicator.games.next_war_poland.setting.verbs import PieceThenPlace, Ruled
from adjudicator.games.next_war_poland.supply.lines import Communications
from adjudicator.games.next_war_poland.supply.points import SupplyPoints
from adjudicator.games.next_war_poland.supply.status import Logistics
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.zoc import Zones
from wargame.hexes import Hex
from wargame.places import Place
from wargame.wording import counted

OWN_POINTS = ("russia", "belarus", "poland", "us", *BALTIC_STATES)
SAFE_DISTANCE = 2
"""A rebuilt unit must be further than this from the enemy."""

SPENT = Fact[Mapping[str, int]]({})
"""From each pool."""
SERVED = Fact[Mapping[str, int]]({})
"""The last turn on which each unit gained a step."""


UNPAIRED = Fact[Mapping[tuple[str, int], int]]({})
"""By pool and turn, what was paid for a battalion that has yet to share its price with another."""
NEAR_ITS_HQ, NEAR_ITS_UNITS = 2, 4


def _is_near(state: State, place: Place, side: str, hexes: int, but_for: str = "") -> bool:
    """Whether a hex is so close to a unit of that side."""

    def work_out() -> set[tuple[str, Hex]]:
        places = places_of(unit for unit in state.position.units(side) if unit.id != but_for)
        return {(p.board, near) for p in places if p.hex for near in p.hex.within(hexes)}

    return (place.board, place.hex) in state.remember(("near", side, hexes, but_for), work_out)


class Rebuilding(Ruled, PieceThenPlace):
    """An eliminated unit returns with the side up that it shows. Flipping it in the dead pile is free."""

    id = "rebuild"
    forms = (Form.DRAG, Form.FLIP)
    faults = ("replacement.too-many", "replacement.not-eligible", "replacement.wrong-place")
    rethought_until = "turn"

    def pool(self, state: State, unit: Piece) -> str:
        side, nation = state.position.side(unit), nation_of(unit)
        return side if side in self.terms.replacements else nation if nation in OWN_POINTS else "nato"

    def left(self, state: State, pool: str, turn: int = 0) -> int:
        """At most: what earlier logs spent is not known without them."""
        figures, citadel = self.terms.replacements.get(pool, (0,)), self.terms.citadel
        if citadel and pool == ALLIED and self.book[Control].holder(state, self.theatre[citadel]) != ALLIED:
            return 0
        turns = range(1, (turn or state.moment.turn) + 1)
        earned = sum(on_turn(figures, each) for each in turns)
        if pool == "nato" and self.terms.advanced:
            # "From entry" may count the list's turns from then, or only withhold those before.
            since = turns[(state[EARLIEST] or len(turns) + 1) - 1 :]
            earned = max(sum(on_turn(figures, each) for each in way) for way in (since, turns[: len(since)]))
        return earned - state[SPENT].get(pool, 0)

    def _price(self, unit: Piece, rebuilt: bool) -> int:
        if is_a(unit, "hq"):
            return int(rebuilt)
        chart = self.game.charts["replacement-costs"]
        kinds = (("armour", "mechanised", "reconnaissance"), ("airborne", "marine"), ("airmobile",))
        row = max((number for number, words in enumerate(kinds, 1) if is_a(unit, *words)), default=0)
        price = int(chart.cells[row][rebuilt]) - self._takes_supplies(unit)
        return math.ceil(price / 2) if rebuilt and unit.counter.echelon == "battalion" else price

    def _takes_supplies(self, unit: Piece) -> bool:
        """In the Advanced Game an airmobile unit pays a Supply Point in place of one Replacement Point."""
        return self.terms.advanced and is_a(unit, "airmobile") and not is_a(unit, "hq")

    def _pair(self, state: State, unit: Piece, rebuilt: bool) -> tuple[str, int] | None:
        """Two battalions are rebuilt for one price."""
        is_half = rebuilt and unit.counter.echelon == "battalion"
        return (self.pool(state, unit), self.arrival_turn(state)) if is_half else None

    def cost(self, state: State, unit: Piece, rebuilt: bool) -> int:
        pair = self._pair(state, unit, rebuilt)
        return max(self._price(unit, rebuilt) - (state[UNPAIRED].get(pair, 0) if pair else 0), 0)

    def _pay(self, state: State, unit: Piece, rebuilt: bool) -> None:
        pool, cost = self.pool(state, unit), self.cost(state, unit, rebuilt) * (unit.face.nation != "nato")
        count_up(state, SPENT, pool, cost)
        if pair := self._pair(state, unit, rebuilt):
            state[UNPAIRED] = {**state[UNPAIRED], pair: 0 if state[UNPAIRED].get(pair) else cost}
        points = self.book[SupplyPoints]
        if is_a(unit, "hq"):
            whole = "A rebuilt Supreme HQ" if is_a(unit, "supreme") else "A rebuilt HQ"
            points.spend(state, unit, points.price(whole if rebuilt else "An HQ step"), unit.name, "S27.9.3")
        elif self._takes_supplies(unit):
            points.spend(state, unit, 1, unit.name, "S27.9.3")

    def offers(self, state: State) -> Iterator[Action]:
        for unit in state.position.select("unit !logistics") if "replacement" in state.phase.does else ():
            if is_a(unit, "hq") and self.book[SupplyPoints].left(state, state.position.side(unit)) < 5:
                continue
            if unit.reduced and self.theatre.is_in_play(unit.place):
                yield self.action(unit, form=Form.FLIP)
            elif state.position.is_dead(unit) and self.cost(state, unit, True) <= self.left(
                state, self.pool(state, unit)
            ):
                yield self.action(unit, form=Form.FLIP if unit.steps > 1 else Form.DRAG)

    def places(self, state: State, action: Action) -> Iterator[Place]:
        unit, places = state[action.piece], self.theatre.where("hex !sea, area !sea")
        yield from (place for place in sorted(places) if not self._bad_site(state, unit.moved(place), place))

    def fits(self, state: State, seen: Action) -> bool:
        unit = state[seen.piece]
        if not (unit.is_unit and self.arrival_turn(state)) or is_a(unit, "logistics"):
            return False
        if seen.form is Form.FLIP:
            return unit.reduced and self.theatre.is_in_play(unit.place)
        return state.position.is_dead(unit) and self.theatre.is_in_play(seen.place)

    def ruling(self, state: State, action: Action) -> Finding | None:
        rebuilt, before = action.form is Form.DRAG, state[action.piece]
        unit = before.moved(action.place) if rebuilt else before.flipped()
        if unit.place is None or not self.theatre.is_in_play(unit.place):
            return None
        after = state.draft()
        after.put(unit)
        return self._on_replacement(after, unit, unit.place, rebuilt)

    def perform(self, state: State, action: Action) -> None:
        finding = self.ruling(state, action)
        state.handle(action)
        if finding is None:
            return
        unit = state[action.piece]
        state[SERVED] = {**state[SERVED], unit.id: self.arrival_turn(state)}
        if not finding.is_fault:
            state.say(finding)
            self._pay(state, unit, action.form is Form.DRAG)

    def words(self, state: State, action: Action) -> str:
        unit = state[action.piece]
        if action.form is Form.DRAG:
            return f"rebuild {unit.name}" + (f" in {self.at(action.place)}" if action.place else "")
        return (
            f"turn {unit.name} over, to rebuild it reduced"
            if state.position.is_dead(unit)
            else f"give {unit.name} a step"
        )

    def _on_replacement(self, state: State, unit: Piece, place: Place, rebuilt: bool) -> Finding:
        deed = f"{unit.name} is rebuilt in {self.at(place)}" if rebuilt else f"{unit.name} recovers a step"

        def fault(code: str, why: str, stand_in: bool = False) -> Finding:
            return illegal(
                code, f"{deed}, but {why}.", pieces=(unit,), places=(place,), reconstructed=stand_in
            )

        if why := self._ineligible(state, unit, place, rebuilt):
            return fault("replacement.not-eligible", why)
        if rebuilt and (why := self._bad_site(state, unit, place)):
            return fault("replacement.wrong-place", why, state.world.site(place).reconstructed)
        # NATO's own headquarters take any ally's point, and a log does not show whose [8.7.1].
        if is_a(unit, "hq") and (not rebuilt or unit.face.nation == "nato"):
            return legal("replacement.legal", f"{deed}.", rule="S27.9.3", pieces=(unit,), places=(place,))
        pool, cost = self.pool(state, unit), self.cost(state, unit, rebuilt)
        left, price = self.left(state, pool, self.arrival_turn(state)), counted(cost, "Replacement Point")
        if cost > left:
            return fault(
                "replacement.too-many", f"that costs {price}, with {left} left", unit.counter.reconstructed
            )
        if not state.known and self.arrival_turn(state) > 1:
            message = f"{deed} for {price}. How many were saved depends on earlier logs."
            return unchecked("replacement.unknown", message, pieces=(unit,), places=(place,))
        return legal(
            "replacement.legal",
            f"{deed} for {price}, leaving {left - cost}.",
            pieces=(unit,),
            places=(place,),
        )

    def _ineligible(self, state: State, unit: Piece, place: Place, rebuilt: bool) -> str:
        side, supply = state.position.side(unit), self.book[Logistics]
        if state[SERVED].get(unit.id) == self.arrival_turn(state) or (
            rebuilt and unit.steps > 1 and not is_a(unit, "hq")
        ):
            return "a unit gains only one step a turn"
        if self.terms.citadel and side == ALLIED:
            citadel = self.theatre[self.terms.citadel]
            if rebuilt or place not in self.book[Communications].network(state, side).joined_to([citadel]):
                return f"besieged units only recover steps, and need a line to {citadel.id}"
        if rebuilt:
            return (
                "it would be out of supply"
                if supply.is_played
                and unit.on_map
                and not self.book[Communications].lines(state, [unit])[unit.id]
                else ""
            )
        if supply.is_out(state, unit):
            return "it is out of supply"
        if not place.hex or (self.terms.citadel and side != ALLIED):
            return ""
        front = self.book[Zones].front(state, side)
        if place in front.zoc:
            return "it is in an enemy zone of control"
        ways_out = (near for near in state.world.neighbours(place) if not self.theatre.is_sea(near))
        return "it is surrounded" if all(near in front.held for near in ways_out) else ""

    def _far_from_friends(self, state: State, unit: Piece, place: Place) -> str:
        """A unit comes back by its headquarters, and a headquarters by its units; or, failing those, in the rear."""
        side, is_hq = state.position.side(unit), is_a(unit, "hq")

        def work_out() -> tuple[list[Piece], bool]:
            others = (self.theatre.grounded(u) for u in state.position.units(side) if u.id != unit.id)
            kin = [u for u in others if (commands(unit, u) if is_hq else is_a(u, "hq") and commands(u, unit))]
            held, supply = self.book[Zones].front(state, side).held, self.book[Logistics]
            own = (u for u in kin if includes(unit, u) and u.place and u.place.hex)
            return kin, any(u.place not in held and not supply.is_out(state, u) for u in own)

        kin, must = state.remember(("kin", unit.id), work_out)
        reach = NEAR_ITS_UNITS if is_hq else NEAR_ITS_HQ
        if any(
            other.place == self.theatre.ground_of(place) or is_within(other.place, place, reach)
            for other in kin
        ):
            return ""
        near = (
            f"it belongs within {reach} hexes of {'a unit that it commands' if is_hq else 'its headquarters'}"
        )
        if must:
            return near
        is_rear = not place.hex or self.theatre.has(place, {"city", "urban"})
        is_safe = (is_rear and self.book[Control].holder(state, place) == side) or beachhead_in(
            state, place, side
        )
        return "" if is_safe else f"{near}, or in a friendly city or Land Area"

    def _bad_site(self, state: State, unit: Piece, place: Place) -> str:
        side, theatre = state.position.side(unit), self.theatre
        owned = self.book[Control].holder(state, place) == side
        if barred := self.campaign.barred(side, place):
            return barred[0]
        if self.terms.advanced:
            front = self.book[Zones].front(state, side)
            return (
                "that is in an enemy zone of control"
                if place in front.held
                else self._far_from_friends(state, unit, place)
            )
        if not place.hex:
            return (
                ""
                if owned and theatre.home(theatre.ground_of(place)) == side
                else "that is not friendly home ground"
            )
        if _is_near(state, place, enemy_of(side), SAFE_DISTANCE):
            return f"the enemy is within {SAFE_DISTANCE} hexes"
        depot = owned and (theatre.is_built_up(place) or theatre.has(place, {"town"}))
        if theatre.home(place) == side and (depot or _is_near(state, place, side, 1, but_for=unit.id)):
            return ""
        return "it must be on home ground, in a friendly town or next to a friendly unit"

    def tallies(self, state: State) -> Iterator[Tally]:
        if self.terms.replacements and state.known and state.moment.turn:
            holders = {id_: nation.name for id_, nation in self.game.nations.items()}
            holders |= {side: self.named(side) for side in self.game.sides}
            rows = (
                (holders.get(pool, pool), str(self.left(state, pool))) for pool in self.terms.replacements
            )
            yield Tally("Replacement Points, with this turn's", tuple(rows))
