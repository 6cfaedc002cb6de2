"""Numbers, lengths, colours and points as people type them. Each raises ValueError with a user's sentence."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from wargame.folder.faults import closest, quoted
from wargame.grid import Point
from wargame.values import Number, Value

_DECIMAL = re.compile(r"\d{1,15}([.,]\d{0,20})?|[.,]\d{1,20}|\d([.,]\d{1,20})?[eE][+-]\d\d?")
_SHORT = re.compile(r"\d{1,3}\.\d{1,3}")
_FRACTION = re.compile(r"(?:(\d{1,9}) +)?(\d{1,9}) ?/ ?(\d{1,9})")
_ID = re.compile(r"\w[\w-]{0,79}")
_GLYPH = re.compile("[¼-¾⅐-⅞]")
_GROUPED = re.compile(r"[1-9]\d{0,2},\d{3}")
_MILLIMETRES = {"": 1.0, "mm": 1.0, "cm": 10.0, "in": 25.4, "inch": 25.4, '"': 25.4, "pt": 25.4 / 72}
_YES = {"yes", "y", "true", "1", "x", "✓", "✔", "wahr", "vrai", "prawda", "ja", "verdadero", "vero"}
_NO = {"", "no", "n", "false", "0", "-", "falsch", "faux", "fałsz", "nein", "falso"}


class Ambiguous(ValueError):
    """Text that reads as two different numbers."""


@lru_cache(maxsize=4096)
def number(text: str) -> Number:
    """`7`, `7.0`, `1,5`, `1/2`, `1 1/2`, `1½`, `−1`."""
    if text.isdecimal() and len(text) <= 15:
        return int(text)
    body = _GLYPH.sub(lambda found: " " + unicodedata.normalize("NFKC", found[0]), text).replace("⁄", "/")
    sign = -1 if body.startswith(("-", "−", "–")) else 1
    body = (body[1:] if sign < 0 else body.removeprefix("+")).strip()
    if _GROUPED.fullmatch(body):
        whole, decimal = body.replace(",", ""), body.replace(",", ".").rstrip("0").rstrip(".")
        raise Ambiguous(f"{quoted(text)} could be {whole} or {decimal}. Write one of those.")
    if _DECIMAL.fullmatch(body):
        exact = Fraction(body.replace(",", "."))
        # A spreadsheet shows a third as 0.333333333333333.
        if len(body) > 7 and abs((tidy := exact.limit_denominator(60)) - exact) < 1e-6:
            exact = tidy
    elif (found := _FRACTION.fullmatch(body)) and int(found[3]):
        exact = int(found[1] or 0) + Fraction(int(found[2]), int(found[3]))
    else:
        raise ValueError(f"{quoted(text)} is not a number. Write one like 2, 1.5 or 1/2.")
    return sign * (exact.numerator if exact.denominator == 1 else exact)


def whole(text: str) -> int:
    found = number(text)
    if not isinstance(found, int):
        raise ValueError(f"{quoted(text)} is not a whole number.")
    return found


def count(text: str) -> int:
    found = whole(text)
    if found < 1:
        raise ValueError(f"{quoted(text)} is too few: it must be 1 or more.")
    return found


@lru_cache(maxsize=4096)
def value(text: str) -> Value:
    """A number if it reads as one; otherwise the text, such as `*` or `(3)`."""
    try:
        return number(text)
    except Ambiguous:
        raise
    except ValueError:
        return text


def flag(text: str) -> bool:
    word = text.casefold().removesuffix(".0")
    if word not in _YES and word not in _NO:
        raise ValueError(f"{quoted(text)} is neither yes nor no.")
    return word in _YES


def offset(text: str) -> float:
    """Millimetres, from `19`, `19mm`, `-0.5 cm` or `5/8in`."""
    size = text.lower().rstrip('abcdefghijklmnopqrstuvwxyz" ')
    try:
        return float(number(size.strip()) * _MILLIMETRES[text.lower()[len(size) :].strip()])
    except (ValueError, KeyError):
        raise ValueError(f'{quoted(text)} is not a length. Write one like "19mm" or "5/8in".') from None


def margin(text: str) -> float:
    if offset(text) < 0:
        raise ValueError(f"{quoted(text)} cannot be less than nothing.")
    return offset(text)


def length(text: str) -> float:
    if offset(text) <= 0:
        raise ValueError(f"{quoted(text)} must be more than nothing.")
    return offset(text)


def colour(text: str) -> str:
    found = re.fullmatch(r"#([0-9a-f]{3})|#?([0-9a-f]{6})", text.lower())
    if found:
        return "#" + (found[2] or "".join(digit * 2 for digit in found[1]))
    from PIL import ImageColor

    name = "".join(text.lower().split())
    if name not in ImageColor.colormap:
        near = closest(name, ImageColor.colormap, cutoff=0.75)
        hint = f'Did you mean "{near}"?' if near else 'Write one like "#b3352c" or "olive".'
        raise ValueError(f"{quoted(text)} is not a colour. {hint}")
    return "#" + bytes(ImageColor.getrgb(name)).hex()


def point(text: str) -> Point:
    """`3.5 2` or `5x2`."""
    found = points(re.sub("[x×X]", " ", text))
    if len(found) != 1:
        raise ValueError(f"{quoted(text)} should be two numbers, across and down, like 3.5 2 or 5x2.")
    return found[0]


def points(text: str) -> tuple[Point, ...]:
    figures = [float(word if _SHORT.fullmatch(word) else number(word.rstrip(","))) for word in text.split()]
    if len(figures) % 2:
        raise ValueError(f"{quoted(text)} should be pairs of numbers, across and down, parted by spaces.")
    return tuple(zip(figures[::2], figures[1::2], strict=True))


def outline(text: str) -> tuple[tuple[Point, ...], ...]:
    rings = tuple(points(ring) for ring in text.split(";") if ring.strip())
    if any(len(ring) < 3 for ring in rings):
        raise ValueError("Each ring of an outline needs three corners or more.")
    return rings


def identifier(text: str) -> str:
    # In Hindi, Thai and the like, vowels are marks on a letter.
    letters = (
        text
        if text.isascii()
        else text[:1] + "".join(c for c in text[1:] if unicodedata.category(c)[0] != "M")
    )
    if not _ID.fullmatch(letters) or len(text) > 80:
        tidy = re.sub(r"\W+", "-", text.lower()).strip("-")[:40] or "my-id"
        raise ValueError(f'{quoted(text)} cannot be an id: use letters, digits and hyphens, like "{tidy}".')
    return text


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").replace(";", " ").split())
