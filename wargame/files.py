"""File names as any system writes them, so that a folder made on one opens on the others."""

import os
import re
import unicodedata
from functools import lru_cache
from pathlib import Path


def find(folder: Path, name: str) -> Path:
    """Where `name` is in a folder, with either slash, in any case and however its accents are stored.

    If it is nowhere, the path where it would be.
    """
    path = folder
    for part in Path(name.replace("\\", "/")).parts:
        if not os.path.lexists(path / part) and os.path.isdir(path):  # noqa: PTH112, which raises on a long name
            part = _listing(path.resolve(), path.stat().st_mtime_ns).get(_folded(part), part)
        path /= part
    return path


def typed(name: str) -> str:
    """A name from the disk as its owner typed it. macOS stores accents apart, and a bare locale garbles them."""
    return unicodedata.normalize("NFC", name.encode(errors="surrogateescape").decode(errors="replace"))


def is_device(name: str) -> bool:
    """Whether Windows refuses this name to a file or a folder."""
    return re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", name.lower()) is not None


def _folded(name: str) -> str:
    return typed(name).casefold()


@lru_cache(maxsize=16)
def _listing(folder: Path, _changed: int) -> dict[str, str]:
    return {_folded(path.name): path.name for path in sorted(folder.iterdir())}
