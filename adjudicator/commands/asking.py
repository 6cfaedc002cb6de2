"""What `reach`, `supply` and `odds` share: the position that they ask of, and how they answer."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from builder.terminal import say

if TYPE_CHECKING:
    from adjudicator.advice.answer import Answer
    from adjudicator.referee.referee import Referee

Drawn = Annotated[
    Path | None, typer.Option("--html", metavar="FILE", help="Also draw the answer on the map.")
]


def referee_after(logs: Sequence[Path], game: str | None, module: Path | None) -> "Referee":
    from adjudicator.checking.inputs import read_inputs
    from adjudicator.checking.judgement import judge

    return judge(read_inputs(logs, game, module)).referee


def give(answer: "Answer", as_json: bool, referee: "Referee | None" = None, html: Path | None = None) -> None:
    if html and referee:
        from adjudicator.report.page import write_answer

        write_answer(referee, answer, html)
    if as_json:
        print(json.dumps(answer.data, indent=1))
    else:
        say("\n".join((answer.title, *answer.lines)))
