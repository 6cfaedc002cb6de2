"""Unit symbols after APP-6: a frame, icons that combine inside it, and the echelon above."""

from functools import cache

from builder.art.advice import advice
from builder.art.counters.pictograms import Box, pictograms
from builder.art.lettering import Type
from builder.art.svg import Markup, group, joined, moved, number, path, rect, stroke
from wargame.errors import InputError

# The frame runs from (0, 0) to (60, 40).
WIDTH, HEIGHT = 60, 40
LINE = 2.3


def _dot(x: float, y: float, radius: float) -> str:
    return (
        f"M{x - radius} {y}a{radius} {radius} 0 1 0 {2 * radius} 0a{radius} {radius} 0 1 0 {-2 * radius} 0Z"
    )


_TRACK = "M21 11H39A9 9 0 0 1 39 29H21A9 9 0 0 1 21 11Z"
_ROTOR = "M14 12 46 28V12L14 28Z"

# These reach the frame.
_ACROSS = {
    "infantry": "M0 0 60 40M60 0 0 40",
    "reconnaissance": "M60 0 0 40",
    "motorised": "M30 0V40",
    "anti-tank": "M0 40 30 0 60 40",
    "air-defence": "M0 40C8 22 52 22 60 40",
    "signals": "M0 0 30 27V13L60 40",
    "supply": "M0 29H60",
    "medical": "M30 0V40M0 20H60",
    "hq": "M0 9H60",
    "garrison": "M0 11H8V6H17V11H25.5V6H34.5V11H43V6H52V11H60",
}
# Lines and solid shapes in the middle.
_MIDDLE = {
    "armour": (_TRACK, ""),
    "artillery": ("", _dot(30, 20, 5.5)),
    "rocket": ("M23 13 30 7 37 13M23 18 30 12 37 18", _dot(30, 25, 5)),
    "missile": ("M25 32V14A5 6 0 0 1 35 14V32M30 14V32", ""),
    "mortar": (f"M30 25V8M25 13 30 7 35 13{_dot(30, 29, 4)}", ""),
    "engineer": ("M16 27V14H44V27M30 14V25", ""),
    "bridging": ("M13 11 18 16H42L47 11M13 29 18 24H42L47 29", ""),
    "aviation": ("", _ROTOR),
    "attack-aviation": ("M30 33V7M25.5 11.5 30 6.5 34.5 11.5", _ROTOR),
    "naval": (f"M30 13V32M24 17H36M19 24Q21 32 30 32T41 24{_dot(30, 10, 2.6)}", ""),
}
_LETTERS = {"special-forces": "SF", "police": "MP", "security": "SEC", "border-guard": "BG", "militia": "M"}
# Small marks at the foot of the frame; the second of two goes to its head.
_MODIFIERS = {
    "airborne": ("M20 36.5Q25 27.5 30 36.5 35 27.5 40 36.5", ""),
    "air-assault": ("M23.5 29.5 30 36.5 36.5 29.5", ""),
    "airmobile": ("M20 31H26L30 36.5 34 31H40", ""),
    "mountain": ("", "M22 40 30 27.5 38 40Z"),
    "marine": ("M0 34" + "q3-6.5 6 0t6 0" * 5, ""),
    "wheeled": ("", _dot(21, 34.5, 2.6) + _dot(30, 34.5, 2.6) + _dot(39, 34.5, 2.6)),
    "light": ("M27.5 28.5V36H34", ""),
}
_SAME = {
    "armor": "armour",
    "armored": "armour",
    "armoured": "armour",
    "mechanised": "armour",
    "mechanized": "armour",
    "self-propelled": "armour",
    "motorized": "motorised",
    "cavalry": "reconnaissance",
    "recon": "reconnaissance",
    "air-defense": "air-defence",
    "amphibious": "marine",
    "headquarters": "hq",
    "engineers": "engineer",
    "nuclear": "radiation",
}
# Alone these are silhouettes; with a word of the frame's they go inside it.
_IN_A_FRAME = {"helicopter": "aviation", "attack-helicopter": "attack-aviation"}
FRAMED = (*_ACROSS, *_MIDDLE, *_LETTERS, *_MODIFIERS)

ECHELONS = {
    "team": "Ø",
    "squad": "•",
    "section": "••",
    "platoon": "•••",
    "company": "I",
    "battery": "I",
    "battalion": "II",
    "squadron": "II",
    "regiment": "III",
    "brigade": "X",
    "division": "XX",
    "corps": "XXX",
    "army": "XXXX",
    "army-group": "XXXXX",
}
_MARKS = {
    "X": (8.0, "M-3.2-3.4 3.2 3.4M3.2-3.4-3.2 3.4"),
    "I": (4.6, "M0-3.6V3.6"),
    "•": (6.2, _dot(0, 0, 1.1)),
    "Ø": (8.0, _dot(0, 0, 2.8) + "M-4 3.4 4-3.4"),
}


@cache
def read_symbol(symbol: str) -> tuple[str, ...]:
    """One pictogram's name, or the words of a framed symbol in our spelling."""
    words = tuple(dict.fromkeys(_SAME.get(word, word) for word in symbol.lower().split()))
    if len(words) == 1 and words[0] in pictograms():
        return words
    words = tuple(_IN_A_FRAME.get(word, word) for word in words)
    for word in words:
        if word in pictograms():
            raise InputError(f"the symbol '{word}' stands alone, so '{symbol}' cannot be drawn")
        if word not in FRAMED:
            raise InputError(f"unknown symbol '{word}'; {advice(word, [*FRAMED, *_SAME, *pictograms()])}")
    return words


@cache
def read_echelon(echelon: str) -> str:
    marks = ECHELONS.get(echelon.lower().replace(" ", "-"), echelon.upper())
    if marks and marks not in ECHELONS.values():
        raise InputError(f"unknown echelon '{echelon}'; {advice(echelon, ECHELONS)}")
    return marks


@cache
def framed(words: tuple[str, ...], box: Box, ink: str, fill: str, edge: str) -> Markup:
    """The frame in `edge`, filled with `fill`, with its icons in `ink`."""
    scale = min(box.width / WIDTH, box.height / HEIGHT)
    left, top = box.x - WIDTH * scale / 2, box.y - HEIGHT * scale / 2
    frame = rect(0, 0, WIDTH, HEIGHT, **stroke(edge, LINE + 0.3))
    whole = rect(0, 0, WIDTH, HEIGHT, fill) + _icons(words, ink, fill) + frame
    return group(
        whole, transform=f"matrix({scale:.3f} 0 0 {scale:.3f} {left:.2f} {top:.2f})", stroke_linejoin="round"
    )


def _icons(words: tuple[str, ...], ink: str, fill: str) -> Markup:
    def drawn(lines: str, solids: str = "", move: str = "") -> Markup:
        markup = path(lines, **stroke(ink, LINE)) + path(solids, ink)
        return group(markup, transform=move) if move else markup

    markup = drawn("".join(_ACROSS.get(word, "") for word in words))
    middle = [word for word in words if word in _MIDDLE]
    if "rocket" in middle and "artillery" in middle:
        middle.remove("artillery")
    for word in middle:
        move = ""
        if word not in ("armour", "artillery") and "armour" in middle:
            move = "matrix(.55 0 0 .55 13.5 9)"
        elif word != "armour" and "air-defence" in words:
            move = "matrix(.7 0 0 .7 9 .5)"
        elif word == "artillery" and "missile" in middle:
            move = "matrix(.6 0 0 .6 12 23)"
        markup += drawn(*_MIDDLE[word], move)
    for index, word in enumerate(word for word in words if word in _MODIFIERS):
        markup += drawn(*_MODIFIERS[word], "translate(0 -26)" if index else "")
    alone = all(word in _MODIFIERS or word in _LETTERS or word in ("hq", "garrison") for word in words)
    letters = " ".join(_LETTERS[word] for word in words if word in _LETTERS)
    if "hq" in words and alone and not letters:
        letters = "HQ"
    if letters and alone:
        under, over = "hq" in words or "garrison" in words, any(word in _MODIFIERS for word in words)
        style = Type(18 if under and over else 24, "bold", ink).fitted(letters, 50)
        middle_line = 20 + 4.5 * under - (5 if under else 3) * over
        markup += style.glyphs(letters, 30, middle_line + style.cap_height / 2, "middle")
    elif letters:
        markup += Type(14, "bold", ink, halo=fill).fitted(letters, 30).glyphs(letters, 30, 12.5, "middle")
    elif words == ("garrison",):
        markup += drawn("", "M22 40V27A8 8 0 0 1 38 27V40Z")
    return markup


def echelon_width(marks: str) -> float:
    return _MARKS[marks[0]][0] * len(marks)


@cache
def echelon_marks(marks: str, x: float, y: float, ink: str, scale: float = 1) -> Markup:
    """A row of marks centred on a point."""
    pitch, data = _MARKS[marks[0]]
    row = (
        path(data, transform=f"translate({number(pitch * (index - (len(marks) - 1) / 2))})")
        for index in range(len(marks))
    )
    return moved(group(joined(row), **stroke(ink, 1.8)), x, y, scale)
