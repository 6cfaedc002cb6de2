"""From files and folders to a game's history: its logs, in order, each replayed once."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from adjudicator.engine.records import record
from adjudicator.filenames import log_names
from adjudicator.history.chapters import Chapter, chapter_of, dropped_steps, following, is_double
from adjudicator.history.finding import Unread, find_logs
from adjudicator.history.order import in_order
from adjudicator.history.positions import differences
from adjudicator.history.rolls import Buttons
from vassal_io.errors import FormatError
from vassal_io.position import Position

_BRANCHES = 8


@record
class History:
    chapters: tuple[Chapter, ...]
    doubles: tuple[tuple[str, str], ...] = ()
    """The name of each log that was left out, and of the one that it is the same as."""
    reordered: bool = False
    """Whether the logs were named in another order than their positions give."""
    unread: tuple[Unread, ...] = ()


def read_history(paths: Sequence[Path], buttons: Buttons | None = None) -> History:
    """Read logs and saves, and folders and zip files of them. `buttons` are the module's dice."""
    found = find_logs(paths)
    names = log_names([file.path for file in found.logs])
    given: list[Chapter] = []
    doubles = []
    for file in found.logs:
        chapter = chapter_of(names[file.path], file.path, file.read(), buttons)
        if twin := next((other for other in given if is_double(other, chapter)), None):
            doubles.append((chapter.name, twin.name))
        else:
            given.append(chapter)
    _refuse_strangers(given)
    ordered = in_order(given)
    chapters = ordered[:1]
    for chapter in ordered[1:]:
        chapters.append(_linked(chapters, chapter))
    each_named = len(found.logs) == len(paths) and not any(path.is_dir() for path in paths)
    # A folder's own folder may have been named as well.
    unread = (one for one in found.unread if one.path not in paths or not one.deliberate)
    return History(tuple(chapters), tuple(doubles), ordered != given and each_named, tuple(unread))


def _linked(before: Sequence[Chapter], chapter: Chapter) -> Chapter:
    reply = following(before[-1], chapter)
    if not _distance(reply):
        end, opening = before[-1].end, reply.opening
        # Dice results are among the properties, but are not saved.
        kept = all(
            opening.properties[key] == end.properties.get(key) for key in reply.played.opening.properties
        )
        same = end.pieces.keys() == opening.pieces.keys() and (
            len(before[-1].ends) == 1 or not _apart(end, opening)
        )
        return replace(reply, continues=kept and same)
    # It goes on from an earlier log only if it starts where that ended, or copies it.
    others = (following(earlier, chapter) for earlier in reversed(before[-_BRANCHES:-1]))
    return min((reply, *(other for other in others if other.repeat or not _distance(other))), key=_distance)


def _distance(reply: Chapter) -> int:
    """How far a log starts from the end of the one that it follows; 0 if it starts there."""
    assert reply.follows is not None
    return min(_apart(end, reply.opening) for end in reply.follows.ends) + len(
        dropped_steps(reply.follows, reply)
    )


def _apart(end: Position, opening: Position) -> int:
    return (end.turns != opening.turns) + len(differences(end, opening))


def _refuse_strangers(chapters: Sequence[Chapter]) -> None:
    """Logs of different modules have no history together. A module may be renamed, but keeps its maps."""
    for chapter in chapters[1:]:
        first = chapters[0]
        maps = first.end.boards.keys(), chapter.end.boards.keys()
        names = first.log.metadata.module, chapter.log.metadata.module
        pieces = ({piece.name for piece in one.end.pieces.values()} for one in (first, chapter))
        if names[0] != names[1] and (maps[0].isdisjoint(maps[1]) or next(pieces).isdisjoint(next(pieces))):
            theirs, ours = (name or "an unnamed module" for name in reversed(names))
            raise FormatError(f"{chapter.path}: is a log of {theirs}, but {first.name} is one of {ours}")
