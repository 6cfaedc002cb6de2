"""`hexwright verify`"""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from builder.commands.completion import games
from builder.terminal import FAULTS_FOUND, progress, say

_MOST_SHOWN = 20


def run(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME", help="A bundled game's name, or a game's folder.", autocompletion=games
        ),
    ],
    module: Annotated[
        Path | None, typer.Option(metavar="VMOD", help="Try this module, and not one built afresh.")
    ] = None,
    vassal: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where VASSAL is installed, if not at VASSAL_HOME.")
    ] = None,
) -> None:
    """Open a game's module in VASSAL, load each set-up, and compare the name of every place.

    Needs VASSAL 3.7 and a JDK.

    \b
    Examples:
      hexwright verify visegrad
      hexwright verify my-game --vassal "C:\\Program Files\\VASSAL-3.7.26"
    """
    from builder import kit
    from builder.engine import install
    from builder.engine.session import Session
    from builder.engine.verify import verify
    from vassal_io.module import Module
    from wargame import load_game

    loaded = load_game(game)
    install.jdk(install.vassal_jars(vassal))
    faults = 0
    with tempfile.TemporaryDirectory(prefix="hexwright-", ignore_cleanup_errors=True) as folder:
        if module is None:
            progress(f"Building the module of {loaded.title}")
            (module,) = kit.build(loaded, Path(folder), only="module").files
        else:
            Module(module)
        progress("Starting VASSAL")
        with Session(module, vassal) as engine:
            for check in verify(loaded, engine):
                say(f"{'FAULT' if check.faults else 'ok':5} {check.subject}")
                for fault in check.faults[:_MOST_SHOWN]:
                    say(f"        {fault}")
                if len(check.faults) > _MOST_SHOWN:
                    say(f"        and {len(check.faults) - _MOST_SHOWN:,} more")
                faults += len(check.faults)
    say(f"{faults:,} {'fault' if faults == 1 else 'faults'}." if faults else "No warnings and no faults.")
    if faults:
        raise typer.Exit(FAULTS_FOUND)
