"""`hexjudge actions`"""

from typing import Annotated

import typer

from adjudicator.commands.asking import ask
from adjudicator.commands.options import AsJson, GameName, Logs, ModulePath


def run(
    logs: Logs,
    game: GameName = None,
    module: ModulePath = None,
    as_json: AsJson = False,
    everything: Annotated[bool, typer.Option("--all", help="List every action of each kind.")] = False,
) -> None:
    """Say who is to act at the end of a log or save, and what may be done.

    \b
    Example:
      hexjudge actions turn-1.vlog turn-2.vlog
    """
    from adjudicator.advice.actions import actions

    ask(lambda state: actions(state, everything), logs, game, module, as_json, None)
