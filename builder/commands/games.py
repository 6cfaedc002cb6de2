"""`hexwright games`"""

import json
from typing import Annotated, Any

import typer

from builder.terminal import say

ENTRY = """\
{name}
  {title}. {subtitle}
  {hexes:,} hexes, {counters:,} counters; scenarios: {listed}
  {folder}"""


def run(as_json: Annotated[bool, typer.Option("--json", help="Print the list as JSON.")] = False) -> None:
    """List the bundled games and their folders.

    \b
    Examples:
      hexwright games
      hexwright build visegrad
    """
    from wargame import load_game
    from wargame.folder.locate import bundled

    games: list[dict[str, Any]] = [
        {
            "name": name,
            "title": game.title,
            "subtitle": game.subtitle,
            "hexes": sum(place.kind == "hex" for place in game.world.places.values()),
            "counters": sum(counter.count for counter in game.counters.values()),
            "scenarios": list(game.scenarios),
            "folder": str(folder),
        }
        for name, folder in bundled().items()
        for game in [load_game(folder)]
    ]
    if as_json:
        say(json.dumps({"games": games}, indent=2))
        return
    say("\n\n".join(ENTRY.format(**game, listed=", ".join(game["scenarios"])) for game in games))
