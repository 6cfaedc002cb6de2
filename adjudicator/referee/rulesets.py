"""Finds the chapters that referee a game. A game's folder names a ruleset but never holds its code."""

from importlib import import_module
from importlib.util import find_spec

from adjudicator.referee.chapter import Chapter
from adjudicator.referee.strays import Strays
from wargame.errors import InputError
from wargame.game import Game

ENTRY_POINTS = "hexwright.rulesets"


def chapters_of(game: Game) -> tuple[type[Chapter], ...]:
    name = game.rules.ruleset
    if not name:
        from adjudicator.rules.conventional import CHAPTERS

        return CHAPTERS
    package = name.replace("-", "_")
    if package.isidentifier() and find_spec(f"adjudicator.games.{package}"):
        return tuple(import_module(f"adjudicator.games.{package}").CHAPTERS)

    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS, name=name):
        return tuple(entry.load())
    where = game.folders[0] / "game.toml" if game.folders else game.id
    raise InputError(
        f"{where}: the ruleset '{name}' is not installed. Install it, or take `ruleset` out of [rules]."
    )


def fault_codes(game: Game) -> set[str]:
    """Every code that this game's chapters can rule `illegal`."""
    kinds = [base for kind in (*chapters_of(game), Strays) for base in kind.__mro__]
    return {code for kind in kinds for code in vars(kind).get("faults", ())}
