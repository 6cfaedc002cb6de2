"""The arguments that several `hexjudge` commands share."""

from pathlib import Path
from typing import Annotated

import typer

from builder.commands.completion import games

Logs = Annotated[
    list[Path],
    typer.Argument(
        metavar="LOG...", help="Logs, saves or orders files in order, a folder of logs, or a match file."
    ),
]
GameName = Annotated[
    str | None,
    typer.Option(
        "--game",
        metavar="GAME",
        help="A bundled game or a folder, if the files do not say.",
        autocompletion=games,
    ),
]
ModulePath = Annotated[
    Path | None, typer.Option("--module", metavar="VMOD", help="The module, if Hexwright did not build it.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
