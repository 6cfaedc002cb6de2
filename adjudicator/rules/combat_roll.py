"""The roll that resolves an attack."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import COMBAT, Action, Form
from adjudicator.engine.chores import Chore
from adjudicator.engine.findings import (
    Finding,
    ids,
    illegal,
    legal,
    listed,
    names,
    note,
    places_of,
    unchecked,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Claim, Leeway, Verb, only_with
from adjudicator.engine.state import State
from adjudicator.rules.attacks import COMBAT_ROLL, Attack
from adjudicator.rules.battles import Battles
from adjudicator.rules.claims import claims_about, result_words
from adjudicator.rules.fights import FIGHTS, PLANS, Fight, blame, fresh
from adjudicator.rules.inferred import Attackers, are_enough
from adjudicator.rules.odds import CHOSEN_TABLE
from adjudicator.rules.reckoning import Reckoning, combat_rules
from adjudicator.rules.unseen import UnseenResults
from adjudicator.rules.zoc import Zones
from wargame.places import Place
from wargame.rules import Result

NOT_TURNED = "untried.not-turned"


class CombatRoll(Verb):
    id = COMBAT_ROLL
    forms = (Form.ROLL,)
    buttons = (COMBAT,)
    faults: ClassVar[Sequence[str]] = ("combat.odds-too-low",)
    early = Leeway(
        "combat.rolled-first", "The die was rolled before the attack was declared. I take it to be the {}."
    )
    heralds = r"(?<!may )(?<!might )(?<!will )(?:attack|assault|storm|hit)s?|tr(?:y|ies) \d{4}|odds|against"

    def prepare(self) -> None:
        self.attack = self.book[Attack]
        if rules := self.game.rules.combat:
            self.dice, self.outcomes = rules.dice, "|".join(result_words(rules).values())

    def dice_for(self, state: State, action: Action) -> int:
        return self.dice

    def _rolls(self, state: State) -> Iterator[Action]:
        for target, plan in state[PLANS].items() if self.game.rules.combat else ():
            if attackers := self.attack.attackers(state, target, plan.pieces):
                yield self.action(*attackers, place=target)

    @only_with(PLANS)
    def offers(self, state: State) -> Iterator[Action]:
        return (roll for roll in self._rolls(state) if self.attack.is_time(state, self.side_of(state, roll)))

    def meanings(self, state: State, seen: Action) -> list[Action]:
        plans = state[PLANS]
        rolls = [roll for roll in (self._rolls(state) if seen.option else self.offers(state)) if roll.place]
        if any(plan.guessed for plan in plans.values()):
            # An attack is guessed at only for a roll that names none.
            rolls = [roll for roll in rolls if roll.place and plans[roll.place].guessed and not seen.place]
        elif seen.option and seen.pieces and not seen.place:
            # The table drops an attack as the phase ends.
            stands_in = state[seen.piece].place
            rolls = [roll for roll in rolls if seen.piece in roll.pieces or roll.place == stands_in]
        elif seen.option and seen.place:
            # The table goes on showing an attack that was rolled with a plain die.
            aimed = [roll for roll in rolls if roll.place == seen.place]
            rolls = aimed or [roll for roll in rolls if seen.place and seen.piece in roll.pieces]
        return [
            roll._replace(dice=seen.dice, cues=seen.cues, remarks=seen.remarks)
            for roll in rolls
            if len(seen.dice) in (0, self.dice)
        ]

    def parties(self, state: State, action: Action) -> tuple[list[Piece], list[Piece], Place]:
        def work_out() -> tuple[list[Piece], list[Piece], Place]:
            assert action.place
            attackers = [state[id_] for id_ in action.pieces]
            named, side = self.declared(state, action), self.side_of(state, action)
            return attackers, self.attack.all_defenders(state, action.place, named, side), action.place

        return state.remember(("parties", action.pieces, action.place), work_out)

    def declared(self, state: State, action: Action) -> tuple[str, ...]:
        """Every piece in its declaration."""
        plan = state[PLANS].get(action.place) if action.place else None
        return plan.pieces if plan else action.pieces

    def reckoning(self, state: State, action: Action) -> Reckoning:
        target, named = action.place, self.declared(state, action)
        assert target
        return state.remember(("odds", named, target), lambda: self.attack.reckoning(state, target, named))

    def claims(self, state: State, action: Action) -> Iterator[Claim]:
        if self.parties(state, action)[1]:
            yield from claims_about(combat_rules(self.game), self.reckoning(state, action), action.total)

    def doubt(self, state: State, action: Action) -> str:
        """Why the result cannot be known, if it cannot."""
        attackers, defenders, target = self.parties(state, action)
        if (
            state.moment == state.joined
            and len(fresh(state, defenders)) > 1
            and self._may_hold_a_stray(state, attackers, target)
        ):
            return "only earlier logs would show whether a defender has retreated there"
        reckoning, paths = self.reckoning(state, action), self.book[Battles].paths
        if action.dice and (result := combat_rules(self.game).results.get(reckoning.result(action.total))):
            for units, effects in ((attackers, result.attacker), (defenders, result.defender)):
                if "retreat" in effects and any(paths.stands(state, unit) is None for unit in units):
                    return "these logs do not show who may retreat"
        return reckoning.doubt

    def _may_hold_a_stray(self, state: State, attackers: list[Piece], target: Place) -> bool:
        """Whether a retreat from an earlier attack could have ended there."""
        zones = self.book[Zones]
        held = any(
            target in zones.around(state, unit.place)
            for unit in zones.exerting(state, attackers)
            if unit.place
        )
        return not (held and zones.rules and "retreat" not in zones.rules.friends_negate) or (
            combat_rules(self.game).retreat_into_zoc != "forbidden"
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        attackers, defenders, target = self.parties(state, action)
        named = self.declared(state, action)
        # It is asked both before the dice are rolled and after.
        if first := state.remember(
            ("first fault", named, target), lambda: next(self.attack.faults_of(state, target, named), None)
        ):
            yield first
            return
        yield from self.fighting_twice(state, attackers, target)
        if self._is_given_up(state, action):
            yield unchecked("", "", unlikely=slips.WRONG_PHASE_SIGN)
        if self.attack.overruns.are_made(state):
            # At a nominal price and with no ruling, this has the referee weigh a forgotten phase button as well.
            yield unchecked("", "", unlikely=slips.IN_TROUBLE)
        if (
            why := self.attack.too_weak(state, attackers, fresh(state, defenders), target)
        ) and not self.doubt(state, action):
            yield illegal(
                "combat.odds-too-low",
                f"{self.summary(state, action)} {why}",
                pieces=(*attackers, *defenders),
                places=(target, *places_of(attackers)),
                reconstructed=_is_reconstructed(self.reckoning(state, action), (*attackers, *defenders)),
            )

    def _is_given_up(self, state: State, action: Action) -> bool:
        """Whether the other side has declared an attack since this one, which suggests that it is his phase."""
        latest = list(self._rolls(state))[-1:] if len(state[PLANS]) > 1 else []
        return any(self.side_of(state, roll) != self.side_of(state, action) for roll in latest)

    def fighting_twice(self, state: State, attackers: list[Piece], target: Place) -> Iterator[Finding]:
        """Units that seem to have been in an undeclared attack already."""
        plan = state[PLANS].get(target)
        now = (plan and plan.inferred) or Attackers(target, frozenset(ids(attackers)))
        inferred = (fight.inferred for fight in state[FIGHTS] if fight.inferred and not fight.corrected)
        earlier = [each for each in inferred if each.target != target and each.likeliest & now.likeliest]
        if not earlier:
            return
        units = [unit for unit in attackers if any(unit.id in each.likeliest for each in earlier)]
        where = listed(state.world.title(each.target) for each in earlier)
        if are_enough([now, *earlier]):
            message = (
                f"{names(units)} cannot also attack {where}, but the odds are the same with no unit in both."
            )
            yield note("combat.inferred", message, pieces=tuple(units), places=(target,))
        else:
            message = f"had already attacked in this phase, as the attack on {where} shows"
            yield from blame(target, "combat.attacked-twice", units, message)

    def summary(self, state: State, action: Action) -> str:
        attackers, defenders, target = self.parties(state, action)
        named = self.declared(state, action)
        where = listed(map(state.world.title, self.attack.hexes(state, target, named)))
        fight = f"{names(attackers)} against {names(defenders)} in {where}"
        if guns := self.attack.defending_guns(state, target, named):
            fight += f", supported by {names(guns)}"
        return f"{fight}: {self.reckoning(state, action).words()}."

    def perform(self, state: State, action: Action) -> None:
        self.turn_up(state, action)
        attackers, defenders, target = self.parties(state, action)
        if defenders:
            self.resolve(state, action)
        self.enrol(state, attackers, defenders, target)
        state[CHOSEN_TABLE] = ""
        if self.attack.overruns.are_made(state) and self.attack.overruns.movement.may_move(
            state, attackers[0]
        ):
            self.attack.overruns.pay(state, attackers, target)

    def turn_up(self, state: State, action: Action) -> None:
        """Untried units fight with their true strength, whether or not the players have shown it."""
        attackers, defenders, _ = self.parties(state, action)
        for unit in (unit for unit in (*attackers, *defenders) if unit.untried and defenders):
            tried = unit.flipped()
            what, side = f"turn up {tried.name}", state.position.side(unit)
            state.put(tried, Chore(side, what, NOT_TURNED, state.moment, inert=False))

    def resolve(self, state: State, action: Action) -> None:
        (attackers, defenders, target), rules = self.parties(state, action), combat_rules(self.game)
        reckoning, doubt, units = (
            self.reckoning(state, action),
            self.doubt(state, action),
            (*attackers, *defenders),
        )
        code = reckoning.result(action.total)
        result = rules.results.get(code) or Result(name="no effect")
        table = f" on the {reckoning.chart.name}" if rules.charts[1:] else ""
        how = "With no need of a roll, that" if reckoning.automatic else f"A roll of {action.total}{table}"
        message = f"{self.summary(state, action)} {how} gives {code}: {result.name.lower()}."
        places, battles = (target, *places_of(attackers)), self.book[Battles]
        self.call_off_first(state, defenders, target)
        if doubt:
            state.say(
                unchecked(
                    "combat.unknown",
                    f"{message} I cannot be sure of that: {doubt}.",
                    pieces=units,
                    places=places,
                )
            )
            self.book[UnseenResults].allow_for(state, attackers, defenders)
            return
        stand_in, faulted = _is_reconstructed(reckoning, units), self.is_void(state)
        state.say(
            (note if faulted else legal)(
                "combat.resolved", message, pieces=units, places=places, reconstructed=stand_in
            )
        )
        battles.open(state, target, code, result, attackers, defenders, stand_in, faulted, reckoning.words())

    def call_off_first(self, state: State, defenders: Sequence[Piece], target: Place) -> None:
        """If this attack is fought again after a correction."""
        if self.attack.is_fought_again(state, defenders):
            self.book[Battles].call_off(state, target)
            again = f"The attack on {state.world.title(target)} is fought again after a correction."
            state.say(
                note("combat.fought-again", f"{again} Both players must agree to that.", places=(target,))
            )

    def is_void(self, state: State) -> bool:
        """Whether the attack itself was a fault, so that how its result is carried out is no second one."""
        return any(each.is_fault and each.code.startswith("combat.") for each in state.objections)

    def enrol(
        self, state: State, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place
    ) -> None:
        """The plan is spent, and its units have fought."""
        plan = state[PLANS][target]
        guns = frozenset(ids(self.attack.defending_guns(state, target, plan.pieces)))
        sure = frozenset(() if plan.guessed else ids(attackers))
        fight = Fight(sure, frozenset(ids(defenders)), plan.guessed, guns=guns, inferred=plan.inferred)
        earlier = (
            each for each in state[FIGHTS] if not (each.corrected and each.defenders == fight.defenders)
        )
        if self.attack.overruns.are_made(state):
            # A hex may be overrun again, and then all in it defend.
            fight = fight._replace(attackers=frozenset(), defenders=frozenset(), inferred=None)
        state[FIGHTS] = (*earlier, fight) if defenders else state[FIGHTS]
        state.drop(PLANS, target)

    def words(self, state: State, action: Action) -> str:
        return f"roll for the attack on {state.world.title(action.place) if action.place else ''}"


def _is_reconstructed(reckoning: Reckoning, units: Sequence[Piece]) -> bool:
    return reckoning.chart.reconstructed or any(unit.counter.reconstructed for unit in units)
