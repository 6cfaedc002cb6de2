"""Conditions: a few tests that say when a rule applies. They are read as words, and never run as code.

As in a selector, every test must hold, `!` turns one round, and commas part alternatives:
`turn(3-5) unit(german armour) !into(city), losses(soviet) >= 20`.
"""

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache
from typing import Any, Literal, NamedTuple

from wargame.values import Number

Subject = Literal["game", "side", "unit", "place", "step", "route", "attack", "roll"]
"""What a test asks about. A setting has only some of these at hand: an allowance has no hex that is entered."""

Scope = tuple[Subject, ...]

GAME: Scope = ("game",)
SIDE: Scope = (*GAME, "side")
PLACE: Scope = (*SIDE, "place")
UNIT: Scope = (*PLACE, "unit")
STEP: Scope = (*UNIT, "step", "route")
LINE: Scope = (*PLACE, "step", "route")
SUPPORT: Scope = (*UNIT, "step")
ATTACK: Scope = (*PLACE, "step", "attack")
FIGHTER: Scope = (*ATTACK, "unit")
ROLL: Scope = (*UNIT, "roll")
SCOPES = {
    "game": GAME,
    "side": SIDE,
    "unit": UNIT,
    "step": STEP,
    "attack": ATTACK,
    "fighter": FIGHTER,
    "any": STEP + FIGHTER + ROLL,
}
"""By the word that follows `when ` in a setting's type; see `wargame.names`."""


class Word(NamedTuple):
    subject: Subject
    takes: str
    """What stands in its brackets: `turns`, `pieces`, `places`, `holding`, `option`, or a kind of id."""
    example: str
    counts: bool = False
    """Whether it is a number, which may be compared. On its own it then means "more than 0"."""


WORDS = {
    "turn": Word("game", "turns", "turn(3-5)"),
    "phase": Word("game", "phase", "phase(red-movement)"),
    "phasing": Word("game", "side", "phasing(red)"),
    "impulse": Word("game", "", "impulse >= 4", counts=True),
    "chit": Word("game", "counter", "chit(guard-corps)"),
    "scenario": Word("game", "scenario", "scenario(campaign)"),
    "option": Word("game", "option", "option(free-setup)"),
    "weather": Word("game", "weather", "weather(mud)"),
    "event": Word("game", "event", "event(thaw)"),
    "losses": Word("game", "pieces", "losses(red unit) >= 40", counts=True),
    "count": Word("game", "pieces", "count(red unit in city) >= 2", counts=True),
    "track": Word("game", "counter", "track(morale) < 5", counts=True),
    "held": Word("game", "holding", "held(city by red) >= 3", counts=True),
    "points": Word("game", "side", "points(red) >= 10", counts=True),
    "lead": Word("game", "side", "lead(red) >= 5", counts=True),
    "ratio": Word("game", "side", "ratio(red) >= 2", counts=True),
    "rolling": Word("roll", "action", "rolling(weather)"),
    "side": Word("side", "side", "side(red)"),
    "unit": Word("unit", "pieces", "unit(armour)"),
    "with": Word("unit", "pieces", "with(leader)", counts=True),
    "distance": Word("unit", "pieces", "distance(friendly leader) <= 3", counts=True),
    "in": Word("place", "places", "in(forest)"),
    "into": Word("step", "places", "into(city)"),
    "into-distance": Word("step", "pieces", "into-distance(friendly depot) > 6", counts=True),
    "from-zoc": Word("step", "", "from-zoc"),
    "into-zoc": Word("step", "", "into-zoc"),
    "across": Word("step", "hexside", "across(river)"),
    "up": Word("step", "hexside", "up(slope)"),
    "down": Word("step", "hexside", "down(slope)"),
    "climb": Word("step", "", "climb >= 2", counts=True),
    "along": Word("route", "route", "along(road)"),
    "attackers": Word("attack", "pieces", "attackers(armour)", counts=True),
    "defenders": Word("attack", "pieces", "defenders(infantry)", counts=True),
    "all-attackers": Word("attack", "pieces", "all-attackers(cavalry)"),
    "all-defenders": Word("attack", "pieces", "all-defenders(reduced)"),
}

STATES = (
    "friendly",
    "enemy",
    "same-formation",
    "reduced",
    "moved",
    "in-zoc",
    "unsupplied",
    "out-of-command",
    "bombarding",
    "overrunning",
    "disrupted",
)
"""Words that pick pieces by how they stand in play. They also pick counters that have them as a tag."""
MARKED = "marked:"
"""With a marker's id, it picks the pieces that wear it or stand under it, or the places where it lies."""
MOVED_BY = "moved:"
"""With a mode of movement, it picks the units that have gone so in this turn."""

SIGNS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
LAST_TURN = 1_000_000


class Test(NamedTuple):
    word: str
    argument: str = ""
    wanted: bool = True
    sign: str = ""
    number: Number = 0

    @property
    def subject(self) -> Subject:
        return WORDS[self.word].subject

    @property
    def ids(self) -> list[str]:
        """The alternatives in its brackets."""
        return self.argument.replace(",", " ").split()

    def passes(self, amount: Number | float) -> bool:
        return (SIGNS[self.sign](amount, self.number) if self.sign else amount > 0) == self.wanted


Condition = tuple[tuple[Test, ...], ...]
"""Alternatives. An empty setting is one alternative with no tests, so it always holds."""


class UnknownWord(ValueError):
    def __init__(self, word: str, argument: str) -> None:
        super().__init__(f'There is no test "{word[:60]}".')
        self.word, self.argument = word, argument


_TEST = re.compile(
    r"(?P<no>!\s*|not\s+)?(?P<word>[^\s(),!<>=]+)(?:\s*\((?P<argument>[^()]*)\))?"
    r"(?:\s*(?P<sign>!=|[<>=]+)\s*(?P<number>[^\s,]*))?\s*",
    re.IGNORECASE,
)
_JOINER = re.compile(r"(?:(?P<alternative>,|or\b)|and\b)\s*", re.IGNORECASE)


@cache
def parse(text: str) -> Condition:
    """Raises ValueError, with words for the game's designer."""
    text = text.replace("≥", ">=").replace("≤", "<=").replace("−", "-").replace("–", "-").strip()
    if re.search(r"[()]", re.sub(r"\([^()]*\)", "", text)):
        raise ValueError(
            "Its brackets do not pair up. Each test has one pair, and none lie inside another: "
            "turn(3) unit(armour), turn(4)."
        )
    groups: list[list[Test]] = [[]]
    at = 0
    while at < len(text):
        if found := _JOINER.match(text, at):
            groups += [[]] if found["alternative"] else []
        elif found := _TEST.match(text, at):
            groups[-1].append(_test(found))
        else:
            raise ValueError(f'"{text[at : at + 40]}" should start with a test, such as turn(3-5).')
        at = found.end()
    return tuple(tuple(group) for group in groups if group) or ((),)


def _test(found: re.Match[str]) -> Test:
    name, argument = found["word"].lower(), " ".join((found["argument"] or "").split())
    if name not in WORDS:
        raise UnknownWord(found["word"], argument)
    word, sign, wanted = WORDS[name], found["sign"] or "", not found["no"]
    if bool(word.takes) != bool(argument.strip(", ")):
        raise ValueError(f"Write {name} like this: {word.example}.")
    if not sign:
        if name.endswith("distance"):
            raise ValueError(f"Compare a distance with a number: {word.example}.")
        return Test(name, argument, wanted)
    if not word.counts:
        raise ValueError(f'{name} is not a number, so it takes no "{sign}". Write it like {word.example}.')
    if sign == "!=":
        sign, wanted = "=", not wanted
    sign = {"==": "=", "=>": ">=", "=<": "<="}.get(sign, sign)
    if sign not in SIGNS or not re.fullmatch(r"[-+]?\d{1,9}(\.\d{1,9}|/[1-9]\d{0,8})?", found["number"]):
        raise ValueError(f"Compare {name} with a number, by one of {' '.join(SIGNS)}: {name}(...) >= 2.")
    return Test(name, argument, wanted, sign, Fraction(found["number"]))


def tests(text: str) -> Iterator[Test]:
    return (test for group in parse(text) for test in group)


def measure(text: str) -> Test:
    """The one number that a `per` setting names. Raises ValueError."""
    first, *others = [*tests(text)] or [Test("turn")]
    if others or first.sign or not (first.wanted and WORDS[first.word].counts):
        raise ValueError("This should be one test that counts, with no comparison: attackers(engineer).")
    return first


@cache
def spans(text: str, of: str = "turn") -> tuple[range, ...]:
    """`3`, `3-5`, `3 to 5`, `6+`, `2 or less`, `odd` or `even`, with commas between. Raises ValueError."""
    text = re.sub(r"(?<=\d)\s*(?:[-–]|to)\s*(?=\d)", "-", text.lower())
    text = re.sub(r"\s+or less", "<", re.sub(r"\s+or (more|later)", "+", text))
    ranges = []
    for part in text.replace(",", " ").split():
        found = re.fullmatch(r"(\d{1,5})(?:-(\d{1,5})|([+<]))?", part)
        if part in ("odd", "even"):
            ranges.append(range(1 if part == "odd" else 2, LAST_TURN, 2))
        elif found and int(found[2] or found[1]) >= int(found[1]):
            first = -LAST_TURN if found[3] == "<" else int(found[1])
            ranges.append(range(first, LAST_TURN if found[3] == "+" else int(found[2] or found[1]) + 1))
        else:
            raise ValueError(f'"{part[:40]}" is no {of}. Write 3, 3-5, 6+, 2 or less, or odd.')
    return tuple(ranges)


def among(text: str, number: int) -> bool:
    return any(number in span for span in spans(text))


@cache
def parted(argument: str, joiner: str) -> tuple[str, str]:
    """The two halves of `red unit in city` or `city by red`. The second may be empty."""
    before, _, after = f" {argument} ".partition(f" {joiner} ")
    return before.strip(), after.strip()


def option_of(argument: str) -> tuple[str, str]:
    """The id and the choice in `mud = random`. With no choice it means any but the default."""
    id_, _, choice = argument.partition("=")
    return id_.strip(), choice.strip()


def words_in_use(game: Any) -> frozenset[str]:
    """Every test that a game's conditions have, and every word in their brackets."""
    texts = _conditions_in((game.rules, game.sequence, game.actions))
    return frozenset(
        word.lstrip("!") for text in texts for test in tests(text) for word in (test.word, *test.ids)
    )


def _conditions_in(settings: Any) -> Iterator[str]:
    if isinstance(settings, str | int | None):
        return
    if is_dataclass(settings):
        for name, is_condition in _fields_of(settings.__class__):
            if is_condition:
                yield getattr(settings, name)
            else:
                yield from _conditions_in(getattr(settings, name))
    elif isinstance(settings, tuple | Mapping):
        for each in settings if isinstance(settings, tuple) else settings.values():
            yield from _conditions_in(each)


@cache
def _fields_of(shape: Any) -> list[tuple[str, bool]]:
    """Each with whether it holds a condition."""
    return [
        (field.name, str(getattr(field.type, "__metadata__", ("",))[0]).startswith("when "))
        for field in fields(shape)
    ]
