"""From a log to rulings."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from adjudicator.engine.state import State
    from adjudicator.rulings import Ruling

__all__ = ["check", "new_game", "state_after"]


def check(logs: Iterable[str | PathLike[str]], game: str | PathLike[str] | None = None) -> "list[Ruling]":
    """The rulings of `hexjudge check` on logs, saves, orders files or a match file.

    Raises `wargame.errors.InputError` or `vassal_io.errors.FormatError` on a file that cannot be used.
    """
    from pathlib import Path

    from adjudicator.checking.inputs import read_inputs
    from adjudicator.checking.judgement import judge

    return judge(read_inputs([Path(log) for log in logs], game)).rulings


def state_after(logs: Iterable[str | PathLike[str]], game: str | PathLike[str] | None = None) -> "State":
    """The game as the same files leave it."""
    from pathlib import Path

    from adjudicator.checking.inputs import read_inputs
    from adjudicator.referee.referee import Referee

    inputs = read_inputs([Path(log) for log in logs], game)
    return Referee(inputs.plays, inputs.options).state


def new_game(game: str | PathLike[str], scenario: str = "") -> "State":
    """A bundled game, or a game's folder, before set-up. The scenario is its first, unless one is named."""
    from adjudicator.engine.rulebook import Rulebook
    from adjudicator.referee.rulesets import rules_of
    from wargame import load_game
    from wargame.errors import InputError

    loaded = load_game(game)
    if scenario and scenario not in loaded.scenarios:
        raise InputError(
            f"{loaded.title} has no scenario '{scenario}'. It has: {', '.join(loaded.scenarios)}"
        )
    return Rulebook(loaded, rules_of(loaded), scenario).start()
