"""`hexjudge read`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adjudicator.filenames import legible
from adjudicator.history.account import account
from adjudicator.history.chapters import Chapter, chapter_of
from adjudicator.history.fairness import missed_rolls
from adjudicator.history.finding import find_logs
from adjudicator.history.sequence import History
from adjudicator.history.wording import Wording, check_module, listed, missing_extensions
from adjudicator.report.account import account_data, account_lines
from builder.terminal import progress, say
from vassal_io.module import Module
from wargame.errors import InputError

if TYPE_CHECKING:
    from adjudicator.logs.auditing import OwnModule


def run(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A log or save of any module.")],
    module: Annotated[
        Path | None, typer.Option(metavar="VMOD", help="Its module, to name hexes and turns.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every piece's place.")] = False,
) -> None:
    """Tell what happened in any module's log.

    \b
    Example:
      hexjudge read turn.vlog --module game.vmod
    """
    vmod = Module(module) if module else None
    file, *others = find_logs([log]).logs
    if others:
        names = listed([legible(one.path.name) for one in (file, *others)], most=8)
        raise InputError(f"{log}: holds several logs ({names}). `read` takes one; `audit` takes them all.")
    chapter = chapter_of(legible(file.path.name), file.path, file.read(), vmod.dice if vmod else None)
    if vmod:
        check_module(vmod, chapter.end, str(log))
        if missing := missing_extensions(vmod, chapter.log):
            progress(f"{chapter.name}: {missing}")
        if missed := missed_rolls(History((chapter,)), vmod):
            progress(f"{chapter.name}: {missed}")
    # By the file's own word, which spares other modules' logs the import of a game.
    ours = chapter.log.metadata.extra1.startswith("hexwright ")
    own = _own_module(chapter) if ours and not vmod else None
    wording = Wording(chapter.end, vmod, own)
    happenings = account(chapter, wording)
    if as_json:
        print(json.dumps(account_data(chapter, happenings, wording)))
    else:
        lines = account_lines(chapter, happenings, with_module=bool(vmod or own), ours=ours)
        # A line break in a name or in chat must not pass for a line of ours.
        say("\n".join(line.replace("\n", "\\n") for line in lines))


def _own_module(chapter: Chapter) -> "OwnModule | None":
    """A bundled game's log needs no --module."""
    from adjudicator.logs.auditing import OwnModule
    from adjudicator.logs.stamp import bundled_game

    game = bundled_game(chapter)
    return OwnModule(game) if game else None
