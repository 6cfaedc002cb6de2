"""The combat roll, and each way that its result may have been worked out [S9.2, 6.4]."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from adjudicator.engine.actions import COMBAT, Action
from adjudicator.engine.findings import (
    Details,
    Finding,
    ids,
    legal,
    listed,
    names,
    note,
    places_of,
    silent,
    unchecked,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.advanced import AIRCRAFT_UP, FIRED_ON
from adjudicator.games.next_war_poland.attackers import NAMED_STACK, TARGETS, Attackers
from adjudicator.games.next_war_poland.bridges import Bridges
from adjudicator.games.next_war_poland.campaign import WarRule
from adjudicator.games.next_war_poland.cells import Cell, read_cell
from adjudicator.games.next_war_poland.control import LANDED, Control
from adjudicator.games.next_war_poland.declarations import LEADS, NET_SUPPORT, TURN_TO_DECLARE
from adjudicator.games.next_war_poland.odds import Arithmetic, Engagement
from adjudicator.games.next_war_poland.stacking import best_defenders, excess
from adjudicator.games.next_war_poland.supply import Logistics
from adjudicator.games.next_war_poland.support import Aid, Support
from adjudicator.games.next_war_poland.theatre import HIGH_GROUND, is_a, is_combat_unit, is_marine
from adjudicator.games.next_war_poland.undeclared import UNDECLARED, possible_support
from adjudicator.rules.attacks import FIGHTS, PLANS, fresh
from adjudicator.rules.battles import Battles
from adjudicator.rules.combat_roll import CombatRoll
from adjudicator.rules.odds import Reckoning
from adjudicator.rules.unseen import UnseenResults
from wargame.places import Place
from wargame.wording import counted

UNKNOWN = -1
"""The `amount` of a roll whose result cannot be worked out. Any other picks one of its `workings`."""
NO_STACK = "the defender named no stack"
LESS_LIKELY = 5.0
"""More than a reading gains by leaving a side with nothing to do."""


class Working(NamedTuple):
    """One way to work out an attack."""

    fight: Engagement
    reckoning: Reckoning
    cell: Cell
    given: Sequence[Aid]
    """The support that it uses up. What is only assumed is not held against a side later."""
    remark: Finding | None = None


class Combat(CombatRoll, WarRule):
    def prepare(self) -> None:
        super().prepare()
        self.attackers, self.odds, self.support = (
            self.book[Attackers],
            self.book[Arithmetic],
            self.book[Support],
        )

    def parties(self, state: State, action: Action) -> tuple[list[Piece], list[Piece], Place]:
        attackers, defenders, target = super().parties(state, action)
        return list(map(self.theatre.grounded, attackers)), defenders, target

    def offers(self, state: State) -> Iterator[Action]:
        return super().offers(state) if state[TURN_TO_DECLARE] == "done" else iter(())

    def meanings(self, state: State, seen: Action) -> list[Action]:
        aimed = seen._replace(place=seen.place and self.theatre.ground_of(seen.place), option=COMBAT)
        rolls = super().meanings(state, aimed)
        found = []
        for roll in (
            roll for roll in rolls if seen.option or state.is_for("combat", self.side_of(state, roll))
        ):
            _, defenders, target = self.parties(state, roll)
            if not (defenders and roll.dice):
                amounts: list[int | None] = [None]
            elif self.doubt(state, roll):
                amounts = [UNKNOWN]
            else:
                amounts = [index or None for index in range(len(self.workings(state, roll)))]
                amounts += [UNKNOWN] if defenders[1:] and self._is_unformed(state, defenders, target) else []
            if state[UNDECLARED]:
                amounts = [amount for amount in amounts if amount and amount != UNKNOWN]
            found += [roll._replace(amount=amount) for amount in amounts]
        # Each attack's plainest working comes before any other's second.
        return sorted(found, key=lambda roll: roll.amount is not None)

    # Why a result cannot be known.

    def _is_unformed(self, state: State, defenders: Sequence[Piece], target: Place) -> bool:
        return not target.hex and not self.attackers.named_stack(state, target, defenders)

    def _is_landing(self, state: State, action: Action) -> bool:
        """On an empty beach, or against a lone beachhead."""
        attackers, defenders, target = self.parties(state, action)
        from_the_sea = any(map(self.theatre.is_afloat, attackers))
        return not defenders and (from_the_sea or self.attackers.has_beachhead(state, target))

    def doubt(self, state: State, action: Action) -> str:
        attackers, defenders, target = self.parties(state, action)
        units, position = (*attackers, *defenders), state.position
        if defenders[1:] and excess(defenders) and self._is_unformed(state, defenders, target):
            return NO_STACK
        if any(self.is_struck(state, unit) for unit in units) or position.has_marker(target, "destroyed"):
            return "strikes and chemical weapons are not checked"
        ashore = any(is_marine(unit) and unit.id in state[LANDED] for unit in attackers)
        if ashore or any(
            self.theatre.is_afloat(u) or self.attackers.has_beachhead(state, u.place) for u in units
        ):
            return "amphibious assault and beachheads are not checked"
        if any(is_a(unit, "logistics") for unit in defenders):
            return "the losses of depots and supply units are not checked"
        if any(self.book[Logistics].is_disputed(state, unit) for unit in units):
            return "a supply marker differs from what I trace"
        if self.book[Bridges].is_unsure_near(state, target):
            return "I cannot tell which bridges stand there"
        if state[NET_SUPPORT] is None:
            if state[AIRCRAFT_UP] or any(is_a(piece, "aircraft") for piece in position.at(target)):
                return "aircraft may support it, and no net support was declared"
            given = (*self.support.pledged(state, target), *self.support.flown_in(state, target)[0])
            if position.has_marker(target, "helo-support") and all(aid.kind != "helicopter" for aid in given):
                return "a marker shows helicopter support, and no helicopter was declared"
        is_joined = state.moment == state.joined and target.hex and fresh(state, defenders)[1:]
        if is_joined and self._may_hold_a_stray(state, attackers, target):
            return "only earlier logs would show whether a defender has retreated there"
        return ""

    # The workings.

    def workings(self, state: State, action: Action) -> list[Working]:
        """The one as declared first, and no two with the same result."""

        def work_out() -> list[Working]:
            found: dict[Cell, Working] = {}
            for working in self._workings(state, action):
                found.setdefault(working.cell, working)
            return list(found.values())

        return state.remember(("workings", action._replace(amount=None)), work_out)

    def _workings(self, state: State, action: Action) -> Iterator[Working]:
        attackers, defenders, target = self.parties(state, action)
        fighting = fresh(state, defenders)
        own, other = self._leaders(state, attackers), self._leaders(state, fighting, target)
        declared = self._as_declared(state, action)
        fights: list[tuple[Engagement, list[Aid], Finding | None]] = [
            (fight, [], remark) for fight, remark in self._in_doubt(state, declared, action)
        ]
        if state[UNDECLARED]:
            additions = possible_support(self, state, declared)
            fights += [
                (replace(declared, aid=[*declared.aid, *added]), added, None) for added in additions if added
            ]
        for (fight, added, remark), leads in product(fights, product(own, other)):
            led = replace(fight, leads=(leads[0][0], leads[1][0]))
            reckoning = self.odds.work_out(state, led)
            lesser = [index for index, best in enumerate((own[0], other[0])) if leads[index] is not best]
            assumed = self._assumption(led, added, [leads[index][0] for index in lesser])
            given = [aid for aid in fight.aid if aid not in added]
            for cell in self._cells(state, led, reckoning, action.total, defenders, leads):
                # Ordinarily a less efficient unit is taken to have led only if it takes a loss.
                if state[UNDECLARED] or all(cell.steps[index] for index in lesser):
                    yield Working(led, reckoning, cell, given, assumed or remark)

    def _leaders(
        self, state: State, units: Sequence[Piece], defending: Place | None = None
    ) -> list[list[Piece]]:
        declared = [unit for id_ in state[LEADS] for unit in units if unit.id == id_]
        return [declared[-1:]] if declared else self.odds.leaders(state, units, defending)

    def _as_declared(self, state: State, action: Action) -> Engagement:
        attackers, defenders, target = self.parties(state, action)
        fighting, support = fresh(state, defenders), self.support
        leads = self._leaders(state, attackers)[0][0], self._leaders(state, fighting, target)[0][0]
        aid = [
            *support.pledged(state, target),
            *support.flown_in(state, target)[0],
            *support.by_marker(state, target),
        ]
        return Engagement(attackers, fighting, target, leads, aid, state[NET_SUPPORT])

    def _in_doubt(
        self, state: State, fight: Engagement, action: Action
    ) -> Iterator[tuple[Engagement, Finding | None]]:
        """The attack as declared, then as it may have been after air defense fire or with doubtful support."""
        side, target = state.position.side(fight.attackers[0]), fight.target
        yield fight, None
        if self.book[Control].is_unsure(state, target):
            yield replace(fight, changed_hands=True), None
        pledged = {aid.piece.id for aid in fight.aid if aid.piece}
        selected = (
            state[id_] for id_ in state[PLANS][target].pieces if id_ in state.position and id_ not in pledged
        )
        guns = [
            Aid(side, u)
            for u in selected
            if is_a(u, "artillery", "hq") and u.id not in action.pieces and state.position.side(u) == side
        ]
        if unsure := [*self.support.flown_in(state, target)[1], *guns]:
            yield replace(fight, aid=[*fight.aid, *unsure]), None
        if fight.net_support is None and state[FIRED_ON]:
            own, enemy = (sum(a.die for a in fight.aid if (a.side == side) == ours) for ours in (True, False))
            yield from ((replace(fight, net_support=left), None) for left in range(-own, enemy + 1))
        if marked := list(self.support.by_marker(state, target)):
            message = f"I take the Air Points marker as put right, and not as support in {self.at(target)}."
            remark = note("combat.assumed", message, rule="S6.2.1", places=(target,), unlikely=LESS_LIKELY)
            yield replace(fight, aid=[aid for aid in fight.aid if aid not in marked]), remark

    def _assumption(
        self, fight: Engagement, added: Sequence[Aid], leaders: Sequence[Piece]
    ) -> Finding | None:
        parts = [
            f"support from {aid.piece.name}"
            if aid.piece
            else counted(aid.air_points, f"{self.named(aid.side)} air point")
            for aid in added
        ]
        parts += [f"{unit.name} as a lead unit" for unit in leaders]
        if not parts:
            return None
        return note(
            "combat.assumed",
            f"The play after the attack on {self.at(fight.target)} needs more than was declared in the module. "
            f"I assume {listed(parts)}. Check that this was agreed before the roll.",
            rule="S9.6.1" if added else "S9.5.1",
            pieces=(*(aid.piece for aid in added if aid.piece), *leaders),
            places=(fight.target,),
            unlikely=LESS_LIKELY,
        )

    def _cells(
        self,
        state: State,
        fight: Engagement,
        reckoning: Reckoning,
        roll: int,
        everyone: Sequence[Piece],
        leads: Sequence[Sequence[Piece]],
    ) -> Iterator[Cell]:
        attackers, defenders, target = fight.attackers, fight.defenders, fight.target
        may_stand = not {"urban", "city", *HIGH_GROUND}.isdisjoint(state.world.site(target).terrain)
        hexes = 0 if not target.hex else 1 if may_stand else 2
        side, overstacked = state.position.side(attackers[0]), bool(target.hex and excess(defenders))
        stacked = (other for place in places_of(attackers) for other in self.stack(state, place, side))
        followers = frozenset(unit.id for unit in stacked if not is_combat_unit(unit))
        readings = read_cell(reckoning, roll, attackers, defenders)
        if overstacked:
            # The part of the stack that does not defend need take no loss [S8.1.1].
            part = best_defenders(defenders)
            steps = sum(unit.steps for unit in part)
            readings += [
                (own, min(other, steps), r) for own, other, r in read_cell(reckoning, roll, attackers, part)
            ]
        for own, other, retreat in readings:
            retreats = retreat and hexes > 0
            ours, theirs = (counted(steps, "step") if steps else "nothing" for steps in (own, other))
            yield Cell(
                name=f"the attacker loses {ours}, the defender {theirs}{' and retreats' if retreats else ''}",
                defender=f"retreat {hexes}" if retreats else "",
                advance="must" if target.hex else "no",
                steps=(own, other),
                leads=tuple(
                    ids(group) if steps else () for group, steps in zip(leads, (own, other), strict=True)
                ),
                hexes=hexes,
                retreats=retreats,
                may_stand=may_stand,
                bystanders=frozenset(unit.id for unit in everyone if unit not in defenders),
                overstacked=overstacked,
                followers=followers,
            )

    def _working(self, state: State, action: Action) -> Working:
        return self.workings(state, action)[max(action.amount or 0, 0)]

    # The verb.

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        attackers, defenders, target = self.parties(state, action)
        if self._is_landing(state, action):
            message = f"The attack on {self.at(target)} is not checked, being from the sea or on a beachhead."
            yield unchecked("naval.unknown", message, pieces=tuple(attackers), places=(target,))
            return
        if fault := next(self.attack.faults_in(state, attackers, target), None):
            yield fault
        if not defenders:
            return
        aid = self._as_declared(state, action).aid
        if action.dice:
            working = self._working(state, action)
            aid = [each for each in aid if each in working.given]
            yield from filter(None, [working.remark])
        if any(each.out_of_turn for each in aid):
            yield silent(unlikely=LESS_LIKELY)
        if action.amount == UNKNOWN and not self.doubt(state, action):
            yield silent(unlikely=2 * LESS_LIKELY)
        yield from (
            finding for _, finding in self.support.faults_in(state, aid, [*attackers, *defenders], target)
        )

    def perform(self, state: State, action: Action) -> None:
        attackers, defenders, target = self.parties(state, action)
        doubt = (self.doubt(state, action) or NO_STACK) if action.amount == UNKNOWN else ""
        working = self._working(state, action) if defenders else None
        if working:
            self._resolve(state, action, working, doubt)
        elif self._is_landing(state, action):
            side = self.side_of(state, action)
            aboard = (unit for each in attackers for unit in state.position.units_at(each.place, side))
            self.book[UnseenResults].allow(state, aboard)
        self.support.spend(state, working.given if working else (), target)
        self.enrol(state, attackers, defenders, target)
        if doubt == NO_STACK:
            state[FIGHTS] = (*state[FIGHTS][:-1], state[FIGHTS][-1]._replace(defenders=frozenset()))
        state[TARGETS] = state[TARGETS].union([target] if defenders else [])
        state[LEADS] = tuple(id_ for id_ in state[LEADS] if id_ not in ids((*attackers, *defenders)))
        state[NAMED_STACK], state[NET_SUPPORT], state[UNDECLARED] = frozenset(), None, ""
        state[TURN_TO_DECLARE] = "attacker"

    def _resolve(self, state: State, action: Action, working: Working, doubt: str) -> None:
        (attackers, defenders, target), roll = self.parties(state, action), action.total
        units, code, battles = (*attackers, *defenders), working.reckoning.result(roll), self.book[Battles]
        plain = (each for each in self.workings(state, action) if not each.remark)
        results = sorted({each.reckoning.result(roll) for each in plain})
        stand_in, faulted = any(unit.counter.reconstructed for unit in units), self.is_void(state)
        about = Details(pieces=units, places=tuple(dict.fromkeys((target, *places_of(attackers)))))
        fight = f"{names(attackers)} against {names(defenders)} in {self.at(target)}"
        message = f"{fight}: {working.reckoning.words()}. A roll of {roll} gives {code}: {working.cell.name}."
        if self.attack.is_fought_again(state, defenders):
            battles.call_off(state, target)
            again = f"The attack on {self.at(target)} is fought again after a correction. Both players must agree."
            state.say(note("combat.fought-again", again, places=(target,)))
        said = (note if faulted or doubt else legal)("combat.resolved", message, **about)
        state.say(replace(said, reconstructed=stand_in))
        if doubt:
            state.say(
                unchecked(
                    "combat.unknown", f"The true result in {self.at(target)} may differ: {doubt}.", **about
                )
            )
            self.book[UnseenResults].allow(state, units)
            return
        if results[1:]:
            message = f"Support, or control of {self.at(target)}, is in doubt, so I accept any of {', '.join(results)}."
            state.say(unchecked("combat.unknown", message, **about))
        battles.open(state, target, code, working.cell, attackers, defenders, stand_in, faulted)
