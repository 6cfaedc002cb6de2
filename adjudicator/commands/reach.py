"""`hexjudge reach`"""

from typing import Annotated

import typer

from adjudicator.commands.asking import Drawn, ask
from adjudicator.commands.options import AsJson, GameName, Logs, ModulePath


def run(
    logs: Logs,
    unit: Annotated[str, typer.Option("--unit", metavar="UNIT", help="Its id, or its name in quotes.")],
    game: GameName = None,
    module: ModulePath = None,
    as_json: AsJson = False,
    html: Drawn = None,
) -> None:
    """List where a unit can go from the end of a log or save, and at what cost.

    \b
    Example:
      hexjudge reach turn-2.vlog --unit "Russian 4th Armored" --html reach.html
    """
    from adjudicator.advice.reach import reach

    ask(lambda state: reach(state, unit), logs, game, module, as_json, html)
