"""From a log to rulings."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from adjudicator.rulings import Ruling

__all__ = ["check"]


def check(logs: Iterable[str | PathLike[str]], game: str | PathLike[str] | None = None) -> "list[Ruling]":
    """The rulings of `hexjudge check` on logs, saves, orders files or a match file.

    Raises `wargame.errors.InputError` or `vassal_io.errors.FormatError` on a file that cannot be used.
    """
    from pathlib import Path

    from adjudicator.checking.inputs import read_inputs
    from adjudicator.checking.judgement import judge

    return judge(read_inputs([Path(log) for log in logs], game)).rulings
