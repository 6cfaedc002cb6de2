"""`hexjudge audit`"""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from adjudicator.commands.options import AsJson
from adjudicator.history.audit import audit
from adjudicator.history.fairness import CAVEAT, missed_rolls, tabulate, tally_data, tally_lines
from adjudicator.history.rerolls import idle_rolls
from adjudicator.history.sequence import History, read_history
from adjudicator.logs.auditing import OwnModule
from adjudicator.logs.stamp import bundled_game, stamp_of
from adjudicator.rulings import Ruling, Verdict
from builder.terminal import FAULTS_FOUND, say
from vassal_io.module import Module
from wargame.wording import counted


def run(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="A game's logs, or a folder of them.")],
    module: Annotated[
        Path | None, typer.Option(metavar="VMOD", help="Their module, to name hexes and know its dice.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check continuity and dice across any module's logs.

    The exit status is 1 if a ruling is `illegal`.

    \b
    Example:
      hexjudge audit our-game --module game.vmod
    """
    vmod = Module(module) if module else None
    history = read_history(logs, vmod.dice if vmod else None)
    game = None if vmod else bundled_game(history.chapters[0])
    own = OwnModule(game) if game else None
    rulings = audit(history, vmod, own)
    # `check` leaves these to the referee, who can often tell what such a roll was meant for.
    rulings += [ruling for chapter in history.chapters for ruling in idle_rolls(chapter)]
    tallies = tabulate(history, vmod.dice if vmod else own.dice if own else {})
    missed = "" if stamp_of(history.chapters[0]) else missed_rolls(history, vmod)
    if as_json:
        keys = ("log", "step", "verdict", "code", "rule", "message")
        report = {
            "logs": [
                {"log": chapter.name, "steps": len(chapter.steps), "player": chapter.author}
                for chapter in history.chapters
            ],
            "rulings": [{key: getattr(ruling, key) for key in keys} for ruling in rulings],
            "dice": [tally_data(tally) for tally in tallies],
            "caveat": f"{missed} {CAVEAT}".lstrip(),
        }
        print(json.dumps(report, indent=1))
    else:
        for line in (*_ruling_lines(history, rulings), "", *tally_lines(tallies, missed)):
            say(line.replace("\n", "\\n"))
    if any(ruling.verdict is Verdict.ILLEGAL for ruling in rulings):
        raise typer.Exit(FAULTS_FOUND)


def _ruling_lines(history: History, rulings: list[Ruling]) -> Iterator[str]:
    for chapter in history.chapters:
        steps = counted(len(chapter.steps), "step") if chapter.steps else "a save"
        yield f"{chapter.name}: {steps}{f', by {chapter.author}' if chapter.author else ''}"
    yield ""
    for ruling in rulings:
        yield f"{ruling.verdict.upper()} {ruling.log}, {ruling.when} ({ruling.code}): {ruling.message}"
    verdicts = Counter(ruling.verdict for ruling in rulings)
    yield (
        f"{verdicts[Verdict.ILLEGAL]} illegal, {verdicts[Verdict.UNCHECKED]} unchecked, "
        f"{counted(verdicts[Verdict.NOTE], 'note')}. The game's own rules were not checked."
    )
