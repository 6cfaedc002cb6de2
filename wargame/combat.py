"""What the words of a combat table mean: its headings, its rows and its results. Each raises ValueError."""

import re
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

HALF = -1

_NUMBER = r"\d{1,9}(?:[.,]\d{1,9})?"


def _fraction(text: str) -> Fraction:
    return Fraction(text.replace(",", "."))


@cache
def span(heading: str) -> tuple[Fraction, Fraction]:
    """The least and the most that a heading names: `4`, `2-3`, `-1 to -2`, or as tables print them, `-6,5`."""
    text = heading.replace("−", "-").replace("–", "-")
    found = re.search(r"([-+]?)(\d{1,9})((?:,\d{1,9})+)", text)
    if found and not re.search(r"[\d%]", text[: found.start()] + text[found.end() :]):
        listed = [int(found[1] + digits) for digits in (found[2], *found[3].split(",")[1:])]
        # Any other comma is a decimal one.
        if all(abs(one - other) == 1 for one, other in pairwise(listed)):
            return Fraction(min(listed)), Fraction(max(listed))
    if found := re.fullmatch(r"([<>])\s*([-+]?\d{1,9})\s*%?", text):
        next_one = Fraction(int(found[2]) + (1 if found[1] == ">" else -1))
        return next_one, next_one
    # A dash between two numbers is no minus, and the second takes the sign of the first.
    found = re.search(rf"([-+]?)({_NUMBER})(?:\s*(-|/|,|to)\s*([-+]?)({_NUMBER}))?", text, re.IGNORECASE)
    if not found:
        raise ValueError(f'"{heading}" has no number in it.')
    ends = [_fraction(found[1] + found[2])]
    if found[5]:
        ends.append(_fraction((found[4] or found[1] * (found[3].lower() != "to")) + found[5]))
    return min(ends), max(ends)


def first_number(heading: str) -> Fraction:
    return span(heading)[0]


def covers(row: str, roll: int) -> bool:
    """Whether a row's label names a roll, as `2-3` does, or takes it in, as `7+` and `1 or less` do."""
    least, most = span(row)
    below = re.search(r"[<≤]|\d\s*[-−–]$|less|lower|under|below|fewer|up to", row, re.IGNORECASE)
    above = re.search(r"[>≥]|\d\s*\+|more|higher|greater|over|above|up$", row, re.IGNORECASE)
    return bool((below or least <= roll) and (above or roll <= most))


@cache
def threshold(heading: str, odds: str) -> Fraction:
    """The least odds that a column stands for."""
    if odds != "ratio":
        return first_number(heading) / (100 if odds == "percentage" else 1)
    found = re.search(rf"({_NUMBER})\s*(?:[-:/–]|to)\s*({_NUMBER})", heading, re.IGNORECASE)
    if not found or not _fraction(found[2]):
        raise ValueError(f'"{heading}" is not a ratio such as 3:1 or 3 to 1.')
    return _fraction(found[1]) / _fraction(found[2])


class Duty(NamedTuple):
    """One way to meet a result."""

    loss: str = ""
    """`eliminate`, `reduce`, `lose`, `exchange`, or empty."""
    amount: int | None = None
    """Units eliminated or steps lost; None for all, and HALF for at least half."""
    retreat: int = 0
    disrupt: bool = False

    @property
    def wipes_out(self) -> bool:
        return self.loss == "eliminate" and self.amount is None


@cache
def duties(effects: str) -> tuple[Duty, ...]:
    """The owner's choices in `reduce or retreat 1`."""
    return tuple(map(_duty, effects.lower().split(" or ")))


def _duty(choice: str) -> Duty:
    duty = Duty()
    for effect in filter(str.strip, choice.split(",")):
        match effect.split():
            case ["disrupt"]:
                duty = duty._replace(disrupt=True)
            case ["retreat"]:
                duty = duty._replace(retreat=1)
            case ["retreat", hexes] if hexes.isdecimal():
                duty = duty._replace(retreat=int(hexes))
            case ["eliminate" | "reduce" | "exchange" as loss]:
                duty = duty._replace(loss=loss)
            case ["eliminate" | "exchange" as loss, "half"]:
                duty = duty._replace(loss=loss, amount=HALF)
            case ["eliminate" | "lose" as loss, amount] if amount.isdecimal():
                duty = duty._replace(loss=loss, amount=int(amount))
            case _:
                raise ValueError(
                    f'There is no effect "{effect.strip()}". Choose from: eliminate, eliminate half, '
                    "eliminate 2, reduce, lose 2, retreat 2, exchange, exchange half, disrupt."
                )
    return duty
