"""The column of an attack, and the chance of each result."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from adjudicator.advice.answer import Answer, chosen, piece_named, place_named
from adjudicator.checking.face_down import is_secret
from adjudicator.engine.figures import Modifier
from adjudicator.engine.findings import listed, names
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.state import State
from adjudicator.referee.rulesets import rules_of
from adjudicator.rules import columns
from adjudicator.rules.attacks import Attack
from adjudicator.rules.bombardment import Guns
from adjudicator.rules.leaders import troops
from adjudicator.rules.odds import CHOSEN_TABLE
from adjudicator.rules.reckoning import Reckoner, Reckoning, combat_rules, net
from wargame.errors import InputError
from wargame.game import Game
from wargame.places import Place
from wargame.values import Number


def by_totals(
    game: Game, attack: Number, defense: Number, shift: int, terrain: Sequence[str], table: str
) -> Answer:
    odds = Rulebook(game, rules_of(game))[Reckoner]
    every = [game.world.terrain[chosen(name, game.world.terrain, "terrain", "--terrain")] for name in terrain]
    shifts = [
        Modifier("other shifts", shift),
        *(Modifier(each.name, each.shift) for each in every if each.kind == "hexside"),
    ]
    ground = [each for each in every if each.kind != "hexside"]
    if table in combat_rules(game).tables:
        return _answer(
            game, "The odds", odds.on_table(game.charts[table], attack, defense, shifts, ground), table
        )
    return _answer(game, "The odds", odds.look_up(attack, defense, shifts, ground), table)


def by_units(
    state: State, target_names: Sequence[str], attacker_names: Sequence[str], shift: int, table: str
) -> Answer:
    """The defender's guns may be named among the attackers."""
    game, position, guns = state.game, state.position, Guns.of(state.book)
    hexes = list(dict.fromkeys(place_named(name, position, "--target") for name in target_names))
    if hexes[1:] and combat_rules(game).several_hexes == "no":
        raise InputError(f"--target: in {game.title} an attack is on one hex")
    named = list(
        {
            unit.id: unit for name in attacker_names for unit in [piece_named(name, position, "--with")]
        }.values()
    )
    if absent := [unit for unit in named if not (unit.is_unit and unit.on_map)]:
        raise InputError(f"--with: {names(absent)} cannot attack: only units on the map can")
    holders = {position.side(unit) for unit in position.units_at(hexes[0])}
    attackers = [unit for unit in named if position.side(unit) not in holders] or named
    support = [unit for unit in named if unit not in attackers]
    if idle := [unit for unit in support if not guns.supports(state, unit, attackers, hexes[0])]:
        raise InputError(f"--with: {names(idle)} is on the defender's side, and no gun that can support him")
    attackers, defenders = troops(state, attackers), []
    for place in hexes:
        enemies = [u for u in position.units_at(place) if position.side(u) != position.side(attackers[0])]
        if not enemies:
            raise InputError(f"--target: there is no enemy unit in {state.world.title(place)}")
        if any(unit.untried for unit in (*attackers, *enemies)):
            raise InputError("an untried unit is in that attack, so its odds are not known yet")
        if any(map(is_secret, enemies)):
            raise InputError(
                f"--target: a unit in {state.world.title(place)} is face down, and the odds would give it away"
            )
        defenders += enemies
    if table in combat_rules(game).tables:
        state = state.draft()
        state[CHOSEN_TABLE] = table
    more, where = [Modifier("other shifts", shift)], listed(map(state.world.title, hexes))
    reckoning = state.book[Reckoner].reckon(state, attackers, [*defenders, *support], hexes[0], more)
    answer = _answer(game, f"{names(attackers)} against {names(defenders)} in {where}", reckoning, table)
    attack, firing = (
        state.book.find(Attack),
        [u for u in named if guns.stands_off(state, u, hexes) or u in support],
    )
    for gun in firing:
        found = [guns.objection(state, gun, place) for place in hexes]
        answer.lines.extend([found[0].message] if found[0] and all(found) else [])
    if far := [
        unit
        for unit in attackers
        if attack and unit not in firing and not any(attack.reaches(state, unit, place) for place in hexes)
    ]:
        answer.lines.append(f"{names(far)} would have to move next to {where} first.")
    arrows: list[tuple[Place, ...]] = [
        (unit.place, place) for unit in attackers if unit.place for place in hexes
    ]
    return replace(answer, ringed=hexes, arrows=arrows)


def _answer(game: Game, title: str, reckoning: Reckoning, table: str) -> Answer:
    rules = combat_rules(game)
    chart = game.charts[chosen(table, rules.charts, "combat table", "--table")] if table else reckoning.chart
    chances = columns.chances(chart, reckoning.column, game.die, rules.dice, reckoning.modifier)
    chances = {reckoning.automatic: Fraction(1)} if reckoning.automatic else chances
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
