"""Files' names as reports show them and as players write them, the same on every system."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from wargame import files
from wargame.folder.locate import bundled

_UNDECODED = re.compile("[\udc80-\udcff]+")
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2018\u2019\u02bc\u00b4`", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
)


def legible(text: str) -> str:
    """A name from the system: macOS splits accents off, and an ASCII locale leaves UTF-8 undecoded."""
    decoded = _UNDECODED.sub(
        lambda run: run[0].encode("utf-8", "surrogateescape").decode("utf-8", "replace"), text
    )
    return unicodedata.normalize("NFC", decoded)


def folded(name: str) -> str:
    """A name without regard to case or spacing, or to the apostrophes and dashes that editors put in."""
    return " ".join(legible(name).translate(_TYPOGRAPHY).casefold().split())


def log_names(logs: Collection[Path]) -> dict[Path, str]:
    """What reports call each file: its name, with its folder if another has that name too."""
    names = Counter(file.name for file in set(logs))
    return {file: legible(file.name if names[file.name] == 1 else file.as_posix()) for file in logs}


def written_path(folder: Path, written: str) -> Path:
    """A path from a match or orders file, which the opponent may have written on another system."""
    written = written.replace("\\", "/")
    try:
        os.fsencode(written)
    except UnicodeEncodeError:
        written = os.fsdecode(written.encode())
    path = files.find(folder, written)
    if os.path.lexists(path) or not os.path.isdir(path.parent):  # noqa: PTH112, which raises on a long name
        return path
    return next((other for other in path.parent.iterdir() if folded(other.name) == folded(path.name)), path)


def written_game(folder: Path, written: str) -> Path:
    """The game that a file names. A bundled game's name means that game, whatever folders lie about."""
    return bundled().get(written.lower()) or written_path(folder, written)


def same_log(one: str, other: str) -> bool:
    """Whether two names agree, as far back through their folders as both go."""
    parts = (PurePosixPath(folded(name).replace("\\", "/")).parts[::-1] for name in (one, other))
    pairs = list(zip(*parts, strict=False))
    return bool(pairs) and all(mine == theirs for mine, theirs in pairs if ".." not in (mine, theirs))
