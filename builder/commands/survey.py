"""`hexwright survey`"""

from pathlib import Path
from typing import Annotated

import typer

from builder.commands.completion import games
from builder.terminal import progress, say


def run(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME", help="A game's folder, with a survey.toml in it.", autocompletion=games
        ),
    ],
    layers: Annotated[Path, typer.Argument(metavar="LAYERS", help="A folder of GeoJSON files.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Start the map afresh. The old tables are kept as .bak files.")
    ] = False,
) -> None:
    """Make a game's map tables from real geography.

    Whatever you have changed in the tables since the last survey is kept.

    \b
    Examples:
      hexwright survey my-game geography
      hexwright survey my-game geography --replace
    """
    from builder.survey.folder import survey
    from wargame import load_game
    from wargame.errors import InputError
    from wargame.folder.locate import locate

    folder = locate(game)
    progress(f"Surveying {game}...")
    outcome = survey(folder, layers, replace=replace)
    for line in outcome.results:
        say(line)
    for warning in outcome.warnings:
        progress(warning)
    try:
        load_game(folder)
    except InputError as error:
        progress(f"The map is written, but the game needs mending before it will build:\n{error}")
