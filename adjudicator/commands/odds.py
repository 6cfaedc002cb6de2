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
    game: GameName = None,
    module: ModulePath = None,
    as_json: AsJson = False,
    html: Drawn = None,
) -> None:
    """Give an attack's column and the chance of each result, from totals or from named units.

    \b
    Examples:
      hexjudge odds visegrad --attack 35 --defense 10 --shift -1
      hexjudge odds turn-2.vlog --target 2017 --with ru-4-armored --with ru-6-armored
    """
    from adjudicator.advice.odds import by_totals, by_units
    from wargame import load_game

    if target and attackers and attack is None and defense is None and not terrain:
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
        raise InputError("give a game with --attack and --defense, or a log with --target and --with")


def _strength(text: str, option: str) -> Number:
    from wargame.folder.cells import number

    try:
        strength = number(text)
    except ValueError as error:
        raise InputError(f"{option}: {error}") from error
    if strength < 0:
        raise InputError(f"{option}: a strength cannot be below 0")
    return strength
