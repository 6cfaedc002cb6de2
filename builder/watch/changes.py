"""Noticing that a folder has changed.

Files are looked at by name, again and again. The system's own notices follow a folder that is moved away and not the
one that takes its place, and many network drives send none.
"""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from time import monotonic, sleep

PAUSE = 0.15
_BACKUPS = ("~", ".tmp", ".bak")

Stamp = tuple[int, int, int]
Stamps = dict[str, Stamp]


def stamps(folder: Path, ignored: Collection[Path] = ()) -> Stamps:
    """What tells each file from its other versions. Hidden files, locks and backups are left out."""
    found: Stamps = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in files:
            if not name.startswith((".", "~")) and not name.endswith(_BACKUPS):
                path = f"{parent}{os.sep}{name}"
                if found_now := stamp(path):
                    found[path] = found_now
    return _without(ignored, folder, found)


def stamp(path: str) -> Stamp | None:
    try:
        status = os.stat(path)  # noqa: PTH116, which takes thrice as long over thousands of pictures
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def wait_for_change(seen: Mapping[Path, Stamps], ignored: Collection[Path] = ()) -> None:
    """Until these folders differ from what was seen, and have then kept still for a moment."""
    first = last = {folder: _without(ignored, folder, found) for folder, found in seen.items()}
    pause = PAUSE
    while True:
        sleep(pause)
        started = monotonic()
        now = {folder: stamps(folder, ignored) for folder in seen}
        if now == last != first:
            return
        # A vast folder is looked at less often.
        last, pause = now, max(PAUSE, 10 * (monotonic() - started))


def _without(ignored: Collection[Path], folder: Path, found: Stamps) -> Stamps:
    real = folder.resolve()
    inside = tuple(
        f"{folder / path.relative_to(real)}{os.sep}" for path in ignored if path.is_relative_to(real)
    )
    return {name: each for name, each in found.items() if not f"{name}{os.sep}".startswith(inside)}
