"""`hexwright check`"""

import json
from typing import Annotated

import typer

from builder.commands.completion import games
from builder.terminal import FAULTS_FOUND, say


def run(
    game: Annotated[
        str,
        typer.Argument(metavar="GAME", help="A game folder, or a bundled game's name.", autocompletion=games),
    ] = ".",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with an entry for every row.")] = False,
) -> None:
    """List every fault in a game, with its row and likely fix.

    A game that passes will build. Exits with 1 if there are faults. Warnings alone leave it at 0.

    \b
    Examples:
      hexwright check my-game
      hexwright check visegrad --json
    """
    from builder.proof import proofread
    from builder.proofsheet import as_data, as_lines

    found = proofread(game, laid_out=True)
    say(json.dumps(as_data(found), indent=2) if as_json else "\n".join(as_lines(found, game)))
    if any(fault.severity != "warning" for fault in found.faults):
        raise typer.Exit(FAULTS_FOUND)
