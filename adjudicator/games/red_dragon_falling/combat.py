"""10.6 and 10.9: an attack's dice."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import COMBAT, END_PHASE, Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, illegal, note, places_of, silent, unchecked
from adjudicator.engine.rules import Claim, Leeway, only_with
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling import air
from adjudicator.games.red_dragon_falling.announcements import has_announced, said_for
from adjudicator.games.red_dragon_falling.attacks import (
    AttackStep,
    Launch,
    Plan,
    attackers,
    attacking_side,
    keep_attack,
    open_attacks,
)
from adjudicator.games.red_dragon_falling.attempts import ATTEMPT
from adjudicator.games.red_dragon_falling.forces import follow_air, garrison, hex_of, is_a, is_in_play
from adjudicator.games.red_dragon_falling.hooks import DragonVerb, actor_of, is_plain
from adjudicator.games.red_dragon_falling.land import named
from adjudicator.games.red_dragon_falling.odds import ATTACKS, Attack, rolls_for_defense
from adjudicator.games.red_dragon_falling.recycling import RECYCLE, follow_loss, shows_loss
from adjudicator.games.red_dragon_falling.results import Battle
from adjudicator.games.red_dragon_falling.spare_dice import claim_latest, latest_dice, rolled_ahead
from adjudicator.games.red_dragon_falling.terms import SIDES, Who, enemy
from adjudicator.games.red_dragon_falling.unknowns import take_as_shown
from adjudicator.rules.claims import claims_about
from adjudicator.rules.reckoning import Reckoning, combat_rules
from adjudicator.rulings import Verdict
from wargame.places import Place

FIRST = 1
"""The `amount` of a plain die for the attack that comes before the garrison's."""
ROLLED_FIRST = "The die was rolled before the attack was declared. I take it to be the {}."
COMBAT_DIE_FIRST = (
    r"(?:combat|attack|battle|result|my) (?:die |roll )?first|^then (?:\w+ )?(?:garrison|militia)"
    r"|backwards|(?:wrong|other) (?:order|way)|forg[eo]t \w+ (?:garrison|militia)"
)
GARRISON_DIE_FIRST = (
    r"(?:garrison|militia|defen[cs]e)s? (?:die |roll )?first|^then (?:\w+ )?(?:combat|attack)"
)


class AttackRoll(AttackStep):
    """The attack is resolved as soon as the dice that have been rolled settle it."""

    forms: ClassVar[Collection[Form]] = (Form.ROLL,)

    def is_due(self, state: State, target: Place, attack: Attack) -> bool:
        raise NotImplementedError

    def with_dice(self, state: State, action: Action) -> Attack:
        raise NotImplementedError

    def roll(self, state: State, target: Place) -> Action:
        raise NotImplementedError

    @only_with(ATTACKS)
    def offers(self, state: State) -> list[Action]:
        return [
            self.roll(state, t)
            for t, attack in open_attacks(state).items()
            if attack.side and self.is_due(state, t, attack)
        ]

    @only_with(ATTACKS)
    def owed(self, state: State) -> Iterator[Owed]:
        for roll in self.offers(state):
            target, _ = self.attack(state, roll)
            yield Owed(self.side_of(state, roll), self.words(state, roll), (target,), (self.id,))

    def _battle(self, state: State, action: Action) -> Battle | None:
        """If this roll resolves it."""
        target, attack = self.attack(state, action)[0], self.with_dice(state, action)
        if not (attack.die and attack.attackers):
            return None
        battle = state.remember(("battle", action), lambda: Battle(state, target, attack))
        return battle if len(battle.results) == 1 or attack.resumed or battle.objections(state) else None

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        target, attack = self.attack(state, action)
        if not attack.attackers and not attack.side:
            yield silent("No attackers have been named.", unlikely=slips.OCCASIONAL)
        if action.by == enemy(attacking_side(state, target, attack)):
            if state[ATTEMPT] or has_announced(state, action.by):
                yield silent("The defender is busy with an action of his own.", unlikely=slips.VERY_RARE)
            elif attack.is_unsupported:
                yield silent("Nobody has told the defender of this attack.", unlikely=slips.SELDOM)
        if attack.is_unsupported and attack.side and has_announced(state, ""):
            yield silent("The die is for what has been announced since.", unlikely=slips.VERY_RARE)
        if attack.is_over:
            yield silent("It has not been declared afresh.", unlikely=slips.LESS_COMMON)
        if battle := self._battle(state, action):
            yield from battle.objections(state)
            if attack.is_unsupported and battle.results == {"DE"}:
                yield silent("Nothing is seen to be lost there.", unlikely=slips.FAR_FETCHED)

    def claims(self, state: State, action: Action) -> Iterator[Claim]:
        if (battle := self._battle(state, action)) and not battle.cases[1:]:
            yield from claims_about(combat_rules(self.game), battle.cases[0], battle.attack.die)

    def carry_out(self, state: State, action: Action, side: str) -> None:
        if battle := self._battle(state, action):
            battle.resolve(state)
        else:
            keep_attack(state, self.attack(state, action)[0], self.with_dice(state, action))

    def _plain(self, state: State, seen: Action) -> list[Action]:
        due = (target for target, attack in open_attacks(state).items() if self.is_due(state, target, attack))
        return [
            self.roll(state, target)._replace(dice=seen.dice, by=seen.by)
            for target in due
            if len(seen.dice) == 1
        ]


class GarrisonRoll(AttackRoll):
    id = "garrison-roll"
    buttons = ("garrison-roll",)
    early = Leeway(within=2)

    def is_due(self, state: State, target: Place, attack: Attack) -> bool:
        return not attack.garrison_die and rolls_for_defense(state, target)

    def with_dice(self, state: State, action: Action) -> Attack:
        return self.attack(state, action)[1]._replace(garrison_die=action.total)

    def roll(self, state: State, target: Place) -> Action:
        return self.action(*filter(None, [garrison(state, target)]), place=target)

    def readings(self, state: State, seen: Action) -> list[Action]:
        if is_plain(seen):
            return self._plain(state, seen)
        target = hex_of(state, state[seen.piece]) if seen.pieces else None
        due = target and self.is_due(state, target, state[ATTACKS].get(target, Attack(())))
        guessed = [
            place for place, attack in open_attacks(state).items() if attack.guessed and not attack.side
        ]
        return [seen._replace(place=target)] if due and guessed in ([], [target]) else []

    def words(self, state: State, action: Action) -> str:
        return f"roll for the garrison of {named(state, action.place)}"


class NeedlessGarrisonRoll(DragonVerb):
    id = "needless-garrison-roll"
    forms = (Form.ROLL,)
    buttons = ("garrison-roll",)

    def readings(self, state: State, seen: Action) -> list[Action]:
        if not (seen.option and seen.pieces):
            return []
        target = hex_of(state, state[seen.piece])
        return (
            [] if target in open_attacks(state) and self.book[GarrisonRoll].readings(state, seen) else [seen]
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        message = f"No roll is due for {unit.name}, so this one does not count."
        yield note(
            "combat.needless-roll",
            message,
            rule="10.6",
            pieces=(unit,),
            places=places_of([unit]),
            unlikely=slips.SELDOM,
        )


class CombatRoll(AttackRoll):
    id = "combat-roll"
    buttons = (COMBAT,)
    faults = (
        "combat.air-defense",
        "combat.cannot-attack",
        "combat.no-enemy",
        "combat.not-adjacent",
        "combat.sea",
        "result.wrong",
    )
    early = Leeway("combat.rolled-first", ROLLED_FIRST)

    def is_due(self, state: State, target: Place, attack: Attack) -> bool:
        return bool(attack.attackers) and not attack.die

    def with_dice(self, state: State, action: Action) -> Attack:
        return self.attack(state, action)[1]._replace(die=action.total)

    def roll(self, state: State, target: Place) -> Action:
        return self.action(*attackers(state, state[ATTACKS][target]), place=target)

    def reckoning(self, state: State, action: Action) -> Reckoning:
        """A garrison that has not rolled is taken at its best."""
        return Battle(state, *self.attack(state, action)).cases[-1]

    def readings(self, state: State, seen: Action) -> list[Action]:
        if is_plain(seen):
            # Of two plain dice, the garrison's comes first, unless the result shows otherwise.
            rolls, first = self._plain(state, seen), self.book[GarrisonRoll]
            return [
                r._replace(amount=FIRST) if first.is_due(state, *self.attack(state, r)) else r for r in rolls
            ]
        here = hex_of(state, state[seen.piece]) if seen.pieces else None
        found = [
            (attack.is_over, target != seen.place, target)
            for target, attack in state[ATTACKS].items()
            if self.is_due(state, target, attack)
            and (target in (seen.place, here) or seen.piece in attack.attackers or not seen.pieces)
        ]
        if any(state[ATTACKS][target].side for *_, target in found):
            # One that has begun is not left for an old one that the module still shows.
            found = [each for each in found if not each[0]]
        if guessed := [target for target, attack in open_attacks(state).items() if attack.guessed]:
            # An attack is guessed at only for a roll that names none.
            found = [each for each in found if each[-1] in guessed and not seen.place]
        return [self.roll(state, target)._replace(dice=seen.dice[:1]) for *_, target in sorted(found)[:2]]

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        if action.amount == FIRST:
            yield self._before_garrison(state, self.attack(state, action)[0])
        yield from super().faults_in(state, action)

    def _before_garrison(self, state: State, target: Place) -> Finding:
        """The rulebook has the garrison's die first, so the other order must be said, or is open to doubt."""
        said = [r for side in SIDES for r in said_for(state, side, target)]
        if any(remark.has(COMBAT_DIE_FIRST) for remark in said) or not state.known:
            return silent("The garrison has not rolled.", unlikely=slips.COMMON)
        if any(remark.has(GARRISON_DIE_FIRST) for remark in said):
            return silent("They said that the garrison's die came first.", unlikely=slips.RULED_OUT)
        message = f"The play at {named(state, target)} fits only if the first plain die was the attack's,"
        return unchecked(
            "combat.rolled-first",
            f"{message} and not the garrison's.",
            rule="10.6",
            places=(target,),
            unlikely=slips.UNUSUAL,
        )

    def words(self, state: State, action: Action) -> str:
        return f"roll for the attack on {named(state, action.place)}"

    # Play goes on without the roll.

    def holds_up_turn(self, state: State) -> bool:
        return any(attack.side for attack in state[ATTACKS].values())

    @only_with(ATTACKS)
    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        waiting = [(target, attack) for target, attack in state[ATTACKS].items() if attack.side]
        side = actor_of(state, action) if waiting else ""
        for target, attack in waiting:
            if side == enemy(attack.side):
                message = (
                    f"{Who(side)} act while the attack on {named(state, target)} still waits for its roll."
                )
                yield note("action.early", message, rule="7.1", places=(target,))
            if (side or action.verb == END_PHASE) and len(Battle(state, target, attack).results) > 1:
                # One that was only guessed at is far likelier not to have been made.
                is_answered = side == enemy(attack.side)
                price = (slips.UNUSUAL if is_answered else slips.VERY_RARE) * attack.guessed
                price += slips.UNUSUAL * (not is_answered)
                yield from [silent("An attack is left without its roll.", unlikely=price)] if price else []

    def action_begins(self, state: State, side: str) -> None:
        for target, attack in open_attacks(state).items():
            if side not in ("", attacking_side(state, target, attack)):
                continue
            if attack.side:
                battle = Battle(state, target, attack)
                for finding in battle.objections(state):
                    state.say(finding)
                battle.resolve(state)
            else:
                keep_attack(state, target, attack._replace(is_over=True))

    def end_phase(self, state: State) -> None:
        self.action_begins(state, "")
        air.end_round(state)


class RolledFirst(AttackRoll):
    """A declaration that comes after its plain dice. Its `amount` is how many of the waiting rolls those are."""

    id = "rolled-first"
    forms: ClassVar[Collection[Form]] = (Form.AIM,)

    def is_due(self, state: State, target: Place, attack: Attack) -> bool:
        return False

    def readings(self, state: State, seen: Action) -> Iterator[Action]:
        for declared in self.book[Launch].readings(state, seen):
            yield from self.after_dice(state, declared)

    def after_dice(self, state: State, declared: Action) -> Iterator[Action]:
        target, attack = self.attack(state, declared)
        is_city = rolls_for_defense(state, target)
        for rolls in rolled_ahead(state, attacking_side(state, target, attack), 1 + is_city):
            yield declared._replace(verb=self.id, dice=latest_dice(state, rolls), amount=rolls)

    def attack(self, state: State, action: Action) -> tuple[Place, Attack]:
        assert action.place
        begun = state[ATTACKS].get(action.place)
        return action.place, begun if begun and begun.side else Attack(action.pieces, guessed=action.guessed)

    def with_dice(self, state: State, action: Action) -> Attack:
        target, attack = self.attack(state, action)
        first, second, *_ = (*action.dice, 0) if rolls_for_defense(state, target) else (0, *action.dice)
        return attack._replace(garrison_die=first, die=second)

    def plain_rolls(self, action: Action) -> int:
        return action.amount or 0

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        target, attack = self.attack(state, action)[0], self.with_dice(state, action)
        roll = self.book[CombatRoll] if attack.die else self.book[GarrisonRoll]
        message = ROLLED_FIRST.format(roll.words(state, action))
        pieces = tuple(attackers(state, attack))
        yield note("combat.rolled-first", message, pieces=pieces, places=(target,), unlikely=slips.COMMON)
        yield from super().faults_in(state, action)

    def perform(self, state: State, action: Action) -> None:
        claim_latest(state, self.plain_rolls(action))
        super().perform(state, action)

    def words(self, state: State, action: Action) -> str:
        return self.book[Plan].words(state, action)


class UnrolledAttack(AttackStep):
    """An attack's losses are taken with no roll, which is fair if every roll gives the same."""

    id = "unrolled-attack"
    forms = (Form.DRAG, Form.FLIP, Form.ROLL)
    kinds = ("unit", "support")
    buttons = (RECYCLE,)
    faults = ("combat.no-roll",)

    def readings(self, state: State, seen: Action) -> Iterator[Action]:
        """The drag's own place is kept in `option`."""
        if not seen.pieces or not (seen.form is Form.FLIP or shows_loss(state, seen)):
            return
        piece = state[seen.piece]
        for target, attack in open_attacks(state).items():
            defends = piece.is_unit and hex_of(state, piece) == target
            if seen.form is Form.FLIP:
                fits = defends and (is_a(state, "static", piece) or piece.steps > 1)
            else:
                spent = piece.id in attack.attackers and is_a(state, "division", piece)
                fits = defends or spent or state[air.FLOWN].get(piece.id) == target
            if fits:
                yield seen._replace(place=target, option=seen.place.id if seen.place else seen.option)

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        target, attack = self.attack(state, action)
        battle, piece = Battle(state, target, attack), state[action.piece]
        found = battle.objections(state)
        yield from found
        if found or battle.units_changed:
            return
        if len(battle.results) > 1 and (attack.resumed or (attack.die and not state.known)):
            yield battle.no_roll()
        elif len(battle.results) > 1:
            yield replace(
                battle.no_roll(),
                verdict=Verdict.ILLEGAL,
                cause=None if attack.die or attack.guessed else Cause((Plan.id, "launch"), place=target),
            )
        elif piece.is_unit and hex_of(state, piece) == target and battle.results != {"DE"}:
            message = (
                f"{piece.name} is lost, though the attack could have no effect: {battle.cases[0].words()}."
            )
            yield illegal("result.wrong", message, rule="10.9", pieces=(piece,), places=(target,))

    def carry_out(self, state: State, action: Action, side: str) -> None:
        before = state[action.piece]
        Battle(state, *self.attack(state, action)).resolve(state)
        sign = action._replace(
            place=state.world.places.get(action.option) if action.form is Form.DRAG else None
        )
        if action.form is Form.FLIP:
            state.put(before.flipped())
        elif not is_in_play(state, state[before.id]):
            follow_loss(state, sign)
        elif action.form is Form.DRAG:
            take_as_shown(state, [before])
            state.handle(sign)
            follow_air(state, state[before.id])
