"""`hexwright import`"""

from pathlib import Path
from typing import Annotated

import typer

from builder.terminal import progress, say


def run(
    module: Annotated[Path, typer.Argument(metavar="VMOD", help="Anybody's VASSAL module of a hex game.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Make a game folder from an existing module, so that its logs can be refereed.

    \b
    Example:
      hexwright import their-game.vmod their-game
    """
    from builder.importer.write import import_module
    from builder.newfolder import as_argument

    imported = import_module(module, folder, progress)
    hexes = sum(len(field.names) for field in imported.fields)
    say(
        f"Wrote {folder}. Hexes: {hexes:,}. Counters: {len(imported.kinds):,}. "
        f"Set-ups: {len(imported.setups):,}. Pictures: {len(imported.pictures):,}."
    )
    say("\nA module does not hold the rules, so three things are left to you:")
    say(f"  {folder / 'hexes.csv'}: each hex's terrain, with its cost in terrain.csv")
    say(f"  {folder / 'counters.csv'}: each unit's kind, nation, combat and movement")
    say(f"  {folder / 'game.toml'}: the phases, and the rules to check")
    say(f"\nThen: hexjudge check LOG --game {as_argument(folder)} --module {as_argument(module)}")
