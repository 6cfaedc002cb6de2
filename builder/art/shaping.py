"""Text as glyphs: the font for each letter, the order of right-to-left words, and where a line may break."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import uharfbuzz

from builder.art.font import WEIGHTS, Font, Typeface, Weight, sized

_RIGHT_TO_LEFT = ("R", "AL", "AN")
_STRONG = {"L": 0, "R": 1, "AL": 1}
_OPENED_BY = {")": "(", "]": "[", "}": "{"}
_ISOLATES = re.compile("[\u2066-\u2069]")
_IDEOGRAPH = "[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
_NEVER_FIRST = "、。，．：；！？）」』】・ーぁぃぅぇぉっゃゅょァィゥェォッャュョ"
_BREAK = f"(?<={_IDEOGRAPH}|[、。，：；！？）」』】])(?![{_NEVER_FIRST}])(?={_IDEOGRAPH}|[（「『【])"
"""Slow to compile, so that waits for a text that may need it."""
_FIRST_OF_THOSE = "、"


class Glyph(NamedTuple):
    typeface: Typeface
    number: int
    x: int
    y: int
    gaps: int
    """How many letter spaces come before it."""


class Shaped(NamedTuple):
    """In thousandths of the type size."""

    runs: tuple[tuple[Any, Typeface, bool], ...]
    """HarfBuzz's buffers, each with its font and whether its letters may be spaced."""
    width: int
    gaps: int
    live: Typeface | None
    """The one font of ours that sets it all, if the renderer can be left to do so."""

    @property
    def glyphs(self) -> list[Glyph]:
        """Most text is only measured, and never needs these."""
        glyphs, along, gaps = [], 0, -1
        for buffer, typeface, spaced in self.runs:
            gaps += not spaced
            lift = typeface.lift if buffer.script == "Arab" else 0
            for glyph, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
                gaps += spaced
                glyphs.append(Glyph(typeface, glyph.codepoint, along + at.x_offset, at.y_offset + lift, gaps))
                along += at.x_advance
        return glyphs


@lru_cache(maxsize=16384)
def shape(text: str, font: Font, weight: Weight, italic: bool) -> Shaped:
    first = font.typeface(font.families[0], weight, italic)
    plain = first.bundled and (text.isascii() or all(_is_simple(letter, first) for letter in text))
    runs = [(text, first, False)] if plain else _runs(text, list(font.typefaces(weight, italic)))
    shaped, width, gaps = [], 0, -1
    for run, typeface, backwards in runs:
        buffer = uharfbuzz.Buffer()
        buffer.add_str(run)
        buffer.guess_segment_properties()
        buffer.direction = "rtl" if backwards else "ltr"
        uharfbuzz.shape(sized(typeface, WEIGHTS[weight]), buffer)
        # Spacing would break the joins of Arabic, and part an Indian vowel from its letter.
        spaced = not backwards and (plain or not any(unicodedata.category(c)[0] == "M" for c in run))
        advances = [at.x_advance for at in buffer.glyph_positions or ()]
        width, gaps = width + sum(advances), gaps + (len(advances) if spaced else 1)
        shaped.append((buffer, typeface, spaced))
    simple = plain or (
        len(runs) == 1 and runs[0][1].bundled and not runs[0][2] and all(map(runs[0][1].has, text))
    )
    return Shaped(tuple(shaped), width, max(gaps, 0), runs[0][1] if simple else None)


@cache
def _is_simple(letter: str, typeface: Typeface) -> bool:
    """Whether it needs no other font, no reordering and no joining to an accent."""
    left_to_right = unicodedata.bidirectional(letter) not in _RIGHT_TO_LEFT
    alone = unicodedata.category(letter)[0] not in "MC" and unicodedata.is_normalized("NFC", letter)
    return typeface.has(letter) and left_to_right and alone


def _runs(text: str, typefaces: list[Typeface]) -> list[tuple[str, Typeface, bool]]:
    """From left to right: each stretch with one font and one direction, and whether it reads backwards."""
    text = _ISOLATES.sub("", unicodedata.normalize("NFC", text))
    chosen: list[Typeface] = []
    for letter in text:
        # An accent, a joiner or a space stays with the letter before it.
        follows = chosen[-1:] if unicodedata.category(letter)[0] in "MCZ" else []
        chosen.append(
            next((each for each in (*follows, *typefaces) if each.has(letter)), (*follows, *typefaces)[0])
        )
    runs = []
    for (typeface, level), run in groupby(_visual_order(text), lambda at: (chosen[at[0]], at[1])):
        runs.append(("".join(text[index] for index, _ in sorted(run)), typeface, level % 2 == 1))
    return runs


def _visual_order(text: str) -> list[tuple[int, int]]:
    """Each character's index and its level in Unicode's bidirectional algorithm, from left to right."""
    if not any(unicodedata.bidirectional(letter) in _RIGHT_TO_LEFT for letter in text):
        return [(index, 0) for index in range(len(text))]
    # Its `get_display` gives the order alone, and shaping needs the levels.
    from bidi import algorithm

    level = int(reads_backwards(text))
    storage = algorithm.get_empty_storage() | {"base_level": level, "base_dir": "LR"[level]}
    algorithm.get_embedding_levels(text, storage)
    for index, character in enumerate(storage["chars"]):
        character["index"] = index
        # A character newer than Python's tables has no class.
        character["type"] = character["type"] or "L"
    for step in (
        algorithm.explicit_embed_and_overrides,
        algorithm.resolve_weak_types,
        _pair_brackets,
        algorithm.resolve_neutral_types,
        algorithm.resolve_implicit_levels,
        algorithm.reorder_resolved_levels,
    ):
        step(storage, False)
    return [(character["index"], character["level"]) for character in storage["chars"]]


def reads_backwards(text: str) -> bool:
    """Whether most words run from right to left. By the first word alone, a name could turn a sentence round.

    What a caption such as "Set-up:" introduces does not turn it round either.
    """
    words = [] if text.isascii() else text.split()
    firsts = (
        next((kind for kind in map(unicodedata.bidirectional, word) if kind in _STRONG), "") for word in words
    )
    levels = [_STRONG[kind] for kind in firsts if kind]
    if levels and words[0].endswith(":"):
        return bool(levels[0])
    return bool(max(levels, key=levels.count, default=0))


def _pair_brackets(storage: dict[str, Any], _debug: bool) -> None:
    """Both of a pair take one direction. This is Unicode's rule N0, which the library lacks."""
    characters, base = storage["chars"], storage["base_dir"]
    opened: list[int] = []
    pairs = []
    for index, character in enumerate(characters):
        if character["ch"] in _OPENED_BY.values():
            opened.append(index)
        elif opened and _OPENED_BY.get(character["ch"]) == characters[opened[-1]]["ch"]:
            pairs.append((opened.pop(), index))

    def directions(stretch: list[dict[str, Any]]) -> list[str]:
        return [
            "L" if each["type"] == "L" else "R" for each in stretch if each["type"] in ("L", "R", "EN", "AN")
        ]

    for first, last in sorted(pairs):
        if inside := directions(characters[first:last]):
            before = [base, *directions(characters[:first])][-1]
            characters[first]["type"] = characters[last]["type"] = base if base in inside else before


def pieces(text: str) -> list[str]:
    """The parts between which a line may break, each with the space before it. Chinese and Japanese have none."""
    if text.isascii() or max(text) < _FIRST_OF_THOSE:
        return [f" {word}" for word in text.split()]
    return [piece for word in text.split() for piece in re.split(_BREAK, f" {word}")]


class _Pen:
    """Writes down an outline as SVG path data, in the calls of the font tools' pen protocol."""

    def __init__(self) -> None:
        self.data = ""

    def _add(self, verb: str, points: tuple[tuple[float, float], ...]) -> None:
        self.data += verb + " ".join(f"{round(x)} {round(-y)}" for x, y in points)

    def moveTo(self, *points: tuple[float, float]) -> None:
        self._add("M", points)

    def lineTo(self, *points: tuple[float, float]) -> None:
        self._add("L", points)

    def qCurveTo(self, *points: tuple[float, float]) -> None:
        self._add("Q", points)

    def curveTo(self, *points: tuple[float, float]) -> None:
        self._add("C", points)

    def closePath(self) -> None:
        self.data += "Z"


@cache
def outline(typeface: Typeface, glyph: int, weight: Weight) -> str:
    """A glyph as SVG path data."""
    pen = _Pen()
    sized(typeface, WEIGHTS[weight]).draw_glyph_with_pen(glyph, pen)
    return pen.data
