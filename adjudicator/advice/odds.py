"""The column of an attack, and the chance of each result."""

from collections.abc import Sequence
from dataclasses import replace

from adjudicator.advice.answer import Answer, chosen, piece_named, place_named
from adjudicator.checking.face_down import is_secret
from adjudicator.engine.findings import names
from adjudicator.referee.referee import Referee
from adjudicator.referee.rulesets import chapters_of
from adjudicator.rules import columns
from adjudicator.rules.combat import Combat
from adjudicator.rules.odds import Effect, Odds, Reckoning, combat_rules
from wargame.errors import InputError
from wargame.game import Game
from wargame.values import Number


def by_totals(
    game: Game, attack: Number, defense: Number, shift: int, terrain: Sequence[str], table: str
) -> Answer:
    kind = next((kind for kind in chapters_of(game) if issubclass(kind, Odds)), Odds)
    every = [game.world.terrain[chosen(name, game.world.terrain, "terrain", "--terrain")] for name in terrain]
    shifts = [
        Effect(shift, "other shifts"),
        *(Effect(each.shift, each.name) for each in every if each.kind == "hexside"),
    ]
    ground = [each for each in every if each.kind != "hexside"]
    return _answer(game, "The odds", kind.look_up(game, attack, defense, shifts, ground), table)


def by_units(
    referee: Referee, target_name: str, attacker_names: Sequence[str], shift: int, table: str
) -> Answer:
    game, position = referee.game, referee.position
    target = place_named(target_name, position, "--target")
    named = (piece_named(name, position, "--with") for name in attacker_names)
    attackers = list({unit.id: unit for unit in named}.values())
    if absent := [unit for unit in attackers if not (unit.is_unit and unit.on_map)]:
        raise InputError(f"--with: {names(absent)} cannot attack: only units on the map can")
    defenders = [
        unit for unit in position.units_at(target) if position.side(unit) != position.side(attackers[0])
    ]
    where = referee.world.title(target)
    if not defenders:
        raise InputError(f"--target: there is no enemy unit in {where}")
    if any(map(is_secret, defenders)):
        raise InputError(f"--target: a unit in {where} is face down, and the odds would give it away")
    odds = referee.find(Odds) or Odds(referee)
    reckoning = odds.foresee(attackers, defenders, target, [Effect(shift, "other shifts")])
    answer = _answer(game, f"{names(attackers)} against {names(defenders)} in {where}", reckoning, table)
    combat = referee.find(Combat)
    if far := [unit for unit in attackers if combat and not combat.reaches(unit, target)]:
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
        "shift": sum(effect.amount for effect in reckoning.shifts),
        "modifier": reckoning.modifier,
        "table": chart.id,
        "results": [{"result": code, "name": named[code], "chance": float(p)} for code, p in chances.items()],
    }
    return Answer(title, lines, data)
