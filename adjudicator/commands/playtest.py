"""`hexwright playtest`. It is here because it needs the rules."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adjudicator.commands.options import AsJson
from builder.commands.completion import games as game_names
from builder.terminal import FAULTS_FOUND, progress, say
from wargame.errors import InputError

if TYPE_CHECKING:
    from adjudicator.players.playtest.batch import Trial

MOST_GAMES = 1_000_000


def run(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME", help="A bundled game's name, or a game's folder.", autocompletion=game_names
        ),
    ],
    other: Annotated[
        str | None, typer.Argument(metavar="[OTHER]", help="Another version, to compare on the same seeds.")
    ] = None,
    scenario: Annotated[str, typer.Option(metavar="ID", help="If not the game's first.")] = "",
    games: Annotated[int, typer.Option(metavar="N", min=1, max=MOST_GAMES, help="How many to play.")] = 100,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The first game's seed. The others count on from it.")
    ] = 1,
    as_json: AsJson = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page, with a heat map.")
    ] = None,
    keep: Annotated[
        list[int] | None,
        typer.Option(
            metavar="SEED", help="Only play this game, and write it as a log to watch. May be repeated."
        ),
    ] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=CHOICE", help="One of the game's options. May be repeated."),
    ] = None,
    random: Annotated[
        list[str] | None, typer.Option(metavar="SIDE", help="Let this side play at random. May be repeated.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="How many cores to use, if not all.")
    ] = None,
) -> None:
    """Have the computer play a game against itself many times, and report how it went.

    \b
    Examples:
      hexwright playtest waterloo --games 200 --html playtest.html
      hexwright playtest my-game my-game-revised
      hexwright playtest waterloo --keep 17
    """
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from adjudicator.players.playtest import batch, wording
    from adjudicator.players.playtest.figures import figures

    trials = [_trial(game, scenario, option or [], random or [])]
    if other:
        trials.append(_trial(other, trials[0].scenario, option or [], random or []))
        if batch.opening(trials[0]).game.sides.keys() != batch.opening(trials[1]).game.sides.keys():
            raise InputError(f"{other}: has other sides than {game}, so it is no version of the same game.")
    if keep:
        if as_json or html or other:
            raise InputError("--keep plays one game of one version, and makes no report. Give it by itself.")
        for each in dict.fromkeys(keep):
            _keep(trials[0], each)
        return
    if html and html.exists() and (html.is_dir() or html.suffix.lower() not in (".html", ".htm")):
        raise InputError(
            f"{html}: is already there and is not a page. --html takes the name of a file to write."
        )
    if html and not html.parent.is_dir():
        raise InputError(f"{html}: there is no folder {html.parent} to write it in.")
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # With no thread of its own to redraw it, as the workers may be forked.
    bar = Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        disable=not sys.stderr.isatty(),
    )
    with bar:
        task = bar.add_task("Playing", total=games)
        test = batch.playtest(
            trials, games, seed, jobs or batch.cores(), lambda: bar.update(task, advance=1, refresh=True)
        )
    found = figures(test)
    say(json.dumps(found, indent=2) if as_json else "\n".join(wording.lines(found)))
    if html:
        from adjudicator.players.playtest.page import write_page

        write_page(test, found, html)
        progress(f"Wrote {html}")
    if any(each.unfinished for each in test.batches):
        raise typer.Exit(FAULTS_FOUND)


def _trial(name: str, scenario: str, options: list[str], random_sides: list[str]) -> "Trial":
    from adjudicator.advice.answer import chosen
    from adjudicator.players.playtest.batch import Trial
    from wargame import load_game

    game, agreed = load_game(name), {}
    scenario = (
        chosen(scenario, game.scenarios, "scenario", "--scenario") if scenario else next(iter(game.scenarios))
    )
    for text in options:
        id_, _, choice = (part.strip() for part in text.partition("="))
        if not game.options:
            raise InputError(f"--option: {game.title} has no options")
        id_ = chosen(id_, game.options, "option", "--option")
        agreed[id_] = chosen(choice, game.options[id_].choices, "choice", f"--option {id_}")
    sides = tuple(chosen(side, game.sides, "side", "--random") for side in random_sides)
    return Trial(name, scenario, tuple(agreed.items()), sides)


def _keep(trial: "Trial", seed: int) -> None:
    from adjudicator.logs.writer import log_bytes
    from adjudicator.players.game import Stuck
    from adjudicator.players.playtest.batch import deeds_of, opening
    from adjudicator.players.recording import Recording
    from wargame.saving import save
    from wargame.wording import counted

    state = opening(trial)
    recording, stuck = Recording(state), ""
    try:
        for deed in deeds_of(trial, seed):
            recording.add(deed)
            state = deed.after
    except Stuck as error:
        stuck = f"It could not be finished. {error}"
    stem = f"{state.game.id}-{trial.scenario}-{seed}"
    names = (Path(f"{stem}{f'-{copy}' * (copy > 1)}.vlog") for copy in range(1, MOST_GAMES))
    path = next(name for name in names if not name.exists())
    save({path: log_bytes(recording.play(path.name), recording.remarks, "rolled by the computer")})
    say(f"{path}: {counted(len(recording.steps), 'step')}. {stuck or state.result}")
