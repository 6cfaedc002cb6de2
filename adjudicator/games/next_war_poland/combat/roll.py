"""The combat roll, and why its result may not be known [S9.2, 6.4]."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import COMBAT, Action
from adjudicator.engine.findings import Finding, ids, listed, note, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.flights import Flights
from adjudicator.games.next_war_poland.air.missions import MISSIONS, fired_at_over, mission_of
from adjudicator.games.next_war_poland.by_hand import has_stray_aircraft
from adjudicator.games.next_war_poland.combat.attackers import NAMED_STACK, TARGETS, Attackers
from adjudicator.games.next_war_poland.combat.chat import FLAK_COMES, FLAK_FIRST, Figures
from adjudicator.games.next_war_poland.combat.declarations import LEADS, NET_SUPPORT, TURN_TO_DECLARE
from adjudicator.games.next_war_poland.combat.heard import Heard, hear
from adjudicator.games.next_war_poland.combat.odds import Arithmetic, Engagement
from adjudicator.games.next_war_poland.combat.spending import Spending
from adjudicator.games.next_war_poland.combat.spoken import LINES, Hearing
from adjudicator.games.next_war_poland.combat.support import Support
from adjudicator.games.next_war_poland.combat.workings import Roll, Workings
from adjudicator.games.next_war_poland.movement.bridges import Bridges
from adjudicator.games.next_war_poland.movement.stacking import excess
from adjudicator.games.next_war_poland.naval.beaches import Beaches
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.strikes.damage import is_in_doubt
from adjudicator.games.next_war_poland.supply.status import Logistics
from adjudicator.rules.battles import Battles
from adjudicator.rules.combat_roll import CombatRoll
from adjudicator.rules.fights import FIGHTS, PLANS, fresh
from adjudicator.rules.reckoning import Reckoning
from adjudicator.rules.unseen import UnseenResults
from adjudicator.rulings import Verdict
from wargame.places import Place

UNKNOWN, MARKER_PUT_RIGHT = -1, 1
"""A roll's `amount`: its result cannot be worked out, or an Air Points marker that has moved shows no support."""
NO_STACK = "the defender named no stack"


def agreeing(said: Figures, worked: Reckoning) -> int:
    return (said.column == worked.column) + (said.modifier == str(worked.modifier))


class Combat(CombatRoll, WarRule):
    cues: ClassVar[Mapping[str, str]] = {"flak": FLAK_COMES, "flak-first": FLAK_FIRST}

    def prepare(self) -> None:
        super().prepare()
        self.attackers = self.book[Attackers]
        self.odds = self.book[Arithmetic]
        self.support, self.spending = self.book[Support], self.book[Spending]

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
            amounts: list[int | None] = [None]
            if defenders and roll.dice and self.doubt(state, roll):
                amounts = [UNKNOWN]
            elif defenders and roll.dice:
                amounts += [MARKER_PUT_RIGHT] if any(self.support.by_marker(state, target)) else []
                amounts += [UNKNOWN] if defenders[1:] and self._is_unformed(state, defenders, target) else []
            found += [roll._replace(amount=amount, by="" if seen.option else seen.by) for amount in amounts]
        # Each attack's plainest meaning comes before any other's second.
        return sorted(found, key=lambda roll: roll.amount is not None)

    # Why a result cannot be known.

    def _is_unformed(self, state: State, defenders: Sequence[Piece], target: Place) -> bool:
        return not target.hex and not self.attackers.named_stack(state, target, defenders)

    def _is_landing(self, state: State, action: Action) -> bool:
        """On an empty beach, which needs no roll."""
        attackers, defenders, target = self.parties(state, action)
        beaches = self.book[Beaches]
        return not (defenders or any(beaches.objection(state, unit, target) for unit in attackers))

    def doubt(self, state: State, action: Action) -> str:
        attackers, defenders, target = self.parties(state, action)
        units, position = (*attackers, *defenders), state.position
        if defenders[1:] and excess(state, defenders) and self._is_unformed(state, defenders, target):
            return NO_STACK
        marked = (is_in_doubt(state, u) for u in units)
        if any(marked) or position.has_marker(target, "destroyed"):
            return "I did not follow the strikes that its markers show"
        if any(self.book[Logistics].is_disputed(state, unit) for unit in units):
            return "a supply marker differs from what I trace"
        if self.book[Bridges].is_unsure_near(state, target):
            return "I cannot tell which bridges stand there"
        if not state.known:
            fight = self.engagement(state, action)
            stated = (each for what in ("shift", "die") for each in self.odds.of_the_data(state, fight, what))
            if unsure := [each.why for each in stated if each.doubt]:
                return f"only earlier logs would show whether {listed(unsure)} applies"
        if state[NET_SUPPORT] is None:
            planes = (piece for piece in position.at(target) if is_a(piece, "aircraft"))
            if has_stray_aircraft(state) or any(not mission_of(state, piece.id) for piece in planes):
                return "aircraft may support it, and no net support was declared"
            given = (*self.support.pledged(state, target), *self.support.flown_in(state, target)[0])
            if position.has_marker(target, "helo-support") and all(aid.kind != "helicopter" for aid in given):
                return "a marker shows helicopter support, and no helicopter was declared"
        is_joined = state.moment == state.joined and target.hex and fresh(state, defenders)[1:]
        if is_joined and self._may_hold_a_stray(state, attackers, target):
            return "only earlier logs would show whether a defender has retreated there"
        return ""

    # The verb.

    def engagement(self, state: State, action: Action) -> Engagement:
        """The attack as it was declared."""
        attackers, defenders, target = self.parties(state, action)
        fighting, support, workings = fresh(state, defenders), self.support, self.book[Workings]
        leads = workings.leaders(state, attackers)[0][0], workings.leaders(state, fighting, target)[0][0]
        aid = [*support.pledged(state, target), *support.flown_in(state, target)[0]]
        if action.amount != MARKER_PUT_RIGHT:
            aid += support.by_marker(state, target)
        return Engagement(attackers, fighting, target, leads, aid, state[NET_SUPPORT])

    def reckoning(self, state: State, action: Action) -> Reckoning:
        fight = self.engagement(state, action)
        return self.odds.work_out(state, replace(fight, aid=[*fight.aid, *self._heard(state, action).aid]))

    def _heard(self, state: State, action: Action) -> Heard:
        key = "heard", action.pieces, action.place, action.amount, action.remarks
        return state.remember(key, lambda: hear(state, self.engagement(state, action), action.remarks))

    def _belies_the_chat(self, state: State, action: Action) -> bool:
        """Whether an inferred attack leaves out its lead unit, or part of a whole stack or of its figures."""
        attackers, _, target = self.parties(state, action)
        able = self.attackers.openings(state).get(target, ()) if state[PLANS][target].guessed else ()
        idle = [unit for unit in able if unit.id not in action.pieces]
        if not (idle and target.hex) or any(self.attackers.faults_in(state, [*attackers, *idle], target)):
            return False
        everyone = action._replace(pieces=(*action.pieces, *ids(idle)))
        heard = self._heard(state, everyone)
        if any(unit.place in heard.whole_stacks or unit in heard.sure_leads for unit in idle):
            return True
        ours, whole = (agreeing(heard.figures, self.reckoning(state, each)) for each in (action, everyone))
        return ours < whole

    def _may_be_for_nothing(self, state: State, action: Action) -> bool:
        """Whether a plain die in the defender's log is all that shows a declared attack to have been made."""
        is_others = action.by not in ("", self.side_of(state, action))
        since = (line for line in state[LINES] if line.waiting == action.place and not line.is_old)
        is_spoken_of = any(not remark.is_tentative for line in since for remark in line.remarks)
        return is_others and not (fired_at_over(state, action.place) or is_spoken_of)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        attackers, defenders, target = self.parties(state, action)
        if self._is_landing(state, action):
            return
        if fault := next(self.attack.faults_in(state, attackers, target), None):
            # A void attack must not excuse its wrong result, where the button was only forgotten.
            is_early = fault.code == "combat.wrong-phase" and state.is_for(
                "movement", self.side_of(state, action)
            )
            yield replace(fault, unlikely=slips.SELDOM) if is_early else fault
        if not defenders:
            return
        yield from self.fighting_twice(state, attackers, target) if target.hex and not fault else ()
        aid = self.engagement(state, action).aid
        if action.amount == MARKER_PUT_RIGHT:
            message = f"I take the Air Points marker as put right, and not as support in {self.at(target)}."
            yield note("combat.assumed", message, rule="S6.2.1", places=(target,), unlikely=slips.UNUSUAL)
        if action.dice and action.amount != UNKNOWN and self._belies_the_chat(state, action):
            yield silent("The chat sends more units.", unlikely=slips.FAR_FETCHED)
        declared = (plan.pieces for plan in state[PLANS].values() if not plan.guessed)
        if state[PLANS][target].guessed and not all(map(set(action.pieces).isdisjoint, declared)):
            yield silent("Its declared attack is still to be rolled.", unlikely=slips.SELDOM)
        flights = [mission for mission in state[MISSIONS] if mission.place == target]
        if any(each.rolls for each in flights) and any(
            self.book[Flights].due(state, each) for each in flights
        ):
            # Players who have begun to fire at the support will finish.
            yield silent(unlikely=slips.OCCASIONAL + slips.EVERYDAY)
        if "flak" in action.cues and not any(each.rolls for each in flights):
            flown = (*aid, *self._heard(state, action).aid)
            is_exposed = any(each.kind in ("air", "helicopter") for each in flown)
            if is_exposed and "flak-first" in action.cues:
                message = (
                    f"The chat gives the {action.total} to the air defenses, but it seems to be the attack's."
                )
                yield unchecked("dice.passed-over", message, places=(target,), unlikely=slips.FAR_FETCHED)
            elif is_exposed:
                yield silent("The chat gives this die to the air defenses.", unlikely=slips.SELDOM)
        if any(each.out_of_turn for each in aid):
            yield silent(unlikely=slips.UNUSUAL)
        if action.amount == UNKNOWN and not self.doubt(state, action):
            # Players who declare an attack's support would also name a stack that is only a part of the area's.
            heard = self._heard(state, action)
            is_unsaid = heard.is_complete and not heard.picks_defenders
            yield silent(unlikely=slips.RULED_OUT if is_unsaid else slips.RARE)
        yield from self.spending.objections_to(state, aid, [*attackers, *defenders], target)

    def perform(self, state: State, action: Action) -> None:
        attackers, defenders, target = self.parties(state, action)
        doubt = (self.doubt(state, action) or NO_STACK) if action.amount == UNKNOWN else ""
        fight = self.engagement(state, action) if defenders else None
        is_idle = bool(fight) and self._may_be_for_nothing(state, action)
        if fight:
            self._resolve(state, action, fight, doubt, heard := self._heard(state, action))
            self.book[Hearing].spend(state, heard.aid, [aid for aid in heard.sure if aid not in heard.chosen])
        self.spending.spend(state, fight.aid if fight else (), target, is_idle)
        self.enrol(state, attackers, defenders, target)
        if doubt == NO_STACK:
            state[FIGHTS] = (*state[FIGHTS][:-1], state[FIGHTS][-1]._replace(defenders=frozenset()))
        state[TARGETS] = state[TARGETS].union([target] if defenders else [])
        state[LEADS] = tuple(id_ for id_ in state[LEADS] if id_ not in ids((*attackers, *defenders)))
        state[NAMED_STACK], state[NET_SUPPORT] = frozenset(), None
        state[TURN_TO_DECLARE] = "attacker"

    def _resolve(self, state: State, action: Action, fight: Engagement, doubt: str, heard: Heard) -> None:
        attackers, defenders, target = self.parties(state, action)
        workings, battles, faulted = self.book[Workings], self.book[Battles], self.is_void(state)
        leftovers = self.spending.leftovers(state, fight.aid, target)
        roll = Roll(state.draft(), fight, defenders, action.total, heard, leftovers)
        # While a declared attack waits for its roll, the attacker's die is for some attack.
        is_guess = all(plan.guessed for plan in state[PLANS].values()) and heard.is_silent
        is_guess |= self._may_be_for_nothing(state, action)
        cell = workings.first_cell(roll)
        account, units = cell.remarks[0], (*attackers, *defenders)
        self.call_off_first(state, defenders, target)
        state.say(replace(account, verdict=Verdict.NOTE if faulted or doubt else Verdict.LEGAL, cause=None))
        if doubt:
            message = f"The true result in {self.at(target)} may differ: {doubt}."
            state.say(unchecked("combat.unknown", message, pieces=units, places=account.places))
            self.book[UnseenResults].allow(state, (*units, *(state[id_] for id_ in sorted(cell.followers))))
            return
        state.say(cell.remarks[1])
        if heard.refused:
            refusal = roll.refusal("I do not count that.")
            state.say(replace(refusal, verdict=Verdict.NOTE, code="combat.assumed"))
        if message := workings.doubt_about(roll):
            state.say(unchecked("combat.unknown", message, pieces=units, places=account.places))
        cell = replace(cell, is_guess=is_guess, others=cache(partial(workings.every_cell, roll)))
        battles.open(state, target, cell.code, cell, attackers, defenders, account.reconstructed, faulted)
