"""Finds the rules of a game. A game's folder names a ruleset but never holds its code."""

from collections.abc import Sequence
from importlib import import_module

from adjudicator.engine.findings import listed
from adjudicator.engine.rules import Rule
from adjudicator.games import package_of
from wargame.errors import InputError
from wargame.game import Game

ENTRY_POINTS = "hexwright.rulesets"


def rules_of(game: Game) -> tuple[type[Rule], ...]:
    return tuple(kind for kind in _every_rule(game) if kind.is_used_by(game))


def _every_rule(game: Game) -> tuple[type[Rule], ...]:
    name = game.rules.ruleset
    if package := package_of(name):
        return tuple(import_module(package).RULES)
    from adjudicator.rules.conventional import RULES

    return (*RULES, *_installed(game)) if name else RULES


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
    return rules


def fault_codes(game: Game) -> set[str]:
    """Every code that this game's rules can rule `illegal`."""
    return faults_of(rules_of(game))


def faults_of(kinds: Sequence[type[Rule]]) -> set[str]:
    return {code for kind in kinds for base in kind.__mro__ for code in vars(base).get("faults", ())}
