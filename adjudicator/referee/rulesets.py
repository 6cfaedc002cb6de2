"""Finds the chapters that referee a game. A game's folder names a ruleset but never holds its code."""

from importlib import import_module

from adjudicator.games import package_of
from adjudicator.referee.chapter import Chapter
from adjudicator.referee.findings import listed
from adjudicator.referee.strays import Strays
from wargame.errors import InputError
from wargame.game import Game

ENTRY_POINTS = "hexwright.rulesets"


def chapters_of(game: Game) -> tuple[type[Chapter], ...]:
    name = game.rules.ruleset
    if package := package_of(name):
        return tuple(import_module(package).CHAPTERS)
    from adjudicator.rules.conventional import CHAPTERS

    return (*CHAPTERS, _installed(game)) if name else CHAPTERS


def _installed(game: Game) -> type[Chapter]:
    """The chapter that consults another package's rules."""
    from importlib.metadata import entry_points

    from adjudicator.referee.added_rules import AddedRules
    from adjudicator.ruleset import Rule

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
    faults = tuple(code for rule in rules for code in rule.faults)
    return type("Installed", (AddedRules,), {"rules": rules, "faults": faults})


def fault_codes(game: Game) -> set[str]:
    """Every code that this game's chapters can rule `illegal`."""
    kinds = [base for kind in (*chapters_of(game), Strays) for base in kind.__mro__]
    return {code for kind in kinds for code in vars(kind).get("faults", ())}
