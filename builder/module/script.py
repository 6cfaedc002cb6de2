"""Steps for the toolbar to take, one after another, as hidden stock buttons that fire one another's hotkeys.

An expression has no loop and no variable, so these are a button's loop and a global property. The engine trims
the spaces from the ends of a property.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from xml.etree.ElementTree import Element

from vassal_io.write import components as parts
from vassal_io.write.keys import Key, named
from vassal_io.write.text import expression, label, markup, quoted

Code = str
"""BeanShell."""
TRUE, FALSE = "true", "false"


class _Bracketed(str):
    """Code that can shed its brackets. Each level of them doubles the time that the engine takes to parse it."""

    sign = ""

    @classmethod
    def of(cls, code: Code, sign: str) -> Code:
        made = cls(f"({code})")
        made.sign = sign
        return made


def _bare(code: Code, *signs: str) -> Code:
    return code[1:-1] if isinstance(code, _Bracketed) and code.sign in signs else code


def all_of(*codes: Code) -> Code:
    return _joined("&&", codes, FALSE, TRUE)


def any_of(*codes: Code) -> Code:
    return _joined("||", codes, TRUE, FALSE)


def _joined(sign: str, codes: Iterable[Code], settles: Code, idle: Code) -> Code:
    left = list(dict.fromkeys(code for code in codes if code != idle))
    if settles in left:
        return settles
    if not left[1:]:
        return next(iter(left), idle)
    return _Bracketed.of(sign.join(_bare(code, sign, "&&") for code in left), sign)


def negated(code: Code) -> Code:
    return {TRUE: FALSE, FALSE: TRUE}.get(code) or f"!({_bare(code, '&&', '||', '?')})"


def choice(test: Code, yes: Code, no: Code = '""') -> Code:
    if test in (TRUE, FALSE):
        return yes if test == TRUE else no
    return _Bracketed.of(f"{_bare(test, '&&', '||')}?{_bare(yes, '?')}:{_bare(no, '?')}", "?")


def _whole(code: Code) -> str:
    return expression(_bare(code, "&&", "||", "?"))


def text(name: str) -> Code:
    """A property as text. Left to itself, the engine would take `0203` for a number."""
    return f'GetString("{name}")'


def words(plain: str) -> Code:
    """A user's text, for chat."""
    return quoted(markup(plain))


def among(value: Code, known: Iterable[str]) -> Code:
    listed = "|".join(known)
    return f'{quoted(f"|{listed}|")}.contains("|"+{value}+"|")' if listed else FALSE


class Script:
    def __init__(self, prefix: str) -> None:
        self._prefix, self._numbers = prefix, count(1)
        self._buttons: list[Element] = []
        self._setters: dict[str, list[Callable[[], Element]]] = {}
        self._steps: list[Key] = []
        self.forget = named(f"{prefix} forget")
        """Blanks every variable."""

    def _key(self) -> Key:
        key = named(f"{self._prefix} {next(self._numbers)}")
        self._steps.append(key)
        return key

    def variable(self, name: str, first: Code | None = None) -> str:
        """A new one, which is forgotten with the rest. With `first`, a step sets it to that."""
        name = f"{self._prefix}{name}{next(self._numbers)}"
        self._setters[name] = [partial(parts.property_setter, self.forget, "")]
        if first is not None:
            self.set(name, first)
        return name

    def keep(self, *names: str) -> None:
        """Properties that others set, or that are not to be forgotten. `set` makes one too."""
        for name in names:
            self._setters.setdefault(name, [])

    def set(self, name: str, code: Code | Callable[[], Code], on: Key | None = None) -> None:
        """A step; or with `on`, what that key does. Code that is given as a function is asked for last."""
        key = on or self._key()
        self._setters.setdefault(name, []).append(
            lambda: parts.property_setter(key, _whole(code() if callable(code) else code))
        )

    def append(self, name: str, code: Code) -> None:
        self.set(name, f"{text(name)}+{code}")

    def ask(self, question: str, choices: Iterable[Code]) -> Code:
        """The choice that was made, as it was given; empty if the player closed the question."""
        name = self.variable("Answer", '""')
        shown = [expression(f'"<html>"+{each}') for each in choices]
        self._setters[name].append(partial(parts.property_choice, self._key(), label(question), shown))
        return f'{text(name)}.replace("<html>","")'

    def say(self, code: Code) -> None:
        self._buttons.append(parts.action(self._prefix, self._key(), report=expression(code)))

    def fire(self, *keys: Key) -> None:
        self._steps += keys

    def broadcast(self, sends: Key, match: tuple[str, str, str], when: Code = "") -> None:
        self._buttons.append(parts.broadcast(self._prefix, self._key(), sends, match, when))

    @contextmanager
    def _block(self, make: Callable[[list[Key]], Element]) -> Iterator[None]:
        outer, self._steps = self._steps, []
        yield
        self._buttons.append(make(self._steps))
        self._steps = outer

    @contextmanager
    def on(self, key: Key) -> Iterator[None]:
        with self._block(lambda steps: parts.action(self._prefix, key, fires=steps)):
            yield

    @contextmanager
    def when(self, test: Code) -> Iterator[None]:
        key = self._key()
        with self._block(
            lambda steps: parts.action(self._prefix, key, when=_bare(test, "&&", "||"), fires=steps)
        ):
            yield

    @contextmanager
    def each(self, times: Code) -> Iterator[Code]:
        """Gives a number that counts from 0."""
        key, index = self._key(), f"{self._prefix}Index{next(self._numbers)}"
        with self._block(partial(parts.loop, self._prefix, key, times, index)):
            yield index

    def properties(self) -> Iterator[Element]:
        for name, setters in self._setters.items():
            yield parts.global_property(name, "", *(make() for make in setters))

    def components(self) -> list[Element]:
        return self._buttons
