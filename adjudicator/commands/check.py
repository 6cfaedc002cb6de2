"""`hexjudge check`"""

import json
import shutil
from pathlib import Path
from typing import Annotated

import typer

from adjudicator.commands.options import AsJson, GameName, Logs, ModulePath
from builder.terminal import FAULTS_FOUND, say


def run(
    logs: Logs,
    game: GameName = None,
    module: ModulePath = None,
    as_json: AsJson = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page to attach to an email.")
    ] = None,
    since: Annotated[
        str, typer.Option(metavar="LOG", help="Report from this log on, or only the `last`.")
    ] = "",
    everything: Annotated[bool, typer.Option("--all", help="Spell out every legal ruling too.")] = False,
) -> None:
    """Referee logs, saves or orders files against the game's rules.

    The exit status is 1 if a ruling is `illegal`.

    \b
    Examples:
      hexjudge check turn-1.vlog turn-2.vlog --html report.html
      hexjudge check match.toml --since last
      hexjudge check turn-2.vlog my-plan.orders
    """
    from adjudicator.checking.inputs import read_inputs
    from adjudicator.checking.judgement import judge
    from adjudicator.rulings import Verdict

    inputs = read_inputs(logs, game, module)
    if html:
        from adjudicator.report.page import write_report

        judgement = write_report(inputs, since, html)
    else:
        judgement = judge(inputs, since)
    if as_json:
        from adjudicator.report.data import report_data

        print(json.dumps(report_data(judgement), indent=1))
    else:
        from adjudicator.report.text import report

        screen = shutil.get_terminal_size((110, 24))
        say("\n".join(report(judgement, everything, min(screen.columns, 120), screen.lines)))
    if judgement.with_verdict(Verdict.ILLEGAL):
        raise typer.Exit(FAULTS_FOUND)
