"""The output folder. It changes only once a build is whole, and loses only what a build put there."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from time import time
from zlib import crc32

from builder.kit import mover
from vassal_io.archive import write_atomically
from wargame.errors import InputError

PRIVATE = ".hexwright"
ABANDONED = 600
"""Seconds after which drafts must be those of a build that was killed."""

Ledger = dict[str, dict[str, str]]
"""For each part of a build, the size and checksum of each file that it wrote."""


class Shelf:
    def __init__(self, out: Path, game_id: str) -> None:
        self.folder = _spellable(out / game_id)
        self._private = out / PRIVATE / game_id
        self.cache = self._private / "cache"
        self._ledger = self._private / "written.json"
        for path in (*out.parents, out, self.folder, self.folder / "print"):
            if path.exists() and not path.is_dir():
                raise InputError(f"{path}: is a file, and the build needs a folder there")

    def publish(self, parts: Mapping[str, Mapping[str, bytes]]) -> tuple[Path, ...]:
        """Write every changed file aside, then move them all into place, which takes no room and no time."""
        files = {
            _spellable(self.folder / name): data for part in parts.values() for name, data in part.items()
        }
        before = self._read_ledger()
        with ThreadPoolExecutor(1) as other_core, self._drafts() as drafts:
            hashing = other_core.submit(_ledger_of, parts)
            changed = [path for path, data in files.items() if not _holds(path, data)]
            for index, path in enumerate(changed):
                with _writing(path):
                    (drafts / str(index)).write_bytes(files[path])
            for path in changed:
                path.parent.mkdir(parents=True, exist_ok=True)
            now = hashing.result()
            # Listed before they exist, so that a kill cannot leave a file that no build will own.
            self._write_ledger(before | {part: before.get(part, {}) | names for part, names in now.items()})
            _move_in(drafts, changed)
        for part, names in now.items():
            for name in before.get(part, {}).keys() - names.keys():
                self._remove(name, before[part][name])
        with suppress(OSError):
            self._write_ledger(before | now)
        return tuple(files)

    @contextmanager
    def _drafts(self) -> Iterator[Path]:
        self._private.mkdir(parents=True, exist_ok=True)
        for old in self._private.glob("drafts-*"):
            with suppress(OSError):
                if time() - old.stat().st_mtime > ABANDONED:
                    shutil.rmtree(old)
        drafts = Path(mkdtemp(prefix="drafts-", dir=self._private))
        try:
            yield drafts
        finally:
            shutil.rmtree(drafts, ignore_errors=True)

    def _remove(self, name: str, digest: str) -> None:
        """A file that someone has since edited is theirs."""
        path = self.folder / name
        with suppress(OSError):
            if path.resolve().is_relative_to(self.folder.resolve()) and _hash(path.read_bytes()) == digest:
                path.unlink()

    def _read_ledger(self) -> Ledger:
        try:
            return {part: dict(names) for part, names in json.loads(self._ledger.read_bytes()).items()}
        except (OSError, ValueError, TypeError, AttributeError):
            return {}

    def _write_ledger(self, ledger: Ledger) -> None:
        write_atomically(self._ledger, json.dumps(ledger, indent=1, sort_keys=True).encode())


def _spellable(path: Path) -> Path:
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        advice = "set PYTHONUTF8=1, or use ids in plain letters"
        raise InputError(f"{path}: this system's locale cannot spell that name; {advice}") from None
    return path


def _ledger_of(parts: Mapping[str, Mapping[str, bytes]]) -> Ledger:
    return {part: {name: _hash(data) for name, data in made.items()} for part, made in parts.items()}


def _hash(data: bytes) -> str:
    return f"{len(data)}-{crc32(data):08x}"


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


@contextmanager
def _writing(path: Path | None = None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "close it if it is open; " * isinstance(error, PermissionError)
        name = path or error.filename or "the build"
        raise InputError(
            f"{name}: cannot be written ({error.strerror}); {advice}the last build stays"
        ) from error


def _move_in(drafts: Path, paths: list[Path]) -> None:
    """Several moves are no single step, so they are left to a process that a kill of this one spares."""
    mixes = len(paths) > 1 and any(path.exists() for path in paths)
    with _writing():
        (mover.apart if mixes else mover.move_in)(drafts, paths)
