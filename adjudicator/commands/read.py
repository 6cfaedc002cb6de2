"""`hexjudge read`"""

import gc
import json
from pathlib import Path
from typing import Annotated

import typer

from adjudicator.history.account import Happening, account, passed_over
from adjudicator.history.chapters import Chapter, chapter_of
from adjudicator.history.wording import Wording, check_module, counted
from builder.terminal import say
from vassal_io.log import read_log
from vassal_io.module import Module


def run(
    log: Annotated[Path, typer.Argument(help="A log or save of any module.")],
    module: Annotated[Path | None, typer.Option(help="Its module, to name hexes and turns.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every piece's place.")] = False,
) -> None:
    """Tell what happened in any module's log."""
    # All that is read lives until the end, so looking for garbage in it only takes time.
    gc.disable()
    vmod = Module(module) if module else None
    chapter = chapter_of(log.name, log, read_log(log))
    if vmod:
        check_module(vmod, chapter.end, str(log))
    wording = Wording(chapter.end, vmod)
    happenings = account(chapter, wording)
    if as_json:
        print(json.dumps(_as_data(chapter, happenings, wording)))
    else:
        lines = _as_text(chapter, happenings, with_module=vmod is not None)
        # A line break in a name or in chat must not pass for a line of ours.
        say("\n".join(line.replace("\n", "\\n") for line in lines))


def _as_data(chapter: Chapter, happenings: list[Happening], wording: Wording) -> dict[str, object]:
    metadata = chapter.log.metadata
    return {
        "module": metadata.module,
        "version": metadata.version,
        "steps": len(chapter.steps),
        "events": [
            {"step": one.step, "kind": one.kind, "text": one.text, "undone": one.step in chapter.undone}
            | one.details
            for one in happenings
        ],
        "pieces": [
            {
                "id": id_,
                "name": piece.name,
                "map": wording.map_name(piece),
                "x": piece.x,
                "y": piece.y,
                "location": wording.location(piece),
                "face_down": piece.face_down,
            }
            for id_, piece in sorted(chapter.end.pieces.items())
        ],
        "passed_over": passed_over(chapter.log),
    }


def _as_text(chapter: Chapter, happenings: list[Happening], with_module: bool) -> list[str]:
    metadata = chapter.log.metadata
    made = f" ({metadata.module}, version {metadata.version})" if metadata.module else ""
    steps = counted(len(chapter.steps), "step") if chapter.steps else "a save, with no steps"
    lines = [f"{chapter.name}{made}: {steps}, {counted(len(chapter.end.pieces), 'piece')}"]
    # A module's reports mostly say again what the other lines say.
    told = {one.step for one in happenings if one.kind not in ("report", "property")}
    width = len(str(len(chapter.steps))) + 1
    for one in happenings:
        if one.kind not in ("report", "property") or one.step not in told:
            mark = f"  [undone at step {chapter.undone[one.step]}]" if one.step in chapter.undone else ""
            lines.append(f"{one.step:>{width}}  {one.text}{mark}")
    unknown = passed_over(chapter.log)
    if any(unknown.values()):
        commands, traits = counted(unknown["commands"], "command"), counted(unknown["traits"], "trait")
        lines.append(f"Passed over as unknown: {commands} and {traits}.")
    if not with_module:
        lines.append("Places are in pixels. Give --module to have them by name.")
    return lines
