"""Moves a build's drafts into place: all of them or none.

It also runs as a program of its own, so it imports nothing of ours.
"""

import marshal
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

_LIST = "moves"


def apart(drafts: Path, paths: Sequence[Path]) -> None:
    """`move_in`, in a process that outlives this one, and that neither Ctrl+C nor a closed terminal reaches."""
    import subprocess

    (drafts / _LIST).write_bytes(marshal.dumps(list(map(str, paths))))
    process = subprocess.Popen(
        [sys.executable, "-I", "-S", __file__, drafts],
        stdout=subprocess.PIPE,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    try:
        failure = process.communicate()[0]
    finally:
        # An interrupted build goes on to clear the drafts away.
        process.wait()
    if process.returncode:
        raise OSError(*marshal.loads(failure)) if failure else OSError(0, "the move was stopped", paths[0])


def move_in(drafts: Path, paths: Sequence[Path]) -> None:
    """Each path's draft is named by its index. A move can fail: Windows keeps a file that a viewer has open."""
    moved: list[tuple[Path, Path]] = []
    for index, path in enumerate(paths):
        old = drafts / f"{index}.old"
        try:
            if path.exists():
                _second_name(path, old)
            (drafts / str(index)).replace(path)
        except OSError as error:
            _put_back(moved)
            raise OSError(error.errno, error.strerror, str(path)) from error
        moved.append((old, path))


def _put_back(moved: list[tuple[Path, Path]]) -> None:
    for old, path in moved:
        with suppress(OSError):
            old.replace(path) if old.exists() else path.unlink()


def _second_name(path: Path, name: Path) -> None:
    try:
        name.hardlink_to(path)
    except OSError:
        # Memory sticks have no links.
        name.write_bytes(path.read_bytes())


def _main(drafts: Path) -> None:
    try:
        move_in(drafts, list(map(Path, marshal.loads((drafts / _LIST).read_bytes()))))
    except OSError as error:
        sys.stdout.buffer.write(marshal.dumps((error.errno, error.strerror, error.filename)))
        sys.exit(1)


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
