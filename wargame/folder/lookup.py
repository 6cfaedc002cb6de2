"""Matching what a cell says to the thing that it names."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from itertools import filterfalse

from wargame.folder import cells
from wargame.folder.faults import did_you_mean, quoted
from wargame.text import straightened

# Comparing a slip with every name is slow on a monster map, and a thousand hints help nobody.
MOST_COMPARISONS = 200_000


def _loose(name: str) -> str:
    """The same for `Forest` and `forest`, for either apostrophe, and for `0203`, `203` and `203.0`."""
    if "e+" in name.lower():
        with suppress(ValueError):
            name = str(cells.number(name))
    whole, _, part = name.replace(",", ".").partition(".")
    if whole.isdecimal() and (not part or part.isdecimal()):
        return f"{whole.lstrip('0')}.{part.rstrip('0')}"
    return straightened(name).casefold()


class Names:
    """Every name of one kind. Calling it gives a name's proper spelling, or raises ValueError."""

    def __init__(self, kind: str, known: Collection[str], *, checked: bool = True) -> None:
        self.kind, self.known = kind, known
        self._checked = checked
        """False when the table that gives these names is unreadable: one fault is enough."""
        self.also: Callable[[], Iterable[str]] = tuple
        """Other words to offer for a slip."""
        self.otherwise = ""
        """What to say when nothing is near."""
        self._hints: dict[str, str] = {}
        self._spellings: dict[bool, dict[str, list[str]]] = {}

    def find(self, text: str) -> str | None:
        if text in self.known:
            return text
        found = self._spelt_like(text)
        return found[0] if len(found) == 1 else None

    def __call__(self, text: str) -> str:
        if text in self.known:
            return text
        if (found := self.find(text)) is not None:
            return found
        if not self._checked:
            raise ValueError("")
        if several := self._spelt_like(text):
            raise ValueError(f"{quoted(text)} could be {' or '.join(several)}. Format the column as text.")
        raise ValueError(self.unknown(text))

    def unknown(self, text: str) -> str:
        if text not in self._hints and len(self._hints) * len(self.known) < MOST_COMPARISONS:
            self._hints[text] = did_you_mean(text, (*self.known, *self.also())) or self.otherwise
        return f"There is no {self.kind} {quoted(text)}. {self._hints.get(text, '')}".strip()

    def _spelt_like(self, text: str) -> list[str]:
        loose = _loose(text)
        # Most names are hex numbers, and a word need not be compared with those.
        word = loose[:1].isalpha() or loose.startswith("!")
        if word not in self._spellings:
            spellings = self._spellings[word] = {}
            for name in filterfalse(str.isdecimal, self.known) if word else self.known:
                spellings.setdefault(_loose(name), []).append(name)
        return self._spellings[word].get(loose, [])
