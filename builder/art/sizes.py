"""The sizes of paper, in millimetres."""

import re

from wargame.errors import InputError
from wargame.folder.cells import length

PAPERS = {
    "a4": (210, 297),
    "letter": (215.9, 279.4),
    "a3": (297, 420),
    "tabloid": (279.4, 431.8),
    "a2": (420, 594),
    "a1": (594, 841),
    "a0": (841, 1189),
}
LARGEST_PAGE = 5080
"""The 200 inches that PDF readers allow."""


def sheet_size(text: str) -> tuple[float, float]:
    """A paper's name, or its width and height: `210x280mm`, `8.5x11in`."""
    name = text.strip().lower()
    if name in PAPERS:
        return PAPERS[name]
    if found := re.fullmatch(r"(\d+(?:\.\d+)?) ?[x×] ?(\d+(?:\.\d+)?) ?(mm|cm|in)", name):
        width, height = (length(side + found[3]) if float(side) else 0 for side in found.groups()[:2])
        if max(width, height) <= LARGEST_PAGE:
            return width, height
    raise InputError(f"unknown paper '{text}'; use {', '.join(PAPERS)}, or a size such as 210x280mm")
