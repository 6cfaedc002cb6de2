"""The places and counters that words of chat may name."""

import collections
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from adjudicator.referee.chat import english
from adjudicator.referee.chat.clauses import folded, split, words_of
from wargame.counters import Counter
from wargame.game import Game
from wargame.places import Place

LONGEST_NAME = 4
"""In words."""
LARGEST_GROUP = 6
"""Of units that a word like `the Czechs` names. `The Russians` names none in particular."""
_AFTER_LANDMARK = re.compile(rf"\b(?:{english.LANDMARK})$")


def cardinal(word: str) -> str:
    """4 for 4th."""
    return re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", word)


@lru_cache(4096)
def nicknames(name: str) -> tuple[str, ...]:
    """A unit's number, or else the longest word of its name but the first. The 237/2 is also the 237th."""
    words = [cardinal(word) for word in split(folded(name).replace("'", ""))]
    numbers = [word for word in words if any(map(str.isdigit, word))]
    whole = numbers[0] if numbers else max(words[1:] or words, key=len, default="")
    return whole, *re.findall(r"^(\d+)/", whole)


def goes_by(counter: Counter, word: str) -> bool:
    """By its number, or as one of `the Czechs`, `the Rifles` or `the marines`."""
    if not word.endswith("s"):
        return word in nicknames(counter.name)
    return not {word, word[:-1]}.isdisjoint(words_of(f"{counter.name} {counter.front.symbol}"))


class Names:
    def __init__(self, game: Game) -> None:
        self.game = game

    @cached_property
    def _places(self) -> dict[tuple[str, ...], list[Place]]:
        world, found = self.game.world, defaultdict[tuple[str, ...], list[Place]](list)
        for place in world.places.values():
            found[(place.id,) if place.id.isdigit() else words_of(place.id)].append(place)
            if (name := world.site(place).name) and place not in found[words_of(name)]:
                found[words_of(name)].append(place)
        return dict(found)

    @cached_property
    def _counters(self) -> dict[str, frozenset[str]]:
        found = defaultdict[str, frozenset[str]](frozenset)
        firsts = {id_: "".join(words_of(counter.name)[:1]) for id_, counter in self.game.counters.items()}
        uses = collections.Counter(firsts.values())
        for id_, counter in self.game.counters.items():
            # The only Lithuanian unit goes by that word too.
            for name in (*nicknames(counter.name), *[firsts[id_]] * (uses[firsts[id_]] == 1)):
                found[name] |= {id_}
        return dict(found)

    def places(self, words: Sequence[str]) -> Iterator[tuple[int, Place]]:
        """Each with the word that its name begins at."""
        for at in range(len(words)):
            if not _AFTER_LANDMARK.search(" ".join(words[max(at - 2, 0) : at])):
                for end in range(at + 1, min(at + LONGEST_NAME, len(words)) + 1):
                    yield from ((at, place) for place in self._places.get(tuple(words[at:end]), ()))

    def counters(self, word: str) -> frozenset[str]:
        """A lone figure is too common a word to stand for the 1/2, as `1st` does."""
        name = cardinal(word).lstrip("+-")
        found = self._counters.get(name) or self._counters.get(name.partition("/")[0], frozenset())
        if re.fullmatch(r"[+-]?\d", word):
            return frozenset(id_ for id_ in found if nicknames(self.game.counters[id_].name)[0] == name)
        return found

    def _meant(self, words: Sequence[str], at: int) -> frozenset[str]:
        """Of those that a word names, the ones that the words beside it fit: `XL Panzer` is no other panzer corps."""
        found = self.counters(words[at])
        for pair in pairwise(map(cardinal, words[max(at - 1, 0) : at + 2])) if len(found) > 1 else ():
            own = {id_: [*map(cardinal, words_of(self.game.counters[id_].name))] for id_ in found}
            if {"the", "of", "and"}.isdisjoint(pair) and any(pair in pairwise(name) for name in own.values()):
                found = frozenset(id_ for id_, name in own.items() if set(pair).issubset(name))
        return found

    def group(self, word: str) -> list[str]:
        units = (each for each in self.game.counters.values() if each.kind == "unit")
        found = [each.id for each in units if goes_by(each, word)] if word.endswith("s") and word[4:] else []
        return found if len(found) <= LARGEST_GROUP else []

    def in_order(self, line: str) -> tuple[Place | str, ...]:
        """The places and the counters' ids that a line may name."""
        words = words_of(line)
        # The 6 of `all six` is a count.
        naming = (at for at, word in enumerate(words) if words[at - 1 : at] != ("all",) or word[1:])
        counters = ((at, id_) for at in naming for id_ in self._meant(words, at))
        found: list[tuple[int, Place | str]] = [*self.places(words), *counters]
        after_the = (at for at in range(1, len(words)) if words[at - 1] in ("the", "my", "your"))
        found += ((at, id_) for at in after_the for id_ in self.group(words[at]))
        return tuple(named for _, named in sorted(found, key=lambda each: each[0]))
