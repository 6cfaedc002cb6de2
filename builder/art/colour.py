"""Colours as designers write them, and the arithmetic of mixing and contrast."""

import re
from functools import cache

from builder.art.advice import advice
from wargame.errors import InputError

BLACK = "#16171a"
WHITE = "#ffffff"
_HEX = re.compile("#(?:[0-9a-f]{3}){1,2}")


@cache
def colour(text: str, where: str = "") -> str:
    """`#rrggbb` for `#rgb`, `#rrggbb` or a CSS name. `where` leads the message if it is none of these."""
    name = text.strip().lower()
    if not _HEX.fullmatch(name):
        from PIL.ImageColor import colormap, getrgb

        word = name.replace(" ", "").replace("-", "")
        if word not in colormap:
            known = [f"#{word}"] if _HEX.fullmatch(f"#{word}") else colormap
            hint = advice(word, known, "write one such as #59633a or olive")
            raise InputError(f"{where}{': ' * bool(where)}unknown colour '{text}'; {hint}")
        return "#" + bytes(getrgb(word)).hex()
    return name if len(name) == 7 else "#" + "".join(digit * 2 for digit in name[1:])


def channels(text: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour(text)[1:]))


@cache
def mix(one: str, other: str, share: float) -> str:
    """`one` with this share of `other` stirred in."""
    pairs = zip(channels(one), channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def lighter(text: str, share: float) -> str:
    return mix(text, WHITE, share)


def darker(text: str, share: float) -> str:
    return mix(text, "#000000", share)


@cache
def luminance(text: str) -> float:
    levels = (channel / 255 for channel in channels(text))
    red, green, blue = (c / 12.92 if c <= 0.04045 else float(((c + 0.055) / 1.055) ** 2.4) for c in levels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one: str, other: str) -> float:
    """The WCAG ratio: 1 for the same colour, 21 for black on white."""
    dark, light = sorted((luminance(one), luminance(other)))
    return (light + 0.05) / (dark + 0.05)


@cache
def ink_on(background: str) -> str:
    """Black or white, whichever reads better."""
    return max((BLACK, WHITE), key=lambda ink: contrast(ink, background))
