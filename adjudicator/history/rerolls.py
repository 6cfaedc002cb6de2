"""Rolls that were taken back, and chat that only looks like a roll."""

import re
from bisect import bisect
from collections.abc import Iterator

from adjudicator.history.chapters import Chapter
from adjudicator.history.continuity import ruling
from adjudicator.history.repeats import gist
from adjudicator.history.rolls import Roll
from adjudicator.rulings import Ruling, Verdict
from builder.conventions import names

_LOOKS_ROLLED = re.compile(
    r"\*\*[^=]{0,80}=\W{0,4}\d|^\W{0,8}\d?d\d{1,3} ?[=:] ?\[?\d|\*.{0,80}\brolls?\b.{0,40}\d"
)
_LATER = 200
"""A roll so many steps after an undo is not taken to replace the undone one."""


def undone_rolls(chapter: Chapter) -> Iterator[Ruling]:
    rolls = [roll for found in chapter.rolls.values() for roll in found]
    # The log's own rolls of each button for each subject, until one is paired with a roll that it replaces.
    unpaired: dict[tuple[str, str], list[Roll]] = {}
    for roll in rolls:
        if roll.step not in chapter.borrowed:
            unpaired.setdefault((roll.button, _subject(chapter, roll)), []).append(roll)
    last_copies = {
        original: copy for copy, original in (chapter.repeat.copies if chapter.repeat else {}).items()
    }
    for roll in rolls:
        undo = chapter.undone.get(roll.step)
        if undo is None or not _taken_back_here(chapter, roll, undo, last_copies):
            continue
        others = unpaired.get((roll.button, _subject(chapter, roll)), [])
        at = bisect(others, undo, key=lambda other: other.step)
        again = others[at] if at < len(others) else None
        what = f"{_roller(chapter, roll)} rolled {roll.button} at step {roll.step} and got {roll.result}"
        if again and again.player == roll.player:
            del others[at]
        if again and _same_occasion(chapter, roll, undo, again):
            message = f"{what}, undid it at step {undo} and rolled again: {again.result}."
            yield ruling(chapter, again.step, Verdict.ILLEGAL, "dice.rerolled", message)
        elif roll.step not in chapter.borrowed and not _watched_again(chapter, roll, undo):
            yield ruling(chapter, undo, Verdict.NOTE, "dice.rerolled", f"{what}, and the roll was undone.")


def idle_rolls(chapter: Chapter) -> Iterator[Ruling]:
    """In our own modules each attack and action has its own roll, so the plain buttons are for nothing."""
    if not chapter.opening.properties.get(names.GAME):
        return
    for effect in chapter.judged:
        for roll in chapter.rolls.get(effect.number, ()):
            if re.fullmatch(r"\d+D\d+", roll.button):
                message = (
                    f"{_roller(chapter, roll)} rolled {roll.button} for no stated purpose: {roll.result}."
                )
                yield ruling(chapter, roll.step, Verdict.NOTE, "dice.no-purpose", message)


def typed_rolls(chapter: Chapter) -> Iterator[Ruling]:
    for effect in chapter.judged:
        for chat in effect.chat:
            if (typed := chat.typed) and _LOOKS_ROLLED.search(typed[1][:400]):
                message = (
                    f"{typed[0]} typed a line that looks like a roll, but no die was rolled: {typed[1]:.200}"
                )
                yield ruling(chapter, effect.number, Verdict.NOTE, "dice.typed", message)


def _roller(chapter: Chapter, roll: Roll) -> str:
    return roll.player or chapter.author or "A player"


def _subject(chapter: Chapter, roll: Roll) -> str:
    """The attack or the piece that a roll is for, where one of our own modules says."""
    told = {setting.name: setting.value for setting in chapter.effects[roll.step - 1].properties}
    return told.get(names.TARGET) or told.get(names.ACTOR, "")


def _taken_back_here(chapter: Chapter, roll: Roll, undo: int, last_copies: dict[int, int]) -> bool:
    """False if the undo is only a copy, or the player rewound over the roll and watched it again."""
    copies = chapter.repeat.copies if chapter.repeat else {}
    if roll.step not in copies:
        return True
    return undo not in copies and last_copies[copies[roll.step]] < undo


def _watched_again(chapter: Chapter, roll: Roll, undo: int) -> bool:
    """Without the log before, a rewind shows only as a second copy of the roll's first part."""
    first, *rest = gist(chapter.steps[roll.step - 1])
    return bool(rest) and any(gist(step) == (first,) for step in chapter.steps[undo : undo + _LATER])


def _same_occasion(chapter: Chapter, roll: Roll, undo: int, again: Roll) -> bool:
    """Whether the second roll is surely the same player's, in the same phase, in place of the first."""
    if roll.player != again.player or again.step - undo > _LATER:
        return False
    if roll.step in chapter.borrowed:
        # It was rolled in the log before, so only a name can show that the same player rolled it.
        return bool(roll.player)
    # An old log has only a report of each roll, so a second copy and an equal roll look the same.
    if _watched_again(chapter, roll, undo) or (not roll.recorded and roll.result == again.result):
        return False
    if _has_company(chapter, roll, undo, again):
        return False
    # A press of the phase button that was itself undone has not ended the phase.
    between = chapter.effects[undo : again.step]
    return not any(e.turns and not e.is_undo and e.number not in chapter.undone for e in between)


def _has_company(chapter: Chapter, roll: Roll, undo: int, again: Roll) -> bool:
    """Whether two players were at the table meanwhile. Then either may have pressed Undo, or asked for it."""
    steps = [
        step
        for step in chapter.steps[max(roll.step - 1, undo - _LATER) : again.step]
        if step.number not in chapter.borrowed
    ]
    signed, seated = chapter.names_in(steps)
    return len(signed) > 1 or len(seated) > 1
