"""One log in its place in a game: which of its steps are new, and which of those stand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from adjudicator.history.positions import advance, alike, differences
from adjudicator.history.repeats import Gist, Repeat, gist, match_copies, overwritten, starts, without_dice
from adjudicator.history.rolls import Buttons, Roll, as_logged, rolls_in
from vassal_io import commands as c
from vassal_io.log import Log, Step
from vassal_io.position import Position
from vassal_io.replay import Effect, PieceChange, Replay, replay
from vassal_io.undo import Undos

_KEEPS_DICE = (3, 7, 23)
"""The first VASSAL whose copies of a step keep the properties of dice buttons."""


@dataclass(frozen=True, eq=False)
class Chapter:
    name: str
    path: Path
    log: Log
    written: Replay
    """The log as VASSAL would play it."""
    played: Replay
    """The log as its player saw it, which differs only where VASSAL wrote a part of a step."""
    undos: Undos
    buttons: Buttons | None = None
    """The module's dice, if it is at hand."""
    repeat: Repeat | None = None
    follows: "Chapter | None" = None
    """The log that it replies to: the one before, unless it is a second reply to an earlier one."""
    continues: bool = False
    """Whether `opening` is where the log before ended. If not, take the position afresh."""

    @property
    def steps(self) -> Sequence[Step]:
        return self.undos.steps

    @property
    def effects(self) -> tuple[Effect, ...]:
        """One for every step."""
        return self.played.effects

    @property
    def end(self) -> Position:
        return self.played.end

    @property
    def ends(self) -> tuple[Position, ...]:
        """Where its player ended and, if that may differ, where VASSAL's replay of it ends."""
        return (self.end,) if self.played is self.written else (self.end, self.written.end)

    @cached_property
    def gists(self) -> list[Gist]:
        """Of each step as it is written."""
        return [gist(step) for step in self.log.steps]

    @cached_property
    def rolls(self) -> dict[int, list[Roll]]:
        """By step, the copied and the undone among them."""
        rolls = (rolls_in(step, self.buttons, self.effects[step.number - 1].pieces) for step in self.steps)
        return {
            found[0].step: [replace(roll, player=self._person(roll.player)) for roll in found]
            for found in rolls
            if found
        }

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
        return self.author_of(step for step in self.steps if step.number not in self.borrowed)

    def author_of(self, steps: Iterable[Step]) -> str:
        """The name of the player who made these steps; empty if they do not show, or show several."""
        signed, seated = self.names_in(steps)
        names = signed or seated
        return names.pop() if len(names) == 1 else ""

    def signer_of(self, number: int) -> str:
        """The name on a step's roll or chat, if it has just one."""
        signed, _ = self.names_in(self.steps[number - 1 : number])
        return signed.pop() if len(signed) == 1 else ""

    def names_in(self, steps: Iterable[Step]) -> tuple[set[str], set[str]]:
        """The names that sign rolls and chat, and the roster's names for those who moved."""
        signed: set[str] = set()
        seated: set[str] = set()
        for step in (step for step in steps if not c.is_undo(step.commands)):
            signed.update(roll.player for roll in self.rolls.get(step.number, ()) if roll.player)
            for command in step.commands:
                if isinstance(command, c.Chat) and (typed := command.typed):
                    signed.add(self._person(typed[0]))
                elif isinstance(command, c.Move | c.Join) and command.player in self.end.players:
                    seated.add(self.end.players[command.player].name)
        return signed, seated

    def _person(self, name: str) -> str:
        """Some modules sign with the side, and the roster says who plays that."""
        seats = self.end.players.values()
        playing = {seat.name for seat in seats if seat.side == name}
        return playing.pop() if len(playing) == 1 and all(seat.name != name for seat in seats) else name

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

    def replayed_after(self, steps: int) -> Position:
        """What the opponent has after so many presses of the Step button."""
        return advance(self.written.opening, self.written.effects[:steps])


def chapter_of(name: str, path: Path, log: Log, buttons: Buttons | None = None) -> Chapter:
    """A log by itself."""
    written, undos = replay(log), Undos(log.steps)
    played = replay(replace(log, steps=tuple(undos.steps))) if undos.stripped else written
    return Chapter(name, path, log, written, played, undos, buttons and as_logged(buttons, log))


def following(earlier: Chapter, chapter: Chapter) -> Chapter:
    """A log as the reply to another, whose steps it may have copied."""
    repeat = find_repeat(earlier, chapter)
    if repeat is None:
        return replace(chapter, follows=earlier)
    steps = tuple(repeat.undos.steps)
    played = chapter.written if steps == chapter.log.steps else replay(replace(chapter.log, steps=steps))
    return replace(chapter, played=played, undos=repeat.undos, repeat=repeat, follows=earlier)


def find_repeat(earlier: Chapter, chapter: Chapter) -> Repeat | None:
    candidates = starts(earlier.gists, chapter.log.steps)
    if not candidates:
        return None
    opening = chapter.written.opening
    apart, first = min((_apart(earlier.replayed_after(n), opening), n) for n in candidates)
    apart_at_end = min(_apart(end, opening) for end in earlier.ends)
    if apart > apart_at_end:
        return None
    repeat = match_copies(earlier.log.steps, earlier.undos.targets, chapter.log.steps, first)
    return repeat if repeat.copies and (apart < apart_at_end or _is_copy(earlier, chapter, repeat)) else None


def _apart(one: Position, other: Position) -> tuple[int, bool]:
    return len(differences(one, other)), one.turns != other.turns


def _is_copy(earlier: Chapter, chapter: Chapter, repeat: Repeat) -> bool:
    """Where the position cannot tell, a player may simply have said or rolled the same again."""
    number = min(repeat.copies)
    step, original = chapter.log.steps[number - 1], earlier.log.steps[repeat.copies[number] - 1]
    rolls = chapter.rolls.get(number)
    if gist(step) != gist(original):
        # Only copying takes a roll's properties away.
        return True
    if (rolls and overwritten(step) != overwritten(original)) or _is_lone_roll_again(earlier, chapter):
        return False
    signer = chapter.author_of(each for each in chapter.steps if each.number in repeat.copies)
    player = chapter.author_of(each for each in chapter.steps if each.number not in repeat.copies)
    if signer and player and signer != player:
        return True
    if not rolls or len(repeat.copies) > 1:
        return not (repeat.first and earlier.author and earlier.author == chapter.author)
    # One roll, then. A player who has watched the last log rolls over its result, if VASSAL kept that.
    could_be_new = not overwritten(step) or rolls[0].result in overwritten(step).values()
    return not repeat.first and (not could_be_new or bool(signer and not player))


def _is_lone_roll_again(one: Chapter, other: Chapter) -> bool:
    """Two logs of one roll each are alike one time in six. One log sent twice has the same date and comment.

    VASSAL 2.9 wrote no date, so there the bytes must tell.
    """
    stamps = {(log.metadata.saved or log.checksum, log.metadata.comment) for log in (one.log, other.log)}
    rolls = sum(map(len, other.rolls.values()))
    moves = any(effect.pieces or effect.turns for effect in other.effects)
    return rolls == 1 and not moves and len(one.steps) == len(other.steps) and len(stamps) > 1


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
        and _matters(earlier, step.number)
        and (without_dice(gist(step)) or not chapter.log.metadata.is_before(*_KEEPS_DICE))
    ]


def is_double(one: Chapter, other: Chapter) -> bool:
    """Whether two files hold the same log."""
    if len(one.log.steps) != len(other.log.steps):
        return False
    openings = one.written.opening, other.written.opening
    if one.gists != other.gists or openings[0].turns != openings[1].turns or differences(*openings):
        return False
    steps = zip(one.log.steps, other.log.steps, strict=True)
    same_dice = all(
        overwritten(mine) == overwritten(theirs) for mine, theirs in steps if mine.number in one.rolls
    )
    return same_dice and not _is_lone_roll_again(one, other)


def _matters(chapter: Chapter, step: int) -> bool:
    effect = chapter.effects[step - 1]
    changed = any(not alike(change.before, change.after) for change in effect.pieces)
    return changed or bool(effect.turns) or step in chapter.rolls
