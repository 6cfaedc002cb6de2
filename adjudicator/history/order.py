"""Putting a game's logs in order by their positions."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

from adjudicator.history.chapters import Chapter, following
from adjudicator.history.positions import outline
from adjudicator.history.repeats import gist
from vassal_io.position import Position


def in_order(chapters: Sequence[Chapter]) -> list[Chapter]:
    """The order in which each log starts nearest to where the last one ended.

    The order given settles ties, and stands unless another fits clearly better.
    """
    dates = [chapter.log.metadata.saved for chapter in chapters]
    # Where the files' own dates bear out the order given, a position that does not fit is a gap.
    if all(0 < earlier < later for earlier, later in pairwise(dates)):
        return list(chapters)
    links = _Links(chapters)
    given = list(range(len(chapters)))
    if links.total(given) == (0, 0):
        return list(chapters)
    found = links.chain()
    (gaps, size), (given_gaps, given_size) = links.total(found), links.total(given)
    better = gaps < given_gaps or 2 * size < given_size
    return [chapters[index] for index in (found if better else given)]


def _last_said(chapter: Chapter) -> int:
    return next((step.number for step in reversed(chapter.steps) if gist(step)), 0)


def _apart(one: int, other: int) -> int:
    return (one ^ other).bit_count()


class _Links:
    def __init__(self, chapters: Sequence[Chapter]) -> None:
        self._chapters = chapters
        self._bits: dict[Hashable, int] = {}
        self._openings = [self._outline(chapter.written.opening) for chapter in chapters]
        self._ends = [self._outline(chapter.end) for chapter in chapters]
        self._replayed_ends = [
            self._outline(chapter.written.end) if chapter.ends[1:] else end
            for chapter, end in zip(chapters, self._ends, strict=True)
        ]
        self._gaps: dict[tuple[int, int], int] = {}

    def _outline(self, position: Position) -> int:
        """With a bit for each member, since every log is compared with every other."""
        bits = self._bits
        return sum(1 << bits.setdefault(member, len(bits)) for member in outline(position))

    def gap(self, earlier: int, later: int) -> int:
        """How far one log starts from the end of another: 0 if it starts there, or replays its way there."""
        if (earlier, later) not in self._gaps:
            opening = self._openings[later]
            gap = self._from_end(earlier, opening)
            # A log that copies another starts somewhere along it, so no further from both ends than that.
            length = _apart(self._openings[earlier], self._ends[earlier])
            if gap and gap + _apart(self._openings[earlier], opening) <= 3 * length + 2:
                reply = following(self._chapters[earlier], self._chapters[later])
                if reply.repeat and max(reply.repeat.copies.values()) >= _last_said(self._chapters[earlier]):
                    gap = min(gap, self._from_end(earlier, self._outline(reply.opening)))
            self._gaps[earlier, later] = gap
        return self._gaps[earlier, later]

    def _from_end(self, earlier: int, opening: int) -> int:
        return min(_apart(self._ends[earlier], opening), _apart(self._replayed_ends[earlier], opening))

    def total(self, order: Sequence[int]) -> tuple[int, int]:
        gaps = [self.gap(earlier, later) for earlier, later in pairwise(order)]
        return sum(map(bool, gaps)), sum(gaps)

    def chain(self) -> list[int]:
        """Join the closest pairs first, until one chain is left."""
        indexes = range(len(self._chapters))
        still = [opening == end for opening, end in zip(self._openings, self._ends, strict=True)]
        # A log that moves nothing fits wherever its successor does, so it must be placed first.
        pairs = sorted(
            (self.gap(a, b), not still[b], not still[a], b < a, abs(b - a), a, b)
            for a in indexes
            for b in indexes
            if a != b
        )
        ending = {index: [index] for index in indexes}
        starting = dict(ending)
        for *_, earlier, later in pairs:
            if earlier in ending and later in starting and ending[earlier] is not starting[later]:
                joined = ending.pop(earlier) + starting.pop(later)
                starting[joined[0]] = ending[joined[-1]] = joined
        return next(iter(starting.values()))
