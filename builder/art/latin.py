"""Our own font, cut down to Latin letters.

Typst reads a font's tables afresh for every piece of text in a drawing. With these it sets a page of counters
a fifth sooner, and to the same shapes.
"""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

import uharfbuzz

from builder.art.font import HOUSE, NAME, WEIGHTS

LETTERS = "".join(map(chr, range(0x20, 0x180))) + "–—‘’“”•…−→≤≥"
_ASCII = bytes(range(0x80))
_NAMES = range(26)
"""The ids of a font's names, among them those of its family and style."""
_ONE_THREAD = Lock()


def serves(svg: str) -> bool:
    """Whether a drawing needs no other letter. A designer's own SVG, within it, might."""
    others = "" if svg.isascii() else svg.encode().translate(None, _ASCII).decode()
    return "data:image/svg" not in svg and set(others).issubset(LETTERS)


def folder() -> str:
    """Where its files are, until the program ends."""
    with _ONE_THREAD:
        return _written().name


@cache
def _written() -> TemporaryDirectory[str]:
    made = TemporaryDirectory(prefix="hexwright-", ignore_cleanup_errors=True)
    wanted = uharfbuzz.SubsetInput()
    wanted.unicode_set.update(uharfbuzz.Set(map(ord, LETTERS)))
    wanted.name_id_set.update(uharfbuzz.Set(_NAMES))
    for weight in WEIGHTS:
        for italic in (False, True):
            whole = HOUSE.typeface(NAME, weight, italic)
            Path(made.name, whole.file.name).write_bytes(uharfbuzz.subset(whole.face, wanted).blob.data)
    return made
