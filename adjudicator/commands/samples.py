"""`hexjudge samples`"""

from pathlib import Path
from typing import Annotated

import typer

from builder.commands.completion import games
from builder.terminal import say
from wargame.errors import InputError


def run(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="A bundled game or a folder.", autocompletion=games)
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put them.")] = Path(),
) -> None:
    """Copy out a game's sample logs, to try the referee on or to step through in VASSAL.

    \b
    Example:
      hexjudge samples visegrad
      hexjudge check eight-faults.vlog
    """
    from wargame import load_game
    from wargame.saving import save

    folders = load_game(game).folders
    samples = {file.name: file for folder in folders[::-1] for file in sorted(folder.glob("samples/*.vlog"))}
    if not samples:
        raise InputError(f"{folders[0]}: has no logs in a `samples` folder")
    for name, file in samples.items():
        if (out / name).exists() and (out / name).read_bytes() != file.read_bytes():
            raise InputError(
                f"{out / name}: is already there, and is another file. Choose a folder with --out."
            )
    out.mkdir(parents=True, exist_ok=True)
    for name, file in samples.items():
        if not (out / name).exists():
            save({out / name: file})
        say(str(out / name))
