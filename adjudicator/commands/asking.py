"""What `actions`, `reach`, `supply` and `odds` share: the position that they ask of, and how they answer."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from builder.terminal import say

if TYPE_CHECKING:
    from adjudicator.advice.answer import Answer
    from adjudicator.engine.state import State

Drawn = Annotated[
    Path | None, typer.Option("--html", metavar="FILE", help="Also draw the answer on the map.")
]


def ask(
    question: "Callable[[State], Answer]",
    logs: Sequence[Path],
    game: str | None,
    module: Path | None,
    as_json: bool,
    html: Path | None,
) -> None:
    """Put a question to the game as the last log ends."""
    from adjudicator.checking.inputs import read_inputs
    from adjudicator.checking.judgement import judge

    judgement = judge(read_inputs(logs, game, module))
    answer = question(judgement.referee.state)
    if html:
        from adjudicator.report.page import write_answer

        write_answer(judgement, answer, html)
    give(answer, as_json)


def give(answer: "Answer", as_json: bool) -> None:
    if as_json:
        print(json.dumps(answer.data, indent=1))
    else:
        say("\n".join((answer.title, *answer.lines)))
