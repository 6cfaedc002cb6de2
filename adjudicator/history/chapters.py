"""One log in its place in a game: which of its steps are new, and which of those stand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from adjudicator.history.positions import advance, alike, differences
from adjudicator.history.repeats import Gist, Repeat, gist, match_copies, overwritten, starts
from adjudicator.history.rolls import author_of, rolls_in
from vassal_io.log import Log, Step
from vassal_io.position import Position
from vassal_io.replay import Effect, PieceChange, Replay, replay
from vassal_io.undo import Undos


@dataclass(frozen=True, eq=False)
class Chapter:
    name: str
    path: Path
    log: Log
    written: Replay
    """The log as VASSAL would play it."""
    played: Replay
    """The log as its player saw it, which differs only if rewinding spoiled a copied step."""
    repeat: Repeat | None = None
    follows: "Chapter | None" = None
    """The log that it replies to: the one before, unless it is a second reply to an earlier one."""
    continues: bool = False
    """Whether `opening` is where the log before ended. If not, take the position afresh."""

    @property
    def steps(self) -> Sequence[Step]:
        return self.repeat.steps if self.repeat else self.log.steps

    @property
    def effects(self) -> tuple[Effect, ...]:
        """One for every step."""
        return self.played.effects

    @property
    def end(self) -> Position:
        return self.played.end

    @cached_property
    def gists(self) -> list[Gist]:
        """Of each step as it is written."""
        return [gist(step) for step in self.log.steps]

    @cached_property
    def undos(self) -> Undos:
        undos = Undos()
        for step in self.steps:
            undos.add(step)
        return undos

    @cached_property
    def undone(self) -> dict[int, int]:
        """The steps that stand undone, each with the step that undid it."""
        return self.undos.undone()

    @cached_property
    def borrowed(self) -> set[int]:
        """The steps that are copies of the log before, or rewind those."""
        if self.repeat is None:
            return set()
        steps = set(self.repeat.copies)
        for undo, target in self.undos.targets.items():
            if target in steps:
                steps.add(undo)
        return steps

    @cached_property
    def opening(self) -> Position:
        """The position from which this log's own steps are played."""
        if not self.borrowed:
            return self.played.opening
        return advance(self.played.opening, (self.effects[number - 1] for number in sorted(self.borrowed)))

    @cached_property
    def judged(self) -> tuple[Effect, ...]:
        """The steps to referee: none that is copied or undone, and of an undo only what it failed to undo."""
        judged = []
        for effect in self.effects:
            if effect.number in self.borrowed or effect.number in self.undone:
                continue
            if effect.number not in self.undos.targets:
                judged.append(effect)
            elif left := self.leftovers(effect.number):
                judged.append(Effect(effect.number, (), left))
        return tuple(judged)

    @cached_property
    def author(self) -> str:
        return author_of((step for step in self.steps if step.number not in self.borrowed), self.end)

    def by_same_player(self, other: "Chapter") -> bool:
        if self.author and other.author:
            return self.author == other.author
        mine, theirs = ({effect.player for effect in one.judged} - {None} for one in (self, other))
        return bool(mine) and mine == theirs

    def leftovers(self, undo: int) -> tuple[PieceChange, ...]:
        """How the pieces differ, after an undo, from what they were before the step that it undid."""
        target = self.undos.targets[undo]
        done = {change.piece.id: change for change in self.effects[target - 1].pieces} if target else {}
        undone = {change.piece.id: change for change in self.effects[undo - 1].pieces}
        net = (
            PieceChange((done.get(id_) or undone[id_]).before, (undone.get(id_) or done[id_]).after)
            for id_ in done | undone
        )
        return tuple(change for change in net if not alike(change.before, change.after))

    def position_after(self, steps: int) -> Position:
        return advance(self.played.opening, self.effects[:steps])


def chapter_of(name: str, path: Path, log: Log) -> Chapter:
    """A log by itself."""
    played = replay(log)
    return Chapter(name, path, log, played, played)


def following(earlier: Chapter, chapter: Chapter) -> Chapter:
    """A log as the reply to another, whose steps it may have copied."""
    repeat = find_repeat(earlier, chapter)
    if repeat is None:
        return replace(chapter, follows=earlier)
    played = replay(replace(chapter.log, steps=repeat.steps)) if repeat.spoiled else chapter.written
    return replace(chapter, played=played, repeat=repeat, follows=earlier)


def find_repeat(earlier: Chapter, chapter: Chapter) -> Repeat | None:
    candidates = starts(earlier.gists, chapter.log.steps)
    if not candidates:
        return None
    opening = chapter.written.opening
    apart, first = min((_apart(earlier.position_after(n), opening), n) for n in candidates)
    apart_at_end = _apart(earlier.end, opening)
    if apart > apart_at_end:
        return None
    repeat = match_copies(earlier.log.steps, earlier.steps, chapter.log.steps, first)
    return repeat if repeat.copies and (apart < apart_at_end or _is_copy(earlier, chapter, repeat)) else None


def _apart(one: Position, other: Position) -> tuple[int, bool]:
    return len(differences(one, other)), one.turns != other.turns


def _is_copy(earlier: Chapter, chapter: Chapter, repeat: Repeat) -> bool:
    """Where the position cannot tell, a player may simply have said or rolled the same again."""
    number = min(repeat.copies)
    step, original = chapter.log.steps[number - 1], earlier.log.steps[repeat.copies[number] - 1]
    rolls = rolls_in(step)
    if rolls and overwritten(step) != overwritten(original):
        return False
    signer = author_of((each for each in chapter.steps if each.number in repeat.copies), chapter.end)
    player = author_of((each for each in chapter.steps if each.number not in repeat.copies), chapter.end)
    if signer and player and signer != player:
        return True
    if not rolls or len(repeat.copies) > 1:
        return not (repeat.first and earlier.author and earlier.author == chapter.author)
    # One roll, then. A player who has watched the last log rolls over its result.
    could_be_new = rolls[0].result in overwritten(step).values()
    return not repeat.first and (not could_be_new or bool(signer and not player))


def dropped_steps(earlier: Chapter, chapter: Chapter) -> list[int]:
    """The earlier log's steps, of those that matter, which its copy never reached or took back."""
    if chapter.repeat is None:
        return []
    kept = {original for copy, original in chapter.repeat.copies.items() if copy not in chapter.undone}
    return [
        step.number
        for step in earlier.steps[chapter.repeat.first :]
        if step.number not in kept
        and step.number not in earlier.undone
        and step.number not in earlier.undos.targets
        and _matters(step, earlier.effects[step.number - 1])
    ]


def is_double(one: Chapter, other: Chapter) -> bool:
    """Whether two files hold the same log."""
    if len(one.log.steps) != len(other.log.steps):
        return False
    openings = one.written.opening, other.written.opening
    if one.gists != other.gists or openings[0].turns != openings[1].turns or differences(*openings):
        return False
    steps = zip(one.log.steps, other.log.steps, strict=True)
    return all(overwritten(mine) == overwritten(theirs) for mine, theirs in steps if rolls_in(mine))


def _matters(step: Step, effect: Effect) -> bool:
    changed = any(not alike(change.before, change.after) for change in effect.pieces)
    return changed or bool(effect.turns or rolls_in(step))
