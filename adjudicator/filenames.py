"""Files' names as reports show them and as players write them, the same on every system."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from pathlib import Path, PurePosixPath

_UNDECODED = re.compile("[\udc80-\udcff]+")


def legible(text: str) -> str:
    """A name from the system: macOS splits accents off, and an ASCII locale leaves UTF-8 undecoded."""
    decoded = _UNDECODED.sub(
        lambda run: run[0].encode("utf-8", "surrogateescape").decode("utf-8", "replace"), text
    )
    return unicodedata.normalize("NFC", decoded)


def log_names(files: Collection[Path]) -> dict[Path, str]:
    """What reports call each file: its name, with its folder if another has that name too."""
    names = Counter(file.name for file in set(files))
    return {file: legible(file.name if names[file.name] == 1 else file.as_posix()) for file in files}


def written_path(folder: Path, written: str) -> Path:
    """A path from a match or orders file, which the opponent may have written on another system."""
    written = written.replace("\\", "/")
    try:
        os.fsencode(written)
    except UnicodeEncodeError:
        written = os.fsdecode(written.encode())
    return folder / written


def same_log(one: str, other: str) -> bool:
    """Whether two names agree, as far back through their folders as both go."""
    parts = (PurePosixPath(legible(name).replace("\\", "/")).parts[::-1] for name in (one, other))
    pairs = list(zip(*parts, strict=False))
    return bool(pairs) and all(mine == theirs for mine, theirs in pairs if ".." not in (mine, theirs))
