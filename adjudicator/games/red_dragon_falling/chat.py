"""What a line of chat names: places, units, air corps and prices. Commas are ignored, as players leave them out."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from wargame import select
from wargame.game import Game
from wargame.places import Place

LONGEST = 600
"""Characters of one line that are read."""
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
KINDS = {
    "group-army": r"army|armies|ga|group",
    "missile": r"missiles?|rockets?|msls?|ssms?",
    "parachute": r"paras?|parachut\w+|paratroop\w*|airborne",
    "air-defense": r"airdefense|flak",
    "seaborne": r"marines?|amphib\w*|aad",
    "taiwanese": r"taiwanese",
    "air": r"air|planes?|jets?|aircraft|bombers?|fighters?|sorties?|airforce",
}
"""The players' words for each kind of counter."""

ATTACK = r"att(?:ack|k)\w*|assault\w*|hit\w*|strik\w*|storm\w*|vs?|versus|against|odds"
BRIBERY = r"subver\w*|defect\w*|brib\w*|suborn\w*"
TENTATIVE = (
    r"might|may|maybe|perhaps|(?<!see )if|unless|could\w*|would\w*|should\w*|id|think\w*|wish"
    r"|next (?:turn|time)|later|soon"
    r"|was|were|had|held|even|despite|wasted|failed|lost|recycl\w+|reclaim\w*"
)
"""Words of what might be done, or of what is over."""
DENIAL = r"no|not|never|without|dont|wont|cant|except|minus|forget|sav(?:e|ing)|keep\w*|hold\w*|leav\w+"
STAYS = r"stays?|staying|sits?|sitting|rests?|reserve|home|watch\w*|wont|doesnt|isnt|cant"
FILLER = r"the|my|our|and|both|also|of|corps|divs?|divisions?|remaining|last|just|only"
OPENS = r"now|so|ok|okay|right|next|first|again"
JOINS = r"with|plus|us(?:e|ing)|add\w*|by|from|in|fir(?:e|ing)|lob\w*|launch\w*|send\w*|commit\w*|fly\w*"
HELPS = r"along|help\w*|support\w*|too|join\w*|chip\w*|overhead"
BOOKKEEPING = r"owe\w*|forg[eo]t\w*|paid|down|left|leaves|have|got|cities|chits?|both|per|each"


class Role(Enum):
    LEADS = auto()
    """It opens the sentence: `38th attacks Jinan`."""
    JOINS = auto()
    """`with the 22nd`."""
    STAYS = auto()
    """`without the 22nd`."""
    OTHER = auto()


class Mention(NamedTuple):
    counters: frozenset[str]
    """All that may be meant."""
    by_number: bool
    role: Role


class Remark(NamedTuple):
    """One sentence."""

    text: str
    """In lower case, with figures for numbers and no punctuation."""
    is_tentative: bool
    places: tuple[Place, ...]
    mentions: tuple[Mention, ...]
    air: tuple[int | None, Role] | None
    """How many of the speaker's air corps it speaks of, if it says."""
    by: str = ""

    def has(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.text))

    def numbers(self, pattern: str) -> list[int]:
        """Those that stand where the pattern has `#`."""
        found = re.finditer(rf"\b(?:{pattern})\b".replace("#", r"(\d\d?)"), self.text)
        return [int(number) for match in found for number in match.groups() if number]

    def names(self, counter: str, by_number: bool = False) -> bool:
        return any(
            counter in each.counters and each.role is not Role.STAYS and each.by_number >= by_number
            for each in self.mentions
        )

    def prices(self, of_a_roll: int) -> list[int]:
        """The MHP that it says are spent, or that the rolls which it speaks of would cost."""
        if self.has(BOOKKEEPING):
            return []
        spent = self.numbers(
            r"#(?: more)? ?(?:mhps?|points?|pts?)(?! a )|(?:spend|spending|pay|paying) #|for #(?= worth|$)"
        )
        rolls = self.numbers(r"#(?: more)? (?:rolls?|tries|try|dice|attempts?|shots?|goes)")
        return [*spent, *(of_a_roll * number for number in rolls)]


def _is(pattern: str, word: str) -> bool:
    return bool(re.fullmatch(pattern, word))


def _kind(word: str) -> str:
    return next((kind for kind, pattern in KINDS.items() if _is(pattern, word)), "")


def _ordinal(word: str) -> str:
    return word[:-2] if _is(r"\d\d?(?:st|nd|rd|th)", word) else ""


def _plain(text: str) -> str:
    text = re.sub(r"['’]", "", text.casefold()).replace("+", " plus ").replace("w/o", "without")
    text = re.sub(r"\bair[ -]def\w*", "airdefense", text).replace("a couple of", "2")
    text = re.sub(r"\b\d\d? ?(?::|-|to|vs?|against) ?\d\d?\b", "odds", text)
    figures = {word: str(number) for number, word in enumerate(NUMBER_WORDS.split())}
    return " ".join(figures.get(word, word) for word in re.findall(r"[^\W_]+", text))


class ChatReader:
    def __init__(self, game: Game) -> None:
        self.places = {place.id: place for place in game.world.places.values() if place.hex}
        self.places |= {
            _plain(game.world.site(city).name): city for city in select.places(game.world, "city")
        }
        self.places |= dict.fromkeys(("dam", "gorges", "tgd"), select.places(game.world, "dam")[0])
        self.kinds = {
            kind: frozenset(
                id_ for id_, c in game.counters.items() if select.picks_counter(game, kind, c, False)
            )
            for kind in KINDS
        }
        self.remarks = lru_cache(1024)(self._remarks)

    def _remarks(self, line: str) -> tuple[Remark, ...]:
        sentences = re.findall(
            r"([^.!?;]+)([.!?;]*)", re.sub(r"(?i)\b(then|after that)\b", r"; \1", line[:LONGEST])
        )
        return tuple(self._remark(_plain(text), "?" in end) for text, end in sentences if _plain(text))

    def _remark(self, text: str, is_question: bool) -> Remark:
        words = text.split()
        places = tuple(self.places[word] for word in words if word in self.places)
        is_tentative = is_question or bool(re.search(rf"\b(?:{TENTATIVE})\b", text))
        return Remark(text, is_tentative, places, tuple(self._mentions(words)), self._air(words))

    def _mentions(self, words: list[str]) -> Iterator[Mention]:
        for at, word in enumerate(words):
            before, after = words[at - 1] if at else "", words[at + 1] if words[at + 1 :] else ""
            # A bare figure is a unit's only where it cannot be a price or a die.
            is_bare = _is(r"[1-6]\d", word) and (before == "the" or not at or _kind(after) not in ("", "air"))
            if number := _ordinal(word) or (word if is_bare else ""):
                numbered = {id_ for ids in self.kinds.values() for id_ in ids if id_.endswith(f"-{number}")}
                of_kind = numbered & self.kinds.get(_kind(after), frozenset())
                yield Mention(frozenset(of_kind or numbered), True, self._role(words, at))
            elif (kind := _kind(word)) and not (_ordinal(before) or _kind(before) or _is(r"\d\d", before)):
                yield Mention(self.kinds[kind], False, self._role(words, at))

    def _role(self, words: list[str], at: int) -> Role:
        def outside_list(run: list[str]) -> list[str]:
            return [w for w in run if not (_is(rf"{FILLER}|an?|\d", w) or _ordinal(w) or _kind(w))]

        before, after = outside_list(words[:at]), outside_list(words[at + 1 :])
        head, tail = before[-1] if before else "", after[0] if after else ""
        is_denied = any(_is(DENIAL, word) for word in words[max(0, at - 3) : at])
        # In `the 22nd, the 40th stays` the verb is the 40th's alone.
        between = words[at + 1 : words.index(tail, at + 1)] if tail else []
        is_subject = not any(map(_ordinal, between)) or ("and" in between and not tail.endswith("s"))
        if (_is(STAYS, tail) and is_subject) or (is_denied and not _is(ATTACK, tail)):
            return Role.STAYS
        if (
            _is(JOINS, head)
            or head in self.places
            or (_is(HELPS, tail) and head != "your")
            or not (head or tail)
        ):
            return Role.JOINS
        return Role.LEADS if not head or _is(OPENS, head) else Role.OTHER

    def _air(self, words: list[str]) -> tuple[int | None, Role] | None:
        for at in (at for at, word in enumerate(words) if _kind(word) == "air"):
            before = [word for word in words[:at] if not _is(r"my|our|the|of|and|remaining", word)][::-1]
            last, role = before[0] if before else "", self._role(words, at)
            if "your" in before[:2] or last == "by":
                continue
            if role is Role.STAYS:
                return 0, role
            numbered = next((n for n, word in enumerate(before) if not _is(r"\d\w\w", word)), len(before))
            count = int(last) if _is(r"\d", last) else {"a": 1, "an": 1, "last": 1, "both": 2}.get(last)
            return numbered or count, role
        return None
