"""`hexwright import`"""

from pathlib import Path
from typing import Annotated

import typer

from builder.terminal import progress, say


def run(
    module: Annotated[Path, typer.Argument(metavar="VMOD", help="Anybody's VASSAL module of a hex game.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    hexes: Annotated[
        list[str] | None,
        typer.Option(
            "--hex",
            metavar="MADE-UP=PRINTED",
            help="What the map prints in a hex that the import had to name itself. Give three, far apart.",
        ),
    ] = None,
) -> None:
    """Make a game folder from an existing module, so that its logs can be refereed.

    \b
    Examples:
      hexwright import their-game.vmod their-game
      hexwright import their-game.vmod their-game --hex 0101=A1 --hex 0202=B4 --hex 2015=T30
    """
    from builder.importer.guesses import summary
    from builder.importer.write import import_module
    from builder.newfolder import as_argument
    from wargame.errors import InputError

    printed = {made.strip(): name.strip() for made, _, name in (text.partition("=") for text in hexes or ())}
    if not all(0 < len(name) <= 16 for name in printed.values()):
        raise InputError("--hex: give the import's name for a hex, = and its printed name, such as 0101=A1.")
    imported = import_module(module, folder, progress, printed)
    for warning in imported.warnings:
        progress(f"Warning: {warning}")
    count = sum(len(field.names) for field in imported.fields)
    say(
        f"Wrote {folder}. Hexes: {count:,}. Counters: {len(imported.kinds):,}. "
        f"Set-ups: {len(imported.setups):,}. Pictures: {len(imported.pictures.copied):,}."
    )
    for line in summary(imported.guesses):
        say(f"  {line}")
    say("\nA module does not hold the rules, so three things are left to you:")
    say("  the map: each hex's terrain, which the editor proposes from a few that you paint")
    say("  the counters: each unit's kind, nation and factors, to fill in or confirm in the editor")
    say(f"  {folder / 'game.toml'}: the phases, and the rules to check")
    say(f"\nNext: hexwright edit {as_argument(folder)}")
    say(f"Then: hexjudge check LOG --game {as_argument(folder)} --module {as_argument(module)}")
