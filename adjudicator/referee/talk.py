"""What the chat says about a roll or a declaration. It is evidence for a reading, and never needed."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from math import inf
from typing import NamedTuple

from adjudicator.engine.pieces import Piece
from adjudicator.rules.chat_words import folded
from wargame.places import Place
from wargame.world import World

DENIAL = r"\b(?:no|not|none|never|without|w/o|out of|\w+n['’]t|dont|wont|cant|sav(?:e|ing)|keep(?:ing)?)\b"
MUSING = (
    r"\?|\b(?:might|may|maybe|perhaps|if|could|would|should|needs?|hop(?:e|ing)|next (?:turn|time)|later)\b"
)
OF_THE_OTHER = MUSING + r"|\b(?:your?|yours)\b"
DISOWNING = (
    r"oops|whoops|sorry|ignore|disregard|mis-?click\w*|accident\w*|by mistake|wrong \w+|too (?:soon|early)"
)
AT_ONCE = 2
"""A remark that comes within so many events of a roll is about that roll."""
SWEEPING = (
    r"(?:{})(?: \w+){{0,2}} (?:both|all|each|every\w*|throughout|apiece|them|these|those|others?|rest)",
    r"(?:two|three|four|[2-4]|all|both)(?: attacks)?(?: (?:with|get|have|of my))?(?: an?)? (?:{})",
    r"(?:each|every)(?: \w+){{0,4}} (?:{})",
)
"""Ways to give a thing to more than one attack: `a plane on each`, `two planes`, `every attack has a plane`."""
ALL_IN = r"every(?:thing|one|body)(?! (?:else|but|except))|the (?:whole )?lot"
COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7}
ODDS = r"\b\d\d?(?::|-| to | against )\d\b"
"""Figures that name no unit."""
LANDMARK = r"(?i)\b(?:outside|near|beside|next to|(?:north|south|east|west) of) \w+"
"""A place that is neither the target nor where the attackers stand."""


class Line(NamedTuple):
    text: str
    side: str = ""
    """In whose log it stands."""
    at: int = 0


@lru_cache(4096)
def _plain(text: str) -> str:
    """Its words, each with a space on both sides."""
    return " ".join(["", *re.findall(r"[^\W_]+(?:/[^\W_]+)*", folded(text)), ""])


@lru_cache(4096)
def nicknames(name: str) -> tuple[str, ...]:
    """A unit's number, or else the longest word of its name. The 237/2 is also the 237th."""
    words = _plain(name).split()
    numbers = [word for word in words if any(map(str.isdigit, word))]
    whole = numbers[0] if numbers else max(words, key=len, default="")
    return tuple(f" {each} " for each in (whole, *re.findall(r"^(\d\d+)/", whole)))


@lru_cache(4096)
def _says(text: str, pattern: str) -> bool:
    return bool(pattern and re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE))


@lru_cache(4096)
def _affirms(text: str, pattern: str, unless: str = MUSING) -> bool:
    """Whether some clause has the words, and neither denies them, asks about them nor leaves them for later."""
    for clause in re.findall(r"(?:[^.,;:!?]|:(?= ?\d))+\??", text):
        found = re.search(rf"\b(?:{pattern})\b", clause, re.IGNORECASE)
        if found and not (
            re.search(DENIAL, clause[: found.start()], re.IGNORECASE)
            or re.search(unless, clause, re.IGNORECASE)
        ):
            return True
    return False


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

    @cached_property
    def _words(self) -> str:
        text = " ".join(line.text for line in self._latest or self._earlier[-3:])
        return _plain(re.sub(LANDMARK, "", re.sub(ODDS, "", text)))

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
        return any(_says(line.text, DISOWNING) for line in self._at_once)

    def of(self, side: str) -> "Talk":
        """All that one side has said of late."""
        return Talk(line for line in (*self._earlier, *self._latest) if line.side == side)

    def has(self, pattern: str) -> bool:
        return any(_says(line.text, pattern) for line in (*self._latest, *self._earlier))

    def sides_saying(self, pattern: str) -> set[str]:
        return {line.side for line in (*self._latest, *self._earlier) if _says(line.text, pattern)}

    def has_just(self, pattern: str) -> bool:
        return any(_says(line.text, pattern) for line in self._latest)

    def sides_declaring(self, pattern: str) -> set[str]:
        return {line.side for line in self._latest if _affirms(line.text, pattern, OF_THE_OTHER)}

    def still_stands(self, pattern: str, since: int, world: World, place: Place | None) -> bool:
        """Whether words from before the last roll may be meant for this place, though others were used at `since`."""
        sweeping = "|".join(each.format(pattern) for each in SWEEPING)
        return any(
            _affirms(line.text, pattern)
            and (line.at > since or _says(line.text, sweeping) or Talk([line]).names_place(world, place))
            for line in self._earlier
        )

    def called_out(self, kind: str, right: str) -> str:
        """The outcome that is given straight after the roll, if that is never put right."""
        found = [line.text for line in self._at_once if line in self._latest]
        if not (found and _affirms(found[0], kind) and self.belies(kind, right, is_outcome=True)):
            return ""
        return next(re.finditer(rf"\b(?:{kind})\b", found[0], re.IGNORECASE))[0]

    def belies(self, kind: str, right: str, is_outcome: bool) -> bool:
        """Whether it has words of a kind, such as a result, and never the right ones."""
        lines = self._afterwards if is_outcome else self._latest
        return any(_affirms(line.text, kind) for line in lines) and not any(
            _says(line.text, right) for line in lines
        )

    @property
    def fewest_attackers(self) -> float:
        """From `all three` or `everything`."""
        counts = {ALL_IN: inf, **{f"all (?:{word}|{count})": count for word, count in COUNTS.items()}}
        said = (line.text for line in self._latest)
        return max((n for text in said for words, n in counts.items() if _affirms(text, words)), default=0)

    def names_amount(self, amount: int | None) -> bool:
        return amount is not None and f" {amount} " in self._words

    def names_place(self, world: World, place: Place | None) -> bool:
        return self.first_mention(world, place) is not None

    def has_just_named(self, world: World, place: Place | None) -> bool:
        return bool(self._latest) and self.names_place(world, place)

    def names_piece(self, world: World, piece: Piece) -> bool:
        return piece.id in self.picked or self.first_mention(world, piece=piece) is not None

    def first_mention(
        self, world: World, place: Place | None = None, piece: Piece | None = None
    ) -> int | None:
        """How far into the talk a place is named, or a piece, which may go by its hex."""
        if not self._words.strip():
            return None
        place = place or (piece.place if piece and piece.on_map else None)
        names = [_plain(name) for name in (place.id, world.site(place).name) if name] if place else []
        found = map(self._words.find, [*names, *nicknames(piece.counter.name)] if piece else names)
        return min((at for at in found if at >= 0), default=None)
