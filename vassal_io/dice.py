"""What a module rolls: its dice buttons, and what it gets from `Random()`."""

import re
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from vassal_io.buildfile import children, flag, kind, number
from vassal_io.reports import ReportFormat, report_format

BUTTONS = ("DiceButton", "InternetDiceButton", "SpecialDiceButton", "RandomTextButton")
MOST_DICE = 1000
# Fields that can hold nothing but numbers: results, and arithmetic on them.
_NUMERIC = re.compile(r"(?=.*[a-z])(?:result\d*+|numericalTotal|rawRolls|[\d\s()*+%/-])++")


class Face(NamedTuple):
    text: str
    value: int


class DiceButton(NamedTuple):
    name: str
    sides: tuple[int, ...]
    """How many sides each of its dice has."""
    each: int = 0
    """Added to every die."""
    extra: int = 0
    """Added to the total."""
    totalled: bool = False
    plain: bool = True
    """False if players are asked what to roll, only some dice are kept, or its dice are not known."""
    report: ReportFormat | None = None
    faces: tuple[tuple[Face, ...], ...] = ()
    """Of each symbolic die."""
    shown_by: Literal["button", "report", "global property", "piece property"] = "button"
    """Where a log has the result. A property is one that `Random()` sets, and goes by `name`."""


def dice_button(element: Element) -> DiceButton:
    name = element.get("name", element.get("label", ""))
    if kind(element) == "SpecialDiceButton":
        faces = tuple(
            tuple(
                Face(face.get("text", ""), number(face, "value")) for face in children(die, "SpecialDieFace")
            )
            for die in children(element, "SpecialDie")
        )
        report = report_format(element.get("format", ""), lambda field: field == "numericalTotal")
        return DiceButton(name, tuple(map(len, faces)), report=report, faces=faces)
    has_words = kind(element) == "RandomTextButton" and bool(element.get("faces"))
    return DiceButton(
        name,
        (number(element, "nSides", 6),) * min(number(element, "nDice", 2), MOST_DICE),
        each=number(element, "plus"),
        extra=number(element, "addToTotal"),
        totalled=flag(element, "reportTotal"),
        plain=not (flag(element, "prompt") or flag(element, "keepDice") or has_words),
        report=report_format(
            element.get("reportFormat", ""), lambda field: not has_words and _NUMERIC.fullmatch(field)
        ),
        shown_by="report" if kind(element) == "InternetDiceButton" else "button",
    )
