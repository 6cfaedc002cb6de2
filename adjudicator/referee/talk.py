"""What the chat says about a roll or a declaration. It is evidence for a reading, and never needed."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property, lru_cache

from adjudicator.engine.pieces import Piece
from wargame.places import Place
from wargame.world import World


@lru_cache(4096)
def _plain(text: str) -> list[str]:
    """Its words as they are typed in a hurry: no accents, no capitals, and 4 for 4th."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+(?:/[^\W_]+)*", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", bare.replace("ł", "l")))


def _says(lines: Iterable[str], pattern: str) -> bool:
    return bool(pattern) and any(re.search(rf"\b(?:{pattern})\b", line, re.IGNORECASE) for line in lines)


class Talk:
    def __init__(self, latest: Iterable[str], earlier: Iterable[str], picked: Iterable[str] = ()) -> None:
        """`latest` is what has been said since the last roll; `earlier` goes further back."""
        self._latest, self._earlier = list(latest), list(earlier)
        self.picked = frozenset(picked)
        """Pieces that are chosen as attackers and have no target, which is as good as naming them."""

    @cached_property
    def _words(self) -> list[str]:
        return _plain(" ".join(self._latest or self._earlier[-3:]))

    def has(self, pattern: str) -> bool:
        return _says((*self._latest, *self._earlier), pattern)

    def has_just(self, pattern: str) -> bool:
        return _says(self._latest, pattern)

    def names_amount(self, amount: int | None) -> bool:
        return amount is not None and str(amount) in self._words

    def names_place(self, world: World, place: Place | None) -> bool:
        if place is None or not self._words:
            return False
        text = f" {' '.join(self._words)} "
        return any(
            name and f" {' '.join(_plain(name))} " in text for name in (place.id, world.site(place).name)
        )

    def names_piece(self, world: World, piece: Piece) -> bool:
        """By its hex, by its number, or else by the longest word of its name."""
        if piece.id in self.picked or (piece.on_map and self.names_place(world, piece.place)):
            return True
        words = _plain(piece.counter.name) if self._words else []
        numbers = [word for word in words if any(map(str.isdigit, word))]
        return bool(words) and (numbers[0] if numbers else max(words, key=len)) in self._words
