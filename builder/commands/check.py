"""`hexwright check`"""

import json
from typing import Annotated

import typer

from builder.commands.completion import games
from builder.terminal import FAULTS_FOUND, say


def run(
    game: Annotated[
        str,
        typer.Argument(metavar="GAME", help="A game folder, or a bundled game's name.", autocompletion=games),
    ] = ".",
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """List every fault in a game, with its row and likely fix.

    Exits with 1 if there are faults. Warnings alone leave it at 0.

    \b
    Examples:
      hexwright check my-game
      hexwright check visegrad --json
    """
    from builder.proof import proofread

    found = proofread(game)
    faults = [fault for fault in found.faults if fault.severity != "warning"]
    warnings = [fault for fault in found.faults if fault.severity == "warning"]
    if as_json:
        listed = [
            {
                "file": source.file,
                "row": source.row,
                "column": column,
                "severity": severity,
                "message": message,
            }
            for source, column, message, severity in found.faults
        ]
        counts = {
            table: {"reconstructed": some, "rows": rows}
            for table, (some, rows) in found.reconstructed.items()
        }
        say(json.dumps({"faults": listed, "reconstructed": counts}, indent=2))
    else:
        for fault in faults:
            say(str(fault))
        for warning in warnings:
            say(f"warning: {warning}")
        title = found.game.title if found.game else game
        summary = f"{title}: {_counted(len(faults), 'fault')}, {_counted(len(warnings), 'warning')}."
        say(f"\n{summary}" if found.faults else summary)
        if found.reconstructed:
            parts = (f"{table} {some:,} of {rows:,}" for table, (some, rows) in found.reconstructed.items())
            total = sum(some for some, _ in found.reconstructed.values())
            say(f"Still reconstructed: {total:,} ({', '.join(parts)}).")
    if faults:
        raise typer.Exit(FAULTS_FOUND)


def _counted(number: int, thing: str) -> str:
    return f"{number or 'no'} {thing}{'s' * (number != 1)}"
