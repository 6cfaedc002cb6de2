"""What spreadsheets do to text that they take for a formula, a date or a time, and the guard against it."""

import re

from wargame.folder.faults import quoted

# As Excel abbreviates them in English, German, French, Spanish, Italian, Dutch and Polish.
_MONTH = (
    "(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|mrz|mär|mai|okt|dez|janv|févr|mars|avr|juin|juil|août|déc"
    "|ene|abr|ago|dic|gen|mag|giu|lug|set|ott|mrt|mei|sty|lut|kwi|maj|cze|lip|sie|wrz|paź|lis|gru)"
)
_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?"
_DATE = re.compile(
    rf"\d\d?(?:-|\. ?){_MONTH}\.?(?:-\d\d)?|{_MONTH}[-.]\d\d"
    rf"|(?:(?:19|20)\d\d([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:19|20)\d\d|\d\d/\d\d/\d\d)"
    rf"(?:[ t]{_CLOCK})?",
    re.IGNORECASE,
)
_TIME = re.compile(r"\d\d?:0\d|\d{1,3}:\d\d:00(?: ?[ap]m)?", re.IGNORECASE)
_ERROR = re.compile(r"#(?:[A-ZÄ/0]{3,8}[!?]|N/A|NV)|Err:\d{3}")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
_SPACE = re.compile("[\n\r\t\x0b\u00a0\u202f\u2028\u2029]+")
_FORMULA = tuple("=+-@＝＋－＠")


def tidied(text: str) -> str:
    """One line, with no space at either end."""
    if text.isprintable():
        return text.strip()
    return _SPACE.sub(" ", text).replace("\ufeff", "").replace("\u200b", "").strip()


def damage(text: str) -> str:
    """Why a cell cannot be what its author typed, or nothing."""
    if not text.isprintable() and (found := _CONTROL.search(text)):
        return f"The cell holds the invisible character U+{ord(found[0]):04X}. Type it again."
    if "\ufffd" in text:
        return f"{quoted(text)} has lost a letter to a wrong code page. Type it again, and save as UTF-8."
    if _ERROR.fullmatch(text):
        return f"The cell shows the spreadsheet error {text}. Mend its formula, or format it as text."
    for pattern, kind, typed in ((_DATE, "date", "1-2 or 1/2"), (_TIME, "time", "3:1")):
        if pattern.fullmatch(text):
            return (
                f"{quoted(text)} is a {kind}: spreadsheets turn entries like {typed} into {kind}s. "
                f"Format the column as text and type it again. If you mean it, make the cell '{text}."
            )
    return ""


def _needs_guard(text: str) -> bool:
    bare = text.lstrip("'")
    return bare.startswith(_FORMULA) or bare.startswith("# ") or bool(damage(bare))


def guarded(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would run it, or if we would not read it back."""
    if re.fullmatch(r"-\d+(\.\d+)?", text):
        return text
    return f"'{text}" if _needs_guard(text) else text


def unguarded(text: str) -> str:
    """The inverse of `guarded`. It leaves 's-Hertogenbosch its apostrophe."""
    return text[1:] if text.startswith("'") and _needs_guard(text) else text
