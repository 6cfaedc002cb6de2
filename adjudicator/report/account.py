"""What happened in a log, as `hexjudge read` gives it: as text and as JSON."""

from collections.abc import Collection, Iterator

from adjudicator.history.account import Happening, passed_over
from adjudicator.history.chapters import Chapter
from adjudicator.history.wording import Wording, name_of, seen_order
from vassal_io.pieces import Piece
from wargame.wording import counted


def account_data(chapter: Chapter, happenings: list[Happening], wording: Wording) -> dict[str, object]:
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
        "pieces": _piece_rows(chapter.end.pieces.values(), wording),
        "passed_over": passed_over(chapter.log),
    }


def _piece_rows(pieces: Collection[Piece], wording: Wording) -> list[dict[str, object]]:
    """Face-down pieces come last and by place, under ids of our own: another log ties the engine's to names."""
    face_up = sorted((piece for piece in pieces if not piece.face_down), key=lambda piece: piece.id)
    face_down = sorted((piece for piece in pieces if piece.face_down), key=seen_order)
    named = [(piece.id, piece.name, piece) for piece in face_up]
    named += [(f"face-down-{number}", name_of(piece), piece) for number, piece in enumerate(face_down, 1)]
    return [
        {
            "id": id_,
            "name": name,
            "map": None if piece.invisible else wording.map_name(piece),
            "x": None if piece.invisible else piece.x,
            "y": None if piece.invisible else piece.y,
            "location": None if piece.invisible else wording.location(piece),
            "face_down": piece.face_down,
        }
        for id_, name, piece in named
    ]


def account_lines(chapter: Chapter, happenings: list[Happening], with_module: bool, ours: bool) -> list[str]:
    metadata = chapter.log.metadata
    made = f" ({metadata.module}, version {metadata.version})" if metadata.module else ""
    steps = counted(len(chapter.steps), "step") if chapter.steps else "a save, with no steps"
    lines = [f"{chapter.name}{made}: {steps}, {counted(len(chapter.end.pieces), 'piece')}"]
    width = len(str(len(chapter.steps))) + 1
    for one in _worth_a_line(happenings, ours):
        mark = f"  [undone at step {chapter.undone[one.step]}]" if one.step in chapter.undone else ""
        lines.append(f"{one.step:>{width}}  {one.text}{mark}")
    unknown = passed_over(chapter.log)
    if any(unknown.values()):
        commands, traits = counted(unknown["commands"], "command"), counted(unknown["traits"], "trait")
        lines.append(f"Passed over as unknown: {commands} and {traits}.")
    if not with_module:
        lines.append("Places are in pixels. Give --module to have them by name.")
    return lines


def _worth_a_line(happenings: list[Happening], ours: bool) -> Iterator[Happening]:
    """A module's reports mostly say again what the other lines say."""
    if ours:
        # Our modules keep properties for the referee alone, and report each roll with its purpose.
        reported = {one.step for one in happenings if one.kind == "report"}
        happenings = [
            one
            for one in happenings
            if one.kind not in ("property", "change") and not (one.kind == "roll" and one.step in reported)
        ]
    told = {one.step for one in happenings if one.kind not in ("report", "property")}
    return (one for one in happenings if one.kind not in ("report", "property") or one.step not in told)
