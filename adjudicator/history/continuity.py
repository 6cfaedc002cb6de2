"""Whether each log starts where the last one ended, and if not, why."""

import re
from collections.abc import Iterator, Sequence

from adjudicator.filenames import legible
from adjudicator.history.chapters import Chapter, dropped_steps
from adjudicator.history.finding import Unread
from adjudicator.history.positions import alike, condition, differences
from adjudicator.history.sequence import History
from adjudicator.history.wording import Wording, alterations, listed, name_of
from adjudicator.rulings import Ruling, Verdict
from vassal_io.position import Position
from vassal_io.replay import PieceChange
from wargame.wording import counted

_A_TURNS_WORTH = 12
"""More pieces than this out of place look like a turn that is missing, not like a hidden move."""


def ruling(chapter: Chapter, step: int, verdict: Verdict, code: str, message: str) -> Ruling:
    return Ruling(chapter.name, step, verdict, code, "", message)


def of_the_files(history: History) -> Iterator[Ruling]:
    if history.reordered:
        order = listed([chapter.name for chapter in history.chapters])
        message = f"The logs were given out of order. By their positions they run {order}, and are read so."
        yield ruling(history.chapters[0], 0, Verdict.NOTE, "history.order", message)
    for name, twin in history.doubles:
        same = "is given twice" if name == twin else f"is the same as {twin}"
        yield Ruling(
            name, 0, Verdict.NOTE, "history.doubled", "", f"Doubled: {name} {same}, and is read once."
        )
    yield from map(of_an_unread_file, history.unread)


def of_an_unread_file(unread: Unread) -> Ruling:
    name, verdict = legible(unread.path.name), Verdict.NOTE if unread.deliberate else Verdict.UNCHECKED
    return Ruling(name, 0, verdict, "history.unread", "", f"Not read: {name} {unread.cause}")


def of_the_join(before: Chapter | None, chapter: Chapter, wording: Wording) -> Iterator[Ruling]:
    """The rulings on how a log follows the one before it."""
    if before is None or chapter.follows is None:
        if not chapter.steps:
            message = f"{chapter.name} is a save, not a log: it holds a position and no steps."
            yield ruling(chapter, 0, Verdict.NOTE, "history.save", message)
        return
    earlier = chapter.follows
    versions = _build(earlier), _build(chapter)
    upgraded = all(versions) and versions[0] != versions[1]
    if upgraded:
        message = (
            f"{chapter.name} was made with module version {versions[1]}, "
            f"but {earlier.name} with {versions[0]}; the players should agree on one."
        )
        yield ruling(chapter, 0, Verdict.NOTE, "history.version", message)
    yield from _of_copies(earlier, chapter)
    opening = chapter.played.opening if chapter.repeat else chapter.opening
    expected = earlier.replayed_after(chapter.repeat.first) if chapter.repeat else earlier.end
    found = _telling(differences(expected, opening), wording, upgraded)
    if spoiled := _spoiled(earlier, chapter, wording, upgraded):
        message = (
            f"VASSAL recorded only part of what was undone or rewound in {earlier.name}, and {chapter.name} "
            f"carries on from the spoiled replay: {_told(spoiled, wording)}. The players should put this right."
        )
        yield ruling(chapter, 0, Verdict.UNCHECKED, "history.spoiled", message)
    elif not chapter.steps:
        yield _of_a_save(earlier, chapter, found, wording)
    elif found:
        yield _of_a_gap(earlier, chapter, found, wording, expected.turns != opening.turns)
    elif earlier is not before:
        yield _of_a_branch(before, earlier, chapter, wording)
    elif drift := _drift(expected, opening, wording):
        changed = listed(drift, separator="; ")
        message = f"Changed between {earlier.name} and {chapter.name}, in neither log: {changed}."
        yield ruling(chapter, 0, Verdict.NOTE, "history.drift", message)


def _spoiled(earlier: Chapter, chapter: Chapter, wording: Wording, upgraded: bool) -> list[PieceChange]:
    """What differs only because a log goes on from VASSAL's replay of the last, and not from what was played."""
    if len(earlier.ends) == 1 or _telling(
        differences(earlier.written.end, chapter.opening), wording, upgraded
    ):
        return []
    return _telling(differences(earlier.end, chapter.opening), wording, upgraded)


def of_undos(chapter: Chapter, wording: Wording) -> Iterator[Ruling]:
    if chapter.undos.stripped and (wrong := _telling(differences(*chapter.ends), wording, upgraded=False)):
        message = (
            "This undoes a step for the second time, and VASSAL records only part of that. I follow what its "
            f"player saw, but a replay will end otherwise: {_told(wrong, wording)}. Send a save with this log."
        )
        yield ruling(chapter, chapter.undos.stripped[0], Verdict.NOTE, "history.spoiled", message)
    for undo in chapter.undos.targets:
        if undo not in chapter.borrowed and undo not in chapter.undone and (left := chapter.leftovers(undo)):
            message = f"This undo did not put everything back, as VASSAL's sometimes fails to: {_told(left, wording)}."
            yield ruling(chapter, undo, Verdict.UNCHECKED, "history.undo", message)


def _of_copies(earlier: Chapter, chapter: Chapter) -> Iterator[Ruling]:
    if chapter.repeat is None:
        return
    copies = chapter.repeat.copies
    repeated = counted(len(set(copies.values())), "step")
    message = f"{chapter.name} repeats {repeated} of {earlier.name}, which count once."
    if chapter.repeat.spoiled:
        spoiled = listed([str(step) for step in chapter.repeat.spoiled])
        message += (
            f" Its player rewound while watching, so VASSAL recorded only part of step {spoiled}:"
            f" {earlier.name} is followed there, but VASSAL will replay this log wrongly."
        )
    yield ruling(chapter, min(copies), Verdict.NOTE, "history.repeat", message)
    if dropped := dropped_steps(earlier, chapter):
        message = (
            f"{chapter.name} does not play {earlier.name} to its end: step {listed(list(map(str, dropped)))} "
            "of it is left out or taken back. That is in order only if the players agreed to it."
        )
        yield ruling(chapter, max(copies), Verdict.UNCHECKED, "history.cut-short", message)


def _of_a_save(earlier: Chapter, chapter: Chapter, found: list[PieceChange], wording: Wording) -> Ruling:
    message = f"{chapter.name} is a save, not a log"
    if not found:
        return ruling(chapter, 0, Verdict.NOTE, "history.save", f"{message}. It agrees with {earlier.name}.")
    message += f", so it does not show how this came about since {earlier.name}: {_told(found, wording)}."
    return ruling(chapter, 0, Verdict.UNCHECKED, "history.save", message)


def _of_a_branch(before: Chapter, earlier: Chapter, chapter: Chapter, wording: Wording) -> Ruling:
    """A log that follows an earlier one than the last."""
    if before.follows and before.follows is not earlier and before.follows is earlier.follows:
        message = f"Doubled: {chapter.name} goes on from {earlier.name}, so {before.name} cannot count."
        return ruling(chapter, 0, Verdict.UNCHECKED, "history.doubled", message)
    found = _telling(differences(before.end, chapter.opening), wording, upgraded=False)
    if found and before.author and chapter.author and before.author != chapter.author:
        return _gap(before, chapter, found, wording)
    return _second_version(before, chapter, f"both follow {earlier.name}")


def _of_a_gap(
    earlier: Chapter, chapter: Chapter, found: list[PieceChange], wording: Wording, turn_moved: bool
) -> Ruling:
    same_player = earlier.by_same_player(chapter)
    if same_player and not differences(earlier.opening, chapter.opening):
        return _second_version(earlier, chapter, "start from the same position")
    apart = _numbers_apart(earlier.path.stem, chapter.path.stem)
    if apart == 1 and _takes_back(earlier, chapter):
        return _gap(earlier, chapter, found, wording)
    if turn_moved:
        sign = "the turn has moved on"
    elif apart in (2, 3):
        sign = "their names skip a number"
    elif len(found) > _A_TURNS_WORTH and (apart != 1 or same_player):
        sign = "many pieces have moved"
    else:
        return _gap(earlier, chapter, found, wording)
    message = (
        f"A log seems to be missing between {earlier.name} and {chapter.name}, since {sign}. "
        f"If none is, this was done off the record: {_told(found, wording)}."
    )
    return ruling(chapter, 0, Verdict.UNCHECKED, "history.missing", message)


def _gap(earlier: Chapter, chapter: Chapter, found: list[PieceChange], wording: Wording) -> Ruling:
    message = f"{chapter.name} does not start where {earlier.name} ended: {_told(found, wording)}."
    if _takes_back(earlier, chapter):
        message += (
            f" Nothing that {earlier.name} did is there: it was not stepped through, "
            "or play went on from an abandoned version of it."
        )
    return ruling(chapter, 0, Verdict.ILLEGAL, "history.gap", message)


def _takes_back(earlier: Chapter, chapter: Chapter) -> bool:
    """Whether every piece that the earlier log changed is as it was before that."""
    changes, pieces = differences(earlier.opening, earlier.end), chapter.opening.pieces
    undone = all(alike(change.before, pieces.get(change.piece.id)) for change in changes)
    return bool(changes) and undone and not chapter.repeat


def _second_version(first: Chapter, second: Chapter, why: str) -> Ruling:
    message = f"Doubled: {first.name} and {second.name} {why}, so only one of them can count."
    return ruling(second, 0, Verdict.UNCHECKED, "history.doubled", message)


def _telling(changes: Sequence[PieceChange], wording: Wording, upgraded: bool) -> list[PieceChange]:
    """Leave out a nudge within a hex and, after an upgrade, whatever refreshing the counters resets."""
    telling = []
    for change in changes:
        before, after = change.before, change.after
        stayed = before and after and before.map == after.map and wording.same_place(before, after)
        if not (stayed and (upgraded or condition(change.piece) == condition(before or change.piece))):
            telling.append(change)
    return telling


def _told(changes: Sequence[PieceChange], wording: Wording) -> str:
    """Face-down pieces come last, by their words, since the order of a save would tell them apart."""
    face_up: list[str] = []
    face_down: list[str] = []
    for change in changes:
        is_secret = any(piece and piece.face_down for piece in (change.before, change.after))
        (face_down if is_secret else face_up).append(_difference(change, wording))
    return listed([*face_up, *sorted(face_down)], separator="; ")


def _difference(change: PieceChange, wording: Wording) -> str:
    before, after = change.before, change.after
    name, place = (
        name_of(before if before and before.face_down else change.piece),
        wording.place(change.piece),
    )
    if before is None:
        return f"{name} has appeared in {place}"
    if after is None:
        return f"{name} is gone from {place}"
    if change.moved:
        was, now = (wording.place(piece, before.map != after.map) for piece in (before, after))
        return f"{name} was in {was} and is in {now}"
    return f"{name} in {place} {' and '.join(words for _, words in alterations(change)) or 'has changed'}"


def _drift(expected: Position, opening: Position, wording: Wording) -> list[str]:
    """A module may set properties as it loads, and a player may press the phase button too soon."""
    turns = (turn for turn in opening.turns.items() if expected.turns.get(turn[0], turn[1]) != turn[1])
    return [
        *(f"the turn is now {wording.turn(*turn)}" for turn in turns),
        *(
            f"{key} was {expected.properties[key] or 'blank'} and is {value or 'blank'}"
            for key, value in opening.properties.items()
            if expected.properties.get(key, value) != value
        ),
    ]


def _build(chapter: Chapter) -> str:
    metadata = chapter.log.metadata
    return f"{metadata.version} ({metadata.extra2})" if metadata.extra2 else metadata.version


def _numbers_apart(one: str, other: str) -> int | None:
    """How far apart two names count, if one number is all that tells them apart."""
    first, second = re.split(r"(\d{1,9})", one), re.split(r"(\d{1,9})", other)
    if len(first) != len(second) or first[::2] != second[::2]:
        return None
    steps = [int(b) - int(a) for a, b in zip(first[1::2], second[1::2], strict=True) if a != b]
    return steps[0] if len(steps) == 1 else None
