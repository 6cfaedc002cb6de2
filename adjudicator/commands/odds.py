"""`hexjudge odds`"""

from pathlib import Path
from typing import Annotated

import typer

from adjudicator.commands.asking import Drawn, ask, give
from adjudicator.commands.options import AsJson, GameName, ModulePath
from wargame.errors import InputError
from wargame.values import Number


def run(
    source: Annotated[
        list[str], typer.Argument(metavar="GAME|LOG...", help="A game; or with --target, logs or a save.")
    ],
    attack: Annotated[str | None, typer.Option(metavar="N", help="The attacker's total.")] = None,
    defense: Annotated[
        str | None, typer.Option("--defense", "--defence", metavar="N", help="The defender's.")
    ] = None,
    shift: Annotated[int, typer.Option(metavar="N", help="Columns; a negative shift is leftward.")] = 0,
    terrain: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="The defender's terrain; repeatable.")
    ] = None,
    table: Annotated[str, typer.Option(metavar="ID", help="Another of the game's combat tables.")] = "",
    target: Annotated[
        list[str] | None, typer.Option(metavar="HEX", help="A hex to attack; repeatable.")
    ] = None,
    attackers: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="UNIT", help="An attacker, or a defending gun; repeatable."),
    ] = None,
    roll: Annotated[
        str, typer.Option(metavar="CHART", help="A roll on this chart, or `all` that wait.")
    ] = "",
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The chart's column, or what picks it; repeatable."),
    ] = None,
    modifier: Annotated[
        list[str] | None, typer.Option(metavar="ID[=N]", help="One of the chart's, or a number; repeatable.")
    ] = None,
    game: GameName = None,
    module: ModulePath = None,
    as_json: AsJson = False,
    html: Drawn = None,
) -> None:
    """Give the chance of each result of an attack, or of a roll on one of the game's charts.

    \b
    Examples:
      hexjudge odds visegrad --attack 35 --defense 10 --shift -1
      hexjudge odds turn-2.vlog --target 2017 --with ru-4-armored --with ru-6-armored
      hexjudge odds next-war-poland --roll sam --column 8 --modifier storm --modifier weasels=2
      hexjudge odds turn-2.vlog --roll all
    """
    from adjudicator.advice.odds import by_totals, by_units
    from adjudicator.advice.rolls import by_chart, in_play
    from wargame import load_game

    if (roll or column or modifier) and (
        attack or defense or shift or terrain or table or target or attackers
    ):
        raise InputError(
            "--roll, --column and --modifier are for a chart, and do not go with an attack's options"
        )
    if roll and (source[1:] or Path(source[0]).is_file()):
        if column or modifier:
            raise InputError("with a log, the position gives the column and the modifiers: leave them out")
        ask(lambda state: in_play(state, roll), [Path(name) for name in source], game, module, as_json, html)
    elif roll and not html:
        give(by_chart(load_game(source[0]), roll, column or (), modifier or ()), as_json)
    elif target and attackers and attack is None and defense is None and not terrain:
        logs = [Path(name) for name in source]
        ask(
            lambda state: by_units(state, target, attackers, shift, table),
            logs,
            game,
            module,
            as_json,
            html,
        )
    elif (
        attack is not None and defense is not None and len(source) == 1 and not (target or attackers or html)
    ):
        totals = _strength(attack, "--attack"), _strength(defense, "--defense")
        give(by_totals(load_game(source[0]), *totals, shift, terrain or (), table), as_json)
    else:
        raise InputError(
            "give a game with --attack and --defense, or a log with --target and --with, or either with --roll"
        )


def _strength(text: str, option: str) -> Number:
    from wargame.folder.cells import number

    try:
        strength = number(text)
    except ValueError as error:
        raise InputError(f"{option}: {error}") from error
    if strength < 0:
        raise InputError(f"{option}: a strength cannot be below 0")
    return strength
