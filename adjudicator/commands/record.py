"""`hexjudge record`"""

from pathlib import Path
from typing import Annotated

import typer

from adjudicator.commands.options import GameName
from builder.terminal import say
from wargame.errors import InputError


def run(
    orders: Annotated[Path, typer.Argument(metavar="ORDERS", help="An orders file.")],
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE", help="The log to write, if not beside the orders."),
    ] = None,
    game: GameName = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is already there.")] = False,
) -> None:
    """Turn an orders file into a log that VASSAL replays.

    Orders with `log` lines give numbered logs, and a position with no orders gives a save.
    A log cannot hold `option` lines, so those go into a match file beside it.

    \b
    Examples:
      hexjudge record turn-1.orders
      hexjudge record what-if.orders --out lesson.vlog
    """
    from adjudicator.checking.match import Match, as_toml
    from adjudicator.logs.writer import log_bytes
    from adjudicator.orders.reader import read_orders
    from wargame import load_game
    from wargame.saving import save
    from wargame.wording import counted

    read = read_orders(orders, load_game(game) if game else None)
    plays = read.plays
    first = out or orders.with_suffix(".vlog" if any(play.steps for play in plays) else ".vsav")
    if first.is_dir():
        raise InputError(f"{first}: is a folder. --out takes the name of the log to write.")
    files = [first.with_stem(f"{first.stem}-{n}") for n in range(1, len(plays) + 1)] if plays[1:] else [first]
    match = first.with_name(f"{first.stem}-options.toml") if read.options else None
    for file in filter(None, (*files, match)):
        if file.exists() and (not file.is_file() or file.samefile(orders)):
            raise InputError(f"{file}: cannot be replaced. Name another file with --out.")
        if file.exists() and not force:
            raise InputError(
                f"{file}: is already there. Name another with --out, or replace it with --force."
            )
    for file, play, data in zip(files, plays, [log_bytes(play) for play in plays], strict=True):
        save({file: data})
        steps = sum(bool(step.events) for step in play.steps)
        say(f"{file}: {counted(steps, 'step') if steps else 'a save'}")
    if match:
        save({match: as_toml(Match(logs=tuple(file.name for file in files), options=read.options)).encode()})
        say(f"{match}: the options. Give this file to `hexjudge check`.")
