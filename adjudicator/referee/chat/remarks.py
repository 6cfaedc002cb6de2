"""Reads a line of chat by a game's vocabulary: what it names, how many, whose, and whether it is meant."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, dropwhile, takewhile
from typing import NamedTuple

from adjudicator.engine.pieces import is_on_map
from adjudicator.engine.speech import OF_BOTH, YOURS, Mention, Mood, Remark, Role, Vocabulary
from adjudicator.referee.chat import english
from adjudicator.referee.chat.clauses import Clause, headcount, is_one_of, reworded, says, sentences
from adjudicator.referee.chat.names import Names, cardinal
from wargame import select
from wargame.places import Place

WITHHELD_WITHIN = 3
"""Words, from one like `saving` to the thing that is saved."""


class Term(NamedTuple):
    """The words of a sentence that make one mention."""

    start: int
    end: int
    kind: str
    number: str = ""


class ChatReader:
    def __init__(self, names: Names, vocabulary: Vocabulary) -> None:
        self.names, self.vocabulary, self.game = names, vocabulary, names.game
        self.kinds = {kind: re.compile(rf"(?:{words})\b") for kind, words in vocabulary.kinds.items()}
        self.remarks, self.of_kind = lru_cache(1024)(self._remarks), cache(self._of_kind)

    def _of_kind(self, kind: str) -> frozenset[str]:
        counters = self.game.counters.values()
        return frozenset(each.id for each in counters if kind and select.picks_counter(self.game, kind, each))

    def _remarks(self, line: str) -> tuple[Remark, ...]:
        found = [_Sentence(self, each) for each in sentences(reworded(line, self.vocabulary.rewordings))]
        places = [[place for _, place in each.places] for each in found]
        return tuple(
            each.remark([p for ps in places[:at] for p in ps], [p for ps in places[at + 1 :] for p in ps])
            for at, each in enumerate(found)
        )

    def mood(self, clause: Clause) -> Mood:
        if clause.is_question:
            return Mood.ASKED
        if says(clause.text, f"{english.MUSING}|{english.LOOKING_BACK}"):
            return Mood.SUPPOSED
        if says(clause.text, self.vocabulary.other_business):
            return Mood.SUPPOSED
        return Mood.LOOSE if says(clause.text, english.TAKING_STOCK) else Mood.PLAIN


class _Sentence:
    def __init__(self, reader: ChatReader, clauses: Sequence[Clause]) -> None:
        self.reader, self.clauses = reader, clauses
        self.words = [word for clause in clauses for word in clause.words]
        self.starts = [0, *accumulate(len(clause.words) for clause in clauses)]
        self.terms = [term for clause in range(len(clauses)) for term in self._terms(clause)]
        self.in_terms = {at for term in self.terms for at in range(term.start, term.end)}
        self.places = [(at, place) for at, place in reader.names.places(self.words) if is_on_map(place)]

    def remark(self, earlier: list[Place], later: list[Place]) -> Remark:
        """The places are those of the line's other sentences."""
        mentions: list[Mention] = []
        for index, term in enumerate(self.terms):
            role = self._role(term)
            if index and mentions[-1].is_refused and self._is_listed_with(self.terms[index - 1], term):
                role = mentions[-1].role
            mentions.append(self._mention(term, role, earlier, later))
        # In `38th attacks Jinan, should be easy`, the doubt is not about what is done.
        telling = {self._clause(at) for at in (*self.in_terms, *(at for at, _ in self.places))}
        moods = (
            self.reader.mood(clause)
            for at, clause in enumerate(self.clauses)
            if at <= max(telling, default=at) or says(clause.text, "if|unless")
        )
        text = " ".join(self.words)
        return Remark(
            text,
            max(moods),
            tuple(place for _, place in self.places),
            tuple(mentions),
            self._named(0, len(self.words)),
            says(text, english.ATTACK),
            headcount(tuple(self.clauses)),
            says(text, english.CALLING_OFF),
            says(text, english.AMENDING),
        )

    def _clause(self, at: int) -> int:
        return bisect_left(self.starts, at + 1) - 1

    def _named(self, start: int, end: int) -> frozenset[str]:
        """The 24 of `Mi-24` names no unit."""
        in_kinds = {at for term in self.terms for at in range(term.start + bool(term.number), term.end)}
        words = (self.words[at] for at in range(start, end) if at not in in_kinds)
        return frozenset[str]().union(*map(self.reader.names.counters, words))

    def _kind(self, at: int, end: int) -> tuple[str, int]:
        """That of the first words here, and where a run such as `air support` or `marine army` ends."""
        text = " ".join(self.words[at:end])
        for kind, pattern in self.reader.kinds.items():
            if found := pattern.match(text):
                return kind, self._kind(at + len(found[0].split()), end)[1]
        return "", at

    def _terms(self, clause: int) -> Iterator[Term]:
        at, last = self.starts[clause : clause + 2]
        while at < last:
            word, (kind, end) = self.words[at], self._kind(at, last)
            if kind:
                yield Term(at, end, kind)
            elif word[0].isdigit():
                kind, end = self._kind(at + 1, last)
                # A bare figure is a unit's only where it cannot be a price, a count or a die.
                is_shown = not at or self.words[at - 1] == "the" or kind
                is_bare = bool(word[2:] or (word[1:] and is_shown)) and bool(self._numbered(word))
                if word != cardinal(word) or is_bare:
                    yield Term(at, end, kind, word)
                else:
                    end = at
            at = max(end, at + 1)

    def _numbered(self, number: str) -> frozenset[str]:
        counters, found = self.reader.game.counters, self.reader.names.counters(number)
        return frozenset(id_ for id_ in found if counters[id_].kind in ("unit", "support"))

    def _is_listed_with(self, one: Term, other: Term) -> bool:
        """`no air or guns`, and `without the 22nd and the 53rd`."""
        between = [word for word in self.words[one.end : other.start] if word not in ("the", "my", "any")]
        is_pair = between == ["and"] and one.number and other.number and not self._attacks(other)
        return bool(is_pair) or between in (["or"], ["nor"])

    def _mention(self, term: Term, role: Role, earlier: list[Place], later: list[Place]) -> Mention:
        index = self._clause(term.start)
        clause, (first, last) = self.clauses[index], self.starts[index : index + 2]
        cuts = [at + 1 for at in range(first, last) if is_one_of(self.words[at], english.NEW_PHRASE)]
        start = max(cut for cut in (first, *cuts) if cut <= term.start)
        end = min(cut - 1 for cut in (*cuts, last + 1) if cut > term.end)
        before = [*earlier, *(place for at, place in self.places if at < start)]
        after = [*(place for at, place in self.places if at >= end), *later]
        within = tuple(place for at, place in self.places if start <= at < end)
        numbered, of_kind = self._numbered(term.number), self.reader.of_kind(term.kind)
        mood = self.reader.mood(clause)
        return Mention(
            term.kind,
            " ".join(self.words[term.start : term.end]),
            (numbered & of_kind or numbered) if term.number else of_kind,
            bool(term.number),
            None if term.number else self._amount(term),
            self._whose(term, clause, role),
            role,
            max(mood, Mood.LOOSE) if says(clause.text, english.DENIAL) else mood,
            " ".join(self.words[start:end]),
            self._named(start, end),
            (within, *((place,) for place in (*before[::-1], *after))),
        )

    def _leading_up_to(self, term: Term) -> list[str]:
        """The words of its own phrase, back to the last thing that is named; the nearest first."""
        taken = self.in_terms | {at for at, _ in self.places}
        run = range(term.start - 1, self.starts[self._clause(term.start)] - 1, -1)
        words = (self.words[at] for at in takewhile(lambda at: at not in taken, run))
        return list(takewhile(lambda word: not is_one_of(word, "and|plus|but|just|only"), words))

    def _amount(self, term: Term) -> int | None:
        before = self._leading_up_to(term)
        word = next(dropwhile(lambda word: is_one_of(word, english.AFTER_A_COUNT), before), "")
        if is_one_of(word, "[1-9]x?"):
            return int(word[0])
        is_last_one = before[:1] == ["last"] and not self.words[term.end - 1].endswith("s")
        return english.COUNTS.get(word, 1 if is_last_one else None)

    def _whose(self, term: Term, clause: Clause, role: Role) -> str:
        """By the last word before it that tells, or as in `no air from you`."""
        if role is Role.DENIED and says(clause.text, english.OF_BOTH):
            return OF_BOTH
        if role is Role.DENIED and says(clause.text, rf"(?:from|for|on) (?:{english.YOURS})"):
            return YOURS
        owners = {"": english.MINE, YOURS: english.YOURS, **self.reader.vocabulary.sides}
        before = " ".join(takewhile(lambda word: word not in ("with", "using"), self._leading_up_to(term)))
        found = ((re.search(rf"\b(?:{words})\b", before), whose) for whose, words in owners.items())
        return min(((match.start(), whose) for match, whose in found if match), default=(0, ""))[1]

    def _outside_list(self, run: range) -> int | None:
        """The first of these words that is no part of a list of units."""
        return next(
            (at for at in run if at not in self.in_terms and not is_one_of(self.words[at], english.FILLER)),
            None,
        )

    def _attacks(self, term: Term) -> bool:
        at = self._outside_list(range(term.end, self.starts[self._clause(term.start) + 1]))
        return at is not None and is_one_of(self.words[at], english.ATTACK)

    def _stays(self, term: Term, verb: int) -> bool:
        """In `the 22nd, the 40th stays` the verb is the 40th's alone."""
        between = range(term.end, verb)
        is_alone = self.in_terms.isdisjoint(between) and self._clause(verb) == self._clause(term.start)
        is_listed = "and" in self.words[term.end : verb] and not self.words[verb].endswith("s")
        return is_one_of(self.words[verb], english.STAYS) and (is_alone or is_listed)

    def _role(self, term: Term) -> Role:
        near = self._leading_up_to(term)
        is_flat = re.search(rf"\b(?:{english.NONE_OF})$", " ".join(near[::-1])) or near[-1:] == ["neither"]
        if is_flat and not (term.number and self._attacks(term)):
            return Role.DENIED
        before = self._outside_list(range(term.start - 1, -1, -1))
        after = self._outside_list(range(term.end, len(self.words)))
        head, tail = ("" if at is None else self.words[at] for at in (before, after))
        nearest = [word for word in near if not is_one_of(word, "the|my|our|any|of")][:WITHHELD_WITHIN]
        is_withheld = says(" ".join(nearest[::-1]), english.WITHHOLDING) and not self._attacks(term)
        if is_withheld or (after is not None and self._stays(term, after)):
            return Role.WITHHELD
        follows_place = any(at == before for at, _ in self.places)
        helps = is_one_of(tail, english.HELPS) and head != "your"
        if is_one_of(head, english.JOINS) or follows_place or helps or not (head or tail):
            return Role.JOINS
        return Role.LEADS if not head or is_one_of(head, english.OPENS) else Role.OTHER
