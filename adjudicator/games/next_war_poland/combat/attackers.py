"""Who may attack, and who defends [S9.1, S9.3, 6.4]."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile

from adjudicator.engine import slips
from adjudicator.engine.actions import COMBAT, Action, Form
from adjudicator.engine.findings import Finding, silent
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.missions import EARLY_FIRE, FIRE_FLAK
from adjudicator.games.next_war_poland.movement.stacking import excess, limit_for
from adjudicator.games.next_war_poland.naval.beaches import Beaches, beachhead_in
from adjudicator.games.next_war_poland.setting.campaign import WarRule, stacking_points
from adjudicator.games.next_war_poland.setting.steps import STEP
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import HOLDING_BOXES, is_combat_unit
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.attacks import COMBAT_ROLL, Attack
from adjudicator.rules.battles import BATTLES
from adjudicator.rules.fights import FIGHTS, PLANS, Plan, blame, fresh
from adjudicator.rules.movement import Movement
from wargame.places import Place
from wargame.values import spell

MOST_IN_AREA = 6
"""Stacking points against one stack."""

TARGETS = Fact[frozenset[Place]](frozenset(), "phase")
"""The places attacked so far."""
NAMED_STACK = Fact[frozenset[str]](frozenset(), "phase")
"""In a Land Area, the units that are to meet the next attack."""


class Attackers(Attack, WarRule):
    faults = ("combat.too-many", "naval.no-assault")
    unseen_before = (COMBAT_ROLL, FIRE_FLAK)

    def meanings(self, state: State, seen: Action) -> list[Action]:
        return [seen._replace(place=seen.place and self.theatre.ground_of(seen.place))]

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        """A roll by its button needs none if it names the hex, or is fire at an attack or support that is declared."""
        sign = hints.sign
        is_kept = sign.option and any(self.book.verbs[EARLY_FIRE].meanings(state, sign))
        is_declared = sign.place if sign.option == COMBAT else sign.option and (state[PLANS] or is_kept)
        guesses = [] if is_declared else list(super().guesses_from(state, hints))
        # One that is declared straight after its dice has the units that are then named.
        soon = takewhile(lambda sign: sign.form not in (Form.DRAG, Form.FLIP), hints.next_signs)
        aim = next((sign for sign in soon if sign.form is Form.AIM), None)
        same = [
            each for each in guesses if aim and (each.place, {*each.pieces}) == (aim.place, {*aim.pieces})
        ]
        return (each for each in guesses if not same or each.place != same[0].place or each in same)

    def doubts(self, state: State, guess: Action, hints: Hints) -> Iterator[Finding]:
        yield from super().doubts(state, guess, hints)
        if state[STEP] and not hints.names_place(guess.place):
            yield silent("the Second Strike Phase has begun", unlikely=slips.RARE)

    def perform(self, state: State, action: Action) -> None:
        """An attack that was inferred for its roll, and is declared straight afterwards, is no new one."""
        battles, fights = state[BATTLES], state[FIGHTS]
        last = battles[-1] if battles and fights and fights[-1].guessed else None
        is_fresh = last and all(party.now == party.units for party in last.parties)
        if action.guessed or not (last and is_fresh and last.target == action.place and last.target.hex):
            super().perform(state, action)

    def attackers(self, state: State, target: Place, named: Sequence[str]) -> list[Piece]:
        """Those in a Holding Box or aboard ship are not on the map, yet may fight."""
        pieces = (self.theatre.grounded(state[id_]) for id_ in named if id_ in state.position)
        units = [
            p
            for p in pieces
            if p.is_unit and self.theatre.is_in_play(p.place) and (p.place != target or not target.hex)
        ]
        sides = [state.position.side(unit) for unit in units]
        side = state.side if state.side in sides or not sides else sides[0]
        own = [unit for unit in units if state.position.side(unit) == side]
        # Artillery that is selected with its stack is there to support, or by oversight.
        return list(filter(is_combat_unit, own)) or own

    def defenders(self, state: State, target: Place, attacking_side: str) -> list[Piece]:
        """In a Land Area: the stack that was named, or else all that have not been attacked."""
        side = enemy_of(attacking_side)
        everyone = [*self.stack(state, target, side), *beachhead_in(state, target, side)]
        return everyone if target.hex else self.named_stack(state, target, everyone) or fresh(state, everyone)

    def named_stack(self, state: State, area: Place, units: Sequence[Piece]) -> list[Piece]:
        plan = state[PLANS].get(area, Plan(()))
        return [unit for unit in units if unit.id in state[NAMED_STACK] or unit.id in plan.pieces]

    def reaches(self, state: State, unit: Piece, target: Place) -> bool:
        if not target.hex:
            return unit.place == target
        return super().reaches(state, unit, target)

    def is_able(self, state: State, unit: Piece, target: Place) -> bool:
        return is_combat_unit(unit)

    def faults_in(self, state: State, attackers: Sequence[Piece], target: Place) -> Iterator[Finding]:
        where, control, fault = self.at(target), self.book[Control], partial(blame, target)
        side = state.position.side(attackers[0])
        for unit in filter(self.theatre.is_afloat, attackers):
            unopposed = "a landing in a Land Area is never opposed, so it must go ashore first"
            if why := self.book[Beaches].objection(state, unit, target) if target.hex else unopposed:
                yield from fault("naval.no-assault", [unit], f"may not assault {where}: {why}", "S8.5.8")
        yield from super().faults_in(state, attackers, target)
        if target in state[TARGETS] and target.hex:
            defenders = self.defenders(state, target, side)
            if not self.is_fought_again(state, defenders):
                yield from fault(
                    "combat.defended-twice", attackers, f"attacked {where} a second time", "S9.3"
                )
        clearing = [unit for unit in attackers if control.is_clearing(state, unit)]
        yield from fault("combat.cannot-attack", clearing, "may not attack while clearing a hex", "S8.4.1")
        bogged = [unit for unit in attackers if target.hex and not self._could_enter(state, unit, target)]
        yield from fault(
            "combat.cannot-attack", bogged, f"may not attack {where}, being unable to enter it", "S9.1"
        )
        for place in dict.fromkeys(unit.place for unit in attackers):
            stack = [unit for unit in attackers if unit.place == place]
            points = f"attacked with {spell(stacking_points(stack))} stacking points"
            if target.hex and excess(state, [*stack, *beachhead_in(state, place, side)]):
                yield from fault(
                    "combat.too-many",
                    stack,
                    f"{points} from one hex; {spell(limit_for(state, stack))} may",
                    "S8.1.1",
                )
            elif not target.hex and stacking_points(stack) > MOST_IN_AREA:
                yield from fault(
                    "combat.too-many", stack, f"{points}; {MOST_IN_AREA} may attack one stack", "6.4"
                )

    def _could_enter(self, state: State, unit: Piece, target: Place) -> bool:
        if unit.place is None or self.theatre.is_sea(unit.place):
            return True
        water = any(hexside.id == "water" for hexside in state.world.terrain_between(unit.place, target))
        return not water and self.book[Movement].ground(state, unit).toll(unit.place, target) is not None

    def find_openings(self, state: State, among: tuple[Place, ...]) -> dict[Place, list[Piece]]:
        found: dict[Place, list[Piece]] = {}
        for side in [state.side] if state.side else self.game.sides:
            boxed = (u for box in HOLDING_BOXES for u in state.position.units_at(self.theatre[box], side))
            for unit in map(self.theatre.grounded, (*state.position.units(side), *boxed)):
                if unit.place is None:
                    continue
                near = (
                    [p for p in state.world.neighbours(unit.place) if p.hex]
                    if unit.place.hex
                    else [unit.place]
                )
                for target in (place for place in near if not among or place in among):
                    if self.defenders(state, target, side) and not any(self.faults_in(state, [unit], target)):
                        found.setdefault(target, []).append(unit)
        return dict(sorted(found.items()))
