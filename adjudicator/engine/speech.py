"""What was understood of a line of chat. The referee reads it; a game gives the words, and acts on the sense."""

import re
from collections.abc import Collection, Mapping, Sequence
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from wargame.places import Place

YOURS, OF_BOTH = "yours", "both"


class Vocabulary(NamedTuple):
    """A game's own words, as regular expressions for text like a `Remark`'s."""

    kinds: Mapping[str, str] = {}
    """Of piece or of support. A kind that is a selector stands for its counters."""
    sides: Mapping[str, str] = {}
    other_business: str = ""
    """Words which show that a clause is not about what is being done now."""
    rewordings: Sequence[tuple[str, str]] = ()
    """Other ways to say a thing, each with the way that is understood. These see the punctuation too."""


class Mood(IntEnum):
    PLAIN = auto()
    LOOSE = auto()
    """It may only take stock: `I have two left`."""
    SUPPOSED = auto()
    """It might be done, or is over."""
    ASKED = auto()


class Role(Enum):
    LEADS = auto()
    """It opens the sentence: `38th attacks Jinan`."""
    JOINS = auto()
    """`with the 22nd`."""
    WITHHELD = auto()
    """`the 22nd stays home`."""
    DENIED = auto()
    """`no air`."""
    OTHER = auto()


class Mention(NamedTuple):
    """Of a unit by its number, or of a kind of thing."""

    kind: str
    words: str
    counters: frozenset[str]
    """All that may be meant."""
    by_number: bool
    amount: int | None
    whose: str
    """A side, YOURS or OF_BOTH. Empty for the speaker's."""
    role: Role
    mood: Mood
    phrase: str
    """The words around it."""
    named: frozenset[str]
    """The counters that any of those may name."""
    near: tuple[tuple[Place, ...], ...]
    """The places in its phrase; then each before it in the line, the last first; then each after."""

    @property
    def is_refused(self) -> bool:
        return self.role in (Role.WITHHELD, Role.DENIED)

    def about(self, among: Collection[Place]) -> set[Place]:
        """Which of these places it is said of."""
        return next(filter(None, ({p for p in places if p in among} for places in self.near)), set())


class Remark(NamedTuple):
    """One sentence."""

    text: str
    """In lower case, with figures for numbers, `odds` for any odds, and no punctuation but a figure's sign."""
    mood: Mood
    places: tuple[Place, ...]
    mentions: tuple[Mention, ...]
    named: frozenset[str]
    """The counters that any of its words may name."""
    speaks_of_attack: bool
    headcount: int | None
    """How many units it says attack."""
    calls_off: bool
    """Whether it takes back what was just said or rolled."""
    amends: bool
    """Whether it may change what was said before."""
    by: str = ""

    @property
    def is_tentative(self) -> bool:
        return self.mood >= Mood.SUPPOSED

    def has(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.text))

    def numbers(self, pattern: str) -> list[int]:
        """Those that stand where the pattern has `#`."""
        found = re.finditer(rf"\b(?:{pattern})\b".replace("#", r"(\d\d?)"), self.text)
        return [int(number) for match in found for number in match.groups() if number]

    def names(self, counter: str, by_number: bool = False) -> bool:
        return any(
            counter in each.counters and not each.is_refused and each.by_number >= by_number
            for each in self.mentions
        )
