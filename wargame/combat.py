"""What the words of a combat table mean: its headings, its rows and its results. Each raises ValueError."""

import re
from fractions import Fraction
from functools import cache
from typing import NamedTuple

HALF = -1

_NUMBER = r"\d{1,9}(?:[.,]\d{1,9})?"


def _fraction(text: str) -> Fraction:
    return Fraction(text.replace(",", "."))


def first_number(heading: str) -> Fraction:
    found = re.search(rf"[-+]?{_NUMBER}", heading.replace("−", "-").replace("–", "-"))
    if not found:
        raise ValueError(f'"{heading}" has no number in it.')
    return _fraction(found[0])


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


@cache
def duties(effects: str) -> tuple[Duty, ...]:
    """The owner's choices in `reduce or retreat 1`."""
    return tuple(map(_duty, effects.lower().split(" or ")))


def _duty(choice: str) -> Duty:
    duty = Duty()
    for effect in filter(str.strip, choice.split(",")):
        match effect.split():
            case ["retreat"]:
                duty = duty._replace(retreat=1)
            case ["retreat", hexes] if hexes.isdecimal():
                duty = duty._replace(retreat=int(hexes))
            case ["eliminate" | "reduce" | "exchange" as loss]:
                duty = duty._replace(loss=loss)
            case ["eliminate", "half"]:
                duty = duty._replace(loss="eliminate", amount=HALF)
            case ["eliminate" | "lose" as loss, amount] if amount.isdecimal():
                duty = duty._replace(loss=loss, amount=int(amount))
            case _:
                raise ValueError(
                    f'There is no effect "{effect.strip()}". Choose from: eliminate, eliminate half, '
                    "eliminate 2, reduce, lose 2, retreat 2, exchange."
                )
    return duty
