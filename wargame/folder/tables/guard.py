"""What keeps a spreadsheet from running a cell that we write, or taking it for something else."""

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
NO_WIDTH = "\u200b"
"""Makes a cell text to a spreadsheet, and is dropped on reading. An apostrophe would not do: `'09` is a year."""


def _needs_apostrophe(text: str) -> bool:
    """Stored tables depend on this, so it must never change."""
    bare = text.lstrip("'")
    return bare.startswith((*_FORMULA, "# ", "```")) or bool(damage(bare))


def guarded(text: str) -> str:
    """So that a spreadsheet neither runs nor changes it, and we read it back."""
    if _PLAIN_NUMBER.fullmatch(text):
        return text
    if _needs_apostrophe(text):
        return f"'{text}"
    return NO_WIDTH + text if re.fullmatch(_CONVERTED, text, re.IGNORECASE) else text


def unguarded(text: str) -> str:
    """Without the apostrophe that `guarded` adds. It leaves 's-Hertogenbosch its own."""
    return text[1:] if text.startswith("'") and _needs_apostrophe(text) else text
