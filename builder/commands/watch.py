"""`hexwright watch`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from builder.commands.completion import games
from builder.terminal import progress, say


def run(
    game: Annotated[
        str,
        typer.Argument(metavar="GAME", help="A game folder, or a bundled game's name.", autocompletion=games),
    ] = ".",
    out: Annotated[Path, typer.Option(metavar="DIR", help="Builds go into DIR/<game>.")] = Path("output"),
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="8765, or else any that is free.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Show a game in your browser, and rebuild it whenever you save.

    Point at a hex or a counter to see its data and its row. Only this computer can open the page.

    \b
    Examples:
      hexwright watch my-game
      hexwright watch my-game --port 8000 --no-browser
    """
    from contextlib import suppress

    from builder.serving import open_in_browser
    from builder.watch.server import serve
    from builder.watch.watcher import Watcher

    watcher = Watcher(game, out, progress)
    with serve(watcher.display, port) as server, suppress(KeyboardInterrupt):
        say(f"Watching {game} at {server.url} (Ctrl+C stops)")
        sys.stdout.flush()
        if browser:
            open_in_browser(server.url)
        watcher.run()
