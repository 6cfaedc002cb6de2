"""`hexwright edit`"""

import sys
from typing import Annotated

import typer

from builder.terminal import say


def run(
    game: Annotated[str, typer.Argument(metavar="GAME", help="A game folder.")] = ".",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="8766, or else any that is free.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Paint the map, fill in the counters and set up scenarios in your browser.

    Each change is saved into the game's own tables as you make it. Only this computer can open the page.

    \b
    Examples:
      hexwright edit my-game
      hexwright edit my-game --port 8000 --no-browser
    """
    from contextlib import suppress
    from time import sleep

    from builder.editor.server import serve
    from builder.editor.session import Session
    from builder.serving import open_in_browser

    session = Session(game)
    with serve(session, port) as url, suppress(KeyboardInterrupt):
        say(f"Editing {game} at {url}")
        say("Each change is saved as you make it. Ctrl+C stops.")
        sys.stdout.flush()
        if browser:
            open_in_browser(url)
        try:
            while True:
                sleep(60)
        finally:
            session.finish()
