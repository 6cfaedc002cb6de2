"""`hexwright new`"""

from pathlib import Path
from typing import Annotated

import typer

from builder.commands.completion import games
from builder.terminal import say


def run(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    extends: Annotated[
        str,
        typer.Option(
            metavar="GAME", help="Start a folder of corrections to this game instead.", autocompletion=games
        ),
    ] = "",
) -> None:
    """Start from a small, whole game that builds at once.

    \b
    Examples:
      hexwright new my-game
      hexwright new my-visegrad --extends visegrad
    """
    from builder.newfolder import as_argument
    from builder.newgame import start_corrections, start_game

    if extends:
        start_corrections(folder, extends)
        say(f"Started corrections to {extends} in {folder}. Add a row for each thing to correct.")
    else:
        start_game(folder)
        say(f"Wrote The Marmalade War to {folder}. Its rules are in {folder / 'rules.md'}.")
    typed = as_argument(folder)
    say(f"\n  hexwright watch {typed}    see it change as you edit")
    say(f"  hexwright check {typed}    find slips")
    say(f"  hexwright build {typed}    make the print kit and the VASSAL module")
