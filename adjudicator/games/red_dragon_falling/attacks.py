"""10.1 and 10.5: declaring an attack."""

from collections.abc import Hashable, Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import INHERITED, Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, names, note
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.alternation import (
    Act,
    acting_sides,
    begin_action,
    forget_whose_action,
    to_act,
)
from adjudicator.games.red_dragon_falling.chores import DragonChore
from adjudicator.games.red_dragon_falling.forces import (
    TAIWAN_IN,
    held_by,
    hex_of,
    holder,
    is_a,
    side_of,
    units_at,
)
from adjudicator.games.red_dragon_falling.hooks import DragonVerb
from adjudicator.games.red_dragon_falling.land import named
from adjudicator.games.red_dragon_falling.ledger import note_guess
from adjudicator.games.red_dragon_falling.odds import ATTACKS, Attack, why_unable
from adjudicator.games.red_dragon_falling.terms import COMMUNIST, enemy, without
from adjudicator.games.red_dragon_falling.unknowns import is_first_action
from adjudicator.rules.secrets import REVEALED
from wargame.places import Place

KEPT = 16
"""Positions whose possible attacks are remembered."""
UNSUPPORTED = "unsupported"
"""The `option` of a guess at a target that nobody names, and where nothing is seen to be lost."""
LAST_TARGET = Fact[Place | None](None)
"""Of an attack that was the last action."""


def attackers(state: State, attack: Attack) -> list[Piece]:
    units = [state[id_] for id_ in attack.attackers if id_ in state.position and state[id_].is_unit]
    # Selecting a city's stack takes its garrison along, which adds nothing.
    return [unit for unit in units if is_a(state, "mobile", unit)] or units


def attacking_side(state: State, target: Place, attack: Attack) -> str:
    sides, defender = [side_of(state, unit) for unit in attackers(state, attack)], holder(state, target)
    if attack.side or (defender and set(sides) != {defender}):
        return attack.side or enemy(defender)
    return sides[0] if sides else to_act(state) or COMMUNIST


def parties(state: State, target: Place, attack: Attack) -> frozenset[tuple[str, str, Place | None]]:
    units = (*attackers(state, attack), *units_at(state, target))
    return frozenset((unit.id, side_of(state, unit), hex_of(state, unit)) for unit in units)


def open_attacks(state: State) -> dict[Place, Attack]:
    """The latest first."""
    return {target: attack for target, attack in reversed([*state[ATTACKS].items()]) if not attack.is_over}


def keep_attack(state: State, target: Place, attack: Attack) -> None:
    state[ATTACKS] = {**without(state[ATTACKS], target), target: attack}


def _meant(state: State, seen: Action) -> Iterator[Place]:
    """An attack that is aimed at a garrison which lies outside its city may be meant for the city."""
    assert seen.place
    homes = (hex_of(state, unit) for unit in state.position.units_at(seen.place))
    others = [home for home in homes if home and home != seen.place]
    yield from (seen.place, *others) if units_at(state, seen.place) else (*others, seen.place)


class Plan(DragonVerb):
    id = "attack"
    forms = (Form.AIM, Form.CANCEL)
    provisional = 0.0
    routine = True

    def prepare(self) -> None:
        self._found: dict[Hashable, dict[Place, list[Piece]]] = {}

    def openings(self, state: State) -> dict[Place, list[Piece]]:
        """Each hex that can be attacked now, with every unit that could join in."""
        return {
            target: units for side in acting_sides(state) for target, units in self.able(state, side).items()
        }

    def able(self, state: State, side: str) -> dict[Place, list[Piece]]:
        def work_out() -> dict[Place, list[Piece]]:
            found: dict[Place, list[Piece]] = {}
            held = set(held_by(state, enemy(side)))
            for unit in sorted(state.position.units(side), key=lambda unit: unit.id):
                neutral = state[TAIWAN_IN] is False and is_a(state, "taiwanese", unit)
                if neutral or not (unit.place and is_a(state, "mobile", unit)):
                    continue
                near = (
                    held
                    if is_a(state, "missile", unit)
                    else held.intersection(state.world.neighbours(unit.place))
                )
                for target in (target for target in near if not why_unable(state, unit, target)):
                    found.setdefault(target, []).append(unit)
            return dict(sorted(found.items()))

        key = side, state.position.version(), state[TAIWAN_IN]
        if key not in self._found:
            self._found = {**dict([*self._found.items()][-KEPT:]), key: work_out()}
        return self._found[key]

    def offers(self, state: State) -> Iterator[Action]:
        """Attackers are added one at a time."""
        plans = open_attacks(state)
        if any(attack.side for attack in plans.values()):
            return
        for target, units in self.openings(state).items():
            if target in plans or not plans:
                chosen = plans[target].attackers if plans else ()
                yield from (
                    Action(self.id, Form.AIM, (*chosen, u.id), target) for u in units if u.id not in chosen
                )
        yield from (Action(self.id, Form.CANCEL, (), target) for target in plans)

    def readings(self, state: State, seen: Action) -> list[Action]:
        return [seen._replace(place=place) for place in _meant(state, seen)] if is_on_map(seen.place) else []

    def perform(self, state: State, action: Action) -> None:
        assert action.place
        target, old = action.place, state[ATTACKS].get(action.place)
        if not (old and old.side):
            state[ATTACKS] = without(state[ATTACKS], target)
            if action.form is Form.AIM:
                keep_attack(
                    state,
                    target,
                    Attack(
                        action.pieces,
                        guessed=action.guessed,
                        is_unsupported=action.option == UNSUPPORTED,
                        resumed=action.option == INHERITED and not state.known,
                    ),
                )
        elif action.form is Form.AIM:
            if (
                old.garrison_die
                and old.attackers
                and not old.guessed
                and set(action.pieces) != set(old.attackers)
            ):
                message = f"The attackers of {named(state, target)} are changed after the garrison's roll."
                state.say(note("combat.attackers-changed", message, rule="10.5", places=(target,)))
            new = old._replace(attackers=action.pieces, guessed=action.guessed)
            keep_attack(state, target, new._replace(parties=parties(state, target, new)))

    @only_with(ATTACKS)
    def owed(self, state: State) -> Iterator[Owed]:
        for target, attack in open_attacks(state).items():
            if not attack.side:
                what = f"go on with the attack on {named(state, target)}, or call it off"
                yield Owed(
                    attacking_side(state, target, attack),
                    what,
                    (target,),
                    (self.id, Launch.id),
                    optional=True,
                )

    def words(self, state: State, action: Action) -> str:
        if action.form is Form.CANCEL:
            return f"call off the attack on {named(state, action.place)}"
        return f"attack {named(state, action.place)} with {names(state[id_] for id_ in action.pieces)}"


class AttackStep(Act):
    """Whichever step of an attack comes first begins the action."""

    def attack(self, state: State, action: Action) -> tuple[Place, Attack]:
        assert action.place
        return action.place, state[ATTACKS].get(action.place, Attack(()))

    def actor(self, state: State, action: Action) -> str:
        target, attack = self.attack(state, action)
        return "" if attack.side or attack.resumed else attacking_side(state, target, attack)

    def side_of(self, state: State, action: Action) -> str:
        return attacking_side(state, *self.attack(state, action))

    def called(self, state: State, action: Action) -> str:
        return f"an attack on {self.attack(state, action)[0].id}"

    def perform(self, state: State, action: Action) -> None:
        target, attack = self.attack(state, action)
        if not attack.side:
            side = attacking_side(state, target, attack)
            # Taken out meanwhile, so that the action which begins does not pass it over.
            attack = attack._replace(side=side, parties=parties(state, target, attack), is_over=False)
            state[ATTACKS] = without(state[ATTACKS], target)
            first = is_first_action(state)
            with_dials = state[REVEALED]
            begin_action(state, side, f"an attack on {target.id}", 1)
            if attack.is_unsupported:
                note_guess(state, side, f"an attack on {target.id}")
            state[REVEALED] = with_dials
            if attack.resumed and not first:
                forget_whose_action(state)
            keep_attack(state, target, attack)
        self.carry_out(state, action, attack.side)


class Launch(AttackStep):
    """The declaration itself is the action, as when its side passes before the defender has answered."""

    id = "launch"
    forms = (Form.AIM,)
    routine = True

    @only_with(ATTACKS)
    def offers(self, state: State) -> list[Action]:
        return [
            Action(self.id, Form.NONE, a.attackers, target)
            for target, a in open_attacks(state).items()
            if not a.side
        ]

    def readings(self, state: State, seen: Action) -> list[Action]:
        targets = [*_meant(state, seen)][:1] if is_on_map(seen.place) and seen.pieces else []
        return [
            seen._replace(place=t) for t in targets if not (t in state[ATTACKS] and state[ATTACKS][t].side)
        ]

    def attack(self, state: State, action: Action) -> tuple[Place, Attack]:
        assert action.place
        return action.place, Attack(action.pieces, guessed=action.guessed)

    def words(self, state: State, action: Action) -> str:
        return f"make the attack on {named(state, action.place)}, for 1 MHP"


class PutBack(DragonChore):
    def is_taken_up_by(self, state: State, id_: str, sign: Action) -> bool:
        return sign.piece == id_ and sign.form is Form.DRAG and sign.place != state[id_].place

    def is_done(self, state: State, id_: str, shown: Piece | None) -> bool:
        return shown is None or not shown.on_map or shown.place == state[id_].place

    def give_up(self, state: State, shown: Piece | None) -> None: ...


class Push(DragonVerb):
    """An attacker is pushed onto its target to show the attack. Nobody advances after combat."""

    id = "push"
    forms = (Form.DRAG,)
    kinds = ("unit",)
    faults = ("advance.not-allowed",)
    early = Leeway(within=6, excuses=("action.out-of-turn", "move.enemy-hex", "taiwan.neutral"))

    def fits(self, state: State, seen: Action) -> bool:
        attack, unit = state[ATTACKS].get(seen.place) if seen.place else None, state[seen.piece]
        if not (attack and unit.id in attack.attackers and unit.is_unit and unit.on_map):
            return False
        return not attack.is_over or (
            state[LAST_TARGET] == seen.place and holder(state, seen.place) == enemy(side_of(state, unit))
        )

    def perform(self, state: State, action: Action) -> None:
        unit = state[action.piece]
        what = f"put {unit.name} back in {named(state, unit.place)}"
        state.put(unit, PutBack(side_of(state, unit), what, "advance.not-allowed", state.moment, "10.9"))

    def action_begins(self, state: State, side: str) -> None:
        state[LAST_TARGET] = None


class Advance(DragonVerb):
    """An attacker follows up into the hex that it has cleared, as other games allow."""

    id = "advance"
    forms = (Form.DRAG,)
    kinds = ("unit", "support")

    def fits(self, state: State, seen: Action) -> bool:
        unit, target = state[seen.piece], state[LAST_TARGET]
        attack = state[ATTACKS].get(target) if target and target == seen.place else None
        is_won = holder(state, target) != enemy(side_of(state, unit))
        return bool(attack and unit.id in attack.attackers and unit.on_map and is_won)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        assert unit.place and action.place
        message = (
            f"{unit.name} advances from {unit.place.id} into {named(state, action.place)} after its attack."
        )
        yield illegal(
            "advance.not-allowed",
            f"{message} There is no advance after combat: entering the hex takes a move action.",
            rule="10.9",
            pieces=(unit,),
            places=(unit.place, action.place),
            unlikely=-slips.COMMON,
        )
