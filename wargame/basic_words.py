"""Moving, zones of control, stacking, supply and the odds, as the game's settings have them, for its player aid."""

from collections.abc import Iterator

from wargame.condition_words import piece_words, place_words
from wargame.game import Game
from wargame.values import spell
from wargame.wording import counted

Sentences = Iterator[object]
"""Those that are not text, or are empty, do not apply."""

_ZONE_TO_ZONE = {
    "allowed": "",
    "forbidden": "no unit steps straight from one into another",
    "whole-move": "a step from one into another is a whole move",
}
_NEGATED = {"movement": "movement", "cost": "its extra cost", "supply": "supply", "retreat": "retreats"}


def basic_rules(game: Game) -> Iterator[tuple[str, str, str]]:
    """Each rule's name, words and number. A bundled game's own referee reads these settings in its own way."""
    parts = (
        ("Moving", "move", _moving),
        ("Zones of control", "move.through-zoc", _zones),
        ("Stacking", "stacking", _stacking),
        ("Supply", "supply", _supply),
        ("Odds", "combat", _odds),
        ("Reinforcements", "reinforcement", _reinforcements),
        ("Replacements", "replacement", _replacements),
    )
    for name, code, sentences in () if game.rules.bespoke else parts:
        said = [f"{each[0].upper()}{each[1:]}." for each in sentences(game) if isinstance(each, str) and each]
        if said:
            yield name, " ".join(said), game.rules.number_of(code)


def _terrain(game: Game, ids: tuple[str, ...]) -> str:
    return " or ".join(game.world.terrain[id_].name for id_ in ids)


def _moving(game: Game) -> Sentences:
    rules = game.rules.movement
    yield rules.minimum_move and "a unit that can move at all may always move one hex"
    yield rules.terrain == "sum" and "the costs of a hex's terrains add up"
    yield rules.ignores_terrain and f"any hex costs 1 for {piece_words(game, rules.ignores_terrain)}"
    yield rules.once and "finish one unit's move before the next"


def _zones(game: Game) -> Sentences:
    zoc, points = game.rules.zoc, game.rules.movement.points
    if zoc is None:
        return
    yield zoc.exerted_by != "unit" and f"only for {piece_words(game, zoc.exerted_by)}"
    yield zoc.stops and "stop on entering an enemy zone"
    yield zoc.locks and "a unit that starts in one stays"
    yield zoc.enter_cost and f"{spell(zoc.enter_cost)} {points} more to enter one"
    yield zoc.leave_cost and f"{spell(zoc.leave_cost)} {points} more to leave one"
    yield _ZONE_TO_ZONE[zoc.zoc_to_zoc]
    yield zoc.not_into and f"none reaches into {place_words(game, zoc.not_into)}"
    yield zoc.not_across and f"none reaches across {_terrain(game, zoc.not_across)}"
    if zoc.ignored_by and not zoc.ignored_when:
        yield f"ignored by {piece_words(game, zoc.ignored_by)}"
    yield zoc.binds_all and f"nobody ignores those of {piece_words(game, zoc.binds_all)}"
    negated = " and ".join(
        _NEGATED[each] for each in zoc.friends_negate if each != "supply" or game.rules.supply
    )
    yield negated and f"a friend in the hex cancels it for {negated}"


def _stacking(game: Game) -> Sentences:
    rules = game.rules.stacking
    if rules is None:
        return
    limits = (f"{spell(limit)} in {_terrain(game, (id_,))}" for id_, limit in rules.terrain.items())
    yield ", ".join((f"the limit is {spell(rules.limit)} in a hex", *limits))
    yield rules.points and f"each unit counts its {rules.points}"
    yield rules.counts != "unit" and f"it is for {piece_words(game, rules.counts)}"
    for one, other in rules.apart:
        yield f"keep {piece_words(game, one)} apart from {piece_words(game, other)}"


def _supply(game: Game) -> Sentences:
    rules = game.rules.supply
    if rules is None:
        return
    if rules.cost is not None:
        reach = f"up to {spell(rules.cost)} {game.rules.movement.points}"
    else:
        reach = "any distance" if rules.length is None else f"up to {counted(rules.length, 'hex', 'hexes')}"
    onward = f", then any distance along {_terrain(game, rules.roads)}," if rules.roads else ""
    yield f"trace {reach}{onward} to a source, not through the enemy{' or his zones' * rules.zoc_blocks}"
    yield rules.blocked and f"a line enters {place_words(game, rules.blocked)} only along a route"
    for side, where in rules.sources.items():
        yield f"{game.sides[side].name} sources: {place_words(game, where)}"
    yield rules.captured == "until-retaken" and "one that the enemy enters gives nothing until it is retaken"
    yield rules.exempt and f"none is needed by {piece_words(game, rules.exempt)}"
    factors = {"movement": rules.movement, "attack": rules.attack, "defence": rules.defense}
    if effects := [f"{what} ×{spell(times)}" for what, times in factors.items() if times != 1]:
        yield f"out of supply: {', '.join(effects)}{f', rounded {rules.rounding}' * (rules.rounding != 'none')}"


def _odds(game: Game) -> Sentences:
    rules = game.rules.combat
    if rules is None:
        return
    yield rules.below_table == "forbidden" and "no attack may be made below the table"
    yield f"the defender's {'best terrain counts' if rules.terrain == 'best' else 'terrains add up'}"
    if any(terrain.kind == "hexside" for terrain in game.world.terrain.values()):
        yield f"a hexside counts if {'every' if rules.hexside_when == 'all' else 'any'} adjacent attacker crosses it"
    yield rules.surrounded_shift and f"attackers on opposite sides shift the odds by {rules.surrounded_shift}"
    if rules.support:
        each = f"{counted(rules.support_shift, 'column')} each, {rules.support_limit} a side at most"
        yield f"support from {piece_words(game, rules.support)}: {each}"


def _reinforcements(game: Game) -> Sentences:
    rules = game.rules.reinforcements
    if any(not line.at_start for scenario in game.scenarios.values() for line in scenario.placements):
        yield "they may be held back" if rules.may_wait else "they come on as soon as they can"
        yield "they may move as they arrive" if rules.may_move else "they stop where they arrive"


def _replacements(game: Game) -> Sentences:
    rules = game.rules.replacements
    if rules is None:
        return
    yield not rules.in_zoc and game.rules.zoc and "none in an enemy zone"
    yield not rules.out_of_supply and game.rules.supply and "none out of supply"
    for side, where in rules.rebuild_in.items():
        yield f"{game.sides[side].name} units are rebuilt in {place_words(game, where)}"
