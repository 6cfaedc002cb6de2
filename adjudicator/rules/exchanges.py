"""What units count for in an exchange."""

from collections.abc import Sequence
from fractions import Fraction

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.odds import Odds
from adjudicator.rules.reckoning import combat_rules
from wargame.combat import duties
from wargame.game import Game
from wargame.places import Place
from wargame.rules import Result
from wargame.values import Number


def exchanges(effects: str) -> bool:
    return "exchange" in effects.lower() and any(duty.loss == "exchange" for duty in duties(effects))


def worth(
    state: State, result: Result, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place
) -> dict[str, Number]:
    """Of each unit, at the roll."""
    rules, units = combat_rules(state.game), (*attackers, *defenders)
    if not (exchanges(result.attacker) or exchanges(result.defender)):
        return {}
    values: list[Number]
    match rules.exchange.measure:
        case "printed":
            values = [u.number(rules.attack) for u in attackers] + [
                u.number(rules.defense) for u in defenders
            ]
        case "modified":
            values = list(state.book[Odds].reckon(state, attackers, defenders, target).strengths)
        case "steps":
            values = [unit.steps for unit in units]
        case "units":
            values = [1] * len(units)
    return {unit.id: value for unit, value in zip(units, values, strict=True)}


def given(game: Game, battle: Battle, party: Party, id_: str) -> Number:
    """What one unit's losses so far count for."""
    unit, now, whole = party.units[id_], party.now[id_], party.worth.get(id_, 0)
    if not (whole and now.on_map):
        return whole
    rules = combat_rules(game)
    if rules.exchange.measure == "steps":
        return unit.steps - now.steps
    factor = rules.attack if party.side == battle.attackers.side else rules.defense
    if rules.exchange.flips and rules.exchange.measure != "units" and unit.number(factor):
        return whole * Fraction(unit.number(factor) - now.number(factor)) / unit.number(factor)
    return 0


def due(game: Game, battle: Battle, party: Party) -> Number:
    """What a party has to match."""
    enemy = battle.other(party)
    if party.worth and combat_rules(game).exchange.of == "lost" and not exchanges(enemy.effects):
        return sum(given(game, battle, enemy, id_) for id_ in enemy.units)
    return sum(enemy.worth.get(id_, 0) for id_ in enemy.units)
