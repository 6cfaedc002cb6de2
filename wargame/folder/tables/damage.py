"""What spreadsheets do to text that they take for a formula, a date or a time."""

import re

from wargame.folder.faults import quoted

# As Excel abbreviates them in English, German, French, Spanish, Italian, Dutch and Polish.
MONTH = (
    "(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|mrz|mär|mai|okt|dez|janv|févr|mars|avr|juin|juil|août|déc"
    "|ene|abr|ago|dic|gen|mag|giu|lug|set|ott|mrt|mei|sty|lut|kwi|maj|cze|lip|sie|wrz|paź|lis|gru)"
)
_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?"
# Left for `re` to compile on first use: most games never need them.
_NAMED_DATE = rf"(?i)\d\d?(?:-|\. ?){MONTH}\.?(?:-\d\d)?|{MONTH}[-.]\d\d"
_DATE = (
    r"(?i)(?:(?:19|20)\d\d([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:19|20)\d\d|\d\d/\d\d/\d\d)"
    rf"(?:[ t]{_CLOCK})?"
)
_TIME = r"(?i)\d\d?:0\d|\d{1,3}:\d\d:00(?: ?[ap]m)?"
_ERROR = r"#(?:[A-ZÄ/0]{3,8}[!?]|N/A|NV)|Err:\d{3}"
_CONTROL = "[\x00-\x1f\x7f-\x9f\ufffe\uffff]"
_SPACE = "[\n\r\t\x0b\u00a0\u202f\u2028\u2029]+"
_DATE_SHAPE = re.compile(r"\d+[-/.]\d+[-/.]\d|\d+:\d|(\d+[-.] ?[^\W\d]|[^\W\d]{3,4}[-.]\d\d$)")
_UNCALCULATED = " (a formula with no stored value)"


def tidied(text: str) -> str:
    """One line, with no space at either end."""
    if text.isprintable():
        return text.strip()
    return re.sub(_SPACE, " ", text).replace("\ufeff", "").replace("\u200b", "").strip()


def uncalculated(address: str) -> str:
    """What stands for a formula that was saved without its value."""
    return f"={address}{_UNCALCULATED}"


def is_set_aside(heading: str) -> bool:
    return heading.startswith("#") and not re.fullmatch(_ERROR, heading)


def damage(text: str, *, prose: bool = False) -> str:
    """Why a cell cannot be what its author typed, or nothing. In prose, dates and the like may be meant."""
    if text.endswith(_UNCALCULATED):
        return (
            f"Cell {text[1:].removesuffix(_UNCALCULATED)} is a formula whose value was not saved. "
            "Open the workbook in a spreadsheet, recalculate it and save it, or type the value."
        )
    if not text.isprintable() and (found := re.search(_CONTROL, text)):
        return f"The cell holds the invisible character U+{ord(found[0]):04X}. Type it again."
    if prose:
        return ""
    if "\ufffd" in text:
        return f"{quoted(text)} has lost a letter to a wrong code page. Type it again, and save as UTF-8."
    if text.startswith(("#", "Err:")) and re.fullmatch(_ERROR, text):
        return f"The cell shows the spreadsheet error {text}. Mend its formula, or format it as text."
    if not (shape := _DATE_SHAPE.match(text)):
        return ""
    if re.fullmatch(_NAMED_DATE if shape[1] else _DATE, text):
        cause = "is a date: spreadsheets turn entries like 1-2 or 1/2 into dates"
    elif re.fullmatch(_TIME, text):
        cause = "is a time: spreadsheets turn entries like 3:1 into times"
    else:
        return ""
    fix = f"Format the column as text and type it again. If you mean it, make the cell '{text}."
    return f"{quoted(text)} {cause}. {fix}"
