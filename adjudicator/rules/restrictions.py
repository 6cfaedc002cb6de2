"""The game's `[rules.restrictions]` and each phase's `units` and `when`. Closed hexes are in `going`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import ClassVar

from adjudicator.engine.actions import COMBAT, Action, Form
from adjudicator.engine.findings import Finding, illegal, places_of, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.rules.conditions import holds
from adjudicator.rules.going import ChangedGround
from adjudicator.rules.impulses import Impulses
from adjudicator.rules.journey import Journey
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rules.mover import Mover
from adjudicator.rules.scene import Scene
from wargame.condition_words import DEEDS, condition_words, piece_words
from wargame.game import Game
from wargame.modifiers import Restriction
from wargame.places import Place
from wargame.sequence import Moment


class Restrictions(Rule):
    faults: ClassVar[Sequence[str]] = ("move.restricted", "combat.restricted")

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.restrictions) or any(
            p.units or p.when or p.impulse for p in game.sequence.phases.values()
        )

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        """What is sure is among an attack's own faults. A doubt is told at its roll, and stops nothing."""
        if action.form is Form.ROLL and action.option == COMBAT and action.place:
            attackers = [state[id_] for id_ in action.pieces]
            yield from (each for each in on_attack(state, attackers, action.place) if not each.is_fault)

    def skips(self, state: State, moment: Moment) -> bool:
        when = self.game.sequence.phase(moment).when
        if not when:
            return False
        then = state.draft()
        then.turn_to(moment)
        return holds(then, when) is False


def apply(state: State) -> bool:
    """Whether anything here could keep a unit from acting in this phase."""
    return bool(state.game.rules.restrictions or state.phase.units or state.phase.impulse)


def on_attack(state: State, attackers: Sequence[Piece], target: Place) -> Iterator[Finding]:
    """Why any of these units may not make this attack."""
    if not apply(state):
        return
    scene = Scene.of_attack(state, attackers, target)
    for index, unit in enumerate(attackers):
        places = (target, *places_of([unit]))
        if why := why_idle(state, unit, attackers[:index]):
            message = f"{unit.name} may not attack: {why}."
            yield illegal("combat.restricted", message, rule=state.phase.rule, pieces=(unit,), places=places)
        for found in against(state, "attack", scene._replace(unit=unit, place=unit.place)):
            yield replace(found, places=places)


def on_support(state: State, piece: Piece, target: Place) -> Iterator[Finding]:
    """Why a support counter, or a gun of the defender's, may not take part in the combat for a hex."""
    for found in against(state, "support", Scene.of(state, piece, target)):
        yield replace(found, places=tuple(dict.fromkeys((target, *places_of([piece])))))


def on_entering(state: State, journey: Journey, mover: Mover, to: Place) -> Finding | None:
    """The ruling on a move that only a restriction on entering stands in the way of."""
    ground = mover.ground
    if not (isinstance(ground, ChangedGround) and ground.going.barred):
        return None
    free = replace(mover, ground=ground.unrestricted())
    way = journey.leg(free, to)
    if way is None and journey.any_leg(mover.without_zoc(), to) is None:
        # It is too far as well, but no allowance would do.
        way = journey.any_leg(free.without_zoc(), to)
    route = way.route if way else ()
    for start, end in pairwise(route):
        if id_ := ground.bar_between(start, end):
            found = finding(
                state, state.game.rules.restrictions[id_], mover.unit, f"enter {state.world.title(end)}"
            )
            return replace(found, places=tuple(dict.fromkeys((to, end))), route=route)
    return None


def why_idle(state: State, unit: Piece, along_with: Sequence[Piece] = ()) -> str:
    """Why a unit may not move or attack in its side's phase; empty if it may."""
    if state.phase.units and not state.position.picks(state.phase.units, unit):
        return state.remember(
            "only for", lambda: f"{state.phase.name} is only for {piece_words(state.game, state.phase.units)}"
        )
    return why_inactive(state, unit, along_with)


def why_inactive(state: State, unit: Piece, along_with: Sequence[Piece] = ()) -> str:
    impulses = state.book.find(Impulses)
    return impulses.why_idle(state, unit, along_with) if impulses else ""


def against(state: State, deed: str, scene: Scene) -> Iterator[Finding]:
    """Why the scene's unit may not `move`, `attack` or `support`."""
    for restriction in state.game.rules.restrictions.values():
        if deed in restriction.forbids and (truth := holds(state, restriction.when, scene)) is not False:
            assert scene.unit
            yield finding(state, restriction, scene.unit, DEEDS[deed], sure=bool(truth))


def finding(state: State, restriction: Restriction, unit: Piece, deed: str, sure: bool = True) -> Finding:
    why = f"{restriction.name} ({restriction.text or condition_words(state.game, restriction.when)})"
    if not sure:
        message = f"These logs do not show whether {unit.name} may {deed}: {why}."
        return unchecked(UNKNOWN, message, rule=restriction.rule, pieces=(unit,))
    code = "combat.restricted" if deed in (DEEDS["attack"], DEEDS["support"]) else "move.restricted"
    return illegal(code, f"{unit.name} may not {deed}: {why}.", rule=restriction.rule, pieces=(unit,))
