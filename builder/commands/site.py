"""`hexwright site`."""

from pathlib import Path
from typing import Annotated

import typer

from builder.commands.build import Offline, PyodideCopy
from builder.commands.completion import games
from builder.terminal import progress, say


def run(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GAME]...",
            help="Bundled games or folders. Without any, every bundled game.",
            autocompletion=games,
            show_default=False,
        ),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The site goes into DIR/site.")] = Path("output"),
    offline: Offline = False,
    pyodide: PyodideCopy = "",
) -> None:
    """Build a static site with each game's referee, module and print kit, for GitHub Pages or any host.

    \b
    Examples:
      hexwright site
      hexwright site my-game visegrad --offline
    """
    from builder.kit.site import build_site
    from builder.web.pyodide import chosen
    from wargame import bundled_games, load_game

    python = chosen(offline, pyodide)
    built = build_site([load_game(name) for name in names or bundled_games()], out, python, progress)
    if built.warnings:
        progress("Some games have warnings; hexwright check lists them.")
    say(f"Built the site. Publish this folder as it is: {built.folder}")
