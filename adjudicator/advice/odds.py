"""The column of an attack, and the chance of each result."""

from collections.abc import Sequence
from dataclasses import replace

from adjudicator.advice.answer import Answer, chosen, piece_named, place_named
from adjudicator.checking.face_down import is_secret
from adjudicator.engine.figures import Modifier
from adjudicator.engine.findings import names
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.state import State
from adjudicator.referee.rulesets import rules_of
from adjudicator.rules import columns
from adjudicator.rules.attacks import Attack
from adjudicator.rules.odds import Odds, Reckoning, combat_rules, net
from wargame.errors import InputError
from wargame.game import Game
from wargame.values import Number


def by_totals(
    game: Game, attack: Number, defense: Number, shift: int, terrain: Sequence[str], table: str
) -> Answer:
    odds = Rulebook(game, rules_of(game))[Odds]
    every = [game.world.terrain[chosen(name, game.world.terrain, "terrain", "--terrain")] for name in terrain]
    shifts = [
        Modifier("other shifts", shift),
        *(Modifier(each.name, each.shift) for each in every if each.kind == "hexside"),
    ]
    ground = [each for each in every if each.kind != "hexside"]
    return _answer(game, "The odds", odds.look_up(attack, defense, shifts, ground), table)


def by_units(state: State, target_name: str, attacker_names: Sequence[str], shift: int, table: str) -> Answer:
    game, position = state.game, state.position
    target = place_named(target_name, position, "--target")
    named = (piece_named(name, position, "--with") for name in attacker_names)
    attackers = list({unit.id: unit for unit in named}.values())
    if absent := [unit for unit in attackers if not (unit.is_unit and unit.on_map)]:
        raise InputError(f"--with: {names(absent)} cannot attack: only units on the map can")
    defenders = [
        unit for unit in position.units_at(target) if position.side(unit) != position.side(attackers[0])
    ]
    where = state.world.title(target)
    if not defenders:
        raise InputError(f"--target: there is no enemy unit in {where}")
    if any(map(is_secret, defenders)):
        raise InputError(f"--target: a unit in {where} is face down, and the odds would give it away")
    reckoning = state.book[Odds].reckon(
        state, attackers, defenders, target, [Modifier("other shifts", shift)]
    )
    answer = _answer(game, f"{names(attackers)} against {names(defenders)} in {where}", reckoning, table)
    attack = state.book.find(Attack)
    if far := [unit for unit in attackers if attack and not attack.reaches(state, unit, target)]:
        answer.lines.append(f"{names(far)} would have to move next to {where} first.")
    return replace(answer, ringed=[target], arrows=[(unit.place, target) for unit in attackers if unit.place])


def _answer(game: Game, title: str, reckoning: Reckoning, table: str) -> Answer:
    rules = combat_rules(game)
    tables = (rules.table, *rules.other_tables)
    chart = game.charts[chosen(table, tables, "combat table", "--table")] if table else reckoning.chart
    chances = columns.chances(chart, reckoning.column, game.die, rules.dice, reckoning.modifier)
    named = {code: rules.results[code].name if code in rules.results else "" for code in chances}
    lines = [f"{reckoning.words()}.", f"{chart.name}, column {reckoning.column}:"]
    lines += [f"  {float(chance):4.0%}  {code}  {named[code]}".rstrip() for code, chance in chances.items()]
    if reckoning.too_weak and rules.below_table == "forbidden":
        lines.append("These odds are below the table, so the attack is not allowed.")
    if chart.reconstructed:
        lines.append("The table's cells are reconstructed.")
    data: dict[str, object] = {
        "column": reckoning.column,
        "attack": float(reckoning.attack),
        "defense": float(reckoning.defense),
        "shift": net(reckoning.shifts),
        "modifier": reckoning.modifier,
        "table": chart.id,
        "results": [{"result": code, "name": named[code], "chance": float(p)} for code, p in chances.items()],
    }
    return Answer(title, lines, data)
