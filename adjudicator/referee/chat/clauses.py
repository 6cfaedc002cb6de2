"""A line of chat, cut into sentences and clauses, and each of those into plain words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from adjudicator.referee.chat import english

LONGEST = 600
"""Characters of one line that are read."""
_CLAUSE = re.compile(r"((?:[^.,;:!?]|(?<=\d)\.(?=\d)|:(?= ?\d))+)([.,;:!?]*)")
_WORD = re.compile(r"(?<![\w)])[+-]\d\b|[^\W_]+(?:(?<=\d)/[^\W_]+|/\d[^\W_]*)*")


class Clause(NamedTuple):
    typed: str
    words: tuple[str, ...]
    is_question: bool

    @property
    def text(self) -> str:
        return " ".join(self.words)


@lru_cache(8192)
def says(text: str, pattern: str) -> bool:
    return bool(pattern and re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE))


@lru_cache(8192)
def is_one_of(word: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, word))


def folded(text: str) -> str:
    """With no accents or capitals."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return " ".join(bare.replace("ł", "l").split())


def reworded(text: str, rewordings: Iterable[tuple[str, str]] = ()) -> str:
    text = folded(text[:LONGEST])
    for pattern, plain in (*english.REWORDINGS, *rewordings):
        text = re.sub(pattern, plain, text)
    return text


def split(text: str) -> tuple[str, ...]:
    """The words of a folded text. `237/2` is one, and so is `+2`."""
    return tuple(_WORD.findall(re.sub(r"[+&](?!\d\b)", " plus ", text)))


@lru_cache(4096)
def words_of(text: str) -> tuple[str, ...]:
    return split(reworded(text))


@lru_cache(4096)
def sentences(line: str) -> tuple[tuple[Clause, ...], ...]:
    """A question that is tacked on, as in `38th attacks Jinan, any air?`, is a sentence of its own."""
    found: list[list[Clause]] = [[]]
    for typed, end in _CLAUSE.findall(re.sub(r"(?i)\b(then|after that)\b", r"; \1", line[:LONGEST])):
        if words := words_of(typed):
            is_question = "?" in end or bool(re.match(english.ASKING, typed, re.IGNORECASE))
            found.extend([[]] if is_question else [])
            found[-1].append(Clause(typed, words, is_question))
        found.extend([[]] if end.strip(",:") else [])
    return tuple(tuple(clauses) for clauses in found if clauses)


class Saying(NamedTuple):
    """A clause that has the words for something."""

    clause: Clause
    before: str
    """The words that lead up to those."""

    @property
    def is_denied(self) -> bool:
        return says(self.before, english.DENIAL)

    @property
    def is_of_listener(self) -> bool:
        return self.clause.is_question or says(self.before, english.YOURS)

    @property
    def is_of_speaker(self) -> bool:
        return not self.is_of_listener and says(self.before, english.MINE)


@lru_cache(4096)
def sayings(line: str, pattern: str) -> tuple[Saying, ...]:
    clauses = (clause for sentence in sentences(line) for clause in sentence)
    return tuple(
        Saying(clause, " ".join(words_of(clause.typed[: found.start()])))
        for clause in clauses
        if (found := re.search(rf"\b(?:{pattern})\b", clause.typed, re.IGNORECASE))
    )


def affirms(line: str, pattern: str, unless: str = english.MUSING) -> bool:
    """Whether some clause has the words, and neither denies them, asks about them nor leaves them for later."""
    return any(
        not (each.clause.is_question or each.is_denied or says(each.clause.text, unless))
        for each in sayings(line, pattern)
    )


@lru_cache(4096)
def headcount(sentence: tuple[Clause, ...]) -> int | None:
    """How many units attack, where that is all that it says of them: `both regiments hit Elk`."""
    text = " ".join(clause.text for clause in sentence)
    found = re.search(english.HEADCOUNT, text) if says(text, f"{english.ATTACK}|{english.SET_ON}") else None
    return (english.COUNTS.get(found[1]) or int(found[1])) if found else None
