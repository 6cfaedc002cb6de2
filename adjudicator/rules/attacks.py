"""Declaring an attack, and who may make one. A declaration is only a plan until it is rolled for."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import ClassVar, NamedTuple

from adjudicator.engine.actions import INHERITED, Action, Form
from adjudicator.engine.findings import Finding, Owed, ids, illegal, names, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules import restrictions
from adjudicator.rules.odds import Odds, combat_rules
from wargame.places import Place
from wargame.terrain import PROHIBITED

COMBAT_ROLL = "combat-roll"
MOST_GUESSED = 8
"""With more units than this next to a hex, an undeclared attack is taken to be made by whole stacks."""


class Plan(NamedTuple):
    pieces: tuple[str, ...]
    guessed: bool = False
    inherited: bool = False
    """Whether it was declared in a log that was not given, where its support may have been too."""


class Fight(NamedTuple):
    attackers: frozenset[str]
    defenders: frozenset[str]
    guessed: bool = False
    """If so, no attackers are recorded, as they may not be the true ones."""
    corrected: bool = False
    """Whether the players have put one of its units right since."""


PLANS = Fact[Mapping[Place, Plan]]({})
FIGHTS = Fact[tuple[Fight, ...]]((), "phase")


def have_attacked(state: State) -> set[str]:
    return {id_ for fight in state[FIGHTS] for id_ in fight.attackers}


def have_defended(state: State) -> set[str]:
    return {id_ for fight in state[FIGHTS] for id_ in fight.defenders}


def fresh(state: State, defenders: Sequence[Piece]) -> list[Piece]:
    """A unit that has retreated here from another attack adds nothing, and shares the result."""
    attacked = have_defended(state)
    return [unit for unit in defenders if unit.id not in attacked] or list(defenders)


def blame(
    target: Place, code: str, units: Sequence[Piece], message: str, rule: str = ""
) -> Iterator[Finding]:
    """A fault in an attack, if any units are guilty of it."""
    if units:
        places = tuple(dict.fromkeys((target, *places_of(units))))
        yield illegal(code, f"{names(units)} {message}.", rule=rule, pieces=tuple(units), places=places)


class Attack(Verb):
    id = "attack"
    forms = (Form.AIM, Form.CANCEL)
    faults: ClassVar[Sequence[str]] = (
        "combat.wrong-phase",
        "combat.no-enemy",
        "combat.not-adjacent",
        "combat.cannot-attack",
        "combat.attacked-twice",
        "combat.defended-twice",
    )
    provisional = 0.0
    routine = True
    unseen = Leeway(
        "combat.inferred", "No attack was declared in the module. From the play, I take it to be: {}."
    )
    unseen_before = (COMBAT_ROLL,)
    spoken = r"att(?:ack|k)\w*|assault\w*|hit\w*|vs|versus|against|\d+ ?(?::|-|to) ?\d|\d+ ?%"

    # Games change these.

    def faults_in(self, state: State, attackers: Sequence[Piece], target: Place) -> Iterator[Finding]:
        """Everything that is wrong with an attack, the worst first."""
        side, where, fault = (
            state.position.side(attackers[0]),
            state.world.title(target),
            partial(blame, target),
        )
        defenders = self.defenders(state, target, side)
        if not state.is_for("combat", side):
            yield from fault("combat.wrong-phase", attackers, f"attacked {where} in {state.phase.name}")
        if not defenders:
            yield from fault("combat.no-enemy", attackers, f"attacked {where}, where no enemy unit stands")
        far = [unit for unit in attackers if not self.reaches(state, unit, target)]
        yield from fault("combat.not-adjacent", far, f"cannot attack {where}: only adjacent units can")
        unable = [
            u for u in attackers if state.position.side(u) != side or not self.is_able(state, u, target)
        ]
        yield from fault("combat.cannot-attack", unable, f"cannot take part in an attack on {where}")
        yield from (each for each in restrictions.on_attack(state, attackers, target) if each.is_fault)
        if not self.is_fought_again(state, defenders):
            again = have_attacked(state)
            yield from fault(
                "combat.attacked-twice",
                [u for u in attackers if u.id in again],
                "had already attacked in this phase",
            )
            if have_defended(state).issuperset(ids(defenders)):
                yield from fault(
                    "combat.defended-twice", defenders, "had already been attacked in this phase"
                )

    def reaches(self, state: State, unit: Piece, target: Place) -> bool:
        return unit.place in state.world.neighbours(target)

    def is_able(self, state: State, unit: Piece, target: Place) -> bool:
        """Whether it has an attack factor, and no hexside that it cannot cross lies between."""
        if unit.place is None or not unit.number(combat_rules(self.game).attack):
            return False
        hexsides = (
            ()
            if state.world.routes_between(unit.place, target)
            else state.world.terrain_between(unit.place, target)
        )
        return all(hexside.cost(unit.counter.movement_class) != PROHIBITED for hexside in hexsides)

    def defenders(self, state: State, target: Place, attacking_side: str) -> list[Piece]:
        return [
            unit for unit in state.position.units_at(target) if state.position.side(unit) != attacking_side
        ]

    def attackers(self, state: State, target: Place, named: Sequence[str]) -> list[Piece]:
        """The units among the pieces that were named, the attacking side's first."""
        pieces = (state[id_] for id_ in named if id_ in state.position)
        # A player who selects the target's stack along with the attackers does not mean it to attack itself.
        units = [p for p in pieces if p.is_unit and p.on_map and (p.place != target or not target.hex)]
        sides = [state.position.side(unit) for unit in units]
        side = state.side if state.side in sides or not sides else sides[0]
        return sorted(units, key=lambda unit: state.position.side(unit) != side)

    def openings(self, state: State) -> dict[Place, list[Piece]]:
        """Each place that can be attacked now, with every unit that could join in."""

        def work_out() -> dict[Place, list[Piece]]:
            found: dict[Place, list[Piece]] = {}
            for side in [state.side] if state.side else self.game.sides:
                held = {enemy.place for enemy in state.position.enemies(side)}
                for unit in state.position.units(side):
                    for target in held.intersection(state.world.neighbours(unit.place)) if unit.place else ():
                        if target and not any(self.faults_in(state, [unit], target)):
                            found.setdefault(target, []).append(unit)
            return dict(sorted(found.items()))

        return (
            state.remember("openings", work_out)
            if self.game.rules.combat and "combat" in state.phase.does
            else {}
        )

    def is_fought_again(self, state: State, defenders: Sequence[Piece]) -> bool:
        return any(fight.corrected and fight.defenders == set(ids(defenders)) for fight in state[FIGHTS])

    # The verb. Attackers are added to a plan one at a time, or all at once.

    def offers(self, state: State) -> Iterator[Action]:
        plans = {
            target: plan
            for target, plan in state[PLANS].items()
            if state.is_for("combat", self._side(state, target))
        }
        for target, units in self.openings(state).items():
            named = plans[target].pieces if target in plans else ()
            if target in plans or not plans:
                more = [(id_,) for id_ in ids(units) if id_ not in named]
                for added in [*more, tuple(id_ for (id_,) in more)] if more else ():
                    yield Action(self.id, Form.AIM, (*named, *added), target)
        yield from (Action(self.id, Form.CANCEL, (), target) for target in plans)

    def guesses(self, state: State) -> Iterator[Action]:
        for target, units in self.openings(state).items():
            if target not in state[PLANS]:
                yield from (Action(self.id, Form.AIM, chosen, target) for chosen in _selections(units))

    def effect_of(self, state: State, guess: Action) -> Hashable:
        assert guess.place
        attackers = [state[id_] for id_ in guess.pieces]
        defenders = fresh(state, self.defenders(state, guess.place, state.position.side(attackers[0])))
        odds = self.book[Odds].reckon(state, attackers, defenders, guess.place)
        return guess.place, odds.column, odds.modifier, odds.too_weak

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if (
            action.place
            and self.game.rules.combat
            and (attackers := self.attackers(state, action.place, action.pieces))
        ):
            yield from self.faults_in(state, attackers, action.place)

    def perform(self, state: State, action: Action) -> None:
        plans = {target: plan for target, plan in state[PLANS].items() if target != action.place}
        if action.form is Form.AIM and action.place:
            plans[action.place] = Plan(
                action.pieces, action.guessed, action.option == INHERITED and not state.known
            )
        state[PLANS] = plans

    def words(self, state: State, action: Action) -> str:
        where = state.world.title(action.place) if action.place else ""
        if action.form is Form.CANCEL:
            return f"call off the attack on {where}"
        return f"attack {where} with {names(state[id_] for id_ in action.pieces)}"

    def _side(self, state: State, target: Place) -> str:
        attackers = self.attackers(state, target, state[PLANS][target].pieces)
        return state.position.side(attackers[0]) if attackers else ""

    def end_phase(self, state: State) -> None:
        """A plan lasts until its side's combat is over, as it may be made before the phase button is pressed."""
        sides = {target: self._side(state, target) for target in state[PLANS]}
        state[PLANS] = {
            t: state[PLANS][t] for t, side in sides.items() if side and not state.is_for("combat", side)
        }

    def corrected(self, state: State, piece: Piece) -> None:
        state[FIGHTS] = tuple(
            fight._replace(corrected=True) if piece.id in fight.attackers | fight.defenders else fight
            for fight in state[FIGHTS]
        )

    def owed(self, state: State) -> Iterator[Owed]:
        for target in state[PLANS]:
            if side := self._side(state, target):
                yield Owed(side, f"roll for the attack on {state.world.title(target)}", (target,))


class LateAttackers(Verb):
    """Units that join a declared attack without the module being told: by a word, or by being picked."""

    id = "join-attack"
    unseen = Leeway(
        "combat.joined",
        "The result needs more attackers than were declared. I take it that {}.",
        spoken_only=True,
    )
    unseen_before = (COMBAT_ROLL,)
    spoken = r"join\w*|add\w*|also|too|as well|plus|includ\w*"

    def guesses(self, state: State) -> Iterator[Action]:
        openings = self.book[Attack].openings(state) if state[PLANS] else {}
        busy = {id_ for plan in state[PLANS].values() for id_ in plan.pieces}
        for target in (target for target, plan in state[PLANS].items() if not plan.guessed):
            free = [unit for unit in openings.get(target, ()) if unit.id not in busy]
            yield from (Action(self.id, Form.NONE, chosen, target) for chosen in _selections(free))

    def _plan(self, state: State, action: Action) -> Plan:
        assert action.place
        plan = state[PLANS].get(action.place, Plan(()))
        return plan._replace(pieces=(*plan.pieces, *action.pieces))

    def effect_of(self, state: State, guess: Action) -> Hashable:
        assert guess.place
        attack = self.book[Attack]
        attackers = attack.attackers(state, guess.place, self._plan(state, guess).pieces)
        return attack.effect_of(state, guess._replace(pieces=ids(attackers)))

    def perform(self, state: State, action: Action) -> None:
        assert action.place
        state[PLANS] = {**state[PLANS], action.place: self._plan(state, action)}

    def words(self, state: State, action: Action) -> str:
        return f"{names(state[id_] for id_ in action.pieces)} joined in"


def _selections(units: list[Piece]) -> Iterator[tuple[str, ...]]:
    """Every choice of these units, the largest first."""
    groups: list[tuple[str, ...]] = [(unit.id,) for unit in units]
    if len(groups) > MOST_GUESSED:
        groups = [ids(unit for unit in units if unit.place == place) for place in places_of(units)]
    for size in range(len(groups), 0, -1):
        yield from (tuple(id_ for group in chosen for id_ in group) for chosen in combinations(groups, size))
