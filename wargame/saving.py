"""The one way to write files: each is written aside, and then all are moved into place."""

import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from time import time

from wargame.errors import InputError

ABANDONED = 600
"""Seconds after which a draft must be that of a program that was killed."""

_BLOCK = 1 << 16
_DRAFT = re.compile(r"\.hexwright-(\d+)(-\w+)?\.part")


class Draft:
    """A file's new bytes, on the disk beside it ahead of `save`, which then need only move them."""

    def __init__(self, name: Path, data: bytes) -> None:
        self.path, self.data = _draft_beside(Path(os.path.realpath(name))), data
        try:
            _write(self.path, data)
            _flush(self.path)
        except BaseException:
            self.discard()
            raise

    def move_to(self, path: Path) -> None:
        try:
            self.path.rename(path)
        except OSError:
            # After a long wait, it may have been cleared away as abandoned.
            _write(path, self.data)

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()


def save(files: Mapping[Path, bytes | Path | Draft], each: Callable[..., Iterator[None]] = map) -> None:
    """Give each file its bytes, or those of another file, in the order listed.

    After an error or Ctrl+C all are as they were. A kill may come between two files, but leaves none half written.
    With a thread pool's `map` as `each`, the files wait for the disk together.
    """
    for folder in {path.parent for path in files}:
        clear_drafts(folder)
    new: dict[Path, Path] = {}
    old: dict[Path, Path] = {}
    moved: list[Path] = []
    try:
        # All that needs room on the disk comes first, the way back included.
        for name, content in files.items():
            path = Path(os.path.realpath(name))
            if isinstance(content, bytes) and holds(path, content):
                continue
            new[path] = _draft_beside(path)
            if isinstance(content, Draft):
                content.move_to(new[path])
            else:
                _write(new[path], content)
            if path.exists():
                path.open("ab").close()  # Moving over a read-only file would succeed.
                with suppress(OSError):
                    shutil.copymode(path, new[path])
                old[path] = _draft_beside(path)
                _second_name(path, old[path])
        flushed = each(_flush, new.values())
        for name in new:  # noqa: B007 (an error names it)
            next(flushed)
        for name, draft in new.items():
            draft.replace(name)
            moved.append(name)
    except OSError as error:
        advice = " Close it if another program has it open." if isinstance(error, PermissionError) else ""
        raise InputError(
            f"{name}: cannot be written ({error.strerror or error}).{advice} No file was changed."
        ) from error
    finally:
        if len(moved) < len(new):
            for path in moved:
                with suppress(OSError):
                    old.pop(path).replace(path) if path in old else path.unlink()
        for draft in (*new.values(), *old.values()):
            with suppress(OSError):
                draft.unlink()


def holds(path: Path, data: bytes) -> bool:
    if not path.is_file() or path.stat().st_size != len(data):
        return False
    return all(data.startswith(block, index * _BLOCK) for index, block in enumerate(blocks_of(path)))


def blocks_of(path: Path) -> Iterator[bytes]:
    """A file bit by bit. Finding memory for the whole of a large one takes longer than reading it."""
    with path.open("rb") as file:
        while block := file.read(_BLOCK):
            yield block


def clear_drafts(folder: Path, older_than: float = ABANDONED) -> None:
    """Delete what a killed program left."""
    with suppress(OSError):
        for path in folder.glob(".hexwright-*.part"):
            if (found := _DRAFT.fullmatch(path.name)) and time() - int(found[1]) >= older_than:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def _draft_beside(path: Path) -> Path:
    # The time is in the name, since a second name for an old file has that file's date.
    return path.with_name(f".hexwright-{int(time())}-{os.urandom(6).hex()}.part")


def _write(path: Path, content: bytes | Path) -> None:
    with path.open("xb") as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            with content.open("rb") as source:
                shutil.copyfileobj(source, file)


def _flush(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())


def _second_name(path: Path, name: Path) -> None:
    try:
        name.hardlink_to(path)
    except OSError:
        # Memory sticks have no links.
        shutil.copyfile(path, name)
