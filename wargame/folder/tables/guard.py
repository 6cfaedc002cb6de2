"""The apostrophe that keeps a spreadsheet from running a cell that we write, or taking it for something else."""

import re

from wargame.folder.tables.damage import MONTH, damage

_FORMULA = tuple("=+-@＝＋－＠")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,10})(\.\d{0,8}[1-9])?")
_MONTH = rf"(?:{MONTH}|january|february|march|april|june|july|august|(?:septem|octo|novem|decem)ber)\.?"
_CONVERTED = "|".join(
    (
        r"[$€£(]? ?\.?\d[\d.,]*(e[+-]?\d+)? ?[%€)-]?",  # 007, 1.50, 1E5, 50%, (4)
        r"(0?\d|1[0-2]) ?[-/] ?\d+|\d+ ?[-/] ?(0?\d|1[0-2])",  # 1-2, 3/82
        r"\d+[-/.]\d+[-/.]\d+|\d+ \d+/\d+",  # 2-3-4, 1 1/2
        r"\d+(:\d*)+([.,]\d+)?( ?[ap]m?)?|\d\d? ?[ap]m|\d\d? [ap]",  # 12:30, 2 pm
        rf"\d+[-/. ]*{_MONTH}([-/, ]*\d+)?|{_MONTH}[-/ ]*\d+([-/, ]+\d+)?",  # 3 Mar, June 1941
        r"true|false",
    )
)
_YEAR = re.compile(r"0\d")
"""An apostrophe before these is a year's, as in '09, so a space of no width guards them."""


def _needs_guard(text: str) -> bool:
    bare = text.lstrip("'")
    if _PLAIN_NUMBER.fullmatch(bare):
        return bare.startswith("-") and bare != text
    if bare.startswith((*_FORMULA, "# ", "```")) or damage(bare):
        return True
    return bool(re.fullmatch(_CONVERTED, bare, re.IGNORECASE)) and not _YEAR.fullmatch(bare)


def guarded(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would change it, or if we would not read it back."""
    if _YEAR.fullmatch(text):
        return f"\u200b{text}"
    return f"'{text}" if _needs_guard(text) else text


def unguarded(text: str) -> str:
    """The inverse of `guarded`. It leaves 's-Hertogenbosch its apostrophe."""
    return text[1:] if text.startswith("'") and _needs_guard(text) else text
