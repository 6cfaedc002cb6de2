"""What the chat says about a roll or a declaration. It is evidence for a reading, and never needed."""

import re
from collections.abc import Iterable
from functools import cached_property
from math import inf
from typing import NamedTuple

from adjudicator.engine.pieces import Piece
from adjudicator.referee.chat import english
from adjudicator.referee.chat.clauses import affirms, headcount, sayings, says, sentences, words_of
from adjudicator.referee.chat.names import cardinal, nicknames
from wargame.places import Place

AT_ONCE = 2
"""A remark that comes within so many events of a roll is about that roll."""


class Line(NamedTuple):
    text: str
    side: str
    """Who typed it, as far as that can be told."""
    at: int
    named: tuple[Place | str, ...]
    """Places and counters, in order."""


class Talk:
    def __init__(
        self,
        latest: Iterable[Line] = (),
        earlier: Iterable[Line] = (),
        afterwards: Iterable[Line] = (),
        picked: Iterable[str] = (),
        at: int = 0,
        phase_began: int = -1,
    ) -> None:
        """`latest` goes back to the last roll and `earlier` beyond it. `afterwards` goes on to the next."""
        self._latest, self._earlier, self._afterwards = list(latest), list(earlier), list(afterwards)
        self._at_once = [line for line in self._afterwards[:1] if line.at <= at + AT_ONCE]
        self._at, self._phase_began = at, phase_began
        self.picked = frozenset(picked)
        """Pieces that are chosen as attackers and have no target, which is as good as naming them."""

    @property
    def _naming(self) -> list[Line]:
        return self._latest or self._earlier[-3:]

    @cached_property
    def _ranks(self) -> dict[Place | str, int]:
        named = dict.fromkeys(each for line in self._naming for each in line.named)
        return {each: rank for rank, each in enumerate(named)}

    @property
    def is_silent(self) -> bool:
        return not (self._latest or self._afterwards)

    @property
    def is_fresh(self) -> bool:
        return bool(self._latest)

    def after(self, since: int) -> "Talk":
        """With all that has been said in this phase since that event taken as the latest."""
        count = sum(line.at <= max(since, self._phase_began) for line in self._earlier)
        if count == len(self._earlier):
            return self
        latest = [*self._earlier[count:], *self._latest]
        return Talk(latest, self._earlier[:count], self._afterwards, self.picked, self._at)

    @property
    def disowns(self) -> bool:
        return any(says(" ".join(words_of(line.text)), english.DISOWNING) for line in self._at_once)

    def of(self, side: str) -> "Talk":
        """All that one side has said of late."""
        return Talk(line for line in (*self._earlier, *self._latest) if line.side == side)

    def has(self, pattern: str) -> bool:
        return any(says(line.text, pattern) for line in (*self._latest, *self._earlier))

    def has_just(self, pattern: str) -> bool:
        return any(says(line.text, pattern) for line in self._latest)

    def sides_declaring(self, pattern: str) -> set[str]:
        of_the_other = f"{english.MUSING}|{english.YOURS}"
        return {line.side for line in self._latest if affirms(line.text, pattern, of_the_other)}

    def reasons_against(self, pattern: str, side: str) -> int:
        """That a side does what some words speak of. In `I assume you won't send a plane` the speaker has two."""
        counts = (
            each.is_denied
            + (each.is_of_listener if line.side == side else each.is_of_speaker and bool(line.side))
            for line in (*self._latest, *self._earlier)
            for each in sayings(line.text, pattern)
        )
        return min(counts, default=0)

    def still_stands(self, pattern: str, since: int, place: Place | None) -> bool:
        """Whether words from before the last roll may be meant for this place, though others were used at `since`."""
        sweeping = "|".join(each.format(pattern) for each in english.SWEEPING)
        return any(
            affirms(line.text, pattern)
            and (line.at > since or says(line.text, sweeping) or place in line.named)
            for line in self._earlier
        )

    def called_out(self, kind: str, right: str) -> str:
        """The outcome that is given straight after the roll, if that is never put right."""
        found = [line.text for line in self._at_once if line in self._latest]
        if not (found and affirms(found[0], kind) and self.belies(kind, right, is_outcome=True)):
            return ""
        return next(re.finditer(rf"\b(?:{kind})\b", found[0], re.IGNORECASE))[0]

    def belies(self, kind: str, right: str, is_outcome: bool) -> bool:
        """Whether it has words of a kind, such as a result, and never the right ones."""
        lines = self._afterwards if is_outcome else self._latest
        return any(affirms(line.text, kind) for line in lines) and not any(
            says(line.text, right) for line in lines
        )

    @cached_property
    def fewest_attackers(self) -> float:
        """From `all three` or `everything`."""
        counts = {
            english.ALL_IN: inf,
            **{f"all (?:{english.NUMBERS.split()[n]}|{n})": n for n in range(2, 8)},
        }
        said = (line.text for line in self._latest)
        return max((n for text in said for words, n in counts.items() if affirms(text, words)), default=0)

    @cached_property
    def lists(self) -> list[set[str]]:
        """What names the units of each list that has just been given, as in `12th, 1st Armored and 9th attack`."""
        found = []
        for sentence in (each for line in self._latest for each in sentences(line.text)):
            text = ", ".join(clause.typed.strip() for clause in sentence)
            for match in () if sentence[-1].is_question else re.finditer(english.LIST_OF_UNITS, text):
                around = [*words_of(text[: match.start()])[-3:], *words_of(text[match.end() :])[:3]]
                if not says(" ".join(around), f"{english.WITHHOLDING}|{english.STAYS}|{english.MUSING}"):
                    found.append(set(map(str.lower, re.findall(english.LISTED, match[0]))))
        return found

    @cached_property
    def headcount(self) -> int | None:
        counts = (headcount(sentence) for line in self._latest[::-1] for sentence in sentences(line.text))
        return next(filter(None, counts), None)

    def names_amount(self, amount: int | None) -> bool:
        return any(
            cardinal(w).lstrip("+-") == str(amount) for line in self._naming for w in words_of(line.text)
        )

    def names_place(self, place: Place | None) -> bool:
        return self.first_mention(place) is not None

    def has_just_named(self, place: Place | None) -> bool:
        return bool(self._latest) and self.names_place(place)

    def names_piece(self, piece: Piece) -> bool:
        return piece.id in self.picked or self.first_mention(piece=piece) is not None

    def may_mean_another(self, piece: Piece, others: Iterable[Piece]) -> bool:
        theirs = (nicknames(other.counter.name) for other in others if other.counter.id in self._ranks)
        return piece.id not in self.picked and nicknames(piece.counter.name) in theirs

    def first_mention(self, place: Place | None = None, piece: Piece | None = None) -> int | None:
        """How far into the talk a place is named, or a piece, which may go by its hex."""
        place = place or (piece.place if piece and piece.on_map else None)
        names = (place or "", piece.counter.id if piece else "")
        return min((self._ranks[name] for name in names if name in self._ranks), default=None)
