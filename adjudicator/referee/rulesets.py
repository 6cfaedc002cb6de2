"""Finds the rules of a game. A game's folder names a ruleset but never holds its code."""

from collections.abc import Sequence
from importlib import import_module
from typing import get_args

from adjudicator.engine.findings import listed
from adjudicator.engine.rules import Rule
from adjudicator.games import package_of
from wargame.errors import InputError
from wargame.folder.faults import did_you_mean
from wargame.game import Game
from wargame.modifiers import Quantity

ENTRY_POINTS = "hexwright.rulesets"


def rules_of(game: Game) -> tuple[type[Rule], ...]:
    return tuple(kind for kind in _every_rule(game) if kind.is_used_by(game))


def _every_rule(game: Game) -> tuple[type[Rule], ...]:
    name = game.rules.ruleset
    if package := package_of(name):
        return tuple(import_module(package).RULES)
    from adjudicator.rules.conventional import RULES, adapted

    if not name:
        return RULES
    from adjudicator.referee.added_hooks import AddedHooks
    from adjudicator.referee.added_verbs import AddedAttack, AllowedMove, Procedures

    return (*adapted(AddedAttack), AddedHooks, AllowedMove, Procedures, *_installed(game))


def _installed(game: Game) -> Sequence[type[Rule]]:
    """Another package's rules."""
    from importlib.metadata import entry_points

    name = game.rules.ruleset
    it = f"{game.folders[0] / 'game.toml' if game.folders else game.id}: the ruleset '{name}'"
    offers = {entry.value: entry for entry in entry_points(group=ENTRY_POINTS, name=name)}
    if not offers:
        raise InputError(f"{it} is not installed. Install it, or take `ruleset` out of [rules].")
    if len(offers) > 1:
        raise InputError(f"{it} is installed more than once, as {listed(sorted(offers))}. Keep only one.")
    ((source, entry),) = offers.items()
    try:
        rules = entry.load()
    except Exception as error:
        raise InputError(f"{it} failed to load from {source} ({type(error).__name__}: {error}).") from error
    if not isinstance(rules, list | tuple) or not all(
        isinstance(rule, type) and issubclass(rule, Rule) for rule in rules
    ):
        raise InputError(f"{it} cannot be used: {source} is not a list of adjudicator.ruleset.Rule classes.")
    for rule in rules:
        if not isinstance(rule.faults, list | tuple) or not all(isinstance(c, str) for c in rule.faults):
            raise InputError(f"{it} cannot be used: {rule.__name__}.faults is not a list of codes.")
        if slip := _slip_in(rule, game):
            raise InputError(f"{it} cannot be used: {rule.__name__}.{slip}")
    return rules


def _slip_in(rule: type[Rule], game: Game) -> str:
    from adjudicator import ruleset

    if issubclass(rule, ruleset.Rule) and rule.modify is not ruleset.Rule.modify:
        known = get_args(Quantity)
        if not rule.modifies or isinstance(rule.modifies, str):
            return 'modifies must name the numbers that it changes, in a list: ["attack"].'
        if strange := [what for what in rule.modifies if what not in known]:
            return f"modifies names no number '{strange[0]}'. {did_you_mean(str(strange[0]), known)}".strip()
    if issubclass(rule, ruleset.Procedure):
        action = game.actions.get(rule.action)
        if action is None:
            return f"action: the game has no action '{rule.action}'. Add it under [actions]."
        if action.dice and action.ask:
            return f"action: '{rule.action}' both rolls and asks. Make it two actions."
    return ""


def fault_codes(game: Game) -> set[str]:
    """Every code that this game's rules can rule `illegal`."""
    return faults_of(rules_of(game))


def faults_of(kinds: Sequence[type[Rule]]) -> set[str]:
    return {code for kind in kinds for base in kind.__mro__ for code in vars(base).get("faults", ())}
