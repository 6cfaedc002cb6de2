"""10.2 to 10.12: an attack's result, and what it does to the units in it."""

from adjudicator.engine import slips
from adjudicator.engine.figures import Modifier
from adjudicator.engine.findings import Finding, ids, legal, names, places_of, unchecked
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling import air, capitals, dam, taiwan
from adjudicator.games.red_dragon_falling.alternation import LAST_FAILURE, Failure
from adjudicator.games.red_dragon_falling.announcements import named_with
from adjudicator.games.red_dragon_falling.attacks import (
    LAST_TARGET,
    attackers,
    attacking_side,
    keep_attack,
    parties,
)
from adjudicator.games.red_dragon_falling.chores import Flip, change_with_chore
from adjudicator.games.red_dragon_falling.forces import garrison, is_a, turned, units_at
from adjudicator.games.red_dragon_falling.land import is_monsoon, named, weather, why_monsoon_unknown
from adjudicator.games.red_dragon_falling.odds import (
    Attack,
    DragonOdds,
    forbidden,
    rolls_for_defense,
    why_unable,
)
from adjudicator.games.red_dragon_falling.recycling import NOT_DONE, eliminate
from adjudicator.games.red_dragon_falling.terms import BEST_ROLL, REBEL, enemy
from adjudicator.games.red_dragon_falling.unknowns import MAYBE_LOST, as_unchecked, take_as_shown
from adjudicator.rules.reckoning import Reckoning, combat_rules
from adjudicator.rulings import Verdict
from wargame.places import Place


class Battle:
    """An attack as it stands, over every value of the dice that have not been rolled."""

    def __init__(self, state: State, target: Place, attack: Attack) -> None:
        self.target, self.attack, self.units = target, attack, attackers(state, attack)
        self.side, self.sorties = attacking_side(state, target, attack), air.Sorties(state, target)
        self.lacks_garrison_die = not attack.garrison_die and rolls_for_defense(state, target)
        self.units_changed = bool(attack.side) and attack.parties != parties(state, target, attack)
        self.cases, self.results = self._reckon(state, is_monsoon(state))
        self.what = f"{names(self.units)} against {named(state, target)}"

    def _reckon(self, state: State, monsoon: bool) -> tuple[list[Reckoning], set[str]]:
        shift = [
            Modifier("air corps", self.sorties.number[self.side] - self.sorties.number[enemy(self.side)])
        ]
        garrisons = (1, BEST_ROLL) if self.lacks_garrison_die else (self.attack.garrison_die,)
        odds = state.book[DragonOdds]
        cases = [odds.with_die(state, self.units, self.target, die, monsoon, shift) for die in garrisons]
        return cases, {
            case.result(die)
            for case in cases
            for die in ([self.attack.die] if self.attack.die else state.game.die.rolls)
        }

    def objections(self, state: State) -> list[Finding]:
        if self.units_changed or not self.attack.attackers:
            return []
        barred = forbidden(state, self.side, self.units, self.target, self.sorties.number[self.side])
        if barred and self.attack.resumed and any(unit.place == self.target for unit in self.units):
            message = f"These logs do not show where the attackers of {self.target.id} came from."
            barred = unchecked("combat.unknown", message, rule="10.5", places=(self.target,))
        elif barred and not (state.known or all(unit.on_map for unit in self.units)):
            barred = as_unchecked(
                barred, "But it may have been lost in this attack, which I could not follow."
            )
        return [
            *self.sorties.objections(state),
            *taiwan.neutrality(state, self.units),
            *filter(None, [barred]),
        ]

    def _why_unchecked(self, state: State) -> Finding | None:
        places, tail = (self.target,), "The result is taken from the table."
        if not self.attack.attackers:
            message = (
                f"The attack on {self.target.id} was never declared, so its attackers are not known. {tail}"
            )
            return unchecked("combat.undeclared", message, rule="10.5", places=places)
        if self.units_changed:
            message = f"The attack on {self.target.id} was left unrolled while its units changed. {tail}"
            return unchecked("combat.unknown", message, rule="10.5", places=places)
        if doubt := why_monsoon_unknown(state):
            others, results = self._reckon(state, not is_monsoon(state))
            if results != self.results:
                both = f"{self.cases[0].words()}; {weather(not is_monsoon(state))}, {others[0].words()}"
                return unchecked(
                    "combat.unknown", f"{self.what}: {both}. {doubt} {tail}", rule="10.13", places=places
                )
        return self.no_roll() if len(self.results) > 1 else None

    def no_roll(self) -> Finding:
        lacking = "the garrison's defense" if self.lacks_garrison_die and self.attack.die else "the result"
        message = (
            f"{self.what}: the attack could have gone either way, and these logs show no die for {lacking}."
        )
        return unchecked(
            "combat.no-roll",
            message,
            rule="10.9",
            pieces=tuple(self.units),
            places=(self.target,),
            # It excuses whatever befalls the units next, so an old attack must not be taken up lightly.
            unlikely=slips.FAR_FETCHED * bool(self.attack.resumed),
        )

    def resolve(self, state: State) -> None:
        target, found = self.target, (*self.objections(state), *state.objections)
        void = any(f.code.startswith(("combat.", "air.un")) and f.verdict is not Verdict.NOTE for f in found)
        doubt = None if void else self._why_unchecked(state)
        state[MAYBE_LOST] -= {*ids(self.units), *ids(units_at(state, target))}
        taiwan.join_if_used(state, self.units)
        taiwan.bring_in_if_attacked(state, self.side, target, "10.14")
        if void or doubt:
            take_as_shown(state, [*self.units, *units_at(state, target), *state.position.select("air")])
            if doubt:
                state.say(doubt)
        else:
            self._carry_out(state)
        dam.owe_dam_roll(state, target, self.side, judged=not (void or doubt))
        air.end_round(state)
        keep_attack(state, target, Attack(self.attack.attackers, is_over=True))
        state[LAST_TARGET] = target

    def _carry_out(self, state: State) -> None:
        (result,), target = self.results, self.target
        odds = self.cases[-1 if result == "DE" else 0].words() + self._uncounted(state)
        anyway = ", and no other garrison roll would change the result" if self.cases[1:] else ""
        rolled = f"A roll of {self.attack.die}" if self.attack.die else "Any roll"
        name = combat_rules(state.game).results[result].name.lower()
        pieces, places = (*self.units, *units_at(state, target)), (target, *places_of(self.units))
        message = f"{self.what}: {odds}{anyway}. {rolled} is {result}, {name}."
        state.say(legal("combat.resolved", message, rule="10.9", pieces=pieces, places=places))
        if result == "DE":
            self.sorties.note_unasked(state, enemy(self.side))
            self._defeat(state)
        else:
            why = f"the attack had no effect: {odds}, and {rolled.lower()} is {result}"
            state[LAST_FAILURE] = Failure(target, "result.wrong", "10.9", why)
        for unit in (unit for unit in self.units if is_a(state, "division", unit)):
            eliminate(state, unit, NOT_DONE, "10.2")
        self.sorties.expend(state)

    def _uncounted(self, state: State) -> str:
        """What the players may look for in the odds, and not find."""
        own, other = (self.sorties.number[side] for side in (self.side, enemy(self.side)))
        found = [f"the air corps cancel, {own} against {other}"] if own == other > 0 else []
        for unit in named_with(state, self.side, self.target, self.units) if self.attack.guessed else ():
            if why := why_unable(state, unit, self.target):
                found.append(f"{why[-1]}, so it is not counted")
        return f" ({'; '.join(found)})" if found else ""

    def _defeat(self, state: State) -> None:
        defenders, static = units_at(state, self.target), garrison(state, self.target)
        for unit in defenders:
            if unit.steps > 1:
                change_with_chore(
                    state,
                    unit.flipped(),
                    Flip(REBEL, f"reduce {unit.name}", NOT_DONE, state.moment, "10.12"),
                )
            elif unit is not static:
                eliminate(state, unit, NOT_DONE, "10.9")
        if any(unit.steps > 1 for unit in defenders):
            why = "a Taiwanese corps at full strength is only reduced by a DE, and still holds the hex"
            state[LAST_FAILURE] = Failure(self.target, "result.wrong", "10.12", why)
        elif not static:
            return
        elif all(is_a(state, "missile", unit) for unit in self.units):
            why = "missiles alone do not touch a garrison"
            state[LAST_FAILURE] = Failure(self.target, "result.wrong", "10.4", why)
        else:
            chore = Flip(self.side, f"flip {static.name}", NOT_DONE, state.moment, "10.9")
            change_with_chore(state, turned(state, static, self.side), chore)
            capitals.drive_out(state, self.target, "12.4", capitals.CHITS_IF_CAPTURED)
