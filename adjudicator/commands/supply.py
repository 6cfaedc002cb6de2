"""`hexjudge supply`"""

from typing import Annotated

import typer

from adjudicator.commands.asking import Drawn, ask
from adjudicator.commands.options import AsJson, GameName, Logs, ModulePath


def run(
    logs: Logs,
    side: Annotated[
        str | None, typer.Option("--side", metavar="SIDE", help="Only this side's units.")
    ] = None,
    game: GameName = None,
    module: ModulePath = None,
    as_json: AsJson = False,
    html: Drawn = None,
) -> None:
    """List who can trace supply at the end of a log or save.

    \b
    Example:
      hexjudge supply turn-2.vlog --side russian --html supply.html
    """
    from adjudicator.advice.supply import supply

    ask(lambda state: supply(state, side), logs, game, module, as_json, html)
