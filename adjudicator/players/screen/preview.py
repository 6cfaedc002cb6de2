"""An attack's odds, before it is made."""

from collections.abc import Sequence
from typing import TypedDict

from adjudicator.engine.actions import COMBAT, Action, Form
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.players.declared import chances_of, declared_attacks, reckoning_of
from adjudicator.players.seat import Seat
from adjudicator.rules.attacks import Attack
from adjudicator.rules.reckoning import Reckoner, Reckoning, combat_rules
from wargame.places import Place
from wargame.rule_words import result_words
from wargame.rules import Result


class Preview(TypedDict):
    target: str
    attackers: list[str]
    """Their places."""
    title: str
    words: str
    chances: list[tuple[str, str, float, str]]
    """Each result's code, name and chance, and what it does."""


def of_aim(view: State, aim: Action) -> Preview:
    assert aim.place
    attackers = [view[id_] for id_ in aim.pieces if id_ in view.position]
    if len(attackers) < len(aim.pieces) or _is_blind(view, attackers, aim.place):
        return _preview(view, attackers, aim.place, None)
    side = view.position.side(attackers[0])
    attackers = [unit for unit in attackers if view.position.side(unit) == side]
    declared = (each.reckoning for each in declared_attacks(view.force(aim)) if each.target == aim.place)
    defenders = [unit for unit in view.position.units_at(aim.place) if view.position.side(unit) != side]
    reckoning = next(declared, None) or view.book[Reckoner].reckon(view, attackers, defenders, aim.place)
    return _preview(view, attackers, aim.place, reckoning)


def column_of(view: State, aim: Action) -> str:
    """Empty where the odds are not known yet."""
    assert aim.place
    attack, named = view.book.find(Attack), [view[id_] for id_ in aim.pieces if id_ in view.position]
    if not attack or len(named) < len(aim.pieces) or _is_blind(view, named, aim.place):
        return ""
    reckoning = attack.reckoning(view, aim.place, aim.pieces)
    return "" if reckoning.too_weak else reckoning.column


def of_declared(seat: Seat) -> Preview | None:
    """With the support that it has so far."""
    view = seat.view
    for attackers, target, reckoning in declared_attacks(view):
        return _preview(view, attackers, target, None if _is_blind(view, attackers, target) else reckoning)
    for roll in (offer for offer in seat.offers if offer.option == COMBAT and offer.form is Form.ROLL):
        attackers = [view[id_] for id_ in roll.pieces if id_ in view.position]
        if roll.place and len(attackers) == len(roll.pieces) and not _is_blind(view, attackers, roll.place):
            return _preview(view, attackers, roll.place, reckoning_of(view, roll))
    return None


def _is_blind(state: State, attackers: Sequence[Piece], target: Place) -> bool:
    return not state.game.rules.combat or any(
        u.hidden or u.untried for u in (*attackers, *state.position.units_at(target))
    )


def _preview(view: State, attackers: Sequence[Piece], target: Place, reckoning: Reckoning | None) -> Preview:
    name, where = view.world.site(target).name, view.world.title(target)
    found = Preview(
        target=target.id,
        attackers=sorted({unit.place.id for unit in attackers if unit.place}),
        title=f"Attack on {f'{name} ({where})' if name and name != where else where}",
        words="The odds will be known once every unit in it is turned up.",
        chances=[],
    )
    if reckoning:
        rules = combat_rules(view.game)
        chances = chances_of(view.game, reckoning)
        found["words"] = f"{reckoning.words()}."
        found["chances"] = [
            (code, result.name, float(chance), _effects(result))
            for code, chance in chances.items()
            for result in [rules.results.get(code) or Result(name="")]
        ]
    return found


def _effects(result: Result) -> str:
    sides = ("Attacker", result.attacker), ("Defender", result.defender)
    return " ".join(f"{who}: {result_words(effects)}." for who, effects in sides if effects)
